// A packet of rays through the tree, each instance marched on its own.
#include "base/vector.h"
#include "world/world_lanes.h"

#define NF_SEARCHES_IN_LANES
#include "portable/cast.h"

enum { OCTREE_LEVELS = 12 }; // More than NF_MOST_SEARCHED boxes along a side take.

/// The boxes that are still to visit. Each visit takes a vector of them off the top.
typedef struct octant_stack {
    float first[3][OCTREE_LEVELS * 8 * LANE_COUNT], side[OCTREE_LEVELS * 8 * LANE_COUNT];
    int count;
} octant_stack;

/// The part that the sphere comes to first goes on top.
NF_INLINE void push_parts(octant_stack *stack, const nf_octant *boxes, int lane)
{
    float side = boxes->side[lane] / 2;
    for (int i = 0; i < 8; i++) {
        stack->first[0][stack->count + i] = boxes->first.x[lane] + (i & 1 ? 0 : side);
        stack->first[1][stack->count + i] = boxes->first.y[lane] + (i & 2 ? 0 : side);
        stack->first[2][stack->count + i] = boxes->first.z[lane] + (i & 4 ? 0 : side);
        stack->side[stack->count + i] = side;
    }
    stack->count += 8;
}

/// Spare lanes repeat the last box.
NF_INLINE nf_octant pop_boxes(octant_stack *stack, int count)
{
    int start = stack->count -= count;
    int_lanes order =
        lanes_to_ints(lanes_min(lanes_from_ints(int_lanes_count()), lanes_splat((float)count - 1)));
    return (nf_octant){lanes3_make(lanes_shuffle(lanes_load(stack->first[0] + start), order),
                                   lanes_shuffle(lanes_load(stack->first[1] + start), order),
                                   lanes_shuffle(lanes_load(stack->first[2] + start), order)),
                       lanes_shuffle(lanes_load(stack->side + start), order)};
}

NF_INLINE lanes3 lane_of(lanes3 all, int lane)
{
    return lanes3_splat(all.x[lane], all.y[lane], all.z[lane]);
}

/// Every lane holds the same sphere and answer, and visits a box of its own.
static nf_touch search_for_one(const nf_placed *placed, const nf_moving_sphere *sphere,
                               nf_touch first)
{
    nf_octree tree = nf_octree_for(*placed, *sphere);
    octant_stack stack;
    stack.count = 0;
    push_parts(&stack, &(nf_octant){.side = tree.side}, 0);
    while (stack.count > 0) {
        int count = nf_min_int(stack.count, LANE_COUNT);
        nf_octant boxes = pop_boxes(&stack, count);
        nf_visit visit = nf_visit_octant(*placed, *sphere, tree, boxes, first);
        lanes least = lanes_splat(lanes_least(visit.first.travel));
        if (least[0] < first.travel[0]) {
            int lane = __builtin_ctz(lanes_bits(lanes_equal(visit.first.travel, least)));
            first = (nf_touch){least, lane_of(visit.first.normal, lane)};
        }
        unsigned opened = lanes_bits(visit.opens) & lanes_first_bits((size_t)count);
        for (; opened; opened &= opened - 1)
            push_parts(&stack, &boxes, __builtin_ctz(opened));
    }
    return first;
}

NF_INLINE nf_touch nf_search_touch(nf_placed placed, nf_moving_sphere sphere, lane_mask going,
                                   nf_touch known)
{
    for (unsigned left = lanes_bits(going); left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        nf_moving_sphere one = {lane_of(sphere.start, lane), lane_of(sphere.direction, lane),
                                lanes_splat(sphere.radius[lane])};
        nf_touch found = search_for_one(
            &placed, &one,
            (nf_touch){lanes_splat(known.travel[lane]), lane_of(known.normal, lane)});
        known.travel[lane] = found.travel[0];
        known.normal.x[lane] = found.normal.x[0];
        known.normal.y[lane] = found.normal.y[0];
        known.normal.z[lane] = found.normal.z[0];
    }
    return known;
}

/// The child that the first ray comes to first.
static int nearer_child(const nf_tree *tree, const nf_tree_node *branch, lanes3 direction)
{
    nf_point left = nf_box_centre(&tree->nodes[branch->children[0]].box);
    nf_point right = nf_box_centre(&tree->nodes[branch->children[1]].box);
    return (right.at[0] - left.at[0]) * direction.x[0] +
               (right.at[1] - left.at[1]) * direction.y[0] +
               (right.at[2] - left.at[2]) * direction.z[0] <
           0;
}

