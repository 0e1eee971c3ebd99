// The dense grid, and the field that it gives.
#include "field/grid.h"

#include "base/error.h"
#include "base/parallel.h"
#include "field/field.h"
#include "field/texels.h"

/// In place of a channel: the median of the first three.
enum { MEDIAN = -1 };

/// One way to read a grid's texels as a field.
typedef struct view {
    nf_field field;
    const nf_grid *grid;
    int channel;
    /// The least distance, or 0, on the outermost samples: [axis][0 low side, 1 high side].
    /// No surface within the grid comes nearer than this to that side. Each is negative until it is
    /// first needed; threads that race to find it store the same number.
    _Atomic double margins[3][2];
} view;

struct nf_grid {
    view shape;
    view true_distance; ///< For an MTSDF only.
    nf_grid_info info;
    size_t channels;
    nf_allocator allocator;
    void *texels;
};

static double distance_at(const nf_grid *grid, int channel, int x, int y, int z)
{
    const nf_encoding *encoding = &grid->info.encoding;
    size_t index = nf_texel_index(&grid->info.layout, x, y, z) * grid->channels + (size_t)channel;
    return encoding->offset +
           encoding->scale * nf_texel_value(encoding->format, grid->texels, index);
}

static double median_at(const nf_grid *grid, int x, int y, int z)
{
    return nf_median(distance_at(grid, 0, x, y, z), distance_at(grid, 1, x, y, z),
                     distance_at(grid, 2, x, y, z));
}

/// The least and greatest distance among the samples from `first` to `last`, both included.
static nf_interval scan(const nf_grid *grid, int channel, const int first[3], const int last[3])
{
    nf_interval found = {INFINITY, -INFINITY};
    for (int z = first[2]; z <= last[2]; z++) {
        for (int y = first[1]; y <= last[1]; y++) {
            for (int x = first[0]; x <= last[0]; x++) {
                double distance = channel == MEDIAN ? median_at(grid, x, y, z)
                                                    : distance_at(grid, channel, x, y, z);
                found.low = nf_min(found.low, distance);
                found.high = nf_max(found.high, distance);
            }
        }
    }
    return found;
}

/// Where a coordinate falls among the samples of one axis.
typedef struct place {
    int low, high; ///< The samples on either side.
    double share;  ///< From `low` to `high`, 0..1.
    double beyond; ///< How far past the outermost sample, with its direction; else 0.
} place;

static place locate(const nf_layout *layout, int axis, double at)
{
    if (axis == nf_box_dimension(&layout->bounds))
        return (place){0};
    int last = layout->size[axis] - 1;
    double spacing = nf_layout_spacing(layout, axis);
    double exact = (at - layout->bounds.min[axis]) / spacing - 0.5;
    double within = nf_clamp(exact, 0, last);
    int low = nf_min_int((int)within, nf_max_int(last - 1, 0));
    return (place){low, nf_min_int(low + 1, last), within - low, (exact - within) * spacing};
}

static double mix(double a, double b, double share)
{
    return a + (b - a) * share;
}

/// The trilinear value, and its gradient per cell.
static double interpolate(const nf_grid *grid, int channel, const place at[3], double gradient[3])
{
    double along_x[4], slope_x[4];
    for (int i = 0; i < 4; i++) {
        int y = i & 1 ? at[1].high : at[1].low;
        int z = i & 2 ? at[2].high : at[2].low;
        double low = distance_at(grid, channel, at[0].low, y, z);
        slope_x[i] = distance_at(grid, channel, at[0].high, y, z) - low;
        along_x[i] = low + slope_x[i] * at[0].share;
    }
    double y = at[1].share, z = at[2].share;
    double near = mix(along_x[0], along_x[1], y), far = mix(along_x[2], along_x[3], y);
    gradient[0] = mix(mix(slope_x[0], slope_x[1], y), mix(slope_x[2], slope_x[3], y), z);
    gradient[1] = mix(along_x[1] - along_x[0], along_x[3] - along_x[2], z);
    gradient[2] = far - near;
    return mix(near, far, z);
}

