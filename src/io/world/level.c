#include "io/world/level.h"

#include "base/error.h"
#include "base/vector.h"

#include <stdlib.h>

/// A node that scales one direction this much less than another counts as flattening its mesh.
#define FLATTENING 1e-5

typedef struct keyed_node {
    nf_key key;
    size_t node;
    nf_model_part part;
} keyed_node;

typedef struct survey {
    nf_level *level;
    const nf_model *model;
    nf_arena *scratch;
    nf_key *mesh_keys;
    keyed_node *keyed;
} survey;

static const nf_instance *instance_at(const nf_model *model, size_t index)
{
    return NF_ITEM(model->instances, nf_instance, index);
}

static const nf_model_mesh *mesh_at(const nf_model *model, size_t instance)
{
    return NF_ITEM(model->meshes, nf_model_mesh, instance_at(model, instance)->mesh);
}

static nf_key key_of_mesh(const nf_asset *asset, const nf_model_mesh *mesh, const nf_key *textures)
{
    nf_key key = NF_EMPTY_KEY;
    nf_key_add(&key, mesh->positions, 3 * mesh->vertex_count * sizeof *mesh->positions);
    nf_key_add(&key, mesh->indices, 3 * mesh->triangle_count * sizeof *mesh->indices);
    if (!nf_asset_paints(asset, mesh))
        return key;
    const nf_material *material = NF_ITEM(asset->model.materials, nf_material, mesh->material);
    const nf_cutout_material *cutout = &material->cutout;
    const double settings[] = {cutout->cutoff,  cutout->size[0], cutout->size[1],
                               cutout->wrap[0], cutout->wrap[1], cutout->nearest};
    nf_key_add(&key, settings, sizeof settings);
    nf_key_add(&key, mesh->uvs, mesh->uvs ? 2 * mesh->vertex_count * sizeof *mesh->uvs : 0);
    nf_key_add(&key, mesh->alphas, mesh->alphas ? mesh->vertex_count * sizeof *mesh->alphas : 0);
    if (cutout->alpha)
        nf_key_add(&key, &textures[material->texture], sizeof *textures);
    return key;
}

static bool find_mesh_keys(survey *self)
{
    const nf_model *model = self->model;
    nf_key *textures = nf_arena_take(self->scratch, model->textures.count, sizeof *textures);
    self->mesh_keys = nf_arena_take(self->scratch, model->meshes.count, sizeof *self->mesh_keys);
    if (!textures || !self->mesh_keys)
        return false;
    for (size_t i = 0; i < model->textures.count; i++) {
        const nf_model_texture *texture = NF_ITEM(model->textures, nf_model_texture, i);
        textures[i] = NF_EMPTY_KEY;
        if (texture->alpha)
            nf_key_add(&textures[i], texture->alpha, (size_t)texture->size[0] * texture->size[1]);
    }
    for (size_t i = 0; i < model->meshes.count; i++)
        self->mesh_keys[i] =
            key_of_mesh(self->level->asset, NF_ITEM(model->meshes, nf_model_mesh, i), textures);
    return true;
}

static nf_point column_of(const nf_transform *map, int axis)
{
    return (nf_point){{map->rows[0][axis], map->rows[1][axis], map->rows[2][axis]}};
}

/// True for NaN too.
static bool flattens(const nf_transform *map)
{
    double length = 0, area = 0, volume = 0;
    for (int axis = 0; axis < 3; axis++) {
        nf_point across = nf_cross(column_of(map, (axis + 1) % 3), column_of(map, (axis + 2) % 3));
        length += nf_length(column_of(map, axis));
        area += nf_length(across);
        volume = fabs(nf_dot(column_of(map, axis), across));
    }
    return !(volume > FLATTENING * length * area);
}

static bool is_morphed(const nf_model *model, size_t index)
{
    const double *weights = instance_at(model, index)->weights;
    for (size_t i = 0; i < mesh_at(model, index)->target_count; i++)
        if (model->tracks.count > 0 || (weights && weights[i] != 0))
            return true;
    return false;
}

