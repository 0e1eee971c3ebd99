#include "io/output.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/xxh64.h"
#include "io/platform/platform.h"

#include <errno.h>
#include <stdio.h>

enum { MAX_LINKS = 40 };

#define TEMPORARY_START ".nearfield-"
#define TEMPORARY_END ".tmp"

static bool refuse(const char *path, const char *cause, const char *advice, nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_FILE, "%s: cannot be written (%s); %s", path, cause, advice);
}

static bool fail_to_write(const char *path, nf_error *error)
{
    int code = errno;
    return refuse(path, strerror(code), nf_file_advice(code), error);
}

bool nf_output_fail(const nf_output *output, nf_error *error)
{
    return fail_to_write(output->path.text, error);
}

/// Renaming onto a link would replace the link, so find the file that it names, existing or not.
static bool follow_links(nf_output *output, nf_error *error)
{
    output->target = output->path;
    for (int links = 0; links < MAX_LINKS; links++) {
        nf_path link = output->target;
        nf_path name;
        if (!nf_os_read_link(link.text, &name))
            return true;
        if (!nf_path_beside(link.text, name.text, &output->target, error))
            return false;
    }
    return refuse(output->path.text, "its symbolic links form a loop", "use another path", error);
}

static bool check_target(const nf_output *output, nf_error *error)
{
    nf_file_status status;
    if (!nf_os_status(output->target.text, &status))
        return errno == ENOENT || nf_output_fail(output, error);
    if (status.kind != NF_KIND_FILE)
        return refuse(output->path.text,
                      status.kind == NF_KIND_FOLDER ? "it is a folder" : "it is a pipe or device",
                      "give the path of a file", error);
    // A rename ignores the old file's permissions, and so does root.
    if (status.is_read_only || !nf_os_may_write(output->target.text, NF_KIND_FILE))
        return refuse(output->path.text, "the file is read-only", nf_file_advice(EACCES), error);
    return true;
}

static bool check_folder(const nf_output *output, nf_error *error)
{
    nf_path folder;
    if (!nf_path_beside(output->target.text, ".", &folder, error))
        return false;
    if (nf_os_may_write(folder.text, NF_KIND_FOLDER))
        return true;
    if (errno == ENOENT)
        return refuse(output->path.text, "its folder does not exist", "create the folder first",
                      error);
    return nf_output_fail(output, error);
}

bool nf_output_plan(nf_output *output, const char *path, nf_error *error)
{
    *output = (nf_output){.descriptor = -1};
    return nf_path_append(path, "", &output->path, error) && follow_links(output, error) &&
           check_target(output, error) && check_folder(output, error);
}

bool nf_output_same(const nf_output *first, const nf_output *second)
{
    return nf_file_same_place(first->target.text, second->target.text);
}

/// Makes a new file beside the target. Returns its descriptor, or -1.
static int create_unique(const char *path, const char *target, nf_path *created, nf_error *error)
{
    // With this, thousands of files that wait in one folder each find a name at the first attempt.
    unsigned start = (unsigned)nf_xxh64(target, strlen(target), 0);
    for (unsigned attempt = start;; attempt++) {
        char name[NF_TEMPORARY_NAME_BYTES];
        nf_path unique;
        snprintf(name, sizeof name, TEMPORARY_START "%lu-%x" TEMPORARY_END, nf_os_process(),
                 attempt);
        if (!nf_path_beside(target, name, &unique, error))
            return -1;
        int descriptor = nf_os_create(unique.text);
        if (descriptor >= 0) {
            *created = unique;
            return descriptor;
        }
        if (errno != EEXIST) {
            fail_to_write(path, error);
            return -1;
        }
    }
}

bool nf_output_open(nf_output *output, nf_error *error)
{
    output->descriptor =
        create_unique(output->path.text, output->target.text, &output->temporary, error);
    if (output->descriptor < 0)
        return false;
    nf_os_copy_rights(output->target.text, output->temporary.text, output->descriptor);
    return true;
}

bool nf_output_reserve(nf_output *output, uint64_t size, nf_error *error)
{
    nf_path folder;
    if (!nf_path_beside(output->target.text, ".", &folder, error))
        return false;
    double room = nf_os_room(folder.text);
    if ((double)size > room)
        return NF_FAIL(error, NF_ERROR_FILE, "%s: needs %.1f MB, and the disk has %.1f MB free; %s",
                       output->path.text, (double)size / 1e6, room / 1e6, nf_file_advice(ENOSPC));
    return nf_os_claim(output->descriptor, output->size, size) || nf_output_fail(output, error);
}

