// Merging and distance, against fine polylines and known shapes.
#include "drawing.h"

enum { PARTS = 3, POINTS = 60 };

#ifndef SCENES
#define SCENES 60
#endif

typedef struct scene {
    drawing shapes[PARTS];
    nf_outline_part parts[PARTS];
    polyline lines[PARTS];
} scene;

static bool scene_covers(const scene *all, double x, double y)
{
    bool inside = false;
    for (int i = 0; i < PARTS; i++) {
        int winding = polyline_winding(&all->lines[i], x, y);
        bool covers = all->parts[i].rule == NF_FILL_EVEN_ODD ? winding % 2 != 0 : winding != 0;
        nf_combine combine = all->parts[i].combine;
        inside = combine == NF_COMBINE_UNION       ? inside || covers
                 : combine == NF_COMBINE_INTERSECT ? inside && covers
                                                   : inside && !covers;
    }
    return inside;
}

static void make_scene(scene *all, uint64_t seed)
{
    *all = (scene){0};
    bool on_lattice = seed % 3 != 0;
    for (int i = 0; i < PARTS; i++) {
        drawing *shape = &all->shapes[i];
        int kind = random_int(&seed, 0, 4);
        if (kind == 0 && i > 0)
            *shape = all->shapes[i - 1];
        if (kind == 1)
            draw_circle(shape, 2 * random_int(&seed, 1, 3), 2 * random_int(&seed, 1, 3),
                        2 * random_int(&seed, 1, 2), 0);
        draw_scribble(shape, &seed, random_int(&seed, 2, 7), on_lattice);
        all->parts[i] = (nf_outline_part){.path = path_of(shape),
                                          .rule = random_int(&seed, 0, 1),
                                          .combine = i == 0 ? 0 : random_int(&seed, 0, 2)};
        all->lines[i] = flatten(shape, true);
    }
}

/// Whether the oracle has a point of the other kind close to a place. The tip of a cusp is too
/// thin to hit, so the search widens.
static bool has_edge_near(const scene *all, double x, double y, bool inside)
{
    for (double radius = 5e-4; radius < 0.3; radius *= 1.3)
        for (double angle = radius; angle < 6.3; angle += radius < 1e-3 ? 1 : 0.02)
            if (scene_covers(all, x + radius * cos(angle), y + radius * sin(angle)) != inside)
                return true;
    return false;
}

/// The disc that a distance promises has no edge in it, and the gradient points at one on its rim.
static void check_point(const scene *all, const double at[2], double distance, const float *slope,
                        uint64_t *seed)
{
    if (fabs(distance) < 1e-3)
        return;
    for (int i = 0; i < 4; i++) {
        double angle = random_between(seed, 0, 7), radius = (fabs(distance) - 1e-3) * i / 3;
        double x = at[0] + radius * cos(angle), y = at[1] + radius * sin(angle);
        if (scene_covers(all, x, y) != (distance < 0))
            fail_msg("(%g, %g) has distance %g, but (%g, %g) is across an edge", at[0], at[1],
                     distance, x, y);
    }
    double x = at[0] - distance * slope[0], y = at[1] - distance * slope[1], least = INFINITY;
    for (int i = 0; i < PARTS; i++)
        least = fmin(least, polyline_distance(&all->lines[i], x, y));
    assert_near(least, 0, 2e-3);
    if (!has_edge_near(all, x, y, distance < 0))
        fail_msg("(%g, %g) is nearest to (%g, %g), where there is no edge", at[0], at[1], x, y);
}

static void random_scenes_match_their_winding_numbers(void **state)
{
    (void)state;
    int empty = 0;
    for (uint64_t number = 0; number < SCENES; number++) {
        scene all;
        make_scene(&all, number);
        nf_error error;
        nf_field *field = nf_outline_create(all.parts, PARTS, NULL, &error);
        uint64_t seed = number;
        double points[POINTS][2];
        float distances[POINTS], slopes[POINTS][2];
        for (int i = 0; i < 2 * POINTS; i++)
            points[i / 2][i % 2] = random_between(&seed, -1, 9);
        if (field)
            assert_true(nf_sample(field, (nf_points){points, POINTS, NF_DOUBLE}, distances,
                                  slopes[0], NULL, NULL));
        else
            assert_string_equal(error.message, "the outline encloses no area");
        for (int i = 0; i < POINTS; i++) {
            if (field)
                check_point(&all, points[i], distances[i], slopes[i], &seed);
            else
                assert_false(scene_covers(&all, points[i][0], points[i][1]));
        }
        empty += !field;
        nf_field_free(field);
        for (int i = 0; i < PARTS; i++)
            free(all.lines[i].segments);
    }
    assert_true(empty < SCENES / 4);
}

