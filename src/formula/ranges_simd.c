// The interval evaluator.
#include "formula/evaluate.h"
#include "formula/formula.h"
#include "formula/survey.h"

void NF_KERNEL(nf_boxes_divide)(nf_boxes *boxes, const nf_box *box, const double units[3],
                                int parts)
{
    if (parts == 1) {
        nf_boxes_add(boxes, box);
        return;
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (nf_box_side(box, axis) / units[axis] > nf_box_side(box, longest) / units[longest])
            longest = axis;
    }
    nf_box lower = *box, upper = *box;
    lower.max[longest] = upper.min[longest] = nf_box_centre(box).at[longest];
    NF_KERNEL(nf_boxes_divide)(boxes, &lower, units, parts / 2);
    NF_KERNEL(nf_boxes_divide)(boxes, &upper, units, parts / 2);
}

bool NF_KERNEL(nf_survey_field_box)(const nf_survey *survey, const nf_step *step, unsigned bits,
                                    nf_box *box)
{
    for (int axis = 0; axis < 3; axis++) {
        estimate along = nf_survey_get(survey, step->in[axis]);
        box->min[axis] =
            lanes_least(lanes_select(lanes_mask(bits), along.low, lanes_splat(INFINITY)));
        box->max[axis] =
            lanes_greatest(lanes_select(lanes_mask(bits), along.high, lanes_splat(-INFINITY)));
        if (!(box->min[axis] >= -NF_MAX_COORDINATE && box->max[axis] <= NF_MAX_COORDINATE))
            return false;
    }
    return true;
}

/// Judges a field by its bounds too, and by them alone if the box is far off or dwarfs them.
static bool bound_trustingly(const nf_field *field, const nf_box *box, nf_interval *values,
                             nf_arena *scratch)
{
    double size = nf_box_radius(&field->bounds), gap = 0;
    for (int axis = 0; axis < 3; axis++) {
        double apart = nf_max(box->min[axis] - field->bounds.max[axis],
                              field->bounds.min[axis] - box->max[axis]);
        gap = hypot(gap, nf_max(apart, 0));
    }
    *values = (nf_interval){-size, gap + 2 * (size + nf_box_radius(box))};
    if (gap <= size && nf_box_radius(box) <= size / 2 &&
        !nf_field_bound(field, box, values, scratch))
        return false;
    if (gap > 0)
        *values = (nf_interval){nf_max(values->low, gap), nf_max(values->high, gap)};
    return true;
}

/// Leaves in `known` the lanes whose range it found.
static bool measure_by_boxes(const nf_survey *survey, const nf_step *step, estimate *result,
                             unsigned *known, nf_arena *scratch)
{
    const nf_field *field = survey->tape->fields[step->field].field;
    *result = between(lanes_zero(), lanes_zero());
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        nf_box box;
        nf_interval values;
        if (!(survey->lanes >> lane & 1) ||
            !NF_KERNEL(nf_survey_field_box)(survey, step, 1u << lane, &box))
            continue;
        if (!(survey->trusts_bounds ? bound_trustingly : nf_field_bound)(field, &box, &values,
                                                                         scratch))
            return false;
        result->low[lane] = (float)values.low;
        result->high[lane] = (float)values.high;
        *known |= 1u << lane;
    }
    return true;
}

/// The same for a formula, in all lanes at once. Asking it box by box would multiply the work by
/// the number of lanes at each level of nesting.
static bool measure_formula(const nf_survey *survey, const nf_step *step, estimate *result,
                            unsigned *known, nf_arena *scratch)
{
    const nf_formula_view *view = (const nf_formula_view *)survey->tape->fields[step->field].field;
    nf_boxes boxes = {.count = 0};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        nf_box box;
        bool is_known = survey->lanes >> lane & 1 &&
                        NF_KERNEL(nf_survey_field_box)(survey, step, 1u << lane, &box);
        nf_boxes_add(&boxes, is_known ? &box : &(nf_box){0});
        *known |= (unsigned)is_known << lane;
    }
    nf_arena_mark mark = scratch->top;
    nf_survey inner = {.tape = &view->distance.tape, .trusts_bounds = survey->trusts_bounds};
    if (!NF_KERNEL(nf_survey_measure)(&inner, &boxes, scratch))
        return false;
    estimate found = nf_survey_get(&inner, inner.tape->results[0]);
    scratch->top = mark;
    lanes band = lanes_splat(view->distance.band);
    *result = between(clamp_to_band(found.low, band), clamp_to_band(found.high, band));
    *known &= ~maybe_nan(found);
    return true;
}

