// A window takes its texels from the whole grid's own blocks, so that no choice of windows can
// change a byte.
#include "base/error.h"
#include "base/parallel.h"
#include "field/bake.h"
#include "field/grid.h"
#include "field/texels.h"

#include <nearfield/window.h>

#include <string.h>

typedef struct window_bake {
    nf_baking bake;
    nf_window cells; ///< With y rising, in 2D too.
    int first_block[3], blocks[3];
    unsigned char *texels;
} window_bake;

static bool begin(nf_baking *bake, const nf_field *field, const nf_bake_options *options,
                  const nf_grid_info *info, nf_arena *store)
{
    if (!field || !info)
        return NF_FAIL(store->error, NF_ERROR_ARGUMENT, "the field and info must not be NULL");
    nf_bake_source source;
    return nf_grid_check_info(info, store->error) &&
           nf_bake_prepare(field, options, info, store, &source) &&
           nf_baking_begin(bake, &source, info, store->error);
}

bool nf_bake_block_size(const nf_field *field, const nf_bake_options *options,
                        const nf_grid_info *info, int size[3], nf_error *error)
{
    nf_bake_options chosen = options ? *options : nf_bake_defaults();
    nf_arena store = {.allocator = chosen.host.allocator, .error = error};
    nf_baking bake;
    bool done = begin(&bake, field, &chosen, info, &store);
    if (done)
        memcpy(size, bake.block_size, sizeof bake.block_size);
    nf_arena_clear(&store);
    return done;
}

static bool place_window(window_bake *work, nf_window window, nf_error *error)
{
    const nf_layout *layout = &work->bake.job.info->layout;
    for (int axis = 0; axis < 3; axis++) {
        int first = window.first[axis], size = window.size[axis], side = layout->size[axis];
        if (first < 0 || size < 1 || size > side - first)
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "a window of %d cells from %d on does not fit the grid's %d along %c",
                           size, first, side, "xyz"[axis]);
        if (axis == 1 && nf_layout_dimension(layout) == 2)
            first = side - first - size;
        int block = work->bake.block_size[axis];
        work->cells.first[axis] = first;
        work->cells.size[axis] = size;
        work->first_block[axis] = first / block;
        work->blocks[axis] = (first + size - 1) / block + 1 - first / block;
    }
    return true;
}

/// Where a cell's texel is, among those of a box that is laid out as a grid.
static size_t index_in(nf_layout layout, const int first[3], const int size[3], const int cell[3])
{
    memcpy(layout.size, size, sizeof layout.size);
    return nf_texel_index(&layout, cell[0] - first[0], cell[1] - first[1], cell[2] - first[2]);
}

static void copy_overlap(const window_bake *work, const nf_block *block, const unsigned char *from)
{
    const nf_window *cells = &work->cells;
    int low[3], end[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = nf_max_int(block->first[axis], cells->first[axis]);
        end[axis] = nf_min_int(block->first[axis] + block->size[axis],
                               cells->first[axis] + cells->size[axis]);
    }
    size_t bytes = nf_texel_bytes(&work->bake.job.info->encoding);
    for (int z = low[2]; z < end[2]; z++) {
        for (int y = low[1]; y < end[1]; y++) {
            const int cell[3] = {low[0], y, z};
            memcpy(work->texels + bytes * index_in(*block->layout, cells->first, cells->size, cell),
                   from + bytes * index_in(*block->layout, block->first, block->size, cell),
                   bytes * (size_t)(end[0] - low[0]));
        }
    }
}

static bool bake_item(void *data, size_t item, nf_arena *scratch)
{
    const window_bake *work = data;
    size_t index = 0, stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        index += stride * ((size_t)work->first_block[axis] + item % (size_t)work->blocks[axis]);
        item /= (size_t)work->blocks[axis];
        stride *= work->bake.blocks[axis];
    }
    nf_block block;
    const unsigned char *texels = nf_baking_block(&work->bake, index, &block, scratch);
    if (texels)
        copy_overlap(work, &block, texels);
    return texels != NULL;
}

bool nf_bake_window(const nf_field *field, const nf_bake_options *options, const nf_grid_info *info,
                    nf_window window, void *texels, nf_error *error)
{
    if (!texels)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the texels must not be NULL");
    nf_bake_options chosen = options ? *options : nf_bake_defaults();
    nf_arena store = {.allocator = chosen.host.allocator, .error = error};
    window_bake work = {.texels = texels};
    const int *blocks = work.blocks;
    bool done =
        begin(&work.bake, field, &chosen, info, &store) && place_window(&work, window, error) &&
        nf_parallel_for(&chosen.host, NF_WHOLE_JOB, nf_product(blocks), bake_item, &work, error);
    nf_arena_clear(&store);
    return done;
}
