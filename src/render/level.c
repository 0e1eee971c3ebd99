#include "render/level.h"

#include "base/error.h"
#include "field/device.h"
#include "render/marcher.h"

#include <string.h>

bool nf_plan_level(const nf_field *field, const nf_shot_options *asked, nf_shot *shot,
                   nf_error *error)
{
    const nf_world *world = nf_field_world(field);
    bool has_size = asked->sun_size != NF_EFFECT_AUTO;
    if (!world)
        return !has_size || NF_FAIL(error, NF_ERROR_ARGUMENT,
                                    "only a world's sun has a size; pack a level to make one");
    shot->sun_size = has_size ? asked->sun_size : nf_shadow_defaults().size;
    if (asked->shadow_reach == NF_EFFECT_AUTO)
        shot->shadow_reach = shot->depth_limit;
    if (asked->occlusion_reach == NF_EFFECT_AUTO)
        shot->occlusion_reach =
            nf_min(shot->occlusion_reach, NF_DEFAULT_OCCLUSION / nf_world_metres(world));
    return true;
}

/// The levels are those that an engine would have, around the point that the camera looks at. They
/// are finer only where the whole world would fit in the finest.
static bool draw_global(const nf_world *world, nf_view view, uint8_t *pixels, float *depths,
                        const nf_host *host, nf_error *error)
{
    nf_clipmap_options options = nf_clipmap_defaults();
    options.host = *host;
    options.host.progress = NULL;
    options.cell = nf_min(NF_DEFAULT_CLIPMAP_CELL / nf_world_metres(world),
                          nf_max(nf_box_longest_side(&view.bounds) / options.resolution, 1e-6));
    nf_clipmaps *clipmaps = nf_clipmaps_create(world, view.shot.camera.look, &options, error);
    view.style = NF_STYLE_SHADED;
    bool done =
        clipmaps && nf_draw_rays(&view, (nf_tracer){NF_PICK(world->isa, nf_trace_global), clipmaps},
                                 pixels, depths, host, error);
    nf_clipmaps_free(clipmaps);
    return done;
}

typedef struct drawing {
    nf_picture_job job;
    nf_tracer tracer;
} drawing;

static double time_cpu(nf_picture_job *job, const nf_host *host)
{
    return nf_time_rays(job->view, ((drawing *)job)->tracer, job->pixels, job->depths, host);
}

bool nf_draw_level(const nf_world *world, const nf_view *view, uint8_t *pixels, float *depths,
                   const nf_host *host, nf_error *error)
{
    if (view->style == NF_STYLE_GLOBAL)
        return draw_global(world, *view, pixels, depths, host, error);
    nf_shadow_options options = nf_shadow_defaults();
    memcpy(options.light, view->shot.sun, sizeof options.light);
    options.size = view->shot.sun_size;
    options.reach = view->shot.shadow_reach;
    nf_lighting lighting;
    if (!nf_lighting_of(world, &options, &lighting, error))
        return false;
    bool is_shaded = pixels && view->style == NF_STYLE_SHADED;
    lighting.has_shadows = options.reach > 0 && (is_shaded || view->style == NF_STYLE_TILES);
    lighting.occlusion_reach =
        is_shaded ? (float)nf_min(view->shot.occlusion_reach, NF_MAX_WORLD_EXTENT) : 0;
    drawing work = {{&world->field, view, nf_world_origin(world, view->shot.camera.look), pixels,
                     depths, time_cpu},
                    {NF_PICK(world->isa, nf_trace_level), &lighting}};
    // These styles show how the CPU shares out its work.
    bool counts = pixels && (view->style == NF_STYLE_STEPS || view->style == NF_STYLE_TILES);
    nf_outcome outcome = counts ? NF_LEFT_TO_CPU : NF_OFFER(draw, &work.job, host, error);
    if (outcome != NF_LEFT_TO_CPU)
        return outcome == NF_DONE;
    return nf_draw_rays(view, work.tracer, pixels, depths, host, error);
}
