// An atlas inside the library.
#ifndef NF_TEXT_ATLAS_H
#define NF_TEXT_ATLAS_H

#include "base/isa.h"
#include "base/list.h"
#include "text/tile.h"

#include <nearfield/atlas.h>

/// Where the glyph of the same index comes from.
typedef struct nf_atlas_cell {
    const nf_font *font; ///< NULL for an icon.
    uint32_t glyph;
    const nf_field *icon;
    double scale;
    bool is_blank;
    nf_box box;            ///< Of its shape, in the shape's own units.
    const uint8_t *texels; ///< Its tile, if that was baked along with measuring it.
} nf_atlas_cell;

struct nf_atlas {
    nf_atlas_info info;
    nf_atlas_options options; ///< Without the host.
    nf_isa isa;
    nf_atlas_table *tables;
    nf_atlas_glyph *glyphs; ///< Of all the tables, in turn.
    nf_atlas_cell *cells;
    size_t count;
    nf_list opened; ///< The nf_atlas_source values whose font or icon it owns.
    nf_arena store; ///< Holds all but the atlas itself.
};

/// Fails if the options make no sense for so many variants.
bool nf_atlas_check(const nf_atlas_options *options, size_t variant_count, nf_error *error);

/// These three fill in an atlas in turn, and report failure through its store. No source has only
/// a path.
bool nf_atlas_choose(nf_atlas *atlas, const nf_atlas_variant *variants, size_t count);
bool nf_atlas_measure(nf_atlas *atlas, const nf_host *host);
bool nf_atlas_fit(nf_atlas *atlas);

/// Sets the size and the range that goes with it.
void nf_atlas_set_size(nf_atlas *atlas, double size);

/// Sizes the tile of a cell that is not blank, from its box. The tile gets no field.
bool nf_atlas_size_tile(const nf_atlas *atlas, const nf_atlas_cell *cell, nf_tile *tile,
                        nf_error *error);

/// Sets a uniform grid's cell and corner, from the glyphs' own tiles. Fails if those do not fit.
bool nf_atlas_choose_cell(nf_atlas *atlas, nf_error *error);

/// Widens a tile, which is not blank, to that cell.
void nf_atlas_widen_tile(const nf_atlas *atlas, nf_tile *tile);

static inline bool nf_atlas_is_mask(nf_atlas_type type)
{
    return type == NF_ATLAS_SOFT_MASK || type == NF_ATLAS_HARD_MASK;
}

static inline bool nf_atlas_is_bmfont(nf_atlas_format format)
{
    return format != NF_ATLAS_PLAIN && format != NF_ATLAS_UNITY;
}

/// In ems: where the bottom of an icon's box stands. That centres it on capitals of usual height.
#define NF_ICON_BOTTOM (-0.125)

#endif
