// Pruning: a tape for each box of a survey, without the steps that cannot matter there.
//
// Going backwards, each step learns the window in which its users need its exact value. Outside
// the window any value on the same side will do. The result's window is the band; a minimum lowers
// the ceiling to its own upper bound, and drops an operand that is wholly above the ceiling. A
// union of many shapes thus drops every shape that some other one beats, whatever their order, and
// a band of almost nothing leaves only what decides the sign.
#include "formula/survey.h"

/// In a step's `wanted` bits, the low half has the lanes that need its value whatever it is, and
/// the high half those that have set a window.
enum { WINDOW_SHIFT = 16 };

/// The lanes in which a step is the same as each of its operands.
typedef struct picks {
    unsigned in[3];
} picks;

typedef struct pruner {
    nf_survey *survey;
    const nf_step *steps;
    uint32_t *wanted;
} pruner;

NF_INLINE range everything(void)
{
    return (range){lanes_splat(-INFINITY), lanes_splat(INFINITY)};
}

NF_INLINE void want(const pruner *work, nf_operand operand, unsigned bits)
{
    if (operand >= NF_FIRST_STEP)
        work->wanted[operand] |= bits;
}

NF_INLINE void want_within(const pruner *work, nf_operand operand, unsigned bits, range window)
{
    if (operand < NF_FIRST_STEP || bits == 0)
        return;
    unsigned earlier = work->wanted[operand] >> WINDOW_SHIFT;
    range *own = &work->survey->notes[operand].window;
    if (earlier) {
        lane_mask both = lanes_mask(earlier & bits), mine = lanes_mask(bits);
        window.low = lanes_select(both, lanes_min(window.low, own->low), window.low);
        window.high = lanes_select(both, lanes_max(window.high, own->high), window.high);
        window = (range){lanes_select(mine, window.low, own->low),
                         lanes_select(mine, window.high, own->high)};
    }
    *own = window;
    work->wanted[operand] |= bits << WINDOW_SHIFT;
}

NF_INLINE range window_of(const pruner *work, int index)
{
    uint32_t wanted = work->wanted[index];
    unsigned bits = wanted >> WINDOW_SHIFT & ~wanted;
    range all = everything();
    if (bits == 0)
        return all;
    const range *own = &work->survey->notes[index].window;
    return (range){lanes_select(lanes_mask(bits), own->low, all.low),
                   lanes_select(lanes_mask(bits), own->high, all.high)};
}

/// Settles on one operand for each lane that could take any.
NF_INLINE picks settle(const pruner *work, unsigned live, unsigned a, unsigned b, unsigned c)
{
    if (work->survey->pruning == NF_PRUNE_TOGETHER) {
        a = live & ~a ? 0 : live;
        b = live & ~b ? 0 : live;
        c = live & ~c ? 0 : live;
    }
    return (picks){{live & a, live & b & ~a, live & c & ~a & ~b}};
}

NF_INLINE range mirror(range a)
{
    return (range){-a.high, -a.low};
}

NF_INLINE estimate operand_as_min(const pruner *work, nf_operand operand, bool is_max)
{
    estimate value = nf_survey_get(work->survey, operand);
    return is_max ? range_negate(value) : value;
}

/// A maximum is the minimum of the negated values.
NF_INLINE picks choose_extreme(const pruner *work, int index, unsigned live, bool is_max)
{
    const nf_step *step = &work->steps[index];
    estimate a = operand_as_min(work, step->in[0], is_max);
    estimate b = operand_as_min(work, step->in[1], is_max);
    range window = is_max ? mirror(window_of(work, index)) : window_of(work, index);
    window.high =
        lanes_max(lanes_min(window.high, operand_as_min(work, index, is_max).high), window.low);

    unsigned a_will_do =
        lanes_bits(lanes_less(window.high, b.low) | lanes_less(a.high, window.low));
    unsigned b_will_do =
        lanes_bits(lanes_less(window.high, a.low) | lanes_less(b.high, window.low));
    picks chosen = settle(work, live, a_will_do & ~a.doubts, b_will_do & ~b.doubts, 0);
    window = is_max ? mirror(window) : window;
    want_within(work, step->in[0], live & ~chosen.in[1], window);
    want_within(work, step->in[1], live & ~chosen.in[0], window);
    return chosen;
}

