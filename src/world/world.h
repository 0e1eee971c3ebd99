// What a world is made of.
#ifndef NF_WORLD_WORLD_H
#define NF_WORLD_WORLD_H

#include "field/bricks.h"
#include "world/tree.h"

#include <float.h>
#include <nearfield/world.h>

/// The boxes of the latest changes that a world remembers, for clipmaps. A move makes two.
#define NF_KEPT_CHANGES 8192

/// The distance in a world without instances. Its square fits in a float.
#define NF_NOTHING_NEAR 1e18f

/// A volume, and the box that just holds its surface, in its lattice.
typedef struct nf_world_shape {
    nf_field *field; ///< Owned.
    float middle[3], extent[3];
    size_t first_entry; ///< In the indirection. A multiple of 16, so that a float holds it.
} nf_world_shape;

/// The floats that portable/instance.h reads, and explains. A GPU gets them as they are.
typedef struct nf_instance_record {
    float centre[3], least;
    float reach[3], band;
    struct {
        float from_world[3], scale;
    } axes[3];
    float middle[3], margin;
    float extent[3], first_entry;
    float last[3], volume;
} nf_instance_record;

typedef struct nf_world_slot {
    nf_instance_record record;
    nf_point centre; ///< The record's, in full precision.
    const nf_bricks *volume;
    nf_placed_volume instance; ///< Its volume is -1 if the slot is free.
    int next_free;
} nf_world_slot;

struct nf_world {
    nf_field field;
    nf_allocator allocator;
    nf_isa isa;

    nf_world_shape *volumes;
    int volume_count, volume_capacity;
    size_t entry_count, brick_count; ///< In the indirection and the atlas that hold them all.

    nf_world_slot *slots;
    int slot_count, slot_capacity;
    int first_free; ///< Or -1.
    int instance_count;
    nf_tree tree;

    /// Queries work in floats, measured from the multiple of this that is nearest to them.
    double grain;

    /// Hashes of the volumes' contents, and of every change to the instances. By these a device
    /// knows what it holds, whatever has become of the world that it came from.
    uint64_t volumes_hash, instances_hash;

    uint64_t change_count; ///< Change i is at i modulo NF_KEPT_CHANGES.
    nf_box changes[];
};

extern const nf_field_methods nf_world_methods;

/// Bounds a volume's values over a box of its own space, in voxels.
static inline nf_interval nf_volume_bound(const nf_bricks *volume, const nf_box *box)
{
    nf_interval values;
    volume->field.methods->bound(&volume->field, box, &values, NULL); // It takes no memory.
    return (nf_interval){values.low / volume->info.voxel, values.high / volume->info.voxel};
}

/// `field` is a sparse volume.
nf_world_shape nf_shape_of(nf_field *field);

/// Works out the rest of a slot from its instance. Fails for a transform that is not finite,
/// flattens the shape, or is past a limit.
bool nf_slot_complete(nf_world_slot *slot, const nf_world_shape *shape, nf_error *error);

static inline nf_box nf_slot_box(const nf_world_slot *slot)
{
    nf_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = slot->centre.at[axis] - slot->record.reach[axis];
        box.max[axis] = slot->centre.at[axis] + slot->record.reach[axis];
    }
    return box;
}

/// A box as floats, from `origin`. It grows by more than rounding can move it or what is within.
static inline void nf_box_to_floats(const nf_box *box, nf_point origin, float centre[3],
                                    float reach[3])
{
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (float)((box->min[axis] + box->max[axis]) / 2 - origin.at[axis]);
        reach[axis] = (float)nf_box_side(box, axis) * 0.500001f + 1e-6f * fabsf(centre[axis]);
    }
}

/// The length of the world's unit.
static inline double nf_world_metres(const nf_world *world)
{
    return world->field.space.unit > 0 ? world->field.space.unit : 1;
}

/// Where a query near this point measures from.
static inline nf_point nf_world_origin(const nf_world *world, const double point[3])
{
    nf_point origin;
    for (int axis = 0; axis < 3; axis++)
        origin.at[axis] = world->grain * rint(point[axis] * (1 / world->grain));
    return origin;
}

/// Whether a size can be divided by. False for NaN too.
static inline bool nf_is_divisor(double size)
{
    return size >= DBL_MIN && size <= DBL_MAX;
}

static inline bool nf_within_world(const double point[3])
{
    return fabs(point[0]) <= NF_MAX_WORLD_EXTENT && fabs(point[1]) <= NF_MAX_WORLD_EXTENT &&
           fabs(point[2]) <= NF_MAX_WORLD_EXTENT;
}

/// Where a search for the nearest instance starts.
typedef struct nf_search {
    const nf_world *world;
    nf_walk start; ///< At the root, or at the few leaves that matter.
    float band;    ///< Greater distances are clamped to it.
} nf_search;

/// `instances` gets the nearest one for each point, or -1, unless it is NULL.
NF_DECLARE_KERNEL(void, nf_search_points, const nf_search *search, nf_batch batch, int *instances);

/// The rays have been checked.
NF_DECLARE_KERNEL(void, nf_cast_rays, const nf_world *world, const nf_ray *rays, size_t count,
                  nf_ray_hit *hits);

#endif
