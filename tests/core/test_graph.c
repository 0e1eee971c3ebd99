// Building graphs and using them as fields.
#include "graph_support.h"

#include "base/platform.h"
#include "formula/formula.h"

/// Frees the graph.
static void assert_refused(nf_graph *graph, nf_node node, const char *words)
{
    nf_error error;
    assert_int_equal(node, 0);
    assert_int_equal(NUMBER(1), 0);
    assert_null(nf_graph_compile(graph, node, NULL, &error));
    if (!strstr(error.message, words))
        fail_msg("'%s' does not say '%s'", error.message, words);
}

static void spellings_of_one_value_are_one_node(void **state)
{
    (void)state;
    nf_graph *graph = new_graph();
    nf_node p = nf_graph_point(graph, 3), c = VECTOR(1, 2, 3), x = PART(p, "x"), y = PART(p, "y");
    nf_node distance = OP2(DISTANCE, p, c), gap = OP2(SUBTRACT, p, c);
    assert_int_equal(distance, OP1(LENGTH, gap));
    assert_int_equal(distance, OP2(DISTANCE, c, p));
    assert_int_equal(distance, OP1(SQRT, OP2(DOT, gap, gap)));
    assert_int_equal(gap, OP2(ADD, VECTOR(-1, -2, -3), p));
    assert_int_equal(OP1(SATURATE, x), OP3(CLAMP, x, NUMBER(0), NUMBER(1)));
    assert_int_equal(OP2(MIN, y, x), OP3(SELECT, OP2(GREATER, x, y), y, x));
    assert_int_equal(OP2(MULTIPLY, x, x), OP2(POW, x, NUMBER(2)));
    assert_int_equal(p,
                     nf_graph_join(graph, (nf_node[]){PART(PART(p, "yx"), "gr"), PART(p, "z")}, 2));
    assert_int_equal(p, OP1(NEGATE, OP2(MULTIPLY, p, NUMBER(-1))));
    assert_int_not_equal(OP2(SUBTRACT, x, y), OP2(SUBTRACT, y, x));

    // The first spelling stays, with its vectors.
    const nf_spelling *spelling = &graph->nodes.items[distance].spelling;
    assert_true(spelling->kind == NF_NODE_OPERATION && spelling->detail == NF_OP_DISTANCE);
    assert_true(spelling->operands[0] == p && spelling->operands[1] == c);
    nf_graph_free(graph);
}

static void constants_fold_and_dead_nodes_go(void **state)
{
    (void)state;
    nf_graph *graph = new_graph();
    nf_node x = PART(nf_graph_point(graph, 2), "x");
    nf_node mixed = OP2(MULTIPLY, nf_graph_join(graph, (nf_node[]){x, NUMBER(3)}, 2), NUMBER(2));
    float value = 0;
    assert_false(nf_graph_value(graph, mixed, &value));
    assert_true(nf_graph_value(graph, PART(mixed, "y"), &value));
    assert_near(value, 6, 0);
    nf_node dead = OP1(SIN, OP1(EXP, x));
    nf_field *field =
        compile(graph, OP3(SELECT, OP2(LESS, NUMBER(2), NUMBER(1)), dead, PART(mixed, "x")));
    assert_int_equal(((nf_formula *)field)->distance.tape.count, NF_FIRST_STEP + 1);
    assert_int_equal(nf_field_dimension(field), 2);
    nf_field_free(field);
}

/// ring(p, radius = 1, width = radius / 4), for the width of the first argument.
static void define_ring(void *user, nf_graph *graph, const char *name, const nf_argument *arguments,
                        int count)
{
    ++*(int *)user;
    if (strcmp(name, "ring") != 0)
        return;
    nf_node p = nf_graph_placeholder(
        graph, count > 0 && nf_graph_width(graph, arguments[0].node) == 2 ? 2 : 3);
    nf_node radius = nf_graph_placeholder(graph, 1), width = nf_graph_placeholder(graph, 1);
    nf_graph_input inputs[] = {{"p", p, 0},
                               {"radius", radius, NUMBER(1)},
                               {"width", width, OP2(DIVIDE, radius, NUMBER(4))}};
    nf_node body = OP2(SUBTRACT, OP2(DISTANCE, OP1(LENGTH, p), radius), width);
    nf_graph_define(graph, &(nf_function){"ring", inputs, 3, body, 1});
}

