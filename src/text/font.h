// A font inside the library.
#ifndef NF_TEXT_FONT_H
#define NF_TEXT_FONT_H

#include "base/arena.h"

#include <nearfield/font.h>

struct nf_font {
    nf_font_source source;
    nf_font_info info;
    nf_allocator allocator;
};

/// Fails unless there is at least one font, and none is NULL.
bool nf_fonts_check(const nf_font *const *fonts, size_t count, nf_error *error);

/// A glyph's path, in ems, which lives in `scratch`. A blank glyph's has no verbs.
bool nf_font_draw(const nf_font *font, uint32_t glyph, nf_outline_path *path, nf_arena *scratch);

#endif
