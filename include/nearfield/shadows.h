/// Soft shadows and ambient occlusion from a world, for the surfaces that a camera sees.
#ifndef NEARFIELD_SHADOWS_H
#define NEARFIELD_SHADOWS_H

#include <nearfield/world.h>

/// Instances are culled for squares of this many pixels a side.
#define NF_SHADOW_TILE 16

#define NF_MAX_RECEIVERS_SIDE 16384

/// In metres.
#define NF_DEFAULT_OCCLUSION 1.0

/// The widest sun, in degrees.
#define NF_MAX_SUN_SIZE 25

/// What each pixel sees. Rows are packed. Give `positions` or `depths`.
typedef struct nf_receivers {
    int width, height;

    /// x, y and z in the world for each pixel. One that holds NaN or infinity sees nothing.
    const float *positions;
    double eye[3]; ///< Needed only with positions that have no normals.

    /// A depth buffer, from 0 to 1. A pixel at the far end sees nothing.
    const float *depths;
    /// The rows of the inverse of projection * view. It takes the column (x, y, depth, 1), with x
    /// and y from -1 to 1 over the picture, to the world.
    double unproject[4][4];
    bool reversed_depth; ///< The far end is 0.
    bool signed_depth;   ///< The matrix takes 2 * depth - 1, as in OpenGL.
    bool y_rises;        ///< The first row is at y = -1, as in OpenGL and Vulkan, not at y = 1.

    /// x, y and z in the world for each pixel, of any length. Where they are NULL, 0 or not finite,
    /// they are worked out from neighbouring pixels.
    const float *normals;
} nf_receivers;

typedef enum nf_light_kind { NF_LIGHT_SUN, NF_LIGHT_LAMP } nf_light_kind;

typedef struct nf_shadow_options {
    nf_light_kind kind;
    double light[3]; ///< The direction towards the sun, of any length, or the lamp's centre.
    /// The sun's diameter in degrees (2 by default), or the lamp's in units. 0: hard shadows.
    double size;
    double reach;           ///< How far the sun casts a shadow. INFINITY by default.
    double occlusion_reach; ///< The size of the hollows that darken. 0: the default.
    bool no_culling; ///< Try every instance at every pixel. It gives the same result, slowly.
    nf_host host;
} nf_shadow_options;

/// Where the results go. Any may be NULL, which saves its work.
typedef struct nf_shadow_results {
    /// For each pixel, the share of the light that arrives: 0 where the surface faces away, and 1
    /// where there is none.
    float *light;
    float *openness; ///< For each pixel, the share of the sky that is not hidden.
    /// For each tile, in rows as the pixels are, the instances that were kept for its shadows. Part
    /// of a tile counts as one.
    uint32_t *tile_counts;
} nf_shadow_results;

/// A sun that stands overhead in a world with y up.
NF_API nf_shadow_options nf_shadow_defaults(void);

/// `options` may be NULL.
NF_API bool nf_world_shadows(const nf_world *world, const nf_receivers *receivers,
                             const nf_shadow_options *options, const nf_shadow_results *results,
                             nf_error *error);

#endif
