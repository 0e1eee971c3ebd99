#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
// A chunk for each request, so that the sanitizer sees an overrun of any of them.
#define FIRST_CHUNK 0
#define LATER_CHUNK 0
#else
// Small calls stay within what malloc keeps at hand. With more, it would go to the system each
// time.
#define FIRST_CHUNK ((size_t)32 << 10)
#define LATER_CHUNK ((size_t)256 << 10)
#endif

struct nf_arena_chunk {
    nf_arena_chunk *next;
    size_t capacity;
    alignas(NF_ALIGNMENT) unsigned char bytes[];
};

/// Moves to the next chunk, after replacing it if it is too small.
static bool advance(nf_arena *arena, size_t bytes)
{
    nf_arena_chunk **link = arena->top.chunk ? &arena->top.chunk->next : &arena->first;
    nf_arena_chunk *old = *link;
    if (!old || old->capacity < bytes) {
        size_t least = link == &arena->first ? FIRST_CHUNK : LATER_CHUNK;
        size_t capacity = bytes > least ? bytes : least;
        nf_arena_chunk *chunk =
            nf_allocate(&arena->allocator, 1, sizeof *chunk + capacity, arena->error);
        if (!chunk)
            return false;
        chunk->next = old ? old->next : NULL;
        chunk->capacity = capacity;
        *link = chunk;
        nf_release(&arena->allocator, old);
    }
    arena->top = (nf_arena_mark){*link, 0};
    return true;
}

void *nf_arena_take(nf_arena *arena, size_t count, size_t size)
{
    size_t bytes = ((count * size + NF_ALIGNMENT - 1) / NF_ALIGNMENT + 1) * NF_ALIGNMENT;
    bool fits = arena->top.chunk && bytes <= arena->top.chunk->capacity - arena->top.used;
    if (!fits && !advance(arena, bytes))
        return NULL;
    void *memory = arena->top.chunk->bytes + arena->top.used;
    arena->top.used += bytes;
    return memory;
}

void *nf_arena_zeros(nf_arena *arena, size_t count, size_t size)
{
    void *items = nf_arena_take(arena, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

static void *allocate_in_arena(void *arena, size_t size, size_t alignment)
{
    (void)alignment;
    return nf_arena_take(arena, size, 1);
}

static void leave_in_arena(void *arena, void *memory)
{
    (void)arena, (void)memory;
}

nf_allocator nf_arena_allocator(nf_arena *arena)
{
    return (nf_allocator){.allocate = allocate_in_arena, .release = leave_in_arena, .user = arena};
}

void nf_arena_reset(nf_arena *arena, size_t kept)
{
    nf_arena_chunk **link = &arena->first;
    for (; *link && sizeof **link + (*link)->capacity <= kept; link = &(*link)->next)
        kept -= sizeof **link + (*link)->capacity;
    while (*link) {
        nf_arena_chunk *next = (*link)->next;
        nf_release(&arena->allocator, *link);
        *link = next;
    }
    arena->top = (nf_arena_mark){0};
}

size_t nf_arena_used(const nf_arena *arena)
{
    size_t bytes = arena->top.used;
    for (const nf_arena_chunk *chunk = arena->first; arena->top.chunk && chunk != arena->top.chunk;
         chunk = chunk->next)
        bytes += chunk->capacity;
    return bytes;
}

void nf_arena_clear(nf_arena *arena)
{
    nf_arena_reset(arena, 0);
}
