// Truevision TGA, in which many games keep their textures: true colour, grey or with a palette,
// plain or run-length coded.
#ifndef NF_IO_TGA_IMAGE_H
#define NF_IO_TGA_IMAGE_H

#include "io/image/image_file.h"

/// TGA has no signature, but its header is never that of a PNG or JPEG.
bool nf_is_tga(const uint8_t *bytes, size_t size);

/// As nf_image_stream, for bytes that nf_is_tga accepts.
bool nf_tga_stream(const uint8_t *bytes, size_t size, nf_image_sink *sink, nf_error *error);

#endif
