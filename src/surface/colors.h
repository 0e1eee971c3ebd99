// A field's attribute as colours.
#ifndef NF_SURFACE_COLORS_H
#define NF_SURFACE_COLORS_H

#include "base/isa.h"
#include "field/field.h"

/// Writes sRGB for each point, with red in the lowest byte and 255 in the highest. A material, or a
/// field without an attribute, gets the colour that pictures give it. `colors` is from an arena.
NF_DECLARE_KERNEL(bool, nf_sample_colors, const nf_field *field, const nf_point *points,
                  size_t count, uint32_t *colors, nf_arena *scratch);

static inline int nf_color_part(uint32_t color, int part)
{
    return (int)(color >> 8 * part & 0xFF);
}

/// Starts as zeros.
typedef struct nf_color_sum {
    uint32_t parts[3], count;
} nf_color_sum;

static inline void nf_color_add(nf_color_sum *sum, uint32_t color)
{
    for (int part = 0; part < 3; part++)
        sum->parts[part] += (uint32_t)nf_color_part(color, part);
    sum->count++;
}

static inline uint32_t nf_color_mean(const nf_color_sum *sum)
{
    uint32_t color = 0xFF000000;
    for (int part = 0; sum->count > 0 && part < 3; part++)
        color |= (sum->parts[part] + sum->count / 2) / sum->count << 8 * part;
    return color;
}

/// Whether nobody could tell the two apart.
static inline bool nf_colors_alike(uint32_t a, uint32_t b)
{
    for (int part = 0; a != b && part < 3; part++) {
        int gap = nf_color_part(a, part) - nf_color_part(b, part);
        if (gap < -2 || gap > 2)
            return false;
    }
    return true;
}

#endif
