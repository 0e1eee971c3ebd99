// Hunting for places where the median is on the wrong side, or nearly.
#include "outline/fit_probe.h"

#define SHALLOW 0.05f // What is closer to the outline is left to the points on it.
#define SLOPE 0.35f   // The least that the median should be, as a share of the true distance.
#define FAINT 0.04f   // A dip to this is guarded before it deepens.

bool NF_KERNEL(nf_fit_measure_cell)(nf_fitting *work, uint32_t cell)
{
    if (work->depths.count == work->depths.capacity && !nf_list_reserve(&work->depths, 1))
        return false;
    const nf_canvas *canvas = work->canvas;
    size_t edges = nf_fit_find_edges(canvas, cell, 0.125f, 0.125f, 0.75f);
    const float *below = canvas->distance + cell, *above = below + work->stride;
    nf_fit_depths *depths = (nf_fit_depths *)work->depths.items + work->depths.count++;
    for (int strip = 0, first = 0; strip < NF_FIT_STRIPS; strip++, first += LANE_COUNT) {
        lanes2 at = nf_fit_grid(strip);
        lane_mask left = lanes_less(at.x, lanes_splat(0.5f));
        lanes nearest =
            lanes_select(lanes_less(at.y, lanes_splat(0.5f)),
                         lanes_select(left, lanes_splat(below[0]), lanes_splat(below[1])),
                         lanes_select(left, lanes_splat(above[0]), lanes_splat(above[1])));
        lanes2 way = {lanes_min(at.x, 1 - at.x), lanes_min(at.y, 1 - at.y)};
        nf_fit_truth truth = nf_fit_measure(canvas, edges, cell, at);
        // At a cusp an edge can give the wrong side. A texel's is surer, if no edge can lie
        // between.
        lanes size = lanes_abs(truth.depth);
        lanes clear = size * 0.9f + lanes_abs(nearest) * (1 / canvas->texel);
        lane_mask sure = lanes_less(lanes2_dot(way, way), clear * clear) |
                         lanes_less(lanes_splat(0.99f * NF_FIT_REACH), size);
        lanes_store(depths->at + first,
                    lanes_with_sign(size, lanes_select(sure, nearest, truth.depth)));
        lanes_store(depths->slope[0] + first, truth.slope.x);
        lanes_store(depths->slope[1] + first, truth.slope.y);
    }
    work->cells[cell].depths = (uint16_t)work->depths.count;
    return true;
}

NF_INLINE void guard(nf_fitting *work, const nf_fit_surface *mix, int square, float x, float y,
                     float least, float weight)
{
    NF_PUSH(&work->guards, &(nf_fit_rule){nf_fit_shares(x, y), mix->cell, weight,
                                          copysignf(1, mix->depths->at[square]), least});
}

/// Guards the faintest place in a square.
static void hunt_in_square(nf_fitting *work, const nf_fit_surface *mix, int square)
{
    float middle = mix->depths->at[square];
    for (int strip = 0; strip < NF_FIT_STRIPS; strip++) {
        lanes2 off = nf_fit_offsets(strip), at = nf_fit_fine_grid(square, strip);
        lanes least_depth = fabsf(middle) - lanes_sqrt(lanes2_dot(off, off));
        lanes median = lanes_select(lanes_less(lanes_splat(2 * SHALLOW), least_depth),
                                    copysignf(1, middle) * nf_fit_median(mix, at), lanes_splat(1));
        if (!lanes_bits(lanes_less(median, lanes_splat(FAINT))))
            continue;
        int lane = __builtin_ctz(lanes_bits(lanes_equal(median, lanes_splat(lanes_least(median)))));
        guard(work, mix, square, at.x[lane], at.y[lane], FAINT + SLOPE * least_depth[lane],
              0.3f / NF_FIT_STRIPS);
    }
}

void NF_KERNEL(nf_fit_hunt)(nf_fitting *work, uint32_t cell)
{
    nf_fit_surface mix;
    if (!nf_fit_read(work, cell, &mix))
        return;
    size_t before = work->guards.count;
    for (int strip = 0, first = 0; strip < NF_FIT_STRIPS; strip++, first += LANE_COUNT) {
        lanes2 at = nf_fit_grid(strip);
        lanes depth = lanes_load(mix.depths->at + first), values[3], bounds[3];
        lanes side = lanes_with_sign(lanes_splat(1), depth);
        for (int c = 0; c < 3; c++) {
            lanes2 slope = nf_fit_gradient(&mix, c, at);
            values[c] = side * nf_fit_channel(&mix, c, at);
            bounds[c] = values[c] - (lanes_abs(slope.x) + lanes_abs(slope.y)) * 0.1f;
        }
        depth = lanes_abs(depth);
        lanes median = lanes_median(values[0], values[1], values[2]);
        lanes lowest = lanes_median(bounds[0], bounds[1], bounds[2]);
        unsigned weak =
            lanes_bits(lanes_less(lanes_splat(SHALLOW), depth) & lanes_less(median, depth * SLOPE));
        unsigned risky = ~weak & lanes_bits(lanes_less(lanes_splat(0.17f), depth) &
                                            lanes_less(lowest, lanes_splat(FAINT)));
        weak &= ~(unsigned)work->cells[cell].guarded >> first;
        work->cells[cell].guarded |= (uint16_t)(weak << first);
        for (; weak; weak &= weak - 1) {
            int lane = __builtin_ctz(weak);
            guard(work, &mix, first + lane, at.x[lane], at.y[lane], SLOPE * depth[lane],
                  0.1f + 1.3f * depth[lane]);
        }
        for (; risky; risky &= risky - 1)
            hunt_in_square(work, &mix, first + __builtin_ctz(risky));
    }
    if (work->guards.count > before)
        nf_fit_alert(work, cell);
}