/// Lists the node whose instances start at `*next`, and moves that past them.
static bool add_node(survey *self, size_t *next)
{
    const nf_model *model = self->model;
    nf_level *level = self->level;
    uint32_t node = instance_at(model, *next)->node;
    const nf_transform *transform = nf_pose_transform(level->pose, node);
    keyed_node *keyed = &self->keyed[level->node_count];
    *keyed = (keyed_node){NF_EMPTY_KEY, level->node_count, {*next, 0, !flattens(transform)}};
    bool morphs = false;
    for (; *next < model->instances.count && instance_at(model, *next)->node == node; ++*next) {
        const nf_instance *instance = instance_at(model, *next);
        nf_key_add(&keyed->key, &self->mesh_keys[instance->mesh], sizeof(nf_key));
        keyed->part.count++;
        keyed->part.is_local &= !instance->joint_count || !mesh_at(model, *next)->influence_count;
        morphs |= is_morphed(model, *next);
    }
    level->nodes[level->node_count++] =
        (nf_level_node){.name = NF_ITEM(model->nodes, nf_model_node, node)->name,
                        .mesh_name = mesh_at(model, keyed->part.first)->name,
                        .transform = keyed->part.is_local ? *transform : NF_IDENTITY};
    if (keyed->part.is_local && !morphs)
        return true;
    nf_arena_mark mark = self->scratch->top;
    nf_triangles posed;
    if (!nf_pose_part(level->pose, keyed->part, &posed, NULL, self->scratch))
        return false;
    nf_key_add(&keyed->key, posed.vertices.coordinates, posed.vertices.count * sizeof(nf_point));
    nf_key_add(&keyed->key, posed.indices, 3 * posed.count * sizeof *posed.indices);
    self->scratch->top = mark;
    return true;
}

static int compare_keyed(const void *first, const void *second)
{
    const keyed_node *a = first, *b = second;
    int order = nf_key_compare(a, b);
    return order ? order : (a->node > b->node) - (a->node < b->node);
}

/// Sets each node's `shape` to the first node that has its key, and returns how many are first.
static size_t find_twins(const survey *self, keyed_node *sorted)
{
    size_t count = self->level->node_count, distinct = 0;
    qsort(memcpy(sorted, self->keyed, count * sizeof *sorted), count, sizeof *sorted,
          compare_keyed);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = nf_key_compare(&sorted[i], &sorted[first]) ? i : first;
        distinct += first == i;
        self->level->nodes[sorted[i].node].shape = sorted[first].node;
    }
    return distinct;
}

static double area_of(nf_triangles triangles)
{
    double area = 0;
    for (size_t i = 0; i < triangles.count; i++) {
        nf_corners corners;
        for (size_t k = 0; k < 3; k++)
            corners.at[k] = nf_points_get(triangles.vertices, triangles.indices[3 * i + k]);
        area += nf_area(&corners);
    }
    return area;
}

static bool add_shape(const survey *self, size_t index)
{
    nf_level *level = self->level;
    const keyed_node *keyed = &self->keyed[index];
    const nf_level_node *node = &level->nodes[index];
    nf_arena_mark mark = self->scratch->top;
    nf_triangles posed;
    if (!nf_pose_part(level->pose, keyed->part, &posed, NULL, self->scratch))
        return false;
    nf_level_shape *shape = &level->shapes[level->shape_count++];
    *shape = (nf_level_shape){.key = keyed->key,
                              .part = keyed->part,
                              .name = *node->mesh_name ? node->mesh_name : node->name,
                              .triangles = posed.count,
                              .bounds = nf_triangles_bounds(posed),
                              .area = area_of(posed)};
    for (size_t i = 0; i < shape->part.count; i++)
        shape->is_painted |=
            nf_asset_paints(level->asset, mesh_at(self->model, shape->part.first + i));
    self->scratch->top = mark;
    return nf_box_radius(&shape->bounds) <= NF_MAX_COORDINATE ||
           NF_FAIL(self->scratch->error, NF_ERROR_INPUT,
                   "the node '%.200s' has corners that are not finite; mend or exclude it",
                   node->name);
}

static void measure_instance(nf_level_shape *shape, const nf_transform *transform)
{
    for (int axis = 0; axis < 3; axis++) {
        double side = nf_box_side(&shape->bounds, axis);
        double scale = nf_length(column_of(transform, axis));
        if (side > FLATTENING * nf_box_longest_side(&shape->bounds))
            shape->scale = nf_max(shape->scale, scale);
        shape->length = nf_max(shape->length, scale * side);
    }
}

