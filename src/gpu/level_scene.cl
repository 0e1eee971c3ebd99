// A world as a scene: rays are cast through its instances, as in render/level_simd.c.
#include "gpu/level.cl"

typedef struct tracing {
    nf_record world;
    float spread; ///< The sun's.
    int reads;
} tracing;

#define NF_SCENE_INPUTS NF_LEVEL_PARAMETERS, float3 coarse, float3 fine, float spread
#define NF_TRACING_OF_INPUTS                                                                       \
    {                                                                                              \
        NF_LEVEL_FROM(coarse, fine), spread, 0                                                     \
    }

#include "gpu/samples.cl"

NF_INLINE nf_seen see(tracing *work, const nf_look *look, lanes3 direction, float cleared)
{
    nf_record world = work->world;
    lanes3 eye = lanes3_of_floats(look->eye), up = lanes3_of_floats(look->up);
    nf_stretch shown = nf_stretch_in_box(eye, direction, lanes3_of_floats(look->low),
                                         lanes3_of_floats(look->high));
    nf_contact met = nf_cast_in(world, lanes3_along(eye, direction, shown.enter), direction, 0,
                                fmin(shown.leave, look->depth_limit) - shown.enter);
    nf_seen seen = {NF_MISSED, up, fill_of(look), 1, 1};
    float depth = nf_floor_depth(look->drop, lanes3_dot(direction, up));
    if (met.instance >= 0) {
        depth = seen.depth = shown.enter + met.travel;
        seen.normal = met.normal;
        if (!look->has_fill)
            seen.color = volume_color(nf_read_word(nf_record_in(world, met.instance), 31));
    }
    if (look->showing != NF_SHOW_LIGHT || depth >= look->depth_limit)
        return seen;
    lanes3 place = lanes3_along(eye, direction, depth);
    if (look->shadow_reach > 0)
        seen.sunlit =
            nf_light_in(world, nf_shadow_ray_of(place, seen.normal, lanes3_of_floats(look->sun),
                                                work->spread, fmin(look->shadow_reach, 4e9f)));
    if (look->occlusion_reach > 0)
        seen.openness =
            nf_openness_in(world, place, seen.normal, fmin(look->occlusion_reach, 1e9f));
    return seen;
}
