// A tape over a block of a grid. The block is divided into a part for each lane, again and again,
// and each part gets a shorter tape or is skipped.
#include "base/error.h"
#include "formula/aligned.h"
#include "formula/evaluate.h"
#include "formula/survey.h"

enum {
    LEAF_SIDE_3D = 8,
    LEAF_SIDE_2D = 32,
    SHORTEST_PRUNED = 10, // Steps. A shorter tape runs in less time than pruning it takes.
    LONGEST_WITH_DEEP_LEAVES = 200, // Steps. With fewer, small leaves cost more than they prune.
    MOST_ROWS = 16,
    MOST_FILLED_FIELDS = 16, // With more, sampling the few that matter in each leaf is quicker.
    PADDED_LENGTH = NF_BLOCK_LENGTH + NF_ROW,
};

/// Samples of the block, counted from its first.
typedef struct region {
    int first[3], size[3];
} region;

typedef struct filling {
    const nf_block *block;
    float band;
    int leaf[3]; ///< Its size.
    nf_arena *scratch;
    /// Along each axis. Past the block's end, the last one repeats.
    float positions[3][PADDED_LENGTH];
} filling;

/// A region whose samples are laid out as rows. A row has `width` samples along x and as many lines
/// of them along y as fit. Narrow rows in 3D are stacked along z, and all others along y.
typedef struct tile {
    region samples;
    int rows;
    bool stacks_along_y;
} tile;

static bool fail_at_nan(const filling *work, const region *at)
{
    for (int z = at->first[2]; z < at->first[2] + at->size[2]; z++) {
        for (int y = at->first[1]; y < at->first[1] + at->size[1]; y++) {
            for (int x = at->first[0]; x < at->first[0] + at->size[0]; x++) {
                if (isnan(nf_block_row(work->block, y, z)[x]))
                    return NF_FAIL(
                        work->scratch->error, NF_ERROR_INPUT,
                        "the formula is not a number at (%g, %g, %g); look for 0 / 0, or "
                        "a root, logarithm or power of something negative",
                        work->positions[0][x], work->positions[1][y], work->positions[2][z]);
            }
        }
    }
    return true;
}

/// `width` is the tile's, as a constant, and `is_whole` whether the block has all of its samples.
NF_INLINE bool store_tile(const filling *work, const tile *at, int width, bool is_whole,
                          nf_rows result)
{
    const region samples = at->samples;
    const int lines = NF_ROW / width, lines_per_row = at->stacks_along_y ? lines : 0;
    const size_t line_stride = work->block->row_stride;
    const size_t row_stride =
        at->stacks_along_y ? (size_t)lines * line_stride : work->block->slice_stride;
    float *to = nf_block_row(work->block, samples.first[1], samples.first[2]) + samples.first[0];
    lanes band = lanes_splat(work->band);
    lane_mask numbers = lanes_mask(NF_ALL_LANES);
    for (int row = 0, rows = at->rows; row < rows; row++, to += row_stride) {
        _Alignas(NF_ALIGNMENT) float values[NF_ROW];
#pragma GCC unroll 4
        for (size_t i = 0; i < NF_ROW_VECTORS; i++) {
            lanes value = lanes_load(nf_rows_vector(result, (size_t)row, i));
            numbers &= lanes_is_number(value);
            lanes_store(values + i * LANE_COUNT, clamp_to_band(value, band));
        }
        size_t bytes = (size_t)(is_whole ? width : samples.size[0]) * sizeof *to;
#pragma GCC unroll 8
        for (int line = 0; line < lines; line++) {
            if (is_whole || row * lines_per_row + line < samples.size[1])
                memcpy(to + (size_t)line * line_stride, values + line * width, bytes);
        }
    }
    return lanes_bits(numbers) == NF_ALL_LANES || fail_at_nan(work, &at->samples);
}

/// Writes a row of the coordinate along `axis`, which is x or y.
NF_INLINE void write_coordinates(float *row, const float *positions, int width, int axis)
{
    const int lines = NF_ROW / width;
#pragma GCC unroll 8
    for (int line = 0; line < lines; line++) {
        for (int x = 0; x < width; x++)
            row[line * width + x] = positions[axis == 0 ? x : line];
    }
}

