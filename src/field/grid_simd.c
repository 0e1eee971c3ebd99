// Reading a grid's texels. Points go through each stage a run at a time, in plain loops that the
// compiler makes vectors of.
#include "base/lanes.h"
#include "field/grid.h"
#include "field/grid_view.h"
#include "field/texels.h"

enum { RUN = 32 };

typedef struct run {
    _Alignas(NF_ALIGNMENT) double shares[3][RUN];
    double beyond[3][RUN];
    ptrdiff_t corners[RUN]; ///< The lowest texel around each point, counted in channels.
    ptrdiff_t steps[3];     ///< From there to the next along each axis.
} run;

typedef struct readings {
    _Alignas(NF_ALIGNMENT) double values[RUN];
    double slopes[3][RUN]; ///< For each cell.
} readings;

static void locate_run(const nf_grid *grid, const nf_point *points, run *restrict found)
{
    const nf_layout layout = grid->info.layout;
    int dimension = nf_box_dimension(&layout.bounds);
    ptrdiff_t channels = (ptrdiff_t)grid->channels;
    ptrdiff_t first = (ptrdiff_t)nf_texel_index(&layout, 0, 0, 0);
    _Alignas(NF_ALIGNMENT) double at[3][RUN];
    for (int i = 0; i < RUN; i++) {
        for (int axis = 0; axis < 3; axis++)
            at[axis][i] = points[i].at[axis];
        found->corners[i] = first * channels;
        found->shares[2][i] = found->beyond[2][i] = 0;
    }
    found->steps[2] = 0;
    for (int axis = 0; axis < dimension; axis++) {
        int next = layout.size[axis] > 1;
        size_t neighbour =
            nf_texel_index(&layout, next * (axis == 0), next * (axis == 1), next * (axis == 2));
        ptrdiff_t step = found->steps[axis] = ((ptrdiff_t)neighbour - first) * channels;
        for (int i = 0; i < RUN; i++) {
            nf_grid_place place = nf_grid_locate(&layout, axis, at[axis][i]);
            found->corners[i] += place.low * step;
            found->shares[axis][i] = place.share;
            found->beyond[axis][i] = place.beyond;
        }
    }
}

NF_INLINE double mix(double a, double b, double share)
{
    return a + (b - a) * share;
}

/// The texels around each point, as a GPU reads them. A corner's bits say its x, y and z.
NF_INLINE void read_corners(nf_format format, size_t bytes, const char *texels, const run *at,
                            double corners[restrict 8][RUN])
{
    union {
        float floats[RUN];
        uint16_t shorts[RUN];
        uint8_t bytes[RUN * sizeof(float)];
    } fetched[8];
    for (size_t i = 0; i < RUN; i++) {
#pragma GCC unroll 8
        for (int k = 0; k < 8; k++) {
            ptrdiff_t index = at->corners[i] + (k & 1) * at->steps[0] +
                              (k >> 1 & 1) * at->steps[1] + (k >> 2) * at->steps[2];
            memcpy(fetched[k].bytes + i * bytes, texels + index * (ptrdiff_t)bytes, bytes);
        }
    }
    for (int k = 0; k < 8; k++)
        for (size_t i = 0; i < RUN; i++)
            corners[k][i] = nf_texel_value(format, &fetched[k], i);
}

