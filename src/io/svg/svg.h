// Reading SVG. Errors leave it to the caller to name the file.
#ifndef NF_IO_SVG_H
#define NF_IO_SVG_H

#include <nearfield/file.h>

/// An outline or, where curves cannot say what is shown, an image's field.
nf_field *nf_load_svg(const char *path, const nf_load_options *options, nf_error *error);

#endif
