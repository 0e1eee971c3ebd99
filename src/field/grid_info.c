// Describing a grid: formats, sizes and their limits.
#include "base/error.h"
#include "field/field.h"
#include "field/grid.h"
#include "field/space.h"

#include <float.h>
#include <string.h>

static const struct {
    const char *name;
    size_t bytes;
} formats[] = {
    [NF_FORMAT_AUTO] = {"auto", 4}, [NF_FORMAT_F32] = {"f32", 4}, [NF_FORMAT_F16] = {"f16", 2},
    [NF_FORMAT_U16] = {"u16", 2},   [NF_FORMAT_U8] = {"u8", 1},
};

static bool is_format(nf_format format)
{
    return (size_t)format < sizeof formats / sizeof *formats;
}

const char *nf_format_name(nf_format format)
{
    return is_format(format) ? formats[format].name : "unknown";
}

bool nf_format_from_name(const char *name, nf_format *format)
{
    for (nf_format known = NF_FORMAT_AUTO; is_format(known); known++) {
        if (strcmp(name, formats[known].name) == 0) {
            *format = known;
            return true;
        }
    }
    return false;
}

size_t nf_format_bytes(nf_format format)
{
    return is_format(format) ? formats[format].bytes : 0;
}

static const struct {
    const char *name;
    int channels;
} types[] = {[NF_SDF] = {"sdf", 1}, [NF_MSDF] = {"msdf", 3}, [NF_MTSDF] = {"mtsdf", 4}};

static bool is_type(nf_distance_type type)
{
    return (size_t)type < sizeof types / sizeof *types;
}

const char *nf_distance_type_name(nf_distance_type type)
{
    return is_type(type) ? types[type].name : "unknown";
}

bool nf_distance_type_from_name(const char *name, nf_distance_type *type)
{
    for (nf_distance_type known = NF_SDF; is_type(known); known++) {
        if (strcmp(name, types[known].name) == 0) {
            *type = known;
            return true;
        }
    }
    return false;
}

int nf_distance_type_channels(nf_distance_type type)
{
    return is_type(type) ? types[type].channels : 0;
}

size_t nf_texel_bytes(const nf_encoding *encoding)
{
    return nf_format_bytes(encoding->format) * (size_t)nf_distance_type_channels(encoding->type);
}

int nf_layout_dimension(const nf_layout *layout)
{
    return nf_box_dimension(&layout->bounds);
}

size_t nf_grid_bytes(const nf_grid_info *info)
{
    const int *size = info->layout.size;
    return nf_product(size) * nf_texel_bytes(&info->encoding);
}

bool nf_grid_check_size(const double size[3], nf_error *error)
{
    if (!(nf_min(size[0], nf_min(size[1], size[2])) >= 1))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a grid of %.0f x %.0f x %.0f cells is empty; each side needs 1 or more",
                       size[0], size[1], size[2]);
    if (!(nf_max(size[0], nf_max(size[1], size[2])) <= NF_MAX_GRID_SIDE) ||
        size[0] * size[1] * size[2] > (double)NF_MAX_GRID_TEXELS)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "a grid of %.10g x %.10g x %.10g cells is past the limit of %d a side and "
                       "4096^3 in all; use a lower resolution or a larger voxel",
                       size[0], size[1], size[2], NF_MAX_GRID_SIDE);
    return true;
}

bool nf_grid_check_bounds(const nf_box *bounds, nf_error *error)
{
    for (int axis = 0; axis < nf_box_dimension(bounds); axis++) {
        double low = bounds->min[axis], high = bounds->max[axis];
        if (!(low < high && low >= -NF_MAX_COORDINATE && high <= NF_MAX_COORDINATE))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "the bounds run from %g to %g along %c; the minimum must be below the "
                           "maximum, and both within %g",
                           low, high, "xyz"[axis], NF_MAX_COORDINATE);
    }
    return true;
}

bool nf_grid_check_info(const nf_grid_info *info, nf_error *error)
{
    const int *size = info->layout.size;
    if (!nf_grid_check_size((double[]){size[0], size[1], size[2]}, error) ||
        !nf_grid_check_bounds(&info->layout.bounds, error))
        return false;
    int dimension = nf_layout_dimension(&info->layout);
    if (dimension == 2 && size[2] != 1)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a grid with 2D bounds has 1 cell along z, not %d",
                       size[2]);
    for (int axis = 0; axis < dimension; axis++) {
        if (nf_layout_spacing(&info->layout, axis) < 1 / NF_MAX_COORDINATE)
            return NF_FAIL(error, NF_ERROR_LIMIT, "cells of %g are below the limit of %g",
                           nf_layout_spacing(&info->layout, axis), 1 / NF_MAX_COORDINATE);
    }
    const nf_encoding *encoding = &info->encoding;
    if (!is_format(encoding->format) || encoding->format == NF_FORMAT_AUTO)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the format must be f32, f16, u16 or u8");
    if (!is_type(encoding->type) || (dimension == 3 && encoding->type != NF_SDF))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the type must be sdf or, for a 2D shape only, msdf or mtsdf");
    double scale = fabs(encoding->scale);
    if (!(scale >= FLT_MIN && scale <= FLT_MAX && fabs(encoding->offset) <= FLT_MAX))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the encoding has scale %g and offset %g; both must fit in a float, and the "
                       "scale must not be 0",
                       encoding->scale, encoding->offset);
    if (!(info->band >= 0 && info->band <= FLT_MAX))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the band is %g; it must be 0 or more",
                       info->band);
    return nf_space_check(info->space, error);
}
