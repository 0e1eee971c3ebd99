// Baking one shape into several grids, such as the levels of a mip chain, or block by block.
#ifndef NF_FIELD_BAKE_H
#define NF_FIELD_BAKE_H

#include "base/arena.h"
#include "base/isa.h"
#include "field/device.h"
#include "field/space.h"

#include <nearfield/bake.h>

typedef struct nf_bake_source {
    const nf_field *field;    ///< See nf_field_fit.
    nf_conversion conversion; ///< From the field's space to the grids'.
} nf_bake_source;

/// Settles the shape for the grid of `info`. The source lives in `store`, which takes any error.
bool nf_bake_prepare(const nf_field *field, const nf_bake_options *options,
                     const nf_grid_info *info, nf_arena *store, nf_bake_source *source);

/// As nf_bake_slabs, for any valid grid of the same dimension and space as that one.
bool nf_bake_source_slabs(const nf_bake_source *source, const nf_grid_info *info,
                          nf_slab_fn *receive, void *user, const nf_host *host, nf_error *error);

/// A grid, cut into blocks.
typedef struct nf_baking {
    nf_bake_job job;
    nf_isa isa;
    bool fills_in_parts;
    int block_size[3];
    size_t blocks[3]; ///< Along each axis. The blocks that share a z form a layer.
} nf_baking;

/// Borrows `info` and the source's field.
bool nf_baking_begin(nf_baking *bake, const nf_bake_source *source, const nf_grid_info *info,
                     nf_error *error);

/// Bakes the block with this index, x running fastest, and sets `block` to its place. Returns its
/// texels, in `scratch` and laid out as a grid of its size, or NULL.
const unsigned char *nf_baking_block(const nf_baking *bake, size_t index, nf_block *block,
                                     nf_arena *scratch);

/// The same, into its place among the grid's texels, of which `texels` starts at this layer.
bool nf_baking_fill(const nf_baking *bake, size_t index, void *texels, size_t first_layer,
                    nf_arena *scratch);

#endif
