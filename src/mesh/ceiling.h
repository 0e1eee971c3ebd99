// Whether a triangle, or a box of them, can be nearest anywhere in a cell. Compiles as C and as
// OpenCL C. In local units.
//
// The distance to a triangle or a box is convex, so its tangent plane at a cell's centre bounds it
// from below everywhere. The distance to any one triangle bounds the answer from above, and is
// convex too. So a candidate whose plane is above that distance at the cell's 8 corners is above it
// in the whole cell.
#ifndef NF_MESH_CEILING_H
#define NF_MESH_CEILING_H

#include "mesh/triangle.h"

/// Keeps rounding from dropping a candidate: a share of the distance, plus that of the mesh's size.
#define nf_with_slack(distance) ((distance) * (1 + 0x1p-19f) + 0x1p-19f)

typedef struct nf_cell {
    lanes3 centre, half_size;
} nf_cell;

/// What a candidate must come in under, somewhere in a cell. With slack.
typedef struct nf_ceiling {
    lanes corners[8];
    float band;
} nf_ceiling;

NF_INLINE nf_cell nf_cell_make(lanes3 low, lanes3 high)
{
    lanes3 size = lanes3_scale(lanes3_subtract(high, low), lanes_splat(0.5f));
    // Near a surface a plane's tilt is mostly rounding error. In a cell with some thickness, such
    // a plane dips below zero and its candidate is kept.
    lanes least = lanes_max(size.x, lanes_max(size.y, size.z)) / 16;
    nf_cell cell = {lanes3_add(low, size), lanes3_max(size, lanes3_make(least, least, least))};
    return cell;
}

NF_INLINE lanes nf_signed_by(int bit, lanes size)
{
    return bit ? size : -size;
}

/// The ceiling that a triangle gives at one of the cell's corners.
NF_INLINE lanes nf_ceiling_corner(const nf_triangle *triangle, const nf_cell *cell, int corner)
{
    lanes3 reach = lanes3_make(nf_signed_by(corner & 1, cell->half_size.x),
                               nf_signed_by(corner & 2, cell->half_size.y),
                               nf_signed_by(corner & 4, cell->half_size.z));
    return nf_with_slack(
        lanes_sqrt(nf_triangle_squared(triangle, lanes3_add(cell->centre, reach))));
}

/// Whether the tangent plane of a candidate, as it is seen from the cell's centre, is wholly above
/// the ceiling. Both sides are multiplied by the distance, which saves dividing the offset by it.
NF_INLINE lane_mask nf_is_above(const nf_offset *seen, const nf_cell *cell, const nf_ceiling *roof)
{
    lanes away = lanes_sqrt(seen->squared);
    lanes x = seen->vector.x * cell->half_size.x;
    lanes y = seen->vector.y * cell->half_size.y;
    lanes z = seen->vector.z * cell->half_size.z;
    lanes gaps[4];
    for (int corner = 0; corner < 4; corner++) {
        lanes fall = z - (nf_signed_by(corner & 1, x) + nf_signed_by(corner & 2, y));
        gaps[corner] =
            lanes_max(roof->corners[corner] * away + fall, roof->corners[7 - corner] * away - fall);
    }
    lanes widest = lanes_max(lanes_max(gaps[0], gaps[1]), lanes_max(gaps[2], gaps[3]));
    lane_mask above = lanes_less(widest, seen->squared);
    if (roof->band < INFINITY) {
        lanes fall = lanes_abs(x) + lanes_abs(y) + lanes_abs(z);
        above |= lanes_less(roof->band * away + fall, seen->squared);
    }
    return above;
}

#endif
