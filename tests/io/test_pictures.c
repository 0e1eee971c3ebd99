// Drawing and writing pictures from C: morphs, and calls that make no sense.
#include "support.h"

#include <math.h>
#include <nearfield/nearfield.h>

enum { SIDE = 24 };

static nf_field *make_disc(double centre)
{
    float distances[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            distances[y][x] = (float)hypot(x - centre, y - centre) - 3;
    nf_grid_info info = {.layout = {{SIDE, SIDE, 1}, {{0, 0, 0}, {SIDE, SIDE, 0}}},
                         .encoding = {.format = NF_FORMAT_F32, .scale = 1}};
    return nf_grid_field(nf_grid_create(&info, distances, NULL, NULL));
}

static void an_animation_that_lacks_frames_is_not_kept(void **state)
{
    (void)state;
    nf_picture_file *file =
        nf_picture_file_open("a.gif", &(nf_picture_info){1, 1, 1}, (nf_timing){2, 10}, NULL, NULL);
    assert_true(nf_picture_file_add(file, (uint8_t[]){7}, NULL));
    assert_false(nf_picture_file_close(file, NULL));
    assert_int_equal(count_files(), 0);
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    nf_field *disc = make_disc(12);
    nf_error error;
    nf_view view;
    nf_render_options options = nf_render_defaults();
    options.paint.glow = NAN;
    assert_false(nf_render_plan(disc, &options, &view, &error));
    assert_error(&error, NF_ERROR_ARGUMENT, "effect's size");

    assert_true(nf_render_plan(disc, NULL, &view, NULL));
    view.picture.channels = 2;
    assert_false(nf_render(disc, &view, (uint8_t[1]){0}, NULL, &error));
    assert_error(&error, NF_ERROR_ARGUMENT, "channels");

    nf_morph *morph = nf_morph_create(disc, disc, NULL, NULL);
    assert_null(nf_morph_at(morph, 1.5, NULL, &error));
    assert_error(&error, NF_ERROR_ARGUMENT, "from 0 to 1");
    nf_morph_free(morph);
    nf_field_free(disc);
}

static void a_morph_is_a_field_of_true_distances(void **state)
{
    (void)state;
    nf_field *from = make_disc(6), *to = make_disc(17);
    nf_morph *morph = nf_morph_create(from, to, NULL, NULL);
    nf_field *middle = nf_morph_at(morph, 0.5, NULL, NULL);
    nf_morph_free(morph);
    const float points[] = {12, 12, 12, 22, 2, 12};
    float distances[3];
    assert_true(nf_sample(middle, (nf_points){points, 3, NF_FLOAT}, distances, NULL, NULL, NULL));
    for (int i = 0; i < 3; i++)
        assert_true(fabsf(distances[i] - (i == 0 ? -3.0f : 7.0f)) < 0.2f);
    nf_field_free(middle);
    nf_field_free(from);
    nf_field_free(to);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(an_animation_that_lacks_frames_is_not_kept),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_morph_is_a_field_of_true_distances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
