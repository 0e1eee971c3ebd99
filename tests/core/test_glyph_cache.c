// The glyph cache, on a font of rectangles whose sizes follow from their numbers.
#include "support.h"

// In texels:
#define EM 31.5
#define RANGE 4.9

enum { GLYPHS = 40000, BLANK = 1, BROKEN = 2, GIANT = 3, SMALL = 100, MIXED = 20000 };

/// In ems. Those from SMALL on differ too little to change their tile's size.
static double side_of(uint32_t glyph, int axis)
{
    uint64_t seed = 2 * (uint64_t)glyph + (uint64_t)axis;
    return glyph == GIANT  ? 40
           : glyph < MIXED ? random_between(&seed, 0.815, 0.825)
                           : 0.1 * pow(30, random_between(&seed, 0, 1));
}

static bool draw_rectangle(void *user, uint32_t glyph, nf_glyph_pen *pen, nf_error *error)
{
    (void)user;
    double x = side_of(glyph, 0), y = side_of(glyph, 1);
    const double corners[4][2] = {{0, 0}, {x, 0}, {x, y}, {0, y}};
    for (int i = 0; i < 4 && glyph != BLANK; i++)
        nf_glyph_pen_add(pen, i == 0 ? NF_VERB_MOVE : NF_VERB_LINE, corners[i]);
    if (glyph == BROKEN)
        *error = (nf_error){NF_ERROR_INPUT, "broken", ""};
    return glyph != BROKEN;
}

static uint32_t same_number(void *user, uint32_t code_point)
{
    (void)user;
    return code_point;
}

static double one_em(void *user, uint32_t glyph)
{
    (void)user, (void)glyph;
    return 1;
}

static nf_font *make_font(void)
{
    nf_font_source source = {.glyph = same_number, .advance = one_em, .draw = draw_rectangle};
    return nf_font_create(&source, &(nf_font_info){.glyph_count = GLYPHS}, NULL, NULL);
}

typedef struct fixture {
    nf_font *font;
    nf_glyph_cache *cache;
    const nf_glyph_cache_info *info;
} fixture;

/// Tiles from SMALL on are 32 texels square.
static fixture start(int width, int height)
{
    static const nf_glyph_cache_info none;
    fixture made = {.font = make_font()};
    nf_glyph_cache_options options = {.style = {NF_SDF, EM, RANGE, true}, .size = {width, height}};
    made.cache = nf_glyph_cache_create((const nf_font *[]){made.font}, 1, &options, NULL);
    made.info = made.cache ? nf_glyph_cache_describe(made.cache) : &none;
    return made;
}

static void finish(fixture made)
{
    nf_glyph_cache_free(made.cache);
    nf_font_free(made.font);
}

/// Returns whether it was a hit.
static bool ask(fixture made, uint32_t glyph)
{
    uint64_t hits = made.info->hits;
    assert_true(nf_glyph_cache_get(made.cache, made.font, glyph, &(nf_glyph_quad){0}, NULL));
    return made.info->hits > hits;
}

static nf_status refusal(fixture made, const nf_font *font, uint32_t glyph)
{
    nf_error error;
    assert_false(nf_glyph_cache_get(made.cache, font, glyph, &(nf_glyph_quad){0}, &error));
    return error.status;
}

static void the_least_recently_used_goes_first(void **state)
{
    (void)state;
    fixture made = start(96, 66);
    for (uint32_t i = 0; i < 6; i++)
        assert_false(ask(made, SMALL + i));
    assert_int_equal(refusal(made, made.font, SMALL + 6), NF_ERROR_LIMIT);
    const uint32_t order[] = {4, 0, 5, 2, 1, 3};
    for (int i = 0; i < 6; i++)
        assert_true(ask(made, SMALL + order[i]));

    nf_glyph_cache_next_frame(made.cache);
    assert_false(ask(made, SMALL + 6));
    assert_false(ask(made, SMALL + 7));
    assert_int_equal(made.info->evictions, 2);
    for (int i = 2; i < 6; i++)
        assert_true(ask(made, SMALL + order[i]));
    assert_int_equal(refusal(made, made.font, SMALL + order[0]), NF_ERROR_LIMIT);
    assert_int_equal(made.info->glyphs, 6);
    finish(made);
}

