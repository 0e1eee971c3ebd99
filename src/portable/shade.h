// Sun and sky: from what a ray found to its colour. Colours are in linear light unless they say.

/// What a ray found.
NF_STRUCT(nf_seen)
{
    lanes depth; ///< NF_MISSED if nothing.
    lanes3 normal;
    lanes3 color;   ///< The surface's own, in sRGB.
    lanes sunlit;   ///< The share of the sun that it sees, before easing. It may be below 0.
    lanes openness; ///< The share of the sky.
};

#define NF_MISSED 1e38f

/// In sRGB, for a field without colours.
NF_INLINE lanes3 nf_plain_color(NF_NOTHING)
{
    return lanes3_splat(0.87f, 0.68f, 0.5f);
}

NF_INLINE lanes nf_hue_part(lanes hue)
{
    return 0.36f + 0.54f * lanes_ease(lanes_abs(hue - lanes_floor(hue) - 0.5f) * 4.5f - 0.6f);
}

/// In sRGB. Material 0 is grey, and whole numbers that are near each other get hues far apart.
NF_INLINE lanes3 nf_material_color(lanes material)
{
    lanes hue = material * 0.618034f + 0.42f;
    lanes3 color =
        lanes3_make(nf_hue_part(hue), nf_hue_part(hue + 0.666667f), nf_hue_part(hue + 0.333333f));
    return lanes3_select(lanes_less(lanes_abs(material), lanes_splat(1e-6f)),
                         lanes3_splat(0.75f, 0.75f, 0.76f), color);
}

/// What lies behind everything. `rise` is the ray's direction along up.
NF_INLINE lanes3 nf_sky_color(lanes rise)
{
    lanes3 horizon = lanes3_splat(0.74f, 0.81f, 0.9f);
    lanes3 below = lanes3_mix(horizon, lanes3_splat(0.85f, 0.84f, 0.82f), lanes_ease(rise * -1.4f));
    return lanes3_mix(below, lanes3_splat(0.22f, 0.42f, 0.82f), lanes_ease(rise * 1.4f));
}

/// Leaves values below 0.6 alone, and bends the rest towards 1 so that highlights keep their form.
NF_INLINE lanes nf_tone(lanes value)
{
    lanes excess = lanes_positive(value - 0.6f);
    return value - excess + 0.4f * excess / (0.4f + excess);
}

NF_INLINE lanes3 nf_lit_color(nf_seen hit, lanes3 direction, lanes3 sun, lanes3 up)
{
    lanes openness = lanes_unit(hit.openness);
    lanes facing = lanes3_dot(hit.normal, sun);
    lanes direct = lanes_positive(facing) * lanes_ease(hit.sunlit);
    lanes skyward = 0.5f + 0.5f * lanes3_dot(hit.normal, up);
    lanes3 ambient =
        lanes3_mix(lanes3_splat(0.2f, 0.17f, 0.14f), lanes3_splat(0.3f, 0.37f, 0.5f), skyward);
    // Sunlight that comes back from the surroundings gives form to the shaded side.
    ambient = lanes3_along(ambient, lanes3_splat(0.12f, 0.1f, 0.08f), lanes_positive(-facing));
    lanes3 sunlight = lanes3_splat(1.1f, 0.98f, 0.8f);
    lanes3 arriving = lanes3_along(lanes3_scale(ambient, openness), sunlight, direct);
    lanes3 color = lanes3_multiply(lanes3_from_srgb(hit.color), arriving);

    lanes3 halfway = lanes3_normalize(lanes3_subtract(sun, direction));
    lanes gloss = lanes_positive(lanes3_dot(hit.normal, halfway));
    for (int i = 0; i < 6; i++) {
        gloss = lanes_positive(gloss * gloss - 1e-6f); // Subnormal numbers would be slow.
    }
    color = lanes3_along(color, sunlight, 0.3f * gloss * direct);
    lanes rim = lanes_unit(1.0f + lanes3_dot(hit.normal, direction));
    lanes sheen = (0.015f + 0.25f * rim * rim * rim * rim) * openness * skyward;
    color = lanes3_along(color, lanes3_splat(0.6f, 0.72f, 0.9f), sheen);
    return lanes3_make(nf_tone(color.x), nf_tone(color.y), nf_tone(color.z));
}

/// How much of the background a hit covers: all of it up to `haze_start`, and none at the limit.
NF_INLINE lanes nf_haze_cover(lanes depth, float haze_start, float depth_limit)
{
    lanes thin = lanes_unit((depth_limit - depth) / (depth_limit - haze_start));
    return thin * thin;
}

/// The depth at which a ray meets the floor, which is `drop` below its origin, or NF_MISSED.
NF_INLINE lanes nf_floor_depth(lanes drop, lanes rise)
{
    lanes fall = lanes_max(-rise, lanes_splat(1e-4f));
    lane_mask meets =
        lanes_both(lanes_less(lanes_splat(1e-4f), fall), lanes_less(lanes_splat(0.0f), drop));
    return lanes_select(meets, drop / fall, lanes_splat(NF_MISSED));
}

/// The floor is clear but for its shade, which is this colour and covers this much.
NF_INLINE lanes3 nf_floor_color(NF_NOTHING)
{
    return lanes3_splat(0.0f, 0.001f, 0.004f);
}

NF_INLINE lanes nf_floor_cover(nf_seen hit)
{
    return 1.0f - (0.45f + 0.55f * lanes_ease(hit.sunlit)) * lanes_unit(hit.openness);
}
