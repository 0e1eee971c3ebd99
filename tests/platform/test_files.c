// Reading and replacing files, in a folder under the current one.
#include "support.h"

#include "io/folder_cache.h"
#include "io/output.h"
#include "io/platform/platform.h"

#include <errno.h>
#include <stdio.h>

#ifdef _WIN32
#include <windows.h>
#endif

#define FOLDER "Größe 字"
#define FILE_NAME FOLDER "/Ж 🦊.bin"

/// Text mode would change or stop at these.
static const char bytes[] = "a\r\n\x1A\nb";

static bool write_file(const char *path, const char *text, bool whole, nf_error *error)
{
    nf_output output;
    if (!nf_output_plan(&output, path, error))
        return false;
    whole = nf_output_open(&output, error) && nf_output_reserve(&output, strlen(text), error) &&
            nf_output_append(&output, text, strlen(text), error) && whole;
    return nf_outputs_finish(&output, 1, whole, error);
}

static void assert_holds(const char *path, const char *text)
{
    nf_input input;
    char found[64] = "";
    assert_true(nf_input_open(&input, path, NULL));
    assert_int_equal(input.size, strlen(text));
    assert_true(nf_input_read(&input, 0, found, strlen(text), NULL));
    nf_input_close(&input);
    assert_string_equal(found, text);
}

static int make_folder(void **state)
{
    (void)state;
    return !((nf_file_exists(FOLDER) || nf_folder_make(FOLDER, NULL)) &&
             write_file(FILE_NAME, bytes, true, NULL));
}

/// Fails if a test left anything, such as a temporary file.
static int remove_folder(void **state)
{
    (void)state;
    nf_file_remove(FILE_NAME);
    nf_folder_remove(FOLDER);
    return nf_file_exists(FOLDER);
}

static void names_and_bytes_are_kept(void **state)
{
    (void)state;
    assert_holds(FILE_NAME, bytes);
#ifdef _WIN32
    FILE *file = _wfopen(L"Gr\u00F6\u00DFe \u5B57\\\u0416 \U0001F98A.bin", L"rb");
#else
    FILE *file = fopen(FILE_NAME, "rb");
#endif
    assert_non_null(file);
    char found[64] = "";
    assert_int_equal(fread(found, 1, sizeof found, file), strlen(bytes));
    fclose(file);
    assert_string_equal(found, bytes);
}

static void only_a_whole_file_replaces_the_old(void **state)
{
    (void)state;
    assert_false(write_file(FILE_NAME, "half", false, NULL));
    assert_holds(FILE_NAME, bytes);
    assert_true(write_file(FILE_NAME, "new", true, NULL));
    assert_holds(FILE_NAME, "new");
}

static void offsets_pass_32_bits(void **state)
{
    (void)state;
    int descriptor = nf_os_open(FILE_NAME);
    char found = 0;
    assert_int_equal(nf_os_read(descriptor, (UINT64_C(1) << 32) + 5, &found, 1), 0);
    assert_int_equal(nf_os_read(descriptor, 5, &found, 1), 1);
    assert_int_equal(found, 'b');
    assert_true(nf_os_close(descriptor));
}

static void a_path_may_pass_260_characters(void **state)
{
    (void)state;
    char path[512];
    snprintf(path, sizeof path, FOLDER "/%0250d.bin", 0);
    assert_true(write_file(path, "long", true, NULL));
    assert_holds(path, "long");
    nf_file_remove(path);
}

static void assert_says(bool done, const nf_error *error, const char *cause)
{
    assert_false(done);
    if (!strstr(error->message, cause))
        fail_msg("'%s' does not say '%s'", error->message, cause);
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    nf_error error;
    nf_input input;
    assert_says(nf_input_open(&input, FOLDER "/absent", &error), &error, "no such file");
    assert_says(nf_input_open(&input, FOLDER, &error), &error, "is a folder");
    assert_says(write_file(FOLDER, "x", true, &error), &error, "it is a folder");
    assert_says(write_file(FOLDER "/absent/a", "x", true, &error), &error, "does not exist");
    assert_says(nf_folder_check(FILE_NAME, &error), &error, "is a file");

    nf_output output;
    assert_true(nf_output_plan(&output, FILE_NAME, NULL) && nf_output_open(&output, NULL));
    assert_says(nf_output_reserve(&output, UINT64_C(1) << 60, &error), &error, "MB free");
    nf_outputs_finish(&output, 1, false, NULL);
}

