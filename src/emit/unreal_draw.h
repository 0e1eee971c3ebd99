// From a draft to a sheet, and from there to clipboard text.
#ifndef NF_EMIT_UNREAL_DRAW_H
#define NF_EMIT_UNREAL_DRAW_H

#include "emit/draft.h"
#include "emit/unreal_sheet.h"

typedef struct ue_drawing {
    nf_draft *draft;
    ue_sheet sheet;
    bool is_function; ///< Parameters become a material function's inputs.
    int input_count;
    ue_value point; ///< What stands for the draft's point.
    const ue_label *textures[NF_MAX_SHADER_TEXTURES];
} ue_drawing;

/// Returns false if the draft has failed. Else end with nf_ue_finish.
bool nf_ue_begin(ue_drawing *drawing, nf_draft *draft, bool is_function);

/// Lays the sheet out, puts its text, and frees it. A failure fails the draft.
void nf_ue_finish(ue_drawing *drawing, nf_chars *text);

/// Changes the identifiers of parameters until those of a Custom node's inputs, whose point is
/// named `point`, differ in more than case.
void nf_ue_separate_pins(nf_draft *draft, const char *point);

/// A function's input, or else a material's parameter.
ue_value nf_ue_parameter(ue_drawing *drawing, nf_parameter parameter);

/// That of one of the draft's textures. NULL on failure.
const ue_label *nf_ue_texture_label(ue_drawing *drawing, int texture);

/// Draws a node of the draft, with all that it is made of.
ue_value nf_ue_draw(ue_drawing *drawing, nf_node root);

/// A function's output with this name and description. In a material, whose result node cannot be
/// pasted, the description goes above the last node.
void nf_ue_output(ue_drawing *drawing, ue_value value, const char *name, const char *description);

#endif
