// A glTF file's meshes.
#include "io/mesh/gltf.h"

#include <stdio.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

static bool read_attribute(const nf_gltf *gltf, const json_t *attributes, const char *name,
                           size_t width, const nf_model_mesh *mesh, nf_accessor *values)
{
    return nf_gltf_accessor(gltf, attributes, name, width, values) &&
           (values->count >= mesh->vertex_count ||
            nf_gltf_damaged(gltf, "an attribute has fewer items than its mesh has vertices"));
}

/// Where a triangle's corner is in a primitive's list of them.
static size_t corner_place(size_t mode, size_t triangle, size_t corner)
{
    if (mode == MODE_TRIANGLES)
        return 3 * triangle + corner;
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static bool read_triangles(const nf_gltf *gltf, const json_t *primitive, size_t mode,
                           nf_model_mesh *mesh)
{
    nf_accessor listed = {.count = mesh->vertex_count};
    if (json_object_get(primitive, "indices") &&
        !nf_gltf_accessor(gltf, primitive, "indices", 1, &listed))
        return false;
    mesh->triangle_count = listed.count < 3         ? 0
                           : mode == MODE_TRIANGLES ? listed.count / 3
                                                    : listed.count - 2;
    uint32_t *indices =
        nf_arena_take(gltf->model->store, 3 * mesh->triangle_count, sizeof *indices);
    for (size_t i = 0; indices && i < mesh->triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            size_t place = corner_place(mode, i, corner);
            double index = listed.values ? listed.values[place] : (double)place;
            if (!(index >= 0 && index < (double)mesh->vertex_count))
                return nf_gltf_damaged(gltf, "a triangle's index is out of range");
            indices[3 * i + corner] = (uint32_t)index;
        }
    }
    mesh->indices = indices;
    return indices;
}

static bool read_uvs(const nf_gltf *gltf, const json_t *attributes, nf_model_mesh *mesh)
{
    nf_model *model = gltf->model;
    const nf_material *material = NF_ITEM(model->materials, nf_material, mesh->material);
    if (material->texture == NF_NONE)
        return true;
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", material->uv_set);
    if (!json_object_get(attributes, name)) {
        mesh->material = nf_model_add_opaque_twin(model, mesh->material);
        return true;
    }
    nf_accessor given;
    if (!read_attribute(gltf, attributes, name, 2, mesh, &given))
        return false;
    float *uvs = nf_arena_take(model->store, 2 * mesh->vertex_count, sizeof *uvs);
    for (size_t i = 0; uvs && i < mesh->vertex_count; i++)
        nf_material_map(material, given.values[2 * i], given.values[2 * i + 1], uvs + 2 * i);
    mesh->uvs = uvs;
    return uvs;
}

static bool read_alphas(const nf_gltf *gltf, const json_t *attributes, nf_model_mesh *mesh)
{
    if (nf_gltf_width(nf_gltf_item(gltf, "accessors", attributes, "COLOR_0")) != 4)
        return true;
    nf_accessor colours;
    if (!read_attribute(gltf, attributes, "COLOR_0", 4, mesh, &colours))
        return false;
    float *alphas = nf_arena_take(gltf->model->store, mesh->vertex_count, sizeof *alphas);
    for (size_t i = 0; alphas && i < mesh->vertex_count; i++)
        alphas[i] = (float)colours.values[4 * i + 3];
    mesh->alphas = alphas;
    return alphas;
}

static bool read_influences(const nf_gltf *gltf, const json_t *attributes, nf_model_mesh *mesh)
{
    nf_list influences = NF_LIST(nf_influence, gltf->model->store);
    for (unsigned set = 0;; set++) {
        char joints_name[32], weights_name[32];
        snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
        snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
        if (!json_object_get(attributes, joints_name) || !json_object_get(attributes, weights_name))
            break;
        nf_accessor joints, weights;
        if (!read_attribute(gltf, attributes, joints_name, 4, mesh, &joints) ||
            !read_attribute(gltf, attributes, weights_name, 4, mesh, &weights))
            return false;
        for (size_t i = 0; i < 4 * mesh->vertex_count; i++)
            if (weights.values[i] > 0)
                NF_PUSH(&influences,
                        &(nf_influence){(uint32_t)(i / 4),
                                        (uint32_t)nf_clamp(joints.values[i], 0, NF_NONE),
                                        (float)weights.values[i]});
    }
    mesh->influences = influences.items;
    mesh->influence_count = influences.count;
    return !influences.failed;
}

