// The box around a formula's inside, by branch and bound on each of its sides.
#include "formula/survey.h"

enum {
    COARSE_CELLS = 32, // Along each side, while the box is still shrinking fast.
    FINE_CELLS = 512,
    MOST_ROUNDS = 24,
    // In steps, for one side. Past it, the search goes on more coarsely.
    BUDGET = 1 << 17,
    SURVEY_COST = 64, // Of a survey, besides its steps.
    FIELD_COST = 1024,
};

typedef struct search {
    int axis;
    double direction; ///< 1 or -1.
    double cell[3];   ///< The size at which a part is divided no further.
    double furthest;  ///< In the direction.
    int64_t budget;   ///< For cells of this size.
    int64_t spent;
    nf_arena *scratch;
} search;

static nf_box box_in_lane(const nf_boxes *boxes, int lane)
{
    nf_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = boxes->low[axis][lane];
        box.max[axis] = boxes->high[axis][lane];
    }
    return box;
}

static double extent(const search *work, const nf_boxes *boxes, int lane)
{
    return work->direction * (work->direction > 0 ? boxes->high : boxes->low)[work->axis][lane];
}

/// The lane in `open` that reaches furthest and, among equals, deepest.
static int best_lane(const search *work, const nf_boxes *boxes, unsigned open, lanes depths)
{
    int best = __builtin_ctz(open);
    for (; open; open &= open - 1) {
        int lane = __builtin_ctz(open);
        double lead = extent(work, boxes, lane) - extent(work, boxes, best);
        if (lead > 0 || (lead == 0 && depths[lane] < depths[best]))
            best = lane;
    }
    return best;
}

static bool is_cell(const search *work, const nf_box *box)
{
    for (int axis = 0; axis < 3; axis++) {
        if (nf_box_side(box, axis) > work->cell[axis])
            return false;
    }
    return true;
}

/// Stopping would leave whole unvisited parts in the box. Larger cells dismiss most of them.
static void coarsen(search *work)
{
    for (int axis = 0; axis < 3; axis++)
        work->cell[axis] *= 4;
    work->budget /= 2;
    work->spent = 0;
}

static bool explore(search *work, const nf_tape *tape, const nf_box *box)
{
    nf_boxes boxes = {.count = 0};
    NF_KERNEL(nf_boxes_divide)(&boxes, box, work->cell, LANE_COUNT);
    nf_survey survey = {.tape = tape, .trusts_bounds = true};
    if (!NF_KERNEL(nf_survey_measure)(&survey, &boxes, work->scratch))
        return false;
    work->spent += tape->count + SURVEY_COST + FIELD_COST * tape->field_count;
    estimate result = nf_survey_get(&survey, tape->results[0]);
    unsigned open = lanes_bits(lanes_less_equal(result.low, lanes_zero()));
    if (open && !NF_KERNEL(nf_survey_prune)(&survey, open, 0, NF_PRUNE_TO_SURVEY, work->scratch))
        return false;

    nf_arena_mark mark = work->scratch->top;
    while (open) {
        int lane = best_lane(work, &boxes, open, result.low + result.high);
        open &= ~(1u << lane);
        if (extent(work, &boxes, lane) <= work->furthest)
            break;
        // What lies short of the furthest cell so far cannot matter. Without this, all of a flat
        // face would be divided into cells.
        nf_box part = box_in_lane(&boxes, lane);
        if (work->direction > 0)
            part.min[work->axis] = nf_max(part.min[work->axis], work->furthest);
        else
            part.max[work->axis] = nf_min(part.max[work->axis], -work->furthest);
        nf_tape shorter;
        if (work->spent > work->budget)
            coarsen(work);
        if (result.high[lane] <= 0 || is_cell(work, &part))
            work->furthest = extent(work, &boxes, lane) + work->cell[work->axis] / 16;
        else if (!NF_KERNEL(nf_survey_tape)(&survey, lane, &shorter, work->scratch) ||
                 !explore(work, &shorter, &part))
            return false;
        work->scratch->top = mark;
    }
    return true;
}