static nf_graph *graph_with_ring(int *asked)
{
    nf_graph *graph = new_graph();
    nf_graph_set_library(graph, (nf_library){define_ring, NULL, asked});
    return graph;
}

#define RING(...)                                                                                  \
    nf_graph_call(graph, "ring", (nf_argument[]){__VA_ARGS__},                                     \
                  sizeof((nf_argument[]){__VA_ARGS__}) / sizeof(nf_argument))

static void calls_take_names_defaults_and_overloads(void **state)
{
    (void)state;
    int asked = 0;
    nf_graph *graph = graph_with_ring(&asked);
    nf_node at = VECTOR(0, 3, 4);
    assert_int_equal(RING({NULL, at}), NUMBER(3.75));
    assert_int_equal(RING({NULL, at}, {NULL, NUMBER(2)}), NUMBER(2.5));
    assert_int_equal(RING({"width", NUMBER(1)}, {"radius", 0}, {"p", at}), NUMBER(3));
    assert_int_equal(asked, 1);
    assert_int_equal(RING({NULL, PART(at, "xy")}), NUMBER(1.75));
    nf_node call = RING({NULL, nf_graph_point(graph, 3)});
    assert_int_equal(graph->nodes.items[call].spelling.kind, NF_NODE_CALL);
    nf_field *field = compile(graph, call);
    assert_near(value_at(field, 0, 3, 4), 3.75, 0);
    nf_field_free(field);
}

static void mistakes_name_the_node_and_the_input(void **state)
{
    (void)state;
    int asked = 0;
    nf_graph *graph = graph_with_ring(&asked);
    assert_refused(graph, RING({"radius", NUMBER(1)}), "ring: input 'p' has no default");
    graph = graph_with_ring(&asked);
    assert_refused(graph, RING({"size", NUMBER(1)}),
                   "ring has no input 'size'; its inputs are: p, radius, width");
    graph = graph_with_ring(&asked);
    assert_refused(graph, RING({NULL, VECTOR(1, 1, 1)}, {NULL, VECTOR(1, 1, 1)}),
                   "input 'radius' takes width 1, not 3");
    graph = graph_with_ring(&asked);
    assert_refused(graph, RING({NULL, VECTOR(1, 1, 1)}, {"p", VECTOR(1, 1, 1)}),
                   "input 'p' is connected twice");
    graph = graph_with_ring(&asked);
    assert_refused(graph, nf_graph_call(graph, "rink", NULL, 0), "no function 'rink'");
    graph = new_graph();
    assert_refused(graph, OP2(ADD, nf_graph_point(graph, 2), VECTOR(1, 2, 3)),
                   "add cannot combine widths 2 and 3");
    graph = new_graph();
    assert_refused(graph, PART(nf_graph_point(graph, 2), "z"), "no component 'z'");
    graph = new_graph();
    assert_refused(graph, OP1(ABS, 99), "99 is not a node");
}

