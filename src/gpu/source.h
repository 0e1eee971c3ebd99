// Fields on the card. Each kind that can run there is a source, and bakes and samplings use no
// more than this.
#ifndef NF_GPU_SOURCE_H
#define NF_GPU_SOURCE_H

#include "gpu/task.h"
#include "gpu/window.h"

typedef enum nf_gpu_use {
    NF_GPU_TO_BAKE,
    NF_GPU_TO_SAMPLE,
    NF_GPU_TO_SLOPE, ///< To sample, with gradients.
    NF_GPU_TO_DRAW,
    NF_GPU_TO_PAINT, ///< To draw, with the field's colours.
} nf_gpu_use;

static inline bool nf_gpu_use_draws(nf_gpu_use use)
{
    return use == NF_GPU_TO_DRAW || use == NF_GPU_TO_PAINT;
}

/// The text of a field's kernels, or NULL if it can have none.
typedef const char *nf_gpu_write_fn(const nf_field *field, nf_gpu_use use, nf_arena *scratch);

typedef struct nf_gpu_source {
    /// Whether the field is of this kind, and the card can meet the need. `cost` gets the kernels'
    /// time for so many samples, the field's own bytes, and the most that one core
    /// could take.
    bool (*accepts)(const nf_field *field, nf_need need, double samples, nf_gpu_cost *cost);
    nf_gpu_write_fn *write; ///< Optional, for kernels that depend on the field.

    /// Puts the field on the card, for windows of a layout that are no larger than `largest`.
    /// Returns state that lives in the task's scratch, or NULL on failure.
    void *(*begin_bake)(nf_gpu_task *task, const nf_field *field, const nf_layout *layout,
                        nf_need need, const int largest[3]);
    /// Queues the kernels that write a window's distances as packed floats, x fastest.
    void (*fill)(nf_gpu_task *task, void *state, nf_window_on_card window, cl_mem values);
    /// Optional: once a window is filled, gives the job up if its values will not do.
    void (*vet)(nf_gpu_task *task, void *state, cl_event filled);

    /// Optional: the same for points, which come as three floats each, measured from `origin`.
    void *(*begin_sampling)(nf_gpu_task *task, const nf_sample_job *job, nf_point origin);
    /// `gradients` gets a float for each dimension of each point, unless it is NULL.
    void (*sample)(nf_gpu_task *task, void *state, cl_mem points, cl_uint count, cl_mem distances,
                   cl_mem gradients);
    bool keeps_origin; ///< It wants points as they are, as the CPU rounds them.
} nf_gpu_source;

extern const nf_gpu_source nf_gpu_mesh, nf_gpu_formula, nf_gpu_world;

/// The source that accepts a field, or NULL. The cost is for the host's threads.
const nf_gpu_source *nf_gpu_find_source(const nf_field *field, nf_need need, double samples,
                                        const nf_host *host, nf_gpu_cost *cost);

/// nf_gpu_may_take, once the time to build what `write` gives is in the cost. It may be NULL.
bool nf_gpu_may_take_written(const nf_host *host, nf_gpu_write_fn *write, const nf_field *field,
                             nf_gpu_use use, nf_gpu_cost *cost);

#endif
