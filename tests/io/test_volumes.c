// Volumes come back as they were written, however they were written.
#include "support.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void every_kind_comes_back_exactly(void **state)
{
    (void)state;
    const int sizes[][3] = {{1, 1, 1}, {9, 1, 4}, {5, 3, 7}, {129, 67, 23}};
    for (const volume_kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            nf_grid *grid = make_grid(kind->format, sizes[i][0], sizes[i][1], sizes[i][2]);
            save_grid(grid, kind);
            assert_loads_as(kind->path, grid);
            nf_grid_free(grid);
        }
    }
    assert_int_equal(count_files(), 2 * KIND_COUNT);
}

/// The last size makes slabs that are no whole number of leaves deep.
static void level_sets_come_back_exactly(void **state)
{
    (void)state;
    const int sizes[][3] = {{1, 1, 1}, {9, 1, 4}, {16, 8, 24}, {301, 297, 43}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        nf_grid *grid = make_level_set(sizes[i][0], sizes[i][1], sizes[i][2]);
        assert_true(nf_save_grid(grid, "a.vdb", NULL, NULL, NULL));
        assert_loads_as("a.vdb", grid);
        nf_grid_free(grid);
    }
}

/// These files must open in every release. Never write them again: add others beside them.
static void files_of_version_1_still_open(void **state)
{
    (void)state;
    const char *names[] = {"f32.npy",       "f16.dds",  "u8.ktx2", "f16-zstd.ktx2", "u16.png",
                           "f16-godot.exr", "u16.nrrd", "f32.vf",  "u8-mips.ktx2"};
    const nf_format formats[] = {NF_FORMAT_F32, NF_FORMAT_F16, NF_FORMAT_U8,
                                 NF_FORMAT_F16, NF_FORMAT_U16, NF_FORMAT_F16,
                                 NF_FORMAT_U16, NF_FORMAT_F32, NF_FORMAT_U8};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[sizeof STORED_FILES + 32];
        snprintf(path, sizeof path, "%s/%s", STORED_FILES, names[i]);
        nf_grid *grid = make_grid(formats[i], 4, 3, 5);
        assert_loads_as(path, grid);
        nf_grid_free(grid);
    }
    nf_grid *level_set = make_level_set(4, 3, 10);
    assert_loads_as(STORED_FILES "/f32.vdb", level_set);
    nf_grid_free(level_set);
}

static void assert_streams_as_saved(const nf_field *field, const volume_kind *kind)
{
    nf_bake_options options = nf_bake_defaults();
    memcpy(options.size, (int[]){150, 120, 131}, sizeof options.size);
    options.format = kind->format;
    nf_grid *grid = nf_bake(field, &options, NULL);
    assert_non_null(grid);
    save_grid(grid, kind);
    nf_grid_free(grid);
    file_bytes volume = read_file(kind->path);
    file_bytes sidecar = read_file(kind->sidecar);
    for (options.host.threads = 1; options.host.threads <= 5; options.host.threads += 4) {
        nf_bake_report report;
        remove(kind->path);
        assert_true(nf_bake_to_file(field, &options, kind->path, &kind->save, &report, NULL));
        assert_int_equal(report.file_bytes, volume.size);
        assert_file_holds(kind->path, volume);
        assert_file_holds(kind->sidecar, sidecar);
    }
    free(volume.data);
    free(sidecar.data);
}

static void streaming_gives_the_bytes_of_a_saved_grid(void **state)
{
    (void)state;
    const float corners[] = {0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1};
    const uint32_t faces[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    nf_field *field =
        nf_mesh_create((nf_triangles){{corners, 4, NF_FLOAT}, faces, 4, NULL}, NULL, NULL);
    // At this size nf_save_grid makes several slabs of the wider formats.
    for (const volume_kind *kind = kinds; kind < kinds + KIND_COUNT; kind++)
        if (kind->format == NF_FORMAT_F32 || kind->format == NF_FORMAT_U16)
            assert_streams_as_saved(field, kind);
    nf_field_free(field);
}

static void a_decimal_comma_in_the_locale_changes_nothing(void **state)
{
    (void)state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        skip();
    nf_grid *grid = make_grid(NF_FORMAT_F32, 4, 3, 5);
    save_grid(grid, &kinds[0]);
    assert_loads_as(STORED_FILES "/f32.npy", grid);
    assert_true(nf_save_grid(grid, "a.nrrd", NULL, NULL, NULL));
    setlocale(LC_ALL, "C");
    file_bytes nrrd = read_file("a.nrrd");
    assert_non_null(strstr(nrrd.data, "space directions: (0.258"));
    free(nrrd.data);
    assert_loads_as(kinds[0].path, grid);
    nf_grid_free(grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_kind_comes_back_exactly),
        FOLDER_TEST(level_sets_come_back_exactly),
        FOLDER_TEST(files_of_version_1_still_open),
        FOLDER_TEST(streaming_gives_the_bytes_of_a_saved_grid),
        FOLDER_TEST(a_decimal_comma_in_the_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
