// Pictures as PNG and APNG (PNG, third edition). libpng writes no animations and compresses on one
// thread, so the chunks are put together here: strips of rows are deflated apart and joined.
#include "base/error.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "io/image/png_rows.h"
#include "io/picture/deflate.h"
#include "io/picture/frame.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

enum {
    STRIP_BYTES = 128 << 10,
    ROUND_STRIPS = 64, // Strips held at a time, which bounds memory.
    CHUNK_HEAD = 8,    // A chunk's length and type.
    CHUNK_TAIL = 4,    // Its checksum.
    MOST_SMALL_CHUNK = 32,
};

static uint8_t *put_integer(uint8_t *to, uint32_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        to[i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
    return to + bytes;
}

/// Fills in the head and tail around the data from `chunk + CHUNK_HEAD` to `end`, and returns the
/// size of the whole.
static size_t seal_chunk(uint8_t *chunk, const char *type, uint8_t *end)
{
    uint32_t length = (uint32_t)(end - chunk) - CHUNK_HEAD;
    memcpy(put_integer(chunk, length, 4), type, 4);
    return (size_t)(put_integer(end, libdeflate_crc32(0, chunk + 4, length + 4), 4) - chunk);
}

static bool write_chunk(nf_output *output, const char *type, const uint8_t *data,
                        const uint8_t *end, nf_error *error)
{
    uint8_t chunk[CHUNK_HEAD + MOST_SMALL_CHUNK + CHUNK_TAIL];
    size_t length = (size_t)(end - data);
    memcpy(chunk + CHUNK_HEAD, data, length);
    return nf_output_append(output, chunk, seal_chunk(chunk, type, chunk + CHUNK_HEAD + length),
                            error);
}

static bool write_header(nf_output *output, const nf_frame *frame, bool animated, nf_error *error)
{
    static const uint8_t color_types[] = {[1] = 0, [3] = 2, [4] = 6}, perceptual[] = {0};
    uint8_t header[13] = {[8] = 8, [9] = color_types[frame->picture->channels]};
    put_integer(put_integer(header, frame->picture->width, 4), frame->picture->height, 4);
    uint8_t animation[8] = {0}; // It plays for ever.
    put_integer(animation, frame->timing.frames, 4);
    return nf_output_append(output, "\x89PNG\r\n\x1a\n", 8, error) &&
           write_chunk(output, "IHDR", header, header + sizeof header, error) &&
           (frame->is_data || write_chunk(output, "sRGB", perceptual, perceptual + 1, error)) &&
           (!animated || write_chunk(output, "acTL", animation, animation + 8, error));
}

static bool write_frame_control(nf_output *output, const nf_frame *frame, uint32_t number,
                                nf_error *error)
{
    // The zeros at its end say that the rectangle replaces what was there, and stays.
    uint8_t control[26] = {0};
    uint8_t *at = put_integer(control, number, 4);
    at = put_integer(put_integer(at, frame->width, 4), frame->height, 4);
    at = put_integer(put_integer(at, frame->left, 4), frame->top, 4);
    uint32_t ticks = frame->timing.rate < 65 ? 1000 : 100; // The delay is a 16-bit fraction.
    put_integer(put_integer(at, ticks, 2), (uint32_t)lround(ticks * frame->timing.rate), 2);
    return write_chunk(output, "fcTL", control, control + sizeof control, error);
}

/// A chunk of compressed rows.
typedef struct strip {
    uint8_t *chunk;
    size_t chunk_bytes;
    size_t plain_bytes;
    uLong checksum; ///< Of the plain bytes.
} strip;

typedef struct compression {
    const nf_frame *frame;
    const uint32_t *chunks; ///< The number of this round's first chunk, or NULL if they have none.
    size_t row_bytes;
    int strip_rows;
    int first_row; ///< Of this round.
    size_t capacity;
    strip strips[ROUND_STRIPS];
} compression;

static void filter_row(const nf_frame *frame, int row, size_t bytes, uint8_t *to)
{
    nf_png_filter(nf_frame_row(frame, row), row > 0 ? nf_frame_row(frame, row - 1) : NULL, bytes,
                  (size_t)frame->picture->channels, to);
}

static size_t seal_data(uint8_t *chunk, const uint32_t *chunks, size_t index, uint8_t *end)
{
    if (chunks)
        put_integer(chunk + CHUNK_HEAD, *chunks + (uint32_t)index, 4);
    return seal_chunk(chunk, chunks ? "fdAT" : "IDAT", end);
}

static bool compress_strip(void *data, size_t index, nf_arena *scratch)
{
    compression *work = data;
    strip *part = &work->strips[index];
    int first = work->first_row + (int)index * work->strip_rows;
    int rows = nf_min_int(work->strip_rows, work->frame->height - first);
    part->plain_bytes = rows * (1 + work->row_bytes);
    uint8_t *plain = nf_arena_take(scratch, part->plain_bytes, 1);
    if (!plain)
        return false;
    for (int row = 0; row < rows; row++)
        filter_row(work->frame, first + row, work->row_bytes, plain + row * (1 + work->row_bytes));
    part->checksum = libdeflate_adler32(1, plain, part->plain_bytes);

    uint8_t *start = part->chunk + CHUNK_HEAD + (work->chunks ? 4 : 0);
    start = first == 0 ? put_integer(start, 0x7801, 2) : start; // zlib's header.
    uint8_t *end = nf_deflate_strip(plain, part->plain_bytes, first + rows == work->frame->height,
                                    start, scratch);
    if (!end)
        return false;
    part->chunk_bytes = seal_data(part->chunk, work->chunks, index, end);
    return true;
}

static bool write_rounds(nf_output *output, compression *work, uint32_t *chunks,
                         const nf_host *host, nf_error *error)
{
    uLong checksum = 1;
    int height = work->frame->height;
    for (; work->first_row < height; work->first_row += ROUND_STRIPS * work->strip_rows) {
        size_t count =
            nf_min_size(nf_groups(height - work->first_row, work->strip_rows), ROUND_STRIPS);
        if (!nf_parallel_for(host, NF_UNREPORTED, count, compress_strip, work, error))
            return false;
        for (const strip *part = work->strips; part < work->strips + count; part++) {
            checksum = adler32_combine(checksum, part->checksum, (z_off_t)part->plain_bytes);
            if (!nf_output_append(output, part->chunk, part->chunk_bytes, error))
                return false;
        }
        if (chunks)
            *chunks += (uint32_t)count;
    }
    uint8_t last[CHUNK_HEAD + 8 + CHUNK_TAIL];
    uint8_t *end = put_integer(last + CHUNK_HEAD + (chunks ? 4 : 0), (uint32_t)checksum, 4);
    size_t bytes = seal_data(last, chunks, 0, end);
    if (chunks)
        ++*chunks;
    return nf_output_append(output, last, bytes, error);
}

static bool write_rows(nf_output *output, const nf_frame *frame, uint32_t *chunks,
                       const nf_host *host, nf_error *error)
{
    compression work = {.frame = frame, .chunks = chunks};
    work.row_bytes = (size_t)frame->width * frame->picture->channels;
    work.strip_rows = (int)nf_groups(STRIP_BYTES, 1 + work.row_bytes);
    size_t plain_bytes = work.strip_rows * (1 + work.row_bytes);
    work.capacity = nf_deflate_room(plain_bytes) + MOST_SMALL_CHUNK;
    size_t count = nf_min_size(nf_groups(frame->height, work.strip_rows), ROUND_STRIPS);
    uint8_t *memory = nf_allocate(&host->allocator, count, work.capacity, error);
    if (!memory)
        return false;
    for (size_t i = 0; i < count; i++)
        work.strips[i].chunk = memory + i * work.capacity;
    bool written = write_rounds(output, &work, chunks, host, error);
    nf_release(&host->allocator, memory);
    return written;
}

bool nf_write_png_frame(nf_output *output, const nf_frame *frame, uint32_t *chunks,
                        const nf_host *host, nf_error *error)
{
    static const uint8_t nothing[1];
    bool is_first = !chunks || frame->index == 0;
    bool is_last = !chunks || frame->index == frame->timing.frames - 1;
    return (!is_first || write_header(output, frame, chunks != NULL, error)) &&
           (!chunks || write_frame_control(output, frame, (*chunks)++, error)) &&
           write_rows(output, frame, is_first ? NULL : chunks, host, error) &&
           (!is_last || write_chunk(output, "IEND", nothing, nothing, error));
}
