// Memory that several threads take from at once, and that is given back newest first. Its slabs
// grow to be huge pages: faulting in thousands of small allocations costs more than filling them.
#ifndef NF_SURFACE_POOL_H
#define NF_SURFACE_POOL_H

#include "base/memory.h"

#include <stdatomic.h>

typedef struct nf_pool_slab nf_pool_slab;

/// Starts as zeros but for `allocator`.
typedef struct nf_pool {
    nf_allocator allocator;
    _Atomic(nf_pool_slab *) newest;
} nf_pool;

/// Returns `count` uninitialised items of `size` bytes on a cache line, or NULL with the error set.
void *nf_pool_take(nf_pool *pool, size_t owner, size_t count, size_t size, nf_error *error);

/// The owners from this one on are done with their memory. With 0, all is freed. Not thread-safe.
void nf_pool_release(nf_pool *pool, size_t first_owner);

#endif
