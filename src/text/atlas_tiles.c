// Measuring and baking an atlas's tiles. A glyph's size is known only from its merged outline,
// which is a fair share of the work. So tiles are baked as they are measured, into a pool of
// bounded size, and only those that miss it are outlined again when their page is drawn.
#include "base/error.h"
#include "text/atlas.h"

#include <stdatomic.h>

#define MOST_POOL_BYTES 128e6

enum { GROUP = 8, CLEARED_BYTES = 1 << 20 };

void nf_atlas_set_size(nf_atlas *atlas, double size)
{
    const nf_atlas_options *options = &atlas->options;
    atlas->info.size = size;
    atlas->info.range = nf_atlas_is_mask(options->type) ? 1
                        : options->range_in_ems         ? options->range * size
                                                        : options->range;
}

static nf_distance_type baked_type(nf_atlas_type type)
{
    return type == NF_ATLAS_MTSDF                           ? NF_MTSDF
           : type == NF_ATLAS_MSDF || type == NF_ATLAS_PSDF ? NF_MSDF
                                                            : NF_SDF;
}

static nf_glyph_style style_of(const nf_atlas *atlas, const nf_atlas_cell *cell)
{
    nf_glyph_style style = nf_glyph_style_defaults();
    style.type = baked_type(atlas->info.type);
    style.size = atlas->info.size * cell->scale;
    style.range = atlas->info.range;
    style.whole_offsets = atlas->options.whole_offsets;
    return style;
}

bool nf_atlas_size_tile(const nf_atlas *atlas, const nf_atlas_cell *cell, nf_tile *tile,
                        nf_error *error)
{
    nf_glyph_style style = style_of(atlas, cell);
    nf_box box = cell->box;
    double em = cell->icon ? nf_box_side(&box, 1) : 1, origin[2] = {0, 0};
    if (cell->icon) {
        origin[0] = box.min[0];
        origin[1] = box.min[1] - NF_ICON_BOTTOM * em;
    }
    for (int axis = 0; axis < 2; axis++) {
        box.min[axis] -= atlas->options.padding * em / style.size;
        box.max[axis] += atlas->options.padding * em / style.size;
    }
    return nf_tile_of_field(tile, NULL, &box, origin, em, &style, error);
}

/// Fills in the cell's box. The tile's field lives in `scratch`, and is NULL for a blank glyph.
static bool plan_tile(const nf_atlas *atlas, nf_atlas_cell *cell, nf_tile *tile, nf_arena *scratch)
{
    nf_glyph_style style = style_of(atlas, cell);
    *tile = (nf_tile){.field = cell->icon};
    if (cell->font && !nf_tile_of_glyph(tile, cell->font, cell->glyph, &style, atlas->isa, scratch))
        return false;
    const nf_field *field = tile->field;
    cell->is_blank = !field;
    if (cell->is_blank)
        return true;
    cell->box = field->bounds;
    if (!nf_atlas_size_tile(atlas, cell, tile, scratch->error))
        return false;
    tile->field = field;
    return true;
}

static size_t row_bytes(const nf_atlas *atlas, int width)
{
    return (size_t)width * (size_t)nf_distance_type_channels(baked_type(atlas->info.type));
}

static bool bake_tile(const nf_atlas *atlas, const nf_atlas_cell *cell, const nf_tile *tile,
                      uint8_t *texels, nf_arena *scratch)
{
    nf_glyph_style style = style_of(atlas, cell);
    return nf_tile_bake(tile, &style, atlas->isa, texels, row_bytes(atlas, tile->size[0]), scratch);
}

typedef struct measuring {
    nf_atlas *atlas;
    uint8_t *pool;
    size_t pool_bytes;
    atomic_size_t claimed;
} measuring;

static bool measure_cell(measuring *work, size_t index, nf_arena *scratch)
{
    const nf_atlas *atlas = work->atlas;
    nf_atlas_cell *cell = &atlas->cells[index];
    nf_tile tile;
    if (!plan_tile(atlas, cell, &tile, scratch))
        return false;
    size_t bytes = row_bytes(atlas, tile.size[0]) * (size_t)tile.size[1];
    if (bytes == 0 || tile.size[0] > atlas->options.page_size[0] ||
        tile.size[1] > atlas->options.page_size[1])
        return true;
    size_t start = atomic_fetch_add(&work->claimed, bytes);
    if (start + bytes > work->pool_bytes)
        return true;
    cell->texels = work->pool + start;
    return bake_tile(atlas, cell, &tile, work->pool + start, scratch);
}

static bool measure_group(void *data, size_t index, nf_arena *scratch)
{
    measuring *work = data;
    nf_arena_mark mark = scratch->top;
    size_t end = nf_min_size(GROUP * (index + 1), work->atlas->count);
    for (size_t i = GROUP * index; i < end; i++, scratch->top = mark)
        if (!measure_cell(work, i, scratch))
            return false;
    return true;
}

static int page_channels(const nf_atlas_options *options)
{
    int own = options->type == NF_ATLAS_MTSDF ? 4 : options->type == NF_ATLAS_MSDF ? 3 : 1;
    // Without alpha, PixiJS would draw a mask as a black box.
    bool needs_alpha =
        options->format == NF_ATLAS_BMFONT_XML ? nf_atlas_is_mask(options->type) : own == 1;
    return options->format == NF_ATLAS_BMFONT_TEXT ||
                   (options->format != NF_ATLAS_PLAIN && needs_alpha)
               ? 4
               : own;
}

