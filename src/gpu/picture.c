// Drawing on the card, a strip at a time. While one is drawn, the one before it is read back.
#include "gpu/scene.h"
#include "gpu/strip.h"
#include "render/look.h"

enum {
    /// A launch traces at most this many rays of a light scene for each compute unit,
    RAYS_PER_UNIT = 1 << 15,
    SAMPLES_AT_ONCE = 8, ///< and this many samples of a pixel.
    PIXEL_BYTES = 36,    ///< On the card, at most.
};

typedef struct drawing {
    nf_gpu_task task;
    const nf_picture_job *job;
    nf_look look;
    nf_gpu_stage stage;
    int samples;  ///< Of a pixel or, if there is a border, of one at an edge.
    int border;   ///< 1 if edges are drawn again.
    int rows;     ///< Of the picture, in a strip.
    int channels; ///< The bytes of a pixel.
    cl_program helpers;
    cl_mem cleared, edges, sums, pixels, packed[2];
} drawing;

static size_t count_squares(const nf_strip *strip, size_t side)
{
    return nf_groups((size_t)strip->size[0], side) * nf_groups((size_t)strip->size[1], side);
}

static nf_strip find_strip(const drawing *work, int top)
{
    const nf_picture_info *picture = &work->job->view->picture;
    int border = work->border, rows = nf_min_int(work->rows, picture->height - top);
    return (nf_strip){.picture = {picture->width, picture->height},
                      .first = {-border, top - border},
                      .size = {picture->width + 2 * border, rows + 2 * border},
                      .border = border};
}

/// Runs a kernel with these arguments, and then the scene's.
#define RUN_IN_SCENE(work, name, items, ...)                                                       \
    run_in_scene(work, name, items, (nf_gpu_argument[]){__VA_ARGS__, {0}})

static void run_in_scene(drawing *work, const char *name, size_t items, const nf_gpu_argument *own)
{
    nf_gpu_argument all[2 * NF_MOST_SCENE_ARGUMENTS];
    size_t count = 0;
    for (; own[count].size > 0; count++)
        all[count] = own[count];
    memcpy(all + count, work->stage.arguments, sizeof work->stage.arguments);
    nf_gpu_run(&work->task, work->stage.program, name, items, all);
}

/// All the pixels of a strip, or those in `edges`.
static void draw_pixels(drawing *work, nf_strip strip, int samples, cl_mem edges)
{
    float margin = samples == 1 ? 0.5f : 0;
    if (work->cleared)
        RUN_IN_SCENE(work, "clear_bundles", count_squares(&strip, NF_BUNDLE), NF_ARG(work->look),
                     NF_ARG(strip), NF_ARG(margin), NF_ARG(work->cleared));
    strip.samples = samples;
    for (strip.from = 0; strip.from < samples; strip.from = strip.to) {
        strip.to = nf_min_int(strip.from + SAMPLES_AT_ONCE, samples);
        RUN_IN_SCENE(work, "draw_pixels", count_squares(&strip, NF_PATCH) * NF_GPU_GROUP,
                     NF_ARG(work->look), NF_ARG(strip), NF_ARG(work->cleared), NF_ARG(edges),
                     NF_ARG(work->sums), NF_ARG(work->pixels));
    }
}

static cl_event start_strip(drawing *work, int top, cl_mem packed)
{
    nf_gpu_task *task = &work->task;
    nf_strip strip = find_strip(work, top);
    draw_pixels(work, strip, work->border ? 1 : work->samples, NULL);
    if (work->border) {
        NF_GPU_RUN(task, work->helpers, "clear_edges", 1, NF_ARG(work->edges));
        NF_GPU_RUN(task, work->helpers, "find_edges",
                   count_squares(&strip, NF_PATCH) * NF_GPU_GROUP, NF_ARG(strip),
                   NF_ARG(work->pixels), NF_ARG(work->edges));
        draw_pixels(work, strip, work->samples, work->edges);
    }
    NF_GPU_RUN(task, work->helpers, "pack_pixels", nf_gpu_stints(count_squares(&strip, 1)),
               NF_ARG(strip), NF_ARG(work->pixels), NF_ARG(work->channels), NF_ARG(packed));
    return nf_gpu_submit(task);
}

