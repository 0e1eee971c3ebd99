#include "io/system.h"

#include "base/error.h"
#include "io/platform/platform.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool nf_file_exists(const char *path)
{
    nf_file_status status;
    return nf_os_status(path, &status);
}

bool nf_folder_exists(const char *path)
{
    nf_file_status status;
    return nf_os_status(path, &status) && status.kind == NF_KIND_FOLDER;
}

static bool same_existing(const char *first, const char *second)
{
    nf_file_status one, other;
    return nf_os_status(first, &one) && nf_os_status(second, &other) && one.disk == other.disk &&
           one.number == other.number;
}

bool nf_file_same_place(const char *first, const char *second)
{
    nf_path one, other;
    return nf_os_same_name(nf_path_name(first), nf_path_name(second)) &&
           nf_path_beside(first, ".", &one, NULL) && nf_path_beside(second, ".", &other, NULL) &&
           same_existing(one.text, other.text);
}

bool nf_file_same(const char *first, const char *second)
{
    return nf_file_same_place(first, second) || same_existing(first, second);
}

bool nf_file_has_bytes(const char *path)
{
    nf_file_status status;
    return nf_os_status(path, &status) && status.size > 0;
}

void nf_file_remove(const char *path)
{
    nf_os_remove(path);
}

const char *nf_file_advice(int code)
{
    switch (code) {
    case ENOSPC:
#ifdef EDQUOT
    case EDQUOT:
#endif
    case EFBIG:
        return "free some space or use another disk";
    case EACCES:
    case EPERM:
    case EROFS:
        return "change its permissions or use another path";
    case EBUSY:
        return "close the program that has it open";
    default:
        return "check the path";
    }
}

bool nf_input_fail(nf_error *error)
{
    int code = errno;
    if (code == ENOENT)
        return NF_FAIL(error, NF_ERROR_FILE, "no such file; check the path");
    return NF_FAIL(error, NF_ERROR_FILE, "cannot be read (%s); %s", strerror(code),
                   nf_file_advice(code));
}

/// A checkout without Git LFS has a few lines of text in place of each large file.
static bool check_not_pointer(const nf_input *input, nf_error *error)
{
    enum { LARGEST_POINTER = 1024 };
    static const char mark[] = "version https://git-lfs.";
    char start[sizeof mark - 1];
    return input->size > LARGEST_POINTER || !nf_input_read(input, 0, start, sizeof start, NULL) ||
           memcmp(start, mark, sizeof start) != 0 ||
           NF_FAIL(error, NF_ERROR_INPUT,
                   "this is only Git LFS's pointer to the file; fetch it with `git lfs pull`");
}

static bool measure_input(nf_input *input, nf_error *error)
{
    nf_file_status status;
    if (!nf_os_status_of(input->descriptor, &status))
        return nf_input_fail(error);
    if (status.kind != NF_KIND_FILE)
        return NF_FAIL(error, NF_ERROR_FILE, "is a %s, not a file; give the path of a file",
                       status.kind == NF_KIND_FOLDER ? "folder" : "pipe or device");
    if (status.size == 0)
        return NF_FAIL(error, NF_ERROR_INPUT, "the file is empty; copy or export it again");
    input->size = status.size;
    return true;
}

bool nf_input_open(nf_input *input, const char *path, nf_error *error)
{
    input->descriptor = nf_os_open(path);
    if (input->descriptor < 0)
        return nf_input_fail(error);
    if (measure_input(input, error) && check_not_pointer(input, error))
        return true;
    nf_input_close(input);
    return false;
}

void nf_input_close(nf_input *input)
{
    nf_os_close(input->descriptor);
}

bool nf_input_holds(const nf_input *input, uint64_t offset, uint64_t size, nf_error *error)
{
    if (offset <= input->size && size <= input->size - offset)
        return true;
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "the file is cut off: it has %" PRIu64 " bytes and needs %.0f; "
                   "copy or export it again",
                   input->size, (double)offset + (double)size);
}

bool nf_input_read(const nf_input *input, uint64_t offset, void *data, size_t size, nf_error *error)
{
    if (!nf_input_holds(input, offset, size, error))
        return false;
    for (size_t done = 0; done < size;) {
        int64_t count =
            nf_os_read(input->descriptor, offset + done, (char *)data + done, size - done);
        if (count == 0)
            return NF_FAIL(error, NF_ERROR_FILE, "the file shrank while it was read; try again");
        if (count < 0 && errno != EINTR)
            return nf_input_fail(error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}
