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

/// The columns are x, y and z.
NF_INLINE lanes3 columns_load(float (*columns)[NF_TILE_RAYS], int first)
{
    return lanes3_make(lanes_load(columns[0] + first), lanes_load(columns[1] + first),
                       lanes_load(columns[2] + first));
}

NF_INLINE void columns_store(float (*columns)[NF_TILE_RAYS], int first, lanes3 vector)
{
    lanes_store(columns[0] + first, vector.x);
    lanes_store(columns[1] + first, vector.y);
    lanes_store(columns[2] + first, vector.z);
}

#endif
