// A world's textures, buffer and includes, as the files of one folder.
#include "base/error.h"
#include "base/parallel.h"
#include "io/volume/volume.h"

#include <nearfield/world_export.h>

enum { ATLAS, INDIRECTION, INSTANCES, GLSL, HLSL, FILE_COUNT };

static const char *const names[FILE_COUNT] = {"/atlas.dds", "/indirection.dds", "/instances.bin",
                                              "/nearfield_world.glsl", "/nearfield_world.hlsl"};

static bool plan_files(const char *folder, nf_output *outputs, nf_error *error)
{
    for (int file = 0; file < FILE_COUNT; file++) {
        nf_path path;
        if (!nf_path_append(folder, names[file], &path, error) ||
            !nf_output_plan(&outputs[file], path.text, error))
            return false;
    }
    return true;
}

bool nf_world_export_check(const char *folder, nf_error *error)
{
    if (!folder || !*folder)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the folder to export to has no name");
    nf_output outputs[FILE_COUNT];
    return nf_folder_check(folder, error) &&
           (!nf_file_exists(folder) || plan_files(folder, outputs, error));
}

/// Of the info, a DDS header takes only the size, the dimension and the format.
static bool write_texture(const nf_world *world, const nf_world_sizes *sizes, int file,
                          nf_output *output, nf_arena *store)
{
    nf_grid_info info = {.layout.size = {sizes->indirection[0], sizes->indirection[1], 1},
                         .encoding.format = NF_FORMAT_F32};
    if (file == ATLAS)
        info = (nf_grid_info){
            .layout = {{sizes->atlas[0], sizes->atlas[1], sizes->atlas[2]}, {.max = {1, 1, 1}}},
            .encoding.format = NF_FORMAT_U8};
    void *texels = nf_arena_take(store, nf_grid_bytes(&info), 1);
    if (!texels)
        return false;
    if (file == ATLAS)
        nf_world_write_atlas(world, texels);
    else
        nf_world_write_indirection(world, texels);
    nf_volume_writer writer = {
        .output = output, .sidecar = {.info = info, .levels = 1}, .level_info = info};
    return nf_dds_type.begin(&writer, store->error) &&
           nf_dds_type.write(&writer, texels, 0, info.layout.size[2], store->error);
}

static bool write_instances(const nf_world *world, size_t rows, nf_output *output, nf_arena *store)
{
    size_t bytes = rows * 4 * sizeof(float);
    float *words = nf_arena_take(store, bytes, 1);
    if (!words)
        return false;
    nf_world_write_instances(world, words);
    return nf_output_append(output, words, bytes, store->error);
}

static bool write_include(nf_world_language language, nf_output *output, nf_arena *store)
{
    size_t length = nf_world_include(language, NULL, 0);
    char *text = nf_arena_take(store, length + 1, 1);
    if (!text)
        return false;
    nf_world_include(language, text, length + 1);
    return nf_output_append(output, text, length, store->error);
}

static bool write_file(const nf_world *world, const nf_world_sizes *sizes, int file,
                       nf_output *output, nf_arena *store)
{
    if (!nf_output_open(output, store->error))
        return false;
    if (file == ATLAS || file == INDIRECTION)
        return write_texture(world, sizes, file, output, store);
    if (file == INSTANCES)
        return write_instances(world, sizes->instance_rows, output, store);
    return write_include(file == GLSL ? NF_WORLD_GLSL : NF_WORLD_HLSL, output, store);
}

static bool write_files(const nf_world *world, const nf_world_sizes *sizes, const char *folder,
                        const nf_host *host, nf_error *error)
{
    nf_output outputs[FILE_COUNT];
    if (!plan_files(folder, outputs, error))
        return false;
    nf_arena store = {.allocator = host->allocator, .error = error};
    bool whole = true;
    for (int file = 0; whole && file < FILE_COUNT; file++) {
        whole = write_file(world, sizes, file, &outputs[file], &store) &&
                nf_host_continues(host, error);
        nf_arena_clear(&store);
    }
    return nf_outputs_finish(outputs, FILE_COUNT, whole, error);
}

bool nf_world_export(const nf_world *world, const char *folder, const nf_host *host,
                     nf_error *error)
{
    nf_world_sizes sizes;
    if (!nf_world_measure(world, &sizes, error) || !nf_world_export_check(folder, error))
        return false;
    bool is_new = !nf_file_exists(folder);
    if (is_new && !nf_folder_make(folder, error))
        return false;
    bool done = write_files(world, &sizes, folder, nf_host_or_default(host), error);
    if (is_new && !done)
        nf_folder_remove(folder);
    return done;
}
