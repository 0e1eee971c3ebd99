#include "text/tile.h"

#include "base/error.h"
#include "field/texels.h"
#include "outline/outline.h"
#include "text/font.h"

/// The error allowed in a distance, in texels.
#define TOLERANCE 0.025

/// Outside these, texels are too tightly clamped or too coarsely rounded to be fitted.
#define LEAST_FITTED_RANGE 1.4
#define MOST_FITTED_RANGE 20

nf_glyph_style nf_glyph_style_defaults(void)
{
    return (nf_glyph_style){.type = NF_MSDF, .size = 32, .range = 4};
}

bool nf_glyph_style_check(const nf_glyph_style *style, nf_error *error)
{
    if (style->type != NF_SDF && style->type != NF_MSDF && style->type != NF_MTSDF)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the type must be sdf, msdf or mtsdf");
    if (!(style->size >= 1 && style->size <= NF_MAX_GLYPH_SIZE))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the size must be from 1 to %d texels to the em",
                       NF_MAX_GLYPH_SIZE);
    if (!(style->range >= 0.01 && style->range <= NF_MAX_GLYPH_SIZE))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the range must be from 0.01 to %d texels",
                       NF_MAX_GLYPH_SIZE);
    return true;
}

bool nf_tile_of_field(nf_tile *tile, const nf_field *field, const nf_box *box,
                      const double origin[2], double em, const nf_glyph_style *style,
                      nf_error *error)
{
    // A box that ends on a texel's border but for rounding gets no further texel.
    const double margin = style->range / 2 + 0.5 - 1e-6, scale = style->size / em;
    *tile = (nf_tile){.field = field};
    for (int axis = 0; axis < 2; axis++) {
        double low = (box->min[axis] - origin[axis]) * scale - margin;
        double high = (box->max[axis] - origin[axis]) * scale + margin;
        bool aligned = axis == 1 || style->whole_offsets;
        double side = aligned ? ceil(high) - floor(low) : ceil(high - low);
        if (!(side <= NF_MAX_GLYPH_SIZE))
            return NF_FAIL(error, NF_ERROR_LIMIT,
                           "a glyph's tile would be %.0f texels across, and the most is %d; use a "
                           "smaller size or range",
                           side, NF_MAX_GLYPH_SIZE);
        tile->size[axis] = (int)side;
        tile->corner[axis] = aligned ? floor(low) : (low + high - side) / 2;
        tile->bounds.min[axis] = origin[axis] + tile->corner[axis] / scale;
        tile->bounds.max[axis] = origin[axis] + (tile->corner[axis] + side) / scale;
    }
    return true;
}

bool nf_tile_of_glyph(nf_tile *tile, const nf_font *font, uint32_t glyph,
                      const nf_glyph_style *style, nf_isa isa, nf_arena *scratch)
{
    *tile = (nf_tile){0};
    nf_outline_part part = {0};
    if (!nf_font_draw(font, glyph, &part.path, scratch))
        return false;
    if (part.path.verb_count == 0)
        return true;
    nf_outline_options options = nf_outline_defaults();
    const nf_outline *outline = nf_outline_build(&part, 1, NULL, &options, isa, scratch, scratch);
    if (!outline || !outline->edges)
        return outline != NULL;
    return nf_tile_of_field(tile, &outline->field, &outline->field.bounds, (double[]){0, 0}, 1,
                            style, scratch->error);
}

/// A small outline's channels are fitted to it. In a large one, that would gain next to nothing.
static bool fill_block(const nf_field *field, const nf_block *block, int channels, double span,
                       nf_isa isa, nf_arena *scratch)
{
    const int *size = block->layout->size;
    double texel = nf_layout_spacing(block->layout, 0), range = span / texel;
    // A little past what the texels hold, so that clamped distances round to the very ends.
    nf_need need = {1.001 * span / 2, TOLERANCE * texel};
    if (channels == 1 || !nf_field_is_outline(field) || nf_min_int(size[0], size[1]) < 2 ||
        nf_max_int(size[0], size[1]) > NF_BLOCK_SIDE_2D || range < LEAST_FITTED_RANGE ||
        range > MOST_FITTED_RANGE)
        return nf_field_fill_channels(field, block, channels, need, scratch);
    return NF_PICK(isa, nf_outline_fill)((const nf_outline *)field, block, channels, need,
                                         (float)(range / UINT8_MAX), scratch);
}

/// `texels` is the top left of the whole tile.
static bool bake_block(const nf_tile *tile, nf_block block, const nf_encoding *encoding, nf_isa isa,
                       unsigned char *texels, size_t stride, nf_arena *scratch)
{
    int channels = nf_distance_type_channels(encoding->type);
    size_t length = (size_t)block.size[0] * (size_t)channels;
    block.row_stride = nf_groups((size_t)block.size[0], NF_BLOCK_GRAIN) * NF_BLOCK_GRAIN;
    block.slice_stride =
        block.row_stride * nf_groups((size_t)block.size[1], NF_BLOCK_GRAIN) * NF_BLOCK_GRAIN;
    block.values = nf_arena_take(scratch, block.slice_stride * (size_t)channels, sizeof(float));
    float *mixed = nf_arena_take(scratch, length, sizeof *mixed);
    if (!block.values || !mixed ||
        !fill_block(tile->field, &block, channels, -encoding->scale, isa, scratch))
        return false;
    for (int y = 0; y < block.size[1]; y++) {
        for (int channel = 0; channel < channels; channel++)
            for (int x = 0; x < block.size[0]; x++)
                mixed[x * channels + channel] = nf_block_row(&block, y, channel)[x];
        nf_texel_rows row = {.distances = mixed, .length = length, .count = 1};
        row.texels = texels + (size_t)(tile->size[1] - 1 - block.first[1] - y) * stride +
                     (size_t)block.first[0] * (size_t)channels;
        NF_PICK(isa, nf_encode_texels)(encoding, &row);
    }
    return true;
}

bool nf_tile_bake(const nf_tile *tile, const nf_glyph_style *style, nf_isa isa,
                  unsigned char *texels, size_t stride, nf_arena *scratch)
{
    if (!tile->field)
        return true;
    nf_layout layout = {{tile->size[0], tile->size[1], 1}, tile->bounds};
    double span = style->range * nf_layout_spacing(&layout, 0);
    nf_encoding encoding = {NF_FORMAT_U8, -span, span / 2, style->type};
    nf_arena_mark mark = scratch->top;
    for (int y = 0; y < tile->size[1]; y += NF_BLOCK_SIDE_2D) {
        for (int x = 0; x < tile->size[0]; x += NF_BLOCK_SIDE_2D) {
            nf_block block = {.layout = &layout,
                              .first = {x, y},
                              .size = {nf_min_int(NF_BLOCK_SIDE_2D, tile->size[0] - x),
                                       nf_min_int(NF_BLOCK_SIDE_2D, tile->size[1] - y), 1}};
            if (!bake_block(tile, block, &encoding, isa, texels, stride, scratch))
                return false;
            scratch->top = mark;
        }
    }
    return true;
}
