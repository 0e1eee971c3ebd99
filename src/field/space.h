// Converting between spaces. Axes only swap and reverse, so a grid's samples map onto samples.
#ifndef NF_FIELD_SPACE_H
#define NF_FIELD_SPACE_H

#include <nearfield/grid.h>
#include <nearfield/space.h>

/// A point's new coordinate along each axis is `scale` times its old one along `source[axis]`,
/// negated if `reversed[axis]`.
typedef struct nf_conversion {
    int source[3];
    bool reversed[3];
    double scale;
} nf_conversion;

bool nf_space_check(nf_space space, nf_error *error);

/// `space`, with each member that it leaves unstated taken from `fallback`.
nf_space nf_space_or(nf_space space, nf_space fallback);

/// From a field's space to one that has passed the check. What `to` leaves unstated does not
/// change, and nor does a 2D field.
nf_conversion nf_conversion_of(const nf_field *field, nf_space to);

/// The same texels, in the new coordinates and unit. `space` is left as it was.
nf_grid_info nf_convert_info(const nf_conversion *conversion, const nf_grid_info *info);

/// The reverse of nf_convert_info, but for rounding.
nf_grid_info nf_unconvert_info(const nf_conversion *conversion, const nf_grid_info *info);

/// Turns a window of a converted grid of `grid_size` cells into the same cells of the unconverted
/// one.
void nf_unconvert_window(const nf_conversion *conversion, const int grid_size[3], int first[3],
                         int size[3]);

#endif
