// A PNG's rows, from their filtered bytes to pixels of 8 or 16 bits a channel.
#ifndef NF_IO_PNG_ROWS_H
#define NF_IO_PNG_ROWS_H

#include "raster/image.h"

/// Expanding a row may write this many bytes past its end.
enum { NF_PNG_ROW_SLACK = 32 };

/// How pixels are stored. Values are taken as they are: gamma and colour profiles say how to show
/// them, not what a pixel covers.
typedef struct nf_png_pixels {
    int depth, samples; ///< Bits in a sample, and samples in a pixel.
    bool is_indexed;
    uint8_t palette[256][4]; ///< RGBA.
    bool has_transparency;   ///< In the palette, or as the `key`.
    uint16_t key[3];         ///< The one colour that is transparent.

    nf_image shape; ///< Of the expanded pixels.
    /// For grey of up to 8 bits and for palettes: the pixels that each stored byte expands to.
    uint8_t table[256][NF_PNG_ROW_SLACK];
} nf_png_pixels;

/// Sets the shape's channels and format, and the table, from the members before them.
void nf_png_prepare(nf_png_pixels *pixels);

/// Writes a filter's number and then the filtered row, whose pixels are `step` bytes each. `above`
/// is the row before, or NULL.
void nf_png_filter(const uint8_t *row, const uint8_t *above, size_t bytes, size_t step,
                   uint8_t *to);

/// The same, by the difference from `above` alone.
void nf_png_filter_up(const uint8_t *row, const uint8_t *above, size_t bytes, uint8_t *to);

/// Undoes a row's filter in place. `above` is the row before, or zeros. Fails for an unknown
/// filter.
bool nf_png_unfilter(const nf_png_pixels *pixels, int filter, uint8_t *row, const uint8_t *above,
                     size_t bytes);

/// Returns the `width` pixels of an unfiltered row: in `room`, or where they are.
const uint8_t *nf_png_expand(const nf_png_pixels *pixels, const uint8_t *row, size_t width,
                             void *room);

#endif
