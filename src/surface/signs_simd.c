#include "base/lanes.h"
#include "surface/signs.h"

void NF_KERNEL(nf_pack_signs)(const nf_block *block, float offset, nf_sign_brick *brick)
{
    const uint32_t used = UINT32_MAX >> (NF_SIGN_SIDE - block->size[0]);
    const lanes level = lanes_splat(offset);
    for (int z = 0; z < block->size[2]; z++) {
        uint32_t *rows =
            brick->rows[block->first[2] % NF_SIGN_SIDE + z] + block->first[1] % NF_SIGN_SIDE;
        for (int y = 0; y < block->size[1]; y++) {
            const float *values = nf_block_row(block, y, z);
            uint32_t bits = 0;
            for (int x = 0; x < NF_SIGN_SIDE; x += LANE_COUNT)
                bits |= lanes_bits(lanes_less_equal(lanes_load(values + x), level)) << x;
            rows[y] = bits & used;
        }
    }
}
