// Decoding PNG images of every colour type and depth (W3C, "PNG Specification"). Decoding is most
// of the time that a small texture from a large image takes, and libdeflate, which libpng cannot
// use, makes it about three times as fast. It has no hook for its own few kilobytes.
#include "base/error.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "io/buffer.h"
#include "io/image/image_file.h"
#include "io/image/png_rows.h"

#include <libdeflate.h>

#define SIGNATURE "\x89PNG\r\n\x1A\n"

enum {
    CHUNK_FRAME_BYTES = 12, // Its length, name and checksum.
    HEADER_BYTES = 13,
    BEST_RATIO = 1032,       // No deflated data grow more than this many times.
    SURPLUS_BYTES = 1 << 16, // Some encoders write a little more than the rows.
};

enum { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGBA = 6 };

/// The pixels from (x, y) on, in these steps.
typedef struct pass {
    size_t x, y, step_x, step_y;
} pass;

static const pass whole_pass = {0, 0, 1, 1};
static const pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

typedef struct decoder {
    nf_image_sink *sink;
    nf_arena memory;
    nf_png_pixels pixels;
    const pass *passes; ///< NULL until the header has been read.
    size_t pass_count;
    bool has_palette;
    uint8_t *deflated; ///< The data of all the IDAT chunks.
    size_t deflated_size;
} decoder;

typedef struct chunk {
    const char *name; ///< Four letters.
    const uint8_t *data;
    size_t size;
} chunk;

static bool is_named(chunk found, const char *name)
{
    return memcmp(found.name, name, 4) == 0;
}

static bool read_header(decoder *self, chunk header, nf_error *error)
{
    static const struct {
        int samples, least_depth, most_depth;
    } types[RGBA + 1] = {[GREY] = {1, 1, 16},
                         [RGB] = {3, 8, 16},
                         [INDEXED] = {1, 1, 8},
                         [GREY_ALPHA] = {2, 8, 16},
                         [RGBA] = {4, 8, 16}};
    if (is_named(header, "CgBI"))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the image is Xcode's own kind of PNG; export it again");
    if (!is_named(header, "IHDR") || header.size != HEADER_BYTES)
        return nf_fail_as_damaged_image("it has no header", error);
    uint64_t width = nf_read_unsigned(header.data, 4, true),
             height = nf_read_unsigned(header.data + 4, 4, true);
    int depth = header.data[8], type = header.data[9], interlace = header.data[12];
    if (type > RGBA || depth == 0 || depth < types[type].least_depth ||
        depth > types[type].most_depth || (depth & (depth - 1)) || header.data[10] ||
        header.data[11] || interlace > 1)
        return nf_fail_as_damaged_image("its header names no known kind of pixel", error);
    const int *expected = self->sink->expected_size;
    bool is_expected =
        width > 0 && width == (uint64_t)expected[0] && height == (uint64_t)expected[1];
    if (!is_expected && !nf_image_check_size((double)width, (double)height, 0, error))
        return false;
    self->pixels = (nf_png_pixels){.depth = depth,
                                   .samples = types[type].samples,
                                   .is_indexed = type == INDEXED,
                                   .shape.size = {(int)width, (int)height}};
    for (size_t i = 0; i < 256; i++)
        self->pixels.palette[i][3] = UINT8_MAX;
    self->passes = interlace ? adam7 : &whole_pass;
    self->pass_count = interlace ? sizeof adam7 / sizeof *adam7 : 1;
    return true;
}

static void read_transparency(nf_png_pixels *pixels, chunk found)
{
    size_t samples = (size_t)pixels->samples;
    pixels->has_transparency =
        pixels->is_indexed || (samples % 2 == 1 && found.size == 2 * samples);
    for (size_t i = 0; pixels->is_indexed && i < nf_min_size(found.size, 256); i++)
        pixels->palette[i][3] = found.data[i];
    for (size_t i = 0; pixels->has_transparency && !pixels->is_indexed && i < samples; i++)
        pixels->key[i] =
            (uint16_t)(nf_read_unsigned(found.data + 2 * i, 2, true) & ((1u << pixels->depth) - 1));
}

static bool read_chunk(decoder *self, chunk found, nf_error *error)
{
    // A small first letter marks a chunk that the image can do without.
    bool is_needed = !(found.name[0] & 0x20);
    if ((is_needed || is_named(found, "tRNS")) &&
        libdeflate_crc32(0, found.name, 4 + found.size) !=
            nf_read_unsigned(found.data + found.size, 4, true))
        return nf_fail_as_damaged_image("a checksum is wrong", error);
    if (!self->passes)
        return read_header(self, found, error);
    if (is_named(found, "IDAT")) {
        memcpy(self->deflated + self->deflated_size, found.data, found.size);
        self->deflated_size += found.size;
    } else if (is_named(found, "PLTE")) {
        for (size_t i = 0; i < nf_min_size(found.size / 3, 256); i++)
            memcpy(self->pixels.palette[i], found.data + 3 * i, 3);
        self->has_palette = true;
    } else if (is_named(found, "tRNS")) {
        read_transparency(&self->pixels, found);
    } else if (is_named(found, "eXIf")) {
        self->sink->orientation = nf_exif_orientation(found.data, found.size);
    } else if (is_needed && !is_named(found, "IEND")) {
        return nf_fail_as_damaged_image("it has a chunk of an unknown kind", error);
    }
    return true;
}

