// Baking on the card, a window at a time. While one window is computed and encoded, the one before
// it is read back and handed over.
#include "base/error.h"
#include "field/texels.h"
#include "gpu/source.h"

/// A window holds at most this many samples for each compute unit, so that progress shows, a
/// cancel is heard, and a slab on the host stays small.
enum { SAMPLES_PER_UNIT = 1 << 18 };

/// Windows are multiples of this where they can be, so that they cut no source's blocks.
enum { GRAIN = 8 };

typedef struct baking {
    nf_gpu_task task;
    nf_bake_job *job;
    const int *size;          ///< Of the grid.
    nf_conversion conversion; ///< From the field's space to the order of the texels.
    size_t texel_bytes;
    int rows, slices;    ///< In a window, which is as wide as the grid.
    unsigned char *slab; ///< On the host.
    const nf_gpu_source *source;
    void *state;
    cl_program encoder;
    cl_mem values, texels[2];
} baking;

/// The most of `all` things of `each` samples that fit in `room`, in multiples of `step`. At least
/// one step.
static int fit(size_t room, size_t each, int step, int all)
{
    size_t count = room / each;
    return count >= (size_t)all ? all : nf_min_int(nf_max_int((int)count / step * step, step), all);
}

static void choose_windows(baking *bake)
{
    const int *size = bake->size;
    size_t room =
        nf_gpu_capacity(&bake->task, 2 * (sizeof(float) + bake->texel_bytes), sizeof(float));
    room = nf_min_size(room, (size_t)bake->task.gpu->report.info.compute_units * SAMPLES_PER_UNIT);
    int layer = bake->job->layer;
    bake->slices = fit(room, (size_t)size[0] * (size_t)size[1], layer, size[2]);
    size_t each = (size_t)size[0] * (size_t)bake->slices;
    bake->rows = fit(room, each, room >= each * GRAIN ? GRAIN : 1, size[1]);
}

static size_t count_windows(const baking *bake)
{
    return nf_groups((size_t)bake->size[1], (size_t)bake->rows) *
           nf_groups((size_t)bake->size[2], (size_t)bake->slices);
}

/// In the order of the texels.
static nf_window_on_card find_window(const baking *bake, size_t index)
{
    size_t across = nf_groups((size_t)bake->size[1], (size_t)bake->rows);
    int row = (int)(index % across) * bake->rows, slice = (int)(index / across) * bake->slices;
    return (nf_window_on_card){{0, row, slice},
                               {bake->size[0], nf_min_int(bake->rows, bake->size[1] - row),
                                nf_min_int(bake->slices, bake->size[2] - slice)}};
}

static nf_window_on_card unconvert(const baking *bake, nf_window_on_card window)
{
    nf_unconvert_window(&bake->conversion, bake->size, window.first, window.size);
    return window;
}

static nf_texel_map map_texels(const baking *bake, nf_window_on_card window)
{
    const nf_encoding *encoding = &bake->job->unconverted.encoding;
    nf_texel_map map = {.bytes = (int)bake->texel_bytes,
                        .is_integer = nf_format_is_integer(encoding->format),
                        .gain = (float)(1 / encoding->scale),
                        .bias = (float)(-encoding->offset / encoding->scale)};
    nf_window_on_card filled = unconvert(bake, window);
    int strides[3] = {1, filled.size[0], filled.size[0] * filled.size[1]};
    for (int axis = 0; axis < 3; axis++) {
        int stride = strides[bake->conversion.source[axis]];
        bool is_reversed = bake->conversion.reversed[axis];
        map.size[axis] = window.size[axis];
        map.steps[axis] = is_reversed ? -stride : stride;
        map.start += is_reversed ? stride * (window.size[axis] - 1) : 0;
    }
    return map;
}

static cl_event start_window(baking *bake, size_t index)
{
    nf_window_on_card window = find_window(bake, index);
    nf_texel_map map = map_texels(bake, window);
    bake->source->fill(&bake->task, bake->state, unconvert(bake, window), bake->values);
    NF_GPU_RUN(&bake->task, bake->encoder, "encode", nf_gpu_stints(nf_product(window.size)),
               NF_ARG(map), NF_ARG(bake->values), NF_ARG(bake->texels[index % 2]));
    return nf_gpu_submit(&bake->task);
}

