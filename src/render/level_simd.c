// What a picture's rays find in a world.
#include "render/level.h"

#include "base/vector.h"
#include "render/ray_lanes.h"
#include "world/clipmaps_lanes.h"

enum { PATCHES = NF_TILE_PIXELS / NF_RAY_ROW, GLOBAL_STEPS = 512 };

/// In cells. What is thinner than a cell never falls below 0 in the global field.
#define GLOBAL_SKIN 0.4f

/// The part of each ray that is within the view's bounds.
NF_INLINE nf_stretch shown_stretch(const nf_view *view, lanes3 direction)
{
    nf_point eye = NF_POINT(view->shot.camera.eye);
    nf_stretch stretch = nf_stretch_in_box(lanes3_splat(0, 0, 0), direction,
                                           lanes3_from(NF_POINT(view->bounds.min), eye),
                                           lanes3_from(NF_POINT(view->bounds.max), eye));
    stretch.leave = lanes_min(stretch.leave, lanes_splat((float)view->shot.depth_limit));
    return stretch;
}

static void paint(const nf_world *world, const nf_ray_packet *packet, nf_rays *rays, int first)
{
    lanes volumes = lanes_splat(0);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (packet->instance[lane] >= 0)
            volumes[lane] = world->slots[packet->instance[lane]].record.volume;
    lanes3_store(rays->color, first, volume_color(volumes));
}

/// Casts a packet of rays, and makes what they meet, or else the floor, pixels of the tile.
static void cast(const nf_world *world, const nf_view *view, nf_rays *rays, int first,
                 nf_shadow_tile *tile, int pixel)
{
    const nf_shot *shot = &view->shot;
    nf_point eye = NF_POINT(shot->camera.eye), up = NF_POINT(shot->up);
    lanes3 direction = lanes3_load(rays->direction, first), from = lanes3_from(eye, tile->origin);
    nf_stretch shown = shown_stretch(view, direction);
    lane_mask is_shown = nf_stretch_exists(shown);
    lanes enter = lanes_select(is_shown, shown.enter, lanes_splat(0));
    nf_ray_packet packet = {.from = tile->origin,
                            .origin = lanes3_along(from, direction, enter),
                            .direction = direction,
                            .travel = lanes_select(is_shown, shown.leave - enter, lanes_splat(-1))};
    NF_KERNEL(nf_cast_packet)(world, &packet);
    lane_mask hits = lanes_less_equal(lanes_splat(0), lanes_from_ints(packet.instance));
    lanes depth = lanes_select(hits, enter + packet.travel, lanes_splat(NF_MISSED));
    lanes3 normal = lanes3_select(hits, packet.normal, lanes3_of(up));
    lanes_store(rays->depth + first, depth);
    lanes_store(rays->steps + first, lanes_splat((float)packet.tried));
    lanes3_store(rays->normal, first, normal);
    if (!view->paint.overrides_color)
        paint(world, &packet, rays, first);

    float drop = shot->has_floor ? (float)(nf_dot(eye, up) - shot->floor_level) : 0;
    lanes rise = lanes3_dot(direction, lanes3_of(up));
    depth = lanes_select(hits, depth, nf_floor_depth(lanes_splat(drop), rise));
    lane_mask sees = lanes_less(depth, lanes_splat((float)shot->depth_limit));
    lanes3 place = lanes3_along(from, direction, lanes_select(sees, depth, lanes_splat(0)));
    normal = lanes3_select(sees, normal, lanes3_splat(0, 0, 0));
    const lanes columns[2][3] = {{place.x, place.y, place.z}, {normal.x, normal.y, normal.z}};
    for (int axis = 0; axis < 3; axis++) {
        lanes_store(tile->place[axis] + pixel, columns[0][axis]);
        lanes_store(tile->normal[axis] + pixel, columns[1][axis]);
    }
}

/// The first ray of one of a shadow tile's rows. A whole tile of the picture lists its patches four
/// abreast, and they are taken two by two.
static int first_ray(const nf_rays *rays, int group, int patch)
{
    if (rays->count < NF_TILE_RAYS)
        return (group * PATCHES + patch) * NF_RAY_ROW;
    return (group / 2 * 8 + group % 2 * 2 + patch / 2 * 4 + patch % 2) * NF_RAY_ROW;
}

