// Elementary functions over lanes, to a few units in the last place: Taylor series on reduced
// arguments. Like the C library's, they give NaN for NaN and outside their domains.
// Compiles as C and as OpenCL C, so that a GPU rounds as the CPU does.
#ifndef NF_FORMULA_ELEMENTARY_H
#define NF_FORMULA_ELEMENTARY_H

#include "base/lanes.h"

#ifndef __OPENCL_VERSION__
#include <math.h>
#endif

#define NF_PI_F 3.14159265f
#define NF_ALL_LANES ((1u << LANE_COUNT) - 1)

NF_INLINE lanes lanes_zero(void)
{
    return (lanes){0};
}

NF_INLINE lane_mask lanes_is_number(lanes a)
{
    return lanes_equal(a, a);
}

#ifdef __OPENCL_VERSION__
#define lanes_min_number fmin
#define lanes_max_number fmax
#define lanes_ramp lanes_positive
#else
/// These two pass over an argument that is NaN.
NF_INLINE lanes lanes_min_number(lanes a, lanes b)
{
    return lanes_select(lanes_is_number(b), lanes_select(lanes_less(a, b), a, b), a);
}

NF_INLINE lanes lanes_max_number(lanes a, lanes b)
{
    return lanes_select(lanes_is_number(b), lanes_select(lanes_less(b, a), a, b), a);
}

/// max(a, 0), and 0 for NaN.
NF_INLINE lanes lanes_ramp(lanes a)
{
    return lanes_select(lanes_less(lanes_zero(), a), a, lanes_zero());
}
#endif

NF_INLINE lanes lanes_truth(lane_mask mask)
{
    return lanes_select(mask, lanes_splat(1), lanes_zero());
}

/// The highest power's coefficient comes first.
NF_INLINE lanes polynomial(lanes x, const float *coefficients, int count)
{
    lanes sum = lanes_splat(coefficients[0]);
#pragma GCC unroll 8
    for (int i = 1; i < count; i++)
        sum = lanes_multiply_add(sum, x, lanes_splat(coefficients[i]));
    return sum;
}

#define POLYNOMIAL(x, terms) polynomial(x, terms, sizeof(terms) / sizeof(float))

/// The low bits of a whole number of less than 2^22.
NF_INLINE int_lanes whole_bits(lanes whole)
{
    return lanes_to_bits(whole + 0x1.8p23f) & 0x3FFFFF;
}

/// sin(x + quarters * pi / 2), where `quarters` is 0 or 1.
NF_INLINE lanes lanes_sine(lanes x, int quarters)
{
    // Pi / 2 in three parts, the first two short enough for exact products (Cody and Waite).
    lanes turns = lanes_round(x * (2 / NF_PI_F));
    lanes rest = lanes_multiply_add(turns, lanes_splat(-1.5703125f), x);
    rest = lanes_multiply_add(turns, lanes_splat(-0x1.fb4p-12f), rest);
    rest = lanes_multiply_add(turns, lanes_splat(-0x1.4442d2p-24f), rest);
    lanes square = rest * rest;
    const float odd_terms[] = {1 / 362880.f, -1 / 5040.f, 1 / 120.f, -1 / 6.f};
    lanes odd = lanes_multiply_add(rest * square, POLYNOMIAL(square, odd_terms), rest);
    const float even_terms[] = {1 / 40320.f, -1 / 720.f, 1 / 24.f, -0.5f, 1};
    lanes even = POLYNOMIAL(square, even_terms);
    int_lanes quadrant = whole_bits(turns) + quarters;
    lanes size =
        lanes_select(lanes_less(lanes_zero(), lanes_from_bits((quadrant & 1) << 30)), even, odd);
    lanes result = lanes_from_bits(lanes_to_bits(size) ^ (-(quadrant >> 1 & 1) & ~0x7FFFFFFF));

    lane_mask is_far = lanes_less(lanes_splat(8192), lanes_abs(x));
#ifdef __OPENCL_VERSION__
    if (is_far)
        result = quarters ? cos(x) : sin(x);
#else
    for (unsigned far = lanes_bits(is_far); far; far &= far - 1) {
        int lane = __builtin_ctz(far);
        result[lane] = quarters ? cosf(x[lane]) : sinf(x[lane]);
    }
#endif
    return result;
}

