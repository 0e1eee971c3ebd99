// What clipmaps are made of.
#ifndef NF_WORLD_CLIPMAPS_H
#define NF_WORLD_CLIPMAPS_H

#include "base/list.h"
#include "world/world.h"

#include <nearfield/clipmaps.h>

/// Cells by their indices in the world, which are whole numbers: from `min` up to but not `max`.
typedef nf_box nf_cells;

typedef struct nf_clipmap_level {
    nf_clipmap view;
    nf_cells window;
    uint8_t *texels; ///< May be read 4 bytes past their end.
} nf_clipmap_level;

struct nf_clipmaps {
    const nf_world *world;
    nf_isa isa;
    int level_count, resolution;
    double band; ///< In cells.
    nf_clipmap_level levels[NF_MAX_CLIPMAP_LEVELS];

    bool is_current;       ///< The texels are those of the windows, as of `change_count`.
    uint64_t change_count; ///< The world's.
    nf_arena store;        ///< For one update.
    nf_list regions;
};

/// The most cells in a piece.
#define NF_CLIPMAP_PIECE 32768

/// Cells that are stored in one box of texels.
typedef struct nf_clipmap_piece {
    int level;
    nf_cells cells;
} nf_clipmap_piece;

/// The pieces that an update must compute. The levels' windows have moved.
typedef struct nf_clipmap_job {
    const nf_clipmaps *clipmaps;
    const nf_clipmap_piece *pieces;
    size_t count;
    double cell_count;
} nf_clipmap_job;

/// The cells of a level that a box in the world may change.
static inline nf_cells nf_cells_near(const nf_clipmaps *clipmaps, int level, const nf_box *box)
{
    double scale = 1 / clipmaps->levels[level].view.cell;
    nf_cells cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.min[axis] = ceil(box->min[axis] * scale - clipmaps->band - 0.5);
        cells.max[axis] = floor(box->max[axis] * scale + clipmaps->band - 0.5) + 1;
    }
    return cells;
}

/// Cuts `cells` down to what `other` holds too, and returns whether any are left.
static inline bool nf_cells_clip(nf_cells *cells, const nf_cells *other)
{
    bool any = true;
    for (int axis = 0; axis < 3; axis++) {
        cells->min[axis] = nf_max(cells->min[axis], other->min[axis]);
        cells->max[axis] = nf_min(cells->max[axis], other->max[axis]);
        any &= cells->min[axis] < cells->max[axis];
    }
    return any;
}

/// Where a cell is stored along an axis.
static inline int nf_clipmap_wrap(const nf_clipmaps *clipmaps, double index)
{
    return (int)(index - clipmaps->resolution * floor(index / clipmaps->resolution));
}

static inline uint8_t *nf_clipmap_first_texel(const nf_clipmaps *clipmaps, int level,
                                              const nf_cells *cells)
{
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--)
        index = index * (size_t)clipmaps->resolution +
                (size_t)nf_clipmap_wrap(clipmaps, cells->min[axis]);
    return clipmaps->levels[level].texels + index;
}

/// Computes cells that are stored in one piece. A cell's value does not depend on the others.
NF_DECLARE_KERNEL(void, nf_fill_clipmap, const nf_clipmaps *clipmaps, int level,
                  const nf_cells *cells);

NF_DECLARE_KERNEL(void, nf_sample_clipmaps, const nf_clipmaps *clipmaps, nf_points points,
                  float *distances);

#endif
