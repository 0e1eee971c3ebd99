// Choosing, opening and closing a device, and deciding which jobs it takes.
#include "gpu/gpu.h"

#include "base/error.h"

#include <string.h>

/// Measured with an H100: starting and stopping the driver, with the fixed kernels in its cache;
/// what any job costs; and the speed of transfers.
#define START_SECONDS 0.45
#define JOB_SECONDS 0.0005
#define BYTES_PER_SECOND 10e9

/// An H100's compute units times its megahertz, and the share of it that a card is taken to have
/// until it is opened.
#define REFERENCE_POWER (132 * 1980.0)
#define USUAL_SPEED 0.25

static const nf_device_methods methods = {
    .bake = nf_gpu_bake,
    .sample = nf_gpu_sample,
    .transform = nf_gpu_transform,
    .shadows = nf_gpu_shadows,
    .clipmaps = nf_gpu_clipmaps,
    .draw = nf_gpu_draw,
};

/// As a share of an H100's. An integrated GPU's compute units are about an eighth as wide.
static double speed_of(const nf_device_info *info)
{
    double power = info->compute_units * nf_max(info->megahertz, 500);
    return power / (info->is_integrated ? 8 : 1) / REFERENCE_POWER;
}

/// Returns its index, or -1.
static int choose(const nf_device_options *options, const nf_device_info *infos, int count,
                  nf_error *error)
{
    if (options->choice == NF_DEVICE_OPENCL) {
        if (options->index >= 0 && options->index < count)
            return options->index;
        nf_error_set(error, NF_ERROR_DEVICE,
                     "there is no OpenCL device %d; this machine has %d, counted from 0",
                     options->index, count);
        return -1;
    }
    int best = -1;
    for (int i = 0; i < count; i++)
        if (infos[i].is_gpu && (best < 0 || speed_of(&infos[i]) > speed_of(&infos[best])))
            best = i;
    if (best < 0)
        nf_error_set(error, NF_ERROR_DEVICE,
                     "OpenCL finds no GPU; install the card's driver, or use the CPU");
    return best;
}

