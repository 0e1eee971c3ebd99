// Shadows and occlusion: each pixel's surface, then each tile's list of instances, then the rays.
#include "gpu/level.cl"
#include "portable/tiles.h"

#define TILE_PIXELS (NF_GPU_TILE * NF_GPU_TILE)

/// What a pixel sees. They are listed by tiles, and within one in Morton order.
typedef struct spot {
    float place[3];
    float normal[3]; ///< Zeros if it sees nothing.
} spot;

NF_INLINE float3 vector_of(const float *parts)
{
    return (float3)(parts[0], parts[1], parts[2]);
}

NF_INLINE int even_bits(int bits)
{
    return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4) | (bits >> 3 & 8);
}

/// The work-item's column, and its row in the strip.
NF_INLINE int2 own_pixel(const nf_shadow_strip *strip)
{
    uint item = get_global_id(0), tile = item / TILE_PIXELS;
    return (int2)(tile % strip->columns, tile / strip->columns) * NF_GPU_TILE +
           (int2)(even_bits(item), even_bits(item >> 1));
}

NF_INLINE float3 unproject(const nf_shadow_strip *strip, const nf_camera_on_card *camera, int x,
                           int y, float from_far)
{
    float4 column =
        (float4)(x - 0.5f * (strip->width - 1), y - 0.5f * (strip->height - 1), from_far, 1);
    float4 all = (float4)(dot(vload4(0, camera->unproject[0]), column),
                          dot(vload4(0, camera->unproject[1]), column),
                          dot(vload4(0, camera->unproject[2]), column),
                          dot(vload4(0, camera->unproject[3]), column));
    return all.xyz / all.w;
}

NF_INLINE lanes3 find_place(const nf_shadow_strip *strip, const nf_camera_on_card *camera,
                            __global const float *sent, int x, int y)
{
    const lanes3 nowhere = lanes3_splat(NF_NOWHERE, NF_NOWHERE, NF_NOWHERE);
    if (x < 0 || y < 0 || x >= strip->width || y >= strip->height)
        return nowhere;
    int pixel = (y - strip->first_sent) * strip->width + x;
    float3 place;
    if (camera->has_depths) {
        float from_far = camera->reversed_depth ? sent[pixel] : 1 - sent[pixel];
        if (from_far <= 0)
            return nowhere;
        place = unproject(strip, camera, x, y, from_far);
    } else {
        place = vload3(pixel, sent);
    }
    return all(fabs(place + vector_of(strip->origin)) <= camera->limit) ? as_lanes3(place)
                                                                        : nowhere;
}

NF_INLINE lanes3 derive_normal(const nf_shadow_strip *strip, const nf_camera_on_card *camera,
                               __global const float *sent, int x, int y, lanes3 place)
{
    lanes3 across = nf_tangent_of(find_place(strip, camera, sent, x - 1, y), place,
                                  find_place(strip, camera, sent, x + 1, y));
    lanes3 down = nf_tangent_of(find_place(strip, camera, sent, x, y - 1), place,
                                find_place(strip, camera, sent, x, y + 1));
    float3 eye = camera->has_depths ? unproject(strip, camera, x, y, 1) : vector_of(camera->eye);
    return nf_normal_across(across, down, lanes3_subtract(as_lanes3(eye), place));
}

/// A work-item for each pixel of each tile. `sent` is the positions or the depths.
__kernel void find_spots(nf_shadow_strip strip, nf_camera_on_card camera,
                         __global const float *sent, __global const float *normals,
                         __global spot *spots)
{
    int2 pixel = own_pixel(&strip);
    int y = strip.first + pixel.y;
    lanes3 place = find_place(&strip, &camera, sent, pixel.x, y), normal = NF_HERE;
    if (place.x < NF_NOWHERE) {
        if (camera.has_normals)
            normal = as_lanes3(vload3(pixel.y * strip.width + pixel.x, normals));
        if (!nf_is_normal(normal))
            normal = derive_normal(&strip, &camera, sent, pixel.x, y, place);
        normal = lanes3_normalize(normal);
    }
    spots[get_global_id(0)] = (spot){{place.x, place.y, place.z}, {normal.x, normal.y, normal.z}};
}

