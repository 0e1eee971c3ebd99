/// Computing on a GPU, through OpenCL 1.2. Put a device in an nf_host to offer it the work.
///
/// A device keeps its built kernels and its buffers, so use one for many jobs. It does one job at a
/// time: a call that finds it busy runs on the CPU, as does a job that it has no kernels for.
/// The driver uses its own memory and threads, and a device does not survive a fork.
#ifndef NEARFIELD_DEVICE_H
#define NEARFIELD_DEVICE_H

#include <nearfield/host.h>

typedef enum nf_device_choice {
    /// The best GPU, opened when a job would repay that. With no GPU, or if the GPU fails, the CPU
    /// does the job. Never an OpenCL device that is itself a CPU.
    NF_DEVICE_AUTO,
    NF_DEVICE_GPU,    ///< The best GPU, for every job that it can do. Its failures are errors.
    NF_DEVICE_OPENCL, ///< The same for any device of nf_device_list, by its `index`.
} nf_device_choice;

/// All zeros is the default.
typedef struct nf_device_options {
    nf_device_choice choice;
    int index;
    /// Bytes of the card's memory for a grid, mask or points; larger jobs run in slabs. A mesh or
    /// a level comes on top of that. 0: a quarter of the card.
    uint64_t memory;
    nf_allocator allocator;
} nf_device_options;

typedef struct nf_device_info {
    int index;
    char name[128];
    bool is_gpu;
    bool is_integrated; ///< It shares the host's memory.
    int compute_units, megahertz;
    uint64_t memory; ///< Bytes.
} nf_device_info;

#define NF_MAX_DEVICES 32

/// Describes the machine's OpenCL devices, and returns how many: 0 if OpenCL is not installed.
/// Starting the drivers takes up to half a second.
NF_API int nf_device_list(nf_device_info devices[NF_MAX_DEVICES]);

/// With NF_DEVICE_AUTO this opens nothing yet. Any other choice fails, with NF_ERROR_DEVICE, if
/// there is no such device. `options` may be NULL.
NF_API nf_device *nf_device_create(const nf_device_options *options, nf_error *error);

/// Accepts NULL.
NF_API void nf_device_free(nf_device *device);

/// Tells NF_DEVICE_AUTO how many like jobs are still to come, such as the frames of an animation,
/// so that they repay the GPU's start together. Call it before each, counting down to 1. Accepts
/// NULL. Not while a job is using the device.
NF_API void nf_device_expect(nf_device *device, int jobs);

typedef struct nf_device_report {
    nf_device_info info;   ///< Zeros until it is opened.
    uint64_t jobs;         ///< That it finished.
    double kernel_seconds; ///< Of those jobs, by the card's clock and without transfers.
} nf_device_report;

/// Not while a job is using the device.
NF_API nf_device_report nf_device_describe(const nf_device *device);

#endif
