// A glTF file's materials, as far as their alpha goes.
#include "io/mesh/gltf.h"

#include <stdio.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

/// glTF's default for a mask, and ours for blending.
#define DEFAULT_CUTOFF 0.5

static nf_wrap wrap_of(const json_t *sampler, const char *key)
{
    size_t mode = nf_gltf_index(sampler, key);
    return mode == CLAMP_TO_EDGE     ? NF_WRAP_CLAMP
           : mode == MIRRORED_REPEAT ? NF_WRAP_MIRROR
                                     : NF_WRAP_REPEAT;
}

/// KHR_texture_transform scales, turns and then moves. With v down, the turn is anticlockwise.
static void read_mapping(const json_t *reference, nf_material *material)
{
    const json_t *transform = nf_gltf_extension(reference, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = nf_gltf_number(transform, "rotation", 0);
    nf_gltf_numbers(transform, "offset", offset, 2);
    nf_gltf_numbers(transform, "scale", scale, 2);
    const double map[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                              {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}};
    memcpy(material->uv_map, map, sizeof map);
    const json_t *set = json_object_get(transform, "texCoord");
    material->uv_set =
        (unsigned)json_integer_value(set ? set : json_object_get(reference, "texCoord"));
}

/// The texture itself, or else an extension of it such as EXT_texture_webp, whose image can then
/// be named.
static const json_t *image_owner(const json_t *texture)
{
    if (json_object_get(texture, "source"))
        return texture;
    return json_object_iter_value(json_object_iter(json_object_get(texture, "extensions")));
}

static bool describe_image(const nf_gltf *gltf, const json_t *owner, nf_model_texture *texture)
{
    const json_t *image = nf_gltf_item(gltf, "images", owner, "source");
    const char *uri = nf_gltf_text(image, "uri");
    if (!(*uri ? nf_gltf_inline_data(gltf, uri, &texture->bytes)
               : nf_gltf_view(gltf, image, &texture->bytes)))
        return false;
    nf_path name;
    if (texture->bytes.start)
        snprintf(name.text, sizeof name.text, "embedded image %zu%s%s",
                 nf_gltf_index(owner, "source"), *nf_gltf_text(image, "name") ? ", " : "",
                 nf_gltf_text(image, "name"));
    else if (!nf_path_decode(uri, &name, gltf->error))
        return false;
    texture->name = nf_model_name(gltf->model, nf_span_of(name.text));
    return true;
}

/// `numbers` holds the model's texture for each of the document's images, or NF_NONE.
static bool read_texture(const nf_gltf *gltf, const json_t *reference, uint32_t *numbers,
                         nf_material *material)
{
    const json_t *source = nf_gltf_item(gltf, "textures", reference, "index");
    const json_t *owner = image_owner(source);
    if (!nf_gltf_item(gltf, "images", owner, "source"))
        return true;
    uint32_t *number = &numbers[nf_gltf_index(owner, "source")];
    nf_model_texture texture = {.channel = NF_CHANNEL_ALPHA};
    if (*number == NF_NONE) {
        if (!describe_image(gltf, owner, &texture))
            return false;
        *number = nf_model_add_texture(gltf->model, texture);
    }
    material->texture = *number;
    const json_t *sampler = nf_gltf_item(gltf, "samplers", source, "sampler");
    material->cutout.wrap[0] = wrap_of(sampler, "wrapS");
    material->cutout.wrap[1] = wrap_of(sampler, "wrapT");
    material->cutout.nearest = nf_gltf_index(sampler, "magFilter") == NEAREST;
    read_mapping(reference, material);
    return true;
}

static bool read_alpha(const nf_gltf *gltf, const json_t *source, uint32_t *numbers,
                       nf_material *material)
{
    const char *mode = nf_gltf_text(source, "alphaMode");
    material->is_blended = strcmp(mode, "BLEND") == 0;
    double cutoff = material->is_blended ? DEFAULT_CUTOFF
                                         : nf_gltf_number(source, "alphaCutoff", DEFAULT_CUTOFF);
    if ((!material->is_blended && strcmp(mode, "MASK") != 0) || cutoff <= 0 ||
        gltf->model->options->asset.cutouts == NF_CUTOUTS_OFF)
        return true;
    const json_t *glossy = nf_gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
    const json_t *colours = glossy ? glossy : json_object_get(source, "pbrMetallicRoughness");
    double factor[4] = {1, 1, 1, 1};
    nf_gltf_numbers(colours, glossy ? "diffuseFactor" : "baseColorFactor", factor, 4);
    // They are floats, whichever way each was printed.
    material->cutout.cutoff = factor[3] > 0 ? (double)(float)cutoff / (float)factor[3] : INFINITY;
    return read_texture(gltf,
                        json_object_get(colours, glossy ? "diffuseTexture" : "baseColorTexture"),
                        numbers, material);
}

bool nf_gltf_add_materials(const nf_gltf *gltf)
{
    nf_model *model = gltf->model;
    size_t images = json_array_size(nf_gltf_array(gltf, "images"));
    uint32_t *numbers = nf_arena_take(model->scratch, images, sizeof *numbers);
    if (!numbers)
        return false;
    memset(numbers, 0xFF, images * sizeof *numbers);
    const json_t *materials = nf_gltf_array(gltf, "materials");
    for (size_t i = 0; i <= json_array_size(materials); i++) {
        const json_t *source = json_array_get(materials, i);
        nf_material material =
            nf_plain_material(nf_model_name(model, nf_span_of(nf_gltf_text(source, "name"))));
        if (!read_alpha(gltf, source, numbers, &material))
            return false;
        NF_PUSH(&model->materials, &material);
    }
    return nf_model_check(model);
}
