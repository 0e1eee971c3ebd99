// An image as a field: choosing how to measure it, its place in space, and its border.
#include "raster/raster.h"

#include "base/error.h"
#include "base/parallel.h"
#include "field/grid.h"
#include "raster/plane.h"

#define DEFAULT_RANGE 8

/// In pixels. Points further out are brought in to here, so that their squares fit in a float.
#define FURTHEST 1e9

/// In pixels: more than single precision loses in the largest image.
#define ROUNDING 0.02

static double to_pixels(const nf_raster *raster, int axis, double from_corner)
{
    if (axis >= raster->field.dimension)
        return 0;
    return nf_clamp(from_corner / nf_layout_spacing(&raster->layout, axis) - 0.5, -FURTHEST,
                    FURTHEST);
}

static double pixel_side(const nf_raster *raster)
{
    return nf_layout_spacing(&raster->layout, 0);
}

/// How far a coordinate is beyond the nearer side of the image; negative within it.
static double past_border(const nf_raster *raster, int axis, double at)
{
    if (axis >= raster->field.dimension)
        return -INFINITY;
    return nf_max(-0.5 - at, at - (raster->layout.size[axis] - 0.5));
}

/// The signed distance to the image's box, from each axis's past_border.
static double box_distance(const double past[3])
{
    double x = nf_max(past[0], 0), y = nf_max(past[1], 0), z = nf_max(past[2], 0);
    double greatest = nf_max(past[0], nf_max(past[1], past[2]));
    return greatest > 0 ? sqrt(x * x + y * y + z * z) : greatest;
}

/// Intersects the shape with the image's box.
static double close_point(const nf_raster *raster, const double at[3], double value,
                          double gradient[3])
{
    double past[3];
    for (int axis = 0; axis < 3; axis++)
        past[axis] = past_border(raster, axis, at[axis]);
    double border = box_distance(past);
    if (border <= value)
        return value;
    int nearest = past[0] == border ? 0 : past[1] == border ? 1 : 2;
    for (int axis = 0; axis < 3; axis++) {
        double size = border > 0 ? nf_max(past[axis], 0) / border : axis == nearest;
        gradient[axis] = at[axis] < (raster->layout.size[axis] - 1) / 2.0 ? 0 - size : size;
    }
    return border;
}

/// A traced edge is a chain of facets. Averaging with the normals on either side, where they are
/// of the same stretch of edge, gives the normal of the curve that was drawn.
static void smooth_normal(const nf_raster *raster, const double at[3], double normal[3])
{
    const double reach = 0.6, least_cosine = 0.9; // The reach is in pixels.
    double sum[2] = {normal[0], normal[1]};
    for (int side = -1; side <= 1; side += 2) {
        double beside[3] = {at[0] - side * reach * normal[1], at[1] + side * reach * normal[0], 0},
               other[3];
        raster->way->sample(raster, beside, other);
        if (other[0] * normal[0] + other[1] * normal[1] < least_cosine)
            return;
        sum[0] += other[0];
        sum[1] += other[1];
    }
    double length = sqrt(sum[0] * sum[0] + sum[1] * sum[1]);
    normal[0] = sum[0] / length;
    normal[1] = sum[1] / length;
}

/// At most NF_SAMPLE_LEAF points.
static bool sample_leaf(const nf_raster *raster, nf_batch batch, nf_arena *scratch)
{
    nf_pixel_run run;
    run.count = (int)batch.count;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < batch.count; i++)
            run.at[i][axis] =
                to_pixels(raster, axis, batch.points[i].at[axis] - raster->field.bounds.min[axis]);
    bool are_together = !batch.gradients && raster->way->sample_run;
    if (are_together && !raster->way->sample_run(raster, &run, scratch))
        return false;
    double side = pixel_side(raster);
    for (size_t i = 0; i < batch.count; i++) {
        double gradient[3];
        double value =
            are_together ? run.values[i] : raster->way->sample(raster, run.at[i], gradient);
        if (batch.gradients && raster->cells)
            smooth_normal(raster, run.at[i], gradient);
        if (!raster->field.tiles)
            value = close_point(raster, run.at[i], value, gradient);
        batch.distances[i] = (float)(value * side);
        for (int axis = 0; batch.gradients && axis < 3; axis++)
            batch.gradients[3 * i + axis] = (float)gradient[axis];
    }
    return true;
}

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    for (size_t first = 0; first < batch.count; first += NF_SAMPLE_LEAF)
        if (!sample_leaf((const nf_raster *)field, nf_batch_part(batch, first, NF_SAMPLE_LEAF),
                         scratch))
            return false;
    return true;
}