/// Trilinear.
static void interpolate(const nf_grid *grid, size_t channel, const run *at, readings *restrict to)
{
    _Alignas(NF_ALIGNMENT) double corners[8][RUN];
    const nf_encoding encoding = grid->info.encoding;
    const char *texels = grid->texels;
    if (encoding.format == NF_FORMAT_F16)
        read_corners(NF_FORMAT_F16, 2, texels + 2 * channel, at, corners);
    else if (encoding.format == NF_FORMAT_U16)
        read_corners(NF_FORMAT_U16, 2, texels + 2 * channel, at, corners);
    else if (encoding.format == NF_FORMAT_U8)
        read_corners(NF_FORMAT_U8, 1, texels + channel, at, corners);
    else
        read_corners(NF_FORMAT_F32, 4, texels + 4 * channel, at, corners);

    for (int i = 0; i < RUN; i++) {
        double x = at->shares[0][i], y = at->shares[1][i], z = at->shares[2][i];
        double along_x[4], slope_x[4];
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            slope_x[k] = corners[2 * k + 1][i] - corners[2 * k][i];
            along_x[k] = corners[2 * k][i] + slope_x[k] * x;
        }
        double near = mix(along_x[0], along_x[1], y), far = mix(along_x[2], along_x[3], y);
        to->values[i] = encoding.offset + encoding.scale * mix(near, far, z);
        to->slopes[0][i] =
            encoding.scale * mix(mix(slope_x[0], slope_x[1], y), mix(slope_x[2], slope_x[3], y), z);
        to->slopes[1][i] =
            encoding.scale * mix(along_x[1] - along_x[0], along_x[3] - along_x[2], z);
        to->slopes[2][i] = encoding.scale * (far - near);
    }
}

static void interpolate_median(const nf_grid *grid, const run *at, readings *to)
{
    readings each[3];
    for (size_t channel = 0; channel < 3; channel++)
        interpolate(grid, channel, at, &each[channel]);
    for (int i = 0; i < RUN; i++) {
        double middle = nf_median(each[0].values[i], each[1].values[i], each[2].values[i]);
        int channel = middle == each[0].values[i] ? 0 : middle == each[1].values[i] ? 1 : 2;
        to->values[i] = middle;
        for (int axis = 0; axis < 3; axis++)
            to->slopes[axis][i] = each[channel].slopes[axis][i];
    }
}

/// Sums each point's nf_grid_excess, and says whether any is beyond the samples.
static bool find_excess(const nf_grid_view *view, const run *at, double excess[restrict RUN])
{
    bool is_any_beyond = false;
    for (int i = 0; i < RUN; i++)
        excess[i] = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double *beyond = at->beyond[axis];
        int64_t below = 0, above = 0;
        for (int i = 0; i < RUN; i++) {
            below += beyond[i] < 0;
            above += beyond[i] > 0;
        }
        if (below + above == 0)
            continue;
        is_any_beyond = true;
        double low = below ? nf_grid_margin(&view->field, axis, 0) : 0;
        double high = above ? nf_grid_margin(&view->field, axis, 1) : 0;
        for (int i = 0; i < RUN; i++)
            excess[i] += nf_grid_excess(beyond[i], beyond[i] > 0 ? high : low);
    }
    return is_any_beyond;
}

static void write_gradient(const nf_grid_view *view, const run *at, const readings *within,
                           double excess, size_t i, float *gradient)
{
    double value = within->values[i];
    double reach = excess > 0 ? nf_grid_extend(nf_max(value, 0), excess) : 0;
    gradient[2] = 0;
    for (int axis = 0; axis < view->field.dimension; axis++) {
        double slope = within->slopes[axis][i] / nf_layout_spacing(&view->grid->info.layout, axis);
        double beyond = at->beyond[axis][i];
        if (reach > 0 && beyond != 0)
            slope =
                (beyond + copysign(nf_grid_margin(&view->field, axis, beyond > 0), beyond)) / reach;
        else if (reach > 0 && value > 0)
            slope *= value / reach;
        gradient[axis] = (float)slope;
    }
}

/// `batch.points` holds a whole run, whatever its count.
static void sample_run(const nf_grid_view *view, nf_batch batch)
{
    run at;
    readings found;
    _Alignas(NF_ALIGNMENT) double excess[RUN];
    locate_run(view->grid, batch.points, &at);
    if (view->channel == NF_MEDIAN)
        interpolate_median(view->grid, &at, &found);
    else
        interpolate(view->grid, (size_t)view->channel, &at, &found);
    bool is_any_beyond = find_excess(view, &at, excess);
    for (size_t i = 0; batch.gradients && i < batch.count; i++)
        write_gradient(view, &at, &found, excess[i], i, batch.gradients + 3 * i);
    // With no excess, this gives the value back.
    for (int i = 0; is_any_beyond && i < RUN; i++)
        found.values[i] = nf_grid_extend(found.values[i], excess[i]);
    for (size_t i = 0; i < batch.count; i++)
        batch.distances[i] = (float)found.values[i];
}

