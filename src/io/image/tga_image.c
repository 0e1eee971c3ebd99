#include "io/image/tga_image.h"

#include "base/geometry.h"
#include "io/buffer.h"

enum { HEADER_BYTES = 18, MAPPED = 1, TRUE_COLOUR = 2, GREY = 3, RUN_LENGTH = 8 };
enum { RIGHT_TO_LEFT = 0x10, TOP_DOWN = 0x20, LONGEST_RUN = 128 };

typedef struct tga {
    int kind, flags;
    bool has_runs;
    size_t width, height;
    size_t pixel_bytes, colour_bytes;
    size_t first_colour, colour_count;
    const uint8_t *palette, *data, *end;
} tga;

static tga read_header(const uint8_t *bytes, size_t size)
{
    tga file = {.kind = bytes[2] & ~RUN_LENGTH,
                .flags = bytes[17],
                .has_runs = bytes[2] & RUN_LENGTH,
                .width = nf_read_unsigned(bytes + 12, 2, false),
                .height = nf_read_unsigned(bytes + 14, 2, false),
                .pixel_bytes = bytes[16] / 8,
                .first_colour = nf_read_unsigned(bytes + 3, 2, false),
                .colour_count = bytes[1] ? nf_read_unsigned(bytes + 5, 2, false) : 0,
                .end = bytes + size};
    file.colour_bytes = file.kind == MAPPED ? bytes[7] / 8 : file.pixel_bytes;
    size_t start = HEADER_BYTES + (size_t)bytes[0];
    size_t data = start + file.colour_count * ((bytes[7] + 7) / 8);
    file.palette = bytes + nf_min_size(start, size);
    file.data = bytes + nf_min_size(data, size);
    return file;
}

bool nf_is_tga(const uint8_t *bytes, size_t size)
{
    if (size < HEADER_BYTES || bytes[1] > 1)
        return false;
    tga file = read_header(bytes, size);
    if (file.kind == GREY)
        return file.pixel_bytes == 1 || file.pixel_bytes == 2;
    return (file.kind == TRUE_COLOUR || (file.kind == MAPPED && file.pixel_bytes == 1)) &&
           (file.colour_bytes == 3 || file.colour_bytes == 4);
}

static void put_pixel(const tga *file, const uint8_t *colour, size_t index, uint8_t *pixels)
{
    size_t x = index % file->width, y = index / file->width;
    x = file->flags & RIGHT_TO_LEFT ? file->width - 1 - x : x;
    y = file->flags & TOP_DOWN ? y : file->height - 1 - y;
    uint8_t *pixel = pixels + (y * file->width + x) * file->colour_bytes;
    for (size_t i = 0; i < file->colour_bytes; i++)
        pixel[i] = colour[file->colour_bytes >= 3 && i < 3 ? 2 - i : i];
}

static bool unpack(const tga *file, uint8_t *pixels, nf_error *error)
{
    const uint8_t *at = file->data;
    for (size_t index = 0, count = file->width * file->height; index < count;) {
        if (at == file->end)
            return nf_fail_as_cut_off_image(error);
        int packet = file->has_runs ? *at++ : LONGEST_RUN - 1;
        size_t length = nf_min_size((size_t)packet % LONGEST_RUN + 1, count - index);
        size_t step = packet >= LONGEST_RUN ? 0 : file->pixel_bytes;
        size_t bytes = step ? length * step : file->pixel_bytes;
        if ((size_t)(file->end - at) < bytes)
            return nf_fail_as_cut_off_image(error);
        for (size_t i = 0; i < length; i++) {
            const uint8_t *colour = at + i * step;
            if (file->kind == MAPPED && *colour - file->first_colour >= file->colour_count)
                return nf_fail_as_damaged_image("a colour is not in its palette", error);
            if (file->kind == MAPPED)
                colour = file->palette + (*colour - file->first_colour) * file->colour_bytes;
            put_pixel(file, colour, index++, pixels);
        }
        at += bytes;
    }
    return true;
}

bool nf_tga_stream(const uint8_t *bytes, size_t size, nf_image_sink *sink, nf_error *error)
{
    tga file = read_header(bytes, size);
    nf_image shape = {.size = {(int)file.width, (int)file.height},
                      .channels = (int)file.colour_bytes,
                      .format = NF_FORMAT_U8};
    if (file.width * file.height / LONGEST_RUN > size)
        return nf_fail_as_cut_off_image(error);
    if (!nf_image_check_size(shape.size[0], shape.size[1], 0, error) ||
        !sink->begin(sink, &shape, error))
        return false;
    size_t row_bytes = nf_image_row_bytes(&shape);
    uint8_t *pixels = nf_allocate(&sink->host->allocator, file.height, row_bytes, error);
    bool done = pixels && unpack(&file, pixels, error);
    for (size_t y = 0; done && y < file.height; y++)
        sink->take_row(sink, pixels + y * row_bytes, y);
    nf_release(&sink->host->allocator, pixels);
    return done;
}
