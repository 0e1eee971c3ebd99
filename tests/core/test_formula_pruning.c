// Seeded random formulas: intervals hold their values, and no way of pruning changes them.
#include "random_formulas.h"

#include "formula/formula.h"

enum { FORMULAS = 400, SIDE = 20, SAMPLES = SIDE * SIDE * SIDE };

/// A formula on a small grid somewhere, with its values there from the whole tape.
typedef struct trial {
    uint64_t number;
    nf_field *field;
    nf_layout layout;
    nf_box box;
    size_t count;
    bool has_nan;
    nf_point points[SAMPLES];
    float plain[SAMPLES], found[SAMPLES];
    nf_arena scratch;
} trial;

static void start_trial(trial *test, uint64_t number)
{
    uint64_t seed = test->number = number;
    int dimension = number % 3 ? 3 : 2;
    nf_graph *graph = new_graph();
    nf_node p = nf_graph_point(graph, dimension);
    define_zigzag(graph, dimension);
    test->field =
        compile(graph, number % 2 ? random_tangle(graph, p, &seed)
                                  : random_scene(graph, p, random_int(&seed, 2, 40), &seed));
    test->layout = dimension == 3 ? (nf_layout){.size = {SIDE, SIDE, SIDE}}
                                  : (nf_layout){.size = {100, 60, 1}};
    double side = pow(10, random_between(&seed, -1.5, 0.5));
    for (int axis = 0; axis < dimension; axis++) {
        test->layout.bounds.min[axis] = random_between(&seed, -1, 1) - side / 2;
        test->layout.bounds.max[axis] = test->layout.bounds.min[axis] + side;
    }
    const int *size = test->layout.size;
    test->count = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    test->box = NF_EMPTY_BOX;
    for (int i = 0; i < (int)test->count; i++) {
        int index[3] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        for (int axis = 0; axis < 3; axis++)
            test->points[i].at[axis] = nf_layout_position(&test->layout, axis, index[axis], 0);
        nf_box_include(&test->box, test->points[i]);
    }
    sample_plainly(test->field, (nf_batch){test->points, test->count, test->plain, NULL});
    test->has_nan = false;
    for (size_t i = 0; i < test->count; i++)
        test->has_nan |= isnan(test->plain[i]) != 0;
}

static void check_found(const trial *test, double band, const char *how)
{
    for (size_t i = 0; i < test->count; i++) {
        double plain = test->plain[i],
               expected = isnan(plain) ? plain : nf_clamp(plain, -band, band);
        double found = test->found[i];
        if (isnan(plain) ? !isnan(found)
                         : !(fabs(found - expected) <= 1e-6 * fmax(1, fabs(expected))) ||
                               (found < 0) != (plain < 0))
            fail_msg("formula %d, %s, band %g: sample %zu is %.9g, not %.9g", (int)test->number,
                     how, band, i, found, expected);
    }
}

static void check_interval(trial *test)
{
    nf_interval values;
    assert_true(nf_field_bound(test->field, &test->box, &values, &test->scratch));
    for (size_t i = 0; i < test->count; i++) {
        float value = test->plain[i];
        if (isnan(value) ? !isinf(values.low) : value < values.low || value > values.high)
            fail_msg("formula %d: %.9g is outside %.9g to %.9g", (int)test->number, value,
                     values.low, values.high);
    }
}

static int tape_length(const nf_field *field)
{
    return ((const nf_formula_view *)field)->distance.tape.count;
}

/// Returns the length of the tape that is restricted to the trial's box.
static int check_pruning(trial *test, double band)
{
    nf_need need = {band, INFINITY};
    const nf_field *part = nf_field_restrict(test->field, &test->box, need, &test->scratch);
    assert_non_null(part);
    nf_batch batch = {test->points, test->count, test->found, NULL};
    assert_true(nf_field_sample(part, batch, &test->scratch));
    check_found(test, band, "sampled");

    const int *size = test->layout.size;
    nf_block block = {&test->layout,
                      {0},
                      {size[0], size[1], size[2]},
                      test->found,
                      (size_t)size[0],
                      (size_t)size[0] * (size_t)size[1]};
    assert_int_equal(nf_field_fill(part, &block, &test->scratch), !test->has_nan);
    if (!test->has_nan)
        check_found(test, band, "filled");
    return tape_length(part);
}

