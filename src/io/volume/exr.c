// 2D grids and slice sheets of floats as OpenEXR. We write plain scan lines, and read them with
// any compression. OpenEXRCore's allocator takes no user data, so it uses its own memory.
#include "base/error.h"
#include "base/parallel.h"
#include "io/buffer.h"
#include "io/volume/volume.h"

#include <openexr.h>

enum { FLUSH_BYTES = 256 << 10, DEFLATE_BEST_RATIO = 1032 };

/// A lone channel is R, which is what Godot writes and reads as one channel.
static const char *const channel_names[] = {"R", "G", "B", "A"};

typedef struct encoder {
    exr_context_t context;
    nf_output *output;
    nf_buffer pending; ///< What follows the bytes in `output`. The library writes in small pieces.
    nf_error failure;
    uint8_t *tiles; ///< A row of them.
    uint8_t *line;  ///< A row of pixels, one channel after another.
} encoder;

static exr_pixel_type_t pixel_type(nf_format format)
{
    return format == NF_FORMAT_F16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
}

/// Without this the library prints. Its result codes say enough.
static void ignore_message(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context;
    (void)code;
    (void)message;
}

static bool put_bytes(encoder *self, const void *data, uint64_t size, uint64_t offset)
{
    uint64_t end = self->output->size + self->pending.size;
    if (offset < end)
        return nf_buffer_flush(&self->pending, self->output, &self->failure) &&
               nf_output_patch(self->output, offset, data, size, &self->failure);
    // The library leaves a gap for its table of lines, and fills that last.
    for (; end < offset; end++)
        nf_buffer_add(&self->pending, "", 1);
    nf_buffer_add(&self->pending, data, size);
    return (self->pending.size < FLUSH_BYTES && !self->pending.failed) ||
           nf_buffer_flush(&self->pending, self->output, &self->failure);
}

static int64_t write_bytes(exr_const_context_t context, void *user, const void *data, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context;
    (void)report;
    return put_bytes(user, data, size, offset) ? (int64_t)size : -1;
}

static bool check_written(const encoder *self, exr_result_t result, nf_error *error)
{
    if (self->failure.status != NF_OK)
        return NF_FAIL(error, self->failure.status, "%s", self->failure.message);
    return result == EXR_ERR_SUCCESS ||
           NF_FAIL(error, NF_ERROR_FILE, "%s: cannot be written (%s)", self->output->path.text,
                   exr_get_default_error_message(result));
}

static exr_result_t write_header(encoder *self, const nf_sidecar *sidecar)
{
    const nf_encoding *encoding = &sidecar->info.encoding;
    nf_picture_size size = nf_sheet_measure(&sidecar->sheet, &sidecar->info);
    exr_context_initializer_t hooks = EXR_DEFAULT_CONTEXT_INITIALIZER;
    hooks.error_handler_fn = ignore_message;
    hooks.write_fn = write_bytes;
    hooks.user_data = self;
    int part;
    exr_result_t result = exr_start_write(&self->context, "-", EXR_WRITE_FILE_DIRECTLY, &hooks);
    if (result == EXR_ERR_SUCCESS)
        result = exr_add_part(self->context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (result == EXR_ERR_SUCCESS)
        result = exr_initialize_required_attr_simple(self->context, 0, size.width, size.height,
                                                     EXR_COMPRESSION_NONE);
    for (int i = 0; i < nf_distance_type_channels(encoding->type) && result == EXR_ERR_SUCCESS; i++)
        result = exr_add_channel(self->context, 0, channel_names[i], pixel_type(encoding->format),
                                 EXR_PERCEPTUALLY_LINEAR, 1, 1);
    return result == EXR_ERR_SUCCESS ? exr_write_header(self->context) : result;
}

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    encoder *self = writer->state = nf_allocate(writer->allocator, 1, sizeof *self, error);
    if (!self)
        return false;
    const nf_sidecar *sidecar = &writer->sidecar;
    nf_picture_size size = nf_sheet_measure(&sidecar->sheet, &sidecar->info);
    size_t tile_height = sidecar->info.layout.size[1];
    *self =
        (encoder){.output = writer->output,
                  .pending.allocator = writer->allocator,
                  .tiles = nf_allocate(writer->allocator, tile_height + 1, size.row_bytes, error)};
    if (!self->tiles)
        return false;
    self->line = self->tiles + tile_height * size.row_bytes;
    return nf_output_reserve(writer->output, size.height * size.row_bytes, error) &&
           check_written(self, write_header(self, sidecar), error);
}

