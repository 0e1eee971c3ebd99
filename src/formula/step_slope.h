// The derivatives of each arithmetic step, over lanes. Compiles as C and as OpenCL C.
//
// Where a step has no derivative, it takes one side's (at a crease) or zero (at the tip of a square
// root), so that finite values have finite gradients.
#ifndef NF_FORMULA_STEP_SLOPE_H
#define NF_FORMULA_STEP_SLOPE_H

#include "formula/step_value.h"

#ifndef __OPENCL_VERSION__
#include <float.h>
#endif

#define LOG_OF_2 0.693147181f

/// The derivatives of a step by its three operands.
typedef struct partials {
    lanes by[3];
} partials;

NF_INLINE partials either(lane_mask is_first)
{
    return (partials){{lanes_truth(is_first), 1 - lanes_truth(is_first)}};
}

NF_INLINE partials swapped(partials pair)
{
    return (partials){{pair.by[1], pair.by[0]}};
}

NF_INLINE lanes sign_of(lanes a)
{
    return lanes_select(lanes_less(a, lanes_zero()), lanes_splat(-1), lanes_splat(1));
}

/// Zero where the divisor is.
NF_INLINE lanes over(lanes a, lanes divisor)
{
    return lanes_select(lanes_equal(divisor, lanes_zero()), lanes_zero(), a / divisor);
}

static inline partials smooth_min_partials(lanes a, lanes b, lanes k)
{
    lanes share = 2 * smooth_overlap(a, b, k) * smooth_scale(k); // The greater operand's.
    lanes by_a = lanes_select(lanes_equal(a, lanes_min_number(a, b)), 1 - share, share);
    return (partials){{by_a, 1 - by_a, share * (share - 1)}};
}

NF_INLINE partials step_partials(nf_code code, lanes a, lanes b, lanes c, lanes value)
{
    lanes zero = lanes_zero(), one = lanes_splat(1);
    switch (code) {
        // clang-format off
    case NF_NEGATE:          return (partials){{-one}};
    case NF_ABS:             return (partials){{sign_of(a)}};
    case NF_SQUARE:          return (partials){{2 * a}};
    case NF_SQRT:            return (partials){{over(one / 2, value)}};
    case NF_FRACT:
    case NF_LIMIT:           return (partials){{one}};
    case NF_EXP2:            return (partials){{value * LOG_OF_2}};
    case NF_LOG2:            return (partials){{over(one / LOG_OF_2, a)}};
    case NF_SIN:             return (partials){{lanes_sine(a, 1)}};
    case NF_COS:             return (partials){{-lanes_sine(a, 0)}};
    case NF_ASIN:            return (partials){{over(one, lanes_other_leg(a))}};
    case NF_ACOS:            return (partials){{over(-one, lanes_other_leg(a))}};
    case NF_ADD:             return (partials){{one, one}};
    case NF_SUBTRACT:        return (partials){{one, -one}};
    case NF_MULTIPLY:        return (partials){{b, a}};
    case NF_DIVIDE:          return (partials){{1 / b, -value / b}};
    // On a tie these take different operands, so that sorting a pair keeps both gradients.
    case NF_MIN:             return either(lanes_equal(value, a));
    case NF_MAX:             return swapped(either(lanes_equal(value, b)));
    case NF_MOD:             return (partials){{one, -lanes_floor(a / b)}};
    case NF_ATAN2:           return (partials){{over(b, a * a + b * b), over(-a, a * a + b * b)}};
    case NF_MIX:             return (partials){{1 - c, c, b - a}};
    case NF_SMOOTH_MIN:      return smooth_min_partials(a, b, c);
    case NF_MULTIPLY_ADD:    return (partials){{b, a, one}};
    case NF_SUM_SQUARE_ADD:  return (partials){{2 * (a + b), 2 * (a + b), one}};
    case NF_SUM_ABS_ADD:     return (partials){{sign_of(a + b), sign_of(a + b), one}};
    case NF_RAMP_SQUARE_ADD: return (partials){{2 * lanes_ramp(a), one}};
    case NF_SQRT_ADD:        return (partials){{over(one / 2, lanes_sqrt(a)), one}};
        // clang-format on
    case NF_POW:
        return (partials){{lanes_select(lanes_equal(b, one), one, over(b * value, a)),
                           value * lanes_log2(a) * LOG_OF_2}};
    case NF_SELECT:
        value = lanes_truth(lanes_equal(a, zero));
        return (partials){{zero, 1 - value, value}};
    default:
        return (partials){{zero}};
    }
}

/// A term of the chain rule. One that is not finite counts as zero: it comes from a branch that was
/// not taken, or from a point with no derivative.
NF_INLINE lanes chain_term(lanes partial, lanes slope)
{
    lanes term = partial * slope;
    return lanes_select(lanes_less(lanes_abs(term), lanes_splat(FLT_MAX / 4)), term, lanes_zero());
}

#endif
