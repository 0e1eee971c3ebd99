// The distance transform on the card. All passes but the last stay within a row in 2D, or a slice
// in 3D, here called a layer. A mask that does not fit takes those a slab of layers at a time, and
// then the last pass a band of lines at a time.
#include "raster/transform.h"
#include "gpu/lines.h"
#include "gpu/task.h"

/// Seconds for each sample, on an H100 and on one core.
#define CARD_SECONDS 3e-11
#define CORE_SECONDS 2e-9

/// With fewer lines than this, the card would wait for the few groups that have many candidates. So
/// each group is shared among work-items, at the price of reading its candidates more than once.
enum { FEW_LINES = 1 << 14 };

static const char whole_groups[] = "#define SHARE 8\n#include \"gpu/transform.cl\"\n";
static const char shared_groups[] = "#define SHARE 2\n#include \"gpu/transform.cl\"\n";

typedef struct transform {
    nf_gpu_task task;
    const nf_transform_job *job;
    const nf_line_pass *last;
    size_t pixel_bytes;
    cl_program program;
    size_t shares; ///< Of a group.
    cl_mem pixels, words, neighbours;
    cl_mem squares[2]; ///< The first has the latest results.
    cl_mem bests[2];
} transform;

static void run_pass(transform *work, const nf_line_pass *pass, size_t width, size_t sheets)
{
    nf_lines lines = {(int)width,    (int)pass->length, (int)sheets, pass->tile,   pass->weight,
                      pass->is_last, pass->scale,       pass->inset, pass->longest};
    size_t count = width * sheets * work->shares;
    int stride = 1;
    while (lines.length > stride * NF_LINE_GROUP)
        stride *= NF_LINE_GROUP;
    cl_mem coarse = NULL;
    for (; stride > 1; stride /= NF_LINE_GROUP) {
        cl_mem fine = work->bests[coarse == work->bests[0]];
        NF_GPU_RUN(&work->task, work->program, "narrow_lines",
                   count * nf_groups(pass->length, (size_t)stride * NF_LINE_GROUP), NF_ARG(lines),
                   NF_ARG(stride), NF_ARG(work->squares[0]), NF_ARG(coarse), NF_ARG(fine));
        coarse = fine;
    }
    cl_mem from = work->squares[0], to = work->squares[1];
    NF_GPU_RUN(&work->task, work->program, "solve_lines",
               count * nf_groups(pass->length, NF_LINE_GROUP), NF_ARG(lines), NF_ARG(from),
               NF_ARG(coarse), NF_ARG(to));
    work->squares[0] = to;
    work->squares[1] = from;
}

static size_t count_words(const transform *work, size_t layers)
{
    size_t width = (size_t)work->job->shape->plane.size[0];
    return layers * (work->last->stride / width) * nf_groups(width, 32);
}

static void transform_layers(transform *work, size_t first, size_t count)
{
    nf_gpu_task *task = &work->task;
    const nf_shape *shape = work->job->shape;
    size_t layer = work->last->stride, width = (size_t)shape->plane.size[0];
    nf_mask_rows rows = {(int)width,
                         (int)(count * layer / width),
                         (int)work->pixel_bytes,
                         shape->level,
                         shape->invert,
                         shape->tile};
    nf_gpu_write(task, work->pixels, 0,
                 (const char *)shape->plane.pixels + first * layer * work->pixel_bytes,
                 count * layer * work->pixel_bytes);
    NF_GPU_RUN(task, work->program, "pack_rows", count_words(work, count), NF_ARG(rows),
               NF_ARG(work->pixels), NF_ARG(work->words));
    NF_GPU_RUN(task, work->program, "scan_rows", 2 * (size_t)rows.count, NF_ARG(rows),
               NF_ARG(work->words), NF_ARG(work->neighbours));
    NF_GPU_RUN(task, work->program, "measure_rows", nf_gpu_stints(count * layer), NF_ARG(rows),
               NF_ARG(work->words), NF_ARG(work->neighbours), NF_ARG(work->job->row_weight),
               NF_ARG(work->squares[0]));
    if (work->last != &work->job->along_y)
        run_pass(work, &work->job->along_y, width, count);
}

