// The sites that distance in a 2D image is measured to: short segments of its edge, or the centres
// of pixels. They are kept by tile, under a quadtree of boxes.
#ifndef NF_RASTER_SITES_H
#define NF_RASTER_SITES_H

#include "raster/mask.h"

enum {
    NF_TILE_SIDE = 32,        // Pixels.
    NF_MOST_SITE_LEVELS = 13, // Enough for NF_MAX_IMAGE_SIDE.
};

/// Segment i runs from (x[i], y[i]) by (dx[i], dy[i]). A vector may be read past the end of each.
typedef struct nf_segments {
    float *x, *y, *dx, *dy;
} nf_segments;

/// Empty when its low corner is above its high one.
typedef struct nf_rectangle {
    float low[2], high[2];
} nf_rectangle;

#define NF_EMPTY_RECTANGLE ((nf_rectangle){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

typedef struct nf_site_level {
    int size[2];
    nf_rectangle *boxes;
} nf_site_level;

typedef struct nf_sites {
    nf_segments segments;
    size_t count;
    size_t *starts; ///< The first site of each tile, and one more for the end.
    nf_site_level levels[NF_MOST_SITE_LEVELS]; ///< From the tiles up to a single box.
    int top;
    float period[2]; ///< The size of an image that tiles, else 0.
} nf_sites;

/// Says what the sites of a tile are.
typedef struct nf_site_source {
    const nf_shape *shape;
    const nf_mask *mask;
    size_t (*count)(const struct nf_site_source *source, int tile_x, int tile_y);
    /// Writes them from index `first` on.
    void (*write)(const struct nf_site_source *source, int tile_x, int tile_y, nf_segments to,
                  size_t first);
} nf_site_source;

/// The first step in making sites, which sets their `count`.
bool nf_sites_count(nf_sites *sites, const nf_site_source *source, nf_arena *memory,
                    const nf_host *host);
bool nf_sites_build(nf_sites *sites, const nf_site_source *source, nf_arena *memory,
                    const nf_host *host);

/// The nearest site to a point, and the vector from it to the point.
typedef struct nf_nearest_site {
    size_t index;
    float away[2];
    bool at_end; ///< The nearest point is an end of the segment.
} nf_nearest_site;

/// There must be a site. In an image that tiles, the point must lie within it.
NF_DECLARE_KERNEL(nf_nearest_site, nf_sites_nearest, const nf_sites *sites, float x, float y);

/// Samples at each pair of an x and a y, which need be in no order.
typedef struct nf_patch {
    const float *at[2];
    int size[2];
    float *values;
    size_t stride; ///< Floats.
} nf_patch;

/// A patch's values come with their signs. This gives those with the sign of `side`, or all for 0,
/// their size: the distance to the nearest site, less `inset`. As for nf_sites_nearest.
NF_DECLARE_KERNEL(bool, nf_sites_fill, const nf_sites *sites, const nf_patch *patch, float side,
                  float inset, nf_arena *scratch);

enum { NF_MOST_SCATTERED = 256 };

/// Points that are likely to be close together.
typedef struct nf_scatter {
    float at[2][NF_MOST_SCATTERED];
    float values[NF_MOST_SCATTERED];
    int count;
} nf_scatter;

/// As nf_sites_fill.
NF_DECLARE_KERNEL(bool, nf_sites_scatter, const nf_sites *sites, nf_scatter *points, float side,
                  float inset, nf_arena *scratch);

#endif
