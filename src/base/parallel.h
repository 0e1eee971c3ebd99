// The one parallel-for, with progress and cancelling.
#ifndef NF_BASE_PARALLEL_H
#define NF_BASE_PARALLEL_H

#include "base/arena.h"

/// Does one item of a loop. `scratch` is the thread's own, and is rewound after each item.
/// On failure, fills in `scratch->error` and returns false, which stops the loop.
typedef bool nf_item_fn(void *data, size_t index, nf_arena *scratch);

/// The part of a job's progress, within 0..1, that a loop stands for.
typedef struct nf_stage {
    double from, to;
} nf_stage;

#define NF_WHOLE_JOB ((nf_stage){0, 1})
#define NF_UNREPORTED ((nf_stage){0, 0})

/// `host`, or the default one for NULL.
const nf_host *nf_host_or_default(const nf_host *host);

/// Returns false, with NF_ERROR_CANCELLED, if the host wants to stop. Not for use inside a loop's
/// items: the loop polls the host itself, from one thread at a time.
bool nf_host_continues(const nf_host *host, nf_error *error);

/// Runs item(data, i) for each i below count. Item 0 is started first.
bool nf_parallel_for(const nf_host *host, nf_stage stage, size_t count, nf_item_fn *item,
                     void *data, nf_error *error);

/// Estimates the seconds that such a loop would take, by timing a few items that are spread over
/// it. 0 if one fails.
double nf_parallel_estimate(const nf_host *host, size_t count, nf_item_fn *item, void *data);

#endif
