// What the host controls: threads, the scheduler and progress. tests/jobs has memory and
// cancelling.
#include "shapes.h"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { POINTS = 3000 };

static soup mesh;

/// Large enough for every parallel step of the build, and in need of every step of the repair.
static int make_mesh(void **state)
{
    (void)state;
    mesh = (soup){0};
    add_wreck(&mesh, 130, 70);
    return 0;
}

static int free_mesh(void **state)
{
    (void)state;
    free(mesh.corners);
    return 0;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3;
    return hash;
}

typedef struct receiver {
    uint64_t hash;
    int next_slice;
    size_t slice_bytes;
} receiver;

static bool hash_slab(void *user, const void *texels, int first, int count, nf_error *error)
{
    (void)error;
    receiver *into = user;
    into->hash = hash_bytes(into->hash, texels, (size_t)count * into->slice_bytes);
    bool in_order = first == into->next_slice;
    into->next_slice += count;
    return in_order;
}

/// The hashes of a bake, of the same bake in slabs, and of samples.
typedef struct outcome {
    uint64_t grid, slabs, samples;
} outcome;

static bool use_field(const nf_field *field, nf_layout layout, nf_host host, outcome *result,
                      nf_error *error)
{
    nf_bake_options options = options_for(layout);
    options.host = host;
    options.keep_thin = true;
    nf_grid *grid = nf_bake(field, &options, error);
    if (!grid)
        return false;
    nf_grid_info info = *nf_grid_describe(grid);
    result->grid = hash_bytes(0, nf_grid_texels(grid), nf_grid_bytes(&info));
    nf_grid_free(grid);

    receiver slabs = {.slice_bytes = nf_grid_bytes(&info) / (size_t)layout.size[2]};
    static float points[3 * POINTS], samples[4 * POINTS];
    uint64_t seed = 0;
    for (int i = 0; i < 3 * POINTS; i++)
        points[i] = (float)random_between(&seed, -1, 1);
    if (!nf_bake_slabs(field, &options, &info, hash_slab, &slabs, error) ||
        !nf_sample(field, (nf_points){points, POINTS, NF_FLOAT}, samples, samples + POINTS, &host,
                   error))
        return false;
    result->slabs = slabs.hash;
    result->samples = hash_bytes(0, samples, sizeof samples);
    return true;
}

static bool do_everything(nf_layout layout, nf_host host, outcome *result, nf_error *error)
{
    nf_mesh_options options = nf_mesh_defaults();
    options.host = host;
    nf_field *field = nf_mesh_create(triangles_of(&mesh), &options, error);
    bool done = field && use_field(field, layout, host, result, error);
    nf_field_free(field);
    return done;
}

static const nf_layout odd_layout = {{261, 19, 71}, {{-1, -1, -1}, {1, 0, 1}}};

static void run_backwards(void *user, nf_job_fn *job, void *data, int count)
{
    ++*(int *)user;
    while (count-- > 0)
        job(data, count);
}

static void same_bytes_for_any_threads_scheduler_and_slabs(void **state)
{
    (void)state;
    int calls = 0;
    const nf_host hosts[] = {{.threads = 100},
                             {.threads = 2},
                             {.threads = 7},
                             {.threads = 3, .scheduler = {run_backwards, &calls}}};
    outcome first = {0}, other = {0};
    assert_true(do_everything(odd_layout, (nf_host){.threads = 1}, &first, NULL));
    assert_int_equal(first.slabs, first.grid);
    for (size_t i = is_quick() ? 2 : 0; i < sizeof hosts / sizeof *hosts; i++) {
        assert_true(do_everything(odd_layout, hosts[i], &other, NULL));
        assert_memory_equal(&other, &first, sizeof first);
    }
    assert_true(calls > 0);
}

#ifndef _WIN32
static void works_after_a_fork(void **state)
{
    (void)state;
    nf_layout layout = cube_layout(24, -1, 1);
    outcome parent = {0}, child = {0};
    assert_true(do_everything(layout, (nf_host){.threads = 3}, &parent, NULL));
    pid_t process = fork();
    if (process == 0) {
        alarm(60); // A hang becomes a failure.
        _exit(do_everything(layout, (nf_host){.threads = 3}, &child, NULL) &&
                      child.grid == parent.grid
                  ? 0
                  : 1);
    }
    int status = -1;
    waitpid(process, &status, 0);
    assert_int_equal(status, 0);
}
#endif

typedef struct progress_log {
    int reports;
    double last;
    bool fell;
} progress_log;

static void log_progress(void *user, double fraction)
{
    progress_log *log = user;
    log->fell |= fraction < log->last;
    log->last = fraction;
    log->reports++;
}

static void progress_rises_to_one(void **state)
{
    (void)state;
    nf_field *field = field_of(&mesh, NF_SIGN_AUTO);
    progress_log logs[2] = {0};
    nf_bake_options options = options_for(odd_layout);
    options.host = (nf_host){.threads = 3, .progress = log_progress, .user = &logs[0]};
    nf_grid *grid = nf_bake(field, &options, NULL);
    options.host.user = &logs[1];
    assert_true(
        nf_bake_slabs(field, &options, nf_grid_describe(grid), hash_slab, &(receiver){0}, NULL));
    for (int i = 0; i < 2; i++) {
        assert_true(logs[i].reports > 2 && !logs[i].fell);
        assert_near(logs[i].last, 1, 0);
    }
    nf_grid_free(grid);
    nf_field_free(field);
}

#define WITH_MESH(test) cmocka_unit_test_setup_teardown(test, make_mesh, free_mesh)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_MESH(same_bytes_for_any_threads_scheduler_and_slabs),
#ifndef _WIN32
        WITH_MESH(works_after_a_fork),
#endif
        WITH_MESH(progress_rises_to_one),
    };
    return RUN_TESTS(tests);
}
