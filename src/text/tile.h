// A glyph's tile: its size, where it stands, and its texels. Atlases and caches both bake here,
// which is why they draw the same pixels.
#ifndef NF_TEXT_TILE_H
#define NF_TEXT_TILE_H

#include "base/isa.h"
#include "field/field.h"

#include <nearfield/font.h>

/// As in msdf-atlas-gen, a tile covers the shape's box, grown by half the range and half a texel.
typedef struct nf_tile {
    int size[2];           ///< In texels. Both are 0 for a blank glyph.
    double corner[2];      ///< Its lower left corner, in texels from the pen's place, with y up.
    const nf_field *field; ///< Borrowed. NULL for a blank glyph.
    nf_box bounds;         ///< What it covers of the field.
} nf_tile;

bool nf_glyph_style_check(const nf_glyph_style *style, nf_error *error);

/// Sizes a glyph's tile. Its outline stays in `scratch` for nf_tile_bake, and getting that is a
/// fair share of the work, so do not plan twice. Fails if a side is over NF_MAX_GLYPH_SIZE.
bool nf_tile_of_glyph(nf_tile *tile, const nf_font *font, uint32_t glyph,
                      const nf_glyph_style *style, nf_isa isa, nf_arena *scratch);

/// Sizes a tile for the part of any 2D field in `box`. `origin` is the point of the field where the
/// pen stands, and `em` the length in the field that makes one em.
bool nf_tile_of_field(nf_tile *tile, const nf_field *field, const nf_box *box,
                      const double origin[2], double em, const nf_glyph_style *style,
                      nf_error *error);

/// Writes a tile's 8-bit texels, the top row first, with rows `stride` bytes apart.
bool nf_tile_bake(const nf_tile *tile, const nf_glyph_style *style, nf_isa isa,
                  unsigned char *texels, size_t stride, nf_arena *scratch);

#endif
