// Joining the boundary's chords into contours of curves: the last step of merge.h.
#include "outline/merge.h"

#define NONE UINT32_MAX

typedef struct linking {
    const nf_merging *merge;
    const nf_chord *chords;
    const nf_xy *vertices;
    uint32_t *first_leaving; ///< For each vertex: a list of the unused chords that start there.
    uint32_t *next_leaving;  ///< For each chord: the rest of that list.
    nf_contours *boundary;
    nf_xy pen; ///< The end of the contour so far.
} linking;

static nf_xy direction(const linking *work, uint32_t chord)
{
    const uint32_t *ends = work->chords[chord].vertex;
    return nf_xy_subtract(work->vertices[ends[1]], work->vertices[ends[0]]);
}

static double turn_angle(const linking *work, uint32_t from, uint32_t to)
{
    nf_xy in = direction(work, from), out = direction(work, to);
    return atan2(nf_xy_cross(in, out), nf_xy_dot(in, out));
}

/// Takes the chord that goes on from another, or NONE. Where areas touch, the sharpest left turn
/// keeps each to its own contour.
static uint32_t take_next(const linking *work, uint32_t chord)
{
    uint32_t *best = &work->first_leaving[work->chords[chord].vertex[1]];
    if (*best == NONE)
        return NONE;
    for (uint32_t *link = &work->next_leaving[*best]; *link != NONE;
         link = &work->next_leaving[*link])
        if (turn_angle(work, chord, *link) > turn_angle(work, chord, *best))
            best = link;
    uint32_t next = *best;
    *best = work->next_leaving[next];
    return next;
}

/// Adds the curve for a run of chords of one piece, unless it is too short to have a direction.
static void add_run(linking *work, const nf_chord *first, const nf_chord *last)
{
    nf_xy end = work->vertices[last->vertex[1]];
    double shortest = 2 * work->merge->tolerance;
    if (nf_xy_squared_distance(work->pen, end) < shortest * shortest)
        return;
    const nf_curve *whole = &((const nf_piece *)work->merge->pieces.items)[first->piece].curve;
    nf_curve curve = nf_curve_between(whole, first->t[0], last->t[1]);
    if (!nf_xy_equal(curve.at[0], work->pen) || !nf_xy_equal(curve.at[3], end)) {
        bool straight = nf_curve_squared_slack(&curve) < shortest * shortest / 64;
        nf_curve_move_end(&curve, 0, work->pen);
        nf_curve_move_end(&curve, 3, end);
        if (straight)
            curve = nf_curve_line(work->pen, end);
    }
    NF_PUSH(&work->boundary->curves, &curve);
    work->pen = end;
}

/// Closes the new curves into a contour, unless it is too thin to count.
static void finish_contour(const linking *work, size_t first)
{
    nf_list *list = &work->boundary->curves;
    nf_curve *curves = list->items;
    if (list->count == first)
        return;
    nf_xy start = curves[first].at[0];
    nf_curve_move_end(&curves[list->count - 1], 3, start);
    double area = 0, girth = 0;
    for (size_t i = first; i < list->count; i++) {
        nf_xy chord = nf_curve_chord(&curves[i]);
        area += nf_curve_area(&curves[i], start);
        girth += nf_max(fabs(chord.x), fabs(chord.y));
    }
    double thinnest = nf_max(work->merge->tolerance, area < 0 ? work->merge->thinnest_hole : 0);
    if (fabs(area) <= thinnest * girth)
        list->count = first;
    nf_contours_close(work->boundary);
}

static bool continues(const nf_chord *chord, const nf_chord *next)
{
    return chord->piece == next->piece && (chord->t[0] < chord->t[1]) == (next->t[0] < next->t[1]);
}

static void follow_contour(linking *work, uint32_t start)
{
    size_t first_curve = work->boundary->curves.count;
    uint32_t chord = work->first_leaving[start], run = chord;
    work->first_leaving[start] = work->next_leaving[chord];
    work->pen = work->vertices[start];
    while (chord != NONE) {
        uint32_t next = work->chords[chord].vertex[1] == start ? NONE : take_next(work, chord);
        if (next == NONE || !continues(&work->chords[chord], &work->chords[next])) {
            add_run(work, &work->chords[run], &work->chords[chord]);
            run = next;
        }
        chord = next;
    }
    finish_contour(work, first_curve);
}

bool nf_merge_link(const nf_merging *merge, nf_contours *boundary)
{
    size_t vertices = merge->vertices.count, count = merge->chords.count;
    linking work = {.merge = merge,
                    .chords = merge->chords.items,
                    .vertices = merge->vertices.items,
                    .first_leaving = nf_arena_take(merge->scratch, vertices, sizeof(uint32_t)),
                    .next_leaving = nf_arena_take(merge->scratch, count, sizeof(uint32_t)),
                    .boundary = boundary};
    if (!work.first_leaving || !work.next_leaving || !nf_list_reserve(&boundary->curves, count))
        return false;
    memset(work.first_leaving, 0xFF, vertices * sizeof *work.first_leaving);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *first = &work.first_leaving[work.chords[i].vertex[0]];
        work.next_leaving[i] = *first;
        *first = i;
    }
    // Low vertices are the pieces' own ends, so a contour seldom starts in the middle of a curve.
    for (uint32_t vertex = 0; vertex < vertices; vertex++)
        while (work.first_leaving[vertex] != NONE)
            follow_contour(&work, vertex);
    return !nf_contours_failed(boundary);
}
