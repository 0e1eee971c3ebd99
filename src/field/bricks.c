// The sparse volume as a field.
#include "field/bricks.h"

#include "base/error.h"
#include "field/grid.h"
#include "field/space.h"

#include <string.h>

/// Covers the rounding in a lookup, in voxels and as a share of the distance.
#define ROUNDING 1e-2
#define RELATIVE_ROUNDING 1e-5

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    (void)scratch;
    const nf_bricks *volume = (const nf_bricks *)field;
    NF_PICK(volume->isa, nf_bricks_sample)(volume, batch);
    return true;
}

static bool fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    (void)scratch;
    const nf_bricks *volume = (const nf_bricks *)field;
    NF_PICK(volume->isa, nf_bricks_fill)(volume, block);
    return true;
}

/// The samples around a box, from `first` to `last`, both included.
typedef struct window {
    int first[3], last[3];
} window;

/// Bounds a cell's clearance, raised to the band.
static nf_interval bound_clearance(const nf_bricks *volume, const int cell[3])
{
    int least = INT16_MAX, greatest = INT16_MIN;
    for (int i = 0; i < 4; i++) {
        const int16_t *pair =
            volume->arrays.clearances +
            nf_bricks_corner(&volume->info, cell[0], cell[1] + i % 2, cell[2] + i / 2);
        least = nf_min_int(least, nf_min_int(pair[0], pair[1]));
        greatest = nf_max_int(greatest, nf_max_int(pair[0], pair[1]));
    }
    return (nf_interval){nf_max((double)least / NF_CLEARANCE_STEPS, volume->info.band),
                         nf_max((double)greatest / NF_CLEARANCE_STEPS, volume->info.band)};
}

/// Bounds what a cell's brick holds within the window.
static nf_interval bound_texels(const nf_bricks *volume, int brick, const int cell[3],
                                const window *samples)
{
    int first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = nf_max_int(samples->first[axis] - cell[axis] * NF_BRICK_SPAN, 0);
        last[axis] = nf_min_int(samples->last[axis] - cell[axis] * NF_BRICK_SPAN, NF_BRICK_SPAN);
    }
    const uint8_t *texels = volume->arrays.texels + (size_t)brick * NF_BRICK_BYTES;
    // Whole rows at a time, which makes vectors.
    uint8_t lows[NF_BRICK_SIDE], highs[NF_BRICK_SIDE] = {0};
    memset(lows, UINT8_MAX, sizeof lows);
    for (size_t z = first[2]; z <= (size_t)last[2]; z++) {
        for (size_t y = first[1]; y <= (size_t)last[1]; y++) {
            const uint8_t *row = texels + (z * NF_BRICK_SIDE + y) * NF_BRICK_SIDE;
#pragma GCC unroll 1
            for (int x = 0; x < NF_BRICK_SIDE; x++) {
                lows[x] = row[x] < lows[x] ? row[x] : lows[x];
                highs[x] = row[x] > highs[x] ? row[x] : highs[x];
            }
        }
    }
    int least = UINT8_MAX, greatest = 0;
    for (int x = first[0]; x <= last[0]; x++) {
        least = nf_min_int(least, lows[x]);
        greatest = nf_max_int(greatest, highs[x]);
    }
    return (nf_interval){nf_bricks_decode(&volume->info, greatest),
                         nf_bricks_decode(&volume->info, least)};
}

static nf_interval bound_cell(const nf_bricks *volume, const int cell[3], const window *samples)
{
    int entry = volume->arrays.table[nf_bricks_cell(&volume->info, cell[0], cell[1], cell[2])];
    nf_interval far = bound_clearance(volume, cell);
    if (entry < 0)
        return entry == NF_BRICK_INSIDE ? (nf_interval){-far.high, -far.low} : far;
    nf_interval near = bound_texels(volume, entry, cell, samples);
    double band = volume->info.band;
    return (nf_interval){near.low <= ROUNDING - band ? -far.high : nf_min(near.low, band),
                         near.high >= band - ROUNDING ? far.high : nf_max(near.high, -band)};
}

