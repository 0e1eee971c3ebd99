// Saving the library's material functions for Unreal, in a folder.
#include "io/file_group.h"

#include <nearfield/unreal.h>

typedef struct destination {
    const char *folder;
    nf_file_group *group;
    int files;
} destination;

static bool save_file(void *user, const char *name, const char *text, size_t length,
                      nf_error *error)
{
    destination *to = user;
    nf_path inside, path;
    nf_output output;
    if (!nf_path_append(to->folder, "/", &inside, error) ||
        !nf_path_append(inside.text, name, &path, error) ||
        !nf_output_plan(&output, path.text, error))
        return false;
    to->files++;
    bool whole = nf_output_open(&output, error) && nf_output_append(&output, text, length, error);
    return nf_file_group_add(to->group, &output, 1, whole, error);
}

bool nf_save_unreal_library(const char *folder, const char *word, nf_unreal_version version,
                            int *count, const nf_host *host, nf_error *error)
{
    *count = 0;
    bool is_new = !nf_file_exists(folder);
    if (!nf_folder_check(folder, error) || (is_new && !nf_folder_make(folder, error)))
        return false;
    destination to = {folder, nf_file_group_create(host, error), 0};
    bool saved = to.group && nf_unreal_library(word, version, save_file, &to, host, error);
    saved = nf_file_group_close(to.group, saved, error);
    if (is_new && !saved)
        nf_folder_remove(folder);
    *count = saved ? to.files - 1 : 0; // The last is the script.
    return saved;
}
