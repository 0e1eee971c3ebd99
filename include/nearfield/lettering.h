/// A string as a 2D field, to draw or bake like any other. Its unit is the em, its first baseline
/// is y = 0, and its box has a margin for effects. Distances are true however far they reach, and
/// glyphs that overlap are merged.
#ifndef NEARFIELD_LETTERING_H
#define NEARFIELD_LETTERING_H

#include <nearfield/charset.h>
#include <nearfield/file.h>
#include <nearfield/render.h>
#include <nearfield/shaping.h>

/// Fails if every glyph is blank. `host` may be NULL.
NF_API nf_field *nf_shaped_field(const nf_shaped_text *shaped, const nf_host *host,
                                 nf_error *error);

/// All zeros is the default.
typedef struct nf_string_options {
    nf_font_options font; ///< Its face is for the first font only. Its host serves the whole call.
    nf_names fallbacks;   ///< More font files, for what the first lacks.
    nf_shaping_options shaping; ///< Of these, an atlas takes the alignment and the line height.
    /// For an atlas: the longer side of the picture that the field is to be sharp in, in pixels.
    /// 0: what nf_string_render_options would choose.
    int resolution;
    nf_charset *missing; ///< Optional. Gets the characters that cannot be drawn.
    /// Optional. Told, with the host's `user`, of each font file, or an atlas's layout and pages.
    void (*on_file)(void *user, const char *path);
} nf_string_options;

/// Sets UTF-8 text in a font, whose path may have settings as in nf_atlas_source, or in an atlas:
/// its JSON layout, or a PNG with that beside it. An atlas gives the edge that a shader would find.
/// It needs the full library. `options` may be NULL.
NF_API nf_field *nf_load_string(const char *path, const char *text,
                                const nf_string_options *options, nf_error *error);

/// Sets the picture's size, if it has none, and the effects that are NF_EFFECT_AUTO, to suit the
/// size of the letters.
NF_API void nf_string_render_options(const nf_field *string, nf_render_options *options);

#endif
