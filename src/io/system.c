#define _GNU_SOURCE          // NOLINT: fallocate
#define _FILE_OFFSET_BITS 64 // NOLINT
#include "io/system.h"

#include "base/error.h"
#include "io/names.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

bool nf_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool nf_file_same(const char *first, const char *second)
{
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool nf_file_has_bytes(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

/// `name` is the end of `path`.
static bool mend_name(const char *path, char *name)
{
    nf_path folder;
    DIR *listing = nf_path_beside(path, ".", &folder, NULL) ? opendir(folder.text) : NULL;
    if (!listing)
        return false;
    const struct dirent *entry;
    while ((entry = readdir(listing)) &&
           nf_name_compare(nf_span_of(entry->d_name), nf_span_of(name)) != 0)
        continue;
    if (entry)
        memcpy(name, entry->d_name, strlen(name));
    closedir(listing);
    return entry != NULL;
}

bool nf_file_mend_case(nf_path *path, size_t known)
{
    for (char *name = path->text + known; *name;) {
        char *end = name + strcspn(name, "/"), after = *end;
        *end = '\0';
        bool found = end == name || nf_file_exists(path->text) || mend_name(path->text, name);
        *end = after;
        if (!found)
            return false;
        name = end + (after != '\0');
    }
    struct stat status;
    return stat(path->text, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *advice_for(int code)
{
    switch (code) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "free some space or use another disk";
    case EACCES:
    case EPERM:
    case EROFS:
        return "change its permissions or use another path";
    default:
        return "check the path";
    }
}

static bool fail_to_read(nf_error *error)
{
    int code = errno;
    if (code == ENOENT)
        return NF_FAIL(error, NF_ERROR_FILE, "no such file; check the path");
    return NF_FAIL(error, NF_ERROR_FILE, "cannot be read (%s); %s", strerror(code),
                   advice_for(code));
}

static bool measure_input(nf_input *input, nf_error *error)
{
    struct stat status;
    if (fstat(input->descriptor, &status) != 0)
        return fail_to_read(error);
    if (!S_ISREG(status.st_mode))
        return NF_FAIL(error, NF_ERROR_FILE, "is a %s, not a file; give the path of a file",
                       S_ISDIR(status.st_mode) ? "folder" : "pipe or device");
    if (status.st_size == 0)
        return NF_FAIL(error, NF_ERROR_INPUT, "the file is empty; copy or export it again");
    input->size = (uint64_t)status.st_size;
    return true;
}

bool nf_input_open(nf_input *input, const char *path, nf_error *error)
{
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    input->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (input->descriptor < 0)
        return fail_to_read(error);
    if (measure_input(input, error))
        return true;
    nf_input_close(input);
    return false;
}

void nf_input_close(nf_input *input)
{
    close(input->descriptor);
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
        ssize_t count =
            pread(input->descriptor, (char *)data + done, size - done, (off_t)(offset + done));
        if (count == 0)
            return NF_FAIL(error, NF_ERROR_FILE, "the file shrank while it was read; try again");
        if (count < 0 && errno != EINTR)
            return fail_to_read(error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool refuse(const nf_output *output, const char *cause, const char *advice, nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_FILE, "%s: cannot be written (%s); %s", output->path.text, cause,
                   advice);
}

static bool fail_to_write(const nf_output *output, nf_error *error)
{
    int code = errno;
    return refuse(output, strerror(code), advice_for(code), error);
}

/// Renaming onto a link would replace the link, so find the file that it names, existing or not.
static bool follow_links(nf_output *output, nf_error *error)
{
    output->target = output->path;
    for (int links = 0; links < MAX_LINKS; links++) {
        nf_path link = output->target;
        nf_path name;
        ssize_t length = readlink(link.text, name.text, sizeof name.text - 1);
        if (length < 0)
            return true;
        name.text[length] = '\0';
        if (!nf_path_beside(link.text, name.text, &output->target, error))
            return false;
    }
    return refuse(output, "its symbolic links form a loop", "use another path", error);
}

static bool check_target(const nf_output *output, nf_error *error)
{
    struct stat status;
    if (stat(output->target.text, &status) != 0)
        return errno == ENOENT || fail_to_write(output, error);
    if (!S_ISREG(status.st_mode))
        return refuse(output, S_ISDIR(status.st_mode) ? "it is a folder" : "it is a pipe or device",
                      "give the path of a file", error);
    // A rename ignores the old file's permissions, and so does root.
    if (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(output->target.text, W_OK) != 0)
        return refuse(output, "the file is read-only", advice_for(EACCES), error);
    return true;
}

static bool check_folder(const nf_output *output, nf_error *error)
{
    nf_path folder;
    if (!nf_path_beside(output->target.text, ".", &folder, error))
        return false;
    if (access(folder.text, W_OK | X_OK) == 0)
        return true;
    if (errno == ENOENT)
        return refuse(output, "its folder does not exist", "create the folder first", error);
    return fail_to_write(output, error);
}

bool nf_output_plan(nf_output *output, const char *path, nf_error *error)
{
    *output = (nf_output){.descriptor = -1};
    return nf_path_append(path, "", &output->path, error) && follow_links(output, error) &&
           check_target(output, error) && check_folder(output, error);
}

static bool stat_folder(const nf_output *output, struct stat *status)
{
    nf_path folder;
    return nf_path_beside(output->target.text, ".", &folder, NULL) &&
           stat(folder.text, status) == 0;
}

bool nf_output_same(const nf_output *first, const nf_output *second)
{
    struct stat one, other;
    return strcmp(nf_path_name(first->target.text), nf_path_name(second->target.text)) == 0 &&
           stat_folder(first, &one) && stat_folder(second, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/// Makes a new file beside the target. Returns its descriptor, or -1.
static int create_unique(const nf_output *output, nf_path *created, nf_error *error)
{
    for (unsigned attempt = 0;; attempt++) {
        char name[64];
        nf_path path;
        snprintf(name, sizeof name, ".nearfield-%ld-%u.tmp", (long)getpid(), attempt);
        if (!nf_path_beside(output->target.text, name, &path, error))
            return -1;
        int descriptor = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            *created = path;
            return descriptor;
        }
        if (errno != EEXIST) {
            fail_to_write(output, error);
            return -1;
        }
    }
}

bool nf_output_open(nf_output *output, nf_error *error)
{
    output->descriptor = create_unique(output, &output->temporary, error);
    if (output->descriptor < 0)
        return false;
    // Keep what can be kept: only root may give a file away, and some disks have no permissions.
    struct stat old;
    if (stat(output->target.text, &old) == 0) {
        (void)!fchown(output->descriptor, geteuid() == 0 ? old.st_uid : (uid_t)-1, old.st_gid);
        fchmod(output->descriptor, old.st_mode & 0777);
    }
    return true;
}

bool nf_output_reserve(nf_output *output, uint64_t size, nf_error *error)
{
    struct statvfs disk;
    if (fstatvfs(output->descriptor, &disk) == 0 && disk.f_blocks > 0) {
        double room = (double)disk.f_bavail * (double)disk.f_frsize;
        if ((double)size > room)
            return NF_FAIL(error, NF_ERROR_FILE,
                           "%s: needs %.1f MB, and the disk has %.1f MB free; %s",
                           output->path.text, (double)size / 1e6, room / 1e6, advice_for(ENOSPC));
    }
#ifdef __linux__
    // Also makes the writes and the rename faster. Not every file system offers it.
    if (fallocate(output->descriptor, 0, (off_t)output->size, (off_t)size) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return fail_to_write(output, error);
#endif
    return true;
}

bool nf_output_patch(nf_output *output, uint64_t offset, const void *data, size_t size,
                     nf_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(output->descriptor, (const char *)data + done, size - done,
                               (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return fail_to_write(output, error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool nf_output_append(nf_output *output, const void *data, size_t size, nf_error *error)
{
    output->size += size;
    return nf_output_patch(output, output->size - size, data, size, error);
}

static bool move_into_place(nf_output *output, nf_error *error)
{
    if (rename(output->temporary.text, output->target.text) != 0)
        return fail_to_write(output, error);
    output->temporary.text[0] = '\0';
    return true;
}

static bool move_aside(const nf_output *output, nf_path *backup, nf_error *error)
{
    int descriptor = create_unique(output, backup, error);
    if (descriptor < 0)
        return false;
    close(descriptor);
    if (rename(output->target.text, backup->text) == 0)
        return true;
    fail_to_write(output, error);
    unlink(backup->text);
    return false;
}

/// The first output is renamed last, and the others' old files are kept until that has worked.
static bool replace_targets(nf_output *outputs, int count, nf_error *error)
{
    nf_output *last = &outputs[count - 1];
    if (count == 1)
        return move_into_place(last, error);

    nf_path backup;
    bool existed = nf_file_exists(last->target.text);
    if (existed && !move_aside(last, &backup, error))
        return false;
    bool replaced = move_into_place(last, error) && replace_targets(outputs, count - 1, error);
    if (existed && replaced)
        unlink(backup.text);
    else if (existed)
        rename(backup.text, last->target.text);
    else if (!replaced)
        unlink(last->target.text);
    return replaced;
}

bool nf_outputs_finish(nf_output *outputs, int count, bool whole, nf_error *error)
{
    // Network file systems report a failed write as late as this.
    for (int i = 0; i < count; i++)
        if (outputs[i].descriptor >= 0 && close(outputs[i].descriptor) != 0 && whole)
            whole = fail_to_write(&outputs[i], error);
    whole = whole && replace_targets(outputs, count, error);
    for (int i = 0; i < count; i++)
        if (outputs[i].temporary.text[0])
            unlink(outputs[i].temporary.text);
    return whole;
}

bool nf_folder_check(const char *path, nf_error *error)
{
    nf_path name;
    if (!nf_path_append(path, "", &name, error))
        return false;
    for (size_t end = strlen(name.text); end > 1 && name.text[end - 1] == '/'; end--)
        name.text[end - 1] = '\0';
    nf_output output;
    struct stat status;
    if (stat(name.text, &status) != 0)
        return nf_output_plan(&output, name.text, error);
    return S_ISDIR(status.st_mode) ||
           NF_FAIL(error, NF_ERROR_FILE, "%s: is a file; give the path of a folder", path);
}

bool nf_folder_make(const char *path, nf_error *error)
{
    if (mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0)
        return true;
    int code = errno;
    return NF_FAIL(error, NF_ERROR_FILE, "%s: cannot be made (%s); %s", path, strerror(code),
                   advice_for(code));
}

void nf_folder_remove(const char *path)
{
    rmdir(path);
}
