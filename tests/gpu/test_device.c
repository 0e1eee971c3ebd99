// What only a device has: slabs, failing calls, and the choice between it and the CPU.
#include "on_opencl.h"
#include "shapes.h"

#include "field/texels.h"
#include "gpu/gpu.h"

/// A solid, with a sheet beside it.
static nf_field *make_scene(void)
{
    soup mesh = {0};
    add_torus(&mesh, 30, 11, 0.3);
    add_triangle(&mesh, (double[]){-1, -1, 0.6}, (double[]){1, -0.8, 0.9}, (double[]){0, 1, 0.7});
    nf_field *field = field_of(&mesh, NF_SIGN_AUTO);
    free(mesh.corners);
    return field;
}

static nf_bake_options uneven_grid(nf_device *device)
{
    nf_bake_options options =
        options_for((nf_layout){{45, 38, 35}, {{-1, -1.2, -0.9}, {1.2, 1, 1}}});
    options.host.device = device;
    return options;
}

/// To 0.001 cell, plus a step of the format.
static void check_against_cpu(const nf_field *field, nf_bake_options options, const void *texels)
{
    options.host = (nf_host){0};
    nf_grid *expected = nf_bake(field, &options, NULL);
    const nf_grid_info *info = nf_grid_describe(expected);
    nf_format format = info->encoding.format;
    double step = format == NF_FORMAT_U8 ? 1.0 / 255 : format == NF_FORMAT_U16 ? 1.0 / 65535 : 0;
    double tolerance = 0.001 * nf_layout_cell(&info->layout) / fabs(info->encoding.scale) + step;
    for (size_t i = 0; i < nf_grid_bytes(info) / nf_format_bytes(format); i++) {
        double value = nf_texel_value(format, nf_grid_texels(expected), i);
        assert_near(nf_texel_value(format, texels, i), value,
                    tolerance + (format == NF_FORMAT_F16 ? fabs(value) / 1024 : 0));
    }
    nf_grid_free(expected);
}

typedef struct receiver {
    nf_grid_info info;
    unsigned char *texels;
    int slices, slabs;
} receiver;

static bool receive(void *user, const void *texels, int first, int count, nf_error *error)
{
    (void)error;
    receiver *self = user;
    size_t slice = nf_grid_bytes(&self->info) / (size_t)self->info.layout.size[2];
    assert_int_equal(first, self->slices);
    memcpy(self->texels + (size_t)first * slice, texels, (size_t)count * slice);
    self->slices += count;
    self->slabs++;
    return true;
}

/// Returns how many slabs came, or 0 if the bake failed.
static int check_streamed(const nf_field *field, nf_bake_options options, nf_error *error)
{
    receiver got = {0};
    assert_true(nf_bake_plan(field, &options, &got.info, NULL));
    got.texels = malloc(nf_grid_bytes(&got.info));
    bool done = nf_bake_slabs(field, &options, &got.info, receive, &got, error);
    if (done) {
        assert_int_equal(got.slices, got.info.layout.size[2]);
        check_against_cpu(field, options, got.texels);
    }
    free(got.texels);
    return done ? got.slabs : 0;
}

static void formats_and_axes_match_the_cpu(void **state)
{
    (void)state;
    nf_field *field = make_scene();
    const nf_space spaces[] = {
        NF_SPACE_Y_UP, NF_SPACE_Z_UP, {{-NF_AXIS_Z, NF_AXIS_X, NF_AXIS_Y}, 0.01}};
    for (int i = 0; i < 12; i++) {
        nf_bake_options options = uneven_grid(test_host.device);
        options.format = (nf_format)(NF_FORMAT_F32 + i % 4);
        options.space = spaces[i % 3];
        options.range = i > 5 && nf_format_is_integer(options.format) ? 3 : 0;
        options.inside_positive = i % 5 == 0;
        options.keep_thin = i == 4;
        uint64_t jobs = nf_device_describe(test_host.device).jobs;
        nf_grid *grid = nf_bake(field, &options, NULL);
        assert_int_equal(nf_device_describe(test_host.device).jobs, jobs + 1);
        check_against_cpu(field, options, nf_grid_texels(grid));
        nf_grid_free(grid);
    }
    nf_field_free(field);
}

/// So little that every job takes many slabs, some thinner than a slice.
static nf_host with_little_memory(uint64_t bytes)
{
    ((nf_gpu *)test_host.device)->options.memory = bytes;
    return test_host;
}

static int restore_memory(void **state)
{
    (void)state;
    with_little_memory(nf_device_describe(test_host.device).info.memory / 4);
    return 0;
}

static void large_bakes_run_in_slabs(void **state)
{
    (void)state;
    nf_field *field = make_scene();
    for (uint64_t bytes = 20000; bytes <= 500000; bytes *= 5) {
        nf_bake_options options = uneven_grid(with_little_memory(bytes).device);
        assert_true(check_streamed(field, options, NULL) > 1);
        nf_grid *grid = nf_bake(field, &options, NULL);
        check_against_cpu(field, options, nf_grid_texels(grid));
        nf_grid_free(grid);
    }
    nf_field_free(field);
}

static void points_match_the_cpu_in_rounds(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    static float points[3 * COUNT], found[2][4 * COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < 3 * COUNT; i++)
        points[i] = (float)random_between(&seed, -1.2, 1.2);
    nf_field *field = make_scene();
    const nf_host hosts[2] = {{0}, with_little_memory(20000)};
    for (int i = 0; i < 2; i++)
        assert_true(nf_sample(field, (nf_points){points, COUNT, NF_FLOAT}, found[i],
                              found[i] + COUNT, &hosts[i], NULL));
    for (int i = 0; i < 4 * COUNT; i++)
        assert_near(found[1][i], found[0][i], i < COUNT ? 1e-6 : 0.02);
    nf_field_free(field);
}

