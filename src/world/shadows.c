// Shadows and occlusion for a picture's worth of surfaces.
#include "world/shadows.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/vector.h"
#include "field/device.h"

#define DEFAULT_SUN_SIZE 2

nf_shadow_options nf_shadow_defaults(void)
{
    return (nf_shadow_options){.light = {0, 1, 0}, .size = DEFAULT_SUN_SIZE, .reach = INFINITY};
}

static bool set_lamp(nf_lighting *lighting, const nf_shadow_options *options, nf_error *error)
{
    if (!nf_within_world(options->light) ||
        !(options->size >= 0 && options->size <= NF_MAX_WORLD_EXTENT))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "a lamp's centre and size must be within %g, and its size not negative",
                       NF_MAX_WORLD_EXTENT);
    lighting->size = (float)options->size;
    return true;
}

static bool set_sun(nf_lighting *lighting, const nf_shadow_options *options, nf_error *error)
{
    double length = nf_length(lighting->light);
    if (!nf_is_divisor(length))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the sun's direction must be finite and not 0");
    if (!(options->size >= 0 && options->size <= NF_MAX_SUN_SIZE))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the sun's size is from 0 to %d degrees, not %g",
                       NF_MAX_SUN_SIZE, options->size);
    for (int axis = 0; axis < 3; axis++)
        lighting->light.at[axis] /= length;
    lighting->size = nf_sun_spread(options->size);
    return true;
}

bool nf_lighting_of(const nf_world *world, const nf_shadow_options *options, nf_lighting *lighting,
                    nf_error *error)
{
    if (!(options->reach >= 0 && options->occlusion_reach >= 0 &&
          options->occlusion_reach <= NF_MAX_WORLD_EXTENT))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the reach of shadows and of occlusion must not be negative, and the second "
                       "is at most %g",
                       NF_MAX_WORLD_EXTENT);
    *lighting = (nf_lighting){.world = world,
                              .has_shadows = true,
                              .is_lamp = options->kind == NF_LIGHT_LAMP,
                              .culls = !options->no_culling,
                              .light = {{options->light[0], options->light[1], options->light[2]}},
                              .reach = (float)nf_min(options->reach, 4 * NF_MAX_WORLD_EXTENT),
                              .occlusion_reach =
                                  (float)(options->occlusion_reach > 0
                                              ? options->occlusion_reach
                                              : NF_DEFAULT_OCCLUSION / nf_world_metres(world))};
    return (lighting->is_lamp ? set_lamp : set_sun)(lighting, options, error);
}

static bool check_receivers(const nf_receivers *receivers, nf_error *error)
{
    if (nf_min_int(receivers->width, receivers->height) < 1 ||
        nf_max_int(receivers->width, receivers->height) > NF_MAX_RECEIVERS_SIDE)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the buffer is %d x %d pixels; each side must be from 1 to %d",
                       receivers->width, receivers->height, NF_MAX_RECEIVERS_SIDE);
    if (!receivers->positions == !receivers->depths)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "give either positions or depths");
    const double *w = receivers->unproject[3];
    if (receivers->depths && !nf_is_divisor(fabs(w[0]) + fabs(w[1]) + fabs(w[2]) + fabs(w[3])))
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "depths need `unproject`, the inverse of projection * view");
    if (!nf_within_world(receivers->eye))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the eye must be within %g of the origin",
                       NF_MAX_WORLD_EXTENT);
    return true;
}

static bool shade_tile(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const nf_shadow_job *work = data;
    size_t columns = nf_groups((size_t)work->receivers->width, NF_SHADOW_TILE);
    uint32_t count = NF_PICK(work->lighting.world->isa, nf_light_receivers)(
        &work->lighting, work->receivers, (int)(index % columns) * NF_SHADOW_TILE,
        (int)(index / columns) * NF_SHADOW_TILE, work->results);
    if (work->results->tile_counts)
        work->results->tile_counts[index] = count;
    return true;
}

bool nf_world_shadows(const nf_world *world, const nf_receivers *receivers,
                      const nf_shadow_options *options, const nf_shadow_results *results,
                      nf_error *error)
{
    if (!world || !receivers || !results)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "the world, receivers and results must not be NULL");
    nf_shadow_options chosen = options ? *options : nf_shadow_defaults();
    nf_shadow_job work = {.receivers = receivers, .results = results};
    if (!check_receivers(receivers, error) ||
        !nf_lighting_of(world, &chosen, &work.lighting, error))
        return false;
    work.lighting.has_shadows = results->light || results->tile_counts;
    if (!results->openness)
        work.lighting.occlusion_reach = 0;
    nf_outcome outcome = NF_OFFER(shadows, &work, &chosen.host, error);
    if (outcome != NF_LEFT_TO_CPU)
        return outcome == NF_DONE;
    size_t columns = nf_groups((size_t)receivers->width, NF_SHADOW_TILE);
    size_t rows = nf_groups((size_t)receivers->height, NF_SHADOW_TILE);
    return nf_parallel_for(&chosen.host, NF_WHOLE_JOB, columns * rows, shade_tile, &work, error);
}
