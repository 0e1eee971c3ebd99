#include "surface/colors.h"

#include "portable/prelude.h"

#include "portable/shade.h"

/// What is not a number counts as 0.
NF_INLINE lanes gather(const float *values, size_t stride, size_t count)
{
    lanes result = lanes_splat(0);
    for (size_t lane = 0; lane < count; lane++)
        result[lane] = isfinite(values[lane * stride]) ? values[lane * stride] : 0;
    return result;
}

NF_INLINE int_lanes to_byte(lanes part)
{
    return lanes_to_ints(lanes_unit(part) * 255 + 0.5f);
}

bool NF_KERNEL(nf_sample_colors)(const nf_field *field, const nf_point *points, size_t count,
                                 uint32_t *colors, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    float *values = nf_arena_take(scratch, count, 3 * sizeof *values);
    if (!values ||
        (field->attribute && count > 0 &&
         !nf_field_sample_attribute(field, (nf_batch){points, count, values, NULL}, scratch)))
        return false;
    for (size_t i = 0; i < count; i += LANE_COUNT) {
        size_t used = nf_min_size(LANE_COUNT, count - i);
        const float *from = values + 3 * i;
        lanes3 color = nf_plain_color();
        if (field->attribute == NF_ATTRIBUTE_COLOR)
            color = lanes3_make(gather(from, 3, used), gather(from + 1, 3, used),
                                gather(from + 2, 3, used));
        if (field->attribute == NF_ATTRIBUTE_MATERIAL)
            color = nf_material_color(gather(values + i, 1, used));
        int_lanes_store(colors + i, to_byte(color.x) | to_byte(color.y) << 8 |
                                        to_byte(color.z) << 16 | ~0xFFFFFF);
    }
    scratch->top = mark;
    return true;
}
