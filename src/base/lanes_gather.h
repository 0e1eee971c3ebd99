// Loading each lane from a place of its own.
#ifndef NF_BASE_LANES_GATHER_H
#define NF_BASE_LANES_GATHER_H

#include "base/lanes.h"

/// The 4 bytes at each of these offsets, in bytes, from `base`. They need no alignment.
NF_INLINE int_lanes int_lanes_gather(const void *base, int_lanes offsets)
{
#if defined(__AVX512F__)
    return (int_lanes)_mm512_i32gather_epi32((__m512i)offsets, base, 1);
#elif defined(__AVX2__)
    return (int_lanes)_mm256_i32gather_epi32(base, (__m256i)offsets, 1);
#else
    int32_t words[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++)
        memcpy(&words[lane], (const char *)base + offsets[lane], sizeof *words);
    return (int_lanes){words[0], words[1], words[2], words[3]};
#endif
}

#endif
