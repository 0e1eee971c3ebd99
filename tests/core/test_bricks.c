// Sparse volumes: accurate in the band, safe beyond it, and seamless.
#include "oracle.h"
#include "shapes.h"

#include "field/field.h"

static soup mesh;
static nf_field *source, *volume;

static nf_bake_options at_resolution(int resolution)
{
    nf_bake_options options = nf_bake_defaults();
    options.resolution = resolution;
    return options;
}

/// A thick ring, with a speck in its hole that lies far from every corner of a cell.
static int bake_volume(void **state)
{
    (void)state;
    add_torus(&mesh, 24, 12, 0.1);
    add_octahedron(&mesh, 0.02);
    source = field_of(&mesh, NF_SIGN_AUTO);
    nf_bake_options options = at_resolution(150);
    volume = nf_bake_bricks(source, &options, NULL);
    return !volume;
}

static int free_volume(void **state)
{
    (void)state;
    nf_field_free(volume);
    nf_field_free(source);
    free(mesh.corners);
    return 0;
}

static float value_at(const nf_field *field, const double point[3], float *gradient)
{
    float distance;
    assert_true(
        nf_sample(field, (nf_points){point, 1, NF_DOUBLE}, &distance, gradient, NULL, NULL));
    return distance;
}

static void scatter(uint64_t *seed, double reach, double point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = random_between(seed, -reach, reach) * (axis == 2 ? 0.5 : 1);
}

static void agrees_in_the_band_and_is_safe_beyond(void **state)
{
    (void)state;
    const nf_bricks_info *info = nf_bricks_describe(volume);
    uint64_t seed = 1;
    int near = 0, close = 0, deep = 0;
    for (int i = 0; i < 3000; i++) {
        double point[3];
        scatter(&seed, (double[]){1, 1, 1, 0.2, 2, 50}[i % 6], point);
        double exact = oracle_distance(mesh.corners, mesh.count, point) / info->voxel;
        double side = oracle_winding(mesh.corners, mesh.count, point) > 0.5 ? -1 : 1;
        double found = side * value_at(volume, point, NULL) / info->voxel;
        if (exact < info->band) {
            assert_near(found, exact, 0.5);
            near++;
            close += fabs(found - exact) < 0.06;
        } else if (found > exact + (exact < 5 ? 0.1 : 1e-3) || found < 0.4 * exact) {
            fail_msg("%g voxels where the surface is %g away", found, exact);
        }
        deep += side < 0 && exact > 8;
    }
    assert_in_range(near, 100, 3000);
    assert_in_range(close, near * 95 / 100, near);
    assert_in_range(deep, 20, 3000);
}

static void has_no_seams(void **state)
{
    (void)state;
    const nf_bricks_info *info = nf_bricks_describe(volume);
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        double point[3];
        scatter(&seed, 1.2, point);
        int axis = i % 3;
        int sample = i % 10 ? NF_BRICK_SPAN * random_int(&seed, 0, info->cells[axis] - 1)
                            : info->layout.size[axis] - 1;
        point[axis] = info->layout.bounds.min[axis] + (sample + 0.499) * info->voxel;
        double before = value_at(volume, point, NULL);
        point[axis] += 0.002 * info->voxel;
        assert_near(value_at(volume, point, NULL), before, 0.006 * info->voxel);
    }
}

static void gradients_point_away_from_the_surface(void **state)
{
    (void)state;
    uint64_t seed = 3;
    int agreeing = 0;
    for (int i = 0; i < 1000; i++) {
        double point[3];
        float found[3], exact[3];
        scatter(&seed, i % 2 ? 1 : 4, point);
        value_at(volume, point, found);
        value_at(source, point, exact);
        agreeing += found[0] * exact[0] + found[1] * exact[1] + found[2] * exact[2] > 0.6;
    }
    assert_in_range(agreeing, 930, 1000);
}

static void bounds_hold_its_values(void **state)
{
    (void)state;
    nf_arena scratch = {0};
    uint64_t seed = 4;
    for (int i = 0; i < 600; i++) {
        nf_box box;
        scatter(&seed, 1.5, box.min);
        for (int axis = 0; axis < 3; axis++)
            box.max[axis] = box.min[axis] + random_between(&seed, 0, i % 2 ? 0.01 : 0.3);
        nf_interval values;
        assert_true(nf_field_bound(volume, &box, &values, &scratch));
        assert_true(values.high - values.low < (i % 2 ? 0.3 : 1.2));
        for (int corner = 0; corner < 9; corner++) {
            nf_point point = nf_box_centre(&box);
            for (int axis = 0; corner < 8 && axis < 3; axis++)
                point.at[axis] = corner >> axis & 1 ? box.max[axis] : box.min[axis];
            double value = value_at(volume, point.at, NULL);
            assert_true(values.low <= value && value <= values.high);
        }
    }
    nf_arena_clear(&scratch);
}

