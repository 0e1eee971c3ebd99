// Colours between sRGB, in which formulas and options give them, and an engine's own space.
#ifndef NF_EMIT_COLOR_H
#define NF_EMIT_COLOR_H

#include "emit/draft.h"

/// Both take 3 or 4 components, and leave the fourth alone.
nf_node nf_draft_from_srgb(nf_draft *draft, nf_node color);
nf_node nf_draft_to_srgb(nf_draft *draft, nf_node color);

/// Adds a parameter whose default is in sRGB, and returns it in the engine's space.
nf_node nf_draft_add_color(nf_draft *draft, nf_parameter parameter);

#endif
