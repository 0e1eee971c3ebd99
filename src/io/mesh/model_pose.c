// A model at one time, as one list of triangles. Keys, morphs and skins follow glTF 2.0's rules.
#include "base/error.h"
#include "io/mesh/model.h"

#include <inttypes.h>

/// Two keys, and how far the time is from the first to the second.
typedef struct moment {
    size_t before, after;
    double share, span;
} moment;

typedef struct node_pose {
    nf_placement placement;
    bool moves;
    uint32_t weight_track; ///< The first of its tracks of weights, or NF_NONE.
    nf_transform world;
} node_pose;

struct nf_pose {
    const nf_model *model;
    double time;
    node_pose *nodes;
    uint32_t *next_tracks; ///< For each track of weights, its node's next.
};

typedef struct poser {
    const nf_pose *pose;
    nf_model_part part;
    nf_arena *scratch;
} poser;

static moment find_moment(const nf_track *track, double time)
{
    size_t after = 0;
    for (size_t end = track->key_count; after < end;) {
        size_t middle = (after + end) / 2;
        // Keys are floats, so a time that was typed to fall on one may be just short of it.
        if (track->times[middle] <= time + 1e-7 * fabs(time))
            after = middle + 1;
        else
            end = middle;
    }
    size_t before = after ? after - 1 : 0;
    if (after == 0 || after == track->key_count || track->interpolation == NF_STEP)
        return (moment){before, before, 0, 0};
    double span = track->times[after] - track->times[before];
    return (moment){before, after, nf_clamp((time - track->times[before]) / span, 0, 1), span};
}

static double blend_keys(const nf_track *track, moment at, size_t component)
{
    size_t width = track->width;
    double t = at.share;
    if (track->interpolation != NF_CUBIC)
        return (1 - t) * track->values[at.before * width + component] +
               t * track->values[at.after * width + component];
    const double *from = track->values + 3 * at.before * width + component;
    const double *to = track->values + 3 * at.after * width + component;
    return (1 - t) * (1 - t) * ((1 + 2 * t) * from[width] + t * at.span * from[2 * width]) +
           t * t * ((3 - 2 * t) * to[width] - (1 - t) * at.span * to[0]);
}

/// Along the shorter arc, at a steady rate.
static void turn_between(const nf_track *track, moment at, double turn[4])
{
    const double *from = track->values + 4 * at.before, *to = track->values + 4 * at.after;
    double cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double angle = acos(nf_min(fabs(cosine), 1));
    double of_from = angle > 0 ? sin((1 - at.share) * angle) : 1 - at.share;
    double of_to = copysign(angle > 0 ? sin(at.share * angle) : at.share, cosine);
    for (int i = 0; i < 4; i++)
        turn[i] = of_from * from[i] + of_to * to[i];
}

bool nf_model_returns(const nf_model *model, double time)
{
    const double slack = 1e-3;
    for (size_t i = 0; i < model->tracks.count; i++) {
        const nf_track *track = NF_ITEM(model->tracks, nf_track, i);
        moment start = find_moment(track, 0), end = find_moment(track, time);
        double gap = 0, opposed = 0, size = 0;
        for (size_t k = 0; k < track->width; k++) {
            double first = blend_keys(track, start, k), last = blend_keys(track, end, k);
            gap += fabs(last - first);
            opposed += fabs(last + first);
            size += fabs(first);
        }
        // A quaternion and its opposite are one turn.
        if (track->property == NF_ROTATION)
            gap = nf_min(gap, opposed);
        if (gap > slack * (slack + size))
            return false;
    }
    return model->tracks.count > 0;
}

static void play_tracks(const nf_pose *self)
{
    for (uint32_t i = 0; i < self->model->tracks.count; i++) {
        const nf_track *track = NF_ITEM(self->model->tracks, nf_track, i);
        node_pose *node = &self->nodes[track->node];
        if (track->property == NF_WEIGHTS) {
            self->next_tracks[i] = node->weight_track;
            node->weight_track = i;
            continue;
        }
        node->moves = true;
        moment at = find_moment(track, self->time);
        double *part = node->placement.parts[track->property];
        if (track->property == NF_ROTATION && track->interpolation == NF_LINEAR)
            turn_between(track, at, part);
        else
            for (size_t k = 0; k < track->width; k++)
                part[k] = blend_keys(track, at, k);
    }
}

const nf_pose *nf_pose_nodes(const nf_model *model, double time, nf_arena *store)
{
    if (!isfinite(time)) {
        nf_error_set(store->error, NF_ERROR_ARGUMENT, "the time must be finite");
        return NULL;
    }
    nf_pose *self = nf_arena_take(store, 1, sizeof *self);
    node_pose *poses = nf_arena_take(store, model->nodes.count, sizeof *poses);
    uint32_t *next_tracks = nf_arena_take(store, model->tracks.count, sizeof *next_tracks);
    if (!self || !poses || !next_tracks)
        return NULL;
    *self = (nf_pose){model, time, poses, next_tracks};
    const nf_model_node *nodes = model->nodes.items;
    for (size_t i = 0; i < model->nodes.count; i++)
        self->nodes[i] = (node_pose){.placement = nodes[i].rest, .weight_track = NF_NONE};
    play_tracks(self);
    for (size_t i = 0; i < model->nodes.count; i++) {
        node_pose *pose = &self->nodes[i];
        pose->world = pose->moves ? nf_transform_of(&pose->placement) : nodes[i].local;
        if (nodes[i].parent != NF_NONE)
            pose->world = nf_transform_compose(&self->nodes[nodes[i].parent].world, &pose->world);
    }
    return self;
}

