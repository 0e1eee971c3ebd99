#include "io/system.h"

#include <nearfield/unreal.h>

typedef struct destination {
    const char *folder;
    int files;
} destination;

static bool save_file(void *user, const char *name, const char *text, size_t length,
                      nf_error *error)
{
    destination *to = user;
    nf_path inside, path;
    nf_output output;
    if ((!nf_file_exists(to->folder) && !nf_folder_make(to->folder, error)) ||
        !nf_path_append(to->folder, "/", &inside, error) ||
        !nf_path_append(inside.text, name, &path, error) ||
        !nf_output_plan(&output, path.text, error))
        return false;
    to->files++;
    bool whole = nf_output_open(&output, error) && nf_output_append(&output, text, length, error);
    return nf_outputs_finish(&output, 1, whole, error);
}

bool nf_save_unreal_library(const char *folder, const char *word, nf_unreal_version version,
                            int *count, const nf_host *host, nf_error *error)
{
    destination to = {folder, 0};
    bool saved = nf_folder_check(folder, error) &&
                 nf_unreal_library(word, version, save_file, &to, host, error);
    *count = saved ? to.files - 1 : 0; // The last is the script.
    return saved;
}
