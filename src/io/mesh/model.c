#include "io/mesh/model.h"

#include "base/error.h"

#include <stdio.h>

/// The cutoff of an opacity map, which has none of its own.
#define HALF_OPAQUE 0.5

nf_model nf_model_start(const char *path, const nf_load_options *options, nf_arena *store,
                        nf_arena *scratch)
{
    return (nf_model){.path = path,
                      .options = options,
                      .scratch = scratch,
                      .store = store,
                      .nodes = NF_LIST(nf_model_node, store),
                      .meshes = NF_LIST(nf_model_mesh, store),
                      .instances = NF_LIST(nf_instance, store),
                      .materials = NF_LIST(nf_material, store),
                      .textures = NF_LIST(nf_model_texture, store),
                      .animations = NF_LIST(nf_animation, store),
                      .tracks = NF_LIST(nf_track, store),
                      .missing = NF_LIST(nf_missing_file, store)};
}

bool nf_model_check(const nf_model *model)
{
    bool failed = model->failed || model->nodes.failed || model->meshes.failed ||
                  model->instances.failed || model->materials.failed || model->textures.failed ||
                  model->animations.failed || model->tracks.failed || model->missing.failed;
    return !failed || NF_FAIL(model->store->error, NF_ERROR_MEMORY, "out of memory");
}

const char *nf_model_name(nf_model *model, nf_span name)
{
    size_t length = nf_span_length(name);
    char *copy = length ? nf_arena_take(model->store, length + 1, 1) : NULL;
    model->failed |= length && !copy;
    if (!copy)
        return "";
    memcpy(copy, name.start, length);
    copy[length] = '\0';
    return copy;
}

uint32_t nf_model_add_node(nf_model *model, const char *name, uint32_t parent)
{
    NF_PUSH(&model->nodes, &(nf_model_node){name, parent, NF_IDENTITY, NF_UNMOVED});
    return (uint32_t)model->nodes.count - 1;
}

uint32_t nf_model_add_mesh(nf_model *model, const nf_model_mesh *mesh)
{
    NF_PUSH(&model->meshes, mesh);
    return (uint32_t)model->meshes.count - 1;
}

nf_material nf_plain_material(const char *name)
{
    return (nf_material){.name = name, .texture = NF_NONE, .uv_map = {{1, 0, 0}, {0, -1, 1}}};
}

void nf_material_mask(nf_model *model, nf_material *material, nf_model_texture texture,
                      const char *colour_map)
{
    // Exporters name the colour map again to mean its alpha, even if it has none.
    if (texture.channel == NF_CHANNEL_AUTO && colour_map && strcmp(colour_map, texture.name) == 0)
        texture.channel = NF_CHANNEL_ALPHA;
    material->texture = nf_model_add_texture(model, texture);
    material->cutout.cutoff = HALF_OPAQUE;
}

void nf_material_tile(nf_material *material, const double repeats[2], const double offset[2])
{
    const double map[2][3] = {{repeats[0], 0, offset[0]}, {0, -repeats[1], 1 - offset[1]}};
    memcpy(material->uv_map, map, sizeof map);
}

uint32_t nf_model_add_texture(nf_model *model, nf_model_texture texture)
{
    char key[sizeof(nf_path)];
    snprintf(key, sizeof key, "%d %p %s %s", texture.channel, (const void *)texture.bytes.start,
             texture.name, texture.referrer ? texture.referrer : "");
    if (!model->texture_numbers)
        model->texture_numbers = json_object();
    const json_t *known = json_object_get(model->texture_numbers, key);
    if (known)
        return (uint32_t)json_integer_value(known);
    size_t number = model->textures.count;
    NF_PUSH(&model->textures, &texture);
    model->failed |= model->textures.failed ||
                     json_object_set_new_nocheck(model->texture_numbers, key,
                                                 json_integer((json_int_t)number)) != 0;
    return model->failed ? NF_NONE : (uint32_t)number;
}

uint32_t nf_model_add_opaque_twin(nf_model *model, uint32_t material)
{
    nf_material twin = nf_plain_material(NF_ITEM(model->materials, nf_material, material)->name);
    NF_PUSH(&model->materials, &twin);
    return (uint32_t)model->materials.count - 1;
}

void nf_model_announce(const nf_model *model, const char *path)
{
    if (model->options->on_file)
        model->options->on_file(model->options->host.user, path);
}

void nf_model_add_missing(nf_model *model, const char *name, const char *message)
{
    // Without its advice, which is for a file that is the input.
    const char *cause = nf_model_name(model, (nf_span){message, message + strcspn(message, ";")});
    NF_PUSH(&model->missing, &(nf_missing_file){name, cause});
}

bool nf_model_cuts(const nf_model *model, uint32_t material)
{
    return model->options->asset.cutouts != NF_CUTOUTS_OFF &&
           NF_ITEM(model->materials, nf_material, material)->cutout.cutoff > 0;
}

void nf_material_map(const nf_material *material, double u, double v, float mapped[2])
{
    for (int axis = 0; axis < 2; axis++) {
        const double *row = material->uv_map[axis];
        mapped[axis] = (float)(row[0] * u + row[1] * v + row[2]);
    }
}

void nf_model_add_animation(nf_model *model, nf_span name, double duration)
{
    char number[24];
    if (nf_span_length(name) == 0) {
        snprintf(number, sizeof number, "%zu", model->animations.count);
        name = nf_span_of(number);
    }
    duration = isfinite(duration) && duration > 0 ? duration : 0;
    NF_PUSH(&model->animations, &(nf_animation){nf_model_name(model, name), duration, false});
}
