// Drops the candidates that are above a ceiling. Each lane is a cell, and candidates go by one at a
// time.
#include "mesh/cull.h"

#include "mesh/ceiling.h"
#include "mesh/rows.h"

#include <stdlib.h>

/// With no more packets than this, it pays to cull their triangles one by one.
#define FEW_PACKETS 112

/// It also pays where packets' boxes are this many times as thick as a cell, as among large
/// triangles that cross each other. The most such packets bounds the memory that it takes.
#define THICK_PACKET 3
#define MOST_THICK_PACKETS 16384

NF_INLINE nf_cell read_cells(const nf_cells *cells, int first)
{
    return nf_cell_make(lanes3_load(cells->low, first), lanes3_load(cells->high, first));
}

NF_INLINE nf_ceiling make_ceiling(const nf_surface *surface, const nf_cell *cells,
                                  const uint32_t *near_triangles, float band)
{
    nf_triangle triangles = nf_gather_triangles(surface, near_triangles);
    nf_ceiling result;
    for (int corner = 0; corner < 8; corner++)
        result.corners[corner] = nf_ceiling_corner(&triangles, cells, corner);
    result.band = nf_with_slack(band);
    return result;
}

/// A bit for each cell that must keep the candidate.
NF_INLINE unsigned dips_below(const nf_offset *seen, const nf_cell *cells, const nf_ceiling *roof)
{
    return lanes_bits(nf_is_above(seen, cells, roof)) ^ lanes_first_bits(LANE_COUNT);
}

static bool allocate_results(nf_candidates candidates, nf_culled *culled, nf_arena *scratch)
{
    culled->all = candidates;
    culled->keepers = nf_arena_take(scratch, candidates.count, sizeof(uint32_t));
    culled->room = nf_arena_take(scratch, candidates.count, sizeof(uint32_t));
    if (!culled->keepers || !culled->room)
        return false;
    memset(culled->keepers, 0, (candidates.count + LANE_COUNT) * sizeof(uint32_t));
    return true;
}

static bool cull_triangles(const nf_surface *surface, nf_candidates triangles,
                           const nf_cells *cells, float band, nf_culled *culled, nf_arena *scratch)
{
    if (!allocate_results(triangles, culled, scratch))
        return false;
    nf_arena_mark mark = scratch->top;
    nf_offset *seen = nf_arena_take(scratch, triangles.count, sizeof *seen);
    if (!seen)
        return false;
    for (int first = 0; first < cells->count; first += LANE_COUNT) {
        nf_cell part = read_cells(cells, first);
        lanes least = lanes_splat(INFINITY);
        int_lanes nearest = {0};
        for (size_t i = 0; i < triangles.count; i++) {
            nf_triangle triangle = nf_one_triangle(surface, triangles.items[i]);
            nf_offset offset = nf_triangle_offset(&triangle, part.centre);
            seen[i] = offset;
            nearest = int_lanes_select(lanes_less(offset.squared, least),
                                       int_lanes_splat((int32_t)triangles.items[i]), nearest);
            least = lanes_min_size(least, offset.squared);
        }
        uint32_t near_triangles[LANE_COUNT];
        int_lanes_store(near_triangles, nearest);
        nf_ceiling roof = make_ceiling(surface, &part, near_triangles, band);
        for (size_t i = 0; i < triangles.count; i++)
            culled->keepers[i] |= dips_below(&seen[i], &part, &roof) << first;
    }
    scratch->top = mark;
    return true;
}

static bool cull_boxes(const nf_surface *surface, nf_candidates boxes, const nf_cells *cells,
                       const nf_ceiling *roofs, nf_culled *culled, nf_arena *scratch)
{
    if (!allocate_results(boxes, culled, scratch))
        return false;
    for (int first = 0; first < cells->count; first += LANE_COUNT) {
        nf_cell part = read_cells(cells, first);
        for (size_t i = 0; i < boxes.count; i++) {
            nf_oriented_box box = nf_one_box(surface, boxes.level, boxes.items[i]);
            nf_offset seen = nf_oriented_box_offset(&box, part.centre);
            culled->keepers[i] |= dips_below(&seen, &part, &roofs[first / LANE_COUNT]) << first;
        }
    }
    return true;
}

