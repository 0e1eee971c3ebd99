#include "io/image/bitmap.h"

#include "base/error.h"
#include "base/parallel.h"
#include "io/buffer.h"
#include "io/image/image_file.h"
#include "io/volume/sidecar.h"
#include "raster/plane.h"

bool nf_is_bitmap(const char *path)
{
    if (nf_path_has_extension(path, ".jpg") || nf_path_has_extension(path, ".jpeg") ||
        nf_path_has_extension(path, ".tga"))
        return true;
    nf_path sidecar;
    return (nf_path_has_extension(path, ".png") || nf_path_has_extension(path, ".npy")) &&
           nf_path_append(path, NF_SIDECAR_SUFFIX, &sidecar, NULL) && !nf_file_exists(sidecar.text);
}

/// Keeps only the channel that holds the shape.
typedef struct plane_sink {
    nf_image_sink sink;
    nf_channel wanted;
    nf_picker picker;
} plane_sink;

static bool begin_plane(nf_image_sink *sink, const nf_image *shape, nf_error *error)
{
    plane_sink *self = (plane_sink *)sink;
    return nf_picker_begin(&self->picker, shape, self->wanted, &sink->host->allocator, error);
}

static void pick_row(nf_image_sink *sink, const void *row, size_t index)
{
    nf_picker_take_row(&((plane_sink *)sink)->picker, row, index);
}

/// Decodes a file into a sink, then turns the `image` that the sink made upright.
static bool read_upright(const char *path, nf_image_sink *sink, nf_image *image, nf_error *error)
{
    nf_buffer contents = {.allocator = &sink->host->allocator};
    bool read = nf_buffer_load(&contents, path, error) &&
                nf_image_stream(contents.data, contents.size, sink, error);
    nf_buffer_free(&contents);
    return read && nf_image_orient(image, sink->orientation, &sink->host->allocator, error);
}

/// A TGA is often saved with an alpha that nobody painted, which is 0 all over.
static bool has_blank_alpha(const char *path, const nf_picker *picker)
{
    const uint8_t *values = picker->plane.pixels;
    return nf_path_has_extension(path, ".tga") && picker->channel == NF_CHANNEL_ALPHA &&
           values[0] == 0 &&
           memcmp(values, values + 1, nf_size_pixels(picker->plane.size) - 1) == 0;
}

nf_field *nf_load_bitmap(const char *path, const nf_load_options *options, nf_error *error)
{
    if (nf_path_has_extension(path, ".npy"))
        return nf_load_mask(path, options, error);
    const nf_host *host = &options->host;
    plane_sink to = {.sink = {.begin = begin_plane, .take_row = pick_row, .host = host},
                     .wanted = options->image.channel};
    nf_image *plane = &to.picker.plane;
    nf_field *field = NULL;
    bool read = read_upright(path, &to.sink, plane, error);
    if (read && to.wanted == NF_CHANNEL_AUTO && has_blank_alpha(path, &to.picker)) {
        nf_image_free(plane, host);
        to.wanted = NF_CHANNEL_BRIGHTNESS;
        read = read_upright(path, &to.sink, plane, error);
    }
    if (read)
        field = nf_plane_to_field(plane, to.picker.channel, &options->image, host, error);
    nf_image_free(plane, host);
    return field;
}

bool nf_load_image(const char *path, nf_image *image, const nf_host *host, nf_error *error)
{
    nf_whole_sink whole = nf_whole_sink_for(nf_host_or_default(host));
    bool read = read_upright(path, &whole.sink, &whole.image, error);
    *image = whole.image;
    if (!read) {
        nf_image_free(image, host);
        nf_error_locate(error, path);
    }
    return read;
}

void nf_image_free(nf_image *image, const nf_host *host)
{
    nf_release(&nf_host_or_default(host)->allocator, (void *)image->pixels);
    *image = (nf_image){0};
}
