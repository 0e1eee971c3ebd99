// The loops of portable/trace.h, for a tile's rays at once. Rays that are done leave the list after
// each step, so that the field is always read in full vectors.
#include "mesh/vector.h"
#include "render/reader.h"

enum { ROOM = NF_TILE_RAYS + LANE_COUNT };

/// Rays under way. What the columns hold is up to each loop.
typedef struct flock {
    _Alignas(NF_ALIGNMENT) float columns[7][ROOM];
    int count;
} flock;

/// The columns. A vector takes three. PLACE holds the bits of a ray's index.
enum { VECTOR, TRAVEL = 3, LEAVE, PLACE, ENTER, SUNLIT = ENTER };

typedef struct marching_tile {
    nf_reader reader;
    lanes3 eye;
    float drop; ///< From the eye to the floor, or 0.
    /// Where each ray's light is measured, and whether it is.
    _Alignas(NF_ALIGNMENT) float spots[3][NF_TILE_RAYS];
    unsigned hits[NF_TILE_RAYS / LANE_COUNT], floors[NF_TILE_RAYS / LANE_COUNT];
    flock live;
    float sums[3][NF_TILE_RAYS];
    nf_rays *rays;
} marching_tile;

NF_INLINE lanes column(const flock *live, int which, int first)
{
    return lanes_load(live->columns[which] + first);
}

NF_INLINE lanes3 vector_of(const flock *live, int which, int first)
{
    return lanes3_make(column(live, which, first), column(live, which + 1, first),
                       column(live, which + 2, first));
}

NF_INLINE uint32_t place_of(const flock *live, int index)
{
    uint32_t place;
    memcpy(&place, live->columns[PLACE] + index, sizeof place);
    return place;
}

/// Writes the picked lanes of each column from `end` on, and returns the new end.
NF_INLINE int keep(flock *live, int end, const lanes values[7], unsigned bits)
{
#pragma GCC unroll 7
    for (int k = 0; k < 7; k++)
        lanes_append((uint32_t *)live->columns[k] + end, (int_lanes)values[k], bits);
    return end + __builtin_popcount(bits);
}

/// Moves a vector of rays up to `end`, with two columns changed, and without those that are done.
NF_INLINE int carry_on(flock *live, int first, int end, lanes travel, lanes last, unsigned bits)
{
    if (end == first && bits == lanes_first_bits(LANE_COUNT)) {
        lanes_store(live->columns[TRAVEL] + first, travel);
        lanes_store(live->columns[ENTER] + first, last);
        return end + LANE_COUNT;
    }
    lanes3 vector = vector_of(live, VECTOR, first);
    const lanes values[7] = {vector.x,
                             vector.y,
                             vector.z,
                             travel,
                             column(live, LEAVE, first),
                             column(live, PLACE, first),
                             last};
    return keep(live, end, values, bits);
}

/// Hands the picked lanes to their rays.
NF_INLINE void deliver(const flock *live, int first, unsigned bits, lanes values, float *to)
{
    float each[LANE_COUNT];
    lanes_store(each, values);
    for (; bits; bits &= bits - 1)
        to[place_of(live, first + __builtin_ctz(bits))] = each[__builtin_ctz(bits)];
}

NF_INLINE lanes places_from(int first)
{
    return (lanes)(int_lanes_count() + first);
}

static void start_rays(marching_tile *work)
{
    int end = 0;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        lanes3 direction = columns_load(work->rays->direction, i);
        nf_stretch stretch = nf_ray_stretch(work->reader.marching, work->eye, direction);
        const lanes values[7] = {direction.x,   direction.y,    direction.z,  stretch.enter,
                                 stretch.leave, places_from(i), stretch.enter};
        end = keep(&work->live, end, values, lanes_bits(lanes_less(stretch.enter, stretch.leave)));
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

static bool find_depths(marching_tile *work, bool counts_steps)
{
    flock *live = &work->live;
    const lanes3 eye = work->eye;
    start_rays(work);
    for (int step = 1; live->count > 0; step++) {
        for (int i = 0; i < live->count; i += LANE_COUNT)
            columns_store(work->reader.at, i,
                          lanes3_along(eye, vector_of(live, VECTOR, i), column(live, TRAVEL, i)));
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_STEP))
            return false;
        advance_rays(work, step == work->reader.marching.most_steps, counts_steps ? step : 0);
    }
    return true;
}

