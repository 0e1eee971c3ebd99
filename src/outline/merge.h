// Merging overlapping contours into the boundary of the area that they paint.
//
// 1. refine.c stands chords in for the curves, halving them only where two come close, until the
//    polygon touches and crosses itself just as the curves do.
// 2. arrange.c welds and cuts the chords until they meet only at shared vertices.
// 3. classify.c keeps those with the area on one side alone.
// 4. link.c joins these into contours, and gives each run of chords its curve back.
//
// No step can open a closed loop of chords, so rounding may move the boundary by the tolerance
// but never leaves a gap in it. Coordinates are scaled to lie near -1..1.
#ifndef NF_OUTLINE_MERGE_H
#define NF_OUTLINE_MERGE_H

#include "outline/boxes.h"

#include <nearfield/outline.h>

/// Decides whether a place is inside, from the rising indices of the parts that cover it.
typedef struct nf_paint_rule {
    bool (*inside)(const void *user, const uint32_t *parts, size_t count);
    const void *user;
    size_t most_effort; ///< In tests of two chords, each some nanoseconds. Past it, merging fails.
} nf_paint_rule;

/// A curve that heads steadily along its chord, and so cannot cross itself.
typedef struct nf_piece {
    nf_curve curve;
    uint32_t part;
    uint32_t next; ///< The piece that starts at its end.
} nf_piece;

/// A straight stand-in for a stretch of a piece.
typedef struct nf_chord {
    uint32_t vertex[2];
    uint32_t piece;
    bool unsettled; ///< It may touch or cross another.
    double t[2];    ///< The piece's parameter at each vertex.
} nf_chord;

typedef struct nf_merging {
    const nf_outline_part *parts;
    size_t part_count;
    nf_paint_rule rule;
    double tolerance;
    double thinnest_hole; ///< Half the mean width below which a hole is filled.
    nf_isa isa;
    const nf_host *host; ///< Polled for cancelling.
    nf_arena *scratch;

    nf_list pieces;   ///< Of nf_piece.
    nf_list vertices; ///< Of nf_xy.
    nf_list chords;   ///< Of nf_chord, in the order of the contours.
    nf_boxes boxes;   ///< Of the chords, once they are arranged.
    uint32_t *found;  ///< Room for a search of the boxes.
    size_t effort;    ///< Pairs tested so far.
} nf_merging;

/// Cuts a contour of a part into pieces. Check the list of pieces for failure.
void nf_merge_add_contour(nf_merging *merge, const nf_curve *curves, size_t count, uint32_t part);

/// The steps, in order. Each fails through the scratch arena's error.
bool nf_merge_refine(nf_merging *merge);
bool nf_merge_arrange(nf_merging *merge);
/// Leaves only the boundary's chords, turned so that the inside is on their left.
bool nf_merge_classify(nf_merging *merge);
bool nf_merge_link(const nf_merging *merge, nf_contours *boundary);

/// Builds `boxes` and makes room in `found`.
bool nf_merge_index(nf_merging *merge, const nf_rectangle *rectangles, size_t count);

/// Counts pairs tested. Fails once there have been too many, or if the host cancels.
bool nf_merge_spend(nf_merging *merge, size_t pairs);

#endif
