// A world as a field: the least of its instances' distances.
#include "world/world.h"

/// Lowers `distance`, and sets `gradient` with it, if the instance is nearer.
static bool sample_instance(const nf_world *world, const nf_world_slot *slot, nf_point point,
                            float *distance, float gradient[3], nf_arena *scratch)
{
    const nf_stance *stance = &slot->stance;
    nf_point local = {{0}};
    for (int i = 0; i < 9; i++)
        local.at[i / 3] += stance->inverse[i / 3][i % 3] *
                           (point.at[i % 3] - slot->instance.transform.rows[i % 3][3]);
    float value, slope[3];
    if (!nf_field_sample(world->volumes[slot->instance.volume],
                         (nf_batch){&local, 1, &value, slope}, scratch))
        return false;
    if (value * stance->least_scale >= *distance)
        return true;
    *distance = (float)(value * stance->least_scale);
    for (int axis = 0; axis < 3; axis++)
        gradient[axis] = (float)(stance->least_scale * (stance->inverse[0][axis] * slope[0] +
                                                        stance->inverse[1][axis] * slope[1] +
                                                        stance->inverse[2][axis] * slope[2]));
    return true;
}

static bool sample_point(const nf_world *world, nf_point point, float *distance, float gradient[3],
                         nf_arena *scratch)
{
    nf_box box = NF_EMPTY_BOX;
    nf_box_include(&box, point);
    *distance = (float)NF_MAX_COORDINATE;
    nf_walk walk;
    nf_walk_start(&walk, &world->tree);
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        if (sqrt(nf_box_gap_squared(&node->box, &box)) > nf_max(*distance, 0))
            continue;
        if (node->height > 0)
            nf_walk_open_near(&walk, node, &box);
        else if (!sample_instance(world, &world->slots[nf_walk_item(&walk, node)], point, distance,
                                  gradient, scratch))
            return false;
    }
    return true;
}

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    for (size_t i = 0; i < batch.count; i++) {
        float unused[3];
        if (!sample_point((const nf_world *)field, batch.points[i], &batch.distances[i],
                          batch.gradients ? batch.gradients + 3 * i : unused, scratch))
            return false;
    }
    return true;
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    float distance, gradient[3];
    if (!sample_point((const nf_world *)field, nf_box_centre(box), &distance, gradient, scratch))
        return false;
    *values = (nf_interval){distance - 2 * nf_box_radius(box), distance + 2 * nf_box_radius(box)};
    return true;
}

static void destroy(nf_field *field)
{
    nf_world_free((nf_world *)field);
}

const nf_field_methods nf_world_methods = {.sample = sample, .bound = bound, .destroy = destroy};
