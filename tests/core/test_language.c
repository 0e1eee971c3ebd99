// Formula text and the library through the C API, with no files.
#include "base/platform.h"
#include "support.h"

#include <stdio.h>

static const char scene[] =
    "#include \"common.glsl\"\n"
    "uniform float radius = 0.5;\n"
    "struct Ball { vec3 centre; float size[2]; };\n"
    "vec4 scene(vec3 p) {\n"
    "    Ball ball = Ball(vec3(iTime, 0, 0), float[](radius, 2.0));\n"
    "    float d = sdSphere(p - ball.centre, ball.size[int(p.y > 9.0)]);\n"
    "    for (int i = 0; i < COUNT; i++) {\n"
    "        if (d < 9.0) break;\n"
    "        switch (int(d)) { case 1: continue; default: p.xz *= mat2(0, 1, -1, 0); }\n"
    "        d = op_union(d, TWICE(sd_polygon(p.xy, vec2(0), vec2(1), vec2(0, 1))));\n"
    "    }\n"
    "    return vec4(1, 0, 0, d);\n"
    "}\n";

typedef struct memory {
    int held;
} memory;

static void *allocate(void *user, size_t size, size_t alignment)
{
    ((memory *)user)->held++;
    return nf_system_allocate(size, alignment);
}

static void release(void *user, void *block)
{
    ((memory *)user)->held--;
    nf_system_release(block);
}

static char *read_common(void *user, const char *path, size_t *length, nf_error *error)
{
    static const char text[] = "#if 1 + 1 == 2\n#define COUNT 3\n#define TWICE(x) (2 * x)\n#endif";
    *error = (nf_error){.status = NF_ERROR_FILE};
    if (strcmp(path, "art/common.glsl") != 0)
        return NULL;
    *length = strlen(text);
    return memcpy(allocate(user, sizeof text, 64), text, sizeof text);
}

static nf_text_options counted_options(memory *state)
{
    return (nf_text_options){.files = {.read = read_common, .user = state},
                             .formula = {.has_bounds = true,
                                         .bounds = {{-1, -1, -1}, {1, 1, 1}},
                                         .host.allocator = {allocate, release, state}}};
}

static double value_at(const nf_field *field, float x, float y, float z)
{
    float distance;
    assert_non_null(field);
    assert_true(nf_sample(field, (nf_points){(float[]){x, y, z}, 1, NF_FLOAT}, &distance, NULL,
                          NULL, NULL));
    return distance;
}

static void parameters_and_time_change_after_compiling(void **unused)
{
    (void)unused;
    nf_text_options options = counted_options(&(memory){0});
    nf_field *field =
        nf_compile_text((nf_source){"art/a.glsl", scene, strlen(scene)}, &options, NULL);
    assert_near(value_at(field, 3, 4, 0), 4.5, 1e-6);
    assert_true(nf_formula_set(field, &(nf_setting){"radius", 1, {1}}, NULL));
    nf_formula_set_time(field, 3);
    assert_near(value_at(field, 3, 4, 0), 3, 1e-6);
    nf_field_free(field);
}

static void text_reads_no_files_unless_it_is_let(void **unused)
{
    (void)unused;
    nf_error error;
    assert_null(nf_compile_text((nf_source){NULL, scene, strlen(scene)}, NULL, &error));
    assert_non_null(strstr(error.message, "formula:1:10: this formula cannot read files"));
    assert_string_equal(error.excerpt, "#include \"common.glsl\"\n         ^");
    const char *text = "field(\"a.obj\", p)";
    assert_null(nf_compile_text((nf_source){NULL, text, strlen(text)}, NULL, &error));
    assert_non_null(strstr(error.message, "cannot read files"));
    assert_null(nf_compile_text((nf_source){0}, NULL, NULL));
}

static bool always(void *user)
{
    (void)user;
    return true;
}

static void unrolling_can_be_cancelled(void **unused)
{
    (void)unused;
    const char *text = "for (int i = 0; i < 90000; i++) p.x = p.y; return p.x;";
    nf_text_options options = {.formula.host.cancelled = always};
    nf_error error;
    assert_null(nf_compile_text((nf_source){NULL, text, strlen(text)}, &options, &error));
    assert_int_equal(error.status, NF_ERROR_CANCELLED);
}

