#include "raster/transform.h"

#include "base/error.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "field/device.h"

/// Between the longest and the shortest spacing, so that squares stay well within a float.
#define WIDEST_RATIO 1e6
#define LONGEST_SPACING 1e20

enum { BAND_SAMPLES = 1 << 16 };

static bool transform_rows(const nf_transform_job *work, size_t first, size_t count,
                           nf_arena *scratch)
{
    return NF_PICK(work->shape->isa, nf_transform_rows)(work->shape, first, count, work->row_weight,
                                                        work->distances, scratch);
}

/// The strip that starts at `x` in a row.
static bool transform_strip(const nf_transform_job *work, const nf_line_pass *pass, size_t row,
                            size_t x, nf_arena *scratch)
{
    size_t width = (size_t)work->shape->plane.size[0];
    nf_arena_mark mark = scratch->top;
    bool done = NF_PICK(work->shape->isa, nf_transform_strip)(
        pass, work->distances + row * width + x, nf_min_size(NF_STRIP_WIDTH, width - x), scratch);
    scratch->top = mark;
    return done;
}

static bool do_band(void *data, size_t index, nf_arena *scratch)
{
    const nf_transform_job *work = data;
    size_t first = index * work->band_rows;
    return transform_rows(work, first, nf_min_size(work->band_rows, work->along_y.length - first),
                          scratch);
}

static bool do_columns(void *data, size_t index, nf_arena *scratch)
{
    const nf_transform_job *work = data;
    return transform_strip(work, &work->along_y, 0, index * NF_STRIP_WIDTH, scratch);
}

/// Both passes within a slice, while it is in the cache.
static bool do_slice(void *data, size_t z, nf_arena *scratch)
{
    const nf_transform_job *work = data;
    size_t height = work->along_y.length;
    bool done = transform_rows(work, z * height, height, scratch);
    for (size_t x = 0; done && x < work->along_y.stride; x += NF_STRIP_WIDTH)
        done = transform_strip(work, &work->along_y, z * height, x, scratch);
    return done;
}

static bool do_depths(void *data, size_t index, nf_arena *scratch)
{
    const nf_transform_job *work = data;
    size_t strips = nf_groups(work->along_y.stride, NF_STRIP_WIDTH);
    return transform_strip(work, &work->along_z, index / strips, index % strips * NF_STRIP_WIDTH,
                           scratch);
}

static bool run_passes(nf_transform_job *work, const nf_host *host, nf_error *error)
{
    size_t height = work->along_y.length, strips = nf_groups(work->along_y.stride, NF_STRIP_WIDTH);
    nf_stage first = {0, 0.5}, second = {0.5, 1};
    if (work->along_y.is_last)
        return nf_parallel_for(host, first, nf_groups(height, work->band_rows), do_band, work,
                               error) &&
               nf_parallel_for(host, second, strips, do_columns, work, error);
    return nf_parallel_for(host, first, work->along_z.length, do_slice, work, error) &&
           nf_parallel_for(host, second, height * strips, do_depths, work, error);
}

bool nf_transform_shape(const nf_shape *shape, const double spacing[3], float inset,
                        float *distances, const nf_host *host, nf_error *error)
{
    const int *size = shape->plane.size;
    int dimension = nf_size_dimension(size);
    double unit = 0, diagonal = 0;
    for (int axis = 0; axis < dimension; axis++) {
        unit = nf_max(unit, spacing[axis]);
        diagonal = hypot(diagonal, size[axis] * spacing[axis]);
    }
    float weights[3] = {0};
    for (int axis = 0; axis < dimension; axis++)
        weights[axis] = (float)(spacing[axis] / unit * (spacing[axis] / unit));

    size_t width = (size_t)size[0], height = (size_t)size[1], depth = (size_t)size[2];
    nf_line_pass along_y = {.length = height,
                            .stride = width,
                            .weight = weights[1],
                            .tile = shape->tile,
                            .is_last = dimension == 2,
                            .scale = (float)unit,
                            .inset = inset,
                            .longest = (float)diagonal};
    nf_transform_job work = {shape,   NULL,   weights[0], nf_groups(BAND_SAMPLES, width),
                             along_y, along_y};
    work.distances = distances;
    work.along_z.length = depth;
    work.along_z.stride = width * height;
    work.along_z.weight = weights[2];
    work.along_z.is_last = true;
    nf_outcome outcome = NF_OFFER(transform, &work, host, error);
    return outcome == NF_LEFT_TO_CPU ? run_passes(&work, host, error) : outcome == NF_DONE;
}

static bool find_spacing(const double given[3], int dimension, double spacing[3], nf_error *error)
{
    double shortest = INFINITY, longest = 0;
    for (int axis = 0; axis < dimension; axis++) {
        spacing[axis] = given[axis] == 0 ? 1 : given[axis];
        if (!(spacing[axis] >= 1 / LONGEST_SPACING && spacing[axis] <= LONGEST_SPACING))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "the spacing along %c is %g; it must be from %g to %g", "xyz"[axis],
                           spacing[axis], 1 / LONGEST_SPACING, LONGEST_SPACING);
        shortest = nf_min(shortest, spacing[axis]);
        longest = nf_max(longest, spacing[axis]);
    }
    return longest <= WIDEST_RATIO * shortest ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "spacings of %g and %g differ by more than %g times",
                   shortest, longest, WIDEST_RATIO);
}

bool nf_distance_transform(const uint8_t *mask, const int size[3], float *distances,
                           const nf_transform_options *options, nf_error *error)
{
    static const nf_transform_options defaults = {0};
    options = options ? options : &defaults;
    if (!mask || !size || !distances)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the mask, size and distances must not be NULL");
    nf_shape shape = {.plane = {mask, {size[0], size[1], size[2]}, 1, NF_FORMAT_U8},
                      .tile = options->tile};
    double spacing[3] = {0};
    return nf_image_check_size(size[0], size[1], size[2], error) &&
           find_spacing(options->spacing, nf_size_dimension(size), spacing, error) &&
           nf_isa_choose(&shape.isa, error) &&
           nf_transform_shape(&shape, spacing, 0, distances, &options->host, error);
}
