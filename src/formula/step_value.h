// The value of each arithmetic step, over lanes. Compiles as C and as OpenCL C.
#ifndef NF_FORMULA_STEP_VALUE_H
#define NF_FORMULA_STEP_VALUE_H

#include "formula/elementary.h"
#include "formula/step.h"

/// Hashes the bits of `a` plus `added`. Both zeros hash alike, since folding does not keep signs.
NF_INLINE int_lanes hash_lanes(lanes a, int_lanes added)
{
    int_lanes bits = lanes_to_bits(lanes_select(lanes_equal(a, lanes_zero()), lanes_zero(), a));
#ifdef __OPENCL_VERSION__
    return as_int(nf_pcg_hash(as_uint(bits) + as_uint(added)));
#else
    for (int lane = 0; lane < LANE_COUNT; lane++)
        bits[lane] = (int32_t)nf_pcg_hash((uint32_t)bits[lane] + (uint32_t)added[lane]);
    return bits;
#endif
}

NF_INLINE lanes smooth_overlap(lanes a, lanes b, lanes k)
{
    return lanes_ramp(k - lanes_abs(a - b));
}

/// 1 / (4 k), kept finite where k is too small to smooth anything.
NF_INLINE lanes smooth_scale(lanes k)
{
    return 0.25f / lanes_max_number(k, lanes_splat(1e-30f));
}

NF_INLINE lanes smooth_min(lanes a, lanes b, lanes k)
{
    lanes overlap = smooth_overlap(a, b, k);
    return lanes_multiply_add(-overlap, overlap * smooth_scale(k), lanes_min_number(a, b));
}

NF_INLINE lanes step_value(nf_code code, lanes a, lanes b, lanes c)
{
    switch (code) {
        // clang-format off
    case NF_NEGATE:          return -a;
    case NF_ABS:             return lanes_abs(a);
    case NF_SQUARE:          return a * a;
    case NF_SQRT:            return lanes_sqrt(a);
    case NF_FLOOR:           return lanes_floor(a);
    case NF_ROUND_EVEN:      return lanes_round(a);
    case NF_FRACT:           return a - lanes_floor(a);
    case NF_EXP2:            return lanes_exp2(a);
    case NF_LOG2:            return lanes_log2(a);
    case NF_SIN:             return lanes_sine(a, 0);
    case NF_COS:             return lanes_sine(a, 1);
    case NF_ASIN:            return lanes_atan2(a, lanes_other_leg(a));
    case NF_ACOS:            return lanes_atan2(lanes_other_leg(a), a);
    case NF_ADD:             return a + b;
    case NF_SUBTRACT:        return a - b;
    case NF_MULTIPLY:        return a * b;
    case NF_DIVIDE:          return a / b;
    case NF_MIN:             return lanes_min_number(a, b);
    case NF_MAX:             return lanes_max_number(a, b);
    case NF_MOD:             return a - b * lanes_floor(a / b);
    case NF_POW:             return lanes_pow(a, b);
    case NF_ATAN2:           return lanes_atan2(a, b);
    case NF_LESS:            return lanes_truth(lanes_less(a, b));
    case NF_LESS_EQUAL:      return lanes_truth(lanes_less_equal(a, b));
    case NF_EQUAL:           return lanes_truth(lanes_equal(a, b));
    case NF_HASH:            return lanes_from_bits(hash_lanes(a, hash_lanes(b, (int_lanes){0})));
    case NF_SELECT:          return lanes_select(lanes_equal(a, lanes_zero()), c, b);
    case NF_MIX:             return lanes_multiply_add(b, c, a * (1 - c));
    case NF_SMOOTH_MIN:      return smooth_min(a, b, c);
    case NF_LIMIT:           return a;
    case NF_MULTIPLY_ADD:    return lanes_multiply_add(a, b, c);
    case NF_SUM_SQUARE_ADD:  return lanes_multiply_add(a + b, a + b, c);
    case NF_SUM_ABS_ADD:     return lanes_abs(a + b) + c;
    case NF_RAMP_SQUARE_ADD: return lanes_multiply_add(lanes_ramp(a), lanes_ramp(a), b);
    case NF_SQRT_ADD:        return lanes_sqrt(a) + b;
        // clang-format on
    case NF_RANDOM:
        return lanes_from_ints(hash_lanes(a, (int_lanes){0}) >> 9 & 0x7FFFFF) * 0x1p-23f;
    default:
        return lanes_zero();
    }
}

#endif