static void long_lines_match_the_cpu_in_slabs(void **state)
{
    (void)state;
    const int sizes[][3] = {{700, 650, 0}, {3, 5000, 0}, {5000, 3, 0}, {70, 150, 140}, {1, 1, 600}};
    uint64_t seed = 1;
    for (int round = 0; round < 15; round++) {
        const int *size = sizes[round % 5];
        size_t count = (size_t)size[0] * size[1] * (size[2] ? size[2] : 1);
        uint8_t *mask = calloc(count, 1);
        for (int run = 0; run < 12; run++) {
            size_t first = (size_t)random_between(&seed, 0, (double)count);
            memset(mask + first, 1, (size_t)((double)(count - first) * pow(0.3, run + 1)));
        }
        float *expected = malloc(2 * count * sizeof *expected), *found = expected + count;
        nf_transform_options options = {.spacing = {1, 1 + round % 2, 1}, .tile = round % 3 == 1};
        assert_true(nf_distance_transform(mask, size, expected, &options, NULL));
        options.host = with_little_memory(round < 5 ? 1 << 30 : 3 * count);
        assert_true(nf_distance_transform(mask, size, found, &options, NULL));
        for (size_t i = 0; i < count; i++)
            assert_near(found[i], expected[i], 1e-6 * fabsf(expected[i]));
        free(expected);
        free(mask);
    }
}

static nf_opencl driver;
static int calls_left;

static cl_int CL_API_CALL failing_launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                                         const size_t *first, const size_t *count,
                                         const size_t *group, cl_uint waits, const cl_event *after,
                                         cl_event *event)
{
    return calls_left-- == 0 ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                             : driver.clEnqueueNDRangeKernel(queue, kernel, axes, first, count,
                                                             group, waits, after, event);
}

static cl_int CL_API_CALL failing_wait(cl_uint count, const cl_event *events)
{
    return calls_left-- == 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                             : driver.clWaitForEvents(count, events);
}

static void a_failed_call_is_an_error_or_goes_to_the_cpu(void **state)
{
    (void)state;
    nf_field *field = make_scene();
    nf_gpu *gpu = (nf_gpu *)with_little_memory(300000).device;
    driver = gpu->cl;
    gpu->cl.clEnqueueNDRangeKernel = failing_launch;
    gpu->cl.clWaitForEvents = failing_wait;
    nf_bake_options options = uneven_grid(&gpu->device);
    const nf_device_info info = gpu->report.info;
    for (int failing = 0; failing < 28; failing += 3) {
        nf_error error;
        calls_left = failing;
        assert_int_equal(check_streamed(field, options, &error), 0);
        assert_int_equal(error.status, NF_ERROR_DEVICE);

        // As a card so fast that the job is worth its while.
        gpu->options.choice = NF_DEVICE_AUTO;
        gpu->report.info.megahertz = 1 << 26;
        options.host.threads = 1;
        calls_left = failing;
        assert_true(check_streamed(field, options, &error) > 0);
        assert_true(calls_left < 0 && gpu->is_unusable);
        gpu->options.choice = NF_DEVICE_OPENCL;
        gpu->report.info = info;
        gpu->is_unusable = false;
    }
    gpu->cl = driver;
    nf_field_free(field);
}

static bool always(void *user)
{
    (void)user;
    return true;
}

static void a_cancelled_job_leaves_the_device_usable(void **state)
{
    (void)state;
    nf_field *field = make_scene();
    nf_bake_options options = uneven_grid(with_little_memory(100000).device);
    options.host.cancelled = always;
    nf_error error;
    assert_null(nf_bake(field, &options, &error));
    assert_int_equal(error.status, NF_ERROR_CANCELLED);
    uint64_t jobs = nf_device_describe(test_host.device).jobs;
    assert_true(check_streamed(field, uneven_grid(test_host.device), NULL) > 0);
    assert_int_equal(nf_device_describe(test_host.device).jobs, jobs + 1);
    nf_field_free(field);
}

static void auto_opens_only_a_gpu_and_only_for_a_long_job(void **state)
{
    (void)state;
    nf_device_info infos[NF_MAX_DEVICES];
    int count = nf_device_list(infos);
    bool has_gpu = false;
    for (int i = 0; i < count; i++)
        has_gpu |= infos[i].is_gpu;
    nf_host host = {.device = nf_device_create(NULL, NULL)};
    assert_null(nf_gpu_take(&host, (nf_gpu_cost){.cpu = 0.1}));
    assert_string_equal(nf_device_describe(host.device).info.name, "");
    assert_int_equal(nf_gpu_take(&host, (nf_gpu_cost){.cpu = 100}) != NULL, has_gpu);
    nf_device_free(host.device);

    nf_error error;
    assert_null(nf_device_create(&(nf_device_options){NF_DEVICE_OPENCL, .index = count}, &error));
    assert_int_equal(error.status, NF_ERROR_DEVICE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_and_axes_match_the_cpu),
        cmocka_unit_test_teardown(large_bakes_run_in_slabs, restore_memory),
        cmocka_unit_test_teardown(points_match_the_cpu_in_rounds, restore_memory),
        cmocka_unit_test_teardown(long_lines_match_the_cpu_in_slabs, restore_memory),
        cmocka_unit_test_teardown(a_failed_call_is_an_error_or_goes_to_the_cpu, restore_memory),
        cmocka_unit_test_teardown(a_cancelled_job_leaves_the_device_usable, restore_memory),
        cmocka_unit_test(auto_opens_only_a_gpu_and_only_for_a_long_job),
    };
    return RUN_TESTS(tests);
}
