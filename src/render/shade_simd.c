// The 2D styles. They follow the effects in library/effects.glsl, with sizes in pixels.
#include "render/light.h"
#include "render/shade.h"

/// Half the width of the debug style's red line, in pixels.
#define SURFACE_LINE 1.5f

float NF_KERNEL(nf_scale_tile)(float *values, int width, int height, float scale, float limit)
{
    lanes most = lanes_splat(limit), steepest = lanes_splat(0);
    for (float *at = values; at < values + (size_t)height * NF_TILE_STRIDE; at += LANE_COUNT) {
        lanes value = lanes_load(at) * scale;
        lanes_store(at, lanes_max(lanes_select(lanes_less(value, most), value, most), -most));
    }
    for (int y = 0; y + 1 < height; y++) {
        for (int x = 0; x + 1 < width; x += LANE_COUNT) {
            const float *at = values + (size_t)y * NF_TILE_STRIDE + x;
            lanes value = lanes_load(at);
            lanes step = lanes_max(lanes_abs(lanes_load(at + 1) - value),
                                   lanes_abs(lanes_load(at + NF_TILE_STRIDE) - value));
            lanes column = lanes_count(x + 1);
            lane_mask counts = lanes_less(column, lanes_splat((float)width));
            steepest = lanes_max(steepest, lanes_select(counts, step, steepest));
        }
    }
    return lanes_greatest(steepest);
}

/// The greater of the steps to each side, which unlike their mean is right on a thin line too.
NF_INLINE lanes step_along(const float *at, int stride)
{
    lanes value = lanes_load(at);
    return lanes_max(lanes_abs(lanes_load(at + stride) - value),
                     lanes_abs(lanes_load(at - stride) - value));
}

/// The pixels that it takes for the value to change by 1: more or less than one where the field is
/// no true distance.
NF_INLINE lanes pixels_per_unit(const float *at)
{
    lanes x = step_along(at, 1), y = step_along(at, NF_TILE_STRIDE);
    return 1 / lanes_sqrt(x * x + y * y + 1e-30f);
}

/// The share of a pixel that is below `level`. A flat stretch at that level counts as below it:
/// some formulas are 0 all over their inside.
///
/// Where the values turn round within the pixel, a second edge follows the first: the far side of a
/// thin line, or of a thin gap. Counting it gives those their true weight, and hides the seam where
/// two shapes only touch.
NF_INLINE lanes coverage(const float *at, float level)
{
    lanes x = step_along(at, 1), y = step_along(at, NF_TILE_STRIDE), step = lanes_max(x, y);
    lane_mask upright = lanes_less(x, y);
    lanes before = lanes_select(upright, lanes_load(at - NF_TILE_STRIDE), lanes_load(at - 1));
    lanes after = lanes_select(upright, lanes_load(at + NF_TILE_STRIDE), lanes_load(at + 1));
    lanes scale = pixels_per_unit(at);
    lanes near = (lanes_load(at) - level - 1e-15f) * scale;
    lanes line_end = (step - (lanes_min(before, after) - level - 1e-15f)) * scale;
    lanes gap_end = (step + (lanes_max(before, after) - level)) * scale;
    return lanes_unit(lanes_unit(0.5f - near) - lanes_unit(0.5f - line_end) +
                      lanes_unit(0.5f - gap_end));
}

/// From 1 to 0 over `width`, around a distance of 0.
NF_INLINE lanes soft_coverage(lanes distance, float width)
{
    lanes share = lanes_unit(0.5f - distance * (1 / width));
    return share * share * (3 - 2 * share);
}

NF_INLINE light_lanes cast_shadow(const nf_shading *paint, lanes distance)
{
    lanes whole = soft_coverage(distance - paint->outline, paint->shadow);
    lanes let_through = soft_coverage(distance, paint->shadow) * (1 - paint->fill.parts[3]);
    return light_scale(light_splat(paint->shadow_color), whole - let_through);
}

/// It falls like exp(-4 x), but ends at its reach. It goes inward too, to show through a clear
/// fill.
NF_INLINE light_lanes cast_glow(const nf_shading *paint, lanes distance)
{
    lanes away = lanes_max(distance - paint->outline, -distance);
    lanes near = lanes_unit(1 - away * (1 / paint->glow));
    lanes squared = near * near;
    return light_scale(light_splat(paint->glow_color), squared * squared);
}

NF_INLINE light_lanes shade(const nf_shading *paint, const nf_tile *tile, int at)
{
    light_lanes below = light_splat(paint->background);
    if (paint->shadow > 0)
        below = light_over(cast_shadow(paint, lanes_load(tile->shadow + at)), below);
    if (paint->glow > 0)
        below = light_over(cast_glow(paint, lanes_load(tile->glow + at)), below);

    light_lanes shape = light_splat(paint->fill);
    if (tile->colors) {
        const float *red = tile->colors + at, *green = red + NF_TILE_VALUES;
        shape.color =
            lanes3_make(lanes_load(red), lanes_load(green), lanes_load(green + NF_TILE_VALUES));
        shape.color = lanes3_scale(shape.color, shape.alpha);
    }
    lanes filled = coverage(tile->edge + at, 0);
    shape = light_scale(shape, filled);
    if (paint->outline > 0) {
        // The two share a pixel side by side. One over the other would leave a seam.
        lanes border = lanes_positive(coverage(tile->edge + at, paint->outline) - filled);
        shape = light_add(shape, light_scale(light_splat(paint->outline_color), border));
    }
    return light_over(shape, below);
}

NF_INLINE int_lanes shade_debug(const nf_shading *paint, const float *at)
{
    lanes distance = lanes_load(at), scale = pixels_per_unit(at);
    lanes bands = lanes_min(lanes_abs(distance) * (1 / paint->band_spacing), lanes_splat(1e6f));
    lanes nearest = lanes_from_ints(lanes_to_ints(bands + 0.5f));
    lanes wave =
        2 * soft_coverage(lanes_abs(bands - nearest) - 0.25f, 0.5f) - 1; // Nearly a cosine.
    wave *= lanes_unit(paint->band_spacing * scale * 0.5f - 1); // Bands that crowd would shimmer.
    lanes3 side = lanes3_select(lanes_less(lanes_splat(0), distance),
                                lanes3_splat(0.15f, 0.35f, 0.9f), lanes3_splat(0.15f, 0.75f, 0.3f));
    lanes line = lanes_unit(1.5f - lanes_abs(distance) * scale * (1 / SURFACE_LINE));
    lanes3 color = lanes3_add(lanes3_scale(side, (0.8f + 0.2f * wave) * (1 - line)),
                              lanes3_scale(lanes3_splat(1, 0.1f, 0.1f), line));
    return srgb_to_pixels(color, lanes_splat(1));
}

NF_INLINE int_lanes shade_mask(const float *at)
{
    return int_lanes_select(lanes_less(lanes_load(at), lanes_splat(0)), int_lanes_splat(-1),
                            int_lanes_splat(0));
}

void NF_KERNEL(nf_shade_row)(const nf_shading *shading, const nf_tile *tile, int first, int count,
                             uint32_t *pixels)
{
    const nf_shading paint = *shading; // A copy, which no store can change.
    for (int x = 0; x < count; x += LANE_COUNT) {
        const float *edge = tile->edge + first + x;
        if (paint.style == NF_STYLE_MASK)
            int_lanes_store(pixels + x, shade_mask(edge));
        else if (paint.style == NF_STYLE_DEBUG)
            int_lanes_store(pixels + x, shade_debug(&paint, edge));
        else
            int_lanes_store(pixels + x, light_to_pixels(shade(&paint, tile, first + x)));
    }
}
