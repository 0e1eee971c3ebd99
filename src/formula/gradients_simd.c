// The gradient evaluator: forward differentiation.
//
// Where a step has no derivative, it takes one side's (at a crease) or zero (at the tip of a square
// root), so that finite values have finite gradients.
#include "formula/evaluate.h"
#include "formula/step_value.h"

#include <float.h>

#define LOG_OF_2 0.693147181f

/// A row of values, then a row of slopes along each axis.
typedef struct dual_row {
    float parts[4][NF_ROW];
} dual_row;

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

/// Writes the slopes of a vector of results. A term that is not finite counts as zero: it comes
/// from a branch that was not taken, or from a point with no derivative.
NF_INLINE void apply_chain_rule(const partials *slopes, int operands, const dual_row *const in[3],
                                int i, dual_row *out)
{
    for (int part = 1; part < 4; part++) {
        lanes sum = lanes_zero();
        for (int k = 0; k < operands; k++) {
            lanes term = slopes->by[k] * lanes_load(in[k]->parts[part] + i);
            sum += lanes_select(lanes_less(lanes_abs(term), lanes_splat(FLT_MAX / 4)), term,
                                lanes_zero());
        }
        lanes_store(out->parts[part] + i, sum);
    }
}

NF_INLINE void run_step(nf_code code, int operands, const dual_row *const in[3], dual_row *out)
{
    for (int i = 0; i < NF_ROW; i += LANE_COUNT) {
        lanes a = lanes_load(in[0]->parts[0] + i), b = lanes_load(in[1]->parts[0] + i);
        lanes c = lanes_load(in[2]->parts[0] + i), value = step_value(code, a, b, c);
        partials slopes = step_partials(code, a, b, c, value);
        apply_chain_rule(&slopes, operands, in, i, out);
        lanes_store(out->parts[0] + i, value);
    }
}

static bool run_field(const nf_field *field, const dual_row *const in[3], dual_row *out,
                      nf_arena *scratch)
{
    float gradients[NF_ROW][3];
    nf_rows points[3] = {{in[0]->parts[0], 0, LANE_COUNT},
                         {in[1]->parts[0], 0, LANE_COUNT},
                         {in[2]->parts[0], 0, LANE_COUNT}};
    if (!NF_KERNEL(nf_sample_rows)(field, points, NF_ROW, out->parts[0], *gradients, scratch))
        return false;
    for (int i = 0; i < NF_ROW; i += LANE_COUNT) {
        float by_axis[3][LANE_COUNT];
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            for (int axis = 0; axis < 3; axis++)
                by_axis[axis][lane] = gradients[i + lane][axis];
        }
        partials slopes = {
            {lanes_load(by_axis[0]), lanes_load(by_axis[1]), lanes_load(by_axis[2])}};
        apply_chain_rule(&slopes, 3, in, i, out);
    }
    return true;
}

/// `constant` has slopes of zero already.
NF_INLINE const dual_row *fetch(const nf_tape *tape, const dual_row *registers, nf_operand operand,
                                dual_row *constant)
{
    if (operand >= 0)
        return &registers[tape->registers[operand]];
    for (int i = 0; i < NF_ROW; i += LANE_COUNT)
        lanes_store(constant->parts[0] + i, lanes_splat(tape->constants[operand]));
    return constant;
}

bool NF_KERNEL(nf_run_gradients)(const nf_tape *tape, const nf_rows points[3],
                                 float results[4][NF_ROW], nf_arena *scratch)
{
    dual_row *constants =
        nf_arena_take(scratch, 3 + (size_t)tape->register_count, sizeof *constants);
    if (!constants)
        return false;
    dual_row *registers = constants + 3;
    memset(constants, 0, (3 + NF_FIRST_STEP) * sizeof *constants);
    for (int axis = 0; axis < 3; axis++) {
        memcpy(registers[axis].parts[0], points[axis].values, sizeof *results);
        for (int i = 0; i < NF_ROW; i++)
            registers[axis].parts[1 + axis][i] = 1;
    }

    for (int i = NF_FIRST_STEP; i < tape->count; i++) {
        const nf_step *step = &tape->steps[i];
        const dual_row *in[3];
        for (int k = 0; k < 3; k++)
            in[k] = fetch(tape, registers, step->in[k], &constants[k]);
        dual_row *out = &registers[tape->registers[i]];
        switch (step->code) {
#define RUN(name, operands)                                                                        \
    case NF_##name:                                                                                \
        run_step(NF_##name, operands, in, out);                                                    \
        break;
            NF_ARITHMETIC_CODES(RUN)
        default:
            if (!run_field(tape->fields[step->field].field, in, out, scratch))
                return false;
        }
    }
    memcpy(results, fetch(tape, registers, tape->results[0], constants), sizeof(dual_row));
    return true;
}
