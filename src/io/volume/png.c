// 2D grids and slice sheets as PNG.
#include "base/error.h"
#include "base/geometry.h"
#include "io/buffer.h"
#include "io/image/image_file.h"
#include "io/image/png_writer.h"
#include "io/volume/volume.h"

/// A gamma of 1, as PNG stores it.
enum { LINEAR_GAMMA = 100000 };

/// Rows of tiles are gathered until there are enough to compress well.
typedef struct encoder {
    nf_png_writer png;
    nf_host host; ///< Of one thread, since slices come from within the bake's own loop.
    size_t row_bytes;
    int held, room; ///< Rows of pixels.
    uint8_t *pixels;
} encoder;

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    encoder *self = writer->state = nf_allocate(writer->allocator, 1, sizeof *self, error);
    if (!self)
        return false;
    const nf_grid_info *info = &writer->sidecar.info;
    nf_picture_size size = nf_sheet_measure(&writer->sidecar.sheet, info);
    size_t tile_rows = nf_groups(NF_PNG_STRIP_BYTES, size.row_bytes * info->layout.size[1]);
    *self = (encoder){.png = {.output = writer->output,
                              .host = &self->host,
                              .width = size.width,
                              .height = size.height,
                              .channels = nf_distance_type_channels(info->encoding.type),
                              .depth = 8 * (int)nf_format_bytes(info->encoding.format),
                              .is_field = true},
                      .host = {.allocator = *writer->allocator, .threads = 1},
                      .row_bytes = size.row_bytes,
                      .room = nf_min_int((int)tile_rows * info->layout.size[1], size.height)};
    self->pixels = nf_allocate(writer->allocator, self->room, self->row_bytes, error);
    uint8_t gamma[4];
    nf_png_put_integer(gamma, LINEAR_GAMMA, 4);
    return self->pixels && nf_png_write_header(&self->png, error) &&
           (writer->omits_gamma || nf_png_write_chunk(writer->output, "gAMA", gamma, 4, error));
}

static bool write_held(encoder *self, nf_error *error)
{
    uint16_t *words = (uint16_t *)self->pixels;
    size_t count = self->png.depth == 16 ? self->held * self->row_bytes / 2 : 0;
    for (size_t i = 0; i < count; i++)
        words[i] = __builtin_bswap16(words[i]);
    int rows = self->held;
    self->held = 0;
    return nf_png_write_rows(&self->png, self->pixels, self->row_bytes, rows, error);
}

static bool write_slices(void *user, const void *texels, int first, int count, nf_error *error)
{
    const nf_volume_writer *writer = user;
    const nf_grid_info *info = &writer->sidecar.info;
    encoder *self = writer->state;
    for (int i = 0; i < count; i++) {
        if (nf_sheet_place_slice(&writer->sidecar.sheet, info,
                                 (const uint8_t *)texels + i * nf_slice_bytes(info), first + i,
                                 self->pixels + self->held * self->row_bytes))
            self->held += info->layout.size[1];
        bool is_last = first + i + 1 == info->layout.size[2];
        if ((is_last || self->held == self->room) && !write_held(self, error))
            return false;
    }
    return true;
}

static bool end(nf_volume_writer *writer, bool whole, nf_error *error)
{
    encoder *self = writer->state;
    if (self)
        nf_release(writer->allocator, self->pixels);
    nf_release(writer->allocator, self);
    return whole && nf_png_write_chunk(writer->output, "IEND", "", 0, error);
}

typedef struct decoder {
    nf_image_sink sink;
    nf_volume_reader *reader;
    uint8_t *texels;
} decoder;

static bool begin_sheet(nf_image_sink *sink, const nf_image *shape, nf_error *error)
{
    static const char *const colours[] = {[NF_SDF] = "greyscale, without alpha",
                                          [NF_MSDF] = "RGB, without alpha",
                                          [NF_MTSDF] = "RGBA"};
    decoder *self = (decoder *)sink;
    const nf_encoding *encoding = &self->reader->sidecar.info.encoding;
    if (shape->channels != nf_distance_type_channels(encoding->type))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "to match its sidecar it must be %s; save it so, or bake the volume again",
                       colours[encoding->type]);
    if (shape->size[0] != sink->expected_size[0] || shape->size[1] != sink->expected_size[1])
        return nf_fail_as_mismatched("size", error);
    if (shape->format != encoding->format)
        return nf_fail_as_mismatched("texel format", error);
    self->texels = nf_volume_allocate(self->reader, error);
    return self->texels != NULL;
}

static void take_row(nf_image_sink *sink, const void *row, size_t index)
{
    const decoder *self = (const decoder *)sink;
    const nf_sidecar *sidecar = &self->reader->sidecar;
    nf_sheet_take_row(&sidecar->sheet, &sidecar->info, row, (int)index, self->texels);
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    nf_picture_size size = nf_sheet_measure(&reader->sidecar.sheet, &reader->sidecar.info);
    decoder self = {.sink = {.begin = begin_sheet,
                             .take_row = take_row,
                             .host = reader->host,
                             .expected_size = {size.width, size.height}},
                    .reader = reader};
    const nf_input *input = &reader->input;
    uint8_t *bytes = nf_allocate(&reader->host->allocator, input->size, 1, error);
    bool read = bytes && nf_input_read(input, 0, bytes, input->size, error) &&
                (memcmp(bytes, "\x89PNG", nf_min_size(input->size, 4)) == 0 ||
                 nf_fail_as_damaged_image("it is not a PNG", error)) &&
                nf_png_stream(bytes, input->size, &self.sink, error);
    nf_release(&reader->host->allocator, bytes);
    return read;
}

const nf_volume_type nf_png_type = {.extension = ".png",
                                    .formats = NF_HOLDS_INTEGERS,
                                    .is_sheet = true,
                                    .read = read_volume,
                                    .begin = begin,
                                    .write = write_slices,
                                    .end = end};
