// Real glyphs, taken from a cache as a game would and judged by FreeType.
#include "cache_stream.h"
#include "font_support.h"
#include "glyph_oracle.h"

enum { EM = 32, RANGE = 4, CHANNELS = 4 };

static void judge_glyph(nf_glyph_cache *cache, nf_glyph_quad quad, FT_Face face, uint32_t glyph,
                        tile_verdict *verdict)
{
    static unsigned char texels[128 * 128 * CHANNELS];
    const nf_glyph_cache_info *info = nf_glyph_cache_describe(cache);
    judged_tile tile = {glyph,
                        {1 + (int)lroundf((quad.right - quad.left) * EM),
                         1 + (int)lroundf((quad.top - quad.bottom) * EM)},
                        CHANNELS,
                        {quad.left * EM - 0.5, quad.bottom * EM - 0.5},
                        EM,
                        RANGE,
                        texels};
    size_t left = (size_t)(quad.u_left * (float)info->size[0]);
    size_t top = (size_t)(quad.v_top * (float)info->size[1]), row = (size_t)tile.size[0] * CHANNELS;
    for (size_t y = 0; y < (size_t)tile.size[1]; y++)
        memcpy(texels + y * row, info->texels + ((top + y) * info->size[0] + left) * CHANNELS, row);
    oracle_judge_picture(face, &tile, verdict);
    oracle_judge_distance(face, &tile, verdict);
}

static void assert_likeness(const char *path, double weight, uint32_t first, uint32_t last,
                            uint32_t step, double most_wrong)
{
    nf_font *font = open_font(path, weight);
    FT_Face face = oracle_open(path, weight);
    nf_glyph_cache_options options = {.style = {NF_MTSDF, EM, RANGE, false}, .size = {128, 128}};
    nf_glyph_cache *cache = nf_glyph_cache_create((const nf_font *[]){font}, 1, &options, NULL);
    tile_verdict verdict = {0};
    for (uint32_t code = first; code <= last; code += step) {
        nf_glyph_quad quad;
        nf_glyph_cache_next_frame(cache);
        assert_true(nf_glyph_cache_get(cache, font, nf_font_glyph(font, code), &quad, NULL));
        judge_glyph(cache, quad, face, nf_font_glyph(font, code), &verdict);
    }
    double wrong = (double)verdict.wrong / (double)verdict.ink;
    if (!(wrong <= most_wrong) || verdict.near_specks > 0 || verdict.deepest > 0.71 ||
        verdict.distance_error > 0.05)
        fail_msg("%s: %.4f wrong, %zu specks, distances off by %.3f", path, wrong,
                 verdict.near_specks, verdict.distance_error);
    nf_glyph_cache_free(cache);
    oracle_close(face);
    nf_font_free(font);
}

static void latin_keeps_its_shape(void **state)
{
    (void)state;
    assert_likeness(DEJAVU, 0, '!', '~', 1, 0.0055);
}

static void ideographs_keep_their_shape(void **state)
{
    (void)state;
    assert_likeness(SANS_CJK, 0, 0x4E00, 0x9FFF, 100, 0.0046);
    assert_likeness(SERIF_CJK, 0, 0x4E00, 0x9FFF, 200, 0.018);
}

static void overlaps_leave_no_trace(void **state)
{
    (void)state;
    assert_likeness(SHARED_FONT("Outfit-VF.ttf"), 700, '!', '~', 1, 0.0063);
    assert_likeness(SHARED_FONT("Nunito-VF.ttf"), 700, '!', '~', 1, 0.0109);
}

static void a_cache_keeps_to_its_budget_and_draws_as_an_atlas(void **state)
{
    (void)state;
    nf_font *font = open_font(SANS_CJK, 0);
    stream_report report;
    assert_true(stream_through_cache(font, 32, 0x9A00, 0x9EFF, &report, NULL));
    assert_int_equal(report.glyphs, 0x500);
    assert_true(report.evictions > 0);
    assert_int_equal(report.unlike_atlas, 0);
    assert_int_equal(report.hit_allocations, 0);
#ifndef __SANITIZE_ADDRESS__ // Under it, arenas take a chunk for each request.
    assert_in_range(report.peak_bytes, 3 << 20, 4 << 20);
#endif
    nf_font_free(font);
}

static void a_cache_of_large_glyphs_keeps_to_its_budget(void **state)
{
    (void)state;
    nf_font *font = open_font(SERIF_CJK, 0);
    for (int size = 48; size <= 144; size += 32) {
        stream_report report;
        assert_true(stream_through_cache(font, size, 0x9F60, 0x9F9F, &report, NULL));
        assert_int_equal(report.unlike_atlas, 0);
#ifndef __SANITIZE_ADDRESS__
        assert_in_range(report.peak_bytes, 3 << 20, 4 << 20);
#endif
    }
    nf_font_free(font);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(latin_keeps_its_shape),
        cmocka_unit_test(ideographs_keep_their_shape),
        cmocka_unit_test(overlaps_leave_no_trace),
        cmocka_unit_test(a_cache_keeps_to_its_budget_and_draws_as_an_atlas),
        cmocka_unit_test(a_cache_of_large_glyphs_keeps_to_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
