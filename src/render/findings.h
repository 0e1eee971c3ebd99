// From a look to the templates' arguments, and from what a ray found to its pixel, for kernels.
// Compiles as C and as OpenCL C.
#ifndef NF_RENDER_FINDINGS_H
#define NF_RENDER_FINDINGS_H

#include "portable/prelude.h"

#include "portable/march.h"
#include "portable/shade.h"
#include "render/light.h"
#include "render/look.h"

#define HOTTEST_STEPS 128

typedef enum nf_purpose {
    NF_TO_STEP,  ///< Away from the surface, a value may be a little low.
    NF_TO_LIGHT, ///< There it may be a little off either way.
    NF_TO_SLOPE, ///< Values are exact.
} nf_purpose;

/// An nf_sketch is believed from this many cells outside the surface.
#define SKETCH_CLEARANCE 1.25f

/// Interpolation overestimates by up to 3 cell² / 8 times the curvature, which is 1 / distance.
NF_INLINE lanes safe_from_sketch(lanes value, float cell)
{
    return value - 0.375f * cell * (cell / lanes_max(value, lanes_splat(SKETCH_CLEARANCE * cell)));
}

NF_INLINE lanes3 lanes3_of_floats(const float *parts)
{
    return lanes3_splat(parts[0], parts[1], parts[2]);
}

NF_INLINE nf_marching marching_of(const nf_look *look)
{
    nf_marching marching =
        nf_default_marching(lanes3_of_floats(look->low), lanes3_of_floats(look->high), 0);
    marching.up = lanes3_of_floats(look->up);
    marching.sun = lanes3_of_floats(look->sun);
    marching.depth_limit = look->depth_limit;
    marching.tolerance = look->tolerance;
    marching.stride = look->stride;
    marching.gain = look->gain;
    marching.band = look->band;
    marching.normal_reach = look->normal_reach;
    marching.shadow_reach = look->shadow_reach;
    marching.occlusion_reach = look->occlusion_reach;
    marching.most_steps = look->most_steps;
    return marching;
}

/// The colour of a surface that has none of its own.
NF_INLINE lanes3 fill_of(const nf_look *look)
{
    return look->has_fill ? lanes3_of_floats(look->fill) : nf_plain_color();
}

/// Each volume of a world has a colour of its own.
NF_INLINE lanes3 volume_color(lanes volume)
{
    return lanes3_mix(nf_material_color(volume), nf_plain_color(), lanes_splat(0.3f));
}

/// No tap of occlusion is hidden on a floor that is far from the box.
NF_INLINE lane_mask floor_is_near(nf_marching marching, lanes3 place)
{
    lanes gap = nf_cut_to_box(marching, place, lanes_splat(0));
    return lanes_less(gap * marching.gain, lanes_splat(2 * marching.occlusion_reach));
}

NF_INLINE light_lanes opaque(lanes3 color)
{
    return (light_lanes){color, lanes_splat(1)};
}

/// For NF_SHOW_LIGHT.
NF_INLINE light_lanes shade_seen(const nf_look *look, nf_seen seen, lanes3 direction)
{
    lanes3 sun = lanes3_of_floats(look->sun), up = lanes3_of_floats(look->up);
    light_lanes behind = {lanes3_of_floats(look->background), lanes_splat(look->background[3])};
    if (look->has_sky)
        behind = opaque(nf_sky_color(lanes3_dot(direction, up)));
    lane_mask hits = lanes_less(seen.depth, lanes_splat(NF_MISSED));
    lanes3 color = nf_floor_color();
    lanes cover = nf_floor_cover(seen);
    if (lanes_any(hits)) {
        color = lanes3_select(hits, nf_lit_color(seen, direction, sun, up), color);
        lanes clear = nf_haze_cover(seen.depth, look->haze_start, look->depth_limit);
        cover = lanes_select(hits, clear, cover);
    }
    return light_over(light_scale(opaque(color), cover), behind);
}

/// Dark blue, purple, red, yellow, white.
NF_INLINE lanes3 heat_color(lanes heat)
{
    lanes blue = 0.15f + 0.5f * lanes_unit(4 * heat) - 0.65f * lanes_unit(3 * heat - 0.75f);
    return lanes3_make(lanes_unit(2 * heat), lanes_unit(2.2f * heat - 0.9f),
                       lanes_unit(blue + lanes_unit(5 * heat - 4)));
}

/// The other showings, which have a ray's findings as they are, with no gamma.
NF_INLINE int_lanes show_findings(const nf_look *look, lanes depth, lanes3 normal, lanes steps)
{
    lanes zero = lanes_splat(0), one = lanes_splat(1);
    lane_mask hits = lanes_less(depth, lanes_splat(NF_MISSED));
    if (look->showing == NF_SHOW_DEPTH_BITS)
        return lanes_to_bits(lanes_select(hits, depth, lanes_splat(INFINITY)));
    if (look->showing == NF_SHOW_STEPS)
        return srgb_to_pixels(heat_color(lanes_sqrt(lanes_unit(steps / HOTTEST_STEPS))), one);
    lanes3 color = lanes3_make(one, one, one);
    if (look->showing == NF_SHOW_NORMAL) {
        color = lanes3_mix(color, normal, lanes_splat(0.5f));
        color = lanes3_make(lanes_unit(color.x), lanes_unit(color.y), lanes_unit(color.z));
    } else if (look->showing == NF_SHOW_DEPTH) {
        color.x = lanes_clamp((look->back - depth) / (look->back - look->front), 1.0f / 255, 1);
    }
    return srgb_to_pixels(lanes3_select(hits, color, lanes3_make(zero, zero, zero)), one);
}

#endif