NF_INLINE picks choose_smooth_min(const pruner *work, int index, unsigned live)
{
    const nf_step *step = &work->steps[index];
    estimate a = nf_survey_get(work->survey, step->in[0]),
             b = nf_survey_get(work->survey, step->in[1]);
    estimate width = nf_survey_get(work->survey, step->in[2]);
    lanes k = lanes_ramp(width.high);
    range window = window_of(work, index);
    window.high = lanes_max(lanes_min(window.high, work->survey->ranges[index].high), window.low);
    lanes slack = (lanes_abs(window.high) + k) * 0x1p-20f;

    lanes apart = k + slack;
    unsigned a_will_do = lanes_bits(lanes_less(lanes_min(window.high, a.high) + apart, b.low) |
                                    lanes_less(a.high, window.low));
    unsigned b_will_do = lanes_bits(lanes_less(lanes_min(window.high, b.high) + apart, a.low) |
                                    lanes_less(b.high, window.low));
    picks chosen = settle(work, live, a_will_do & ~a.doubts, b_will_do & ~b.doubts, 0);
    unsigned blended = live & ~chosen.in[0] & ~chosen.in[1];
    range for_a = window, for_b = window;
    if (blended) {
        lane_mask mask = lanes_mask(blended);
        for_a.high = lanes_select(mask, smooth_ceiling(window.high, b.low, k, slack), window.high);
        for_b.high = lanes_select(mask, smooth_ceiling(window.high, a.low, k, slack), window.high);
    }
    unsigned unknown =
        blended & (width.doubts >> INFINITE_SHIFT | work->survey->doubts[index] >> INFINITE_SHIFT);
    want_within(work, step->in[0], live & ~chosen.in[1] & ~unknown, for_a);
    want_within(work, step->in[1], live & ~chosen.in[0] & ~unknown, for_b);
    want(work, step->in[0], unknown);
    want(work, step->in[1], unknown);
    want(work, step->in[2], blended);
    return chosen;
}

static picks choose_branch(const pruner *work, int index, unsigned live)
{
    const nf_step *step = &work->steps[index];
    estimate condition = nf_survey_get(work->survey, step->in[0]);
    picks chosen = settle(work, live, 0, is_true(condition), is_exactly(condition, 0));
    range window = window_of(work, index);
    want(work, step->in[0], live & ~chosen.in[1] & ~chosen.in[2]);
    want_within(work, step->in[1], live & ~chosen.in[2], window);
    want_within(work, step->in[2], live & ~chosen.in[1], window);
    return chosen;
}

/// A step that is gain * operand + bias passes its window on. False if it has no gain to speak of.
static bool pass_window(const pruner *work, int index, unsigned live)
{
    const nf_step *step = &work->steps[index];
    const float *constants = work->survey->tape->constants;
    bool subtracts = step->code == NF_SUBTRACT;
    float constant = constants[step->in[subtracts ? 0 : 1]], gain = 1, bias = constant;
    if (subtracts || step->code == NF_NEGATE) {
        gain = -1;
    } else if (step->code != NF_ADD) {
        gain = step->code == NF_DIVIDE ? 1 / constant : constant;
        bias = constants[step->in[2]];
    }
    if (!(fabsf(gain) > 1e-6f && fabsf(gain) < 1e6f && isfinite(bias)))
        return false;
    range window = window_of(work, index);
    window.low -= bias + (lanes_abs(window.low) + fabsf(bias)) * 0x1p-21f + 1e-30f;
    window.high -= bias - (lanes_abs(window.high) + fabsf(bias)) * 0x1p-21f - 1e-30f;
    window = (range){window.low * (1 / fabsf(gain)), window.high * (1 / fabsf(gain))};
    want_within(work, step->in[subtracts], live, gain < 0 ? mirror(window) : window);
    return true;
}

/// Drops a zero term or a factor of one, and lets a zero factor stand for its product.
static picks choose_neutral(const pruner *work, int index, unsigned live)
{
    const nf_step *step = &work->steps[index];
    estimate a = nf_survey_get(work->survey, step->in[0]),
             b = nf_survey_get(work->survey, step->in[1]);
    unsigned is_sound = ~work->survey->doubts[index];
    unsigned a_zero = is_exactly(a, 0) & is_sound, b_zero = is_exactly(b, 0) & is_sound;
    switch (step->code) {
    case NF_ADD:
        return settle(work, live, b_zero, a_zero, 0);
    case NF_SUBTRACT:
        return settle(work, live, b_zero, 0, 0);
    case NF_MULTIPLY:
        return settle(work, live, a_zero | is_exactly(b, 1), b_zero | is_exactly(a, 1), 0);
    case NF_MULTIPLY_ADD:
        return settle(work, live, 0, 0, a_zero | b_zero);
    default:
        return settle(work, live, a_zero, 0, 0);
    }
}

