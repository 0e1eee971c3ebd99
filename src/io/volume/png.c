// 2D grids and slice sheets as PNG. libdeflate is faster at 8 bits but cannot stream, and libspng
// cannot pass the host's allocator its user data.
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/image/image_file.h"
#include "io/volume/volume.h"

#include <png.h>
#include <zlib.h>

enum { CHUNK_BYTES = 128 << 10 };

/// libpng reports a failure by jumping to the last setjmp. So each function that sets one does no
/// more than call another, and all that needs freeing is kept here.
typedef struct codec {
    png_structp png;
    png_infop info;
    const nf_allocator *allocator;
    nf_error failure; ///< The first one.
    uint8_t *pixels;  ///< A row of pixels when reading, and a row of tiles when writing.
    nf_output *output;
    const nf_input *input;
    uint64_t position; ///< In the input.
} codec;

/// What a sheet's header says.
typedef struct geometry {
    size_t row_bytes;
    uint32_t width, height; ///< Pixels.
    int bit_depth, colour_type;
} geometry;

static const int colour_types[] = {[NF_SDF] = PNG_COLOR_TYPE_GRAY,
                                   [NF_MSDF] = PNG_COLOR_TYPE_RGB,
                                   [NF_MTSDF] = PNG_COLOR_TYPE_RGBA};

static geometry measure(const nf_sidecar *sidecar)
{
    nf_picture_size size = nf_sheet_measure(&sidecar->sheet, &sidecar->info);
    return (geometry){.row_bytes = size.row_bytes,
                      .width = size.width,
                      .height = size.height,
                      .bit_depth = 8 * (int)nf_format_bytes(sidecar->info.encoding.format),
                      .colour_type = colour_types[sidecar->info.encoding.type]};
}

