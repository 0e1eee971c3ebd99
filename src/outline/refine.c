// Standing chords in for curves: the first step of merge.h.
#include "base/error.h"
#include "outline/merge.h"

#include <stdlib.h>

enum {
    POLL_EFFORT = 1 << 20,
    CURVE_EFFORT = 8, // A test of two curves, in tests of two chords.
};

/// A parameter of a piece at which a chord starts.
typedef struct cut {
    uint32_t piece;
    bool unsettled;
    double t;
} cut;

/// A stretch of a piece, made by halving.
typedef struct span {
    nf_curve curve;
    double from, to;
    uint32_t piece;
} span;

typedef struct refining {
    nf_list cuts;
    double gap;          ///< Spans that are further apart stay apart, however they are welded.
    double squared_flat; ///< A span with no more slack than this is as good as its chord.
    size_t tests;
} refining;

bool nf_merge_spend(nf_merging *merge, size_t pairs)
{
    size_t before = merge->effort;
    merge->effort += pairs;
    if (before / POLL_EFFORT == merge->effort / POLL_EFFORT)
        return true;
    if (merge->effort > merge->rule.most_effort)
        return NF_FAIL(merge->scratch->error, NF_ERROR_LIMIT,
                       "too many of the outline's curves overlap to be merged; simplify it");
    return nf_host_continues(merge->host, merge->scratch->error);
}

bool nf_merge_index(nf_merging *merge, const nf_rectangle *rectangles, size_t count)
{
    merge->found = nf_arena_take(merge->scratch, count, sizeof *merge->found);
    return merge->found &&
           nf_boxes_build(&merge->boxes, rectangles, count, merge->isa, merge->scratch);
}

/// Whether each leg of the control polygon is within about 50 degrees of the chord.
static bool is_steady(const nf_curve *curve)
{
    nf_xy chord = nf_curve_chord(curve);
    bool steady = chord.x != 0 || chord.y != 0;
    for (int i = 0; i < 3; i++) {
        nf_xy leg = nf_curve_leg(curve, i);
        steady &= nf_xy_dot(leg, chord) >= 0.8 * fabs(nf_xy_cross(leg, chord));
    }
    return steady;
}

static void add_pieces(nf_merging *merge, const nf_curve *curve, uint32_t part, int halvings)
{
    double flat = merge->tolerance / 4;
    if (halvings <= 0 && (is_steady(curve) || nf_curve_squared_slack(curve) <= flat * flat)) {
        NF_PUSH(&merge->pieces, &(nf_piece){*curve, part, (uint32_t)merge->pieces.count + 1});
        return;
    }
    nf_curve before, after;
    nf_curve_split(*curve, 0.5, &before, &after);
    add_pieces(merge, &before, part, halvings - 1);
    add_pieces(merge, &after, part, halvings - 1);
}

void nf_merge_add_contour(nf_merging *merge, const nf_curve *curves, size_t count, uint32_t part)
{
    // With three pieces or more, no two are joined at both ends.
    int halvings = count < 3 ? 3 - (int)count : 0;
    size_t first = merge->pieces.count;
    for (size_t i = 0; i < count; i++)
        add_pieces(merge, &curves[i], part, halvings);
    if (!merge->pieces.failed)
        ((nf_piece *)merge->pieces.items)[merge->pieces.count - 1].next = (uint32_t)first;
}

/// The range of a curve's control points along a direction.
static inline nf_interval project(const nf_curve *curve, nf_xy origin, nf_xy direction)
{
    double at[4];
    for (int i = 0; i < 4; i++)
        at[i] = nf_xy_dot(nf_xy_subtract(curve->at[i], origin), direction);
    return (nf_interval){nf_min(nf_min(at[0], at[1]), nf_min(at[2], at[3])),
                         nf_max(nf_max(at[0], at[1]), nf_max(at[2], at[3]))};
}

/// Whether `b` stays clear of the rectangle that holds `a` and lies along its chord.
static bool stays_clear(const nf_curve *a, const nf_curve *b, double gap)
{
    nf_xy chord = nf_curve_chord(a);
    double room = gap * (fabs(chord.x) + fabs(chord.y));
    nf_xy axes[2] = {{-chord.y, chord.x}, chord};
    for (int i = 0; i < 2; i++) {
        nf_interval own = project(a, a->at[0], axes[i]), other = project(b, a->at[0], axes[i]);
        if (other.low > own.high + room || other.high < own.low - room)
            return true;
    }
    return false;
}

/// For `b` that starts where `a` ends: whether a line through that joint parts them.
static bool part_at_joint(const nf_curve *a, const nf_curve *b, double gap)
{
    nf_xy in = nf_curve_chord(a), out = nf_curve_chord(b);
    nf_xy across = nf_xy_step(nf_xy_scale(in, nf_xy_length(out)), out, nf_xy_length(in));
    double room = gap * (fabs(across.x) + fabs(across.y));
    return nf_xy_dot(in, across) > room && nf_xy_dot(out, across) > room &&
           project(a, b->at[0], across).high <= 0 && project(b, b->at[0], across).low >= 0;
}

static void halve(refining *work, const span *whole, span *before, span *after)
{
    double middle = (whole->from + whole->to) / 2;
    *before = (span){.from = whole->from, .to = middle, .piece = whole->piece};
    *after = (span){.from = middle, .to = whole->to, .piece = whole->piece};
    nf_curve_split(whole->curve, 0.5, &before->curve, &after->curve);
    NF_PUSH(&work->cuts, &(cut){whole->piece, false, middle});
}

