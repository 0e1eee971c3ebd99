// From a net to the arrays that users get.
#ifndef NF_SURFACE_SHADING_H
#define NF_SURFACE_SHADING_H

#include "surface/net.h"
#include "surface/signs.h"

/// Fills in the counts and arrays of `surface`, which has its origin, and lives in `store`. The
/// net's triangles are used up.
bool nf_shade_net(const nf_net *net, const nf_signs *signs, const nf_extract_options *options,
                  nf_isosurface *surface, nf_arena *store, nf_arena *scratch);

/// Moves apart any positions that fall in one cube of side `grain`, so that a reader that merges
/// vertices by position merges none.
bool nf_part_positions(float *positions, size_t count, double grain, nf_arena *scratch);

#endif
