// Printing through the C API: what the command cannot reach.
#include "support.h"

static const char flat_text[] = "uniform vec3 tone = vec3(1, 0, 0); // @color\n"
                                "vec4 scene(vec2 p) {\n"
                                "    float disc = field(\"disc\", rotate(p, iTime));\n"
                                "    return vec4(tone, op_smooth_union(disc, sd_box(p)));\n"
                                "}\n";

static nf_field *load_disc(void *user, const char *path, nf_error *error)
{
    (void)user, (void)path;
    static const float texels[] = {1, 1, 1, 1, -1, 1, 1, 1, 1};
    nf_grid_info info = {.layout = {{3, 3, 1}, {{-1, -1, 0}, {1, 1, 0}}},
                         .encoding = {NF_FORMAT_F32, 1, 0, NF_SDF}};
    return nf_grid_field(nf_grid_create(&info, texels, NULL, error));
}

static nf_field *compile(const char *text)
{
    nf_text_options options = {.files.load = load_disc};
    nf_field *field = nf_compile_text((nf_source){NULL, text, strlen(text)}, &options, NULL);
    assert_non_null(field);
    return field;
}

static void a_shader_lists_what_its_code_uses(void **state)
{
    (void)state;
    nf_field *field = compile(flat_text);
    nf_shader *shader = nf_shader_print(field, NULL, NULL);
    assert_int_equal(shader->length, strlen(shader->text));
    assert_int_equal(shader->dimension, 2);
    assert_int_equal(shader->attribute, NF_ATTRIBUTE_COLOR);
    assert_string_equal(shader->time, "nf_time");
    assert_int_equal(shader->parameter_count, 1);
    assert_string_equal(shader->parameters[0].identifier, "tone");
    assert_true(shader->parameters[0].parameter.is_color);
    assert_int_equal(shader->texture_count, 1);
    assert_string_equal(shader->textures[0].source, "disc");
    assert_string_equal(shader->textures[0].file, "nearfield.disc.ktx2");
    assert_int_equal(nf_grid_describe(shader->textures[0].grid)->layout.size[0], 3);
    nf_shader_free(shader);
    nf_field_free(field);
}

/// A function of the host's may have any name, a fallback that uses an earlier input, and a body
/// that reads the point.
static void a_hosts_own_functions_are_printed(void **state)
{
    (void)state;
    nf_graph *graph = nf_graph_create(NULL, NULL);
    nf_node point = nf_graph_point(graph, 2);
    nf_node a = nf_graph_placeholder(graph, 1), b = nf_graph_placeholder(graph, 1);
    nf_graph_input inputs[] = {{"float", a, 0}, {"float", b, nf_graph_unary(graph, NF_OP_COS, a)}};
    nf_node wave = nf_graph_unary(graph, NF_OP_SIN, nf_graph_binary(graph, NF_OP_DIVIDE, a, b));
    nf_graph_define(graph, &(nf_function){"scene();", inputs, 2, wave, 0});
    nf_node radius = nf_graph_unary(graph, NF_OP_LENGTH, point);
    nf_node ring = nf_graph_unary(graph, NF_OP_EXP, nf_graph_binary(graph, NF_OP_MAX, radius, a));
    nf_graph_define(graph, &(nf_function){"ring", inputs, 1, ring, 0});
    nf_argument x = {NULL, nf_graph_component(graph, point, 0)};
    nf_argument waved = {NULL, nf_graph_call(graph, "scene();", &x, 1)};
    nf_formula_options boxed = {.has_bounds = true, .bounds = {{-1, -1, 0}, {1, 1, 0}}};
    nf_field *field =
        nf_graph_compile(graph, nf_graph_call(graph, "ring", &waved, 1), &boxed, NULL);

    nf_shader *shader = nf_shader_print(field, NULL, NULL);
    assert_non_null(strstr(shader->text, "float nf_own_scene(float float_, float float_1_) {\n"
                                         "    return sin(float_ / float_1_);\n"));
    assert_non_null(
        strstr(shader->text, "return exp(max(length(p), nf_own_scene(p.x, cos(p.x))));"));
    nf_shader_free(shader);
    nf_field_free(field);
}

static void a_long_chain_needs_no_deep_stack(void **state)
{
    (void)state;
    enum { LINKS = 100000 };
    nf_graph *graph = nf_graph_create(NULL, NULL);
    nf_node chain = nf_graph_component(graph, nf_graph_point(graph, 2), 0);
    for (int i = 0; i < LINKS; i++)
        chain = nf_graph_unary(graph, NF_OP_SIN, chain);
    nf_formula_options boxed = {.has_bounds = true, .bounds = {{-1, -1, 0}, {1, 1, 0}}};
    nf_field *field = nf_graph_compile(graph, chain, &boxed, NULL);
    nf_shader *shader = nf_shader_print(field, NULL, NULL);
    int calls = 0;
    for (size_t i = 0; i < shader->length; i++)
        calls += shader->text[i] == '(';
    assert_int_equal(calls, 1 + LINKS);
    nf_shader_free(shader);
    nf_field_free(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_lists_what_its_code_uses),
        cmocka_unit_test(a_hosts_own_functions_are_printed),
        cmocka_unit_test(a_long_chain_needs_no_deep_stack),
    };
    return RUN_TESTS(tests);
}
