// Finding the triangles near a shape, or near the path of a moving one.
#ifndef NF_MESH_SWEEP_H
#define NF_MESH_SWEEP_H

#include "mesh/surface.h"

/// A box at any angle.
typedef struct nf_sleeve {
    float axes[3][3]; ///< Of length 1. The box is longest along the first.
    float centre[3], half_size[3];
} nf_sleeve;

/// An axis-aligned box and how far it moves, in local units. Must be finite.
typedef struct nf_sweep {
    float min[3], max[3];
    float motion[3];
    /// NULL, or a box that holds all that matters of the sweep. Slanted slivers and large triangles
    /// fill little of their axis-aligned boxes, and this passes most of them by.
    const nf_sleeve *sleeve;
    const bool *is_done; ///< NULL, or a flag by which the visitor ends the search.
} nf_sweep;

typedef void nf_triangle_fn(void *data, const nf_surface *surface, size_t triangle);

/// Visits, in order, each triangle that the sweep touches, and some that it only passes near.
NF_DECLARE_KERNEL(void, nf_visit_sweep, const nf_surface *surface, const nf_sweep *sweep,
                  nf_triangle_fn *visit, void *data);

/// A point or a flat convex polygon in world units, grown by `margin`, and how far it moves.
typedef struct nf_swept_shape {
    const nf_point *corners;
    int count;
    double margin;
    nf_point motion;
} nf_swept_shape;

/// The same for such a shape.
void nf_visit_near(const nf_surface *surface, nf_swept_shape shape, nf_triangle_fn *visit,
                   void *data);

#endif
