// Distances and gradients at scattered points.
#include "outline/nearest.h"

typedef struct sampling {
    const nf_outline *outline;
    nf_batch batch;
    uint32_t *found; ///< Room for every edge's index.
    nf_arena *scratch;
    /// The last point whose side was found by a ray. Points nearer to it than the edge share it.
    nf_xy known;
    double known_reach;
    bool known_inside;
} sampling;

static nf_xy to_frame(const nf_outline *outline, const double *at)
{
    return nf_xy_scale(nf_xy_subtract((nf_xy){at[0], at[1]}, outline->centre), 1 / outline->size);
}

static nf_xy in_frame(const sampling *work, size_t index)
{
    return to_frame(work->outline, work->batch.points[index].at);
}

static bool is_inside(sampling *work, nf_xy p, double distance)
{
    if (nf_xy_squared_distance(p, work->known) >= work->known_reach * work->known_reach) {
        work->known = p;
        work->known_reach = 0.99 * distance;
        work->known_inside = nf_outline_contains(work->outline, nf_outline_narrow(p.x),
                                                 nf_outline_narrow(p.y), work->found);
    }
    return work->known_inside;
}

static void write_result(sampling *work, size_t index, const nf_foot *foot, int lane)
{
    nf_xy p = in_frame(work, index), offset = {foot->offset.x[lane], foot->offset.y[lane]};
    if (nf_xy_dot(p, p) > 1e18) // So far off, the outline is a point.
        offset = p;
    double distance = nf_xy_length(offset), sign = is_inside(work, p, distance) ? -1 : 1;
    work->batch.distances[index] = (float)(sign * distance * work->outline->size);
    if (!work->batch.gradients)
        return;
    // Close to an edge the offset is mostly rounding, and the edge's normal is the better guide.
    bool beside = foot->t[lane] > 0 && foot->t[lane] < 1;
    nf_xy normal = {foot->velocity.y[lane], -foot->velocity.x[lane]};
    nf_xy gradient = distance < (beside ? 1e-2 : 1e-7) ? nf_xy_unit(normal)
                                                       : nf_xy_scale(offset, sign / distance);
    float *to = work->batch.gradients + 3 * index;
    to[0] = (float)gradient.x;
    to[1] = (float)gradient.y;
    to[2] = 0;
}

static void sample_vector(sampling *work, const nf_chords *near, size_t first, size_t count)
{
    float x[LANE_COUNT], y[LANE_COUNT];
    for (size_t lane = 0; lane < LANE_COUNT; lane++) {
        nf_xy p = in_frame(work, first + nf_min_size(lane, count - 1));
        x[lane] = nf_outline_narrow(p.x);
        y[lane] = nf_outline_narrow(p.y);
    }
    lanes2 point = {lanes_load(x), lanes_load(y)};
    const nf_edge *edges = work->outline->edges;
    size_t kept =
        nf_edges_cull(edges, near->column[NF_CHORD_EDGE], near->count, point, 0, work->found);
    nf_foot best = {0};
    lanes least = lanes_splat(INFINITY);
    for (size_t i = 0; i < kept; i++) {
        nf_foot foot = nf_foot_on_edge(&edges[work->found[i]], point, 0);
        lanes squared = lanes2_dot(foot.offset, foot.offset);
        best = nf_foot_select(lanes_less(squared, least), foot, best);
        least = lanes_min_size(squared, least);
    }
    for (size_t lane = 0; lane < count; lane++)
        write_result(work, first + lane, &best, (int)lane);
}

static bool cull_for(const nf_outline *outline, const nf_chords *from, const nf_box *box,
                     nf_chords *near, nf_arena *scratch)
{
    nf_xy low = to_frame(outline, box->min), high = to_frame(outline, box->max);
    nf_box own = {{nf_outline_narrow(low.x), nf_outline_narrow(low.y)},
                  {nf_outline_narrow(high.x), nf_outline_narrow(high.y)}};
    float x = (float)nf_box_centre(&own).at[0], y = (float)nf_box_centre(&own).at[1];
    float margin = (float)(2 * nf_box_radius(&own));
    nf_chords some = *from;
    bool is_all = from->count == outline->chords.count;
    if ((is_all && !NF_KERNEL(nf_chords_around)(outline, x, y, margin, &some, scratch)) ||
        !nf_chords_take(near, some.count, scratch))
        return false;
    NF_KERNEL(nf_chords_cull)(&some, x, y, margin, true, near);
    return true;
}

bool NF_KERNEL(nf_outline_narrow_to)(nf_outline *outline, const nf_box *box, nf_arena *scratch)
{
    nf_chords wider = outline->near;
    return cull_for(outline, &wider, box, &outline->near, scratch);
}

/// Runs of points are compact, so each quarter of a run needs fewer edges than the whole.
static bool sample_run(sampling *work, const nf_chords *from, size_t first, size_t count)
{
    nf_box box = NF_EMPTY_BOX;
    for (size_t i = first; i < first + count; i++)
        nf_box_include(&box, work->batch.points[i]);
    nf_arena_mark mark = work->scratch->top;
    nf_chords near;
    if (!cull_for(work->outline, from, &box, &near, work->scratch))
        return false;

    bool is_leaf = count <= NF_SAMPLE_LEAF;
    size_t step = is_leaf ? LANE_COUNT : NF_SAMPLE_LEAF;
    while (!is_leaf && 4 * step < count)
        step *= 4;
    for (size_t done = 0; done < count; done += step) {
        if (is_leaf)
            sample_vector(work, &near, first + done, nf_min_size(step, count - done));
        else if (!sample_run(work, &near, first + done, nf_min_size(step, count - done)))
            return false;
    }
    work->scratch->top = mark;
    return true;
}

bool NF_KERNEL(nf_outline_sample)(const nf_outline *outline, nf_batch batch, nf_arena *scratch)
{
    sampling work = {.outline = outline, .batch = batch, .scratch = scratch};
    work.found = nf_arena_take(scratch, outline->chords.count, sizeof *work.found);
    return work.found && (batch.count == 0 || sample_run(&work, &outline->near, 0, batch.count));
}
