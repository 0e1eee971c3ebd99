// Ray-marched pictures under a host's control, on each instruction set.
#include "shapes.h"

enum { WIDTH = 140, HEIGHT = 40, BYTES = 3 * WIDTH * HEIGHT };

/// Long enough for its distance and its colour to be pruned.
static const char spheres[] =
    "vec4 scene(vec3 p) {\n"
    "    vec4 all = vec4(1, 1, 1, p.y + 0.4);\n"
    "    for (int i = 0; i < 40; i++) {\n"
    "        vec3 centre = vec3(i % 10, 0, i / 10);\n"
    "        all = op_smooth_union(all, vec4(centre / 10.0, sd_sphere(p - centre, 0.4)), 0.05);\n"
    "    }\n"
    "    return all;\n"
    "}\n";

static nf_field *fields[2];

static void make_fields(void)
{
    soup mesh = {0};
    add_torus(&mesh, 24, 12, 0.3);
    fields[0] = nf_compile_text((nf_source){"spheres", spheres, strlen(spheres)}, NULL, NULL);
    fields[1] = field_of(&mesh, NF_SIGN_AUTO);
    free(mesh.corners);
    assert_non_null(fields[0]);
}

static bool draw(const nf_field *field, int width, nf_host host, uint8_t *pixels, nf_error *error)
{
    nf_render_options options = nf_render_defaults();
    options.size[0] = width;
    options.size[1] = HEIGHT * width / WIDTH;
    options.host = host;
    nf_view view;
    return nf_render_plan(field, &options, &view, error) &&
           nf_render(field, &view, pixels, &host, error);
}

static void run_backwards(void *user, nf_job_fn *job, void *data, int count)
{
    (void)user;
    while (count-- > 0)
        job(data, count);
}

static void same_bytes_for_any_threads(void **state)
{
    (void)state;
    const nf_host hosts[] = {{.threads = 5}, {.threads = 2, .scheduler = {run_backwards, NULL}}};
    static uint8_t first[4 * BYTES], other[4 * BYTES];
    for (int i = is_quick() ? 2 : 0; i < 4; i++) {
        assert_true(i % 2 || draw(fields[i / 2], 2 * WIDTH, (nf_host){.threads = 1}, first, NULL));
        assert_true(draw(fields[i / 2], 2 * WIDTH, hosts[i % 2], other, NULL));
        assert_memory_equal(first, other, sizeof first);
    }
}

/// The field itself, sampled with no regions or sketch, is near zero wherever a ray ends.
static void rays_end_on_the_surface(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        nf_render_options options = nf_render_defaults();
        options.size[0] = WIDTH;
        options.size[1] = HEIGHT;
        options.shot.camera = (nf_camera){.eye = {0, 0.1, 6}, .look = {0, 0.1, 0}, .fov = 20};
        options.shot.has_eye = options.shot.has_look = true;
        nf_view view;
        static float depths[HEIGHT][WIDTH];
        assert_true(nf_render_plan(fields[i], &options, &view, NULL));
        assert_true(nf_render_depth(fields[i], &view, *depths, &test_host, NULL));
        int hits = 0;
        double pixel = 2 * tan(10 * acos(-1) / 180) / HEIGHT;
        for (int at = 0; at < WIDTH * HEIGHT; at++) {
            int row = at / WIDTH, column = at % WIDTH;
            double x = (column + 0.5 - WIDTH / 2.0) * pixel, y = (HEIGHT / 2.0 - row - 0.5) * pixel;
            double ahead = depths[row][column] / sqrt(1 + x * x + y * y);
            double point[3] = {x * ahead, 0.1 + y * ahead, 6 - ahead};
            float distance;
            if (isinf(ahead))
                continue;
            assert_true(nf_sample(fields[i], (nf_points){point, 1, NF_DOUBLE}, &distance, NULL,
                                  NULL, NULL));
            assert_near(distance, 0, 0.001 * depths[row][column]);
            hits++;
        }
        assert_true(hits > 300);
    }
}

static void refuses_a_view_that_makes_no_sense(void **state)
{
    (void)state;
    nf_view good;
    assert_true(nf_render_plan(fields[0], NULL, &good, NULL));
    good.picture.width = good.picture.height = 1;
    nf_view bad[] = {good, good, good, good};
    bad[0].shot.stride = 0;
    bad[1].shot.camera.eye[1] = NAN;
    bad[2].shot.samples = 0;
    bad[3].shot.most_steps = -1;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        nf_error error;
        assert_false(nf_render(fields[0], &bad[i], (uint8_t[4]){0}, NULL, &error));
        assert_int_equal(error.status, NF_ERROR_ARGUMENT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(same_bytes_for_any_threads),
        cmocka_unit_test(rays_end_on_the_surface),
        cmocka_unit_test(refuses_a_view_that_makes_no_sense),
    };
    if (!nf_instruction_set(NULL))
        return SKIPPED;
    make_fields();
    int failures = RUN_TESTS(tests);
    nf_field_free(fields[0]);
    nf_field_free(fields[1]);
    return failures;
}
