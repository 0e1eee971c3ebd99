#include "field/texels.h"

#include "base/lanes.h"

typedef uint16_t u16_lanes __attribute__((vector_size(2 * LANE_COUNT)));
typedef uint8_t u8_lanes __attribute__((vector_size(LANE_COUNT)));

NF_INLINE int_lanes quantise(lanes value, float largest)
{
    lanes clamped = lanes_min(lanes_positive(value), lanes_splat(1));
    return lanes_to_ints(clamped * largest + 0.5f);
}

NF_INLINE void store_texels(nf_format format, lanes value, void *to)
{
    if (format == NF_FORMAT_F16) {
        lanes largest = lanes_splat((float)NF_LARGEST_HALF);
        lanes_store_half(to, lanes_max(lanes_min(value, largest), -largest));
    } else if (format == NF_FORMAT_U16) {
        u16_lanes packed = __builtin_convertvector(quantise(value, UINT16_MAX), u16_lanes);
        memcpy(to, &packed, sizeof packed);
    } else if (format == NF_FORMAT_U8) {
        u8_lanes packed = __builtin_convertvector(quantise(value, UINT8_MAX), u8_lanes);
        memcpy(to, &packed, sizeof packed);
    } else {
        memcpy(to, &value, sizeof value);
    }
}

NF_INLINE void encode_rows(nf_format format, size_t bytes, const nf_encoding *encoding,
                           nf_texel_rows rows)
{
    float gain = (float)(1 / encoding->scale);
    float bias = (float)(-encoding->offset / encoding->scale);
    for (int row = 0; row < rows.count; row++) {
        const float *distances = rows.distances + row * rows.distance_stride;
        unsigned char *to = rows.texels + row * rows.texel_stride;
        size_t i = 0;
        for (; i + LANE_COUNT <= rows.length; i += LANE_COUNT)
            store_texels(format, lanes_load(distances + i) * gain + bias, to + i * bytes);
        if (i < rows.length) {
            unsigned char last[sizeof(lanes)];
            lane_mask used = lanes_mask(lanes_first_bits(rows.length - i));
            lanes rest = lanes_select(used, lanes_load(distances + i), lanes_splat(0));
            store_texels(format, rest * gain + bias, last);
            memcpy(to + i * bytes, last, (rows.length - i) * bytes);
        }
    }
}

void NF_KERNEL(nf_encode_texels)(const nf_encoding *encoding, const nf_texel_rows *rows)
{
    if (encoding->format == NF_FORMAT_F16)
        encode_rows(NF_FORMAT_F16, sizeof(uint16_t), encoding, *rows);
    else if (encoding->format == NF_FORMAT_U16)
        encode_rows(NF_FORMAT_U16, sizeof(uint16_t), encoding, *rows);
    else if (encoding->format == NF_FORMAT_U8)
        encode_rows(NF_FORMAT_U8, sizeof(uint8_t), encoding, *rows);
    else
        encode_rows(NF_FORMAT_F32, sizeof(float), encoding, *rows);
}
