// Grids, images and outlines read a run of points at a time, against each point on its own.
#include "shapes.h"
#include "support.h"

#include "field/field.h"

enum { POINTS = 150 }; // Some whole runs, and part of one.

static nf_box random_box(uint64_t *seed, const nf_field *field, double largest)
{
    nf_box box = {0};
    for (int axis = 0; axis < field->dimension; axis++) {
        double side = nf_box_side(&field->bounds, axis), half = pow(random_between(seed, 0, 1), 2);
        double centre = field->bounds.min[axis] + side * random_between(seed, -0.1, 1.1);
        box.min[axis] = centre - largest * half * side;
        box.max[axis] = centre + largest * half * side;
    }
    return box;
}

/// The field's restriction to a box, read without gradients, against the whole field with them.
static void check_runs(const nf_field *field, double largest, double tolerance, uint64_t *seed)
{
    nf_arena scratch = {0};
    for (int round = 0; round < rounds(16); round++) {
        nf_box box = random_box(seed, field, largest);
        nf_point points[POINTS];
        for (int i = 0; i < POINTS; i++)
            for (int axis = 0; axis < 3; axis++)
                points[i].at[axis] = random_between(seed, box.min[axis], box.max[axis]);
        float together[POINTS], alone, gradient[3];
        nf_interval range;
        const nf_field *part = nf_field_restrict(field, &box, NF_NEED_VALUES, &scratch);
        assert_true(nf_field_sample(part, (nf_batch){points, POINTS, together, NULL}, &scratch));
        assert_true(nf_field_bound(field, &box, &range, &scratch));
        for (int i = 0; i < POINTS; i++) {
            assert_true(
                nf_field_sample(field, (nf_batch){&points[i], 1, &alone, gradient}, &scratch));
            assert_near(together[i], alone, tolerance);
            assert_near(alone, nf_clamp(alone, range.low, range.high), tolerance);
        }
    }
    nf_arena_clear(&scratch);
}

/// Stores `level`, which every format holds exactly, and returns what a GPU would read.
static double put_texel(nf_format format, void *texels, size_t index, int level)
{
    if (format == NF_FORMAT_U8)
        return (((uint8_t *)texels)[index] = (uint8_t)level) / 255.0;
    if (format == NF_FORMAT_U16)
        return (((uint16_t *)texels)[index] = (uint16_t)(257 * level)) / 65535.0;
    double value = (level % 2 ? -1 : 1) * (1 + level / 256.0);
    if (format == NF_FORMAT_F16)
        ((uint16_t *)texels)[index] = (uint16_t)(level % 2 << 15 | 15 << 10 | level << 2);
    else
        ((float *)texels)[index] = (float)value;
    return value;
}

/// A ramp with noise on it, so that the bounds of a box depend on where it is.
static void check_grid(nf_format format, const int size[3], bool is_flat, uint64_t *seed)
{
    nf_grid_info info = {
        .layout = {{size[0], size[1], size[2]}, {{-1, 2, 0}, {3, 5, 2 * !is_flat}}},
        .encoding = {format, random_between(seed, -3, 3), 0.5, NF_SDF}};
    size_t count = (size_t)size[0] * size[1] * size[2];
    void *texels = malloc(4 * count);
    float *expected = malloc(count * sizeof *expected), *found = malloc(count * sizeof *found);
    nf_point *points = malloc(count * sizeof *points);
    nf_interval all = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        int x = (int)i % size[0], y = (int)i / size[0] % size[1], z = (int)i / size[0] / size[1];
        int level = x + 2 * y + 3 * z + random_int(seed, 0, 9);
        double distance = 0.5 + info.encoding.scale * put_texel(format, texels, i, level);
        expected[i] = (float)distance;
        all = (nf_interval){fmin(all.low, distance), fmax(all.high, distance)};
        int at[3] = {x, is_flat ? size[1] - 1 - y : y, z};
        for (int axis = 0; axis < 3; axis++)
            points[i].at[axis] = nf_layout_position(&info.layout, axis, at[axis], 0);
    }
    nf_grid *grid = nf_grid_create(&info, texels, NULL, NULL);
    assert_near(nf_grid_extremes(grid).low, all.low, 1e-12);
    assert_near(nf_grid_extremes(grid).high, all.high, 1e-12);
    assert_true(nf_field_sample(nf_grid_field(grid), (nf_batch){points, count, found, NULL},
                                &(nf_arena){0}));
    for (size_t i = 0; i < count; i++)
        assert_near(found[i], expected[i], 1e-6);
    check_runs(nf_grid_field(grid), 0.7, 2e-6, seed);
    nf_grid_free(grid);
    free(texels), free(expected), free(found), free(points);
}

