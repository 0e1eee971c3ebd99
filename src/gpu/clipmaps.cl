// Cells of the global field.
#include "gpu/level.cl"
#include "portable/clipmap.h"

NF_INLINE nf_piece_on_card find_piece(__global const nf_piece_on_card *pieces, int count, int group)
{
    int low = 0;
    for (int high = count; high - low > 1;) {
        int middle = (low + high) / 2;
        if (pieces[middle].first_group <= group)
            low = middle;
        else
            high = middle;
    }
    return pieces[low];
}

/// A cell's place follows from its indices alone, so an update gives what a new build does.
__kernel void fill_cells(NF_LEVEL_PARAMETERS, __global const nf_piece_on_card *pieces, int count,
                         __global uchar *texels)
{
    nf_piece_on_card piece = find_piece(pieces, count, NF_GROUP_INDEX);
    int3 size = (int3)(piece.size[0], piece.size[1], piece.size[2]);
    int3 cell = cell_in_cubes(size, NF_GROUP_INDEX - piece.first_group);
    if (any(cell >= size))
        return;
    float3 index =
        convert_float3(cell + (int3)(piece.first[0], piece.first[1], piece.first[2])) + 0.5f;
    float3 coarse = fma(index, (float3)piece.coarse, (float3)0);
    float3 fine = fma(index, (float3)piece.coarse, -coarse) + index * piece.fine;
    float distance = nf_distance_in(NF_LEVEL_FROM(coarse, fine), NF_HERE, piece.band).value;
    texels[piece.first_texel + (cell.z * size.y + cell.y) * size.x + cell.x] =
        nf_clipmap_texel(distance, piece.band);
}
