// Dirty meshes against the clean shapes that they stand for.
#include "oracle.h"
#include "shapes.h"

enum { SIDE = 32, TEXELS = SIDE * SIDE * SIDE };
#define CELL (2.6 / SIDE)

static nf_layout whole_layout(void)
{
    return cube_layout(SIDE, -1.3, 1.3);
}

/// Every bake must be fit to march through: neighbours differ by no more than their spacing.
static nf_grid *bake_usable(const nf_field *field, nf_bake_options options)
{
    nf_grid *grid = nf_bake(field, &options, NULL);
    assert_non_null(grid);
    const float *texels = nf_grid_texels(grid);
    int side = options.size[0];
    double cell = (options.bounds.max[0] - options.bounds.min[0]) / side;
    for (int i = 0; i < side * side * side; i++) {
        for (int stride = 1; stride <= side * side; stride *= side) {
            if (i / stride % side > 0)
                assert_near(texels[i], texels[i - stride], 1.01 * cell);
        }
    }
    return grid;
}

/// Bakes and frees a mesh, and returns what was mended.
static nf_repairs bake_into(soup *mesh, nf_sign sign, float texels[TEXELS])
{
    nf_field *field = field_of(mesh, sign);
    nf_grid *grid = bake_usable(field, options_for(whole_layout()));
    memcpy(texels, nf_grid_texels(grid), TEXELS * sizeof(float));
    nf_repairs repairs = nf_mesh_repairs(field);
    nf_grid_free(grid);
    nf_field_free(field);
    free(mesh->corners);
    *mesh = (soup){0};
    return repairs;
}

static nf_repairs check_same(soup *dirty, soup *clean, double tolerance)
{
    static float got[TEXELS], wanted[TEXELS];
    nf_repairs repairs = bake_into(dirty, NF_SIGN_AUTO, got);
    bake_into(clean, NF_SIGN_AUTO, wanted);
    for (int i = 0; i < TEXELS; i++)
        assert_near(got[i], wanted[i], tolerance);
    return repairs;
}

static double value_at(const soup *mesh, nf_sign sign, double x, double y, double z)
{
    nf_field *field = field_of(mesh, sign);
    float distance = NAN;
    assert_true(nf_sample(field, (nf_points){(double[]){x, y, z}, 1, NF_DOUBLE}, &distance, NULL,
                          NULL, NULL));
    nf_field_free(field);
    return distance;
}

static nf_box cube(double half)
{
    return (nf_box){{-half, -half, -half}, {half, half, half}};
}

/// From a corner along two sides, in `pieces` strips.
static void add_panel(soup *mesh, const double start[3], const double u[3], const double v[3],
                      int pieces)
{
    for (int piece = 0; piece < pieces; piece++) {
        double at[4][3];
        for (int i = 0; i < 12; i++)
            at[i / 3][i % 3] =
                start[i % 3] + u[i % 3] * (piece + i / 3 % 2) / pieces + (i >= 6 ? v[i % 3] : 0);
        add_triangle(mesh, at[0], at[1], at[3]);
        add_triangle(mesh, at[0], at[3], at[2]);
    }
}

/// Copies a face, perhaps flipped, repeated, nudged off its neighbours or with a needle beside it.
static void spoil_face(soup *dirty, const double *face, double jitter, uint64_t *seed)
{
    double at[3][3], middle[3];
    for (int i = 0; i < 9; i++)
        at[i / 3][i % 3] = face[i] + random_between(seed, -jitter, jitter);
    for (int copies = random_int(seed, 0, 9) ? 1 : 3; copies > 0; copies--) {
        bool flips = random_int(seed, 0, 4) == 0;
        add_triangle(dirty, at[flips], at[!flips], at[2]);
    }
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (float)((at[0][axis] + at[1][axis]) / 2);
    if (jitter == 0 && random_int(seed, 0, 30) == 0) {
        add_triangle(dirty, at[0], middle, at[1]);
        add_triangle(dirty, at[0], at[0], (double[]){1.2, 1.2, 1.2});
    }
}

