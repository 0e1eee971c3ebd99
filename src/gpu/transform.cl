// The distance transform, as in raster/transform_simd.c: between passes a sample holds its squared
// distance so far, negated if it is inside. Define SHARE first: the samples of a group that
// one work-item solves.
#include "gpu/group.h"
#include "gpu/lines.h"

/// A place along a row that stands for none, and the distance in samples to it.
#define NOWHERE (1 << 29)
#define FAR 1e15f

/// Candidates that are read at once, where a group has many and where it has few.
#define LONG_BATCH 16
#define SHORT_BATCH 4

NF_INLINE int words_in_row(const nf_mask_rows *rows)
{
    return (rows->width + 31) / 32;
}

NF_INLINE uint is_inside(const nf_mask_rows *rows, __global const uchar *pixels, uint index)
{
    float value = rows->bytes == 1   ? pixels[index]
                  : rows->bytes == 2 ? ((__global const ushort *)pixels)[index]
                                     : ((__global const float *)pixels)[index];
    return (rows->level < value) != rows->invert;
}

/// A work-item for each word of 32 pixels. The last pixel of a row fills the rest of its word.
__kernel void pack_rows(nf_mask_rows rows, __global const uchar *pixels, __global uint *words)
{
    uint i = get_global_id(0), row = i / words_in_row(&rows), x = i % words_in_row(&rows) * 32;
    if (row >= rows.count)
        return;
    uint bits = 0;
    for (uint bit = 0; bit < 32; bit++)
        bits |= is_inside(&rows, pixels, row * rows.width + min(x + bit, rows.width - 1u)) << bit;
    words[i] = bits;
}

NF_INLINE int highest_bit(uint bits)
{
    return 31 - clz(bits);
}

NF_INLINE int lowest_bit(uint bits)
{
    return highest_bit(bits & -bits);
}

/// A work-item for each row and kind of pixel. For each word it finds the nearest pixel of that
/// kind before the word, and the nearest after it.
__kernel void scan_rows(nf_mask_rows rows, __global const uint *words, __global int *neighbours)
{
    uint row = get_global_id(0) / 2, kind = get_global_id(0) % 2, flip = kind ? 0 : UINT_MAX;
    if (row >= rows.count)
        return;
    int count = words_in_row(&rows), before = -NOWHERE, after = NOWHERE;
    words += row * count;
    neighbours += 4 * row * count + 2 * kind;
    for (int lap = 0; lap <= rows.tile; lap++, before -= rows.width, after += rows.width) {
        for (int i = 0, j = count - 1; i < count; i++, j--) {
            neighbours[4 * i] = before;
            neighbours[4 * j + 1] = after;
            uint rising = words[i] ^ flip, falling = words[j] ^ flip;
            before = rising ? min(32 * i + highest_bit(rising), rows.width - 1) : before;
            after = falling ? 32 * j + lowest_bit(falling) : after;
        }
    }
}

/// The first pass, along x.
__kernel void measure_rows(nf_mask_rows rows, __global const uint *words,
                           __global const int2 *neighbours, float weight, __global float *squares)
{
    NF_EACH_OF_STINT(i, rows.count * rows.width)
    {
        uint row = i / rows.width;
        int x = i - row * rows.width, bit = x % 32;
        uint word = row * words_in_row(&rows) + x / 32, inside = words[word] >> bit & 1;
        uint others = inside ? ~words[word] : words[word];
        uint behind = others << (31 - bit), ahead = others >> bit;
        int2 beyond = neighbours[2 * word + 1 - inside];
        int steps =
            min(behind ? (int)clz(behind) : x - beyond.x, ahead ? lowest_bit(ahead) : beyond.y - x);
        float size = steps < NOWHERE / 2 ? steps : FAR;
        squares[i] = size * size * (inside ? -weight : weight);
    }
}

/// A work-item's SHARE of a group of a line's samples: every `stride`th from `first`.
typedef struct group {
    uint start; ///< Of its line.
    int first;
    int low, high; ///< Its candidates. A tiling line has them half its length past each end.
} group;

/// `bests` has the best candidate of each sample at a multiple of NF_LINE_GROUP * stride, or is
/// NULL. The best never falls as the index rises, but for 1 where the sign changes.
NF_INLINE bool find_group(const nf_lines *lines, int stride, __global const int *bests,
                          group *found)
{
    const int shares = NF_LINE_GROUP / SHARE;
    int span = NF_LINE_GROUP * stride, groups = (lines->length + span - 1) / span;
    uint row = get_global_id(0) / lines->width, x = get_global_id(0) - row * lines->width;
    uint sheet = row / shares / groups, i = row / shares * lines->width + x;
    int index = row / shares - sheet * groups, margin = lines->tile ? lines->length / 2 : 0;
    found->start = sheet * lines->length * lines->width + x;
    found->first = index * span + row % shares * SHARE * stride;
    if (sheet >= lines->sheets || found->first >= lines->length)
        return false;
    found->low = -margin;
    found->high = lines->length - 1 + margin;
    if (bests) {
        found->low = max(found->low, bests[i] - 1);
        found->high =
            index + 1 < groups ? min(found->high, bests[i + lines->width] + 1) : found->high;
    }
    return true;
}

