/// An array of numbers as a shape. It needs the full library.
#ifndef NEARFIELD_ARRAY_H
#define NEARFIELD_ARRAY_H

#include <nearfield/raster.h>

/// As nf_image_create, but the values say what their full scale is, as those of a .npy file do: so
/// booleans, labels, coverage and 8-bit grey all work. `array` has one channel, of U8 or F32.
/// `integer_bytes` is the size of the integers that floats were converted from, else 0. `options`
/// and `host` may be NULL.
NF_API nf_field *nf_array_create(const nf_image *array, int integer_bytes,
                                 const nf_image_options *options, const nf_host *host,
                                 nf_error *error);

#endif
