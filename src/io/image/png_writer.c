#include "io/image/png_writer.h"

#include "base/geometry.h"
#include "base/parallel.h"
#include "io/image/deflate.h"
#include "io/image/png_rows.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

enum {
    ROUND_STRIPS = 64, // Strips held at a time, which bounds memory.
    CHUNK_HEAD = 8,    // A chunk's length and type.
    CHUNK_TAIL = 4,    // Its checksum.
    MOST_SMALL_CHUNK = 32,
};

uint8_t *nf_png_put_integer(uint8_t *to, uint32_t value, int bytes)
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
    memcpy(nf_png_put_integer(chunk, length, 4), type, 4);
    return (size_t)(nf_png_put_integer(end, libdeflate_crc32(0, chunk + 4, length + 4), 4) - chunk);
}

bool nf_png_write_chunk(nf_output *output, const char *type, const void *data, size_t size,
                        nf_error *error)
{
    uint8_t chunk[CHUNK_HEAD + MOST_SMALL_CHUNK + CHUNK_TAIL];
    memcpy(chunk + CHUNK_HEAD, data, size);
    return nf_output_append(output, chunk, seal_chunk(chunk, type, chunk + CHUNK_HEAD + size),
                            error);
}

bool nf_png_write_header(const nf_png_writer *writer, nf_error *error)
{
    static const uint8_t color_types[] = {[1] = 0, [3] = 2, [4] = 6};
    uint8_t header[13] = {[8] = (uint8_t)writer->depth, [9] = color_types[writer->channels]};
    nf_png_put_integer(nf_png_put_integer(header, writer->width, 4), writer->height, 4);
    return nf_output_append(writer->output, "\x89PNG\r\n\x1a\n", 8, error) &&
           nf_png_write_chunk(writer->output, "IHDR", header, sizeof header, error);
}

/// A chunk of compressed rows.
typedef struct strip {
    uint8_t *chunk;
    size_t chunk_bytes;
    size_t plain_bytes;
    uLong checksum; ///< Of the plain bytes.
} strip;

typedef struct compression {
    nf_png_writer *writer;
    const uint8_t *pixels;
    size_t stride, pixel_bytes, row_bytes;
    int count, strip_rows;
    int first_row; ///< Of this round, among the `count`.
    strip strips[ROUND_STRIPS];
} compression;

static size_t seal_data(uint8_t *chunk, const uint32_t *chunks, size_t index, uint8_t *end)
{
    if (chunks)
        nf_png_put_integer(chunk + CHUNK_HEAD, *chunks + (uint32_t)index, 4);
    return seal_chunk(chunk, chunks ? "fdAT" : "IDAT", end);
}

static bool compress_strip(void *data, size_t index, nf_arena *scratch)
{
    compression *work = data;
    const nf_png_writer *writer = work->writer;
    strip *part = &work->strips[index];
    int first = work->first_row + (int)index * work->strip_rows;
    int rows = nf_min_int(work->strip_rows, work->count - first);
    part->plain_bytes = rows * (1 + work->row_bytes);
    uint8_t *plain = nf_arena_take(scratch, part->plain_bytes, 1);
    if (!plain)
        return false;
    for (int i = 0; i < rows; i++) {
        const uint8_t *row = work->pixels + (first + i) * work->stride;
        const uint8_t *before = first + i > 0 ? row - work->stride : NULL;
        uint8_t *to = plain + i * (1 + work->row_bytes);
        if (before && writer->is_field)
            nf_png_filter_up(row, before, work->row_bytes, to);
        else
            nf_png_filter(row, before, work->row_bytes, work->pixel_bytes, to);
    }
    part->checksum = libdeflate_adler32(1, plain, part->plain_bytes);

    int above = writer->rows + first;
    uint8_t *start = part->chunk + CHUNK_HEAD + (writer->chunks ? 4 : 0);
    start = above == 0 ? nf_png_put_integer(start, 0x7801, 2) : start; // zlib's header.
    uint8_t *end = nf_deflate_strip(plain, part->plain_bytes, above + rows == writer->height,
                                    writer->is_field, start, scratch);
    if (!end)
        return false;
    part->chunk_bytes = seal_data(part->chunk, writer->chunks, index, end);
    return true;
}

static bool write_rounds(compression *work, nf_error *error)
{
    nf_png_writer *writer = work->writer;
    for (; work->first_row < work->count; work->first_row += ROUND_STRIPS * work->strip_rows) {
        size_t count =
            nf_min_size(nf_groups(work->count - work->first_row, work->strip_rows), ROUND_STRIPS);
        if (!nf_parallel_for(writer->host, NF_UNREPORTED, count, compress_strip, work, error))
            return false;
        for (const strip *part = work->strips; part < work->strips + count; part++) {
            writer->checksum = (uint32_t)adler32_combine(writer->checksum, part->checksum,
                                                         (z_off_t)part->plain_bytes);
            if (!nf_output_append(writer->output, part->chunk, part->chunk_bytes, error))
                return false;
        }
        if (writer->chunks)
            *writer->chunks += (uint32_t)count;
    }
    return true;
}

static bool write_checksum(const nf_png_writer *writer, nf_error *error)
{
    uint8_t last[CHUNK_HEAD + 8 + CHUNK_TAIL];
    uint8_t *end =
        nf_png_put_integer(last + CHUNK_HEAD + (writer->chunks ? 4 : 0), writer->checksum, 4);
    size_t bytes = seal_data(last, writer->chunks, 0, end);
    if (writer->chunks)
        ++*writer->chunks;
    return nf_output_append(writer->output, last, bytes, error);
}

bool nf_png_write_rows(nf_png_writer *writer, const uint8_t *pixels, size_t stride, int count,
                       nf_error *error)
{
    compression work = {.writer = writer, .pixels = pixels, .stride = stride, .count = count};
    work.pixel_bytes = (size_t)writer->channels * (size_t)writer->depth / 8;
    work.row_bytes = (size_t)writer->width * work.pixel_bytes;
    work.strip_rows = (int)nf_groups(NF_PNG_STRIP_BYTES, 1 + work.row_bytes);
    size_t room = nf_deflate_room(work.strip_rows * (1 + work.row_bytes)) + MOST_SMALL_CHUNK;
    size_t strips = nf_min_size(nf_groups(count, work.strip_rows), ROUND_STRIPS);
    uint8_t *memory = nf_allocate(&writer->host->allocator, strips, room, error);
    if (!memory)
        return false;
    for (size_t i = 0; i < strips; i++)
        work.strips[i].chunk = memory + i * room;
    if (writer->rows == 0)
        writer->checksum = 1; // Adler-32 of nothing.
    bool written = write_rounds(&work, error);
    nf_release(&writer->host->allocator, memory);
    writer->rows += count;
    return written && (writer->rows < writer->height || write_checksum(writer, error));
}
