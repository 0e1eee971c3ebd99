// The sparse volume, for code that makes or reads one in place. bricks_lanes.h looks it up.
#ifndef NF_FIELD_BRICKS_H
#define NF_FIELD_BRICKS_H

#include "base/isa.h"
#include "field/field.h"

#include <nearfield/bricks.h>

typedef struct nf_bricks {
    nf_field field;
    nf_bricks_info info;
    nf_bricks_arrays arrays;
    /// Where the first sample stands. A point p is at (p - origin) / voxel in the volume's
    /// *lattice*, in which samples have whole coordinates from 0 to `last`.
    nf_point origin;
    float last[3];
    nf_isa isa;
    nf_allocator allocator;
} nf_bricks;

/// The arrays of a volume that is being made.
typedef struct nf_bricks_room {
    int32_t *table;
    int16_t *clearances;
    uint8_t *texels;
} nf_bricks_room;

/// NULL if the field is of another kind.
const nf_bricks *nf_field_bricks(const nf_field *field);

/// Sets `cells` and `span` from the rest. Fails if the rest makes no sense or is past a limit.
bool nf_bricks_complete_info(nf_bricks_info *info, nf_error *error);

/// Makes a volume from completed `info`. Write all of the arrays before it is used.
nf_bricks *nf_bricks_allocate(const nf_bricks_info *info, nf_bricks_room *room,
                              const nf_allocator *allocator, nf_error *error);

static inline size_t nf_bricks_cell_count(const nf_bricks_info *info)
{
    return nf_product(info->cells);
}

static inline size_t nf_bricks_corner_count(const nf_bricks_info *info)
{
    return (size_t)(info->cells[0] + 1) * (size_t)(info->cells[1] + 1) *
           (size_t)(info->cells[2] + 1);
}

static inline size_t nf_bricks_cell(const nf_bricks_info *info, int x, int y, int z)
{
    return ((size_t)z * (size_t)info->cells[1] + (size_t)y) * (size_t)info->cells[0] + (size_t)x;
}

static inline size_t nf_bricks_corner(const nf_bricks_info *info, int x, int y, int z)
{
    return ((size_t)z * (size_t)(info->cells[1] + 1) + (size_t)y) * (size_t)(info->cells[0] + 1) +
           (size_t)x;
}

/// The distance, in voxels, that a texel stands for.
static inline float nf_bricks_decode(const nf_bricks_info *info, int texel)
{
    return info->span * (0.5f - (float)texel / UINT8_MAX);
}

NF_DECLARE_KERNEL(void, nf_bricks_sample, const nf_bricks *volume, nf_batch batch);
NF_DECLARE_KERNEL(void, nf_bricks_fill, const nf_bricks *volume, const nf_block *block);

#endif
