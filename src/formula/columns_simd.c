// A tape at columns of points. Batches are small and share no coordinates, so unlike
// nf_run_values this hoists nothing, and spends as little as it can on each step.
#include "formula/evaluate.h"
#include "formula/step_value.h"

enum {
    GROUP = 2 * LANE_COUNT, // The points of one turn of a step's loop.
    MOST_POINTS = 512,      // At a time.
    CACHED_FLOATS = 6144,   // Registers should stay in the first cache, where that is possible.
    B_IS_CONSTANT = 1,
    C_IS_CONSTANT = 2,
};

typedef struct machine {
    const float *constants;
    const int32_t *registers;
    float *memory;
    float *spare;  ///< Three more registers.
    size_t stride; ///< From register to register.
    size_t count;  ///< Of points: a multiple of GROUP.
} machine;

NF_INLINE float *register_of(const machine *state, nf_operand operand)
{
    return state->memory + (size_t)state->registers[operand] * state->stride;
}

/// A constant is spread over the spare register of its position.
NF_INLINE float *column_of(const machine *state, nf_operand operand, size_t position)
{
    if (__builtin_expect(operand >= 0, 1))
        return register_of(state, operand);
    float *column = state->spare + position * state->stride;
    for (size_t i = 0; i < state->count; i += LANE_COUNT)
        lanes_store(column + i, lanes_splat(state->constants[operand]));
    return column;
}

NF_INLINE void run_step(nf_code code, unsigned form, const machine *state, const nf_step *step,
                        float *out)
{
    const float *a = column_of(state, step->in[0], 0);
    const float *b = form & B_IS_CONSTANT ? NULL : register_of(state, step->in[1]);
    const float *c = form & C_IS_CONSTANT ? NULL : register_of(state, step->in[2]);
    lanes same_b = lanes_splat(form & B_IS_CONSTANT ? state->constants[step->in[1]] : 0);
    lanes same_c = lanes_splat(form & C_IS_CONSTANT ? state->constants[step->in[2]] : 0);
    size_t first = 0;
    do {
#pragma GCC unroll 2
        for (size_t i = first; i < first + GROUP; i += LANE_COUNT)
            lanes_store(out + i, step_value(code, lanes_load(a + i),
                                            form & B_IS_CONSTANT ? same_b : lanes_load(b + i),
                                            form & C_IS_CONSTANT ? same_c : lanes_load(c + i)));
        first += GROUP;
    } while (first < state->count);
}

// Operands that a code does not use are constants.
#define RUN_FORM(name, form)                                                                       \
    case NF_##name * 4 + (form):                                                                   \
        run_step(NF_##name, form, &state, step, out);                                              \
        break;
#define RUN_1(name) RUN_FORM(name, B_IS_CONSTANT | C_IS_CONSTANT)
#define RUN_2(name) RUN_1(name) RUN_FORM(name, C_IS_CONSTANT)
#define RUN_3(name) RUN_2(name) RUN_FORM(name, B_IS_CONSTANT) RUN_FORM(name, 0)
#define RUN(name, operands) RUN_##operands(name)

static bool read_field(const nf_field *field, const nf_columns *points, nf_arena *scratch)
{
    if (field->methods->sample_columns)
        return nf_field_sample_columns(field, points, scratch);
    nf_rows rows[3];
    for (int axis = 0; axis < 3; axis++)
        rows[axis] = (nf_rows){points->at[axis], NF_ROW, LANE_COUNT};
    return NF_KERNEL(nf_sample_rows)(field, rows, (size_t)points->count, points->values, NULL,
                                     scratch);
}

static bool run_tape(const nf_tape *tape, const machine *given, nf_arena *scratch)
{
    const machine state = *given; // A copy, which the compiler can keep in registers.
    const nf_step *step = tape->steps + NF_FIRST_STEP;
    for (int i = NF_FIRST_STEP, count = tape->count; i < count; i++, step++) {
        float *out = register_of(&state, i);
        switch (step->code * 4 + (step->in[1] < 0) * B_IS_CONSTANT +
                (step->in[2] < 0) * C_IS_CONSTANT) {
            NF_ARITHMETIC_CODES(RUN)
        default: { // NF_FIELD, which has steps.
            nf_columns points = {.values = out, .count = (int)state.count};
            for (size_t axis = 0; axis < 3; axis++)
                points.at[axis] = column_of(&state, step->in[axis], axis);
            if (!read_field(tape->fields[step->field].field, &points, scratch))
                return false;
        }
        }
    }
    return true;
}

bool NF_KERNEL(nf_tape_columns)(const nf_banded_tape *source, const nf_columns *points,
                                nf_arena *scratch)
{
    nf_tape tape = source->tape;
    if (!tape.registers && !nf_tape_allocate(&tape, scratch))
        return false;
    size_t all = nf_groups((size_t)points->count, GROUP) * GROUP, most = MOST_POINTS;
    while (most > NF_COLUMN_ROW && most * (size_t)tape.register_count > CACHED_FLOATS)
        most /= 2;
    // The extra vector keeps the registers out of one cache set.
    machine state = {tape.constants, tape.registers, .stride = nf_min_size(all, most) + LANE_COUNT};
    state.memory =
        nf_arena_take(scratch, ((size_t)tape.register_count + 3) * state.stride, sizeof(float));
    if (!state.memory)
        return false;
    state.spare = state.memory + (size_t)tape.register_count * state.stride;
    lanes band = lanes_splat(source->band);
    for (size_t first = 0; first < all; first += most) {
        state.count = nf_min_size(most, all - first);
        for (size_t i = 0; i < state.count; i += LANE_COUNT) {
            for (size_t axis = 0; axis < 3; axis++)
                lanes_store(state.memory + axis * state.stride + i,
                            lanes_load(points->at[axis] + first + i));
        }
        if (!run_tape(&tape, &state, scratch))
            return false;
        const float *results = column_of(&state, tape.results[0], 0);
        for (size_t i = 0; i < state.count; i += LANE_COUNT)
            lanes_store(points->values + first + i, clamp_to_band(lanes_load(results + i), band));
    }
    return true;
}