static void random_damage_gives_the_clean_field(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < rounds(24); round++) {
        uint64_t seed = round;
        soup clean = {0}, dirty = {0};
        add_torus(&clean, random_int(&seed, 12, 40), random_int(&seed, 6, 14), 0.4);
        turn_triangles(&clean, 0, &seed);
        double jitter = round % 3 == 1 ? 1e-4 : 0;
        size_t gap = round % 2 ? clean.count / 3 + 1 : SIZE_MAX; // A lid on one face is that face.
        for (size_t i = 0; i < clean.count; i++) {
            if (i % gap != 5)
                spoil_face(&dirty, clean.corners + 9 * i, jitter, &seed);
            else if (gap == SIZE_MAX)
                add_triangle(&dirty, clean.corners + 9 * i, clean.corners + 9 * i + 3,
                             clean.corners + 9 * i + 6);
        }
        if (round % 4 == 3)
            flip_triangles(&dirty, 0);
        nf_repairs repairs = check_same(&dirty, &clean, 1e-5 + 4 * jitter);
        assert_int_equal(repairs.sheets, 0);
        assert_true(repairs.flipped_triangles > 0 && repairs.duplicate_triangles > 0);
    }
}

static void openings_get_flat_lids(void **state)
{
    (void)state;
    soup dirty = {0}, clean = {0};
    add_box(&dirty, cube(0.8));
    add_box(&clean, cube(0.8));
    dirty.count -= 2;
    assert_int_equal(check_same(&dirty, &clean, 1e-6).openings, 1);

    // A tube whose ends are long, concave loops, against the same with fans across them.
    enum { AROUND = 333 };
    for (int i = 0; i < AROUND; i++) {
        double at[2][3];
        for (int end = 0; end < 2; end++) {
            double angle = 8 * atan(1) * ((i + end) % AROUND) / AROUND,
                   radius = 0.6 + 0.3 * sin(9 * angle);
            memcpy(at[end], (double[]){radius * cos(angle), radius * sin(angle), -0.75},
                   sizeof at[end]);
        }
        double high[2][3] = {{at[0][0], at[0][1], 0.75}, {at[1][0], at[1][1], 0.75}};
        for (int copy = 0; copy < 2; copy++) {
            add_triangle(copy ? &clean : &dirty, at[0], at[1], high[1]);
            add_triangle(copy ? &clean : &dirty, at[0], high[1], high[0]);
        }
        add_triangle(&clean, at[1], at[0], (double[]){0, 0, -0.75});
        add_triangle(&clean, high[0], high[1], (double[]){0, 0, 0.75});
    }
    turn_triangles(&dirty, 0, &(uint64_t){5});
    turn_triangles(&clean, 0, &(uint64_t){5});
    assert_int_equal(check_same(&dirty, &clean, 1e-4).openings, 2);
}

static void panels_with_cracks_and_t_junctions_are_a_solid(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 8; round++) {
        double crack = round < 2 ? 0 : pow(10, (double)round / 2 - 6);
        soup dirty = {0}, clean = {0};
        for (int face = 0; face < 6; face++) {
            double start[3] = {crack - 0.7, crack - 0.7, crack - 0.7}, u[3] = {0}, v[3] = {0};
            start[face / 2] = face % 2 ? 0.7 : -0.7;
            u[(face / 2 + 2 - face % 2) % 3] = v[(face / 2 + 1 + face % 2) % 3] = 1.4 - 2 * crack;
            add_panel(&dirty, start, u, v, face + 1);
        }
        add_box(&clean, cube(0.7));
        turn_triangles(&dirty, 0, &(uint64_t){round});
        turn_triangles(&clean, 0, &(uint64_t){round});
        nf_repairs repairs = check_same(&dirty, &clean, 1e-5 + 3 * crack);
        assert_int_equal(repairs.parts, 1);
        assert_true(repairs.cracked_edges > 0);
    }
}

enum { BLOCKS = 6, ALL_BLOCKS = BLOCKS * BLOCKS * BLOCKS };

