// Distance to sites at many points. A patch gathers the sites that may be nearest somewhere in it,
// then splits, and each part keeps fewer of them.
#include "base/geometry.h"
#include "base/list.h"
#include "raster/sites_lanes.h"

enum {
    LEAF_SIDE = 8, // Samples.
    LEAF = LEAF_SIDE * LEAF_SIDE,
    // With more pixels and sites than these for each sample, the samples share too few sites.
    SPARSE_AREA = 100,
    MANY_SITES = 32,
    FEW_POINTS = 6, // Fewer are quicker to search for one by one.
};

/// Candidates. The last vector is filled up with copies of the first.
typedef struct site_list {
    float *x, *y, *dx, *dy, *inverse;
    size_t count;
} site_list;

static bool take_list(site_list *list, size_t capacity, nf_arena *scratch)
{
    size_t room = (nf_groups(capacity, LANE_COUNT) + 1) * LANE_COUNT;
    float *at = nf_arena_take(scratch, 5 * room, sizeof *at);
    if (!at)
        return false;
    *list = (site_list){at, at + room, at + 2 * room, at + 3 * room, at + 4 * room, 0};
    return true;
}

NF_INLINE segment_lanes list_lanes(const site_list *list, size_t i)
{
    return (segment_lanes){lanes_load(list->x + i), lanes_load(list->y + i),
                           lanes_load(list->dx + i), lanes_load(list->dy + i),
                           lanes_load(list->inverse + i)};
}

NF_INLINE segment_lanes list_site(const site_list *list, size_t i)
{
    return (segment_lanes){lanes_splat(list->x[i]), lanes_splat(list->y[i]),
                           lanes_splat(list->dx[i]), lanes_splat(list->dy[i]),
                           lanes_splat(list->inverse[i])};
}

NF_INLINE void append(site_list *list, segment_lanes sites, unsigned bits)
{
    size_t i = list->count;
    lanes_append((uint32_t *)(list->x + i), (int_lanes)sites.x, bits);
    lanes_append((uint32_t *)(list->y + i), (int_lanes)sites.y, bits);
    lanes_append((uint32_t *)(list->dx + i), (int_lanes)sites.dx, bits);
    lanes_append((uint32_t *)(list->dy + i), (int_lanes)sites.dy, bits);
    lanes_append((uint32_t *)(list->inverse + i), (int_lanes)sites.inverse, bits);
    list->count += (size_t)__builtin_popcount(bits);
}

NF_INLINE void finish_list(site_list *list)
{
    site_list end = *list;
    append(&end, list_site(list, 0), lanes_first_bits(LANE_COUNT));
}

/// The samples from `first` up to `end` along each axis of a patch.
typedef struct part {
    int first[2], end[2];
} part;

static nf_rectangle box_of(const nf_patch *patch, part samples)
{
    nf_rectangle box = NF_EMPTY_RECTANGLE;
    for (int axis = 0; axis < 2; axis++) {
        for (int i = samples.first[axis]; i < samples.end[axis]; i++) {
            box.low[axis] = -larger(-box.low[axis], -patch->at[axis][i]);
            box.high[axis] = larger(box.high[axis], patch->at[axis][i]);
        }
    }
    return box;
}

/// A box, by its centre and half its sides.
typedef struct area {
    float x, y, half_x, half_y;
} area;

static area area_of(const nf_rectangle *box)
{
    return (area){(box->low[0] + box->high[0]) / 2, (box->low[1] + box->high[1]) / 2,
                  (box->high[0] - box->low[0]) / 2, (box->high[1] - box->low[1]) / 2};
}

/// The distance to a corner of `box` from a point that its centre is `away` from, and a little more
/// for rounding. No site that is nearest to the corner is further.
NF_INLINE float reach_at(area box, const float away[2], int corner)
{
    float x = away[0] + (corner & 1 ? box.half_x : -box.half_x);
    float y = away[1] + (corner & 2 ? box.half_y : -box.half_y);
    return sqrtf(x * x + y * y) * 1.000002f + 0.001f;
}

typedef struct gathered_tile {
    size_t first, end;
    int copy;
} gathered_tile;

typedef struct gathering {
    const nf_sites *sites;
    nf_rectangle box;
    float reach_squared;
    int copy;
    nf_list tiles;
    size_t count, most; ///< Of sites.
} gathering;