static bool read_targets(const nf_gltf *gltf, const json_t *targets, nf_model_mesh *mesh)
{
    mesh->target_count = json_array_size(targets);
    if (mesh->target_count == 0)
        return true;
    mesh->targets = nf_arena_take(gltf->model->store, mesh->target_count, sizeof *mesh->targets);
    for (size_t i = 0; mesh->targets && i < mesh->target_count; i++) {
        const json_t *target = json_array_get(targets, i);
        nf_accessor offsets = {0};
        if (json_object_get(target, "POSITION") &&
            !read_attribute(gltf, target, "POSITION", 3, mesh, &offsets))
            return false;
        mesh->targets[i] = offsets.values;
    }
    return mesh->targets;
}

static bool add_primitive(const nf_gltf *gltf, const json_t *primitive, const char *name)
{
    nf_model *model = gltf->model;
    const json_t *attributes = json_object_get(primitive, "attributes");
    size_t mode =
        json_object_get(primitive, "mode") ? nf_gltf_index(primitive, "mode") : MODE_TRIANGLES;
    if (mode < MODE_TRIANGLES || mode > MODE_FAN || !json_object_get(attributes, "POSITION"))
        return true;
    nf_accessor positions;
    if (!nf_gltf_accessor(gltf, attributes, "POSITION", 3, &positions))
        return false;
    size_t materials = json_array_size(nf_gltf_array(gltf, "materials"));
    nf_model_mesh mesh = {
        .name = name,
        .material = (uint32_t)nf_min_size(nf_gltf_index(primitive, "material"), materials),
        .vertex_count = positions.count,
        .positions = positions.values};
    if (!read_triangles(gltf, primitive, mode, &mesh) ||
        !read_influences(gltf, attributes, &mesh) ||
        !read_targets(gltf, json_object_get(primitive, "targets"), &mesh) ||
        (nf_model_cuts(model, mesh.material) &&
         (!read_alphas(gltf, attributes, &mesh) || !read_uvs(gltf, attributes, &mesh))))
        return false;
    if (mesh.triangle_count > 0)
        nf_model_add_mesh(model, &mesh);
    return nf_model_check(model);
}

static bool add_mesh(const nf_gltf *gltf, const json_t *source, nf_mesh_range *range)
{
    nf_model *model = gltf->model;
    const char *name = nf_model_name(model, nf_span_of(nf_gltf_text(source, "name")));
    const json_t *primitives = json_object_get(source, "primitives");
    range->first = (uint32_t)model->meshes.count;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        if (!add_primitive(gltf, json_array_get(primitives, i), name))
            return false;
    range->count = (uint32_t)model->meshes.count - range->first;
    return true;
}

bool nf_gltf_add_instances(const nf_gltf *gltf, const json_t *node, uint32_t added)
{
    nf_model *model = gltf->model;
    const json_t *source = nf_gltf_item(gltf, "meshes", node, "mesh");
    if (!source)
        return !json_object_get(node, "mesh") ||
               nf_gltf_damaged(gltf, "it uses a mesh that is not there");
    nf_mesh_range *range = &gltf->meshes[nf_gltf_index(node, "mesh")];
    if (range->first == NF_NONE && !add_mesh(gltf, source, range))
        return false;
    const json_t *given =
        json_object_get(json_object_get(node, "weights") ? node : source, "weights");
    for (uint32_t mesh = range->first; mesh < range->first + range->count; mesh++) {
        size_t count = given ? NF_ITEM(model->meshes, nf_model_mesh, mesh)->target_count : 0;
        double *weights = count ? nf_arena_take(model->store, count, sizeof *weights) : NULL;
        if (count && !weights)
            return false;
        for (size_t i = 0; i < count; i++)
            weights[i] = json_number_value(json_array_get(given, i));
        NF_PUSH(&model->instances, &(nf_instance){.node = added, .mesh = mesh, .weights = weights});
    }
    return nf_model_check(model);
}
