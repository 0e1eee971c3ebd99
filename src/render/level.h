// Pictures of worlds: rays go through the instances, or through the global field.
#ifndef NF_RENDER_LEVEL_H
#define NF_RENDER_LEVEL_H

#include "render/rays.h"
#include "world/shadows.h"

#include <nearfield/clipmaps.h>

/// Suits the light of a shot that has been planned to a world. For another field, only checks that
/// nothing was asked that needs one.
bool nf_plan_level(const nf_field *field, const nf_shot_options *asked, nf_shot *shot,
                   nf_error *error);

/// The arguments are as for nf_draw_rays.
bool nf_draw_level(const nf_world *world, const nf_view *view, uint8_t *pixels, float *depths,
                   const nf_host *host, nf_error *error);

/// Tracers, whose data is an nf_lighting and an nf_clipmaps.
NF_DECLARE_KERNEL(bool, nf_trace_level, void *data, const nf_view *view, nf_rays *rays,
                  nf_arena *scratch);
NF_DECLARE_KERNEL(bool, nf_trace_global, void *data, const nf_view *view, nf_rays *rays,
                  nf_arena *scratch);

#endif
