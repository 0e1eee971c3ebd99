// A 2D field in the alpha channel of a white or coloured image.
#ifndef NF_IO_ALPHA_H
#define NF_IO_ALPHA_H

#include "base/arena.h"

#include <nearfield/raster.h>

/// Makes four channels of the integer `texels` of a one-channel grid, in `memory`. `colours` fill
/// `box`; NULL: white. Returns NULL on failure.
void *nf_put_in_alpha(const nf_grid_info *info, const void *texels, const nf_image *colours,
                      const nf_box *box, nf_arena *memory);

/// Replaces a grid of four channels with its last one, not yet finished. Frees it even on failure.
bool nf_take_from_alpha(nf_grid **grid, const nf_allocator *allocator, nf_error *error);

#endif
