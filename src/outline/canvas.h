// A rectangle of texels while it is being worked on. Lengths are in the outline's frame.
#ifndef NF_OUTLINE_CANVAS_H
#define NF_OUTLINE_CANVAS_H

#include "outline/outline.h"

/// Each pass of the correction carries a change one texel further, so texels within this many of
/// a canvas's border are right only where the grid ends there too.
enum { NF_CORRECTION_PASSES = 4 };

typedef struct nf_canvas {
    const nf_outline *outline;
    int size[2];
    size_t stride; ///< In floats: whole vectors.
    float *at[2];  ///< Where each column and each row stands, continued to fill a vector.
    float spacing[2];
    float texel;     ///< The larger spacing.
    float band;      ///< What the texels will be clamped to.
    float tolerance; ///< The error allowed in a distance.
    float *distance;
    float *channel[3]; ///< NULL for a plain distance field.
    uint32_t *found;   ///< Room for every edge's index.
} nf_canvas;

/// Mends the texels whose channels, once filtered, would show something that is not there.
NF_DECLARE_KERNEL(bool, nf_canvas_correct, const nf_canvas *canvas, nf_arena *scratch);

/// In place of that, for a whole grid of square cells that is at most NF_BLOCK_SIDE_2D across: fits
/// the channels to the outline. They will be stored in 8 bits, of `level` texels a step.
NF_DECLARE_KERNEL(bool, nf_canvas_fit, const nf_canvas *canvas, float level, nf_arena *scratch);

#endif