/// Moves each side in as far as cells of a given share of the box can show.
static bool shrink(const nf_tape *tape, int dimension, nf_box *box, bool is_fine, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    for (int side = 0; side < 2 * dimension; side++) {
        search work = {side / 2, side % 2 ? 1 : -1, {0}, -INFINITY, 0, 0, scratch};
        work.budget = BUDGET + 16 * (int64_t)tape->count;
        for (int axis = 0; axis < 3; axis++) {
            // Parts are held in floats, and so cannot be divided without end.
            double least = 1e-6 * nf_max(-box->min[axis], box->max[axis]) + 1e-9;
            double share = nf_box_side(box, axis) / (is_fine ? FINE_CELLS : COARSE_CELLS);
            work.cell[axis] = nf_max(1.01 * share, least);
        }
        if (!explore(&work, tape, box))
            return false;
        scratch->top = mark;
        if (work.furthest == -INFINITY) {
            *box = NF_EMPTY_BOX;
            break;
        }
        double *end = &(side % 2 ? box->max : box->min)[work.axis];
        *end = work.direction * nf_min(work.furthest, work.direction * *end);
    }
    return true;
}

bool NF_KERNEL(nf_tape_enclose)(const nf_tape *tape, int dimension, nf_box *box, nf_arena *scratch)
{
    bool is_fine = false;
    for (int round = 0; round < MOST_ROUNDS && box->min[0] <= box->max[0]; round++) {
        nf_box before = *box;
        if (!shrink(tape, dimension, box, is_fine, scratch))
            return false;
        bool has_halved = false;
        for (int axis = 0; axis < dimension; axis++)
            has_halved |= nf_box_side(box, axis) < nf_box_side(&before, axis) / 2;
        if (is_fine && !has_halved)
            break;
        is_fine = !has_halved;
    }
    return true;
}

/// Marks the steps that are negative at some far point: along an axis, or between them.
static bool mark_endless(const nf_tape *tape, float far, bool *is_endless, nf_arena *scratch)
{
    enum { DIRECTIONS = 27 };
    nf_arena_mark mark = scratch->top;
    for (int direction = 0; direction < DIRECTIONS;) {
        nf_boxes boxes = {.count = 0};
        for (; direction < DIRECTIONS && boxes.count < LANE_COUNT; direction++) {
            int steps[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
            nf_box box = NF_EMPTY_BOX;
            nf_box_include(&box, (nf_point){{far * (float)steps[0], far * (float)steps[1],
                                             far * (float)steps[2]}});
            if (steps[0] != 0 || steps[1] != 0) // In 2D the others are the origin.
                nf_boxes_add(&boxes, &box);
        }
        nf_survey survey = {.tape = tape, .trusts_bounds = true};
        if (boxes.count > 0 && !NF_KERNEL(nf_survey_measure)(&survey, &boxes, scratch))
            return false;
        for (int i = 0; boxes.count > 0 && i < tape->count; i++)
            is_endless[i] |= lanes_least(survey.ranges[i].high) < 0;
        scratch->top = mark;
    }
    return true;
}

static bool is_union(const nf_tape *tape, nf_operand operand)
{
    return operand >= NF_FIRST_STEP &&
           (tape->steps[operand].code == NF_MIN || tape->steps[operand].code == NF_SMOOTH_MIN);
}

bool NF_KERNEL(nf_tape_drop_endless)(nf_tape *tape, float far, bool *dropped, nf_arena *scratch)
{
    size_t count = (size_t)tape->count;
    nf_step *steps = nf_arena_take(scratch, count, sizeof *steps);
    bool *is_endless = nf_arena_zeros(scratch, 2 * count, sizeof *is_endless);
    if (!steps || !is_endless)
        return false;
    bool *is_joined = is_endless + count; // Whether it is a part of the result's union.
    if (!mark_endless(tape, far, is_endless, scratch))
        return false;

    tape->steps = memcpy(steps, tape->steps, count * sizeof *steps);
    tape->registers = NULL;
    *dropped = false;
    if (is_union(tape, tape->results[0]))
        is_joined[tape->results[0]] = true;
    for (int i = tape->count - 1; i >= NF_FIRST_STEP; i--) {
        for (int k = 0; is_joined[i] && k < 2; k++) {
            nf_operand part = steps[i].in[k];
            if (is_union(tape, part)) {
                is_joined[part] = true;
            } else if (part >= 0 && is_endless[part]) {
                steps[i].in[k] = NF_FAR_CONSTANT;
                *dropped = true;
            }
        }
    }
    return true;
}
