// An FBX file's skins, blend shapes and animations.
#include "io/mesh/scene.h"

static uint32_t node_named(const nf_scene *scene, const char *name)
{
    const json_t *number = json_object_get(scene->node_numbers, name);
    return number ? (uint32_t)json_integer_value(number) : NF_NONE;
}

/// If `node` is one of the pivots of the node called `owner`, what it stands for. Else NULL.
static const char *pivot_role(const nf_scene *scene, uint32_t node, const char *owner)
{
    if (node == NF_NONE)
        return NULL;
    nf_span name = nf_span_of((*NF_ITEM(scene->nodes, const struct aiNode *, node))->mName.data);
    return nf_span_skip(&name, owner) && nf_span_skip(&name, NF_PIVOT_MARK) ? name.start : NULL;
}

/// What moves a node's mesh and not the node. A bone's offset leaves it out.
static nf_transform geometric_transform(const nf_scene *scene, uint32_t node)
{
    const nf_model_node *nodes = scene->model->nodes.items;
    nf_transform result = NF_IDENTITY;
    const char *role;
    for (uint32_t pivot = nodes[node].parent;
         (role = pivot_role(scene, pivot, nodes[node].name)) && strstr(role, "Geometric");
         pivot = nodes[pivot].parent)
        result = nf_transform_compose(&nodes[pivot].local, &result);
    return result;
}

static bool add_influences(nf_model *model, const struct aiMesh *source, nf_model_mesh *mesh)
{
    nf_list influences = NF_LIST(nf_influence, model->store);
    for (unsigned i = 0; i < source->mNumBones; i++) {
        const struct aiBone *bone = source->mBones[i];
        for (unsigned k = 0; k < bone->mNumWeights; k++)
            if (bone->mWeights[k].mVertexId < mesh->vertex_count && bone->mWeights[k].mWeight > 0)
                NF_PUSH(&influences,
                        &(nf_influence){bone->mWeights[k].mVertexId, i, bone->mWeights[k].mWeight});
    }
    mesh->influences = influences.items;
    mesh->influence_count = influences.count;
    return !influences.failed;
}

bool nf_scene_add_skins(const nf_scene *scene)
{
    nf_model *model = scene->model;
    for (size_t i = 0; i < model->meshes.count; i++)
        if (!add_influences(model, scene->source->mMeshes[i],
                            NF_ITEM(model->meshes, nf_model_mesh, i)))
            return false;
    for (size_t i = 0; i < model->instances.count; i++) {
        nf_instance *instance = NF_ITEM(model->instances, nf_instance, i);
        const struct aiMesh *source = scene->source->mMeshes[instance->mesh];
        if (source->mNumBones == 0)
            continue;
        nf_joint *joints = nf_arena_take(model->store, source->mNumBones, sizeof *joints);
        if (!joints)
            return false;
        nf_transform geometric = geometric_transform(scene, instance->node);
        for (unsigned k = 0; k < source->mNumBones; k++) {
            nf_transform offset = nf_scene_transform(&source->mBones[k]->mOffsetMatrix);
            joints[k] = (nf_joint){node_named(scene, source->mBones[k]->mName.data),
                                   nf_transform_compose(&offset, &geometric)};
            // A bone that was not exported moves nothing.
            if (joints[k].node == NF_NONE)
                joints[k] = (nf_joint){instance->node, NF_IDENTITY};
        }
        instance->joints = joints;
        instance->joint_count = source->mNumBones;
    }
    return true;
}

