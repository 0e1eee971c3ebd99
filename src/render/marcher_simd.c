// The loops of portable/trace.h, for a tile's rays at once: normals, colours and occlusion, and the
// order of it all.
#include "render/flock.h"

#include <stdatomic.h>

enum { MOST_KEPT_BYTES = 24 << 20 };

/// Finds where the rays met the shape or else the floor.
static void find_spots(marching_tile *work)
{
    const nf_marching marching = work->reader.marching;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        lanes3 direction = lanes3_load(work->rays->direction, i);
        lanes depth = lanes_load(work->rays->depth + i), missed = lanes_splat(NF_MISSED);
        lanes floor = nf_floor_depth(lanes_splat(work->drop), lanes3_dot(direction, marching.up));
        lane_mask hits = lanes_less(depth, missed);
        work->hits[i / LANE_COUNT] = lanes_bits(hits);
        work->floors[i / LANE_COUNT] = lanes_bits(lanes_less(floor, missed)) & ~lanes_bits(hits);
        depth = lanes_select(lanes_mask(work->floors[i / LANE_COUNT]), floor, lanes_splat(0));
        depth =
            lanes_select(hits, nf_hit_depth(marching, lanes_load(work->rays->depth + i)), depth);
        lanes3_store(work->spots, i, lanes3_along(work->eye, direction, depth));
    }
}

/// What list_spots was given.
NF_INLINE lanes3 extras_of(const flock *live, int first)
{
    return lanes3_make(column(live, TRAVEL, first), column(live, LEAVE, first),
                       column(live, ENTER, first));
}

/// Hands a column with a number for each listed ray to those rays.
static void deliver_all(const marching_tile *work, const float *values, float *to)
{
    if (work->live.count == work->rays->count) {
        memcpy(to, values, (size_t)work->live.count * sizeof *to);
        return;
    }
    for (int i = 0; i < work->live.count; i++)
        to[place_of(&work->live, i)] = values[i];
}

/// Leaves the hits listed.
static bool find_normals(marching_tile *work)
{
    const nf_marching marching = work->reader.marching;
    flock *live = &work->live;
    live->count = 0;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT)
        list_spots(work, i, lanes3_load(work->rays->direction, i), work->hits[i / LANE_COUNT]);
    _Alignas(NF_ALIGNMENT) float reaches[ROOM];
    uint32_t *end = (uint32_t *)reaches;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT)
        end = lanes_append(end,
                           (int_lanes)nf_normal_reach(marching, lanes_load(work->rays->depth + i)),
                           work->hits[i / LANE_COUNT]);

    for (int tap = 0; tap < NF_NORMAL_TAPS; tap++) {
        lanes3 corner = nf_normal_corner(tap);
        for (int i = 0; i < live->count; i += LANE_COUNT)
            lanes3_store(work->reader.at, i,
                         lanes3_along(vector_of(live, VECTOR, i), corner, lanes_load(reaches + i)));
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_SLOPE))
            return false;
        for (int i = 0; i < live->count; i += LANE_COUNT) {
            lanes3 sum = tap > 0 ? lanes3_load(work->sums, i) : lanes3_splat(0, 0, 0);
            sum = lanes3_along(sum, corner, lanes_load(work->reader.values + i));
            if (tap == NF_NORMAL_TAPS - 1)
                sum = nf_normal_of(sum, lanes_load(reaches + i), extras_of(live, i));
            lanes3_store(work->sums, i, sum);
        }
    }
    for (int axis = 0; axis < 3; axis++)
        deliver_all(work, work->sums[axis], work->rays->normal[axis]);
    return true;
}

/// The hits must be listed.
static bool find_colors(marching_tile *work, nf_attribute attribute)
{
    const flock *live = &work->live;
    const float *values = work->reader.values;
    for (int i = 0; i < live->count; i += LANE_COUNT)
        lanes3_store(work->reader.at, i, vector_of(live, VECTOR, i));
    if (!NF_KERNEL(nf_read_attributes)(&work->reader, live->count))
        return false;
    for (int i = 0; attribute == NF_ATTRIBUTE_MATERIAL && i < live->count; i += LANE_COUNT)
        lanes3_store(work->sums, i, nf_material_color(lanes_load(values + i)));
    for (int i = 0; i < live->count; i++) {
        for (int k = 0; k < 3; k++) {
            float part = attribute == NF_ATTRIBUTE_COLOR ? values[3 * i + k] : work->sums[k][i];
            work->rays->color[k][place_of(live, i)] = part > 0 ? part : 0; // Also for NaN.
        }
    }
    return true;
}