void NF_KERNEL(nf_grid_sample)(const nf_grid_view *view, nf_batch batch)
{
    for (size_t first = 0; first < batch.count; first += RUN) {
        nf_batch part = nf_batch_part(batch, first, RUN);
        nf_point padded[RUN];
        if (part.count < RUN) {
            for (size_t i = 0; i < RUN; i++)
                padded[i] = part.points[nf_min_size(i, part.count - 1)];
            part.points = padded;
        }
        sample_run(view, part);
    }
}

/// Between a float's bits and an integer that sorts as the float does, either way. NaN sorts
/// beyond the infinities.
NF_INLINE int32_t flip(int32_t bits, int32_t size_bits)
{
    return bits ^ (bits >> 31 & size_bits);
}

NF_INLINE int32_t key_of(nf_format format, const void *texels, size_t index)
{
    if (format == NF_FORMAT_U8)
        return ((const uint8_t *)texels)[index];
    if (format == NF_FORMAT_U16)
        return ((const uint16_t *)texels)[index];
    if (format == NF_FORMAT_F16)
        return flip(((const int16_t *)texels)[index], INT16_MAX);
    int32_t bits;
    memcpy(&bits, (const float *)texels + index, sizeof bits);
    return flip(bits, INT32_MAX);
}

NF_INLINE double value_of(nf_format format, int32_t key)
{
    if (format == NF_FORMAT_U8)
        return nf_texel_value(format, &(uint8_t){(uint8_t)key}, 0);
    if (format != NF_FORMAT_F32)
        return nf_texel_value(format, &(uint16_t){(uint16_t)flip(key, INT16_MAX)}, 0);
    float value;
    memcpy(&value, &(int32_t){flip(key, INT32_MAX)}, sizeof value);
    return value;
}

NF_INLINE nf_interval scan(nf_format format, const nf_grid *grid, size_t channel,
                           const int first[3], const int last[3])
{
    int32_t least = INT32_MAX, greatest = INT32_MIN;
    size_t channels = grid->channels, width = (size_t)(last[0] - first[0]) + 1;
    for (int z = first[2]; z <= last[2]; z++) {
        for (int y = first[1]; y <= last[1]; y++) {
            size_t start = nf_texel_index(&grid->info.layout, first[0], y, z) * channels + channel;
            for (size_t x = 0; x < width; x++) {
                int32_t key = key_of(format, grid->texels, start + x * channels);
                least = nf_min_int(least, key);
                greatest = nf_max_int(greatest, key);
            }
        }
    }
    const nf_encoding *encoding = &grid->info.encoding;
    double one = encoding->offset + encoding->scale * value_of(format, least);
    double other = encoding->offset + encoding->scale * value_of(format, greatest);
    return encoding->scale > 0 ? (nf_interval){one, other} : (nf_interval){other, one};
}

nf_interval NF_KERNEL(nf_grid_scan_channel)(const nf_grid *grid, int channel, const int first[3],
                                            const int last[3])
{
    switch (grid->info.encoding.format) {
    case NF_FORMAT_F16:
        return scan(NF_FORMAT_F16, grid, (size_t)channel, first, last);
    case NF_FORMAT_U16:
        return scan(NF_FORMAT_U16, grid, (size_t)channel, first, last);
    case NF_FORMAT_U8:
        return scan(NF_FORMAT_U8, grid, (size_t)channel, first, last);
    default:
        return scan(NF_FORMAT_F32, grid, (size_t)channel, first, last);
    }
}
