// Placing a vertex where the planes of a loop's crossings meet: Ju, Losasso, Schaefer and Warren's
// dual contouring, with Kobbelt's way to tell a crease from a corner.
#ifndef NF_SURFACE_FIT_H
#define NF_SURFACE_FIT_H

#include "surface/crossings.h"

typedef struct nf_fitted {
    nf_point point;
    /// A tip may poke into cells that have no corner inside, so a vertex may leave its cell. Check
    /// that such a point is on the surface, and else take `fallback`.
    bool has_strayed;
    nf_point fallback;
    bool is_smooth;  ///< All the normals are close to their mean,
    nf_point normal; ///< which is this.
} nf_fitted;

/// How far a vertex may lie from its crossings, in cells.
static inline double nf_vertex_reach(int dimension)
{
    return dimension == 2 ? 12 : 4;
}

/// All in local coordinates. `cell` is the lowest corner.
nf_fitted nf_fit_vertex(const nf_crossing *const *loop, int count, const int cell[3],
                        int dimension);

#endif
