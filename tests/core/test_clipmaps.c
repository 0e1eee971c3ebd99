// The global field: its values, and updates against new builds.
#include "worlds.h"

enum { SIDE = 26, LEVELS = 3, TEXELS = SIDE * SIDE * SIDE };

static const nf_clipmap_options small = {LEVELS, SIDE, 0.3, 3, {0}};

static nf_clipmaps *create_small(const nf_world *world, const double centre[3])
{
    nf_clipmap_options options = small;
    options.host = test_host;
    return nf_clipmaps_create(world, centre, &options, NULL);
}

static size_t texel_of(const nf_clipmap *level, const double point[3])
{
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--)
        index =
            index * SIDE + (size_t)(((long)floor(point[axis] / level->cell) % SIDE + SIDE) % SIDE);
    return index;
}

static void cells_hold_the_clamped_distance(void **state)
{
    (void)state;
    nf_world *world = scattered_world(1, true);
    const double centre[3] = {-2.2, 0.4, 3.1};
    nf_clipmaps *clipmaps = create_small(world, centre);
    assert_null(nf_clipmaps_level(clipmaps, LEVELS));
    for (int index = 0; index < nf_clipmaps_level_count(clipmaps); index++) {
        const nf_clipmap *level = nf_clipmaps_level(clipmaps, index);
        double band = small.band * level->cell, point[3];
        assert_near(level->cell, ldexp(small.cell, index), 0);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(remainder(level->layout.bounds.min[axis], level->cell), 0, 1e-12);
            assert_near(level->layout.bounds.min[axis] + level->cell * SIDE / 2, centre[axis],
                        level->cell / 2);
        }
        for (size_t i = 0; i < TEXELS; i += 3) {
            cell_centre(&level->layout, i, point);
            double stored = level->encoding.offset +
                            level->encoding.scale * level->texels[texel_of(level, point)] / 255;
            double exact = fmax(fmin(nf_world_distance(world, point, NULL, NULL), band), -band);
            assert_near(stored, exact, 1.01 * band / 255);
        }
    }
    nf_clipmaps_free(clipmaps);
    nf_world_free(world);
}

static void sampling_filters_the_finest_level(void **state)
{
    (void)state;
    nf_world *world = empty_world();
    nf_transform slab = scaled_at(100, 2, 100, (double[]){0, -2, 0});
    nf_world_add(world, CUBE, &slab, NULL);
    nf_clipmaps *clipmaps = create_small(world, (double[]){1, 1, 1});
    const float points[][3] = {{0.01f, 0.4f, -0.02f}, {0, 2, 0}, {7, 1.2f, 0}, {0, 3, 50}, {NAN}};
    const double expected[] = {0.4, 0.9, 1.2, 3.6, 3.6};
    float found[5];
    nf_clipmaps_sample(clipmaps, (nf_points){points, 5, NF_FLOAT}, found);
    for (int i = 0; i < 5; i++)
        assert_near(found[i], expected[i], 0.02);
    nf_clipmaps_free(clipmaps);
    nf_world_free(world);
}

/// Copies the regions as an engine would upload them, and returns how many texels they hold.
static size_t upload(const nf_clipmaps *clipmaps, uint8_t textures[LEVELS][TEXELS])
{
    static bool seen[LEVELS][TEXELS];
    memset(seen, 0, sizeof seen);
    size_t count, total = 0;
    const nf_clipmap_region *regions = nf_clipmaps_regions(clipmaps, &count);
    for (const nf_clipmap_region *region = regions; region < regions + count; region++) {
        const int *first = region->first, *size = region->size;
        for (int axis = 0; axis < 3; axis++)
            assert_true(first[axis] >= 0 && size[axis] > 0 && first[axis] + size[axis] <= SIDE);
        for (int i = 0; i < size[0] * size[1] * size[2]; i++, total++) {
            int row = i / size[0];
            int index = ((first[2] + row / size[1]) * SIDE + first[1] + row % size[1]) * SIDE +
                        first[0] + i % size[0];
            if (seen[region->level][index])
                fail_msg("two regions overlap");
            seen[region->level][index] = true;
            textures[region->level][index] =
                nf_clipmaps_level(clipmaps, region->level)->texels[index];
        }
    }
    return total;
}