static bool add_targets(nf_model *model, const struct aiMesh *source, nf_model_mesh *mesh)
{
    mesh->target_count = source->mNumAnimMeshes;
    mesh->targets = nf_arena_take(model->store, mesh->target_count, sizeof *mesh->targets);
    for (size_t i = 0; mesh->targets && i < mesh->target_count; i++) {
        const struct aiVector3D *moved = source->mAnimMeshes[i]->mVertices;
        double *offsets = nf_arena_take(model->store, 3 * mesh->vertex_count, sizeof *offsets);
        if (!offsets)
            return false;
        for (size_t k = 0; k < mesh->vertex_count; k++) {
            offsets[3 * k] = moved[k].x - mesh->positions[3 * k];
            offsets[3 * k + 1] = moved[k].y - mesh->positions[3 * k + 1];
            offsets[3 * k + 2] = moved[k].z - mesh->positions[3 * k + 2];
        }
        mesh->targets[i] = offsets;
    }
    return mesh->targets;
}

/// Adds a track with room for its keys, which the caller fills in: times, then values.
static double *add_track(nf_model *model, nf_track track)
{
    double *keys = nf_arena_take(model->store, track.key_count * (1 + track.width), sizeof *keys);
    model->failed |= !keys;
    if (!keys || track.key_count == 0)
        return NULL;
    track.times = keys;
    track.values = keys + track.key_count;
    NF_PUSH(&model->tracks, &track);
    return keys;
}

static void add_vector_track(nf_model *model, nf_track track, const struct aiVectorKey *source,
                             double rate)
{
    track.width = 3;
    double *keys = add_track(model, track);
    for (size_t i = 0; keys && i < track.key_count; i++) {
        struct aiVector3D value = source[i].mValue;
        keys[i] = source[i].mTime / rate;
        memcpy(keys + track.key_count + 3 * i, (double[]){value.x, value.y, value.z},
               sizeof(double[3]));
    }
}

/// Assimp gives a node's translation and its pre- and post-rotation both as pivots and in the
/// node's keys, where it also inverts the post-rotation. This clears those pivots, and returns the
/// turn that mends the keys.
static struct aiQuaternion fold_pivots(const nf_scene *scene, uint32_t node)
{
    nf_model_node *nodes = scene->model->nodes.items;
    struct aiQuaternion mend = {1, 0, 0, 0};
    const char *role;
    for (uint32_t pivot = nodes[node].parent; (role = pivot_role(scene, pivot, nodes[node].name));
         pivot = nodes[pivot].parent) {
        if (strcmp(role, "PostRotation") == 0) {
            struct aiVector3D scale, shift;
            scene->library.aiDecomposeMatrix(
                &(*NF_ITEM(scene->nodes, const struct aiNode *, pivot))->mTransformation, &scale,
                &mend, &shift);
            scene->library.aiQuaternionMultiply(
                &mend, &(struct aiQuaternion){mend.w, mend.x, mend.y, mend.z});
        }
        nodes[pivot].local = NF_IDENTITY;
    }
    return mend;
}

static void add_channel(const nf_scene *scene, const struct aiNodeAnim *channel, double rate)
{
    nf_model *model = scene->model;
    nf_track track = {.node = node_named(scene, channel->mNodeName.data)};
    if (track.node == NF_NONE)
        return;
    track.property = NF_TRANSLATION;
    track.key_count = channel->mNumPositionKeys;
    add_vector_track(model, track, channel->mPositionKeys, rate);
    track.property = NF_SCALE;
    track.key_count = channel->mNumScalingKeys;
    add_vector_track(model, track, channel->mScalingKeys, rate);

    track.property = NF_ROTATION;
    track.key_count = channel->mNumRotationKeys;
    track.width = 4;
    double *keys = add_track(model, track);
    if (!keys)
        return;
    struct aiQuaternion mend = fold_pivots(scene, track.node);
    for (size_t i = 0; i < track.key_count; i++) {
        struct aiQuaternion turn = channel->mRotationKeys[i].mValue;
        scene->library.aiQuaternionMultiply(&turn, &mend);
        keys[i] = channel->mRotationKeys[i].mTime / rate;
        memcpy(keys + track.key_count + 4 * i, (double[]){turn.x, turn.y, turn.z, turn.w},
               sizeof(double[4]));
    }
}