static double interpolate_median(const nf_grid *grid, const place at[3], double gradient[3])
{
    double values[3], gradients[3][3];
    for (int channel = 0; channel < 3; channel++)
        values[channel] = interpolate(grid, channel, at, gradients[channel]);
    double middle = nf_median(values[0], values[1], values[2]);
    memcpy(gradient,
           gradients[middle == values[0]   ? 0
                     : middle == values[1] ? 1
                                           : 2],
           sizeof *gradients);
    return middle;
}

double nf_grid_margin(const nf_field *field, int axis, int side)
{
    const view *self = (const view *)field;
    _Atomic double *known = (_Atomic double *)&self->margins[axis][side];
    double margin = *known;
    if (margin >= 0)
        return margin;
    const int *size = self->grid->info.layout.size;
    int first[3] = {0, 0, 0};
    int last[3] = {size[0] - 1, size[1] - 1, size[2] - 1};
    first[axis] = last[axis] = side * last[axis];
    margin = nf_max(scan(self->grid, self->channel, first, last).low, 0);
    *known = margin;
    return margin;
}

/// Continues the field to a point p beyond the samples, from its `value` at the nearest point q
/// among them. For s on the surface, |p - s|² = |p - q|² + |q - s|² + 2 (p - q).(q - s), and q - s
/// is at least the margin along each axis on which p is beyond. Where q is inside, the shape is
/// taken to end as far beyond the grid as q is deep.
static double extend(const view *self, const place at[3], double value, double gradient[3])
{
    double outside = nf_max(value, 0);
    double squared = outside * outside;
    double push[3];
    for (int axis = 0; axis < 3; axis++) {
        double beyond = at[axis].beyond;
        double margin = beyond != 0 ? nf_grid_margin(&self->field, axis, beyond > 0) : 0;
        squared += beyond * beyond + 2 * fabs(beyond) * margin;
        push[axis] = beyond + copysign(margin, beyond);
    }
    double reach = sqrt(squared);
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis].beyond != 0)
            gradient[axis] = push[axis] / reach;
        else if (value > 0)
            gradient[axis] *= value / reach;
    }
    return reach + nf_min(value, 0);
}

static double evaluate(const view *self, nf_point point, double gradient[3])
{
    const nf_grid *grid = self->grid;
    const nf_layout *layout = &grid->info.layout;
    place at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = locate(layout, axis, point.at[axis]);
    double value = self->channel == MEDIAN ? interpolate_median(grid, at, gradient)
                                           : interpolate(grid, self->channel, at, gradient);
    for (int axis = 0; axis < self->field.dimension; axis++)
        gradient[axis] /= nf_layout_spacing(layout, axis);
    bool beyond = at[0].beyond != 0 || at[1].beyond != 0 || at[2].beyond != 0;
    return beyond ? extend(self, at, value, gradient) : value;
}

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    (void)scratch;
    for (size_t i = 0; i < batch.count; i++) {
        double gradient[3];
        batch.distances[i] = (float)evaluate((const view *)field, batch.points[i], gradient);
        for (int axis = 0; batch.gradients && axis < 3; axis++)
            batch.gradients[3 * i + axis] = (float)gradient[axis];
    }
    return true;
}

/// A 2D block on its way to being filled. Each row of texels is filtered along x only once.
typedef struct stretching {
    const view *source;
    int width;
    place columns[NF_BLOCK_LENGTH];
    int held[2];                       ///< The even and the odd row of texels that `rows` holds.
    float rows[2][3][NF_BLOCK_LENGTH]; ///< [parity][channel]
} stretching;

/// Returns the row's parity.
static int stretch_row(stretching *work, int y)
{
    const view *self = work->source;
    int parity = y % 2;
    for (int i = 0; work->held[parity] != y && i < (self->channel == MEDIAN ? 3 : 1); i++) {
        int channel = self->channel == MEDIAN ? i : self->channel;
        double low = 0, high = 0;
        for (int x = 0; x < work->width; x++) {
            const place *column = &work->columns[x];
            if (x == 0 || column->low != column[-1].low) {
                low = distance_at(self->grid, channel, column->low, y, 0);
                high = distance_at(self->grid, channel, column->high, y, 0);
            }
            work->rows[parity][i][x] = (float)mix(low, high, column->share);
        }
    }
    work->held[parity] = y;
    return parity;
}