static bool read_chunks(decoder *self, const uint8_t *bytes, size_t size, nf_error *error)
{
    size_t at = strlen(SIGNATURE);
    if (size >= at && memcmp(bytes, SIGNATURE, at) != 0)
        return nf_fail_as_damaged_image("its line ends were converted, as if it were text", error);
    self->deflated = nf_arena_take(&self->memory, size, 1);
    if (!self->deflated)
        return false;
    while (at + CHUNK_FRAME_BYTES <= size) {
        chunk found = {(const char *)bytes + at + 4, bytes + at + 8,
                       nf_read_unsigned(bytes + at, 4, true)};
        at += CHUNK_FRAME_BYTES + found.size;
        if (at > size)
            break;
        if (!read_chunk(self, found, error))
            return false;
        if (is_named(found, "IEND"))
            return self->has_palette || !self->pixels.is_indexed ||
                   nf_fail_as_damaged_image("it has no palette", error);
    }
    return nf_fail_as_cut_off_image(error);
}

static size_t pass_width(const decoder *self, pass part)
{
    return ((size_t)self->pixels.shape.size[0] + part.step_x - 1 - part.x) / part.step_x;
}

/// Without the byte before it that names its filter.
static size_t stored_row_bytes(const decoder *self, pass part)
{
    return nf_groups(
        pass_width(self, part) * (size_t)self->pixels.samples * (size_t)self->pixels.depth, 8);
}

static size_t pass_height(const decoder *self, pass part)
{
    size_t rows = ((size_t)self->pixels.shape.size[1] + part.step_y - 1 - part.y) / part.step_y;
    return pass_width(self, part) > 0 ? rows : 0;
}

/// Returns all the filtered rows, or NULL.
static uint8_t *inflate_rows(decoder *self, nf_error *error)
{
    size_t size = 0, written = 0;
    for (size_t i = 0; i < self->pass_count; i++)
        size += (1 + stored_row_bytes(self, self->passes[i])) * pass_height(self, self->passes[i]);
    if (size / BEST_RATIO > self->deflated_size) {
        nf_fail_as_cut_off_image(error);
        return NULL;
    }
    uint8_t *rows = nf_arena_take(&self->memory, size + SURPLUS_BYTES, 1);
    struct libdeflate_decompressor *inflater = rows ? libdeflate_alloc_decompressor() : NULL;
    if (!inflater) {
        nf_error_set(error, NF_ERROR_MEMORY, "out of memory for the image's %.1f MB",
                     (double)size / 1e6);
        return NULL;
    }
    enum libdeflate_result result = libdeflate_zlib_decompress(
        inflater, self->deflated, self->deflated_size, rows, size + SURPLUS_BYTES, &written);
    libdeflate_free_decompressor(inflater);
    if (result == LIBDEFLATE_SUCCESS && written >= size)
        return rows;
    nf_fail_as_damaged_image("its data do not inflate to its size", error);
    return NULL;
}

/// Hands each row of a pass to the sink or, if `image` is not NULL, puts its pixels there.
static bool decode_pass(decoder *self, pass part, uint8_t **rows, uint8_t *image, nf_error *error)
{
    const nf_image *shape = &self->pixels.shape;
    size_t bytes = stored_row_bytes(self, part), width = pass_width(self, part);
    size_t row_bytes = nf_image_row_bytes(shape), pixel_bytes = row_bytes / (size_t)shape->size[0];
    uint8_t *above = nf_arena_zeros(&self->memory, bytes, 1);
    void *room = nf_arena_take(&self->memory, row_bytes + NF_PNG_ROW_SLACK, 1);
    if (!above || !room)
        return false;
    for (size_t i = 0; i < pass_height(self, part); i++, *rows += 1 + bytes) {
        uint8_t *row = *rows + 1;
        if (!nf_host_continues(self->sink->host, error))
            return false;
        if (!nf_png_unfilter(&self->pixels, row[-1], row, above, bytes))
            return nf_fail_as_damaged_image("a row has an unknown filter", error);
        above = row;
        const uint8_t *pixels = nf_png_expand(&self->pixels, row, width, room);
        size_t y = part.y + i * part.step_y;
        if (!image)
            self->sink->take_row(self->sink, pixels, y);
        for (size_t x = 0; image && x < width; x++)
            memcpy(image + y * row_bytes + (part.x + x * part.step_x) * pixel_bytes,
                   pixels + x * pixel_bytes, pixel_bytes);
    }
    return true;
}

static bool decode_rows(decoder *self, nf_error *error)
{
    const nf_image *shape = &self->pixels.shape;
    nf_png_prepare(&self->pixels);
    uint8_t *rows = inflate_rows(self, error);
    if (!rows || !self->sink->begin(self->sink, shape, error))
        return false;
    if (self->pass_count == 1)
        return decode_pass(self, whole_pass, &rows, NULL, error);

    size_t height = (size_t)shape->size[1], row_bytes = nf_image_row_bytes(shape);
    uint8_t *image = nf_arena_take(&self->memory, height, row_bytes);
    bool done = image;
    for (size_t i = 0; done && i < self->pass_count; i++)
        done = decode_pass(self, self->passes[i], &rows, image, error);
    for (size_t y = 0; done && y < height; y++)
        self->sink->take_row(self->sink, image + y * row_bytes, y);
    return done;
}

bool nf_png_stream(const uint8_t *bytes, size_t size, nf_image_sink *sink, nf_error *error)
{
    decoder self = {.sink = sink, .memory = {.allocator = sink->host->allocator, .error = error}};
    bool done = read_chunks(&self, bytes, size, error) && decode_rows(&self, error);
    nf_arena_clear(&self.memory);
    return done;
}