/// In ticks.
typedef struct timeline {
    double start, end;
    double rate; ///< A second's.
} timeline;

static timeline timeline_of(const struct aiAnimation *animation)
{
    timeline clock = {0, animation->mDuration,
                      animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 1};
    if (clock.end >= 0 || animation->mNumChannels > 0)
        return clock;
    // Where the file states no span, Assimp takes it from the nodes' keys, even if there are none.
    clock.start = INFINITY;
    clock.end = -INFINITY;
    for (unsigned i = 0; i < animation->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *channel = animation->mMorphMeshChannels[i];
        for (unsigned k = 0; k < channel->mNumKeys; k++) {
            clock.start = nf_min(clock.start, channel->mKeys[k].mTime);
            clock.end = nf_max(clock.end, channel->mKeys[k].mTime);
        }
    }
    return clock;
}

/// Each key gives the weights of only some targets, so each target gets a track of its own.
static void add_weight_track(nf_model *model, const struct aiMeshMorphAnim *channel, nf_track track,
                             timeline clock)
{
    for (unsigned i = 0; i < channel->mNumKeys; i++)
        for (unsigned k = 0; k < channel->mKeys[i].mNumValuesAndWeights; k++)
            track.key_count += channel->mKeys[i].mValues[k] == track.first;
    double *keys = add_track(model, track);
    for (unsigned i = 0; keys && i < channel->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[i];
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            if (key->mValues[k] != track.first)
                continue;
            keys[track.key_count] = key->mWeights[k];
            *keys++ = (key->mTime - clock.start) / clock.rate;
        }
    }
}

static void add_morph_channel(const nf_scene *scene, const struct aiMeshMorphAnim *channel,
                              timeline clock)
{
    // Its name is its node's, a star and a number.
    struct aiString name = channel->mName;
    char *star = strrchr(name.data, '*');
    if (star)
        *star = '\0';
    uint32_t node = node_named(scene, name.data);
    if (node == NF_NONE)
        return;
    const struct aiNode *source = *NF_ITEM(scene->nodes, const struct aiNode *, node);
    size_t targets =
        source->mNumMeshes ? scene->source->mMeshes[*source->mMeshes]->mNumAnimMeshes : 0;
    for (size_t i = 0; i < targets; i++)
        add_weight_track(scene->model, channel,
                         (nf_track){.node = node, .property = NF_WEIGHTS, .first = i, .width = 1},
                         clock);
}

bool nf_scene_add_animations(const nf_scene *scene, nf_error *error)
{
    nf_model *model = scene->model;
    const struct aiScene *source = scene->source;
    for (unsigned i = 0; i < source->mNumAnimations; i++) {
        timeline clock = timeline_of(source->mAnimations[i]);
        nf_model_add_animation(model, nf_span_of(source->mAnimations[i]->mName.data),
                               (clock.end - clock.start) / clock.rate);
    }
    if (!nf_model_check(model) || !nf_model_choose_animations(model, error))
        return false;
    bool morphs = false;
    for (unsigned i = 0; i < source->mNumAnimations; i++) {
        const struct aiAnimation *animation = source->mAnimations[i];
        if (!NF_ITEM(model->animations, nf_animation, i)->plays)
            continue;
        timeline clock = timeline_of(animation);
        for (unsigned k = 0; k < animation->mNumChannels; k++)
            add_channel(scene, animation->mChannels[k], clock.rate);
        for (unsigned k = 0; k < animation->mNumMorphMeshChannels; k++)
            add_morph_channel(scene, animation->mMorphMeshChannels[k], clock);
        morphs |= animation->mNumMorphMeshChannels > 0;
    }
    for (size_t i = 0; morphs && i < model->meshes.count; i++)
        if (!add_targets(model, source->mMeshes[i], NF_ITEM(model->meshes, nf_model_mesh, i)))
            return false;
    return true;
}
