// Whatever goes wrong, the old files stay whole and nothing else is left behind.
#include "support.h"

#include "io/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void more_than_the_disk_holds_is_refused_at_once(void **state)
{
    (void)state;
    nf_output output;
    nf_error error;
    assert_true(nf_output_plan(&output, "a", NULL) && nf_output_open(&output, NULL));
    assert_false(nf_output_reserve(&output, UINT64_C(1) << 62, &error));
    assert_error(&error, NF_ERROR_FILE, "MB free");
    nf_outputs_finish(&output, 1, false, NULL);
    assert_int_equal(count_files(), 0);
}

static void a_failed_rename_undoes_the_others(void **state)
{
    (void)state;
    const char *paths[] = {"blocked", "old", "new"};
    write_file("old", "kept", 4);
    nf_output outputs[3];
    for (int i = 0; i < 3; i++)
        assert_true(nf_output_plan(&outputs[i], paths[i], NULL) &&
                    nf_output_open(&outputs[i], NULL));
    mkdir("blocked", 0777);
    nf_error error;
    assert_false(nf_outputs_finish(outputs, 3, true, &error));
    assert_error(&error, NF_ERROR_FILE, "blocked");
    assert_file_holds("old", (file_bytes){"kept", 4});
    assert_int_equal(count_files(), 2);
}

static void a_group_replaces_all_its_files_or_none(void **state)
{
    (void)state;
    nf_grid *old = make_grid(NF_FORMAT_U8, 4, 3, 5), *new = make_grid(NF_FORMAT_U8, 5, 4, 3);
    const char *paths[] = {"blocked.dds", "old.dds", "new.dds"};
    assert_true(nf_save_grid(old, "old.dds", NULL, NULL, NULL));
    for (int is_blocked = 1; is_blocked >= 0; is_blocked--) {
        nf_save_options save = {.group = nf_file_group_create(NULL, NULL)};
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            assert_true(nf_save_grid(new, paths[i], &save, NULL, NULL));
        assert_loads_as("old.dds", old);
        if (is_blocked)
            mkdir("blocked.dds", 0777);
        assert_int_equal(nf_file_group_close(save.group, true, NULL), !is_blocked);
        rmdir("blocked.dds");
        assert_loads_as("old.dds", is_blocked ? old : new);
        assert_int_equal(count_files(), is_blocked ? 2 : 6);
    }
    nf_grid_free(old);
    nf_grid_free(new);
}

static void unwritable_paths_are_refused_by_the_check(void **state)
{
    (void)state;
    mkdir("folder.dds", 0777);
    mkdir("sidecar.dds.json", 0777);
    write_file("locked.dds", "x", 1);
    chmod("locked.dds", 0444);
    mkfifo("pipe.dds", 0666);
    assert_int_equal(symlink("loop.dds", "loop.dds"), 0);
    const char *cases[][2] = {
        {"folder.dds", "it is a folder"}, {"sidecar.dds", "sidecar.dds.json"},
        {"locked.dds", "read-only"},      {"pipe.dds", "pipe"},
        {"loop.dds", "form a loop"},      {"absent/a.dds", "does not exist"},
    };
    nf_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(nf_check_volume_output(cases[i][0], NF_FORMAT_AUTO, NULL, &error));
        assert_error(&error, NF_ERROR_FILE, cases[i][1]);
    }
    assert_true(nf_check_volume_output("fine.DDS", NF_FORMAT_AUTO, NULL, &error));
    assert_int_equal(count_files(), 5);
}

static void options_must_suit_the_file_type(void **state)
{
    (void)state;
    const volume_kind wrong[] = {
        {.path = "a.txt"},
        {.path = "a.png", .format = NF_FORMAT_F16},
        {.path = "a.dds", .save = {.compression = NF_COMPRESSION_ZSTD}},
        {.path = "a.npy", .save = {.columns = 4}},
        {.path = "a.png", .save = {.columns = -1}},
    };
    for (const volume_kind *kind = wrong; kind < wrong + COUNT_OF(wrong); kind++) {
        nf_error error;
        assert_false(nf_check_volume_output(kind->path, kind->format, &kind->save, &error));
        assert_error(&error, NF_ERROR_ARGUMENT, kind->path);
    }
}

static void links_and_permissions_are_kept(void **state)
{
    (void)state;
    nf_grid *old = make_grid(NF_FORMAT_U8, 4, 3, 5);
    nf_grid *new = make_grid(NF_FORMAT_U8, 5, 4, 3);
    assert_true(nf_save_grid(old, "real.dds", NULL, NULL, NULL));
    chmod("real.dds", 0640);
    assert_int_equal(symlink("real.dds", "link.dds"), 0);
    assert_true(nf_save_grid(new, "link.dds", NULL, NULL, NULL));

    struct stat status;
    assert_true(lstat("link.dds", &status) == 0 && S_ISLNK(status.st_mode));
    assert_true(stat("real.dds", &status) == 0 && (status.st_mode & 0777) == 0640);
    assert_loads_as("link.dds", new);
    assert_loads_as("real.dds", new);
    assert_int_equal(count_files(), 4);
    nf_grid_free(old);
    nf_grid_free(new);
}

static void samples_replace_both_files_or_neither(void **state)
{
    (void)state;
    const float values[3] = {1, 2, 3};
    write_file("a.npy", "kept", 4);
    assert_int_equal(symlink("a.npy", "link.npy"), 0);
    nf_error error;
    assert_false(nf_save_samples("a.npy", values, "./link.npy", values, 1, 3, &error));
    assert_error(&error, NF_ERROR_ARGUMENT, "same file");
    assert_false(nf_save_samples("a.npy", values, "absent/b.npy", values, 1, 3, &error));
    assert_file_holds("a.npy", (file_bytes){"kept", 4});
    assert_int_equal(count_files(), 2);

    nf_points points;
    assert_true(nf_save_samples("a.npy", values, "b.npy", values, 1, 3, &error));
    assert_true(nf_load_points("b.npy", &points, &(int){0}, NULL, &error));
    assert_true(points.count == 1 && points.precision == NF_FLOAT);
    assert_memory_equal(points.coordinates, values, sizeof values);
    nf_points_free(&points, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(more_than_the_disk_holds_is_refused_at_once),
        FOLDER_TEST(a_failed_rename_undoes_the_others),
        FOLDER_TEST(a_group_replaces_all_its_files_or_none),
        FOLDER_TEST(unwritable_paths_are_refused_by_the_check),
        FOLDER_TEST(options_must_suit_the_file_type),
        FOLDER_TEST(links_and_permissions_are_kept),
        FOLDER_TEST(samples_replace_both_files_or_neither),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
