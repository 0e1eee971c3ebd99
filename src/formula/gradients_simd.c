// The gradient evaluator: forward differentiation.
#include "formula/evaluate.h"
#include "formula/step_slope.h"

/// A row of values, then a row of slopes along each axis.
typedef struct dual_row {
    float parts[4][NF_ROW];
} dual_row;

/// Writes the slopes of a vector of results.
NF_INLINE void apply_chain_rule(const partials *slopes, int operands, const dual_row *const in[3],
                                int i, dual_row *out)
{
    for (int part = 1; part < 4; part++) {
        lanes sum = lanes_zero();
        for (int k = 0; k < operands; k++)
            sum += chain_term(slopes->by[k], lanes_load(in[k]->parts[part] + i));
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