static void take_light(const nf_shadow_tile *tile, int pixel, bool counts, nf_rays *rays, int first)
{
    for (int i = 0; i < NF_RAY_ROW; i++, pixel++) {
        bool sees = tile->normal[0][pixel] != 0 || tile->normal[1][pixel] != 0 ||
                    tile->normal[2][pixel] != 0;
        rays->sunlit[first + i] = sees ? tile->light[pixel] : 1;
        rays->openness[first + i] = tile->openness[pixel];
        if (counts)
            rays->steps[first + i] = (float)tile->instance_count;
    }
}

bool NF_KERNEL(nf_trace_level)(void *data, const nf_view *view, nf_rays *rays, nf_arena *scratch)
{
    (void)scratch;
    const nf_lighting *lighting = data;
    nf_point origin = nf_world_origin(lighting->world, view->shot.camera.look);
    for (int group = 0; group * NF_TILE_PIXELS < rays->count; group++) {
        nf_shadow_tile tile = {.origin = origin};
        int patches = nf_min_int(PATCHES, rays->count / NF_RAY_ROW - group * PATCHES);
        for (int pixel = 0; pixel < patches * NF_RAY_ROW; pixel += LANE_COUNT)
            cast(lighting->world, view, rays,
                 first_ray(rays, group, pixel / NF_RAY_ROW) + pixel % NF_RAY_ROW, &tile, pixel);
        NF_KERNEL(nf_light_tile)(lighting, &tile);
        for (int patch = 0; patch < patches; patch++)
            take_light(&tile, patch * NF_RAY_ROW, view->style == NF_STYLE_TILES, rays,
                       first_ray(rays, group, patch));
    }
    return true;
}

NF_INLINE lanes cell_of(const nf_clipmaps *clipmaps, lanes level)
{
    lanes doubling = (lanes)((lanes_to_ints(level) + 127) << 23);
    return doubling * (float)clipmaps->levels[0].view.cell;
}

/// Returns the depths, and the levels in which the rays ended.
static lanes march_global(const nf_clipmaps *clipmaps, lanes3 eye, lanes3 direction,
                          nf_stretch stretch, lanes *level)
{
    lanes depth = stretch.enter, found = lanes_splat(NF_MISSED);
    lane_mask going = nf_stretch_exists(stretch);
    *level = lanes_splat(0);
    for (int i = 0; i < GLOBAL_STEPS && lanes_any(going); i++) {
        nf_global_reading here =
            NF_KERNEL(nf_read_clipmaps)(clipmaps, lanes3_along(eye, direction, depth));
        lanes cell = cell_of(clipmaps, here.level), room = here.distance - GLOBAL_SKIN * cell;
        lane_mask hits = lanes_both(going, lanes_less(room, 0.02f * cell));
        found = lanes_select(hits, lanes_positive(depth + room), found);
        *level = lanes_select(hits, here.level, *level);
        depth = lanes_select(going, depth + lanes_max(room, 0.1f * cell), depth);
        going = lanes_both(lanes_both(going, lanes_less(depth, stretch.leave)),
                           lanes_equal(found, lanes_splat(NF_MISSED)));
    }
    return found;
}

bool NF_KERNEL(nf_trace_global)(void *data, const nf_view *view, nf_rays *rays, nf_arena *scratch)
{
    (void)scratch;
    const nf_clipmaps *clipmaps = data;
    lanes3 eye = lanes3_from(NF_POINT(view->shot.camera.eye), nf_clipmaps_origin(clipmaps));
    for (int first = 0; first < rays->count; first += LANE_COUNT) {
        lanes3 direction = lanes3_load(rays->direction, first), sum = lanes3_splat(0, 0, 0);
        lanes level;
        lanes depth =
            march_global(clipmaps, eye, direction, shown_stretch(view, direction), &level);
        lane_mask hits = lanes_less(depth, lanes_splat(NF_MISSED));
        if (!lanes_any(hits))
            continue;
        lanes3 place = lanes3_along(eye, direction, lanes_select(hits, depth, lanes_splat(0)));
        lanes reach = 0.3f * cell_of(clipmaps, level);
        for (int tap = 0; tap < NF_NORMAL_TAPS; tap++) {
            lanes3 corner = nf_normal_corner(tap), beside = lanes3_along(place, corner, reach);
            sum = lanes3_along(sum, corner, NF_KERNEL(nf_read_clipmaps)(clipmaps, beside).distance);
        }
        lanes_store(rays->depth + first, depth);
        lanes3_store(rays->normal, first, nf_normal_of(sum, reach, direction));
        lanes3_store(rays->color, first, nf_material_color(level + 1));
    }
    return true;
}
