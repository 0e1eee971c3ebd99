// Baking a sparse volume. The corners of the cells come first: they give the clearances, and show
// which cells the band may reach. Runs of those cells along x are then filled as blocks.
#include "base/error.h"
#include "base/parallel.h"
#include "field/bake.h"
#include "field/bricks_draft.h"
#include "field/layout.h"
#include "field/texels.h"

#include <stdatomic.h>

/// The error allowed in a distance, in voxels: a fraction of a texel's step.
#define TOLERANCE 0.004

/// The square of a distance, less the square of the position, is concave. So within a cube of side
/// h it is at most 3 h² / 4 below what trilinear filtering makes of its values at the corners.
#define DIP 0.75

enum {
    /// The most cells in a *beam*, along x and along the other axes. Its samples make one block.
    BEAM_LENGTH = (NF_BLOCK_LENGTH - 1) / NF_BRICK_SPAN,
    BEAM_WIDTH = (NF_BLOCK_WIDTH - 1) / NF_BRICK_SPAN,
    LONGEST_GAP = 4, ///< In cells. Filling a gap this long costs less than starting another run.
};

typedef struct baking {
    const nf_field *field;
    nf_bricks_draft draft;
    nf_need need;
    nf_isa isa;
    /// Where all samples of a cell are further than this from the surface, in voxels, all of it is
    /// beyond the band.
    double reach;
    size_t beams[3];
    uint8_t **beam_bricks; ///< For each beam, its bricks or NULL. Owned.
    const nf_allocator *allocator;
    atomic_size_t brick_count;
} baking;

/// A box of cells.
typedef struct beam {
    int first[3], size[3];
} beam;

static bool check_options(const nf_field *field, const nf_bake_options *options, nf_error *error)
{
    if (field->dimension != 3)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a sparse volume is 3D, and this field is 2D; bake it to a texture");
    if ((options->format != NF_FORMAT_AUTO && options->format != NF_FORMAT_U8) ||
        options->type != NF_SDF || options->normalize || options->inside_positive || options->mask)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a sparse volume has one encoding: u8, negative inside and not normalized; "
                       "leave out the options for another");
    if (!nf_bake_check(options, error))
        return false;
    nf_conversion conversion = nf_conversion_of(field, options->space);
    for (int axis = 0; axis < 3; axis++)
        if (conversion.source[axis] != axis || conversion.reversed[axis] || conversion.scale != 1)
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "a sparse volume keeps the axes and the unit of its source");
    return true;
}

/// Covers the layout's box with cubes of its shortest side, at least 2 each way.
static void make_cubic(nf_bricks_info *info)
{
    nf_layout *layout = &info->layout;
    info->voxel = nf_min(nf_layout_spacing(layout, 0),
                         nf_min(nf_layout_spacing(layout, 1), nf_layout_spacing(layout, 2)));
    for (int axis = 0; axis < 3; axis++) {
        double side = nf_box_side(&layout->bounds, axis);
        double count = nf_clamp(ceil(side / info->voxel - 1e-3), 2, NF_MAX_GRID_SIDE + 1);
        double growth = count * info->voxel - side;
        if (fabs(growth) > 1e-9 * side) {
            layout->bounds.min[axis] -= growth / 2;
            layout->bounds.max[axis] += growth / 2;
        }
        layout->size[axis] = (int)count;
    }
}

bool nf_bricks_plan(const nf_field *field, const nf_bake_options *options, nf_bricks_info *info,
                    nf_error *error)
{
    nf_bake_options chosen = options ? *options : nf_bake_defaults();
    if (!field || !info)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field and info must not be NULL");
    *info = (nf_bricks_info){.space = field->space};
    if (!check_options(field, &chosen, error) ||
        !nf_choose_layout(field, &chosen, &info->layout, error))
        return false;
    info->band = chosen.range == 0 ? NF_DEFAULT_BAND : (float)(chosen.range / 2);
    make_cubic(info);
    return nf_bricks_complete_info(info, error);
}

/// In voxels: sqrt(distance² - dip), which filtering cannot lift above the distance since it is
/// concave in distance². Below the band it goes on as its tangent, which keeps it so.
static double clearance_of(double distance, double band)
{
    double squared = distance * distance - DIP * NF_BRICK_SPAN * NF_BRICK_SPAN;
    return squared > band * band ? sqrt(squared) : (band * band + squared) / (2 * band);
}