static void random_formulas_keep_their_values(void **state)
{
    (void)state;
    static trial test;
    const char *asked = getenv("NEARFIELD_FORMULAS"); // For a longer search.
    uint64_t formulas = asked ? strtoull(asked, NULL, 10) : FORMULAS, finite = 0;
    double whole = 0, pruned = 0, signs = 0;
    for (uint64_t number = 0; number < formulas; number++) {
        start_trial(&test, number);
        check_interval(&test);
        whole += tape_length(test.field);
        pruned += check_pruning(&test, INFINITY);
        check_pruning(&test, 0.1);
        signs += check_pruning(&test, 1e-20);
        finite += !test.has_nan;
        nf_field_free(test.field);
        nf_arena_clear(&test.scratch);
    }
    assert_true(finite > formulas / 2 && finite < formulas);
    assert_true(pruned < whole * 0.7 && signs < pruned);
}

static void pruning_keeps_gradients(void **state)
{
    (void)state;
    static trial test;
    static float plain[3 * SAMPLES], found[3 * SAMPLES];
    for (uint64_t number = 0; number < 40; number += 2) {
        start_trial(&test, number);
        sample_plainly(test.field, (nf_batch){test.points, test.count, test.plain, plain});
        const nf_field *part =
            nf_field_restrict(test.field, &test.box, NF_NEED_VALUES, &test.scratch);
        assert_true(nf_field_sample(part, (nf_batch){test.points, test.count, test.found, found},
                                    &test.scratch));
        for (size_t i = 0; i < 3 * test.count; i++)
            assert_near(found[i], plain[i], 1e-4 * fmax(1, fabsf(plain[i])));
        nf_field_free(test.field);
        nf_arena_clear(&test.scratch);
    }
}

/// The two ways in which people write the quadratic smooth minimum.
static nf_node spell_smooth_min(nf_graph *graph, bool mixes, nf_node a, nf_node b, nf_node k)
{
    if (!mixes) {
        nf_node h =
            OP2(DIVIDE, OP2(MAX, OP2(SUBTRACT, k, OP1(ABS, OP2(SUBTRACT, a, b))), NUMBER(0)), k);
        return OP2(SUBTRACT, OP2(MIN, a, b),
                   OP2(MULTIPLY, OP2(MULTIPLY, OP2(MULTIPLY, h, h), k), NUMBER(0.25)));
    }
    nf_node lean = OP2(DIVIDE, OP2(MULTIPLY, NUMBER(0.5), OP2(SUBTRACT, b, a)), k);
    nf_node h = OP3(CLAMP, OP2(ADD, NUMBER(0.5), lean), NUMBER(0), NUMBER(1));
    return OP2(SUBTRACT, OP3(MIX, b, a, h),
               OP2(MULTIPLY, OP2(MULTIPLY, k, h), OP2(SUBTRACT, NUMBER(1), h)));
}

static void written_out_smooth_unions_prune_like_the_built_in_one(void **state)
{
    (void)state;
    for (int form = 0; form < 4; form++) {
        nf_graph *graph = new_graph();
        nf_node p = nf_graph_point(graph, 3), scene = NUMBER(1e9);
        nf_node k = form < 2
                        ? NUMBER(0.3)
                        : nf_graph_parameter(
                              graph, &(nf_parameter){.name = "k", .width = 1, .value = {0.3f}});
        for (int i = 0; i < 200; i++)
            scene = spell_smooth_min(graph, form % 2, scene, BALL(p, VECTOR(i, 0, 0), 0.4), k);
        nf_field *field = compile(graph, scene);
        nf_arena scratch = {0};
        const nf_field *part = nf_field_restrict(field, &(nf_box){{150.4, 0, 0}, {150.6, 0.1, 0.1}},
                                                 NF_NEED_VALUES, &scratch);
        assert_in_range(tape_length(part), 8, 16);
        assert_near(value_at(part, 150.5, 0, 0), 0.1 - 0.3 / 4, 1e-6);
        nf_arena_clear(&scratch);
        nf_field_free(field);
    }
}

