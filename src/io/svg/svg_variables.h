// CSS variables, which Figma and icon sets write and librsvg does not follow.
#ifndef NF_IO_SVG_VARIABLES_H
#define NF_IO_SVG_VARIABLES_H

#include "io/buffer.h"

/// Replaces each var(--name, fallback) with the document's first value for that name, else with
/// the fallback. Stops once the text is over `most` bytes. Fails only if memory runs out.
bool nf_svg_resolve_variables(nf_buffer *text, size_t most, nf_error *error);

#endif
