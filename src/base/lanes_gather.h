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

/// The bytes at 0, 1, 8 and 9 past each offset: a square of a picture that is 8 bytes wide. It may
/// read 16 bytes there. Plain loads and a shuffle take less time than two gathers.
NF_INLINE int_lanes int_lanes_gather_squares(const void *base, int_lanes offsets)
{
#ifdef __AVX2__
    uint32_t places[LANE_COUNT];
    int_lanes_store(places, offsets);
    __asm__("" : "+m"(places)); // Loading them is quicker than taking them from the vector.
    int_lanes squares = {0};
    for (int i = 0; i < 4; i++) {
        __m128i rows[LANE_COUNT / 4];
        for (int part = 0; part < LANE_COUNT / 4; part++)
            memcpy(&rows[part], (const char *)base + places[4 * part + i], sizeof *rows);
        int_lanes picks = ((int_lanes_count() & 3) != i) | 0x09080100;
#ifdef __AVX512F__
        __m512i all = _mm512_inserti32x4(_mm512_castsi128_si512(rows[0]), rows[1], 1);
        all = _mm512_inserti32x4(_mm512_inserti32x4(all, rows[2], 2), rows[3], 3);
        squares |= (int_lanes)_mm512_shuffle_epi8(all, (__m512i)picks);
#else
        squares |=
            (int_lanes)_mm256_shuffle_epi8(_mm256_set_m128i(rows[1], rows[0]), (__m256i)picks);
#endif
    }
    return squares;
#else
    int_lanes upper = int_lanes_gather((const char *)base + 6, offsets);
    return (int_lanes_gather(base, offsets) & 0xFFFF) | (upper & ~0xFFFF);
#endif
}

#endif
