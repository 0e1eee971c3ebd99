/// A sparse volume: 8-bit bricks near the surface, and safe coarser distances everywhere else.
///
/// The arrays are flat, and can be uploaded as they are. docs/levels.md says how to read them.
#ifndef NEARFIELD_BRICKS_H
#define NEARFIELD_BRICKS_H

#include <nearfield/bake.h>

/// A brick has 8 samples along each axis, and so spans 7 voxels. Neighbours both hold the samples
/// on the face between them, so filtering never leaves a brick.
#define NF_BRICK_SIDE 8
#define NF_BRICK_SPAN 7
#define NF_BRICK_BYTES 512

/// Entries of the table for cells that have no brick, since all of them is beyond the band.
#define NF_BRICK_OUTSIDE (-1)
#define NF_BRICK_INSIDE (-2)

/// Clearances count in voxels over this.
#define NF_CLEARANCE_STEPS 16

#define NF_MAX_BRICKS 4000000
#define NF_MAX_BRICK_CELLS (1 << 26)

/// In voxels, on each side of the surface.
#define NF_DEFAULT_BAND 4
#define NF_LEAST_BAND 2
#define NF_WIDEST_BAND 32

typedef struct nf_bricks_info {
    /// Where the samples stand, as in a grid. Voxels are cubes, and there are 2 or more each way.
    /// The last bricks may reach further; what they hold there is never read.
    nf_layout layout;
    nf_space space;
    double voxel; ///< A voxel's side, in the field's units.
    int cells[3]; ///< The table's size: (layout.size - 1) / 7, rounded up.
    int brick_count;
    /// These three are in voxels.
    float band;   ///< Within this of the surface, distances come from the bricks.
    float span;   ///< A texel t stands for span * (0.5 - t / 255). It is 2 * (band + 1).
    float margin; ///< No surface is nearer than this to the outermost samples. 0 to `band`.
} nf_bricks_info;

/// In each array x runs fastest, then y, then z. Each may be read 4 bytes past its end.
typedef struct nf_bricks_arrays {
    /// For each cell: its brick's number, NF_BRICK_OUTSIDE or NF_BRICK_INSIDE. Cells whose samples
    /// are the same share a brick.
    const int32_t *table;
    /// For each corner of the cells, so one more than `cells` each way. Filtered trilinearly, and
    /// raised to `band`, it is never above the distance to the surface from a point beyond the
    /// band, on either side of the surface.
    const int16_t *clearances;
    const uint8_t *texels; ///< NF_BRICK_BYTES for each brick.
} nf_bricks_arrays;

/// Bakes a 3D field into a sparse volume, which is a field again. Returns NULL on failure.
/// The options give the voxels as they would a grid's cells, and `range` is twice the band. Those
/// for other encodings and spaces are refused. It runs on the CPU. `options` may be NULL for the
/// defaults.
NF_API nf_field *nf_bake_bricks(const nf_field *field, const nf_bake_options *options,
                                nf_error *error);

/// Works out the volume that these options give, but for `brick_count` and `margin`.
NF_API bool nf_bricks_plan(const nf_field *field, const nf_bake_options *options,
                           nf_bricks_info *info, nf_error *error);

/// Both are owned by the volume. NULL if the field is of another kind.
NF_API const nf_bricks_info *nf_bricks_describe(const nf_field *field);
NF_API const nf_bricks_arrays *nf_bricks_contents(const nf_field *field);

/// The bytes in a volume's three arrays.
NF_API size_t nf_bricks_bytes(const nf_bricks_info *info);

#endif
