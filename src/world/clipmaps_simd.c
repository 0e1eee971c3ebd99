// Computing and reading the cells of the global field.
//
// Each instance is stamped on the cells near it. Those that are within the band of its box are
// first gathered in a list, so that the lookups run with every lane in use, whatever the shape.
#include "world/clipmaps_lanes.h"

#include "portable/clipmap.h"

enum { LISTED = 1024, INDEX_BITS = 10, INDEX_MASK = (1 << INDEX_BITS) - 1 };

_Static_assert(NF_MAX_CLIPMAP_SIDE <= 1 << INDEX_BITS, "a cell's indices share one integer");

/// One instance, and a box of cells.
typedef struct stamp {
    const nf_world_slot *slot;
    /// Places are measured from the cell that holds the instance, so they do not depend on the box.
    nf_point origin;
    float first[3]; ///< The box's first cell, counted from there.
    int size[3];
    float cell, band; ///< In the world's units.
    uint8_t *texels;  ///< The first cell's.
    int side;         ///< The level's.
} stamp;

NF_INLINE lanes3 place_of(const stamp *work, lanes3 index)
{
    lanes3 first = lanes3_splat(work->first[0], work->first[1], work->first[2]);
    return lanes3_scale(lanes3_add(index, first), lanes_splat(work->cell));
}

/// May read a vector past the end of the list.
static void stamp_listed(const stamp *work, const uint32_t *cells, size_t count)
{
    nf_placed placed = nf_placed_from(work->slot, work->origin);
    int32_t places[LISTED + 2 * LANE_COUNT], texels[LISTED + 2 * LANE_COUNT];
    for (size_t i = 0; i < count; i += LANE_COUNT) {
        int_lanes packed = int_lanes_load(cells + i);
        int_lanes x = packed & INDEX_MASK, y = packed >> INDEX_BITS & INDEX_MASK;
        int_lanes z = packed >> 2 * INDEX_BITS;
        lanes3 index = lanes3_make(lanes_from_ints(x), lanes_from_ints(y), lanes_from_ints(z));
        lanes distance = nf_instance_distance(placed, place_of(work, index)).value;
        lanes texel = nf_clipmap_texel(distance, work->band);
        int_lanes_store((uint32_t *)places + i, (z * work->side + y) * work->side + x);
        int_lanes_store((uint32_t *)texels + i, lanes_to_ints(texel));
    }
    uint8_t *all = work->texels;
    for (size_t i = 0; i < count; i++)
        all[places[i]] = (uint8_t)nf_max_int(all[places[i]], texels[i]);
}

static void stamp_cells(const stamp *work)
{
    nf_placed placed = nf_placed_from(work->slot, work->origin);
    float row = (float)work->size[0], slice = row * (float)work->size[1];
    int total = work->size[0] * work->size[1] * work->size[2];
    uint32_t cells[LISTED + 2 * LANE_COUNT], *end = cells;
    for (int first = 0; first < total; first += LANE_COUNT) {
        lanes number = lanes_from_ints(int_lanes_count() + first);
        lanes z = lanes_floor((number + 0.5f) * (1 / slice));
        lanes y = lanes_floor((number - z * slice + 0.5f) * (1 / row));
        lanes3 index = lanes3_make(number - z * slice - y * row, y, z);
        lanes3 away = lanes3_subtract(place_of(work, index), placed.centre);
        lanes3 gap =
            lanes3_multiply(nf_box_gap(nf_to_lattice(placed, away), placed.extent), placed.scale);
        unsigned near =
            lanes_bits(lanes_less(lanes3_dot(gap, gap), lanes_splat(work->band * work->band)));
        end = lanes_append(end, nf_item_index(index, 1 << INDEX_BITS, 1 << 2 * INDEX_BITS),
                           near & lanes_first_bits((size_t)(total - first)));
        if (end - cells >= LISTED || (first + LANE_COUNT >= total && end > cells)) {
            int_lanes_store(end, int_lanes_splat((int32_t)end[-1]));
            stamp_listed(work, cells, (size_t)(end - cells));
            end = cells;
        }
    }
}

static void stamp_instance(const nf_clipmaps *clipmaps, int level, const nf_world_slot *slot,
                           const nf_cells *cells)
{
    double cell = clipmaps->levels[level].view.cell;
    stamp work = {.slot = slot,
                  .cell = (float)cell,
                  .band = (float)(clipmaps->band * cell),
                  .texels = nf_clipmap_first_texel(clipmaps, level, cells),
                  .side = clipmaps->resolution};
    for (int axis = 0; axis < 3; axis++) {
        double home = floor(slot->centre.at[axis] / cell);
        work.origin.at[axis] = (home + 0.5) * cell;
        work.first[axis] = (float)(cells->min[axis] - home);
        work.size[axis] = (int)nf_box_side(cells, axis);
    }
    stamp_cells(&work);
}