/// For the rules that need their operands' exact values.
static picks choose_exactly(const pruner *work, int index, unsigned live)
{
    const nf_survey *survey = work->survey;
    const nf_step *step = &work->steps[index];
    unsigned is_sound = ~survey->doubts[index];
    switch (step->rule) {
    case NF_RULE_MIX: {
        estimate share = nf_survey_get(survey, step->in[2]);
        return settle(work, live, is_exactly(share, 0) & is_sound, is_exactly(share, 1) & is_sound,
                      0);
    }
    case NF_RULE_RAMP: {
        lanes most = nf_survey_get(survey, step->in[0]).high;
        return settle(work, live, 0, lanes_bits(lanes_less(most, lanes_zero())), 0);
    }
    case NF_RULE_LIMIT:
        return settle(work, live, survey->pruning == NF_PRUNE_TO_RUN ? live : 0, 0, 0);
    case NF_RULE_NEUTRAL:
        return choose_neutral(work, index, live);
    default:
        return (picks){{0}};
    }
}

NF_INLINE picks choose(const pruner *work, int index, unsigned live)
{
    const nf_step *step = &work->steps[index];
    picks chosen = {{0}};
    if (step->rule == NF_RULE_MIN)
        return choose_extreme(work, index, live, false);
    if (step->rule == NF_RULE_MAX)
        return choose_extreme(work, index, live, true);
    if (step->rule != NF_RULE_NONE) {
        if (step->rule == NF_RULE_SMOOTH_MIN)
            return choose_smooth_min(work, index, live);
        if (step->rule == NF_RULE_SELECT)
            return choose_branch(work, index, live);
        if (step->rule == NF_RULE_LINEAR && pass_window(work, index, live))
            return chosen;
        chosen = choose_exactly(work, index, live);
    }
    unsigned kept = live & ~(chosen.in[0] | chosen.in[1] | chosen.in[2]);
    for (int k = 0; k < 3; k++)
        want(work, step->in[k], kept | chosen.in[k]);
    return chosen;
}

NF_INLINE int_lanes places_of(const nf_survey *survey, nf_operand operand)
{
    // Coordinate 0 keeps place 0, so constants need no branch.
    return survey->notes[nf_max_int(operand, 0)].places + nf_min_int(operand, 0);
}

/// Numbers the steps that each lane keeps. One that is dropped takes its chosen operand's number.
static void number_steps(nf_survey *survey, const picks *chosen)
{
    int_lanes counts = int_lanes_splat(NF_FIRST_STEP);
    for (int axis = 0; axis < 3; axis++)
        survey->notes[axis].places = int_lanes_splat(axis);
    for (int i = survey->visited_count - 1; i >= 0; i--) {
        const nf_step *step = &survey->tape->steps[survey->visited[i]];
        int_lanes places = counts;
        if (step->rule != NF_RULE_NONE) {
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++)
                places = int_lanes_select(lanes_mask(chosen[i].in[k]),
                                          places_of(survey, step->in[k]), places);
        }
        survey->notes[survey->visited[i]].places = places;
        counts = int_lanes_select(lanes_mask(survey->keepers[i]), counts + 1, counts);
    }
    survey->counts = counts;
}