static void odd_glyphs_harm_nothing(void **state)
{
    (void)state;
    fixture made = start(128, 128);
    nf_font *stranger = make_font();
    assert_false(ask(made, SMALL));
    assert_int_equal(refusal(made, made.font, BROKEN), NF_ERROR_INPUT);
    assert_int_equal(refusal(made, made.font, GIANT), NF_ERROR_ARGUMENT);
    assert_int_equal(refusal(made, made.font, GLYPHS), NF_ERROR_ARGUMENT);
    assert_int_equal(refusal(made, stranger, SMALL), NF_ERROR_ARGUMENT);
    const nf_placed_glyph placed[] = {{made.font, BLANK, 0, 1, 2}, {made.font, SMALL, 1, 3, 4}};
    nf_glyph_quad quads[2];
    assert_true(nf_glyph_cache_quads(made.cache, placed, 2, quads, NULL));
    assert_memory_equal(&quads[0], &(nf_glyph_quad){0}, sizeof *quads);
    assert_near(quads[1].left, 3 - 2.5 / EM, 1e-6);
    assert_near(quads[1].bottom, 4 - 2.5 / EM, 1e-6);
    assert_true(ask(made, BLANK) && ask(made, SMALL));
    nf_font_free(stranger);
    finish(made);
}

/// That each texel under the quad holds the distance to the glyph's rectangle.
static void assert_shows(const unsigned char *texels, int side, nf_glyph_quad quad, uint32_t glyph)
{
    int left = (int)(quad.u_left * (float)side), right = (int)(quad.u_right * (float)side);
    int top = (int)(quad.v_top * (float)side), bottom = (int)(quad.v_bottom * (float)side);
    double width = side_of(glyph, 0), height = side_of(glyph, 1);
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            double across =
                quad.left + (quad.right - quad.left) * (double)(x - left) / (right - left);
            double up = quad.top + (quad.bottom - quad.top) * (double)(y - top) / (bottom - top);
            double dx = fabs(across - width / 2) - width / 2,
                   dy = fabs(up - height / 2) - height / 2;
            double distance = dx > 0 && dy > 0 ? hypot(dx, dy) : fmax(dx, dy);
            assert_near(texels[y * side + x], 255 * fmin(fmax(0.5 - distance * EM / RANGE, 0), 1),
                        0.6);
        }
    }
}

static void upload(fixture made, unsigned char *texels)
{
    size_t count;
    const nf_texture_area *areas = nf_glyph_cache_changes(made.cache, &count);
    for (const nf_texture_area *area = areas; area < areas + count; area++) {
        for (int y = area->y; y < area->y + area->height; y++) {
            int at = y * made.info->size[0] + area->x;
            memcpy(texels + at, made.info->texels + at, (size_t)area->width);
        }
    }
    nf_glyph_cache_changes(made.cache, &count);
    assert_int_equal(count, 0);
}

/// Sides from 8 to 100 texels, with each frame nearly a third of the texture, and some glyphs
/// recurring.
static void mixed_sizes_never_clog_it(void **state)
{
    (void)state;
    enum { SIDE = 640, MOST = 400 };
    fixture made = start(SIDE, SIDE);
    static unsigned char uploaded[SIDE * SIDE];
    uint64_t seed = 1;
    for (int frame = 0; frame < 60; frame++) {
        uint32_t glyphs[MOST];
        nf_glyph_quad quads[MOST];
        int count = 0;
        for (double share = 0; share < 0.3 && count < MOST; count++) {
            glyphs[count] = (uint32_t)random_int(&seed, MIXED, count % 3 ? GLYPHS - 1 : MIXED + 40);
            nf_glyph_quad *quad = &quads[count];
            assert_true(nf_glyph_cache_get(made.cache, made.font, glyphs[count], quad, NULL));
            share += (quad->u_right - quad->u_left) * (quad->v_bottom - quad->v_top);
        }
        upload(made, uploaded);
        for (int i = 0; i < count; i++)
            assert_shows(uploaded, SIDE, quads[i], glyphs[i]);
        nf_glyph_cache_next_frame(made.cache);
    }
    assert_true(made.info->evictions > 1000 && made.info->hits > 300);
    assert_int_equal(made.info->glyphs, made.info->misses - made.info->evictions);
    finish(made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_recently_used_goes_first),
        cmocka_unit_test(odd_glyphs_harm_nothing),
        cmocka_unit_test(mixed_sizes_never_clog_it),
    };
    return RUN_TESTS(tests);
}
