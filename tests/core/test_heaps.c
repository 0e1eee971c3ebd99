// Meshes whose parts overlap deeply, against the parts themselves.
#include "oracle.h"
#include "shapes.h"

enum { MOST_CUBES = 300, POINTS = 1500 };

#define HALF_SIDE 0.3
#define TOLERANCE 2e-4

typedef struct heap {
    soup mesh;
    int count;
    double centres[MOST_CUBES][3], axes[MOST_CUBES][3][3];
} heap;

typedef enum stacking {
    TURNED,
    UPRIGHT,
    ON_A_FLOOR,
    ON_A_LATTICE,
    ABOUT_A_POINT,
    STACKINGS
} stacking;

static void add_cube(heap *cubes, stacking kind, uint64_t *seed)
{
    double *centre = cubes->centres[cubes->count], spread = kind == ABOUT_A_POINT ? 0.02 : 0.4;
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = random_between(seed, -spread, spread);
    if (kind == ON_A_FLOOR)
        centre[2] = 0;
    if (kind == ON_A_LATTICE) // Many then touch, face to face.
        centre[0] = 2 * HALF_SIDE * random_int(seed, -1, 0);
    soup frame = {0};
    add_triangle(&frame, (double[]){1, 0, 0}, (double[]){0, 1, 0}, (double[]){0, 0, 1});
    size_t first = cubes->mesh.count;
    add_box(&cubes->mesh,
            (nf_box){{-HALF_SIDE, -HALF_SIDE, -HALF_SIDE}, {HALF_SIDE, HALF_SIDE, HALF_SIDE}});
    if (kind == TURNED || kind == ABOUT_A_POINT) {
        turn_triangles(&frame, 0, &(uint64_t){*seed});
        turn_triangles(&cubes->mesh, first, seed);
    }
    move_triangles(&cubes->mesh, first, 1, centre);
    memcpy(cubes->axes[cubes->count++], frame.corners, sizeof *cubes->axes);
    free(frame.corners);
}

/// The least of the cubes' own distances: exact outside, and no deeper than the union inside.
static double least_distance(const heap *cubes, const double point[3])
{
    double least = INFINITY;
    for (int i = 0; i < cubes->count; i++) {
        double squared = 0, most = -INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            double along = 0;
            for (int k = 0; k < 3; k++)
                along += cubes->axes[i][axis][k] * (point[k] - cubes->centres[i][k]);
            double past = fabs(along) - HALF_SIDE;
            squared += past > 0 ? past * past : 0;
            most = fmax(most, past);
        }
        least = fmin(least, most > 0 ? sqrt(squared) : most);
    }
    return least;
}

/// The most that any cube's distance gets at some points `radius` away.
static double most_around(const heap *cubes, const double point[3], double radius, uint64_t *seed,
                          int tries)
{
    double most = -INFINITY;
    for (int i = 0; i < tries && most <= TOLERANCE; i++) {
        double way[3], aside[3];
        for (int axis = 0; axis < 3; axis++)
            way[axis] = random_between(seed, -1, 1);
        for (int axis = 0; axis < 3; axis++)
            aside[axis] = point[axis] + radius * way[axis] / hypot(way[0], hypot(way[1], way[2]));
        most = fmax(most, least_distance(cubes, aside));
    }
    return most;
}

/// A depth is right if there is no air nearer than it, and some where it ends.
static void check_depth(const heap *cubes, const double point[3], double distance,
                        const float gradient[3], uint64_t *seed)
{
    double end[3];
    for (int axis = 0; axis < 3; axis++)
        end[axis] = point[axis] - distance * gradient[axis];
    assert_true(distance <= least_distance(cubes, point) + TOLERANCE);
    assert_near(least_distance(cubes, end), 0, TOLERANCE);
    assert_true(most_around(cubes, end, 0.01, seed, 100000) > TOLERANCE);
    assert_true(most_around(cubes, point, -distance, seed, 12) <= TOLERANCE);
}

