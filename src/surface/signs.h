// Which of a grid's samples are inside: a bit for each, in bricks that take memory only where the
// surface passes through them. Each sample is judged once, so all who read it agree.
//
// In lattice coordinates, sample (x, y, z) stands at the point (x, y, z).
#ifndef NF_SURFACE_SIGNS_H
#define NF_SURFACE_SIGNS_H

#include "base/isa.h"
#include "base/parallel.h"
#include "field/field.h"

#include <nearfield/surface.h>

/// Samples along each side of a brick, and the bits in one of its rows.
enum { NF_SIGN_SIDE = 32 };

/// The error allowed in a distance, in cells.
#define NF_FIELD_TOLERANCE 0.001

typedef struct nf_sign_brick {
    uint32_t rows[NF_SIGN_SIDE][NF_SIGN_SIDE]; ///< [z][y]. Bits past the grid's end are 0.
} nf_sign_brick;

typedef struct nf_signs {
    const nf_field *field;      ///< Fitted to the cells.
    const nf_field *true_field; ///< The same without thickened walls, or NULL if it has none.
    double offset;
    nf_isa isa;
    nf_layout layout;  ///< As the options ask.
    nf_layout samples; ///< The same, but for a shift.
    double origin[3], spacing[3];
    nf_box walls; ///< The layout's bounds, in lattice coordinates.

    int counts[3];          ///< Of bricks.
    nf_sign_brick **bricks; ///< NULL for one that is all outside.
    nf_sign_brick *full;    ///< Stands for each that is all inside.
    bool is_capped;         ///< Some of the outermost samples are inside.
    nf_arena store;
} nf_signs;

/// With `shifts`, samples stand a little off the centres of cells. People put faces on round
/// coordinates, and where two meet the field is zero on a sheet that is no surface.
/// Clear `signs` afterwards, even on failure.
bool nf_signs_find(nf_signs *signs, const nf_field *field, const nf_extract_options *options,
                   bool shifts, nf_stage stage, nf_error *error);
void nf_signs_clear(nf_signs *signs);

static inline size_t nf_signs_count_bricks(const nf_signs *signs)
{
    return nf_product(signs->counts);
}

/// Everything beyond the grid is outside.
static inline const nf_sign_brick *nf_signs_brick(const nf_signs *signs, int x, int y, int z)
{
    const int *counts = signs->counts;
    if (x < 0 || y < 0 || z < 0 || x >= counts[0] || y >= counts[1] || z >= counts[2])
        return NULL;
    return signs->bricks[((size_t)z * counts[1] + y) * counts[0] + x];
}

static inline bool nf_signs_inside(const nf_signs *signs, int x, int y, int z)
{
    if (x < 0 || y < 0 || z < 0)
        return false;
    const nf_sign_brick *brick =
        nf_signs_brick(signs, x / NF_SIGN_SIDE, y / NF_SIGN_SIDE, z / NF_SIGN_SIDE);
    return brick && brick->rows[z % NF_SIGN_SIDE][y % NF_SIGN_SIDE] >> x % NF_SIGN_SIDE & 1;
}

/// From lattice coordinates to the field's.
static inline nf_point nf_signs_place(const nf_signs *signs, nf_point point)
{
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = signs->origin[axis] + point.at[axis] * signs->spacing[axis];
    return point;
}

/// Sets a brick's rows for a block within it, whose rows have room for NF_SIGN_SIDE values.
NF_DECLARE_KERNEL(void, nf_pack_signs, const nf_block *block, float offset, nf_sign_brick *brick);

#endif
