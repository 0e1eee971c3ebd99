// A dense grid as a field.
#include "field/grid.h"
#include "field/grid_view.h"
#include "field/texels.h"

#include <stdatomic.h>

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

nf_interval nf_grid_scan(const nf_grid *grid, int channel, const int first[3], const int last[3])
{
    if (channel != NF_MEDIAN)
        return NF_PICK(grid->isa, nf_grid_scan_channel)(grid, channel, first, last);
    nf_interval found = {INFINITY, -INFINITY};
    for (int z = first[2]; z <= last[2]; z++) {
        for (int y = first[1]; y <= last[1]; y++) {
            for (int x = first[0]; x <= last[0]; x++) {
                double distance = median_at(grid, x, y, z);
                found.low = nf_min(found.low, distance);
                found.high = nf_max(found.high, distance);
            }
        }
    }
    return found;
}

double nf_grid_margin(const nf_field *field, int axis, int side)
{
    const nf_grid_view *self = (const nf_grid_view *)field;
    _Atomic double *known = (_Atomic double *)&self->margins[axis][side];
    double margin = *known;
    if (margin >= 0)
        return margin;
    const int *size = self->grid->info.layout.size;
    int first[3] = {0, 0, 0};
    int last[3] = {size[0] - 1, size[1] - 1, size[2] - 1};
    first[axis] = last[axis] = side * last[axis];
    margin = nf_max(nf_grid_scan(self->grid, self->channel, first, last).low, 0);
    *known = margin;
    return margin;
}

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    (void)scratch;
    const nf_grid_view *self = (const nf_grid_view *)field;
    NF_PICK(self->grid->isa, nf_grid_sample)(self, batch);
    return true;
}

/// A lookup takes about as long as this many of a formula's steps.
static int count_steps(const nf_field *field, bool of_attribute)
{
    (void)field, (void)of_attribute;
    return 40;
}

/// A 2D block on its way to being filled. Each row of texels is filtered along x only once.
typedef struct stretching {
    const nf_grid_view *source;
    int width;
    nf_grid_place columns[NF_BLOCK_LENGTH];
    int held[2];                       ///< The even and the odd row of texels that `rows` holds.
    float rows[2][3][NF_BLOCK_LENGTH]; ///< [parity][channel]
} stretching;

/// Returns the row's parity.
static int stretch_row(stretching *work, int y)
{
    const nf_grid_view *self = work->source;
    int parity = y % 2;
    for (int i = 0; work->held[parity] != y && i < (self->channel == NF_MEDIAN ? 3 : 1); i++) {
        int channel = self->channel == NF_MEDIAN ? i : self->channel;
        double low = 0, high = 0;
        for (int x = 0; x < work->width; x++) {
            const nf_grid_place *column = &work->columns[x];
            if (x == 0 || column->low != column[-1].low) {
                low = distance_at(self->grid, channel, column->low, y, 0);
                high = distance_at(self->grid, channel, column->high, y, 0);
            }
            work->rows[parity][i][x] = (float)(low + (high - low) * column->share);
        }
    }
    work->held[parity] = y;
    return parity;
}

static double excess_of(const nf_grid_view *self, int axis, nf_grid_place at)
{
    if (at.beyond == 0)
        return 0;
    return nf_grid_excess(at.beyond, nf_grid_margin(&self->field, axis, at.beyond > 0));
}

static void fill_row(stretching *work, nf_grid_place row, float *restrict values)
{
    float(*low)[NF_BLOCK_LENGTH] = work->rows[stretch_row(work, row.low)];
    float(*high)[NF_BLOCK_LENGTH] = work->rows[stretch_row(work, row.high)];
    float up = (float)row.share, down = 1 - up;
    for (int x = 0; x < work->width; x++)
        values[x] = low[0][x] * down + high[0][x] * up;
    for (int x = 0; work->source->channel == NF_MEDIAN && x < work->width; x++)
        values[x] = (float)nf_median(values[x], low[1][x] * down + high[1][x] * up,
                                     low[2][x] * down + high[2][x] * up);
    if (row.beyond == 0 && work->columns[0].beyond == 0 &&
        work->columns[work->width - 1].beyond == 0)
        return;
    double of_row = excess_of(work->source, 1, row);
    for (int x = 0; x < work->width; x++)
        values[x] =
            (float)nf_grid_extend(values[x], excess_of(work->source, 0, work->columns[x]) + of_row);
}