/// The exact signed distance to a set of unit blocks, with air all round.
static double distance_to_blocks(const bool filled[ALL_BLOCKS], const double point[3])
{
    double to_filled = INFINITY, to_empty = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        to_empty = fmin(to_empty, fmax(fmin(point[axis], BLOCKS - point[axis]), 0));
    for (int block = 0; block < ALL_BLOCKS; block++) {
        double squared = 0;
        for (int axis = 0, rest = block; axis < 3; axis++, rest /= BLOCKS) {
            double gap = fabs(point[axis] - (rest % BLOCKS + 0.5)) - 0.5;
            squared += gap > 0 ? gap * gap : 0;
        }
        double *nearest = filled[block] ? &to_filled : &to_empty;
        *nearest = fmin(*nearest, sqrt(squared));
    }
    return to_filled - to_empty;
}

static void add_blocks(soup *mesh, bool filled[ALL_BLOCKS], int longest, uint64_t *seed)
{
    nf_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = random_int(seed, 0, longest > 1 ? 3 : 2);
        box.max[axis] = box.min[axis] + random_int(seed, 1, longest);
    }
    bool is_new = false;
    for (int block = 0; block < ALL_BLOCKS; block++) {
        bool within = true;
        for (int axis = 0, rest = block; axis < 3; axis++, rest /= BLOCKS)
            within &= rest % BLOCKS >= box.min[axis] && rest % BLOCKS < box.max[axis];
        is_new |= within && !filled[block];
        filled[block] |= within;
    }
    if (is_new)
        add_box(mesh, box);
}

/// Boxes that overlap, and share faces, edges and corners; with samples on all of those.
static void kit_bashed_boxes_are_their_union(void **state)
{
    (void)state;
    enum { ALONG = 13, POINTS = ALONG * ALONG * ALONG };
    for (uint64_t round = 0; round < rounds(60); round++) {
        uint64_t seed = round;
        soup mesh = {0}, probes = {0};
        bool filled[ALL_BLOCKS] = {0};
        for (int boxes = round % 3 ? 14 : 60; boxes > 0; boxes--)
            add_blocks(&mesh, filled, round % 3 ? 3 : 1, &seed);
        static double points[POINTS][3];
        nf_layout layout = cube_layout(ALONG, -0.25, 6.25);
        for (size_t i = 0; i < POINTS; i++) {
            cell_centre(&layout, i, points[i]);
            add_triangle(&probes, points[i], points[i], points[i]);
        }
        if (round % 2) {
            turn_triangles(&mesh, 0, &(uint64_t){round});
            turn_triangles(&probes, 0, &(uint64_t){round});
            for (size_t i = 0; i < 9 * mesh.count; i++)
                mesh.corners[i] = (float)mesh.corners[i];
        }
        static float distances[3 * POINTS];
        nf_field *field = field_of(&mesh, NF_SIGN_AUTO);
        assert_true(
            nf_sample(field, triangles_of(&probes).vertices, distances, NULL, &test_host, NULL));
        for (size_t i = 0; i < POINTS; i++)
            assert_near(distances[3 * i], distance_to_blocks(filled, points[i]), 1e-3);
        nf_grid_free(bake_usable(field, options_for(layout)));
        nf_field_free(field);
        free(mesh.corners);
        free(probes.corners);
    }
}

static void cavities_rooms_and_inside_out_parts(void **state)
{
    (void)state;
    soup mesh = {0};
    add_box(&mesh, cube(1));
    flip_triangles(&mesh, 0);
    assert_near(value_at(&mesh, NF_SIGN_AUTO, 0.5, 0, 0), -0.5, 1e-6);

    add_box(&mesh, cube(0.2));
    double half_shell = 0.75 * 2 / 112;
    assert_near(value_at(&mesh, NF_SIGN_AUTO, 0.5, 0, 0), 0.3, 1e-6);
    assert_near(value_at(&mesh, NF_SIGN_AUTO, 1, 0, 0), -half_shell, 1e-6);
    assert_near(value_at(&mesh, NF_SIGN_AUTO, 0, 0, 0), -0.2, 1e-6);
    assert_near(value_at(&mesh, NF_SIGN_SOLID, 0, 0, 0), -1, 1e-6);
    assert_near(value_at(&mesh, NF_SIGN_SHELL, 0, 0, 0), 0.2 - half_shell, 1e-6);

    flip_triangles(&mesh, 0);
    assert_near(value_at(&mesh, NF_SIGN_AUTO, 0, 0, 0), 0.2, 1e-6);
    assert_near(value_at(&mesh, NF_SIGN_AUTO, 0.5, 0, 0), -0.3, 1e-6);
    free(mesh.corners);
}