static bool are_apart(const nf_curve *a, const nf_curve *b, bool joined, double gap)
{
    return joined ? part_at_joint(a, b, gap) : stays_clear(a, b, gap) || stays_clear(b, a, gap);
}

/// Halves two spans that are not apart until they are, or are flat. `joined`: `b` continues `a`.
static void separate(refining *work, const span *a, const span *b, bool joined)
{
    double slack_a = nf_curve_squared_slack(&a->curve), slack_b = nf_curve_squared_slack(&b->curve);
    if (nf_max(slack_a, slack_b) <= work->squared_flat) {
        NF_PUSH(&work->cuts, &(cut){a->piece, true, a->from});
        NF_PUSH(&work->cuts, &(cut){b->piece, true, b->from});
        return;
    }
    span halves[2];
    bool halve_a = slack_a > slack_b;
    halve(work, halve_a ? a : b, &halves[0], &halves[1]);
    work->tests += 2;
    for (int i = 0; i < 2; i++) {
        const span *first = halve_a ? &halves[i] : a, *second = halve_a ? b : &halves[i];
        bool still_joined = joined && i == (halve_a ? 1 : 0);
        if (!are_apart(&first->curve, &second->curve, still_joined, work->gap))
            separate(work, first, second, still_joined);
    }
}

static int compare_cuts(const void *left, const void *right)
{
    const cut *a = left, *b = right;
    if (a->piece != b->piece)
        return a->piece < b->piece ? -1 : 1;
    return (a->t > b->t) - (a->t < b->t);
}

/// Sorts the cuts and leaves one of each.
static void tidy(nf_list *list)
{
    cut *cuts = list->items;
    if (list->count == 0)
        return;
    qsort(cuts, list->count, sizeof *cuts, compare_cuts);
    size_t last = 0;
    for (size_t i = 1; i < list->count; i++) {
        if (compare_cuts(&cuts[last], &cuts[i]) == 0)
            cuts[last].unsettled |= cuts[i].unsettled;
        else
            cuts[++last] = cuts[i];
    }
    list->count = last + 1;
}

static void separate_pieces(refining *work, const nf_piece *pieces, uint32_t a, uint32_t b)
{
    uint32_t first = pieces[b].next == a ? b : a, second = a + b - first;
    bool joined = pieces[first].next == second;
    if (!are_apart(&pieces[first].curve, &pieces[second].curve, joined, work->gap))
        separate(work, &(span){pieces[first].curve, 0, 1, first},
                 &(span){pieces[second].curve, 0, 1, second}, joined);
}

static bool find_cuts(nf_merging *merge, refining *work)
{
    const nf_piece *pieces = merge->pieces.items;
    size_t count = merge->pieces.count, tidy_at = POLL_EFFORT;
    nf_rectangle *rectangles = nf_arena_take(merge->scratch, count, sizeof *rectangles);
    if (!rectangles)
        return false;
    for (size_t i = 0; i < count; i++)
        rectangles[i] = nf_rectangle_around(pieces[i].curve.at, 4);
    if (!nf_merge_index(merge, rectangles, count))
        return false;
    for (uint32_t a = 0; a < count; a++) {
        nf_rectangle near = nf_rectangle_grown(rectangles[a], work->gap);
        size_t found = NF_PICK(merge->isa, nf_boxes_find)(&merge->boxes, &near, merge->found);
        work->tests = found / 2;
        for (size_t i = 0; i < found; i++) {
            if (merge->found[i] > a)
                separate_pieces(work, pieces, a, merge->found[i]);
            if (work->cuts.count > tidy_at) {
                tidy(&work->cuts);
                tidy_at = 2 * work->cuts.count + POLL_EFFORT;
                if (!nf_check_curve_count(work->cuts.count, merge->scratch->error))
                    return false;
            }
        }
        if (!nf_merge_spend(merge, CURVE_EFFORT * work->tests))
            return false;
    }
    tidy(&work->cuts);
    return !work->cuts.failed;
}

bool nf_merge_refine(nf_merging *merge)
{
    double flat = merge->tolerance / 4;
    refining work = {NF_LIST(cut, merge->scratch), 2 * merge->tolerance, flat * flat, 0};
    size_t count = merge->pieces.count;
    if (!find_cuts(merge, &work) || !nf_list_reserve(&merge->vertices, count + work.cuts.count) ||
        !nf_list_reserve(&merge->chords, count + work.cuts.count))
        return false;

    // A piece's index is also that of its first vertex.
    const nf_piece *pieces = merge->pieces.items;
    for (size_t i = 0; i < count; i++)
        NF_PUSH(&merge->vertices, &pieces[i].curve.at[0]);
    const cut *cuts = work.cuts.items;
    size_t next = 0;
    for (uint32_t i = 0; i < count; i++) {
        nf_chord chord = {{i, pieces[i].next}, i, false, {0, 1}};
        for (; next < work.cuts.count && cuts[next].piece == i; next++) {
            double t = cuts[next].t;
            if (t > 0) {
                uint32_t vertex = (uint32_t)merge->vertices.count;
                nf_xy point = nf_curve_point(&pieces[i].curve, t);
                NF_PUSH(&merge->vertices, &point);
                NF_PUSH(
                    &merge->chords,
                    &(nf_chord){{chord.vertex[0], vertex}, i, chord.unsettled, {chord.t[0], t}});
                chord.vertex[0] = vertex;
                chord.t[0] = t;
            }
            chord.unsettled = cuts[next].unsettled;
        }
        NF_PUSH(&merge->chords, &chord);
    }
    return true;
}