static void bakes_to_what_it_samples(void **state)
{
    (void)state;
    nf_bake_options options = options_for(cube_layout(19, -1.3, 1.2));
    nf_grid *grid = nf_bake(volume, &options, NULL);
    for (size_t i = 0; i < (size_t)19 * 19 * 19; i += 7) {
        double point[3];
        cell_centre(&nf_grid_describe(grid)->layout, i, point);
        assert_near(((const float *)nf_grid_texels(grid))[i], value_at(volume, point, NULL), 1e-5);
    }
    nf_grid_free(grid);
}

/// A field that is not known to be a distance is searched by its bounds, with the same result.
static void does_not_depend_on_threads_or_on_the_search(void **state)
{
    (void)state;
    nf_bake_options options = at_resolution(150);
    options.host.threads = 5;
    source->is_distance = false;
    nf_field *other = nf_bake_bricks(source, &options, NULL);
    source->is_distance = true;
    const nf_bricks_info *info = nf_bricks_describe(volume);
    assert_int_equal(nf_bricks_describe(other)->brick_count, info->brick_count);
    assert_memory_equal(nf_bricks_contents(other)->texels, nf_bricks_contents(volume)->texels,
                        (size_t)info->brick_count * NF_BRICK_BYTES);
    nf_field_free(other);
}

static void finds_a_speck_between_the_corners_of_a_steep_formula(void **state)
{
    (void)state;
    nf_error error;
    const char *text = "float scene(vec3 p) { return 40.0 * (length(p - vec3(0.07)) - 0.03); }";
    nf_field *steep =
        nf_compile_text((nf_source){.text = text, .length = strlen(text)}, NULL, &error);
    assert_non_null(steep);
    nf_bake_options options = options_for(cube_layout(100, -1, 1));
    nf_field *baked = nf_bake_bricks(steep, &options, &error);
    assert_true(value_at(baked, (double[]){0.07, 0.07, 0.07}, NULL) < 0);
    nf_field_free(baked);
    nf_field_free(steep);
}

static void flat_faces_share_their_bricks(void **state)
{
    (void)state;
    soup slab = {0};
    add_box(&slab, (nf_box){{0, 0, 0}, {10, 0.3, 10}});
    nf_field *field = field_of(&slab, NF_SIGN_AUTO);
    nf_bake_options options = at_resolution(300);
    nf_field *baked = nf_bake_bricks(field, &options, NULL);
    assert_in_range(nf_bricks_describe(baked)->brick_count, 1, 150);
    assert_near(value_at(baked, (double[]){6.1, 0.35, 3.3}, NULL), 0.05, 0.001);
    nf_field_free(baked);
    nf_field_free(field);
    free(slab.corners);
}

static void refuses_what_it_cannot_hold(void **state)
{
    (void)state;
    nf_bake_options options[4] = {at_resolution(32), at_resolution(32), at_resolution(32),
                                  at_resolution(5000)};
    options[0].format = NF_FORMAT_F32;
    options[1].range = 1;
    options[2].space = NF_SPACE_Z_UP;
    for (int i = 0; i < 4; i++) {
        nf_error error;
        assert_null(nf_bake_bricks(source, &options[i], &error));
        assert_int_equal(error.status, i < 3 ? NF_ERROR_ARGUMENT : NF_ERROR_LIMIT);
    }
    assert_null(nf_bricks_describe(source));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_in_the_band_and_is_safe_beyond),
        cmocka_unit_test(has_no_seams),
        cmocka_unit_test(gradients_point_away_from_the_surface),
        cmocka_unit_test(bounds_hold_its_values),
        cmocka_unit_test(bakes_to_what_it_samples),
        cmocka_unit_test(does_not_depend_on_threads_or_on_the_search),
        cmocka_unit_test(finds_a_speck_between_the_corners_of_a_steep_formula),
        cmocka_unit_test(flat_faces_share_their_bricks),
        cmocka_unit_test(refuses_what_it_cannot_hold),
    };
    return nf_instruction_set(NULL) ? cmocka_run_group_tests(tests, bake_volume, free_volume)
                                    : SKIPPED;
}
