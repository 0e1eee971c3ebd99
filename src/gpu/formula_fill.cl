// A formula at the samples of a window.
#include "gpu/chain.cl"

/// A group for each cell of the finest level. `has_nan` is set if some value is not a number.
__kernel void fill_formula(NF_CHAIN_PARAMETERS, nf_slicing samples, __global const float *positions,
                           nf_cell_level level, float band, __global float *values,
                           __global uint *has_nan)
{
    int cell = NF_GROUP_INDEX, row = cell / level.count[0], item = get_local_id(0);
    int x = cell % level.count[0] * NF_CELL_SAMPLES + item % NF_CELL_SAMPLES;
    int y = row % level.count[1] * NF_CELL_SAMPLES + item / NF_CELL_SAMPLES;
    int z = row / level.count[1] * NF_CELL_SAMPLES;
    if (x >= samples.count[0] || y >= samples.count[1])
        return;
    cell += level.first;
    bool is_past_band = NF_IS_PRUNED && cells[cell].y == 0;
    float across = positions[samples.lows[0] + x], up = positions[samples.lows[1] + y];
#pragma unroll 1
    for (int end = min(z + NF_CELL_SAMPLES, samples.count[2]); z < end; z++) {
        float value = is_past_band ? band
                                   : chain_value(NF_CHAIN_ARGUMENTS, cell, across, up,
                                                 positions[samples.lows[2] + z]);
        if (isnan(value))
            *has_nan = 1;
        values[(z * samples.count[1] + y) * samples.count[0] + x] = clamp_to_band(value, band);
    }
}
