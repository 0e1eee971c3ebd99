/// Shaping: text to glyphs and their places, with kerning, ligatures, joining, both directions,
/// fallback fonts and line breaks. It needs the full library, which opens HarfBuzz and FriBidi.
#ifndef NEARFIELD_SHAPING_H
#define NEARFIELD_SHAPING_H

#include <nearfield/font.h>

#define NF_MAX_SHAPED_BYTES (1 << 22)

typedef struct nf_placed_glyph {
    const nf_font *font;
    uint32_t glyph;
    uint32_t offset; ///< In bytes: where the characters that it stands for start in the text.
    float x, y;      ///< The pen's place, in ems, with y up. The first baseline is at y = 0.
} nf_placed_glyph;

typedef struct nf_shaped_text {
    const nf_placed_glyph *glyphs; ///< Line by line, from left to right.
    size_t count;
    size_t missing; ///< How many are glyph 0, since no font has their character.
    size_t lines;
    double width;       ///< Of the longest line, in ems.
    double line_height; ///< From each baseline down to the next, in ems.
} nf_shaped_text;

typedef enum nf_text_direction {
    NF_DIRECTION_AUTO, ///< Each paragraph runs the way that its first letter does.
    NF_DIRECTION_LEFT_TO_RIGHT,
    NF_DIRECTION_RIGHT_TO_LEFT,
} nf_text_direction;

typedef enum nf_text_alignment {
    NF_ALIGN_START, ///< The side that the paragraph starts on.
    NF_ALIGN_LEFT,
    NF_ALIGN_CENTER,
    NF_ALIGN_RIGHT,
} nf_text_alignment;

/// All zeros is the default.
typedef struct nf_shaping_options {
    double width;                ///< In ems: longer lines are wrapped. 0: none are.
    nf_text_alignment alignment; ///< From x = 0 to `width` or, without one, the longest line's.
    double line_height;          ///< In ems. 0: the first font's.
    nf_text_direction direction;
    const char *language; ///< A BCP 47 tag such as "zh-Hans", which picks a font's local forms.
    const char *features; ///< OpenType features to switch, such as "tnum, -liga, salt=2".
} nf_shaping_options;

/// Use one on one thread at a time.
typedef struct nf_shaper nf_shaper;

/// Each character comes from the first of the fonts that has it. They must outlive the shaper. One
/// that nf_font_create made is set by its advances alone. `host` may be NULL.
NF_API nf_shaper *nf_shaper_create(const nf_font *const *fonts, size_t count, const nf_host *host,
                                   nf_error *error);

/// Accepts NULL.
NF_API void nf_shaper_free(nf_shaper *shaper);

/// Shapes `length` bytes of UTF-8, with U+FFFD for any that are not. The glyphs are the shaper's,
/// until its next call. `options` may be NULL.
NF_API bool nf_shaper_run(nf_shaper *shaper, const char *text, size_t length,
                          const nf_shaping_options *options, nf_shaped_text *shaped,
                          nf_error *error);

#endif
