// From parts to an outline: trace, merge, then cut the boundary into edges.
#include "base/error.h"
#include "outline/outline.h"
#include "outline/path.h"

/// Tolerances, as shares of the longest side.
#define DEFAULT_TOLERANCE 4e-6
/// Fonts have holes where two strokes only just fail to meet. No raster shows them, but the
/// distance would fall to zero along each.
#define DEFAULT_THINNEST_HOLE 3e-5
#define FINEST_TOLERANCE 1e-9
#define COARSEST_TOLERANCE 1e-2

/// Bounds the time of a merge to some seconds.
#define MOST_EFFORT 1000000000

/// For the rule that takes the parts in order.
typedef struct sequence {
    const nf_outline_part *parts;
    uint32_t *masks; ///< For each part, and one more: how many before it intersect.
    size_t count;
} sequence;

nf_outline_options nf_outline_defaults(void)
{
    return (nf_outline_options){.corner_degrees = 8};
}

/// Going back from the last part, the first to add, subtract or mask out the place decides.
static bool inside_sequence(const void *user, const uint32_t *covering, size_t count)
{
    const sequence *order = user;
    size_t after = order->count;
    for (size_t i = count; i-- > 0;) {
        uint32_t part = covering[i];
        if (order->masks[after] != order->masks[part + 1])
            return false;
        if (order->parts[part].combine != NF_COMBINE_INTERSECT)
            return order->parts[part].combine == NF_COMBINE_UNION;
        after = part;
    }
    return false;
}

static bool make_sequence(sequence *order, const nf_outline_part *parts, size_t count,
                          nf_arena *scratch)
{
    uint32_t *masks = nf_arena_take(scratch, count + 1, sizeof *masks);
    if (!masks)
        return false;
    masks[0] = 0;
    for (size_t i = 0; i < count; i++)
        masks[i + 1] = masks[i] + (parts[i].combine == NF_COMBINE_INTERSECT);
    *order = (sequence){.parts = parts, .masks = masks, .count = count};
    return true;
}

static bool check_options(const nf_outline_options *options, nf_error *error)
{
    if (!(options->tolerance >= 0 && options->corner_degrees >= 0 &&
          options->corner_degrees <= 180))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the tolerance must not be negative, and a corner is 0 to 180 degrees");
    const nf_box *box = &options->bounds;
    for (int axis = 0; options->has_bounds && axis < 2; axis++)
        if (!(-NF_MAX_COORDINATE <= box->min[axis] && box->min[axis] < box->max[axis] &&
              box->max[axis] <= NF_MAX_COORDINATE))
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "an outline's bounds must be finite, with each minimum below its "
                           "maximum");
    return true;
}

/// Traces each part, and hands its contours to the merge in the outline's frame.
static bool add_parts(nf_merging *merge, const nf_outline *outline)
{
    nf_contours traced = nf_contours_in(merge->scratch);
    size_t verbs = 0;
    for (size_t i = 0; i < merge->part_count; i++)
        verbs += merge->parts[i].path.verb_count;
    if (!nf_check_curve_count(verbs / 2, merge->scratch->error) ||
        !nf_list_reserve(&merge->pieces, verbs + verbs / 4) ||
        !nf_list_reserve(&traced.curves, merge->part_count > 0 ? verbs / merge->part_count : 0))
        return false;
    for (uint32_t part = 0; part < merge->part_count; part++) {
        traced.curves.count = traced.ends.count = 0;
        if (!nf_part_trace(&merge->parts[part], merge->tolerance * outline->size, &traced))
            return false;
        nf_curve *curves = traced.curves.items;
        double scale = 1 / outline->size;
        for (size_t i = 0; i < traced.curves.count; i++)
            for (int k = 0; k < 4; k++)
                curves[i].at[k] =
                    nf_xy_scale(nf_xy_subtract(curves[i].at[k], outline->centre), scale);
        for (size_t i = 0; i < traced.ends.count; i++) {
            size_t first = nf_contours_start(&traced, i), end = nf_contours_start(&traced, i + 1);
            nf_merge_add_contour(merge, curves + first, end - first, part);
        }
        if (merge->pieces.failed ||
            !nf_check_curve_count(merge->pieces.count, merge->scratch->error) ||
            !nf_merge_spend(merge, 10 * traced.curves.count))
            return false;
    }
    return true;
}

/// Sets a first frame, from the parts as given. Its size is 0 if they have no extent.
static bool measure_parts(nf_outline *outline, const nf_outline_part *parts, size_t count,
                          nf_error *error)
{
    if (count > 0 && !parts)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the parts must not be NULL");
    nf_box box = NF_EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        if (!nf_part_check(&parts[i], &box, error))
            return false;
    if (nf_box_longest_side(&box) > 1 / NF_MAX_COORDINATE) {
        outline->centre = (nf_xy){nf_box_centre(&box).at[0], nf_box_centre(&box).at[1]};
        outline->size = nf_box_longest_side(&box);
    }
    return nf_check_curve_count(count, error);
}

nf_outline *nf_outline_build(const nf_outline_part *parts, size_t count, const nf_paint_rule *rule,
                             const nf_outline_options *options, nf_isa isa, nf_arena *keep,
                             nf_arena *scratch)
{
    nf_outline *outline = nf_arena_take(keep, 1, sizeof *outline);
    if (!outline)
        return NULL;
    *outline = (nf_outline){.field = {.methods = &nf_outline_methods, .dimension = 2},
                            .isa = isa,
                            .need = NF_NEED_VALUES};
    sequence order;
    if (!check_options(options, scratch->error) ||
        !measure_parts(outline, parts, count, scratch->error) ||
        !make_sequence(&order, parts, count, scratch))
        return NULL;
    if (outline->size == 0)
        return outline;

    double share = options->tolerance > 0 ? options->tolerance / outline->size : DEFAULT_TOLERANCE;
    nf_merging merge = {.parts = parts,
                        .part_count = count,
                        .rule =
                            rule ? *rule : (nf_paint_rule){inside_sequence, &order, MOST_EFFORT},
                        .tolerance = nf_clamp(share, FINEST_TOLERANCE, COARSEST_TOLERANCE),
                        .thinnest_hole = options->tolerance > 0 ? 0 : DEFAULT_THINNEST_HOLE,
                        .isa = isa,
                        .host = &options->host,
                        .scratch = scratch,
                        .pieces = NF_LIST(nf_piece, scratch),
                        .vertices = NF_LIST(nf_xy, scratch),
                        .chords = NF_LIST(nf_chord, scratch)};
    nf_contours boundary = nf_contours_in(scratch);
    if (!add_parts(&merge, outline) || !nf_merge_refine(&merge) || !nf_merge_arrange(&merge) ||
        !nf_merge_classify(&merge) || !nf_merge_link(&merge, &boundary))
        return NULL;
    if (boundary.curves.count > 0 &&
        !nf_outline_set_edges(outline, &boundary, options->corner_degrees, keep, scratch))
        return NULL;
    outline->field.is_page = options->has_bounds;
    for (int axis = 0; options->has_bounds && axis < 2; axis++) {
        outline->field.bounds.min[axis] = options->bounds.min[axis];
        outline->field.bounds.max[axis] = options->bounds.max[axis];
    }
    return outline;
}