static nf_interval bound_window(const nf_bricks *volume, const window *samples)
{
    int first[3], last[3], cell[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] =
            nf_min_int(samples->first[axis] / NF_BRICK_SPAN, volume->info.cells[axis] - 1);
        last[axis] = nf_max_int((samples->last[axis] - 1) / NF_BRICK_SPAN, first[axis]);
    }
    nf_interval all = {INFINITY, -INFINITY};
    for (cell[2] = first[2]; cell[2] <= last[2]; cell[2]++) {
        for (cell[1] = first[1]; cell[1] <= last[1]; cell[1]++) {
            for (cell[0] = first[0]; cell[0] <= last[0]; cell[0]++) {
                nf_interval one = bound_cell(volume, cell, samples);
                all = (nf_interval){nf_min(all.low, one.low), nf_max(all.high, one.high)};
            }
        }
    }
    return all;
}

/// How far the box lies beyond the samples, in voxels: at its nearest and at its furthest.
static nf_interval find_window(const nf_bricks *volume, const nf_box *box, window *samples)
{
    nf_interval squared = {0, 0};
    for (int axis = 0; axis < 3; axis++) {
        double low = (box->min[axis] - volume->origin.at[axis]) / volume->info.voxel;
        double high = (box->max[axis] - volume->origin.at[axis]) / volume->info.voxel;
        double last = volume->last[axis];
        samples->first[axis] = (int)floor(nf_clamp(low, 0, last));
        samples->last[axis] = (int)ceil(nf_clamp(high, 0, last));
        double nearest = nf_max(nf_max(-high, low - last), 0);
        double furthest = nf_max(nf_max(-low, high - last), 0);
        squared.low += nearest * nearest;
        squared.high += furthest * furthest;
    }
    return (nf_interval){sqrt(squared.low), sqrt(squared.high)};
}

/// The lookup's continuation, from `value` on the outermost samples to `beyond` them.
static double extend(double value, double beyond, double margin)
{
    double outside = nf_max(value, 0);
    return sqrt(outside * outside + beyond * beyond + 2 * margin * beyond) + nf_min(value, 0);
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    (void)scratch;
    const nf_bricks *volume = (const nf_bricks *)field;
    window samples;
    nf_interval beyond = find_window(volume, box, &samples);
    nf_interval within = bound_window(volume, &samples);
    double low = extend(within.low, beyond.low, volume->info.margin);
    double high = extend(within.high, beyond.high, sqrt(3) * volume->info.margin);
    values->low = (low - ROUNDING - RELATIVE_ROUNDING * fabs(low)) * volume->info.voxel;
    values->high = (high + ROUNDING + RELATIVE_ROUNDING * fabs(high)) * volume->info.voxel;
    return true;
}

/// A lookup takes about as long as this many of a formula's steps.
static int count_steps(const nf_field *field, bool of_attribute)
{
    (void)field, (void)of_attribute;
    return 60;
}

static const nf_layout *own_layout(const nf_field *field)
{
    return &((const nf_bricks *)field)->info.layout;
}

static void destroy(nf_field *field)
{
    nf_allocator allocator = ((nf_bricks *)field)->allocator;
    nf_release(&allocator, field);
}

static const nf_field_methods methods = {.sample = sample,
                                         .fill = fill,
                                         .bound = bound,
                                         .own_layout = own_layout,
                                         .steps = count_steps,
                                         .destroy = destroy};

const nf_bricks *nf_field_bricks(const nf_field *field)
{
    return field && field->methods == &methods ? (const nf_bricks *)field : NULL;
}

const nf_bricks_info *nf_bricks_describe(const nf_field *field)
{
    return nf_field_bricks(field) ? &nf_field_bricks(field)->info : NULL;
}

