// Artefact correction. A cell is the square between four texels. Filtering mixes each channel
// across it, and where the channels change order, their median can dip or peak into a speck.
//
// The median is furthest astray along the creases where two channels are equal, so each such cell
// is probed where 16 lines cross them. The probes are held against the plain mix of the texels'
// medians and, near the outline, against the outline itself. The remedy is to flatten a texel,
// giving all its channels the median. That costs sharpness, so as few are flattened as will do.
#include "outline/crease.h"
#include "outline/nearest.h"

enum { PROBES = 16, STRIPS = PROBES / LANE_COUNT, CORNERS = 4, MEDIAN = 3 };

// In texels:
#define FAINT 0.04f  // Rounding to 8 bits could change the sign of a median this small.
#define SHALLOW 0.1f // A wrong sign this close to the outline only shifts the edge a little.

typedef struct cell {
    float at[2];                     ///< Its lower left corner.
    float value[4][CORNERS];         ///< Each channel, then the median; x changes fastest.
    float distance[CORNERS];         ///< Signed.
    lanes2 probe[STRIPS];            ///< From 0 to 1 across the cell.
    lanes low[STRIPS], high[STRIPS]; ///< What the median may be there.
} cell;

NF_INLINE lanes filter(const float corner[CORNERS], lanes2 at)
{
    lanes below = corner[0] + at.x * (corner[1] - corner[0]);
    lanes above = corner[2] + at.x * (corner[3] - corner[2]);
    return below + at.y * (above - below);
}

NF_INLINE float median_of(float a, float b, float c)
{
    float low = a < b ? a : b, high = a > b ? a : b, capped = high < c ? high : c;
    return low > capped ? low : capped;
}

/// How far from the plain mix the median can be, if it is no steeper than a distance.
NF_INLINE lanes leeway(const nf_canvas *canvas, lanes2 at)
{
    lanes steepest =
        at.x * (1 - at.x) * (2 * canvas->spacing[0]) + at.y * (1 - at.y) * (2 * canvas->spacing[1]);
    return lanes_min(steepest, lanes_splat(0.6f * canvas->texel)) + 0.1f * canvas->texel;
}

/// Sets a vector of probes, each to the worst crease on its line. Returns the lanes that look
/// wrong, and adds to `doubts` those whose sign does.
NF_INLINE unsigned place_probes(const nf_canvas *canvas, cell *square, int strip, unsigned *doubts)
{
    // Eight lines run along x, and eight along y.
    int_lanes line = int_lanes_count() + strip * LANE_COUNT;
    lanes offset = lanes_from_ints(line & 7) / 7;
    lanes upright = lanes_from_ints(line >> 3), level = 1 - upright;
    lanes2 from = {offset * upright, offset * level}, to = {from.x + level, from.y + upright};
    lanes start[4], end[4];
    for (int c = 0; c < 4; c++) {
        start[c] = filter(square->value[c], from);
        end[c] = filter(square->value[c], to);
    }
    lanes worst = lanes_splat(0), best_along = lanes_splat(0.5f);
    for (int c = 0; c < 3; c++) {
        lanes before = start[c] - start[(c + 1) % 3], after = end[c] - end[(c + 1) % 3];
        lanes along = lanes_abs(before) / (lanes_abs(before) + lanes_abs(after) + 1e-30f);
        lanes median = start[c] + along * (end[c] - start[c]);
        lanes plain = start[MEDIAN] + along * (end[MEDIAN] - start[MEDIAN]);
        lanes astray = lanes_abs(median - plain);
        lane_mask crosses = lanes_less(before * after, lanes_splat(0));
        lane_mask flips = lanes_less(median * lanes_with_sign(lanes_splat(1), plain),
                                     lanes_splat(FAINT * canvas->texel)) &
                          lanes_less(lanes_splat(FAINT * canvas->texel), astray);
        lanes2 at = {from.x + along * level, from.y + along * upright};
        lanes fault = lanes_select(flips, astray + canvas->texel, astray - leeway(canvas, at));
        lane_mask worse = crosses & lanes_less(worst, fault);
        worst = lanes_select(worse, fault, worst);
        best_along = lanes_select(worse, along, best_along);
        *doubts |= lanes_bits(crosses & flips);
    }
    square->probe[strip] = (lanes2){from.x + best_along * level, from.y + best_along * upright};
    return lanes_bits(lanes_less(lanes_splat(0), worst));
}

