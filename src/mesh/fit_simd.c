// Filling in a surface's levels: each triangle's frame, and tight boxes around runs of triangles.
//
// An oriented box hugs a patch of surface, so its distance is nearly the patch's even from far
// away, where an axis-aligned box would let a query into dozens of its neighbours.
#include "mesh/rows.h"

/// Covers the rounding of a float coordinate and of a frame, in local units.
#define PADDING 0x1p-21f

/// Sixteen points in local units, by axis.
typedef struct point_group {
    nf_row at[3];
} point_group;

/// Points whose hull holds all the triangles under an item, or under a group's items in turn.
typedef struct hull {
    const point_group *groups;
    size_t count;
} hull;

/// A symmetric matrix, by rows.
typedef struct matrix {
    lanes3 x, y, z;
} matrix;

static void read_corners(const nf_surface *surface, size_t packet, point_group corners[3])
{
    for (size_t lane = 0; lane < NF_FANOUT; lane++) {
        size_t triangle = nf_min_size(packet * NF_FANOUT + lane, surface->counts[0] - 1);
        for (int corner = 0; corner < 3; corner++) {
            const nf_vertex *vertex = nf_surface_corner(surface, triangle, corner);
            for (int axis = 0; axis < 3; axis++)
                corners[corner].at[axis][lane] = (float)vertex->at[axis] * (float)(1 / NF_LATTICE);
        }
    }
}

static void clear_extents(nf_extent_group *group, size_t first)
{
    for (size_t lane = first; lane < NF_FANOUT; lane++) {
        for (int axis = 0; axis < 3; axis++) {
            group->sides[0][axis][lane] = INFINITY;
            group->sides[1][axis][lane] = -INFINITY;
        }
    }
}

/// How many lanes of a group hold items.
static size_t used_lanes(const nf_surface *surface, int level, size_t group)
{
    return nf_min_size(surface->counts[level] - group * NF_FANOUT, NF_FANOUT);
}

static void fit_packet(const nf_surface *surface, size_t packet, const point_group corners[3])
{
    nf_extent_group *extents = &surface->extents[0][packet];
    NF_EACH_PART (first) {
        lanes3 a = lanes3_load(corners[0].at, first);
        lanes3 b = lanes3_load(corners[1].at, first);
        lanes3 c = lanes3_load(corners[2].at, first);
        nf_triangle triangle = nf_triangle_make(a, b, c);
        nf_write_rows(surface->triangles[packet].rows, first, &triangle, sizeof triangle);

        lanes3 padding = lanes3_splat(PADDING, PADDING, PADDING);
        lanes3 sides[2] = {lanes3_subtract(lanes3_min(a, lanes3_min(b, c)), padding),
                           lanes3_add(lanes3_max(a, lanes3_max(b, c)), padding)};
        for (int side = 0; side < 2; side++)
            nf_write_rows(extents->sides[side], first, &sides[side], sizeof(lanes3));
    }
    clear_extents(extents, used_lanes(surface, 0, packet));
}

static void fit_extents(const nf_surface *surface, int level, size_t group)
{
    nf_extent_group *extents = &surface->extents[level][group];
    size_t used = used_lanes(surface, level, group);
    for (size_t lane = 0; lane < used; lane++) {
        const nf_extent_group *below = &surface->extents[level - 1][group * NF_FANOUT + lane];
        for (int axis = 0; axis < 3; axis++) {
            extents->sides[0][axis][lane] = nf_row_least(below->sides[0][axis]);
            extents->sides[1][axis][lane] = nf_row_greatest(below->sides[1][axis]);
        }
    }
    clear_extents(extents, used);
}

