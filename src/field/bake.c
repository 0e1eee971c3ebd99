// Baking a whole grid, into memory or a slab at a time. bake_blocks.c does each block.
#include "field/bake.h"

#include "base/error.h"
#include "base/parallel.h"
#include "field/grid.h"

/// Below this, threads would mostly wait for the slowest block.
enum { SLAB_BLOCKS_PER_THREAD = 4 };

/// Whole layers of blocks, and the texels that they fill.
typedef struct slab {
    size_t first_layer, layers;
    unsigned char *texels;
} slab;

bool nf_bake_prepare(const nf_field *field, const nf_bake_options *options,
                     const nf_grid_info *info, nf_arena *store, nf_bake_source *source)
{
    if (nf_layout_dimension(&info->layout) != field->dimension)
        return NF_FAIL(store->error, NF_ERROR_ARGUMENT, "the field is %dD, and the grid is not",
                       field->dimension);
    source->conversion = nf_conversion_of(field, info->space);
    nf_layout layout = nf_unconvert_info(&source->conversion, info).layout;
    source->field = nf_field_fit(field, &layout, options->keep_thin, &options->host, store);
    return source->field != NULL;
}

static size_t layer_blocks(const nf_baking *bake)
{
    return bake->blocks[0] * bake->blocks[1];
}

static bool bake_block(const nf_baking *bake, const slab *part, size_t index, nf_arena *scratch)
{
    return nf_baking_fill(bake, part->first_layer * layer_blocks(bake) + index, part->texels,
                          part->first_layer, scratch);
}

typedef struct whole_bake {
    nf_baking bake;
    slab all;
} whole_bake;

static bool bake_whole_item(void *data, size_t index, nf_arena *scratch)
{
    const whole_bake *work = data;
    return bake_block(&work->bake, &work->all, index, scratch);
}

static nf_grid *bake_whole(whole_bake *work, const nf_host *host, nf_error *error)
{
    void *texels;
    nf_grid *grid = nf_grid_allocate(work->bake.job.info, &texels, &host->allocator, error);
    if (!grid)
        return NULL;
    work->all = (slab){0, work->bake.blocks[2], texels};
    work->bake.job.texels = texels;
    nf_outcome outcome = NF_OFFER(bake, &work->bake.job, host, error);
    if (outcome == NF_FAILED ||
        (outcome == NF_LEFT_TO_CPU &&
         !nf_parallel_for(host, NF_WHOLE_JOB, work->all.layers * layer_blocks(&work->bake),
                          bake_whole_item, work, error))) {
        nf_grid_free(grid);
        return NULL;
    }
    return grid;
}

nf_grid *nf_bake(const nf_field *field, const nf_bake_options *options, nf_error *error)
{
    nf_bake_options chosen = options ? *options : nf_bake_defaults();
    nf_arena store = {.allocator = chosen.host.allocator, .error = error};
    nf_grid_info info;
    nf_bake_source source;
    whole_bake work;
    nf_grid *grid = NULL;
    if (nf_bake_plan(field, &chosen, &info, error) &&
        nf_bake_prepare(field, &chosen, &info, &store, &source) &&
        nf_baking_begin(&work.bake, &source, &info, error))
        grid = bake_whole(&work, &chosen.host, error);
    nf_arena_clear(&store);
    return grid;
}

/// Two slabs take turns: one is baked while the other is handed to the receiver.
typedef struct streamed_bake {
    nf_baking bake;
    slab current, finished;
} streamed_bake;

static bool bake_streamed_item(void *data, size_t index, nf_arena *scratch)
{
    const streamed_bake *work = data;
    if (index > 0)
        return bake_block(&work->bake, &work->current, index - 1, scratch);
    if (work->finished.layers == 0)
        return true;
    int thickness = work->bake.block_size[2];
    int first = (int)work->finished.first_layer * thickness;
    int count = nf_min_int((int)work->finished.layers * thickness,
                           work->bake.job.info->layout.size[2] - first);
    return nf_deliver_slab(&work->bake.job, work->finished.texels, first, count, scratch->error);
}

static bool stream(streamed_bake *work, size_t slab_layers, const nf_host *host, nf_error *error)
{
    size_t layers = work->bake.blocks[2];
    size_t start = nf_groups((size_t)work->bake.job.received, (size_t)work->bake.job.layer);
    size_t rounds = nf_groups(layers - start, slab_layers) + 1; // The last only hands over.
    for (size_t round = 0; round < rounds; round++) {
        size_t first = nf_min_size(start + round * slab_layers, layers);
        slab next = {first, nf_min_size(slab_layers, layers - first), work->finished.texels};
        work->finished = work->current;
        work->current = next;
        nf_stage stage = {(double)round / (double)rounds, (double)(round + 1) / (double)rounds};
        if (!nf_parallel_for(host, stage, 1 + next.layers * layer_blocks(&work->bake),
                             bake_streamed_item, work, error))
            return false;
    }
    return true;
}

static bool bake_streamed(streamed_bake *work, const nf_host *host, nf_error *error)
{
    const nf_grid_info *info = work->bake.job.info;
    size_t wanted_blocks =
        (work->bake.fills_in_parts ? 1 : SLAB_BLOCKS_PER_THREAD) * (size_t)nf_host_threads(host);
    size_t layers =
        nf_min_size(nf_groups(wanted_blocks, layer_blocks(&work->bake)), work->bake.blocks[2]);
    size_t slices =
        nf_min_size(layers * (size_t)work->bake.block_size[2], (size_t)info->layout.size[2]);
    size_t bytes = slices * (nf_grid_bytes(info) / (size_t)info->layout.size[2]);
    size_t slabs = layers < work->bake.blocks[2] ? 2 : 1;
    unsigned char *texels = nf_allocate(&host->allocator, slabs, bytes, error);
    if (!texels)
        return false;
    work->finished.texels = texels;
    work->current.texels = texels + (slabs - 1) * bytes;
    bool done = stream(work, layers, host, error);
    nf_release(&host->allocator, texels);
    return done;
}

bool nf_bake_source_slabs(const nf_bake_source *source, const nf_grid_info *info,
                          nf_slab_fn *receive, void *user, const nf_host *host, nf_error *error)
{
    streamed_bake work = {0};
    if (!nf_baking_begin(&work.bake, source, info, error))
        return false;
    work.bake.job.receive = receive;
    work.bake.job.user = user;
    nf_outcome outcome = NF_OFFER(bake, &work.bake.job, host, error);
    return outcome == NF_LEFT_TO_CPU ? bake_streamed(&work, host, error) : outcome == NF_DONE;
}

bool nf_bake_slabs(const nf_field *field, const nf_bake_options *options, const nf_grid_info *info,
                   nf_slab_fn *receive, void *user, nf_error *error)
{
    if (!field || !info || !receive)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field, info and receiver must not be NULL");
    nf_bake_options chosen = options ? *options : nf_bake_defaults();
    nf_arena store = {.allocator = chosen.host.allocator, .error = error};
    nf_bake_source source;
    bool done = nf_grid_check_info(info, error) &&
                nf_bake_prepare(field, &chosen, info, &store, &source) &&
                nf_bake_source_slabs(&source, info, receive, user, &chosen.host, error);
    nf_arena_clear(&store);
    return done;
}
