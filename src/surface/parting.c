// Making positions distinct, with a hash table of the cubes that they are in.
#include "surface/shading.h"

#include <string.h>

enum { LOOK_AHEAD = 16 };

/// Keeps the sides of the cubes off round coordinates, where vertices gather.
#define PHASE 0.381966

/// Two cubes may share one, which at worst moves a vertex by a grain for nothing.
static inline uint64_t hash_cube(const float position[3], double scale)
{
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = ((hash ^ hash >> 29) + (uint64_t)(int64_t)(position[axis] * scale + PHASE)) *
               UINT64_C(0x9E3779B97F4A7C15);
    return hash;
}

/// Adds the hash if it is new, and returns whether it was.
static inline bool claim(uint32_t *table, size_t size, uint64_t hash)
{
    uint32_t mark = (uint32_t)hash | 1;
    size_t slot = (size_t)((hash >> 32) * size >> 32);
    for (; table[slot]; slot = slot + 1 < size ? slot + 1 : 0)
        if (table[slot] == mark)
            return false;
    table[slot] = mark;
    return true;
}

bool nf_part_positions(float *positions, size_t count, double grain, nf_arena *scratch)
{
    size_t size = 3 * count + 1;
    uint32_t *table = nf_arena_zeros(scratch, size, sizeof *table);
    if (!table)
        return false;
    double scale = 1 / grain;
    for (size_t i = 0; i < count; i++) {
        float *position = positions + 3 * i;
        if (i + LOOK_AHEAD < count)
            __builtin_prefetch(table +
                               ((hash_cube(position + 3 * LOOK_AHEAD, scale) >> 32) * size >> 32));
        for (size_t turn = i; !claim(table, size, hash_cube(position, scale)); turn++) {
            float *moved = &position[turn % 3];
            *moved = nextafterf((float)(*moved + grain), INFINITY);
        }
    }
    return true;
}
