// Finding specks. A wrong place is no speck, but only an edge astray, if a step towards the outline
// leads to another wrong place, and so on until the outline is near. So each place need look only
// at its neighbours. One that is nearly wrong must likewise lead downhill, or a speck could show
// between the probes.
#include "outline/fit_probe.h"

#define BESIDE 0.11f  // A wrong place this close to the outline is part of the edge.
#define ROUGHLY 0.07f // The same, for a depth that is only guessed from a coarse probe.
#define DEEP 0.42f    // A wrong place this far from the outline shows even if it is joined to it.
#define BARELY 0.015f // A median this small may have the other sign between the fine probes.
#define WARY 0.1f     // Further than BESIDE, where dots show more, that margin grows this fast.

#define STEP (1.0f / 16)   // Between fine probes.
#define HALF (1.5f * STEP) // From the middle of a square to its outermost ones, along an axis.

typedef struct suspect {
    float x, y;   ///< In its cell.
    float side;   ///< 1 outside, and -1 inside.
    float median; ///< Times that.
    float margin;
    float way[2]; ///< The direction of the outline.
} suspect;

NF_INLINE lanes margin_at(lanes depth)
{
    return BARELY + WARY * lanes_positive(lanes_abs(depth) - BESIDE);
}

/// Whether the place a step away, which may be in the next cell, is wrong or at least lower.
static bool leads_on(const nf_fitting *work, uint32_t cell, const suspect *from, float dx, float dy)
{
    const int *size = work->canvas->size;
    uint32_t own_column = cell % (uint32_t)work->stride, own_row = cell / (uint32_t)work->stride;
    float x = (float)own_column + from->x + dx, y = (float)own_row + from->y + dy;
    int column = nf_min_int((int)x, size[0] - 2), row = nf_min_int((int)y, size[1] - 2);
    nf_fit_rule place = {.shares = nf_fit_shares(x - (float)column, y - (float)row),
                         .cell = (uint32_t)((size_t)row * work->stride + (size_t)column)};
    return from->side * quad_median(nf_fit_filter(work, &place))[0] <
           nf_max(from->median, -BARELY / 3);
}

/// Tries those of the eight neighbours that lie within about 60 degrees of the way to the outline.
static bool is_joined(const nf_fitting *work, uint32_t cell, const suspect *place)
{
    float dx = copysignf(STEP, place->way[0]), dy = copysignf(STEP, place->way[1]);
    float along_x = fabsf(place->way[0]), along_y = fabsf(place->way[1]);
    return (along_x > 0.45f && leads_on(work, cell, place, dx, 0)) ||
           (along_y > 0.45f && leads_on(work, cell, place, 0, dy)) ||
           leads_on(work, cell, place, dx, dy) ||
           (along_x - along_y > 0.7f && leads_on(work, cell, place, dx, -dy)) ||
           (along_y - along_x > 0.7f && leads_on(work, cell, place, -dx, dy));
}

/// Replaces `worst` by any lower speck among a vector of a square's fine probes.
NF_INLINE void search_strip(const nf_fitting *work, const nf_fit_surface *mix, int square,
                            int strip, float too_deep, suspect *worst)
{
    const nf_fit_depths *coarse = mix->depths;
    lanes2 off = nf_fit_offsets(strip), at = nf_fit_fine_grid(square, strip);
    lanes middle = lanes_splat(coarse->at[square]), one = lanes_splat(1);
    lanes guess = middle + off.x * coarse->slope[0][square] + off.y * coarse->slope[1][square];
    lanes median = nf_fit_median(mix, at);
    if (!(work->cells[mix->cell].cornered >> square & 1) &&
        !lanes_bits(lanes_less(lanes_splat(ROUGHLY), lanes_abs(guess)) &
                    lanes_less(median * lanes_with_sign(one, guess), margin_at(guess))))
        return;
    size_t edges = nf_fit_find_edges(work->canvas, mix->cell, (float)(square & 3) / 4,
                                     (float)(square >> 2) / 4, 0.25f);
    nf_fit_truth truth = nf_fit_measure(work->canvas, edges, mix->cell, at);
    // The coarse probe's side is surer, if no edge can lie between.
    lanes depth = lanes_abs(truth.depth), clear = 0.9f * (depth + lanes_abs(middle));
    lanes side = lanes_with_sign(
        one, lanes_select(lanes_less(lanes2_dot(off, off), clear * clear), middle, truth.depth));
    lanes inwards = -lanes_with_sign(one, truth.depth);
    lanes margin = margin_at(depth);
    median *= side;
    unsigned suspects =
        lanes_bits(lanes_less(lanes_splat(BESIDE), depth) & lanes_less(median, margin));
    for (; suspects; suspects &= suspects - 1) {
        int i = __builtin_ctz(suspects);
        suspect place = {at.x[i],   at.y[i],
                         side[i],   median[i],
                         margin[i], {inwards[i] * truth.slope.x[i], inwards[i] * truth.slope.y[i]}};
        if (place.median < worst->median &&
            ((depth[i] > too_deep && place.median < BARELY) || !is_joined(work, mix->cell, &place)))
            *worst = place;
    }
}

