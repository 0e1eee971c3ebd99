// portable/bricks.h on the processor, a point in each lane: one gather from the table, and four for
// each cube.
#ifndef NF_FIELD_BRICKS_LANES_H
#define NF_FIELD_BRICKS_LANES_H

#include "base/lanes_gather.h"
#include "field/bricks.h"
#include "portable/prelude.h"

typedef const nf_bricks *nf_brick_store;

#include "portable/bricks.h"

NF_INLINE lanes lanes_from_byte(int_lanes a, int byte)
{
    return lanes_from_ints(a >> 8 * byte & UINT8_MAX);
}

/// Of an item in an array with rows and slices of these sizes.
NF_INLINE int_lanes nf_item_index(lanes3 item, int row, int slice)
{
    return lanes_to_ints(item.z) * slice + lanes_to_ints(item.y) * row + lanes_to_ints(item.x);
}

NF_INLINE lanes nf_read_entry(nf_brick_store store, lanes3 cell)
{
    const int *cells = store->info.cells;
    int_lanes index = nf_item_index(cell, cells[0], cells[0] * cells[1]);
    return lanes_from_ints(int_lanes_gather(store->arrays.table, index * (int)sizeof(int32_t)));
}

NF_INLINE nf_cube nf_read_texels(nf_brick_store store, lanes brick, lanes3 texel)
{
    lanes offset = (texel.z * NF_BRICK_SIDE + texel.y) * NF_BRICK_SIDE + texel.x;
    int_lanes first = lanes_to_ints(brick) * NF_BRICK_BYTES + lanes_to_ints(offset);
    // A volume's texels are padded to the next cache line, which covers what is read past them.
    int_lanes front = int_lanes_gather_squares(store->arrays.texels, first);
    int_lanes back =
        int_lanes_gather_squares(store->arrays.texels + NF_BRICK_BYTES / NF_BRICK_SIDE, first);
    return (nf_cube){lanes_from_byte(front, 0), lanes_from_byte(front, 1),
                     lanes_from_byte(front, 2), lanes_from_byte(front, 3),
                     lanes_from_byte(back, 0),  lanes_from_byte(back, 1),
                     lanes_from_byte(back, 2),  lanes_from_byte(back, 3)};
}

NF_INLINE nf_cube nf_read_clearances(nf_brick_store store, lanes3 cell)
{
    int row = store->info.cells[0] + 1, slice = row * (store->info.cells[1] + 1);
    int_lanes first = nf_item_index(cell, row, slice) * (int)sizeof(int16_t);
    lanes low[4], high[4];
    for (int i = 0; i < 4; i++) {
        int_lanes pair =
            int_lanes_gather(store->arrays.clearances + (i / 2 * slice + i % 2 * row), first);
        low[i] = lanes_from_ints(((pair & UINT16_MAX) ^ 0x8000) - 0x8000);
        high[i] = lanes_from_ints(pair >> 16);
    }
    return (nf_cube){low[0], high[0], low[1], high[1], low[2], high[2], low[3], high[3]};
}

NF_INLINE nf_lattice nf_lattice_of(const nf_bricks *volume)
{
    return (nf_lattice){volume, lanes3_splat(volume->last[0], volume->last[1], volume->last[2]),
                        volume->info.band, volume->info.margin};
}

#endif
