// A world at the samples of a window.
#include "gpu/level.cl"
#include "gpu/window.h"

/// A search is quick only with a low limit, so that rises until something is within it.
__kernel void fill_level(NF_LEVEL_PARAMETERS, float3 coarse, float3 fine, float3 spacing,
                         float band, nf_window_on_card window, __global float *values)
{
    int3 size = vload3(0, window.size), cell = cell_in_cubes(size, NF_GROUP_INDEX);
    if (any(cell >= size))
        return;
    float3 offset = convert_float3(cell + vload3(0, window.first)) * spacing;
    nf_record world = NF_LEVEL_FROM(coarse, fine + offset);
    float limit = fmax(spacing.x, 1e-18f), value;
    do {
        limit = fmin(2 * limit, band);
        value = nf_distance_in(world, NF_HERE, limit).value;
    } while (value >= limit && limit < band);
    values[(cell.z * size.y + cell.y) * size.x + cell.x] = value;
}