static void fill_row(stretching *work, place row, float *restrict values)
{
    float(*low)[NF_BLOCK_LENGTH] = work->rows[stretch_row(work, row.low)];
    float(*high)[NF_BLOCK_LENGTH] = work->rows[stretch_row(work, row.high)];
    float up = (float)row.share, down = 1 - up;
    for (int x = 0; x < work->width; x++)
        values[x] = low[0][x] * down + high[0][x] * up;
    for (int x = 0; work->source->channel == MEDIAN && x < work->width; x++)
        values[x] = (float)nf_median(values[x], low[1][x] * down + high[1][x] * up,
                                     low[2][x] * down + high[2][x] * up);
    if (row.beyond == 0 && work->columns[0].beyond == 0 &&
        work->columns[work->width - 1].beyond == 0)
        return;
    for (int x = 0; x < work->width; x++)
        if (row.beyond != 0 || work->columns[x].beyond != 0)
            values[x] = (float)extend(work->source, (place[3]){work->columns[x], row}, values[x],
                                      (double[3]){0});
}

static bool fill_flat(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    stretching *work = nf_arena_take(scratch, 1, sizeof *work);
    if (!work)
        return false;
    work->source = (const view *)field;
    work->width = block->size[0];
    work->held[0] = work->held[1] = -1;
    const nf_layout *own = &work->source->grid->info.layout;
    for (int x = 0; x < block->size[0]; x++)
        work->columns[x] =
            locate(own, 0, nf_layout_position(block->layout, 0, block->first[0] + x, 0));
    for (int y = 0; y < block->size[1]; y++)
        fill_row(work, locate(own, 1, nf_layout_position(block->layout, 1, block->first[1] + y, 0)),
                 nf_block_row(block, y, 0));
    return true;
}

static bool fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    return field->dimension == 2 ? fill_flat(field, block, scratch)
                                 : nf_field_fill_by_sampling(field, block, scratch);
}

/// A median rises with each of its three values, so the medians of their bounds bound it.
static nf_interval bound_median(const nf_grid *grid, const int first[3], const int last[3])
{
    nf_interval red = scan(grid, 0, first, last), green = scan(grid, 1, first, last);
    nf_interval blue = scan(grid, 2, first, last);
    return (nf_interval){nf_median(red.low, green.low, blue.low),
                         nf_median(red.high, green.high, blue.high)};
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    (void)scratch;
    const view *self = (const view *)field;
    const nf_grid *grid = self->grid;
    int first[3], last[3];
    double beyond = 0; // Squared.
    for (int axis = 0; axis < 3; axis++) {
        place low = locate(&grid->info.layout, axis, box->min[axis]);
        place high = locate(&grid->info.layout, axis, box->max[axis]);
        first[axis] = low.low;
        last[axis] = high.high;
        double furthest = nf_max(fabs(low.beyond), fabs(high.beyond));
        beyond += furthest * furthest;
    }
    *values = self->channel == MEDIAN ? bound_median(grid, first, last)
                                      : scan(grid, self->channel, first, last);
    values->high += sqrt(3 * beyond); // The extension grows by at most 1 along each axis.
    return true;
}

/// Channels that the grid lacks get its distance.
static bool fill_channels(const nf_field *field, const nf_block *block, int channels, nf_need need,
                          nf_arena *scratch)
{
    (void)need;
    for (int channel = 0; channel < channels; channel++) {
        view single = *(const view *)field;
        if (single.channel == MEDIAN && (size_t)channel < single.grid->channels)
            single.channel = channel;
        nf_block plane = *block;
        plane.values = nf_block_row(block, 0, channel);
        if (!nf_field_fill(&single.field, &plane, scratch))
            return false;
    }
    return true;
}

static const nf_layout *own_layout(const nf_field *field)
{
    return &((const view *)field)->grid->info.layout;
}

