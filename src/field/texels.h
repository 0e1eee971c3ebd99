// Distances to texels and back.
#ifndef NF_FIELD_TEXELS_H
#define NF_FIELD_TEXELS_H

#include "base/geometry.h"
#include "base/isa.h"

#include <math.h>
#include <nearfield/grid.h>
#include <string.h>

#define NF_LARGEST_HALF 65504.0

static inline bool nf_format_is_integer(nf_format format)
{
    return format == NF_FORMAT_U16 || format == NF_FORMAT_U8;
}

/// The place among a grid's texels of the sample whose indices rise with each axis.
static inline size_t nf_texel_index(const nf_layout *layout, int x, int y, int z)
{
    int row = nf_box_dimension(&layout->bounds) == 2 ? layout->size[1] - 1 - y : y;
    return ((size_t)z * (size_t)layout->size[1] + (size_t)row) * (size_t)layout->size[0] +
           (size_t)x;
}

/// Rows of distances, and where their texels go. Strides are in floats and in bytes.
typedef struct nf_texel_rows {
    const float *distances;
    unsigned char *texels;
    ptrdiff_t distance_stride, texel_stride;
    size_t length;
    int count;
} nf_texel_rows;

/// Stores distances as texels, rounded to nearest and clamped to the format's range.
/// Reads up to a vector past each row.
NF_DECLARE_KERNEL(void, nf_encode_texels, const nf_encoding *encoding, const nf_texel_rows *rows);

/// Without branches, so that a loop of them makes vectors.
static inline float nf_half_to_float(uint16_t half)
{
    uint32_t size = half & 0x7FFFu, subnormal;
    memcpy(&subnormal, &(float){(float)(int32_t)size * 0x1p-24f}, sizeof subnormal);
    uint32_t normal = (size << 13) + (size >= 31u << 10 ? (255u - 31) << 23 : (127u - 15) << 23);
    uint32_t is_normal = 0u - (size >= 1u << 10);
    uint32_t bits = (normal & is_normal) | (subnormal & ~is_normal) | (half & 0x8000u) << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// What a GPU reads from a texel: the float, or the integer over its largest value.
static inline double nf_texel_value(nf_format format, const void *texels, size_t index)
{
    switch (format) {
    case NF_FORMAT_F16:
        return nf_half_to_float(((const uint16_t *)texels)[index]);
    case NF_FORMAT_U16:
        return ((const uint16_t *)texels)[index] * (1.0 / UINT16_MAX);
    case NF_FORMAT_U8:
        return ((const uint8_t *)texels)[index] * (1.0 / UINT8_MAX);
    default:
        return ((const float *)texels)[index];
    }
}

#endif
