// A batch through the C API, when memory runs out or the host cancels.
#include "support.h"

#include "../core/ledger.h"

#include <nearfield/batch.h>

#include <stdio.h>
#include <string.h>

static void put(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

static void note(void *receipt, const char *path)
{
    nf_receipt_note(receipt, path);
}

static bool make(nf_batch *batch, size_t index, const nf_host *host, nf_error *error)
{
    const nf_batch_item *item = &nf_batch_describe(batch)->items[index];
    nf_receipt *receipt = nf_receipt_create(item->input, host, error);
    if (!receipt)
        return false;
    nf_load_options load = {.on_file = note, .on_search = note, .host.user = receipt};
    nf_field *field = nf_load(item->input, &load, error);
    assert_non_null(field);
    nf_field_free(field);
    put(item->outputs[1], "made");
    const char *text = nf_receipt_finish(receipt, item->outputs[1], error);
    bool done = text && nf_batch_record(batch, index, text, error);
    nf_receipt_free(receipt);
    return done;
}

/// Returns how many were stale, or -1.
static int run(const nf_batch_options *options, nf_error *error)
{
    nf_batch *batch = nf_batch_open((nf_names){(const char *[]){"."}, 1}, ".", options, error);
    int stale = batch ? 0 : -1;
    for (size_t i = 0; stale >= 0 && i < nf_batch_describe(batch)->count; i++) {
        nf_batch_state state = nf_batch_describe(batch)->items[i].state;
        assert_int_not_equal(state, NF_BATCH_REFUSED);
        if (state == NF_BATCH_STALE)
            stale = make(batch, i, &options->host, error) ? stale + 1 : -1;
    }
    nf_batch_close(batch);
    return stale;
}

static void put_inputs(void)
{
    put("a.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    put("b.glsl", "#include \"c.glsl\"\n");
    put("c.glsl", "float scene(vec3 p) { return length(p) - 1.0; }\n");
}

static void each_failure_is_clean(void **state)
{
    (void)state;
    put_inputs();
    for (int cancels = 0; cancels < 2; cancels++) {
        ledger book = {-1, 0};
        nf_batch_options options = {.host.user = &book};
        if (cancels)
            options.host.cancelled = ledger_cancelled;
        else
            options.host.allocator = (nf_allocator){ledger_allocate, ledger_release, &book};
        for (int turn = 0; book.until_failure < 0; turn++) {
            remove("b.dds");
            book.until_failure = turn;
            nf_error error;
            if (run(&options, &error) < 0)
                assert_int_equal(error.status, cancels ? NF_ERROR_CANCELLED : NF_ERROR_MEMORY);
            assert_int_equal(book.live, 0);
            assert_true(run(&(nf_batch_options){0}, &error) >= 0);
            assert_int_equal(run(&(nf_batch_options){0}, &error), 0);
        }
    }
}

static void a_receipt_must_be_for_its_item(void **state)
{
    (void)state;
    put_inputs();
    nf_error error;
    nf_batch *batch = nf_batch_open((nf_names){(const char *[]){"a.obj"}, 1}, ".", NULL, &error);
    nf_receipt *receipt = nf_receipt_create("a.obj", NULL, &error);
    assert_false(nf_receipt_check(receipt, "./a.obj", &error));
    assert_null(nf_receipt_finish(receipt, "a.dds", &error));
    const char *text = nf_receipt_finish(receipt, "b.glsl", &error);
    assert_false(nf_batch_record(batch, 0, text, &error));
    assert_error(&error, NF_ERROR_ARGUMENT, "not for its output");
    assert_false(nf_batch_record(batch, 1, text, &error));
    nf_receipt_free(receipt);
    nf_batch_close(batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_failure_is_clean),
        FOLDER_TEST(a_receipt_must_be_for_its_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
