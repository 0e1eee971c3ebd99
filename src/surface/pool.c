#include "surface/pool.h"

#include "base/geometry.h"

enum { SMALLEST_SLAB = 1 << 17, LARGEST_SLAB = 1 << 23 };

struct nf_pool_slab {
    nf_pool_slab *older;
    size_t size;        ///< Bytes, with this header.
    atomic_size_t used; ///< The same. It passes the size once the slab is full.
    atomic_size_t least_owner;
};

static void add_owner(nf_pool_slab *slab, size_t owner)
{
    size_t least = atomic_load(&slab->least_owner);
    while (owner < least && !atomic_compare_exchange_weak(&slab->least_owner, &least, owner))
        continue;
}

void *nf_pool_take(nf_pool *pool, size_t owner, size_t count, size_t size, nf_error *error)
{
    size_t bytes = nf_groups(count * size, NF_ALIGNMENT) * NF_ALIGNMENT;
    nf_pool_slab *newest = atomic_load(&pool->newest);
    size_t start = newest ? atomic_fetch_add(&newest->used, bytes) : 0;
    if (newest && start + bytes <= newest->size) {
        add_owner(newest, owner);
        return (char *)newest + start;
    }

    size_t room = newest ? nf_min_size(4 * newest->size, LARGEST_SLAB) : SMALLEST_SLAB;
    room = room > NF_ALIGNMENT + bytes ? room : NF_ALIGNMENT + bytes;
    nf_pool_slab *slab = nf_allocate(&pool->allocator, 1, room, error);
    if (!slab)
        return NULL;
    slab->size = room;
    atomic_init(&slab->used, NF_ALIGNMENT + bytes);
    atomic_init(&slab->least_owner, owner);
    slab->older = newest;
    while (!atomic_compare_exchange_weak(&pool->newest, &slab->older, slab))
        continue;
    return (char *)slab + NF_ALIGNMENT;
}

void nf_pool_release(nf_pool *pool, size_t first_owner)
{
    nf_pool_slab *slab = atomic_load(&pool->newest);
    while (slab && atomic_load(&slab->least_owner) >= first_owner) {
        nf_pool_slab *older = slab->older;
        nf_release(&pool->allocator, slab);
        slab = older;
    }
    atomic_store(&pool->newest, slab);
}