bool nf_atlas_measure(nf_atlas *atlas, const nf_host *host)
{
    atlas->info.type = atlas->options.type;
    atlas->info.page.channels = page_channels(&atlas->options);
    nf_atlas_set_size(atlas, atlas->options.size);
    measuring work = {.atlas = atlas};
    // Tiles that are to grow, or to share a size, cannot be baked yet.
    if (!atlas->options.grows && !atlas->options.grid.is_uniform) {
        double side = atlas->info.size + atlas->info.range + 2 * atlas->options.padding + 2;
        double bytes = (double)atlas->count * side * side * (double)row_bytes(atlas, 1);
        work.pool_bytes = (size_t)nf_min(bytes, MOST_POOL_BYTES);
        work.pool = nf_arena_take(&atlas->store, work.pool_bytes, 1);
        if (!work.pool)
            return false;
    }
    return nf_parallel_for(host, NF_WHOLE_JOB, nf_groups(atlas->count, GROUP), measure_group, &work,
                           atlas->store.error);
}

/// convert_row for the types of one channel.
static void convert_values(const nf_atlas_info *info, const uint8_t *from, size_t count,
                           uint8_t *to)
{
    for (size_t x = 0; x < count; x++) {
        uint8_t value = info->type == NF_ATLAS_PSDF
                            ? (uint8_t)nf_median(from[3 * x], from[3 * x + 1], from[3 * x + 2])
                            : from[x];
        if (info->type == NF_ATLAS_HARD_MASK)
            value = value > UINT8_MAX / 2 ? UINT8_MAX : 0;
        // Coverage is white, so that a reader can tint it.
        uint8_t color = nf_atlas_is_mask(info->type) ? UINT8_MAX : value;
        if (info->page.channels == 4)
            memcpy(to + 4 * x, (uint8_t[]){color, color, color, value}, 4);
        else
            to[x] = value;
    }
}

/// Turns a row of baked texels into a page's.
static void convert_row(const nf_atlas_info *info, const uint8_t *from, size_t count, uint8_t *to)
{
    int channels = info->page.channels;
    if (info->type == NF_ATLAS_MSDF && channels == 4)
        for (size_t x = 0; x < count; x++)
            memcpy(to + 4 * x, from + 3 * x, 3);
    else if (info->type <= NF_ATLAS_MTSDF && (info->type != NF_ATLAS_SDF || channels == 1))
        memcpy(to, from, count * (size_t)channels);
    else
        convert_values(info, from, count, to);
}

typedef struct drawing {
    const nf_atlas *atlas;
    int page;
    uint8_t *texels;
} drawing;

static bool clear_part(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const drawing *work = data;
    const nf_atlas_info *info = &work->atlas->info;
    uint8_t *part = work->texels + index * CLEARED_BYTES;
    size_t bytes =
        nf_min_size(CLEARED_BYTES, nf_picture_bytes(&info->page) - index * CLEARED_BYTES);
    memset(part, 0, bytes);
    for (size_t i = 3; info->type == NF_ATLAS_MSDF && info->page.channels == 4 && i < bytes; i += 4)
        part[i] = UINT8_MAX;
    return true;
}

static bool draw_cell(const drawing *work, size_t index, nf_arena *scratch)
{
    const nf_atlas *atlas = work->atlas;
    const nf_atlas_glyph *glyph = &atlas->glyphs[index];
    nf_atlas_cell cell = atlas->cells[index];
    size_t stride = row_bytes(atlas, glyph->size[0]);
    if (!cell.texels) {
        nf_tile tile;
        uint8_t *baked = nf_arena_take(scratch, (size_t)glyph->size[1], stride);
        if (!baked || !plan_tile(atlas, &cell, &tile, scratch))
            return false;
        if (atlas->options.grid.is_uniform)
            nf_atlas_widen_tile(atlas, &tile);
        if (!bake_tile(atlas, &cell, &tile, baked, scratch))
            return false;
        cell.texels = baked;
    }
    const nf_picture_info *page = &atlas->info.page;
    for (int y = 0; y < glyph->size[1]; y++) {
        size_t first = (size_t)(glyph->at[1] + y) * (size_t)page->width + (size_t)glyph->at[0];
        convert_row(&atlas->info, cell.texels + (size_t)y * stride, (size_t)glyph->size[0],
                    work->texels + first * (size_t)page->channels);
    }
    return true;
}

static bool draw_group(void *data, size_t index, nf_arena *scratch)
{
    const drawing *work = data;
    nf_arena_mark mark = scratch->top;
    size_t end = nf_min_size(GROUP * (index + 1), work->atlas->count);
    for (size_t i = GROUP * index; i < end; i++, scratch->top = mark) {
        const nf_atlas_glyph *glyph = &work->atlas->glyphs[i];
        if (glyph->page == work->page && glyph->size[0] > 0 && !draw_cell(work, i, scratch))
            return false;
    }
    return true;
}

bool nf_atlas_page(const nf_atlas *atlas, int page, uint8_t *texels, const nf_host *host,
                   nf_error *error)
{
    if (page < 0 || page >= atlas->info.page_count)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the atlas has pages 0 to %d, and no page %d",
                       atlas->info.page_count - 1, page);
    host = nf_host_or_default(host);
    drawing work = {.atlas = atlas, .page = page};
    work.texels = texels;
    size_t parts = nf_groups(nf_picture_bytes(&atlas->info.page), CLEARED_BYTES);
    return nf_parallel_for(host, NF_UNREPORTED, parts, clear_part, &work, error) &&
           nf_parallel_for(host, NF_WHOLE_JOB, nf_groups(atlas->count, GROUP), draw_group, &work,
                           error);
}

const nf_atlas_info *nf_atlas_describe(const nf_atlas *atlas)
{
    return &atlas->info;
}
