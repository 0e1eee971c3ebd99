// Damaged volumes and sidecars are refused.
#include "support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void save_small(const volume_kind *kind)
{
    nf_grid *grid = make_grid(kind->format, 4, 3, 5);
    save_grid(grid, kind);
    nf_grid_free(grid);
}

static void edit_file(const char *path, const char *old, const char *new)
{
    file_bytes before = read_file(path);
    const char *found = strstr(before.data, old);
    assert_non_null(found);
    char after[4096];
    int size = snprintf(after, sizeof after, "%.*s%s%s", (int)(found - before.data), before.data,
                        new, found + strlen(old));
    write_file(path, after, (size_t)size);
    free(before.data);
}

static void every_cut_is_refused(void **state)
{
    (void)state;
    for (const volume_kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        save_small(kind);
        file_bytes whole = read_file(kind->path);
        for (size_t size = 0; size < whole.size; size++) {
            write_file(kind->path, whole.data, size);
            assert_refused(kind->path, size ? "cut off" : "empty");
        }
        free(whole.data);
    }
}

/// PNG and zstd have checksums, so a changed byte is harmless or refused.
static void no_changed_byte_of_a_compressed_file_is_misread(void **state)
{
    (void)state;
    for (const volume_kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        if (!strstr(kind->path, "png") && kind->save.compression == NF_COMPRESSION_NONE)
            continue;
        nf_grid *grid = make_grid(kind->format, 4, 3, 5);
        save_grid(grid, kind);
        file_bytes bytes = read_file(kind->path);
        for (size_t i = 0; i < bytes.size; i++) {
            bytes.data[i] ^= 0x41;
            write_file(kind->path, bytes.data, bytes.size);
            bytes.data[i] ^= 0x41;
            nf_field *field = nf_load(kind->path, NULL, NULL);
            if (field)
                assert_loads_as(kind->path, grid);
            nf_field_free(field);
        }
        free(bytes.data);
        nf_grid_free(grid);
    }
}

/// These have no checksum, so a changed texel passes. But no byte may crash a reader.
static void damaged_level_sets_and_pictures_are_read_safely(void **state)
{
    (void)state;
    nf_grid *grid = make_level_set(9, 3, 10);
    const char *paths[] = {"a.vdb", "a.exr", "a.nrrd"};
    for (size_t kind = 0; kind < COUNT_OF(paths); kind++) {
        assert_true(nf_save_grid(grid, paths[kind], NULL, NULL, NULL));
        file_bytes bytes = read_file(paths[kind]);
        for (size_t i = 0; i < bytes.size; i += i < 700 ? 1 : 61) {
            bytes.data[i] ^= 0x41;
            write_file(paths[kind], bytes.data, bytes.size);
            bytes.data[i] ^= 0x41;
            nf_error error = {.status = NF_ERROR_INPUT};
            nf_field_free(nf_load(paths[kind], NULL, &error));
            assert_int_equal(error.status, NF_ERROR_INPUT);
            write_file(paths[kind], bytes.data, i);
            assert_refused(paths[kind], i ? "cut off" : "empty");
        }
        free(bytes.data);
    }
    assert_true(nf_save_grid(grid, "a.vdb", NULL, NULL, NULL));
    edit_file("a.vdb.json", "9,", "8,");
    assert_refused("a.vdb", "size does not match");
    nf_grid_free(grid);
}

static void the_sidecar_must_be_there_and_match(void **state)
{
    (void)state;
    for (const volume_kind *kind = kinds; kind < kinds + KIND_COUNT; kind++) {
        save_small(kind);
        edit_file(kind->sidecar, "4,", "2,");
        assert_refused(kind->path, "size does not match");
        save_small(kind);
        edit_file(kind->sidecar, nf_format_name(kind->format),
                  kind->format == NF_FORMAT_U8 ? "u16" : "u8");
        assert_refused(kind->path, "format does not match");
        remove(kind->sidecar);
        nf_field *picture = nf_load(kind->path, NULL, NULL);
        if (picture)
            assert_true(nf_field_image(picture) &&
                        (strstr(kind->path, ".png") || strstr(kind->path, ".npy")));
        else
            assert_refused(kind->path, "is missing");
        nf_field_free(picture);
    }
}

