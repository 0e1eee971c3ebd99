// Points in, and their distances and gradients out.
#include "base/error.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/npy.h"
#include "io/output.h"

#include <inttypes.h>
#include <math.h>
#include <nearfield/file.h>
#include <nearfield/picture_file.h>

static const nf_npy_item float_item = {'f', sizeof(float)};
static const nf_npy_item double_item = {'f', sizeof(double)};

static bool check_shape(const nf_npy_array *array, nf_error *error)
{
    if (array->is_boolean)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "points must be plain floats or integers, not booleans");
    if (array->rank != 2)
        return NF_FAIL(
            error, NF_ERROR_INPUT,
            "points must be an N x 3 array (N x 2 in 2D), and this one is %d-dimensional; "
            "save it after reshape(-1, 3)",
            array->rank);
    if (array->shape[1] != 2 && array->shape[1] != 3)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "points must be an N x 3 array (N x 2 in 2D), and this one is %" PRIu64
                       " x %" PRIu64 "; give each point a row of x, y and z",
                       array->shape[0], array->shape[1]);
    return true;
}

static bool check_finite(nf_points points, size_t dimension, nf_error *error)
{
    const float *floats = points.coordinates;
    const double *doubles = points.coordinates;
    for (size_t i = 0; i < dimension * points.count; i++)
        if (!isfinite(points.precision == NF_FLOAT ? floats[i] : doubles[i]))
            return NF_FAIL(error, NF_ERROR_INPUT,
                           "the point at index %zu is NaN or infinite; remove or mend it",
                           i / dimension);
    return true;
}

static bool read_points(const nf_input *input, nf_points *points, int *dimension,
                        const nf_host *host, nf_error *error)
{
    nf_npy_array array;
    if (!nf_npy_read_header(input, &array, error) || !check_shape(&array, error))
        return false;
    *dimension = (int)array.shape[1];
    bool narrow = array.item.kind == 'f' && array.item.size <= sizeof(float);
    nf_npy_item item = narrow ? float_item : double_item;
    void *coordinates = nf_allocate(&host->allocator, array.count, item.size, error);
    *points = (nf_points){coordinates, array.shape[0], narrow ? NF_FLOAT : NF_DOUBLE};
    return coordinates && nf_npy_read_items(input, &array, item, coordinates, error) &&
           check_finite(*points, array.shape[1], error);
}

bool nf_load_points(const char *path, nf_points *points, int *dimension, const nf_host *host,
                    nf_error *error)
{
    *points = (nf_points){0};
    nf_input input;
    bool read = nf_input_open(&input, path, error);
    if (read) {
        read = read_points(&input, points, dimension, nf_host_or_default(host), error);
        nf_input_close(&input);
    }
    if (!read) {
        nf_points_free(points, host);
        nf_error_locate(error, path);
    }
    return read;
}

void nf_points_free(nf_points *points, const nf_host *host)
{
    nf_release(&nf_host_or_default(host)->allocator, (void *)points->coordinates);
    *points = (nf_points){0};
}

static bool plan_output(nf_output *output, const char *path, nf_error *error)
{
    if (!nf_path_has_extension(path, ".npy"))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: samples are written as NumPy arrays; end the name in .npy", path);
    return nf_output_plan(output, path, error);
}

bool nf_check_samples_output(const char *path, nf_error *error)
{
    nf_output output;
    return plan_output(&output, path, error);
}

static bool write_array(nf_output *output, const float *values, size_t count, size_t width,
                        int axes, nf_error *error)
{
    nf_npy_header header = nf_npy_make_header(float_item, axes, (const uint64_t[]){count, width});
    size_t size = count * width * sizeof(float);
    return nf_output_open(output, error) &&
           nf_output_reserve(output, sizeof header + size, error) &&
           nf_output_append(output, &header, sizeof header, error) &&
           nf_output_append(output, values, size, error);
}

bool nf_save_samples(const char *distance_path, const float *distances, const char *gradient_path,
                     const float *gradients, size_t count, int dimension, nf_error *error)
{
    nf_output outputs[2];
    if (!plan_output(&outputs[0], distance_path, error) ||
        (gradient_path && !plan_output(&outputs[1], gradient_path, error)))
        return false;
    if (gradient_path && nf_output_same(&outputs[0], &outputs[1]))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: distances and gradients would go to the same file; give each its own",
                       gradient_path);
    bool whole =
        write_array(&outputs[0], distances, count, 1, 1, error) &&
        (!gradient_path || write_array(&outputs[1], gradients, count, (size_t)dimension, 2, error));
    return nf_outputs_finish(outputs, gradient_path ? 2 : 1, whole, error);
}

bool nf_save_depths(const char *path, const float *depths, int width, int height, nf_error *error)
{
    nf_output output;
    if (!plan_output(&output, path, error))
        return false;
    bool whole = write_array(&output, depths, (size_t)height, (size_t)width, 2, error);
    return nf_outputs_finish(&output, 1, whole, error);
}
