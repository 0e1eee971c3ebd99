#include "io/image/png_rows.h"

#include <stdlib.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };

ALWAYS_INLINE int predict(int filter, int left, int up, int up_left)
{
    if (filter == FILTER_SUB)
        return left;
    if (filter == FILTER_AVERAGE)
        return (left + up) / 2;
    int from_left = abs(up - up_left), from_up = abs(left - up_left);
    int from_corner = abs(left + up - 2 * up_left);
    int other = from_up <= from_corner ? up : up_left;
    return from_left <= (from_up < from_corner ? from_up : from_corner) ? left : other;
}

void nf_png_filter(const uint8_t *restrict row, const uint8_t *restrict above, size_t bytes,
                   size_t step, uint8_t *restrict to)
{
    *to++ = above ? FILTER_PAETH : FILTER_SUB;
    for (size_t i = 0; i < step; i++)
        to[i] = (uint8_t)(row[i] - (above ? above[i] : 0));
    for (size_t i = step; !above && i < bytes; i++)
        to[i] = (uint8_t)(row[i] - row[i - step]);
    for (size_t i = step; above && i < bytes; i++)
        to[i] = (uint8_t)(row[i] - predict(FILTER_PAETH, row[i - step], above[i], above[i - step]));
}

void nf_png_filter_up(const uint8_t *restrict row, const uint8_t *restrict above, size_t bytes,
                      uint8_t *restrict to)
{
    *to++ = FILTER_UP;
    for (size_t i = 0; i < bytes; i++)
        to[i] = (uint8_t)(row[i] - above[i]);
}

/// With constants for `filter` and `step`, the pixel to the left stays in registers.
ALWAYS_INLINE void undo(int filter, size_t step, uint8_t *restrict row,
                        const uint8_t *restrict above, size_t bytes)
{
    uint8_t left[8] = {0}, up_left[8] = {0};
    for (size_t at = 0; at < bytes; at += step) {
        // Under a flat stretch, Paeth's choice is the pixel to the left.
        bool is_flat = filter == FILTER_PAETH &&
                       memcmp(above + at, at ? above + at - step : up_left, step) == 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < step; i++) {
            left[i] = (uint8_t)(row[at + i] +
                                (is_flat ? left[i]
                                         : predict(filter, left[i], above[at + i], up_left[i])));
            row[at + i] = left[i];
            up_left[i] = above[at + i];
        }
    }
}

ALWAYS_INLINE void undo_with_step(int filter, size_t step, uint8_t *row, const uint8_t *above,
                                  size_t bytes)
{
    if (filter == FILTER_SUB)
        undo(FILTER_SUB, step, row, above, bytes);
    else if (filter == FILTER_AVERAGE)
        undo(FILTER_AVERAGE, step, row, above, bytes);
    else
        undo(FILTER_PAETH, step, row, above, bytes);
}

bool nf_png_unfilter(const nf_png_pixels *pixels, int filter, uint8_t *restrict row,
                     const uint8_t *restrict above, size_t bytes)
{
    for (size_t i = 0; filter == FILTER_UP && i < bytes; i++)
        row[i] += above[i];
    if (filter == FILTER_NONE || filter == FILTER_UP || filter > FILTER_PAETH)
        return filter <= FILTER_PAETH;
    int step = (pixels->depth * pixels->samples + 7) / 8;
    if (step == 1)
        undo_with_step(filter, 1, row, above, bytes);
    else if (step == 2)
        undo_with_step(filter, 2, row, above, bytes);
    else if (step == 3)
        undo_with_step(filter, 3, row, above, bytes);
    else if (step == 4)
        undo_with_step(filter, 4, row, above, bytes);
    else if (step == 6)
        undo_with_step(filter, 6, row, above, bytes);
    else
        undo_with_step(filter, 8, row, above, bytes);
    return true;
}

static bool uses_table(const nf_png_pixels *pixels)
{
    return pixels->samples == 1 && pixels->depth <= 8;
}

static bool palette_is_grey(const nf_png_pixels *pixels)
{
    for (size_t i = 0; i < 256; i++)
        if (pixels->palette[i][0] != pixels->palette[i][1] ||
            pixels->palette[i][0] != pixels->palette[i][2])
            return false;
    return true;
}

void nf_png_prepare(nf_png_pixels *pixels)
{
    int colours = pixels->is_indexed && !palette_is_grey(pixels) ? 3 : pixels->samples;
    pixels->shape.channels = colours + pixels->has_transparency;
    pixels->shape.format = pixels->depth == 16 ? NF_FORMAT_U16 : NF_FORMAT_U8;
    if (!uses_table(pixels))
        return;
    int top = (1 << pixels->depth) - 1;
    for (int value = 0; !pixels->is_indexed && value <= top; value++) {
        pixels->palette[value][0] = (uint8_t)(value * UINT8_MAX / top);
        pixels->palette[value][3] = value == pixels->key[0] ? 0 : UINT8_MAX;
    }
    for (int byte = 0; byte < 256; byte++) {
        uint8_t *to = pixels->table[byte];
        for (int shift = 8 - pixels->depth; shift >= 0; shift -= pixels->depth) {
            const uint8_t *colour = pixels->palette[byte >> shift & top];
            for (int i = 0; i < pixels->shape.channels; i++)
                *to++ = colour[i < colours ? i : 3];
        }
    }
}

/// Each entry is copied with a fixed `size`, and the next overwrites what was too much.
ALWAYS_INLINE void look_up(const nf_png_pixels *pixels, const uint8_t *row, size_t width,
                           size_t size, uint8_t *room)
{
    size_t bytes = (width * (size_t)pixels->depth + 7) / 8;
    size_t step = (size_t)(8 / pixels->depth) * (size_t)pixels->shape.channels;
    for (size_t i = 0; i < bytes; i++)
        memcpy(room + i * step, pixels->table[row[i]], size);
}

ALWAYS_INLINE void add_alpha(const nf_png_pixels *pixels, const uint8_t *row, size_t width,
                             size_t samples, size_t bytes, uint8_t *room)
{
    for (size_t x = 0; x < width; x++, room += bytes) {
        bool is_key = true;
        for (size_t i = 0; i < samples; i++, row += bytes, room += bytes) {
            uint16_t value = (uint16_t)(bytes == 2 ? row[0] << 8 | row[1] : row[0]);
            is_key &= value == pixels->key[i];
            memcpy(room, &value, bytes);
        }
        memset(room, is_key ? 0 : 0xFF, bytes);
    }
}

const uint8_t *nf_png_expand(const nf_png_pixels *pixels, const uint8_t *restrict row, size_t width,
                             void *restrict room)
{
    size_t samples = (size_t)pixels->samples;
    if (pixels->depth == 8 && !pixels->is_indexed && !pixels->has_transparency)
        return row;
    if (uses_table(pixels) && pixels->depth == 8)
        look_up(pixels, row, width, 4, room);
    else if (uses_table(pixels))
        look_up(pixels, row, width, NF_PNG_ROW_SLACK, room);
    else if (pixels->has_transparency && pixels->depth == 8)
        add_alpha(pixels, row, width, 3, 1, room);
    else if (pixels->has_transparency)
        add_alpha(pixels, row, width, samples, 2, room);
    else
        for (size_t i = 0; i < width * samples; i++)
            ((uint16_t *)room)[i] = (uint16_t)(row[2 * i] << 8 | row[2 * i + 1]);
    return room;
}