/// Writes the covariance of a hull's points to one lane: xx, xy, xz, yy, yz, zz.
static void measure_spread(hull run, nf_row spread[6], size_t lane)
{
    const nf_row *start = run.groups[0].at;
    lanes3 reference = lanes3_splat(start[0][0], start[1][0], start[2][0]);
    lanes3 sum = {0}, by_x = {0}, by_y = {0}, by_z = {0};
    for (size_t i = 0; i < run.count; i++) {
        NF_EACH_PART (first) {
            lanes3 at = lanes3_subtract(lanes3_load(run.groups[i].at, first), reference);
            sum = lanes3_add(sum, at);
            by_x = lanes3_add(by_x, lanes3_scale(at, at.x));
            by_y = lanes3_add(by_y, lanes3_scale(at, at.y));
            by_z = lanes3_add(by_z, lanes3_scale(at, at.z));
        }
    }
    float share = 1.0f / (float)(run.count * NF_FANOUT);
    float x = lanes_sum(sum.x), y = lanes_sum(sum.y), z = lanes_sum(sum.z);
    spread[0][lane] = lanes_sum(by_x.x) - x * x * share;
    spread[1][lane] = lanes_sum(by_x.y) - x * y * share;
    spread[2][lane] = lanes_sum(by_x.z) - x * z * share;
    spread[3][lane] = lanes_sum(by_y.y) - y * y * share;
    spread[4][lane] = lanes_sum(by_y.z) - y * z * share;
    spread[5][lane] = lanes_sum(by_z.z) - z * z * share;
}

NF_INLINE lanes3 apply(matrix m, lanes3 vector)
{
    return lanes3_make(lanes3_dot(m.x, vector), lanes3_dot(m.y, vector), lanes3_dot(m.z, vector));
}

/// Scales a matrix to a trace of 1, so that its powers stay within floats.
NF_INLINE matrix rescale(matrix m)
{
    lanes trace = lanes_abs(m.x.x) + lanes_abs(m.y.y) + lanes_abs(m.z.z);
    lanes factor = 1.0f / (trace + NF_TINY_SQUARE);
    return (matrix){lanes3_scale(m.x, factor), lanes3_scale(m.y, factor),
                    lanes3_scale(m.z, factor)};
}

/// A frame with u along the widest spread and w along the narrowest. It need only be close.
static nf_frame principal_frame(matrix spread)
{
    // Each row of a high power of the matrix points along the widest spread.
    matrix power = rescale(spread);
    spread = power;
    for (int i = 0; i < 3; i++)
        power =
            rescale((matrix){apply(power, power.x), apply(power, power.y), apply(power, power.z)});
    lanes3 widest = lanes3_select(lanes_less(power.x.x, power.y.y), power.y, power.x);
    widest = lanes3_select(lanes_less(lanes_max(power.x.x, power.y.y), power.z.z), power.z, widest);

    // Across it, the problem has two dimensions and a closed form.
    nf_frame rough = nf_frame_make(widest, lanes3_splat(0, 0, 0));
    lanes3 along_v = apply(spread, rough.v);
    lanes mixed = lanes3_dot(along_v, rough.w);
    lanes excess = (lanes3_dot(along_v, rough.v) - lanes3_dot(apply(spread, rough.w), rough.w)) / 2;
    lanes main = lanes_abs(excess) + lanes_sqrt(excess * excess + mixed * mixed);
    lane_mask w_is_wider = lanes_less(excess, lanes_splat(0));
    lanes3 second = lanes3_add(lanes3_scale(rough.v, lanes_select(w_is_wider, mixed, main)),
                               lanes3_scale(rough.w, lanes_select(w_is_wider, main, mixed)));
    return nf_frame_make(widest, second);
}

/// Centres and sizes the box in one lane, whose axes are already there, around a hull's points.
static void enclose(hull run, nf_box_group *boxes, size_t lane)
{
    nf_frame frame = nf_read_frame((nf_cursor){(const float *)boxes + lane, true});
    lanes3 low = lanes3_splat(INFINITY, INFINITY, INFINITY);
    lanes3 high = lanes3_splat(-INFINITY, -INFINITY, -INFINITY);
    for (size_t i = 0; i < run.count; i++) {
        NF_EACH_PART (first) {
            lanes3 at = nf_frame_enter(&frame, lanes3_load(run.groups[i].at, first));
            low = lanes3_min(low, at);
            high = lanes3_max(high, at);
        }
    }
    float from[3] = {lanes_least(low.x), lanes_least(low.y), lanes_least(low.z)};
    float to[3] = {lanes_greatest(high.x), lanes_greatest(high.y), lanes_greatest(high.z)};
    for (int axis = 0; axis < 3; axis++) {
        boxes->rows[NF_SHIFT_ROW + axis][lane] = -(from[axis] + to[axis]) / 2;
        boxes->rows[NF_SIZE_ROW + axis][lane] = (to[axis] - from[axis]) / 2 + PADDING;
    }
}