/// Finds where the rays met the shape or else the floor.
static void find_spots(marching_tile *work)
{
    const nf_marching marching = work->reader.marching;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        lanes3 direction = columns_load(work->rays->direction, i);
        lanes depth = lanes_load(work->rays->depth + i), missed = lanes_splat(NF_MISSED);
        lanes floor = nf_floor_depth(lanes_splat(work->drop), lanes3_dot(direction, marching.up));
        lane_mask hits = lanes_less(depth, missed);
        work->hits[i / LANE_COUNT] = lanes_bits(hits);
        work->floors[i / LANE_COUNT] = lanes_bits(lanes_less(floor, missed)) & ~lanes_bits(hits);
        depth = lanes_select(lanes_mask(work->floors[i / LANE_COUNT]), floor, lanes_splat(0));
        depth =
            lanes_select(hits, nf_hit_depth(marching, lanes_load(work->rays->depth + i)), depth);
        columns_store(work->spots, i, lanes3_along(work->eye, direction, depth));
    }
}

/// For taps around a spot, the columns hold the spot in VECTOR and three more numbers in these.
static const int extras[3] = {TRAVEL, LEAVE, ENTER};

NF_INLINE lanes3 extras_of(const flock *live, int first)
{
    return lanes3_make(column(live, extras[0], first), column(live, extras[1], first),
                       column(live, extras[2], first));
}

NF_INLINE void list_spots(marching_tile *work, int first, lanes3 extra, unsigned bits)
{
    lanes3 spot = columns_load(work->spots, first);
    const lanes values[7] = {spot.x, spot.y, spot.z, extra.x, extra.y, places_from(first), extra.z};
    work->live.count = keep(&work->live, work->live.count, values, bits);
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
        list_spots(work, i, columns_load(work->rays->direction, i), work->hits[i / LANE_COUNT]);
    _Alignas(NF_ALIGNMENT) float reaches[ROOM];
    uint32_t *end = (uint32_t *)reaches;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT)
        end = lanes_append(end,
                           (int_lanes)nf_normal_reach(marching, lanes_load(work->rays->depth + i)),
                           work->hits[i / LANE_COUNT]);

    for (int tap = 0; tap < NF_NORMAL_TAPS; tap++) {
        lanes3 corner = nf_normal_corner(tap);
        for (int i = 0; i < live->count; i += LANE_COUNT)
            columns_store(
                work->reader.at, i,
                lanes3_along(vector_of(live, VECTOR, i), corner, lanes_load(reaches + i)));
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_SLOPE))
            return false;
        for (int i = 0; i < live->count; i += LANE_COUNT) {
            lanes3 sum = tap > 0 ? columns_load(work->sums, i) : lanes3_splat(0, 0, 0);
            sum = lanes3_along(sum, corner, lanes_load(work->reader.values + i));
            if (tap == NF_NORMAL_TAPS - 1)
                sum = nf_normal_of(sum, lanes_load(reaches + i), extras_of(live, i));
            columns_store(work->sums, i, sum);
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
        columns_store(work->reader.at, i, vector_of(live, VECTOR, i));
    if (!NF_KERNEL(nf_read_attributes)(&work->reader, live->count))
        return false;
    for (int i = 0; attribute == NF_ATTRIBUTE_MATERIAL && i < live->count; i += LANE_COUNT)
        columns_store(work->sums, i, nf_material_color(lanes_load(values + i)));
    for (int i = 0; i < live->count; i++) {
        for (int k = 0; k < 3; k++) {
            float part = attribute == NF_ATTRIBUTE_COLOR ? values[3 * i + k] : work->sums[k][i];
            work->rays->color[k][place_of(live, i)] = part > 0 ? part : 0; // Also for NaN.
        }
    }
    return true;
}

