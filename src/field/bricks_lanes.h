// Looking up a sparse volume, a point in each lane: one gather from the table, then four from a
// brick, four from the clearances, or both at the edge of the band.
#ifndef NF_FIELD_BRICKS_LANES_H
#define NF_FIELD_BRICKS_LANES_H

#include "base/lanes_gather.h"
#include "field/bricks.h"

/// Values at the corners of a cube: [y + 2 z], at its low and its high x.
typedef struct nf_cube {
    lanes low[4], high[4];
} nf_cube;

NF_INLINE lanes nf_bricks_float(int_lanes a)
{
    return __builtin_convertvector(a, lanes);
}

/// The trilinear value and, unless `slope` is NULL, its gradient across the cube.
NF_INLINE lanes nf_cube_filter(const nf_cube *cube, lanes3 share, lanes3 *slope)
{
    lanes rise[4], along[4];
    for (int i = 0; i < 4; i++) {
        rise[i] = cube->high[i] - cube->low[i];
        along[i] = cube->low[i] + rise[i] * share.x;
    }
    lanes near_rise = along[1] - along[0], far_rise = along[3] - along[2];
    lanes near = along[0] + near_rise * share.y, far = along[2] + far_rise * share.y;
    if (slope) {
        lanes near_x = rise[0] + (rise[1] - rise[0]) * share.y;
        lanes far_x = rise[2] + (rise[3] - rise[2]) * share.y;
        *slope = lanes3_make(near_x + (far_x - near_x) * share.z,
                             near_rise + (far_rise - near_rise) * share.z, far - near);
    }
    return near + (far - near) * share.z;
}

/// The distance in voxels at `within`, from 0 to 7, of each lane's brick.
NF_INLINE lanes nf_bricks_near(const nf_bricks *volume, int_lanes brick, lanes3 within,
                               lanes3 *slope)
{
    lanes most = lanes_splat(NF_BRICK_SPAN - 1);
    lanes3 texel =
        lanes3_make(lanes_min(lanes_floor(within.x), most), lanes_min(lanes_floor(within.y), most),
                    lanes_min(lanes_floor(within.z), most));
    lanes offset = (texel.z * NF_BRICK_SIDE + texel.y) * NF_BRICK_SIDE + texel.x;
    int_lanes first = brick * NF_BRICK_BYTES + __builtin_convertvector(offset, int_lanes);
    nf_cube cube;
    for (size_t i = 0; i < 4; i++) {
        size_t row = (i / 2 * NF_BRICK_SIDE + i % 2) * NF_BRICK_SIDE;
        int_lanes pair = int_lanes_gather(volume->arrays.texels + row, first);
        cube.low[i] = nf_bricks_float(pair & UINT8_MAX);
        cube.high[i] = nf_bricks_float(pair >> 8 & UINT8_MAX);
    }
    float step = -volume->info.span / UINT8_MAX;
    lanes value = nf_cube_filter(&cube, lanes3_subtract(within, texel), slope);
    if (slope)
        *slope = lanes3_scale(*slope, lanes_splat(step));
    return value * step + volume->info.span / 2;
}

/// The clearance in voxels. `slope` gets only its direction, as a unit vector or zeros.
NF_INLINE lanes nf_bricks_far(const nf_bricks *volume, const int_lanes cell[3], lanes3 within,
                              lanes3 *slope)
{
    int row = volume->info.cells[0] + 1, slice = row * (volume->info.cells[1] + 1);
    int_lanes first = (cell[2] * slice + cell[1] * row + cell[0]) * (int)sizeof(int16_t);
    nf_cube cube;
    for (int i = 0; i < 4; i++) {
        int_lanes pair =
            int_lanes_gather(volume->arrays.clearances + (i / 2 * slice + i % 2 * row), first);
        cube.low[i] = nf_bricks_float(((pair & UINT16_MAX) ^ 0x8000) - 0x8000);
        cube.high[i] = nf_bricks_float(pair >> 16);
    }
    lanes3 share = lanes3_scale(within, lanes_splat(1.0f / NF_BRICK_SPAN));
    lanes value = nf_cube_filter(&cube, share, slope);
    if (slope) {
        lanes length = lanes_max(lanes_sqrt(lanes3_dot(*slope, *slope)), lanes_splat(1e-6f));
        *slope = lanes3_scale(*slope, 1 / length);
    }
    return value * (1.0f / NF_CLEARANCE_STEPS);
}

