// Pictures as GIF89a. Each frame has a palette of its own, so none waits for a later one.
#include "base/error.h"
#include "io/buffer.h"
#include "io/picture/palette.h"

#include <gif_lib.h>
#include <math.h>

static int keep_bytes(GifFileType *gif, const GifByteType *bytes, int count)
{
    nf_buffer_add(gif->UserData, bytes, (size_t)count);
    return count;
}

static bool put_header(GifFileType *gif, const nf_frame *frame)
{
    static const char application[] = "NETSCAPE2.0", loop_for_ever[] = {1, 0, 0};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, frame->picture->width, frame->picture->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, sizeof application - 1, application) &&
           EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever) &&
           EGifPutExtensionTrailer(gif);
}

static bool put_image(GifFileType *gif, const nf_frame *frame, nf_indexed_frame *indexed)
{
    // Delays are whole hundredths of a second. Rounding the times keeps the rate from drifting.
    double period = 100 / frame->timing.rate;
    bool has_alpha = frame->picture->channels == 4;
    GraphicsControlBlock control = {
        .DisposalMode = has_alpha ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = (int)(lround((frame->index + 1) * period) - lround(frame->index * period)),
        .TransparentColor = has_alpha ? NF_CLEAR_INDEX : NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    GifColorType colors[256];
    memcpy(colors, indexed->colors, sizeof colors);
    ColorMapObject palette = {.ColorCount = 256, .BitsPerPixel = 8, .Colors = colors};
    return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE,
                            (int)EGifGCBToExtension(&control, extension), extension) &&
           EGifPutImageDesc(gif, frame->left, frame->top, frame->width, frame->height, false,
                            &palette) &&
           EGifPutLine(gif, indexed->indices, frame->width * frame->height);
}

/// Makes a whole GIF of the one frame, and finds where the frame starts in it.
static bool encode(const nf_frame *frame, nf_indexed_frame *indexed, nf_buffer *bytes,
                   size_t *start, nf_error *error)
{
    int code;
    GifFileType *gif = EGifOpen(bytes, keep_bytes, &code);
    bool encoded = gif && put_header(gif, frame);
    *start = bytes->size;
    encoded = encoded && put_image(gif, frame, indexed);
    if (gif)
        EGifCloseFile(gif, &code);
    return (encoded || NF_FAIL(error, NF_ERROR_MEMORY, "out of memory for a GIF frame")) &&
           nf_buffer_check(bytes, error);
}

bool nf_write_gif_frame(nf_output *output, const nf_frame *frame, const nf_host *host,
                        nf_error *error)
{
    nf_arena scratch = {.allocator = host->allocator, .error = error};
    nf_buffer bytes = {.allocator = &host->allocator};
    nf_indexed_frame indexed;
    size_t start;
    bool written =
        nf_index_frame(frame, &indexed, &scratch) && encode(frame, &indexed, &bytes, &start, error);
    if (written) {
        size_t first = frame->index == 0 ? 0 : start;
        size_t end = bytes.size - (frame->index < frame->timing.frames - 1); // The end is a byte.
        written = nf_output_append(output, bytes.data + first, end - first, error);
    }
    nf_buffer_free(&bytes);
    nf_arena_clear(&scratch);
    return written;
}
