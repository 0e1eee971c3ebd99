// Fields that are no formulas, as textures.
#ifndef NF_EMIT_TEXTURE_H
#define NF_EMIT_TEXTURE_H

#include "emit/draft.h"

/// The index of the texture that holds a field, which is baked the first time. -1 on failure.
/// `source` is what field() calls it, or NULL.
int nf_draft_texture_of(nf_draft *draft, const nf_field *field, const char *source);

/// The value that a texture holds at a place from 0 to 1, in the engine's own directions.
/// Of an MTSDF, `wants_true` takes the fourth channel in place of the median.
nf_node nf_draft_texel(nf_draft *draft, int texture, nf_node place, bool wants_true);

/// A field's distance at a point, through its texture. Beyond that it goes on as a grid does.
nf_node nf_draft_read(nf_draft *draft, const nf_field *field, const char *source, nf_node point);

#endif
