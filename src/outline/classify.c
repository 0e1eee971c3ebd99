// A ray from the middle of a chord gives each part's winding number on one side of it, and the
// chords that lie on top of it give the other. The answer holds until the next junction.
#include "outline/merge.h"

#include <stdlib.h>

enum { PART_EFFORT = 2 }; // Of sorting and painting a part, in tests of two chords.

typedef enum verdict { DROP, KEEP, KEEP_REVERSED } verdict;

typedef struct classifying {
    nf_merging *merge;
    int *winding;      ///< For each part; zero between rays.
    bool *is_touched;  ///< For each part.
    uint32_t *touched; ///< The parts that the ray has met.
    size_t touched_count;
    uint32_t *covering;
} classifying;

static void wind(classifying *work, const nf_chord *chord, int change)
{
    uint32_t part = ((const nf_piece *)work->merge->pieces.items)[chord->piece].part;
    work->winding[part] += change;
    if (!work->is_touched[part]) {
        work->is_touched[part] = true;
        work->touched[work->touched_count++] = part;
    }
}

static int compare_parts(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static bool is_inside(const classifying *work)
{
    const nf_merging *merge = work->merge;
    size_t count = 0;
    for (size_t i = 0; i < work->touched_count; i++) {
        uint32_t index = work->touched[i];
        const nf_outline_part *part = &merge->parts[index];
        int mask = part->rule == NF_FILL_EVEN_ODD && !part->stroke ? 1 : -1;
        if (work->winding[index] & mask)
            work->covering[count++] = index;
    }
    if (count > 1)
        qsort(work->covering, count, sizeof *work->covering, compare_parts);
    return merge->rule.inside(merge->rule.user, work->covering, count);
}

/// 1 if the chord runs up through height `y`, -1 if down, else 0. A vertex at that very height
/// counts as below it.
static int rise(nf_xy from, nf_xy to, double y)
{
    return (from.y <= y) - (to.y <= y);
}

/// Winds the chords that a ray to the right of `origin` crosses. Those that lie on `chord` go to
/// the front of the found list instead; returns how many they are.
static size_t cast_ray(classifying *work, const nf_chord *chord, nf_xy origin, size_t found)
{
    nf_merging *merge = work->merge;
    const nf_xy *vertices = merge->vertices.items;
    size_t twins = 0;
    for (size_t i = 0; i < found; i++) {
        const nf_chord *other = (const nf_chord *)merge->chords.items + merge->found[i];
        int start = other->vertex[0] != chord->vertex[0];
        if (other->vertex[start] == chord->vertex[0] && other->vertex[!start] == chord->vertex[1]) {
            merge->found[twins++] = merge->found[i];
            continue;
        }
        nf_xy from = vertices[other->vertex[0]], to = vertices[other->vertex[1]];
        int change = rise(from, to, origin.y);
        if (change * nf_xy_cross(nf_xy_subtract(to, from), nf_xy_subtract(origin, from)) > 0)
            wind(work, other, change);
    }
    return twins;
}

static bool judge(classifying *work, uint32_t index, verdict *result)
{
    nf_merging *merge = work->merge;
    const nf_chord *chords = merge->chords.items, *chord = &chords[index];
    const nf_xy *vertices = merge->vertices.items;
    nf_xy from = vertices[chord->vertex[0]], to = vertices[chord->vertex[1]];
    nf_xy middle = nf_xy_mix(from, to, 0.5);
    nf_rectangle ray = nf_rectangle_grown(nf_rectangle_around(&middle, 1), 0);
    ray.right = 0x1p127f;
    size_t found = NF_PICK(merge->isa, nf_boxes_find)(&merge->boxes, &ray, merge->found);
    size_t twins = cast_ray(work, chord, middle, found);

    // The ray started on the chord's +x side, or above it if it is level.
    int slope = rise(from, to, middle.y);
    bool started_left = slope != 0 ? slope < 0 : to.x > from.x;
    bool near_side = is_inside(work), is_first = true;
    for (size_t i = 0; i < twins; i++) {
        const nf_chord *twin = &chords[merge->found[i]];
        wind(work, twin, (twin->vertex[0] == chord->vertex[0]) == started_left ? -1 : 1);
        is_first &= merge->found[i] >= index;
    }
    *result = DROP;
    if (is_first && near_side != is_inside(work))
        *result = near_side == started_left ? KEEP : KEEP_REVERSED;

    size_t effort = found + PART_EFFORT * work->touched_count;
    while (work->touched_count > 0) {
        uint32_t part = work->touched[--work->touched_count];
        work->winding[part] = 0;
        work->is_touched[part] = false;
    }
    return nf_merge_spend(merge, effort);
}

static void keep_boundary(nf_list *list, const verdict *verdicts)
{
    nf_chord *chords = list->items;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        nf_chord old = chords[i];
        if (verdicts[i] == KEEP)
            chords[kept++] = old;
        else if (verdicts[i] == KEEP_REVERSED)
            chords[kept++] =
                (nf_chord){{old.vertex[1], old.vertex[0]}, old.piece, false, {old.t[1], old.t[0]}};
    }
    list->count = kept;
}

bool nf_merge_classify(nf_merging *merge)
{
    nf_arena *scratch = merge->scratch;
    size_t parts = merge->part_count, count = merge->chords.count;
    classifying work = {.merge = merge,
                        .winding = nf_arena_zeros(scratch, parts, sizeof(int)),
                        .is_touched = nf_arena_zeros(scratch, parts, sizeof(bool)),
                        .touched = nf_arena_take(scratch, parts, sizeof(uint32_t)),
                        .covering = nf_arena_take(scratch, parts, sizeof(uint32_t))};
    uint32_t *leaving = nf_arena_zeros(scratch, merge->vertices.count, sizeof *leaving);
    verdict *verdicts = nf_arena_take(scratch, count, sizeof *verdicts);
    if (!work.winding || !work.is_touched || !work.touched || !work.covering || !leaving ||
        !verdicts)
        return false;

    const nf_chord *chords = merge->chords.items;
    for (size_t i = 0; i < count; i++)
        leaving[chords[i].vertex[0]]++;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t start = chords[i].vertex[0];
        if (i > 0 && chords[i - 1].vertex[1] == start && leaving[start] == 1)
            verdicts[i] = verdicts[i - 1];
        else if (!judge(&work, i, &verdicts[i]))
            return false;
    }
    keep_boundary(&merge->chords, verdicts);
    return true;
}
