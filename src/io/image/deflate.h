// Deflating a strip of filtered pixels (RFC 1951). libdeflate's blocks cannot be joined, so it
// cannot share a picture among threads, and zlib at its quickest takes as long as baking an atlas.
#ifndef NF_IO_DEFLATE_H
#define NF_IO_DEFLATE_H

#include "base/arena.h"

/// Room for what `size` bytes can become: no code is longer than 14 bits.
static inline size_t nf_deflate_room(size_t size)
{
    return size / 4 * 7 + 256;
}

/// Writes from 1 to 2^31 bytes as one block that ends on a whole byte, where the next can start.
/// Returns its end, or NULL if memory runs out.
/// `is_thorough` finds even the shortest runs, in up to three times as long.
uint8_t *nf_deflate_strip(const uint8_t *bytes, size_t size, bool is_last, bool is_thorough,
                          uint8_t *to, nf_arena *scratch);

#endif
