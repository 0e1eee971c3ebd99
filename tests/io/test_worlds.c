// .nfw files and packing: lost bytes, edited worlds and progress.
#include "support.h"

#include <nearfield/nearfield.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char level[] = "o rock\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                            "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
                            "o sail\nv 3 0 0\nv 4 0 0\nv 3 1 0\nf 5 6 7\n"
                            "o flag\nv 5 0 0\nv 6 0 0\nv 5 1 1\nf 8 9 10\n";

static nf_asset *open_level(void)
{
    write_file("level.obj", level, strlen(level));
    nf_asset *asset = nf_asset_open("level.obj", NULL, NULL);
    assert_non_null(asset);
    return asset;
}

static bool pack(const nf_asset *asset, double budget, nf_host host, nf_error *error)
{
    nf_pack_options options = nf_pack_defaults();
    options.budget = budget;
    options.host = host;
    nf_world *world = nf_pack(asset, "level.nfw", &options, NULL, error);
    bool packed = world != NULL;
    nf_world_free(world);
    return packed;
}

static bool never_decompress(void *user, const void *from, size_t from_size, void *to,
                             size_t to_size, nf_error *error)
{
    (void)from, (void)from_size, (void)to, (void)to_size, (void)error;
    ++*(atomic_int *)user;
    return false;
}

static void every_cut_and_changed_byte_is_refused_before_any_is_used(void **state)
{
    (void)state;
    file_bytes file = read_file(STORED_FILES "/world.nfw");
    atomic_int calls = 0;
    nf_decompressor counter = {never_decompress, &calls};
    nf_error error;
    for (size_t i = 0; i < file.size; i++) {
        assert_null(nf_read_world(file.data, i, counter, NULL, &error));
        assert_error(&error, NF_ERROR_INPUT, "cut off");
        file.data[i] = (char)(file.data[i] ^ 1 << i % 8);
        assert_null(nf_read_world(file.data, file.size, counter, NULL, &error));
        assert_error(&error, NF_ERROR_INPUT, "damaged");
        file.data[i] = (char)(file.data[i] ^ 1 << i % 8);
    }
    assert_int_equal(calls, 0);
    assert_null(nf_read_world(file.data, file.size, counter, NULL, &error));
    assert_error(&error, NF_ERROR_INPUT, "does not decompress");
    free(file.data);
}

static void an_edited_world_is_saved_as_it_stands(void **state)
{
    (void)state;
    nf_field *field = nf_load(STORED_FILES "/world.nfw", NULL, NULL);
    nf_world *world = nf_field_world(field);
    nf_transform moved = {{{0, 2, 0, 7}, {1, 0, 0, 8}, {0, 0.5, 1, 9}}};
    assert_int_equal(nf_world_add(world, 0, &moved, NULL), 2);
    assert_true(nf_world_remove(world, 0, NULL) && nf_field_set_space(field, NF_SPACE_Z_UP, NULL));
    assert_true(nf_save_world(field, "edited.nfw", NULL, NULL));

    nf_field *again = nf_load("edited.nfw", NULL, NULL);
    assert_int_equal(nf_world_instance_end(nf_field_world(again)), 2);
    assert_memory_equal(&nf_world_instance(nf_field_world(again), 1)->transform, &moved,
                        sizeof moved);
    assert_int_equal(nf_field_space(again).axes[1], NF_AXIS_Z);
    const nf_field *before = nf_world_volume(world, 0);
    assert_memory_equal(nf_bricks_contents(nf_world_volume(nf_field_world(again), 0))->texels,
                        nf_bricks_contents(before)->texels,
                        (size_t)nf_bricks_describe(before)->brick_count * NF_BRICK_BYTES);
    nf_field_free(again);
    nf_field_free(field);
}

static void note_progress(void *user, double fraction)
{
    double *last = user;
    *last = fraction >= *last && fraction <= 1 ? fraction : 2;
}

static void progress_rises_to_one(void **state)
{
    (void)state;
    nf_asset *asset = open_level();
    for (int budget = 0; budget <= 50000; budget += 50000) {
        double last = 0;
        nf_host host = {.threads = 1, .progress = note_progress, .user = &last};
        assert_true(pack(asset, budget, host, NULL));
        assert_true(last == 1);
    }
    nf_asset_free(asset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_and_changed_byte_is_refused_before_any_is_used),
        FOLDER_TEST(an_edited_world_is_saved_as_it_stands),
        FOLDER_TEST(progress_rises_to_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
