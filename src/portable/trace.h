// The loops around the steps of march.h and shade.h, for one lane. Define these first:
//
//   float nf_value_at(NF_SCENE_PARAMETER lanes3 place)     the field
//   lanes3 nf_color_at(NF_SCENE_PARAMETER lanes3 place)    its sRGB colour, which may come from
//                                                          nf_plain_color or nf_material_color
//
// Where the hooks need more than the place, define NF_SCENE_PARAMETER and NF_SCENE_ARGUMENT too,
// each ending in a comma.
#ifndef NF_SCENE_PARAMETER
#define NF_SCENE_PARAMETER
#define NF_SCENE_ARGUMENT
#endif

NF_INLINE float nf_trace_value(NF_SCENE_PARAMETER nf_marching marching, lanes3 place)
{
    return nf_cut_to_box(marching, place, nf_value_at(NF_SCENE_ARGUMENT place));
}

/// The depth of the first surface along a ray, or NF_MISSED. There is none nearer than `cleared`.
NF_INLINE float nf_trace_depth_from(NF_SCENE_PARAMETER nf_marching marching, lanes3 eye,
                                    lanes3 direction, float cleared)
{
    nf_stretch stretch = nf_ray_stretch(marching, eye, direction);
    float depth = lanes_max(stretch.enter, cleared);
    for (int i = 0; i < marching.most_steps && depth < stretch.leave; i++) {
        float value =
            nf_trace_value(NF_SCENE_ARGUMENT marching, lanes3_along(eye, direction, depth));
        float before = depth;
        depth = nf_ray_advance(marching, stretch, depth, value);
        if (!nf_ray_moves(marching, before, depth)) {
            break;
        }
    }
    return depth < stretch.leave ? depth : NF_MISSED;
}

NF_INLINE float nf_trace_depth(NF_SCENE_PARAMETER nf_marching marching, lanes3 eye,
                               lanes3 direction)
{
    return nf_trace_depth_from(NF_SCENE_ARGUMENT marching, eye, direction, 0.0f);
}

NF_INLINE lanes3 nf_trace_normal(NF_SCENE_PARAMETER nf_marching marching, lanes3 place, float reach,
                                 lanes3 direction)
{
    lanes3 sum = lanes3_splat(0.0f, 0.0f, 0.0f);
    for (int i = 0; i < NF_NORMAL_TAPS; i++) {
        lanes3 corner = nf_normal_corner(i);
        float value =
            nf_trace_value(NF_SCENE_ARGUMENT marching, lanes3_along(place, corner, reach));
        sum = lanes3_along(sum, corner, value);
    }
    return nf_normal_of(sum, reach, direction);
}

NF_INLINE float nf_trace_shadow(NF_SCENE_PARAMETER nf_marching marching, lanes3 place)
{
    nf_stretch stretch = nf_shadow_stretch(marching, place);
    float sunlit = 1.0f;
    float travel = stretch.enter;
    for (int i = 0; i < NF_SHADOW_STEPS && nf_shadow_goes_on(sunlit, travel, stretch.leave); i++) {
        float value =
            nf_trace_value(NF_SCENE_ARGUMENT marching, lanes3_along(place, marching.sun, travel));
        sunlit = nf_shadow_dim(marching, sunlit, travel, value);
        travel = nf_shadow_advance(marching, travel, value);
    }
    return sunlit;
}

NF_INLINE float nf_trace_occlusion(NF_SCENE_PARAMETER nf_marching marching, lanes3 place,
                                   lanes3 normal)
{
    float openness = 1.0f;
    float tap = 0.0f;
    for (int i = 0; i < NF_OCCLUSION_TAPS; i++) {
        lanes3 above = lanes3_along(place, normal, nf_occlusion_height(marching, tap));
        openness = nf_occlusion_dim(marching, openness, tap,
                                    nf_trace_value(NF_SCENE_ARGUMENT marching, above));
        tap += 1.0f;
    }
    return openness;
}

/// Adds shadow and occlusion to a hit that has its normal. A reach of 0 leaves one out.
NF_INLINE nf_seen nf_trace_light(NF_SCENE_PARAMETER nf_marching marching, nf_seen hit, lanes3 place)
{
    nf_seen found = hit;
    if (marching.shadow_reach > 0.0f && lanes3_dot(hit.normal, marching.sun) > 0.0f) {
        found.sunlit = nf_trace_shadow(NF_SCENE_ARGUMENT marching, place);
    }
    if (marching.occlusion_reach > 0.0f) {
        found.openness = nf_trace_occlusion(NF_SCENE_ARGUMENT marching, place, hit.normal);
    }
    return found;
}

/// All that nf_lit_color needs. A miss faces up, and is fully lit.
NF_INLINE nf_seen nf_trace_ray(NF_SCENE_PARAMETER nf_marching marching, lanes3 eye,
                               lanes3 direction)
{
    nf_seen hit;
    hit.depth = nf_trace_depth(NF_SCENE_ARGUMENT marching, eye, direction);
    hit.normal = marching.up;
    hit.color = nf_plain_color();
    hit.sunlit = 1.0f;
    hit.openness = 1.0f;
    if (hit.depth < NF_MISSED) {
        lanes3 place = lanes3_along(eye, direction, nf_hit_depth(marching, hit.depth));
        float reach = nf_normal_reach(marching, hit.depth);
        hit.normal = nf_trace_normal(NF_SCENE_ARGUMENT marching, place, reach, direction);
        hit.color = nf_color_at(NF_SCENE_ARGUMENT place);
        hit = nf_trace_light(NF_SCENE_ARGUMENT marching, hit, place);
    }
    return hit;
}

/// A whole sample in linear light: the shape, or else the floor, over `background`, which may come
/// from nf_sky_color. The floor is `drop` below the eye, and there is none if that is 0.
NF_INLINE lanes3 nf_trace_color(NF_SCENE_PARAMETER nf_marching marching, lanes3 eye,
                                lanes3 direction, lanes3 background, float haze_start, float drop)
{
    nf_seen hit = nf_trace_ray(NF_SCENE_ARGUMENT marching, eye, direction);
    if (hit.depth < NF_MISSED) {
        return lanes3_mix(background, nf_lit_color(hit, direction, marching.sun, marching.up),
                          nf_haze_cover(hit.depth, haze_start, marching.depth_limit));
    }
    float depth = nf_floor_depth(drop, lanes3_dot(direction, marching.up));
    if (depth < NF_MISSED) {
        hit = nf_trace_light(NF_SCENE_ARGUMENT marching, hit, lanes3_along(eye, direction, depth));
    }
    return lanes3_mix(background, nf_floor_color(), nf_floor_cover(hit));
}
