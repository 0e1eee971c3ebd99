// The distance from a point to a triangle, and to an oriented box. Compiles as C and as OpenCL C.
//
// Both shapes carry their own orthonormal frame, in which the distance takes a few branch-free
// steps. Nothing is divided by an area, so slivers, segments and points are as exact as the rest.
#ifndef NF_MESH_TRIANGLE_H
#define NF_MESH_TRIANGLE_H

#include "base/lanes.h"

/// Added to squared lengths before dividing by them. Shapes are scaled to a size of about 1.
#define NF_TINY_SQUARE 1e-30f

typedef struct nf_frame {
    lanes3 u, v, w; ///< Unit axes.
    lanes3 shift;   ///< Where the world's origin lies in the frame.
} nf_frame;

/// The longest edge lies on the u axis, and the apex on the v axis, so the v axis cuts the triangle
/// into two right-angled halves. w is the face's normal.
typedef struct nf_triangle {
    nf_frame frame;
    lanes height;
    lanes left, right;                 ///< The bases of the halves, at u < 0 and u > 0.
    lanes left_inverse, right_inverse; ///< 1 / hypotenuse² of each half.
} nf_triangle;

/// Centred on its frame's origin.
typedef struct nf_oriented_box {
    nf_frame frame;
    lanes3 half_size;
} nf_oriented_box;

/// z comes last, so that points that differ only in z share the other products.
NF_INLINE lanes nf_frame_coordinate(lanes3 axis, lanes shift, lanes3 point)
{
    return shift + axis.x * point.x + axis.y * point.y + axis.z * point.z;
}

NF_INLINE lanes3 nf_frame_enter(const nf_frame *frame, lanes3 point)
{
    return lanes3_make(nf_frame_coordinate(frame->u, frame->shift.x, point),
                       nf_frame_coordinate(frame->v, frame->shift.y, point),
                       nf_frame_coordinate(frame->w, frame->shift.z, point));
}

/// Turns a direction in the frame into one in the world.
NF_INLINE lanes3 nf_frame_leave(const nf_frame *frame, lanes3 direction)
{
    return lanes3_add(
        lanes3_add(lanes3_scale(frame->w, direction.z), lanes3_scale(frame->u, direction.x)),
        lanes3_scale(frame->v, direction.y));
}

/// `vector` at length 1, or `fallback` if its squared length is not above `least`.
NF_INLINE lanes3 nf_unit_or(lanes3 vector, lanes least, lanes3 fallback)
{
    lanes squared = lanes3_dot(vector, vector);
    lanes3 unit = lanes3_scale(vector, 1.0f / lanes_sqrt(lanes_max(squared, least)));
    return lanes3_select(lanes_less(least, squared), unit, fallback);
}

/// Some unit vector at right angles to a unit vector.
NF_INLINE lanes3 nf_perpendicular(lanes3 u)
{
    lanes zero = lanes_splat(0.0f);
    lanes3 other = lanes3_select(lanes_less(lanes_abs(u.z), lanes_abs(u.x)),
                                 lanes3_make(-u.y, u.x, zero), lanes3_make(zero, -u.z, u.y));
    return lanes3_scale(other, 1.0f / lanes_sqrt(lanes3_dot(other, other)));
}

/// An unshifted frame with u along `first` and v towards `second`. Either may be zero.
NF_INLINE nf_frame nf_frame_make(lanes3 first, lanes3 second)
{
    lanes tiny = lanes_splat(NF_TINY_SQUARE);
    nf_frame frame;
    frame.u = nf_unit_or(first, tiny, lanes3_splat(1.0f, 0.0f, 0.0f));
    lanes3 any = nf_perpendicular(frame.u);
    // For a sliver the first pass leaves mostly rounding error, which the second makes orthogonal.
    lanes3 v = lanes3_subtract(second, lanes3_scale(frame.u, lanes3_dot(second, frame.u)));
    v = nf_unit_or(v, tiny, any);
    v = lanes3_subtract(v, lanes3_scale(frame.u, lanes3_dot(v, frame.u)));
    frame.v = nf_unit_or(v, lanes_splat(0.25f), any);
    frame.w = lanes3_cross(frame.u, frame.v);
    frame.shift = lanes3_splat(0.0f, 0.0f, 0.0f);
    return frame;
}

NF_INLINE lanes nf_squared_between(lanes3 a, lanes3 b)
{
    lanes3 edge = lanes3_subtract(a, b);
    return lanes3_dot(edge, edge);
}

