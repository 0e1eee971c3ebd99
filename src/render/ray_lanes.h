// The templates, and their arguments from a view and its rays, for kernels.
#ifndef NF_RENDER_RAY_LANES_H
#define NF_RENDER_RAY_LANES_H

#include "render/findings.h"
#include "render/rays.h"
#include "render/shot.h"

NF_INLINE lanes3 lanes3_of(nf_point point)
{
    return lanes3_splat((float)point.at[0], (float)point.at[1], (float)point.at[2]);
}

#endif