static void finish_window(baking *bake, size_t index, cl_event computed)
{
    nf_bake_job *job = bake->job;
    nf_window_on_card window = find_window(bake, index);
    size_t row_bytes = (size_t)bake->size[0] * bake->texel_bytes;
    size_t slice_bytes = row_bytes * (size_t)bake->size[1];
    unsigned char *slab = job->texels
                              ? (unsigned char *)job->texels + (size_t)window.first[2] * slice_bytes
                              : bake->slab;
    nf_gpu_read(&bake->task, bake->texels[index % 2], computed,
                (nf_gpu_rows){slab + (size_t)window.first[1] * row_bytes,
                              (size_t)window.size[1] * row_bytes, (size_t)window.size[2],
                              slice_bytes});
    if (job->texels || window.first[1] + window.size[1] < bake->size[1] || !nf_gpu_ok(&bake->task))
        return;
    nf_error error;
    if (nf_deliver_slab(job, slab, window.first[2], window.size[2], &error))
        job->received += window.size[2];
    else
        bake->task.error = error;
}

static bool prepare(baking *bake)
{
    nf_gpu_task *task = &bake->task;
    const nf_bake_job *job = bake->job;
    choose_windows(bake);
    nf_window_on_card largest = unconvert(bake, find_window(bake, 0));
    size_t samples = nf_product(largest.size);
    bake->encoder = nf_gpu_build(task, "#include \"gpu/texels.cl\"\n");
    bake->values = nf_gpu_buffer(task, samples * sizeof(float));
    for (size_t i = 0; i < nf_min_size(2, count_windows(bake)); i++)
        bake->texels[i] = nf_gpu_buffer(task, samples * bake->texel_bytes);
    if (!job->texels)
        bake->slab = nf_arena_take(&task->scratch, (size_t)bake->size[0] * (size_t)bake->size[1],
                                   (size_t)bake->slices * bake->texel_bytes);
    if (nf_gpu_ok(task))
        bake->state = bake->source->begin_bake(task, job->field, &job->unconverted.layout,
                                               job->need, largest.size);
    return nf_gpu_ok(task) && !task->is_given_up;
}

static void bake_windows(baking *bake)
{
    size_t count = count_windows(bake);
    cl_event next = start_window(bake, 0);
    for (size_t i = 0; i < count && nf_gpu_ok(&bake->task); i++) {
        cl_event current = next;
        if (i + 1 < count)
            next = start_window(bake, i + 1);
        if (bake->source->vet)
            bake->source->vet(&bake->task, bake->state, current);
        if (bake->task.is_given_up)
            return;
        finish_window(bake, i, current);
        nf_gpu_progress(&bake->task, (double)(i + 1) / (double)count);
    }
}

nf_outcome nf_gpu_bake(nf_bake_job *job, const nf_host *host, nf_error *error)
{
    const nf_grid_info *info = job->info;
    baking bake = {.job = job,
                   .size = info->layout.size,
                   .conversion = job->conversion,
                   .texel_bytes = nf_texel_bytes(&info->encoding)};
    bake.conversion.reversed[1] |= job->field->dimension == 2; // The top row comes first.
    double bytes = (double)nf_grid_bytes(info);
    nf_gpu_cost cost;
    bake.source =
        nf_gpu_find_source(job->field, job->need, bytes / (double)bake.texel_bytes, host, &cost);
    cost.bytes += bytes;
    if (!bake.source || info->encoding.type != NF_SDF ||
        !nf_gpu_may_take_written(host, bake.source->write, job->field, NF_GPU_TO_BAKE, &cost))
        return NF_LEFT_TO_CPU;
    if (nf_gpu_must_time_cpu(host, &cost))
        nf_gpu_note_cpu(host, &cost, job->time_cpu(job, host));
    if (!nf_gpu_begin(&bake.task, host, cost))
        return NF_LEFT_TO_CPU;
    if (prepare(&bake) && !bake.task.is_given_up)
        bake_windows(&bake);
    return nf_gpu_end(&bake.task, error);
}