static void a_heap_of_cubes_is_their_union(void **state)
{
    (void)state;
    static heap cubes;
    static double points[POINTS][3];
    static float distances[POINTS], gradients[POINTS][3];
    size_t count = rounds(POINTS);
    for (stacking kind = 0; kind < STACKINGS; kind++) {
        uint64_t seed = kind;
        cubes = (heap){0};
        while (cubes.count < (is_quick() || kind == ABOUT_A_POINT ? 60 : MOST_CUBES))
            add_cube(&cubes, kind, &seed);
        for (size_t i = 0; i < 3 * count; i++)
            points[i / 3][i % 3] = random_between(&seed, -0.8, 0.8);
        nf_field *field = field_of(&cubes.mesh, NF_SIGN_AUTO);
        assert_true(nf_sample(field, (nf_points){points, count, NF_DOUBLE}, distances, gradients[0],
                              &test_host, NULL));
        size_t inside = 0;
        for (size_t i = 0; i < count; i++) {
            double least = least_distance(&cubes, points[i]);
            inside += least < 0;
            if (least < 0)
                check_depth(&cubes, points[i], distances[i], gradients[i], &seed);
            else
                assert_near(distances[i], least, TOLERANCE);
        }
        assert_true(inside > count / 20);
        nf_field_free(field);
        free(cubes.mesh.corners);
    }
}

static void a_cavity_that_a_heap_cannot_fill_stays_air(void **state)
{
    (void)state;
    static heap cubes;
    uint64_t seed = 1;
    while (cubes.count < 12)
        add_cube(&cubes, ABOUT_A_POINT, &seed);
    for (int i = 0; i < cubes.count; i++) {
        size_t first = cubes.mesh.count;
        double half = 0.1 + 0.002 * i;
        add_box(&cubes.mesh, (nf_box){{-half, -half, -half}, {half, half, half}});
        flip_triangles(&cubes.mesh, first);
    }
    nf_field *field = field_of(&cubes.mesh, NF_SIGN_AUTO);
    float distances[2];
    assert_true(nf_sample(field, (nf_points){(double[]){0.01, 0, 0, 0.15, 0, 0}, 2, NF_DOUBLE},
                          distances, NULL, &test_host, NULL));
    assert_near(distances[0], 0.09, 1e-5);
    assert_near(distances[1], -0.05, 1e-5);
    nf_field_free(field);
    free(cubes.mesh.corners);
}

/// Some of their corners lie by others' edges, but hardly any two rims run together.
static void large_strewn_triangles_are_all_sheets(void **state)
{
    (void)state;
    uint64_t seed = 2;
    soup mesh = {0};
    while (mesh.count < 2500) {
        double at[9];
        for (int i = 0; i < 9; i++)
            at[i] = random_between(&seed, -1, 1);
        add_triangle(&mesh, at, at + 3, at + 6);
    }
    nf_field *field = field_of(&mesh, NF_SIGN_AUTO);
    nf_repairs repairs = nf_mesh_repairs(field);
    assert_int_equal(repairs.sheets, repairs.parts);
    assert_true(repairs.parts > mesh.count - mesh.count / 100);
    nf_field_free(field);

    nf_layout layout = cube_layout(is_quick() ? 32 : 64, -0.5, 0.5);
    nf_bake_options options = options_for(layout);
    field = field_of(&mesh, NF_SIGN_NONE);
    nf_grid *grid = nf_bake(field, &options, NULL);
    for (size_t i = 0; i < (size_t)pow(layout.size[0], 3); i += 997) {
        double point[3];
        cell_centre(&layout, i, point);
        assert_near(((const float *)nf_grid_texels(grid))[i],
                    oracle_distance(mesh.corners, mesh.count, point), 1e-5);
    }
    nf_grid_free(grid);
    nf_field_free(field);
    free(mesh.corners);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_of_cubes_is_their_union),
        cmocka_unit_test(a_cavity_that_a_heap_cannot_fill_stays_air),
        cmocka_unit_test(large_strewn_triangles_are_all_sheets),
    };
    return RUN_TESTS(tests);
}
