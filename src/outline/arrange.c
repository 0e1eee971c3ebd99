// In each round, vertices that are close are welded, a chord that passes close to a vertex is led
// through it, and chords that cross get a vertex there. Each change can bring about others, so
// the chords that it touched are looked at again in the next round.
#include "base/error.h"
#include "outline/merge.h"

#include <stdlib.h>

enum {
    MOST_ROUNDS = 64,      // Two or three are usual.
    INSERTION_EFFORT = 50, // In tests of two chords.
    SHORT_CHORD = 32,      // In tolerances.
};

#define UNWELDED UINT32_MAX

/// A vertex to put into a chord.
typedef struct insertion {
    uint32_t chord, vertex;
    double along; ///< 0..1
} insertion;

typedef struct arranging {
    nf_merging *merge;
    double squared_weld;
    /// For each vertex: UNWELDED, the vertex that it moves to, or itself if others move to it.
    uint32_t *target;
    bool *again; ///< For each chord: it is to stay unsettled.
    nf_list insertions;
    nf_list spare_chords, rectangles;
    bool changed;
} arranging;

static nf_xy vertex_at(const arranging *work, uint32_t vertex)
{
    return ((const nf_xy *)work->merge->vertices.items)[vertex];
}

/// A vertex moves only to one that stays put, so that a dense line cannot collapse in a chain.
static void weld(const arranging *work, uint32_t a, uint32_t b)
{
    uint32_t *target = work->target;
    uint32_t stays = a < b ? a : b, moves = a + b - stays;
    if (target[moves] == moves) {
        moves = stays;
        stays = a + b - moves;
    }
    if (target[moves] == UNWELDED && (target[stays] == UNWELDED || target[stays] == stays))
        target[moves] = target[stays] = stays;
}

static bool weld_ends(const arranging *work, const nf_chord *a, const nf_chord *b)
{
    bool close = false;
    for (int i = 0; i < 4; i++) {
        uint32_t u = a->vertex[i / 2], v = b->vertex[i % 2];
        if (u != v &&
            nf_xy_squared_distance(vertex_at(work, u), vertex_at(work, v)) < work->squared_weld) {
            weld(work, u, v);
            close = true;
        }
    }
    return close;
}

/// Whether a point counts as on a chord. `along` is 0..1, and `aside` is times the chord's length.
/// It reaches half as far as welding: were it as far, two chords from one vertex could each be led
/// through the other's end for ever.
static bool lies_on(const arranging *work, const nf_chord *chord, nf_xy point, nf_xy direction,
                    double along, double aside)
{
    double squared_reach = work->squared_weld * nf_xy_dot(direction, direction);
    if (aside * aside >= squared_reach / 4)
        return false;
    if (nf_xy_dot(direction, direction) < SHORT_CHORD * SHORT_CHORD * work->squared_weld)
        return true;
    // It must be near the curve too, or a long chord would be wound onto a curve that it touches.
    const nf_curve *curve = &((const nf_piece *)work->merge->pieces.items)[chord->piece].curve;
    nf_xy on_curve = nf_curve_point(curve, chord->t[0] + along * (chord->t[1] - chord->t[0]));
    double astray = nf_xy_cross(direction, nf_xy_subtract(point, on_curve));
    return astray * astray < squared_reach || aside * aside < 1e-6 * squared_reach;
}

/// Leads a chord through the ends of another that lie on it. Otherwise returns false, with the
/// side of the chord that each end is on.
static bool lead_through(arranging *work, uint32_t index, const nf_chord *other, double sides[2])
{
    const nf_chord *chord = (const nf_chord *)work->merge->chords.items + index;
    nf_xy start = vertex_at(work, chord->vertex[0]);
    nf_xy direction = nf_xy_subtract(vertex_at(work, chord->vertex[1]), start);
    double squared_length = nf_xy_dot(direction, direction);
    bool led = false;
    for (int end = 0; end < 2; end++) {
        uint32_t vertex = other->vertex[end];
        sides[end] = 0;
        if (vertex == chord->vertex[0] || vertex == chord->vertex[1])
            continue;
        nf_xy offset = nf_xy_subtract(vertex_at(work, vertex), start);
        double along = nf_xy_dot(offset, direction);
        sides[end] = nf_xy_cross(direction, offset);
        if (along > 0 && along < squared_length &&
            lies_on(work, chord, vertex_at(work, vertex), direction, along / squared_length,
                    sides[end])) {
            NF_PUSH(&work->insertions, &(insertion){index, vertex, along / squared_length});
            led = true;
        }
    }
    return led;
}