static void one_file_is_known_by_any_path(void **state)
{
    (void)state;
    assert_true(nf_file_same(FILE_NAME, FOLDER "/../" FILE_NAME));
    assert_true(nf_file_same(FOLDER "/absent", "./" FOLDER "/absent"));
    assert_false(nf_file_same(FOLDER "/absent", "absent"));
    assert_false(nf_file_same(FILE_NAME, FOLDER));
    nf_path shouted = {FOLDER "/Ж 🦊.BIN"};
    assert_true(nf_folder_cache_mend(NULL, &shouted, 0));
    assert_true(nf_file_same(shouted.text, FILE_NAME));
}

static bool count_name(void *count, const char *name)
{
    assert_string_equal(name, nf_path_name(FILE_NAME));
    return ++*(int *)count;
}

static void a_folder_lists_its_files(void **state)
{
    (void)state;
    int count = 0;
    assert_true(nf_os_list(FOLDER, count_name, &count));
    assert_int_equal(count, 1);
}

static void a_file_is_held_by_one_at_a_time(void **state)
{
    (void)state;
    nf_file_remove(FILE_NAME);
    assert_int_equal(nf_os_open_alone(FILE_NAME, false), -1);
    int descriptor = nf_os_open_alone(FILE_NAME, true);
    assert_int_equal(nf_os_open_alone(FILE_NAME, true), -1);
    assert_int_equal(errno, EBUSY);
    assert_int_equal(nf_os_write(descriptor, 0, "abcdef", 6), 6);
    assert_true(nf_os_truncate(descriptor, 3));
    assert_holds(FILE_NAME, "abc");
    nf_os_close_alone(descriptor);
    assert_true((descriptor = nf_os_open_alone(FILE_NAME, false)) >= 0);
    nf_os_close_alone(descriptor);

    nf_path full, other;
    assert_true(nf_os_full_path(FILE_NAME, &full));
    assert_true(nf_os_full_path(FOLDER "/../" FILE_NAME, &other));
    assert_string_equal(full.text, other.text);
    assert_true(nf_path_is_absolute(full.text) && strstr(full.text, "/" FILE_NAME));
}

static void a_sweep_spares_what_is_being_written(void **state)
{
    (void)state;
    nf_output output;
    assert_true(write_file(FOLDER "/.nearfield-0-0.tmp", bytes, true, NULL));
    assert_true(nf_output_plan(&output, FILE_NAME, NULL) && nf_output_open(&output, NULL));
    nf_folder_sweep(FOLDER "/");
    assert_false(nf_file_exists(FOLDER "/.nearfield-0-0.tmp"));
    assert_true(nf_outputs_finish(&output, 1, true, NULL));
}

#ifdef _WIN32
static void paths_are_read_as_windows_does(void **state)
{
    (void)state;
    assert_string_equal(nf_path_name("C:\\art/props\\a.obj"), "a.obj");
    assert_string_equal(nf_path_name("C:a.obj"), "a.obj");
    nf_path path;
    assert_true(nf_path_beside("art\\a.obj", "a.mtl", &path, NULL));
    assert_string_equal(path.text, "art\\a.mtl");
    assert_true(nf_path_beside("art\\a.obj", "D:\\a.mtl", &path, NULL));
    assert_string_equal(path.text, "D:\\a.mtl");
    assert_true(nf_file_same(FOLDER "\\É.npy", FOLDER "/é.NPY"));
    assert_true(nf_folder_check(FOLDER "\\absent\\", NULL));
}

static void a_file_in_use_or_read_only_is_kept(void **state)
{
    (void)state;
    nf_error error;
    const wchar_t *name = L"" FILE_NAME;
    HANDLE held = CreateFileW(name, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_says(write_file(FILE_NAME, "new", true, &error), &error, "close the program");
    CloseHandle(held);
    SetFileAttributesW(name, FILE_ATTRIBUTE_READONLY);
    bool written = write_file(FILE_NAME, "new", true, &error);
    SetFileAttributesW(name, FILE_ATTRIBUTE_NORMAL);
    assert_says(written, &error, "read-only");
    assert_holds(FILE_NAME, bytes);
}
#endif

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(names_and_bytes_are_kept),
        IN_FOLDER(only_a_whole_file_replaces_the_old),
        IN_FOLDER(offsets_pass_32_bits),
        IN_FOLDER(a_path_may_pass_260_characters),
        IN_FOLDER(failures_name_their_cause),
        IN_FOLDER(one_file_is_known_by_any_path),
        IN_FOLDER(a_folder_lists_its_files),
        IN_FOLDER(a_file_is_held_by_one_at_a_time),
        IN_FOLDER(a_sweep_spares_what_is_being_written),
#ifdef _WIN32
        IN_FOLDER(paths_are_read_as_windows_does),
        IN_FOLDER(a_file_in_use_or_read_only_is_kept),
#endif
    };
    return RUN_TESTS(tests);
}
