// Unreal's Custom node when its text is cut off, and the library's export when it is stopped.
#include "support.h"

#include <nearfield/shader.h>

static nf_field *compile(const char *text, nf_error *error)
{
    nf_text_options options = {.formula = {.has_bounds = true, .bounds = {{-1, -1}, {1, 1}}}};
    return nf_compile_text((nf_source){"test", text, strlen(text)}, &options, error);
}

static nf_field *make_scene(void)
{
    return compile("uniform vec4 size = vec4(0.5);\n"
                   "float scene(vec2 p) { return sd_heart(p * size.xw) - sin(iTime); }",
                   NULL);
}

static void a_custom_node_may_be_cut_off_anywhere(void **state)
{
    (void)state;
    nf_field *field = make_scene();
    nf_shader_options options = nf_shader_defaults();
    options.target = "unreal-custom";
    options.unreal.clipboard = true;
    nf_shader *shader = nf_shader_print(field, &options, NULL);
    char *text = strdup(shader->text);
    for (size_t length = shader->length; length > 7; length -= 7) {
        text[length] = '\0';
        nf_error error;
        nf_field *again = compile(text, &error);
        assert_true(again || (length < shader->length && error.status == NF_ERROR_INPUT));
        nf_field_free(again);
    }
    free(text);
    nf_shader_free(shader);
    nf_field_free(field);
}

/// Takes as many files as `user` counts.
static bool take_some(void *user, const char *name, const char *text, size_t length,
                      nf_error *error)
{
    (void)error;
    assert_true(*name && length > 0 && strlen(text) == length);
    return (*(int *)user)-- > 0;
}

static void the_export_fails_cleanly(void **state)
{
    (void)state;
    nf_error error;
    int wanted = 3;
    assert_false(nf_unreal_library(NULL, NF_UNREAL_5, take_some, &wanted, NULL, &error));
    assert_int_equal(error.status, NF_ERROR_CANCELLED);
    assert_int_equal(wanted, -1);
    assert_false(nf_unreal_library(NULL, (nf_unreal_version)4, take_some, &wanted, NULL, &error));
    assert_int_equal(error.status, NF_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_custom_node_may_be_cut_off_anywhere),
        cmocka_unit_test(the_export_fails_cleanly),
    };
    return RUN_TESTS(tests);
}
