// Interval arithmetic: the range of each arithmetic step, with a box in each lane.
//
// A range holds what step_value computes, rounding and all. Rounding never reverses the order of
// two numbers, so the same operation at the ends of the operands' ranges is enough where it is
// rounded once. The others get some slack. Compiles as C and as OpenCL C.
#ifndef NF_FORMULA_STEP_RANGE_H
#define NF_FORMULA_STEP_RANGE_H

#include "formula/step_value.h"

typedef struct range {
    lanes low, high;
} range;

/// Doubts about a value, a bit for each lane: in the low half that it may be NaN, in which case its
/// range holds the numbers that it may be too, and in the high half that it may be infinite.
typedef uint32_t doubts;

enum { INFINITE_SHIFT = 16 };

typedef struct estimate {
    lanes low, high;
    doubts doubts;
} estimate;

NF_INLINE unsigned maybe_nan(estimate a)
{
    return a.doubts & NF_ALL_LANES;
}

NF_INLINE lanes magnitude(estimate a)
{
    return lanes_max(-a.low, a.high);
}

NF_INLINE estimate between(lanes low, lanes high)
{
    return (estimate){low, high, 0};
}

NF_INLINE estimate widen(estimate a, lanes slack)
{
    return (estimate){a.low - slack, a.high + slack, a.doubts};
}

NF_INLINE estimate widen_by_share(estimate a, float share)
{
    return (estimate){a.low - lanes_abs(a.low) * share, a.high + lanes_abs(a.high) * share + 1e-37f,
                      a.doubts};
}

/// Gives up on the lanes in `bits`.
NF_INLINE estimate unknown_in(unsigned bits, estimate a)
{
    return (estimate){lanes_select(lanes_mask(bits), lanes_splat(-INFINITY), a.low),
                      lanes_select(lanes_mask(bits), lanes_splat(INFINITY), a.high),
                      a.doubts | bits | bits << INFINITE_SHIFT};
}

NF_INLINE estimate range_of_constant(float value)
{
    estimate exact = between(lanes_splat(value), lanes_splat(value));
    if (__builtin_expect(isfinite(value), 1))
        return exact;
    exact.doubts = NF_ALL_LANES << INFINITE_SHIFT;
    return isnan(value) ? unknown_in(NF_ALL_LANES, exact) : exact;
}

/// Boxes get some thickness, or a coordinate could pass for a constant and lose its gradient.
NF_INLINE estimate range_of_coordinate(estimate along)
{
    return widen(along, magnitude(along) * 0x1p-21f + 1e-12f);
}

NF_INLINE unsigned unbounded(estimate a)
{
    return lanes_bits(lanes_less(a.high - a.low, lanes_splat(INFINITY))) ^ NF_ALL_LANES;
}

NF_INLINE lane_mask holds_zero(estimate a)
{
    return lanes_less_equal(a.low, lanes_zero()) & lanes_less_equal(lanes_zero(), a.high);
}

/// The lanes where it is surely `number`.
NF_INLINE unsigned is_exactly(estimate a, float number)
{
    lanes wanted = lanes_splat(number);
    return lanes_bits(lanes_equal(a.low, wanted) & lanes_equal(a.high, wanted)) & ~a.doubts;
}

NF_INLINE estimate range_negate(estimate a)
{
    return (estimate){-a.high, -a.low, a.doubts};
}

NF_INLINE estimate range_add(estimate a, estimate b)
{
    return between(a.low + b.low, a.high + b.high);
}

NF_INLINE estimate range_abs(estimate a)
{
    return between(lanes_max(lanes_max(a.low, -a.high), lanes_zero()), magnitude(a));
}

/// For a step that rises with each of its operands.
NF_INLINE estimate range_rising(nf_code code, estimate a, estimate b, estimate c)
{
    return between(step_value(code, a.low, b.low, c.low), step_value(code, a.high, b.high, c.high));
}

/// For a step that only rises or only falls with `a`, whatever `b` is, and the other way round.
NF_INLINE estimate range_corners(nf_code code, estimate a, estimate b, lanes c)
{
    lanes p = step_value(code, a.low, b.low, c), q = step_value(code, a.low, b.high, c);
    lanes r = step_value(code, a.high, b.low, c), s = step_value(code, a.high, b.high, c);
    return between(lanes_min(lanes_min(p, q), lanes_min(r, s)),
                   lanes_max(lanes_max(p, q), lanes_max(r, s)));
}

