// The passes of the distance transform.
//
// Along y and z, each sample wants the least of square[i] + (its index - i)² over its line, where a
// sample of the other sign counts as 0. The best i never falls as the index rises (but for 1, where
// the sign changes), so solving a middle sample splits the candidates between the halves. Lines
// that lie side by side have nearly the same best i, so a vector of them shares one range of
// candidates, and needs none of the gathers that a stack of parabolas for each lane would.
#include "raster/transform.h"

#include "base/geometry.h"
#include "base/lanes.h"

/// A distance in samples that stands for none. Its square times any weight is still far.
#define FAR 1e15f

enum {
    GROUP = 8,       // Samples that are solved together, against every candidate.
    LONG_RANGE = 32, // Candidates past which it pays to bound the distance first.
    PREFETCH_ROWS = 12,
};

/// Each lane takes the value `step` lanes above it, or that of the lane at the end.
NF_INLINE lanes shift(lanes a, int step)
{
    int_lanes sources = int_lanes_count() + step;
    int_lanes over = sources > LANE_COUNT - 1;
    return lanes_shuffle(a, (sources & ~over & (sources >= 0)) | (over & (LANE_COUNT - 1)));
}

/// The greatest so far, going through the lanes upwards (`direction` 1) or downwards (-1).
NF_INLINE lanes running_max(lanes a, int direction)
{
    a = lanes_max(a, shift(a, -direction));
    a = lanes_max(a, shift(a, -2 * direction));
    if (LANE_COUNT > 4)
        a = lanes_max(a, shift(a, -4 * direction));
    if (LANE_COUNT > 8)
        a = lanes_max(a, shift(a, -8 * direction));
    return a;
}

/// For each sample, the steps back, against `direction`, to one of the other sign.
NF_INLINE void sweep(const float *signs, int width, bool tile, int direction, float *steps)
{
    int vectors = (width + LANE_COUNT - 1) / LANE_COUNT;
    lanes latest = lanes_splat(-FAR);
    for (int lap = 0; lap <= tile; lap++, latest -= (float)width) {
        for (int i = 0; i < vectors; i++) {
            int x = LANE_COUNT * (direction > 0 ? i : vectors - 1 - i);
            lanes place = (lanes_count(0) + (float)x) * (float)direction;
            lanes product = lanes_load(signs + x) * lanes_load(signs + x - direction);
            lane_mask changes = lanes_less(product, lanes_splat(0));
            lanes found = latest;
            if (lanes_bits(changes)) {
                lanes here = lanes_select(changes, place - 1, lanes_splat(-FAR));
                found = lanes_max(running_max(here, direction), latest);
                latest = shift(found, direction * LANE_COUNT);
            }
            lanes_store(steps + x, place - found);
        }
    }
}

/// Writes -1 for inside and 1 for outside, with a sample before the row and a vector after it.
static void read_signs(const nf_shape *shape, size_t row, float *signs)
{
    int width = shape->plane.size[0];
    lanes level = lanes_splat(shape->level), above = lanes_splat(shape->invert ? 1 : -1);
    NF_KERNEL(nf_read_row)(&shape->plane, row, signs);
    lanes_store(signs + width, level);
    for (int x = 0; x < width; x += LANE_COUNT)
        lanes_store(signs + x,
                    lanes_select(lanes_less(level, lanes_load(signs + x)), above, -above));
    signs[-1] = signs[shape->tile ? width - 1 : 0];
    lanes_store(signs + width, lanes_splat(signs[shape->tile ? 0 : width - 1]));
}

