// The value evaluator.
#include "formula/evaluate.h"
#include "formula/step_value.h"

typedef struct machine {
    const nf_tape *tape;
    int rows;
    float *memory;
    size_t register_floats;
    nf_rows *contents; ///< Of each register.
    lanes constants[3];
} machine;

NF_INLINE nf_rows constant_rows(lanes *room, float value)
{
    *room = lanes_splat(value);
    return (nf_rows){(const float *)room, 0, 0};
}

NF_INLINE nf_rows fetch(machine *state, nf_operand operand, int position)
{
    if (operand < 0)
        return constant_rows(&state->constants[position], state->tape->constants[operand]);
    return state->contents[state->tape->registers[operand]];
}

/// Operands whose bit is set in `uniform` are in `value`, and stay in the processor's registers.
NF_INLINE lanes compute(nf_code code, int operands, unsigned uniform, const nf_rows in[3],
                        lanes value[3], size_t vector)
{
#pragma GCC unroll 3
    for (int k = 0; k < operands; k++) {
        if (!(uniform >> k & 1))
            value[k] = lanes_load(nf_rows_vector(in[k], 0, vector));
    }
    return step_value(code, value[0], value[1], value[2]);
}

/// A result may replace an operand that has fewer rows or vectors than it. So what all rows share
/// is in the first, which is written last, and what a row's vectors share is in the last of them.
NF_INLINE nf_rows run_rows(nf_code code, int operands, unsigned uniform, machine *state,
                           const nf_step *step, float *out)
{
    nf_rows in[3] = {{0}};
    lanes value[3] = {{0}};
#pragma GCC unroll 3
    for (int k = 0; k < operands; k++) {
        if (uniform >> k & 1)
            value[k] = lanes_splat(state->tape->constants[step->in[k]]);
        else
            in[k] = fetch(state, step->in[k], k);
    }
    nf_rows result = {out, in[0].stride | in[1].stride | in[2].stride,
                      in[0].step | in[1].step | in[2].step};
    size_t last = result.stride ? (size_t)state->rows - 1 : 0;
    for (size_t row = last + 1; row-- > 0;) {
        nf_rows own[3];
#pragma GCC unroll 3
        for (int k = 0; k < operands; k++)
            own[k] =
                (nf_rows){uniform >> k & 1 ? NULL : nf_rows_vector(in[k], row, 0), 0, in[k].step};
        float *to = out + row * NF_ROW;
        if (result.step) {
#pragma GCC unroll 3
            for (size_t i = 0; i < NF_ROW_VECTORS - 1; i++)
                lanes_store(to + i * LANE_COUNT, compute(code, operands, uniform, own, value, i));
        }
        lanes_store(to + NF_ROW - LANE_COUNT,
                    compute(code, operands, uniform, own, value, NF_ROW_VECTORS - 1));
    }
    result.values += result.step ? 0 : NF_ROW - LANE_COUNT;
    return result;
}

NF_INLINE nf_rows run_step(nf_code code, int operands, machine *state, const nf_step *step,
                           float *out)
{
    // The operand that is most often a constant gets a loop of its own.
    if (code == NF_SMOOTH_MIN && step->in[2] < 0)
        return run_rows(code, operands, 4, state, step, out);
    bool is_quick = code == NF_ADD || code == NF_MULTIPLY || code >= NF_MULTIPLY_ADD;
    if (is_quick && step->in[1] < 0)
        return run_rows(code, operands, 2, state, step, out);
    return run_rows(code, operands, 0, state, step, out);
}

/// Writes whole vectors of points, and says whether the first `count` are all in range.
static bool copy_points(const nf_rows rows[3], size_t count, nf_point *points)
{
    bool in_range = true;
    for (size_t i = 0; i < count; i += LANE_COUNT) {
        float at[3][LANE_COUNT];
        unsigned bits = NF_ALL_LANES;
        for (int axis = 0; axis < 3; axis++) {
            lanes along = lanes_load(nf_rows_at(rows[axis], i));
            // A float of the limit itself may round up, and so is left to the slow way.
            bits &= lanes_bits(lanes_less(lanes_abs(along), lanes_splat((float)NF_MAX_COORDINATE)));
            lanes_store(at[axis], along);
        }
        in_range &= (~bits & lanes_first_bits(count - i)) == 0;
        for (size_t lane = 0; lane < LANE_COUNT; lane++)
            points[i + lane] = (nf_point){{at[0][lane], at[1][lane], at[2][lane]}};
    }
    return in_range;
}

