// A repaired mesh as a field: the least of the distance to its solids and to its shells.
#ifndef NF_MESH_VIEW_H
#define NF_MESH_VIEW_H

#include "mesh/distance.h"
#include "mesh/repair.h"

/// A surface, grown by `radius` on both sides.
typedef struct nf_layer {
    nf_shortlist list;
    double radius;
} nf_layer;

/// A whole mesh, or a restriction of one, or one fitted to a grid.
typedef struct nf_mesh_view {
    nf_field field;
    const nf_repaired *mesh;
    double thickness; ///< Of its sheets, or negative to follow the cells.
    /// The skin, if there is one, which takes its signs from the hull; the sheets; thin walls'
    /// cores.
    nf_layer layers[3];
    int layer_count;
} nf_mesh_view;

/// Sets the view's layers from its mesh and thickness, for cells of this size.
void nf_mesh_view_layer(nf_mesh_view *view, double cell);

/// Whether the view's sheets were given a thickness that cells of this size would lose.
bool nf_mesh_view_loses_sheets(const nf_mesh_view *view, double cell);

/// The surface that gives a layer its signs, or NULL.
const nf_surface *nf_mesh_view_hull(const nf_mesh_view *view, int layer);

/// A view's field methods.
bool nf_mesh_sample(const nf_field *field, nf_batch batch, nf_arena *scratch);
bool nf_mesh_sample_outside(const nf_field *field, nf_batch batch, nf_arena *scratch);
bool nf_mesh_fill(const nf_field *field, const nf_block *block, nf_arena *scratch);
bool nf_mesh_bound(const nf_field *field, const nf_box *box, nf_interval *values,
                   nf_arena *scratch);
const nf_field *nf_mesh_restrict(const nf_field *field, const nf_box *box, nf_need need,
                                 nf_arena *scratch);
const nf_field *nf_mesh_fit(const nf_field *field, double cell, bool keep_thin, const nf_host *host,
                            nf_arena *store);

#endif
