// A sparse volume at points and over blocks.
#include "field/bricks_lanes.h"

/// In voxels. Points further off are taken to be here, which keeps their squares within a float.
#define FURTHEST 1e18

NF_INLINE float lattice_coordinate(const nf_bricks *volume, double from_origin)
{
    return (float)nf_clamp(from_origin * (1 / volume->info.voxel), -FURTHEST, FURTHEST);
}

void NF_KERNEL(nf_bricks_sample)(const nf_bricks *volume, nf_batch batch)
{
    float voxel = (float)volume->info.voxel;
    for (size_t first = 0; first < batch.count; first += LANE_COUNT) {
        size_t count = nf_min_size(LANE_COUNT, batch.count - first);
        float along[3][LANE_COUNT] = {0};
        for (size_t i = 0; i < count; i++)
            for (int axis = 0; axis < 3; axis++)
                along[axis][i] = lattice_coordinate(volume, batch.points[first + i].at[axis] -
                                                                volume->origin.at[axis]);
        lanes3 at = lanes3_load(along, 0);
        nf_reading found = nf_look_up(nf_lattice_of(volume), at);
        lanes distances = voxel * found.value;
        lanes3 slope = found.slope;
        memcpy(batch.distances + first, &distances, count * sizeof(float));
        for (size_t i = 0; batch.gradients && i < count; i++)
            memcpy(batch.gradients + 3 * (first + i), (float[]){slope.x[i], slope.y[i], slope.z[i]},
                   3 * sizeof(float));
    }
}

static float block_coordinate(const nf_bricks *volume, const nf_block *block, int axis, int index)
{
    return lattice_coordinate(volume,
                              nf_layout_position(block->layout, axis, block->first[axis] + index,
                                                 volume->origin.at[axis]));
}

void NF_KERNEL(nf_bricks_fill)(const nf_bricks *volume, const nf_block *block)
{
    float along_x[NF_BLOCK_LENGTH] = {0};
    for (int x = 0; x < block->size[0]; x++)
        along_x[x] = block_coordinate(volume, block, 0, x);
    for (int z = 0; z < block->size[2]; z++) {
        for (int y = 0; y < block->size[1]; y++) {
            lanes3 at = lanes3_splat(0, block_coordinate(volume, block, 1, y),
                                     block_coordinate(volume, block, 2, z));
            for (int x = 0; x < block->size[0]; x += LANE_COUNT) {
                at.x = lanes_load(along_x + x);
                lanes distances =
                    nf_look_up(nf_lattice_of(volume), at).value * (float)volume->info.voxel;
                memcpy(nf_block_row(block, y, z) + x, &distances,
                       (size_t)nf_min_int(LANE_COUNT, block->size[0] - x) * sizeof(float));
            }
        }
    }
}
