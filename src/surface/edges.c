// Listing the edges of a block that have one end inside and one outside.
#include "surface/crossings.h"

/// Edges are sorted by their tile of 4 cells a side, along a Z-order curve.
enum { TILE_SIDE = 4, TILES = 512 };

/// A bit for each crossed edge that starts in a row and runs along `axis`.
static uint64_t crossed_in_row(const nf_cell_block *block, int axis, int y, int z)
{
    uint64_t row = block->rows[z][y];
    if (axis == 0)
        return (row ^ row >> 1) & UINT32_MAX;
    if (axis == 1)
        return y < NF_SIGN_SIDE ? row ^ block->rows[z][y + 1] : 0;
    return z < NF_SIGN_SIDE && block->dimension == 3 ? row ^ block->rows[z + 1][y] : 0;
}

/// One coordinate's share of a tile's number.
static int spread(int coordinate)
{
    static const uint8_t shares[] = {0, 1, 8, 9, 64, 65, 72, 73, 73};
    return shares[coordinate / TILE_SIDE];
}

/// Advances each tile's place past its edges, which are written there unless `items` is NULL.
static inline void visit_edges(const nf_cell_block *block, uint32_t places[TILES],
                               nf_crossing *items)
{
    for (int z = 0; z < (block->dimension == 3 ? NF_BLOCK_SAMPLES : 1); z++) {
        for (int y = 0; y < NF_BLOCK_SAMPLES; y++) {
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                for (uint64_t bits = crossed_in_row(block, axis, y, z); bits; bits &= bits - 1) {
                    int x = __builtin_ctzll(bits);
                    uint32_t place = places[spread(x) + 2 * spread(y) + 4 * spread(z)]++;
                    if (items)
                        items[place] = (nf_crossing){.start = {(uint8_t)x, (uint8_t)y, (uint8_t)z},
                                                     .axis = (uint8_t)axis,
                                                     .rises = block->rows[z][y] >> x & 1};
                }
            }
        }
    }
}

bool nf_list_crossings(const nf_cell_block *block, nf_crossings *found, nf_arena *scratch)
{
    uint32_t places[TILES] = {0}, total = 0;
    visit_edges(block, places, NULL);
    for (int tile = 0; tile < TILES; tile++) {
        total += places[tile];
        places[tile] = total - places[tile];
    }
    *found = (nf_crossings){nf_arena_take(scratch, total, sizeof(nf_crossing)), total};
    if (found->items && total > 0)
        visit_edges(block, places, found->items);
    return found->items != NULL;
}
