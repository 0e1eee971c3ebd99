#include "base/geometry.h"
#include "base/lanes.h"
#include "render/flow.h"

/// How far a particle's move is felt, as a share of the grid's longer side.
#define SOFTNESS 0.08f

void NF_KERNEL(nf_find_flow)(const nf_matching *matching, const nf_blend *blend, int row,
                             nf_flow *flow)
{
    const int *size = blend->size;
    float unit = 1 / (SOFTNESS * (float)nf_max_int(size[0], size[1]));
    float place_y = (float)(row * size[1]) / (NF_FLOW_SIDE - 1);
    for (int column = 0; column < NF_FLOW_SIDE; column += LANE_COUNT) {
        lanes place_x = lanes_count(column) * ((float)size[0] / (NF_FLOW_SIDE - 1));
        lanes weights = lanes_splat(1e-30f), along_x = lanes_splat(0), along_y = along_x;
        for (int i = 0; matching->moves && i < NF_PARTICLES; i++) {
            const float *from = matching->from[i], *to = matching->to[i];
            float move_x = to[0] - from[0], move_y = to[1] - from[1];
            lanes x = (place_x - (from[0] + blend->share * move_x)) * unit;
            float y = (place_y - (from[1] + blend->share * move_y)) * unit;
            lanes near = 1 / (x * x + (y * y + 1));
            lanes weight = near * near * near;
            weights += weight;
            along_x += weight * move_x;
            along_y += weight * move_y;
        }
        lanes_store(&flow->moves[0][row][column], along_x / weights);
        lanes_store(&flow->moves[1][row][column], along_y / weights);
    }
}

/// The values at `index` and after it, mixed.
NF_INLINE lanes read_between(const float *values, int_lanes index, lanes share)
{
    lanes low = share, high = share;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        low[lane] = values[index[lane]];
        high[lane] = values[index[lane] + 1];
    }
    return low + (high - low) * share;
}

/// The sample before each position, of `count`, and how far past it the position is.
NF_INLINE int_lanes locate(lanes at, int count, lanes *share)
{
    lanes within = lanes_min(lanes_positive(at), lanes_splat((float)count - 1));
    int_lanes low = lanes_to_ints(lanes_min(within, lanes_splat((float)count - 2)));
    *share = within - lanes_from_ints(low);
    return low;
}

NF_INLINE lanes read_grid(const nf_blend *blend, int end, lanes x, lanes y)
{
    int width = blend->size[0], height = blend->size[1];
    lanes across, down;
    int_lanes index = locate(y, height, &down) * width + locate(x, width, &across);
    lanes upper = read_between(blend->ends[end], index, across);
    lanes value = upper + (read_between(blend->ends[end] + width, index, across) - upper) * down;
    if (!blend->is_distance)
        return value;
    lanes beyond =
        lanes_max(lanes_max(-x, x - (float)(width - 1)), lanes_max(-y, y - (float)(height - 1)));
    return value + lanes_positive(beyond);
}

void NF_KERNEL(nf_blend_row)(const nf_blend *blend, const nf_flow *flow, int row, float *values)
{
    float moves[2][NF_FLOW_SIDE];
    float place_y = (float)(row * (NF_FLOW_SIDE - 1)) / (float)blend->size[1];
    int above = (int)place_y;
    for (int axis = 0; axis < 2; axis++) {
        const float *upper = flow->moves[axis][above], *lower = flow->moves[axis][above + 1];
        for (int i = 0; i < NF_FLOW_SIDE; i++)
            moves[axis][i] = upper[i] + (lower[i] - upper[i]) * (place_y - (float)above);
    }
    int width = blend->size[0];
    float gone = blend->share, left = 1 - gone;
    for (int first = 0; first < width; first += LANE_COUNT) {
        lanes x = lanes_count(first), y = lanes_splat((float)row), across;
        int_lanes place = locate(x * ((NF_FLOW_SIDE - 1) / (float)width), NF_FLOW_SIDE, &across);
        lanes move_x = read_between(moves[0], place, across);
        lanes move_y = read_between(moves[1], place, across);
        lanes mixed = left * read_grid(blend, 0, x - gone * move_x, y - gone * move_y) +
                      gone * read_grid(blend, 1, x + left * move_x, y + left * move_y);
        memcpy(values + first, &mixed, nf_min_int(width - first, LANE_COUNT) * sizeof *values);
    }
}