/// The part of a group's hull that belongs to the item in one lane.
static hull item_hull(hull all, size_t per_item, size_t lane)
{
    size_t first = lane * per_item;
    return (hull){all.groups + first, nf_min_size(per_item, all.count - first)};
}

static void fit_boxes(const nf_surface *surface, int level, size_t group, hull all, size_t per_item)
{
    nf_box_group *boxes = &surface->boxes[level][group];
    size_t used = used_lanes(surface, level, group);
    nf_row spread[6] = {0};
    for (size_t lane = 0; lane < used; lane++)
        measure_spread(item_hull(all, per_item, lane), spread, lane);
    NF_EACH_PART (first) {
        lanes3 x = lanes3_load(spread, first), rest = lanes3_load(spread + 3, first);
        matrix full = {x, lanes3_make(x.y, rest.x, rest.y), lanes3_make(x.z, rest.y, rest.z)};
        nf_oriented_box box = {.frame = principal_frame(full)};
        nf_write_rows(boxes->rows, first, &box, sizeof box);
    }
    for (size_t lane = 0; lane < used; lane++)
        enclose(item_hull(all, per_item, lane), boxes, lane);
    for (size_t lane = used; lane < NF_FANOUT; lane++)
        boxes->rows[NF_SHIFT_ROW][lane] = (float)(1000 * NF_MAX_REACH);
    fit_extents(surface, level, group);
}

/// How many point groups the triangles under one item of a level make.
static size_t corner_groups(int level)
{
    return (size_t)3 << 4 * (level - 1);
}

static void fit_subtree(const nf_surface *surface, int level, size_t group, hull corners)
{
    if (level == 0) {
        fit_packet(surface, group, corners.groups);
        return;
    }
    size_t per_item = corner_groups(level);
    for (size_t lane = 0; lane < used_lanes(surface, level, group); lane++)
        fit_subtree(surface, level - 1, group * NF_FANOUT + lane,
                    item_hull(corners, per_item, lane));
    fit_boxes(surface, level, group, corners, per_item);
}

bool NF_KERNEL(nf_surface_fit_chunk)(const nf_surface *surface, size_t chunk, nf_arena *scratch)
{
    size_t first = chunk * (NF_CHUNK / NF_FANOUT);
    size_t packets = nf_min_size(NF_CHUNK / NF_FANOUT, surface->counts[1] - first);
    point_group *corners = nf_arena_take(scratch, 3 * packets, sizeof *corners);
    if (!corners)
        return false;
    for (size_t i = 0; i < packets; i++)
        read_corners(surface, first + i, corners + 3 * i);
    fit_subtree(surface, nf_min_int(NF_CHUNK_LEVEL, surface->top), chunk,
                (hull){corners, 3 * packets});
    return true;
}

/// The eight corners of each box in a group. Unused lanes repeat the first.
static void read_box_corners(const nf_surface *surface, int level, size_t group,
                             point_group corners[8])
{
    for (int corner = 0; corner < 8; corner++) {
        NF_EACH_PART (first) {
            nf_oriented_box box = nf_group_boxes(&surface->boxes[level][group], first);
            lanes3 local = lanes3_make(corner & 1 ? box.half_size.x : -box.half_size.x,
                                       corner & 2 ? box.half_size.y : -box.half_size.y,
                                       corner & 4 ? box.half_size.z : -box.half_size.z);
            lanes3 at = nf_frame_leave(&box.frame, lanes3_subtract(local, box.frame.shift));
            nf_write_rows(corners[corner].at, first, &at, sizeof at);
        }
        for (size_t lane = used_lanes(surface, level, group); lane < NF_FANOUT; lane++) {
            for (int axis = 0; axis < 3; axis++)
                corners[corner].at[axis][lane] = corners[corner].at[axis][0];
        }
    }
}

void NF_KERNEL(nf_surface_fit_above)(const nf_surface *surface, int level, size_t group)
{
    point_group corners[8 * NF_FANOUT] = {0};
    size_t used = used_lanes(surface, level, group);
    for (size_t lane = 0; lane < used; lane++)
        read_box_corners(surface, level - 1, group * NF_FANOUT + lane, corners + 8 * lane);
    fit_boxes(surface, level, group, (hull){corners, 8 * used}, 8);
}
