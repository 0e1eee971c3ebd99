// Decoding JPEG images. libjpeg has no hooks for memory, so it uses its own.
#include "base/error.h"
#include "base/parallel.h"
#include "io/image/image_file.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

/// Encoders write about ten. Each takes a pass over the image, however few its bytes.
enum { MOST_SCANS = 200 };

/// Arithmetic coding can hold any number of blank blocks in no bytes. This is 4096 x 4096 pixels.
enum { FREE_BLOCKS = 1 << 18 };

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failed;
    const nf_host *host;
    nf_error *error;
} decoder;

static void on_error(j_common_ptr jpeg)
{
    decoder *self = (decoder *)jpeg;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        nf_fail_as_cut_off_image(self->error);
    else if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        nf_error_set(self->error, NF_ERROR_MEMORY, "out of memory for the image");
    else
        nf_fail_as_damaged_image(cause, self->error);
    longjmp(self->failed, 1);
}

/// After these warnings libjpeg would make up pixels.
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    decoder *self = (decoder *)jpeg;
    bool continues = self->jpeg.input_scan_number <= MOST_SCANS
                         ? nf_host_continues(self->host, self->error)
                         : nf_fail_as_damaged_image("too many scans", self->error);
    if (!continues)
        longjmp(self->failed, 1);
}

static int find_orientation(const struct jpeg_decompress_struct *jpeg)
{
    static const char name[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > sizeof name && memcmp(marker->data, name, sizeof name) == 0)
            return nf_exif_orientation(marker->data + sizeof name,
                                       marker->data_length - sizeof name);
    return 1;
}

/// In place. The inks are stored inverted, as Photoshop began.
static void cmyk_to_rgb(uint8_t *row, size_t width)
{
    for (size_t x = 0; x < width; x++)
        for (size_t channel = 0; channel < 3; channel++)
            row[3 * x + channel] = (uint8_t)((row[4 * x + channel] * row[4 * x + 3] + 127) / 255);
}

/// Each block of 8 x 8 takes a bit at least, so a damaged size is refused before it takes memory.
static bool could_hold_image(const struct jpeg_decompress_struct *jpeg, size_t size)
{
    uint64_t blocks =
        (uint64_t)jpeg->comp_info->width_in_blocks * jpeg->comp_info->height_in_blocks;
    return blocks / 8 <= size || (jpeg->arith_code && blocks <= FREE_BLOCKS);
}

static bool decode(decoder *self, const uint8_t *bytes, size_t size, nf_image_sink *sink)
{
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &self->progress;
    jpeg_mem_src(jpeg, bytes, size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (!nf_image_check_size(jpeg->image_width, jpeg->image_height, 0, self->error))
        return false;
    if (!could_hold_image(jpeg, size))
        return nf_fail_as_cut_off_image(self->error);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return nf_fail_as_damaged_image("an unknown colour space", self->error);
    sink->orientation = find_orientation(jpeg);
    jpeg_start_decompress(jpeg);
    nf_image shape = {.size = {(int)jpeg->output_width, (int)jpeg->output_height},
                      .channels = jpeg->output_components == 1 ? 1 : 3,
                      .format = NF_FORMAT_U8};
    JSAMPARRAY row =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    if (!sink->begin(sink, &shape, self->error))
        return false;
    for (size_t y = 0; y < jpeg->output_height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        if (jpeg->out_color_space == JCS_CMYK)
            cmyk_to_rgb(*row, jpeg->output_width);
        sink->take_row(sink, *row, y);
    }
    return true;
}

static bool try_to_decode(decoder *self, const uint8_t *bytes, size_t size, nf_image_sink *sink)
{
    if (setjmp(self->failed))
        return false;
    return decode(self, bytes, size, sink);
}

bool nf_jpeg_stream(const uint8_t *bytes, size_t size, nf_image_sink *sink, nf_error *error)
{
    decoder self = {.progress.progress_monitor = on_progress, .host = sink->host, .error = error};
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    bool done = try_to_decode(&self, bytes, size, sink);
    jpeg_destroy_decompress(&self.jpeg);
    return done;
}