static bool measure_field(const nf_survey *survey, const nf_step *step, estimate *result,
                          nf_arena *scratch)
{
    bool is_formula = nf_field_is_formula(survey->tape->fields[step->field].field);
    unsigned known = 0;
    if (!(is_formula ? measure_formula : measure_by_boxes)(survey, step, result, &known, scratch))
        return false;
    *result = widen(*result, magnitude(*result) * 1e-6f);
    for (int axis = 0; axis < 3; axis++)
        result->doubts |= maybe_nan(nf_survey_get(survey, step->in[axis]));
    *result = unknown_in((~known & NF_ALL_LANES) | unbounded(*result), *result);
    return true;
}

/// The value of each step at the centre of each box, for NF_LIMIT.
typedef struct centres {
    const nf_tape *tape;
    lanes *values;
} centres;

NF_INLINE lanes centre_of(const centres *at, nf_operand operand)
{
    return operand >= 0 ? at->values[operand] : lanes_splat(at->tape->constants[operand]);
}

NF_INLINE centred centred_of(const nf_survey *survey, const centres *at, nf_operand operand)
{
    return (centred){nf_survey_get(survey, operand), centre_of(at, operand)};
}

NF_INLINE estimate measure_step(nf_code code, int operands, const nf_survey *survey,
                                const centres *at, const nf_step *step)
{
    if (code == NF_REACH || code == NF_LIMIT)
        return range_from_centres(code, centred_of(survey, at, step->in[0]),
                                  centred_of(survey, at, step->in[1]),
                                  centred_of(survey, at, step->in[2]));
    estimate none = {0}, a = nf_survey_get(survey, step->in[0]);
    if (code == NF_EQUAL && step->in[0] == step->in[1])
        return between(1 - lanes_truth(lanes_mask(maybe_nan(a))), lanes_splat(1));
    return step_range(code, a, operands > 1 ? nf_survey_get(survey, step->in[1]) : none,
                      operands > 2 ? nf_survey_get(survey, step->in[2]) : none);
}

NF_INLINE void record(const nf_survey *survey, int index, estimate result)
{
    survey->ranges[index].low = result.low;
    survey->ranges[index].high = result.high;
    survey->doubts[index] = result.doubts;
}

static void find_centres(const centres *at, const nf_survey *survey)
{
    const nf_tape *tape = at->tape;
    for (int axis = 0; axis < 3; axis++)
        at->values[axis] = (survey->ranges[axis].low + survey->ranges[axis].high) / 2;
    for (int i = NF_FIRST_STEP; i < tape->count; i++) {
        const nf_step *step = &tape->steps[i];
        switch (step->code) {
#define FIND(name, operands)                                                                       \
    case NF_##name:                                                                                \
        at->values[i] = step_value(NF_##name, centre_of(at, step->in[0]),                          \
                                   centre_of(at, step->in[1]), centre_of(at, step->in[2]));        \
        break;
            NF_ARITHMETIC_CODES(FIND)
        default: // NF_FIELD, which no limited value depends on.
            at->values[i] = lanes_splat(NAN);
        }
    }
}

static void place_boxes(nf_survey *survey, const nf_boxes *boxes)
{
    survey->lanes = lanes_first_bits((size_t)boxes->count);
    lane_mask used = lanes_mask(survey->lanes);
    for (int axis = 0; axis < 3; axis++) {
        estimate along = between(
            lanes_select(used, lanes_load(boxes->low[axis]), lanes_splat(boxes->low[axis][0])),
            lanes_select(used, lanes_load(boxes->high[axis]), lanes_splat(boxes->high[axis][0])));
        along = range_of_coordinate(along);
        survey->ranges[axis] = (range){along.low, along.high};
        survey->doubts[axis] = 0;
    }
}

