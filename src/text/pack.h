// Packing rectangles onto pages.
#ifndef NF_TEXT_PACK_H
#define NF_TEXT_PACK_H

#include "base/arena.h"

typedef struct nf_packed {
    int size[2]; ///< One with a side of 0 takes no room.
    int at[2];   ///< Its corner nearest to the page's first texel.
    int page;
} nf_packed;

/// Places every rectangle on pages of `page` texels, and returns how many that took. Returns 0 if
/// `most_pages` are too few or a rectangle is larger than a page, and -1 if memory runs out.
int nf_pack_rectangles(nf_packed *items, size_t count, const int page[2], int most_pages,
                       nf_arena *scratch);

#endif
