// Baked meshes against brute force.
#include "oracle.h"
#include "shapes.h"

#define ALL SIZE_MAX

static nf_layout random_layout(uint64_t *seed, int largest)
{
    nf_layout layout;
    for (int axis = 0; axis < 3; axis++) {
        layout.size[axis] = random_int(seed, 1, largest);
        layout.bounds.min[axis] = random_between(seed, -1.5, 0.3);
        layout.bounds.max[axis] = layout.bounds.min[axis] + random_between(seed, 0.5, 3);
    }
    return layout;
}

static void add_random_parts(soup *mesh, uint64_t *seed)
{
    for (int parts = random_int(seed, 1, 3); parts > 0; parts--) {
        size_t first = mesh->count;
        mesh->overlaps = first > 0;
        if (random_int(seed, 0, 2) == 0)
            add_box(mesh, (nf_box){{-0.7, -0.4, -random_between(seed, 0.001, 0.5)}, {0.7, 0.4, 0}});
        else
            add_torus(mesh, random_int(seed, 3, 24), random_int(seed, 3, 12), 0.5);
        turn_triangles(mesh, first, seed);
        double shift[3] = {random_between(seed, -0.3, 0.3), random_between(seed, -0.3, 0.3), 0};
        move_triangles(mesh, first, random_between(seed, 0.4, 1.2), shift);
    }
}

static void overlapping_parts_on_any_grid(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < rounds(40); round++) {
        uint64_t seed = round;
        soup mesh = {0};
        add_random_parts(&mesh, &seed);
        if (round % 5 == 0)
            flip_triangles(&mesh, 0);
        check_bake(&mesh, random_layout(&seed, round % 2 ? 12 : 70), 600);
        free(mesh.corners);
    }
}

/// Samples stand on whole numbers, and so does every vertex: rows run in faces, along edges,
/// through vertices and across the diagonals of quads.
static void geometry_on_sample_rows(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < rounds(24); round++) {
        uint64_t seed = round;
        soup mesh = {0};
        add_octahedron(&mesh, random_int(&seed, 1, 6));
        for (int boxes = random_int(&seed, 0, 3); boxes > 0; boxes--) {
            nf_box box;
            for (int axis = 0; axis < 3; axis++) {
                box.min[axis] = random_int(&seed, -6, 2);
                box.max[axis] = box.min[axis] + random_int(&seed, 1, 4);
            }
            add_box(&mesh, box);
        }
        mesh.overlaps = mesh.count > 8;
        check_bake(&mesh, cube_layout(15, -7.5, 7.5), ALL);
        free(mesh.corners);
    }
}

static void faces_a_rounding_error_off_the_rows(void **state)
{
    (void)state;
    for (int power = 6; power <= 16; power++) {
        soup mesh = {0};
        add_box(&mesh, (nf_box){{-3, -3, -3}, {3, 3, 3}});
        for (double *at = mesh.corners; at < mesh.corners + 9 * mesh.count; at += 3) {
            at[1] += pow(10, -power) * (at[0] + at[2] / 3);
            at[2] -= pow(10, -power) * at[0];
        }
        check_bake(&mesh, cube_layout(11, -5.5, 5.5), ALL);
        free(mesh.corners);
    }
}

static void check_unsigned_bake(const soup *mesh, nf_layout layout)
{
    nf_field *field = field_of(mesh, NF_SIGN_NONE);
    nf_bake_options options = options_for(layout);
    nf_grid *grid = nf_bake(field, &options, NULL);
    const float *texels = nf_grid_texels(grid);
    for (size_t i = 0; i < nf_grid_bytes(nf_grid_describe(grid)) / sizeof(float); i += 7) {
        double point[3];
        cell_centre(&layout, i, point);
        assert_near(texels[i], oracle_distance(mesh->corners, mesh->count, point), 1e-6);
    }
    nf_grid_free(grid);
    nf_field_free(field);
}

static void slivers_segments_and_points(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < rounds(14); round++) {
        uint64_t seed = round;
        double thin = pow(10, -(double)round);
        soup mesh = {0};
        add_box(&mesh, (nf_box){{-1, 0, 0}, {1, thin, round % 2 ? thin : 0.5}});
        turn_triangles(&mesh, 0, &seed);
        if (round < 7)
            check_bake(&mesh, cube_layout(200, -1.2, 1.2), 2000);
        double a[3] = {-0.9, 0.4, 0.1}, b[3] = {0.8, 0.4, 0.1}, between[3] = {0.1, 0.4 + thin, 0.1};
        double lone[3] = {0.2, -0.7, 0.3}, other[3] = {0.2, -0.7, -0.6};
        add_triangle(&mesh, a, b, between);
        add_triangle(&mesh, b, a, between);
        add_triangle(&mesh, lone, lone, lone);
        add_triangle(&mesh, other, other, a);
        turn_triangles(&mesh, 0, &seed);
        check_unsigned_bake(&mesh, cube_layout(40, -1.2, 1.2));
        free(mesh.corners);
    }
}