/// The signed distance at a vector of probes, given the edges in `canvas->found`.
static lanes true_distance(const nf_canvas *canvas, const cell *square, int strip, size_t count)
{
    lanes2 point = {square->at[0] + square->probe[strip].x * canvas->spacing[0],
                    square->at[1] + square->probe[strip].y * canvas->spacing[1]};
    nf_claim best = nf_claim_none();
    for (size_t i = 0; i < count; i++) {
        nf_foot foot = nf_foot_on_edge(&canvas->outline->edges[canvas->found[i]], point,
                                       FAINT * canvas->texel);
        best = nf_claim_better(best, nf_claim_of(&foot));
    }
    return lanes_with_sign(lanes_sqrt(best.rank), best.beside);
}

/// Finds the edges that may be nearest in a cell, or returns 0 if the outline is surely not in it.
static size_t edges_near(const nf_canvas *canvas, const cell *square)
{
    float least = INFINITY, most = -INFINITY;
    for (int i = 0; i < CORNERS; i++) {
        least = square->distance[i] < least ? square->distance[i] : least;
        most = square->distance[i] > most ? square->distance[i] : most;
    }
    float slack = 0.71f * canvas->texel, clear = slack + SHALLOW * canvas->texel;
    if (least > clear || most < -clear)
        return 0;
    nf_rectangle box = {square->at[0], square->at[1], square->at[0] + canvas->spacing[0],
                        square->at[1] + canvas->spacing[1]};
    box = nf_rectangle_grown(box, nf_max(-least, most) + slack);
    return NF_KERNEL(nf_boxes_find)(&canvas->outline->boxes, &box, canvas->found);
}

static void set_limits(const nf_canvas *canvas, cell *square, bool in_doubt)
{
    size_t edges = in_doubt ? edges_near(canvas, square) : 0;
    lanes faint = lanes_splat(FAINT * canvas->texel),
          shallow = lanes_splat(SHALLOW * canvas->texel);
    for (int strip = 0; strip < STRIPS; strip++) {
        lanes2 at = square->probe[strip];
        lanes plain = filter(square->value[MEDIAN], at), room = leeway(canvas, at);
        lanes truth = edges > 0  ? true_distance(canvas, square, strip, edges)
                      : in_doubt ? filter(square->distance, at)
                                 : lanes_splat(0);
        square->low[strip] =
            lanes_select(lanes_less(shallow, truth), lanes_max(plain - room, faint), plain - room);
        square->high[strip] = lanes_select(lanes_less(truth, -shallow),
                                           lanes_min(plain + room, -faint), plain + room);
    }
}

/// How many probes would be out of their limits with a set of corners flattened.
static int count_faults(const cell *square, unsigned flattened)
{
    float values[3][CORNERS];
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < CORNERS; i++)
            values[c][i] = square->value[flattened >> i & 1 ? MEDIAN : c][i];
    int faults = 0;
    for (int strip = 0; strip < STRIPS; strip++) {
        lanes2 at = square->probe[strip];
        lanes median =
            lanes_median(filter(values[0], at), filter(values[1], at), filter(values[2], at));
        faults += __builtin_popcount(lanes_bits(lanes_less(median, square->low[strip]) |
                                                lanes_less(square->high[strip], median)));
    }
    return faults;
}

/// The set of corners whose flattening leaves the fewest faults; of equals, the one that is
/// furthest from the outline.
static unsigned choose_remedy(const nf_canvas *canvas, const cell *square)
{
    float least = (float)count_faults(square, 0), harm[1 << CORNERS] = {0};
    unsigned best = 0;
    for (unsigned set = 1; set < 1 << CORNERS && least > 0; set++) {
        float distance = fabsf(square->distance[__builtin_ctz(set)]);
        harm[set] = harm[set & (set - 1)] + 0.1f * canvas->texel / (canvas->texel / 2 + distance);
        float cost = harm[set] < least ? harm[set] + (float)count_faults(square, set) : least;
        best = cost < least ? set : best;
        least = cost < least ? cost : least;
    }
    return best;
}

