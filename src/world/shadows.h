// Lighting the pixels of one tile.
#ifndef NF_WORLD_SHADOWS_H
#define NF_WORLD_SHADOWS_H

#include "world/world.h"

#include <nearfield/shadows.h>

#define NF_TILE_PIXELS (NF_SHADOW_TILE * NF_SHADOW_TILE)

/// The options, checked and in the form that the template takes.
typedef struct nf_lighting {
    const nf_world *world;
    bool has_shadows, is_lamp, culls;
    nf_point light;        ///< A direction of length 1, or the lamp's centre.
    float size;            ///< The sun's spread, or the lamp's diameter.
    float reach;           ///< Finite.
    float occlusion_reach; ///< 0: none.
} nf_lighting;

/// All has been checked.
typedef struct nf_shadow_job {
    nf_lighting lighting;
    const nf_receivers *receivers;
    const nf_shadow_results *results;
} nf_shadow_job;

/// Pixels are in Morton order, so that any run of lanes is a compact patch.
typedef struct nf_shadow_tile {
    nf_point origin; ///< What places are measured from.
    float place[3][NF_TILE_PIXELS];
    float normal[3][NF_TILE_PIXELS]; ///< Of length 1. Where a pixel sees nothing, both are zeros.

    float light[NF_TILE_PIXELS]; ///< Before easing. Meaningless where a pixel sees nothing.
    float openness[NF_TILE_PIXELS];
    uint32_t instance_count;
} nf_shadow_tile;

/// A pixel's column within its tile. Its row is that of `pixel >> 1`.
static inline int nf_tile_column(int pixel)
{
    return (pixel & 1) | (pixel >> 1 & 2) | (pixel >> 2 & 4) | (pixel >> 3 & 8);
}

/// The width of a penumbra for each unit of travel.
static inline float nf_sun_spread(double degrees)
{
    return (float)tan(degrees * (NF_PI / 180));
}

bool nf_lighting_of(const nf_world *world, const nf_shadow_options *options, nf_lighting *lighting,
                    nf_error *error);

/// Fills in a tile's results from its places and normals.
NF_DECLARE_KERNEL(void, nf_light_tile, const nf_lighting *lighting, nf_shadow_tile *tile);

/// Does all the work for the tile whose first pixel is at `x`, `y`, and returns its instance count.
NF_DECLARE_KERNEL(uint32_t, nf_light_receivers, const nf_lighting *lighting,
                  const nf_receivers *receivers, int x, int y, const nf_shadow_results *results);

#endif
