// `lanes`: as many floats as the instruction set handles at once. Arithmetic uses C's operators.
//
// Every back end defines LANE_COUNT, the types `lanes` and `lane_mask` (combined with & and |),
// and these, lane by lane. No argument may be NaN.
//
//   lanes_splat(f)            f in every lane
//   lanes_min, lanes_max, lanes_abs, lanes_sqrt
//   lanes_positive(a)         max(a, 0)
//   lanes_min_size(a, b)      min(a, b), where neither is negative
//   lanes_with_sign(a, b)     a, which is not negative, with the sign of b
//   lanes_less(a, b)          a < b, as a mask
//   lanes_select(mask, a, b)  mask ? a : b
//   lanes_to_ints, lanes_from_ints   the first rounds towards zero
//   lanes_to_bits, lanes_from_bits   these keep the bits
//
// That much also compiles as OpenCL C, with one lane. lanes_cpu.h adds memory access and
// operations across lanes.
#ifndef NF_BASE_LANES_H
#define NF_BASE_LANES_H

#define NF_INLINE static inline __attribute__((always_inline))

#ifdef __OPENCL_VERSION__
#include "base/lanes_opencl.h"
#else
#include "base/lanes_cpu.h"
#endif

/// A vector in space for each lane.
typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

NF_INLINE lanes3 lanes3_make(lanes x, lanes y, lanes z)
{
    lanes3 result = {x, y, z};
    return result;
}

NF_INLINE lanes3 lanes3_splat(float x, float y, float z)
{
    return lanes3_make(lanes_splat(x), lanes_splat(y), lanes_splat(z));
}

NF_INLINE lanes3 lanes3_add(lanes3 a, lanes3 b)
{
    return lanes3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

NF_INLINE lanes3 lanes3_subtract(lanes3 a, lanes3 b)
{
    return lanes3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

NF_INLINE lanes3 lanes3_scale(lanes3 a, lanes factor)
{
    return lanes3_make(a.x * factor, a.y * factor, a.z * factor);
}

NF_INLINE lanes lanes3_dot(lanes3 a, lanes3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

NF_INLINE lanes3 lanes3_cross(lanes3 a, lanes3 b)
{
    return lanes3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

NF_INLINE lanes3 lanes3_min(lanes3 a, lanes3 b)
{
    return lanes3_make(lanes_min(a.x, b.x), lanes_min(a.y, b.y), lanes_min(a.z, b.z));
}

NF_INLINE lanes3 lanes3_max(lanes3 a, lanes3 b)
{
    return lanes3_make(lanes_max(a.x, b.x), lanes_max(a.y, b.y), lanes_max(a.z, b.z));
}

NF_INLINE lanes3 lanes3_select(lane_mask mask, lanes3 a, lanes3 b)
{
    return lanes3_make(lanes_select(mask, a.x, b.x), lanes_select(mask, a.y, b.y),
                       lanes_select(mask, a.z, b.z));
}

#ifndef __OPENCL_VERSION__
NF_INLINE void lanes3_store_apart(float *x, float *y, float *z, lanes3 vector)
{
    lanes_store(x, vector.x);
    lanes_store(y, vector.y);
    lanes_store(z, vector.z);
}

/// From and to three arrays, of x, y and z, at index `first`. Macros, to suit rows of any length.
#define lanes3_load(rows, first)                                                                   \
    lanes3_make(lanes_load((rows)[0] + (first)), lanes_load((rows)[1] + (first)),                  \
                lanes_load((rows)[2] + (first)))
#define lanes3_store(rows, first, vector)                                                          \
    lanes3_store_apart((rows)[0] + (first), (rows)[1] + (first), (rows)[2] + (first), vector)
#endif

#endif
