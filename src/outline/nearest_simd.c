#include "outline/nearest.h"

/// Near a centre of curvature the distance along an edge is almost level, and may dip twice.
static nf_foot search_whole_edge(const nf_edge *edge, lanes2 p, nf_foot best)
{
    enum { STARTS = 4, STEPS = 4 };
    nf_foot tries[STARTS];
    for (int i = 0; i < STARTS; i++)
        tries[i] = nf_foot_at(edge, p, lanes_splat((float)i / (STARTS - 1)));
    for (int step = 0; step < STEPS; step++)
        for (int i = 0; i < STARTS; i++)
            tries[i] = nf_foot_step(edge, p, tries[i], 1e-3f);
    lanes least = lanes2_dot(best.offset, best.offset);
    for (int i = 0; i < STARTS; i++) {
        // By more than rounding: a foot that is merely as near may lie further along.
        lanes squared = lanes2_dot(tries[i].offset, tries[i].offset);
        lane_mask nearer = lanes_less(squared * (1 + 5e-7f), least);
        best = nf_foot_select(nearer, tries[i], best);
        least = lanes_select(nearer, squared, least);
    }
    return best;
}

void NF_KERNEL(nf_foot_perfect)(const nf_edge *edge, const lanes2 *p, nf_foot *foot)
{
    nf_foot next = nf_foot_step(edge, *p, *foot, 0.1f);
    nf_foot start = nf_foot_at(edge, *p, lanes_splat(0));
    nf_foot end = nf_foot_at(edge, *p, lanes_splat(1));
    lanes firmness = lanes_min(nf_foot_firmness(edge, &start), nf_foot_firmness(edge, &end));
    firmness = lanes_min(firmness, nf_foot_firmness(edge, &next));
    lane_mask doubtful = lanes_less(firmness * edge->chord_scale, lanes_splat(0.2f)) |
                         lanes_less(lanes_splat(0.005f), lanes_abs(next.t - foot->t));
    *foot = next;
    if (lanes_bits(doubtful))
        *foot = nf_foot_select(doubtful, search_whole_edge(edge, *p, next), next);
}

NF_INLINE lanes column(const nf_chords *chords, int name, size_t first)
{
    return (lanes)int_lanes_load(chords->column[name] + first);
}

NF_INLINE lanes chord_distance(const nf_chords *chords, size_t first, float x, float y)
{
    lanes2 p = {x - column(chords, NF_CHORD_X, first), y - column(chords, NF_CHORD_Y, first)};
    lanes2 chord = {column(chords, NF_CHORD_DX, first), column(chords, NF_CHORD_DY, first)};
    nf_foot foot = nf_foot_on_chord(p, chord, column(chords, NF_CHORD_SCALE, first));
    return lanes_sqrt(lanes2_dot(foot.offset, foot.offset));
}

float NF_KERNEL(nf_chords_cull)(const nf_chords *from, float x, float y, float margin, bool whole,
                                nf_chords *to)
{
    // The lower bounds wait in a column of `to`: what is kept never overtakes what is read.
    uint32_t *lower_bounds = to->column[NF_CHORD_EDGE];
    lanes upper = lanes_splat(INFINITY), lower = upper;
    for (size_t i = 0; i < from->count; i += LANE_COUNT) {
        lanes distance = chord_distance(from, i, x, y), bulge = column(from, NF_CHORD_BULGE, i);
        upper = lanes_min_size(upper, distance + bulge);
        lower = lanes_min(lower, distance - bulge);
        int_lanes_store(lower_bounds + i, (int_lanes)(distance - bulge));
    }
    lanes reach = lanes_splat((lanes_least(upper) + margin) * (1 + 1e-6f) + 1e-6f);
    size_t kept = 0;
    for (size_t i = 0; i < from->count; i += LANE_COUNT) {
        unsigned bits = lanes_bits(lanes_less((lanes)int_lanes_load(lower_bounds + i), reach)) &
                        lanes_first_bits(from->count - i);
        for (int name = whole ? 0 : NF_CHORD_EDGE; name < NF_CHORD_COLUMNS; name++)
            lanes_append(to->column[name] + kept, int_lanes_load(from->column[name] + i), bits);
        kept += (size_t)__builtin_popcount(bits);
    }
    to->count = kept;
    for (int name = 0; whole && name < NF_CHORD_COLUMNS; name++)
        int_lanes_store(to->column[name] + kept, int_lanes_splat((int32_t)to->column[name][0]));
    return lanes_least(lower);
}

/// From a point to the nearest start of one of these edges. The outline is no further.
static float reach_of(const nf_edge *edges, const uint32_t *found, size_t count, float x, float y)
{
    float least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        float across = edges[found[i]].start[0] - x, up = edges[found[i]].start[1] - y;
        least = across * across + up * up < least ? across * across + up * up : least;
    }
    return sqrtf(least);
}

/// In the order of the edges, which settles ties as it would among all of them.
static bool copy_chords(const nf_chords *all, const uint32_t *found, size_t count, nf_chords *some,
                        nf_arena *scratch)
{
    size_t words = nf_groups(all->count, 64), end = 0;
    uint64_t *marks = nf_arena_zeros(scratch, words, sizeof *marks);
    if (!marks || !nf_chords_take(some, count, scratch))
        return false;
    for (size_t i = 0; i < count; i++)
        marks[found[i] / 64] |= (uint64_t)1 << found[i] % 64;
    for (size_t word = 0; word < words; word++) {
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1, end++)
            for (int name = 0; name < NF_CHORD_COLUMNS; name++)
                some->column[name][end] = all->column[name][64 * word + __builtin_ctzll(bits)];
    }
    for (int name = 0; name < NF_CHORD_COLUMNS; name++)
        int_lanes_store(some->column[name] + end, int_lanes_splat((int32_t)some->column[name][0]));
    return true;
}

bool NF_KERNEL(nf_chords_around)(const nf_outline *outline, float x, float y, float margin,
                                 nf_chords *some, nf_arena *scratch)
{
    enum { FEW = 2048, DEARER = 8 }; // Copying a chord takes this many times as long as culling it.
    *some = outline->chords;
    if (some->count <= FEW)
        return true;
    uint32_t *found = nf_arena_take(scratch, some->count, sizeof *found);
    if (!found)
        return false;
    // The outline's longest side is 1.
    for (float reach = margin + 1 / sqrtf((float)some->count); reach < 1;) {
        nf_rectangle square = nf_rectangle_grown((nf_rectangle){x, y, x, y}, reach * 1.001 + 1e-5);
        size_t count = NF_KERNEL(nf_boxes_find)(&outline->boxes, &square, found);
        if (count > some->count / DEARER)
            break;
        float needed = count ? reach_of(outline->edges, found, count, x, y) + margin : 2 * reach;
        if (needed <= reach)
            return copy_chords(&outline->chords, found, count, some, scratch);
        reach = needed;
    }
    return true;
}
