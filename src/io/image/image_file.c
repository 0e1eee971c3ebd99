#include "io/image/image_file.h"

#include "base/error.h"
#include "io/buffer.h"
#include "io/image/tga_image.h"

bool nf_fail_as_cut_off_image(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT, "the image is cut off; copy or export it again");
}

bool nf_fail_as_damaged_image(const char *cause, nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT, "the image is damaged (%s); copy or export it again",
                   cause);
}

bool nf_image_stream(const void *bytes, size_t size, nf_image_sink *sink, nf_error *error)
{
    sink->orientation = 1;
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)
        return nf_png_stream(bytes, size, sink, error);
    if (size >= 2 && memcmp(bytes, "\xFF\xD8", 2) == 0)
        return nf_jpeg_stream(bytes, size, sink, error);
    if (nf_is_tga(bytes, size))
        return nf_tga_stream(bytes, size, sink, error);
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "not a PNG, JPEG or TGA image, whatever its name; export it as one");
}

static bool begin_whole(nf_image_sink *sink, const nf_image *shape, nf_error *error)
{
    nf_image *image = &((nf_whole_sink *)sink)->image;
    *image = *shape;
    image->pixels = nf_allocate(&sink->host->allocator, nf_size_rows(shape->size),
                                nf_image_row_bytes(shape), error);
    return image->pixels;
}

static void copy_row(nf_image_sink *sink, const void *row, size_t index)
{
    const nf_image *image = &((nf_whole_sink *)sink)->image;
    size_t bytes = nf_image_row_bytes(image);
    memcpy((char *)image->pixels + index * bytes, row, bytes);
}

nf_whole_sink nf_whole_sink_for(const nf_host *host)
{
    return (nf_whole_sink){.sink = {.begin = begin_whole, .take_row = copy_row, .host = host}};
}

int nf_exif_orientation(const uint8_t *exif, size_t size)
{
    enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, ORIENTATION_TAG = 0x112 };
    if (size < HEADER_BYTES)
        return 1;
    bool big_endian = exif[0] == 'M';
    size_t at = nf_read_unsigned(exif + 4, 4, big_endian);
    size_t entries = at + 2 <= size ? nf_read_unsigned(exif + at, 2, big_endian) : 0;
    for (at += 2; entries > 0 && at + ENTRY_BYTES <= size; entries--, at += ENTRY_BYTES) {
        uint64_t value = nf_read_unsigned(exif + at + 8, 2, big_endian);
        if (nf_read_unsigned(exif + at, 2, big_endian) == ORIENTATION_TAG)
            return value >= 1 && value <= 8 ? (int)value : 1;
    }
    return 1;
}

bool nf_image_orient(nf_image *image, int orientation, const nf_allocator *allocator,
                     nf_error *error)
{
    if (orientation == 1)
        return true;
    size_t width = image->size[0], height = image->size[1];
    size_t pixel_bytes = nf_image_row_bytes(image) / width;
    char *turned = nf_allocate(allocator, width * height, pixel_bytes, error);
    if (!turned)
        return false;
    // Each stored axis may be reversed, and then the two may swap.
    bool swaps = orientation >= 5;
    bool reverses_x = orientation == 2 || orientation == 3 || orientation >= 7;
    bool reverses_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const char *from = image->pixels;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, from += pixel_bytes) {
            size_t across = reverses_x ? width - 1 - x : x, down = reverses_y ? height - 1 - y : y;
            size_t place = swaps ? across * height + down : down * width + across;
            memcpy(turned + place * pixel_bytes, from, pixel_bytes);
        }
    }
    nf_release(allocator, (void *)image->pixels);
    image->pixels = turned;
    image->size[0] = (int)(swaps ? height : width);
    image->size[1] = (int)(swaps ? width : height);
    return true;
}