static void a_negative_blend_in_the_mixing_form_stays_a_maximum(void **state)
{
    (void)state;
    nf_graph *graph = new_graph();
    nf_node p = nf_graph_point(graph, 3);
    nf_field *field =
        compile(graph, spell_smooth_min(graph, true, PART(p, "x"), PART(p, "y"), NUMBER(-0.4)));
    assert_near(value_at(field, 1, 2, 0), 2, 1e-6);
    assert_near(value_at(field, 1, 1, 0), 1.1, 1e-6);
    nf_field_free(field);
}

static void a_lipschitz_constant_narrows_intervals(void **state)
{
    (void)state;
    double widths[2];
    for (int known = 0; known < 2; known++) {
        nf_graph *graph = new_graph();
        nf_graph_input input = {"p", nf_graph_placeholder(graph, 2), 0};
        nf_node body = OP1(LENGTH, input.placeholder), x = PART(input.placeholder, "x");
        for (int i = 0; i < 20; i++) // Intervals do not see that these cancel.
            body = OP2(SUBTRACT, OP2(ADD, body, x), x);
        assert_true(nf_graph_define(graph, &(nf_function){"loose", &input, 1, body, (float)known}));
        nf_field *field =
            compile(graph, nf_graph_call(graph, "loose",
                                         &(nf_argument){NULL, nf_graph_point(graph, 2)}, 1));
        nf_arena scratch = {0};
        nf_interval values;
        assert_true(nf_field_bound(field, &(nf_box){{1, 1, 0}, {1.1, 1.1, 0}}, &values, &scratch));
        widths[known] = values.high - values.low;
        nf_arena_clear(&scratch);
        nf_field_free(field);
    }
    assert_true(widths[0] > 1 && widths[1] < 0.15);
}

/// Long enough to be baked in large blocks, on a grid that those do not divide.
static void bakes_of_long_formulas_match_their_samples(void **state)
{
    (void)state;
    for (int dimension = 2; dimension <= 3; dimension++) {
        uint64_t seed = 7;
        nf_graph *graph = new_graph();
        define_zigzag(graph, dimension);
        nf_field *field =
            compile(graph, random_scene(graph, nf_graph_point(graph, dimension), 100, &seed));
        assert_non_null(field->methods->restrict_to_each);
        nf_bake_options options = nf_bake_defaults();
        options.host = test_host;
        memcpy(options.size, dimension == 2 ? (int[]){601, 299, 0} : (int[]){71, 37, 45},
               sizeof options.size);
        nf_grid *grid = nf_bake(field, &options, NULL);
        options.mask = true;
        options.host.threads = 1;
        nf_grid *mask = nf_bake(field, &options, NULL);
        assert_true(grid && mask);
        const nf_layout *layout = &nf_grid_describe(grid)->layout;
        const int *size = layout->size;
        const float *texels = nf_grid_texels(grid);
        for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
            assert_int_equal(((const uint8_t *)nf_grid_texels(mask))[i], texels[i] < 0 ? 255 : 0);
            int y = i / size[0] % size[1];
            if (i % 97 == 0)
                assert_near(
                    texels[i],
                    value_at(field, nf_layout_position(layout, 0, i % size[0], 0),
                             nf_layout_position(layout, 1, dimension == 2 ? size[1] - 1 - y : y, 0),
                             nf_layout_position(layout, 2, i / size[0] / size[1], 0)),
                    1e-6);
        }
        nf_grid_free(grid);
        nf_grid_free(mask);
        nf_field_free(field);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_formulas_keep_their_values),
        cmocka_unit_test(pruning_keeps_gradients),
        cmocka_unit_test(written_out_smooth_unions_prune_like_the_built_in_one),
        cmocka_unit_test(a_negative_blend_in_the_mixing_form_stays_a_maximum),
        cmocka_unit_test(a_lipschitz_constant_narrows_intervals),
        cmocka_unit_test(bakes_of_long_formulas_match_their_samples),
    };
    return RUN_TESTS(tests);
}
