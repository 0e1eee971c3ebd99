// Room in a texture for tiles that come and go. The texture is a column of shelves, and a shelf is
// a row of slots. Both are runs of spans, from which a newcomer takes the stretch whose latest use
// is longest ago. Shelves are thus cut anew as the sizes in demand change. If all are in use and
// too low for a tile, it takes a slot on each of several, one below the other.
#ifndef NF_TEXT_SHELVES_H
#define NF_TEXT_SHELVES_H

#include <nearfield/base.h>

/// A shelf or a slot. Index 0 stands for none.
typedef struct nf_shelf_span {
    uint64_t used;   ///< When it was last used; 0 if it is free.
    uint32_t next;   ///< The one to its right, or below it.
    uint32_t link;   ///< A shelf's first slot, or a slot's shelf.
    uint32_t fellow; ///< The next in the ring of slots that hold one tile.
    uint16_t start, length;
} nf_shelf_span;

typedef struct nf_shelves {
    nf_shelf_span *spans; ///< The caller's, with room for nf_shelves_spans.
    int size[2];          ///< Of the texture.
    int least[2];         ///< No slot is smaller, which bounds how many there are.
    void (*evict)(void *user, uint32_t slot); ///< Called for each of a ring.
    void *user;

    uint32_t top;   ///< The first shelf.
    uint32_t spare; ///< A list of spans that are no longer part of anything.
    uint32_t fresh; ///< This one and those after it never were.
} nf_shelves;

/// The most that there can be, given `size` and `least`.
size_t nf_shelves_spans(const nf_shelves *shelves);

/// Empties them, once the first five members are set.
void nf_shelves_start(nf_shelves *shelves);

/// Returns a slot, used `now`, evicting only what was last used before `kept`. 0: there is no room.
uint32_t nf_shelves_take(nf_shelves *shelves, const int size[2], uint64_t kept, uint64_t now);

static inline void nf_shelves_touch(const nf_shelves *shelves, uint32_t slot, uint64_t now)
{
    nf_shelf_span *spans = shelves->spans;
    uint32_t i = slot;
    do
        spans[i].used = spans[spans[i].link].used = now;
    while ((i = spans[i].fellow) != slot);
}

#endif
