// Reading the global field, a point in each lane.
#ifndef NF_WORLD_CLIPMAPS_LANES_H
#define NF_WORLD_CLIPMAPS_LANES_H

#include "world/clipmaps.h"
#include "world/world_lanes.h"

/// The filtered distance, and the level that gave it: one past the last where none holds the place.
typedef struct nf_global_reading {
    lanes distance, level;
} nf_global_reading;

/// What places are measured from.
NF_INLINE nf_point nf_clipmaps_origin(const nf_clipmaps *clipmaps)
{
    return nf_box_centre(&clipmaps->levels[0].view.layout.bounds);
}

nf_global_reading NF_KERNEL(nf_read_clipmaps)(const nf_clipmaps *clipmaps, lanes3 place);

#endif