/// Samples the points that are in range, and reorders `points` to do so.
static bool sample_some(const nf_field *field, nf_point *points, nf_batch all, nf_arena *scratch)
{
    uint32_t *places = nf_arena_take(scratch, all.count, sizeof *places);
    float *found = nf_arena_take(scratch, all.count, 4 * sizeof *found);
    if (!places || !found)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        points[kept] = points[i];
        places[kept] = (uint32_t)i;
        kept += nf_point_in_range(points[kept]);
        all.distances[i] = NAN;
    }
    nf_batch batch = {points, kept, found, all.gradients ? found + all.count : NULL};
    if (kept > 0 && !nf_field_sample(field, batch, scratch))
        return false;
    if (all.gradients)
        memset(all.gradients, 0, 3 * all.count * sizeof *all.gradients);
    for (size_t i = 0; i < kept; i++) {
        all.distances[places[i]] = found[i];
        if (all.gradients)
            memcpy(all.gradients + 3 * places[i], batch.gradients + 3 * i, 3 * sizeof(float));
    }
    return true;
}

bool NF_KERNEL(nf_sample_rows)(const nf_field *field, const nf_rows points[3], size_t count,
                               float *distances, float *gradients, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    nf_point *copies = nf_arena_take(scratch, count + LANE_COUNT, sizeof *copies);
    nf_batch batch = {.points = copies, .count = count};
    batch.distances = distances;
    batch.gradients = gradients;
    bool done =
        copies && (copy_points(points, count, copies) ? nf_field_sample(field, batch, scratch)
                                                      : sample_some(field, copies, batch, scratch));
    scratch->top = mark;
    return done;
}

/// Where the rows are all alike, as they are across an extrusion, only one is read.
static bool run_field(machine *state, const nf_run *run, const nf_step *step, float *out,
                      nf_rows *result, nf_arena *scratch)
{
    nf_rows points[3];
    for (int axis = 0; axis < 3; axis++)
        points[axis] = fetch(state, step->in[axis], axis);
    result->stride = points[0].stride | points[1].stride | points[2].stride;
    size_t all = result->stride ? (size_t)run->rows * NF_ROW : NF_ROW;
    size_t count = nf_min_size(all, (size_t)(run->rows * NF_ROW - run->spare));
    if (!NF_KERNEL(nf_sample_rows)(state->tape->fields[step->field].field, points, count, out, NULL,
                                   scratch))
        return false;
    memset(out + count, 0, (all - count) * sizeof *out);
    return true;
}

bool NF_KERNEL(nf_run_values)(const nf_tape *tape, const nf_run *run, nf_rows results[3],
                              nf_arena *scratch)
{
    machine state;
    const nf_tape own_tape = *tape; // A copy, which the compiler can keep in registers.
    state.tape = tape = &own_tape;
    state.rows = run->rows;
    // The extra row keeps the first rows of the registers out of one cache set.
    state.register_floats = (size_t)(run->rows | 1) * NF_ROW;
    size_t floats = (size_t)tape->register_count * state.register_floats;
    state.memory = nf_arena_take(
        scratch, floats * sizeof(float) + (size_t)tape->register_count * sizeof(nf_rows), 1);
    if (!state.memory)
        return false;
    state.contents = (nf_rows *)(state.memory + floats);
    memcpy(state.contents, run->points, sizeof run->points);

    for (int i = NF_FIRST_STEP; i < tape->count; i++) {
        const nf_step *step = &tape->steps[i];
        int32_t own = tape->registers[i];
        float *out = state.memory + (size_t)own * state.register_floats;
        nf_rows result = {out, NF_ROW, LANE_COUNT};
        switch (step->code) {
#define RUN(name, operands)                                                                        \
    case NF_##name:                                                                                \
        result = run_step(NF_##name, operands, &state, step, out);                                 \
        break;
            NF_ARITHMETIC_CODES(RUN)
        default:
            if (!run_field(&state, run, step, out, &result, scratch))
                return false;
        }
        state.contents[own] = result;
    }

    if (run->contents)
        memcpy(run->contents, state.contents, (size_t)tape->register_count * sizeof(nf_rows));

    // The memory of the first registers is unused, since the points lie elsewhere.
    for (int i = 0; i < tape->result_count; i++) {
        nf_operand result = tape->results[i];
        results[i] = result >= 0
                         ? state.contents[tape->registers[result]]
                         : constant_rows((lanes *)state.memory + i, tape->constants[result]);
    }
    return true;
}
