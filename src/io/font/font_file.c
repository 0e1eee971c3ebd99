// Opening a font file, and drawing its glyphs.
#include "io/font/font_file.h"

#include "base/error.h"
#include "base/parallel.h"
#include "io/font/sfnt.h"
#include "io/system.h"
#include "text/font.h"

#include <limits.h>

typedef struct drawing {
    nf_glyph_pen *pen; ///< NULL: steps are only counted.
    double unit;
    size_t steps;
} drawing;

static void add_step(drawing *to, nf_verb verb, const float points[6])
{
    double scaled[6];
    for (int i = 0; i < 6; i++)
        scaled[i] = points[i] * to->unit;
    to->steps++;
    if (to->pen)
        nf_glyph_pen_add(to->pen, verb, scaled);
}

static void move_to(hb_draw_funcs_t *functions, void *to, hb_draw_state_t *state, float x, float y,
                    void *user)
{
    (void)functions, (void)state, (void)user;
    add_step(to, NF_VERB_MOVE, (float[6]){x, y});
}

static void line_to(hb_draw_funcs_t *functions, void *to, hb_draw_state_t *state, float x, float y,
                    void *user)
{
    (void)functions, (void)state, (void)user;
    add_step(to, NF_VERB_LINE, (float[6]){x, y});
}

static void quadratic_to(hb_draw_funcs_t *functions, void *to, hb_draw_state_t *state, float x1,
                         float y1, float x, float y, void *user)
{
    (void)functions, (void)state, (void)user;
    add_step(to, NF_VERB_QUADRATIC, (float[6]){x1, y1, x, y});
}

static void cubic_to(hb_draw_funcs_t *functions, void *to, hb_draw_state_t *state, float x1,
                     float y1, float x2, float y2, float x, float y, void *user)
{
    (void)functions, (void)state, (void)user;
    add_step(to, NF_VERB_CUBIC, (float[6]){x1, y1, x2, y2, x, y});
}

static bool draw(void *user, uint32_t glyph, nf_glyph_pen *pen, nf_error *error)
{
    (void)error;
    const nf_font_file *file = user;
    file->library.NF_HARFBUZZ_DRAW(file->font, glyph, file->drawing,
                                   &(drawing){pen, file->unit, 0});
    return true;
}

static bool has_outline(const nf_font_file *file, uint32_t glyph)
{
    drawing counted = {0};
    file->library.NF_HARFBUZZ_DRAW(file->font, glyph, file->drawing, &counted);
    return counted.steps > 0;
}

/// Spaces, joiners, variation selectors and the like.
static bool may_be_blank(const nf_harfbuzz *hb, uint32_t code_point)
{
    hb_unicode_general_category_t kind =
        hb->hb_unicode_general_category(hb->hb_unicode_funcs_get_default(), code_point);
    return kind == HB_UNICODE_GENERAL_CATEGORY_CONTROL ||
           kind == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
           kind == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           kind >= HB_UNICODE_GENERAL_CATEGORY_LINE_SEPARATOR;
}

/// A glyph that is only a picture would come out blank, so it is left to another font.
static uint32_t find_glyph(void *user, uint32_t code_point)
{
    const nf_font_file *file = user;
    hb_codepoint_t glyph;
    bool found = file->library.hb_font_get_nominal_glyph(file->font, code_point, &glyph) &&
                 (!file->has_pictures || may_be_blank(&file->library, code_point) ||
                  has_outline(file, glyph));
    return found ? glyph : 0;
}

static double advance(void *user, uint32_t glyph)
{
    const nf_font_file *file = user;
    return file->library.hb_font_get_glyph_h_advance(file->font, glyph) * file->unit;
}

static void release(void *user)
{
    nf_font_file *file = user;
    nf_allocator allocator = file->allocator;
    file->library.hb_draw_funcs_destroy(file->drawing);
    file->library.hb_font_destroy(file->font);
    file->library.hb_face_destroy(file->face);
    file->library.hb_blob_destroy(file->mapping);
    nf_release(&allocator, file->unpacked);
    nf_release(&allocator, file->axes);
    nf_release(&allocator, file);
}

const nf_font_file *nf_font_file_of(const nf_font *font)
{
    return font->source.draw == draw ? font->source.user : NULL;
}