const nf_transform *nf_pose_transform(const nf_pose *pose, uint32_t node)
{
    return &pose->nodes[node].world;
}

static const nf_instance *instance_at(const poser *self, size_t index)
{
    return NF_ITEM(self->pose->model->instances, nf_instance, self->part.first + index);
}

static const nf_model_mesh *mesh_of(const poser *self, const nf_instance *instance)
{
    return NF_ITEM(self->pose->model->meshes, nf_model_mesh, instance->mesh);
}

static nf_transform placing_of(const poser *self, const nf_instance *instance)
{
    return self->part.is_local ? NF_IDENTITY : self->pose->nodes[instance->node].world;
}

/// The mesh's vertices with its morph targets mixed in, or NULL on failure.
static const double *morph(const poser *self, const nf_instance *instance,
                           const nf_model_mesh *mesh)
{
    if (mesh->target_count == 0)
        return mesh->positions;
    double *weights = nf_arena_take(self->scratch, mesh->target_count, sizeof *weights);
    double *mixed = nf_arena_take(self->scratch, 3 * mesh->vertex_count, sizeof *mixed);
    if (!weights || !mixed)
        return NULL;
    for (size_t i = 0; i < mesh->target_count; i++)
        weights[i] = instance->weights ? instance->weights[i] : 0;
    for (uint32_t next = self->pose->nodes[instance->node].weight_track; next != NF_NONE;
         next = self->pose->next_tracks[next]) {
        const nf_track *track = NF_ITEM(self->pose->model->tracks, nf_track, next);
        moment at = find_moment(track, self->pose->time);
        for (size_t k = 0; k < track->width && track->first + k < mesh->target_count; k++)
            weights[track->first + k] = blend_keys(track, at, k);
    }
    memcpy(mixed, mesh->positions, 3 * mesh->vertex_count * sizeof *mixed);
    for (size_t i = 0; i < mesh->target_count; i++)
        if (weights[i] != 0 && mesh->targets[i])
            for (size_t k = 0; k < 3 * mesh->vertex_count; k++)
                mixed[k] += weights[i] * mesh->targets[i][k];
    return mixed;
}

/// Moves each vertex that has weights to their mean over its joints. Sets `mirrored` by a vote.
static bool skin(const poser *self, const nf_instance *instance, const nf_model_mesh *mesh,
                 const double *local, nf_point *placed, bool *mirrored)
{
    nf_transform *joints = nf_arena_take(self->scratch, instance->joint_count, sizeof *joints);
    double(*sums)[4] = nf_arena_take(self->scratch, mesh->vertex_count, sizeof *sums);
    if (!joints || !sums)
        return false;
    size_t mirrors = 0;
    for (size_t i = 0; i < instance->joint_count; i++) {
        const nf_joint *joint = &instance->joints[i];
        joints[i] = nf_transform_compose(&self->pose->nodes[joint->node].world, &joint->bind);
        mirrors += nf_transform_mirrors(&joints[i]);
    }
    *mirrored = 2 * mirrors > instance->joint_count;
    memset(sums, 0, mesh->vertex_count * sizeof *sums);
    for (size_t i = 0; i < mesh->influence_count; i++) {
        nf_influence pull = mesh->influences[i];
        if (pull.joint >= instance->joint_count)
            return NF_FAIL(self->scratch->error, NF_ERROR_INPUT,
                           "a vertex uses a joint that its skin lacks; export the file again");
        nf_point point = nf_transform_point(&joints[pull.joint], local + 3 * (size_t)pull.vertex);
        for (int axis = 0; axis < 3; axis++)
            sums[pull.vertex][axis] += pull.weight * point.at[axis];
        sums[pull.vertex][3] += pull.weight;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (int axis = 0; axis < 3 && sums[i][3] > 0; axis++)
            placed[i].at[axis] = sums[i][axis] / sums[i][3];
    return true;
}

/// The arrays being filled, and how far.
typedef struct flat_model {
    nf_point *vertices;
    uint32_t *indices, *materials;
    float *uvs, *alphas;
    size_t vertex_count, triangle_count;
} flat_model;

static void add_paint(flat_model *flat, const nf_model_mesh *mesh)
{
    for (size_t i = 0; i < mesh->triangle_count; i++)
        flat->materials[flat->triangle_count + i] = mesh->material;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        size_t vertex = flat->vertex_count + i;
        flat->uvs[2 * vertex] = mesh->uvs ? mesh->uvs[2 * i] : 0;
        flat->uvs[2 * vertex + 1] = mesh->uvs ? mesh->uvs[2 * i + 1] : 0;
        flat->alphas[vertex] = mesh->alphas ? mesh->alphas[i] : 1;
    }
}

