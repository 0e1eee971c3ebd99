#include "render/marcher.h"

#include "base/parallel.h"
#include "field/device.h"
#include "render/shot.h"

#include <nearfield/formula.h>

enum { MOST_SKETCH_CELLS = 1 << 21, FEWEST_SKETCH_CELLS = 1 << 12 };

typedef struct sketching {
    const nf_field *field;
    nf_layout layout;
    float *values;
} sketching;

/// Covers where shadow rays go, with a cell for every few pixels. Sides are whole grains, so blocks
/// need no padding.
nf_layout nf_lay_out_sketch(const nf_view *view)
{
    const nf_box *box = &view->bounds;
    double margin = nf_min(view->shot.shadow_reach / 7, nf_box_radius(box)), volume = 1;
    for (int axis = 0; axis < 3; axis++)
        volume *= nf_box_side(box, axis) + 2 * margin;
    double cells = nf_clamp(0.5 * view->picture.width * view->picture.height, FEWEST_SKETCH_CELLS,
                            MOST_SKETCH_CELLS);
    double cell = nf_max(cbrt(volume / cells), (nf_box_longest_side(box) + 2 * margin) /
                                                   (NF_BLOCK_LENGTH - 2 * NF_BLOCK_GRAIN));
    nf_layout layout;
    for (int axis = 0; axis < 3; axis++) {
        double least = (nf_box_side(box, axis) + 2 * margin) / cell + 1;
        layout.size[axis] = (int)ceil(least / NF_BLOCK_GRAIN) * NF_BLOCK_GRAIN;
        layout.bounds.min[axis] = nf_box_centre(box).at[axis] - layout.size[axis] * cell / 2;
        layout.bounds.max[axis] = layout.bounds.min[axis] + layout.size[axis] * cell;
    }
    return layout;
}

static bool sketch_block(void *data, size_t index, nf_arena *scratch)
{
    const sketching *work = data;
    const int *size = work->layout.size;
    int columns = (int)nf_groups((size_t)size[1], NF_BLOCK_WIDTH);
    int y = (int)index % columns * NF_BLOCK_WIDTH, z = (int)index / columns * NF_BLOCK_WIDTH;
    nf_block block = {.layout = &work->layout,
                      .first = {0, y, z},
                      .size = {size[0], nf_min_int(NF_BLOCK_WIDTH, size[1] - y),
                               nf_min_int(NF_BLOCK_WIDTH, size[2] - z)},
                      .values = work->values,
                      .row_stride = (size_t)size[0],
                      .slice_stride = (size_t)size[0] * (size_t)size[1]};
    block.values = nf_block_row(&block, y, z);
    return nf_field_fill_channels(work->field, &block, 1, NF_NEED_VALUES, scratch);
}

/// A bake would thicken a mesh's shells to suit the coarse cells, so the blocks are filled here.
static bool make_sketch(nf_marcher *marcher, const nf_view *view, const nf_host *host,
                        nf_arena *store)
{
    sketching work = {marcher->field, nf_lay_out_sketch(view), NULL};
    const int *size = work.layout.size;
    work.values = nf_arena_take(store, nf_product(size), sizeof *work.values);
    nf_sketch *sketch = &marcher->sketch;
    *sketch = (nf_sketch){.values = work.values, .cell = (float)nf_layout_cell(&work.layout)};
    for (int axis = 0; axis < 3; axis++) {
        sketch->size[axis] = size[axis];
        sketch->first[axis] =
            (float)nf_layout_position(&work.layout, axis, 0, marcher->origin.at[axis]);
    }
    size_t blocks =
        nf_groups((size_t)size[1], NF_BLOCK_WIDTH) * nf_groups((size_t)size[2], NF_BLOCK_WIDTH);
    return work.values &&
           nf_parallel_for(host, NF_UNREPORTED, blocks, sketch_block, &work, store->error);
}

static bool draw_at_workspaces(nf_marcher *marcher, nf_tracer tracer, const nf_view *view,
                               uint8_t *pixels, float *depths, const nf_host *host, nf_arena *store)
{
    nf_host fixed = *host;
    fixed.threads = nf_host_threads(host);
    marcher->workspaces = nf_arena_take(store, (size_t)fixed.threads, sizeof(nf_workspace));
    if (!marcher->workspaces)
        return false;
    for (int i = 0; i < fixed.threads; i++)
        marcher->workspaces[i] = (nf_workspace){.store = {.allocator = host->allocator}};
    bool done = nf_draw_rays(view, tracer, pixels, depths, &fixed, store->error);
    for (int i = 0; i < fixed.threads; i++)
        nf_arena_clear(&marcher->workspaces[i].store);
    return done;
}

typedef struct drawing {
    nf_picture_job job;
    nf_marcher marcher;
    nf_tracer tracer;
    nf_arena store;
    bool has_sketch;
} drawing;

static bool ready_sketch(drawing *work, const nf_host *host)
{
    work->has_sketch =
        work->has_sketch || make_sketch(&work->marcher, work->job.view, host, &work->store);
    return work->has_sketch;
}

static double time_cpu(nf_picture_job *job, const nf_host *host)
{
    drawing *work = (drawing *)job;
    if (nf_field_steps(job->field, false) == 0 && !ready_sketch(work, host))
        return 0;
    // With all of many samples, the trial would be a fair part of the job.
    enum { MOST_TRIED = 8 };
    nf_view view = *job->view;
    if (job->pixels && view.style == NF_STYLE_SHADED && !view.shot.only_at_edges)
        view.shot.samples = nf_min_int(view.shot.samples, MOST_TRIED);
    return nf_time_rays(&view, work->tracer, job->pixels, job->depths, host) *
           job->view->shot.samples / view.shot.samples;
}

bool nf_draw_marched(const nf_field *field, const nf_view *view, uint8_t *pixels, float *depths,
                     const nf_host *host, nf_error *error)
{
    nf_point origin = nf_field_is_formula(field) ? (nf_point){0} : nf_box_centre(&view->bounds);
    drawing work = {.job = {field, view, origin, pixels, depths, time_cpu},
                    .marcher = {.field = field, .origin = origin, .wants_depths = !pixels},
                    .store = {.allocator = host->allocator, .error = error}};
    nf_isa isa;
    if (!nf_isa_choose(&isa, error))
        return false;
    work.tracer = (nf_tracer){NF_PICK(isa, nf_march), &work.marcher};
    nf_outcome outcome = NF_OFFER(draw, &work.job, host, error);
    bool done = outcome == NF_DONE;
    if (outcome == NF_LEFT_TO_CPU && nf_field_steps(field, false) > 0)
        done =
            draw_at_workspaces(&work.marcher, work.tracer, view, pixels, depths, host, &work.store);
    else if (outcome == NF_LEFT_TO_CPU)
        done = ready_sketch(&work, host) &&
               nf_draw_rays(view, work.tracer, pixels, depths, host, error);
    nf_arena_clear(&work.store);
    return done;
}
