// Any window of a grid holds the bytes of the whole bake.
#include "support.h"

static nf_field *compile(const char *text, int dimension)
{
    nf_text_options options = {.dimension = dimension};
    nf_field *field = nf_compile_text((nf_source){NULL, text, strlen(text)}, &options, NULL);
    assert_non_null(field);
    return field;
}

static void check_window(const nf_field *field, const nf_bake_options *options,
                         const nf_grid *whole, nf_window window)
{
    const nf_grid_info *info = nf_grid_describe(whole);
    const int *sides = info->layout.size, *first = window.first, *size = window.size;
    size_t texel = nf_texel_bytes(&info->encoding), row = texel * (size_t)size[0];
    unsigned char *texels = malloc(row * (size_t)size[1] * (size_t)size[2]);
    assert_true(nf_bake_window(field, options, info, window, texels, NULL));
    for (int z = 0; z < size[2]; z++) {
        for (int y = 0; y < size[1]; y++) {
            size_t start = (((size_t)first[2] + z) * sides[1] + first[1] + y) * sides[0] + first[0];
            assert_memory_equal(texels + row * (size_t)(z * size[1] + y),
                                (const char *)nf_grid_texels(whole) + start * texel, row);
        }
    }
    free(texels);
}

static void check_windows(const nf_field *field, nf_bake_options options)
{
    nf_grid *whole = nf_bake(field, &options, NULL);
    assert_non_null(whole);
    const int *sides = nf_grid_describe(whole)->layout.size;
    check_window(field, &options, whole, (nf_window){{0}, {sides[0], sides[1], sides[2]}});
    uint64_t seed = 1;
    for (int i = 0; i < 4; i++) {
        nf_window window;
        for (int axis = 0; axis < 3; axis++) {
            window.first[axis] = random_int(&seed, 0, sides[axis] - 1);
            window.size[axis] = random_int(&seed, 1, sides[axis] - window.first[axis]);
        }
        check_window(field, &options, whole, window);
    }
    nf_grid_free(whole);
}

static void windows_of_a_volume(void **state)
{
    (void)state;
    nf_field *formula = compile("sd_torus(p - vec3(0.1, 0.2, 0.3), 1.0, 0.4)", 3);
    nf_bake_options options = nf_bake_defaults();
    options.resolution = 37;
    check_windows(formula, options);
    nf_grid *grid = nf_bake(formula, &options, NULL);
    options.resolution = 43;
    check_windows(nf_grid_field(grid), options);
    options.space = NF_SPACE_Z_UP;
    options.format = NF_FORMAT_U8;
    check_windows(formula, options);
    nf_grid_free(grid);
    nf_field_free(formula);
}

static void windows_of_a_picture_count_rows_from_the_top(void **state)
{
    (void)state;
    nf_field *formula = compile("sd_heart(p)", 2);
    nf_bake_options options = nf_bake_defaults();
    options.resolution = 101;
    check_windows(formula, options);
    options.type = NF_MSDF;
    check_windows(formula, options);
    nf_field_free(formula);
}

static void a_window_must_lie_in_the_grid(void **state)
{
    (void)state;
    nf_field *formula = compile("length(p) - 1.0", 3);
    nf_grid_info info;
    int block[3];
    assert_true(nf_bake_plan(formula, NULL, &info, NULL));
    assert_true(nf_bake_block_size(formula, NULL, &info, block, NULL));
    assert_in_range(block[2], 1, info.layout.size[2]);
    const nf_window windows[] = {{{-1, 0, 0}, {1, 1, 1}},
                                 {{0, 0, 0}, {1, 0, 1}},
                                 {{0, 0, 127}, {1, 1, 2}},
                                 {{INT32_MAX, 0, 0}, {INT32_MAX, 1, 1}}};
    for (size_t i = 0; i < sizeof windows / sizeof *windows; i++) {
        nf_error error;
        float texel;
        assert_false(nf_bake_window(formula, NULL, &info, windows[i], &texel, &error));
        assert_int_equal(error.status, NF_ERROR_ARGUMENT);
    }
    nf_field_free(formula);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_of_a_volume),
        cmocka_unit_test(windows_of_a_picture_count_rows_from_the_top),
        cmocka_unit_test(a_window_must_lie_in_the_grid),
    };
    return RUN_TESTS(tests);
}
