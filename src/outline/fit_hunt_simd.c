// Hunting for places where the median is on the wrong side, or nearly. A cell is cut into 4 x 4
// squares, with a probe in the middle of each. A square in which the median could dip to zero
// between the probes is cut up in the same way once more.
#include "outline/fit.h"
#include "outline/nearest.h"

enum { PROBES = 16, STRIPS = PROBES / LANE_COUNT };

#define REACH 0.55f // True distances are known up to this. Every probe has a texel that is nearer.
#define SHALLOW 0.05f // What is closer to the outline is left to the points on it.
#define SLOPE 0.3f    // The least that the median should be, as a share of the true distance.
#define FAINT 0.04f   // A dip to this is guarded before it deepens.
#define BARELY 0.015f // A median this small may have the other sign between the finest probes.
#define DEEP 0.35f    // A wrong place this far from the outline shows even if it is joined to it.

/// A cell's channels, as bilinear functions of x and y from 0 to 1, and its true distances.
typedef struct surface {
    uint32_t cell;
    quad first, along_x, along_y, twist;
    const float *depths;
} surface;

/// Places in a cell, with values that are positive on the right side.
typedef struct probes {
    lanes2 at;
    lanes depth, median;
} probes;

/// From 0 to 1.
NF_INLINE lanes2 grid_of(int strip)
{
    int_lanes index = int_lanes_count() + strip * LANE_COUNT;
    return (lanes2){__builtin_convertvector(index & 3, lanes) / 4 + 0.125f,
                    __builtin_convertvector(index >> 2, lanes) / 4 + 0.125f};
}

/// Lists the edges near a square of the canvas in `canvas->found`. Returns how many.
static size_t find_edges(const nf_canvas *canvas, float x, float y, float side, float reach)
{
    float left = canvas->at[0][0] + (x - reach) * canvas->texel;
    float bottom = canvas->at[1][0] + (y - reach) * canvas->texel;
    float across = (side + 2 * reach) * canvas->texel;
    nf_rectangle box = {left, bottom, left + across, bottom + across};
    return NF_KERNEL(nf_boxes_find)(&canvas->outline->boxes, &box, canvas->found);
}

/// Distances up to REACH, and signed if they are less.
NF_INLINE lanes distance_to_found(const nf_canvas *canvas, size_t count, lanes2 point)
{
    lanes side = lanes_splat(0);
    lanes least = lanes_splat(REACH * REACH * canvas->texel * canvas->texel);
    for (size_t i = 0; i < count; i++) {
        const nf_edge *edge = &canvas->outline->edges[canvas->found[i]];
        lanes2 p = nf_from_start(edge, point);
        nf_foot foot = nf_foot_on_own_chord(edge, p);
        lanes slowness = lanes_splat(edge->chord_scale);
        if (edge->bulge > 0.01f * canvas->texel) {
            foot = nf_foot_step(edge, p, nf_foot_at(edge, p, foot.t), 0.1f);
            slowness = 1 / lanes2_dot(foot.velocity, foot.velocity);
        }
        // As an nf_claim ranks, but more firmly, since these feet are rough.
        lanes beyond = lanes2_dot(foot.offset, foot.velocity);
        lanes rank = lanes2_dot(foot.offset, foot.offset) + 0.02f * beyond * beyond * slowness;
        lanes across = foot.offset.x * foot.velocity.y - foot.offset.y * foot.velocity.x;
        side = lanes_select(lanes_less(rank, least), across, side);
        least = lanes_min_size(rank, least);
    }
    return lanes_with_sign(lanes_sqrt(least) * (1 / canvas->texel), side);
}

static bool measure_depths(nf_fitting *work, uint32_t cell)
{
    if (work->depths.count == work->depths.capacity && !nf_list_reserve(&work->depths, 1))
        return false;
    const nf_canvas *canvas = work->canvas;
    uint32_t column = cell % (uint32_t)work->stride, row = cell / (uint32_t)work->stride;
    size_t count = find_edges(canvas, (float)column + 0.125f, (float)row + 0.125f, 0.75f, REACH);
    const float *below = canvas->distance + cell, *above = below + work->stride;
    float *depths = ((nf_fit_depths *)work->depths.items)[work->depths.count++].at;
    for (int strip = 0; strip < STRIPS; strip++, depths += LANE_COUNT) {
        lanes2 at = grid_of(strip), point = {canvas->at[0][column] + at.x * canvas->texel,
                                             canvas->at[1][row] + at.y * canvas->texel};
        lane_mask left = lanes_less(at.x, lanes_splat(0.5f));
        lanes nearest =
            lanes_select(lanes_less(at.y, lanes_splat(0.5f)),
                         lanes_select(left, lanes_splat(below[0]), lanes_splat(below[1])),
                         lanes_select(left, lanes_splat(above[0]), lanes_splat(above[1])));
        lanes2 way = {lanes_min(at.x, 1 - at.x), lanes_min(at.y, 1 - at.y)};
        lanes depth = distance_to_found(canvas, count, point);
        // At a cusp an edge can give the wrong side. A texel's is surer, if no edge can lie
        // between.
        lanes clear = lanes_abs(depth) * 0.9f + lanes_abs(nearest) * (1 / canvas->texel);
        lane_mask sure = lanes_less(lanes2_dot(way, way), clear * clear) |
                         lanes_less(lanes_splat(0.99f * REACH), lanes_abs(depth));
        lanes_store(depths, lanes_with_sign(lanes_abs(depth), lanes_select(sure, nearest, depth)));
    }
    work->cells[cell].depths = (uint16_t)work->depths.count;
    return true;
}

