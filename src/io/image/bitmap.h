// Images and arrays without a sidecar, as fields. Errors leave it to the caller to name the file.
#ifndef NF_IO_BITMAP_H
#define NF_IO_BITMAP_H

#include <nearfield/file.h>

/// A JPEG or TGA, or a .png or .npy file with no sidecar to say that it was baked.
bool nf_is_bitmap(const char *path);

nf_field *nf_load_bitmap(const char *path, const nf_load_options *options, nf_error *error);

/// The part of that for .npy files.
nf_field *nf_load_mask(const char *path, const nf_load_options *options, nf_error *error);

#endif
