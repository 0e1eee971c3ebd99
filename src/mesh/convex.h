// Convex polygons in space, and cutting them with planes.
#ifndef NF_MESH_CONVEX_H
#define NF_MESH_CONVEX_H

#include "base/list.h"
#include "base/vector.h"

/// A cut adds at most one corner, so keep a polygon below this before cutting it.
#define NF_MOST_CORNERS 12

typedef struct nf_convex {
    int count;                        ///< Below 3 if nothing is left.
    nf_point at[NF_MOST_CORNERS + 1]; ///< The last is spare.
} nf_convex;

void nf_convex_start(nf_convex *shape, const nf_corners *triangle);

/// The parts on or below the height 0, and on or above it, given each corner's height.
void nf_convex_split(const nf_convex *shape, const double *heights, nf_convex halves[2]);

/// The same for the heights over a plane.
void nf_convex_halve(const nf_convex *shape, const nf_plane *plane, nf_convex halves[2]);

/// Keeps the part on or below the plane.
void nf_convex_cut(nf_convex *shape, const nf_plane *plane);

/// The least and greatest height of the corners.
nf_interval nf_convex_heights(const nf_convex *shape, const nf_plane *plane);

/// The mean of the corners.
nf_point nf_convex_centre(const nf_convex *shape);

double nf_convex_area(const nf_convex *shape);

/// Appends the polygon as a fan of nf_corners.
void nf_convex_push(const nf_convex *shape, nf_list *triangles);

#endif