NF_INLINE bool read_surface(nf_fitting *work, uint32_t cell, surface *mix)
{
    if (!work->cells[cell].depths && !measure_depths(work, cell))
        return false;
    const quad *below = work->texels + cell, *above = below + work->stride;
    *mix = (surface){cell,
                     below[0],
                     below[1] - below[0],
                     above[0] - below[0],
                     above[1] - above[0] - below[1] + below[0],
                     ((const nf_fit_depths *)work->depths.items)[work->cells[cell].depths - 1].at};
    return true;
}

/// `lowest` gets a bound on the median within `radius` of each probe.
NF_INLINE probes probe_cell(const surface *mix, int strip, float radius, lanes *lowest)
{
    lanes2 at = grid_of(strip);
    lanes depth = lanes_load(mix->depths + (ptrdiff_t)strip * LANE_COUNT), values[3], bounds[3];
    lanes side = lanes_with_sign(lanes_splat(1), depth);
    for (int c = 0; c < 3; c++) {
        lanes dx = mix->along_x[c] + at.y * mix->twist[c],
              dy = mix->along_y[c] + at.x * mix->twist[c];
        values[c] = side * (mix->first[c] + at.x * mix->along_x[c] + at.y * dy);
        bounds[c] = values[c] - (lanes_abs(dx) + lanes_abs(dy)) * radius;
    }
    *lowest = lanes_median(bounds[0], bounds[1], bounds[2]);
    return (probes){at, lanes_abs(depth), lanes_median(values[0], values[1], values[2])};
}

/// The depths are the least that they can be.
NF_INLINE probes probe_square(const surface *mix, int square, int strip)
{
    lanes2 off = {(grid_of(strip).x - 0.5f) / 4, (grid_of(strip).y - 0.5f) / 4};
    lanes2 at = {(float)(square & 3) / 4 + 0.125f + off.x,
                 (float)(square >> 2) / 4 + 0.125f + off.y};
    lanes values[3];
    for (int c = 0; c < 3; c++)
        values[c] = mix->first[c] + at.x * mix->along_x[c] +
                    at.y * (mix->along_y[c] + at.x * mix->twist[c]);
    float depth = mix->depths[square];
    return (probes){at, fabsf(depth) - lanes_sqrt(lanes2_dot(off, off)),
                    copysignf(1, depth) * lanes_median(values[0], values[1], values[2])};
}

/// The lane, of those in `among`, with the least score.
NF_INLINE int least_lane(lanes scores, lane_mask among)
{
    scores = lanes_select(among, scores, lanes_splat(INFINITY));
    return __builtin_ctz(lanes_bits(lanes_equal(scores, lanes_splat(lanes_least(scores)))));
}

NF_INLINE void guard(nf_fitting *work, const surface *mix, int square, const probes *found,
                     int lane, float least, float weight)
{
    NF_PUSH(&work->guards,
            &(nf_fit_rule){nf_fit_shares(found->at.x[lane], found->at.y[lane]), mix->cell, weight,
                           copysignf(1, mix->depths[square]), least});
}

static void hunt_in_square(nf_fitting *work, const surface *mix, int square)
{
    for (int strip = 0; strip < STRIPS; strip++) {
        probes fine = probe_square(mix, square, strip);
        lane_mask faint = lanes_less(lanes_splat(2 * SHALLOW), fine.depth) &
                          lanes_less(fine.median, lanes_splat(FAINT));
        if (lanes_bits(faint)) {
            int lane = least_lane(fine.median, faint);
            guard(work, mix, square, &fine, lane, FAINT + SLOPE * fine.depth[lane], 0.3f / STRIPS);
        }
    }
}

