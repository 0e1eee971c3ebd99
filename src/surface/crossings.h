// Where the surface crosses the edges between samples, and which way it faces there.
#ifndef NF_SURFACE_CROSSINGS_H
#define NF_SURFACE_CROSSINGS_H

#include "surface/signs.h"

/// A block has NF_SIGN_SIDE cells along each axis, and so one more sample.
enum { NF_BLOCK_SAMPLES = NF_SIGN_SIDE + 1 };

/// The cells that end at one brick's samples. Local coordinates are lattice ones, less `first`.
typedef struct nf_cell_block {
    const nf_signs *signs;
    int first[3];
    int dimension;
    const nf_field *field; ///< Restricted to the block, and as far around as its vertices may lie.
    const nf_field *true_field; ///< Likewise, or NULL: see nf_signs.
    /// [z][y], with a bit for each x. In 2D the one layer of samples stands in the first two.
    uint64_t rows[NF_BLOCK_SAMPLES][NF_BLOCK_SAMPLES];
} nf_cell_block;

typedef struct nf_crossing {
    uint8_t start[3], axis; ///< The edge: its lower sample, and its direction.
    bool rises;             ///< That sample is the one inside.
    bool is_seam;           ///< See pieces.h.
    float point[3];         ///< Local. On the surface, and very near the edge.
    float normal[3];        ///< Of length 1, in lattice coordinates.
    uint32_t color;         ///< See nf_sample_colors. 0 for a field without an attribute.
    /// Those of the four cells around the edge, by the place that it has in each: see loops.h.
    uint32_t vertices[4];
} nf_crossing;

typedef struct nf_crossings {
    nf_crossing *items;
    size_t count;
} nf_crossings;

/// From local coordinates to the field's.
static inline nf_point nf_cell_block_place(const nf_cell_block *block, nf_point point)
{
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] += block->first[axis];
    return nf_signs_place(block->signs, point);
}

/// Lists the block's crossed edges in `scratch`, so that runs of them are compact. Sets only their
/// `start`, `axis` and `rises`.
bool nf_list_crossings(const nf_cell_block *block, nf_crossings *found, nf_arena *scratch);

/// Sets their points, normals and colours.
bool nf_locate_crossings(const nf_cell_block *block, nf_crossings all, nf_arena *scratch);

#endif