static void clear_cells(const nf_clipmaps *clipmaps, int level, const nf_cells *cells)
{
    size_t side = (size_t)clipmaps->resolution, length = (size_t)nf_box_side(cells, 0);
    size_t rows = (size_t)nf_box_side(cells, 1), slices = (size_t)nf_box_side(cells, 2);
    uint8_t *first = nf_clipmap_first_texel(clipmaps, level, cells);
    for (size_t z = 0; z < slices; z++) {
        uint8_t *row = first + z * side * side;
        for (size_t y = 0; y < rows; y++, row += side) {
            if (length == 1)
                *row = 0;
            else
                memset(row, 0, length);
        }
    }
}

void NF_KERNEL(nf_fill_clipmap)(const nf_clipmaps *clipmaps, int level, const nf_cells *cells)
{
    const nf_world *world = clipmaps->world;
    clear_cells(clipmaps, level, cells);
    nf_walk walk;
    nf_walk_start(&walk, &world->tree);
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        nf_cells near = nf_cells_near(clipmaps, level, &node->box);
        if (!nf_cells_clip(&near, cells))
            continue;
        if (node->height > 0)
            nf_walk_open(&walk, node, 0);
        else
            stamp_instance(clipmaps, level, &world->slots[nf_walk_item(&walk, node)], &near);
    }
}

/// `at` counts in cells from the centre of the level's first, and lies among its cells.
NF_INLINE lanes filter_level(const nf_clipmaps *clipmaps, const nf_clipmap_level *level, lanes3 at)
{
    lanes side = lanes_splat((float)clipmaps->resolution);
    lanes3 whole = lanes3_floor(at);
    lanes along[3] = {whole.x, whole.y, whole.z}, corners[8];
    int_lanes offsets[3][2];
    for (int axis = 0, stride = 1; axis < 3; axis++, stride *= clipmaps->resolution) {
        for (int step = 0; step < 2; step++) {
            lanes index =
                along[axis] + (float)(nf_clipmap_wrap(clipmaps, level->window.min[axis]) + step);
            index = lanes_select(lanes_less(index, side), index, index - side);
            offsets[axis][step] = lanes_to_ints(index) * stride;
        }
    }
    for (int i = 0; i < 8; i++) {
        int_lanes offset = offsets[0][i & 1] + offsets[1][i >> 1 & 1] + offsets[2][i >> 2];
        corners[i] = lanes_from_ints(int_lanes_gather(level->texels, offset) & UINT8_MAX);
    }
    nf_cube cube = {corners[0], corners[1], corners[2], corners[3],
                    corners[4], corners[5], corners[6], corners[7]};
    const nf_encoding *encoding = &level->view.encoding;
    return (float)encoding->offset + (float)(encoding->scale / UINT8_MAX) *
                                         nf_filter_cube(cube, lanes3_subtract(at, whole)).value;
}

nf_global_reading NF_KERNEL(nf_read_clipmaps)(const nf_clipmaps *clipmaps, lanes3 place)
{
    int count = clipmaps->level_count;
    float half_side = (float)(clipmaps->resolution - 1) / 2;
    lanes3 middle = lanes3_splat(half_side, half_side, half_side);
    nf_point origin = nf_clipmaps_origin(clipmaps);
    nf_global_reading found = {lanes_splat((float)clipmaps->levels[count - 1].view.encoding.offset),
                               lanes_splat((float)count)};
    for (int index = 0; index < count; index++) {
        const nf_clipmap_level *level = &clipmaps->levels[index];
        lanes3 centre = lanes3_from(nf_box_centre(&level->view.layout.bounds), origin);
        lanes3 offset = lanes3_scale(lanes3_subtract(place, centre),
                                     lanes_splat((float)(1 / level->view.cell)));
        lane_mask takes =
            lanes_both(lanes_less(lanes3_greatest(lanes3_abs(offset)), lanes_splat(half_side)),
                       lanes_equal(found.level, lanes_splat((float)count)));
        if (!lanes_any(takes))
            continue;
        lanes3 at = lanes3_select(takes, lanes3_add(offset, middle), middle);
        found.distance = lanes_select(takes, filter_level(clipmaps, level, at), found.distance);
        found.level = lanes_select(takes, lanes_splat((float)index), found.level);
    }
    return found;
}

void NF_KERNEL(nf_sample_clipmaps)(const nf_clipmaps *clipmaps, nf_points points, float *distances)
{
    nf_point origin = nf_clipmaps_origin(clipmaps);
    for (size_t first = 0; first < points.count; first += LANE_COUNT) {
        size_t count = nf_min_size(LANE_COUNT, points.count - first);
        lanes3 place = lanes3_splat(NF_NOTHING_NEAR, 0, 0);
        for (size_t lane = 0; lane < count; lane++) {
            nf_point point = nf_points_get(points, first + lane);
            if (nf_point_in_range(point))
                lanes3_set(&place, (int)lane, point.at, origin);
        }
        lanes found = NF_KERNEL(nf_read_clipmaps)(clipmaps, place).distance;
        memcpy(distances + first, &found, count * sizeof(float));
    }
}
