// The depths of a heap of solids: boxes in which the winding number is above 0 throughout. Whatever
// lies in them is buried, however it crosses there, so only the outside of a heap needs cutting.
#ifndef NF_MESH_DEPTHS_H
#define NF_MESH_DEPTHS_H

#include "mesh/probe.h"

/// A box in a binary tree. A leaf that is not deep may hold anything.
typedef struct nf_zone {
    bool is_deep;
    int axis;        ///< Across which it is halved, or -1 for a leaf.
    double middle;   ///< Where. The lower half is the next zone.
    size_t to_upper; ///< How much further on the upper half is.
    nf_sounding fix; ///< Within it.
} nf_zone;

/// Appends the zones of a closed surface, the root first. That is all, if it is no heap.
/// `convex_parts` has one for each triangle, as in losses.h.
bool nf_find_depths(const nf_surface *surface, const uint32_t *convex_parts, const nf_host *host,
                    nf_list *zones);

#endif