NF_INLINE float read_square(const nf_lines *lines, __global const float *line, int index)
{
    index += index < 0 ? lines->length : index >= lines->length ? -lines->length : 0;
    return line[index * lines->width];
}

/// What is known of a group's samples.
typedef struct solution {
    float signs[SHARE], least[SHARE];
    int best[SHARE];
} solution;

/// Reads the signs of the group's samples, and narrows its candidates to those that could beat each
/// sample's own square.
NF_INLINE void start_group(const nf_lines *lines, __global const float *line, int stride,
                           group *own, solution *found)
{
    float largest = 0;
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        float square = line[min(own->first + k * stride, lines->length - 1) * lines->width];
        found->signs[k] = copysign(1.0f, square);
        found->least[k] = INFINITY;
        found->best[k] = 0;
        largest = fmax(largest, fabs(square));
    }
    int reach = fmin(sqrt(largest / lines->weight) + 2, NOWHERE);
    int last = own->first + (SHARE - 1) * stride;
    own->low = min(max(own->low, own->first - reach), own->high);
    own->high = max(min(own->high, last + reach), own->low);
}

NF_INLINE void try_candidate(const nf_lines *lines, int stride, const group *own, int index,
                             float square, solution *found)
{
    float first_steps = own->first - index;
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        // A sample of the other sign counts as 0.
        float steps = first_steps + (float)(k * stride);
        float sum = fma(steps * lines->weight, steps, fmax(square * found->signs[k], 0.0f));
        found->best[k] = sum < found->least[k] ? index : found->best[k];
        found->least[k] = fmin(sum, found->least[k]);
    }
}

/// Tries candidates `count` at a time. Each batch is read a turn early: else a compiler moves each
/// read to its use, and waits for memory once for each.
NF_INLINE void try_batches(const nf_lines *lines, __global const float *line, int stride, int count,
                           group *own, solution *found)
{
    float squares[LONG_BATCH];
#pragma unroll
    for (int j = 0; j < count; j++)
        squares[j] = read_square(lines, line, min(own->low + j, own->high));
    for (; own->low <= own->high; own->low += count) {
#pragma unroll
        for (int j = 0; j < count; j++) {
            // Past the end the last repeats, which changes nothing.
            try_candidate(lines, stride, own, min(own->low + j, own->high), squares[j], found);
            squares[j] = read_square(lines, line, min(own->low + count + j, own->high));
        }
    }
}

NF_INLINE void solve_group(const nf_lines *lines, __global const float *squares, int stride,
                           group own, solution *found)
{
    __global const float *line = squares + own.start;
    start_group(lines, line, stride, &own, found);
    if (own.high - own.low > 4 * LONG_BATCH)
        try_batches(lines, line, stride, LONG_BATCH, &own, found);
    else
        try_batches(lines, line, stride, SHORT_BATCH, &own, found);
}

/// Finds the best candidates of every `stride`th sample.
__kernel void narrow_lines(nf_lines lines, int stride, __global const float *squares,
                           __global const int *coarse, __global int *fine)
{
    group own;
    if (!find_group(&lines, stride, coarse, &own))
        return;
    solution found;
    solve_group(&lines, squares, stride, own, &found);
    int count = (lines.length + stride - 1) / stride, first = own.first / stride;
    uint sheet = own.start / (lines.length * lines.width);
    fine += (sheet * count + first) * lines.width + own.start % lines.width;
#pragma unroll
    for (int k = 0; k < SHARE; k++)
        if (first + k < count)
            fine[k * lines.width] = found.best[k];
}

/// Solves every sample.
__kernel void solve_lines(nf_lines lines, __global const float *squares, __global const int *coarse,
                          __global float *results)
{
    group own;
    if (!find_group(&lines, 1, coarse, &own))
        return;
    solution found;
    solve_group(&lines, squares, 1, own, &found);
#pragma unroll
    for (int k = 0; k < SHARE; k++) {
        float size = found.least[k];
        if (lines.is_last)
            size = fmin(sqrt(size) * lines.scale - lines.inset, lines.longest);
        if (own.first + k < lines.length)
            results[own.start + (own.first + k) * lines.width] = size * found.signs[k];
    }
}
