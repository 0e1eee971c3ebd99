// What an asset is made of.
#ifndef NF_IO_ASSET_H
#define NF_IO_ASSET_H

#include "io/mesh/model.h"

struct nf_asset {
    nf_arena store; ///< Holds this struct too.
    nf_model model;
    nf_asset_info info;
    nf_mesh_options mesh;
    nf_bake_options grid;
    nf_cutouts cutouts;
    bool is_painted; ///< Whether nf_asset_paints for any mesh that is in use.
};

/// Whether the mesh's material may hide some of it.
bool nf_asset_paints(const nf_asset *asset, const nf_model_mesh *mesh);

/// The box around the corners of indexed triangles.
nf_box nf_triangles_bounds(nf_triangles triangles);

#endif
