// What a world is made of.
#ifndef NF_WORLD_WORLD_H
#define NF_WORLD_WORLD_H

#include "field/field.h"
#include "world/tree.h"

#include <nearfield/world.h>

/// What follows from an instance's transform.
typedef struct nf_stance {
    double inverse[3][3]; ///< From the world's directions to the volume's.
    /// A step in the volume is at least this many times as long in the world.
    double least_scale;
    nf_box box; ///< Around the instance.
} nf_stance;

typedef struct nf_world_slot {
    nf_placed_volume instance; ///< Its volume is -1 if the slot is free.
    int next_free;
    nf_stance stance;
} nf_world_slot;

struct nf_world {
    nf_field field;
    nf_allocator allocator;

    nf_field **volumes;
    int volume_count, volume_capacity;

    nf_world_slot *slots;
    int slot_count, slot_capacity;
    int first_free; ///< Or -1.
    int instance_count;
    nf_tree tree;
};

extern const nf_field_methods nf_world_methods;

/// Fails, with the reason, for a transform that is not finite or that flattens the shape.
bool nf_stance_of(const nf_transform *transform, const nf_box *shape, nf_stance *stance,
                  nf_error *error);

#endif
