// The nearest instance to each of a packet of points.
#include "world/world_lanes.h"

typedef struct packet {
    nf_point origin;
    lanes3 place;
    lanes value;
    lanes3 slope;
    int_lanes instance;
} packet;

NF_INLINE void try_instance(packet *points, const nf_world *world, int instance, bool with_slope)
{
    nf_placed placed = nf_placed_from(&world->slots[instance], points->origin);
    nf_reading found = nf_instance_distance(placed, points->place);
    lane_mask is_nearer = lanes_less(found.value, points->value);
    points->value = lanes_min(found.value, points->value);
    points->instance = int_lanes_select(is_nearer, int_lanes_splat(instance), points->instance);
    if (with_slope)
        points->slope = lanes3_select(is_nearer, found.slope, points->slope);
}

static void search_packet(const nf_search *search, packet *points, nf_point first, bool with_slope)
{
    nf_box around = NF_EMPTY_BOX;
    nf_box_include(&around, first);
    nf_walk walk = search->start;
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        nf_lanes_box box = nf_node_from(node, points->origin);
        lanes3 gap = nf_box_gap(lanes3_subtract(points->place, box.centre), box.reach);
        lanes outside = lanes_positive(points->value);
        if (!lanes_any(lanes_less_equal(lanes3_dot(gap, gap), outside * outside)))
            continue;
        if (node->height > 0)
            nf_walk_open_near(&walk, node, &around);
        else if (with_slope)
            try_instance(points, search->world, nf_walk_item(&walk, node), true);
        else
            try_instance(points, search->world, nf_walk_item(&walk, node), false);
    }
}

/// So far off, floats would overflow, and the distance to the world's box will do.
static bool take_if_remote(const nf_world *world, nf_point point, packet *points)
{
    const nf_box *box = &world->field.bounds;
    nf_point nearest;
    for (int axis = 0; axis < 3; axis++)
        nearest.at[axis] = nf_clamp(point.at[axis], box->min[axis], box->max[axis]);
    double away = nf_point_distance(point, nearest);
    if (away <= NF_MAX_WORLD_EXTENT)
        return false;
    points->value = lanes_splat((float)away);
    points->slope = lanes3_scale(lanes3_from(point, nearest), lanes_splat((float)(1 / away)));
    return true;
}

/// Searches for as many of the points as fit in a packet and share an origin, and says how many.
static int search_some(const nf_search *search, const nf_point *all, size_t most, packet *points,
                       bool with_slope)
{
    *points = (packet){.origin = nf_world_origin(search->world, all[0].at),
                       .value = lanes_splat(search->band),
                       .instance = int_lanes_splat(-1)};
    if (take_if_remote(search->world, all[0], points))
        return 1;
    points->place = lanes3_from(all[0], points->origin);
    int count = 1;
    for (; count < LANE_COUNT && (size_t)count < most; count++) {
        if (!nf_same_point(nf_world_origin(search->world, all[count].at), points->origin))
            break;
        lanes3_set(&points->place, count, all[count].at, points->origin);
    }
    search_packet(search, points, all[0], with_slope);
    return count;
}

void NF_KERNEL(nf_search_points)(const nf_search *search, nf_batch batch, int *instances)
{
    for (size_t next = 0; next < batch.count;) {
        packet points;
        int count = search_some(search, batch.points + next, batch.count - next, &points,
                                batch.gradients != NULL);
        for (int lane = 0; lane < count; lane++, next++) {
            batch.distances[next] = points.value[lane];
            if (instances)
                instances[next] = points.instance[lane];
            if (batch.gradients) {
                batch.gradients[3 * next] = points.slope.x[lane];
                batch.gradients[3 * next + 1] = points.slope.y[lane];
                batch.gradients[3 * next + 2] = points.slope.z[lane];
            }
        }
    }
}