/// Also gives each cell the side of its first corner, which stands if it gets no brick.
static bool receive_corners(void *user, const void *texels, int first, int count, nf_error *error)
{
    (void)error;
    nf_bricks_draft *draft = user;
    const nf_bricks_info *info = &draft->info;
    const float *distance = texels;
    int16_t *to = draft->clearances + nf_bricks_corner(info, 0, 0, first);
    double scale = 1 / info->voxel;
    for (int z = first; z < first + count; z++) {
        for (int y = 0; y <= info->cells[1]; y++) {
            for (int x = 0; x <= info->cells[0]; x++, distance++) {
                double steps = clearance_of(*distance * scale, info->band) * NF_CLEARANCE_STEPS;
                *to++ = (int16_t)((int)nf_min(steps - INT16_MIN, UINT16_MAX) + INT16_MIN);
                if (x < info->cells[0] && y < info->cells[1] && z < info->cells[2])
                    draft->table[nf_bricks_cell(info, x, y, z)] =
                        *distance < 0 ? NF_BRICK_INSIDE : NF_BRICK_OUTSIDE;
            }
        }
    }
    return true;
}

static bool bake_corners(baking *bake, nf_host host, nf_error *error)
{
    const nf_bricks_info *info = &bake->draft.info;
    nf_grid_info corners = {.encoding = {NF_FORMAT_F32, 1, 0, NF_SDF}};
    double spacing = NF_BRICK_SPAN * info->voxel;
    for (int axis = 0; axis < 3; axis++) {
        double start = info->layout.bounds.min[axis] + (info->voxel - spacing) / 2;
        corners.layout.size[axis] = info->cells[axis] + 1;
        corners.layout.bounds.min[axis] = start;
        corners.layout.bounds.max[axis] = start + spacing * corners.layout.size[axis];
    }
    nf_bake_source source = {bake->field, nf_conversion_of(bake->field, info->space)};
    // This is the lesser part of the work, and the bricks are the CPU's in any case.
    host.progress = NULL;
    host.device = NULL;
    return nf_bake_source_slabs(&source, &corners, receive_corners, &bake->draft, &host, error);
}

static beam find_beam(const baking *bake, size_t index)
{
    beam found;
    for (int axis = 0; axis < 3; axis++) {
        int most = axis == 0 ? BEAM_LENGTH : BEAM_WIDTH;
        found.first[axis] = (int)(index % bake->beams[axis]) * most;
        found.size[axis] = nf_min_int(most, bake->draft.info.cells[axis] - found.first[axis]);
        index /= bake->beams[axis];
    }
    return found;
}

static nf_block block_of(const baking *bake, const beam *cells)
{
    nf_block block = {.layout = &bake->draft.info.layout};
    for (int axis = 0; axis < 3; axis++) {
        block.first[axis] = cells->first[axis] * NF_BRICK_SPAN;
        block.size[axis] = cells->size[axis] * NF_BRICK_SPAN + 1;
    }
    return block;
}

/// A bit for each step along the beam at which a corner is near enough for the band to reach.
static uint64_t near_by_corners(const baking *bake, const beam *cells)
{
    const nf_bricks_info *info = &bake->draft.info;
    int limit = (int)ceilf(info->band * NF_CLEARANCE_STEPS);
    uint64_t corners = 0;
    for (int z = 0; z <= cells->size[2]; z++) {
        for (int y = 0; y <= cells->size[1]; y++) {
            const int16_t *row =
                bake->draft.clearances +
                nf_bricks_corner(info, cells->first[0], cells->first[1] + y, cells->first[2] + z);
            for (int x = 0; x <= cells->size[0]; x++)
                corners |= (uint64_t)(row[x] <= limit) << x;
        }
    }
    return (corners | corners >> 1) & ((UINT64_C(1) << cells->size[0]) - 1);
}

/// A field that is no true distance may hide a surface between far corners. This adds the steps
/// from `start` on, `length` of them, where its bounds allow one.
static bool near_by_bounds(const baking *bake, const beam *cells, int start, int length,
                           uint64_t *near, nf_arena *scratch)
{
    uint64_t steps = ((UINT64_C(1) << length) - 1) << start;
    if ((*near & steps) == steps)
        return true;
    if (!(*near & steps)) {
        beam part = *cells;
        part.first[0] += start;
        part.size[0] = length;
        nf_block block = block_of(bake, &part);
        nf_box box = nf_block_box(&block);
        nf_interval values;
        if (!nf_field_bound(bake->field, &box, &values, scratch))
            return false;
        if (nf_max(values.low, -values.high) >= bake->draft.info.band * bake->draft.info.voxel)
            return true;
        if (length <= BEAM_WIDTH) {
            *near |= steps;
            return true;
        }
    }
    int half = length / 2;
    return near_by_bounds(bake, cells, start, half, near, scratch) &&
           near_by_bounds(bake, cells, start + half, length - half, near, scratch);
}

