// Fields on the card. Each kind that can run there is a source, and bakes and samplings use no
// more than this.
#ifndef NF_GPU_SOURCE_H
#define NF_GPU_SOURCE_H

#include "gpu/task.h"
#include "gpu/window.h"

typedef struct nf_gpu_source {
    /// Whether the field is of this kind, and the card can meet the need. `cost` gets the kernels'
    /// and the build's time for so many samples, the field's own bytes, and the most that one core
    /// could take.
    bool (*accepts)(const nf_field *field, nf_need need, double samples, nf_gpu_cost *cost);

    /// Puts the field on the card, for windows of a layout that are no larger than `largest`.
    /// Returns state that lives in the task's scratch, or NULL on failure.
    void *(*begin_bake)(nf_gpu_task *task, const nf_field *field, const nf_layout *layout,
                        nf_need need, const int largest[3]);
    /// Queues the kernels that write a window's distances as packed floats, x fastest.
    void (*fill)(nf_gpu_task *task, void *state, nf_window_on_card window, cl_mem values);

    /// Optional: the same for points, which come as three floats each, measured from `origin`.
    void *(*begin_sampling)(nf_gpu_task *task, const nf_field *field, nf_point origin);
    /// `gradients` gets three floats for each point, unless it is NULL.
    void (*sample)(nf_gpu_task *task, void *state, cl_mem points, cl_uint count, cl_mem distances,
                   cl_mem gradients);
} nf_gpu_source;

extern const nf_gpu_source nf_gpu_mesh;

/// The source that accepts a field, or NULL. The cost is for the host's threads.
const nf_gpu_source *nf_gpu_find_source(const nf_field *field, nf_need need, double samples,
                                        const nf_host *host, nf_gpu_cost *cost);

#endif
