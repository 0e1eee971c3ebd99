// A typed array that grows on the heap. Unlike an nf_list in an arena, it gives its old room back.
#ifndef NF_BASE_ARRAY_H
#define NF_BASE_ARRAY_H

#include "base/memory.h"

/// Starts as zeros.
#define NF_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        int32_t count, capacity;                                                                   \
    }

/// Makes room for one more item in an NF_ARRAY, which may move its items.
#define NF_ARRAY_RESERVE(list, allocator, error)                                                   \
    ((list).count < (list).capacity || nf_array_grow((void *)&(list).items, &(list).capacity,      \
                                                     sizeof *(list).items, allocator, error))

/// `items` is the address of the array's pointer.
bool nf_array_grow(void *items, int32_t *capacity, size_t item_size, const nf_allocator *allocator,
                   nf_error *error);

#endif
