// What the core asks of a device. src/gpu implements it, and callers pass it in their nf_host.
//
// A consumer offers its job to the device once it has checked the arguments, and does the job
// itself unless the device did.
#ifndef NF_FIELD_DEVICE_H
#define NF_FIELD_DEVICE_H

#include "base/error.h"
#include "field/field.h"
#include "field/space.h"

#include <nearfield/bake.h>

typedef enum nf_outcome {
    NF_LEFT_TO_CPU, ///< The output may have been written to.
    NF_DONE,
    NF_FAILED, ///< With the error set.
} nf_outcome;

typedef struct nf_bake_job {
    const nf_field *field;
    const nf_grid_info *info;
    nf_conversion conversion; ///< From the field's space to the grid's.
    nf_grid_info unconverted; ///< The same grid in the field's space.
    nf_need need;

    /// All of the grid, or NULL to hand it to `receive` in slabs of a multiple of `layer` slices.
    void *texels;
    nf_slab_fn *receive;
    void *user;
    int layer;
    int received; ///< Slices so far. The CPU goes on from here.

    /// Estimates the CPU's time by baking a few blocks.
    double (*time_cpu)(const struct nf_bake_job *job, const nf_host *host);
} nf_bake_job;

/// Hands a slab to the job's receiver. `error` must not be NULL.
static inline bool nf_deliver_slab(const nf_bake_job *job, const void *texels, int first, int count,
                                   nf_error *error)
{
    nf_error_set(error, NF_ERROR_CANCELLED, "the receiver of the slabs stopped the bake");
    return job->receive(job->user, texels, first, count, error);
}

typedef struct nf_sample_job {
    const nf_field *field;
    nf_points points;
    float *distances;
    float *gradients; ///< Or NULL.
} nf_sample_job;

/// See raster/transform.h.
struct nf_transform_job;
/// See world/shadows.h and world/clipmaps.h.
struct nf_shadow_job;
struct nf_clipmap_job;

/// See render/marcher.h.
struct nf_picture_job;

typedef struct nf_device_methods {
    nf_outcome (*bake)(nf_bake_job *job, const nf_host *host, nf_error *error);
    nf_outcome (*sample)(const nf_sample_job *job, const nf_host *host, nf_error *error);
    nf_outcome (*transform)(const struct nf_transform_job *job, const nf_host *host,
                            nf_error *error);
    nf_outcome (*shadows)(const struct nf_shadow_job *job, const nf_host *host, nf_error *error);
    nf_outcome (*clipmaps)(const struct nf_clipmap_job *job, const nf_host *host, nf_error *error);
    nf_outcome (*draw)(struct nf_picture_job *job, const nf_host *host, nf_error *error);
} nf_device_methods;

struct nf_device {
    const nf_device_methods *methods; ///< NULL in a build without OpenCL.
};

/// Offers a job to the host's device, if it has one.
#define NF_OFFER(method, job, host, error)                                                         \
    ((host)->device && (host)->device->methods ? (host)->device->methods->method(job, host, error) \
                                               : NF_LEFT_TO_CPU)

#endif
