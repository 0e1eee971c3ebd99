// A world as a field: the least of its instances' distances.
#include "base/vector.h"
#include "world/world.h"

enum {
    MOST_BOUNDED = 24,    // Instances that a bound looks into. The rest count as their boxes.
    MOST_SCANNED = 30000, // Voxels of one of them that it reads.
    FEW_INSTANCES = 16,   // A restriction to more starts from the root, which is then quicker.
    FILLED_SIDE = NF_BLOCK_GRAIN,
};

/// A world, restricted.
typedef struct part {
    nf_field field;
    nf_search search;
} part;

static const nf_field_methods part_methods;

static nf_search search_of(const nf_field *field)
{
    if (field->methods == &part_methods)
        return ((const part *)field)->search;
    nf_search search = {.world = (const nf_world *)field, .band = NF_NOTHING_NEAR};
    nf_walk_start(&search.start, &search.world->tree);
    return search;
}

float nf_world_distance(const nf_world *world, const double point[3], float *gradient,
                        int *instance)
{
    nf_search search = search_of(&world->field);
    nf_point place = {{point[0], point[1], point[2]}};
    float distance;
    nf_batch batch = {&place, 1, &distance, NULL};
    batch.gradients = gradient;
    nf_search_points_baseline(&search, batch, instance); // For one point, fewer lanes are quicker.
    return distance;
}

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    (void)scratch;
    nf_search search = search_of(field);
    NF_PICK(search.world->isa, nf_search_points)(&search, batch, NULL);
    return true;
}

/// Fills one cube of a block. Its points are close together, and so visit the same instances.
static void fill_cube(const nf_search *search, const nf_block *block, const int first[3])
{
    enum { MOST = FILLED_SIDE * FILLED_SIDE * FILLED_SIDE };
    double along[3][FILLED_SIDE];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < FILLED_SIDE; i++)
            along[axis][i] =
                nf_layout_position(block->layout, axis, block->first[axis] + first[axis] + i, 0);
    nf_point points[MOST];
    float values[MOST], *targets[MOST];
    size_t count = 0;
    for (int z = 0; z < nf_min_int(FILLED_SIDE, block->size[2] - first[2]); z++) {
        for (int y = 0; y < nf_min_int(FILLED_SIDE, block->size[1] - first[1]); y++) {
            for (int x = 0; x < nf_min_int(FILLED_SIDE, block->size[0] - first[0]); x++) {
                points[count] = (nf_point){{along[0][x], along[1][y], along[2][z]}};
                targets[count++] = nf_block_row(block, first[1] + y, first[2] + z) + first[0] + x;
            }
        }
    }
    NF_PICK(search->world->isa, nf_search_points)
    (search, (nf_batch){points, count, values, NULL}, NULL);
    for (size_t i = 0; i < count; i++)
        *targets[i] = values[i];
}

static bool fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    (void)scratch;
    nf_search search = search_of(field);
    for (int z = 0; z < block->size[2]; z += FILLED_SIDE)
        for (int y = 0; y < block->size[1]; y += FILLED_SIDE)
            for (int x = 0; x < block->size[0]; x += FILLED_SIDE)
                fill_cube(&search, block, (int[]){x, y, z});
    return true;
}

/// The box of offsets in an instance's lattice that holds a box of the world.
static nf_box to_offsets(const nf_world_slot *slot, const nf_box *box)
{
    nf_point centre = nf_box_centre(box);
    nf_box offsets;
    for (int axis = 0; axis < 3; axis++) {
        double middle = 0, reach = 0;
        for (int k = 0; k < 3; k++) {
            double rate = slot->record.axes[axis].from_world[k];
            double away = centre.at[k] - slot->centre.at[k];
            middle += rate * away;
            reach += fabs(rate) * (nf_box_side(box, k) * 0.500001 + 1e-6 * fabs(away));
        }
        offsets.min[axis] = middle - reach - 0.01;
        offsets.max[axis] = middle + reach + 0.01;
    }
    return offsets;
}

/// In voxels. Where that would read much of the volume, its size alone gives the bounds.
static nf_interval bound_volume(const nf_world_slot *slot, const nf_box *offsets)
{
    const nf_bricks *volume = slot->volume;
    nf_box own;
    double voxels = 1, furthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = offsets->min[axis] + slot->record.middle[axis], last = volume->last[axis];
        double high = offsets->max[axis] + slot->record.middle[axis];
        own.min[axis] = volume->origin.at[axis] + low * volume->info.voxel;
        own.max[axis] = volume->origin.at[axis] + high * volume->info.voxel;
        voxels *= nf_clamp(high, 0, last) - nf_clamp(low, 0, last) + 2;
        furthest += nf_max(fabs(high), fabs(last - low));
    }
    return voxels <= MOST_SCANNED ? nf_volume_bound(volume, &own)
                                  : (nf_interval){-INFINITY, furthest + 3 * volume->info.span};
}