static void grids_of_every_format_give_their_texels_back(void **state)
{
    (void)state;
    const nf_format formats[] = {NF_FORMAT_F32, NF_FORMAT_F16, NF_FORMAT_U16, NF_FORMAT_U8};
    const int sizes[][3] = {{37, 33, 41}, {1, 9, 2}, {5, 1, 1}, {70, 60, 1}};
    uint64_t seed = 1;
    for (int i = 0; i < 16; i++)
        check_grid(formats[i % 4], sizes[i / 4], i / 4 == 3, &seed);
}

/// Wavy stripes. A hard image is 0 or 255.
static nf_field *make_image(bool is_hard, bool tiles, int depth)
{
    enum { WIDTH = 150, HEIGHT = 110 };
    int count = WIDTH * HEIGHT * nf_max_int(depth, 1);
    uint8_t *pixels = malloc((size_t)count);
    for (int i = 0; i < count; i++) {
        int x = i % WIDTH, row = i / WIDTH;
        double wave = 3 * (sin(x / 7.0) + sin(row / 5.0) - 0.4);
        pixels[i] = (uint8_t)(255 * (is_hard ? wave > 0 : nf_clamp(0.5 + wave, 0, 1)));
    }
    nf_image image = {
        .pixels = pixels, .size = {WIDTH, HEIGHT, depth}, .channels = 1, .format = NF_FORMAT_U8};
    nf_field *field = nf_image_create(&image, &(nf_image_options){.tile = tiles}, NULL, NULL);
    free(pixels);
    return field;
}

static nf_field *make_star(void)
{
    enum { CORNERS = 90 };
    uint8_t verbs[CORNERS];
    double corners[CORNERS][2];
    for (int i = 0; i < CORNERS; i++) {
        double radius = i % 2 ? 30 : 50, angle = 6.283185 * i / CORNERS;
        verbs[i] = i ? NF_VERB_LINE : NF_VERB_MOVE;
        corners[i][0] = 75 + radius * cos(angle);
        corners[i][1] = 55 + radius * sin(angle);
    }
    nf_outline_part part = {.path = {verbs, CORNERS, *corners, CORNERS}};
    return nf_outline_create(&part, 1, NULL, NULL);
}

static void images_and_outlines_agree_with_lone_points(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int kind = 0; kind < 7; kind++) {
        nf_field *field = kind < 6 ? make_image(kind >= 2, kind % 2, kind / 4 * 5) : make_star();
        check_runs(field, 0.08, 1e-4, &seed);
        check_runs(field, 0.7, 1e-4, &seed);
        nf_field_free(field);
    }
}

