#include "gpu/task.h"

#include "base/error.h"

/// In one launch, for each compute unit: about a millisecond of the heaviest kernel on an H100, and
/// a tenth of a second on the weakest integrated GPU.
enum { ITEMS_PER_UNIT = 256 * NF_GPU_GROUP };

bool nf_gpu_begin(nf_gpu_task *task, const nf_host *host, nf_gpu_cost cost)
{
    *task = (nf_gpu_task){.gpu = nf_gpu_take(host, cost), .host = host};
    task->scratch = (nf_arena){.allocator = host->allocator, .error = &task->error};
    task->launches = NF_LIST(cl_event, &task->scratch);
    return task->gpu != NULL;
}

/// Releases the launches' events, and returns their time. An event has no time if its kernel
/// failed.
static double collect_launches(nf_gpu_task *task)
{
    const nf_opencl *cl = &task->gpu->cl;
    double seconds = 0;
    for (size_t i = 0; i < task->launches.count; i++) {
        cl_event event = ((cl_event *)task->launches.items)[i];
        cl_ulong start = 0, end = 0;
        cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        nf_gpu_check(
            task,
            cl->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL),
            "running a kernel");
        seconds += (double)(end - start) * 1e-9;
        cl->clReleaseEvent(event);
    }
    return seconds;
}

nf_outcome nf_gpu_end(nf_gpu_task *task, nf_error *error)
{
    nf_gpu *gpu = task->gpu;
    nf_gpu_check(task, gpu->cl.clFinish(gpu->queue), "running a kernel");
    nf_gpu_check(task, gpu->cl.clFinish(gpu->transfer_queue), "reading results");
    double seconds = collect_launches(task);
    nf_arena_clear(&task->scratch);
    nf_outcome outcome = NF_FAILED;
    if (nf_gpu_ok(task) && task->is_given_up) {
        outcome = NF_LEFT_TO_CPU;
    } else if (nf_gpu_ok(task)) {
        gpu->report.jobs++;
        gpu->report.kernel_seconds += seconds;
        outcome = NF_DONE;
    } else if (task->error.status == NF_ERROR_DEVICE && gpu->options.choice == NF_DEVICE_AUTO) {
        gpu->is_unusable = true;
        outcome = NF_LEFT_TO_CPU;
    } else if (error) {
        *error = task->error;
    }
    atomic_store(&gpu->is_busy, false);
    return outcome;
}

bool nf_gpu_check(nf_gpu_task *task, cl_int status, const char *doing)
{
    bool is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_INVALID_BUFFER_SIZE;
    if (status != CL_SUCCESS && nf_gpu_ok(task))
        nf_error_set(&task->error, NF_ERROR_DEVICE, "%s %s while %s (OpenCL error %d); use the CPU",
                     task->gpu->report.info.name, is_full ? "ran out of memory" : "failed", doing,
                     status);
    return nf_gpu_ok(task);
}

bool nf_gpu_progress(nf_gpu_task *task, double share)
{
    if (!nf_gpu_ok(task))
        return false;
    if (task->host->progress)
        task->host->progress(task->host->user, share);
    return nf_host_continues(task->host, &task->error);
}

size_t nf_gpu_capacity(const nf_gpu_task *task, size_t bytes, size_t largest)
{
    // Kernels count a buffer's items in 32 bits.
    double items = nf_min((double)task->gpu->options.memory / (double)bytes,
                          (double)task->gpu->largest_buffer / (double)largest);
    return (size_t)nf_clamp(items, 1, 1 << 30);
}

static cl_mem fit_buffer(nf_gpu_task *task, int slot, size_t bytes)
{
    nf_gpu *gpu = task->gpu;
    if (gpu->buffers[slot] && gpu->buffer_bytes[slot] >= bytes)
        return gpu->buffers[slot];
    if (gpu->buffers[slot])
        gpu->cl.clReleaseMemObject(gpu->buffers[slot]);
    cl_int status;
    gpu->buffer_bytes[slot] = bytes > 0 ? bytes : 1;
    gpu->buffers[slot] = gpu->cl.clCreateBuffer(gpu->context, CL_MEM_READ_WRITE,
                                                gpu->buffer_bytes[slot], NULL, &status);
    nf_gpu_check(task, status, "making a buffer");
    return gpu->buffers[slot];
}

cl_mem nf_gpu_buffer(nf_gpu_task *task, size_t bytes)
{
    int slot = task->buffers++;
    cl_int status = slot < NF_GPU_BUFFERS - NF_GPU_KEPT ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    return nf_gpu_check(task, status, "making a buffer") ? fit_buffer(task, slot, bytes) : NULL;
}

cl_mem nf_gpu_kept_buffer(nf_gpu_task *task, int index, size_t bytes)
{
    return fit_buffer(task, NF_GPU_BUFFERS - NF_GPU_KEPT + index, bytes);
}

static cl_kernel make_kernel(nf_gpu_task *task, cl_program program, const char *name,
                             const nf_gpu_argument *arguments)
{
    const nf_opencl *cl = &task->gpu->cl;
    cl_int status;
    cl_kernel kernel = cl->clCreateKernel(program, name, &status);
    for (cl_uint i = 0; status == CL_SUCCESS && arguments[i].size > 0; i++)
        status = cl->clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
    nf_gpu_check(task, status, "setting up a kernel");
    return kernel;
}

void nf_gpu_run(nf_gpu_task *task, cl_program program, const char *name, size_t items,
                const nf_gpu_argument *arguments)
{
    if (!nf_gpu_ok(task))
        return;
    nf_gpu *gpu = task->gpu;
    cl_kernel kernel = make_kernel(task, program, name, arguments);
    size_t group = NF_GPU_GROUP, total = nf_groups(items, group) * group;
    size_t most = (size_t)gpu->report.info.compute_units * ITEMS_PER_UNIT;
    for (size_t first = 0; first < total && nf_gpu_ok(task); first += most) {
        size_t count = nf_min_size(most, total - first);
        cl_event event;
        if (nf_list_reserve(&task->launches, 1) &&
            nf_gpu_check(task,
                         gpu->cl.clEnqueueNDRangeKernel(gpu->queue, kernel, 1, &first, &count,
                                                        &group, 0, NULL, &event),
                         "starting a kernel"))
            nf_list_push(&task->launches, &event, task->launches.item_size);
    }
    if (kernel)
        gpu->cl.clReleaseKernel(kernel);
}

cl_event nf_gpu_submit(nf_gpu_task *task)
{
    if (!nf_gpu_check(task, task->gpu->cl.clFlush(task->gpu->queue), "starting a kernel"))
        return NULL;
    return ((cl_event *)task->launches.items)[task->launches.count - 1];
}
