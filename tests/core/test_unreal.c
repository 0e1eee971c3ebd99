// Unreal's targets when memory runs out, and the library's export when it is stopped.
#include "ledger.h"
#include "support.h"

#include <nearfield/shader.h>

static nf_host host_of(ledger *book)
{
    return (nf_host){.allocator = {ledger_allocate, ledger_release, book}, .threads = 1};
}

static nf_field *compile(const char *text, nf_host host, nf_error *error)
{
    nf_text_options options = {.formula = {.has_bounds = true, .bounds = {{-1, -1}, {1, 1}}}};
    options.formula.host = host;
    return nf_compile_text((nf_source){"test", text, strlen(text)}, &options, error);
}

static nf_field *make_scene(void)
{
    return compile("uniform vec4 size = vec4(0.5);\n"
                   "float scene(vec2 p) { return sd_heart(p * size.xw) - sin(iTime); }",
                   (nf_host){0}, NULL);
}

/// Under ASan an arena allocates for each request, many thousands of times, so the later ones are
/// only sampled.
static int next_to_fail(int failing)
{
    return failing + 1 + failing / 200 * 7;
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    nf_field *field = make_scene();
    for (int form = 0; form < 4; form++) {
        nf_shader_options options = nf_shader_defaults();
        options.target = form % 2 ? "unreal-custom" : "unreal-nodes";
        options.wants_material = form >= 2;
        options.unreal = (nf_unreal_options){.version = NF_UNREAL_4, .clipboard = true};
        nf_shader *whole = nf_shader_print(field, &options, NULL);
        assert_non_null(whole);
        for (int failing = 0, left = -1; left < 0; failing = next_to_fail(failing)) {
            ledger book = {failing, 0};
            options.host = host_of(&book);
            nf_error error;
            nf_shader *shader = nf_shader_print(field, &options, &error);
            if (shader)
                assert_string_equal(shader->text, whole->text);
            else
                assert_int_equal(error.status, NF_ERROR_MEMORY);
            nf_shader_free(shader);
            assert_int_equal(book.live, 0);
            left = book.until_failure;
        }
        nf_shader_free(whole);
    }
    nf_field_free(field);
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
        nf_field *again = compile(text, (nf_host){0}, &error);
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
    for (int failing = 0, left = -1; left < 0; failing = next_to_fail(failing)) {
        ledger book = {failing, 0};
        nf_host host = host_of(&book);
        int wanted = 2;
        if (nf_unreal_library("sd_moon", NF_UNREAL_5, take_some, &wanted, &host, &error))
            assert_int_equal(wanted, 0);
        else
            assert_int_equal(error.status, NF_ERROR_MEMORY);
        assert_int_equal(book.live, 0);
        left = book.until_failure;
    }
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
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_custom_node_may_be_cut_off_anywhere),
        cmocka_unit_test(the_export_fails_cleanly),
    };
    return RUN_TESTS(tests);
}
