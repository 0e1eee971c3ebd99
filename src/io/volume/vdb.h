// OpenVDB level sets, in file version 224. The layout follows OpenVDB's io/ and tree/ sources and
// JangaFX's "VDB: a deep dive".
//
// The tree has upper nodes of 32³ entries, lower nodes of 16³ and leaves of 8³ voxels. In each, z
// runs fastest. A voxel is active within the band. All else holds plus or minus the band, chosen by
// a mask. The file has every node's masks first, and then every leaf's values in the same order.
#ifndef NF_IO_VDB_H
#define NF_IO_VDB_H

#include "io/volume/volume.h"

#define VDB_MAGIC " BDV\0\0\0\0"
#define VDB_TREE_TYPE "Tree_float_5_4_3"
#define VDB_SIZE_KEY "nearfield_size" ///< A VDB has no size, so ours is kept in its metadata.

enum {
    VDB_VERSION = 224,
    VDB_UUID_BYTES = 36,
    VDB_COMPRESS_ACTIVE_MASK = 2, ///< Only active values are stored.
    VDB_MASK_PICKS_SIGN = 3,      ///< A mask follows, set for the inactive values that are outside.
    VDB_MAP_VECTORS = 6,
};

/// Entries along a side.
enum { VDB_LEAF = 8, VDB_LOWER = 16, VDB_UPPER = 32 };

/// Voxels along a side.
enum { VDB_LOWER_SPAN = VDB_LEAF * VDB_LOWER, VDB_UPPER_SPAN = VDB_LOWER_SPAN * VDB_UPPER };

enum {
    VDB_LEAF_ENTRIES = VDB_LEAF * VDB_LEAF * VDB_LEAF,
    VDB_LOWER_ENTRIES = VDB_LOWER * VDB_LOWER * VDB_LOWER,
    VDB_UPPER_ENTRIES = VDB_UPPER * VDB_UPPER * VDB_UPPER,
};

typedef struct vdb_place {
    int at[3];
} vdb_place;

/// Where an entry starts, in a node at `origin` with `side` entries of `step` each along a side.
static inline vdb_place vdb_entry_place(vdb_place origin, int entry, int side, int step)
{
    return (vdb_place){{origin.at[0] + entry / side / side * step,
                        origin.at[1] + entry / side % side * step,
                        origin.at[2] + entry % side * step}};
}

static inline bool vdb_is_within(vdb_place voxel, const int size[3])
{
    return voxel.at[0] < size[0] && voxel.at[1] < size[1] && voxel.at[2] < size[2];
}

static inline bool vdb_bit(const uint8_t *mask, int entry)
{
    return mask[entry / 8] >> entry % 8 & 1;
}

static inline void vdb_set_bit(uint8_t *mask, int entry, bool value)
{
    mask[entry / 8] |= (uint8_t)(value << entry % 8);
}

bool nf_vdb_read(nf_volume_reader *reader, nf_error *error);

#endif
