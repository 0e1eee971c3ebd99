// The viewer's page through the C API. tests/python/test_view.py looks at it in a browser.
#include "../core/ledger.h"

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

static nf_host host_of(ledger *book)
{
    return (nf_host){.threads = 1, .allocator = {ledger_allocate, ledger_release, book}};
}

static bool make_page(const nf_field *field, const nf_page_options *options, nf_error *error)
{
    nf_page *page = nf_page_create(field, options, error);
    if (page)
        assert_string_equal(page->text + page->length - 8, "</html>\n");
    nf_page_free(page);
    return page != NULL;
}

static bool show_live(const nf_field *field, const nf_page_options *options, nf_error *error)
{
    nf_live_page *page = nf_live_page_create(&options->host, error);
    bool done = page && nf_live_page_watch(page, "missing.glsl", error) &&
                nf_live_page_show(page, field, options, error);
    if (done)
        assert_true(nf_file_exists(nf_live_page_path(page)) && !nf_live_page_is_stale(page));
    nf_live_page_free(page);
    return done;
}

static void fail_each_allocation(const char *text,
                                 bool (*work)(const nf_field *, const nf_page_options *,
                                              nf_error *))
{
    nf_field *field = formula(text);
    nf_page_options options = nf_page_defaults();
    int failures = 0;
    for (bool done = false; !done; failures++) {
        ledger book = {failures, 0};
        nf_error error = {0};
        options.host = host_of(&book);
        done = work(field, &options, &error);
        assert_int_equal(error.status, done ? NF_OK : NF_ERROR_MEMORY);
        assert_int_equal(book.live, 0);
    }
    assert_true(failures > 5);
    nf_field_free(field);
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation("sd_sphere(p, 1.0)", make_page);
    fail_each_allocation("sd_circle(p, 1.0)", show_live);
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
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(options_may_be_left_out_but_not_the_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