static void on_error(png_structp png, const char *message)
{
    codec *self = png_get_error_ptr(png);
    if (self->failure.status == NF_OK && self->input)
        nf_error_set(&self->failure, NF_ERROR_INPUT,
                     "the picture is damaged (%s); bake the volume again", message);
    else if (self->failure.status == NF_OK)
        nf_error_set(&self->failure, NF_ERROR_FILE, "%s: cannot be written (%s)",
                     self->output->path.text, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void *allocate_for_png(png_structp png, size_t size)
{
    codec *self = png_get_mem_ptr(png);
    return nf_allocate(self->allocator, size, 1, &self->failure);
}

static void release_for_png(png_structp png, void *memory)
{
    codec *self = png_get_mem_ptr(png);
    nf_release(self->allocator, memory);
}

static bool report_failure(const codec *self, nf_error *error)
{
    return NF_FAIL(error, self->failure.status, "%s", self->failure.message);
}

static void write_bytes(png_structp png, uint8_t *data, size_t size)
{
    codec *self = png_get_io_ptr(png);
    if (!nf_output_append(self->output, data, size, &self->failure))
        png_longjmp(png, 1);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void write_header(codec *self, geometry sheet, bool omits_gamma)
{
    png_set_write_fn(self->png, self, write_bytes, flush_nothing);
    png_set_IHDR(self->png, self->info, sheet.width, sheet.height, sheet.bit_depth,
                 sheet.colour_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (!omits_gamma)
        png_set_gAMA_fixed(self->png, self->info, PNG_GAMMA_LINEAR);
    // On smooth fields, runs after this filter come within 2% of zlib's fastest search, and take
    // as little as half its time.
    png_set_filter(self->png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_strategy(self->png, Z_RLE);
    png_set_compression_buffer_size(self->png, CHUNK_BYTES);
    png_write_info(self->png, self->info);
    png_set_swap(self->png);
}

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    codec *self = writer->state = nf_allocate(writer->allocator, 1, sizeof *self, error);
    if (!self)
        return false;
    *self = (codec){.allocator = writer->allocator, .output = writer->output};
    self->pixels = nf_allocate(self->allocator, writer->sidecar.sheet.columns,
                               nf_slice_bytes(&writer->sidecar.info), &self->failure);
    self->png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, self, on_error, on_warning, self,
                                          allocate_for_png, release_for_png);
    self->info = png_create_info_struct(self->png);
    if (!self->pixels || !self->info)
        return report_failure(self, error);
    if (setjmp(png_jmpbuf(self->png)))
        return report_failure(self, error);
    write_header(self, measure(&writer->sidecar), writer->omits_gamma);
    return true;
}

/// Puts slice `z` in its tile, and writes the row of tiles once that is full.
static void write_slice(codec *self, const nf_sidecar *sidecar, const uint8_t *texels, int z)
{
    if (!nf_sheet_place_slice(&sidecar->sheet, &sidecar->info, texels, z, self->pixels))
        return;
    size_t row_bytes = measure(sidecar).row_bytes;
    for (int row = 0; row < sidecar->info.layout.size[1]; row++)
        png_write_row(self->png, self->pixels + row * row_bytes);
}

static bool write_slices(void *user, const void *texels, int first, int count, nf_error *error)
{
    const nf_volume_writer *writer = user;
    codec *self = writer->state;
    size_t slice_bytes = nf_slice_bytes(&writer->sidecar.info);
    if (setjmp(png_jmpbuf(self->png)))
        return report_failure(self, error);
    for (int i = 0; i < count; i++)
        write_slice(self, &writer->sidecar, (const uint8_t *)texels + i * slice_bytes, first + i);
    return true;
}

static bool write_end(codec *self, nf_error *error)
{
    if (setjmp(png_jmpbuf(self->png)))
        return report_failure(self, error);
    png_write_end(self->png, NULL);
    return true;
}

static bool end(nf_volume_writer *writer, bool whole, nf_error *error)
{
    codec *self = writer->state;
    if (!self)
        return false;
    whole = whole && write_end(self, error);
    png_destroy_write_struct(&self->png, &self->info);
    nf_release(writer->allocator, self->pixels);
    nf_release(writer->allocator, self);
    return whole;
}

static void read_bytes(png_structp png, uint8_t *data, size_t size)
{
    codec *self = png_get_io_ptr(png);
    if (!nf_input_read(self->input, self->position, data, size, &self->failure))
        png_longjmp(png, 1);
    self->position += size;
}

static bool read_header(codec *self, const nf_sidecar *sidecar, nf_error *error)
{
    geometry sheet = measure(sidecar);
    png_set_read_fn(self->png, self, read_bytes);
    png_read_info(self->png, self->info);
    png_set_swap(self->png);
    if (png_get_color_type(self->png, self->info) != sheet.colour_type ||
        png_get_interlace_type(self->png, self->info) != PNG_INTERLACE_NONE)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "to match its sidecar it must be %s interlacing; "
                       "save it so, or bake the volume again",
                       sheet.colour_type == PNG_COLOR_TYPE_GRAY  ? "greyscale, without alpha or"
                       : sheet.colour_type == PNG_COLOR_TYPE_RGB ? "RGB, without alpha or"
                                                                 : "RGBA, without");
    if (png_get_image_width(self->png, self->info) != sheet.width ||
        png_get_image_height(self->png, self->info) != sheet.height)
        return nf_fail_as_mismatched("size", error);
    if (png_get_bit_depth(self->png, self->info) != sheet.bit_depth)
        return nf_fail_as_mismatched("texel format", error);
    return nf_input_holds(self->input, 0, sheet.row_bytes * sheet.height / NF_DEFLATE_BEST_RATIO,
                          error);
}

static bool read_sheet(codec *self, nf_volume_reader *reader, nf_error *error)
{
    const nf_sidecar *sidecar = &reader->sidecar;
    if (!read_header(self, sidecar, error))
        return false;
    geometry sheet = measure(sidecar);
    self->pixels = nf_allocate(self->allocator, sheet.row_bytes, 1, error);
    uint8_t *texels = self->pixels ? nf_volume_allocate(reader, error) : NULL;
    if (!texels)
        return false;

    for (int row = 0; row < (int)sheet.height; row++) {
        if (!nf_host_continues(reader->host, error))
            return false;
        png_read_row(self->png, self->pixels, NULL);
        nf_sheet_take_row(&sidecar->sheet, &sidecar->info, self->pixels, row, texels);
    }
    png_read_end(self->png, NULL);
    return true;
}

static bool try_to_read(codec *self, nf_volume_reader *reader, nf_error *error)
{
    if (setjmp(png_jmpbuf(self->png)))
        return report_failure(self, error);
    return read_sheet(self, reader, error);
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    codec self = {.allocator = &reader->host->allocator, .input = &reader->input};
    self.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning, &self,
                                        allocate_for_png, release_for_png);
    self.info = png_create_info_struct(self.png);
    bool read = self.info ? try_to_read(&self, reader, error) : report_failure(&self, error);
    png_destroy_read_struct(&self.png, &self.info, NULL);
    nf_release(self.allocator, self.pixels);
    return read;
}

const nf_volume_type nf_png_type = {.extension = ".png",
                                    .formats = NF_HOLDS_INTEGERS,
                                    .is_sheet = true,
                                    .read = read_volume,
                                    .begin = begin,
                                    .write = write_slices,
                                    .end = end};
