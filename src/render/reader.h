// Reading a field for the rays of a block. For the kernels only.
#ifndef NF_RENDER_READER_H
#define NF_RENDER_READER_H

#include "render/marcher.h"
#include "render/ray_lanes.h"
#include "render/regions.h"

typedef struct nf_reader {
    _Alignas(NF_ALIGNMENT) float at[3][NF_TILE_RAYS]; ///< In: the points.
    float values[3 * NF_TILE_RAYS];                   ///< Out.
    nf_marching marching;
    nf_regions distances, attributes;
    nf_sketch sketch;
    bool is_endless;
    float unknown; ///< The value that stands for NaN: a short step through empty space.
} nf_reader;

void NF_KERNEL(nf_reader_start)(nf_reader *reader, const nf_marcher *marcher, const nf_view *view,
                                nf_arena *scratch);

/// The values of the field, cut to the box, at the first `count` points.
bool NF_KERNEL(nf_read_values)(nf_reader *reader, int count, nf_purpose purpose);

/// The field's attribute, with each point's floats side by side.
bool NF_KERNEL(nf_read_attributes)(nf_reader *reader, int count);

#endif
