// All of a block's edges are searched together, by Newton's steps within a shrinking bracket.
//
// The steps aim just outside the surface, and the last probe there gives the plane. Inside, a field
// may have no slope at all: length(max(q, 0)) is zero throughout its box.
#include "surface/crossings.h"

#include "surface/colors.h"

#include <float.h>

/// In cells: how far outside a step aims, and how far outside a probe may be to end the search.
#define AIM 0.0005f
#define NEAR 0.003f

/// As shares of an edge: a probe ends the search only if it expects the root within the first, and
/// a bracket no longer than the second does too.
#define LONGEST_LAST_STEP 0.05f
#define SHORTEST_BRACKET 0.0005f

/// In a grid's own cells: how far to each side its gradient is taken.
#define BLUR 0.1

enum { TRUSTED_ROUNDS = 4 }; // After these, every other round halves the bracket.

/// Along an edge, from 0 at the sample inside to 1 at the one outside.
typedef struct search {
    nf_crossing *crossing;
    float low, high, probe;
    bool ends_at_wall; ///< `high` starts at the grid's bounds.
    bool has_probed_high, has_outer_plane;
} search;

static float direction_of(const nf_crossing *crossing)
{
    return crossing->rises ? 1 : -1;
}

static float along_edge(const nf_crossing *crossing, float share)
{
    return (float)crossing->start[crossing->axis] + (crossing->rises ? share : 1 - share);
}

static void face_along_edge(nf_crossing *crossing)
{
    for (int axis = 0; axis < 3; axis++)
        crossing->normal[axis] = axis == crossing->axis ? direction_of(crossing) : 0;
}

static search start_search(const nf_cell_block *block, nf_crossing *crossing)
{
    search edge = {.crossing = crossing, .high = 1, .probe = 0.5f};
    int axis = crossing->axis, start = block->first[axis] + crossing->start[axis];
    const nf_box *walls = &block->signs->walls;
    edge.ends_at_wall = start < 0 || start + 1 == block->signs->layout.size[axis];
    if (edge.ends_at_wall)
        edge.probe = edge.high = (float)(start < 0 ? -walls->min[axis] : walls->max[axis] - start);
    for (int i = 0; i < 3; i++)
        crossing->point[i] = crossing->start[i];
    face_along_edge(crossing);
    return edge;
}

static nf_point probe_of(const nf_cell_block *block, const search *edge)
{
    const nf_crossing *crossing = edge->crossing;
    nf_point point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] =
            axis == crossing->axis ? along_edge(crossing, edge->probe) : crossing->start[axis];
    return nf_cell_block_place(block, point);
}

/// Ends a search at its probe, which is `height` cells above the surface.
static bool finish(const search *edge, float height)
{
    nf_crossing *crossing = edge->crossing;
    crossing->point[crossing->axis] = along_edge(crossing, edge->probe);
    for (int axis = 0; axis < 3; axis++)
        crossing->point[axis] -= height * crossing->normal[axis];
    return false;
}

/// `height` and `slope` are for a gradient of length 1, or 0 without one.
static float next_probe(const search *edge, float height, float slope, bool halves)
{
    float aim = 0.4f * LONGEST_LAST_STEP * slope;
    float next = slope > 0 ? edge->probe + ((aim < AIM ? aim : AIM) - height) / slope : INFINITY;
    if (next >= edge->high && !edge->has_probed_high)
        return edge->high;
    return next > edge->low && next < edge->high && !halves ? next : (edge->low + edge->high) / 2;
}

/// Takes in the field at the probe, with its gradient for each cell. Returns whether to go on.
static bool advance(search *edge, float value, const double gradient[3], bool halves)
{
    nf_crossing *crossing = edge->crossing;
    bool is_outside = !(value <= 0), is_at_high = edge->probe == edge->high;
    if (!is_outside && is_at_high && edge->ends_at_wall && !edge->has_probed_high)
        return finish(edge, 0); // A cap.

    double length =
        sqrt(gradient[0] * gradient[0] + gradient[1] * gradient[1] + gradient[2] * gradient[2]);
    bool has_plane = length > 0 && length < DBL_MAX && fabsf(value) < 1e6 * length;
    double scale = has_plane ? 1 / length : 0;
    float height = has_plane ? (float)(value * scale) : 0;
    float slope =
        has_plane ? (float)(gradient[crossing->axis] * scale) * direction_of(crossing) : 0;
    if (slope > 0 && (is_outside || !edge->has_outer_plane)) {
        for (int axis = 0; axis < 3; axis++)
            crossing->normal[axis] = (float)(gradient[axis] * scale);
        edge->has_outer_plane = is_outside;
    }
    if (is_outside && slope > 0 && height <= NEAR && height <= LONGEST_LAST_STEP * slope)
        return finish(edge, height);

    *(is_outside ? &edge->high : &edge->low) = edge->probe;
    edge->has_probed_high |= is_outside || is_at_high;
    if (edge->high - edge->low <= SHORTEST_BRACKET && edge->has_probed_high)
        return finish(edge, 0);
    edge->probe = next_probe(edge, height, slope, halves);
    return true;
}

