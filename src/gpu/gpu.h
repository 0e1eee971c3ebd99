// An OpenCL device, with what it keeps between jobs.
#ifndef NF_GPU_GPU_H
#define NF_GPU_GPU_H

#include "field/device.h"
#include "gpu/opencl.h"

#include <stdatomic.h>

enum {
    NF_GPU_PROGRAMS = 16,
    NF_GPU_BUFFERS = 64,
    NF_GPU_KEPT = 4,
    NF_GPU_STAGE_BYTES = 16 << 20,
};

typedef struct nf_gpu_program {
    cl_program program;
    char *source;
} nf_gpu_program;

typedef struct nf_gpu {
    nf_device device;
    nf_device_options options;
    nf_device_report report;
    atomic_bool is_busy;
    atomic_bool is_open;
    bool is_unusable; ///< It could not be opened, or it failed a job that it chose itself.
    int expected;     ///< See nf_device_expect.
    _Atomic double expected_seconds; ///< That the CPU takes over each of those jobs, or 0.

    nf_opencl cl;
    cl_device_id id;
    cl_context context;              ///< NULL until it is opened.
    cl_command_queue queue;          ///< For kernels.
    cl_command_queue transfer_queue; ///< So that transfers overlap them.
    uint64_t largest_buffer;         ///< Bytes.
    bool rounds_exactly;             ///< It can divide and take roots as the CPU does.

    nf_gpu_program programs[NF_GPU_PROGRAMS]; ///< The last used comes first.

    /// Making and freeing buffers takes a driver longer than most kernels, so they stay. The
    /// last NF_GPU_KEPT keep their contents too, which their keys name. 0 names nothing.
    cl_mem buffers[NF_GPU_BUFFERS];
    size_t buffer_bytes[NF_GPU_BUFFERS];
    _Atomic uint64_t kept_keys[NF_GPU_KEPT];

    /// Pinned host memory that results pass through: two halves of NF_GPU_STAGE_BYTES.
    cl_mem stage_buffer;
    unsigned char *stage;
} nf_gpu;

/// What a job would cost, in seconds unless stated. Only NF_DEVICE_AUTO reads it.
typedef struct nf_gpu_cost {
    double cpu;     ///< On the host's threads.
    double kernels; ///< On an H100.
    double bytes;   ///< To the card and back.
    double build;   ///< Beyond that of the fixed kernels: for a formula that is new to the device.
} nf_gpu_cost;

/// Whether the host's device would take such a job. It starts no driver, so ask it with the most
/// that the CPU could take before spending time on a better estimate.
bool nf_gpu_may_take(const nf_host *host, nf_gpu_cost cost);

/// Whether the choice needs the CPU to be timed, for nf_gpu_note_cpu. If it was timed on an earlier
/// job of those that are expected, `cost` gets that time.
bool nf_gpu_must_time_cpu(const nf_host *host, nf_gpu_cost *cost);
void nf_gpu_note_cpu(const nf_host *host, nf_gpu_cost *cost, double seconds);

/// Whether the device has built these kernels.
bool nf_gpu_has_built(nf_gpu *gpu, const char *text);

/// Opens the device if need be, and marks it busy. NULL leaves the job to the CPU.
nf_gpu *nf_gpu_take(const nf_host *host, nf_gpu_cost cost);

/// The device's methods.
nf_outcome nf_gpu_bake(nf_bake_job *job, const nf_host *host, nf_error *error);
nf_outcome nf_gpu_sample(const nf_sample_job *job, const nf_host *host, nf_error *error);
nf_outcome nf_gpu_draw(struct nf_picture_job *job, const nf_host *host, nf_error *error);
nf_outcome nf_gpu_transform(const struct nf_transform_job *job, const nf_host *host,
                            nf_error *error);
nf_outcome nf_gpu_shadows(const struct nf_shadow_job *job, const nf_host *host, nf_error *error);
nf_outcome nf_gpu_clipmaps(const struct nf_clipmap_job *job, const nf_host *host, nf_error *error);

#endif
