// The viewer's page through the C API. tests/python/test_view.py looks at it in a browser.
#include <nearfield/nearfield.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static nf_field *formula(const char *text)
{
    nf_field *field = nf_load_text((nf_source){"test", text, strlen(text)}, NULL, NULL);
    assert_non_null(field);
    return field;
}

static bool make_page(const nf_field *field, const nf_page_options *options, nf_error *error)
{
    nf_page *page = nf_page_create(field, options, error);
    if (page)
        assert_string_equal(page->text + page->length - 8, "</html>\n");
    nf_page_free(page);
    return page != NULL;
}

static void options_may_be_left_out_but_not_the_field(void **state)
{
    (void)state;
    nf_field *field = formula("sd_circle(p, 1.0)");
    nf_error error;
    assert_true(make_page(field, NULL, NULL));
    assert_false(make_page(NULL, NULL, &error));
    assert_int_equal(error.status, NF_ERROR_ARGUMENT);
    nf_field_free(field);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_may_be_left_out_but_not_the_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