static void settle_pair(arranging *work, uint32_t a, uint32_t b)
{
    const nf_chord *chords = work->merge->chords.items;
    if (weld_ends(work, &chords[a], &chords[b])) {
        work->again[a] = work->again[b] = work->changed = true;
        return;
    }
    double ends_of_a[2], ends_of_b[2];
    bool led = lead_through(work, a, &chords[b], ends_of_b);
    if (lead_through(work, b, &chords[a], ends_of_a) || led)
        return;
    if (ends_of_a[0] * ends_of_a[1] >= 0 || ends_of_b[0] * ends_of_b[1] >= 0)
        return;
    double along_a = ends_of_a[0] / (ends_of_a[0] - ends_of_a[1]);
    double along_b = ends_of_b[0] / (ends_of_b[0] - ends_of_b[1]);
    nf_xy crossing = nf_xy_mix(vertex_at(work, chords[a].vertex[0]),
                               vertex_at(work, chords[a].vertex[1]), along_a);
    nf_xy on_b = nf_xy_mix(vertex_at(work, chords[b].vertex[0]),
                           vertex_at(work, chords[b].vertex[1]), along_b);
    if (nf_xy_squared_distance(crossing, on_b) > work->squared_weld / 16)
        return; // They lie apart along one line, and their sides were only rounding.
    uint32_t vertex = (uint32_t)work->merge->vertices.count;
    NF_PUSH(&work->merge->vertices, &crossing);
    NF_PUSH(&work->insertions, &(insertion){a, vertex, along_a});
    NF_PUSH(&work->insertions, &(insertion){b, vertex, along_b});
}

static bool index_chords(arranging *work)
{
    nf_merging *merge = work->merge;
    const nf_chord *chords = merge->chords.items;
    if (!nf_list_reserve(&work->rectangles, merge->chords.count + 1))
        return false;
    nf_rectangle *rectangles = work->rectangles.items;
    for (size_t i = 0; i < merge->chords.count; i++) {
        nf_xy ends[2] = {vertex_at(work, chords[i].vertex[0]),
                         vertex_at(work, chords[i].vertex[1])};
        rectangles[i] = nf_rectangle_around(ends, 2);
    }
    return nf_merge_index(merge, rectangles, merge->chords.count);
}

static bool find_changes(arranging *work)
{
    nf_merging *merge = work->merge;
    const nf_chord *chords = merge->chords.items;
    const nf_rectangle *rectangles = work->rectangles.items;
    for (uint32_t a = 0; a < merge->chords.count; a++) {
        if (!chords[a].unsettled)
            continue;
        nf_rectangle near = nf_rectangle_grown(rectangles[a], merge->tolerance);
        size_t found = NF_PICK(merge->isa, nf_boxes_find)(&merge->boxes, &near, merge->found);
        size_t before = work->insertions.count;
        for (size_t i = 0; i < found; i++) {
            uint32_t b = merge->found[i];
            if (b > a || !chords[b].unsettled)
                settle_pair(work, a, b);
        }
        if (!nf_merge_spend(merge,
                            2 * found + INSERTION_EFFORT * (work->insertions.count - before)) ||
            !nf_check_curve_count(work->insertions.count / 2, merge->scratch->error))
            return false;
    }
    work->changed |= work->insertions.count > 0;
    return !work->insertions.failed && !merge->vertices.failed;
}