const nf_bricks_arrays *nf_bricks_contents(const nf_field *field)
{
    return nf_field_bricks(field) ? &nf_field_bricks(field)->arrays : NULL;
}

size_t nf_bricks_bytes(const nf_bricks_info *info)
{
    return nf_bricks_cell_count(info) * sizeof(int32_t) +
           nf_bricks_corner_count(info) * sizeof(int16_t) +
           (size_t)info->brick_count * NF_BRICK_BYTES;
}

bool nf_bricks_complete_info(nf_bricks_info *info, nf_error *error)
{
    const int *size = info->layout.size;
    if (!nf_grid_check_size((double[]){size[0], size[1], size[2]}, error) ||
        !nf_grid_check_bounds(&info->layout.bounds, error) || !nf_space_check(info->space, error))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        double spacing = nf_layout_spacing(&info->layout, axis);
        if (size[axis] < 2 || !(fabs(spacing - info->voxel) < 1e-3 * spacing))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "a sparse volume needs cubic voxels, 2 or more along each axis");
        info->cells[axis] = (size[axis] + NF_BRICK_SPAN - 2) / NF_BRICK_SPAN;
    }
    if (!(info->band >= NF_LEAST_BAND && info->band <= NF_WIDEST_BAND))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the range of a sparse volume is twice its band: from %d to %d voxels",
                       2 * NF_LEAST_BAND, 2 * NF_WIDEST_BAND);
    if (!(info->margin >= 0 && info->margin <= info->band))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the margin must be within the band");
    if (nf_bricks_cell_count(info) > NF_MAX_BRICK_CELLS)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "%d x %d x %d voxels are past the limit for a sparse volume, which is about "
                       "2800 cubed; use larger voxels",
                       size[0], size[1], size[2]);
    info->span = 2 * (info->band + 1);
    return true;
}

/// The bytes that an array takes, with room to read past it.
static size_t padded(size_t bytes)
{
    return nf_groups(bytes + sizeof(int32_t), NF_ALIGNMENT) * NF_ALIGNMENT;
}

/// Takes an array from the front of `*memory`, and clears what lies past it.
static void *carve(unsigned char **memory, size_t bytes)
{
    unsigned char *array = *memory;
    memset(array + bytes, 0, padded(bytes) - bytes);
    *memory += padded(bytes);
    return array;
}

nf_bricks *nf_bricks_allocate(const nf_bricks_info *info, nf_bricks_room *room,
                              const nf_allocator *allocator, nf_error *error)
{
    size_t table = nf_bricks_cell_count(info) * sizeof(int32_t);
    size_t clearances = nf_bricks_corner_count(info) * sizeof(int16_t);
    size_t texels = (size_t)info->brick_count * NF_BRICK_BYTES;
    size_t bytes = padded(sizeof(nf_bricks)) + padded(table) + padded(clearances) + padded(texels);
    nf_isa isa;
    unsigned char *memory =
        nf_isa_choose(&isa, error) ? nf_allocate(allocator, 1, bytes, error) : NULL;
    if (!memory)
        return NULL;
    nf_bricks *volume = carve(&memory, sizeof *volume);
    room->table = carve(&memory, table);
    room->clearances = carve(&memory, clearances);
    room->texels = carve(&memory, texels);
    *volume = (nf_bricks){.field = {.methods = &methods,
                                    .dimension = 3,
                                    .bounds = info->layout.bounds,
                                    .space = info->space,
                                    .fills_rows = true},
                          .info = *info,
                          .arrays = {room->table, room->clearances, room->texels},
                          .isa = isa,
                          .allocator = *allocator};
    for (int axis = 0; axis < 3; axis++) {
        volume->origin.at[axis] = info->layout.bounds.min[axis] + info->voxel / 2;
        volume->last[axis] = (float)(info->layout.size[axis] - 1);
    }
    return volume;
}