static bool find_shapes(survey *self, nf_arena *store)
{
    nf_level *level = self->level;
    keyed_node *sorted = nf_arena_take(self->scratch, level->node_count, sizeof *sorted);
    level->shapes =
        sorted ? nf_arena_take(store, find_twins(self, sorted), sizeof *level->shapes) : NULL;
    if (!level->shapes)
        return false;
    for (size_t i = 0; i < level->node_count; i++) {
        nf_level_node *node = &level->nodes[i];
        bool is_first = node->shape == i;
        if (is_first && !add_shape(self, i))
            return false;
        node->shape = is_first ? level->shape_count - 1 : level->nodes[node->shape].shape;
        measure_instance(&level->shapes[node->shape], &node->transform);
    }
    return true;
}

bool nf_level_survey(nf_level *level, const nf_asset *asset, double time, nf_arena *store)
{
    const nf_model *model = &asset->model;
    *level = (nf_level){.asset = asset,
                        .pose = nf_pose_nodes(model, time, store),
                        .unit = model->space.unit > 0 ? model->space.unit : 1};
    if (!level->pose)
        return false;
    nf_arena scratch = {.allocator = store->allocator, .error = store->error};
    survey self = {.level = level, .model = model, .scratch = &scratch};
    level->nodes = nf_arena_take(store, model->instances.count, sizeof *level->nodes);
    self.keyed = nf_arena_take(&scratch, model->instances.count, sizeof *self.keyed);
    bool done = level->nodes && self.keyed && find_mesh_keys(&self);
    for (size_t next = 0; done && next < model->instances.count;)
        done = add_node(&self, &next);
    done = done && find_shapes(&self, store);
    nf_arena_clear(&scratch);
    return done;
}

/// Gives the paint a material for each of the part's meshes, and none of the level's others.
static bool list_materials(const nf_level *level, nf_model_part part, size_t triangles,
                           nf_cutout_paint *paint, nf_arena *scratch)
{
    const nf_model *model = &level->asset->model;
    nf_cutout_material *materials = nf_arena_take(scratch, part.count, sizeof *materials);
    uint32_t *numbers = nf_arena_take(scratch, triangles, sizeof *numbers);
    if (!materials || !numbers)
        return false;
    paint->materials = materials;
    paint->material_count = part.count;
    paint->triangle_materials = numbers;
    for (uint32_t i = 0; i < part.count; i++) {
        const nf_model_mesh *mesh = mesh_at(model, part.first + i);
        materials[i] = nf_asset_paints(level->asset, mesh)
                           ? NF_ITEM(model->materials, nf_material, mesh->material)->cutout
                           : (nf_cutout_material){0};
        for (size_t k = 0; k < mesh->triangle_count; k++)
            *numbers++ = i;
    }
    return true;
}

bool nf_level_field(const nf_level *level, const nf_level_shape *shape, double voxel,
                    const nf_mesh_options *options, nf_field **field, nf_arena *scratch)
{
    const nf_asset *asset = level->asset;
    *field = NULL;
    nf_triangles triangles;
    nf_cutout_paint paint;
    if (!nf_pose_part(level->pose, shape->part, &triangles, shape->is_painted ? &paint : NULL,
                      scratch))
        return false;
    nf_cutout *cutout = NULL;
    if (shape->is_painted) {
        nf_cutout_options cutting = {voxel, asset->cutouts == NF_CUTOUTS_EXACT, options->host};
        if (!list_materials(level, shape->part, triangles.count, &paint, scratch) ||
            !(cutout = nf_cutout_create(triangles, &paint, &cutting, scratch->error)))
            return false;
        triangles = nf_cutout_triangles(cutout);
    }
    bool is_empty = area_of(triangles) == 0; // NaN is not, so that making the mesh reports it.
    if (!is_empty)
        *field = nf_mesh_create(triangles, options, scratch->error);
    nf_cutout_free(cutout);
    return is_empty || (*field && nf_field_set_space(*field, asset->model.space, scratch->error));
}
