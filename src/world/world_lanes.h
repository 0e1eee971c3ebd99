// portable/instance.h on the processor.
#ifndef NF_WORLD_WORLD_LANES_H
#define NF_WORLD_WORLD_LANES_H

#include "field/bricks_lanes.h"
#include "world/world.h"

typedef const nf_world_slot *nf_record;

#include "portable/instance.h"

_Static_assert(sizeof(nf_instance_record) == NF_RECORD_WORDS * sizeof(float), "it is all floats");

NF_INLINE float nf_read_word(nf_record record, int word)
{
    float value;
    memcpy(&value, (const char *)&record->record + (size_t)word * sizeof value, sizeof value);
    return value;
}

NF_INLINE nf_brick_store nf_store_of(nf_record record)
{
    return record->volume;
}

NF_INLINE lanes3 lanes3_from(nf_point point, nf_point origin)
{
    return lanes3_splat((float)(point.at[0] - origin.at[0]), (float)(point.at[1] - origin.at[1]),
                        (float)(point.at[2] - origin.at[2]));
}

NF_INLINE void lanes3_set(lanes3 *all, int lane, const double point[3], nf_point origin)
{
    all->x[lane] = (float)(point[0] - origin.at[0]);
    all->y[lane] = (float)(point[1] - origin.at[1]);
    all->z[lane] = (float)(point[2] - origin.at[2]);
}

NF_INLINE bool nf_same_point(nf_point a, nf_point b)
{
    return a.at[0] == b.at[0] && a.at[1] == b.at[1] && a.at[2] == b.at[2];
}

/// An instance, for places that are measured from `origin`.
NF_INLINE nf_placed nf_placed_from(const nf_world_slot *slot, nf_point origin)
{
    nf_placed placed = nf_instance_of(slot);
    placed.centre = lanes3_from(slot->centre, origin);
    return placed;
}

typedef struct nf_lanes_box {
    lanes3 centre, reach;
} nf_lanes_box;

/// A node's box, likewise.
NF_INLINE nf_lanes_box nf_node_from(const nf_tree_node *node, nf_point origin)
{
    float centre[3], reach[3];
    nf_box_to_floats(&node->box, origin, centre, reach);
    return (nf_lanes_box){lanes3_splat(centre[0], centre[1], centre[2]),
                          lanes3_splat(reach[0], reach[1], reach[2])};
}

/// Rays that are cast together.
typedef struct nf_ray_packet {
    nf_point from; ///< What `origin` is measured from.
    lanes3 origin, direction;
    lanes radius;
    lanes travel; ///< How far each may go, or -1 in a lane without a ray. Afterwards, how far it
                  ///< went.
    int_lanes instance; ///< These two are set for a hit. For a miss, the instance is -1.
    lanes3 normal;
    int tried; ///< Counts the instances that were marched.
} nf_ray_packet;

void NF_KERNEL(nf_cast_packet)(const nf_world *world, nf_ray_packet *rays);

#endif
