// Pictures of 3D fields: choosing the camera and the light, and drawing.
#ifndef NF_RENDER_SHOT_H
#define NF_RENDER_SHOT_H

#include "field/scouting.h"

#include <nearfield/render.h>

/// What is known of a subject, over all the moments at which it was seen.
typedef struct nf_subject {
    nf_box bounds;
    bool is_endless;
    double stride, gain;
    nf_point *outline; ///< Points that the picture must hold.
    int count;
} nf_subject;

/// Makes room in `store` for so many moments.
bool nf_subject_start(nf_subject *subject, int moments, nf_arena *store);

/// Adds the field as it is now.
bool nf_subject_add(nf_subject *subject, const nf_field *field, const nf_render_options *options,
                    nf_arena *store);

/// The options have been checked, and the view is still to be.
bool nf_plan_shot(const nf_field *field, nf_subject *subject, const nf_render_options *options,
                  nf_view *view, nf_arena *scratch);

bool nf_check_shot_options(const nf_shot_options *options, nf_error *error);
bool nf_check_shot(const nf_shot *shot, nf_error *error);

/// The arguments of nf_ray_direction.
typedef struct nf_lens {
    nf_point forward, right, up;
} nf_lens;

nf_lens nf_lens_of(const nf_view *view);

/// Sphere tracing of any 3D field. The arguments are as for nf_draw_rays.
bool nf_draw_marched(const nf_field *field, const nf_view *view, uint8_t *pixels, float *depths,
                     const nf_host *host, nf_error *error);

#endif