static void gather_node(gathering *state, node at)
{
    if (state->count > state->most || gap_to(state->sites, at, &state->box) > state->reach_squared)
        return;
    for (int child = 0; at.level > 0 && child < 4; child++)
        gather_node(state, child_of(at, child));
    if (at.level == 0) {
        const size_t *start = state->sites->starts + index_of(state->sites, at);
        NF_PUSH(&state->tiles, &(gathered_tile){start[0], start[1], state->copy});
        state->count += start[1] - start[0];
    }
}

/// The list is left empty if it would hold more than `most`.
static bool gather(const nf_sites *sites, nf_rectangle box, size_t most, site_list *list,
                   nf_arena *scratch)
{
    area whole = area_of(&box);
    nf_nearest_site nearest = NF_KERNEL(nf_sites_nearest)(sites, whole.x, whole.y);
    float reach = 0;
    for (int corner = 0; corner < 4; corner++)
        reach = larger(reach, reach_at(whole, nearest.away, corner));
    gathering state = {.sites = sites,
                       .reach_squared = reach * reach,
                       .most = most,
                       .tiles = NF_LIST(gathered_tile, scratch)};
    for (; state.copy < copy_count(sites); state.copy++) {
        float x = copy_offset(sites, state.copy, 0), y = copy_offset(sites, state.copy, 1);
        state.box =
            (nf_rectangle){{box.low[0] - x, box.low[1] - y}, {box.high[0] - x, box.high[1] - y}};
        gather_node(&state, (node){sites->top, 0, 0});
    }
    list->count = 0;
    if (state.count > most)
        return !state.tiles.failed;
    if (state.tiles.failed || !take_list(list, state.count, scratch))
        return false;
    const gathered_tile *tile = state.tiles.items;
    for (size_t left = state.tiles.count; left > 0; left--, tile++) {
        for (size_t i = tile->first; i < tile->end; i += LANE_COUNT) {
            segment_lanes site = load_sites(sites->segments, i);
            site.x += copy_offset(sites, tile->copy, 0);
            site.y += copy_offset(sites, tile->copy, 1);
            append(list, site, lanes_first_bits(tile->end - i));
        }
    }
    finish_list(list);
    return true;
}

/// The vector to a point from the nearest of the sites.
NF_INLINE void find_nearest(const site_list *list, lanes x, lanes y, float away[2])
{
    away_lanes best = away_from(list_lanes(list, 0), x, y);
    for (size_t i = LANE_COUNT; i < list->count; i += LANE_COUNT) {
        away_lanes next = away_from(list_lanes(list, i), x, y);
        lane_mask nearer = lanes_less(next.squared, best.squared);
        best =
            (away_lanes){lanes_select(nearer, next.x, best.x), lanes_select(nearer, next.y, best.y),
                         lanes_min_size(next.squared, best.squared)};
    }
    int lane = __builtin_ctz(
        ~lanes_bits(lanes_less(lanes_splat(lanes_least(best.squared)), best.squared)));
    away[0] = best.x[lane];
    away[1] = best.y[lane];
}

/// Distance to a site is convex, so its tangent plane at the centre bounds it from below. A site
/// goes if that plane is above the distance to the centre's nearest point at all four corners.
static void cull(const site_list *from, area box, site_list *kept)
{
    lanes x = lanes_splat(box.x), y = lanes_splat(box.y);
    float nearest[2], reach[4];
    find_nearest(from, x, y, nearest);
    for (int corner = 0; corner < 4; corner++)
        reach[corner] = reach_at(box, nearest, corner);
    for (size_t i = 0; i < from->count; i += LANE_COUNT) {
        segment_lanes site = list_lanes(from, i);
        away_lanes away = away_from(site, x, y);
        // Both sides of each comparison are multiplied by the distance.
        lanes distance = lanes_sqrt(away.squared);
        lanes across = away.x * box.half_x, up = away.y * box.half_y;
        lanes below = lanes_max(reach[0] * distance + across, reach[1] * distance - across) + up;
        lanes above = lanes_max(reach[2] * distance + across, reach[3] * distance - across) - up;
        unsigned dropped = lanes_bits(lanes_less(lanes_max(below, above), away.squared));
        unsigned bits = ~dropped & lanes_first_bits(from->count - i);
        if (bits)
            append(kept, site, bits);
    }
    finish_list(kept);
}

