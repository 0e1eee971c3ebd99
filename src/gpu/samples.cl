// From a picture's samples to its pixels. Define `see` after this, and these before it:
//
//   tracing                    a struct for one work-item, with an int `reads`
//   NF_SCENE_INPUTS            the last parameters of a kernel
//   NF_TRACING_OF_INPUTS       a tracing's initialiser
#include "gpu/group.h"
#include "gpu/strip.h"
#include "render/findings.h"

/// What a ray finds. It meets nothing before the depth `cleared`.
NF_INLINE nf_seen see(tracing *work, const nf_look *look, lanes3 direction, float cleared);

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
    float start = cleared ? cleared[y / NF_BUNDLE * bundles_across(&strip) + x / NF_BUNDLE] : 0;
    float4 sum = strip.from > 0 ? sums[place] : 0;
    tracing work = NF_TRACING_OF_INPUTS;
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