static void a_solid_that_passes_through_itself(void **state)
{
    (void)state;
    soup mesh = {0};
    add_torus(&mesh, 96, 24, 0);
    // Doubling each vertex's angle about z winds the ring twice; a wobble parts the two turns.
    for (double *at = mesh.corners; at < mesh.corners + 9 * mesh.count; at += 3) {
        double angle = atan2(at[1], at[0]), radius = hypot(at[0], at[1]) + 0.1 * sin(angle);
        memcpy(
            at,
            (double[]){radius * cos(2 * angle), radius * sin(2 * angle), at[2] + 0.1 * cos(angle)},
            3 * sizeof(double));
    }
    assert_near(value_at(&mesh, NF_SIGN_AUTO, 0.6, 0, 0), -sqrt(0.03), 0.01);
    static float texels[TEXELS];
    assert_true(bake_into(&mesh, NF_SIGN_AUTO, texels).buried_share > 0.2);
}

static void add_pleats(soup *mesh)
{
    for (int i = 0; i < 12; i++)
        add_panel(mesh,
                  (double[]){i / 8.0 - 0.75, -0.75,
                             i == 0  ? 0
                             : i % 2 ? 0.25
                                     : -0.25},
                  (double[]){0.125, 0, (i % 2 ? -0.5 : 0.5) / (i == 0 || i == 11 ? 2 : 1)},
                  (double[]){0, 1.5, 0}, 1);
}

static void what_encloses_nothing_is_a_shell(void **state)
{
    (void)state;
    static float texels[TEXELS];
    nf_layout layout = whole_layout();
    for (int kind = 0; kind < 4; kind++) {
        soup mesh = {0}, copy = {0};
        if (kind == 3)
            add_pleats(&mesh);
        else
            add_panel(&mesh, (double[]){-1, -1, 0}, (double[]){2, 0, 0}, (double[]){0, 2, 0}, 2);
        if (kind == 1 || kind == 2) // Its back, cut another way, then also a hair behind it.
            add_panel(&mesh, (double[]){-1, -1, (1 - kind) * 1e-3}, (double[]){0, 2, 0},
                      (double[]){2, 0, 0}, 3);
        for (const double *at = mesh.corners; at < mesh.corners + 9 * mesh.count; at += 9)
            add_triangle(&copy, at, at + 3, at + 6);
        bake_into(&copy, NF_SIGN_AUTO, texels);
        for (size_t i = 0; i < TEXELS; i += 3) {
            double point[3];
            cell_centre(&layout, i, point);
            assert_near(texels[i], oracle_distance(mesh.corners, mesh.count, point) - 0.75 * CELL,
                        1e-5);
        }
        free(mesh.corners);
    }
}

static void flags_and_thickness(void **state)
{
    (void)state;
    soup mesh = {0};
    add_octahedron(&mesh, 1);
    bool flags[8];
    memset(flags, true, sizeof flags);
    nf_triangles triangles = triangles_of(&mesh);
    triangles.sheets = flags;
    nf_mesh_options options = nf_mesh_defaults();
    options.thickness = 0.5;
    nf_field *field = nf_mesh_create(triangles, &options, NULL);
    assert_near(nf_field_bounds(field).max[0], 1.25, 1e-12);
    float distance, gradient[3];
    assert_true(nf_sample(field, (nf_points){(double[]){0.1, 0.1, 0.1}, 1, NF_DOUBLE}, &distance,
                          gradient, NULL, NULL));
    assert_near(distance, 0.7 / sqrt(3) - 0.25, 1e-6);
    assert_near(gradient[0], -1 / sqrt(3), 1e-6);
    nf_field_free(field);
    options.thickness = -1;
    assert_null(nf_mesh_create(triangles, &options, NULL));
    free(mesh.corners);
}

