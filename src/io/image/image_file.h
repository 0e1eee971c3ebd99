// Decoding PNG, JPEG and TGA bytes. Errors leave it to the caller to name the file.
#ifndef NF_IO_IMAGE_FILE_H
#define NF_IO_IMAGE_FILE_H

#include "raster/image.h"

/// Takes an image row by row, so that it need never be whole in memory.
typedef struct nf_image_sink nf_image_sink;
struct nf_image_sink {
    /// `shape` has no pixels yet, and a size within the limits.
    bool (*begin)(nf_image_sink *sink, const nf_image *shape, nf_error *error);
    /// Gets the rows in order.
    void (*take_row)(nf_image_sink *sink, const void *row, size_t index);
    const nf_host *host;
    int expected_size[2]; ///< Optional. A PNG of just this size may be past the limits.
    int orientation;      ///< Set by the decoder to EXIF's 1 to 8.
};

/// Decodes a PNG, JPEG or TGA, told apart by its bytes, into rows as they are stored: textures on
/// meshes ignore EXIF orientation. Palettes and colour keys are expanded.
bool nf_image_stream(const void *bytes, size_t size, nf_image_sink *sink, nf_error *error);

/// Keeps every row. Its `image` has pixels to free once it has begun, even if decoding then fails.
typedef struct nf_whole_sink {
    nf_image_sink sink;
    nf_image image;
} nf_whole_sink;

nf_whole_sink nf_whole_sink_for(const nf_host *host);

/// Turns a 2D image upright, replacing its pixels if they move.
bool nf_image_orient(nf_image *image, int orientation, const nf_allocator *allocator,
                     nf_error *error);

/// The decoders behind nf_image_stream, and what they share.
bool nf_png_stream(const uint8_t *bytes, size_t size, nf_image_sink *sink, nf_error *error);
bool nf_jpeg_stream(const uint8_t *bytes, size_t size, nf_image_sink *sink, nf_error *error);
bool nf_fail_as_cut_off_image(nf_error *error);
bool nf_fail_as_damaged_image(const char *cause, nf_error *error);

/// The orientation in a block of EXIF data that starts at its TIFF header, or 1.
int nf_exif_orientation(const uint8_t *exif, size_t size);

#endif