/// As nf_bricks_lookup, for points among the samples.
NF_INLINE lanes nf_bricks_lookup_within(const nf_bricks *volume, lanes3 at, lanes3 *slope)
{
    const int *cells = volume->info.cells;
    lanes along[3] = {at.x, at.y, at.z};
    int_lanes cell[3];
    for (int axis = 0; axis < 3; axis++) {
        lanes whole = lanes_min(lanes_floor(along[axis] * (1.0f / NF_BRICK_SPAN)),
                                lanes_splat((float)(cells[axis] - 1)));
        cell[axis] = __builtin_convertvector(whole, int_lanes);
        along[axis] = lanes_positive(along[axis] - whole * NF_BRICK_SPAN);
    }
    lanes3 within = lanes3_make(along[0], along[1], along[2]);
    int_lanes index = (cell[2] * cells[1] + cell[1]) * cells[0] + cell[0];
    int_lanes entry = int_lanes_gather(volume->arrays.table, index * (int)sizeof(int32_t));

    lanes band = lanes_splat(volume->info.band), number = nf_bricks_float(entry);
    lanes value = lanes_select(lanes_equal(number, lanes_splat(NF_BRICK_INSIDE)), -band, band);
    lane_mask has_brick = lanes_less_equal(lanes_splat(0), number);
    if (slope)
        *slope = lanes3_splat(0, 0, 0);
    if (lanes_bits(has_brick)) {
        int_lanes brick = int_lanes_select(has_brick, entry, int_lanes_splat(0));
        value = lanes_select(has_brick, nf_bricks_near(volume, brick, within, slope), value);
    }
    lane_mask is_far = lanes_less_equal(band, lanes_abs(value));
    if (!lanes_bits(is_far))
        return value;
    lanes3 away;
    lanes clearance = lanes_max(nf_bricks_far(volume, cell, within, slope ? &away : NULL), band);
    if (slope)
        *slope = lanes3_select(is_far, lanes3_scale(away, lanes_with_sign(lanes_splat(1), value)),
                               *slope);
    return lanes_select(is_far, lanes_with_sign(clearance, value), value);
}

/// One component of the gradient beyond the samples. `reach` is as in nf_bricks_lookup.
NF_INLINE lanes nf_bricks_slope_beyond(lanes beyond, lanes slope, lanes value, lanes reach,
                                       float margin)
{
    lanes along = lanes_select(lanes_less(lanes_splat(0), value), slope * value / reach, slope);
    return lanes_select(lanes_equal(beyond, lanes_splat(0)), along,
                        lanes_with_sign(lanes_abs(beyond) + margin, beyond) / reach);
}

/// The distance in voxels at points of the volume's lattice, each coordinate within 1e18. Unless
/// `slope` is NULL, it gets the gradient. Beyond the samples it continues as a grid does.
NF_INLINE lanes nf_bricks_lookup(const nf_bricks *volume, lanes3 at, lanes3 *slope)
{
    const float *last = volume->last;
    lanes3 nearest =
        lanes3_min(lanes3_max(at, lanes3_splat(0, 0, 0)), lanes3_splat(last[0], last[1], last[2]));
    lanes value = nf_bricks_lookup_within(volume, nearest, slope);
    lanes3 beyond = lanes3_subtract(at, nearest);
    lanes walk = lanes_abs(beyond.x) + lanes_abs(beyond.y) + lanes_abs(beyond.z);
    lane_mask is_beyond = lanes_less(lanes_splat(0), walk);
    if (!lanes_bits(is_beyond))
        return value;

    float margin = volume->info.margin;
    lanes outside = lanes_positive(value);
    lanes squared = outside * outside + lanes3_dot(beyond, beyond) + walk * (2 * margin);
    lanes reach = lanes_sqrt(lanes_max(squared, lanes_splat(1e-12f)));
    if (slope) {
        lanes3 extended =
            lanes3_make(nf_bricks_slope_beyond(beyond.x, slope->x, value, reach, margin),
                        nf_bricks_slope_beyond(beyond.y, slope->y, value, reach, margin),
                        nf_bricks_slope_beyond(beyond.z, slope->z, value, reach, margin));
        *slope = lanes3_select(is_beyond, extended, *slope);
    }
    return lanes_select(is_beyond, reach + (value - outside), value);
}

#endif
