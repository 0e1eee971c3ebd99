// A ray-marched picture, a strip at a time. Define these first:
//
//   scene                      a struct for one work-item
//   NF_SCENE_INPUTS            the last parameters of a kernel
//   NF_SCENE_OF_INPUTS         a scene's initialiser
//   float scene_value(scene *from, lanes3 place, nf_purpose purpose)
//   lanes3 scene_color(scene *from, lanes3 place, lanes3 otherwise)
#include "gpu/group.h"
#include "gpu/strip.h"
#include "render/findings.h"

typedef struct tracing {
    scene field;
    float unknown;
    int reads;
    nf_purpose purpose;
} tracing;

#define NF_SCENE_PARAMETER tracing *work,
#define NF_SCENE_ARGUMENT work,

NF_INLINE float nf_value_at(tracing *work, lanes3 place)
{
    float value = scene_value(&work->field, place, work->purpose);
    work->reads++;
    return isnan(value) ? work->unknown : value;
}

NF_INLINE lanes3 nf_color_at(tracing *work, lanes3 place)
{
    return scene_color(&work->field, place, nf_plain_color());
}

#include "portable/trace.h"

/// Through a place in the strip, measured in pixels.
NF_INLINE lanes3 aim(const nf_look *look, const nf_strip *strip, float x, float y)
{
    return nf_ray_direction(lanes3_of_floats(look->forward), lanes3_of_floats(look->right),
                            lanes3_of_floats(look->upward),
                            (x + strip->first[0]) * (2.0f / strip->picture[0]) - 1,
                            1 - (y + strip->first[1]) * (2.0f / strip->picture[1]));
}

NF_INLINE int bundles_across(const nf_strip *strip)
{
    return (strip->size[0] + NF_BUNDLE - 1) / NF_BUNDLE;
}

/// Carries each bundle of rays through open space as one cone, as render/depths_simd.c does, and
/// writes the depth that it got to. With `margin` 0.5, it holds only the rays through the pixels'
/// centres.
__kernel void clear_bundles(nf_look look, nf_strip strip, float margin, __global float *cleared,
                            NF_SCENE_INPUTS)
{
    int bundle = get_global_id(0);
    int left = bundle % bundles_across(&strip) * NF_BUNDLE;
    int top = bundle / bundles_across(&strip) * NF_BUNDLE;
    if (top >= strip.size[1])
        return;
    tracing work = {NF_SCENE_OF_INPUTS, look.unknown, 0, NF_TO_STEP};
    nf_marching marching = marching_of(&look);
    lanes3 eye = lanes3_of_floats(look.eye);
    float near = margin, far = NF_BUNDLE - margin;
    lanes3 middle = lanes3_mix(aim(&look, &strip, left + near, top + near),
                               aim(&look, &strip, left + far, top + far), 0.5f);
    float squared = 0, depth = INFINITY, leave = -INFINITY;
    for (int i = 0; i < NF_BUNDLE * NF_BUNDLE; i++) {
        float pitch = (far - near) / (NF_BUNDLE - 1);
        lanes3 direction = aim(&look, &strip, left + near + i % NF_BUNDLE * pitch,
                               top + near + i / NF_BUNDLE * pitch);
        lanes3 off = lanes3_subtract(direction, middle);
        squared = fmax(squared, lanes3_dot(off, off));
        nf_stretch stretch = nf_ray_stretch(marching, eye, direction);
        depth = stretch.enter < stretch.leave ? fmin(depth, stretch.enter) : depth;
        leave = stretch.enter < stretch.leave ? fmax(leave, stretch.leave) : leave;
    }
    // Rays between those above may enter the box sooner.
    depth = depth < leave && margin > 0 ? depth : 0;
    float spread = sqrt(squared) + marching.tolerance;
    int most_steps = look.showing == NF_SHOW_STEPS ? 0 : marching.most_steps;
    for (int step = 0; step < most_steps && depth < leave; step++) {
        float value = nf_trace_value(&work, marching, lanes3_along(eye, middle, depth));
        float width = depth * spread, room = value * marching.stride - width;
        depth += lanes_positive(room);
        if (room <= 0.5f * width)
            break;
    }
    cleared[bundle] = depth;
}

