// The seam between a 3D picture and what is in it. The picture makes the rays of each tile, a
// tracer says what they find, and the picture shades that.
#ifndef NF_RENDER_RAYS_H
#define NF_RENDER_RAYS_H

#include "base/arena.h"
#include "base/geometry.h"

#include <nearfield/render.h>

enum { NF_TILE_SIDE = 32, NF_TILE_RAYS = NF_TILE_SIDE * NF_TILE_SIDE, NF_RAY_ROW = 64 };

/// Samples of some of the pixels of one tile. Rays that are near in the list are near in the tile.
typedef struct nf_rays {
    // From the picture.
    _Alignas(NF_ALIGNMENT) float direction[3][NF_TILE_RAYS];

    // From the tracer: the members of an nf_seen (portable/shade.h). They start as a miss that
    // faces up, has the fill's colour and is fully lit.
    float depth[NF_TILE_RAYS];
    float normal[3][NF_TILE_RAYS];
    float color[3][NF_TILE_RAYS];
    float sunlit[NF_TILE_RAYS], openness[NF_TILE_RAYS]; ///< For a miss, the floor's, if any.
    float steps[NF_TILE_RAYS];                          ///< Or any count, for NF_STYLE_STEPS.

    int count; ///< A multiple of NF_RAY_ROW. Some rays may lie past the edge of the picture.

    /// The tracer's own, for what it keeps among neighbouring tiles. It may point into `scratch`,
    /// which is rewound only when this is set back to NULL.
    void *memo;
} nf_rays;

/// Runs on many threads at once. Only NF_STYLE_SHADED uses colour and light, and only that and
/// NF_STYLE_NORMAL use normals.
typedef struct nf_tracer {
    bool (*trace)(void *data, const nf_view *view, nf_rays *rays, nf_arena *scratch);
    void *data;
} nf_tracer;

/// Writes the view's picture to `pixels` or else, if that is NULL, a depth for each pixel.
bool nf_draw_rays(const nf_view *view, nf_tracer tracer, uint8_t *pixels, float *depths,
                  const nf_host *host, nf_error *error);

/// Estimates the seconds that that would take, by drawing a few blocks there.
double nf_time_rays(const nf_view *view, nf_tracer tracer, uint8_t *pixels, float *depths,
                    const nf_host *host);

#endif