/// Returns the corners of a cell that should be flattened.
static unsigned examine(const nf_canvas *canvas, int x, int y)
{
    cell square;
    square.at[0] = canvas->at[0][x];
    square.at[1] = canvas->at[1][y];
    for (int i = 0; i < CORNERS; i++) {
        size_t texel = (size_t)(y + i / 2) * canvas->stride + (size_t)(x + i % 2);
        for (int c = 0; c < 3; c++)
            square.value[c][i] = canvas->channel[c][texel];
        square.value[MEDIAN][i] =
            median_of(square.value[0][i], square.value[1][i], square.value[2][i]);
        square.distance[i] = canvas->distance[texel];
    }
    unsigned suspects = 0, doubts = 0;
    for (int strip = 0; strip < STRIPS; strip++)
        suspects |= place_probes(canvas, &square, strip, &doubts);
    if (!suspects)
        return 0;
    set_limits(canvas, &square, doubts != 0);
    return choose_remedy(canvas, &square);
}

typedef struct correcting {
    const nf_canvas *canvas;
    bool *is_chosen;  ///< For each texel.
    uint32_t *chosen; ///< The texels to flatten, in the order found.
    size_t count;
} correcting;

static void examine_and_note(correcting *work, int x, int y)
{
    for (unsigned set = examine(work->canvas, x, y); set; set &= set - 1) {
        int corner = __builtin_ctz(set);
        size_t texel = (size_t)(y + corner / 2) * work->canvas->stride + (size_t)(x + corner % 2);
        if (!work->is_chosen[texel]) {
            work->is_chosen[texel] = true;
            work->chosen[work->count++] = (uint32_t)texel;
        }
    }
}

static void first_pass(correcting *work)
{
    const nf_canvas *canvas = work->canvas;
    for (int y = 0; y + 1 < canvas->size[1]; y++) {
        for (int x = 0; x + 1 < canvas->size[0]; x += LANE_COUNT) {
            unsigned cells = nf_creased_cells(canvas, (size_t)y * canvas->stride + (size_t)x) &
                             lanes_first_bits((size_t)(canvas->size[0] - 1 - x));
            for (; cells; cells &= cells - 1)
                examine_and_note(work, x + __builtin_ctz(cells), y);
        }
    }
}

/// Flattening a texel changes the four cells around it.
static void revisit(correcting *work, size_t texel)
{
    const nf_canvas *canvas = work->canvas;
    int column = (int)(texel % canvas->stride), row = (int)(texel / canvas->stride);
    int first = nf_max_int(column - 1, 0), last = nf_min_int(column, canvas->size[0] - 2);
    for (int y = nf_max_int(row - 1, 0); y <= nf_min_int(row, canvas->size[1] - 2); y++) {
        unsigned cells = nf_creased_cells(canvas, (size_t)y * canvas->stride + (size_t)first);
        for (int x = first; x <= last; x++)
            if (cells >> (x - first) & 1)
                examine_and_note(work, x, y);
    }
}

bool NF_KERNEL(nf_canvas_correct)(const nf_canvas *canvas, nf_arena *scratch)
{
    size_t texels = canvas->stride * (size_t)canvas->size[1];
    correcting work = {.canvas = canvas,
                       .is_chosen = nf_arena_zeros(scratch, texels, sizeof *work.is_chosen),
                       .chosen = nf_arena_take(scratch, texels, sizeof *work.chosen)};
    if (!work.is_chosen || !work.chosen)
        return false;
    first_pass(&work);
    // A pass chooses first and flattens afterwards, so that the order of cells does not matter.
    size_t first = 0;
    for (int pass = 1; pass <= NF_CORRECTION_PASSES; pass++) {
        size_t end = work.count;
        for (size_t i = first; i < end; i++) {
            float *const *channel = canvas->channel;
            uint32_t texel = work.chosen[i];
            channel[0][texel] = channel[1][texel] = channel[2][texel] =
                median_of(channel[0][texel], channel[1][texel], channel[2][texel]);
        }
        for (size_t i = first; i < end && pass < NF_CORRECTION_PASSES; i++)
            revisit(&work, work.chosen[i]);
        first = end;
    }
    return true;
}
