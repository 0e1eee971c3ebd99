// Running the links of a cell's list. It follows `run_link`.
#include "gpu/cells.h"
#include "gpu/group.h"

#define NF_CHAIN_PARAMETERS                                                                        \
    __global const float4 *constants, __global const uint *pool, __global const uint2 *cells
#define NF_CHAIN_ARGUMENTS constants, pool, cells

/// Steps `entry` through a cell's list. A chain of one link has no cells.
#if NF_IS_PRUNED
#define NF_EACH_ENTRY(entry, cell)                                                                 \
    for (uint2 rest = cells[cell]; rest.y > 0; rest += (uint2)(1, -1))                             \
        for (uint entry = pool[rest.x], once = 1; once; once = 0)
#else
#define NF_EACH_ENTRY(entry, cell) for (uint entry = 0, once = 1; once; once = 0)
#endif

/// The first arguments of a printed function.
#define NF_LINK(entry) (entry) & ((1 << NF_KIND_BITS) - 1), constants + ((entry) >> NF_KIND_BITS)

NF_INLINE float chain_value(NF_CHAIN_PARAMETERS, int cell, float x, float y, float z)
{
    float so_far = NAN;
    NF_EACH_ENTRY(entry, cell)
    so_far = run_link(NF_LINK(entry), x, y, z, so_far);
    return so_far;
}

NF_INLINE int warp_slice(const nf_warp *warp, int axis, float coordinate)
{
    float t = clamp(fma(coordinate, warp->scale[axis], warp->shift[axis]), -512.0f, 512.0f);
    float middle = 0.5f * warp->count[axis];
    return min((int)fma(t * rsqrt(fma(t, t, 1.0f)), middle, middle), warp->count[axis] - 1);
}

NF_INLINE int warp_cell(const nf_warp *warp, float x, float y, float z)
{
    int row = warp_slice(warp, 2, z) * warp->count[1] + warp_slice(warp, 1, y);
    return warp->first + row * warp->count[0] + warp_slice(warp, 0, x);
}

/// Keeps NaN.
NF_INLINE float clamp_to_band(float value, float band)
{
    return fabs(value) > band ? copysign(band, value) : value;
}