static void any_size_and_place(void **state)
{
    (void)state;
    const double scales[] = {1e-20, 1e-3, 1, 1e20}, shifts[] = {0, 1e5, -3e8};
    for (int i = 0; i < 12; i++) {
        double scale = scales[i % 4], shift = shifts[i / 4] * scale;
        soup mesh = {0};
        add_torus(&mesh, 16, 8, 0.3);
        move_triangles(&mesh, 0, scale, (double[]){shift, shift, shift});
        check_bake(&mesh, cube_layout(48, shift - scale, shift + scale), 1000);
        free(mesh.corners);
    }
}

static void dense_mesh_on_coarse_and_fine_grids(void **state)
{
    (void)state;
    uint64_t seed = 7;
    soup mesh = {0};
    add_torus(&mesh, 301, 119, 0.4); // Over 65,536 triangles, so the tree has an upper level.
    turn_triangles(&mesh, 0, &seed);
    check_bake(&mesh, cube_layout(3, -1, 1), ALL);
    check_bake(&mesh, cube_layout(22, -1, 1), 60);
    check_bake(&mesh, cube_layout(70, -0.9, 0.9), 60);
    free(mesh.corners);
}

static void bounds_that_miss_the_mesh(void **state)
{
    (void)state;
    soup mesh = {0};
    add_torus(&mesh, 30, 12, 0.3);
    check_bake(&mesh, cube_layout(20, 2, 3), 500);
    check_bake(&mesh, cube_layout(20, -40, -39), 500);
    check_bake(&mesh, cube_layout(21, -1000, 1000), 500);
    free(mesh.corners);
}

/// Floats across the whole mesh could not resolve these cells.
static void bounds_on_a_speck_of_the_mesh(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < rounds(12); round++) {
        uint64_t seed = round;
        soup mesh = {0};
        add_torus(&mesh, random_int(&seed, 4, 24), random_int(&seed, 3, 12), 0.5);
        turn_triangles(&mesh, 0, &seed);
        const double *corner = mesh.corners + (size_t)3 * (size_t)random_int(&seed, 0, 30);
        double side = pow(10, -1.5 - (double)(round % 6));
        nf_layout layout = cube_layout(40, 0, 0);
        for (int axis = 0; axis < 3; axis++) {
            layout.bounds.min[axis] = corner[axis] - side * random_between(&seed, 0, 1);
            layout.bounds.max[axis] = layout.bounds.min[axis] + side;
        }
        check_bake(&mesh, layout, 500);
        free(mesh.corners);
    }
}

static void long_and_flat_grids(void **state)
{
    (void)state;
    uint64_t seed = 3;
    soup mesh = {0};
    add_torus(&mesh, 20, 9, 0.3);
    turn_triangles(&mesh, 0, &seed);
    for (int axis = 0; axis < 3; axis++) {
        nf_layout line = {{3, 3, 3}, {{0, 0, 0}, {3e-3, 3e-3, 3e-3}}};
        line.size[axis] = 2000;
        line.bounds.min[axis] = -1;
        line.bounds.max[axis] = 1;
        check_bake(&mesh, line, 1500);
        nf_layout sheet = cube_layout(300, -1, 1);
        sheet.size[axis] = 1;
        check_bake(&mesh, sheet, 1500);
    }
    free(mesh.corners);
}

static void unsigned_is_the_absolute_value(void **state)
{
    (void)state;
    soup mesh = {0};
    add_torus(&mesh, 20, 9, 0.3);
    nf_bake_options options = options_for(cube_layout(30, -1, 1));
    nf_field *solid = field_of(&mesh, NF_SIGN_AUTO), *plain = field_of(&mesh, NF_SIGN_NONE);
    nf_grid *with = nf_bake(solid, &options, NULL), *without = nf_bake(plain, &options, NULL);
    assert_true(nf_grid_extremes(with).low < -0.1);
    const float *with_sign = nf_grid_texels(with), *without_sign = nf_grid_texels(without);
    for (int i = 0; i < 30 * 30 * 30; i++)
        assert_near(without_sign[i], fabsf(with_sign[i]), 0);
    nf_grid_free(with);
    nf_grid_free(without);
    nf_field_free(solid);
    nf_field_free(plain);
    free(mesh.corners);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_parts_on_any_grid),
        cmocka_unit_test(geometry_on_sample_rows),
        cmocka_unit_test(faces_a_rounding_error_off_the_rows),
        cmocka_unit_test(slivers_segments_and_points),
        cmocka_unit_test(any_size_and_place),
        cmocka_unit_test(dense_mesh_on_coarse_and_fine_grids),
        cmocka_unit_test(bounds_that_miss_the_mesh),
        cmocka_unit_test(bounds_on_a_speck_of_the_mesh),
        cmocka_unit_test(long_and_flat_grids),
        cmocka_unit_test(unsigned_is_the_absolute_value),
    };
    return RUN_TESTS(tests);
}
