// A formula as a scene. It follows `run_attribute`, if NF_ATTRIBUTE_WIDTH is not 0.
#include "gpu/chain.cl"
#include "render/findings.h"

typedef struct scene {
    __global const float4 *constants;
    __global const uint *pool;
    __global const uint2 *cells;
    nf_warp warp;
    uint attribute_start;
} scene;

#define NF_SCENE_INPUTS NF_CHAIN_PARAMETERS, nf_warp warp, uint attribute_start
#define NF_SCENE_OF_INPUTS                                                                         \
    {                                                                                              \
        NF_CHAIN_ARGUMENTS, warp, attribute_start                                                  \
    }

NF_VALUE_LINKAGE float value_in_cell(NF_CHAIN_PARAMETERS, int cell, float x, float y, float z)
{
    return chain_value(NF_CHAIN_ARGUMENTS, cell, x, y, z);
}

NF_INLINE float scene_value(scene *from, lanes3 at, nf_purpose purpose)
{
    int cell = NF_IS_PRUNED ? warp_cell(&from->warp, at.x, at.y, at.z) : 0;
    return value_in_cell(from->constants, from->pool, from->cells, cell, at.x, at.y, at.z);
}

NF_INLINE lanes3 scene_color(scene *from, lanes3 at, lanes3 otherwise)
{
#if NF_ATTRIBUTE_WIDTH > 0
    float3 found = run_attribute(0, from->constants + from->attribute_start, at.x, at.y, at.z, 0);
    lanes3 color = NF_ATTRIBUTE_WIDTH == 3 ? lanes3_make(found.x, found.y, found.z)
                                           : nf_material_color(found.x);
    return lanes3_max(color, lanes3_splat(0, 0, 0)); // Also for NaN.
#else
    return otherwise;
#endif
}

#include "gpu/picture.cl"
