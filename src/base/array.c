#include "base/array.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

bool nf_array_grow(void *items, int32_t *capacity, size_t item_size, const nf_allocator *allocator,
                   nf_error *error)
{
    int32_t larger = *capacity > 0 ? 2 * *capacity : FIRST_CAPACITY;
    void *room;
    memcpy((void *)&room, items, sizeof room);
    room = nf_reallocate(allocator, room, (size_t)*capacity, (size_t)larger, item_size, error);
    if (!room)
        return false;
    memcpy(items, (const void *)&room, sizeof room);
    *capacity = larger;
    return true;
}
