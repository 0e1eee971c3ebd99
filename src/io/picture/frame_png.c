// Pictures as PNG, and animations as APNG.
#include "io/image/png_writer.h"
#include "io/picture/frame.h"

#include <math.h>

static bool write_header(nf_png_writer whole, const nf_frame *frame, bool animated, nf_error *error)
{
    whole.width = frame->picture->width;
    whole.height = frame->picture->height;
    uint8_t perceptual = 0, animation[8] = {0}; // It plays for ever.
    nf_png_put_integer(animation, frame->timing.frames, 4);
    return nf_png_write_header(&whole, error) &&
           (frame->is_data || nf_png_write_chunk(whole.output, "sRGB", &perceptual, 1, error)) &&
           (!animated || nf_png_write_chunk(whole.output, "acTL", animation, 8, error));
}

static bool write_frame_control(nf_output *output, const nf_frame *frame, uint32_t number,
                                nf_error *error)
{
    // The zeros at its end say that the rectangle replaces what was there, and stays.
    uint8_t control[26] = {0};
    uint8_t *at = nf_png_put_integer(control, number, 4);
    at = nf_png_put_integer(nf_png_put_integer(at, frame->width, 4), frame->height, 4);
    at = nf_png_put_integer(nf_png_put_integer(at, frame->left, 4), frame->top, 4);
    uint32_t ticks = frame->timing.rate < 65 ? 1000 : 100; // The delay is a 16-bit fraction.
    nf_png_put_integer(nf_png_put_integer(at, ticks, 2),
                       (uint32_t)lround(ticks * frame->timing.rate), 2);
    return nf_png_write_chunk(output, "fcTL", control, sizeof control, error);
}

bool nf_write_png_frame(nf_output *output, const nf_frame *frame, uint32_t *chunks,
                        const nf_host *host, nf_error *error)
{
    bool is_first = !chunks || frame->index == 0;
    bool is_last = !chunks || frame->index == frame->timing.frames - 1;
    nf_png_writer writer = {.output = output,
                            .host = host,
                            .width = frame->width,
                            .height = frame->height,
                            .channels = frame->picture->channels,
                            .depth = 8,
                            .chunks = is_first ? NULL : chunks};
    size_t stride = (size_t)frame->picture->width * frame->picture->channels;
    return (!is_first || write_header(writer, frame, chunks != NULL, error)) &&
           (!chunks || write_frame_control(output, frame, (*chunks)++, error)) &&
           nf_png_write_rows(&writer, nf_frame_row(frame, 0), stride, frame->height, error) &&
           (!is_last || nf_png_write_chunk(output, "IEND", "", 0, error));
}
