// Vectors, triangles and planes in space, in double precision.
#ifndef NF_BASE_VECTOR_H
#define NF_BASE_VECTOR_H

#include "base/geometry.h"

static inline nf_point nf_minus(nf_point a, nf_point b)
{
    return (nf_point){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

/// from + amount * direction
static inline nf_point nf_step(nf_point from, nf_point direction, double amount)
{
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] += amount * direction.at[axis];
    return from;
}

static inline nf_point nf_between(nf_point from, nf_point to, double share)
{
    return nf_step(from, nf_minus(to, from), share);
}

static inline double nf_dot(nf_point a, nf_point b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline nf_point nf_cross(nf_point a, nf_point b)
{
    return (nf_point){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                       a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double nf_length(nf_point a)
{
    return sqrt(nf_dot(a, a));
}

/// Zero stays zero.
static inline nf_point nf_unit(nf_point a)
{
    double length = nf_length(a);
    return nf_step((nf_point){{0}}, a, length > 0 ? 1 / length : 0);
}

typedef struct nf_corners {
    nf_point at[3];
} nf_corners;

/// The normal, as long as the triangle's area.
static inline nf_point nf_area_vector(const nf_corners *triangle)
{
    const nf_point *at = triangle->at;
    return nf_step((nf_point){{0}}, nf_cross(nf_minus(at[1], at[0]), nf_minus(at[2], at[0])), 0.5);
}

static inline double nf_area(const nf_corners *triangle)
{
    return nf_length(nf_area_vector(triangle));
}

/// The point with these weights on the second and third corners.
static inline nf_point nf_within(const nf_corners *triangle, double second, double third)
{
    const nf_point *at = triangle->at;
    return nf_step(nf_between(at[0], at[1], second), nf_minus(at[2], at[0]), third);
}

static inline nf_box nf_corners_box(const nf_corners *triangle)
{
    nf_box box = NF_EMPTY_BOX;
    for (int corner = 0; corner < 3; corner++)
        nf_box_include(&box, triangle->at[corner]);
    return box;
}

typedef struct nf_plane {
    nf_point point;
    nf_point normal; ///< Of length 1.
} nf_plane;

static inline double nf_height(const nf_plane *plane, nf_point point)
{
    return nf_dot(plane->normal, nf_minus(point, plane->point));
}

static inline nf_plane nf_plane_of(const nf_corners *triangle)
{
    return (nf_plane){triangle->at[0], nf_unit(nf_area_vector(triangle))};
}

static inline nf_plane nf_plane_reversed(nf_plane plane)
{
    return (nf_plane){plane.point, nf_minus((nf_point){{0}}, plane.normal)};
}

/// The plane through an edge of a flat shape with this normal, facing away from the shape.
static inline nf_plane nf_edge_plane(nf_point from, nf_point to, nf_point normal)
{
    return (nf_plane){from, nf_unit(nf_cross(nf_minus(to, from), normal))};
}

#endif