static bool has_samples_beyond(const nf_raster *raster, const nf_layout *layout)
{
    const nf_box *image = &raster->field.bounds;
    for (int axis = 0; axis < raster->field.dimension; axis++)
        if (nf_layout_position(layout, axis, 0, image->min[axis]) < 0 ||
            nf_layout_position(layout, axis, layout->size[axis] - 1, image->max[axis]) > 0)
            return true;
    return false;
}

static void close_row(const nf_raster *raster, const nf_window *window, int y, int z)
{
    float *values = nf_window_row(window, y, z);
    double past[3] = {0, past_border(raster, 1, window->at[1][y]),
                      past_border(raster, 2, window->at[2][z])};
    for (int x = 0; x < window->size[0]; x++) {
        past[0] = past_border(raster, 0, window->at[0][x]);
        values[x] = (float)nf_max(values[x], box_distance(past));
    }
}

static bool fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    const nf_raster *raster = (const nf_raster *)field;
    double at[3][NF_BLOCK_LENGTH];
    nf_window window = {{at[0], at[1], at[2]},
                        {block->size[0], block->size[1], block->size[2]},
                        block->values,
                        block->row_stride,
                        block->slice_stride};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < block->size[axis]; i++)
            at[axis][i] = to_pixels(raster, axis,
                                    nf_layout_position(block->layout, axis, block->first[axis] + i,
                                                       field->bounds.min[axis]));
    if (!raster->way->fill(raster, &window, scratch))
        return false;

    bool closes =
        raster->info.touches_border && !field->tiles && has_samples_beyond(raster, block->layout);
    float side = (float)pixel_side(raster);
    for (int z = 0; z < block->size[2]; z++) {
        for (int y = 0; y < block->size[1]; y++) {
            if (closes)
                close_row(raster, &window, y, z);
            float *values = nf_block_row(block, y, z);
            for (int x = 0; side != 1 && x < block->size[0]; x++)
                values[x] *= side;
        }
    }
    return true;
}

/// Bounds the values over the nearest part of the image, then allows for the way to there. That
/// holds whether or not the border counts as an edge.
static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    (void)scratch;
    const nf_raster *raster = (const nf_raster *)field;
    double centre[3], gradient[3], nearest[3], furthest[3], radius = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = to_pixels(raster, axis, box->min[axis] - field->bounds.min[axis]);
        double high = to_pixels(raster, axis, box->max[axis] - field->bounds.min[axis]);
        double last = raster->layout.size[axis] - 0.5;
        nearest[axis] = nf_max(nf_max(-0.5 - high, low - last), 0);
        furthest[axis] = nf_max(past_border(raster, axis, low), past_border(raster, axis, high));
        if (!field->tiles) {
            low = nf_clamp(low, -0.5, last);
            high = nf_clamp(high, -0.5, last);
        }
        centre[axis] = (low + high) / 2;
        radius = hypot(radius, (high - low) / 2);
    }
    double value = raster->way->sample(raster, centre, gradient);
    double slack = raster->slope * (radius + ROUNDING);
    *values = (nf_interval){value - slack, value + slack};
    if (!field->tiles) {
        double least = box_distance(nearest), most = box_distance(furthest);
        values->low = least > 0 ? nf_max(values->low - 1, least - ROUNDING) : values->low;
        values->high =
            most > 0 ? nf_max(values->high, 0) + most + 1 : nf_max(values->high, most + ROUNDING);
    }
    *values = (nf_interval){values->low * pixel_side(raster), values->high * pixel_side(raster)};
    return true;
}