typedef struct filling {
    const nf_patch *patch;
    float side, inset;
    nf_arena *scratch;
} filling;

/// The samples of a leaf, row after row. Those past the patch repeat its last.
typedef struct leaf {
    float x[LEAF], y[LEAF], values[LEAF];
} leaf;

NF_INLINE float *row_of(const nf_patch *patch, part samples, int y)
{
    return patch->values + (size_t)y * patch->stride + samples.first[0];
}

NF_INLINE void copy_leaf_row(float *to, const float *from, int count)
{
    if (count == LEAF_SIDE)
        memcpy(to, from, LEAF_SIDE * sizeof *to);
    else
        for (int x = 0; x < count; x++)
            to[x] = from[x];
}

static void load_leaf(const nf_patch *patch, part samples, leaf *to)
{
    int width = samples.end[0] - samples.first[0];
    for (size_t row = 0; row < LEAF_SIDE; row++) {
        int y = nf_min_int(samples.first[1] + (int)row, samples.end[1] - 1);
        float *xs = to->x + row * LEAF_SIDE, *values = to->values + row * LEAF_SIDE;
        copy_leaf_row(xs, patch->at[0] + samples.first[0], width);
        copy_leaf_row(values, row_of(patch, samples, y), width);
        for (int x = width; x < LEAF_SIDE; x++) {
            xs[x] = xs[x - 1];
            values[x] = values[x - 1];
        }
        for (size_t x = 0; x < LEAF_SIDE; x++)
            to->y[row * LEAF_SIDE + x] = patch->at[1][y];
    }
}

/// Four vectors at a time, which hides the latency and fits in the registers.
static void solve_leaf(const filling *work, const site_list *list, leaf *samples)
{
    for (size_t first = 0; first < LEAF; first += (size_t)4 * LANE_COUNT) {
        lanes x[4], y[4], best[4];
        for (size_t k = 0; k < 4; k++) {
            x[k] = lanes_load(samples->x + first + k * LANE_COUNT);
            y[k] = lanes_load(samples->y + first + k * LANE_COUNT);
            best[k] = lanes_splat(INFINITY);
        }
        for (size_t i = 0; i < list->count; i++) {
            segment_lanes site = list_site(list, i);
            for (size_t k = 0; k < 4; k++)
                best[k] = lanes_min_size(best[k], away_from(site, x[k], y[k]).squared);
        }
        for (size_t k = 0; k < 4; k++) {
            float *values = samples->values + first + k * LANE_COUNT;
            lanes old = lanes_load(values);
            lanes value = lanes_with_sign(lanes_abs(lanes_sqrt(best[k]) - work->inset), old);
            lanes_store(values,
                        lanes_select(lanes_less(old * work->side, lanes_splat(0)), old, value));
        }
    }
}

static bool wants_any(const filling *work, const leaf *samples)
{
    unsigned unwanted = lanes_first_bits(LANE_COUNT);
    for (size_t i = 0; i < LEAF; i += LANE_COUNT)
        unwanted &=
            lanes_bits(lanes_less(lanes_load(samples->values + i) * work->side, lanes_splat(0)));
    return unwanted != lanes_first_bits(LANE_COUNT);
}

static void fill_leaf(const filling *work, part samples, const site_list *from, site_list *kept)
{
    leaf copy;
    load_leaf(work->patch, samples, &copy);
    if (!wants_any(work, &copy))
        return;
    nf_rectangle box = box_of(work->patch, samples);
    cull(from, area_of(&box), kept);
    solve_leaf(work, kept, &copy);
    for (int y = samples.first[1]; y < samples.end[1]; y++)
        copy_leaf_row(row_of(work->patch, samples, y),
                      copy.values + (size_t)(y - samples.first[1]) * LEAF_SIDE,
                      samples.end[0] - samples.first[0]);
}

