// Saving a shader, and its textures beside it.
#include "io/file_group.h"

#include <nearfield/file.h>
#include <nearfield/shader_file.h>
#include <string.h>

static nf_engine engine_of(const nf_shader_target *target)
{
    static const char *const starts[] = {
        [NF_ENGINE_UNREAL] = "unreal", [NF_ENGINE_UNITY] = "unity", [NF_ENGINE_GODOT] = "godot"};
    for (int engine = NF_ENGINE_UNREAL; engine <= NF_ENGINE_GODOT; engine++) {
        if (strncmp(target->name, starts[engine], strlen(starts[engine])) == 0)
            return (nf_engine)engine;
    }
    return NF_ENGINE_NONE;
}

/// An engine takes columns x rows for a sheet's depth, so no tile may be spare.
static int full_columns(const nf_grid *grid)
{
    int depth = nf_grid_describe(grid)->layout.size[2], columns = 1;
    for (int count = 2; count * count <= depth; count++)
        columns = depth % count == 0 ? count : columns;
    return columns;
}

static bool save_textures(const nf_shader *shader, const char *path, nf_file_group *group,
                          const nf_host *host, nf_error *error)
{
    nf_save_options save = {.engine = engine_of(shader->target), .group = group};
    for (int i = 0; i < shader->texture_count; i++) {
        const char *file = shader->textures[i].file;
        bool is_sheet =
            nf_grid_describe(shader->textures[i].grid)->layout.size[2] > 1 &&
            (nf_path_has_extension(file, ".png") || nf_path_has_extension(file, ".exr"));
        // Godot's slices are stacked, which leaves none spare.
        save.columns =
            is_sheet && save.engine != NF_ENGINE_GODOT ? full_columns(shader->textures[i].grid) : 0;
        nf_path beside;
        if (!nf_path_beside(path, file, &beside, error) ||
            !nf_save_grid(shader->textures[i].grid, beside.text, &save, host, error))
            return false;
    }
    return true;
}

bool nf_save_shader(const nf_shader *shader, const char *path, const nf_host *host, nf_error *error)
{
    nf_output output;
    if (!nf_output_plan(&output, path, error))
        return false;
    nf_file_group *group = nf_file_group_create(host, error);
    bool whole = group && nf_output_open(&output, error) &&
                 nf_output_append(&output, shader->text, shader->length, error);
    whole = nf_file_group_add(group, &output, 1, whole, error) &&
            save_textures(shader, path, group, host, error);
    return nf_file_group_close(group, whole, error);
}