/// Even-odd filling keeps every curve, so the distance is that to the curves themselves.
static void distance_to_curves_is_exact(void **state)
{
    (void)state;
    enum { SIDE = 24 };
    for (uint64_t number = 0; number < SCENES / 4; number++) {
        drawing shape = {0};
        uint64_t seed = number;
        draw_scribble(&shape, &seed, 3, false);
        nf_outline_part part = {.path = path_of(&shape), .rule = NF_FILL_EVEN_ODD};
        nf_outline_options fine = nf_outline_defaults();
        fine.tolerance = 1e-7; // The tips of needles are kept.
        nf_field *field = nf_outline_create(&part, 1, &fine, NULL);
        assert_non_null(field);
        nf_bake_options options = nf_bake_defaults();
        options.voxel = 8.0 / SIDE;
        options.has_bounds = true;
        options.bounds = (nf_box){{0, 0}, {8, 8}};
        nf_grid *grid = nf_bake(field, &options, NULL);
        assert_non_null(grid);
        polyline line = flatten(&shape, true);
        for (int i = 0; i < SIDE * SIDE; i++) {
            int row = i / SIDE;
            double x = (i % SIDE + 0.5) * options.voxel, y = 8 - (row + 0.5) * options.voxel;
            double wanted = polyline_distance(&line, x, y);
            wanted *= polyline_winding(&line, x, y) % 2 ? -1 : 1;
            assert_near(((const float *)nf_grid_texels(grid))[i], wanted, 4e-4);
            assert_near(distance_at(field, x, y), wanted, 2e-4);
        }
        free(line.segments);
        nf_grid_free(grid);
        nf_field_free(field);
    }
}

static void shared_edges_leave_no_seam(void **state)
{
    (void)state;
    const double cracks[] = {0, 1e-12, -1e-12, 1e-6, -1e-6};
    for (size_t i = 0; i < sizeof cracks / sizeof *cracks; i++) {
        drawing left = {0}, right = {0};
        draw_rectangle(&left, 0, 0, 2, 4);
        draw_rectangle(&right, 4, 0, 2 + cracks[i], 1);
        draw_rectangle(&right, 4, 1, 2 - cracks[i], 4);
        double turn[6] = {cos(0.3), sin(0.3), -sin(0.3), cos(0.3), 1e6, 0};
        nf_outline_part parts[] = {{.path = path_of(&left), .transform = turn},
                                   {.path = path_of(&right), .transform = turn}};
        nf_field *field = make_outline(parts, 2);
        assert_near(distance_at(field, 1e6 + 2 * (turn[0] + turn[2]), 2 * (turn[1] + turn[3])), -2,
                    1e-5);
        nf_outline_info info = describe_outline(field);
        assert_int_equal(info.contours, 1);
        assert_int_equal(info.corners, 4);
        assert_near(info.area, 16, 1e-4);
        nf_field_free(field);
    }
}

static void a_hairline_hole_is_filled_unless_a_tolerance_is_given(void **state)
{
    (void)state;
    drawing plate = {0};
    draw_rectangle(&plate, 0, 0, 1, 1);
    draw_rectangle(&plate, 0.4, 0.5, 0.6, 0.50004);
    nf_outline_part part = {.path = path_of(&plate), .rule = NF_FILL_EVEN_ODD};
    nf_outline_options options = nf_outline_defaults();
    options.tolerance = 1e-6;
    nf_field *filled = make_outline(&part, 1), *exact = nf_outline_create(&part, 1, &options, NULL);
    assert_near(distance_at(filled, 0.5, 0.4), -0.4, 1e-5);
    assert_near(distance_at(exact, 0.5, 0.4), -0.1, 1e-5);
    nf_field_free(filled);
    nf_field_free(exact);
}

