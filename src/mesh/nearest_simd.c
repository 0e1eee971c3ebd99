#include "mesh/nearest.h"

#include "mesh/rows.h"

NF_INLINE lanes3 leaf_point(const nf_leaf *leaf, uint32_t point)
{
    return lanes3_splat(leaf->at[0][point], leaf->at[1][point], leaf->at[2][point]);
}

/// The squared distances from one point to a packet's triangles.
NF_INLINE void measure_packet(const nf_surface *surface, size_t packet, lanes3 point,
                              nf_row squared)
{
    NF_EACH_PART (first) {
        nf_triangle triangles = nf_group_triangles(&surface->triangles[packet], first);
        lanes_store(squared + first, nf_triangle_squared(&triangles, point));
    }
}

/// Improves one point's answer with the triangles under a group, nearest child first.
static void search_tree(const nf_surface *surface, int level, size_t group, nf_leaf *leaf,
                        uint32_t point)
{
    nf_row bounds;
    NF_EACH_PART (first) {
        nf_oriented_box boxes = nf_group_boxes(&surface->boxes[level][group], first);
        lanes_store(bounds + first, nf_oriented_box_squared(&boxes, leaf_point(leaf, point)));
    }
    for (float bound = nf_row_least(bounds); bound < leaf->squared[point];
         bound = nf_row_least(bounds)) {
        uint32_t lane = nf_row_find(bounds, bound);
        bounds[lane] = INFINITY;
        size_t child = group * NF_FANOUT + lane;
        if (level > 1) {
            search_tree(surface, level - 1, child, leaf, point);
            continue;
        }
        nf_row squared;
        measure_packet(surface, child, leaf_point(leaf, point), squared);
        float least = nf_row_least(squared);
        if (least < leaf->squared[point]) {
            leaf->squared[point] = least;
            leaf->triangles[point] = (uint32_t)child * NF_FANOUT + nf_row_find(squared, least);
        }
    }
}

static void find_in_tree(const nf_surface *surface, nf_leaf *leaf)
{
    for (int point = 0; point < leaf->count; point++) {
        leaf->squared[point] = INFINITY;
        search_tree(surface, surface->top, 0, leaf, (uint32_t)point);
    }
}

/// A vector of points against one triangle at a time.
static void find_among_triangles(const nf_surface *surface, nf_candidates triangles, nf_leaf *leaf)
{
    for (int first = 0; first < leaf->count; first += LANE_COUNT) {
        lanes3 points = lanes3_load(leaf->at, first);
        lanes least = lanes_splat(INFINITY);
        int_lanes nearest = {0};
        for (size_t i = 0; i < triangles.count; i++) {
            nf_triangle triangle = nf_one_triangle(surface, triangles.items[i]);
            lanes squared = nf_triangle_squared(&triangle, points);
            nearest = int_lanes_select(lanes_less(squared, least),
                                       int_lanes_splat((int32_t)triangles.items[i]), nearest);
            least = lanes_min_size(least, squared);
        }
        lanes_store(leaf->squared + first, least);
        int_lanes_store(leaf->triangles + first, nearest);
    }
}

/// Where triangles are smaller than the gaps between points, each point needs only a few packets,
/// and different ones. So the work is a list of pairs: one point against a packet's 16 triangles.
typedef struct pairing {
    const nf_surface *surface;
    nf_candidates packets;
    nf_leaf *leaf;
    float (*bounds)[NF_LEAF_POINTS]; ///< [candidate][point]: the squared distance to its box.
    /// For each point, the least squared distances so far, and the triangles that gave them.
    lanes least[NF_LEAF_POINTS];
    int_lanes nearest[NF_LEAF_POINTS];
} pairing;

/// Fills in the bounds, and gives each point the candidate whose box is nearest.
static void bound_packets(const pairing *work, uint32_t *nearest)
{
    for (int first = 0; first < work->leaf->count; first += LANE_COUNT) {
        lanes3 points = lanes3_load(work->leaf->at, first);
        lanes least = lanes_splat(INFINITY);
        int_lanes found = {0};
        for (size_t i = 0; i < work->packets.count; i++) {
            nf_oriented_box box = nf_one_box(work->surface, 1, work->packets.items[i]);
            lanes squared = nf_oriented_box_squared(&box, points);
            lanes_store(work->bounds[i] + first, squared);
            found =
                int_lanes_select(lanes_less(squared, least), int_lanes_splat((int32_t)i), found);
            least = lanes_min_size(least, squared);
        }
        int_lanes_store(nearest + first, found);
    }
}

