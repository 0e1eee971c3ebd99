// A face's triangles cover it exactly once.
#include "support.h"

#include "io/mesh/polygon.h"

#include <math.h>

enum { MAX_CORNERS = 128 };

typedef struct outline {
    uint32_t count;
    double points[MAX_CORNERS][2];
} outline;

static void add(outline *face, double x, double y)
{
    face->points[face->count][0] = x;
    face->points[face->count++][1] = y;
}

static double area_of(const double a[2], const double b[2], const double c[2])
{
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}

/// Splits the face from corner `start`, square to `axis` and facing either way. Returns the area
/// of the triangles that wind against it.
static double backward_area(const outline *face, uint32_t start, int axis, double facing)
{
    double vertices[MAX_CORNERS][3];
    uint32_t indices[MAX_CORNERS];
    for (uint32_t i = 0; i < face->count; i++) {
        vertices[i][axis] = 7;
        vertices[i][(axis + 1) % 3] = 1e6 + facing * face->points[i][0];
        vertices[i][(axis + 2) % 3] = face->points[i][1];
        indices[i] = (start + i) % face->count;
    }
    nf_polygon_corner scratch[MAX_CORNERS];
    uint32_t triangles[MAX_CORNERS][3];
    nf_polygon_split(*vertices, indices, face->count, scratch, *triangles);

    double backward = 0;
    double uncovered = 0;
    for (uint32_t i = 0; i + 2 < face->count; i++) {
        const uint32_t *corners = triangles[i];
        double area =
            area_of(face->points[corners[0]], face->points[corners[1]], face->points[corners[2]]);
        backward += fmax(-area, 0);
        uncovered += area_of(face->points[0], face->points[i + 1], face->points[i + 2]) - area;
    }
    assert_true(fabs(uncovered) < 1e-9);
    return backward;
}

static void assert_splits_cleanly(const outline *face)
{
    for (uint32_t start = 0; start < face->count; start++)
        assert_true(backward_area(face, start, (int)start % 3, start % 2 ? -1 : 1) == 0);
}

static int random_below(uint32_t *seed, int limit)
{
    *seed = *seed * 1664525 + 1013904223;
    return (int)(*seed >> 16) % limit;
}

/// Skylines above and below, on a lattice: many corners are in line, and many are repeated.
static void lattice_faces(void **state)
{
    (void)state;
    uint32_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        outline face = {0};
        int width = 1 + random_below(&seed, 8);
        for (int x = 0; x < width; x++) {
            int y = -random_below(&seed, 3);
            add(&face, x, y);
            add(&face, x + 1, y);
        }
        for (int x = width; x > 0; x--) {
            int y = 1 + random_below(&seed, 3);
            add(&face, x, y);
            add(&face, x - 1, y);
        }
        assert_splits_cleanly(&face);
    }
}

static void stars(void **state)
{
    (void)state;
    uint32_t seed = 2;
    for (int round = 0; round < 500; round++) {
        outline face = {0};
        int count = 4 + round % 40;
        for (int i = 0; i < count; i++) {
            double radius = 100 + random_below(&seed, 900);
            double angle = 2 * M_PI * i / count;
            add(&face, floor(radius * cos(angle)), floor(radius * sin(angle)));
        }
        assert_splits_cleanly(&face);
    }
}

static void a_face_that_runs_round_a_hole(void **state)
{
    (void)state;
    const outline frame = {
        10, {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}};
    assert_splits_cleanly(&frame);
}

static void a_face_that_crosses_itself_keeps_its_signed_area(void **state)
{
    (void)state;
    const outline bow = {6, {{0, 0}, {1, -1}, {6, 4}, {7, 1}, {6, -3}, {1, 1}}};
    assert_true(backward_area(&bow, 0, 2, 1) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lattice_faces),
        cmocka_unit_test(stars),
        cmocka_unit_test(a_face_that_runs_round_a_hole),
        cmocka_unit_test(a_face_that_crosses_itself_keeps_its_signed_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
