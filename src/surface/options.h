// What extraction makes of its options.
#ifndef NF_SURFACE_OPTIONS_H
#define NF_SURFACE_OPTIONS_H

#include <nearfield/surface.h>

/// Checks `given`, which may be NULL, and fills in what it leaves open. The field must have this
/// `dimension`, unless that is 0.
bool nf_extract_settle(const nf_field *field, int dimension, const nf_extract_options *given,
                       nf_extract_options *settled, nf_error *error);

/// Whether neither the options nor the field say how large a cell is.
bool nf_extract_leaves_cells_open(const nf_field *field, const nf_extract_options *options);

/// The cells for a field whose box grows by `margin`, if that is above 0 and no bounds are given.
bool nf_extract_layout(const nf_field *field, const nf_extract_options *options, double margin,
                       nf_layout *layout, nf_error *error);

#endif
