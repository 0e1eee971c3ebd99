// Shaping, against HarfBuzz called directly on runs that are split and ordered by hand.
#include "font_support.h"

#include <hb.h>

enum { LATIN, INDIC, CJK, FONTS };

static const char *const paths[FONTS] = {DEJAVU, DEVANAGARI, SANS_CJK};
static nf_font *fonts[FONTS];
static nf_shaper *shaper;

static nf_shaped_text shape(const char *text, nf_shaping_options options)
{
    for (int i = 0; i < FONTS; i++)
        fonts[i] = fonts[i] ? fonts[i] : open_font(paths[i], 0);
    shaper = shaper ? shaper : nf_shaper_create((const nf_font *const *)fonts, FONTS, NULL, NULL);
    nf_shaped_text shaped;
    assert_true(nf_shaper_run(shaper, text, strlen(text), &options, &shaped, NULL));
    return shaped;
}

static int free_fonts(void **state)
{
    (void)state;
    nf_shaper_free(shaper);
    for (int i = 0; i < FONTS; i++)
        nf_font_free(fonts[i]);
    return 0;
}

typedef struct run {
    int font;
    const char *text;
} run;

/// Checks the glyphs from `*next` on, and returns where the run leaves the pen.
static double assert_run(nf_shaped_text shaped, size_t *next, double pen, run expected)
{
    hb_blob_t *blob = hb_blob_create_from_file(paths[expected.font]);
    hb_face_t *face = hb_face_create(blob, 0);
    hb_font_t *font = hb_font_create(face);
    hb_buffer_t *buffer = hb_buffer_create();
    hb_buffer_add_utf8(buffer, expected.text, -1, 0, -1);
    hb_buffer_guess_segment_properties(buffer);
    hb_shape(font, buffer, NULL, 0);
    double em = hb_face_get_upem(face);
    for (unsigned i = 0; i < hb_buffer_get_length(buffer); i++) {
        assert_true(*next < shaped.count);
        const nf_placed_glyph *glyph = &shaped.glyphs[(*next)++];
        hb_glyph_position_t place = hb_buffer_get_glyph_positions(buffer, NULL)[i];
        assert_ptr_equal(glyph->font, fonts[expected.font]);
        assert_int_equal(glyph->glyph, hb_buffer_get_glyph_infos(buffer, NULL)[i].codepoint);
        assert_true(hypot(glyph->x - pen - place.x_offset / em, glyph->y - place.y_offset / em) <
                    1e-5);
        pen += place.x_advance / em;
    }
    hb_buffer_destroy(buffer);
    hb_font_destroy(font);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return pen;
}

/// `runs` are from left to right, and end with one that has no text.
static void assert_runs(const char *text, const run *runs)
{
    nf_shaped_text shaped = shape(text, (nf_shaping_options){0});
    size_t next = 0;
    double pen = 0;
    for (; runs->text; runs++)
        pen = assert_run(shaped, &next, pen, *runs);
    assert_int_equal(next, shaped.count);
    assert_int_equal(shaped.missing, 0);
    assert_true(fabs(shaped.width - pen) < 1e-9);
}

static void scripts_are_shaped_and_put_in_order(void **state)
{
    (void)state;
    assert_runs("AVA office e\u0301", (run[]){{LATIN, "AVA office e\u0301"}, {0}});
    assert_runs("السَّلَامُ عليكم", (run[]){{LATIN, "السَّلَامُ عليكم"}, {0}});
    assert_runs("क्षत्रिय", (run[]){{INDIC, "क्षत्रिय"}, {0}});
    assert_runs("To 世界हिन्दी!",
                (run[]){{LATIN, "To "}, {CJK, "世界"}, {INDIC, "हिन्दी"}, {LATIN, "!"}, {0}});
    assert_runs("a שלום سلام b",
                (run[]){{LATIN, "a "}, {LATIN, "سلام"}, {LATIN, "שלום "}, {LATIN, " b"}, {0}});
    assert_runs("שלום (abc) עולם",
                (run[]){{LATIN, ") עולם"}, {LATIN, "abc"}, {LATIN, "שלום ("}, {0}});
    assert_runs("שנת 2027", (run[]){{LATIN, "2027"}, {LATIN, "שנת "}, {0}});
}

