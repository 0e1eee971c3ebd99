// Scratch memory for one thread: taken in order, and given back to a mark.
#ifndef NF_BASE_ARENA_H
#define NF_BASE_ARENA_H

#include "base/memory.h"

typedef struct nf_arena_chunk nf_arena_chunk;

typedef struct nf_arena_mark {
    nf_arena_chunk *chunk; ///< NULL: before the first chunk.
    size_t used;           ///< Bytes.
} nf_arena_mark;

/// Starts as zeros but for `allocator` and `error`.
typedef struct nf_arena {
    nf_allocator allocator;
    nf_error *error; ///< Where a failure to allocate is reported.
    nf_arena_chunk *first;
    nf_arena_mark top; ///< Copy this to mark the arena, and assign it back to rewind.
} nf_arena;

/// Returns `count` uninitialised items of `size` bytes on a cache line, or NULL with the error set.
/// One vector may be read or written past their end.
void *nf_arena_take(nf_arena *arena, size_t count, size_t size);

/// The same, with the items zeroed.
void *nf_arena_zeros(nf_arena *arena, size_t count, size_t size);

/// The arena, for code that asks for an allocator. Releasing does nothing.
nf_allocator nf_arena_allocator(nf_arena *arena);

/// Rewinds the arena to its start, and gives back all memory beyond its first `kept` bytes.
void nf_arena_reset(nf_arena *arena, size_t kept);

/// About how many bytes lie below the top.
size_t nf_arena_used(const nf_arena *arena);

/// Gives all memory back to the allocator. The arena can be used again.
void nf_arena_clear(nf_arena *arena);

#endif