static void read_back(transform *work, nf_gpu_rows to)
{
    nf_gpu_read(&work->task, work->squares[0], nf_gpu_submit(&work->task), to);
}

static void transform_in_slabs(transform *work, size_t layers, size_t lines)
{
    const size_t layer = work->last->stride, length = work->last->length;
    float *distances = work->job->distances;
    for (size_t first = 0; first < length; first += layers) {
        size_t count = nf_min_size(layers, length - first);
        transform_layers(work, first, count);
        read_back(work, nf_gpu_span(distances + first * layer, count * layer * sizeof(float)));
        if (!nf_gpu_progress(&work->task, (double)(first + count) / (double)length / 2))
            return;
    }
    for (size_t first = 0; first < layer; first += lines) {
        size_t count = nf_min_size(lines, layer - first);
        nf_gpu_rows band = {distances + first, count * sizeof(float), length,
                            layer * sizeof(float)};
        nf_gpu_write_rows(&work->task, work->squares[0], band);
        run_pass(work, work->last, count, 1);
        read_back(work, band);
        if (!nf_gpu_progress(&work->task, 0.5 + (double)(first + count) / (double)layer / 2))
            return;
    }
}

static void transform_all(transform *work)
{
    nf_gpu_task *task = &work->task;
    const size_t layer = work->last->stride, length = work->last->length;
    size_t room = nf_gpu_capacity(task, work->pixel_bytes + 3 * sizeof(float), sizeof(float));
    size_t layers = nf_min_size(nf_max_size(room / layer, 1), length);
    size_t lines = nf_min_size(nf_max_size(room / length, 1), layer);
    size_t samples = nf_max_size(layers * layer, lines * length);
    work->program = nf_gpu_build(task, lines < FEW_LINES ? shared_groups : whole_groups);
    work->shares = NF_LINE_GROUP / (lines < FEW_LINES ? 2 : 8);
    for (int i = 0; i < 2; i++)
        work->squares[i] = nf_gpu_buffer(task, samples * sizeof(float));
    // A line that is searched in steps is longer than a group, so at most 2 of 9 samples are kept.
    for (int i = 0; i < 2; i++)
        work->bests[i] = nf_gpu_buffer(task, (samples / 4 + 1) * sizeof(cl_int));
    work->pixels = nf_gpu_buffer(task, layers * layer * work->pixel_bytes);
    work->words = nf_gpu_buffer(task, count_words(work, layers) * sizeof(cl_uint));
    work->neighbours = nf_gpu_buffer(task, count_words(work, layers) * sizeof(cl_int4));
    if (layers < length) {
        transform_in_slabs(work, layers, lines);
        return;
    }
    transform_layers(work, 0, length);
    run_pass(work, work->last, layer, 1);
    read_back(work, nf_gpu_span(work->job->distances, samples * sizeof(float)));
    nf_gpu_progress(task, 1);
}

nf_outcome nf_gpu_transform(const nf_transform_job *job, const nf_host *host, nf_error *error)
{
    const nf_image *plane = &job->shape->plane;
    transform work = {.job = job,
                      .last = job->along_y.is_last ? &job->along_y : &job->along_z,
                      .pixel_bytes = nf_format_bytes(plane->format)};
    double samples = (double)nf_size_pixels(plane->size);
    nf_gpu_cost cost = {.cpu = samples * CORE_SECONDS / nf_host_threads(host),
                        .kernels = samples * CARD_SECONDS,
                        .bytes = samples * (double)(work.pixel_bytes + sizeof(float))};
    if (!nf_gpu_begin(&work.task, host, cost))
        return NF_LEFT_TO_CPU;
    transform_all(&work);
    return nf_gpu_end(&work.task, error);
}