static void damaged_text_gives_a_field_or_a_message(void **unused)
{
    (void)unused;
    uint64_t seed = 1;
    int size = (int)strlen(scene), refused = 0;
    for (int i = 0; i < 300; i++) {
        char text[sizeof scene];
        memcpy(text, scene, sizeof text);
        memmove(text + random_int(&seed, 0, size - 8), text + random_int(&seed, 0, size - 8),
                (size_t)random_int(&seed, 1, 8));
        memory state = {0};
        nf_text_options options = counted_options(&state);
        nf_error error = {0};
        size_t length = (size_t)(i % 8 ? size : random_int(&seed, 0, size));
        nf_field *field =
            nf_compile_text((nf_source){"art/a.glsl", text, length}, &options, &error);
        assert_true(field || strncmp(error.message, "art/", 4) == 0);
        refused += !field;
        nf_field_free(field);
        assert_int_equal(state.held, 0);
    }
    assert_in_range(refused, 200, 299);
}

static nf_graph *graph_with_library(void)
{
    nf_graph *graph = nf_graph_create(NULL, NULL);
    assert_true(nf_graph_use_library(graph, NULL, NULL));
    return graph;
}

static void graphs_call_the_library_by_named_inputs(void **unused)
{
    (void)unused;
    nf_graph *graph = graph_with_library();
    nf_node point = nf_graph_point(graph, 2);
    nf_argument circle[] = {{"radius", nf_graph_number(graph, 2)}, {"p", point}};
    nf_argument square[] = {{NULL, point},
                            {NULL, nf_graph_constant(graph, (float[]){0, 0}, 2)},
                            {NULL, nf_graph_constant(graph, (float[]){1, 0}, 2)},
                            {"vertices_3", nf_graph_constant(graph, (float[]){0, 1}, 2)},
                            {"vertices_2", nf_graph_constant(graph, (float[]){1, 1}, 2)}};
    nf_node sum = nf_graph_binary(graph, NF_OP_ADD, nf_graph_call(graph, "sd_circle", circle, 2),
                                  nf_graph_call(graph, "sd_polygon", square, 5));
    // The radius that is not connected is 0.5.
    sum = nf_graph_binary(graph, NF_OP_ADD, sum, nf_graph_call(graph, "sd_circle", circle + 1, 1));
    nf_field *field = nf_graph_compile(graph, sum, NULL, NULL);
    assert_near(value_at(field, 4, 5, 0), 2 * sqrt(41) - 2.5 + 5, 1e-5);
    nf_field_free(field);

    graph = graph_with_library();
    nf_error error;
    assert_int_equal(nf_graph_call(graph, "sd_circle", NULL, 0), 0);
    assert_false(nf_graph_check(graph, &error));
    assert_non_null(strstr(error.message, "sd_circle: input 'p'"));
    nf_graph_free(graph);
}

static void text_and_the_api_share_nodes(void **unused)
{
    (void)unused;
    const char *text = "float scene(vec3 q) { return sdSphere(q, 0.25); }";
    nf_node result;
    nf_graph *graph =
        nf_graph_from_text((nf_source){NULL, text, strlen(text)}, NULL, &result, NULL);
    assert_non_null(graph);
    // The graph has no library of its own, so it knows this function only from the text's call.
    nf_argument ball[] = {{"p", nf_graph_point(graph, 3)},
                          {"radius", nf_graph_number(graph, 0.25f)}};
    assert_int_equal(nf_graph_call(graph, "sd_sphere", ball, 2), result);
    nf_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_and_time_change_after_compiling),
        cmocka_unit_test(text_reads_no_files_unless_it_is_let),
        cmocka_unit_test(unrolling_can_be_cancelled),
        cmocka_unit_test(damaged_text_gives_a_field_or_a_message),
        cmocka_unit_test(graphs_call_the_library_by_named_inputs),
        cmocka_unit_test(text_and_the_api_share_nodes),
    };
    return RUN_TESTS(tests);
}