static bool find_occlusion(marching_tile *work)
{
    const nf_marching marching = work->reader.marching;
    flock *live = &work->live;
    live->count = 0;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        lane_mask is_near = floor_is_near(marching, lanes3_load(work->spots, i));
        list_spots(work, i, lanes3_load(work->rays->normal, i),
                   work->hits[i / LANE_COUNT] |
                       (work->floors[i / LANE_COUNT] & lanes_bits(is_near)));
    }
    for (int tap = 0; tap < NF_OCCLUSION_TAPS; tap++) {
        lanes height = lanes_splat(nf_occlusion_height(marching, (float)tap));
        for (int i = 0; i < live->count; i += LANE_COUNT)
            lanes3_store(work->reader.at, i,
                         lanes3_along(vector_of(live, VECTOR, i), extras_of(live, i), height));
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_LIGHT))
            return false;
        for (int i = 0; i < live->count; i += LANE_COUNT) {
            lanes openness = tap > 0 ? lanes_load(work->sums[0] + i) : lanes_splat(1);
            lanes_store(work->sums[0] + i, nf_occlusion_dim(marching, openness, (float)tap,
                                                            lanes_load(work->reader.values + i)));
        }
    }
    deliver_all(work, work->sums[0], work->rays->openness);
    return true;
}

static marching_tile *set_up(const nf_marcher *marcher, const nf_view *view, nf_arena *scratch)
{
    marching_tile *work = nf_arena_zeros(scratch, 1, sizeof *work);
    if (!work)
        return NULL;
    // Lanes past the end of a list are computed too, and should hold numbers.
    NF_KERNEL(nf_reader_start)(&work->reader, marcher, view, scratch);
    nf_look look = nf_look_of(view, marcher->wants_depths, marcher->origin);
    work->eye = lanes3_of_floats(look.eye);
    work->drop = look.drop;
    return work;
}

/// There are as many workspaces as threads, and each thread has its own scratch memory.
static nf_workspace *take_workspace(nf_workspace *workspace, const nf_arena *scratch)
{
    for (;; workspace++) {
        const nf_arena *owner = NULL;
        if (atomic_compare_exchange_strong(&workspace->owner, &owner, scratch) || owner == scratch)
            return workspace;
    }
}

static marching_tile *resume(const nf_marcher *marcher, const nf_view *view, nf_arena *scratch)
{
    if (!marcher->workspaces)
        return set_up(marcher, view, scratch);
    nf_workspace *workspace = take_workspace(marcher->workspaces, scratch);
    workspace->store.error = scratch->error;
    if (!workspace->kept || nf_arena_used(&workspace->store) > MOST_KEPT_BYTES) {
        workspace->store.top = (nf_arena_mark){0};
        workspace->kept = set_up(marcher, view, &workspace->store);
    }
    return workspace->kept;
}

bool NF_KERNEL(nf_march)(void *data, const nf_view *view, nf_rays *rays, nf_arena *scratch)
{
    const nf_marcher *marcher = data;
    marching_tile *work = rays->memo = rays->memo ? rays->memo : resume(marcher, view, scratch);
    if (!work)
        return false;
    work->rays = rays;
    work->reader.distances.are_outside = false;
    nf_style style = marcher->wants_depths ? NF_STYLE_DEPTH : view->style;
    if (!NF_KERNEL(nf_find_depths)(work, style == NF_STYLE_STEPS))
        return false;
    if (style != NF_STYLE_SHADED && style != NF_STYLE_NORMAL)
        return true;
    find_spots(work);
    if (!find_normals(work))
        return false;
    work->reader.distances.are_outside = false;
    nf_attribute attribute =
        view->paint.overrides_color ? NF_ATTRIBUTE_NONE : marcher->field->attribute;
    return style == NF_STYLE_NORMAL ||
           ((attribute == NF_ATTRIBUTE_NONE || find_colors(work, attribute)) &&
            (view->shot.shadow_reach == 0 || NF_KERNEL(nf_find_shadows)(work)) &&
            (view->shot.occlusion_reach == 0 || find_occlusion(work)));
}
