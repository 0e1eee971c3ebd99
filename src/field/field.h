// The interface between sources of distance and their consumers.
//
// A source embeds an nf_field as its first member and supplies the methods. Consumers call the
// functions below and know nothing else about it. Every method may run on many threads at once,
// takes memory only from `scratch`, and reports failure through `scratch->error`.
//
// A 2D field lies in the plane z = 0: its points, boxes and gradients have a z of 0, and its blocks
// are one slice. Within a block, y rises with the index in 2D too.
#ifndef NF_FIELD_FIELD_H
#define NF_FIELD_FIELD_H

#include "base/arena.h"
#include "base/geometry.h"

#include <nearfield/grid.h>
#include <nearfield/space.h>

/// Points arrive ordered by nf_cluster with leaves of this many, so runs of them are compact.
#define NF_SAMPLE_LEAF 64

/// Blocks are at most this long along x, and NF_BLOCK_WIDTH along y and z.
#define NF_BLOCK_LENGTH 256
#define NF_BLOCK_WIDTH 16

/// In 2D they are at most this long along x and y.
#define NF_BLOCK_SIDE_2D 128

#define NF_MOST_PARTS 16

/// A block's buffer is rounded up to a multiple of this along each of the field's axes.
#define NF_BLOCK_GRAIN 4

/// What a consumer needs of a restricted field, in the field's units.
typedef struct nf_need {
    double band;      ///< Distances further than this from zero may be clamped to it.
    double tolerance; ///< The error to stay within, even if that takes more than single precision.
} nf_need;

/// Every value, to single precision.
#define NF_NEED_VALUES ((nf_need){INFINITY, INFINITY})

typedef struct nf_batch {
    const nf_point *points;
    size_t count;
    float *distances;
    float *gradients; ///< Three for each point, or NULL.
} nf_batch;

/// At most `most` of a batch's points, from `first` on.
static inline nf_batch nf_batch_part(nf_batch batch, size_t first, size_t most)
{
    return (nf_batch){batch.points + first, nf_min_size(most, batch.count - first),
                      batch.distances + first,
                      batch.gradients ? batch.gradients + 3 * first : NULL};
}

#define NF_COLUMN_ROW 64

/// Points with each coordinate in an array of its own. All four arrays go on to a multiple of
/// NF_COLUMN_ROW, with more points that the field is valid at.
typedef struct nf_columns {
    float *at[3];
    float *values;
    int count;
} nf_columns;

/// A window of a grid's samples, and room for their values.
typedef struct nf_block {
    const nf_layout *layout;
    int first[3];
    int size[3];
    float *values;
    size_t row_stride, slice_stride; ///< In floats.
} nf_block;

/// One of the shapes that a field is the union of. The field has `scale` times its values.
typedef struct nf_member {
    const nf_field *field;
    float scale;
} nf_member;

typedef struct nf_field_methods {
    bool (*sample)(const nf_field *field, nf_batch batch, nf_arena *scratch);
    /// Optional, if `is_distance`: a quicker `sample`, for points that are known to be outside.
    bool (*sample_outside)(const nf_field *field, nf_batch batch, nf_arena *scratch);
    /// Optional: without it, the block's points are sampled.
    bool (*fill)(const nf_field *field, const nf_block *block, nf_arena *scratch);
    bool (*bound)(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch);
    /// Optional: without it, a field is its own restriction.
    const nf_field *(*restrict_to)(const nf_field *field, const nf_box *box, nf_need need,
                                   nf_arena *scratch);
    /// Optional, for a field that is so slow to restrict that a bake should do it to few large
    /// regions. Restricts it to each of up to NF_MOST_PARTS boxes, in about the time of one. Such a
    /// field fills blocks of up to NF_BLOCK_LENGTH along every axis.
    bool (*restrict_to_each)(const nf_field *field, const nf_box *boxes, int count, nf_need need,
                             const nf_field **parts, nf_arena *scratch);
    /// Optional, in 2D: fills the 3 channels of an MSDF or the 4 of an MTSDF, which the block holds
    /// in place of slices: nf_block_row(block, y, channel). It is called on the unrestricted field,
    /// and so may look past the block. Without it, each channel gets the distance.
    bool (*fill_channels)(const nf_field *field, const nf_block *block, int channels, nf_need need,
                          nf_arena *scratch);
    /// Optional: the cells that the field is baked at by default, which fill its bounds. Such a
    /// field gets no margin by default. May return NULL.
    const nf_layout *(*own_layout)(const nf_field *field);
    /// Optional, for a field whose shape depends on the grid: see nf_field_fit.
    const nf_field *(*fit_cells)(const nf_field *field, double cell, bool keep_thin,
                                 const nf_host *host, nf_arena *store);
    /// For a field with an attribute: as `sample`, but `batch.distances` gets the attribute's
    /// floats for each point. `restrict_to` does nothing for this.
    bool (*sample_attribute)(const nf_field *field, nf_batch batch, nf_arena *scratch);
    /// Optional: as `restrict_to`, for the attribute alone.
    const nf_field *(*restrict_attribute)(const nf_field *field, const nf_box *box,
                                          nf_arena *scratch);
    /// Optional: see nf_field_steps.
    int (*steps)(const nf_field *field, bool of_attribute);
    /// Optional, and used only if there are steps. It is quicker for many small batches.
    bool (*sample_columns)(const nf_field *field, const nf_columns *points, nf_arena *scratch);
    /// Optional, for a union: the steepest of the members that seem to change faster than a point
    /// moves in `box`, up to NF_MOST_PARTS. They live in `scratch`, and are valid far around it.
    bool (*steep_members)(const nf_field *field, const nf_box *box, nf_member *members, int *count,
                          nf_arena *scratch);
    void (*destroy)(nf_field *field);
} nf_field_methods;

