// Cutting a 3D picture into blocks. They depend on the picture alone, so threads change no byte.
#include "render/rays.h"

#include "base/parallel.h"
#include "render/block.h"

#include <string.h>

typedef struct drawing {
    nf_picture_block block;
    nf_isa isa;
    int border;  ///< The pixels at each side of a block that belong to its neighbours.
    int columns; ///< Of blocks.
    size_t count;
    uint8_t *bytes;
    size_t pixel_bytes;
} drawing;

static void copy_row(uint8_t *to, const uint32_t *from, int count, size_t pixel_bytes)
{
    if (pixel_bytes == 3) {
        for (int x = 0; x < count - 1; x++)
            memcpy(to + 3 * x, from + x, 4);
        memcpy(to + 3 * (count - 1), from + count - 1, 3);
    } else if (pixel_bytes == 4) {
        memcpy(to, from, (size_t)count * 4);
    } else {
        for (int x = 0; x < count; x++)
            to[x] = (uint8_t)from[x];
    }
}

static bool draw_block(void *data, size_t index, nf_arena *scratch)
{
    const drawing *work = data;
    nf_picture_block block = work->block;
    const nf_picture_info *picture = &block.view->picture;
    int border = work->border, pitch = NF_PICTURE_BLOCK - 2 * border;
    int left = (int)index % work->columns * pitch, top = (int)index / work->columns * pitch;
    int width = nf_min_int(pitch, picture->width - left);
    int height = nf_min_int(pitch, picture->height - top);
    block.first[0] = left - border;
    block.first[1] = top - border;
    block.size[0] = width + 2 * border;
    block.size[1] = height + 2 * border;
    block.pixels =
        nf_arena_take(scratch, (size_t)NF_PICTURE_BLOCK * NF_PICTURE_BLOCK, sizeof *block.pixels);
    if (!block.pixels || !NF_PICK(work->isa, nf_draw_block)(&block, scratch))
        return false;
    for (int y = 0; y < height; y++)
        copy_row(work->bytes + ((size_t)(top + y) * picture->width + left) * work->pixel_bytes,
                 block.pixels + (y + border) * NF_PICTURE_BLOCK + border, width, work->pixel_bytes);
    return true;
}

static drawing cut_up(const nf_view *view, nf_tracer tracer, uint8_t *pixels, float *depths)
{
    drawing work = {.block = {.view = view, .tracer = tracer, .wants_depths = !pixels}};
    work.bytes = pixels ? pixels : (uint8_t *)depths;
    work.pixel_bytes = pixels ? (size_t)view->picture.channels : sizeof *depths;
    work.border = nf_block_refines(&work.block);
    size_t pitch = (size_t)(NF_PICTURE_BLOCK - 2 * work.border);
    work.columns = (int)nf_groups((size_t)view->picture.width, pitch);
    work.count = (size_t)work.columns * nf_groups((size_t)view->picture.height, pitch);
    return work;
}

double nf_time_rays(const nf_view *view, nf_tracer tracer, uint8_t *pixels, float *depths,
                    const nf_host *host)
{
    drawing work = cut_up(view, tracer, pixels, depths);
    return nf_isa_choose(&work.isa, NULL)
               ? nf_parallel_estimate(host, work.count, draw_block, &work)
               : 0;
}

bool nf_draw_rays(const nf_view *view, nf_tracer tracer, uint8_t *pixels, float *depths,
                  const nf_host *host, nf_error *error)
{
    drawing work = cut_up(view, tracer, pixels, depths);
    return nf_isa_choose(&work.isa, error) &&
           nf_parallel_for(host, NF_WHOLE_JOB, work.count, draw_block, &work, error);
}
