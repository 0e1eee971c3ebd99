// The processor back ends of lanes.h, on GCC's and Clang's vector extensions.
//
// The header for each instruction set supplies what the extensions lack:
//
//   lanes_min, lanes_min_size, lanes_max, lanes_sqrt, lanes_positive, lanes_less, lanes_select
//   lanes_less_equal, lanes_equal   like lanes_less, false where an argument is NaN
//   lanes_multiply_add(a, b, c)     rounded once, except on SSE2
//   lanes_floor, lanes_round        the second takes halves to the even number
//   lanes_mask(bits)          the reverse of lanes_bits
//   lanes_bits(mask)          bit i set where lane i is
//   lanes_least(a)            the least of all lanes
//   lanes_sum(a)              the sum of all lanes
//
// and, where it has instructions for them, lanes_append and lanes_store_half.
#ifndef NF_BASE_LANES_CPU_H
#define NF_BASE_LANES_CPU_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANE_COUNT 16
#elif defined(__AVX2__)
#define LANE_COUNT 8
#else
#define LANE_COUNT 4
#endif

typedef float lanes __attribute__((vector_size(4 * LANE_COUNT)));
/// A cast between this and `lanes` keeps the bits.
typedef int32_t int_lanes __attribute__((vector_size(4 * LANE_COUNT)));

#define lanes_to_bits(a) ((int_lanes)(a))
#define lanes_from_bits(a) ((lanes)(a))
#define lanes_to_ints(a) __builtin_convertvector(a, int_lanes)
#define lanes_from_ints(a) __builtin_convertvector(a, lanes)

#if defined(__AVX512F__)
#include "base/lanes_avx512.h"
#elif defined(__AVX2__)
#include "base/lanes_avx2.h"
#elif defined(__SSE2__)
#include "base/lanes_sse2.h"
#elif defined(__aarch64__)
#include "base/lanes_neon.h"
#else
#error "Nearfield needs x86-64 or 64-bit Arm"
#endif

NF_INLINE lanes lanes_splat(float value)
{
    return value - (lanes){0}; // Unlike adding, subtracting zero changes nothing, so it folds away.
}

NF_INLINE int_lanes int_lanes_splat(int32_t value)
{
    return value + (int_lanes){0};
}

NF_INLINE lanes lanes_abs(lanes a)
{
    return (lanes)((int_lanes)a & INT32_MAX);
}

NF_INLINE lanes lanes_with_sign(lanes size, lanes sign)
{
    return (lanes)((int_lanes)size | ((int_lanes)sign & INT32_MIN));
}

NF_INLINE float lanes_greatest(lanes a)
{
    return -lanes_least(-a);
}

NF_INLINE int_lanes int_lanes_select(lane_mask mask, int_lanes a, int_lanes b)
{
    return (int_lanes)lanes_select(mask, (lanes)a, (lanes)b);
}

/// Loads and stores need no alignment.
NF_INLINE lanes lanes_load(const float *from)
{
    lanes result;
    memcpy(&result, from, sizeof result);
    return result;
}

NF_INLINE void lanes_store(float *to, lanes a)
{
    memcpy(to, &a, sizeof a);
}

NF_INLINE int_lanes int_lanes_load(const uint32_t *from)
{
    int_lanes result;
    memcpy(&result, from, sizeof result);
    return result;
}

NF_INLINE void int_lanes_store(uint32_t *to, int_lanes a)
{
    memcpy(to, &a, sizeof a);
}

/// 0, 1, 2 and so on.
NF_INLINE int_lanes int_lanes_count(void)
{
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return int_lanes_load(numbers);
}

/// first, first + 1, and so on.
NF_INLINE lanes lanes_count(int first)
{
    return lanes_from_ints(int_lanes_count() + first);
}

/// Lane i of the result is lane sources[i] of `a`. Quick when the sources are constants.
NF_INLINE lanes lanes_shuffle(lanes a, int_lanes sources)
{
#ifdef __clang__
    lanes result = a;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        result[lane] = a[sources[lane]];
    return result;
#else
    return __builtin_shuffle(a, sources);
#endif
}

/// Bit i set where lane i is not zero. Lanes must not be negative.
NF_INLINE unsigned int_lanes_nonzero(int_lanes a)
{
    return lanes_bits(lanes_less(lanes_splat(0), lanes_from_ints(a)));
}

/// The bits of the first `count` lanes, or of all.
NF_INLINE unsigned lanes_first_bits(size_t count)
{
    return (1u << (count < LANE_COUNT ? count : LANE_COUNT)) - 1;
}

#ifndef LANES_HAVE_APPEND
/// Stores the lanes that `bits` picks side by side, and returns their end.
/// May write a whole vector.
NF_INLINE uint32_t *lanes_append(uint32_t *to, int_lanes values, unsigned bits)
{
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        int32_t value = values[lane];
        memcpy(to, &value, sizeof value);
        to += bits >> lane & 1;
    }
    return to;
}
#endif

#ifndef LANES_HAVE_HALF
/// Stores IEEE halves, rounded to nearest even. Magnitudes must not pass 65504.
NF_INLINE void lanes_store_half(void *to, lanes a)
{
    typedef uint16_t half_lanes __attribute__((vector_size(2 * LANE_COUNT)));
    lanes size = lanes_abs(a);
    int_lanes bits = (int_lanes)size;
    int_lanes normal = (bits - ((127 - 15) << 23) + 0xFFF + (bits >> 13 & 1)) >> 13;
    // One half has the spacing of subnormal halves, so adding it rounds to them.
    int_lanes subnormal = (int_lanes)(size + 0.5f) - (int_lanes)lanes_splat(0.5f);
    int_lanes half = int_lanes_select(lanes_less(size, lanes_splat(0x1p-14f)), subnormal, normal);
    half_lanes packed = __builtin_convertvector(half | ((int_lanes)a >> 16 & 0x8000), half_lanes);
    memcpy(to, &packed, sizeof packed);
}
#endif

#endif
