// Arrays as masks. Unlike an image, an array does not say what its full scale is, so its values do.
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/image/bitmap.h"
#include "io/npy.h"
#include "io/volume/sidecar.h"
#include "raster/image.h"

#include <nearfield/array.h>

#include <math.h>
#include <string.h>

/// Coverage that was computed in floats may pass 0 or 1 by this much.
#define ROUNDING 1e-5f

typedef struct mask {
    nf_image image; ///< Bytes as they are, and any other type as floats.
    size_t count;
    nf_image_options options;
    nf_npy_item item;
    float lowest, highest;
} mask;

static bool read_array(const nf_input *input, mask *to, const nf_allocator *allocator,
                       nf_error *error)
{
    nf_npy_array array;
    if (!nf_npy_read_header(input, &array, error))
        return false;
    if (array.rank < 2)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "a mask must have 2 or 3 dimensions, and this array has %d", array.rank);
    bool is_bytes = nf_npy_same_item(array.item, (nf_npy_item){'u', 1});
    bool has_channels = is_bytes && array.rank == 3 && array.shape[2] <= 4 &&
                        to->options.channel != NF_CHANNEL_AUTO;
    int dimension = array.rank - has_channels;
    double sides[3] = {0};
    for (int axis = 0; axis < dimension; axis++)
        sides[axis] = (double)array.shape[dimension - 1 - axis];
    if (!nf_image_check_size(array.count ? sides[0] : 0, sides[1], sides[2], error))
        return false;
    nf_npy_item wanted = is_bytes ? array.item : (nf_npy_item){'f', sizeof(float)};
    void *items = nf_allocate(allocator, array.count, wanted.size, error);
    to->image = (nf_image){items,
                           {(int)sides[0], (int)sides[1], (int)sides[2]},
                           has_channels ? (int)array.shape[2] : 1,
                           is_bytes ? NF_FORMAT_U8 : NF_FORMAT_F32};
    to->count = array.count;
    to->item = array.item;
    return items && nf_npy_read_items(input, &array, wanted, items, error);
}

static void find_extremes(mask *self)
{
    const uint8_t *bytes = self->image.pixels;
    const float *floats = self->image.pixels;
    if (self->image.format == NF_FORMAT_U8) {
        uint8_t highest = 0;
        for (size_t i = 0; i < self->count; i++)
            highest = bytes[i] > highest ? bytes[i] : highest;
        self->highest = highest;
        return;
    }
    self->lowest = INFINITY;
    self->highest = -INFINITY;
    for (size_t i = 0; i < self->count; i++) {
        self->lowest = floats[i] < self->lowest ? floats[i] : self->lowest;
        self->highest = floats[i] > self->highest ? floats[i] : self->highest;
    }
}

/// 255 or 65535 for integers that reach past the middle of such a scale, as a picture's do; else 0.
static float find_full_scale(const mask *self)
{
    if (self->item.kind == 'f' || self->lowest < 0)
        return 0;
    bool is_wide = self->item.size == 2;
    if (self->options.as_distance || self->image.channels > 1)
        return is_wide || self->highest > UINT8_MAX ? fmaxf(self->highest, UINT16_MAX) : UINT8_MAX;
    if (self->highest > INT8_MAX && self->highest <= UINT8_MAX)
        return UINT8_MAX;
    return is_wide && self->highest > INT16_MAX ? UINT16_MAX : 0;
}

/// Makes every value above 0 the same, whatever label or count it was.
static void flatten(mask *self)
{
    uint8_t *bytes = (uint8_t *)self->image.pixels;
    float *floats = (float *)self->image.pixels;
    size_t count = self->count;
    if (self->image.format == NF_FORMAT_U8)
        for (size_t i = 0; i < count; i++)
            bytes[i] = bytes[i] ? UINT8_MAX : 0;
    else
        for (size_t i = 0; i < count; i++)
            floats[i] = floats[i] > 0 ? 1 : 0;
}

static bool is_zero_or_highest(const mask *self)
{
    const float *floats = self->image.pixels;
    for (size_t i = 0; i < self->count; i++)
        if (floats[i] != 0 && floats[i] != self->highest)
            return false;
    return self->highest > 0;
}

