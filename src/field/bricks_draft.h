// A sparse volume on its way from bricks_bake.c, which samples it, to bricks_draft.c, which ties
// its bricks together.
#ifndef NF_FIELD_BRICKS_DRAFT_H
#define NF_FIELD_BRICKS_DRAFT_H

#include "field/bricks.h"

typedef struct nf_bricks_draft {
    nf_bricks_info info; ///< But for `brick_count` and `margin`.
    int32_t *table;      ///< Its entries are indices into `bricks`.
    int16_t *clearances;
    uint8_t **bricks; ///< One for each cell that has one, in any order.
    size_t count;
} nf_bricks_draft;

/// Makes the volume, changing the draft. Its bricks are numbered in the order of the first cells
/// that have them. Takes working memory from `store`, and reports failure there.
nf_bricks *nf_bricks_finish(nf_bricks_draft *draft, nf_arena *store);

#endif
