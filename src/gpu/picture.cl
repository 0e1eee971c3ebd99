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

#define NF_TRACING_OF_INPUTS                                                                       \
    {                                                                                              \
        NF_SCENE_OF_INPUTS, look.unknown, 0, NF_TO_STEP                                            \
    }

#include "gpu/samples.cl"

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
    tracing work = NF_TRACING_OF_INPUTS;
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
