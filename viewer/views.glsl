// The entries of the page's shaders. The scene's own code comes first: see src/emit/viewer.h.
// NF_SOLID is defined for a 3D field, NF_FLAT for a plane seen face on, and NF_PROBE for the shader
// that reads what is under the cursor.

uniform vec2 nf_view_size;    // In pixels.
uniform vec2 nf_view_sample;  // Its index, and their count.
uniform vec2 nf_view_cursor;  // From -1 to 1 over the picture.
uniform vec3 nf_view_origin;  // The eye, or the middle of a flat picture.
uniform vec3 nf_view_right;   // From the middle of the picture to its edges.
uniform vec3 nf_view_up;
uniform vec4 nf_view_background;
uniform float nf_view_bands;  // The spacing of the debug style's bands, or 0 for no such style.

#ifdef NF_PROBE
out highp uvec4 nf_found; // The bits of a place and of its distance.
#else
out vec4 nf_light;

// The target turns light into sRGB by the exact curve, so this must be its exact inverse.
vec3 nf_view_light(vec3 srgb) {
    vec3 unit = clamp(srgb, 0.0, 1.0);
    return mix(unit / 12.92, pow((unit + 0.055) / 1.055, vec3(2.4)), step(0.04045, unit));
}

// What shows through a clear background.
vec3 nf_view_chequer() {
    vec2 square = floor(gl_FragCoord.xy / nf_view_size.y * 48.0);
    return vec3(0.42 + 0.1 * mod(square.x + square.y, 2.0));
}

vec3 nf_view_debug(vec3 place, float value) {
    float pixel = max(length(dFdx(place)), length(dFdy(place)));
    float edge = min(length(vec2(dFdx(value), dFdy(value))), 2.0 * pixel);
    return nf_view_light(nf_debug_style(value, edge, nf_view_bands).rgb);
}
#endif

#ifdef NF_FLAT

vec3 nf_view_place(vec2 screen) {
    return nf_view_origin + nf_view_right * screen.x + nf_view_up * screen.y;
}

#ifndef NF_SOLID
float nf_value_at(vec3 place) {
    return nf_value_at(place.xy);
}
#endif

void main() {
#ifdef NF_PROBE
    vec3 place = nf_view_place(nf_view_cursor);
    nf_found = floatBitsToUint(vec4(place, nf_value_at(place)));
#else
    vec3 place = nf_view_place(2.0 * gl_FragCoord.xy / nf_view_size - 1.0);
#ifndef NF_SOLID
    if (nf_view_bands == 0.0) {
        vec4 color = nf_material(place.xy);
        nf_light = vec4(mix(nf_view_chequer(), nf_view_light(color.rgb), color.a), 1.0);
        return;
    }
#endif
    nf_light = vec4(nf_view_debug(place, nf_value_at(place)), 1.0);
#endif
}

#else

uniform vec3 nf_view_forward;
uniform vec3 nf_view_sun;
uniform vec3 nf_view_low; // The box at which the shape is cut off.
uniform vec3 nf_view_high;
uniform float nf_view_far;
uniform float nf_view_haze_start;
uniform float nf_view_tolerance;
uniform float nf_view_shadow_reach;
uniform float nf_view_drop; // From the eye to the floor, or 0.
uniform float nf_view_has_sky;
uniform vec3 nf_view_slice_low; // The slice, as a box with no thickness.
uniform vec3 nf_view_slice_high;
uniform vec3 nf_view_slice_normal;

nf_marching nf_view_marching() {
    nf_marching marching = nf_scene_marching();
    marching.low = nf_view_low;
    marching.high = nf_view_high;
    marching.sun = nf_view_sun;
    marching.depth_limit = nf_view_far;
    marching.tolerance = nf_view_tolerance;
    marching.shadow_reach = nf_view_shadow_reach;
    return marching;
}

vec3 nf_view_direction(vec2 screen) {
    return nf_ray_direction(nf_view_forward, nf_view_right, nf_view_up, screen.x, screen.y);
}

// Where a ray meets the slice's plane, and whether that is ahead and within the slice.
bool nf_view_meets_slice(vec3 direction, out vec3 place) {
    float pace = dot(direction, nf_view_slice_normal);
    float depth = dot(nf_view_slice_low - nf_view_origin, nf_view_slice_normal) /
                  (abs(pace) < 1e-6 ? 1e-6 : pace);
    place = nf_view_origin + direction * depth;
    vec3 beyond = place - clamp(place, nf_view_slice_low, nf_view_slice_high);
    return depth > 0.0 && beyond * (1.0 - nf_view_slice_normal) == vec3(0.0);
}

#ifdef NF_PROBE
// On the slice, the field's value. Elsewhere, the depth of the surface, or NF_MISSED.
void main() {
    vec3 direction = nf_view_direction(nf_view_cursor);
    vec3 place;
    if (nf_view_bands > 0.0) {
        bool meets = nf_view_meets_slice(direction, place);
        nf_found = floatBitsToUint(vec4(place, meets ? nf_value_at(place) : NF_MISSED));
        return;
    }
    float depth = nf_trace_depth(nf_view_marching(), nf_view_origin, direction);
    nf_found = floatBitsToUint(vec4(nf_view_origin + direction * depth, depth));
}
#else
void main() {
    vec3 offset = nf_sample_offset(nf_view_sample.x, nf_view_sample.y);
    vec2 pixel = floor(gl_FragCoord.xy) + vec2(offset.x, 1.0 - offset.y);
    vec3 direction = nf_view_direction(2.0 * pixel / nf_view_size - 1.0);

    // The shape is cut off on the near side of the slice, so nothing hides that.
    vec4 slice = vec4(0.0);
    if (nf_view_bands > 0.0) {
        vec3 place;
        bool meets = nf_view_meets_slice(direction, place);
        float value = nf_value_at(place);
        vec3 color = nf_view_debug(place, value);
        slice = meets ? vec4(color, value > 0.0 ? 0.94 : 1.0) : slice;
    }

    nf_marching marching = nf_view_marching();
    vec3 behind = nf_view_has_sky > 0.0
        ? nf_sky_color(dot(direction, marching.up))
        : mix(nf_view_chequer(), nf_view_light(nf_view_background.rgb), nf_view_background.a);
    vec3 color = nf_trace_color(marching, nf_view_origin, direction, behind, nf_view_haze_start,
                                nf_view_drop);
    nf_light = vec4(mix(color, slice.rgb, slice.a), 1.0);
}
#endif

#endif