static void assert_as_if_new(const nf_world *world, const double centre[3],
                             uint8_t textures[LEVELS][TEXELS])
{
    nf_clipmaps *fresh = create_small(world, centre);
    for (int level = 0; level < LEVELS; level++)
        assert_true(memcmp(textures[level], nf_clipmaps_level(fresh, level)->texels, TEXELS) == 0);
    nf_clipmaps_free(fresh);
}

static void change_something(nf_world *world, uint64_t *seed)
{
    int instance = random_int(seed, 0, SCATTERED - 1);
    nf_transform map = random_transform(seed, 12, true);
    if (!nf_world_instance(world, instance))
        nf_world_add(world, SHEET, &map, NULL);
    else if (random_int(seed, 0, 2))
        nf_world_move(world, instance, &map, NULL);
    else
        nf_world_remove(world, instance, NULL);
}

static void uploading_the_regions_gives_a_new_build(void **state)
{
    (void)state;
    static uint8_t textures[LEVELS][TEXELS];
    uint64_t seed = 2;
    double centre[3] = {0.01, 0.01, 0.01};
    nf_world *world = scattered_world(2, true);
    nf_clipmaps *clipmaps = create_small(world, centre);
    assert_int_equal(upload(clipmaps, textures), LEVELS * TEXELS);
    assert_true(nf_clipmaps_update(clipmaps, centre, &test_host, NULL));
    assert_int_equal(upload(clipmaps, textures), 0);
    centre[1] += 0.2;
    assert_true(nf_clipmaps_update(clipmaps, centre, &test_host, NULL));
    assert_int_equal(upload(clipmaps, textures), SIDE * SIDE);

    for (int step = 0; step < 24; step++) {
        for (int axis = 0; step % 3 && axis < 3; axis++)
            centre[axis] += random_between(&seed, -1, 1) * (step == 10 ? 12 : 1);
        // One step makes more changes than the world remembers.
        for (int changes = step == 20 ? 9000 : step % 4; changes > 0; changes--)
            change_something(world, &seed);
        assert_true(nf_clipmaps_update(
            clipmaps, centre, &(nf_host){.threads = 1 + step % 3, .device = test_host.device},
            NULL));
        upload(clipmaps, textures);
        assert_as_if_new(world, centre, textures);
    }
    nf_clipmaps_free(clipmaps);
    nf_world_free(world);
}

static bool count_down(void *polls)
{
    return (*(int *)polls)-- == 0;
}

static void a_cancelled_update_is_made_up_for(void **state)
{
    (void)state;
    static uint8_t textures[LEVELS][TEXELS];
    nf_world *world = scattered_world(3, false);
    nf_clipmaps *clipmaps = create_small(world, (double[]){0, 0, 0});
    upload(clipmaps, textures);
    const double centre[3] = {2, -1, 3};
    int polls = test_host.device ? 0 : 2;
    nf_host host = {.cancelled = count_down, .user = &polls, .device = test_host.device};
    nf_error error;
    assert_false(nf_clipmaps_update(clipmaps, centre, &host, &error));
    assert_int_equal(error.status, NF_ERROR_CANCELLED);
    assert_false(nf_clipmaps_update(clipmaps, (double[]){NAN, 0, 0}, NULL, NULL));
    assert_true(nf_clipmaps_update(clipmaps, centre, &test_host, NULL));
    upload(clipmaps, textures);
    assert_as_if_new(world, centre, textures);
    nf_clipmaps_free(clipmaps);
    nf_world_free(world);
}

static void refuses_options_past_the_limits(void **state)
{
    (void)state;
    nf_world *world = nf_world_create(NULL, NULL);
    const nf_clipmap_options cases[] = {
        {0, 16, 1, 4, {0}}, {1, 513, 1, 4, {0}}, {1, 16, -1, 4, {0}}, {1, 16, 1, NAN, {0}}};
    for (int i = 0; i < 4; i++) {
        nf_error error;
        assert_null(nf_clipmaps_create(world, (double[]){0, 0, 0}, &cases[i], &error));
        assert_int_equal(error.status, NF_ERROR_ARGUMENT);
    }
    nf_world_free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_hold_the_clamped_distance),
        cmocka_unit_test(sampling_filters_the_finest_level),
        cmocka_unit_test(uploading_the_regions_gives_a_new_build),
        cmocka_unit_test(a_cancelled_update_is_made_up_for),
        cmocka_unit_test(refuses_options_past_the_limits),
    };
    return RUN_TESTS(tests);
}