/// The same curve, cut in other places: a hole, and the plug that fills it.
static void a_plug_fills_its_hole(void **state)
{
    (void)state;
    drawing plate = {0}, plug = {0};
    draw_rectangle(&plate, -4, -4, 4, 4);
    DRAW(&plate, NF_VERB_MOVE, -2, 0);
    DRAW(&plate, NF_VERB_QUADRATIC, 0, 4, 2, 0);
    DRAW(&plug, NF_VERB_MOVE, -2, 0);
    DRAW(&plug, NF_VERB_QUADRATIC, -1.4, 1.2, -0.8, 1.68);
    DRAW(&plug, NF_VERB_QUADRATIC, 0.6, 2.8, 2, 0);
    nf_outline_part parts[] = {{.path = path_of(&plate)}, {.path = path_of(&plug)}};
    nf_field *field = make_outline(parts, 1);
    assert_near(distance_at(field, 0, 0.5), 0.5, 1e-5);
    nf_field_free(field);
    field = make_outline(parts, 2);
    assert_near(distance_at(field, 0, 0.5), -3.5, 1e-5);
    assert_int_equal(describe_outline(field).contours, 1);
    nf_field_free(field);
}

static void many_small_parts_merge(void **state)
{
    (void)state;
    enum { SIDE = 60 };
    drawing tile = {0};
    draw_rectangle(&tile, 0, 0, 1, 1);
    nf_outline_part *parts = calloc(SIDE * SIDE, sizeof *parts);
    double(*places)[6] = calloc(SIDE * SIDE, sizeof *places);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int place = i * 7 % (SIDE * SIDE), row = place / SIDE;
        memcpy(places[i], (double[]){1, 0, 0, 1, place % SIDE, row}, sizeof *places);
        parts[i] = (nf_outline_part){.path = path_of(&tile), .transform = places[i]};
    }
    nf_field *field = make_outline(parts, SIDE * SIDE);
    assert_near(distance_at(field, 25, 30), -25, 1e-4);
    assert_near(distance_at(field, 1e25, 0), 1e25, 1e19);
    assert_int_equal(describe_outline(field).corners, 4);
    nf_field_free(field);
    free(parts);
    free(places);
}

static void assert_refused(nf_outline_part part, nf_status status, const char *cause)
{
    nf_error error = {0};
    assert_null(nf_outline_create(&part, 1, NULL, &error));
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.message, cause));
}

static void bad_parts_are_refused(void **state)
{
    (void)state;
    drawing shape = {0};
    draw_rectangle(&shape, 0, 0, 1, 1);
    nf_outline_part good = {.path = path_of(&shape)}, part = good;
    part.path.point_count--;
    assert_refused(part, NF_ERROR_INPUT, "take 4 points, but it has 3");
    part = good;
    part.path.verbs++;
    part.path.verb_count--;
    assert_refused(part, NF_ERROR_INPUT, "start with a move");
    part = good;
    part.transform = (double[]){1, 0, 0, NAN, 0, 0};
    assert_refused(part, NF_ERROR_INPUT, "must be finite");
    part.transform = (double[]){1, 1, 1, 1, 0, 0};
    assert_refused(part, NF_ERROR_INPUT, "encloses no area");
    part = good;
    part.stroke = &(nf_stroke){.width = -1};
    assert_refused(part, NF_ERROR_INPUT, "not negative");
    assert_refused((nf_outline_part){0}, NF_ERROR_INPUT, "encloses no area");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_match_their_winding_numbers),
        cmocka_unit_test(distance_to_curves_is_exact),
        cmocka_unit_test(shared_edges_leave_no_seam),
        cmocka_unit_test(a_hairline_hole_is_filled_unless_a_tolerance_is_given),
        cmocka_unit_test(a_plug_fills_its_hole),
        cmocka_unit_test(many_small_parts_merge),
        cmocka_unit_test(bad_parts_are_refused),
    };
    return RUN_TESTS(tests);
}