/// The part of `a` within a function's domain.
NF_INLINE estimate within(estimate a, float low, float high)
{
    lanes least = lanes_splat(low), most = lanes_splat(high);
    return (estimate){lanes_min(lanes_max(a.low, least), most),
                      lanes_min(lanes_max(a.high, least), most),
                      lanes_bits(lanes_less(a.low, least) | lanes_less(most, a.high))};
}

NF_INLINE estimate range_sqrt(estimate a)
{
    return (estimate){lanes_sqrt(lanes_max(a.low, lanes_zero())),
                      lanes_sqrt(lanes_max(a.high, lanes_zero())),
                      lanes_bits(lanes_less(a.low, lanes_zero()))};
}

static inline estimate range_arc(nf_code code, estimate a)
{
    estimate domain = within(a, -1, 1), ends = range_rising(code, domain, a, a);
    estimate result = {lanes_min(ends.low, ends.high), lanes_max(ends.low, ends.high),
                       domain.doubts};
    return widen(result, lanes_splat(1e-6f));
}

/// Whether an angle of `turns`, plus some whole number of them, may be within the range.
NF_INLINE lane_mask holds_phase(estimate a, float turns)
{
    estimate phase = between(a.low * (0.5f / NF_PI_F) - turns, a.high * (0.5f / NF_PI_F) - turns);
    phase = widen(phase, (magnitude(phase) + 1) * 5e-7f);
    return lanes_less_equal(phase.low, lanes_floor(phase.high));
}

static inline estimate range_sine(estimate a, int quarters)
{
    lanes first = lanes_sine(a.low, quarters), last = lanes_sine(a.high, quarters);
    float peak = quarters ? 0 : 0.25f, slack = 4e-7f;
    lanes low = lanes_select(holds_phase(a, peak + 0.5f), lanes_splat(-1), lanes_min(first, last));
    lanes high = lanes_select(holds_phase(a, peak), lanes_splat(1), lanes_max(first, last));
    return between(lanes_max(low - slack, lanes_splat(-1)),
                   lanes_min(high + slack, lanes_splat(1)));
}

static inline estimate range_atan2(estimate y, estimate x)
{
    estimate corners = range_corners(NF_ATAN2, y, x, lanes_zero());
    lane_mask wraps = holds_zero(y) & lanes_less_equal(x.low, lanes_zero());
    return widen(between(lanes_select(wraps, lanes_splat(-NF_PI_F), corners.low),
                         lanes_select(wraps, lanes_splat(NF_PI_F), corners.high)),
                 lanes_splat(1e-6f));
}

static inline estimate range_pow(estimate a, estimate b)
{
    // A negative base can give either sign, or NaN.
    estimate sizes = widen_by_share(range_corners(NF_POW, range_abs(a), b, lanes_zero()), 4e-5f);
    lane_mask is_negative = lanes_less(a.low, lanes_zero());
    return (estimate){lanes_select(is_negative, -sizes.high, sizes.low), sizes.high,
                      lanes_bits(is_negative)};
}

static inline estimate range_mod(estimate a, estimate b)
{
    estimate turns = range_corners(NF_DIVIDE, a, b, lanes_zero());
    lanes whole = lanes_floor(turns.low);
    lane_mask is_unbroken = lanes_equal(whole, lanes_floor(turns.high));
    estimate taken = range_corners(NF_MULTIPLY, b, between(whole, whole), lanes_zero());
    estimate all = widen(between(lanes_min(b.low, lanes_zero()), lanes_max(b.high, lanes_zero())),
                         (magnitude(a) + magnitude(b)) * 0x1p-21f);
    return unknown_in(lanes_bits(holds_zero(b)) | unbounded(turns),
                      between(lanes_select(is_unbroken, a.low - taken.high, all.low),
                              lanes_select(is_unbroken, a.high - taken.low, all.high)));
}

NF_INLINE estimate range_fract(estimate a)
{
    lanes whole = lanes_floor(a.low);
    lane_mask is_unbroken = lanes_equal(whole, lanes_floor(a.high));
    return between(lanes_select(is_unbroken, a.low - whole, lanes_zero()),
                   lanes_select(is_unbroken, a.high - whole, lanes_splat(1)));
}

