// Formulas and pictures on the card, against the CPU's. Each new program takes PoCL seconds to
// build, so cases share them.
#include "random_formulas.h"
#include "shapes.h"

/// Ledges, blends, a cut and a scale that is no distance, with a parameter and the time.
static const char scene[] =
    "uniform float radius = 0.3;\n"
    "vec4 scene(vec3 p) {\n"
    "    float d = 9.0;\n"
    "    for (int i = 0; i < 40; i++) {\n"
    "        float ball = length(p - vec3(i % 8 + 1, 1.0 + iTime, i / 8 + 1) * 0.5) - radius;\n"
    "        d = i < 20 ? min(d, ball) : op_smooth_union(d, ball, 0.1);\n"
    "    }\n"
    "    return vec4(fract(p), 1.5 * max(d, 0.4 - length(p.xz - 2.0)));\n"
    "}\n";

static nf_field *parse(const char *text)
{
    nf_error error;
    nf_field *field = nf_compile_text((nf_source){"test", text, strlen(text)}, NULL, &error);
    if (!field)
        fail_msg("%s", error.message);
    return field;
}

static uint64_t jobs_of(const nf_host *host)
{
    return nf_device_describe(host->device).jobs;
}

/// Where one fails, so must the other, with the same message. Returns whether they succeeded.
static bool compare_bake(const nf_field *field, nf_bake_options options, const nf_host *host)
{
    nf_error errors[2];
    nf_grid *expected = nf_bake(field, &options, &errors[0]);
    options.host = *host;
    options.host.threads = 1;
    uint64_t before = jobs_of(host);
    nf_grid *found = nf_bake(field, &options, &errors[1]);
    assert_int_equal(jobs_of(host) - before, expected != NULL);
    if (!expected) {
        assert_null(found);
        assert_string_equal(errors[0].message, errors[1].message);
        return false;
    }
    const nf_grid_info *info = nf_grid_describe(expected);
    const void *a = nf_grid_texels(found), *b = nf_grid_texels(expected);
    for (size_t i = 0; info->encoding.format == NF_FORMAT_F32 && i < nf_grid_bytes(info) / 4; i++)
        assert_near(((const float *)a)[i], ((const float *)b)[i],
                    0.001 * nf_layout_cell(&info->layout));
    for (size_t i = 0; info->encoding.format != NF_FORMAT_F32 && i < nf_grid_bytes(info); i++)
        assert_near(((const uint8_t *)a)[i], ((const uint8_t *)b)[i], 1);
    nf_grid_free(expected);
    nf_grid_free(found);
    return true;
}

static bool check_bakes(const nf_field *field, int resolution, const nf_host *host)
{
    nf_bake_options options = nf_bake_defaults();
    options.resolution = resolution;
    options.host.threads = 1;
    if (!compare_bake(field, options, host))
        return false;
    options.mask = true;
    return compare_bake(field, options, host);
}

static void pruned_bakes_match(void **state)
{
    (void)state;
    nf_field *field = parse(scene);
    assert_true(check_bakes(field, 75, &test_host));
    assert_true(nf_formula_set(field, &(nf_setting){"radius", 1, {0.2f}}, NULL));
    nf_formula_set_time(field, 0.25);
    assert_true(check_bakes(field, 75, &test_host));
    nf_host cramped = {.device = open_first_device(4096)}; // Slabs, and a full pool.
    assert_true(check_bakes(field, 50, &cramped));
    nf_device_free(cramped.device);
    nf_field_free(field);
}

static void random_formulas_match(void **state)
{
    (void)state;
    const char *asked = getenv("NEARFIELD_FORMULAS"); // For a longer search.
    for (uint64_t number = 0; number < (asked ? strtoull(asked, NULL, 10) : 1); number++) {
        uint64_t seed = number;
        int dimension = number % 3 ? 3 : 2;
        nf_graph *graph = new_graph();
        nf_node p = nf_graph_point(graph, dimension);
        define_zigzag(graph, dimension);
        nf_field *field = compile(graph, number % 4 == 3 ? random_tangle(graph, p, &seed)
                                                         : random_scene(graph, p, 14, &seed));
        assert_true(check_bakes(field, dimension == 2 ? 300 : 70, &test_host) || number % 4 == 3);
        nf_field_free(field);
    }
}

static void the_cpu_names_a_sample_that_is_no_number(void **state)
{
    (void)state;
    nf_graph *graph = new_graph();
    nf_field *field = compile(graph, OP1(SQRT, PART(nf_graph_point(graph, 2), "x")));
    assert_false(check_bakes(field, 20, &test_host));
    nf_field_free(field);
}