static const nf_layout *own_layout(const nf_field *field)
{
    return &((const nf_raster *)field)->layout;
}

static void destroy(nf_field *field)
{
    nf_arena memory = ((nf_raster *)field)->memory;
    nf_arena_clear(&memory);
}

static const nf_field_methods methods = {
    .sample = sample, .fill = fill, .bound = bound, .own_layout = own_layout, .destroy = destroy};

const nf_image_info *nf_field_image(const nf_field *field)
{
    return field && field->methods == &methods ? &((const nf_raster *)field)->info : NULL;
}

static double sample_blank(const nf_raster *raster, const double at[3], double gradient[3])
{
    (void)at;
    const int *size = raster->info.size;
    gradient[0] = gradient[1] = gradient[2] = 0;
    return hypot(hypot(size[0], size[1]), size[2]) * (raster->info.inside ? -1 : 1);
}

static bool fill_blank(const nf_raster *raster, const nf_window *window, nf_arena *scratch)
{
    (void)scratch;
    float value = (float)sample_blank(raster, NULL, (double[3]){0});
    for (int z = 0; z < window->size[2]; z++)
        for (int y = 0; y < window->size[1]; y++)
            for (int x = 0; x < window->size[0]; x++)
                nf_window_row(window, y, z)[x] = value;
    return true;
}

/// Floats that are the distances themselves, and so negative inside.
static bool holds_plain_distances(const nf_image *plane, const nf_image_options *options)
{
    return options->as_distance && plane->format == NF_FORMAT_F32 && !options->has_threshold &&
           options->range == 0;
}

static bool measure(nf_raster *raster, const nf_image *plane, const nf_image_options *options,
                    const nf_host *host)
{
    bool is_plain = holds_plain_distances(plane, options);
    float full_scale = nf_image_full_scale(plane);
    double threshold = options->has_threshold ? options->threshold : is_plain ? 0 : 0.5;
    nf_shape shape = {*plane, (float)(threshold * full_scale), options->invert != is_plain,
                      options->tile, raster->isa};
    nf_survey found;
    if (!nf_mask_make(&shape, &raster->mask, &found, &raster->memory, host))
        return false;
    raster->info.inside = found.inside;
    raster->info.touches_border = found.touches_border;
    raster->info.hard = !options->as_distance && found.highest_below <= found.lowest &&
                        found.lowest_above >= found.highest;

    if (options->as_distance) {
        double range = is_plain ? 1 : options->range > 0 ? options->range : DEFAULT_RANGE;
        double outside = shape.invert ? 1 - threshold : threshold;
        raster->info.reach = plane->format == NF_FORMAT_F32 ? INFINITY : outside * range;
        return nf_raster_decode(raster, &shape,
                                (float)(shape.invert ? range : -range) / full_scale);
    }
    if (found.inside == 0 || found.inside == nf_size_pixels(plane->size)) {
        static const nf_raster_way blank = {sample_blank, fill_blank, NULL};
        raster->way = &blank;
        return true;
    }
    if (raster->info.hard || raster->field.dimension == 3)
        return nf_raster_transform(raster, &shape, host);
    return nf_raster_trace(raster, &shape, found.lowest >= 0 && found.highest <= full_scale, host);
}

static bool place(const nf_image *plane, const nf_image_options *options, nf_layout *layout,
                  nf_error *error)
{
    const int *size = plane->size;
    *layout = (nf_layout){{size[0], size[1], nf_max_int(size[2], 1)},
                          {.max = {size[0], size[1], size[2]}}};
    if (!options->has_bounds)
        return true;
    layout->bounds = options->bounds;
    if (nf_layout_dimension(layout) != nf_size_dimension(size))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the image and its bounds differ in dimension");
    return nf_grid_check_info(
        &(nf_grid_info){.layout = *layout, .encoding = {.format = NF_FORMAT_F32, .scale = 1}},
        error);
}

