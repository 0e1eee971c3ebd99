// A mesh as a scene.
#include "gpu/points.cl"
#include "gpu/volume.cl"
#include "render/findings.h"

typedef struct scene {
    const nf_mesh_scene *mesh;
    __global const float4 *triangles[NF_MOST_LAYERS], *boxes[NF_MOST_LAYERS];
    hull solid;
    __global const uchar *sketch;
    /// The last place that was read, and its distance from the first layer, with the sign.
    float3 last;
    float distance;
} scene;

#define NF_SCENE_INPUTS                                                                            \
    nf_mesh_scene mesh, __global const float4 *triangles0, __global const float4 *boxes0,          \
        __global const float4 *triangles1, __global const float4 *boxes1,                          \
        __global const float4 *triangles2, __global const float4 *boxes2,                          \
        __global const float4 *extents, __global const uint *corners,                              \
        __global const long *vertices, __global const uchar *sketch
#define NF_SCENE_OF_INPUTS                                                                         \
    {                                                                                              \
        &mesh, {triangles0, triangles1, triangles2}, {boxes0, boxes1, boxes2},                     \
            {&mesh.hull, extents, corners, vertices}, sketch, 0, NAN                               \
    }

/// One copy keeps the build short.
static __attribute__((noinline)) float exact_value(scene *from, lanes3 place)
{
    const nf_mesh_scene *mesh = from->mesh;
    float3 point = (float3)(place.x, place.y, place.z);
    float least = INFINITY, moved = fast_distance(point, from->last);
    for (int i = 0; i < mesh->layer_count; i++) {
        surface skin = {&mesh->trees[i], from->triangles[i], from->boxes[i]};
        nf_finish finish = mesh->finishes[i];
        float3 at = enter(&mesh->placings[i], point);
        float most = i > 0 ? fmax(least + finish.radius, 0.0f)
                           : fmin(1.01f * (fabs(from->distance) + moved), INFINITY);
        float distance = finish.unit * sqrt(find_nearest(&skin, lanes3_make(at.x, at.y, at.z),
                                                         most / finish.unit + NF_ROUNDING)
                                                .squared);
        // Empty balls that overlap are on the same side.
        if (i == 0 && from->solid.extents)
            distance *= moved < 0.99f * (fabs(from->distance) + distance) &&
                                fabs(from->distance) > NF_ROUNDING * finish.unit
                            ? sign(from->distance)
                            : sign_at(&from->solid, enter(&mesh->hull_placing, point));
        from->distance = i == 0 ? distance : from->distance;
        least = fmin(least, distance - finish.radius);
    }
    from->last = point;
    return least;
}

NF_INLINE float scene_value(scene *from, lanes3 place, nf_purpose purpose)
{
    bool is_beyond = true;
    float cell = from->mesh->sketch_cell, value = 0;
    if (purpose != NF_TO_SLOPE)
        value = read_volume(&from->mesh->sketch, from->sketch, place, &is_beyond);
    if (is_beyond || value < SKETCH_CLEARANCE * cell)
        return exact_value(from, place);
    return purpose == NF_TO_STEP ? safe_from_sketch(value, cell) : value;
}

#define scene_color(from, place, otherwise) (otherwise)

#include "gpu/picture.cl"
