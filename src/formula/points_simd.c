// A tape at scattered points. They arrive in compact runs, and a long tape is pruned for each.
#include "formula/evaluate.h"
#include "formula/survey.h"

enum {
    SHORTEST_PRUNED = 48, // Steps. A shorter tape runs in less time than pruning it takes.
    RUN_ROWS = 2,         // The rows that share a pruned tape.
    WHOLE_ROWS = 8,       // The rows at a time of a tape that is not pruned.
    MOST_REGISTERS = 256, // With more, one row at a time is all that fits the cache.
};

static nf_batch part_of(nf_batch batch, const nf_tape *tape, size_t first, size_t most)
{
    return (nf_batch){batch.points + first, nf_min_size(most, batch.count - first),
                      batch.distances + first * (size_t)tape->result_count,
                      batch.gradients ? batch.gradients + 3 * first : NULL};
}

static void store_results(const nf_banded_tape *source, const nf_rows *results, nf_batch batch)
{
    size_t stride = (size_t)source->tape.result_count;
    for (size_t k = 0; k < stride; k++) {
        for (size_t i = 0; i < batch.count; i += LANE_COUNT) {
            lanes values = lanes_load(nf_rows_at(results[k], i));
            values = clamp_to_band(values, lanes_splat(source->band));
            for (size_t lane = 0; lane < nf_min_size(LANE_COUNT, batch.count - i); lane++)
                batch.distances[(i + lane) * stride + k] = values[lane];
        }
    }
}

/// At most WHOLE_ROWS rows, or one with gradients.
static bool run_rows(const nf_banded_tape *source, nf_batch batch, nf_arena *scratch)
{
    _Alignas(NF_ALIGNMENT) float at[3][WHOLE_ROWS * NF_ROW], duals[4][NF_ROW];
    nf_run run = {.points = {{at[0], NF_ROW, LANE_COUNT},
                             {at[1], NF_ROW, LANE_COUNT},
                             {at[2], NF_ROW, LANE_COUNT}},
                  .rows = (int)nf_groups(batch.count, NF_ROW)};
    run.spare = run.rows * NF_ROW - (int)batch.count;
    for (size_t i = 0; i < (size_t)run.rows * NF_ROW; i++) {
        const nf_point *point = &batch.points[nf_min_size(i, batch.count - 1)];
        for (int axis = 0; axis < 3; axis++)
            at[axis][i] = (float)point->at[axis];
    }
    nf_rows results[3] = {{duals[0], 0, LANE_COUNT}};
    if (!(batch.gradients ? NF_KERNEL(nf_run_gradients)(&source->tape, run.points, duals, scratch)
                          : NF_KERNEL(nf_run_values)(&source->tape, &run, results, scratch)))
        return false;
    store_results(source, results, batch);
    for (size_t i = 0; batch.gradients && i < batch.count; i++) {
        for (int axis = 0; axis < 3; axis++)
            batch.gradients[3 * i + axis] = duals[1 + axis][i];
    }
    return true;
}

static bool run_all(const nf_banded_tape *source, nf_batch batch, nf_arena *scratch)
{
    bool one_row = batch.gradients || source->tape.register_count > MOST_REGISTERS;
    size_t most = one_row ? NF_ROW : WHOLE_ROWS * NF_ROW;
    nf_arena_mark mark = scratch->top;
    for (size_t first = 0; first < batch.count; first += most) {
        if (!run_rows(source, part_of(batch, &source->tape, first, most), scratch))
            return false;
        scratch->top = mark;
    }
    return true;
}

/// At most a run for each lane.
static bool run_pruned(const nf_banded_tape *source, nf_batch batch, nf_arena *scratch)
{
    const size_t run = RUN_ROWS * NF_ROW;
    nf_boxes boxes = {.count = 0};
    for (size_t first = 0; first < batch.count; first += run) {
        nf_box box = NF_EMPTY_BOX;
        for (size_t i = first; i < nf_min_size(first + run, batch.count); i++)
            nf_box_include(&box, batch.points[i]);
        nf_boxes_add(&boxes, &box);
    }
    nf_survey survey = {.tape = &source->tape};
    if (!NF_KERNEL(nf_survey_measure)(&survey, &boxes, scratch) ||
        !NF_KERNEL(nf_survey_prune)(&survey, survey.lanes, source->band, NF_PRUNE_TO_RUN, scratch))
        return false;
    nf_arena_mark mark = scratch->top;
    for (int lane = 0; lane < boxes.count; lane++) {
        nf_banded_tape part = {.band = source->band};
        if (!NF_KERNEL(nf_survey_tape)(&survey, lane, &part.tape, scratch) ||
            !run_all(&part, part_of(batch, &part.tape, (size_t)lane * run, run), scratch))
            return false;
        scratch->top = mark;
    }
    return true;
}

bool NF_KERNEL(nf_tape_sample)(const nf_banded_tape *source, nf_batch batch, nf_arena *scratch)
{
    const nf_tape *tape = &source->tape;
    if (!tape->has_choices || tape->count < SHORTEST_PRUNED ||
        batch.count <= 2 * RUN_ROWS * NF_ROW) {
        nf_banded_tape ready = *source;
        return nf_tape_allocate(&ready.tape, scratch) && run_all(&ready, batch, scratch);
    }
    const size_t most = LANE_COUNT * RUN_ROWS * NF_ROW;
    nf_arena_mark mark = scratch->top;
    for (size_t first = 0; first < batch.count; first += most) {
        if (!run_pruned(source, part_of(batch, tape, first, most), scratch))
            return false;
        scratch->top = mark;
    }
    return true;
}
