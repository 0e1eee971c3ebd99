// Reading a grid, as field/grid.c does.
#include "gpu/group.h"
#include "gpu/volume.h"

NF_INLINE float read_texel(const nf_volume *volume, __global const uchar *texels, int index)
{
    if (volume->bytes == 4)
        return ((__global const float *)texels)[index];
    if (!volume->is_integer)
        return vload_half(index, (__global const half *)texels);
    return volume->bytes == 2 ? ((__global const ushort *)texels)[index] : texels[index];
}

NF_INLINE float read_volume(const nf_volume *volume, __global const uchar *texels, lanes3 place,
                            bool *is_beyond)
{
    const float at[3] = {place.x, place.y, place.z};
    float shares[3], beyond = 0;
    int steps[3], index = 0, stride = 1;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        int last = volume->size[axis] - 1;
        float exact = (at[axis] - volume->first[axis]) / volume->spacing[axis];
        float within = clamp(exact, 0.0f, (float)last);
        int low = min((int)within, max(last - 1, 0));
        float past = fabs(exact - within) * volume->spacing[axis];
        beyond +=
            past * (past + 2 * (exact > 0 ? volume->margins[axis][1] : volume->margins[axis][0]));
        shares[axis] = within - low;
        steps[axis] = last > 0 ? stride : 0;
        index += low * stride;
        stride *= volume->size[axis];
    }
    float rows[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int row = index + (i & 1) * steps[1] + (i >> 1) * steps[2];
        rows[i] = mix(read_texel(volume, texels, row), read_texel(volume, texels, row + steps[0]),
                      shares[0]);
    }
    float texel =
        mix(mix(rows[0], rows[1], shares[1]), mix(rows[2], rows[3], shares[1]), shares[2]);
    float value = volume->offset + volume->scale * texel, outside = fmax(value, 0.0f);
    *is_beyond = beyond > 0;
    return beyond > 0 ? sqrt(outside * outside + beyond) + fmin(value, 0.0f) : value;
}