NF_INLINE bool run_tile(const filling *work, const nf_tape *tape, const tile *at, int width)
{
    _Alignas(NF_ALIGNMENT) float xs[NF_ROW], same[NF_ROW], stacked[MOST_ROWS][NF_ROW];
    const int *first = at->samples.first;
    const float *ys = work->positions[1] + first[1], *zs = work->positions[2] + first[2];
    nf_run run = {.points = {{xs, 0, LANE_COUNT}, {same, 0, LANE_COUNT}, {same, 0, 0}},
                  .rows = at->rows};
    write_coordinates(xs, work->positions[0] + first[0], width, 0);
    if (at->stacks_along_y) {
        run.points[1] = (nf_rows){*stacked, NF_ROW, width == NF_ROW ? 0 : LANE_COUNT};
        lanes_store(same, lanes_splat(*zs));
        for (int row = 0; row < at->rows; row++)
            write_coordinates(stacked[row], ys + row * (NF_ROW / width), width, 1);
    } else {
        run.points[2] = (nf_rows){*stacked, NF_ROW, 0};
        write_coordinates(same, ys, width, 1);
        for (int row = 0; row < at->rows; row++)
            lanes_store(stacked[row], lanes_splat(zs[row]));
    }

    nf_arena_mark mark = work->scratch->top;
    nf_rows results[3];
    bool is_whole = at->samples.size[0] == width && at->samples.size[1] % (NF_ROW / width) == 0;
    bool done = NF_KERNEL(nf_run_values)(tape, &run, results, work->scratch) &&
                (is_whole ? store_tile(work, at, width, true, results[0])
                          : store_tile(work, at, width, false, results[0]));
    work->scratch->top = mark;
    return done;
}

/// Runs the tape at every sample of a region, in tiles of this width.
NF_INLINE bool run_tiles(const filling *work, const nf_tape *tape, const region *all, int width)
{
    tile at = {.stacks_along_y = all->size[2] == 1 || width == NF_ROW};
    int lines = NF_ROW / width;
    int steps[3] = {width, at.stacks_along_y ? lines * MOST_ROWS : lines,
                    at.stacks_along_y ? 1 : MOST_ROWS},
        from[3];
    for (from[2] = 0; from[2] < all->size[2]; from[2] += steps[2]) {
        for (from[1] = 0; from[1] < all->size[1]; from[1] += steps[1]) {
            for (from[0] = 0; from[0] < all->size[0]; from[0] += steps[0]) {
                for (int axis = 0; axis < 3; axis++) {
                    at.samples.first[axis] = all->first[axis] + from[axis];
                    at.samples.size[axis] = nf_min_int(steps[axis], all->size[axis] - from[axis]);
                }
                at.rows = at.stacks_along_y ? (at.samples.size[1] + lines - 1) / lines
                                            : at.samples.size[2];
                if (!run_tile(work, tape, &at, width))
                    return false;
            }
        }
    }
    return true;
}

static bool run_region(const filling *work, const nf_tape *tape, const region *all)
{
    if (all->size[0] <= LEAF_SIDE_3D)
        return run_tiles(work, tape, all, LEAF_SIDE_3D);
    if (all->size[0] <= 2 * LEAF_SIDE_3D)
        return run_tiles(work, tape, all, 2 * LEAF_SIDE_3D);
    if (all->size[0] < NF_ROW)
        return run_tiles(work, tape, all, LEAF_SIDE_2D);
    return run_tiles(work, tape, all, NF_ROW);
}

/// May write into the block's padding, in whole grains.
static void fill_with(const filling *work, const region *at, float value)
{
    const float grain[NF_BLOCK_GRAIN] = {value, value, value, value};
    for (int z = 0; z < at->size[2]; z++) {
        for (int y = 0; y < at->size[1]; y++) {
            float *row =
                nf_block_row(work->block, at->first[1] + y, at->first[2] + z) + at->first[0];
            int x = 0;
            for (; x + LANE_COUNT <= at->size[0]; x += LANE_COUNT)
                lanes_store(row + x, lanes_splat(value));
            for (; x < at->size[0]; x += NF_BLOCK_GRAIN)
                memcpy(row + x, grain, sizeof grain);
        }
    }
}

/// Divides a region into at most a part for each lane. Returns whether the parts are leaves.
/// The last division of all is made a full one, since there are the most of those.
static bool divide(const filling *work, const region *all, region *parts, nf_boxes *boxes)
{
    int levels[3], remaining = 0, side[3];
    for (int axis = 0; axis < 3; axis++) {
        for (levels[axis] = 0; work->leaf[axis] << levels[axis] < all->size[axis];)
            levels[axis]++;
        remaining += levels[axis];
    }
    int per_survey = __builtin_ctz(LANE_COUNT);
    for (int halvings = remaining > 0 ? (remaining - 1) % per_survey + 1 : 0; halvings > 0;
         halvings--) {
        int longest = levels[2] >= levels[1] ? 2 : 1;
        levels[levels[0] > levels[longest] ? 0 : longest]--;
        remaining--;
    }
    for (int axis = 0; axis < 3; axis++)
        side[axis] = work->leaf[axis] << levels[axis];

    int from[3];
    for (from[2] = 0; from[2] < all->size[2]; from[2] += side[2]) {
        for (from[1] = 0; from[1] < all->size[1]; from[1] += side[1]) {
            for (from[0] = 0; from[0] < all->size[0]; from[0] += side[0], boxes->count++) {
                for (int axis = 0; axis < 3; axis++) {
                    int first = parts[boxes->count].first[axis] = all->first[axis] + from[axis];
                    int size = parts[boxes->count].size[axis] =
                        nf_min_int(side[axis], all->size[axis] - from[axis]);
                    boxes->low[axis][boxes->count] = work->positions[axis][first];
                    boxes->high[axis][boxes->count] = work->positions[axis][first + size - 1];
                }
            }
        }
    }
    return remaining == 0;
}

