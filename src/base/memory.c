#include "base/memory.h"

#include "base/error.h"
#include "base/platform.h"

#include <string.h>

void *nf_allocate(const nf_allocator *allocator, size_t count, size_t size, nf_error *error)
{
    void *memory = NULL;
    size_t bytes = 0;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2) {
        bytes = bytes ? bytes : 1;
        memory = allocator->allocate ? allocator->allocate(allocator->user, bytes, NF_ALIGNMENT)
                                     : nf_system_allocate(bytes, NF_ALIGNMENT);
    }
    if (!memory)
        nf_error_set(error, NF_ERROR_MEMORY, "out of memory: could not get %.1f MB more",
                     (double)count * (double)size / 1e6);
    return memory;
}

void *nf_reallocate(const nf_allocator *allocator, void *items, size_t count, size_t capacity,
                    size_t size, nf_error *error)
{
    void *moved = nf_allocate(allocator, capacity, size, error);
    if (moved && items) {
        memcpy(moved, items, count * size);
        nf_release(allocator, items);
    }
    return moved;
}

void nf_release(const nf_allocator *allocator, void *memory)
{
    if (!memory)
        return;
    if (allocator->allocate)
        allocator->release(allocator->user, memory);
    else
        nf_system_release(memory);
}
