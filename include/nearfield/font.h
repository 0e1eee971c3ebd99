/// Fonts: where glyphs' outlines come from. Lengths are in ems, from the pen's place on the
/// baseline, with y up. A font never changes, and any number of threads may use it at once.
#ifndef NEARFIELD_FONT_H
#define NEARFIELD_FONT_H

#include <nearfield/grid.h>
#include <nearfield/outline.h>

typedef struct nf_font nf_font;

typedef struct nf_font_metrics {
    double line_height;
    double ascender, descender; ///< The descender is negative.
    double cap_height, x_height;
    double underline_y, underline_thickness; ///< The middle of the line, and its width.
} nf_font_metrics;

/// One way in which a variable font varies.
typedef struct nf_font_axis {
    char tag[5];   ///< Such as "wght".
    char name[64]; ///< Such as "Weight".
    double minimum, standard, maximum;
    double value; ///< In this font.
} nf_font_axis;

typedef struct nf_font_info {
    char family[128], style[128]; ///< UTF-8, such as "Noto Sans" and "Bold". They may be empty.
    nf_font_metrics metrics;
    uint32_t glyph_count; ///< Glyph 0 is the one that stands for a missing character.
    int units_per_em;     ///< The grid that it was drawn on.
    int face, face_count; ///< Which of the fonts in its file it is.
    const nf_font_axis *axes;
    size_t axis_count;
} nf_font_info;

/// Accepts NULL.
NF_API void nf_font_free(nf_font *font);

/// Owned by the font.
NF_API const nf_font_info *nf_font_describe(const nf_font *font);

/// The glyph for a Unicode code point, or 0 if the font lacks it.
NF_API uint32_t nf_font_glyph(const nf_font *font, uint32_t code_point);

/// How far a glyph moves the pen, before kerning.
NF_API double nf_font_advance(const nf_font *font, uint32_t glyph);

/// A glyph's outline as a field. Fails for a blank glyph. `host` may be NULL.
NF_API nf_field *nf_font_field(const nf_font *font, uint32_t glyph, const nf_host *host,
                               nf_error *error);

/// How glyphs are baked, for an atlas or a cache. Texels are 8-bit.
typedef struct nf_glyph_style {
    nf_distance_type type; ///< Default: NF_MSDF.
    double size;           ///< Texels to the em. Default: 32.
    double range;          ///< The span from texel value 0 to 255, in texels. Default: 4.
    /// Puts the pen's place on a texel's corner, as BMFont's whole offsets need. Otherwise only the
    /// baseline lies between texels, and a glyph is centred across its tile.
    bool whole_offsets;
} nf_glyph_style;

#define NF_MAX_GLYPH_SIZE 16384 ///< For `size` and `range`, and for the sides of a tile.

NF_API nf_glyph_style nf_glyph_style_defaults(void);

// Fonts of the caller's own. These need only the core.

/// Collects the outline of one glyph, which is filled by the non-zero rule.
typedef struct nf_glyph_pen nf_glyph_pen;

/// Adds a step. `coordinates` holds x, then y, for each point that the verb takes.
NF_API void nf_glyph_pen_add(nf_glyph_pen *pen, nf_verb verb, const double *coordinates);

/// All but `release` are required, and may be called from several threads at once.
typedef struct nf_font_source {
    uint32_t (*glyph)(void *user, uint32_t code_point); ///< 0: there is none.
    double (*advance)(void *user, uint32_t glyph);
    /// Draws nothing for a blank glyph. On failure, fills in `error` (never NULL).
    bool (*draw)(void *user, uint32_t glyph, nf_glyph_pen *pen, nf_error *error);
    void (*release)(void *user); ///< Called by nf_font_free.
    void *user;
} nf_font_source;

/// Copies `source` and `info`, but borrows the axes. On failure, `release` is not called.
/// `host` may be NULL.
NF_API nf_font *nf_font_create(const nf_font_source *source, const nf_font_info *info,
                               const nf_host *host, nf_error *error);

// Font files. These need the full library, which opens HarfBuzz when they are first called, and
// FreeType for a WOFF or WOFF2. Both use their own memory, not the host's.

typedef struct nf_axis_setting {
    const char *axis; ///< A tag or a name, in any letter case.
    double value;
} nf_axis_setting;

/// All zeros is the default.
typedef struct nf_font_options {
    int face; ///< Of a collection, from 0.
    /// An axis that the font lacks, or a value outside its range, is an error.
    const nf_axis_setting *axes;
    size_t axis_count;
    /// Passes over the axes that the font lacks and clamps the values, as suits a fallback font.
    bool nearest_axes;
    nf_host host;
} nf_font_options;

/// Whether a path ends as a font's does: .ttf, .otf, .ttc, .otc, .woff or .woff2.
NF_API bool nf_is_font_path(const char *path);

/// Opens a TrueType or OpenType font or collection, a WOFF or a WOFF2, whatever its name. The file
/// is mapped, and must not change while the font lives. `options` may be NULL.
NF_API nf_font *nf_font_open(const char *path, const nf_font_options *options, nf_error *error);

/// The same for a file's bytes, which must outlive the font.
NF_API nf_font *nf_font_open_memory(const void *bytes, size_t size, const nf_font_options *options,
                                    nf_error *error);

#endif
