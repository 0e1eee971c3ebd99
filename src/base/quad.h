// `quad`: four floats whatever the instruction set, for work on one small thing at a time.
#ifndef NF_BASE_QUAD_H
#define NF_BASE_QUAD_H

#include "base/lanes.h"

typedef float quad __attribute__((vector_size(16)));
typedef int32_t int_quad __attribute__((vector_size(16)));

NF_INLINE quad quad_splat(float value)
{
    return value - (quad){0};
}

NF_INLINE quad quad_min(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return vminq_f32(a, b);
#endif
}

NF_INLINE quad quad_max(quad a, quad b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return vmaxq_f32(a, b);
#endif
}

NF_INLINE quad quad_abs(quad a)
{
    return (quad)((int_quad)a & INT32_MAX);
}

/// `a` where a comparison holds, and else 0.
NF_INLINE quad quad_where(int_quad holds, quad a)
{
    return (quad)((int_quad)a & holds);
}

/// The median of the first three, in all four.
NF_INLINE quad quad_median(quad a)
{
    quad x = quad_splat(a[0]), y = quad_splat(a[1]);
    return quad_max(quad_min(x, y), quad_min(quad_max(x, y), quad_splat(a[2])));
}

#endif