static bool check_options(const nf_image *plane, const nf_image_options *options, nf_error *error)
{
    if (!(options->range >= 0 && options->range <= NF_MAX_IMAGE_SIDE * 4.0))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the image's range is %g; it must be above 0 and at most %d pixels",
                       options->range, NF_MAX_IMAGE_SIDE * 4);
    bool is_float = plane->format == NF_FORMAT_F32;
    double threshold = options->threshold;
    if (options->has_threshold &&
        !(is_float ? fabs(threshold) <= NF_MAX_COORDINATE : threshold >= 0 && threshold <= 1))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the edge is set at %g; give it as a share of full scale, from 0 to 1 (128 "
                       "of 255 is 0.502)",
                       threshold);
    for (size_t i = 0; is_float && i < nf_size_pixels(plane->size); i++)
        if (!(fabsf(((const float *)plane->pixels)[i]) <= NF_MAX_COORDINATE))
            return NF_FAIL(error, NF_ERROR_INPUT,
                           "the value at index %zu is NaN or beyond %g; mend it", i,
                           NF_MAX_COORDINATE);
    return true;
}

nf_field *nf_plane_to_field(const nf_image *plane, nf_channel channel,
                            const nf_image_options *options, const nf_host *host, nf_error *error)
{
    const int *size = plane->size;
    nf_raster raster = {.info = {.size = {size[0], size[1], size[2]}, .channel = channel},
                        .memory = {.allocator = host->allocator, .error = error}};
    if (!check_options(plane, options, error) || !place(plane, options, &raster.layout, error) ||
        !nf_isa_choose(&raster.isa, error))
        return NULL;
    raster.field = (nf_field){.methods = &methods,
                              .dimension = nf_size_dimension(size),
                              .bounds = raster.layout.bounds,
                              .tiles = options->tile};
    nf_raster *made = nf_arena_take(&raster.memory, 1, sizeof *made);
    if (!made || !measure(&raster, plane, options, host)) {
        nf_arena_clear(&raster.memory);
        return NULL;
    }
    *made = raster;
    made->memory.error = NULL;
    return &made->field;
}

static bool check_image(const nf_image *image, nf_channel channel, nf_error *error)
{
    if (!image || !image->pixels)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the image and its pixels must not be NULL");
    bool is_integer = image->format == NF_FORMAT_U8 || image->format == NF_FORMAT_U16;
    int most_channels = is_integer ? 4 : image->format == NF_FORMAT_F32;
    if (image->channels < 1 || image->channels > most_channels)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "an image has 1 to 4 channels of u8 or u16, or one of f32");
    if ((unsigned)channel > NF_CHANNEL_BLUE)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "channel %u is no nf_channel", (unsigned)channel);
    return nf_image_check_size(image->size[0], image->size[1], image->size[2], error);
}

nf_field *nf_image_create(const nf_image *image, const nf_image_options *options,
                          const nf_host *host, nf_error *error)
{
    static const nf_image_options defaults = {0};
    options = options ? options : &defaults;
    host = nf_host_or_default(host);
    if (!check_image(image, options->channel, error))
        return NULL;
    if (image->channels == 1 && options->channel != NF_CHANNEL_ALPHA)
        return nf_plane_to_field(image, NF_CHANNEL_BRIGHTNESS, options, host, error);
    nf_picker picker;
    if (!nf_picker_begin(&picker, image, options->channel, &host->allocator, error))
        return NULL;
    for (size_t row = 0; row < nf_size_rows(image->size); row++)
        nf_picker_take_row(&picker, (const char *)image->pixels + row * nf_image_row_bytes(image),
                           row);
    nf_field *field = nf_plane_to_field(&picker.plane, picker.channel, options, host, error);
    nf_release(&host->allocator, (void *)picker.plane.pixels);
    return field;
}