static void try_instance(const nf_world *world, int instance, nf_ray_packet *rays)
{
    nf_placed placed = nf_placed_from(&world->slots[instance], rays->from);
    nf_touch touch =
        nf_instance_cast(placed, rays->origin, rays->direction, rays->radius, rays->travel);
    rays->tried++;
    lane_mask hits = lanes_less(touch.travel, lanes_splat(NF_NO_HIT));
    rays->travel = lanes_select(hits, touch.travel, rays->travel);
    rays->normal = lanes3_select(hits, touch.normal, rays->normal);
    rays->instance = int_lanes_select(hits, int_lanes_splat(instance), rays->instance);
}

static void find_normals(const nf_world *world, nf_ray_packet *rays)
{
    lane_mask lacks = lanes_less(lanes3_dot(rays->normal, rays->normal), lanes_splat(0.5f));
    lanes numbers = lanes_select(lacks, lanes_from_ints(rays->instance), lanes_splat(-1));
    for (unsigned left = lanes_bits(lanes_less_equal(lanes_splat(0), numbers)); left;) {
        int instance = rays->instance[__builtin_ctz(left)];
        lane_mask same = lanes_equal(numbers, lanes_splat((float)instance));
        nf_placed placed = nf_placed_from(&world->slots[instance], rays->from);
        lanes3 place = lanes3_select(
            same, lanes3_along(rays->origin, rays->direction, rays->travel), placed.centre);
        rays->normal =
            lanes3_select(same, nf_instance_normal(placed, place, rays->direction), rays->normal);
        left &= ~lanes_bits(same);
    }
}

void NF_KERNEL(nf_cast_packet)(const nf_world *world, nf_ray_packet *rays)
{
    nf_beam beam = nf_beam_of(rays->origin, rays->direction, lanes3_splat(0, 0, 0), rays->travel);
    lanes3 radius = lanes3_make(rays->radius, rays->radius, rays->radius);
    rays->instance = int_lanes_splat(-1);
    rays->normal = lanes3_splat(0, 0, 0);
    nf_walk walk;
    nf_walk_start(&walk, &world->tree);
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        nf_lanes_box box = nf_node_from(node, rays->from);
        beam.limit = rays->travel;
        nf_stretch within = nf_beam_in_box(beam, box.centre, lanes3_add(box.reach, radius));
        if (!lanes_any(nf_stretch_exists(within)))
            continue;
        if (node->height > 0)
            nf_walk_open(&walk, node, nearer_child(&world->tree, node, rays->direction));
        else
            try_instance(world, nf_walk_item(&walk, node), rays);
    }
    find_normals(world, rays);
}

static nf_point unit_direction(const nf_ray *ray)
{
    nf_point way = {{ray->direction[0], ray->direction[1], ray->direction[2]}};
    double scale = 1 / nf_length(way);
    return (nf_point){{way.at[0] * scale, way.at[1] * scale, way.at[2] * scale}};
}

/// Takes as many of the rays as fit in a packet and share an origin, and says how many.
static int load_rays(const nf_world *world, const nf_ray *rays, size_t most, nf_ray_packet *packet)
{
    const nf_point zero = {{0}};
    *packet = (nf_ray_packet){.from = nf_world_origin(world, rays->origin),
                              .direction = lanes3_splat(1, 0, 0),
                              .travel = lanes_splat(-1)};
    int count = 0;
    for (; count < LANE_COUNT && (size_t)count < most; count++) {
        const nf_ray *ray = &rays[count];
        if (!nf_same_point(nf_world_origin(world, ray->origin), packet->from))
            break;
        lanes3_set(&packet->origin, count, ray->origin, packet->from);
        lanes3_set(&packet->direction, count, unit_direction(ray).at, zero);
        packet->radius[count] = (float)ray->radius;
        packet->travel[count] = (float)nf_min(ray->reach, 8 * NF_MAX_WORLD_EXTENT);
    }
    return count;
}

static nf_ray_hit hit_of(const nf_ray *ray, const nf_ray_packet *packet, int lane)
{
    if (packet->instance[lane] < 0)
        return (nf_ray_hit){.instance = -1};
    nf_ray_hit hit = {
        .instance = packet->instance[lane],
        .distance = packet->travel[lane],
        .normal = {packet->normal.x[lane], packet->normal.y[lane], packet->normal.z[lane]}};
    nf_point way = unit_direction(ray);
    for (int axis = 0; axis < 3; axis++)
        hit.point[axis] =
            ray->origin[axis] + way.at[axis] * hit.distance - hit.normal[axis] * ray->radius;
    return hit;
}

void NF_KERNEL(nf_cast_rays)(const nf_world *world, const nf_ray *rays, size_t count,
                             nf_ray_hit *hits)
{
    for (size_t next = 0; next < count;) {
        nf_ray_packet packet;
        int loaded = load_rays(world, rays + next, count - next, &packet);
        NF_KERNEL(nf_cast_packet)(world, &packet);
        for (int lane = 0; lane < loaded; lane++, next++)
            hits[next] = hit_of(&rays[next], &packet, lane);
    }
}
