// Baking a level's shapes: the voxel that each gets, and the work on all threads.
#ifndef NF_IO_LEVEL_BAKE_H
#define NF_IO_LEVEL_BAKE_H

#include "io/world/level.h"

#include <nearfield/pack.h>

/// Resolutions lie on a ladder, so that a small edit to a level seldom changes one. Each step up
/// makes all voxels larger, and this many steps double them. Step 0 is what the options ask for.
#define NF_STEPS_TO_DOUBLE 4

/// One shape at one resolution.
typedef struct nf_shape_bake {
    nf_key key; ///< Of all that the volume depends on.
    const nf_level_shape *shape;
    double voxel, thickness; ///< In the shape's own units.
    uint64_t bytes;          ///< Of its volume in memory. 0 if it has no surface.
    nf_field *volume;        ///< Owned. NULL if there is none, or it has not been baked.
} nf_shape_bake;

/// Changes the level's unit if its meshes' sizes belie it, and the default resolutions would
/// suffer.
void nf_level_doubt_unit(nf_level *level);

/// Everything but `bytes` and `volume`.
nf_shape_bake nf_level_plan(const nf_level *level, size_t shape, int step,
                            const nf_pack_options *options);

typedef struct nf_level_steps {
    int finest, coarsest; ///< No step beyond these is worth taking.
    int quick;            ///< Between those: one at which the whole level bakes quickly.
} nf_level_steps;

nf_level_steps nf_level_find_steps(const nf_level *level, const nf_pack_options *options);

/// Sets `bytes` and `volume` in each of these, and reorders the list.
bool nf_level_bake(const nf_level *level, nf_shape_bake **bakes, size_t count,
                   const nf_pack_options *options, nf_stage stage, nf_error *error);

#endif
