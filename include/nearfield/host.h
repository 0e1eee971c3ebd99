/// What the calling program controls: threads, memory, progress and cancelling.
#ifndef NEARFIELD_HOST_H
#define NEARFIELD_HOST_H

#include <nearfield/base.h>

/// Set both functions or neither. They may be called from several threads at once.
typedef struct nf_allocator {
    /// Returns `size` bytes at a multiple of `alignment` (a power of two), or NULL.
    void *(*allocate)(void *user, size_t size, size_t alignment);
    /// Never receives NULL.
    void (*release)(void *user, void *memory);
    void *user;
} nf_allocator;

typedef void nf_job_fn(void *data, int index);

typedef struct nf_scheduler {
    /// Runs job(data, i) for each i below count, in any order and on any threads, then returns.
    /// Jobs never wait for each other, so running them one after another is fine.
    /// NULL: threads are started for the call and joined before it returns, which is fork-safe.
    void (*parallel_for)(void *user, nf_job_fn *job, void *data, int count);
    void *user;
} nf_scheduler;

/// See device.h.
typedef struct nf_device nf_device;

#define NF_MAX_THREADS 1024

/// All zeros is the default: every core, the C library's memory, and no callbacks.
/// Results do not depend on anything in here but the device, within 0.001 cell.
typedef struct nf_host {
    int threads; ///< The most jobs to run at once, up to NF_MAX_THREADS. 0: one for each core.
    nf_scheduler scheduler;
    nf_allocator allocator; ///< An object keeps a copy, and is freed through it.
    nf_device *device;      ///< NULL: the CPU. It is used only during the call.

    /// Told the share of a bake or a sampling that is done, rising to 1.
    /// This and `cancelled` run on any of the working threads, but never two at once.
    void (*progress)(void *user, double fraction);
    /// Polled often. Returning true ends the call with NF_ERROR_CANCELLED.
    bool (*cancelled)(void *user);
    void *user; ///< Passed to `progress` and `cancelled`.
} nf_host;

/// How many jobs a call would run at once. `host` may be NULL.
NF_API int nf_host_threads(const nf_host *host);

/// Names the kernels in use: "avx512", "avx2" or "baseline" (SSE2 or NEON). They are the widest
/// that the processor runs, unless the environment variable NEARFIELD_ISA names others.
/// Returns NULL if it names kernels that are unknown or that the processor cannot run.
NF_API const char *nf_instruction_set(nf_error *error);

#endif