/// A block's samples as texels, with the same strides.
static const uint8_t *encode_block(const baking *bake, nf_block *block, nf_arena *scratch)
{
    const nf_bricks_info *info = &bake->draft.info;
    block->row_stride = nf_groups((size_t)block->size[0], NF_BLOCK_GRAIN) * NF_BLOCK_GRAIN;
    block->slice_stride = block->row_stride * NF_BLOCK_WIDTH + NF_ALIGNMENT / sizeof(float);
    size_t count = block->slice_stride * NF_BLOCK_WIDTH;
    block->values = nf_arena_take(scratch, count, sizeof(float));
    uint8_t *texels = nf_arena_take(scratch, count, 1);
    if (!block->values || !texels ||
        !nf_field_fill_channels(bake->field, block, 1, bake->need, scratch))
        return NULL;
    double span = info->span * info->voxel;
    nf_encoding encoding = {NF_FORMAT_U8, -span, span / 2, NF_SDF};
    ptrdiff_t stride = (ptrdiff_t)block->row_stride;
    for (int z = 0; z < block->size[2]; z++) {
        nf_texel_rows rows = {nf_block_row(block, 0, z),
                              texels + (size_t)z * block->slice_stride,
                              stride,
                              stride,
                              (size_t)block->size[0],
                              block->size[1]};
        NF_PICK(bake->isa, nf_encode_texels)(&encoding, &rows);
    }
    return texels;
}

/// Copies out the brick whose first texel is `from`, and returns whether the band reaches it.
static bool cut_brick(const baking *bake, const nf_block *block, const uint8_t *from,
                      uint8_t *restrict brick)
{
    for (size_t z = 0; z < NF_BRICK_SIDE; z++)
        for (size_t y = 0; y < NF_BRICK_SIDE; y++)
            memcpy(brick + (z * NF_BRICK_SIDE + y) * NF_BRICK_SIDE,
                   from + z * block->slice_stride + y * block->row_stride, NF_BRICK_SIDE);
    uint8_t least = UINT8_MAX, greatest = 0;
    for (size_t i = 0; i < NF_BRICK_BYTES; i++) {
        least = brick[i] < least ? brick[i] : least;
        greatest = brick[i] > greatest ? brick[i] : greatest;
    }
    const nf_bricks_info *info = &bake->draft.info;
    return nf_bricks_decode(info, greatest) < bake->reach &&
           nf_bricks_decode(info, least) > -bake->reach;
}

/// Gives the bricks, which are for these entries of the table, memory that lasts, and numbers.
static bool keep_bricks(baking *bake, const uint8_t *bricks, int32_t **entries, size_t count,
                        uint8_t **kept, nf_error *error)
{
    size_t first = atomic_fetch_add(&bake->brick_count, count);
    if (first + count > NF_MAX_BRICKS)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "the volume has more than the limit of %d bricks; use larger voxels",
                       NF_MAX_BRICKS);
    *kept = nf_allocate(bake->allocator, count, NF_BRICK_BYTES, error);
    if (!*kept)
        return false;
    memcpy(*kept, bricks, count * NF_BRICK_BYTES);
    for (size_t i = 0; i < count; i++) {
        *entries[i] = (int32_t)(first + i);
        bake->draft.bricks[first + i] = *kept + i * NF_BRICK_BYTES;
    }
    return true;
}

/// The bricks of one beam, while it is baked.
typedef struct harvest {
    int32_t *entries[BEAM_LENGTH * BEAM_WIDTH * BEAM_WIDTH];
    uint8_t bricks[BEAM_LENGTH * BEAM_WIDTH * BEAM_WIDTH][NF_BRICK_BYTES];
    size_t count;
} harvest;

