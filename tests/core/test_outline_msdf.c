// Multi-channel bakes, filtered as a GPU would and held against the outline's exact distance.
#include "drawing.h"

#ifndef SCENES
#define SCENES 8
#endif

enum { ZOOM = 6 };

/// Over the box from -1 to 9.
static nf_grid *bake(const nf_field *field, int side, nf_distance_type type, nf_format format,
                     int threads)
{
    nf_bake_options options = nf_bake_defaults();
    options.resolution = side;
    options.has_bounds = true;
    options.bounds = (nf_box){{-1, -1}, {9, 9}};
    options.type = type;
    options.format = format;
    options.host.threads = threads;
    nf_grid *grid = nf_bake(field, &options, NULL);
    assert_non_null(grid);
    return grid;
}

/// In texels: the furthest from the outline that a texture shows the wrong side.
static double deepest_mistake(const nf_field *field, nf_grid *grid)
{
    int side = nf_grid_describe(grid)->layout.size[0], fine = (side - 1) * ZOOM;
    size_t count = (size_t)fine * (size_t)fine;
    double texel = 10.0 / side, (*points)[2] = malloc(count * sizeof *points);
    float *exact = malloc(2 * count * sizeof *exact), *shown = exact + count;
    for (int y = 0; y < fine; y++) {
        for (int x = 0; x < fine; x++) {
            points[y * fine + x][0] = -1 + texel * (0.5 + (x + 0.5) / ZOOM);
            points[y * fine + x][1] = -1 + texel * (0.5 + (y + 0.5) / ZOOM);
        }
    }
    nf_points all = {points, count, NF_DOUBLE};
    assert_true(nf_sample(field, all, exact, NULL, NULL, NULL));
    assert_true(nf_sample(nf_grid_field(grid), all, shown, NULL, NULL, NULL));
    double deepest = 0;
    for (size_t i = 0; i < count; i++)
        if ((exact[i] < 0) != (shown[i] < 0))
            deepest = fmax(deepest, fabsf(exact[i]) / texel);
    free(points);
    free(exact);
    nf_grid_free(grid);
    return deepest;
}

static void corners_stay_sharp(void **state)
{
    (void)state;
    drawing arrow = {0}, drop = {0};
    DRAW(&arrow, NF_VERB_MOVE, 0.3, 0.1);
    DRAW(&arrow, NF_VERB_LINE, 7.7, 3.4);
    DRAW(&arrow, NF_VERB_LINE, 1.1, 7.8);
    DRAW(&arrow, NF_VERB_LINE, 2.9, 4.2);
    DRAW(&drop, NF_VERB_MOVE, 4.1, 7.7);
    DRAW(&drop, NF_VERB_CUBIC, -6, -2, 14, -2, 4.1, 7.7);
    for (int i = 0; i < 2; i++) {
        nf_field *field = make_outline(&(nf_outline_part){.path = path_of(i ? &drop : &arrow)}, 1);
        assert_int_equal(describe_outline(field).corners, i ? 1 : 4);
        assert_true(deepest_mistake(field, bake(field, 32, NF_MSDF, NF_FORMAT_U8, 1)) < 0.05);
        assert_true(deepest_mistake(field, bake(field, 32, NF_SDF, NF_FORMAT_U8, 1)) > 0.1);
        nf_field_free(field);
    }
}

static nf_field *make_tangle(uint64_t seed)
{
    drawing shape = {0};
    draw_scribble(&shape, &seed, 12, seed % 2);
    nf_stroke pen = {.width = 0.5, .cap = NF_CAP_SQUARE};
    return make_outline(&(nf_outline_part){.path = path_of(&shape),
                                           .rule = NF_FILL_EVEN_ODD,
                                           .stroke = seed % 3 == 0 ? &pen : NULL},
                        1);
}

/// Every point is within 0.71 texels of a texel, so a plain field is never wrong by more.
static void tangles_show_no_specks(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < rounds(SCENES); seed++) {
        nf_field *field = make_tangle(seed);
        nf_format format = seed % 4 == 0 ? NF_FORMAT_F32 : NF_FORMAT_U8;
        assert_near(deepest_mistake(field, bake(field, 44, NF_MSDF, format, 1)), 0, 0.71);
        nf_field_free(field);
    }
}

static void the_fourth_channel_is_the_distance(void **state)
{
    (void)state;
    enum { SIDE = 70 };
    nf_field *field = make_tangle(3);
    nf_grid *plain = bake(field, SIDE, NF_SDF, NF_FORMAT_F32, 1);
    nf_grid *three = bake(field, SIDE, NF_MSDF, NF_FORMAT_F32, 1);
    nf_grid *four = bake(field, SIDE, NF_MTSDF, NF_FORMAT_F32, 3);
    const float *distances = nf_grid_texels(plain), *rgb = nf_grid_texels(three);
    const float *rgba = nf_grid_texels(four);
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_near(rgba[4 * i + 3], distances[i], 1e-5);
        assert_memory_equal(rgba + 4 * i, rgb + 3 * i, 3 * sizeof *rgb);
    }
    nf_grid_free(plain);
    nf_grid_free(three);
    nf_grid_free(four);
    nf_field_free(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_stay_sharp),
        cmocka_unit_test(tangles_show_no_specks),
        cmocka_unit_test(the_fourth_channel_is_the_distance),
    };
    return RUN_TESTS(tests);
}
