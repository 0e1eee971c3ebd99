// An Assimp scene's nodes and meshes.
#include "io/mesh/scene.h"

#include "base/error.h"
#include "io/mesh/mesh_file.h"
#include "io/mesh/polygon.h"
#include "io/mesh/scene_space.h"

nf_transform nf_scene_transform(const struct aiMatrix4x4 *matrix)
{
    return (nf_transform){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                           {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                           {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}

static bool count_faces(const struct aiMesh *source, size_t *triangles, size_t *most_corners,
                        nf_error *error)
{
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if (face->mIndices[corner] >= source->mNumVertices)
                return NF_FAIL(error, NF_ERROR_INPUT,
                               "face %u uses vertex index %u, but there are only %u vertices; "
                               "export the file again",
                               i, face->mIndices[corner], source->mNumVertices);
        if (face->mNumIndices >= 3)
            *triangles += face->mNumIndices - 2;
        if (face->mNumIndices > *most_corners)
            *most_corners = face->mNumIndices;
    }
    return true;
}

static bool map_texture(nf_model *model, const struct aiMesh *source, nf_model_mesh *mesh)
{
    if (!nf_model_cuts(model, mesh->material))
        return true;
    const nf_material *material = NF_ITEM(model->materials, nf_material, mesh->material);
    unsigned set = material->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? material->uv_set : 0;
    const struct aiVector3D *given = source->mTextureCoords[source->mTextureCoords[set] ? set : 0];
    if (!given) {
        mesh->material = nf_model_add_opaque_twin(model, mesh->material);
        return true;
    }
    float *uvs = nf_arena_take(model->store, 2 * mesh->vertex_count, sizeof *uvs);
    for (size_t i = 0; uvs && i < mesh->vertex_count; i++)
        nf_material_map(material, given[i].x, given[i].y, uvs + 2 * i);
    mesh->uvs = uvs;
    return uvs;
}

static bool add_mesh(const nf_scene *scene, const struct aiMesh *source, nf_error *error)
{
    nf_model *model = scene->model;
    nf_model_mesh mesh = {
        .name = nf_model_name(model, nf_span_of(source->mName.data)),
        .material = (uint32_t)nf_min_size(source->mMaterialIndex, scene->source->mNumMaterials),
        .vertex_count = source->mNumVertices};
    size_t most_corners = 0;
    if (!count_faces(source, &mesh.triangle_count, &most_corners, error) ||
        !nf_polygon_check(most_corners, error))
        return false;
    double *positions = nf_arena_take(model->store, 3 * mesh.vertex_count, sizeof *positions);
    uint32_t *indices = nf_arena_take(model->store, 3 * mesh.triangle_count, sizeof *indices);
    nf_polygon_corner *corners = nf_arena_take(model->scratch, most_corners, sizeof *corners);
    if (!positions || !indices || !corners || !map_texture(model, source, &mesh))
        return false;
    mesh.positions = positions;
    mesh.indices = indices;
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        positions[3 * i] = source->mVertices[i].x;
        positions[3 * i + 1] = source->mVertices[i].y;
        positions[3 * i + 2] = source->mVertices[i].z;
    }
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        if (face->mNumIndices < 3)
            continue;
        nf_polygon_split(positions, face->mIndices, face->mNumIndices, corners, indices);
        indices += 3 * (size_t)(face->mNumIndices - 2);
    }
    nf_model_add_mesh(model, &mesh);
    return nf_model_check(model);
}

static bool add_node(nf_scene *scene, const struct aiNode *source, uint32_t parent, nf_error *error)
{
    nf_model *model = scene->model;
    const char *name = source->mName.data;
    bool is_named = parent != NF_NONE && !strstr(name, NF_PIVOT_MARK);
    uint32_t node =
        nf_model_add_node(model, is_named ? nf_model_name(model, nf_span_of(name)) : "", parent);
    nf_list_push(&scene->nodes, &source, scene->nodes.item_size);
    model->failed |= scene->nodes.failed || json_object_set_new_nocheck(scene->node_numbers, name,
                                                                        json_integer(node)) != 0;
    if (!nf_model_check(model))
        return false;
    NF_ITEM(model->nodes, nf_model_node, node)->local =
        nf_scene_transform(&source->mTransformation);
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        uint32_t mesh = source->mMeshes[i];
        if (mesh >= model->meshes.count)
            return NF_FAIL(error, NF_ERROR_INPUT,
                           "a node uses a mesh that is not there; export the file again");
        if (NF_ITEM(model->meshes, nf_model_mesh, mesh)->triangle_count > 0)
            NF_PUSH(&model->instances, &(nf_instance){.node = node, .mesh = mesh});
    }
    for (unsigned i = 0; i < source->mNumChildren; i++)
        if (!add_node(scene, source->mChildren[i], node, error))
            return false;
    return true;
}

static bool add_scene(nf_scene *scene, nf_error *error)
{
    const struct aiScene *source = scene->source;
    nf_model *model = scene->model;
    nf_scene_add_materials(scene);
    // For meshes that have none.
    nf_material opaque = nf_plain_material("");
    NF_PUSH(&model->materials, &opaque);
    if (!nf_model_check(model))
        return false;
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (!add_mesh(scene, source->mMeshes[i], error))
            return false;
    return (!source->mRootNode || add_node(scene, source->mRootNode, NF_NONE, error)) &&
           nf_model_check(model) && nf_scene_add_skins(scene) &&
           nf_scene_add_animations(scene, error);
}

bool nf_assimp_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    if (!nf_buffer_check(&file->restated, error))
        return false;
    nf_scene scene = {.model = model, .nodes = NF_LIST(const struct aiNode *, model->scratch)};
    scene.source =
        nf_assimp_import(&scene.library, file->restated.size ? &file->restated : &file->contents,
                         "nearfield.fbx", error);
    nf_buffer_free(&file->contents);
    nf_buffer_free(&file->restated);
    if (!scene.source)
        return false;
    model->space = nf_fbx_space(scene.source->mMetaData);
    scene.node_numbers = json_object();
    bool done = add_scene(&scene, error);
    json_decref(scene.node_numbers);
    scene.library.aiReleaseImport(scene.source);
    return done;
}
