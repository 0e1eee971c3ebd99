// Making and measuring meshes, and sampling them at points, against brute force.
#include "oracle.h"
#include "shapes.h"

/// A step of the distance against the gradient must land on the surface.
static void check_gradient(const soup *mesh, const double point[3], float distance,
                           const float gradient[3])
{
    double landing[3], squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        landing[axis] = point[axis] - (double)distance * gradient[axis];
        squared += gradient[axis] * gradient[axis];
    }
    assert_near(squared, 1, 1e-5);
    assert_near(oracle_distance(mesh->corners, mesh->count, landing), 0, 1e-5);
}

/// Half of the points fill the space around the mesh, and half crowd its vertices.
static void check_points(const soup *mesh, size_t count, size_t checks)
{
    uint64_t seed = count;
    double *points = malloc(3 * count * sizeof *points);
    float *results = malloc(5 * count * sizeof *results);
    for (size_t i = 0; i < count; i++) {
        const double *vertex = mesh->corners + 3 * (i % (3 * mesh->count));
        for (int axis = 0; axis < 3; axis++) {
            double offset = random_between(&seed, -1.3, 1.3);
            points[3 * i + axis] = i % 2 ? vertex[axis] + offset / 100 : offset;
        }
    }
    nf_field *field = field_of(mesh, NF_SIGN_SOLID);
    nf_points all = {points, count, NF_DOUBLE};
    float *distances = results, *alone = results + count, *gradients = results + 2 * count;
    assert_true(nf_sample(field, all, distances, gradients, &test_host, NULL));
    assert_true(nf_sample(field, all, alone, NULL, &(nf_host){.threads = 5}, NULL));
    for (size_t i = 0; i < count; i++)
        assert_near(alone[i], distances[i], 1e-6);
    for (size_t i = 0; i < count; i += (count / checks) | 1) {
        check_distance(mesh, points + 3 * i, distances[i], 2e-6);
        check_gradient(mesh, points + 3 * i, distances[i], gradients + 3 * i);
    }
    nf_field_free(field);
    free(points);
    free(results);
}

static void any_number_of_points(void **state)
{
    (void)state;
    uint64_t seed = 1;
    soup mesh = {0};
    add_torus(&mesh, 40, 14, 0.4);
    add_box(&mesh, (nf_box){{-0.2, -0.1, -0.5}, {0.2, 0.1, 0.5}});
    turn_triangles(&mesh, 0, &seed);
    const size_t counts[] = {1, 5, 64, 65, 1025, 20001, 270001};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        check_points(&mesh, counts[i], 300);
    free(mesh.corners);
}

static void points_around_a_dense_mesh(void **state)
{
    (void)state;
    soup mesh = {0};
    add_torus(&mesh, 301, 119, 0.4);
    check_points(&mesh, 21, 21);
    check_points(&mesh, 5000, 40);
    free(mesh.corners);
}

static void gradients_on_the_surface_point_outwards(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, (nf_box){{-1, -1, -1}, {1, 1, 1}});
    enum { COUNT = 200 }; // All in one place but for the face, which sorting must survive.
    float points[COUNT][3], distances[COUNT], gradients[COUNT][3];
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = axis == i % 3 ? (i % 2 ? 1.0f : -1.0f) : 0.25f;
    }
    for (int flipped = 0; flipped < 2; flipped++) {
        nf_field *field = field_of(&mesh, NF_SIGN_SOLID);
        assert_true(nf_sample(field, (nf_points){points, COUNT, NF_FLOAT}, distances, gradients[0],
                              &test_host, NULL));
        for (int i = 0; i < COUNT; i++) {
            assert_near(distances[i], 0, 1e-6);
            assert_near(gradients[i][i % 3], points[i][i % 3], 1e-6);
        }
        nf_field_free(field);
        flip_triangles(&mesh, 0);
    }
    free(mesh.corners);
}

static void far_and_bad_points(void **state)
{
    (void)state;
    soup mesh = {0};
    add_octahedron(&mesh, 1);
    nf_field *field = field_of(&mesh, NF_SIGN_SOLID);
    double point[3] = {0, -1e12, 0};
    nf_points one = {point, 1, NF_DOUBLE};
    float distance;
    nf_error error;
    assert_true(nf_sample(field, (nf_points){0}, NULL, NULL, NULL, &error));
    assert_true(nf_sample(field, one, &distance, NULL, &test_host, &error));
    assert_near(distance, 1e12, 1e6);
    point[1] = 1e25;
    assert_false(nf_sample(field, one, &distance, NULL, &test_host, &error));
    assert_int_equal(error.status, NF_ERROR_LIMIT);
    point[1] = NAN;
    assert_false(nf_sample(field, one, &distance, NULL, &test_host, &error));
    assert_int_equal(error.status, NF_ERROR_INPUT);
    nf_field_free(field);
    free(mesh.corners);
}

static void check_refusal(nf_triangles triangles, const char *words)
{
    nf_error error;
    assert_null(nf_mesh_create(triangles, NULL, &error));
    assert_non_null(strstr(error.message, words));
}

static void bad_triangles_are_refused(void **state)
{
    (void)state;
    float vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, NAN, 0, 0};
    nf_points points = {vertices, 4, NF_FLOAT};
    check_refusal((nf_triangles){points, NULL, 0, NULL}, "no triangles");
    check_refusal((nf_triangles){points, NULL, NF_MAX_TRIANGLES + 1, NULL}, "limit");
    check_refusal((nf_triangles){points, (uint32_t[]){0, 1, 4}, 1, NULL}, "only 4 vertices");
    check_refusal((nf_triangles){points, (uint32_t[]){0, 1, 3}, 1, NULL}, "finite");

    nf_field *field =
        nf_mesh_create((nf_triangles){points, (uint32_t[]){0, 1, 2}, 1, NULL}, NULL, NULL);
    assert_non_null(field); // The NaN is in no triangle.
    assert_near(nf_field_bounds(field).max[1], 1, 0);
    nf_field_free(field);
}

static void measures(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, (nf_box){{10, 0, 0}, {11, 2, 3}});
    nf_field *field = field_of(&mesh, NF_SIGN_AUTO);
    nf_mesh_info info;
    assert_true(nf_mesh_describe(field, &info, NULL));
    assert_int_equal(info.triangles, 12);
    assert_near(info.area, 22, 1e-9);
    assert_near(info.volume, 6, 1e-9);
    nf_field_free(field);
    free(mesh.corners);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_points),
        cmocka_unit_test(points_around_a_dense_mesh),
        cmocka_unit_test(gradients_on_the_surface_point_outwards),
        cmocka_unit_test(far_and_bad_points),
        cmocka_unit_test(bad_triangles_are_refused),
        cmocka_unit_test(measures),
    };
    return RUN_TESTS(tests);
}