bool NF_KERNEL(nf_survey_measure)(nf_survey *survey, const nf_boxes *boxes, nf_arena *scratch)
{
    const nf_tape *tape = survey->tape;
    size_t count = (size_t)tape->count;
    survey->ranges = nf_arena_take(scratch, count, sizeof *survey->ranges);
    survey->doubts = nf_arena_take(scratch, count, sizeof *survey->doubts);
    centres at = {tape, nf_arena_take(scratch, tape->has_limits ? count : 0, sizeof(lanes))};
    if (!survey->ranges || !survey->doubts || !at.values)
        return false;
    place_boxes(survey, boxes);
    if (tape->has_limits)
        find_centres(&at, survey);

    // Copies, which the compiler can keep in registers.
    const nf_tape own_tape = *tape;
    const nf_survey own = {.tape = &own_tape, .ranges = survey->ranges, .doubts = survey->doubts};
    for (int i = NF_FIRST_STEP; i < own_tape.count; i++) {
        const nf_step *step = &own_tape.steps[i];
        estimate read;
        switch (step->code) {
#define MEASURE(name, operands)                                                                    \
    case NF_##name:                                                                                \
        record(&own, i, measure_step(NF_##name, operands, &own, &at, step));                       \
        break;
            NF_ARITHMETIC_CODES(MEASURE)
        default:
            if (!measure_field(survey, step, &read, scratch))
                return false;
            record(&own, i, read);
        }
    }
    return true;
}

/// Several small boxes give tighter ranges than one, and cost the same.
static bool measure_parts(nf_survey *survey, const nf_box *box, nf_arena *scratch)
{
    nf_boxes boxes = {.count = 0};
    NF_KERNEL(nf_boxes_divide)(&boxes, box, (double[]){1, 1, 1}, LANE_COUNT);
    return NF_KERNEL(nf_survey_measure)(survey, &boxes, scratch);
}

bool NF_KERNEL(nf_tape_bound)(const nf_banded_tape *source, const nf_box *box, nf_interval *values,
                              nf_arena *scratch)
{
    nf_survey survey = {.tape = &source->tape};
    if (!measure_parts(&survey, box, scratch))
        return false;
    estimate result = nf_survey_get(&survey, source->tape.results[0]);
    lanes band = lanes_splat(source->band);
    *values = (nf_interval){lanes_least(clamp_to_band(result.low, band)),
                            lanes_greatest(clamp_to_band(result.high, band))};
    if (maybe_nan(result)) // No range holds NaN, so promise nothing.
        *values = (nf_interval){-INFINITY, INFINITY};
    return true;
}

bool NF_KERNEL(nf_tape_restrict)(nf_banded_tape *source, const nf_box *box, nf_arena *scratch)
{
    nf_tape whole = source->tape;
    nf_survey survey = {.tape = &whole};
    // The survey is far larger than the tape that it gives, so it is not left in `scratch`.
    nf_tape *part = &source->tape;
    nf_arena_mark start = scratch->top;
    nf_step *steps = nf_arena_take(scratch, (size_t)whole.count, sizeof *steps);
    if (!steps || !measure_parts(&survey, box, scratch) ||
        !NF_KERNEL(nf_survey_prune)(&survey, survey.lanes, source->band, NF_PRUNE_TOGETHER,
                                    scratch) ||
        !NF_KERNEL(nf_survey_tape)(&survey, 0, part, scratch))
        return false;
    if (part->field_count == 0) { // Restricted fields would lie past the survey.
        size_t bytes = (size_t)part->count * sizeof *steps;
        memcpy(steps, part->steps, bytes);
        // Taking less from the same mark cannot fail, and leaves `steps` as it is.
        scratch->top = start;
        part->steps = memmove(nf_arena_take(scratch, bytes, 1), steps, bytes);
    }
    return nf_tape_allocate(part, scratch);
}

bool NF_KERNEL(nf_tape_restrict_each)(const nf_banded_tape *source, const nf_box *boxes, int count,
                                      nf_tape *parts, nf_arena *scratch)
{
    for (int first = 0; first < count; first += LANE_COUNT) {
        nf_boxes some = {.count = 0};
        for (int i = first; i < nf_min_int(count, first + LANE_COUNT); i++)
            nf_boxes_add(&some, &boxes[i]);
        nf_survey survey = {.tape = &source->tape};
        if (!NF_KERNEL(nf_survey_measure)(&survey, &some, scratch) ||
            !NF_KERNEL(nf_survey_prune)(&survey, survey.lanes, source->band, NF_PRUNE_TO_SURVEY,
                                        scratch))
            return false;
        for (int lane = 0; lane < some.count; lane++) {
            if (!NF_KERNEL(nf_survey_tape)(&survey, lane, &parts[first + lane], scratch))
                return false;
        }
    }
    return true;
}
