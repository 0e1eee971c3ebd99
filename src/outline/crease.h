// Finding the cells where filtering can show an artefact. For *_simd.c files.
#ifndef NF_OUTLINE_CREASE_H
#define NF_OUTLINE_CREASE_H

#include "outline/canvas.h"
#include "outline/nearest.h"

#define NF_SAME_CHANNELS 2e-3f // In texels: channels this close are equal.

/// The cells, from the one at `texel` rightwards, in which no one channel is the median throughout.
NF_INLINE unsigned nf_creased_cells(const nf_canvas *canvas, size_t texel)
{
    lanes values[3][4], same = lanes_splat(NF_SAME_CHANNELS * canvas->texel);
    for (int c = 0; c < 3; c++)
        for (size_t i = 0; i < 4; i++)
            values[c][i] = lanes_load(canvas->channel[c] + texel + i % 2 + i / 2 * canvas->stride);
    unsigned crossing = 0, distinct = ~0u;
    for (int c = 0; c < 3; c++) {
        lanes low = values[c][0] - values[(c + 1) % 3][0], high = low;
        for (int i = 1; i < 4; i++) {
            lanes difference = values[c][i] - values[(c + 1) % 3][i];
            low = lanes_min(low, difference);
            high = lanes_max(high, difference);
        }
        unsigned below = lanes_bits(lanes_less(low, -same));
        unsigned above = lanes_bits(lanes_less(same, high));
        crossing |= below & above;
        distinct &= below | above;
    }
    return crossing & distinct;
}

#endif