/// Clamps them too, but leaves a NaN to be refused.
static void divide(mask *self, float full_scale)
{
    float *floats = (float *)self->image.pixels;
    for (size_t i = 0; self->image.format == NF_FORMAT_F32 && i < self->count; i++)
        floats[i] = floats[i] < 0 ? 0 : floats[i] > full_scale ? 1 : floats[i] / full_scale;
}

/// Brings the values and the threshold to the scale that nf_image_create expects. `name` is their
/// file's, or NULL.
static bool interpret(mask *self, const char *name, nf_error *error)
{
    nf_image_options *options = &self->options;
    float full_scale = find_full_scale(self);
    if (full_scale > 0) {
        divide(self, full_scale);
        double threshold = options->has_threshold ? options->threshold : 0.5;
        options->threshold = threshold >= 1 ? threshold / full_scale : threshold;
        options->has_threshold = true;
        return true;
    }
    bool is_share = self->lowest >= -ROUNDING && self->highest <= 1 + ROUNDING;
    if (!is_share && options->as_distance && options->range > 0 && !options->has_threshold)
        return NF_FAIL(
            error, NF_ERROR_ARGUMENT,
            "with a range, values from %g to %g may be plain distances or encoded ones; give "
            "the edge too, or for plain ones an edge of 0, an input range of 1, and invert",
            self->lowest, self->highest);
    if (options->has_threshold || options->as_distance)
        options->threshold /= nf_image_full_scale(&self->image);
    else if (self->item.kind != 'f' || (self->highest > 1 && is_zero_or_highest(self)))
        flatten(self);
    else if (is_share)
        divide(self, 1);
    else if (!name)
        return NF_FAIL(
            error, NF_ERROR_INPUT,
            "values from %g to %g are no mask; give a threshold or read them as distances",
            self->lowest, self->highest);
    else
        return NF_FAIL(
            error, NF_ERROR_INPUT,
            "its sidecar %s" NF_SIDECAR_SUFFIX " is missing, and values from %g to %g are no mask; "
            "put that beside it if it was baked, or else give a threshold or read it as distances",
            name, self->lowest, self->highest);
    return true;
}

static nf_field *create(mask *self, const char *name, const nf_host *host, nf_error *error)
{
    find_extremes(self);
    return interpret(self, name, error) ? nf_image_create(&self->image, &self->options, host, error)
                                        : NULL;
}

nf_field *nf_array_create(const nf_image *array, int integer_bytes, const nf_image_options *options,
                          const nf_host *host, nf_error *error)
{
    if (!array || !array->pixels || array->channels != 1 ||
        (array->format != NF_FORMAT_U8 && array->format != NF_FORMAT_F32)) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "an array must have one channel, of u8 or f32");
        return NULL;
    }
    const int *size = array->size;
    if (!nf_image_check_size(size[0], size[1], size[2], error))
        return NULL;
    size_t bytes = nf_format_bytes(array->format);
    mask self = {.image = *array,
                 .count = (size_t)size[0] * (size_t)size[1] * (size_t)(size[2] ? size[2] : 1),
                 .options = options ? *options : (nf_image_options){0},
                 .item = {bytes == 1 || integer_bytes ? 'u' : 'f',
                          integer_bytes ? (size_t)integer_bytes : bytes}};
    host = nf_host_or_default(host);
    void *items = nf_allocate(&host->allocator, self.count, bytes, error);
    if (!items)
        return NULL;
    self.image.pixels = memcpy(items, array->pixels, self.count * bytes);
    nf_field *field = create(&self, NULL, host, error);
    nf_image_free(&self.image, host);
    return field;
}

nf_field *nf_load_mask(const char *path, const nf_load_options *options, nf_error *error)
{
    nf_input input;
    if (!nf_input_open(&input, path, error))
        return NULL;
    mask self = {.options = options->image};
    bool read = read_array(&input, &self, &options->host.allocator, error);
    nf_input_close(&input);
    nf_field *field = read ? create(&self, nf_path_name(path), &options->host, error) : NULL;
    nf_image_free(&self.image, &options->host);
    return field;
}
