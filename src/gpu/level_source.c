// A world as a source for bakes.
#include "gpu/level.h"
#include "gpu/level_jobs.h"
#include "gpu/source.h"

/// Seconds for each sample: on an H100, and at most on one core.
#define CARD_SECONDS 1e-9
#define CORE_SECONDS 1e-6

typedef struct baking {
    nf_gpu_level level;
    cl_program program;
    cl_float3 coarse, fine; ///< Their sum is the place of the grid's first sample.
    cl_float3 spacing;
    float band;
} baking;

static bool accepts(const nf_field *field, nf_need need, double samples, nf_gpu_cost *cost)
{
    (void)need;
    const nf_world *world = nf_field_world(field);
    *cost = (nf_gpu_cost){.cpu = samples * CORE_SECONDS,
                          .kernels = samples * CARD_SECONDS,
                          .bytes = world ? nf_gpu_level_bytes(NULL, world) : -1};
    return world && world->instance_count > 0 && cost->bytes >= 0;
}

static void *begin_bake(nf_gpu_task *task, const nf_field *field, const nf_layout *layout,
                        nf_need need, const int largest[3])
{
    (void)largest;
    nf_box all = layout->bounds;
    nf_box_merge(&all, &field->bounds);
    // Floats round a sample's place by 2^-24 of the grid, and a distance by as much of its size.
    task->is_given_up =
        nf_box_longest_side(&all) > nf_min(0x1p22 * need.tolerance, NF_MAX_WORLD_EXTENT / 2);
    baking *work = nf_arena_take(&task->scratch, 1, sizeof *work);
    if (!work || task->is_given_up)
        return NULL;
    *work = (baking){.program = nf_gpu_build(task, "#include \"gpu/level_source.cl\"\n"),
                     .band = (float)nf_min(need.band, NF_NOTHING_NEAR)};
    for (int axis = 0; axis < 3; axis++) {
        nf_gpu_split(nf_layout_position(layout, axis, 0, 0), &work->coarse.s[axis],
                     &work->fine.s[axis]);
        work->spacing.s[axis] = (float)nf_layout_spacing(layout, axis);
    }
    return nf_gpu_send_level(task, nf_field_world(field), &work->level) ? work : NULL;
}

static void fill(nf_gpu_task *task, void *state, nf_window_on_card window, cl_mem values)
{
    baking *work = state;
    size_t items = NF_GPU_GROUP;
    for (int axis = 0; axis < 3; axis++)
        items *= nf_groups((size_t)window.size[axis], NF_GPU_CELL_CUBE);
    NF_GPU_RUN(task, work->program, "fill_level", items, NF_LEVEL_ARGS(work->level),
               NF_ARG(work->coarse), NF_ARG(work->fine), NF_ARG(work->spacing), NF_ARG(work->band),
               NF_ARG(window), NF_ARG(values));
}

const nf_gpu_source nf_gpu_world = {.accepts = accepts, .begin_bake = begin_bake, .fill = fill};
