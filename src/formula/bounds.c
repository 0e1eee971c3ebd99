// Choosing a formula's box.
#include "base/parallel.h"
#include "formula/formula.h"

/// A shape that reaches this far from the origin has no end.
#define HORIZON 1048576.0

enum { PROBES = 16384 };

typedef struct finder {
    const nf_formula *formula;
    int dimension;
    const nf_host *host;
    nf_arena scratch;
} finder;

static nf_box cube(int dimension, double half)
{
    return nf_box_grown((nf_box){0}, dimension, half);
}

static bool is_empty(const nf_box *box)
{
    return box->min[0] > box->max[0];
}

static bool touches(const nf_box *box, double reach)
{
    for (int axis = 0; axis < 3; axis++) {
        if (box->min[axis] <= -reach || box->max[axis] >= reach)
            return true;
    }
    return false;
}

static bool enclose(finder *work, const nf_tape *tape, double reach, nf_box *box)
{
    *box = cube(work->dimension, reach);
    return nf_host_continues(work->host, work->scratch.error) &&
           NF_PICK(work->formula->isa, nf_tape_enclose)(tape, work->dimension, box, &work->scratch);
}

/// The box around those of some evenly scattered points in `region` that are inside the shape.
static bool probe(finder *work, const nf_box *region, nf_box *inside)
{
    nf_arena_mark mark = work->scratch.top;
    nf_point *points = nf_arena_take(&work->scratch, PROBES, sizeof *points);
    float *distances = nf_arena_take(&work->scratch, PROBES, sizeof *distances);
    if (!points || !distances)
        return false;
    for (int i = 0; i < PROBES; i++)
        points[i] = nf_box_scatter(region, i);
    if (!nf_field_sample(&work->formula->view.field, (nf_batch){points, PROBES, distances, NULL},
                         &work->scratch))
        return false;
    *inside = NF_EMPTY_BOX;
    for (int i = 0; i < PROBES; i++) {
        if (distances[i] < 0)
            nf_box_include(inside, points[i]);
    }
    work->scratch.top = mark;
    return true;
}

/// Whether some of the shape turns up around the box.
static bool probe_beyond(finder *work, const nf_box *box, bool *found)
{
    nf_box region = nf_box_grown(*box, work->dimension, 3 * nf_box_longest_side(box)), inside;
    if (!probe(work, &region, &inside))
        return false;
    for (int axis = 0; axis < 3; axis++)
        *found |= inside.min[axis] < box->min[axis] || inside.max[axis] > box->max[axis];
    return true;
}

/// Brings the sides that are at `reach` in, in proportion to the others.
static bool cut_short(finder *work, nf_box *box, double reach)
{
    float distance;
    if (!nf_field_sample(&work->formula->view.field,
                         (nf_batch){&(nf_point){{0}}, 1, &distance, NULL}, &work->scratch))
        return false;
    double half = nf_max(fabsf(distance) < HORIZON ? 3 * fabsf(distance) : 0, 1);
    for (int axis = 0; axis < 3; axis++) {
        if (box->min[axis] > -reach && box->max[axis] < reach)
            half = nf_max(half, nf_box_side(box, axis));
    }
    for (int axis = 0; axis < 3; axis++) {
        if (box->min[axis] <= -reach)
            box->min[axis] = nf_min(box->max[axis], 0) - half;
        if (box->max[axis] >= reach)
            box->max[axis] = nf_max(box->min[axis], 0) + half;
    }
    return true;
}

/// For a shape whose intervals reach the sides of the cube of size `reach`, in `box`. They never
/// rule out where two faces coincide, so ask points whether the shape goes that far.
static bool settle_by_probing(finder *work, nf_box *box, double reach, bool *is_endless)
{
    nf_box inside;
    if (!probe(work, box, &inside))
        return false;
    double spacing = nf_box_longest_side(box) / pow(PROBES, 1.0 / work->dimension);
    inside = nf_box_grown(inside, work->dimension, 2 * spacing);
    if (is_empty(&inside) || touches(&inside, reach)) {
        *is_endless = true;
        return cut_short(work, box, reach);
    }
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = nf_max(box->min[axis], inside.min[axis]);
        box->max[axis] = nf_min(box->max[axis], inside.max[axis]);
    }
    return *is_endless || probe_beyond(work, box, is_endless);
}

/// For a shape that may reach the horizon, in `box`. Those that only seem to, such as a bent bar,
/// are enclosed from nearer. A scene on an endless ground gets the box of what stands on it.
static bool choose_window(finder *work, nf_box *box, bool *is_endless)
{
    nf_tape tape = work->formula->distance.tape;
    if (!NF_PICK(work->formula->isa, nf_tape_drop_endless)(&tape, (float)HORIZON, is_endless,
                                                           &work->scratch))
        return false;
    bool has_ground = *is_endless;
    const double reaches[] = {HORIZON, 256, 16, 4};
    double nearest = HORIZON; // The least reach within which there is some of the shape.
    for (size_t i = has_ground ? 0 : 1; i < sizeof reaches / sizeof *reaches; i++) {
        nf_box near;
        if (!enclose(work, &tape, reaches[i], &near))
            return false;
        if (is_empty(&near))
            break;
        *box = near;
        nearest = reaches[i];
        // A repeated shape may have a gap just where the cube ends.
        bool goes_on = touches(box, nearest);
        if (!goes_on && !has_ground && !probe_beyond(work, box, &goes_on))
            return false;
        *is_endless |= goes_on && !touches(box, nearest);
        if (!goes_on)
            return true;
    }
    return !touches(box, nearest) || settle_by_probing(work, box, nearest, is_endless);
}

/// A point, a line or nothing at all still needs a box to be seen in.
static void give_room(nf_box *box, int dimension)
{
    if (is_empty(box))
        *box = cube(dimension, 1);
    double longest = nf_box_longest_side(box), furthest = 0;
    for (int axis = 0; axis < dimension; axis++)
        furthest = nf_max(furthest, nf_max(-box->min[axis], box->max[axis]));
    double least = longest > 1e-5 * furthest + 1e-8 ? longest / 256 : 2;
    for (int axis = 0; axis < dimension; axis++) {
        double missing = nf_max(least - nf_box_side(box, axis), 0);
        box->min[axis] -= missing / 2;
        box->max[axis] += missing / 2;
    }
}

bool nf_formula_find_bounds(nf_field *field, const nf_host *host, nf_error *error)
{
    if (!nf_field_is_formula(field))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field is not a formula");
    nf_formula *formula = (nf_formula *)field;
    host = nf_host_or_default(host);
    finder work = {formula, field->dimension, host, {.allocator = host->allocator, .error = error}};
    nf_box box;
    bool is_endless = false;
    bool done =
        enclose(&work, &formula->distance.tape, HORIZON, &box) &&
        (is_empty(&box) || !touches(&box, HORIZON) || choose_window(&work, &box, &is_endless));
    nf_arena_clear(&work.scratch);
    if (!done)
        return false;
    give_room(&box, field->dimension);
    field->bounds = box;
    formula->is_endless = is_endless;
    return true;
}

bool nf_formula_is_endless(const nf_field *field)
{
    return nf_field_is_formula(field) && ((const nf_formula_view *)field)->whole->is_endless;
}
