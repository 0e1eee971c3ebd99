// Sphere tracing on the processor: the tracer for any field.
#ifndef NF_RENDER_MARCHER_H
#define NF_RENDER_MARCHER_H

#include "base/isa.h"
#include "field/field.h"
#include "render/rays.h"

/// A coarse grid that stands in for a slow field, away from its surface.
typedef struct nf_sketch {
    const float *values; ///< NULL if there is none.
    int size[3];
    float first[3]; ///< Where the first sample stands, from the origin.
    float cell;
} nf_sketch;

nf_layout nf_lay_out_sketch(const nf_view *view);

/// What one thread keeps from block to block.
typedef struct nf_workspace {
    _Atomic(const nf_arena *) owner; ///< The scratch memory of the thread that has taken it.
    nf_arena store;
    void *kept; ///< In `store`, or NULL.
} nf_workspace;

typedef struct nf_marcher {
    /// One for each thread, if the field has steps. Its values are then the same to the last bit
    /// however it is restricted, so it does not matter which blocks a thread has drawn before.
    nf_workspace *workspaces;
    const nf_field *field;
    nf_point origin; ///< What the marcher's floats are measured from.
    nf_sketch sketch;
    bool wants_depths; ///< And nothing else, whatever the view's style.
} nf_marcher;

/// What a device is offered. The members are as for nf_draw_marched.
typedef struct nf_picture_job {
    const nf_field *field;
    const nf_view *view;
    nf_point origin; ///< What floats are measured from.
    uint8_t *pixels;
    float *depths;
    /// Estimates the CPU's time by drawing a few blocks.
    double (*time_cpu)(struct nf_picture_job *job, const nf_host *host);
} nf_picture_job;

/// An nf_tracer's function, whose data is an nf_marcher.
NF_DECLARE_KERNEL(bool, nf_march, void *data, const nf_view *view, nf_rays *rays,
                  nf_arena *scratch);

#endif