/// Ceilings from the triangles that are nearest to the cells' centres.
static bool find_ceilings(const nf_surface *surface, nf_candidates boxes, const nf_cells *cells,
                          float band, nf_ceiling *roofs, nf_arena *scratch)
{
    nf_leaf centres;
    centres.count = cells->count;
    centres.wants_triangles = true;
    for (int axis = 0; axis < 3; axis++) {
        for (int lane = 0; lane < NF_FANOUT; lane++)
            centres.at[axis][lane] = (cells->low[axis][lane] + cells->high[axis][lane]) / 2;
    }
    memset(centres.triangles, 0, sizeof centres.triangles);
    if (!NF_KERNEL(nf_find_nearest)(surface, boxes, &centres, scratch))
        return false;
    for (int first = 0; first < cells->count; first += LANE_COUNT) {
        nf_cell part = read_cells(cells, first);
        roofs[first / LANE_COUNT] = make_ceiling(surface, &part, centres.triangles + first, band);
    }
    return true;
}

/// Replaces each candidate by its children.
static bool expand(const nf_surface *surface, nf_candidates *candidates, nf_arena *scratch)
{
    uint32_t *children = nf_arena_take(scratch, candidates->count, NF_FANOUT * sizeof(uint32_t));
    if (!children)
        return false;
    size_t count = 0, level_count = surface->counts[candidates->level - 1];
    for (size_t i = 0; i < candidates->count; i++) {
        uint32_t child = candidates->items[i] * NF_FANOUT;
        NF_EACH_PART (first)
            int_lanes_store(children + count + first, int_lanes_count() + ((int32_t)child + first));
        count += nf_min_size(NF_FANOUT, level_count - child);
    }
    *candidates = (nf_candidates){candidates->level - 1, count, children};
    return true;
}

static bool is_worth_opening(const nf_surface *surface, nf_candidates packets,
                             const nf_cells *cells)
{
    enum { SAMPLES = 8 };
    if (packets.count <= FEW_PACKETS || packets.count > MOST_THICK_PACKETS)
        return packets.count <= FEW_PACKETS;
    float thickness = 0, cell = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        uint32_t packet = packets.items[i * packets.count / SAMPLES];
        thickness +=
            surface->boxes[1][packet / NF_FANOUT].rows[NF_SIZE_ROW + 2][packet % NF_FANOUT];
    }
    for (int axis = 0; axis < 3; axis++)
        cell = fmaxf(cell, cells->high[axis][0] - cells->low[axis][0]);
    return 2 * thickness / SAMPLES > THICK_PACKET * cell;
}

bool NF_KERNEL(nf_cull)(const nf_surface *surface, nf_candidates candidates, nf_cells *cells,
                        float band, nf_culled *culled, nf_arena *scratch)
{
    for (int lane = cells->count; lane < NF_FANOUT; lane++) {
        for (int axis = 0; axis < 3; axis++) {
            cells->low[axis][lane] = cells->low[axis][0];
            cells->high[axis][lane] = cells->high[axis][0];
        }
    }
    if (candidates.level == 1 && is_worth_opening(surface, candidates, cells) &&
        !expand(surface, &candidates, scratch))
        return false;
    if (candidates.level == 0)
        return cull_triangles(surface, candidates, cells, band, culled, scratch);

    nf_ceiling roofs[NF_FANOUT / LANE_COUNT];
    if (!find_ceilings(surface, candidates, cells, band, roofs, scratch))
        return false;
    while (cull_boxes(surface, candidates, cells, roofs, culled, scratch)) {
        if (candidates.level == 1)
            return true;
        candidates = NF_KERNEL(nf_culled_select)(culled, (1u << cells->count) - 1);
        if (!expand(surface, &candidates, scratch))
            return false;
    }
    return false;
}

nf_candidates NF_KERNEL(nf_culled_select)(const nf_culled *culled, unsigned cell_bits)
{
    uint32_t *end = culled->room;
    for (size_t i = 0; i < culled->all.count; i += LANE_COUNT) {
        unsigned kept = int_lanes_nonzero(int_lanes_load(culled->keepers + i) & (int32_t)cell_bits);
        end = lanes_append(end, int_lanes_load(culled->all.items + i), kept);
    }
    return (nf_candidates){culled->all.level, (size_t)(end - culled->room), culled->room};
}
