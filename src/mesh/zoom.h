// Precision for a box that is tiny beside the mesh: a corner of a level, or part of a huge grid.
#ifndef NF_MESH_ZOOM_H
#define NF_MESH_ZOOM_H

#include "mesh/distance.h"

/// Whether floats in the surface's own units cannot meet `tolerance`, in world units.
bool nf_needs_zoom(const nf_surface *surface, double tolerance);

/// If so, makes the list one over a new surface in `scratch`: its candidates, cut down to the part
/// near the box.
bool nf_zoom(nf_shortlist *list, const nf_box *box, double tolerance, nf_arena *scratch);

#endif