/// The direction to the sun, or the way to the lamp from a place.
NF_INLINE lanes3 source_from(const nf_shadow_strip *strip, const nf_light_on_card *light,
                             float3 place)
{
    float3 source = vector_of(light->coarse);
    return as_lanes3(light->is_lamp
                         ? source - vector_of(strip->origin) - place + vector_of(light->fine)
                         : source);
}

/// It starts at NF_HERE.
NF_INLINE nf_shadow_ray ray_from(const nf_shadow_strip *strip, const nf_light_on_card *light,
                                 spot seen)
{
    lanes3 source = source_from(strip, light, vector_of(seen.place));
    lanes3 normal = as_lanes3(vector_of(seen.normal));
    return light->is_lamp ? nf_lamp_ray(NF_HERE, normal, source, light->size)
                          : nf_shadow_ray_of(NF_HERE, normal, source, light->size, light->reach);
}

NF_INLINE bool sees_something(spot seen)
{
    return any(vector_of(seen.normal) != 0);
}

/// Leaves the corners of a box in the first of `lows` and `highs`. It holds the tile's places that
/// face the light or, for the sky, those above all its surfaces.
NF_INLINE void bound_tile(const nf_shadow_strip *strip, const nf_light_on_card *light, bool for_sky,
                          __global const spot *spots, __local float3 *lows, __local float3 *highs)
{
    uint item = get_local_id(0);
    float3 low = INFINITY, high = -INFINITY;
    for (uint i = item; i < TILE_PIXELS; i += NF_GPU_GROUP) {
        spot seen = spots[NF_GROUP_INDEX * TILE_PIXELS + i];
        float3 place =
            vector_of(seen.place) + vector_of(seen.normal) * (for_sky ? light->occlusion_reach : 0);
        if (for_sky ? sees_something(seen) : nf_facing_light(ray_from(strip, light, seen)) > 0) {
            low = fmin(low, place);
            high = fmax(high, place);
        }
    }
    lows[item] = low;
    highs[item] = high;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint gap = NF_GPU_GROUP / 2; gap > 0; gap /= 2) {
        if (item < gap) {
            lows[item] = fmin(lows[item], lows[item + gap]);
            highs[item] = fmax(highs[item], highs[item + gap]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/// A group for each tile lists the instances that matter to it. It tests a run of the tree's nodes
/// at once, and goes on after all that lies below those that failed.
__kernel void cull_tiles(NF_LEVEL_PARAMETERS, nf_shadow_strip strip, nf_light_on_card light,
                         int for_sky, __global const spot *spots, __global int *lists,
                         __global uint *counts)
{
    __local float3 lows[NF_GPU_GROUP], highs[NF_GPU_GROUP];
    __local int count, next;
    int item = get_local_id(0);
    if (item == 0)
        count = next = 0;
    bound_tile(&strip, &light, for_sky, spots, lows, highs);
    nf_record world = NF_LEVEL_FROM(vector_of(strip.origin), (float3)0);
    nf_hull hull = nf_hull_of(as_lanes3(lows[0]), as_lanes3(highs[0]));
    nf_beam shaft = nf_shaft_of(hull, light.is_lamp, source_from(&strip, &light, (float3)0),
                                light.size, light.reach);
    int end = lows[0].x <= highs[0].x ? nf_node_count(world) : 0;
    int enough = light.counts && !for_sky ? INT_MAX : NF_GPU_LISTED;
    for (int first = 0; first < end;) {
        nf_node node = nf_node_in(world, min(first + item, end - 1));
        bool matters =
            !light.culls ||
            (for_sky ? nf_box_occludes_tile(node.centre, node.reach, hull, light.occlusion_reach)
                     : nf_box_shades_tile(node.centre, node.reach, hull, shaft));
        if (matters && node.instance >= 0 && first + item < end) {
            int place = atomic_inc(&count);
            if (place < NF_GPU_LISTED)
                lists[NF_GROUP_INDEX * NF_GPU_LISTED + place] = node.instance;
        }
        if (!matters && node.after > first + NF_GPU_GROUP)
            atomic_max(&next, node.after);
        barrier(CLK_LOCAL_MEM_FENCE);
        first = count > enough ? end : max(first + NF_GPU_GROUP, next);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0)
        counts[NF_GROUP_INDEX] = count;
}

/// A pixel's way through its tile's list or, if that overflowed, through the tree.
typedef struct search {
    __global const int *list;
    bool has_list;
    int next, end;
} search;

NF_INLINE search start_search(nf_record world, __global const int *lists,
                              __global const uint *counts)
{
    uint tile = get_global_id(0) / TILE_PIXELS, count = counts[tile];
    bool has_list = count <= NF_GPU_LISTED;
    return (search){lists + tile * NF_GPU_LISTED, has_list, 0,
                    has_list ? count : nf_node_count(world)};
}

/// The next instance of the list, or the next in the tree whose box the beam or the taps meet; else
/// -1. Both ways lead to one copy of the marching code, so culling cannot change how it rounds.
NF_INLINE int next_instance(nf_record world, search *way, const nf_light_on_card *light,
                            bool for_sky, nf_shadow_ray ray)
{
    if (way->has_list)
        return way->next < way->end ? way->list[way->next++] : -1;
    int instance = -1;
    while (instance < 0 && way->next < way->end) {
        nf_node node = nf_node_in(world, way->next);
        bool matters =
            !light->culls ||
            (for_sky ? nf_box_hides_sky(node.centre, node.reach, NF_HERE, ray.normal,
                                        light->occlusion_reach)
                     : nf_stretch_exists(nf_beam_in_box(ray.beam, node.centre, node.reach)));
        instance = matters ? node.instance : -1;
        way->next = matters ? way->next + 1 : node.after;
    }
    return instance;
}

NF_INLINE void store_result(const nf_shadow_strip *strip, float value, __global float *results)
{
    int2 pixel = own_pixel(strip);
    if (pixel.x < strip->width && pixel.y < strip->count)
        results[pixel.y * strip->width + pixel.x] = value;
}

__kernel void find_light(NF_LEVEL_PARAMETERS, nf_shadow_strip strip, nf_light_on_card light,
                         __global const spot *spots, __global const int *lists,
                         __global const uint *counts, __global float *results)
{
    spot seen = spots[get_global_id(0)];
    nf_record world = NF_LEVEL_FROM(vector_of(strip.origin), vector_of(seen.place));
    nf_shadow_ray ray = ray_from(&strip, &light, seen);
    search way = start_search(world, lists, counts);
    float lit = nf_facing_light(ray);
    for (int instance; lit > 0 && (instance = next_instance(world, &way, &light, false, ray)) >= 0;)
        lit = fmin(lit, nf_instance_shadow(nf_instance_in(world, instance), ray));
    store_result(&strip, sees_something(seen) ? lanes_ease(lit) : 1, results);
}

__kernel void find_openness(NF_LEVEL_PARAMETERS, nf_shadow_strip strip, nf_light_on_card light,
                            __global const spot *spots, __global const int *lists,
                            __global const uint *counts, __global float *results)
{
    spot seen = spots[get_global_id(0)];
    nf_record world = NF_LEVEL_FROM(vector_of(strip.origin), vector_of(seen.place));
    nf_shadow_ray ray = ray_from(&strip, &light, seen);
    search way = start_search(world, lists, counts);
    float openness = 1;
    for (int instance;
         sees_something(seen) && (instance = next_instance(world, &way, &light, true, ray)) >= 0;)
        openness = fmin(openness, nf_instance_openness(nf_instance_in(world, instance), NF_HERE,
                                                       ray.normal, light.occlusion_reach));
    store_result(&strip, openness, results);
}