NF_INLINE nf_seen see(tracing *work, const nf_look *look, lanes3 direction, float cleared)
{
    nf_marching marching = marching_of(look);
    lanes3 eye = lanes3_of_floats(look->eye);
    work->purpose = NF_TO_STEP;
    nf_seen seen = {nf_trace_depth_from(work, marching, eye, direction, cleared), marching.up,
                    fill_of(look), 1, 1};
    if (look->showing > NF_SHOW_NORMAL)
        return seen;
    bool hits = seen.depth < NF_MISSED;
    float depth = hits ? nf_hit_depth(marching, seen.depth)
                       : nf_floor_depth(look->drop, lanes3_dot(direction, marching.up));
    lanes3 place = lanes3_along(eye, direction, depth);
    if (hits) {
        float reach = nf_normal_reach(marching, seen.depth);
        work->purpose = NF_TO_SLOPE;
        seen.normal = nf_trace_normal(work, marching, place, reach, direction);
        seen.color = scene_color(&work->field, place, seen.color);
    }
    if (look->showing == NF_SHOW_NORMAL || depth >= NF_MISSED)
        return seen;
    if (!hits && !floor_is_near(marching, place))
        marching.occlusion_reach = 0;
    work->purpose = NF_TO_LIGHT;
    return nf_trace_light(work, marching, seen, place);
}

/// The pixel that a work-item draws: a listed one, or its own of a patch.
NF_INLINE bool find_pixel(const nf_strip *strip, __global const uint *edges, int *x, int *y)
{
    uint item = get_global_id(0);
    if (edges) {
        uint place = item < edges[0] ? edges[1 + item] : 0;
        *x = place % strip->size[0];
        *y = place / strip->size[0];
        return item < edges[0];
    }
    int across = (strip->size[0] + NF_PATCH - 1) / NF_PATCH;
    *x = NF_GROUP_INDEX % across * NF_PATCH + item % NF_PATCH;
    *y = NF_GROUP_INDEX / across * NF_PATCH + item / NF_PATCH % NF_PATCH;
    return *x < strip->size[0] && *y < strip->size[1];
}

/// `edges`, unless NULL, has a count and then the pixels to draw. `sums` carries the samples of one
/// launch to the next.
__kernel void draw_pixels(nf_look look, nf_strip strip, __global const float *cleared,
                          __global const uint *edges, __global float4 *sums, __global int *pixels,
                          NF_SCENE_INPUTS)
{
    int x, y;
    if (!find_pixel(&strip, edges, &x, &y))
        return;
    int place = y * strip.size[0] + x;
    float start = cleared[y / NF_BUNDLE * bundles_across(&strip) + x / NF_BUNDLE];
    float4 sum = strip.from > 0 ? sums[place] : 0;
    tracing work = {NF_SCENE_OF_INPUTS, look.unknown, 0, NF_TO_STEP};
#pragma unroll 1
    for (int i = strip.from; i < strip.to; i++) {
        lanes3 offset = nf_sample_offset(i, strip.samples);
        lanes3 direction = aim(&look, &strip, x + offset.x, y + offset.y);
        work.reads = 0;
        nf_seen seen = see(&work, &look, direction, start);
        if (look.showing != NF_SHOW_LIGHT) {
            pixels[place] = show_findings(&look, seen.depth, seen.normal, work.reads);
            return;
        }
        light_lanes light = shade_seen(&look, seen, direction);
        sum += (float4)(light.color.x, light.color.y, light.color.z, light.alpha);
    }
    if (strip.to < strip.samples) {
        sums[place] = sum;
        return;
    }
    light_lanes light = {lanes3_make(sum.x, sum.y, sum.z), sum.w};
    pixels[place] = light_to_pixels(light_scale(light, 1.0f / strip.samples));
}
