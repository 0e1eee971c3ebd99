// Surveying a tape over a box in each lane, and shortening it for each. For the kernels only.
#ifndef NF_FORMULA_SURVEY_H
#define NF_FORMULA_SURVEY_H

#include "formula/step_range.h"
#include "formula/tape.h"

typedef struct nf_boxes {
    float low[3][LANE_COUNT], high[3][LANE_COUNT];
    int count;
} nf_boxes;

static inline void nf_boxes_add(nf_boxes *boxes, const nf_box *box)
{
    for (int axis = 0; axis < 3; axis++) {
        boxes->low[axis][boxes->count] = (float)box->min[axis];
        boxes->high[axis][boxes->count] = (float)box->max[axis];
    }
    boxes->count++;
}

/// Halves a box into `parts`, a power of two, each time across the side that is longest in `units`.
void NF_KERNEL(nf_boxes_divide)(nf_boxes *boxes, const nf_box *box, const double units[3],
                                int parts);

typedef enum nf_pruning {
    NF_PRUNE_TO_SURVEY, ///< A tape for each box, to be pruned again.
    NF_PRUNE_TO_RUN,    ///< A tape for each box, without the steps that only tighten ranges.
    NF_PRUNE_TOGETHER,  ///< One tape for all the boxes, as that of lane 0.
} nf_pruning;

typedef union nf_step_notes {
    range window;     ///< While choosing.
    int_lanes places; ///< Afterwards: the operand that stands for the step in each lane's tape.
} nf_step_notes;

typedef struct nf_survey {
    const nf_tape *tape;
    /// Take fields to be distances to something within their bounds, and so ask them less.
    bool trusts_bounds;

    // From nf_survey_measure.
    unsigned lanes; ///< A bit for each box.
    range *ranges;  ///< Of each step.
    doubts *doubts;

    // From nf_survey_prune.
    nf_pruning pruning;
    nf_step_notes *notes;
    uint32_t *visited, *keepers; ///< The steps that any lane needs, and the lanes that keep each.
    uint32_t *kept;              ///< Room for one lane's steps.
    int visited_count;
    int_lanes counts; ///< The length of each lane's tape.
} nf_survey;

/// Finds the range of every step. Set `tape` and `trusts_bounds` first.
bool NF_KERNEL(nf_survey_measure)(nf_survey *survey, const nf_boxes *boxes, nf_arena *scratch);

/// Decides what the lanes in `wanted` need for results that are right within `band` of zero.
bool NF_KERNEL(nf_survey_prune)(nf_survey *survey, unsigned wanted, float band, nf_pruning pruning,
                                nf_arena *scratch);

/// One lane's tape, with its fields restricted. One that is pruned to be surveyed has no registers.
bool NF_KERNEL(nf_survey_tape)(const nf_survey *survey, int lane, nf_tape *tape, nf_arena *scratch);

/// The box that a field step reads, over the lanes in `bits`. False if it is out of range.
bool NF_KERNEL(nf_survey_field_box)(const nf_survey *survey, const nf_step *step, unsigned bits,
                                    nf_box *box);

NF_INLINE estimate nf_survey_get(const nf_survey *survey, nf_operand operand)
{
    if (operand >= 0)
        return (estimate){survey->ranges[operand].low, survey->ranges[operand].high,
                          survey->doubts[operand]};
    return range_of_constant(survey->tape->constants[operand]);
}

#endif