static bool bake_run(const baking *bake, const beam *run, harvest *found, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    nf_block block = block_of(bake, run);
    const uint8_t *texels = encode_block(bake, &block, scratch);
    if (!texels)
        return false;
    for (int z = 0; z < run->size[2]; z++) {
        for (int y = 0; y < run->size[1]; y++) {
            int32_t *row = bake->draft.table + nf_bricks_cell(&bake->draft.info, run->first[0],
                                                              run->first[1] + y, run->first[2] + z);
            size_t start = (size_t)z * block.slice_stride + (size_t)y * block.row_stride;
            for (size_t x = 0; x < (size_t)run->size[0]; x++)
                if (cut_brick(bake, &block, texels + (start + x) * NF_BRICK_SPAN,
                              found->bricks[found->count]))
                    found->entries[found->count++] = row + x;
        }
    }
    scratch->top = mark;
    return true;
}

static bool bake_beam(void *data, size_t index, nf_arena *scratch)
{
    baking *bake = data;
    beam cells = find_beam(bake, index);
    uint64_t near = near_by_corners(bake, &cells);
    harvest *found = nf_arena_take(scratch, 1, sizeof *found);
    if (!found || (!bake->field->is_distance &&
                   !near_by_bounds(bake, &cells, 0, cells.size[0], &near, scratch)))
        return false;
    found->count = 0;
    while (near) {
        int start = __builtin_ctzll(near), end = start + 1;
        while (near >> end & ((2u << LONGEST_GAP) - 1))
            end++;
        near = near >> end << end;
        beam run = cells;
        run.first[0] += start;
        run.size[0] = end - start;
        if (!bake_run(bake, &run, found, scratch))
            return false;
    }
    return found->count == 0 || keep_bricks(bake, found->bricks[0], found->entries, found->count,
                                            &bake->beam_bricks[index], scratch->error);
}

static nf_bricks *bake_beams(baking *bake, const nf_host *host, nf_arena *store)
{
    for (int axis = 0; axis < 3; axis++)
        bake->beams[axis] =
            nf_groups((size_t)bake->draft.info.cells[axis], axis == 0 ? BEAM_LENGTH : BEAM_WIDTH);
    size_t count = bake->beams[0] * bake->beams[1] * bake->beams[2];
    bake->beam_bricks = nf_arena_take(store, count, sizeof *bake->beam_bricks);
    if (!bake->beam_bricks)
        return NULL;
    for (size_t i = 0; i < count; i++)
        bake->beam_bricks[i] = NULL;
    bool done = nf_parallel_for(host, NF_WHOLE_JOB, count, bake_beam, bake, store->error);
    bake->draft.count = bake->brick_count;
    nf_bricks *volume = done ? nf_bricks_finish(&bake->draft, store) : NULL;
    for (size_t i = 0; i < count; i++)
        nf_release(bake->allocator, bake->beam_bricks[i]);
    return volume;
}

static bool begin(baking *bake, const nf_field *field, const nf_bake_options *options,
                  nf_arena *store)
{
    nf_bricks_draft *draft = &bake->draft;
    const nf_bricks_info *info = &draft->info;
    if (!nf_bricks_plan(field, options, &draft->info, store->error) ||
        !nf_isa_choose(&bake->isa, store->error))
        return false;
    // A little past what the texels hold, so that clamped distances round to the very ends.
    bake->need = (nf_need){1.001 * info->span / 2 * info->voxel, TOLERANCE * info->voxel};
    bake->reach = sqrt(info->band * info->band + DIP) + info->span / UINT8_MAX / 2;
    bake->allocator = &options->host.allocator;
    size_t cells = nf_bricks_cell_count(info);
    draft->table = nf_arena_take(store, cells, sizeof *draft->table);
    draft->clearances = nf_arena_take(store, nf_bricks_corner_count(info), sizeof(int16_t));
    draft->bricks = nf_arena_take(store, nf_min_size(cells, NF_MAX_BRICKS), sizeof *draft->bricks);
    if (!draft->table || !draft->clearances || !draft->bricks)
        return false;
    bake->field = nf_field_fit(field, &info->layout, options->keep_thin, &options->host, store);
    return bake->field != NULL;
}

nf_field *nf_bake_bricks(const nf_field *field, const nf_bake_options *options, nf_error *error)
{
    nf_bake_options chosen = options ? *options : nf_bake_defaults();
    nf_arena store = {.allocator = chosen.host.allocator, .error = error};
    baking bake = {0};
    nf_bricks *volume = NULL;
    if (begin(&bake, field, &chosen, &store) && bake_corners(&bake, chosen.host, error))
        volume = bake_beams(&bake, &chosen.host, &store);
    nf_arena_clear(&store);
    return volume ? &volume->field : NULL;
}