NF_INLINE lanes lanes_exp2(lanes x)
{
    lanes held = lanes_min_number(lanes_max_number(x, lanes_splat(-160)), lanes_splat(160));
    lanes whole = lanes_round(held);
    const float terms[] = {1 / 5040.f, 1 / 720.f, 1 / 120.f, 1 / 24.f, 1 / 6.f, 0.5f, 1, 1};
    lanes power = POLYNOMIAL((held - whole) * 0.693147181f, terms);
    // Two factors, since one would leave the range of normal floats.
    int_lanes exponent = lanes_to_ints(whole), part = exponent >> 1;
    power = power * lanes_from_bits((part + 127) << 23) *
            lanes_from_bits((exponent - part + 127) << 23);
    return lanes_select(lanes_is_number(x), power, x);
}

NF_INLINE lanes lanes_log2(lanes x)
{
    lane_mask is_tiny = lanes_less(x, lanes_splat(0x1p-126f));
    int_lanes bits = lanes_to_bits(lanes_abs(lanes_select(is_tiny, x * 0x1p24f, x)));
    int_lanes shifted = bits - 0x3F3504F3; // The square root of a half.
    lanes mantissa = lanes_from_bits((shifted & 0x7FFFFF) + 0x3F3504F3);
    lanes exponent = lanes_from_ints(shifted >> 23) - 24 * lanes_truth(is_tiny);
    lanes ratio = (mantissa - 1) / (mantissa + 1);
    const float terms[] = {1 / 9.f, 1 / 7.f, 1 / 5.f, 1 / 3.f, 1};
    lanes series = POLYNOMIAL(ratio * ratio, terms);
    lanes result = lanes_multiply_add(ratio * 2.88539008f, series, exponent); // 2 / ln 2

    result = lanes_select(lanes_less(x, lanes_splat(INFINITY)), result, x);
    result = lanes_select(lanes_equal(x, lanes_zero()), lanes_splat(-INFINITY), result);
    return lanes_select(lanes_less(x, lanes_zero()), lanes_splat(NAN), result);
}

NF_INLINE lanes lanes_pow(lanes base, lanes exponent)
{
    lanes size = lanes_exp2(exponent * lanes_log2(lanes_abs(base)));
    size = lanes_select(lanes_equal(exponent, lanes_zero()), lanes_splat(1), size);
    lanes halved = exponent * 0.5f;
    lanes if_odd =
        lanes_select(lanes_equal(exponent, lanes_floor(exponent)), -size, lanes_splat(NAN));
    lanes if_negative = lanes_select(lanes_equal(halved, lanes_floor(halved)), size, if_odd);
    return lanes_select(lanes_less(base, lanes_zero()), if_negative, size);
}

/// Ignores the sign of a zero.
NF_INLINE lanes lanes_atan2(lanes y, lanes x)
{
    lane_mask is_steep = lanes_less(lanes_abs(x), lanes_abs(y));
    lanes rise = lanes_abs(lanes_select(is_steep, x, y)),
          run = lanes_abs(lanes_select(is_steep, y, x));
    lane_mask is_turned = lanes_less(run * 0.414213562f, rise); // Past pi / 8.
    lanes slope =
        lanes_select(is_turned, rise - run, rise) / lanes_select(is_turned, rise + run, run);
    slope = lanes_select(lanes_equal(rise + run, lanes_zero()), lanes_zero(), slope);
    const float terms[] = {-1 / 15.f, 1 / 13.f, -1 / 11.f, 1 / 9.f, -1 / 7.f, 1 / 5.f, -1 / 3.f, 1};
    lanes angle = slope * POLYNOMIAL(slope * slope, terms);
    angle = lanes_select(is_turned, angle + NF_PI_F / 4, angle);
    angle = lanes_select(is_steep, NF_PI_F / 2 - angle, angle);
    angle = lanes_select(lanes_less(x, lanes_zero()), NF_PI_F - angle, angle);
    return lanes_select(lanes_less(y, lanes_zero()), -angle, angle);
}

/// The other leg of a right triangle whose hypotenuse is 1.
NF_INLINE lanes lanes_other_leg(lanes a)
{
    return lanes_sqrt((1 - a) * (1 + a));
}

#endif
