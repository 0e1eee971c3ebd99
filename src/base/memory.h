// Allocation through the host's hooks.
#ifndef NF_BASE_MEMORY_H
#define NF_BASE_MEMORY_H

#include <nearfield/host.h>

/// Every allocation starts on a cache line, which is also the widest vector.
#define NF_ALIGNMENT 64

/// Returns `count` uninitialised items of `size` bytes, or NULL with NF_ERROR_MEMORY.
void *nf_allocate(const nf_allocator *allocator, size_t count, size_t size, nf_error *error);

/// Moves the first `count` items to new room for `capacity`. On failure, keeps the old room.
void *nf_reallocate(const nf_allocator *allocator, void *items, size_t count, size_t capacity,
                    size_t size, nf_error *error);

/// Accepts NULL.
void nf_release(const nf_allocator *allocator, void *memory);

#endif
