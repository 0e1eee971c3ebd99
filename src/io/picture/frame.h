// What the writers of pictures and animations share.
#ifndef NF_IO_FRAME_H
#define NF_IO_FRAME_H

#include "io/output.h"

#include <nearfield/picture_file.h>

/// One frame on its way to a file, or the rectangle of it that differs from the frame before.
typedef struct nf_frame {
    const nf_picture_info *picture;
    nf_timing timing;
    int index;
    int left, top, width, height;
    const uint8_t *pixels; ///< Of the whole picture.
    /// A PNG then names no colour space. Some readers convert any but sRGB, even a linear one.
    bool is_data;
} nf_frame;

/// The first pixel in a row of the frame's rectangle.
static inline const uint8_t *nf_frame_row(const nf_frame *frame, int row)
{
    size_t pixel = (size_t)(frame->top + row) * frame->picture->width + frame->left;
    return frame->pixels + pixel * frame->picture->channels;
}

/// Each appends a frame, with the file's header before the first and its end after the last.
/// `chunks` counts an APNG's numbered chunks, from 0. It is NULL for a still picture.
bool nf_write_png_frame(nf_output *output, const nf_frame *frame, uint32_t *chunks,
                        const nf_host *host, nf_error *error);
bool nf_write_gif_frame(nf_output *output, const nf_frame *frame, const nf_host *host,
                        nf_error *error);

#endif
