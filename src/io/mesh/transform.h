// Affine maps, and the translation, rotation and scale that animations change.
#ifndef NF_IO_TRANSFORM_H
#define NF_IO_TRANSFORM_H

#include "base/geometry.h"

/// Translation, rotation (a quaternion: x, y, z, w) and scale.
typedef struct nf_placement {
    double parts[3][4];
} nf_placement;

#define NF_UNMOVED ((nf_placement){{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}})

nf_transform nf_transform_compose(const nf_transform *outer, const nf_transform *inner);

/// The quaternion may have any length.
nf_transform nf_transform_of(const nf_placement *placement);

bool nf_transform_mirrors(const nf_transform *map);

static inline nf_point nf_transform_point(const nf_transform *map, const double point[3])
{
    nf_point placed;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = map->rows[axis];
        placed.at[axis] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
    return placed;
}

#endif