bool nf_output_patch(nf_output *output, uint64_t offset, const void *data, size_t size,
                     nf_error *error)
{
    for (size_t done = 0; done < size;) {
        int64_t count =
            nf_os_write(output->descriptor, offset + done, (const char *)data + done, size - done);
        if (count < 0 && errno != EINTR)
            return nf_output_fail(output, error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool nf_output_append(nf_output *output, const void *data, size_t size, nf_error *error)
{
    output->size += size;
    return nf_output_patch(output, output->size - size, data, size, error);
}

static bool move_aside(const nf_replacement *file, nf_path *backup, nf_error *error)
{
    int descriptor = create_unique(file->path, file->target, backup, error);
    if (descriptor < 0)
        return false;
    nf_os_close(descriptor);
    if (nf_os_rename(file->target, backup->text))
        return true;
    fail_to_write(file->path, error);
    nf_os_remove(backup->text);
    return false;
}

/// Afterwards `temporary` names the old file, if that was kept. The earliest file is renamed last,
/// and the others' old files are kept until that has worked.
static bool move_into_place(nf_replacement *file, nf_error *error)
{
    nf_path backup = {""};
    bool is_removal = !file->temporary[0];
    if ((file->earlier || is_removal) && nf_file_exists(file->target) &&
        !move_aside(file, &backup, error))
        return false;
    if (!is_removal && !nf_os_rename(file->temporary, file->target)) {
        fail_to_write(file->path, error);
        if (backup.text[0])
            nf_os_rename(backup.text, file->target);
        return false;
    }
    memcpy(file->temporary, backup.text, strlen(backup.text) + 1);
    return true;
}

static void move_back(nf_replacement *file)
{
    if (file->temporary[0])
        nf_os_rename(file->temporary, file->target);
    else
        nf_os_remove(file->target);
    file->temporary[0] = '\0';
}

bool nf_replace_files(nf_replacement *last, bool whole, nf_error *error)
{
    nf_replacement *next = last;
    while (whole && next && move_into_place(next, error))
        next = next->earlier;
    for (nf_replacement *moved = last; next && moved != next; moved = moved->earlier)
        move_back(moved);
    for (const nf_replacement *each = last; each; each = each->earlier)
        if (each->temporary[0])
            nf_os_remove(each->temporary);
    return whole && !next;
}

bool nf_outputs_close(nf_output *outputs, int count, bool whole, nf_error *error)
{
    // Network file systems report a failed write as late as this.
    for (int i = 0; i < count; i++) {
        if (outputs[i].descriptor >= 0 && !nf_os_close(outputs[i].descriptor) && whole)
            whole = nf_output_fail(&outputs[i], error);
        outputs[i].descriptor = -1;
    }
    return whole;
}

bool nf_outputs_finish(nf_output *outputs, int count, bool whole, nf_error *error)
{
    whole = nf_outputs_close(outputs, count, whole, error);
    nf_replacement *last = NULL;
    for (int i = 0; i < count; i++) {
        nf_output *each = &outputs[i];
        each->link =
            (nf_replacement){each->path.text, each->target.text, each->temporary.text, last};
        last = &each->link;
    }
    return nf_replace_files(last, whole, error);
}

bool nf_folder_check(const char *path, nf_error *error)
{
    nf_path name;
    if (!nf_path_append(path, "", &name, error))
        return false;
    for (size_t end = strlen(name.text); end > 1 && strchr(NF_PATH_SEPARATORS, name.text[end - 1]);
         end--)
        name.text[end - 1] = '\0';
    nf_output output;
    nf_file_status status;
    if (!nf_os_status(name.text, &status))
        return nf_output_plan(&output, name.text, error);
    return status.kind == NF_KIND_FOLDER ||
           NF_FAIL(error, NF_ERROR_FILE, "%s: is a file; give the path of a folder", path);
}

bool nf_folder_make(const char *path, nf_error *error)
{
    if (nf_os_make_folder(path))
        return true;
    int code = errno;
    return NF_FAIL(error, NF_ERROR_FILE, "%s: cannot be made (%s); %s", path, strerror(code),
                   nf_file_advice(code));
}

void nf_folder_remove(const char *path)
{
    nf_os_remove_folder(path);
}

static bool remove_if_abandoned(void *folder, const char *name)
{
    nf_path path;
    if (!nf_starts_with(name, TEMPORARY_START) || !nf_path_has_extension(name, TEMPORARY_END) ||
        !nf_path_append(folder, name, &path, NULL))
        return true;
    int descriptor = nf_os_open_alone(path.text, false);
    if (descriptor >= 0) {
        nf_os_close_alone(descriptor);
        nf_os_remove(path.text);
    }
    return true;
}

void nf_folder_sweep(const char *path)
{
    nf_os_list(path, remove_if_abandoned, (void *)path);
}
