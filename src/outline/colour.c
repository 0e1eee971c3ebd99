// Edge colouring, after Chlumsky, "Shape Decomposition for Multi-channel Distance Fields" (2015).
// Each side, from one corner to the next, is drawn in two of the three channels, and the sides at
// a corner share just one. The median of the channels then has the corner.
//
// A bar or a gap that is too thin for a plain field survives too, if its two sides differ. Those
// run opposite ways, so colour 0 is meant for sides that head one way and colour 1 for the other.
// Colour 2 is a spare, for where neighbours would be the same.
#include "outline/outline.h"

enum { COLOURS = 3, SPARE = 2, ALL_CHANNELS = 7 };

typedef struct side {
    float cost[COLOURS];
    /// For each colour of the first side and each of this one: the best for the side before.
    uint8_t before[COLOURS][COLOURS];
    uint8_t colour;
} side;

static unsigned channels_of(unsigned colour)
{
    return ALL_CHANNELS ^ 1u << colour;
}

/// A loop with one corner has one side, which must differ from itself there. Its middle third is
/// drawn in all channels, so that the changes of colour along it make no corners.
static void colour_teardrop(nf_edge *edges, size_t count, size_t corner)
{
    for (size_t i = 0; i < count; i++) {
        size_t third = (3 * i + 1) / count;
        edges[(corner + i) % count].channels =
            third == 1 ? ALL_CHANNELS : channels_of((unsigned)third / 2);
    }
}

/// A ring's two loops run opposite ways round.
static void colour_loop(nf_edge *edges, size_t count)
{
    float area = 0;
    for (size_t i = 0; i < count; i++)
        area += (edges[i].start[0] - edges[0].start[0]) * edges[i].chord[1];
    for (size_t i = 0; i < count; i++)
        edges[i].channels = channels_of(area < 0);
}

static void add_cost(side *to, const nf_edge *edge)
{
    // The two ways are parted along an uncommon slope. Level bars, often the thinnest, count more.
    float heading = edge->chord[0] - 0.4f * edge->chord[1];
    float length = 1.5f * fabsf(edge->chord[0]) + fabsf(edge->chord[1]);
    to->cost[heading > 0] += length;
    to->cost[SPARE] += length / 2;
}

/// The cheapest colours, with no two neighbours alike: Viterbi's algorithm for each first colour.
static void choose_colours(side *sides, size_t count)
{
    float total[COLOURS][COLOURS];
    for (int first = 0; first < COLOURS; first++)
        for (int c = 0; c < COLOURS; c++)
            total[first][c] = c == first ? sides[0].cost[c] : INFINITY;
    for (size_t i = 1; i < count; i++) {
        for (int first = 0; first < COLOURS; first++) {
            float old[COLOURS] = {total[first][0], total[first][1], total[first][2]};
            for (int c = 0; c < COLOURS; c++) {
                int one = (c + 1) % COLOURS, other = (c + 2) % COLOURS;
                int best = old[one] < old[other] ? one : other;
                sides[i].before[first][c] = (uint8_t)best;
                total[first][c] = old[best] + sides[i].cost[c];
            }
        }
    }
    int first = 0, last = 1;
    for (int i = 0; i < COLOURS * COLOURS; i++) {
        if (i / COLOURS != i % COLOURS && total[i / COLOURS][i % COLOURS] < total[first][last]) {
            first = i / COLOURS;
            last = i % COLOURS;
        }
    }
    for (size_t i = count; i-- > 0; last = sides[i].before[first][last])
        sides[i].colour = (uint8_t)last;
}

bool nf_colour_contour(nf_edge *edges, const bool *corners, size_t count, nf_arena *scratch)
{
    size_t side_count = 0, start = 0;
    for (size_t i = count; i-- > 0;) {
        side_count += corners[i];
        start = corners[i] ? i : start;
    }
    if (side_count < 2) {
        if (side_count == 0)
            colour_loop(edges, count);
        else
            colour_teardrop(edges, count, start);
        return true;
    }
    nf_arena_mark mark = scratch->top;
    side *sides = nf_arena_zeros(scratch, side_count, sizeof *sides);
    if (!sides)
        return false;
    // Edges before the first corner belong to the last side.
    for (size_t i = 0, seen = 0; i < count; i++) {
        seen += corners[i];
        add_cost(&sides[(seen > 0 ? seen : side_count) - 1], &edges[i]);
    }
    choose_colours(sides, side_count);
    for (size_t i = 0, seen = 0; i < count; i++) {
        seen += corners[i];
        edges[i].channels = channels_of(sides[(seen > 0 ? seen : side_count) - 1].colour);
    }
    scratch->top = mark;
    return true;
}
