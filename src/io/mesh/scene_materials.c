// An FBX file's materials: their names and opacity maps.
#include "io/mesh/names.h"
#include "io/mesh/scene.h"

#include <assimp/commonMetaData.h>

static nf_span last_name(const char *path)
{
    nf_span name = nf_span_of(path);
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\')
            name.start = at + 1;
    return name;
}

/// A copy of the embedded image that has this path, or failing that this name. Else empty.
static nf_span find_embedded(const nf_scene *scene, const char *path)
{
    const struct aiTexture *found = NULL;
    for (unsigned i = 0; i < scene->source->mNumTextures; i++) {
        const struct aiTexture *texture = scene->source->mTextures[i];
        const char *other = texture->mFilename.data;
        if (texture->mHeight == 0 && texture->pcData &&
            (strcmp(other, path) == 0 ||
             (!found && nf_name_compare(last_name(other), last_name(path)) == 0)))
            found = texture;
    }
    char *bytes = found ? nf_arena_take(scene->model->scratch, found->mWidth, 1) : NULL;
    scene->model->failed |= found && !bytes;
    if (!bytes)
        return (nf_span){0};
    memcpy(bytes, found->pcData, found->mWidth);
    return (nf_span){bytes, bytes + found->mWidth};
}

static bool texture_path(const nf_scene *scene, const struct aiMaterial *source,
                         enum aiTextureType type, struct aiString *path)
{
    return scene->library.aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), path) ==
               aiReturn_SUCCESS &&
           path->length > 0;
}

static bool is_from_blender(const struct aiScene *source)
{
    const struct aiMetadata *facts = source->mMetaData;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++)
        if (strcmp(facts->mKeys[i].data, AI_METADATA_SOURCE_GENERATOR) == 0 &&
            facts->mValues[i].mType == AI_AISTRING)
            return strstr(((const struct aiString *)facts->mValues[i].mData)->data, "Blender");
    return false;
}

static void add_opacity(const nf_scene *scene, const struct aiMaterial *source,
                        nf_material *material)
{
    nf_model *model = scene->model;
    struct aiString path, colours;
    if (!texture_path(scene, source, aiTextureType_OPACITY, &path))
        return;
    bool has_colours = texture_path(scene, source, aiTextureType_DIFFUSE, &colours) ||
                       texture_path(scene, source, aiTextureType_BASE_COLOR, &colours);
    size_t known = model->textures.count;
    nf_material_mask(model, material,
                     (nf_model_texture){.name = nf_model_name(model, nf_span_of(path.data))},
                     has_colours ? colours.data : NULL);
    if (material->texture == known)
        NF_ITEM(model->textures, nf_model_texture, known)->bytes = find_embedded(scene, path.data);

    int set = 0;
    scene->library.aiGetMaterialIntegerArray(source, AI_MATKEY_UVWSRC(aiTextureType_OPACITY, 0),
                                             &set, NULL);
    material->uv_set = (unsigned)set;
    struct aiUVTransform map;
    if (scene->library.aiGetMaterialUVTransform(
            source, AI_MATKEY_UVTRANSFORM(aiTextureType_OPACITY, 0), &map) != aiReturn_SUCCESS)
        return;
    double repeats[2] = {map.mScaling.x, map.mScaling.y};
    // Blender writes the size of a tile, not their number.
    for (int axis = 0; axis < 2 && is_from_blender(scene->source); axis++)
        repeats[axis] = repeats[axis] != 0 ? 1 / repeats[axis] : 1;
    nf_material_tile(material, repeats, (double[]){map.mTranslation.x, map.mTranslation.y});
}

void nf_scene_add_materials(const nf_scene *scene)
{
    for (unsigned i = 0; i < scene->source->mNumMaterials; i++) {
        const struct aiMaterial *source = scene->source->mMaterials[i];
        nf_material material = nf_plain_material("");
        struct aiString name;
        if (scene->library.aiGetMaterialString(source, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS &&
            strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0)
            material.name = nf_model_name(scene->model, nf_span_of(name.data));
        add_opacity(scene, source, &material);
        NF_PUSH(&scene->model->materials, &material);
    }
}