static void parameters_time_and_colour_change_in_place(void **state)
{
    (void)state;
    nf_graph *graph = new_graph();
    nf_node radius =
        nf_graph_parameter(graph, &(nf_parameter){.name = "radius", .width = 1, .value = {1}});
    nf_node tint =
        nf_graph_parameter(graph, &(nf_parameter){.name = "tint", .width = 3, .value = {1, 2, 3}});
    nf_node p = nf_graph_point(graph, 3);
    nf_node ball = OP2(SUBTRACT, OP1(LENGTH, p), OP2(ADD, radius, OP1(SQRT, nf_graph_time(graph))));
    nf_node result = nf_graph_join(graph, (nf_node[]){OP2(MULTIPLY, tint, PART(p, "x")), ball}, 2);
    nf_field *field = compile_with(graph, result, &(nf_formula_options){.time = 4});
    assert_near(value_at(field, 5, 0, 0), 2, 0);
    assert_near(nf_field_bounds(field).max[1], 3, 0.03);

    nf_formula_set_time(field, 0);
    assert_true(nf_formula_set(field, &(nf_setting){"radius", 1, {0.5f}}, NULL));
    assert_near(value_at(field, 5, 0, 0), 4.5, 0);
    assert_true(nf_formula_find_bounds(field, NULL, NULL));
    assert_near(nf_field_bounds(field).max[1], 0.5, 0.005);

    float colors[6];
    assert_int_equal(nf_field_attribute(field), NF_ATTRIBUTE_COLOR);
    assert_true(nf_sample_attribute(field, (nf_points){(float[]){2, 0, 0, -1, 0, 0}, 2, NF_FLOAT},
                                    colors, NULL, NULL));
    assert_memory_equal(colors, ((float[]){2, 4, 6, -1, -2, -3}), sizeof colors);

    nf_error error;
    assert_false(nf_formula_set(field, &(nf_setting){"size", 1, {1}}, &error));
    assert_non_null(strstr(error.message, "it has: radius, tint"));
    assert_false(nf_formula_set(field, &(nf_setting){"tint", 2, {1}}, NULL));
    nf_field_free(field);
}

/// Frees the graph. `slack` is how far outside `expected` the box may be.
static void assert_bounds(nf_graph *graph, nf_node result, nf_box expected, double slack,
                          bool is_endless)
{
    nf_field *field = compile_with(graph, result, NULL);
    nf_box found = nf_field_bounds(field);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(found.min[axis], expected.min[axis] - slack / 2, slack * 0.5001);
        assert_near(found.max[axis], expected.max[axis] + slack / 2, slack * 0.5001);
    }
    assert_int_equal(nf_formula_is_endless(field), is_endless);
    nf_field_free(field);
}

static void bounds_are_found_at_any_scale(void **state)
{
    (void)state;
    for (int power = -3; power <= 3; power += 3) {
        double s = pow(10, power);
        nf_graph *graph = new_graph();
        nf_node p = nf_graph_point(graph, 3);
        nf_node pair =
            OP2(MIN, BALL(p, VECTOR(0, 0, 0), s), BALL(p, VECTOR(9 * s, 0, 2 * s), s / 100));
        assert_bounds(graph, pair, (nf_box){{-s, -s, -s}, {9.01 * s, s, 2.01 * s}}, s / 10, false);
    }
    nf_graph *graph = new_graph();
    assert_bounds(graph, OP2(ADD, OP1(LENGTH, nf_graph_point(graph, 2)), NUMBER(1)),
                  (nf_box){{-1, -1, 0}, {1, 1, 0}}, 0, false);
}

static void endless_shapes_get_a_box_near_the_origin(void **state)
{
    (void)state;
    nf_graph *graph = new_graph();
    nf_node p = nf_graph_point(graph, 3);
    nf_node on_ground = OP2(MIN, PART(p, "y"), BALL(p, VECTOR(5, 1, 0), 1));
    assert_bounds(graph, on_ground, (nf_box){{4, 0, -1}, {6, 2, 1}}, 0.05, true);
    graph = new_graph();
    nf_node pillar = BALL(PART(nf_graph_point(graph, 3), "xz"), NUMBER(0), 0.25);
    assert_bounds(graph, pillar, (nf_box){{-0.25, -1, -0.25}, {0.25, 1, 0.25}}, 0.01, true);
    graph = new_graph();
    nf_node dots = BALL(OP2(MOD, nf_graph_point(graph, 2), NUMBER(8)), NUMBER(4), 1);
    assert_bounds(graph, dots, (nf_box){{-4, -4, 0}, {4, 4, 0}}, 10, true);
}

