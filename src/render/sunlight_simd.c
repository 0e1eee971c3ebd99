// Marching from a tile's spots to the sun.
#include "render/flock.h"

/// Sets the points to read to where the listed rays to the sun have got to.
static void place_shadows(marching_tile *work)
{
    const flock *live = &work->live;
    const lanes3 sun = work->reader.marching.sun;
    for (int i = 0, count = live->count; i < count; i += LANE_COUNT)
        lanes3_store(work->reader.at, i,
                     lanes3_along(vector_of(live, VECTOR, i), sun, column(live, TRAVEL, i)));
}

/// Lists a ray along the middle of a bundle of shadow rays, at their far end, if there are any.
static void start_shadow_bundle(marching_tile *work, int bundle)
{
    const nf_marching marching = work->reader.marching;
    lanes enter = lanes_splat(INFINITY), leave = -enter;
    lanes3 low = {enter, enter, enter}, high = {leave, leave, leave};
    for (int i = bundle * BUNDLE; i < (bundle + 1) * BUNDLE; i += LANE_COUNT) {
        lanes3 spot = lanes3_load(work->spots, i);
        nf_stretch stretch = nf_shadow_stretch(marching, spot);
        lanes facing = lanes3_dot(lanes3_load(work->rays->normal, i), marching.sun);
        lane_mask goes = lanes_mask(work->hits[i / LANE_COUNT] | work->floors[i / LANE_COUNT]) &
                         lanes_less(lanes_splat(0), facing) &
                         lanes_less(stretch.enter, stretch.leave);
        lanes_store(work->enters + i, lanes_select(goes, stretch.enter, lanes_splat(INFINITY)));
        lanes_store(work->leaves + i, stretch.leave);
        enter = lanes_min(enter, lanes_load(work->enters + i));
        leave = lanes_select(goes, lanes_max(leave, stretch.leave), leave);
        low = lanes3_select(goes, lanes3_min(low, spot), low);
        high = lanes3_select(goes, lanes3_max(high, spot), high);
    }
    work->cleared[bundle] = 0;
    if (!lanes_bits(lanes_less(enter, leave)))
        return;
    const float from[3] = {lanes_least(low.x), lanes_least(low.y), lanes_least(low.z)};
    const float to[3] = {lanes_greatest(high.x), lanes_greatest(high.y), lanes_greatest(high.z)};
    float middle[3], squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = (from[axis] + to[axis]) / 2;
        squared += (to[axis] - middle[axis]) * (to[axis] - middle[axis]);
    }
    list_bundle(&work->live, bundle, middle, lanes_greatest(leave), lanes_least(enter),
                sqrtf(squared));
}

/// Comes down from the sun with each bundle, for as long as nothing is near enough to dim it.
static bool clear_the_sky(marching_tile *work)
{
    const nf_marching marching = work->reader.marching;
    flock *live = &work->live;
    live->count = 0;
    for (int bundle = 0; bundle < work->rays->count / BUNDLE; bundle++)
        start_shadow_bundle(work, bundle);
    while (live->count > 0) {
        place_shadows(work);
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_STEP))
            return false;
        int end = 0, count = live->count;
        for (int i = 0; i < count; i += LANE_COUNT) {
            lanes travel = column(live, TRAVEL, i), width = column(live, SPREAD, i);
            lanes edge = travel / (marching.shadow_hardness * marching.gain);
            lanes room = (lanes_load(work->reader.values + i) - edge) * marching.stride - width;
            travel -= lanes_positive(room);
            unsigned used = lanes_first_bits((size_t)(count - i));
            unsigned going = used & lanes_bits(lanes_less(0.05f * travel + 0.25f * width, room) &
                                               lanes_less(column(live, LEAVE, i), travel));
            deliver(live, i, used & ~going, travel, work->cleared);
            end = carry_on(live, i, end, travel, width, going);
        }
        live->count = end;
    }
    return true;
}

static void start_shadows(marching_tile *work)
{
    work->live.count = 0;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        lanes enter = lanes_load(work->enters + i);
        lanes leave =
            lanes_min(lanes_load(work->leaves + i), lanes_splat(work->cleared[i / BUNDLE]));
        list_spots(work, i, lanes3_make(enter, leave, lanes_splat(1)),
                   lanes_bits(lanes_less(enter, leave)));
    }
}

static void advance_shadows(marching_tile *work, bool is_last)
{
    const nf_marching marching = work->reader.marching;
    flock *live = &work->live;
    int end = 0, count = live->count;
    for (int i = 0; i < count; i += LANE_COUNT) {
        lanes value = lanes_load(work->reader.values + i), travel = column(live, TRAVEL, i);
        lanes sunlit = nf_shadow_dim(marching, column(live, SUNLIT, i), travel, value);
        travel = nf_shadow_advance(marching, travel, value);
        unsigned used = lanes_first_bits((size_t)(count - i));
        unsigned going = lanes_bits(nf_shadow_goes_on(sunlit, travel, column(live, LEAVE, i)));
        going &= is_last ? 0 : used;
        unsigned dimmed = used & ~going & lanes_bits(lanes_less(sunlit, lanes_splat(1)));
        if (dimmed)
            deliver(live, i, dimmed, sunlit, work->rays->sunlit);
        end = carry_on(live, i, end, travel, sunlit, going);
    }
    live->count = end;
}

bool NF_KERNEL(nf_find_shadows)(marching_tile *work)
{
    flock *live = &work->live;
    if (!clear_the_sky(work))
        return false;
    start_shadows(work);
    for (int step = 1; live->count > 0; step++) {
        place_shadows(work);
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_LIGHT))
            return false;
        advance_shadows(work, step == NF_SHADOW_STEPS);
    }
    return true;
}