static bool fill_flat(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    stretching *work = nf_arena_take(scratch, 1, sizeof *work);
    if (!work)
        return false;
    work->source = (const nf_grid_view *)field;
    work->width = block->size[0];
    work->held[0] = work->held[1] = -1;
    const nf_layout *own = &work->source->grid->info.layout;
    for (int x = 0; x < block->size[0]; x++)
        work->columns[x] =
            nf_grid_locate(own, 0, nf_layout_position(block->layout, 0, block->first[0] + x, 0));
    for (int y = 0; y < block->size[1]; y++)
        fill_row(
            work,
            nf_grid_locate(own, 1, nf_layout_position(block->layout, 1, block->first[1] + y, 0)),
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
    nf_interval red = nf_grid_scan(grid, 0, first, last),
                green = nf_grid_scan(grid, 1, first, last);
    nf_interval blue = nf_grid_scan(grid, 2, first, last);
    return (nf_interval){nf_median(red.low, green.low, blue.low),
                         nf_median(red.high, green.high, blue.high)};
}

static nf_interval bound_cube(const nf_grid *grid, const int cube[3])
{
    const int *size = grid->info.layout.size;
    size_t index = 0;
    int first[3], last[3];
    for (int axis = 2; axis >= 0; axis--) {
        index = index * nf_groups((size_t)size[axis], NF_GRID_CUBE) + (size_t)cube[axis];
        first[axis] = cube[axis] * NF_GRID_CUBE;
        last[axis] = nf_min_int(first[axis] + NF_GRID_CUBE, size[axis]) - 1;
    }
    _Atomic uint64_t *known = (_Atomic uint64_t *)&grid->cubes[index];
    uint64_t bits = atomic_load_explicit(known, memory_order_relaxed);
    float ends[2];
    if (bits == NF_UNKNOWN_CUBE) {
        nf_interval found = nf_grid_scan(grid, 0, first, last);
        ends[0] = nextafterf((float)found.low, -INFINITY);
        ends[1] = nextafterf((float)found.high, INFINITY);
        memcpy(&bits, ends, sizeof bits);
        atomic_store_explicit(known, bits, memory_order_relaxed);
    }
    memcpy(ends, &bits, sizeof ends);
    return (nf_interval){ends[0], ends[1]};
}

/// Many samples are bounded by the whole cubes that they lie in, which is looser but far quicker.
static nf_interval bound_channel(const nf_grid *grid, int channel, const int first[3],
                                 const int last[3])
{
    enum { MOST_SCANNED = 2048 };
    double count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= last[axis] - first[axis] + 1;
    const int *size = grid->info.layout.size;
    if (count <= MOST_SCANNED || nf_min_int(size[0], nf_min_int(size[1], size[2])) < NF_GRID_CUBE)
        return nf_grid_scan(grid, channel, first, last);
    nf_interval all = {INFINITY, -INFINITY};
    for (int z = first[2] / NF_GRID_CUBE; z <= last[2] / NF_GRID_CUBE; z++) {
        for (int y = first[1] / NF_GRID_CUBE; y <= last[1] / NF_GRID_CUBE; y++) {
            for (int x = first[0] / NF_GRID_CUBE; x <= last[0] / NF_GRID_CUBE; x++) {
                nf_interval one = bound_cube(grid, (int[]){x, y, z});
                all = (nf_interval){nf_min(all.low, one.low), nf_max(all.high, one.high)};
            }
        }
    }
    return all;
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    (void)scratch;
    const nf_grid_view *self = (const nf_grid_view *)field;
    const nf_grid *grid = self->grid;
    int first[3] = {0}, last[3] = {0};
    double beyond = 0; // Squared.
    for (int axis = 0; axis < field->dimension; axis++) {
        nf_grid_place low = nf_grid_locate(&grid->info.layout, axis, box->min[axis]);
        nf_grid_place high = nf_grid_locate(&grid->info.layout, axis, box->max[axis]);
        first[axis] = low.low;
        last[axis] = high.high;
        double furthest = nf_max(fabs(low.beyond), fabs(high.beyond));
        beyond += furthest * furthest;
    }
    *values = self->channel == NF_MEDIAN ? bound_median(grid, first, last)
                                         : bound_channel(grid, self->channel, first, last);
    values->high += sqrt(3 * beyond); // The extension grows by at most 1 along each axis.
    return true;
}

/// Channels that the grid lacks get its distance.
static bool fill_channels(const nf_field *field, const nf_block *block, int channels, nf_need need,
                          nf_arena *scratch)
{
    (void)need;
    for (int channel = 0; channel < channels; channel++) {
        nf_grid_view single = *(const nf_grid_view *)field;
        if (single.channel == NF_MEDIAN && (size_t)channel < single.grid->channels)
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
    return &((const nf_grid_view *)field)->grid->info.layout;
}

static void destroy(nf_field *field)
{
    nf_grid_free((nf_grid *)field);
}

const nf_field_methods nf_grid_methods = {.sample = sample,
                                          .fill = fill,
                                          .bound = bound,
                                          .fill_channels = fill_channels,
                                          .own_layout = own_layout,
                                          .steps = count_steps,
                                          .destroy = destroy};
