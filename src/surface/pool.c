#include "surface/pool.h"

#include "base/geometry.h"

enum { SMALLEST_SLAB = 1 << 17, LARGEST_SLAB = 1 << 23 };

struct nf_pool_slab {
    nf_pool_slab *older;
    size_t size;        ///< Bytes, with this header.
    atomic_size_t used; ///< The same. It passes the size once the slab is full.
};

void *nf_pool_take(nf_pool *pool, size_t count, size_t size, nf_error *error)
{
    size_t bytes = nf_groups(count * size, NF_ALIGNMENT) * NF_ALIGNMENT;
    nf_pool_slab *newest = atomic_load(&pool->newest);
    size_t start = newest ? atomic_fetch_add(&newest->used, bytes) : 0;
    if (newest && start + bytes <= newest->size)
        return (char *)newest + start;

    size_t room = newest ? nf_min_size(4 * newest->size, LARGEST_SLAB) : SMALLEST_SLAB;
    room = room > NF_ALIGNMENT + bytes ? room : NF_ALIGNMENT + bytes;
    nf_pool_slab *slab = nf_allocate(&pool->allocator, 1, room, error);
    if (!slab)
        return NULL;
    slab->size = room;
    atomic_init(&slab->used, NF_ALIGNMENT + bytes);
    slab->older = newest;
    while (!atomic_compare_exchange_weak(&pool->newest, &slab->older, slab))
        continue;
    return (char *)slab + NF_ALIGNMENT;
}

void nf_pool_clear(nf_pool *pool)
{
    for (nf_pool_slab *slab = atomic_exchange(&pool->newest, NULL), *older; slab; slab = older) {
        older = slab->older;
        nf_release(&pool->allocator, slab);
    }
}
