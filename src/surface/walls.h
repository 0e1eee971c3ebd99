// Walls that are thinner than a cell, and so may fall between the samples.
#ifndef NF_SURFACE_WALLS_H
#define NF_SURFACE_WALLS_H

#include "surface/crossings.h"
#include "surface/net.h"

/// If the options leave the cells open, sets a resolution at which the field has no thin walls to
/// speak of, where there is one within reason.
bool nf_resolve_walls(const nf_field *field, nf_extract_options *options, nf_error *error);

/// Walls were thickened so that the samples would find them. Moves a block's vertices from there
/// back to the true surface.
bool nf_restore_walls(const nf_cell_block *block, const nf_net *net, nf_arena *scratch);

#endif
