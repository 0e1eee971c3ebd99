// Finding the members of a union that overstate their distance. The more one does, the less of
// space it is the least in, so the union's own values may never give it away.
#include "formula/evaluate.h"

/// A row holds each probe, then each moved along x, along y and along z.
enum { PROBES = NF_ROW / 4 };

/// How far they are moved, as a share of the box's radius.
#define NUDGE 2e-3

#define LEAST_STEEP 1.1f

static void place_probes(const nf_box *box, float nudge, float at[3][NF_ROW])
{
    for (int i = 0; i < NF_ROW; i++) {
        nf_point probe = nf_box_scatter(box, i % PROBES);
        for (int axis = 0; axis < 3; axis++)
            at[axis][i] = (float)probe.at[axis] + (i / PROBES == axis + 1 ? nudge : 0);
    }
}

static float steepest_of(nf_rows values, float nudge)
{
    lanes most = lanes_zero();
    for (size_t i = 0; i < PROBES; i += LANE_COUNT) {
        lanes squared = lanes_zero();
        for (size_t moved = PROBES; moved < NF_ROW; moved += PROBES) {
            lanes rise =
                lanes_load(nf_rows_at(values, moved + i)) - lanes_load(nf_rows_at(values, i));
            squared += rise * rise;
        }
        most = lanes_max_number(most, squared);
    }
    return sqrtf(lanes_greatest(most)) / nudge;
}

static bool is_union(const nf_step *step)
{
    return step->code == NF_MIN || step->code == NF_SMOOTH_MIN || step->code == NF_SELECT;
}

/// Whether the step is of a kind that carves, hollows or rounds a shape.
static bool reshapes(const nf_step *step)
{
    if (step->code == NF_ADD || step->code == NF_SUBTRACT)
        return step->in[0] < 0 || step->in[1] < 0;
    return step->code == NF_MAX || step->code == NF_NEGATE || step->code == NF_ABS;
}

/// Hands a step's scale on to the operands that are members, or may hold some. The latter get it
/// negated: alone, they may be steep far from where they count. Returns whether this is a member.
static bool pass_scale(const nf_tape *tape, const nf_step *step, float scale, float *scales)
{
    bool is_member = false;
    if (step->code == NF_MULTIPLY && step->in[1] < 0 && tape->constants[step->in[1]] > 0) {
        scale *= tape->constants[step->in[1]];
    } else if (is_union(step)) {
        scale = fabsf(scale);
    } else if (reshapes(step)) {
        is_member = scale > 0;
        scale = -fabsf(scale);
    } else if (step->code != NF_LIMIT) {
        return scale > 0;
    }
    int first = step->code == NF_SELECT;
    int count = step->code == NF_LIMIT || step->code == NF_NEGATE || step->code == NF_ABS ? 1 : 2;
    for (int k = first; k < first + count; k++) {
        if (step->in[k] >= NF_FIRST_STEP && !(scale < 0 && scales[step->in[k]] > 0))
            scales[step->in[k]] = scale;
    }
    return is_member;
}

static void keep_if_steepest(nf_steep_step member, nf_steep_step *found, int *count)
{
    int place = *count;
    if (place == NF_MOST_PARTS) {
        place = 0;
        for (int i = 1; i < NF_MOST_PARTS; i++)
            place = found[i].slope < found[place].slope ? i : place;
        if (found[place].slope >= member.slope)
            return;
    }
    found[place] = member;
    *count += place == *count;
}

bool NF_KERNEL(nf_tape_find_steep)(const nf_tape *tape, const nf_box *box, nf_steep_step *found,
                                   int *count, nf_arena *scratch)
{
    size_t steps = (size_t)tape->count;
    int32_t *registers = nf_arena_take(scratch, steps, sizeof *registers);
    float *scales = nf_arena_take(scratch, steps, sizeof *scales);
    nf_run run = {.rows = 1, .contents = nf_arena_take(scratch, steps, sizeof(nf_rows))};
    if (!registers || !scales || !run.contents)
        return false;
    nf_tape kept = *tape; // With a register for every step.
    kept.registers = registers;
    kept.register_count = tape->count;
    for (int i = 0; i < tape->count; i++) {
        registers[i] = i;
        scales[i] = i == tape->results[0];
    }
    _Alignas(NF_ALIGNMENT) float at[3][NF_ROW];
    float nudge = (float)(NUDGE * nf_box_radius(box));
    place_probes(box, nudge, at);
    for (int axis = 0; axis < 3; axis++)
        run.points[axis] = (nf_rows){at[axis], NF_ROW, LANE_COUNT};
    nf_rows results[3];
    if (!NF_KERNEL(nf_run_values)(&kept, &run, results, scratch))
        return false;

    *count = 0;
    for (int i = tape->count - 1; i >= NF_FIRST_STEP; i--) {
        if (scales[i] == 0 || !pass_scale(tape, &tape->steps[i], scales[i], scales) ||
            i == tape->results[0])
            continue;
        nf_steep_step member = {i, scales[i], scales[i] * steepest_of(run.contents[i], nudge)};
        if (member.slope > LEAST_STEEP)
            keep_if_steepest(member, found, count);
    }
    return true;
}