bool NF_KERNEL(nf_survey_prune)(nf_survey *survey, unsigned wanted, float band, nf_pruning pruning,
                                nf_arena *scratch)
{
    const nf_tape *tape = survey->tape;
    size_t count = (size_t)tape->count, padded = count + LANE_COUNT;
    survey->notes = nf_arena_take(scratch, count, sizeof *survey->notes);
    picks *chosen = nf_arena_take(scratch, count, sizeof *chosen);
    uint32_t *words = nf_arena_take(scratch, 4 * padded, sizeof *words);
    if (!survey->notes || !chosen || !words)
        return false;
    memset(words, 0, 2 * padded * sizeof *words);
    pruner work = {survey, tape->steps, words};
    uint32_t *keepers = survey->keepers = words + padded;
    uint32_t *visited = survey->visited = words + 2 * padded;
    survey->kept = words + 3 * padded;
    survey->pruning = pruning;

    for (int i = 0; i < tape->result_count; i++)
        want_within(&work, tape->results[i], wanted,
                    (range){lanes_splat(-band), lanes_splat(band)});
    int found = 0;
    for (int i = tape->count - 1; i >= NF_FIRST_STEP; i--) {
        unsigned live = (work.wanted[i] | work.wanted[i] >> WINDOW_SHIFT) & NF_ALL_LANES;
        if (live == 0)
            continue;
        picks own = choose(&work, i, live);
        unsigned kept = live & ~(own.in[0] | own.in[1] | own.in[2]);
        if (pruning == NF_PRUNE_TOGETHER) {
            kept = kept != 0;
            own = (picks){{own.in[0] != 0, own.in[1] != 0, own.in[2] != 0}};
        }
        for (int k = 0; k < 3; k++)
            chosen[found].in[k] = own.in[k];
        keepers[found] = kept;
        visited[found++] = (uint32_t)i;
    }
    survey->visited_count = found;
    number_steps(survey, chosen);
    return true;
}

NF_INLINE nf_operand place_in(const nf_survey *survey, nf_operand operand, int lane)
{
    return operand < 0 ? operand : survey->notes[operand].places[lane];
}

/// Gives the tape its own list of the fields that it still reads, restricted to where it does.
static bool restrict_fields(const nf_survey *survey, int lane, nf_tape *tape, nf_step *steps,
                            nf_arena *scratch)
{
    nf_tape_field *fields = nf_arena_take(scratch, (size_t)tape->field_count, sizeof *fields);
    if (!fields)
        return false;
    unsigned bits = survey->pruning == NF_PRUNE_TOGETHER ? survey->lanes : 1u << lane;
    tape->fields = fields;
    tape->field_count = 0;
    for (int i = 0; i < tape->count - NF_FIRST_STEP; i++) {
        const nf_step *old = &survey->tape->steps[survey->kept[i]];
        if (old->code != NF_FIELD)
            continue;
        nf_tape_field read = survey->tape->fields[old->field];
        nf_box box;
        if (!survey->trusts_bounds && NF_KERNEL(nf_survey_field_box)(survey, old, bits, &box))
            read.field = nf_field_restrict(read.field, &box, NF_NEED_VALUES, scratch);
        if (!read.field)
            return false;
        steps[tape->count - 1 - i].field = (uint16_t)tape->field_count;
        fields[tape->field_count++] = read;
    }
    return true;
}

bool NF_KERNEL(nf_survey_tape)(const nf_survey *survey, int lane, nf_tape *tape, nf_arena *scratch)
{
    const nf_tape *whole = survey->tape;
    int count = survey->counts[lane];
    nf_step *steps = nf_arena_take(scratch, (size_t)count, sizeof *steps);
    if (!steps)
        return false;
    uint32_t *end = survey->kept;
    for (int i = 0; i < survey->visited_count; i += LANE_COUNT) {
        unsigned bits = int_lanes_nonzero(int_lanes_load(survey->keepers + i) & 1 << lane);
        end = lanes_append(end, int_lanes_load(survey->visited + i), bits);
    }
    unsigned rules = 0;
    for (int i = 0; i < count - NF_FIRST_STEP; i++) {
        const nf_step *old = &whole->steps[survey->kept[i]];
        nf_step *step = &steps[count - 1 - i];
        *step = *old;
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            if (old->in[k] >= NF_FIRST_STEP)
                step->in[k] = survey->notes[old->in[k]].places[lane];
        }
        rules |= 1u << old->rule;
    }

    *tape = *whole;
    tape->steps = steps;
    tape->count = count;
    tape->registers = NULL;
    for (int i = 0; i < whole->result_count; i++)
        tape->results[i] = place_in(survey, whole->results[i], lane);
    if (whole->field_count > 0 && !restrict_fields(survey, lane, tape, steps, scratch))
        return false;
    tape->has_choices = rules > 1u << NF_RULE_NONE;
    for (int i = 0; i < tape->field_count; i++)
        tape->has_choices |= tape->fields[i].field->methods->restrict_to != NULL;
    tape->has_limits = rules >> NF_RULE_LIMIT & 1;
    return survey->pruning != NF_PRUNE_TO_RUN || nf_tape_allocate(tape, scratch);
}
