// One tile's shadows and occlusion: the tree is searched once for the whole tile, and each instance
// that it yields is marched by every packet of pixels.
#include "world/shadows.h"
#include "world/world_lanes.h"

#include "portable/shadows.h"
#include "portable/tiles.h"

enum { PACKETS = NF_TILE_PIXELS / LANE_COUNT };

/// The box around places, while they are added.
typedef struct hull {
    lanes3 low, high;
} hull;

NF_INLINE lanes3 load_packet(float rows[3][NF_TILE_PIXELS], size_t packet)
{
    return lanes3_load(rows, packet * LANE_COUNT);
}

NF_INLINE hull empty_hull(void)
{
    return (hull){lanes3_splat(INFINITY, INFINITY, INFINITY),
                  lanes3_splat(-INFINITY, -INFINITY, -INFINITY)};
}

NF_INLINE void hull_include(hull *all, lane_mask counts, lanes3 place)
{
    all->low = lanes3_select(counts, lanes3_min(all->low, place), all->low);
    all->high = lanes3_select(counts, lanes3_max(all->high, place), all->high);
}

/// The box around all lanes. Returns false if it holds nothing.
static bool finish_hull(const hull *all, nf_hull *box)
{
    lanes3 low =
        lanes3_splat(lanes_least(all->low.x), lanes_least(all->low.y), lanes_least(all->low.z));
    lanes3 high = lanes3_splat(lanes_greatest(all->high.x), lanes_greatest(all->high.y),
                               lanes_greatest(all->high.z));
    if (low.x[0] > high.x[0])
        return false;
    *box = nf_hull_of(low, high);
    return true;
}

NF_INLINE lanes3 source_of(const nf_lighting *lighting, const nf_shadow_tile *tile)
{
    return lanes3_from(lighting->light, lighting->is_lamp ? tile->origin : (nf_point){{0}});
}

NF_INLINE nf_shadow_ray ray_of(const nf_lighting *lighting, nf_shadow_tile *tile, size_t packet)
{
    lanes3 place = load_packet(tile->place, packet), normal = load_packet(tile->normal, packet);
    if (lighting->is_lamp)
        return nf_lamp_ray(place, normal, source_of(lighting, tile), lighting->size);
    return nf_shadow_ray_of(place, normal, source_of(lighting, tile), lanes_splat(lighting->size),
                            lanes_splat(lighting->reach));
}

/// Rays that go dark are ended, which spares them the instances that follow.
static void shade_by(const nf_world_slot *slot, nf_shadow_ray *rays, nf_shadow_tile *tile)
{
    nf_placed placed = nf_placed_from(slot, tile->origin);
    for (size_t packet = 0; packet < PACKETS; packet++) {
        float *light = tile->light + packet * LANE_COUNT;
        lanes lit = lanes_min(lanes_load(light), nf_instance_shadow(placed, rays[packet]));
        lanes_store(light, lit);
        rays[packet].beam.limit =
            lanes_select(lanes_less(lanes_splat(0), lit), rays[packet].beam.limit, lanes_splat(-1));
    }
}

static void find_shadows(const nf_lighting *lighting, nf_shadow_tile *tile)
{
    nf_shadow_ray rays[PACKETS];
    hull facing = empty_hull();
    for (size_t packet = 0; packet < PACKETS; packet++) {
        rays[packet] = ray_of(lighting, tile, packet);
        lanes lit = nf_facing_light(rays[packet]);
        lanes_store(tile->light + packet * LANE_COUNT, lit);
        hull_include(&facing, lanes_less(lanes_splat(0), lit), rays[packet].beam.origin);
    }
    nf_hull around;
    if (!finish_hull(&facing, &around))
        return;
    nf_beam shaft = nf_shaft_of(around, lighting->is_lamp, source_of(lighting, tile),
                                lighting->size, lighting->reach);
    nf_walk walk;
    nf_walk_start(&walk, &lighting->world->tree);
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        if (lighting->culls) {
            nf_lanes_box box = nf_node_from(node, tile->origin);
            if (!nf_box_shades_tile(box.centre, box.reach, around, shaft))
                continue;
        }
        if (node->height > 0) {
            nf_walk_open(&walk, node, 0);
        } else {
            shade_by(&lighting->world->slots[nf_walk_item(&walk, node)], rays, tile);
            tile->instance_count++;
        }
    }
}

NF_INLINE lane_mask sees_something(lanes3 normal)
{
    return lanes_less(lanes_splat(0), lanes3_dot(normal, normal));
}

static void occlude_by(const nf_world_slot *slot, float reach, nf_shadow_tile *tile)
{
    nf_placed placed = nf_placed_from(slot, tile->origin);
    for (size_t packet = 0; packet < PACKETS; packet++) {
        lanes3 normal = load_packet(tile->normal, packet);
        lane_mask sees = sees_something(normal);
        if (!lanes_any(sees))
            continue;
        float *openness = tile->openness + packet * LANE_COUNT;
        lanes open = nf_instance_openness(placed, load_packet(tile->place, packet), normal, reach);
        lanes_store(openness,
                    lanes_min(lanes_load(openness), lanes_select(sees, open, lanes_splat(1))));
    }
}

static void find_occlusion(const nf_lighting *lighting, nf_shadow_tile *tile)
{
    float reach = lighting->occlusion_reach;
    hull tops = empty_hull();
    for (size_t packet = 0; packet < PACKETS; packet++) {
        lanes3 normal = load_packet(tile->normal, packet);
        hull_include(&tops, sees_something(normal),
                     lanes3_along(load_packet(tile->place, packet), normal, lanes_splat(reach)));
    }
    nf_hull around;
    if (!finish_hull(&tops, &around))
        return;
    nf_walk walk;
    nf_walk_start(&walk, &lighting->world->tree);
    for (const nf_tree_node *node; (node = nf_walk_next(&walk));) {
        if (lighting->culls) {
            nf_lanes_box box = nf_node_from(node, tile->origin);
            if (!nf_box_occludes_tile(box.centre, box.reach, around, reach))
                continue;
        }
        if (node->height > 0)
            nf_walk_open(&walk, node, 0);
        else
            occlude_by(&lighting->world->slots[nf_walk_item(&walk, node)], reach, tile);
    }
}

void NF_KERNEL(nf_light_tile)(const nf_lighting *lighting, nf_shadow_tile *tile)
{
    for (int pixel = 0; pixel < NF_TILE_PIXELS; pixel++)
        tile->light[pixel] = tile->openness[pixel] = 1;
    tile->instance_count = 0;
    if (lighting->has_shadows)
        find_shadows(lighting, tile);
    if (lighting->occlusion_reach > 0)
        find_occlusion(lighting, tile);
}
