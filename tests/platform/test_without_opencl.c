// The device API of a build without OpenCL's headers.
#include "support.h"

static void lists_and_opens_no_gpu(void **state)
{
    (void)state;
    nf_device_info devices[NF_MAX_DEVICES];
    assert_int_equal(nf_device_list(devices), 0);
    nf_error error;
    assert_null(nf_device_create(&(nf_device_options){.choice = NF_DEVICE_GPU}, &error));
    assert_int_equal(error.status, NF_ERROR_DEVICE);
}

static void leaves_jobs_to_the_cpu(void **state)
{
    (void)state;
    const char *text = "length(p.xyz) - 1.0";
    nf_field *ball = nf_compile_text((nf_source){"ball", text, strlen(text)}, NULL, NULL);
    nf_host host = {.device = nf_device_create(NULL, NULL)};
    assert_true(ball && host.device);
    float distance = 0;
    nf_points point = {(float[]){0, 3, 4}, 1, NF_FLOAT};
    assert_true(nf_sample(ball, point, &distance, NULL, &host, NULL));
    assert_near(distance, 4, 1e-5);
    assert_int_equal(nf_device_describe(host.device).jobs, 0);
    nf_device_free(host.device);
    nf_field_free(ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_opens_no_gpu),
        cmocka_unit_test(leaves_jobs_to_the_cpu),
    };
    return RUN_TESTS(tests);
}
