// The frame's colours are counted, and the group of them with the most error is split at its mean
// until the palette is full. There is no dithering, which would crawl from frame to frame.
#include "io/picture/palette.h"

#include <math.h>
#include <string.h>

enum {
    SLOT_BITS = 16,
    MOST_SHADES = 1 << (SLOT_BITS - 1),
    CLEAR = 1 << 24, // In place of a pixel's colour.
};

/// One of the frame's colours, with all the others that share its high bits.
typedef struct shade {
    uint32_t key;
    uint32_t color; ///< The first that was seen.
    uint32_t pixels;
    uint8_t index; ///< In the palette.
} shade;

typedef struct census {
    uint32_t kept_bits;
    uint16_t *slots; ///< A hash table of positions in `shades`, from 1; 0 is free.
    shade *shades;
    size_t count;
} census;

/// A run of the shades' positions that will share a palette entry.
typedef struct group {
    uint16_t *first, *end;
    double mean[3]; ///< Of its pixels, so that a large flat area keeps its colour.
    double error;   ///< Along `axis`, where it is greatest.
    double middle;  ///< Where to split that.
    int axis;
} group;

static uint32_t color_at(const uint8_t *pixel, int channels)
{
    if (channels == 1)
        return pixel[0] * 0x010101u;
    if (channels == 4 && pixel[3] < 128)
        return CLEAR;
    return (uint32_t)(pixel[0] | pixel[1] << 8 | pixel[2] << 16);
}

static int channel_of(const shade *entry, int axis)
{
    return (int)(entry->color >> 8 * axis & 0xFF);
}

/// Adds the shade if it is new. Returns NULL if there is no room for it.
static shade *find_shade(census *seen, uint32_t color)
{
    uint32_t key = color & seen->kept_bits;
    uint16_t slot = (uint16_t)(key * 0x9E3779B1u >> (32 - SLOT_BITS));
    for (; seen->slots[slot]; slot++)
        if (seen->shades[seen->slots[slot] - 1].key == key)
            return &seen->shades[seen->slots[slot] - 1];
    if (seen->count == MOST_SHADES)
        return NULL;
    seen->shades[seen->count++] = (shade){.key = key, .color = color};
    seen->slots[slot] = (uint16_t)seen->count;
    return &seen->shades[seen->count - 1];
}

/// Writes each pixel's position among the shades, or MOST_SHADES if it is clear. Returns false if
/// there are too many.
static bool count_shades(const nf_frame *frame, census *seen, uint16_t *positions)
{
    memset(seen->slots, 0, sizeof *seen->slots << SLOT_BITS);
    seen->count = 0;
    int channels = frame->picture->channels;
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *row = nf_frame_row(frame, y);
        for (int x = 0, end = 1; x < frame->width; x = end++) {
            uint32_t color = color_at(row + (size_t)x * channels, channels);
            while (end < frame->width && color_at(row + (size_t)end * channels, channels) == color)
                end++;
            shade *entry = color == CLEAR ? &seen->shades[MOST_SHADES] : find_shade(seen, color);
            if (!entry)
                return false;
            entry->pixels += end - x;
            for (int i = x; i < end; i++)
                *positions++ = (uint16_t)(entry - seen->shades);
        }
    }
    return true;
}

static group measure(const shade *shades, uint16_t *first, uint16_t *end)
{
    group result = {0};
    result.first = first;
    result.end = end;
    double pixels = 0, weights = 0, sums[3] = {0}, squares[3] = {0};
    for (const uint16_t *at = first; at < end; at++) {
        const shade *entry = &shades[*at];
        double weight = sqrt(entry->pixels); // So that the rare colours of edges count too.
        pixels += entry->pixels;
        weights += weight;
        for (int axis = 0; axis < 3; axis++) {
            double value = channel_of(entry, axis);
            result.mean[axis] += entry->pixels * value;
            sums[axis] += weight * value;
            squares[axis] += weight * value * value;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        result.mean[axis] /= pixels;
        double error = squares[axis] - sums[axis] * sums[axis] / weights;
        if (error > fmax(result.error, 0.25)) { // Two shades have at least 0.5; less is rounding.
            result.error = error;
            result.middle = sums[axis] / weights;
            result.axis = axis;
        }
    }
    return result;
}

/// `whole` becomes the lower part, and the upper is returned.
static group split(const shade *shades, group *whole)
{
    uint16_t *upper = whole->first, *end = whole->end;
    for (uint16_t *at = whole->first; at < end; at++) {
        uint16_t position = *at;
        if (channel_of(&shades[position], whole->axis) < whole->middle) {
            *at = *upper;
            *upper++ = position;
        }
    }
    *whole = measure(shades, whole->first, upper);
    return measure(shades, upper, end);
}

/// Sets each shade's index. `order` is room for a position for each.
static void choose_colors(census *seen, uint16_t *order, uint8_t colors[256][3])
{
    for (size_t i = 0; i < seen->count; i++)
        order[i] = (uint16_t)i;
    group groups[NF_CLEAR_INDEX] = {measure(seen->shades, order, order + seen->count)};
    int count = 1;
    for (; count < NF_CLEAR_INDEX; count++) {
        group *worst = groups;
        for (int i = 1; i < count; i++)
            if (groups[i].error > worst->error)
                worst = &groups[i];
        if (worst->error == 0)
            break;
        groups[count] = split(seen->shades, worst);
    }
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++)
            colors[i][axis] = (uint8_t)lround(groups[i].mean[axis]);
        for (const uint16_t *at = groups[i].first; at < groups[i].end; at++)
            seen->shades[*at].index = (uint8_t)i;
    }
}

bool nf_index_frame(const nf_frame *frame, nf_indexed_frame *indexed, nf_arena *scratch)
{
    size_t pixels = (size_t)frame->width * frame->height;
    *indexed = (nf_indexed_frame){.indices = nf_arena_take(scratch, pixels, 1)};
    uint16_t *positions = nf_arena_take(scratch, pixels, sizeof *positions);
    census seen = {.kept_bits = 0xFFFFFF,
                   .slots = nf_arena_take(scratch, 1 << SLOT_BITS, sizeof *seen.slots),
                   .shades = nf_arena_take(scratch, MOST_SHADES + 1, sizeof *seen.shades)};
    if (!indexed->indices || !positions || !seen.slots || !seen.shades)
        return false;
    seen.shades[MOST_SHADES] = (shade){.index = NF_CLEAR_INDEX};
    while (!count_shades(frame, &seen, positions))
        seen.kept_bits = seen.kept_bits << 1 & 0xFEFEFE;
    if (seen.count > 0)
        choose_colors(&seen, seen.slots, indexed->colors);
    for (size_t i = 0; i < pixels; i++)
        indexed->indices[i] = seen.shades[positions[i]].index;
    return true;
}