static void make_room(drawing *work)
{
    nf_gpu_task *task = &work->task;
    const nf_picture_info *picture = &work->job->view->picture;
    int at_once = work->border ? 2 : nf_min_int(work->samples, SAMPLES_AT_ONCE);
    double rays = task->gpu->report.info.compute_units * (RAYS_PER_UNIT / work->stage.effort);
    double room = nf_min(rays / at_once, (double)nf_gpu_capacity(task, PIXEL_BYTES, 16));
    work->rows = NF_PATCH * (int)nf_clamp(room / picture->width / NF_PATCH, 1, picture->height);
    nf_strip strip = find_strip(work, 0);
    size_t pixels = count_squares(&strip, 1);
    work->helpers = nf_gpu_build(task, "#include \"gpu/pixels.cl\"\n");
    if (!work->stage.casts_rays)
        work->cleared = nf_gpu_buffer(task, count_squares(&strip, NF_BUNDLE) * sizeof(float));
    work->pixels = nf_gpu_buffer(task, pixels * sizeof(cl_uint));
    for (int i = 0; i < 2; i++)
        work->packed[i] = nf_gpu_buffer(task, pixels * (size_t)work->channels);
    if (work->border)
        work->edges = nf_gpu_buffer(task, (1 + pixels) * sizeof(cl_uint));
    if (work->samples > SAMPLES_AT_ONCE)
        work->sums = nf_gpu_buffer(task, pixels * sizeof(cl_float4));
}

static void draw_strips(drawing *work)
{
    const nf_picture_job *job = work->job;
    int height = job->view->picture.height;
    size_t row_bytes = (size_t)job->view->picture.width * (size_t)work->channels;
    uint8_t *bytes = job->pixels ? job->pixels : (uint8_t *)job->depths;
    cl_event next = start_strip(work, 0, work->packed[0]);
    for (int i = 0, top = 0; top < height && nf_gpu_ok(&work->task); i++, top += work->rows) {
        cl_event current = next;
        int end = nf_min_int(top + work->rows, height);
        if (end < height)
            next = start_strip(work, end, work->packed[(i + 1) % 2]);
        nf_gpu_read(&work->task, work->packed[i % 2], current,
                    nf_gpu_span(bytes + (size_t)top * row_bytes, (size_t)(end - top) * row_bytes));
        nf_gpu_progress(&work->task, (double)end / height);
    }
}

static const nf_gpu_scene *find_scene(const nf_field *field, double rays, nf_gpu_cost *cost)
{
    static const nf_gpu_scene *const scenes[] = {&nf_gpu_formula_scene, &nf_gpu_volume_scene,
                                                 &nf_gpu_mesh_scene, &nf_gpu_level_scene, NULL};
    const nf_gpu_scene *const *scene = scenes;
    do
        *cost = (nf_gpu_cost){0};
    while (!(*scene)->accepts(field, rays, cost) && *++scene);
    return *scene;
}

nf_outcome nf_gpu_draw(nf_picture_job *job, const nf_host *host, nf_error *error)
{
    const nf_view *view = job->view;
    drawing work = {.job = job,
                    .look = nf_look_of(view, !job->pixels, job->origin),
                    .channels = job->pixels ? view->picture.channels : (int)sizeof(float)};
    bool is_lit = work.look.showing == NF_SHOW_LIGHT;
    work.samples = is_lit ? view->shot.samples : 1;
    work.border = is_lit && view->shot.only_at_edges;
    nf_gpu_use use =
        is_lit && job->field->attribute && !work.look.has_fill ? NF_GPU_TO_PAINT : NF_GPU_TO_DRAW;

    double pixels = (double)view->picture.width * view->picture.height;
    double rays = pixels * (work.border ? 1 + work.samples / 8.0 : work.samples);
    nf_gpu_cost cost;
    const nf_gpu_scene *scene = find_scene(job->field, rays, &cost);
    cost.cpu /= nf_host_threads(host);
    cost.bytes += pixels * work.channels;
    if (!scene || !nf_gpu_may_take_written(host, scene->write, job->field, use, &cost))
        return NF_LEFT_TO_CPU;
    if (nf_gpu_must_time_cpu(host, &cost))
        nf_gpu_note_cpu(host, &cost, job->time_cpu(job, host));
    if (!nf_gpu_begin(&work.task, host, cost))
        return NF_LEFT_TO_CPU;
    scene->begin(&work.task, job, use, rays, &work.stage);
    if (nf_gpu_ok(&work.task) && !work.task.is_given_up) {
        make_room(&work);
        draw_strips(&work);
    }
    return nf_gpu_end(&work.task, error);
}