static void damaged_sidecars_are_refused(void **state)
{
    (void)state;
    const char *edits[][3] = {
        {"\"format_version\": 1", "\"format_version\": 2", "newer Nearfield"},
        {"format_version", "version", "format_version"},
        {"4,", "4.5,", "whole number"},
        {"4,", "1e30,", "whole number"},
        {"4,", "", "damaged"},
        {"0.69999999999999996", "-9", "damaged"},
        {"\"u8\"", "\"auto\"", "format"},
        {"scale", "factor", "scale"},
        {"max_y", "sideways", "top_row"},
        {"\"rows\": ", "\"rows\": 1", "rows"},
        {"\"sheet\"", "\"space\": {\"up\": \"z\"}, \"sheet\"", "an axis"},
        {"\"sheet\"", "\"space\": {\"up\": \"+z\"}, \"sheet\"", "different axes"},
        {"\"sheet\"", "\"space\": {\"unit_in_metres\": -1}, \"sheet\"", "a unit"},
        {"\"sheet\"", "\"other\"", "does not match"},
        {"\n}", "", "damaged"},
    };
    const volume_kind *sheet = &kinds[KIND_COUNT - 1];
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        save_small(sheet);
        edit_file(sheet->sidecar, edits[i][0], edits[i][1]);
        assert_refused(sheet->path, edits[i][2]);
    }
}

static void a_sidecar_may_have_a_byte_order_mark_and_other_keys(void **state)
{
    (void)state;
    nf_grid *grid = make_grid(kinds[0].format, 4, 3, 5);
    save_grid(grid, &kinds[0]);
    edit_file(kinds[0].sidecar, "{", "\xEF\xBB\xBF{\r\n\"note\": [1, {}],");
    assert_loads_as(kinds[0].path, grid);
    nf_grid_free(grid);
}

/// Returns the path if each refusal names that file's own fault.
static void *load_damaged(void *path)
{
    for (int i = 0; i < 100; i++) {
        nf_error error;
        const char *cause = strcmp(path, "old.fbx") == 0 ? "old format" : "no FBXHeaderExtension";
        if (nf_load(path, NULL, &error) || !strstr(error.message, cause))
            return NULL;
    }
    return path;
}

static void meshes_load_on_many_threads(void **state)
{
    (void)state;
    char *files[][2] = {
        {"old.fbx", "FBXHeaderExtension: {\nFBXVersion: 6100\n}\nConnections: {\n}\n"},
        {"odd.fbx", "Connections: {\n}\n"}};
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i][0], files[i][1], strlen(files[i][1]));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, load_damaged, files[i % 2][0]), 0);
    void *results[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], &results[i]);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_non_null(results[i]);
}

static void *allocate_little(void *user, size_t size, size_t alignment)
{
    (void)user;
    return size < 1 << 20 ? aligned_alloc(alignment, (size / alignment + 1) * alignment) : NULL;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static void a_huge_claim_is_refused_before_memory_is_taken_for_it(void **state)
{
    (void)state;
    const volume_kind dds = {"a.dds", "a.dds.json", NF_FORMAT_F32, {0}};
    save_small(&dds);
    edit_file(dds.sidecar, "4,\n    3,\n    5", "4096, 4096, 4096");
    file_bytes bytes = read_file(dds.path);
    memcpy(bytes.data + 12, (uint32_t[]){4096, 4096, 4 * 4096, 4096}, 16);
    write_file(dds.path, bytes.data, bytes.size);
    free(bytes.data);

    nf_load_options options = nf_load_defaults();
    options.host.allocator = (nf_allocator){allocate_little, release, NULL};
    nf_error error;
    assert_null(nf_load(dds.path, &options, &error));
    assert_error(&error, NF_ERROR_INPUT, "cut off");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_cut_is_refused),
        FOLDER_TEST(no_changed_byte_of_a_compressed_file_is_misread),
        FOLDER_TEST(damaged_level_sets_and_pictures_are_read_safely),
        FOLDER_TEST(the_sidecar_must_be_there_and_match),
        FOLDER_TEST(damaged_sidecars_are_refused),
        FOLDER_TEST(a_sidecar_may_have_a_byte_order_mark_and_other_keys),
        FOLDER_TEST(meshes_load_on_many_threads),
        FOLDER_TEST(a_huge_claim_is_refused_before_memory_is_taken_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