static cl_int connect(nf_gpu *gpu)
{
    const nf_opencl *cl = &gpu->cl;
    cl_ulong largest = 0;
    cl_int status =
        cl->clGetDeviceInfo(gpu->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
    gpu->largest_buffer = largest;
    cl_device_fp_config floats = 0;
    cl->clGetDeviceInfo(gpu->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    gpu->rounds_exactly = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    if (status == CL_SUCCESS)
        gpu->context = cl->clCreateContext(NULL, 1, &gpu->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        gpu->queue =
            cl->clCreateCommandQueue(gpu->context, gpu->id, CL_QUEUE_PROFILING_ENABLE, &status);
    if (status == CL_SUCCESS)
        gpu->transfer_queue = cl->clCreateCommandQueue(gpu->context, gpu->id, 0, &status);
    size_t bytes = (size_t)2 * NF_GPU_STAGE_BYTES;
    if (status == CL_SUCCESS)
        gpu->stage_buffer =
            cl->clCreateBuffer(gpu->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &status);
    if (status == CL_SUCCESS)
        gpu->stage =
            cl->clEnqueueMapBuffer(gpu->transfer_queue, gpu->stage_buffer, CL_TRUE,
                                   CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &status);
    return status;
}

static bool open_device(nf_gpu *gpu, nf_error *error)
{
    if (!nf_opencl_open(&gpu->cl, error)) {
        if (error)
            error->status = NF_ERROR_DEVICE;
        return false;
    }
    cl_device_id ids[NF_MAX_DEVICES];
    nf_device_info infos[NF_MAX_DEVICES];
    int index = choose(&gpu->options, infos, nf_opencl_devices(&gpu->cl, ids, infos), error);
    if (index < 0)
        return false;
    gpu->id = ids[index];
    gpu->report.info = infos[index];
    if (gpu->options.memory == 0)
        gpu->options.memory = infos[index].memory / 4;
    cl_int status = connect(gpu);
    gpu->is_open = status == CL_SUCCESS;
    return status == CL_SUCCESS ||
           NF_FAIL(error, NF_ERROR_DEVICE, "%s cannot be opened (OpenCL error %d); use the CPU",
                   infos[index].name, status);
}

nf_device *nf_device_create(const nf_device_options *options, nf_error *error)
{
    nf_device_options chosen = options ? *options : (nf_device_options){0};
    if ((unsigned)chosen.choice > NF_DEVICE_OPENCL) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "%u is no nf_device_choice",
                     (unsigned)chosen.choice);
        return NULL;
    }
    nf_gpu *gpu = nf_allocate(&chosen.allocator, 1, sizeof *gpu, error);
    if (!gpu)
        return NULL;
    *gpu = (nf_gpu){.device = {&methods}, .options = chosen};
    if (chosen.choice == NF_DEVICE_AUTO || open_device(gpu, error))
        return &gpu->device;
    nf_device_free(&gpu->device);
    return NULL;
}

void nf_device_free(nf_device *device)
{
    if (!device)
        return;
    nf_gpu *gpu = (nf_gpu *)device;
    const nf_opencl *cl = &gpu->cl;
    nf_allocator allocator = gpu->options.allocator;
    for (int i = 0; i < NF_GPU_PROGRAMS && gpu->programs[i].program; i++) {
        cl->clReleaseProgram(gpu->programs[i].program);
        nf_release(&allocator, gpu->programs[i].source);
    }
    for (int i = 0; i < NF_GPU_BUFFERS; i++)
        if (gpu->buffers[i])
            cl->clReleaseMemObject(gpu->buffers[i]);
    if (gpu->stage) {
        cl->clEnqueueUnmapMemObject(gpu->transfer_queue, gpu->stage_buffer, gpu->stage, 0, NULL,
                                    NULL);
        cl->clFinish(gpu->transfer_queue);
    }
    if (gpu->stage_buffer)
        cl->clReleaseMemObject(gpu->stage_buffer);
    if (gpu->transfer_queue)
        cl->clReleaseCommandQueue(gpu->transfer_queue);
    if (gpu->queue)
        cl->clReleaseCommandQueue(gpu->queue);
    if (gpu->context)
        cl->clReleaseContext(gpu->context);
    nf_release(&allocator, gpu);
}

nf_device_report nf_device_describe(const nf_device *device)
{
    return ((const nf_gpu *)device)->report;
}

void nf_device_expect(nf_device *device, int jobs)
{
    nf_gpu *gpu = (nf_gpu *)device;
    if (!gpu)
        return;
    if (jobs >= gpu->expected || jobs <= 1)
        gpu->expected_seconds = 0;
    gpu->expected = jobs;
}

bool nf_gpu_must_time_cpu(const nf_host *host, nf_gpu_cost *cost)
{
    nf_gpu *gpu = (nf_gpu *)host->device;
    double known = gpu->expected_seconds;
    cost->cpu = known > 0 ? known : cost->cpu;
    return known <= 0 && gpu->options.choice == NF_DEVICE_AUTO;
}

void nf_gpu_note_cpu(const nf_host *host, nf_gpu_cost *cost, double seconds)
{
    nf_gpu *gpu = (nf_gpu *)host->device;
    cost->cpu = seconds;
    if (gpu->expected > 1)
        gpu->expected_seconds = seconds;
}

static bool is_worthwhile(const nf_gpu *gpu, nf_gpu_cost cost)
{
    if (gpu->is_unusable || gpu->options.choice != NF_DEVICE_AUTO)
        return !gpu->is_unusable;
    double speed = gpu->context ? speed_of(&gpu->report.info) : USUAL_SPEED;
    double start = ((gpu->context ? 0 : START_SECONDS) + cost.build) / nf_max_int(gpu->expected, 1);
    return start + JOB_SECONDS + cost.kernels / speed + cost.bytes / BYTES_PER_SECOND < cost.cpu;
}

bool nf_gpu_may_take(const nf_host *host, nf_gpu_cost cost)
{
    nf_gpu *gpu = (nf_gpu *)host->device;
    if (atomic_exchange(&gpu->is_busy, true))
        return false;
    if (!gpu->context && is_worthwhile(gpu, cost))
        gpu->is_unusable = !nf_opencl_open(&gpu->cl, NULL);
    bool may = is_worthwhile(gpu, cost);
    atomic_store(&gpu->is_busy, false);
    return may;
}

nf_gpu *nf_gpu_take(const nf_host *host, nf_gpu_cost cost)
{
    nf_gpu *gpu = (nf_gpu *)host->device;
    if (atomic_exchange(&gpu->is_busy, true))
        return NULL;
    if (!gpu->context && is_worthwhile(gpu, cost))
        gpu->is_unusable = !open_device(gpu, NULL);
    if (is_worthwhile(gpu, cost))
        return gpu;
    atomic_store(&gpu->is_busy, false);
    return NULL;
}