/// Fills the square of `side` samples from (x, y) on, as far as it lies in the patch.
static bool fill_square(const filling *work, int x, int y, int side, const site_list *from)
{
    const int *size = work->patch->size;
    if (x >= size[0] || y >= size[1])
        return true;
    part samples = {{x, y}, {nf_min_int(x + side, size[0]), nf_min_int(y + side, size[1])}};
    nf_arena_mark mark = work->scratch->top;
    site_list kept;
    bool done = take_list(&kept, from->count, work->scratch);
    if (done && side == LEAF_SIDE) {
        fill_leaf(work, samples, from, &kept);
    } else if (done) {
        nf_rectangle box = box_of(work->patch, samples);
        cull(from, area_of(&box), &kept);
        int half = side / 2;
        for (int child = 0; done && child < 4; child++)
            done = fill_square(work, x + (child & 1) * half, y + (child >> 1) * half, half, &kept);
    }
    work->scratch->top = mark;
    return done;
}

static void solve_by_searching(const nf_sites *sites, const filling *work, float x, float y,
                               float *value)
{
    if (*value * work->side < 0)
        return;
    nf_nearest_site nearest = NF_KERNEL(nf_sites_nearest)(sites, x, y);
    float squared = nearest.away[0] * nearest.away[0] + nearest.away[1] * nearest.away[1];
    *value = copysignf(sqrtf(squared) - work->inset, *value);
}

static void fill_by_searching(const nf_sites *sites, const filling *work)
{
    const nf_patch *patch = work->patch;
    for (int y = 0; y < patch->size[1]; y++) {
        float *row = patch->values + (size_t)y * patch->stride;
        for (int x = 0; x < patch->size[0]; x++)
            solve_by_searching(sites, work, patch->at[0][x], patch->at[1][y], &row[x]);
    }
}

bool NF_KERNEL(nf_sites_fill)(const nf_sites *sites, const nf_patch *patch, float side, float inset,
                              nf_arena *scratch)
{
    filling work = {patch, side, inset, scratch};
    nf_rectangle box = box_of(patch, (part){.end = {patch->size[0], patch->size[1]}});
    // The sites that are gathered lie in a square around the patch, however thin that is.
    float extent = larger(box.high[0] - box.low[0], box.high[1] - box.low[1]);
    size_t samples = (size_t)patch->size[0] * (size_t)patch->size[1];
    if (extent * extent > SPARSE_AREA * (float)samples && sites->count > MANY_SITES * samples) {
        fill_by_searching(sites, &work);
        return true;
    }
    int square = LEAF_SIDE;
    while (square < nf_max_int(patch->size[0], patch->size[1]))
        square *= 2;
    site_list list;
    return gather(sites, box, SIZE_MAX, &list, scratch) && fill_square(&work, 0, 0, square, &list);
}

static void solve_scatter(const filling *work, const site_list *list, nf_scatter *points)
{
    for (int first = 0; first < points->count; first += LEAF) {
        leaf copy;
        for (int i = 0; i < LEAF; i++) {
            int point = nf_min_int(first + i, points->count - 1);
            copy.x[i] = points->at[0][point];
            copy.y[i] = points->at[1][point];
            copy.values[i] = points->values[point];
        }
        solve_leaf(work, list, &copy);
        memcpy(points->values + first, copy.values, sizeof copy.values);
    }
}

bool NF_KERNEL(nf_sites_scatter)(const nf_sites *sites, nf_scatter *points, float side, float inset,
                                 nf_arena *scratch)
{
    filling work = {NULL, side, inset, scratch};
    nf_rectangle box = NF_EMPTY_RECTANGLE;
    size_t wanted = 0;
    for (int i = 0; i < points->count; i++) {
        if (points->values[i] * side < 0)
            continue;
        wanted++;
        for (int axis = 0; axis < 2; axis++) {
            box.low[axis] = -larger(-box.low[axis], -points->at[axis][i]);
            box.high[axis] = larger(box.high[axis], points->at[axis][i]);
        }
    }
    nf_arena_mark mark = scratch->top;
    site_list near = {0}, kept;
    if (wanted >= FEW_POINTS && !gather(sites, box, MANY_SITES * wanted, &near, scratch))
        return false;
    if (near.count == 0) {
        for (int i = 0; i < points->count; i++)
            solve_by_searching(sites, &work, points->at[0][i], points->at[1][i],
                               &points->values[i]);
    } else {
        if (!take_list(&kept, near.count, scratch))
            return false;
        cull(&near, area_of(&box), &kept);
        solve_scatter(&work, &kept, points);
    }
    scratch->top = mark;
    return true;
}
