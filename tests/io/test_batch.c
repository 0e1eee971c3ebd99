// A batch through the C API: what the command cannot show.
#include "support.h"

#include <nearfield/batch.h>

#include <stdio.h>
#include <string.h>

static void put(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
}

static void put_inputs(void)
{
    put("a.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    put("b.glsl", "#include \"c.glsl\"\n");
    put("c.glsl", "float scene(vec3 p) { return length(p) - 1.0; }\n");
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
        FOLDER_TEST(a_receipt_must_be_for_its_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
