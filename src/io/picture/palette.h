// Reducing a frame to a palette. A frame with few enough colours keeps them exactly.
#ifndef NF_IO_PALETTE_H
#define NF_IO_PALETTE_H

#include "base/arena.h"
#include "io/picture/frame.h"

/// The index of pixels whose alpha is under a half. Colours have the indices below it.
#define NF_CLEAR_INDEX 255

typedef struct nf_indexed_frame {
    uint8_t colors[256][3];
    uint8_t *indices; ///< One for each pixel of the frame's rectangle, in `scratch`.
} nf_indexed_frame;

bool nf_index_frame(const nf_frame *frame, nf_indexed_frame *indexed, nf_arena *scratch);

#endif
