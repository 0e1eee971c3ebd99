// Any number of whole files, which wait under their temporary names to be renamed together.
#include "io/file_group.h"

#include "base/parallel.h"
#include "io/volume/sidecar.h"

#include <string.h>

struct nf_file_group {
    nf_arena memory;
    nf_replacement *last;
};

nf_file_group *nf_file_group_create(const nf_host *host, nf_error *error)
{
    nf_allocator allocator = nf_host_or_default(host)->allocator;
    nf_file_group *group = nf_allocate(&allocator, 1, sizeof *group, error);
    if (group)
        *group = (nf_file_group){.memory.allocator = allocator};
    return group;
}

/// An nf_output has room for the longest paths, which is too much to keep for thousands of frames.
static nf_replacement *copy_names(nf_file_group *group, const char *path, const char *target,
                                  const char *temporary, nf_error *error)
{
    size_t path_size = strlen(path) + 1, target_size = strlen(target) + 1;
    group->memory.error = error;
    nf_replacement *copy = nf_arena_take(
        &group->memory, sizeof *copy + path_size + 2 * target_size + NF_TEMPORARY_NAME_BYTES, 1);
    if (!copy)
        return NULL;
    char *text = (char *)(copy + 1);
    copy->path = memcpy(text, path, path_size);
    copy->target = memcpy(text + path_size, target, target_size);
    copy->temporary = memcpy(text + path_size + target_size, temporary, strlen(temporary) + 1);
    return copy;
}

bool nf_file_group_add(nf_file_group *group, nf_output *outputs, int count, bool whole,
                       nf_error *error)
{
    if (!group)
        return nf_outputs_finish(outputs, count, whole, error);
    whole = nf_outputs_close(outputs, count, whole, error);
    nf_replacement *last = group->last;
    for (const nf_output *each = outputs; whole && each < outputs + count; each++) {
        nf_replacement *next =
            copy_names(group, each->path.text, each->target.text, each->temporary.text, error);
        whole = next != NULL;
        if (whole) {
            next->earlier = last;
            last = next;
        }
    }
    if (!whole)
        return nf_outputs_finish(outputs, count, false, NULL);
    group->last = last;
    return true;
}

static bool drop_sidecar_of(nf_file_group *group, const char *path, nf_error *error)
{
    nf_path name;
    nf_sidecar sidecar;
    nf_error fault;
    if (!nf_path_append(path, NF_SIDECAR_SUFFIX, &name, NULL) || !nf_file_exists(name.text))
        return true;
    if (!nf_sidecar_read(path, &sidecar, &group->memory.allocator, &fault)) {
        if (fault.status == NF_ERROR_MEMORY && error)
            *error = fault;
        return fault.status != NF_ERROR_MEMORY;
    }
    nf_replacement *removal = copy_names(group, name.text, name.text, "", error);
    if (!removal)
        return false;
    removal->earlier = group->last;
    group->last = removal;
    return true;
}

bool nf_file_group_drop_sidecar(nf_file_group *group, const nf_output *output, nf_error *error)
{
    return drop_sidecar_of(group, output->path.text, error) &&
           (strcmp(output->path.text, output->target.text) == 0 ||
            drop_sidecar_of(group, output->target.text, error));
}

bool nf_file_group_close(nf_file_group *group, bool keep, nf_error *error)
{
    if (!group)
        return false;
    bool kept = nf_replace_files(group->last, keep, error);
    nf_allocator allocator = group->memory.allocator;
    nf_arena_clear(&group->memory);
    nf_release(&allocator, group);
    return kept;
}