static void destroy(nf_field *field)
{
    nf_grid_free((nf_grid *)field);
}

static const nf_field_methods methods = {.sample = sample,
                                         .fill = fill,
                                         .bound = bound,
                                         .fill_channels = fill_channels,
                                         .own_layout = own_layout,
                                         .destroy = destroy};

nf_grid *nf_grid_allocate(const nf_grid_info *info, void **texels, const nf_allocator *allocator,
                          nf_error *error)
{
    if (!nf_grid_check_info(info, error))
        return NULL;
    nf_grid *grid = nf_allocate(allocator, 1, sizeof *grid, error);
    if (!grid)
        return NULL;
    nf_field field = {.methods = &methods,
                      .dimension = nf_layout_dimension(&info->layout),
                      .bounds = info->layout.bounds,
                      .space = info->space};
    int channels = nf_distance_type_channels(info->encoding.type);
    *grid = (nf_grid){.shape = {.field = field, .grid = grid, .channel = channels > 1 ? MEDIAN : 0},
                      .true_distance = {.field = field, .grid = grid, .channel = 3},
                      .info = *info,
                      .channels = (size_t)channels,
                      .allocator = *allocator};
    *texels = grid->texels = nf_allocate(allocator, nf_grid_bytes(info), 1, error);
    if (!grid->texels) {
        nf_grid_free(grid);
        return NULL;
    }
    return grid;
}

bool nf_grid_check_texels(const nf_grid *grid, nf_error *error)
{
    nf_format format = grid->info.encoding.format;
    if (nf_format_is_integer(format))
        return true;
    size_t width = (size_t)grid->info.layout.size[0], height = (size_t)grid->info.layout.size[1];
    size_t count = nf_grid_bytes(&grid->info) / nf_format_bytes(format);
    for (size_t i = 0; i < count; i++) {
        if (isfinite(nf_texel_value(format, grid->texels, i)))
            continue;
        size_t texel = i / grid->channels;
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the texel at x %zu, y %zu, z %zu is not a finite number", texel % width,
                       texel / width % height, texel / width / height);
    }
    return true;
}

void nf_grid_finish(nf_grid *grid)
{
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            grid->shape.margins[axis][side] = -1;
            grid->true_distance.margins[axis][side] = -1;
        }
    }
}

nf_grid *nf_grid_create(const nf_grid_info *info, const void *texels, const nf_host *host,
                        nf_error *error)
{
    if (!info || !texels) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "the grid's info and texels must not be NULL");
        return NULL;
    }
    void *copy;
    nf_grid *grid = nf_grid_allocate(info, &copy, &nf_host_or_default(host)->allocator, error);
    if (!grid)
        return NULL;
    memcpy(copy, texels, nf_grid_bytes(info));
    if (!nf_grid_check_texels(grid, error)) {
        nf_grid_free(grid);
        return NULL;
    }
    nf_grid_finish(grid);
    return grid;
}

void nf_grid_free(nf_grid *grid)
{
    if (!grid)
        return;
    nf_allocator allocator = grid->allocator;
    nf_release(&allocator, grid->texels);
    nf_release(&allocator, grid);
}

const nf_grid_info *nf_grid_describe(const nf_grid *grid)
{
    return &grid->info;
}

const void *nf_grid_texels(const nf_grid *grid)
{
    return grid->texels;
}

nf_interval nf_grid_extremes(const nf_grid *grid)
{
    const int *size = grid->info.layout.size;
    return scan(grid, grid->shape.channel, (int[]){0, 0, 0},
                (int[]){size[0] - 1, size[1] - 1, size[2] - 1});
}

nf_field *nf_grid_field(nf_grid *grid)
{
    return grid ? &grid->shape.field : NULL;
}

const nf_grid *nf_field_grid(const nf_field *field)
{
    return field && field->methods == &methods ? ((const view *)field)->grid : NULL;
}

const nf_field *nf_field_true_distance(const nf_field *field)
{
    const nf_grid *grid = nf_field_grid(field);
    return grid && grid->info.encoding.type == NF_MTSDF ? &grid->true_distance.field : field;
}
