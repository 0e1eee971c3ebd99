// The distance transform and the fields of images, against brute force.
#include "support.h"

#include "base/platform.h"
#include "field/field.h"

typedef struct mask {
    int size[3];
    size_t count;
    uint8_t *pixels;
} mask;

/// Noise of any density, down to a few lone pixels, with at least one of each kind.
static mask random_mask(uint64_t *seed, int dimension)
{
    int longest = dimension == 2 ? 90 : 20;
    mask made = {.size = {random_int(seed, 2, longest), random_int(seed, 1, longest),
                          dimension == 2 ? 0 : random_int(seed, 1, longest)}};
    made.count = (size_t)made.size[0] * made.size[1] * (dimension == 2 ? 1 : made.size[2]);
    made.pixels = malloc(made.count);
    double share = pow(10, random_between(seed, -3.5, -0.3));
    bool flipped = random_int(seed, 0, 1);
    for (size_t i = 0; i < made.count; i++)
        made.pixels[i] = (random_between(seed, 0, 1) < share) != flipped ? 255 : 0;
    size_t pair = (size_t)random_int(seed, 1, (int)made.count - 1);
    made.pixels[pair] = (uint8_t)~made.pixels[pair - 1];
    return made;
}

static double brute_force(const mask *image, size_t index, const double spacing[3], bool tile)
{
    double least = INFINITY;
    for (size_t other = 0; other < image->count; other++) {
        if (image->pixels[other] == image->pixels[index])
            continue;
        double squared = 0;
        size_t from = index, to = other;
        for (int axis = 0; axis < 3 && image->size[axis] > 0; axis++) {
            size_t side = (size_t)image->size[axis];
            double steps = fabs((double)(from % side) - (double)(to % side));
            steps = tile ? fmin(steps, (double)side - steps) : steps;
            squared += steps * steps * spacing[axis] * spacing[axis];
            from /= side;
            to /= side;
        }
        least = fmin(least, squared);
    }
    return image->pixels[index] ? -sqrt(least) : sqrt(least);
}

static nf_field *field_of(const mask *image, bool tile)
{
    nf_image pixels = {
        image->pixels, {image->size[0], image->size[1], image->size[2]}, 1, NF_FORMAT_U8};
    nf_field *field = nf_image_create(&pixels, &(nf_image_options){.tile = tile}, &test_host, NULL);
    assert_non_null(field);
    return field;
}

static void transform_and_bake_match_brute_force(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < rounds(80); round++) {
        mask image = random_mask(&seed, 2 + round % 2);
        nf_transform_options options = {.tile = round % 4 >= 2, .host = test_host};
        for (int axis = 0; axis < 3; axis++)
            options.spacing[axis] = round % 3 ? pow(10, random_between(&seed, -1.5, 1.5)) : 1;
        float *distances = malloc(image.count * sizeof *distances);
        assert_true(nf_distance_transform(image.pixels, image.size, distances, &options, NULL));
        nf_field *field = field_of(&image, options.tile);
        nf_grid *grid = nf_bake(field, NULL, NULL);
        assert_int_equal(nf_grid_bytes(nf_grid_describe(grid)), image.count * sizeof(float));
        for (size_t i = 0; i < image.count; i += 1 + image.count / 150) {
            double expected = brute_force(&image, i, options.spacing, options.tile);
            assert_near(distances[i], expected, 1e-6 * fabs(expected));
            expected = brute_force(&image, i, (double[]){1, 1, 1}, options.tile);
            assert_near(((const float *)nf_grid_texels(grid))[i],
                        expected - copysign(0.5, expected), 1e-4);
        }
        nf_grid_free(grid);
        nf_field_free(field);
        free(distances);
        free(image.pixels);
    }
}

