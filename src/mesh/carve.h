// Cutting a flat shape into convex pieces along the lines where a surface meets it, and keeping
// some.
#ifndef NF_MESH_CARVE_H
#define NF_MESH_CARVE_H

#include "mesh/convex.h"
#include "mesh/probe.h"

/// A triangle of what stays, or of the mortar where something went.
typedef struct nf_offcut {
    nf_corners corners;
    bool is_mortar;
} nf_offcut;

typedef bool nf_keep_fn(const void *data, nf_point centre);

/// For one thread, and one shape after another.
typedef struct nf_carver {
    const nf_surface *surface;
    const uint32_t *convex_parts; ///< For each triangle, as in losses.h. Only nf_carve needs them.
    double contact;
    nf_list *products; ///< nf_offcut
    nf_sounding fix;   ///< The latest. The nearer that it is to the next shape, the quicker.

    /// Shapes are cut in a frame in which they lie level, at the height 0.
    nf_point origin, axes[3];
    bool is_lid;

    nf_keep_fn *keeps; ///< NULL, or what judges pieces in place of their burial.
    const void *keeps_data;
    nf_list neighbours; ///< The triangles that come near the shape.
    nf_list lines[3];   ///< nf_line: a stack of those in each piece on the way to the present one.
    bool is_faced;      ///< Some neighbour may lie against the shape, facing it.
} nf_carver;

nf_carver nf_carver_make(const nf_surface *surface, nf_list *products, nf_arena *scratch);

/// Sets the frame, for pieces of this triangle.
void nf_carver_turn_to(nf_carver *carver, const nf_corners *triangle);

/// Whether memory has lasted.
bool nf_carver_is_sound(const nf_carver *carver);

/// Removes what is buried of a piece of one of a closed surface's own triangles: what has solid on
/// both sides, or is a lid with solid on neither. Returns true if all of it stays. Else it has put
/// out the parts of it that do.
bool nf_carve(nf_carver *carver, const nf_convex *shape);

/// Joins the results for the two halves of a shape into one such result.
bool nf_carver_join(const nf_carver *carver, const nf_convex halves[2], const bool stays[2]);

/// Cuts a triangle where those of a surface come within `contact` of it, and appends, as
/// nf_corners, the pieces whose centres `keeps` accepts. One that very many meet stays whole.
bool nf_trim(const nf_surface *surface, const nf_corners *triangle, double contact,
             nf_keep_fn *keeps, const void *data, nf_list *pieces);

#endif