/// Whatever the repair makes of these, nothing may jump, and nothing be inside beyond the shell.
static void any_wreck_is_a_usable_field(void **state)
{
    (void)state;
    static float texels[TEXELS];
    nf_layout layout = whole_layout();
    for (uint64_t round = 0; round < rounds(60); round++) {
        uint64_t seed = round;
        soup whole = {0}, wreck = {0};
        for (int parts = random_int(&seed, 1, 5); parts > 0; parts--) {
            size_t first = whole.count;
            if (parts % 2)
                add_torus(&whole, random_int(&seed, 4, 30), random_int(&seed, 3, 9), 0.5);
            else
                add_box(&whole, cube(0.1 * random_int(&seed, 2, 5)));
            if (round % 4)
                turn_triangles(&whole, first, &seed);
            if (random_int(&seed, 0, 3) == 0)
                flip_triangles(&whole, first);
        }
        double loss = random_between(&seed, 0, 0.5),
               jitter = round % 3 ? 0 : pow(10, random_between(&seed, -6, -1.5));
        for (size_t i = 0; i < whole.count; i++) {
            if (i == 0 || random_between(&seed, 0, 1) > loss)
                spoil_face(&wreck, whole.corners + 9 * i, jitter, &seed);
        }
        free(whole.corners);
        bake_into(&wreck, round % 5 ? NF_SIGN_AUTO : NF_SIGN_SOLID, texels);
        for (size_t i = 0; i < TEXELS; i++) {
            double point[3];
            cell_centre(&layout, i, point);
            assert_true(texels[i] > 0 ||
                        hypot(point[0], hypot(point[1], point[2])) < 0.96 + 0.75 * CELL);
        }
    }
}

static void keep_thin_thickens_only_thin_walls(void **state)
{
    (void)state;
    for (uint64_t round = 0; round < 6; round++) {
        soup mesh = {0}, middle = {0};
        add_box(&mesh, (nf_box){{-0.8, -0.4, -0.4}, {0, 0.4, 0.4}});
        add_box(&mesh, (nf_box){{-0.1, -0.3, -0.005}, {0.9, 0.3, 0.005}});
        add_panel(&middle, (double[]){0, -0.3, 0}, (double[]){0.9, 0, 0}, (double[]){0, 0.6, 0}, 1);
        turn_triangles(&mesh, round ? 0 : mesh.count, &(uint64_t){round});
        turn_triangles(&middle, round ? 0 : middle.count, &(uint64_t){round});
        nf_layout layout = whole_layout();
        nf_field *field = field_of(&mesh, NF_SIGN_AUTO);
        assert_near(nf_mesh_thin_share(field, &layout), 1.08 / (1.08 + 3.84), 0.02);
        nf_bake_options options = options_for(layout);
        nf_grid *exact = bake_usable(field, options);
        options.keep_thin = true;
        nf_grid *kept = bake_usable(field, options);
        for (size_t i = 0; i < TEXELS; i++) {
            double point[3];
            cell_centre(&layout, i, point);
            double shell = oracle_distance(middle.corners, middle.count, point) - 0.75 * CELL;
            assert_near(((const float *)nf_grid_texels(kept))[i],
                        fmin(((const float *)nf_grid_texels(exact))[i], shell), 1e-4);
        }
        nf_grid_free(exact);
        nf_grid_free(kept);
        nf_field_free(field);
        free(mesh.corners);
        free(middle.corners);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_damage_gives_the_clean_field),
        cmocka_unit_test(openings_get_flat_lids),
        cmocka_unit_test(panels_with_cracks_and_t_junctions_are_a_solid),
        cmocka_unit_test(kit_bashed_boxes_are_their_union),
        cmocka_unit_test(cavities_rooms_and_inside_out_parts),
        cmocka_unit_test(a_solid_that_passes_through_itself),
        cmocka_unit_test(what_encloses_nothing_is_a_shell),
        cmocka_unit_test(flags_and_thickness),
        cmocka_unit_test(any_wreck_is_a_usable_field),
        cmocka_unit_test(keep_thin_thickens_only_thin_walls),
    };
    return RUN_TESTS(tests);
}
