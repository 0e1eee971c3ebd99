// Distances at points: compact runs of them take the place of a block's regions.
#include "mesh/cull.h"
#include "mesh/distance.h"
#include "mesh/rows.h"

_Static_assert(NF_SAMPLE_LEAF == NF_LEAF_POINTS, "a sorted run must be one leaf");

typedef struct walk {
    const nf_surface *surface;
    nf_batch batch;
    nf_arena *scratch;
    float band;
    float *at[3]; ///< The points' local coordinates. The last repeats, up to a whole leaf.
} walk;

static void write_gradients(const walk *work, nf_leaf *leaf, size_t start)
{
    for (int first = 0; first < leaf->count; first += LANE_COUNT) {
        int used = nf_min_int(LANE_COUNT, leaf->count - first);
        for (int lane = used; lane < LANE_COUNT; lane++)
            leaf->triangles[first + lane] = leaf->triangles[first];
        nf_triangle triangles = nf_gather_triangles(work->surface, leaf->triangles + first);
        lanes3 away = nf_triangle_away(&triangles, lanes3_load(leaf->at, first));
        for (int lane = 0; lane < used; lane++) {
            float *gradient = work->batch.gradients + 3 * (start + (size_t)(first + lane));
            gradient[0] = away.x[lane];
            gradient[1] = away.y[lane];
            gradient[2] = away.z[lane];
        }
    }
}

static bool sample_leaf(const walk *work, size_t start, size_t count, nf_candidates candidates)
{
    // A search of the whole tree for one point takes as long as this many vectors against a box.
    enum { SEARCH_COST = 40 };
    if (candidates.level == 1 &&
        candidates.count * nf_groups(count, LANE_COUNT) > SEARCH_COST * count)
        candidates.level = work->surface->top;
    nf_leaf leaf;
    leaf.count = (int)count;
    leaf.wants_triangles = work->batch.gradients != NULL;
    for (int axis = 0; axis < 3; axis++)
        memcpy(leaf.at[axis], work->at[axis] + start, sizeof leaf.at[axis]);
    if (!NF_KERNEL(nf_find_nearest)(work->surface, candidates, &leaf, work->scratch))
        return false;
    float unit = (float)(1 / work->surface->scale);
    for (size_t i = 0; i < count; i++)
        work->batch.distances[start + i] = sqrtf(leaf.squared[i]) * unit;
    if (work->batch.gradients)
        write_gradients(work, &leaf, start);
    return true;
}

static void sample_beyond_band(const walk *work, size_t start, size_t count)
{
    for (size_t i = start; i < start + count; i++)
        work->batch.distances[i] = (float)(work->band / work->surface->scale);
    if (work->batch.gradients)
        memset(work->batch.gradients + 3 * start, 0, 3 * count * sizeof(float));
}

static void add_cell(const walk *work, size_t start, size_t count, nf_cells *cells)
{
    for (int axis = 0; axis < 3; axis++) {
        lanes low = lanes_splat(INFINITY), high = -low;
        for (size_t i = start; i < start + count; i += LANE_COUNT) {
            low = lanes_min(low, lanes_load(work->at[axis] + i));
            high = lanes_max(high, lanes_load(work->at[axis] + i));
        }
        cells->low[axis][cells->count] = lanes_least(low);
        cells->high[axis][cells->count] = lanes_greatest(high);
    }
    cells->count++;
}

static bool sample_run(const walk *work, size_t start, size_t count, nf_candidates candidates)
{
    if (candidates.count == 0) {
        sample_beyond_band(work, start, count);
        return true;
    }
    if (count <= NF_LEAF_POINTS)
        return sample_leaf(work, start, count, candidates);

    nf_arena_mark mark = work->scratch->top;
    size_t run = nf_cluster_run(count, NF_LEAF_POINTS);
    nf_cells cells;
    cells.count = 0;
    for (size_t done = 0; done < count; done += run)
        add_cell(work, start + done, nf_min_size(run, count - done), &cells);
    nf_culled culled;
    if (!NF_KERNEL(nf_cull)(work->surface, candidates, &cells, work->band, &culled, work->scratch))
        return false;
    for (size_t done = 0; done < count; done += run) {
        nf_candidates own = NF_KERNEL(nf_culled_select)(&culled, 1u << done / run);
        if (!sample_run(work, start + done, nf_min_size(run, count - done), own))
            return false;
    }
    work->scratch->top = mark;
    return true;
}

bool NF_KERNEL(nf_distance_points)(const nf_shortlist *list, nf_batch batch, nf_arena *scratch)
{
    walk work = {.surface = list->surface, .batch = batch, .scratch = scratch, .band = list->band};
    size_t padded = nf_groups(batch.count, NF_LEAF_POINTS) * NF_LEAF_POINTS;
    for (int axis = 0; axis < 3; axis++) {
        float *at = work.at[axis] = nf_arena_take(scratch, padded, sizeof(float));
        if (!at)
            return false;
        for (size_t i = 0; i < batch.count; i++)
            at[i] = (float)nf_surface_local(list->surface, batch.points[i], axis);
        for (size_t i = batch.count; i < padded; i++)
            at[i] = at[batch.count - 1];
    }
    return sample_run(&work, 0, batch.count, list->candidates);
}
