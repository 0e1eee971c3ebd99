// Texels inside the shape take the colour that lies under them. It then spreads outwards, so that
// no filter or outline draws the colour of a transparent pixel.
#include "io/volume/alpha.h"

#include "field/field.h"
#include "field/grid.h"
#include "field/texels.h"
#include "raster/image.h"

typedef struct painting {
    const nf_grid_info *info;
    size_t width, count;
    size_t bytes; ///< In a channel.
    uint8_t *rgba;
    bool *painted;
    uint32_t *queue; ///< Texels in the order that they were painted.
    size_t queued;
} painting;

/// The pixels under a cell, from `span[0]` up to `span[1]`: those with their centres in it, or
/// else the nearest. `cell` counts as pixels do, from the left or the top.
static void find_span(const nf_layout *layout, const nf_image *image, const nf_box *box, int axis,
                      size_t cell, int span[2])
{
    double pixel = nf_box_side(box, axis) / image->size[axis];
    double margin =
        axis == 0 ? layout->bounds.min[0] - box->min[0] : box->max[1] - layout->bounds.max[1];
    double side = nf_layout_spacing(layout, axis) / pixel,
           start = margin / pixel + (double)cell * side;
    double first = side < 1 ? floor(start + side / 2) : round(start);
    span[0] = (int)nf_clamp(first, 0, image->size[axis] - 1);
    span[1] = (int)nf_clamp(round(start + side), span[0] + 1, image->size[axis]);
    span[1] = side < 1 ? span[0] + 1 : span[1];
}

/// The mean colour under a texel, weighted by alpha. Returns false if all is transparent there.
static bool find_colour(const painting *work, const nf_image *image, const nf_box *box,
                        size_t texel, double colour[3])
{
    int xs[2], ys[2];
    find_span(&work->info->layout, image, box, 0, texel % work->width, xs);
    find_span(&work->info->layout, image, box, 1, texel / work->width, ys);
    size_t channels = (size_t)image->channels;
    double total = 0;
    for (int y = ys[0]; y < ys[1]; y++) {
        for (int x = xs[0]; x < xs[1]; x++) {
            size_t first = ((size_t)y * (size_t)image->size[0] + (size_t)x) * channels;
            double weight = channels % 2 == 0 ? nf_image_value(image, first + channels - 1) : 1;
            total += weight;
            for (size_t i = 0; i < 3; i++)
                colour[i] += weight * nf_image_value(image, first + (channels >= 3 ? i : 0));
        }
    }
    for (size_t i = 0; total > 0 && i < 3; i++)
        colour[i] /= total * nf_image_full_scale(image);
    return total > 0;
}

static void paint_inside(painting *work, const nf_image *image, const nf_box *box)
{
    const nf_encoding *encoding = &work->info->encoding;
    for (size_t texel = 0; texel < work->count; texel++) {
        double value = nf_texel_value(encoding->format, work->rgba, 4 * texel + 3), colour[3] = {0};
        work->painted[texel] = encoding->offset + encoding->scale * value < 0 &&
                               find_colour(work, image, box, texel, colour);
        if (!work->painted[texel])
            continue;
        work->queue[work->queued++] = (uint32_t)texel;
        for (size_t i = 0; i < 3; i++) {
            uint16_t part =
                (uint16_t)(colour[i] * (work->bytes == 1 ? UINT8_MAX : UINT16_MAX) + 0.5);
            memcpy(work->rgba + (4 * texel + i) * work->bytes, &part, work->bytes);
        }
    }
}

static void spread_to(painting *work, size_t from, size_t to)
{
    if (to >= work->count || work->painted[to])
        return;
    work->painted[to] = true;
    work->queue[work->queued++] = (uint32_t)to;
    memcpy(work->rgba + 4 * to * work->bytes, work->rgba + 4 * from * work->bytes, 3 * work->bytes);
}

static void spread(painting *work)
{
    for (size_t next = 0; next < work->queued; next++) {
        size_t texel = work->queue[next], x = texel % work->width;
        spread_to(work, texel, texel - (x > 0));
        spread_to(work, texel, texel + (x + 1 < work->width));
        spread_to(work, texel, texel - work->width); // Above the top row, this wraps past the end.
        spread_to(work, texel, texel + work->width);
    }
}

void *nf_put_in_alpha(const nf_grid_info *info, const void *texels, const nf_image *colours,
                      const nf_box *box, nf_arena *memory)
{
    painting work = {.info = info,
                     .width = (size_t)info->layout.size[0],
                     .bytes = nf_format_bytes(info->encoding.format)};
    work.count = work.width * (size_t)info->layout.size[1];
    work.rgba = nf_arena_take(memory, work.count, 4 * work.bytes);
    if (!work.rgba)
        return NULL;
    memset(work.rgba, 0xFF, 4 * work.count * work.bytes);
    for (size_t byte = 0; byte < work.bytes; byte++)
        for (size_t i = 0; i < work.count; i++)
            work.rgba[(4 * i + 3) * work.bytes + byte] =
                ((const uint8_t *)texels)[i * work.bytes + byte];
    if (!colours)
        return work.rgba;
    work.painted = nf_arena_take(memory, work.count, sizeof *work.painted);
    work.queue = nf_arena_take(memory, work.count, sizeof *work.queue);
    if (!work.painted || !work.queue)
        return NULL;
    paint_inside(&work, colours, box);
    spread(&work);
    return work.rgba;
}

bool nf_take_from_alpha(nf_grid **grid, const nf_allocator *allocator, nf_error *error)
{
    nf_grid_info info = *nf_grid_describe(*grid);
    info.encoding.type = NF_SDF;
    size_t bytes = nf_format_bytes(info.encoding.format), count = nf_grid_bytes(&info) / bytes;
    const char *rgba = nf_grid_texels(*grid);
    void *texels;
    nf_grid *alpha = nf_grid_allocate(&info, &texels, allocator, error);
    for (size_t i = 0; alpha && i < count; i++)
        memcpy((char *)texels + i * bytes, rgba + (4 * i + 3) * bytes, bytes);
    nf_grid_free(*grid);
    *grid = alpha;
    return alpha;
}
