// Worlds on a device, against the CPU: in strips, far from the origin, and as they come and go.
#include "worlds.h"

enum { WIDTH = 70, HEIGHT = 50, PIXELS = WIDTH * HEIGHT, TILES = 5 * 4, SIDE = 24, LEVELS = 2 };

typedef struct picture {
    float light[PIXELS], openness[PIXELS];
    uint32_t counts[TILES];
} picture;

static const double zero[3] = {0};

/// The same crowd, around any place. It has more instances than a tile's list holds.
static nf_world *crowd_at(const double at[3], uint64_t seed)
{
    nf_world *world = empty_world();
    for (int i = 0; i < 150; i++) {
        nf_transform map = random_transform(&seed, i % 2 ? 9 : 2, true);
        for (int axis = 0; axis < 3; axis++)
            map.rows[axis][3] += at[axis];
        assert_int_equal(nf_world_add(world, i % 3, &map, NULL), i);
    }
    return world;
}

/// The depths of a camera that looks straight down, with parallel rays, from 20 above `at`.
static nf_receivers look_down(const nf_world *world, const double at[3])
{
    static float depths[PIXELS];
    for (int i = 0; i < PIXELS; i++) {
        int row = i / WIDTH;
        nf_ray ray = {{at[0] + 12 * ((2.0 * (i % WIDTH) + 1) / WIDTH - 1), at[1] + 20,
                       at[2] + 12 * ((2.0 * row + 1) / HEIGHT - 1)},
                      {0, -1, 0},
                      32,
                      0};
        nf_ray_hit hit;
        nf_world_cast(world, &ray, 1, &hit, NULL, NULL);
        depths[i] = row == 7 ? 1 : (hit.instance < 0 ? 32 : hit.distance) / 40;
    }
    return (nf_receivers){
        WIDTH, HEIGHT, .depths = depths,
        .unproject = {
            {12, 0, 0, at[0]}, {0, 0, -40, at[1] + 20}, {0, -12, 0, at[2]}, {0, 0, 0, 1}}};
}

static void shade(const nf_world *world, const nf_receivers *receivers, nf_shadow_options options,
                  nf_device *device, picture *into)
{
    uint64_t before = device ? nf_device_describe(device).jobs : 0;
    options.host.device = device;
    nf_shadow_results results = {into->light, into->openness, into->counts};
    assert_true(nf_world_shadows(world, receivers, &options, &results, NULL));
    assert_true(!device || nf_device_describe(device).jobs == before + 1);
}

/// Rounding may change where a ray steps, and so what it finds at a few pixels.
static void assert_alike(const picture *found, const picture *expected)
{
    int unlike = 0, dark = 0;
    for (int i = 0; i < PIXELS; i++) {
        unlike += !(fabsf(found->light[i] - expected->light[i]) < 0.004f &&
                    fabsf(found->openness[i] - expected->openness[i]) < 0.004f);
        dark += expected->light[i] < 0.5f;
    }
    assert_in_range(unlike, 0, PIXELS / 300);
    assert_in_range(dark, PIXELS / 20, PIXELS - PIXELS / 20);
}

static void assert_lit_as_on_the_cpu(const nf_world *world, const double at[3])
{
    static picture found, expected;
    nf_receivers receivers = look_down(world, at);
    nf_shadow_options lights[] = {
        {NF_LIGHT_SUN, {1, 2, 0.5}, 3, .reach = INFINITY},
        {NF_LIGHT_LAMP, {at[0] + 3.3, at[1] + 14.1, at[2]}, 1, .reach = INFINITY}};
    for (int i = 0; i < 2; i++) {
        shade(world, &receivers, lights[i], NULL, &expected);
        shade(world, &receivers, lights[i], test_host.device, &found);
        assert_alike(&found, &expected);
    }
}

static void assert_clipmaps_as_on_the_cpu(const nf_world *world, const double at[3],
                                          nf_device *device)
{
    nf_clipmap_options options = {LEVELS, SIDE, 0.3, 3, {0}};
    nf_clipmaps *expected = nf_clipmaps_create(world, at, &options, NULL);
    options.host.device = device;
    nf_clipmaps *found = nf_clipmaps_create(world, at, &options, NULL);
    for (int level = 0; level < LEVELS; level++)
        for (int i = 0; i < SIDE * SIDE * SIDE; i++)
            assert_near(nf_clipmaps_level(found, level)->texels[i],
                        nf_clipmaps_level(expected, level)->texels[i], 1);
    nf_clipmaps_free(found);
    nf_clipmaps_free(expected);
}

static void a_world_keeps_its_precision_anywhere(void **state)
{
    (void)state;
    const double places[][3] = {{0}, {1500000.37, -7000.2, 900000.11}, {-9e8, 3e8, 0.1}};
    for (int i = 0; i < 3; i++) {
        nf_world *world = crowd_at(places[i], 1);
        nf_world_add(world, CUBE, &NF_IDENTITY, NULL);
        assert_lit_as_on_the_cpu(world, places[i]);
        assert_clipmaps_as_on_the_cpu(world, places[i], test_host.device);
        nf_world_free(world);
    }
}

