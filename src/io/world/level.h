// An asset seen as a level: its distinct shapes, and the nodes that place them.
#ifndef NF_IO_LEVEL_H
#define NF_IO_LEVEL_H

#include "base/xxh64.h"
#include "io/mesh/asset.h"

/// A 128-bit hash that stands for all that was added to it. Starts as NF_EMPTY_KEY.
typedef struct nf_key {
    uint64_t words[2];
} nf_key;

#define NF_EMPTY_KEY ((nf_key){{0, 1}})

static inline void nf_key_add(nf_key *key, const void *bytes, size_t size)
{
    for (int i = 0; i < 2; i++)
        key->words[i] = nf_xxh64(bytes, size, key->words[i]);
}

/// For qsort and bsearch, on items that start with a key.
static inline int nf_key_compare(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(nf_key));
}

/// All that one node holds. Nodes share it if their triangles and cut-outs are the same.
typedef struct nf_level_shape {
    nf_key key;
    nf_model_part part; ///< Its first node's.
    const char *name;
    size_t triangles;
    bool is_painted; ///< Some material may cut it out.
    nf_box bounds;
    double area;   ///< In its own units, as the bounds are.
    double scale;  ///< The most that any node lengthens an axis along which it has some size.
    double length; ///< The longest that a side of its box gets in the level.
} nf_level_shape;

typedef struct nf_level_node {
    const char *name, *mesh_name;
    size_t shape;
    nf_transform transform;
} nf_level_node;

/// Both lists are in the order of the file.
typedef struct nf_level {
    const nf_asset *asset;
    const nf_pose *pose;
    nf_level_shape *shapes;
    size_t shape_count;
    nf_level_node *nodes;
    size_t node_count;
    double unit; ///< In metres, as resolutions take it.
} nf_level;

/// The level borrows from the asset and lives in `store`, which takes any error.
bool nf_level_survey(nf_level *level, const nf_asset *asset, double time, nf_arena *store);

/// Cuts and mends a shape, for voxels of this size. If nothing of it is left, `*field` is NULL.
bool nf_level_field(const nf_level *level, const nf_level_shape *shape, double voxel,
                    const nf_mesh_options *options, nf_field **field, nf_arena *scratch);

#endif
