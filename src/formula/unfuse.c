// Taking a tape's fused steps apart again.
#include "formula/chain.h"

/// The most steps that one fused step stands for.
enum { MOST_PARTS = 3 };

typedef struct unfusing {
    nf_step *steps;
    int count;
} unfusing;

static nf_operand add_step(unfusing *work, nf_code code, nf_operand a, nf_operand b)
{
    work->steps[work->count] = (nf_step){.code = (uint8_t)code, .in = {a, b, NF_ZERO_CONSTANT}};
    return work->count++;
}

static nf_operand add_sum(unfusing *work, nf_operand a, nf_operand b)
{
    return b == NF_ZERO_CONSTANT ? a : add_step(work, NF_ADD, a, b);
}

static nf_operand add_parts(unfusing *work, nf_step step)
{
    const nf_operand zero = NF_ZERO_CONSTANT, a = step.in[0], b = step.in[1], c = step.in[2];
    switch (step.code) {
    case NF_MULTIPLY_ADD:
        return add_sum(work, add_step(work, NF_MULTIPLY, a, b), c);
    case NF_SUM_SQUARE_ADD:
        return add_sum(work, add_step(work, NF_SQUARE, add_sum(work, a, b), zero), c);
    case NF_SUM_ABS_ADD:
        return add_sum(work, add_step(work, NF_ABS, add_sum(work, a, b), zero), c);
    case NF_RAMP_SQUARE_ADD:
        return add_sum(work, add_step(work, NF_SQUARE, add_step(work, NF_MAX, a, zero), zero), b);
    case NF_SQRT_ADD:
        return add_sum(work, add_step(work, NF_SQRT, a, zero), b);
    default:
        work->steps[work->count] = step;
        return work->count++;
    }
}

bool nf_tape_unfuse(nf_tape *tape, nf_arena *store)
{
    size_t count = (size_t)tape->count;
    unfusing work = {nf_arena_take(store, count, MOST_PARTS * sizeof(nf_step)), NF_FIRST_STEP};
    nf_operand *places = nf_arena_take(store, count, sizeof *places);
    if (!work.steps || !places)
        return false;
    for (int i = 0; i < tape->count; i++) {
        nf_step step = tape->steps[i];
        for (int k = 0; k < 3; k++)
            step.in[k] = step.in[k] < NF_FIRST_STEP ? step.in[k] : places[step.in[k]];
        places[i] = i < NF_FIRST_STEP ? i : add_parts(&work, step);
    }
    for (int i = 0; i < tape->result_count; i++)
        tape->results[i] = tape->results[i] < 0 ? tape->results[i] : places[tape->results[i]];
    tape->steps = work.steps;
    tape->count = work.count;
    tape->registers = NULL;
    return true;
}
