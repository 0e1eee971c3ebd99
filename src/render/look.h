// A 3D view as the floats that kernels take. Compiles as C and as OpenCL C.
#ifndef NF_RENDER_LOOK_H
#define NF_RENDER_LOOK_H

/// What a pixel shows of its ray.
typedef enum nf_showing {
    NF_SHOW_LIGHT,
    NF_SHOW_NORMAL,
    NF_SHOW_MASK,
    NF_SHOW_DEPTH,
    NF_SHOW_STEPS,
    NF_SHOW_DEPTH_BITS, ///< The depth itself, as a float.
} nf_showing;

/// In 8-bit steps: a pixel that differs more from a neighbour is an edge.
#define NF_EDGE_CONTRAST 10

/// Most members are those of nf_shot and nf_lens. Places are measured from an origin.
typedef struct nf_look {
    int showing;
    float eye[3], forward[3], right[3], upward[3];
    float sun[3], up[3];
    float low[3], high[3];
    float fill[3];       ///< sRGB, if `has_fill`.
    float background[4]; ///< An nf_light.
    int has_fill, has_sky, most_steps;
    float drop;        ///< From the eye to the floor, or 0.
    float front, back; ///< The depths that are white and black in NF_SHOW_DEPTH.
    float unknown;     ///< The value that stands for NaN: a short step through empty space.
    float haze_start, depth_limit, tolerance, stride, gain, band;
    float normal_reach, shadow_reach, occlusion_reach;
} nf_look;

#ifndef __OPENCL_VERSION__
#include "base/geometry.h"

#include <nearfield/render.h>

nf_look nf_look_of(const nf_view *view, bool wants_depths, nf_point origin);
#endif

#endif