/// The cube from -1 to 1.
static nf_field *make_cube(void)
{
    static const float corners[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                                    -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
    static const uint32_t faces[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                     2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    return nf_mesh_create(
        (nf_triangles){.vertices = {corners, 8, NF_FLOAT}, .indices = faces, .count = 12}, NULL,
        NULL);
}

/// A ball melted into a cube, which is a mesh or else a formula, read along its axes or turned.
static nf_field *make_melt(bool uses_mesh, bool is_turned)
{
    nf_graph *graph = new_graph();
    nf_node p = nf_graph_point(graph, 3);
    nf_node q = OP2(SUBTRACT, OP2(MULTIPLY, PART(p, is_turned ? "yzx" : "xyz"), VECTOR(2, -1, 1)),
                    VECTOR(1, 0.5, 0));
    nf_node beyond = OP2(SUBTRACT, OP1(ABS, q), NUMBER(1));
    nf_node deepest = OP2(MAX, OP2(MAX, PART(beyond, "x"), PART(beyond, "y")), PART(beyond, "z"));
    nf_node cube = OP2(ADD, OP1(LENGTH, OP2(MAX, beyond, NUMBER(0))), OP2(MIN, deepest, NUMBER(0)));
    if (uses_mesh && nf_graph_add_field(graph, "cube", make_cube()))
        cube = nf_graph_field_fit(graph, "cube", q);
    return compile_with(graph, OP3(SMOOTH_MIN, cube, BALL(p, VECTOR(-1, -1, 0), 0.7), NUMBER(0.4)),
                        NULL);
}

static void a_mesh_in_a_formula_acts_like_its_own_formula(void **state)
{
    (void)state;
    for (int is_turned = 0; is_turned < 2; is_turned++) {
        nf_field *fields[2] = {make_melt(false, is_turned), make_melt(true, is_turned)};
        nf_bake_options options = nf_bake_defaults();
        options.resolution = 41;
        options.has_bounds = true;
        options.bounds = nf_field_bounds(fields[0]);
        nf_grid *grids[2];
        float values[2], gradients[2][3];
        for (int i = 0; i < 2; i++) {
            grids[i] = nf_bake(fields[i], &options, NULL);
            assert_non_null(grids[i]);
            assert_true(nf_sample(fields[i],
                                  (nf_points){(float[]){-0.3f, -0.2f, 1.1f}, 1, NF_FLOAT},
                                  &values[i], gradients[i], NULL, NULL));
        }
        for (size_t i = 0; i < nf_grid_bytes(nf_grid_describe(grids[0])) / sizeof(float); i++)
            assert_near(((const float *)nf_grid_texels(grids[1]))[i],
                        ((const float *)nf_grid_texels(grids[0]))[i], 2e-5);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(gradients[1][axis], gradients[0][axis], 1e-4);
            assert_near(nf_field_bounds(fields[1]).min[axis], options.bounds.min[axis], 0.1);
            assert_near(nf_field_bounds(fields[1]).max[axis], options.bounds.max[axis], 0.1);
        }
        for (int i = 0; i < 2; i++) {
            nf_grid_free(grids[i]);
            nf_field_free(fields[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_value_are_one_node),
        cmocka_unit_test(constants_fold_and_dead_nodes_go),
        cmocka_unit_test(calls_take_names_defaults_and_overloads),
        cmocka_unit_test(mistakes_name_the_node_and_the_input),
        cmocka_unit_test(parameters_time_and_colour_change_in_place),
        cmocka_unit_test(bounds_are_found_at_any_scale),
        cmocka_unit_test(endless_shapes_get_a_box_near_the_origin),
        cmocka_unit_test(a_mesh_in_a_formula_acts_like_its_own_formula),
    };
    return RUN_TESTS(tests);
}
