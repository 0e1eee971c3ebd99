// A tile's rays on their way. Those that are done leave the list after each step, so that the field
// is always read in full vectors. For the kernels only.
#ifndef NF_RENDER_FLOCK_H
#define NF_RENDER_FLOCK_H

#include "render/reader.h"

enum {
    ROOM = NF_TILE_RAYS + LANE_COUNT,
    BUNDLE = 16, ///< So many rays in a row go through open space as one.
};

/// Rays under way. What the columns hold is up to each loop.
typedef struct flock {
    _Alignas(NF_ALIGNMENT) float columns[7][ROOM];
    int count;
} flock;

/// The columns. A vector takes three. PLACE holds the bits of a ray's index.
enum { VECTOR, TRAVEL = 3, LEAVE, PLACE, ENTER, SUNLIT = ENTER, SPREAD = ENTER };

typedef struct marching_tile {
    nf_reader reader;
    lanes3 eye;
    float drop; ///< From the eye to the floor, or 0.
    /// Where each ray's light is measured, and whether it is.
    _Alignas(NF_ALIGNMENT) float spots[3][NF_TILE_RAYS];
    unsigned hits[NF_TILE_RAYS / LANE_COUNT], floors[NF_TILE_RAYS / LANE_COUNT];
    float enters[NF_TILE_RAYS], leaves[NF_TILE_RAYS]; ///< Each ray's nf_stretch.
    float cleared[NF_TILE_RAYS / BUNDLE]; ///< Where the open part of a bundle's way ends.
    flock live;
    float sums[3][NF_TILE_RAYS];
    nf_rays *rays;
} marching_tile;

NF_INLINE lanes column(const flock *live, int which, int first)
{
    return lanes_load(live->columns[which] + first);
}

NF_INLINE lanes3 vector_of(const flock *live, int which, int first)
{
    return lanes3_make(column(live, which, first), column(live, which + 1, first),
                       column(live, which + 2, first));
}

NF_INLINE uint32_t place_of(const flock *live, int index)
{
    uint32_t place;
    memcpy(&place, live->columns[PLACE] + index, sizeof place);
    return place;
}

/// Writes the picked lanes of each column from `end` on, and returns the new end.
NF_INLINE int keep(flock *live, int end, const lanes values[7], unsigned bits)
{
#pragma GCC unroll 7
    for (int k = 0; k < 7; k++)
        lanes_append((uint32_t *)live->columns[k] + end, (int_lanes)values[k], bits);
    return end + __builtin_popcount(bits);
}

/// Moves a vector of rays up to `end`, with two columns changed, and without those that are done.
NF_INLINE int carry_on(flock *live, int first, int end, lanes travel, lanes last, unsigned bits)
{
    if (end == first && bits == lanes_first_bits(LANE_COUNT)) {
        lanes_store(live->columns[TRAVEL] + first, travel);
        lanes_store(live->columns[ENTER] + first, last);
        return end + LANE_COUNT;
    }
    lanes3 vector = vector_of(live, VECTOR, first);
    const lanes values[7] = {vector.x,
                             vector.y,
                             vector.z,
                             travel,
                             column(live, LEAVE, first),
                             column(live, PLACE, first),
                             last};
    return keep(live, end, values, bits);
}

/// Hands the picked lanes to their rays.
NF_INLINE void deliver(const flock *live, int first, unsigned bits, lanes values, float *to)
{
    float each[LANE_COUNT];
    lanes_store(each, values);
    for (; bits; bits &= bits - 1)
        to[place_of(live, first + __builtin_ctz(bits))] = each[__builtin_ctz(bits)];
}

NF_INLINE lanes places_from(int first)
{
    return (lanes)(int_lanes_count() + first);
}

NF_INLINE void list_bundle(flock *live, int bundle, const float vector[3], float from, float to,
                           float spread)
{
    int end = live->count++;
    for (int axis = 0; axis < 3; axis++)
        live->columns[VECTOR + axis][end] = vector[axis];
    live->columns[TRAVEL][end] = from;
    live->columns[LEAVE][end] = to;
    live->columns[SPREAD][end] = spread;
    memcpy(live->columns[PLACE] + end, &bundle, sizeof bundle);
}

/// Adds the picked spots to the list, with `extra` in TRAVEL, LEAVE and ENTER.
NF_INLINE void list_spots(marching_tile *work, int first, lanes3 extra, unsigned bits)
{
    lanes3 spot = lanes3_load(work->spots, first);
    const lanes values[7] = {spot.x, spot.y, spot.z, extra.x, extra.y, places_from(first), extra.z};
    work->live.count = keep(&work->live, work->live.count, values, bits);
}

/// Fills in the rays' depths, and their steps if asked.
bool NF_KERNEL(nf_find_depths)(marching_tile *work, bool counts_steps);

/// Fills in how sunlit the rays' spots are. They have their normals.
bool NF_KERNEL(nf_find_shadows)(marching_tile *work);

#endif