/// A file's channels are in the order of their names, which is the reverse of ours.
static const uint8_t *separate_channels(const encoder *self, const uint8_t *pixels, size_t width,
                                        const nf_encoding *encoding)
{
    size_t channels = nf_distance_type_channels(encoding->type);
    if (channels == 1)
        return pixels;
    size_t bytes = nf_format_bytes(encoding->format);
    for (size_t channel = 0; channel < channels; channel++) {
        uint8_t *plane = self->line + (channels - 1 - channel) * width * bytes;
        for (size_t x = 0; x < width; x++)
            memcpy(plane + x * bytes, pixels + (x * channels + channel) * bytes,
                   bytes == 2 ? 2 : 4);
    }
    return self->line;
}

static bool write_slices(void *user, const void *texels, int first, int count, nf_error *error)
{
    const nf_volume_writer *writer = user;
    encoder *self = writer->state;
    const nf_sheet *sheet = &writer->sidecar.sheet;
    const nf_grid_info *info = &writer->sidecar.info;
    nf_picture_size size = nf_sheet_measure(sheet, info);
    int tile_height = info->layout.size[1];
    for (int z = first; z < first + count; z++) {
        const uint8_t *slice = (const uint8_t *)texels + (z - first) * nf_slice_bytes(info);
        if (!nf_sheet_place_slice(sheet, info, slice, z, self->tiles))
            continue;
        for (int row = 0; row < tile_height; row++) {
            const uint8_t *line = separate_channels(self, self->tiles + row * size.row_bytes,
                                                    size.width, &info->encoding);
            int y = z / sheet->columns * tile_height + row;
            if (!check_written(self,
                               exr_write_scanline_chunk(self->context, 0, y, line, size.row_bytes),
                               error))
                return false;
        }
    }
    return true;
}

static bool end(nf_volume_writer *writer, bool whole, nf_error *error)
{
    encoder *self = writer->state;
    if (!self)
        return false;
    exr_result_t result = exr_finish(&self->context);
    whole = whole && check_written(self, result, error) &&
            nf_buffer_flush(&self->pending, self->output, error);
    nf_buffer_free(&self->pending);
    nf_release(writer->allocator, self->tiles);
    nf_release(writer->allocator, self);
    return whole;
}

typedef struct decoder {
    nf_volume_reader *reader;
    nf_picture_size size;
    exr_context_t context;
    exr_decode_pipeline_t pipeline;
    exr_attr_box2i_t window;
    int32_t chunk_rows;
    uint8_t *pixels; ///< Of one chunk.
} decoder;

/// The library asks for more than there is at the end of the header.
static int64_t read_bytes(exr_const_context_t context, void *user, void *data, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context;
    (void)report;
    const nf_input *input = user;
    if (offset > input->size)
        return -1;
    size = size < input->size - offset ? size : input->size - offset;
    return nf_input_read(input, offset, data, size, NULL) ? (int64_t)size : -1;
}

static int64_t measure_input(exr_const_context_t context, void *user)
{
    (void)context;
    return (int64_t)((const nf_input *)user)->size;
}

static bool check_read(exr_result_t result, nf_error *error)
{
    return result == EXR_ERR_SUCCESS ||
           NF_FAIL(error, NF_ERROR_INPUT, "the picture is cut off or damaged (%s); bake it again",
                   exr_get_default_error_message(result));
}

/// Several channels must have our names. A lone one may have any.
static bool has_our_channels(const exr_attr_chlist_t *list, const nf_encoding *encoding)
{
    int count = nf_distance_type_channels(encoding->type);
    bool same = list->num_channels == count;
    for (int i = 0; same && i < count; i++) {
        const exr_attr_chlist_entry_t *channel = &list->entries[i];
        same = channel->pixel_type == pixel_type(encoding->format) && channel->x_sampling == 1 &&
               channel->y_sampling == 1 &&
               (count == 1 || strcmp(channel->name.str, channel_names[count - 1 - i]) == 0);
    }
    return same;
}