/// One formula, in which z picks the operation.
static void each_operation_has_its_value_and_gradient(void **state)
{
    (void)state;
    enum { COUNT = 200 * NF_OP_COUNT };
    nf_graph *graph = new_graph();
    nf_node p = nf_graph_point(graph, 3), all = NUMBER(0);
    nf_node operands[3] = {PART(p, "x"), PART(p, "y"), OP1(FRACT, PART(p, "z"))};
    for (int op = 0; op < NF_OP_COUNT; op++) {
        const nf_op_info *info = nf_op_describe((nf_op)op);
        int count = 1 + (info->inputs[1] != NULL) + (info->inputs[2] != NULL);
        if (op != NF_OP_CROSS)
            all = OP3(SELECT, OP2(LESS, PART(p, "z"), NUMBER(op)), all,
                      nf_graph_apply(graph, (nf_op)op, operands, count));
    }
    nf_field *field = compile(graph, all);
    static float points[COUNT][3], values[2][COUNT], gradients[2][3 * COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < 3 * COUNT; i++)
        points[i / 3][i % 3] =
            (float)random_between(&seed, i % 3 < 2 ? -2 : 0, i % 3 < 2 ? 2 : NF_OP_COUNT);
    uint64_t before = jobs_of(&test_host);
    for (int i = 0; i < 2; i++)
        assert_true(nf_sample(field, (nf_points){points, COUNT, NF_FLOAT}, values[i], gradients[i],
                              i ? &test_host : NULL, NULL));
    assert_int_equal(jobs_of(&test_host), before + 1);
    for (int i = 0; i < 3 * COUNT; i++) {
        float value = values[0][i / 3], slope = gradients[0][i];
        assert_int_equal(!isnan(values[1][i / 3]), !isnan(value));
        if (isnan(value))
            continue;
        assert_near(values[1][i / 3], value, 1e-5 * fmax(1, fabsf(value)));
        assert_near(gradients[1][i], slope, 1e-4 * fmax(1, fabsf(slope)));
    }
    nf_field_free(field);
}

/// At most `share` of the bytes may be more than 2 apart.
static void check_picture(const nf_field *field, nf_style style, int samples, double share,
                          const nf_host *host)
{
    enum { WIDTH = 150, HEIGHT = 90 };
    nf_render_options options = nf_render_defaults();
    options.size[0] = WIDTH;
    options.size[1] = HEIGHT;
    options.style = style;
    options.shot.samples = samples;
    options.shot.no_sky = samples > 1;
    options.paint.background.alpha = 0.5f;
    nf_view view;
    static uint8_t pixels[2][4 * WIDTH * HEIGHT];
    uint64_t before = jobs_of(host);
    assert_true(nf_render_plan(field, &options, &view, NULL));
    assert_true(nf_render(field, &view, pixels[0], NULL, NULL));
    nf_error error;
    if (!nf_render(field, &view, pixels[1], host, &error))
        fail_msg("%s", error.message);
    assert_int_equal(jobs_of(host), before + 1);
    size_t bytes = nf_picture_bytes(&view.picture), apart = 0;
    for (size_t i = 0; i < bytes; i++)
        apart += abs(pixels[0][i] - pixels[1][i]) > 2;
    assert_near((double)apart / (double)bytes, 0, share);
}

static void pictures_of_a_formula_match(void **state)
{
    (void)state;
    nf_field *field = parse(scene);
    for (nf_style style = NF_STYLE_MASK; style <= NF_STYLE_STEPS; style++)
        check_picture(field, style, 1, 0.001, &test_host);
    nf_host cramped = {.device = open_first_device(100000)}; // Strips.
    for (int i = 0; i < 3; i++) {
        nf_formula_set_time(field, 0.1 * i);
        check_picture(field, NF_STYLE_SHADED, (int[]){1, 0, 11}[i], i ? 0.01 : 0.001, &cramped);
    }
    nf_device_free(cramped.device);
    nf_field_free(field);
}

static void pictures_of_a_mesh_and_its_volumes_match(void **state)
{
    (void)state;
    soup triangles = {0};
    add_torus(&triangles, 24, 12, 0.3);
    nf_field *mesh = field_of(&triangles, NF_SIGN_AUTO);
    check_picture(mesh, NF_STYLE_SHADED, 1, 0.001, &test_host);
    const nf_format formats[] = {NF_FORMAT_F32, NF_FORMAT_F16, NF_FORMAT_U16, NF_FORMAT_U8};
    for (int i = 0; i < 4; i++) {
        nf_bake_options options = nf_bake_defaults();
        options.resolution = 40;
        options.format = formats[i];
        nf_grid *grid = nf_bake(mesh, &options, NULL);
        check_picture(nf_grid_field(grid), NF_STYLE_SHADED, 1, 0.001, &test_host);
        nf_grid_free(grid);
    }
    nf_field_free(mesh);
    free(triangles.corners);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pruned_bakes_match),
        cmocka_unit_test(random_formulas_match),
        cmocka_unit_test(the_cpu_names_a_sample_that_is_no_number),
        cmocka_unit_test(each_operation_has_its_value_and_gradient),
        cmocka_unit_test(pictures_of_a_formula_match),
        cmocka_unit_test(pictures_of_a_mesh_and_its_volumes_match),
    };
    return RUN_TESTS(tests);
}
