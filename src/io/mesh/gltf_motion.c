// A glTF file's skins and animations.
#include "io/mesh/gltf.h"

static uint32_t node_numbered(const nf_gltf *gltf, size_t index)
{
    return index < json_array_size(nf_gltf_array(gltf, "nodes")) ? gltf->nodes[index] : NF_NONE;
}

static bool read_joints(const nf_gltf *gltf, const json_t *skin, const nf_joint **result)
{
    const json_t *nodes = json_object_get(skin, "joints");
    nf_accessor binds = {.count = json_array_size(nodes)};
    if (json_object_get(skin, "inverseBindMatrices") &&
        !nf_gltf_accessor(gltf, skin, "inverseBindMatrices", 16, &binds))
        return false;
    nf_joint *joints = nf_arena_take(gltf->model->store, json_array_size(nodes), sizeof *joints);
    for (size_t i = 0; joints && i < json_array_size(nodes); i++) {
        joints[i].node = node_numbered(gltf, (size_t)json_integer_value(json_array_get(nodes, i)));
        if (joints[i].node == NF_NONE || i >= binds.count)
            return nf_gltf_damaged(gltf, "a skin lacks a joint or its matrix");
        joints[i].bind = binds.values ? nf_gltf_transform(binds.values + 16 * i) : NF_IDENTITY;
    }
    *result = joints;
    return joints;
}

bool nf_gltf_add_skin(const nf_gltf *gltf, const json_t *node, size_t first, size_t end)
{
    const json_t *skin = nf_gltf_item(gltf, "skins", node, "skin");
    if (!skin)
        return nf_gltf_damaged(gltf, "it uses a skin that is not there");
    const nf_joint **joints = &gltf->skins[nf_gltf_index(node, "skin")];
    if (!*joints && !read_joints(gltf, skin, joints))
        return false;
    for (size_t i = first; i < end; i++) {
        nf_instance *instance = NF_ITEM(gltf->model->instances, nf_instance, i);
        instance->joints = *joints;
        instance->joint_count = json_array_size(json_object_get(skin, "joints"));
    }
    return true;
}

/// The time of the last key. Keys are read only where their accessor lacks its "max".
static bool measure_animation(const nf_gltf *gltf, const json_t *animation, double *duration)
{
    const json_t *samplers = json_object_get(animation, "samplers");
    *duration = 0;
    for (size_t i = 0; i < json_array_size(samplers); i++) {
        const json_t *sampler = json_array_get(samplers, i);
        const json_t *input = nf_gltf_item(gltf, "accessors", sampler, "input");
        double last = 0;
        nf_accessor times = {0};
        if (input && !nf_gltf_numbers(input, "max", &last, 1) &&
            !nf_gltf_accessor(gltf, sampler, "input", 1, &times))
            return false;
        *duration = nf_max(times.count ? times.values[times.count - 1] : last, *duration);
    }
    return true;
}

static bool add_track(const nf_gltf *gltf, const json_t *sampler, nf_track track)
{
    const char *interpolation = nf_gltf_text(sampler, "interpolation");
    track.interpolation = strcmp(interpolation, "STEP") == 0          ? NF_STEP
                          : strcmp(interpolation, "CUBICSPLINE") == 0 ? NF_CUBIC
                                                                      : NF_LINEAR;
    size_t width = track.property == NF_WEIGHTS ? 1 : track.property == NF_ROTATION ? 4 : 3;
    nf_accessor times, values;
    if (!nf_gltf_accessor(gltf, sampler, "input", 1, &times) ||
        !nf_gltf_accessor(gltf, sampler, "output", width, &values))
        return false;
    size_t items = times.count * (track.interpolation == NF_CUBIC ? 3 : 1);
    if (items == 0 || values.count < items)
        return nf_gltf_damaged(gltf, "an animation has fewer values than keys");
    for (size_t i = 0; i < times.count; i++)
        if (!isfinite(times.values[i]) || (i > 0 && times.values[i] < times.values[i - 1]))
            return nf_gltf_damaged(gltf, "an animation's times are out of order");
    track.width = track.property == NF_WEIGHTS ? values.count / items : width;
    track.key_count = times.count;
    track.times = times.values;
    track.values = values.values;
    NF_PUSH(&gltf->model->tracks, &track);
    return true;
}

static bool add_tracks(const nf_gltf *gltf, const json_t *animation)
{
    static const char *const paths[] = {[NF_TRANSLATION] = "translation",
                                        [NF_ROTATION] = "rotation",
                                        [NF_SCALE] = "scale",
                                        [NF_WEIGHTS] = "weights"};
    const json_t *channels = json_object_get(animation, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i),
                     *target = json_object_get(channel, "target");
        const json_t *sampler = json_array_get(json_object_get(animation, "samplers"),
                                               nf_gltf_index(channel, "sampler"));
        nf_track track = {.node = node_numbered(gltf, nf_gltf_index(target, "node"))};
        for (; track.node != NF_NONE && track.property <= NF_WEIGHTS; track.property++)
            if (strcmp(nf_gltf_text(target, "path"), paths[track.property]) == 0 &&
                !add_track(gltf, sampler, track))
                return false;
    }
    return true;
}

bool nf_gltf_add_animations(const nf_gltf *gltf)
{
    nf_model *model = gltf->model;
    const json_t *animations = nf_gltf_array(gltf, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *animation = json_array_get(animations, i);
        double duration;
        if (!measure_animation(gltf, animation, &duration))
            return false;
        nf_model_add_animation(model, nf_span_of(nf_gltf_text(animation, "name")), duration);
    }
    if (!nf_model_check(model) || !nf_model_choose_animations(model, gltf->error))
        return false;
    for (size_t i = 0; i < model->animations.count; i++)
        if (NF_ITEM(model->animations, nf_animation, i)->plays &&
            !add_tracks(gltf, json_array_get(animations, i)))
            return false;
    return true;
}