/// As nf_look_at and nf_to_distance, where the offset is `size` from the middle along each axis.
/// It rises with `size` and with `voxels`.
static double to_distance(const nf_instance_record *record, const double size[3], double voxels)
{
    double depth = -INFINITY, gap = 0, stretched = 0;
    for (int axis = 0; axis < 3; axis++) {
        double past = size[axis] - record->extent[axis], outside = nf_max(past, 0);
        depth = nf_max(depth, past);
        gap += outside * outside;
        stretched += outside * outside * record->axes[axis].scale * record->axes[axis].scale;
    }
    voxels = nf_max(voxels, depth);
    if (voxels <= 0)
        return voxels * record->least;
    return sqrt(stretched + nf_max(voxels * voxels - gap, 0) * record->least * record->least);
}

/// The greatest distance from a point of `from` to the box `to`.
static double greatest_gap(const nf_box *from, const nf_box *to)
{
    nf_point gap;
    for (int axis = 0; axis < 3; axis++)
        gap.at[axis] =
            nf_max(nf_max(to->min[axis] - from->min[axis], from->max[axis] - to->max[axis]), 0);
    return nf_length(gap);
}

static nf_interval bound_instance(const nf_world_slot *slot, const nf_box *box)
{
    nf_box offsets = to_offsets(slot, box), outer = nf_slot_box(slot);
    double least[3], greatest[3];
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = nf_max(nf_max(offsets.min[axis], -offsets.max[axis]), 0);
        greatest[axis] = nf_max(-offsets.min[axis], offsets.max[axis]);
    }
    nf_interval voxels = bound_volume(slot, &offsets);
    nf_interval values = {to_distance(&slot->record, least, voxels.low),
                          to_distance(&slot->record, greatest, voxels.high)};
    if (values.high > 0)
        values.high = nf_max(values.high, greatest_gap(box, &outer));
    return values;
}

/// The least value that the instances within a node can have, `gap` from its box.
static double least_within(const nf_tree_node *node, double gap)
{
    const nf_box *box = &node->box;
    return gap > 0 ? gap
                   : -nf_min(nf_box_side(box, 0), nf_min(nf_box_side(box, 1), nf_box_side(box, 2)));
}

static nf_interval bound_search(const nf_search *search, const nf_box *box)
{
    nf_interval all = {search->band, search->band};
    int bounded = 0;
    nf_walk walk = search->start;
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        double least = least_within(node, sqrt(nf_box_gap_squared(&node->box, box)));
        if (least >= all.low && (least > 0 || bounded >= MOST_BOUNDED))
            continue;
        if (bounded >= MOST_BOUNDED) {
            all.low = least;
        } else if (node->height > 0) {
            nf_walk_open_near(&walk, node, box);
        } else {
            nf_interval one = bound_instance(&search->world->slots[nf_walk_item(&walk, node)], box);
            all =
                (nf_interval){nf_min(all.low, nf_max(one.low, least)), nf_min(all.high, one.high)};
            bounded++;
        }
    }
    // Remote points get their distance to the world's box, whatever the band.
    double remotest = greatest_gap(box, &search->world->field.bounds);
    if (remotest > NF_MAX_WORLD_EXTENT)
        all = (nf_interval){nf_min(all.low, NF_MAX_WORLD_EXTENT), nf_max(all.high, remotest)};
    return (nf_interval){all.low - 1e-5 * fabs(all.low), all.high + 1e-5 * fabs(all.high)};
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    (void)scratch;
    nf_search search = search_of(field);
    *values = bound_search(&search, box);
    return true;
}

/// Starts the search at the leaves within `reach` of the box, if they are few.
static void narrow(nf_search *search, const nf_box *box, double reach)
{
    int found[FEW_INSTANCES], count = 0;
    nf_walk walk = search->start;
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        if (nf_box_gap_squared(&node->box, box) > reach * reach)
            continue;
        if (node->height > 0)
            nf_walk_open_near(&walk, node, box);
        else if (count == FEW_INSTANCES)
            return;
        else
            found[count++] = (int)(node - walk.tree->nodes);
    }
    search->start.count = count;
    for (int i = 0; i < count; i++)
        search->start.pending[count - 1 - i] = found[i];
}

static const nf_field *restrict_to(const nf_field *field, const nf_box *box, nf_need need,
                                   nf_arena *scratch)
{
    part *made = nf_arena_take(scratch, 1, sizeof *made);
    if (!made)
        return NULL;
    *made = (part){*field, search_of(field)};
    made->field.methods = &part_methods;
    nf_search *search = &made->search;
    // A band of 0 asks only for the sign, which clamping must not lose.
    search->band = (float)nf_min(search->band, nf_max(need.band, NF_LEAST_WORLD_VOXEL));
    narrow(search, box, nf_clamp(bound_search(search, box).high, 0, search->band));
    return &made->field;
}

static void destroy(nf_field *field)
{
    nf_world_free((nf_world *)field);
}

static const nf_field_methods part_methods = {
    .sample = sample, .fill = fill, .bound = bound, .restrict_to = restrict_to};

const nf_field_methods nf_world_methods = {
    .sample = sample, .fill = fill, .bound = bound, .restrict_to = restrict_to, .destroy = destroy};
