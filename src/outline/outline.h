// An outline inside the library: merged, coloured, and cut into edges that the kernels can use.
#ifndef NF_OUTLINE_OUTLINE_H
#define NF_OUTLINE_OUTLINE_H

#include "field/field.h"
#include "outline/merge.h"

/// A curve that turns by 50 degrees at most, at a fairly even speed, and only rises or only
/// falls. The inside is on its left. Its point at t is start + t (c[0] + t (c[1] + t c[2])).
typedef struct nf_edge {
    float start[2], end[2];
    float chord[2];
    float chord_scale; ///< 1 over the chord's squared length.
    float bulge;       ///< How far it strays from the chord; 0 for a line.
    float curvature;   ///< Near its middle; positive if it turns left.
    float c[3][2];
    unsigned channels; ///< A bit for each of red, green and blue that it is drawn in.
} nf_edge;

enum {
    NF_CHORD_X,
    NF_CHORD_Y,
    NF_CHORD_DX,
    NF_CHORD_DY,
    NF_CHORD_SCALE,
    NF_CHORD_BULGE,
    NF_CHORD_EDGE, ///< The edge's index; the other columns hold the bits of floats.
    NF_CHORD_COLUMNS
};

/// The edges that may be nearest somewhere in a region, a column for each property. Each column
/// is followed by a vector's worth of copies of its first entry.
typedef struct nf_chords {
    uint32_t *column[NF_CHORD_COLUMNS];
    size_t count;
} nf_chords;

/// Edges are in a frame of their own, where the outline's longest side is 1 and its centre is 0.
typedef struct nf_outline {
    nf_field field;
    nf_xy centre;
    double size;
    const nf_edge *edges;
    nf_chords chords; ///< Of all the edges.
    nf_chords near;   ///< Of those that may be nearest where it is valid.
    nf_boxes boxes;
    nf_isa isa;
    nf_outline_info info;
    nf_need need; ///< Of a restriction.
    nf_arena own; ///< Holds it, if nf_outline_paint made it.
} nf_outline;

/// As nf_outline_create, with `rule` deciding what is inside, unless it is NULL.
nf_field *nf_outline_paint(const nf_outline_part *parts, size_t count, const nf_paint_rule *rule,
                           const nf_outline_options *options, nf_error *error);

/// The same without allocating, once the arenas have grown: for many small outlines. The result
/// lives in `keep`, which may be `scratch`, and is never freed. It may have no edges.
nf_outline *nf_outline_build(const nf_outline_part *parts, size_t count, const nf_paint_rule *rule,
                             const nf_outline_options *options, nf_isa isa, nf_arena *keep,
                             nf_arena *scratch);

/// Fills in an outline's frame, edges, chords, boxes and info from its boundary.
bool nf_outline_set_edges(nf_outline *outline, const nf_contours *boundary, double corner_degrees,
                          nf_arena *keep, nf_arena *scratch);

/// Gives the edges of one contour their channels. `corners` marks the edges that start at one.
bool nf_colour_contour(nf_edge *edges, const bool *corners, size_t count, nf_arena *scratch);

/// Takes room for `count` chords.
bool nf_chords_take(nf_chords *chords, size_t count, nf_arena *arena);

/// 1 if the edge passes through height `y`, else 0. An end at that very height counts as below.
static inline bool nf_edge_spans(const nf_edge *edge, float y)
{
    return (edge->start[1] <= y) != (edge->end[1] <= y);
}

/// The x at which an edge passes through a height that it spans.
float nf_edge_crossing(const nf_edge *edge, float y);

/// Whether a point, in the outline's frame, is inside. `found` has room for a search of its boxes.
bool nf_outline_contains(const nf_outline *outline, float x, float y, uint32_t *found);

/// A coordinate in the outline's frame, kept small enough to square.
static inline float nf_outline_narrow(double value)
{
    return (float)nf_clamp(value, -1e17, 1e17);
}

extern const nf_field_methods nf_outline_methods;

NF_DECLARE_KERNEL(bool, nf_outline_sample, const nf_outline *outline, nf_batch batch,
                  nf_arena *scratch);

/// Leaves in `near` only what may be nearest somewhere in `box`. It lives in `scratch`.
NF_DECLARE_KERNEL(bool, nf_outline_narrow_to, nf_outline *outline, const nf_box *box,
                  nf_arena *scratch);

/// Fills 1, 3 or 4 channels of a block, which may be of any size. `level` is 0, or asks for
/// nf_canvas_fit.
NF_DECLARE_KERNEL(bool, nf_outline_fill, const nf_outline *outline, const nf_block *block,
                  int channels, nf_need need, float level, nf_arena *scratch);

#endif