static void transform_of_one_kind_is_the_diagonal(void **state)
{
    (void)state;
    uint8_t pixels[12];
    float distances[12];
    for (int inside = 0; inside < 2; inside++) {
        memset(pixels, inside, sizeof pixels);
        assert_true(nf_distance_transform(pixels, (int[]){3, 4, 0}, distances,
                                          &(nf_transform_options){.host = test_host}, NULL));
        for (int i = 0; i < 12; i++)
            assert_near(distances[i], inside ? -5 : 5, 0);
    }
    nf_error error;
    nf_transform_options options = {.spacing = {1, -1, 1}};
    assert_false(nf_distance_transform(pixels, (int[]){3, 4, 0}, distances, &options, &error));
    assert_int_equal(error.status, NF_ERROR_ARGUMENT);
    assert_false(nf_distance_transform(pixels, (int[]){60000, 60000, 0}, distances, NULL, &error));
    assert_int_equal(error.status, NF_ERROR_LIMIT);
}

static nf_point centre_of(const nf_layout *layout, size_t texel)
{
    int row = (int)(texel / layout->size[0] % layout->size[1]);
    int y = nf_layout_dimension(layout) == 2 ? layout->size[1] - 1 - row : row;
    return (nf_point){
        {nf_layout_position(layout, 0, (int)(texel % layout->size[0]), 0),
         nf_layout_position(layout, 1, y, 0),
         nf_layout_position(layout, 2, (int)(texel / layout->size[0] / layout->size[1]), 0)}};
}

/// Blocks cull their sites, and lone points search for them.
static void check_bake_against_points(const nf_field *field, int resolution, uint64_t *seed)
{
    nf_bake_options options = nf_bake_defaults();
    options.resolution = resolution;
    options.padding = 1 + resolution / 8;
    nf_grid *grid = nf_bake(field, &options, NULL);
    const nf_grid_info *info = nf_grid_describe(grid);
    nf_arena scratch = {0};
    for (size_t i = 0; i < nf_grid_bytes(info) / sizeof(float); i += 3) {
        nf_point point = centre_of(&info->layout, i);
        float distance;
        assert_true(nf_field_sample(field, (nf_batch){&point, 1, &distance, NULL}, &scratch));
        assert_near(((const float *)nf_grid_texels(grid))[i], distance, 1e-3);

        nf_box box = {0};
        for (int axis = 0; axis < field->dimension; axis++) {
            box.min[axis] = point.at[axis] - pow(random_between(seed, 0, 2), 4);
            box.max[axis] = point.at[axis] + pow(random_between(seed, 0, 2), 4);
        }
        nf_interval values;
        assert_true(nf_field_bound(field, &box, &values, &scratch));
        if (!(values.low <= distance && distance <= values.high))
            fail_msg("%g at (%g, %g, %g) is not within %g to %g", distance, point.at[0],
                     point.at[1], point.at[2], values.low, values.high);
    }
    nf_arena_clear(&scratch);
    nf_grid_free(grid);
}

static void bakes_points_and_bounds_agree(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < rounds(72); round++) {
        mask image = random_mask(&seed, round % 3 == 2 ? 3 : 2);
        for (size_t i = 0; round % 3 == 1 && i < image.count; i++)
            image.pixels[i] ^= (uint8_t)random_int(&seed, 0, 127);
        nf_field *field = field_of(&image, round % 2);
        assert_int_equal(nf_field_image(field)->hard, round % 3 != 1);
        check_bake_against_points(field, random_int(&seed, 5, image.size[2] ? 30 : 170), &seed);
        nf_field_free(field);
        free(image.pixels);
    }
}

/// So few samples among so many sites that each searches alone.
static void coarse_bakes_agree(void **state)
{
    (void)state;
    enum { SIDE = 200 };
    static uint8_t pixels[SIDE * SIDE];
    uint64_t seed = 4;
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < SIDE * SIDE; i++)
            pixels[i] =
                (uint8_t)(round < 2 ? random_int(&seed, 0, 150) : 255 * !random_int(&seed, 0, 2));
        nf_field *field = field_of(&(mask){{SIDE, SIDE, 0}, sizeof pixels, pixels}, round % 2);
        check_bake_against_points(field, 7, &seed);
        nf_field_free(field);
    }
}

