// Probing a cell of a fit. It is cut into 4 x 4 squares, with a probe in the middle of each. A
// square that may hold a fault is cut up in the same way once more. For *_simd.c files.
#ifndef NF_OUTLINE_FIT_PROBE_H
#define NF_OUTLINE_FIT_PROBE_H

#include "outline/fit.h"
#include "outline/nearest.h"

enum { NF_FIT_STRIPS = NF_FIT_PROBES / LANE_COUNT };

/// True distances are known up to this. Every coarse probe has a texel that is nearer.
#define NF_FIT_REACH 0.55f

/// A cell's channels, as bilinear functions of x and y from 0 to 1, and its true distances.
typedef struct nf_fit_surface {
    uint32_t cell;
    quad first, along_x, along_y, twist;
    const nf_fit_depths *depths;
} nf_fit_surface;

/// The true distance at some places, which is positive outside, and its gradient.
typedef struct nf_fit_truth {
    lanes depth;
    lanes2 slope;
} nf_fit_truth;

/// The coarse probes, from 0 to 1.
NF_INLINE lanes2 nf_fit_grid(int strip)
{
    int_lanes index = int_lanes_count() + strip * LANE_COUNT;
    return (lanes2){lanes_from_ints(index & 3) / 4 + 0.125f,
                    lanes_from_ints(index >> 2) / 4 + 0.125f};
}

/// From the middle of a square to its fine probes.
NF_INLINE lanes2 nf_fit_offsets(int strip)
{
    return (lanes2){(nf_fit_grid(strip).x - 0.5f) / 4, (nf_fit_grid(strip).y - 0.5f) / 4};
}

NF_INLINE lanes2 nf_fit_fine_grid(int square, int strip)
{
    return (lanes2){(float)(square & 3) / 4 + 0.125f + nf_fit_offsets(strip).x,
                    (float)(square >> 2) / 4 + 0.125f + nf_fit_offsets(strip).y};
}

NF_INLINE lanes nf_fit_channel(const nf_fit_surface *mix, int c, lanes2 at)
{
    return mix->first[c] + at.x * mix->along_x[c] + at.y * (mix->along_y[c] + at.x * mix->twist[c]);
}

NF_INLINE lanes2 nf_fit_gradient(const nf_fit_surface *mix, int c, lanes2 at)
{
    return (lanes2){mix->along_x[c] + at.y * mix->twist[c], mix->along_y[c] + at.x * mix->twist[c]};
}

NF_INLINE lanes nf_fit_median(const nf_fit_surface *mix, lanes2 at)
{
    return lanes_median(nf_fit_channel(mix, 0, at), nf_fit_channel(mix, 1, at),
                        nf_fit_channel(mix, 2, at));
}

/// Lists the edges within reach of a square in `canvas->found`, and returns how many. `x` and `y`
/// are its lower left corner in the cell.
NF_INLINE size_t nf_fit_find_edges(const nf_canvas *canvas, uint32_t cell, float x, float y,
                                   float side)
{
    uint32_t column = cell % (uint32_t)canvas->stride, row = cell / (uint32_t)canvas->stride;
    float left = canvas->at[0][column] + (x - NF_FIT_REACH) * canvas->texel;
    float bottom = canvas->at[1][row] + (y - NF_FIT_REACH) * canvas->texel;
    float across = (side + 2 * NF_FIT_REACH) * canvas->texel;
    nf_rectangle box = {left, bottom, left + across, bottom + across};
    return NF_KERNEL(nf_boxes_find)(&canvas->outline->boxes, &box, canvas->found);
}

/// Measures places in a cell against the edges found. Out of reach, they have no side or slope.
NF_INLINE nf_fit_truth nf_fit_measure(const nf_canvas *canvas, size_t edges, uint32_t cell,
                                      lanes2 at)
{
    uint32_t column = cell % (uint32_t)canvas->stride, row = cell / (uint32_t)canvas->stride;
    lanes2 point = {canvas->at[0][column] + at.x * canvas->texel,
                    canvas->at[1][row] + at.y * canvas->texel};
    lanes2 offset = {lanes_splat(0), lanes_splat(0)};
    lanes side = lanes_splat(0);
    lanes least = lanes_splat(NF_FIT_REACH * NF_FIT_REACH * canvas->texel * canvas->texel);
    for (size_t i = 0; i < edges; i++) {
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
        offset = lanes2_select(lanes_less(rank, least), foot.offset, offset);
        least = lanes_min_size(rank, least);
    }
    lanes length = lanes_with_sign(lanes_sqrt(least) + 1e-20f, side), scale = 1 / length;
    return (nf_fit_truth){length * (1 / canvas->texel), {offset.x * scale, offset.y * scale}};
}

/// Adds a cell's entry to `work->depths`.
bool NF_KERNEL(nf_fit_measure_cell)(nf_fitting *work, uint32_t cell);

NF_INLINE bool nf_fit_read(nf_fitting *work, uint32_t cell, nf_fit_surface *mix)
{
    if (!work->cells[cell].depths && !NF_KERNEL(nf_fit_measure_cell)(work, cell))
        return false;
    const quad *below = work->texels + cell, *above = below + work->stride;
    *mix =
        (nf_fit_surface){cell,
                         below[0],
                         below[1] - below[0],
                         above[0] - below[0],
                         above[1] - above[0] - below[1] + below[0],
                         (const nf_fit_depths *)work->depths.items + work->cells[cell].depths - 1};
    return true;
}

#endif