void NF_KERNEL(nf_fit_hunt)(nf_fitting *work, uint32_t cell)
{
    surface mix;
    if (!read_surface(work, cell, &mix))
        return;
    size_t before = work->guards.count;
    for (int strip = 0, first = 0; strip < STRIPS; strip++, first += LANE_COUNT) {
        lanes lowest;
        probes coarse = probe_cell(&mix, strip, 0.1f, &lowest);
        unsigned weak = lanes_bits(lanes_less(lanes_splat(SHALLOW), coarse.depth) &
                                   lanes_less(coarse.median, coarse.depth * SLOPE));
        unsigned risky = ~weak & lanes_bits(lanes_less(lanes_splat(0.17f), coarse.depth) &
                                            lanes_less(lowest, lanes_splat(FAINT)));
        weak &= ~(unsigned)work->cells[cell].guarded >> first;
        work->cells[cell].guarded |= (uint16_t)(weak << first);
        for (; weak; weak &= weak - 1) {
            int lane = __builtin_ctz(weak);
            float depth = coarse.depth[lane];
            guard(work, &mix, first + lane, &coarse, lane, SLOPE * depth, 0.1f + 1.3f * depth);
        }
        for (; risky; risky &= risky - 1)
            hunt_in_square(work, &mix, first + __builtin_ctz(risky));
    }
    if (work->guards.count > before)
        nf_fit_alert(work, cell);
}

static float median_at(const nf_fitting *work, float x, float y)
{
    const int *size = work->canvas->size;
    int column = (int)nf_clamp(x, 0, size[0] - 2), row = (int)nf_clamp(y, 0, size[1] - 2);
    nf_fit_rule place = {.shares = nf_fit_shares(x - (float)column, y - (float)row),
                         .cell = (uint32_t)((size_t)row * work->stride + (size_t)column)};
    return quad_median(nf_fit_filter(work, &place))[0];
}

/// Sets `way` to lead from a point to the outline, and returns its length, or REACH if that is
/// less.
static float find_way(const nf_canvas *canvas, float x, float y, float way[2])
{
    lanes2 point = {lanes_splat(canvas->at[0][0] + x * canvas->texel),
                    lanes_splat(canvas->at[1][0] + y * canvas->texel)};
    float least = REACH * REACH, scale = -1 / canvas->texel;
    for (size_t i = find_edges(canvas, x, y, 0, REACH); i-- > 0;) {
        nf_foot foot = nf_foot_on_edge(&canvas->outline->edges[canvas->found[i]], point, 1);
        float dx = foot.offset.x[0] * scale, dy = foot.offset.y[0] * scale;
        if (dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            way[0] = dx;
            way[1] = dy;
        }
    }
    return sqrtf(least);
}

/// A wrong place is no speck, but only an edge astray, if it is wrong all the way to the outline.
static bool is_speck(const nf_fitting *work, uint32_t cell, float x, float y, float side,
                     bool deep_too)
{
    const float step = 0.04f;
    uint32_t column = cell % (uint32_t)work->stride, row = cell / (uint32_t)work->stride;
    x += (float)column;
    y += (float)row;
    float way[2] = {0}, length = find_way(work->canvas, x, y, way);
    if (length < 2 * SHALLOW || length >= (deep_too ? DEEP : REACH))
        return length >= 2 * SHALLOW;
    // One that is barely wrong is a sliver, which would break up into dots.
    float own = side * median_at(work, x, y), wrong = (float)nf_max(own, -BARELY / 3);
    if (length > 4 * SHALLOW && own > -BARELY && own < BARELY / 4)
        return true;
    for (int i = 1; (float)(i + 1) * step < length; i++) {
        float share = (float)i * step / length;
        if (side * median_at(work, x + way[0] * share, y + way[1] * share) > wrong)
            return true;
    }
    return false;
}

/// Tries the faintest place in a square, and then the deepest that is wrong.
static void find_speck_in_square(nf_fitting *work, const surface *mix, int square, bool deep_too)
{
    float side = copysignf(1, mix->depths[square]);
    for (int strip = 0; strip < STRIPS; strip++) {
        probes fine = probe_square(mix, square, strip);
        lane_mask wrong = lanes_less(lanes_splat(SHALLOW / 2), fine.depth) &
                          lanes_less(fine.median, lanes_splat(BARELY));
        if (!lanes_bits(wrong))
            continue;
        int tries[2] = {least_lane(fine.median, wrong),
                        least_lane(fine.median - 3 * fine.depth, wrong)};
        for (int i = 0; i < 1 + (tries[0] != tries[1]); i++) {
            int lane = tries[i];
            if (is_speck(work, mix->cell, fine.at.x[lane], fine.at.y[lane], side, deep_too)) {
                guard(work, mix, square, &fine, lane, BARELY + 1.5f * work->level, 1);
                return;
            }
        }
    }
}

void NF_KERNEL(nf_fit_find_specks)(nf_fitting *work, uint32_t cell, bool deep_too)
{
    surface mix;
    if (!read_surface(work, cell, &mix))
        return;
    for (int strip = 0; strip < STRIPS; strip++) {
        lanes lowest;
        probes coarse = probe_cell(&mix, strip, 0.125f, &lowest);
        unsigned risky = lanes_bits(lanes_less(lanes_splat(2 * SHALLOW), coarse.depth) &
                                    lanes_less(lowest, lanes_splat(BARELY)));
        for (; risky; risky &= risky - 1)
            find_speck_in_square(work, &mix, strip * LANE_COUNT + __builtin_ctz(risky), deep_too);
    }
}