static bool read_face(nf_font_file *file, const void *bytes, size_t size, nf_font_info *info,
                      nf_error *error)
{
    const nf_harfbuzz *hb = &file->library;
    nf_sfnt sfnt;
    bool found = nf_sfnt_find(&sfnt, bytes, size, info->face, &file->allocator, error);
    file->unpacked = sfnt.unpacked;
    if (!found)
        return false;
    hb_blob_t *blob = hb->hb_blob_create_or_fail((const char *)sfnt.bytes, (unsigned)sfnt.size,
                                                 HB_MEMORY_MODE_READONLY, NULL, NULL);
    file->face = hb->hb_face_create(blob, (unsigned)sfnt.index);
    hb->hb_blob_destroy(blob);
    info->face_count = sfnt.face_count;
    info->glyph_count = hb->hb_face_get_glyph_count(file->face);
    info->units_per_em = (int)hb->hb_face_get_upem(file->face);
    if (info->glyph_count == 0)
        return NF_FAIL(error, NF_ERROR_INPUT, "the font is damaged; copy or export it again");
    file->unit = 1.0 / info->units_per_em;
    file->font = hb->hb_font_create(file->face);
    file->drawing = hb->hb_draw_funcs_create();
    hb->hb_draw_funcs_set_move_to_func(file->drawing, move_to, NULL, NULL);
    hb->hb_draw_funcs_set_line_to_func(file->drawing, line_to, NULL, NULL);
    hb->hb_draw_funcs_set_quadratic_to_func(file->drawing, quadratic_to, NULL, NULL);
    hb->hb_draw_funcs_set_cubic_to_func(file->drawing, cubic_to, NULL, NULL);
    file->has_pictures = sfnt.has_bitmaps || sfnt.has_colors;
    // A bitmap font often has one outline, for glyph 0, which stands for missing characters.
    for (uint32_t glyph = 1; sfnt.has_bitmaps && glyph < info->glyph_count; glyph++)
        if (has_outline(file, glyph))
            return true;
    return !sfnt.has_bitmaps || nf_sfnt_fail_as_bitmaps(error);
}

bool nf_harfbuzz_open(nf_harfbuzz *library, nf_error *error)
{
    static const char *const names[] = {NF_HARFBUZZ_FUNCTIONS(NF_FUNCTION_NAME) NULL};
    return nf_shared_library_open(NF_HARFBUZZ_FILE, names, library, NF_HARFBUZZ_NEED, error);
}

static nf_font_file *start(const nf_font_options *options, nf_error *error)
{
    nf_font_file started = {.allocator = options->host.allocator};
    if (!nf_harfbuzz_open(&started.library, error))
        return NULL;
    nf_font_file *file = nf_allocate(&started.allocator, 1, sizeof *file, error);
    if (file)
        *file = started;
    return file;
}

/// Makes a font that owns `file`, or releases that.
static nf_font *finish(nf_font_file *file, const void *bytes, size_t size,
                       const nf_font_options *options, nf_error *error)
{
    nf_font_info info = {.face = options->face};
    nf_font *font = NULL;
    if (read_face(file, bytes, size, &info, error) &&
        nf_font_file_vary(file, options, &info, error)) {
        file->library.hb_font_make_immutable(file->font);
        nf_font_file_describe(file, &info);
        nf_font_source source = {find_glyph, advance, draw, release, file};
        font = nf_font_create(&source, &info, &options->host, error);
    }
    if (!font)
        release(file);
    return font;
}

static bool check_size(uint64_t size, nf_error *error)
{
    return size <= INT_MAX || NF_FAIL(error, NF_ERROR_LIMIT, "a font file may be at most 2 GiB");
}

nf_font *nf_font_open_memory(const void *bytes, size_t size, const nf_font_options *options,
                             nf_error *error)
{
    if (!bytes) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "the font's bytes must not be NULL");
        return NULL;
    }
    nf_font_options chosen = options ? *options : (nf_font_options){0};
    nf_font_file *file = check_size(size, error) ? start(&chosen, error) : NULL;
    return file ? finish(file, bytes, size, &chosen, error) : NULL;
}

static nf_font *open_path(const char *path, const nf_font_options *options, nf_error *error)
{
    nf_input input;
    if (!nf_input_open(&input, path, error))
        return NULL;
    nf_input_close(&input);
    nf_font_file *file = check_size(input.size, error) ? start(options, error) : NULL;
    if (!file)
        return NULL;
    file->mapping = file->library.hb_blob_create_from_file_or_fail(path);
    if (!file->mapping) {
        release(file);
        nf_error_set(error, NF_ERROR_MEMORY, "out of memory for the font");
        return NULL;
    }
    unsigned size;
    const char *bytes = file->library.hb_blob_get_data(file->mapping, &size);
    return finish(file, bytes, size, options, error);
}

nf_font *nf_font_open(const char *path, const nf_font_options *options, nf_error *error)
{
    if (!path) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "the font's path must not be NULL");
        return NULL;
    }
    nf_font *font = open_path(path, options ? options : &(nf_font_options){0}, error);
    if (!font)
        nf_error_locate(error, path);
    return font;
}

bool nf_is_font_path(const char *path)
{
    static const char *const extensions[] = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
        if (nf_path_has_extension(path, extensions[i]))
            return true;
    return false;
}