static void features_and_languages_choose_glyphs(void **state)
{
    (void)state;
    assert_int_equal(shape("ffi", (nf_shaping_options){0}).count, 1);
    assert_int_equal(shape("ffi", (nf_shaping_options){.features = "kern, -liga"}).count, 3);
    uint32_t japanese = shape("直", (nf_shaping_options){.language = "ja"}).glyphs[0].glyph;
    assert_int_not_equal(shape("直", (nf_shaping_options){.language = "zh-Hans"}).glyphs[0].glyph,
                         japanese);
    nf_error error;
    assert_false(nf_shaper_run(shaper, "a", 1, &(nf_shaping_options){.features = "liga=?"},
                               &(nf_shaped_text){0}, &error));
    assert_error(&error, NF_ERROR_ARGUMENT, "'liga=?' is no OpenType feature");
}

/// `lines` is the text, with a bar where each line after the first starts.
static void assert_breaks(const char *lines, double width)
{
    char text[100] = "";
    int line_of[100] = {0}, line = 0;
    for (size_t length = 0; *lines; lines++) {
        line += *lines == '|';
        line_of[length] = line;
        if (*lines != '|')
            text[length++] = *lines;
    }
    nf_shaped_text shaped = shape(text, (nf_shaping_options){.width = width, .line_height = 2});
    assert_int_equal(shaped.lines, line + 1);
    for (size_t i = 0; i < shaped.count; i++)
        assert_int_equal(lroundf(shaped.glyphs[i].y / -2), line_of[shaped.glyphs[i].offset]);
    assert_true(width < 1 || shaped.width <= width);
}

static void lines_break_where_they_may(void **state)
{
    (void)state;
    assert_breaks("", 0);
    assert_breaks("a\r\n|b\n|\n|c\r|d\u2028|", 0);
    assert_breaks("one two  |three |well-|known", 4.5);
    assert_breaks("a |10\u00A0km", 3.5);
    assert_breaks("mmm|mmm|m", 3);
    assert_breaks("e\u0301|m|m", 0.1);
    assert_breaks("一二|三。|「四五|六」", 3);
    assert_breaks("אחת |שתיים", 3);
}

static void lines_are_aligned(void **state)
{
    (void)state;
    const double expected[] = {0, 0, 4, 8};
    for (nf_text_alignment side = NF_ALIGN_START; side <= NF_ALIGN_RIGHT; side++)
        assert_true(shape("一二", (nf_shaping_options){10, .alignment = side}).glyphs[0].x ==
                    expected[side]);
    nf_shaping_options backwards = {.width = 10, .direction = NF_DIRECTION_RIGHT_TO_LEFT};
    assert_true(shape("一二", backwards).glyphs[0].x == 8);
}

static void odd_characters_are_tamed(void **state)
{
    (void)state;
    double plain = shape("ab", (nf_shaping_options){0}).width;
    nf_shaped_text shaped = shape("\uFEFFa\ab", (nf_shaping_options){0});
    assert_true(shaped.width == plain && shaped.missing == 0);
    assert_true(shape("a\tb", (nf_shaping_options){0}).width ==
                shape("a    b", (nf_shaping_options){0}).width);
    assert_int_equal(shape("\xFF", (nf_shaping_options){0}).glyphs[0].glyph,
                     nf_font_glyph(fonts[LATIN], 0xFFFD));
    assert_int_equal(shape("a\U00013000", (nf_shaping_options){0}).missing, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_are_shaped_and_put_in_order),
        cmocka_unit_test(features_and_languages_choose_glyphs),
        cmocka_unit_test(lines_break_where_they_may),
        cmocka_unit_test(lines_are_aligned),
        cmocka_unit_test(odd_characters_are_tamed),
    };
    return cmocka_run_group_tests(tests, NULL, free_fonts);
}
