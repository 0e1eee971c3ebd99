/// Baking part of a grid, so that many processes or machines can share one that is huge.
#ifndef NEARFIELD_WINDOW_H
#define NEARFIELD_WINDOW_H

#include <nearfield/bake.h>

/// A box of a grid's texels, by their indices along x, y and z. In 2D, y counts rows from the top,
/// as they are stored, and there is one cell along z.
typedef struct nf_window {
    int first[3];
    int size[3];
} nf_window;

/// Writes the size of the blocks that the grid of nf_bake_plan is baked in. They start from the low
/// corner of its bounds. A window bakes all of each block that it touches, so windows that are
/// made of whole blocks repeat no work. `options` may be NULL.
NF_API bool nf_bake_block_size(const nf_field *field, const nf_bake_options *options,
                               const nf_grid_info *info, int size[3], nf_error *error);

/// Bakes any window of the grid that nf_bake_plan described into `texels`, packed as a grid of the
/// window's size. It runs on the CPU, and the bytes are those that nf_bake gives there. `options`
/// may be NULL.
NF_API bool nf_bake_window(const nf_field *field, const nf_bake_options *options,
                           const nf_grid_info *info, nf_window window, void *texels,
                           nf_error *error);

#endif