static bool read_header(decoder *self, nf_error *error)
{
    exr_context_initializer_t hooks = EXR_DEFAULT_CONTEXT_INITIALIZER;
    hooks.error_handler_fn = ignore_message;
    hooks.read_fn = read_bytes;
    hooks.size_fn = measure_input;
    hooks.user_data = &self->reader->input;
    exr_storage_t storage;
    const exr_attr_chlist_t *channels;
    if (!check_read(exr_start_read(&self->context, "-", &hooks), error) ||
        !check_read(exr_get_storage(self->context, 0, &storage), error))
        return false;
    if (storage != EXR_STORAGE_SCANLINE)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the picture must have scan lines, not tiles or deep data; save it so");
    if (!check_read(exr_get_data_window(self->context, 0, &self->window), error) ||
        !check_read(exr_get_channels(self->context, 0, &channels), error) ||
        !check_read(exr_get_scanlines_per_chunk(self->context, 0, &self->chunk_rows), error))
        return false;
    if ((int64_t)self->window.max.x - self->window.min.x + 1 != self->size.width ||
        (int64_t)self->window.max.y - self->window.min.y + 1 != self->size.height)
        return nf_fail_as_mismatched("size", error);
    if (!has_our_channels(channels, &self->reader->sidecar.info.encoding))
        return nf_fail_as_mismatched("texel format", error);
    return nf_input_holds(&self->reader->input, 0,
                          self->size.row_bytes * self->size.height / DEFLATE_BEST_RATIO, error);
}

/// Decodes the chunk that starts at `row` into `pixels`.
static bool read_chunk(decoder *self, int row, nf_error *error)
{
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t *pipeline = &self->pipeline;
    if (!check_read(
            exr_read_scanline_chunk_info(self->context, 0, self->window.min.y + row, &chunk),
            error))
        return false;
    // The library would fill the rest of a short chunk with zeros.
    if (chunk.compression == EXR_COMPRESSION_NONE && chunk.packed_size != chunk.unpacked_size)
        return check_read(EXR_ERR_BAD_CHUNK_LEADER, error);
    if (!nf_input_holds(&self->reader->input, chunk.data_offset, chunk.packed_size, error) ||
        !check_read(row == 0 ? exr_decoding_initialize(self->context, 0, &chunk, pipeline)
                             : exr_decoding_update(self->context, 0, &chunk, pipeline),
                    error))
        return false;
    for (int i = 0; i < pipeline->channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[i];
        channel->decode_to_ptr =
            self->pixels + (size_t)(pipeline->channel_count - 1 - i) * channel->bytes_per_element;
        channel->user_pixel_stride = pipeline->channel_count * channel->bytes_per_element;
        channel->user_line_stride = (int32_t)self->size.row_bytes;
    }
    return check_read(exr_decoding_choose_default_routines(self->context, 0, pipeline), error) &&
           check_read(exr_decoding_run(self->context, 0, pipeline), error);
}

static bool read_rows(decoder *self, nf_error *error)
{
    nf_volume_reader *reader = self->reader;
    self->pixels =
        nf_allocate(&reader->host->allocator, self->chunk_rows, self->size.row_bytes, error);
    void *texels = self->pixels ? nf_volume_allocate(reader, error) : NULL;
    if (!texels)
        return false;
    for (int row = 0; row < self->size.height; row++) {
        int within = row % self->chunk_rows;
        if (within == 0 &&
            !(nf_host_continues(reader->host, error) && read_chunk(self, row, error)))
            return false;
        nf_sheet_take_row(&reader->sidecar.sheet, &reader->sidecar.info,
                          self->pixels + within * self->size.row_bytes, row, texels);
    }
    return true;
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    decoder self = {.reader = reader,
                    .size = nf_sheet_measure(&reader->sidecar.sheet, &reader->sidecar.info)};
    bool read = read_header(&self, error) && read_rows(&self, error);
    if (self.pipeline.channels)
        exr_decoding_destroy(self.context, &self.pipeline);
    exr_finish(&self.context);
    nf_release(&reader->host->allocator, self.pixels);
    return read;
}

const nf_volume_type nf_exr_type = {.extension = ".exr",
                                    .formats = NF_HOLDS_FLOATS,
                                    .is_sheet = true,
                                    .read = read_volume,
                                    .begin = begin,
                                    .write = write_slices,
                                    .end = end};
