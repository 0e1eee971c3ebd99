// The world's templates, reading what level.c sends.
//
// Each work-item measures from a place of its own, which is the sum of two floats. An instance's
// centre is such a sum too, so what is near keeps its precision anywhere in the world.
#include "gpu/group.h"
#include "gpu/level_jobs.h"
#include "portable/prelude.h"

typedef struct nf_record {
    __global const float4 *rows;
    __global const float4 *remainders; ///< What rounding took from each instance's centre.
    __global const float *entries;
    __global const uchar *bricks;
    float3 coarse, fine;
} nf_record;

typedef struct nf_brick_store {
    __global const float *entries; ///< The volume's own: its table, then its clearances.
    __global const uchar *bricks;
    int cells_x, cells_y, cells_z;
} nf_brick_store;

#include "portable/bricks.h"
#include "portable/instance.h"

// These need the two above.
#include "portable/cast.h"
#include "portable/shadows.h"
#include "portable/world.h"

#define NF_LEVEL_PARAMETERS                                                                        \
    __global const float4 *restrict rows, __global const float4 *restrict remainders,              \
        __global const float *restrict entries, __global const uchar *restrict bricks

/// The world, as measured from `coarse` + `fine`.
#define NF_LEVEL_FROM(coarse, fine) ((nf_record){rows, remainders, entries, bricks, coarse, fine})

#define NF_HERE lanes3_splat(0.0f, 0.0f, 0.0f)

/// The work-item's cell in a box of cells, where its group has this one of the cubes that cover it.
NF_INLINE int3 cell_in_cubes(int3 size, int cube)
{
    const int side = NF_GPU_CELL_CUBE;
    int3 cubes = (size + side - 1) / side;
    int row = cube / cubes.x, item = get_local_id(0);
    return (int3)(cube % cubes.x, row % cubes.y, row / cubes.y) * side +
           (int3)(item % side, item / side % side, item / (side * side));
}

NF_INLINE lanes3 as_lanes3(float3 a)
{
    return lanes3_make(a.x, a.y, a.z);
}

NF_INLINE float nf_read_word(nf_record record, int word)
{
    float4 row = record.rows[word >> 2];
    return word & 2 ? word & 1 ? row.w : row.z : word & 1 ? row.y : row.x;
}

NF_INLINE int nf_read_whole(nf_record record, int word)
{
    return (int)nf_read_word(record, word);
}

NF_INLINE nf_record nf_record_after(nf_record record, int rows)
{
    record.rows += rows;
    return record;
}

NF_INLINE lanes3 nf_node_centre(nf_record record)
{
    return as_lanes3(record.rows[0].xyz - record.coarse - record.fine);
}

NF_INLINE lanes3 nf_instance_centre(nf_record record, int instance)
{
    return lanes3_add(nf_node_centre(record), as_lanes3(record.remainders[instance].xyz));
}

NF_INLINE nf_brick_store nf_store_of(nf_record record)
{
    int3 cells = convert_int3((record.rows[7].xyz + 6.5f) * (1.0f / 7.0f));
    return (nf_brick_store){record.entries + nf_read_whole(record, 27), record.bricks, cells.x,
                            cells.y, cells.z};
}

NF_INLINE float nf_read_entry(nf_brick_store store, lanes3 cell)
{
    return store.entries[((int)cell.z * store.cells_y + (int)cell.y) * store.cells_x + (int)cell.x];
}

NF_INLINE nf_cube nf_read_clearances(nf_brick_store store, lanes3 cell)
{
    int row = store.cells_x + 1, slice = row * (store.cells_y + 1);
    int first = store.cells_x * store.cells_y * store.cells_z + (int)cell.z * slice +
                (int)cell.y * row + (int)cell.x;
    __global const float *at = store.entries + first, *back = at + slice;
    return (nf_cube){at[0],   at[1],   at[row],   at[row + 1],
                     back[0], back[1], back[row], back[row + 1]};
}

NF_INLINE nf_cube nf_read_texels(nf_brick_store store, float brick, lanes3 texel)
{
    __global const uchar *at =
        store.bricks + (size_t)(uint)brick * 512 + (uint)((texel.z * 8 + texel.y) * 8 + texel.x);
    return (nf_cube){at[0], at[1], at[8], at[9], at[64], at[65], at[72], at[73]};
}
