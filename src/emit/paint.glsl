// The 2D material of every engine: from distances to a colour. It is in the formula language, and
// material.c binds each argument by its name. Lengths are in the field's units. Colours are not
// multiplied by their alpha.

// Adds a colour that takes up `share` of the pixel.
vec4 beside(vec4 first, vec4 color, float share) {
    float alpha = first.a + color.a * share;
    vec3 rgb = mix(color.rgb, first.rgb, first.a / max(alpha, 1e-6));
    return vec4(rgb, alpha);
}

vec4 under(vec4 top, vec4 color, float cover) {
    return beside(top, color, cover * (1.0 - top.a));
}

// `d` has sharp corners, and `reach` is the true distance. `behind` is that at the shadow's offset.
// `edge` is how much `d` changes across a pixel, and `pixel` is a pixel's size.
vec4 shaded(vec2 p, float d, float reach, float behind, float edge, float pixel, float softness,
            vec4 fill_color,
            bool has_outline, float outline_width, vec4 outline_color,
            bool has_glow, float glow_size, vec4 glow_color,
            bool has_shadow, float shadow_blur, vec2 shadow_offset, vec4 shadow_color,
            bool has_background, vec4 background_color) {
    float filled = fill(d, edge + softness);
    float border = fill(d - outline_width, edge + softness) - filled;
    float fill_alpha = fill_color.a * filled;
    vec4 color = vec4(fill_color.rgb, fill_alpha);
    if (has_outline)
        color = beside(color, outline_color, border);

    // These are the curves of render/shade_simd.c. The glow goes inward too, and a clear fill casts
    // no shadow. An effect of no size fades out, or it would show as a fringe.
    float near = saturate(1.0 - max(reach - outline_width, -reach) / max(glow_size, 1e-20));
    float squared = near * near;
    if (has_glow)
        color = under(color, glow_color, squared * squared * saturate(glow_size / pixel));
    float blur = 0.5 * max(shadow_blur, pixel);
    float dark = shadow(behind - outline_width, blur) - shadow(behind, blur) * (1.0 - fill_color.a);
    if (has_shadow)
        color = under(color, shadow_color,
                      dark * saturate((shadow_blur + length(shadow_offset)) / pixel));
    return has_background ? under(color, background_color, 1.0) : color;
}

vec4 debug(vec2 p, float d, float edge, float band_spacing) {
    return vec4(debug_colors(d, band_spacing, 1.5 * edge), 1.0);
}

vec4 mask(vec2 p, float d) {
    return vec4(vec3(step(d, 0.0)), 1.0);
}