static void start_shadows(marching_tile *work)
{
    const nf_marching marching = work->reader.marching;
    work->live.count = 0;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        nf_stretch stretch = nf_shadow_stretch(marching, columns_load(work->spots, i));
        lanes facing = lanes3_dot(columns_load(work->rays->normal, i), marching.sun);
        unsigned bits = (work->hits[i / LANE_COUNT] | work->floors[i / LANE_COUNT]) &
                        lanes_bits(lanes_less(lanes_splat(0), facing) &
                                   lanes_less(stretch.enter, stretch.leave));
        list_spots(work, i, lanes3_make(stretch.enter, stretch.leave, lanes_splat(1)), bits);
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

static bool find_shadows(marching_tile *work)
{
    flock *live = &work->live;
    const lanes3 sun = work->reader.marching.sun;
    start_shadows(work);
    for (int step = 1; live->count > 0; step++) {
        for (int i = 0; i < live->count; i += LANE_COUNT)
            columns_store(work->reader.at, i,
                          lanes3_along(vector_of(live, VECTOR, i), sun, column(live, TRAVEL, i)));
        if (!NF_KERNEL(nf_read_values)(&work->reader, live->count, NF_TO_LIGHT))
            return false;
        advance_shadows(work, step == NF_SHADOW_STEPS);
    }
    return true;
}

static bool find_occlusion(marching_tile *work)
{
    const nf_marching marching = work->reader.marching;
    flock *live = &work->live;
    live->count = 0;
    for (int i = 0; i < work->rays->count; i += LANE_COUNT) {
        // No tap is hidden on a floor that is this far from the box.
        lanes gap = nf_cut_to_box(marching, columns_load(work->spots, i), lanes_splat(0));
        lane_mask is_near =
            lanes_less(gap * marching.gain, lanes_splat(2 * marching.occlusion_reach));
        list_spots(work, i, columns_load(work->rays->normal, i),
                   work->hits[i / LANE_COUNT] |
                       (work->floors[i / LANE_COUNT] & lanes_bits(is_near)));
    }
    for (int tap = 0; tap < NF_OCCLUSION_TAPS; tap++) {
        lanes height = lanes_splat(nf_occlusion_height(marching, (float)tap));
        for (int i = 0; i < live->count; i += LANE_COUNT)
            columns_store(work->reader.at, i,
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
    marching_tile *work = nf_arena_take(scratch, 1, sizeof *work);
    if (!work)
        return NULL;
    // Lanes past the end of a list are computed too, and should hold numbers.
    memset(work, 0, sizeof *work);
    NF_KERNEL(nf_reader_start)(&work->reader, marcher, view, scratch);
    const nf_shot *shot = &view->shot;
    nf_point eye = nf_point_of(shot->camera.eye);
    work->eye = lanes3_of(nf_minus(eye, marcher->origin));
    work->drop =
        shot->has_floor ? (float)(nf_dot(eye, nf_point_of(shot->up)) - shot->floor_level) : 0;
    return work;
}

bool NF_KERNEL(nf_march)(void *data, const nf_view *view, nf_rays *rays, nf_arena *scratch)
{
    const nf_marcher *marcher = data;
    marching_tile *work = rays->memo = rays->memo ? rays->memo : set_up(marcher, view, scratch);
    if (!work)
        return false;
    work->rays = rays;
    nf_style style = marcher->wants_depths ? NF_STYLE_DEPTH : view->style;
    if (!find_depths(work, style == NF_STYLE_STEPS))
        return false;
    if (style != NF_STYLE_SHADED && style != NF_STYLE_NORMAL)
        return true;
    find_spots(work);
    if (!find_normals(work))
        return false;
    nf_attribute attribute =
        view->paint.overrides_color ? NF_ATTRIBUTE_NONE : marcher->field->attribute;
    return style == NF_STYLE_NORMAL ||
           ((attribute == NF_ATTRIBUTE_NONE || find_colors(work, attribute)) &&
            (view->shot.shadow_reach == 0 || find_shadows(work)) &&
            (view->shot.occlusion_reach == 0 || find_occlusion(work)));
}