/// The squares in which the median could be both faint and well short of the true distance.
NF_INLINE unsigned risky_squares(const nf_fit_surface *mix, int strip)
{
    const int first = strip * LANE_COUNT;
    lanes2 at = nf_fit_grid(strip), truth = {lanes_load(mix->depths->slope[0] + first),
                                             lanes_load(mix->depths->slope[1] + first)};
    lanes depth = lanes_load(mix->depths->at + first), lowest[3], excess[3];
    lanes side = lanes_with_sign(lanes_splat(1), depth);
    for (int c = 0; c < 3; c++) {
        lanes2 slope = nf_fit_gradient(mix, c, at);
        lanes value = nf_fit_channel(mix, c, at);
        lowest[c] = value * side -
                    (lanes_abs(slope.x) + lanes_abs(slope.y) + fabsf(mix->twist[c]) * HALF) * HALF;
        excess[c] = (value - depth) * side -
                    (lanes_abs(slope.x - truth.x) + lanes_abs(slope.y - truth.y)) * HALF;
    }
    return lanes_bits(
        lanes_less(lanes_median(lowest[0], lowest[1], lowest[2]), margin_at(depth)) &
        lanes_less(lanes_median(excess[0], excess[1], excess[2]), lanes_splat(BARELY - ROUGHLY)));
}

/// Around a corner, the depth cannot be guessed from a slope.
void NF_KERNEL(nf_fit_mark_corners)(const nf_fitting *work)
{
    const nf_canvas *canvas = work->canvas;
    const nf_edge *edges = canvas->outline->edges;
    for (size_t i = 0, count = canvas->outline->chords.count; i < count; i++) {
        const nf_edge *before = &edges[i > 0 ? i - 1 : 0], *edge = &edges[i];
        float x = 4 * (edge->start[0] - canvas->at[0][0]) / canvas->texel;
        float y = 4 * (edge->start[1] - canvas->at[1][0]) / canvas->texel;
        bool goes_on = before->channels == edge->channels && before->end[0] == edge->start[0] &&
                       before->end[1] == edge->start[1];
        if (goes_on ||
            !(x >= 0 && x < 4 * (float)canvas->size[0] && y >= 0 && y < 4 * (float)canvas->size[1]))
            continue;
        size_t column = (size_t)x, row = (size_t)y;
        work->cells[row / 4 * work->stride + column / 4].cornered |=
            (uint16_t)(1u << (row % 4 * 4 + column % 4));
    }
}

void NF_KERNEL(nf_fit_find_specks)(nf_fitting *work, uint32_t cell, bool deep_too)
{
    nf_fit_surface mix;
    if (!nf_fit_read(work, cell, &mix))
        return;
    unsigned risky = work->cells[cell].cornered;
    for (int strip = 0; strip < NF_FIT_STRIPS; strip++)
        risky |= risky_squares(&mix, strip) << strip * LANE_COUNT;
    for (; risky; risky &= risky - 1) {
        suspect worst = {.median = INFINITY};
        for (int strip = 0; strip < NF_FIT_STRIPS; strip++)
            search_strip(work, &mix, __builtin_ctz(risky), strip,
                         deep_too ? DEEP : 0.99f * NF_FIT_REACH, &worst);
        if (worst.median < INFINITY)
            NF_PUSH(&work->guards, &(nf_fit_rule){nf_fit_shares(worst.x, worst.y), cell, 1,
                                                  worst.side, worst.margin + 0.7f * work->level});
    }
}
