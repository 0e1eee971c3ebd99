// The state of nearfield render, and its parts: loading, morphs, frames and reports.
#ifndef NF_CLI_RENDERING_H
#define NF_CLI_RENDERING_H

#include "job.h"

#include <jansson.h>

typedef struct rendering {
    job work;
    nf_field *slice;
    nf_field *shown; ///< What is drawn: the slice, or else the job's field.
    nf_box bounds;   ///< The box that was given, if any, in the space of `shown`.
    nf_field *other;
    nf_morph *morph;
    nf_timing timing;
    nf_view view;
    bool turns;        ///< The camera circles the shape.
    nf_host host;      ///< Reports no progress.
    nf_host reporting; ///< Reports it.
    int frame;
} rendering;

/// Sets the job's field, and `slice`, `shown`, `bounds` and `other`. Says what is wrong, if
/// anything.
exit_status render_load(rendering *self);

/// The view must be that of INPUT alone. It becomes one with room for the effects on both shapes.
bool render_plan_morph(rendering *self, const nf_render_options *options, nf_error *error);

/// The morph's shape in the present frame, to be freed.
nf_field *render_morph_shape(const rendering *self, nf_error *error);

/// Whether OUT is an array of depths.
bool render_writes_depths(const request *asked);

/// iTime in a frame.
double render_time(const rendering *self, int frame);

/// Draws and writes every frame.
bool render_write(rendering *self, nf_error *error);

void render_print_summary(const rendering *self);
json_t *render_describe(const rendering *self);

/// Loads what --morph names, once INPUT has been loaded, or says why not.
exit_status load_morph(job *work, nf_field **field);

#endif
