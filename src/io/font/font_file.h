// A font file as HarfBuzz holds it. HarfBuzz reads the outlines too, since unlike a FreeType face,
// one of its fonts serves many threads.
#ifndef NF_IO_FONT_FILE_H
#define NF_IO_FONT_FILE_H

#include "base/shared_library.h"

#include <hb-ot.h>
#include <nearfield/font.h>

// HarfBuzz 7 renamed this, and kept the old name.
#if HB_VERSION_ATLEAST(7, 0, 0)
#define NF_HARFBUZZ_DRAW hb_font_draw_glyph
#else
#define NF_HARFBUZZ_DRAW hb_font_get_glyph_shape
#endif
#define NF_EXPANDED(X, name) X(name)

#define NF_HARFBUZZ_FUNCTIONS(X)                                                                   \
    NF_EXPANDED(X, NF_HARFBUZZ_DRAW)                                                               \
    X(hb_blob_create_from_file_or_fail)                                                            \
    X(hb_blob_create_or_fail)                                                                      \
    X(hb_blob_destroy)                                                                             \
    X(hb_blob_get_data)                                                                            \
    X(hb_buffer_add_utf8)                                                                          \
    X(hb_buffer_add_utf32)                                                                         \
    X(hb_buffer_allocation_successful)                                                             \
    X(hb_buffer_clear_contents)                                                                    \
    X(hb_buffer_create)                                                                            \
    X(hb_buffer_destroy)                                                                           \
    X(hb_buffer_get_glyph_infos)                                                                   \
    X(hb_buffer_get_glyph_positions)                                                               \
    X(hb_buffer_set_direction)                                                                     \
    X(hb_buffer_set_language)                                                                      \
    X(hb_buffer_set_script)                                                                        \
    X(hb_draw_funcs_create)                                                                        \
    X(hb_draw_funcs_destroy)                                                                       \
    X(hb_draw_funcs_set_cubic_to_func)                                                             \
    X(hb_draw_funcs_set_line_to_func)                                                              \
    X(hb_draw_funcs_set_move_to_func)                                                              \
    X(hb_draw_funcs_set_quadratic_to_func)                                                         \
    X(hb_face_create)                                                                              \
    X(hb_face_destroy)                                                                             \
    X(hb_face_get_glyph_count)                                                                     \
    X(hb_face_get_upem)                                                                            \
    X(hb_face_reference_table)                                                                     \
    X(hb_feature_from_string)                                                                      \
    X(hb_font_create)                                                                              \
    X(hb_font_destroy)                                                                             \
    X(hb_font_get_glyph_h_advance)                                                                 \
    X(hb_font_get_nominal_glyph)                                                                   \
    X(hb_font_make_immutable)                                                                      \
    X(hb_font_set_var_coords_design)                                                               \
    X(hb_language_from_string)                                                                     \
    X(hb_ot_metrics_get_position_with_fallback)                                                    \
    X(hb_ot_name_get_utf8)                                                                         \
    X(hb_ot_var_get_axis_count)                                                                    \
    X(hb_ot_var_get_axis_infos)                                                                    \
    X(hb_shape)                                                                                    \
    X(hb_unicode_funcs_get_default)                                                                \
    X(hb_unicode_general_category)                                                                 \
    X(hb_unicode_script)

/// Other files may open further functions of NF_HARFBUZZ_FILE for themselves.
#define NF_HARFBUZZ_FILE NF_LIBRARY_FILE("libharfbuzz", 0)
#define NF_HARFBUZZ_NEED "reading a font needs HarfBuzz 4.0 or newer"

typedef struct nf_harfbuzz {
    NF_HARFBUZZ_FUNCTIONS(NF_FUNCTION_MEMBER)
} nf_harfbuzz;

bool nf_harfbuzz_open(nf_harfbuzz *library, nf_error *error);

typedef struct nf_font_file {
    nf_harfbuzz library;
    hb_blob_t *mapping; ///< Of the file, if it was opened by its path.
    hb_face_t *face;
    hb_font_t *font; ///< Immutable, with its axes set. Its scale is the font's units.
    double unit;     ///< In ems.
    hb_draw_funcs_t *drawing;
    bool has_pictures; ///< A glyph with no outline may yet be a bitmap or in colour.
    nf_font_axis *axes;
    void *unpacked; ///< The font inside a WOFF or WOFF2.
    nf_allocator allocator;
} nf_font_file;

/// NULL for a font of the caller's own.
const nf_font_file *nf_font_file_of(const nf_font *font);

/// Fills in the names and the metrics.
void nf_font_file_describe(const nf_font_file *file, nf_font_info *info);

/// Lists the axes in `info`, and sets them as the options say.
bool nf_font_file_vary(nf_font_file *file, const nf_font_options *options, nf_font_info *info,
                       nf_error *error);

#endif
