// A small world for tests, and the same world as triangles for the oracle.
#ifndef NF_TESTS_WORLDS_H
#define NF_TESTS_WORLDS_H

#include "shapes.h"

enum { CUBE, TORUS, SHEET, SHAPES, SCATTERED = 40 };

/// Shapes lie within -1..1, and are baked with voxels of this size.
#define VOXEL 0.05

static inline soup shape_triangles(int shape)
{
    soup mesh = {0};
    if (shape == TORUS)
        add_torus(&mesh, 20, 10, 0.2);
    else // The sheet is a fifth of a voxel thick.
        add_box(&mesh, shape == CUBE ? (nf_box){{-1, -1, -1}, {1, 1, 1}}
                                     : (nf_box){{-1, -1, 0.003}, {1, 1, 0.013}});
    return mesh;
}

static inline nf_field *bake_triangles(const soup *mesh)
{
    nf_field *source = field_of(mesh, NF_SIGN_AUTO);
    nf_bake_options options = nf_bake_defaults();
    options.voxel = VOXEL;
    options.padding = 5;
    options.keep_thin = true;
    nf_field *volume = nf_bake_bricks(source, &options, NULL);
    nf_field_free(source);
    return volume;
}

static inline nf_field *bake_shape(int shape)
{
    soup mesh = shape_triangles(shape);
    nf_field *volume = bake_triangles(&mesh);
    free(mesh.corners);
    return volume;
}

/// With every shape as a volume, and no instances.
static inline nf_world *empty_world(void)
{
    nf_world *world = nf_world_create(NULL, NULL);
    for (int shape = 0; shape < SHAPES; shape++)
        assert_int_equal(nf_world_add_volume(world, bake_shape(shape), NULL), shape);
    return world;
}

static inline nf_transform scaled_at(double x, double y, double z, const double at[3])
{
    return (nf_transform){{{x, 0, 0, at[0]}, {0, y, 0, at[1]}, {0, 0, z, at[2]}}};
}

static inline void turn_transform(nf_transform *map, int axis, double angle)
{
    double *a = map->rows[(axis + 1) % 3], *b = map->rows[(axis + 2) % 3];
    for (int column = 0; column < 3; column++) {
        double old = a[column];
        a[column] = cos(angle) * old - sin(angle) * b[column];
        b[column] = sin(angle) * old + cos(angle) * b[column];
    }
}

/// Turned and often mirrored, within `spread` of the origin. With `distorted`, stretched and
/// sheared too. No direction is scaled by more than 2.
static inline nf_transform random_transform(uint64_t *seed, double spread, bool distorted)
{
    double at[3], scales[3], scale = random_between(seed, 0.5, 1.5);
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = random_between(seed, -spread, spread);
        scales[axis] = distorted ? random_between(seed, 0.2, 1.5) : scale;
    }
    nf_transform map =
        scaled_at(random_int(seed, 0, 1) ? scales[0] : -scales[0], scales[1], scales[2], at);
    map.rows[0][1] = distorted ? random_between(seed, -0.5, 0.5) : 0;
    for (int axis = 0; axis < 3; axis++)
        turn_transform(&map, axis, random_between(seed, 0, 6.3));
    return map;
}

/// Cubes and tori within about 10 of the origin.
static inline nf_world *scattered_world(uint64_t seed, bool distorted)
{
    nf_world *world = empty_world();
    for (int i = 0; i < SCATTERED; i++) {
        nf_transform map = random_transform(&seed, 8, distorted);
        assert_int_equal(nf_world_add(world, i % 2 ? CUBE : TORUS, &map, NULL), i);
    }
    return world;
}

/// Free its `corners`.
static inline soup world_triangles(const nf_world *world)
{
    soup all = {0};
    for (int i = 0; i < nf_world_instance_end(world); i++) {
        const nf_placed_volume *placed = nf_world_instance(world, i);
        soup mesh = placed ? shape_triangles(placed->volume) : (soup){0};
        for (size_t face = 0; face < mesh.count; face++) {
            double corners[3][3];
            for (size_t k = 0; k < 9; k++) {
                const double *row = placed->transform.rows[k % 3];
                const double *from = mesh.corners + 9 * face + k / 3 * 3;
                corners[k / 3][k % 3] =
                    row[0] * from[0] + row[1] * from[1] + row[2] * from[2] + row[3];
            }
            add_triangle(&all, corners[0], corners[1], corners[2]);
        }
        free(mesh.corners);
    }
    return all;
}

static inline double triple_product(const double a[3], const double b[3], const double c[3])
{
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/// How many times `way` takes a ray to the first triangle, by Cramer's rule, or INFINITY.
static inline double first_crossing(const soup *mesh, const double from[3], const double way[3])
{
    double first = INFINITY;
    for (size_t face = 0; face < mesh->count; face++) {
        const double *at = mesh->corners + 9 * face;
        double u[3], v[3], back[3];
        for (int axis = 0; axis < 3; axis++) {
            u[axis] = at[3 + axis] - at[axis];
            v[axis] = at[6 + axis] - at[axis];
            back[axis] = from[axis] - at[axis];
        }
        double volume = triple_product(u, v, way), travel = -triple_product(u, v, back) / volume;
        if (!(travel > 0 && travel < first))
            continue;
        double s = triple_product(back, v, way) / volume, t = triple_product(u, back, way) / volume;
        if (s >= 0 && t >= 0 && s + t <= 1)
            first = travel;
    }
    return first;
}

static inline void random_point(uint64_t *seed, double spread, double point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = random_between(seed, -spread, spread);
}

static inline void random_direction(uint64_t *seed, double way[3])
{
    random_point(seed, 1, way);
    double length = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    for (int axis = 0; axis < 3; axis++)
        way[axis] /= length;
}

#endif