static inline estimate range_mix(estimate a, estimate b, estimate t)
{
    estimate first = range_corners(NF_MIX, a, b, t.low), last = range_corners(NF_MIX, a, b, t.high);
    lanes slack = (magnitude(a) + magnitude(b)) * (magnitude(t) + 1) * 0x1p-21f;
    lane_mask is_fixed = lanes_equal(t.low, t.high);
    return widen(between(lanes_min(first.low, last.low), lanes_max(first.high, last.high)),
                 lanes_select(is_fixed, lanes_zero(), slack));
}

/// For steps of finite operands. The result's doubts are the step's own.
NF_INLINE estimate range_arithmetic(nf_code code, estimate a, estimate b, estimate c)
{
    estimate zero = between(lanes_zero(), lanes_zero());
    switch (code) {
        // clang-format off
    case NF_ABS:            return range_abs(a);
    case NF_SQUARE:         return range_rising(code, range_abs(a), b, c);
    case NF_SQRT:           return range_sqrt(a);
    case NF_FRACT:          return range_fract(a);
    case NF_EXP2:
    case NF_LOG2:           return widen_by_share(range_rising(code, a, b, c), 1e-6f);
    case NF_SIN:            return range_sine(a, 0);
    case NF_COS:            return range_sine(a, 1);
    case NF_ASIN:
    case NF_ACOS:           return range_arc(code, a);
    case NF_RANDOM:         return between(lanes_zero(), lanes_splat(1));
    case NF_SUBTRACT:       return range_add(a, range_negate(b));
    case NF_MULTIPLY:       return range_corners(code, a, b, c.low);
    case NF_MOD:            return range_mod(a, b);
    case NF_POW:            return range_pow(a, b);
    case NF_ATAN2:          return range_atan2(a, b);
    case NF_HASH:           return unknown_in(NF_ALL_LANES, zero);
    case NF_MIX:            return range_mix(a, b, c);
    case NF_SUM_ABS_ADD:    return range_add(range_abs(range_add(a, b)), c);
        // clang-format on
    case NF_DIVIDE:
        return unknown_in(lanes_bits(holds_zero(b)), range_corners(code, a, b, c.low));
    case NF_MULTIPLY_ADD:
        return between(range_corners(code, a, b, c.low).low,
                       range_corners(code, a, b, c.high).high);
    case NF_SUM_SQUARE_ADD:
        a = range_abs(range_add(a, b));
        return range_rising(NF_MULTIPLY_ADD, a, a, c);
    case NF_SQRT_ADD:
        a = range_sqrt(a);
        return (estimate){a.low + b.low, a.high + b.high, a.doubts};
    default:
        return range_rising(code, a, b, c);
    }
}

/// With a smoothing of `k`, unless that is NULL.
NF_INLINE estimate range_min(estimate a, estimate b, const estimate *k)
{
    estimate result = {lanes_min(a.low, b.low), lanes_min(a.high, b.high), 0};
    if (k) {
        result = between(smooth_min(a.low, b.low, k->high), smooth_min(a.high, b.high, k->low));
        result.low -= (lanes_abs(result.low) + magnitude(*k)) * 0x1p-21f;
        result.high += (lanes_abs(result.high) + magnitude(*k)) * 0x1p-21f;
    }
    if (__builtin_expect(a.doubts | b.doubts | (k ? k->doubts : 0), 0)) {
        // Where one operand is NaN, the result is the other.
        result.high =
            lanes_select(lanes_mask(maybe_nan(a)), lanes_max(result.high, b.high), result.high);
        result.high =
            lanes_select(lanes_mask(maybe_nan(b)), lanes_max(result.high, a.high), result.high);
        result.doubts = (maybe_nan(a) & maybe_nan(b)) | unbounded(result) << INFINITE_SHIFT;
        unsigned is_sound = lanes_bits(lanes_less_equal(result.low, result.high));
        unsigned lost = k ? k->doubts | k->doubts >> INFINITE_SHIFT : 0;
        result = unknown_in((~is_sound | lost) & NF_ALL_LANES, result);
    }
    return result;
}

/// Above this, an operand of a smooth minimum leaves the result above `ceiling`. The two operands
/// give just the ceiling where their heights u and v above it have sqrt(u) + sqrt(v) = sqrt(k).
NF_INLINE lanes smooth_ceiling(lanes ceiling, lanes other, lanes k, lanes slack)
{
    lanes height = lanes_min(lanes_ramp(other - ceiling - slack), k);
    return ceiling + (k + height - 2 * lanes_sqrt(k * height)) + slack;
}

