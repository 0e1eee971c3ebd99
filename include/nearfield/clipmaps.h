/// A world's global field: nested cubes of cells around a point, each with cells twice the size of
/// the one before. They follow the point and the world's instances at little cost.
#ifndef NEARFIELD_CLIPMAPS_H
#define NEARFIELD_CLIPMAPS_H

#include <nearfield/grid.h>
#include <nearfield/world.h>

#define NF_MAX_CLIPMAP_LEVELS 16
#define NF_MAX_CLIPMAP_SIDE 512

/// In metres.
#define NF_DEFAULT_CLIPMAP_CELL 0.25

typedef struct nf_clipmaps nf_clipmaps;

typedef struct nf_clipmap_options {
    int levels;     ///< 4 by default.
    int resolution; ///< Cells along each side of a level, from 8 up. 128 by default.
    double cell;    ///< Of the finest level, in the world's units. 0: the default.
    double band;    ///< Distances are clamped this many cells from the surface: 1 to 32, or 4.
    nf_host host;   ///< Its allocator is kept.
} nf_clipmap_options;

/// The cell with index i along an axis has its centre at (i + 0.5) * cell, and is stored at i
/// modulo the resolution. So a texture that repeats is read at position / (cell * resolution), and
/// no texel moves when the level does.
typedef struct nf_clipmap {
    nf_layout layout; ///< The cells that it holds now.
    double cell;
    nf_encoding encoding;  ///< Always u8.
    const uint8_t *texels; ///< x runs fastest, then y, then z. The address never changes.
} nf_clipmap;

/// A box of one level's texels.
typedef struct nf_clipmap_region {
    int level;
    int first[3], size[3];
} nf_clipmap_region;

NF_API nf_clipmap_options nf_clipmap_defaults(void);

/// Builds every level around `centre`. Returns NULL on failure. The world must outlive every
/// update. `options` may be NULL.
NF_API nf_clipmaps *nf_clipmaps_create(const nf_world *world, const double centre[3],
                                       const nf_clipmap_options *options, nf_error *error);

/// Accepts NULL.
NF_API void nf_clipmaps_free(nf_clipmaps *clipmaps);

/// Recomputes the cells that have come into a level, and those near instances that were added,
/// moved or removed since the last time. The texels are then those of a new build. No other thread
/// may be using the clipmaps. After a failure they are out of date until an update succeeds.
/// `host` may be NULL.
NF_API bool nf_clipmaps_update(nf_clipmaps *clipmaps, const double centre[3], const nf_host *host,
                               nf_error *error);

/// What the last build or update wrote, and so what to upload. No two overlap. Valid until the
/// next update.
NF_API const nf_clipmap_region *nf_clipmaps_regions(const nf_clipmaps *clipmaps, size_t *count);

NF_API int nf_clipmaps_level_count(const nf_clipmaps *clipmaps);

/// Level 0 is the finest. Owned by the clipmaps. NULL if there is no such level.
NF_API const nf_clipmap *nf_clipmaps_level(const nf_clipmaps *clipmaps, int level);

/// The filtered distance at each point, from the finest level that has cells all around it. Beyond
/// the coarsest, and at a point that is not finite, it is that level's band. It never allocates,
/// and any number of threads may call it.
NF_API void nf_clipmaps_sample(const nf_clipmaps *clipmaps, nf_points points, float *distances);

#endif