static int compare_insertions(const void *left, const void *right)
{
    const insertion *a = left, *b = right;
    if (a->chord != b->chord)
        return a->chord < b->chord ? -1 : 1;
    if (a->along != b->along)
        return a->along < b->along ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool undoes_last(const arranging *work, const nf_chord *chord)
{
    const nf_list *kept = &work->spare_chords;
    if (kept->count == 0)
        return false;
    const nf_chord *last = (const nf_chord *)kept->items + kept->count - 1;
    const nf_piece *pieces = work->merge->pieces.items;
    return last->vertex[0] == chord->vertex[1] && last->vertex[1] == chord->vertex[0] &&
           pieces[last->piece].part == pieces[chord->piece].part;
}

/// Keeps a chord, with its ends welded, unless they have become one or it only doubles back.
static void keep_chord(arranging *work, nf_chord chord, size_t weldable)
{
    for (int end = 0; end < 2; end++) {
        uint32_t vertex = chord.vertex[end];
        if (vertex < weldable && work->target[vertex] != UNWELDED) {
            chord.vertex[end] = work->target[vertex];
            chord.unsettled = true;
        }
    }
    if (undoes_last(work, &chord))
        work->spare_chords.count--;
    else if (chord.vertex[0] != chord.vertex[1])
        NF_PUSH(&work->spare_chords, &chord);
}

/// `weldable` is the number of vertices that there were when the round began.
static bool apply_changes(arranging *work, size_t weldable)
{
    nf_merging *merge = work->merge;
    const nf_chord *chords = merge->chords.items;
    const insertion *insertions = work->insertions.items;
    size_t next = 0, count = work->insertions.count;
    if (count > 0)
        qsort(work->insertions.items, count, sizeof *insertions, compare_insertions);
    work->spare_chords.count = 0;
    if (!nf_list_reserve(&work->spare_chords, merge->chords.count + count))
        return false;
    for (size_t i = 0; i < merge->chords.count; i++) {
        nf_chord rest = chords[i];
        rest.unsettled = work->again[i];
        for (; next < count && insertions[next].chord == i; next++) {
            rest.unsettled = true;
            nf_chord before = rest;
            before.vertex[1] = rest.vertex[0] = insertions[next].vertex;
            before.t[1] = rest.t[0] =
                chords[i].t[0] + insertions[next].along * (chords[i].t[1] - chords[i].t[0]);
            keep_chord(work, before, weldable);
        }
        keep_chord(work, rest, weldable);
    }
    nf_list old = merge->chords;
    merge->chords = work->spare_chords;
    work->spare_chords = old;
    return nf_check_curve_count(merge->chords.count, merge->scratch->error);
}

static bool begin_round(arranging *work)
{
    const nf_merging *merge = work->merge;
    work->target = nf_arena_take(merge->scratch, merge->vertices.count, sizeof *work->target);
    work->again = nf_arena_zeros(merge->scratch, merge->chords.count, sizeof *work->again);
    if (!work->target || !work->again)
        return false;
    memset(work->target, 0xFF, merge->vertices.count * sizeof *work->target);
    work->insertions.count = 0;
    work->changed = false;
    return index_chords(work);
}

bool nf_merge_arrange(nf_merging *merge)
{
    arranging work = {.merge = merge,
                      .squared_weld = merge->tolerance * merge->tolerance,
                      .insertions = NF_LIST(insertion, merge->scratch),
                      .spare_chords = NF_LIST(nf_chord, merge->scratch),
                      .rectangles = NF_LIST(nf_rectangle, merge->scratch)};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        size_t weldable = merge->vertices.count;
        if (!begin_round(&work) || !find_changes(&work))
            return false;
        if (!work.changed)
            return true;
        if (!apply_changes(&work, weldable))
            return false;
    }
    return NF_FAIL(merge->scratch->error, NF_ERROR_LIMIT,
                   "too many of the outline's curves meet in one place to be merged; simplify it");
}
