// Making a grid, for code that writes the texels in place.
#ifndef NF_FIELD_GRID_H
#define NF_FIELD_GRID_H

#include <nearfield/grid.h>

/// Fails if a side is empty or the size is past the limits. In doubles, which cannot overflow.
bool nf_grid_check_size(const double size[3], nf_error *error);

/// Fails unless the box is finite and has some size along each of its 2 or 3 axes.
bool nf_grid_check_bounds(const nf_box *bounds, nf_error *error);

/// Fails if the size is past the limits, or the bounds or the encoding make no sense.
bool nf_grid_check_info(const nf_grid_info *info, nf_error *error);

/// Checks `info` and makes a grid. Write all of `*texels` before it is used.
nf_grid *nf_grid_allocate(const nf_grid_info *info, void **texels, const nf_allocator *allocator,
                          nf_error *error);

/// Fails with NF_ERROR_INPUT if a texel is NaN or infinite. For texels from outside the library.
bool nf_grid_check_texels(const nf_grid *grid, nf_error *error);

/// For a grid's field: how far at least its surface keeps from the outermost samples on the low (0)
/// or high (1) side of an axis.
double nf_grid_margin(const nf_field *field, int axis, int side);

#endif
