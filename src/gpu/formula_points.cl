// A formula at scattered points. It follows `slope_link`, if NF_HAS_GRADIENTS.
#include "gpu/chain.cl"

/// Gradients have a float for each of the formula's dimensions.
__kernel void sample_formula(NF_CHAIN_PARAMETERS, nf_warp warp, __global const float *points,
                             uint count, float band, int dimension, __global float *distances,
                             __global float *gradients)
{
    uint i = get_global_id(0);
    if (i >= count)
        return;
    float3 at = vload3(i, points);
    int cell = warp_cell(&warp, at.x, at.y, at.z);
#if NF_HAS_GRADIENTS
    dual so_far = dual_of(NAN);
    NF_EACH_ENTRY(entry, cell)
    so_far = slope_link(NF_LINK(entry), (dual)(1, 0, 0, at.x), (dual)(0, 1, 0, at.y),
                        (dual)(0, 0, 1, at.z), so_far);
    distances[i] = clamp_to_band(so_far.w, band);
    if (dimension == 3)
        vstore3(so_far.xyz, i, gradients);
    else
        vstore2(so_far.xy, i, gradients);
#else
    distances[i] = clamp_to_band(chain_value(NF_CHAIN_ARGUMENTS, cell, at.x, at.y, at.z), band);
#endif
}
