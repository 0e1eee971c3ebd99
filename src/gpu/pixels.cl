// What a picture needs besides its rays.
#include "gpu/group.h"
#include "gpu/strip.h"
#include "render/look.h"

__kernel void clear_edges(__global uint *edges)
{
    if (get_global_id(0) == 0)
        edges[0] = 0;
}

NF_INLINE bool differ(uchar4 a, uchar4 b)
{
    return any(abs_diff(a, b) > (uchar4)NF_EDGE_CONTRAST);
}

/// Lists the pixels within the border that differ from a neighbour. A group for each patch.
__kernel void find_edges(nf_strip strip, __global const uchar4 *pixels, __global uint *edges)
{
    __local uint count, start;
    int item = get_local_id(0), width = strip.size[0], across = (width + NF_PATCH - 1) / NF_PATCH;
    int x = NF_GROUP_INDEX % across * NF_PATCH + item % NF_PATCH;
    int y = NF_GROUP_INDEX / across * NF_PATCH + item / NF_PATCH;
    __global const uchar4 *at = pixels + y * width + x;
    bool is_edge = x > 0 && y > 0 && x < width - 1 && y < strip.size[1] - 1 &&
                   (differ(*at, at[-1]) || differ(*at, at[1]) || differ(*at, at[-width]) ||
                    differ(*at, at[width]));
    if (item == 0)
        count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint offset = is_edge ? atomic_inc(&count) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0 && count > 0)
        start = atomic_add(edges, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_edge)
        edges[1 + start + offset] = y * width + x;
}

/// Keeps the first `channels` bytes of each pixel within the border.
__kernel void pack_pixels(nf_strip strip, __global const uchar4 *pixels, int channels,
                          __global uchar *bytes)
{
    uint width = strip.picture[0];
    NF_EACH_OF_STINT(i, width * (strip.size[1] - 2 * strip.border))
    {
        uchar4 pixel =
            pixels[(i / width + strip.border) * strip.size[0] + i % width + strip.border];
        if (channels == 4)
            ((__global uchar4 *)bytes)[i] = pixel;
        else if (channels == 3)
            vstore3(pixel.xyz, i, bytes);
        else
            bytes[i] = pixel.x;
    }
}