struct nf_field {
    const nf_field_methods *methods;
    int dimension;
    nf_box bounds;
    /// The bounds frame a drawing, so by default it gets no margin, and has no cells of its own.
    bool is_page;
    nf_space space;
    nf_attribute attribute;
    /// It gains nothing from being restricted, and fills blocks a row at a time without touching
    /// their padding, so a bake may give it the grid itself to write to.
    bool fills_rows;
    bool is_distance; ///< It is known to change no faster than a point moves.
    bool tiles;       ///< It repeats beyond its bounds, which a bake therefore keeps exactly.
};

/// A cheaper field that is valid only in `box`, or NULL on failure. It lives in `scratch`, borrows
/// from `field`, and is never freed. It can be restricted again.
const nf_field *nf_field_restrict(const nf_field *field, const nf_box *box, nf_need need,
                                  nf_arena *scratch);

/// The field as it is to be baked into a grid, or NULL on failure: a mesh's shells follow the size
/// of the cells. It lives in `store`, borrows from `field`, and is never freed.
const nf_field *nf_field_fit(const nf_field *field, const nf_layout *layout, bool keep_thin,
                             const nf_host *host, nf_arena *store);

bool nf_field_sample(const nf_field *field, nf_batch batch, nf_arena *scratch);
bool nf_field_sample_attribute(const nf_field *field, nf_batch batch, nf_arena *scratch);
bool nf_field_sample_columns(const nf_field *field, const nf_columns *points, nf_arena *scratch);
bool nf_field_fill(const nf_field *field, const nf_block *block, nf_arena *scratch);
bool nf_field_bound(const nf_field *field, const nf_box *box, nf_interval *values,
                    nf_arena *scratch);

/// What nf_field_fill does for a field that has no `fill`.
bool nf_field_fill_by_sampling(const nf_field *field, const nf_block *block, nf_arena *scratch);

/// Fills a block with 1, 3 or 4 channels, restricting the field to it where that helps.
bool nf_field_fill_channels(const nf_field *field, const nf_block *block, int channels,
                            nf_need need, nf_arena *scratch);

/// About how many arithmetic steps the distance or the attribute takes at each point. 0 if it is
/// searched for among triangles or edges, which is far slower than any short run of steps.
int nf_field_steps(const nf_field *field, bool of_attribute);

/// NULL if the field has no cells of its own.
const nf_layout *nf_field_own_layout(const nf_field *field);

static inline double nf_layout_spacing(const nf_layout *layout, int axis)
{
    return nf_box_side(&layout->bounds, axis) / layout->size[axis];
}

/// A cell's longest side.
static inline double nf_layout_cell(const nf_layout *layout)
{
    return nf_max(nf_layout_spacing(layout, 0),
                  nf_max(nf_layout_spacing(layout, 1), nf_layout_spacing(layout, 2)));
}

/// Where a sample stands along an axis, measured from `origin`. The origin is taken off first, so
/// that a small grid far from zero keeps its precision.
static inline double nf_layout_position(const nf_layout *layout, int axis, int index, double origin)
{
    return (layout->bounds.min[axis] - origin) + (index + 0.5) * nf_layout_spacing(layout, axis);
}

/// The box around a block's samples.
static inline nf_box nf_block_box(const nf_block *block)
{
    nf_box box;
    for (int axis = 0; axis < 3; axis++) {
        int first = block->first[axis];
        box.min[axis] = nf_layout_position(block->layout, axis, first, 0);
        box.max[axis] = nf_layout_position(block->layout, axis, first + block->size[axis] - 1, 0);
    }
    return box;
}

static inline float *nf_block_row(const nf_block *block, int y, int z)
{
    return block->values + (size_t)y * block->row_stride + (size_t)z * block->slice_stride;
}

#endif
