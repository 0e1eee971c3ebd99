// A formula as a source on the card, and as a scene.
#include "gpu/formula.h"
#include "gpu/scene.h"

/// Pruning leaves a long formula no more steps than this at a point, as a rule.
enum { MOST_STEPS_LEFT = 1000 };

static double steps_left(const nf_field *field)
{
    return nf_min_int(nf_gpu_formula_steps(field), MOST_STEPS_LEFT);
}

typedef struct baking {
    nf_gpu_chain *chain;
    cl_mem positions, has_nan;
    int starts[3]; ///< Of each axis's positions.
} baking;

static bool accepts(const nf_field *field, nf_need need, double samples, nf_gpu_cost *cost)
{
    (void)need;
    cost->kernels = samples * (1e-11 + 5e-14 * steps_left(field));
    cost->cpu = samples * (4e-9 + 2e-10 * steps_left(field));
    return nf_gpu_formula_steps(field) > 0;
}

static void *begin_bake(nf_gpu_task *task, const nf_field *field, const nf_layout *layout,
                        nf_need need, const int largest[3])
{
    int cells[3];
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = (int)nf_groups((size_t)largest[axis], NF_CELL_SAMPLES);
    baking *bake = nf_arena_take(&task->scratch, 1, sizeof *bake);
    if (!bake || !(bake->chain = nf_gpu_chain_begin(task, field, NF_GPU_TO_BAKE, cells)))
        return NULL;
    // A band of nothing would lose the sign.
    bake->chain->band = (float)nf_clamp(need.band, 1e-30, bake->chain->band);
    nf_list positions = NF_LIST(float, &task->scratch);
    for (int axis = 0; axis < 3; axis++) {
        bake->starts[axis] = (int)positions.count;
        for (int i = 0; i < layout->size[axis]; i++)
            NF_PUSH(&positions, &(float){(float)nf_layout_position(layout, axis, i, 0)});
    }
    bake->positions = nf_gpu_upload(task, positions.items, positions.count * sizeof(float));
    bake->has_nan = nf_gpu_upload(task, &(cl_uint){0}, sizeof(cl_uint));
    return bake;
}

static void fill(nf_gpu_task *task, void *state, nf_window_on_card window, cl_mem values)
{
    const baking *bake = state;
    const nf_gpu_chain *chain = bake->chain;
    nf_slicing samples;
    for (int axis = 0; axis < 3; axis++) {
        samples.count[axis] = window.size[axis];
        samples.lows[axis] = samples.highs[axis] = bake->starts[axis] + window.first[axis];
    }
    nf_cell_level level =
        nf_gpu_chain_prune(task, chain, samples, bake->positions, NF_CELL_SAMPLES);
    size_t cells = nf_product(level.count);
    NF_GPU_RUN(task, chain->program, "fill_formula", cells * NF_GPU_GROUP, NF_CHAIN_ARGS(chain),
               NF_ARG(samples), NF_ARG(bake->positions), NF_ARG(level), NF_ARG(chain->band),
               NF_ARG(values), NF_ARG(bake->has_nan));
}

/// The CPU names the place at which a formula is not a number.
static void vet(nf_gpu_task *task, void *state, cl_event filled)
{
    cl_uint has_nan = 0;
    nf_gpu_read(task, ((baking *)state)->has_nan, filled, nf_gpu_span(&has_nan, sizeof has_nan));
    task->is_given_up |= has_nan != 0;
}

typedef struct reading {
    nf_gpu_chain *chain;
    nf_warp warp;
} reading;

static reading *begin_reading(nf_gpu_task *task, const nf_field *field, nf_gpu_use use,
                              const nf_box *box, double reads)
{
    reading *read = nf_arena_take(&task->scratch, 1, sizeof *read);
    if (read)
        read->chain = nf_gpu_chain_in_space(task, field, use, box, reads, &read->warp);
    return read && read->chain ? read : NULL;
}

static void *begin_sampling(nf_gpu_task *task, const nf_sample_job *job, nf_point origin)
{
    (void)origin;
    return begin_reading(task, job->field, job->gradients ? NF_GPU_TO_SLOPE : NF_GPU_TO_SAMPLE,
                         &job->field->bounds, 16 * (double)job->points.count);
}

static void sample(nf_gpu_task *task, void *state, cl_mem points, cl_uint count, cl_mem distances,
                   cl_mem gradients)
{
    const reading *read = state;
    const nf_gpu_chain *chain = read->chain;
    NF_GPU_RUN(task, chain->program, "sample_formula", count, NF_CHAIN_ARGS(chain),
               NF_ARG(read->warp), NF_ARG(points), NF_ARG(count), NF_ARG(chain->band),
               NF_ARG(chain->dimension), NF_ARG(distances), NF_ARG(gradients));
}

const nf_gpu_source nf_gpu_formula = {.accepts = accepts,
                                      .write = nf_gpu_write_formula,
                                      .begin_bake = begin_bake,
                                      .fill = fill,
                                      .vet = vet,
                                      .begin_sampling = begin_sampling,
                                      .sample = sample,
                                      .keeps_origin = true};

static bool accepts_rays(const nf_field *field, double rays, nf_gpu_cost *cost)
{
    cost->kernels = rays * (2e-10 + 2e-12 * steps_left(field));
    cost->cpu = rays * (1e-7 + 2e-9 * steps_left(field));
    return nf_gpu_formula_steps(field) > 0;
}

static void begin_picture(nf_gpu_task *task, const nf_picture_job *job, nf_gpu_use use, double rays,
                          nf_gpu_stage *stage)
{
    enum { READS_PER_RAY = 64, LIGHT_STEPS = 300 };
    const reading *read =
        begin_reading(task, job->field, use, &job->view->bounds, READS_PER_RAY * rays);
    if (!read)
        return;
    const nf_gpu_chain *chain = read->chain;
    // Far from a flat scene, a cell keeps about the root of the links.
    const nf_chain *links = &chain->distance;
    double steps = sqrt(links->count) * links->kind_steps / links->kind_count;
    *stage =
        (nf_gpu_stage){chain->program,
                       {NF_CHAIN_ARGS(chain), NF_ARG(read->warp), NF_ARG(chain->attribute_start)},
                       .effort = nf_max(steps / LIGHT_STEPS, 1)};
}

const nf_gpu_scene nf_gpu_formula_scene = {accepts_rays, nf_gpu_write_formula, begin_picture};