/// So many edges that each block looks its own up, against the discs that they stand for.
static void many_edges_bake_as_their_discs(void **state)
{
    (void)state;
    enum { ACROSS = 12, DISCS = ACROSS * ACROSS, CORNERS = 48, ALL = DISCS * CORNERS };
    static uint8_t verbs[ALL];
    static double corners[ALL][2], discs[DISCS][3];
    uint64_t seed = 3;
    for (int disc = 0; disc < DISCS; disc++) {
        int column = disc % ACROSS, row = disc / ACROSS;
        discs[disc][0] = column * (column + 10) / 10.0 + random_between(&seed, -0.1, 0.1);
        discs[disc][1] = row + random_between(&seed, -0.1, 0.1);
        discs[disc][2] = random_between(&seed, 0.05, 0.3);
        for (int i = 0, at = disc * CORNERS; i < CORNERS; i++, at++) {
            verbs[at] = i ? NF_VERB_LINE : NF_VERB_MOVE;
            corners[at][0] = discs[disc][0] + discs[disc][2] * cos(6.283185 * i / CORNERS);
            corners[at][1] = discs[disc][1] + discs[disc][2] * sin(6.283185 * i / CORNERS);
        }
    }
    nf_field *field =
        nf_outline_create(&(nf_outline_part){.path = {verbs, ALL, *corners, ALL}}, 1, NULL, NULL);
    nf_bake_options options = nf_bake_defaults();
    options.resolution = is_quick() ? 1000 : 2000;
    nf_grid *grid = nf_bake(field, &options, NULL);
    const nf_layout *layout = &nf_grid_describe(grid)->layout;
    for (int i = 0; i < rounds(8000); i++) {
        int x = random_int(&seed, 0, layout->size[0] - 1),
            y = random_int(&seed, 0, layout->size[1] - 1);
        double at[2] = {nf_layout_position(layout, 0, x, 0), nf_layout_position(layout, 1, y, 0)};
        double exact = INFINITY;
        for (int disc = 0; disc < DISCS; disc++)
            exact =
                fmin(exact, hypot(at[0] - discs[disc][0], at[1] - discs[disc][1]) - discs[disc][2]);
        const float *texels = nf_grid_texels(grid);
        // A side strays 0.00065 from the largest disc.
        assert_near(texels[(layout->size[1] - 1 - y) * layout->size[0] + x], exact, 7e-4);
        float alone;
        assert_true(nf_sample(field, (nf_points){at, 1, NF_DOUBLE}, &alone, NULL, NULL, NULL));
        assert_near(alone, exact, 7e-4);
    }
    nf_grid_free(grid);
    nf_field_free(field);
}

static nf_field *load_shape(void *user, const char *path, nf_error *error)
{
    (void)user, (void)error;
    return strstr(path, "star") ? make_star() : make_image(false, false, 0);
}

/// The first two are read once for a whole stack of rows, and the last is not.
static void extrusions_bake_as_they_sample(void **state)
{
    (void)state;
    const char *texts[] = {"max(field(\"star\", p.xy), abs(p.z) - 20.0)",
                           "max(field(\"image\", p.xy), abs(p.z) - 20.0)",
                           "field(\"star\", p.xy + p.z) + field(\"image\", vec2(40.0, p.z))"};
    nf_text_options reading = {.dimension = 3, .files.load = load_shape};
    reading.formula.has_bounds = true;
    reading.formula.bounds = (nf_box){{0, 0, -30}, {150, 110, 30}};
    nf_bake_options options = nf_bake_defaults();
    options.resolution = 43;
    nf_arena scratch = {0};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        nf_field *field =
            nf_compile_text((nf_source){NULL, texts[i], strlen(texts[i])}, &reading, NULL);
        nf_grid *grid = nf_bake(field, &options, NULL);
        assert_non_null(grid);
        const nf_grid_info *info = nf_grid_describe(grid);
        for (size_t k = 0; k < nf_grid_bytes(info) / sizeof(float); k += 5) {
            nf_point point;
            float distance;
            cell_centre(&info->layout, k, point.at);
            assert_true(nf_field_sample(field, (nf_batch){&point, 1, &distance, NULL}, &scratch));
            assert_near(((const float *)nf_grid_texels(grid))[k], distance, 1e-4);
        }
        nf_grid_free(grid);
        nf_field_free(field);
    }
    nf_arena_clear(&scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_of_every_format_give_their_texels_back),
        cmocka_unit_test(images_and_outlines_agree_with_lone_points),
        cmocka_unit_test(many_edges_bake_as_their_discs),
        cmocka_unit_test(extrusions_bake_as_they_sample),
    };
    return RUN_TESTS(tests);
}
