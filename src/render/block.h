// A block of a 3D picture: the tiles that one thread draws in a row, with one memo.
#ifndef NF_RENDER_BLOCK_H
#define NF_RENDER_BLOCK_H

#include "base/isa.h"
#include "render/rays.h"

enum { NF_PICTURE_BLOCK = 4 * NF_TILE_SIDE };

typedef struct nf_picture_block {
    const nf_view *view;
    nf_tracer tracer;
    bool wants_depths;
    int first[2], size[2]; ///< In pixels, right and down. It may reach past the picture.
    /// Rows of NF_PICTURE_BLOCK: red, green, blue and alpha bytes, or the bits of a depth.
    uint32_t *pixels;
} nf_picture_block;

/// Whether pixels are drawn again where they differ from their neighbours. That leaves the
/// outermost pixels of a block unfinished.
static inline bool nf_block_refines(const nf_picture_block *block)
{
    const nf_view *view = block->view;
    return view->shot.only_at_edges && view->style == NF_STYLE_SHADED && !block->wants_depths;
}

NF_DECLARE_KERNEL(bool, nf_draw_block, const nf_picture_block *block, nf_arena *scratch);

#endif
