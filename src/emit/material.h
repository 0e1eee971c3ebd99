// The 2D material, built once for every engine, as nodes of a draft.
#ifndef NF_EMIT_MATERIAL_H
#define NF_EMIT_MATERIAL_H

#include "emit/draft.h"

/// What an engine gives a material.
typedef struct nf_canvas {
    nf_node place;  ///< Width 2: the UV or, for NF_SHADER_SPACE_WORLD, the position in the world.
    bool runs_down; ///< Its second component grows downwards.
    nf_node aspect; ///< Width over height of what the UV spans. 0: make it a property.
} nf_canvas;

/// The colour of the draft's 2D field as its view and options ask for it: red, green, blue and
/// alpha, not premultiplied. Its properties become parameters. Set the draft's `gamma` first.
nf_node nf_draft_material(nf_draft *draft, nf_canvas canvas);

/// A function of paint.glsl at `point`. An argument that is not given is 0.
nf_node nf_draft_paint(nf_draft *draft, const char *entry, nf_node point,
                       const nf_argument *arguments, int count);

#endif