static void strips_and_culling_change_nothing(void **state)
{
    (void)state;
    static picture whole, found;
    nf_world *world = crowd_at(zero, 2);
    nf_receivers receivers = look_down(world, zero);
    nf_shadow_options sun = {NF_LIGHT_SUN, {1, 2, 0.5}, 3, .reach = INFINITY};
    shade(world, &receivers, sun, test_host.device, &whole);
    nf_device *small = open_first_device(4000);
    shade(world, &receivers, sun, small, &found);
    assert_memory_equal(&found, &whole, sizeof whole);
    assert_clipmaps_as_on_the_cpu(world, zero, small);
    nf_device_free(small);

    shade(world, &receivers, sun, NULL, &found);
    uint32_t most = 0;
    for (int i = 0; i < TILES; i++) {
        assert_near(whole.counts[i], found.counts[i], 1);
        most = whole.counts[i] > most ? whole.counts[i] : most;
    }
    assert_true(most > 64);
    sun.no_culling = true;
    shade(world, &receivers, sun, test_host.device, &found);
    assert_memory_equal(found.light, whole.light, sizeof whole.light);
    assert_memory_equal(found.openness, whole.openness, sizeof whole.openness);
    nf_world_free(world);
}

static void pictures_are_those_of_the_cpu(void **state)
{
    (void)state;
    static uint8_t found[4 * PIXELS], expected[4 * PIXELS];
    const nf_style styles[] = {NF_STYLE_SHADED, NF_STYLE_NORMAL, NF_STYLE_DEPTH};
    nf_world *world = crowd_at((double[]){1500000.37, -7000.2, 0}, 3);
    const nf_field *field = nf_world_field(world);
    for (int i = 0; i < 3; i++) {
        nf_render_options options = nf_render_defaults();
        options.size[0] = WIDTH;
        options.size[1] = HEIGHT;
        options.style = styles[i];
        nf_view view;
        uint64_t before = nf_device_describe(test_host.device).jobs;
        assert_true(nf_render_plan(field, &options, &view, NULL));
        assert_true(nf_render(field, &view, expected, NULL, NULL));
        assert_true(nf_render(field, &view, found, &test_host, NULL));
        assert_int_equal(nf_device_describe(test_host.device).jobs, before + 1);
        int unlike = 0, count = PIXELS * view.picture.channels;
        for (int k = 0; k < count; k++)
            unlike += abs(found[k] - expected[k]) > 1;
        assert_in_range(unlike, 0, count / 200);
    }
    nf_world_free(world);
}

static void a_bake_is_that_of_the_cpu(void **state)
{
    (void)state;
    nf_world *world = crowd_at((double[]){1500000.37, -7000.2, 0}, 4);
    nf_bake_options options = nf_bake_defaults();
    options.voxel = 0.9;
    nf_grid *expected = nf_bake(nf_world_field(world), &options, NULL);
    uint64_t before = nf_device_describe(test_host.device).jobs;
    options.host = test_host;
    nf_grid *found = nf_bake(nf_world_field(world), &options, NULL);
    assert_int_equal(nf_device_describe(test_host.device).jobs, before + 1);
    const float *values = nf_grid_texels(found), *exact = nf_grid_texels(expected);
    const int *size = nf_grid_describe(found)->layout.size;
    for (int i = 0; i < size[0] * size[1] * size[2]; i++)
        assert_near(values[i], exact[i], 0.001 * options.voxel);
    nf_grid_free(found);

    // Floats would not hold these distances to the tolerance.
    options.has_bounds = true;
    options.bounds = (nf_box){{0, 0, 0}, {4, 4, 4}};
    found = nf_bake(nf_world_field(world), &options, NULL);
    assert_non_null(found);
    assert_int_equal(nf_device_describe(test_host.device).jobs, before + 1);
    nf_grid_free(found);
    nf_grid_free(expected);
    nf_world_free(world);
}

/// The allocator is likely to put each at the same address, and their sizes are all the same.
static void one_world_is_never_taken_for_another(void **state)
{
    (void)state;
    for (int turn = 0; turn < 4; turn++) {
        soup mesh = {0};
        add_box(&mesh, (nf_box){{-1, -1, -1}, {1, 1, 1}});
        add_box(&mesh, (nf_box){{-0.5, turn % 2 * 0.1, -0.5}, {0.5, 0.5, 0.5}});
        flip_triangles(&mesh, 12);
        nf_world *world = nf_world_create(NULL, NULL);
        nf_world_add_volume(world, bake_triangles(&mesh), NULL);
        nf_transform map = scaled_at(3, 3, 3, (double[]){turn < 2 ? 0 : 1, 0, 0});
        nf_world_add(world, 0, &map, NULL);
        assert_clipmaps_as_on_the_cpu(world, zero, test_host.device);
        nf_world_free(world);
        free(mesh.corners);
    }
}

static void the_card_follows_every_change(void **state)
{
    (void)state;
    nf_world *world = nf_world_create(NULL, NULL);
    assert_clipmaps_as_on_the_cpu(world, zero, test_host.device);
    for (int shape = 0; shape < 3; shape++) {
        nf_transform map = scaled_at(1, 1, 1, (double[]){shape, 1, 0});
        nf_world_add(world, nf_world_add_volume(world, bake_shape(shape), NULL), &map, NULL);
        assert_clipmaps_as_on_the_cpu(world, zero, test_host.device);
    }
    nf_world_move(world, 1, &NF_IDENTITY, NULL);
    assert_clipmaps_as_on_the_cpu(world, zero, test_host.device);
    nf_world_remove(world, 0, NULL);
    assert_clipmaps_as_on_the_cpu(world, zero, test_host.device);
    nf_world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_keeps_its_precision_anywhere),
        cmocka_unit_test(strips_and_culling_change_nothing),
        cmocka_unit_test(pictures_are_those_of_the_cpu),
        cmocka_unit_test(a_bake_is_that_of_the_cpu),
        cmocka_unit_test(one_world_is_never_taken_for_another),
        cmocka_unit_test(the_card_follows_every_change),
    };
    return RUN_TESTS(tests);
}