static bool add_instance(const poser *self, const nf_instance *instance, flat_model *flat)
{
    const nf_model_mesh *mesh = mesh_of(self, instance);
    nf_transform world = placing_of(self, instance);
    const double *local = morph(self, instance, mesh);
    if (!local)
        return false;
    nf_point *placed = flat->vertices + flat->vertex_count;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        placed[i] = nf_transform_point(&world, local + 3 * i);
    // A mirror would turn the faces inside out.
    bool mirrored = nf_transform_mirrors(&world);
    if (instance->joint_count && mesh->influence_count &&
        !skin(self, instance, mesh, local, placed, &mirrored))
        return false;

    uint32_t base = (uint32_t)flat->vertex_count;
    uint32_t *indices = flat->indices + 3 * flat->triangle_count;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
        indices[i] = base + mesh->indices[i];
        indices[i + 1] = base + mesh->indices[i + (mirrored ? 2 : 1)];
        indices[i + 2] = base + mesh->indices[i + (mirrored ? 1 : 2)];
    }
    if (flat->materials)
        add_paint(flat, mesh);
    flat->vertex_count += mesh->vertex_count;
    flat->triangle_count += mesh->triangle_count;
    return true;
}

static bool make_room(const poser *self, bool painted, flat_model *flat)
{
    nf_arena *scratch = self->scratch;
    uint64_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < self->part.count; i++) {
        const nf_model_mesh *mesh = mesh_of(self, instance_at(self, i));
        vertices += mesh->vertex_count;
        triangles += mesh->triangle_count;
    }
    if (triangles > NF_MAX_TRIANGLES || vertices > UINT32_MAX)
        return NF_FAIL(scratch->error, NF_ERROR_LIMIT,
                       "with its instances the scene has over %d triangles or %" PRIu32
                       " vertices; simplify or split it",
                       NF_MAX_TRIANGLES, UINT32_MAX);
    *flat = (flat_model){.vertices = nf_arena_take(scratch, vertices, sizeof(nf_point)),
                         .indices = nf_arena_take(scratch, 3 * triangles, sizeof(uint32_t))};
    if (!painted)
        return flat->vertices && flat->indices;
    flat->materials = nf_arena_take(scratch, triangles, sizeof(uint32_t));
    flat->uvs = nf_arena_take(scratch, 2 * vertices, sizeof(float));
    flat->alphas = nf_arena_take(scratch, vertices, sizeof(float));
    return flat->vertices && flat->indices && flat->materials && flat->uvs && flat->alphas;
}

/// Most files are one mesh that nothing moves, which needs no copy. Else returns NULL.
static const nf_model_mesh *only_mesh(const poser *self)
{
    const nf_instance *instance = instance_at(self, 0);
    const nf_model_mesh *mesh = mesh_of(self, instance);
    nf_transform world = placing_of(self, instance);
    for (int i = 0; i < 12; i++)
        if (world.rows[i / 4][i % 4] != (i / 4 == i % 4))
            return NULL;
    return self->part.count == 1 && !instance->joints && !mesh->targets ? mesh : NULL;
}

bool nf_pose_part(const nf_pose *pose, nf_model_part part, nf_triangles *triangles,
                  nf_cutout_paint *paint, nf_arena *scratch)
{
    poser self = {pose, part, scratch};
    flat_model flat;
    const nf_model_mesh *mesh = paint ? NULL : only_mesh(&self);
    if (mesh) {
        *triangles = (nf_triangles){.vertices = {mesh->positions, mesh->vertex_count, NF_DOUBLE},
                                    .indices = mesh->indices,
                                    .count = mesh->triangle_count};
        return true;
    }
    if (!make_room(&self, paint != NULL, &flat))
        return false;
    nf_arena_mark mark = scratch->top;
    for (size_t i = 0; i < part.count; i++) {
        if (!add_instance(&self, instance_at(&self, i), &flat))
            return false;
        scratch->top = mark;
    }
    *triangles = (nf_triangles){.vertices = {flat.vertices, flat.vertex_count, NF_DOUBLE},
                                .indices = flat.indices,
                                .count = flat.triangle_count};
    if (paint)
        *paint = (nf_cutout_paint){
            .triangle_materials = flat.materials, .uvs = flat.uvs, .alphas = flat.alphas};
    return true;
}

bool nf_model_pose(const nf_model *model, double time, nf_triangles *triangles,
                   nf_cutout_paint *paint, nf_arena *scratch)
{
    const nf_pose *pose = nf_pose_nodes(model, time, scratch);
    nf_model_part all = {.count = model->instances.count};
    return pose && nf_pose_part(pose, all, triangles, paint, scratch);
}