bool NF_KERNEL(nf_transform_rows)(const nf_shape *shape, size_t first, size_t count, float weight,
                                  float *squares, nf_arena *scratch)
{
    int width = shape->plane.size[0];
    size_t room = (nf_groups((size_t)width, LANE_COUNT) + 2) * LANE_COUNT;
    float *memory = nf_arena_take(scratch, 3 * room, sizeof *memory);
    if (!memory)
        return false;
    float *signs = memory + LANE_COUNT, *back = memory + room, *ahead = memory + 2 * room;
    for (size_t row = first; row < first + count; row++) {
        read_signs(shape, row, signs);
        sweep(signs, width, shape->tile, 1, back);
        sweep(signs, width, shape->tile, -1, ahead);
        for (int x = 0; x < width; x += LANE_COUNT) {
            lanes steps = lanes_min_size(lanes_load(back + x), lanes_load(ahead + x));
            lanes_store(back + x, steps * steps * weight * lanes_load(signs + x));
        }
        memcpy(squares + row * (size_t)width, back, (size_t)width * sizeof *back);
    }
    return true;
}

/// A vector of lines.
typedef struct lines {
    const lanes *squares;
    lanes *results;
    const float *step_squares; ///< Weighted, for steps of either sign.
    float weight;
} lines;

/// Of candidates. Both ends are included.
typedef struct range {
    int low, high;
} range;

NF_INLINE lanes sign_of(lanes a)
{
    return lanes_with_sign(lanes_splat(1), a);
}

/// Solves one sample, and returns the range of the lanes' best candidates.
static range solve_sample(const lines *work, int index, range among)
{
    lanes sign = sign_of(work->squares[index]);
    if (among.high - among.low > LONG_RANGE) {
        float reach = sqrtf(lanes_greatest(work->squares[index] * sign) / work->weight) + 1;
        among.low = (int)nf_min(nf_max(among.low, (float)index - reach), among.high);
        among.high = (int)nf_max(nf_min(among.high, (float)index + reach), among.low);
    }
    lanes best = lanes_splat(INFINITY), chosen = lanes_splat(0),
          place = lanes_splat((float)among.low);
    for (int i = among.low; i <= among.high; i++, place += 1) {
        lanes square = lanes_positive(work->squares[i] * sign) + work->step_squares[i - index];
        chosen = lanes_select(lanes_less(square, best), place, chosen);
        best = lanes_min_size(best, square);
    }
    work->results[index] = best * sign;
    return (range){(int)lanes_least(chosen), (int)lanes_greatest(chosen)};
}

NF_INLINE void search_group(const lines *work, int first, range among, const lanes signs[GROUP],
                            bool one_sign, lanes best[GROUP])
{
    for (int i = among.low; i <= among.high; i++) {
        const float *steps = work->step_squares + (first - i);
#pragma GCC unroll 8
        for (int k = 0; k < GROUP; k++) {
            lanes square = lanes_positive(work->squares[i] * signs[one_sign ? 0 : k]);
            best[k] = lanes_min_size(best[k], square + steps[k]);
        }
    }
}

static void solve_group(const lines *work, int first, int count, range among)
{
    lanes signs[GROUP], best[GROUP];
    int_lanes differences = {0};
#pragma GCC unroll 8
    for (int k = 0; k < GROUP; k++) {
        signs[k] = sign_of(work->squares[first + nf_min_int(k, count - 1)]);
        differences |= (int_lanes)signs[k] ^ (int_lanes)signs[0];
        best[k] = lanes_splat(INFINITY);
    }
    if (lanes_bits(lanes_less((lanes)(differences | (int_lanes)lanes_splat(1)), lanes_splat(0))))
        search_group(work, first, among, signs, false, best);
    else
        search_group(work, first, among, signs, true, best);
#pragma GCC unroll 8
    for (int k = 0; k < GROUP; k++)
        if (k < count)
            work->results[first + k] = best[k] * signs[k];
}

static void solve(const lines *work, int first, int count, range among)
{
    while (count > GROUP) {
        // Whole groups, with one sample between each two, come before the middle.
        int before = (count / (GROUP + 1) + 1) / 2 * (GROUP + 1) - 1;
        range best = solve_sample(work, first + before, among);
        solve(work, first, before, (range){among.low, nf_min_int(best.high + 1, among.high)});
        among.low = nf_max_int(best.low - 1, among.low);
        first += before + 1;
        count -= before + 1;
    }
    if (count > 0)
        solve_group(work, first, count, among);
}