/// A wrong sign anywhere, as in a cell with two segments, would be a jump.
static void traced_fields_are_continuous(void **state)
{
    (void)state;
    enum { SIDE = 12, STEPS = 20000 };
    uint8_t pixels[SIDE * SIDE];
    uint64_t seed = 3;
    static float points[STEPS][2], distances[STEPS];
    for (int round = 0; round < rounds(20); round++) {
        for (int i = 0; i < SIDE * SIDE; i++)
            pixels[i] = (uint8_t)random_int(&seed, 0, 255);
        nf_field *field = field_of(&(mask){{SIDE, SIDE, 0}, sizeof pixels, pixels}, round % 2);
        double step = 0.01, heading = 0, at[2] = {6, 6};
        for (int i = 0; i < STEPS; i++) {
            heading += hypot(at[0] - 6, at[1] - 6) > 8 ? 0.01 : random_between(&seed, -0.05, 0.05);
            points[i][0] = (float)(at[0] += step * cos(heading));
            points[i][1] = (float)(at[1] += step * sin(heading));
        }
        assert_true(
            nf_sample(field, (nf_points){points, STEPS, NF_FLOAT}, distances, NULL, NULL, NULL));
        for (int i = 1; i < STEPS; i++)
            assert_near(distances[i], distances[i - 1], 1.01 * step);
        nf_field_free(field);
    }
}

static void pixels_fill_their_bounds(void **state)
{
    (void)state;
    // Only the top right pixel is opaque, and it is the darkest.
    const uint16_t pixels[] = {900, 0, 900, 0, 0, 65535, 900, 0, 900, 0, 900, 0};
    nf_image image = {pixels, {3, 2, 0}, 2, NF_FORMAT_U16};
    nf_image_options options = {.has_bounds = true, .bounds = {{10, -4, 0}, {16, 0, 0}}};
    nf_field *field = nf_image_create(&image, &options, NULL, NULL);
    assert_int_equal(nf_field_image(field)->channel, NF_CHANNEL_ALPHA);
    const float points[] = {15, -1, 11, -1, 15, 5};
    float distances[3], gradients[6];
    assert_true(
        nf_sample(field, (nf_points){points, 3, NF_FLOAT}, distances, gradients, NULL, NULL));
    assert_near(distances[0], -1, 1e-6);
    assert_near(distances[1], 3, 1e-6);
    assert_near(distances[2], 5, 1e-6);
    assert_near(gradients[2], -1, 1e-6);
    assert_near(gradients[5], 1, 1e-6);
    nf_field_free(field);
}

static void channels_are_filtered_before_the_median(void **state)
{
    (void)state;
    const float texels[] = {-1, 3, 9, 5, 3, -1, 9, 7};
    nf_grid_info info = {.layout = {{2, 1, 1}, {{0, 0, 0}, {2, 1, 0}}},
                         .encoding = {NF_FORMAT_F32, 1, 0, NF_MTSDF}};
    nf_grid *grid = nf_grid_create(&info, texels, NULL, NULL);
    nf_points middle = {(float[]){1, 0.5f}, 1, NF_FLOAT};
    float distance;
    assert_true(nf_sample(nf_grid_field(grid), middle, &distance, NULL, NULL, NULL));
    assert_near(distance, 1, 0);
    assert_true(nf_sample(nf_field_true_distance(nf_grid_field(grid)), middle, &distance, NULL,
                          NULL, NULL));
    assert_near(distance, 6, 0);
    nf_grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transform_and_bake_match_brute_force),
        cmocka_unit_test(transform_of_one_kind_is_the_diagonal),
        cmocka_unit_test(bakes_points_and_bounds_agree),
        cmocka_unit_test(coarse_bakes_agree),
        cmocka_unit_test(traced_fields_are_continuous),
        cmocka_unit_test(pixels_fill_their_bounds),
        cmocka_unit_test(channels_are_filtered_before_the_median),
    };
    return RUN_TESTS(tests);
}
