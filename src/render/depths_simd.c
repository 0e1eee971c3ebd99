// Marching a tile's rays from the eye.
#include "render/flock.h"

/// Sets the points to read to where the listed rays from the eye have got to.
static void place_rays(marching_tile *work)
{
    const flock *live = &work->live;
    const lanes3 eye = work->eye;
    for (int i = 0, count = live->count; i < count; i += LANE_COUNT)
        lanes3_store(work->reader.at, i,
                     lanes3_along(eye, vector_of(live, VECTOR, i), column(live, TRAVEL, i)));
}

/// Lists a ray along the middle of a bundle, unless the bundle misses the box.
static void start_bundle(marching_tile *work, int bundle)
{
    int first = bundle * BUNDLE;
    float middle[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *along = work->rays->direction[axis] + first;
        middle[axis] = (along[0] + along[BUNDLE - 1]) / 2;
    }
    lanes squared = lanes_splat(0), enter = lanes_splat(INFINITY), leave = -enter;
    for (int i = first; i < first + BUNDLE; i += LANE_COUNT) {
        lanes3 direction = lanes3_load(work->rays->direction, i);
        lanes3 off = lanes3_subtract(direction, lanes3_splat(middle[0], middle[1], middle[2]));
        squared = lanes_max(squared, lanes3_dot(off, off));
        nf_stretch stretch = nf_ray_stretch(work->reader.marching, work->eye, direction);
        lanes_store(work->enters + i, stretch.enter);
        lanes_store(work->leaves + i, stretch.leave);
        lane_mask goes = lanes_less(stretch.enter, stretch.leave);
        enter = lanes_select(goes, lanes_min(enter, stretch.enter), enter);
        leave = lanes_select(goes, lanes_max(leave, stretch.leave), leave);
    }
    work->cleared[bundle] = 0;
    if (lanes_bits(lanes_less(enter, leave)))
        list_bundle(&work->live, bundle, middle, lanes_least(enter), lanes_greatest(leave),
                    sqrtf(lanes_greatest(squared)) + work->reader.marching.tolerance);
}

/// Carries each bundle of rays through open space as one cone, which needs one reading a step.
static bool clear_the_way(marching_tile *work, int most_steps)
{
    flock *live = &work->live;
    live->count = 0;
    for (int bundle = 0; bundle < work->rays->count / BUNDLE; bundle++)
        start_bundle(work, bundle);
    for (int step = 1; step <= most_steps && live->count > 0; step++) {
        place_rays(work);
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_STEP))
            return false;
        int end = 0, count = live->count;
        for (int i = 0; i < count; i += LANE_COUNT) {
            lanes depth = column(live, TRAVEL, i), spread = column(live, SPREAD, i),
                  width = depth * spread;
            lanes room = lanes_load(work->reader.values + i) * work->reader.marching.stride - width;
            depth += lanes_positive(room);
            unsigned used = lanes_first_bits((size_t)(count - i));
            unsigned going = lanes_bits(lanes_less(0.5f * width, room) &
                                        lanes_less(depth, column(live, LEAVE, i)));
            going &= step == most_steps ? 0 : used;
            deliver(live, i, used & ~going, depth, work->cleared);
            end = carry_on(live, i, end, depth, spread, going);
        }
        live->count = end;
    }
    return true;
}

static void start_rays(marching_tile *work)
{
    int end = 0;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        lanes3 direction = lanes3_load(work->rays->direction, i);
        lanes enter = lanes_load(work->enters + i), leave = lanes_load(work->leaves + i);
        lanes depth = lanes_max(enter, lanes_splat(work->cleared[i / BUNDLE]));
        const lanes values[7] = {direction.x, direction.y,    direction.z, depth,
                                 leave,       places_from(i), enter};
        end = keep(&work->live, end, values, lanes_bits(lanes_less(depth, leave)));
    }
    work->live.count = end;
}

/// `counted` is the step's number, or 0 if steps are not shown.
static void advance_rays(marching_tile *work, bool is_last, int counted)
{
    const nf_marching marching = work->reader.marching;
    flock *live = &work->live;
    int end = 0, count = live->count;
    for (int i = 0; i < count; i += LANE_COUNT) {
        nf_stretch stretch = {column(live, ENTER, i), column(live, LEAVE, i)};
        lanes depth = column(live, TRAVEL, i);
        lanes next = nf_ray_advance(marching, stretch, depth, lanes_load(work->reader.values + i));
        unsigned used = lanes_first_bits((size_t)(count - i));
        unsigned within = lanes_bits(lanes_less(next, stretch.leave)) & used;
        unsigned going = is_last ? 0 : lanes_bits(nf_ray_moves(marching, depth, next)) & within;
        if (within != going)
            deliver(live, i, within & ~going, next, work->rays->depth);
        if (counted)
            deliver(live, i, used & ~going, lanes_splat((float)counted), work->rays->steps);
        end = carry_on(live, i, end, next, stretch.enter, going);
    }
    live->count = end;
}

static bool has_hits(const nf_rays *rays)
{
    unsigned bits = 0;
    for (int i = 0; i < rays->count; i += LANE_COUNT)
        bits |= lanes_bits(lanes_less(lanes_load(rays->depth + i), lanes_splat(NF_MISSED)));
    return bits != 0;
}

bool NF_KERNEL(nf_find_depths)(marching_tile *work, bool counts_steps)
{
    flock *live = &work->live;
    // The steps that are shown are those that a shader would take.
    if (!clear_the_way(work, counts_steps ? 0 : work->reader.marching.most_steps))
        return false;
    start_rays(work);
    for (int step = 1; live->count > 0; step++) {
        place_rays(work);
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_STEP))
            return false;
        advance_rays(work, step == work->reader.marching.most_steps, counts_steps ? step : 0);
        // Steps no longer than a true distance keep a ray on the side where it began.
        if (step == 1)
            work->reader.distances.are_outside =
                work->reader.marching.stride <= 1 && !has_hits(work->rays);
    }
    return true;
}