/// A strip in scratch memory: for each vector across it, that vector's lines.
typedef struct strip {
    lanes *columns;
    size_t room; ///< From one column to the next.
    size_t width;
    size_t margin; ///< Samples of a tiling line that are repeated at each end.
} strip;

static void load_strip(const nf_line_pass *pass, const float *squares, const strip *to)
{
    size_t whole = to->width / LANE_COUNT;
    for (size_t i = 0; i < pass->length; i++, squares += pass->stride) {
        for (size_t x = 0; i + PREFETCH_ROWS < pass->length && x < to->width; x += 16)
            __builtin_prefetch(squares + PREFETCH_ROWS * pass->stride + x);
        for (size_t column = 0; column < whole; column++)
            to->columns[column * to->room + to->margin + i] =
                lanes_load(squares + column * LANE_COUNT);
        // Spare lanes repeat the last line, so that they widen no range.
        for (size_t lane = 0; to->width % LANE_COUNT && lane < LANE_COUNT; lane++)
            to->columns[whole * to->room + to->margin + i][lane] =
                squares[nf_min_size(whole * LANE_COUNT + lane, to->width - 1)];
    }
}

static void store_strip(const nf_line_pass *pass, const strip *from, float *squares)
{
    lanes longest = lanes_splat(pass->longest);
    for (size_t i = 0; i < pass->length; i++, squares += pass->stride) {
        for (size_t x = 0; x < from->width; x += LANE_COUNT) {
            if (i + PREFETCH_ROWS < pass->length)
                __builtin_prefetch(squares + PREFETCH_ROWS * pass->stride + x, 1);
            lanes value = from->columns[x / LANE_COUNT * from->room + from->margin + i];
            if (pass->is_last) {
                lanes size = lanes_sqrt(lanes_abs(value)) * pass->scale - pass->inset;
                value = lanes_with_sign(lanes_min(size, longest), value);
            }
            if (x + LANE_COUNT <= from->width)
                lanes_store(squares + x, value);
            else
                memcpy(squares + x, &value, (from->width - x) * sizeof(float));
        }
    }
}

bool NF_KERNEL(nf_transform_strip)(const nf_line_pass *pass, float *squares, size_t width,
                                   nf_arena *scratch)
{
    strip all = {.width = width, .margin = pass->tile ? pass->length / 2 : 0};
    size_t length = pass->length + 2 * all.margin, columns = nf_groups(width, LANE_COUNT);
    all.room = length | 1; // Odd, to keep the columns out of one cache set.
    int most_steps = (int)length + GROUP;
    lanes *spare = nf_arena_take(scratch, (columns + 1) * all.room, sizeof *spare);
    float *step_squares = nf_arena_take(scratch, 2 * (size_t)most_steps, sizeof *step_squares);
    if (!spare || !step_squares)
        return false;
    for (int step = -most_steps; step < most_steps; step++)
        step_squares[most_steps + step] = (float)step * (float)step * pass->weight;

    // Each column's results go where the one before it was.
    all.columns = spare + all.room;
    load_strip(pass, squares, &all);
    for (size_t column = 0; column < columns; column++) {
        lanes *given = all.columns + column * all.room;
        memcpy(given, given + pass->length, all.margin * sizeof *given);
        memcpy(given + all.margin + pass->length, given + all.margin, all.margin * sizeof *given);
        lines work = {given, given - all.room, step_squares + most_steps, pass->weight};
        solve(&work, (int)all.margin, (int)pass->length, (range){0, (int)length - 1});
    }
    all.columns = spare;
    store_strip(pass, &all, squares);
    return true;
}