/// Such a field is quickest at compact tiles, whose rows are alike if it is extruded.
static bool reads_slow_field(const nf_tape *tape)
{
    for (int i = 0; i < tape->field_count; i++) {
        if (!tape->fields[i].is_aligned && nf_field_steps(tape->fields[i].field, false) == 0)
            return true;
    }
    return false;
}

static bool is_worth_surveying(const filling *work, const nf_tape *tape)
{
    return work->band < NF_LARGEST_DISTANCE ||
           (tape->has_choices && tape->count >= NF_FIRST_STEP + SHORTEST_PRUNED) ||
           reads_slow_field(tape);
}

static bool fill_region(const filling *work, nf_tape *tape, const region *all)
{
    nf_arena *scratch = work->scratch;
    if (!is_worth_surveying(work, tape))
        return nf_tape_allocate(tape, scratch) && run_region(work, tape, all);
    region parts[LANE_COUNT];
    nf_boxes boxes = {.count = 0};
    bool are_leaves = divide(work, all, parts, &boxes);
    nf_survey survey = {.tape = tape};
    if (!NF_KERNEL(nf_survey_measure)(&survey, &boxes, scratch))
        return false;

    estimate result = nf_survey_get(&survey, tape->results[0]);
    lanes band = lanes_splat(work->band);
    unsigned outside = lanes_bits(lanes_less_equal(band, result.low)) & ~result.doubts;
    unsigned inside = lanes_bits(lanes_less_equal(result.high, -band)) & ~result.doubts;
    unsigned wanted = survey.lanes & ~outside & ~inside;
    if (wanted &&
        !NF_KERNEL(nf_survey_prune)(&survey, wanted, work->band,
                                    are_leaves ? NF_PRUNE_TO_RUN : NF_PRUNE_TO_SURVEY, scratch))
        return false;

    nf_arena_mark mark = scratch->top;
    for (int lane = 0; lane < boxes.count; lane++) {
        nf_tape part;
        if (!(wanted >> lane & 1))
            fill_with(work, &parts[lane], outside >> lane & 1 ? work->band : -work->band);
        else if (!NF_KERNEL(nf_survey_tape)(&survey, lane, &part, scratch) ||
                 !(are_leaves ? run_region(work, &part, &parts[lane])
                              : fill_region(work, &part, &parts[lane])))
            return false;
        scratch->top = mark;
    }
    return true;
}

/// Has the fields that are read along their own axes fill the block beforehand.
static bool fill_aligned_fields(nf_tape *tape, const nf_block *block, nf_arena *scratch)
{
    nf_boxes boxes = {.count = 0};
    nf_box box = nf_block_box(block);
    nf_boxes_add(&boxes, &box);
    nf_survey survey = {.tape = tape, .trusts_bounds = true}; // Only coordinates are wanted.
    nf_tape_field *fields = nf_arena_take(scratch, (size_t)tape->field_count, sizeof *fields);
    if (!fields || !NF_KERNEL(nf_survey_measure)(&survey, &boxes, scratch))
        return false;
    for (const nf_step *step = tape->steps + NF_FIRST_STEP; step < tape->steps + tape->count;
         step++) {
        if (step->code != NF_FIELD)
            continue;
        nf_tape_field *read = &fields[step->field];
        *read = tape->fields[step->field];
        if (read->is_aligned && NF_KERNEL(nf_survey_field_box)(&survey, step, 1, &box))
            read->field = nf_field_at_samples(read->field, &box, block->size, scratch);
        if (!read->field)
            return false;
    }
    tape->fields = fields;
    return true;
}

bool NF_KERNEL(nf_tape_fill)(const nf_banded_tape *source, const nf_block *block, nf_arena *scratch)
{
    filling work;
    work.block = block;
    work.band = source->band;
    for (int axis = 0; axis < 3; axis++)
        work.leaf[axis] = nf_layout_dimension(block->layout) == 2 ? LEAF_SIDE_2D : LEAF_SIDE_3D;
    if (source->tape.count < LONGEST_WITH_DEEP_LEAVES)
        work.leaf[2] = MOST_ROWS;
    work.scratch = scratch;
    region all = {{0}, {block->size[0], block->size[1], block->size[2]}};
    for (int axis = 0; axis < 3; axis++) {
        int size = block->size[axis];
        for (int i = 0; i < size; i++)
            work.positions[axis][i] =
                (float)nf_layout_position(block->layout, axis, block->first[axis] + i, 0);
        for (int i = 0; i < NF_ROW; i++)
            work.positions[axis][size + i] = work.positions[axis][size - 1];
    }
    nf_tape tape = source->tape;
    if (tape.field_count > 0 && tape.field_count <= MOST_FILLED_FIELDS &&
        !fill_aligned_fields(&tape, block, scratch))
        return false;
    return fill_region(&work, &tape, &all);
}
