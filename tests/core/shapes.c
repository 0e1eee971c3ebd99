#include "shapes.h"

#include "oracle.h"

#define TURN 6.283185307179586

void add_triangle(soup *mesh, const double a[3], const double b[3], const double c[3])
{
    if ((mesh->count & (mesh->count - 1)) == 0) {
        double *grown = realloc(mesh->corners, (2 * mesh->count + 1) * 9 * sizeof(double));
        assert_non_null(grown);
        mesh->corners = grown;
    }
    double *to = mesh->corners + 9 * mesh->count++;
    memcpy(to, a, 3 * sizeof(double));
    memcpy(to + 3, b, 3 * sizeof(double));
    memcpy(to + 6, c, 3 * sizeof(double));
}

static void add_quad(soup *mesh, double corners[4][3])
{
    add_triangle(mesh, corners[0], corners[1], corners[2]);
    add_triangle(mesh, corners[0], corners[2], corners[3]);
}

void add_box(soup *mesh, nf_box box)
{
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
        double corners[4][3];
        for (int i = 0; i < 4; i++) {
            int turn = face % 2 ? i : 3 - i;
            corners[i][axis] = face % 2 ? box.max[axis] : box.min[axis];
            corners[i][u] = turn == 1 || turn == 2 ? box.max[u] : box.min[u];
            corners[i][v] = turn >= 2 ? box.max[v] : box.min[v];
        }
        add_quad(mesh, corners);
    }
}

void add_octahedron(soup *mesh, double radius)
{
    for (int octant = 0; octant < 8; octant++) {
        double x[3] = {octant & 1 ? radius : -radius, 0, 0};
        double y[3] = {0, octant & 2 ? radius : -radius, 0};
        double z[3] = {0, 0, octant & 4 ? radius : -radius};
        bool outwards = x[0] * y[1] * z[2] > 0;
        add_triangle(mesh, x, outwards ? y : z, outwards ? z : y);
    }
}

void add_torus(soup *mesh, int around, int across, double bumps)
{
    for (int quad = 0; quad < around * across; quad++) {
        double corners[4][3];
        for (int i = 0; i < 4; i++) {
            double u = TURN * ((quad % around + (i == 1 || i == 2)) % around) / around;
            double v = TURN * ((quad / around + (i >= 2)) % across) / across;
            double tube = 0.2 * (1 + bumps * sin(7 * u) * cos(3 * v));
            corners[i][0] = (0.6 + tube * cos(v)) * cos(u);
            corners[i][1] = (0.6 + tube * cos(v)) * sin(u);
            corners[i][2] = tube * sin(v);
        }
        add_quad(mesh, corners);
    }
}

void add_wreck(soup *mesh, int around, int across)
{
    add_torus(mesh, around, across, 0.4);
    mesh->count -= 3;
    add_box(mesh, (nf_box){{0, -0.5, -0.1}, {0.7, -0.4, 0}});
    add_box(mesh, (nf_box){{0, -0.5, 0}, {0.6, -0.4, 0.01}});
    add_triangle(mesh, (double[]){0, 0, 0.5}, (double[]){0.5, -0.5, 0.5}, (double[]){0, -0.5, 0.6});
    size_t first = mesh->count;
    add_octahedron(mesh, 0.2);
    flip_triangles(mesh, first);
    mesh->corners[9 * first] += 1e-4;
}

void flip_triangles(soup *mesh, size_t first)
{
    for (double *at = mesh->corners + 9 * first; at < mesh->corners + 9 * mesh->count; at += 9) {
        for (int axis = 0; axis < 3; axis++) {
            double kept = at[axis];
            at[axis] = at[3 + axis];
            at[3 + axis] = kept;
        }
    }
}

void move_triangles(soup *mesh, size_t first, double scale, const double shift[3])
{
    for (size_t i = 9 * first; i < 9 * mesh->count; i++)
        mesh->corners[i] = mesh->corners[i] * scale + shift[i % 3];
}

void turn_triangles(soup *mesh, size_t first, uint64_t *seed)
{
    for (int u = 0; u < 3; u++) {
        int v = (u + 1) % 3;
        double angle = random_between(seed, 0, TURN), cosine = cos(angle), sine = sin(angle);
        for (double *at = mesh->corners + 9 * first; at < mesh->corners + 9 * mesh->count;
             at += 3) {
            double along = at[u];
            at[u] = cosine * along - sine * at[v];
            at[v] = sine * along + cosine * at[v];
        }
    }
}

nf_triangles triangles_of(const soup *mesh)
{
    return (nf_triangles){{mesh->corners, 3 * mesh->count, NF_DOUBLE}, NULL, mesh->count, NULL};
}

nf_field *field_of(const soup *mesh, nf_sign sign)
{
    nf_mesh_options options = nf_mesh_defaults();
    options.sign = sign;
    nf_error error;
    nf_field *field = nf_mesh_create(triangles_of(mesh), &options, &error);
    if (!field)
        fail_msg("%s", error.message);
    return field;
}

nf_bake_options options_for(nf_layout layout)
{
    nf_bake_options options = nf_bake_defaults();
    memcpy(options.size, layout.size, sizeof options.size);
    options.has_bounds = true;
    options.bounds = layout.bounds;
    options.host = test_host;
    return options;
}

nf_layout cube_layout(int size, double low, double high)
{
    return (nf_layout){{size, size, size}, {{low, low, low}, {high, high, high}}};
}

static double cell_side(const nf_layout *layout, int axis)
{
    return (layout->bounds.max[axis] - layout->bounds.min[axis]) / layout->size[axis];
}

void cell_centre(const nf_layout *layout, size_t index, double point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        double cell = (double)(index % (size_t)layout->size[axis]);
        point[axis] = layout->bounds.min[axis] + (cell + 0.5) * cell_side(layout, axis);
        index /= (size_t)layout->size[axis];
    }
}

void check_distance(const soup *mesh, const double point[3], double distance, double tolerance)
{
    double exact = oracle_distance(mesh->corners, mesh->count, point);
    double winding = oracle_winding(mesh->corners, mesh->count, point);
    if (mesh->overlaps && distance < 0)
        assert_true(-distance > exact - tolerance);
    else
        assert_near(fabs(distance), exact, tolerance);
    if (exact > tolerance && (fabs(winding) > 0.5) != (distance < 0))
        fail_msg("%g at (%g, %g, %g), where the winding number is %g", distance, point[0], point[1],
                 point[2], winding);
}

void check_bake(const soup *mesh, nf_layout layout, size_t most)
{
    nf_field *field = field_of(mesh, NF_SIGN_SOLID);
    nf_bake_options options = options_for(layout);
    nf_error error;
    nf_grid *grid = nf_bake(field, &options, &error);
    if (!grid)
        fail_msg("%s", error.message);
    const float *texels = nf_grid_texels(grid);
    size_t count = nf_grid_bytes(nf_grid_describe(grid)) / sizeof(float);
    double cell = fmin(cell_side(&layout, 0), fmin(cell_side(&layout, 1), cell_side(&layout, 2)));
    uint64_t seed = count;
    for (size_t i = 0; i < count && i < most; i++) {
        size_t index = count > most ? (size_t)random_between(&seed, 0, (double)count) : i;
        double point[3];
        cell_centre(&layout, index, point);
        check_distance(mesh, point, texels[index], 0.001 * cell);
    }
    nf_grid_free(grid);
    nf_field_free(field);
}
