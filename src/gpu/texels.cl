// Distances to texels, in the order and the format of the grid.
#include "gpu/group.h"
#include "gpu/window.h"

/// A work-item for each NF_GPU_STINT texels.
__kernel void encode(nf_texel_map map, __global const float *distances, __global uchar *texels)
{
    uint count = map.size[0] * map.size[1] * map.size[2];
    NF_EACH_OF_STINT(i, count)
    {
        uint row = i / map.size[0], z = row / map.size[1];
        int from = map.start + (int)(i - row * map.size[0]) * map.steps[0] +
                   (int)(row - z * map.size[1]) * map.steps[1] + (int)z * map.steps[2];
        float value = fma(distances[from], map.gain, map.bias);
        if (map.bytes == 4)
            ((__global float *)texels)[i] = value;
        else if (!map.is_integer)
            vstore_half(clamp(value, -65504.0f, 65504.0f), i, (__global half *)texels);
        else if (map.bytes == 2)
            ((__global ushort *)texels)[i] = clamp(value, 0.0f, 1.0f) * USHRT_MAX + 0.5f;
        else
            texels[i] = clamp(value, 0.0f, 1.0f) * UCHAR_MAX + 0.5f;
    }
}