/// The lanes where a condition surely holds. NaN counts as true.
NF_INLINE unsigned is_true(estimate condition)
{
    return lanes_bits(holds_zero(condition)) ^ NF_ALL_LANES;
}

NF_INLINE estimate range_select(estimate condition, estimate a, estimate b)
{
    unsigned only_a = is_true(condition), only_b = is_exactly(condition, 0);
    lanes low = lanes_select(lanes_mask(only_b), b.low, lanes_min(a.low, b.low));
    lanes high = lanes_select(lanes_mask(only_b), b.high, lanes_max(a.high, b.high));
    return (estimate){lanes_select(lanes_mask(only_a), a.low, low),
                      lanes_select(lanes_mask(only_a), a.high, high),
                      (a.doubts & ~(only_b | only_b << INFINITE_SHIFT)) |
                          (b.doubts & ~(only_a | only_a << INFINITE_SHIFT))};
}

NF_INLINE estimate range_compare(nf_code code, estimate a, estimate b)
{
    lanes is_sure = step_value(code, a.high, b.low, a.low);
    lanes is_possible = step_value(code, a.low, b.high, a.low);
    if (code == NF_EQUAL) {
        is_sure *= is_possible;
        is_possible =
            lanes_truth(lanes_less_equal(a.low, b.high) & lanes_less_equal(b.low, a.high));
    }
    return between(lanes_select(lanes_mask(maybe_nan(a) | maybe_nan(b)), lanes_zero(), is_sure),
                   is_possible);
}

/// Not for NF_REACH or NF_LIMIT, which need more than ranges.
NF_INLINE estimate step_range(nf_code code, estimate a, estimate b, estimate c)
{
    switch (code) {
    case NF_NEGATE:
        return range_negate(a);
    case NF_MIN:
        return range_min(a, b, NULL);
    case NF_MAX:
        return range_negate(range_min(range_negate(a), range_negate(b), NULL));
    case NF_SMOOTH_MIN:
        return range_min(a, b, &c);
    case NF_SELECT:
        return range_select(a, b, c);
    case NF_LESS:
    case NF_LESS_EQUAL:
    case NF_EQUAL:
        return range_compare(code, a, b);
    default:
        break;
    }
    if (code == NF_RAMP_SQUARE_ADD) // The ramp makes NaN a zero.
        a.low = lanes_select(lanes_mask(maybe_nan(a)), lanes_zero(), a.low);
    estimate result = range_arithmetic(code, a, b, c);
    doubts inherited = a.doubts | b.doubts | c.doubts;
    unsigned lost = unbounded(result) | inherited >> INFINITE_SHIFT;
    result.doubts |= inherited;
    return __builtin_expect(lost, 0) ? unknown_in(lost, result) : result;
}

/// The rounding that a function with a Lipschitz constant may show, as a share of its value and of
/// its point's coordinates.
#define LIMIT_SLACK 1e-4f

/// With the value at the box's centre.
typedef struct centred {
    estimate range;
    lanes centre;
} centred;

NF_INLINE lanes squared_reach(centred along)
{
    lanes furthest = lanes_max(along.range.high - along.centre, along.centre - along.range.low);
    return furthest * furthest;
}

/// For NF_REACH and NF_LIMIT.
NF_INLINE estimate range_from_centres(nf_code code, centred a, centred b, centred c)
{
    if (code == NF_REACH) {
        lanes reach = lanes_sqrt(squared_reach(a) + squared_reach(b) + squared_reach(c));
        lanes size = magnitude(a.range) + magnitude(b.range) + magnitude(c.range);
        return (estimate){lanes_zero(), reach * 1.01f + size * LIMIT_SLACK,
                          a.range.doubts | b.range.doubts | c.range.doubts};
    }
    estimate loose = a.range;
    estimate near = widen(between(a.centre, a.centre),
                          b.range.high * c.centre + lanes_abs(a.centre) * LIMIT_SLACK);
    unsigned failed = unbounded(near) | maybe_nan(b.range);
    return (estimate){
        lanes_select(lanes_mask(failed), loose.low, lanes_max(loose.low, near.low)),
        lanes_select(lanes_mask(failed), loose.high, lanes_min(loose.high, near.high)),
        loose.doubts & (failed | failed << INFINITE_SHIFT)};
}

#endif