/// Room for a probe of each edge.
typedef struct probes {
    nf_point *points;
    float *values, *gradients;
} probes;

static bool run_searches(const nf_cell_block *block, search *open, size_t count, probes room,
                         nf_arena *scratch)
{
    const nf_signs *signs = block->signs;
    for (int round = 0; count > 0; round++) {
        for (size_t i = 0; i < count; i++)
            room.points[i] = probe_of(block, &open[i]);
        nf_batch batch = {room.points, count, room.values, room.gradients};
        if (!nf_field_sample(block->field, batch, scratch))
            return false;
        count = 0;
        for (size_t i = 0; i < batch.count; i++) {
            double gradient[3];
            for (int axis = 0; axis < 3; axis++)
                gradient[axis] = room.gradients[3 * i + axis] * signs->spacing[axis];
            open[count] = open[i];
            count += advance(&open[count], room.values[i] - (float)signs->offset, gradient,
                             round >= TRUSTED_ROUNDS && round % 2 == 0);
        }
    }
    return true;
}

/// Sets the points to the crossings, moved by `shift` times the cells of `layout`.
static void place_crossings(const nf_cell_block *block, nf_crossings all, const nf_layout *layout,
                            double shift, nf_point *points)
{
    double shifts[3];
    for (int axis = 0; axis < 3; axis++)
        shifts[axis] = shift * nf_layout_spacing(layout, axis);
    for (size_t i = 0; i < all.count; i++) {
        points[i] = nf_cell_block_place(block, NF_POINT(all.items[i].point));
        for (int axis = 0; axis < 3; axis++)
            points[i].at[axis] += shifts[axis];
    }
}

static bool is_cap(const nf_cell_block *block, const nf_crossing *crossing)
{
    int axis = crossing->axis;
    double at = crossing->point[axis] + (double)block->first[axis];
    return at < block->signs->walls.min[axis] + AIM || at > block->signs->walls.max[axis] - AIM;
}

/// A grid's gradient jumps from cell to cell, just where the edges run. Takes both sides' mean.
static bool blur_normals(const nf_cell_block *block, nf_crossings all, const nf_layout *own,
                         probes room, nf_arena *scratch)
{
    float *sides[2] = {room.gradients, nf_arena_take(scratch, all.count, 3 * sizeof(float))};
    for (int side = 0; side < 2; side++) {
        place_crossings(block, all, own, side ? BLUR : -BLUR, room.points);
        nf_batch batch = {room.points, all.count, room.values, sides[side]};
        if (!sides[side] || !nf_field_sample(block->field, batch, scratch))
            return false;
    }
    for (size_t i = 0; i < all.count; i++) {
        double sum[3], squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            sum[axis] = ((double)sides[0][3 * i + axis] + sides[1][3 * i + axis]) *
                        block->signs->spacing[axis];
            squared += sum[axis] * sum[axis];
        }
        nf_crossing *crossing = &all.items[i];
        if (sum[crossing->axis] * direction_of(crossing) > 0 && !is_cap(block, crossing))
            for (int axis = 0; axis < 3; axis++)
                crossing->normal[axis] = (float)(sum[axis] / sqrt(squared));
    }
    return true;
}

static bool color_crossings(const nf_cell_block *block, nf_crossings all, nf_point *points,
                            nf_arena *scratch)
{
    const nf_signs *signs = block->signs;
    uint32_t *colors = nf_arena_take(scratch, all.count, sizeof *colors);
    place_crossings(block, all, &signs->layout, 0, points);
    if (!colors ||
        !NF_PICK(signs->isa, nf_sample_colors)(signs->field, points, all.count, colors, scratch))
        return false;
    for (size_t i = 0; i < all.count; i++)
        all.items[i].color = colors[i];
    return true;
}

bool nf_locate_crossings(const nf_cell_block *block, nf_crossings all, nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    search *open = nf_arena_take(scratch, all.count, sizeof *open);
    probes room = {nf_arena_take(scratch, all.count, sizeof *room.points),
                   nf_arena_take(scratch, all.count, sizeof *room.values),
                   nf_arena_take(scratch, all.count, 3 * sizeof *room.gradients)};
    if (!open || !room.points || !room.values || !room.gradients)
        return false;
    for (size_t i = 0; i < all.count; i++)
        open[i] = start_search(block, &all.items[i]);

    const nf_field *field = block->signs->field;
    const nf_layout *own = nf_field_own_layout(field);
    bool is_solid = block->dimension == 3;
    bool done =
        run_searches(block, open, all.count, room, scratch) &&
        (!is_solid || !own || blur_normals(block, all, own, room, scratch)) &&
        (!is_solid || !field->attribute || color_crossings(block, all, room.points, scratch));
    scratch->top = mark;
    return done;
}
