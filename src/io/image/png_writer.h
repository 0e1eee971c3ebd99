// Writing the parts of a PNG file (PNG, third edition). libpng writes no animations and compresses
// on one thread, so the chunks are put together here: strips of rows are deflated apart and joined.
#ifndef NF_IO_PNG_WRITER_H
#define NF_IO_PNG_WRITER_H

#include "io/output.h"

#include <nearfield/host.h>

/// Rows are deflated in strips of about this size, so give at least this much at a time.
enum { NF_PNG_STRIP_BYTES = 128 << 10 };

/// An image, or a frame of one, on its way to a file. The members after `chunks` start as zeros.
typedef struct nf_png_writer {
    nf_output *output;
    const nf_host *host;
    int width, height;
    int channels, depth; ///< 1, 3 or 4, of 8 or 16 bits.
    bool is_field;       ///< Distances pack best with the Up filter and a search for short runs.
    uint32_t *chunks;    ///< Counts an APNG's numbered chunks, if the rows go in those. Else NULL.
    int rows;            ///< Written so far.
    uint32_t checksum;   ///< Of those rows.
} nf_png_writer;

/// Puts a big-endian integer, and returns its end.
uint8_t *nf_png_put_integer(uint8_t *to, uint32_t value, int bytes);

/// The signature, and the chunk that gives the size.
bool nf_png_write_header(const nf_png_writer *writer, nf_error *error);

/// `size` is at most 32 bytes.
bool nf_png_write_chunk(nf_output *output, const char *type, const void *data, size_t size,
                        nf_error *error);

/// Appends the next `count` rows, which are `stride` bytes apart and big-endian.
bool nf_png_write_rows(nf_png_writer *writer, const uint8_t *pixels, size_t stride, int count,
                       nf_error *error);

#endif