NF_INLINE nf_triangle nf_triangle_make(lanes3 a, lanes3 b, lanes3 c)
{
    // Turn the corners, keeping their order, until the longest edge runs from start to end.
    lanes ab = nf_squared_between(a, b);
    lanes bc = nf_squared_between(b, c);
    lane_mask use_bc = lanes_less(ab, bc);
    lane_mask use_ca = lanes_less(lanes_max(ab, bc), nf_squared_between(c, a));
    lanes3 start = lanes3_select(use_ca, c, lanes3_select(use_bc, b, a));
    lanes3 end = lanes3_select(use_ca, a, lanes3_select(use_bc, c, b));
    lanes3 apex = lanes3_select(use_ca, b, lanes3_select(use_bc, a, c));
    lanes3 rise = lanes3_subtract(apex, start);

    nf_triangle triangle;
    nf_frame frame = nf_frame_make(lanes3_subtract(end, start), rise);
    triangle.frame = frame;
    triangle.frame.shift = lanes3_make(-lanes3_dot(frame.u, apex), -lanes3_dot(frame.v, start),
                                       -lanes3_dot(frame.w, start));
    triangle.height = lanes_positive(lanes3_dot(frame.v, rise));
    triangle.left = lanes_positive(lanes3_dot(frame.u, rise));
    triangle.right = lanes_positive(lanes3_dot(frame.u, lanes3_subtract(end, apex)));
    lanes tall = triangle.height * triangle.height + NF_TINY_SQUARE;
    triangle.left_inverse = 1.0f / (triangle.left * triangle.left + tall);
    triangle.right_inverse = 1.0f / (triangle.right * triangle.right + tall);
    return triangle;
}

/// From the triangle's nearest point to a point, all in its frame, except that x is never
/// negative.
NF_INLINE lanes3 nf_triangle_gap(const nf_triangle *triangle, lanes3 framed)
{
    lanes zero = lanes_splat(0.0f);
    lane_mask on_left = lanes_less(framed.x, zero);
    lanes base = lanes_select(on_left, triangle->left, triangle->right);
    lanes inverse = lanes_select(on_left, triangle->left_inverse, triangle->right_inverse);

    // Project onto that half's hypotenuse, which runs from the base's end (0) to the apex (1).
    lanes past_end = lanes_abs(framed.x) - base;
    lanes along = (framed.y * triangle->height - past_end * base) * inverse;
    along = lanes_min_size(lanes_positive(along), lanes_splat(1.0f));

    // Outside the hypotenuse both parts of the gap are positive, and inside both are negative.
    // Below the base, y itself is the gap.
    lanes above = lanes_positive(framed.y - along * triangle->height);
    return lanes3_make(lanes_positive(past_end + along * base), lanes_min(above, framed.y),
                       framed.z);
}

/// In the order in which the parts become known.
NF_INLINE lanes nf_gap_squared(lanes3 gap)
{
    return gap.z * gap.z + gap.x * gap.x + gap.y * gap.y;
}

NF_INLINE lanes nf_triangle_squared(const nf_triangle *triangle, lanes3 point)
{
    lanes3 gap = nf_triangle_gap(triangle, nf_frame_enter(&triangle->frame, point));
    return nf_gap_squared(gap);
}

/// Where a point lies, seen from a shape's nearest point.
typedef struct nf_offset {
    lanes3 vector;
    lanes squared;
} nf_offset;

NF_INLINE nf_offset nf_offset_make(const nf_frame *frame, lanes3 gap, lanes3 signed_gap)
{
    nf_offset offset = {nf_frame_leave(frame, signed_gap), nf_gap_squared(gap)};
    return offset;
}

NF_INLINE nf_offset nf_triangle_offset(const nf_triangle *triangle, lanes3 point)
{
    lanes3 framed = nf_frame_enter(&triangle->frame, point);
    lanes3 gap = nf_triangle_gap(triangle, framed);
    return nf_offset_make(&triangle->frame, gap,
                          lanes3_make(lanes_with_sign(gap.x, framed.x), gap.y, gap.z));
}

/// The direction from the triangle to a point or, where that is lost in rounding, its normal.
NF_INLINE lanes3 nf_triangle_away(const nf_triangle *triangle, lanes3 point)
{
    const float on_surface = 0x1p-22f;
    return nf_unit_or(nf_triangle_offset(triangle, point).vector,
                      lanes_splat(on_surface * on_surface), triangle->frame.w);
}

/// How far a point in the box's frame is outside it along each axis.
NF_INLINE lanes3 nf_oriented_box_gap(const nf_oriented_box *box, lanes3 framed)
{
    return lanes3_make(lanes_positive(lanes_abs(framed.x) - box->half_size.x),
                       lanes_positive(lanes_abs(framed.y) - box->half_size.y),
                       lanes_positive(lanes_abs(framed.z) - box->half_size.z));
}

NF_INLINE lanes nf_oriented_box_squared(const nf_oriented_box *box, lanes3 point)
{
    lanes3 gap = nf_oriented_box_gap(box, nf_frame_enter(&box->frame, point));
    return nf_gap_squared(gap);
}

NF_INLINE nf_offset nf_oriented_box_offset(const nf_oriented_box *box, lanes3 point)
{
    lanes3 framed = nf_frame_enter(&box->frame, point);
    lanes3 gap = nf_oriented_box_gap(box, framed);
    return nf_offset_make(&box->frame, gap,
                          lanes3_make(lanes_with_sign(gap.x, framed.x),
                                      lanes_with_sign(gap.y, framed.y),
                                      lanes_with_sign(gap.z, framed.z)));
}

#endif