NF_INLINE void try_pair(pairing *work, uint32_t pair, bool wants_triangles)
{
    uint32_t packet = pair / NF_LEAF_POINTS, point = pair % NF_LEAF_POINTS;
    NF_EACH_PART (first) {
        nf_triangle triangles = nf_group_triangles(&work->surface->triangles[packet], first);
        lanes squared = nf_triangle_squared(&triangles, leaf_point(work->leaf, point));
        if (wants_triangles) {
            int_lanes items = int_lanes_count() + ((int32_t)packet * NF_FANOUT + first);
            work->nearest[point] = int_lanes_select(lanes_less(squared, work->least[point]), items,
                                                    work->nearest[point]);
        }
        work->least[point] = lanes_min_size(work->least[point], squared);
    }
}

/// Each pair is a packet times NF_LEAF_POINTS plus a point. Brings the leaf's answers up to date.
static void try_pairs(pairing *work, const uint32_t *pairs, const uint32_t *end)
{
    nf_leaf *leaf = work->leaf;
    if (leaf->wants_triangles) {
        for (; pairs < end; pairs++)
            try_pair(work, *pairs, true);
    } else {
        for (; pairs < end; pairs++)
            try_pair(work, *pairs, false);
    }
    for (int point = 0; point < leaf->count; point++)
        leaf->squared[point] = lanes_least(work->least[point]);
}

/// Tries every pair whose box is nearer than the point's answer so far.
static void try_remaining_pairs(pairing *work)
{
    enum { BATCH = 1024 };
    uint32_t pairs[BATCH + NF_LEAF_POINTS + LANE_COUNT];
    uint32_t *end = pairs;
    for (size_t i = 0; i < work->packets.count; i++) {
        int32_t packet = (int32_t)work->packets.items[i];
        for (int first = 0; first < work->leaf->count; first += LANE_COUNT) {
            lane_mask nearer = lanes_less(lanes_load(work->bounds[i] + first),
                                          lanes_load(work->leaf->squared + first));
            int_lanes pair = int_lanes_count() + (packet * NF_LEAF_POINTS + first);
            end = lanes_append(end, pair, lanes_bits(nearer));
        }
        if (end - pairs >= BATCH || i + 1 == work->packets.count) {
            try_pairs(work, pairs, end);
            end = pairs;
        }
    }
}

static bool find_among_packets(const nf_surface *surface, nf_candidates packets, nf_leaf *leaf,
                               nf_arena *scratch)
{
    nf_arena_mark mark = scratch->top;
    pairing work;
    work.surface = surface;
    work.packets = packets;
    work.leaf = leaf;
    work.bounds = nf_arena_take(scratch, packets.count, sizeof *work.bounds);
    if (!work.bounds)
        return false;

    // The nearest box nearly always holds a triangle close to the best, which rules out the rest.
    uint32_t pairs[NF_LEAF_POINTS] = {0};
    bound_packets(&work, pairs);
    for (uint32_t point = 0; point < (uint32_t)leaf->count; point++) {
        work.bounds[pairs[point]][point] = INFINITY;
        work.least[point] = lanes_splat(INFINITY);
        pairs[point] = packets.items[pairs[point]] * NF_LEAF_POINTS + point;
    }
    memset(leaf->squared, 0, sizeof leaf->squared);
    try_pairs(&work, pairs, pairs + leaf->count);
    try_remaining_pairs(&work);

    for (int point = 0; leaf->wants_triangles && point < leaf->count; point++) {
        lane_mask further = lanes_less(lanes_splat(leaf->squared[point]), work.least[point]);
        leaf->triangles[point] = (uint32_t)work.nearest[point][__builtin_ctz(~lanes_bits(further))];
    }
    scratch->top = mark;
    return true;
}

bool NF_KERNEL(nf_find_nearest)(const nf_surface *surface, nf_candidates candidates, nf_leaf *leaf,
                                nf_arena *scratch)
{
    if (candidates.level == 1)
        return find_among_packets(surface, candidates, leaf, scratch);
    if (candidates.level == 0)
        find_among_triangles(surface, candidates, leaf);
    else
        find_in_tree(surface, leaf);
    return true;
}
