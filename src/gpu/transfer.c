// Moving data to and from the card.
#include "gpu/task.h"

/// A thread's share of a copy.
enum { COPY_BYTES = 2 << 20 };

enum { PAGE_BYTES = 4096 };

/// A blocking write may return before the card has the data, which kernels in another queue need.
static void finish_write(nf_gpu_task *task, cl_int status)
{
    if (nf_gpu_check(task, status, "receiving data"))
        nf_gpu_check(task, task->gpu->cl.clFinish(task->gpu->transfer_queue), "receiving data");
}

void nf_gpu_write(nf_gpu_task *task, cl_mem buffer, size_t offset, const void *data, size_t bytes)
{
    nf_gpu *gpu = task->gpu;
    if (nf_gpu_ok(task) && bytes > 0)
        finish_write(task, gpu->cl.clEnqueueWriteBuffer(gpu->transfer_queue, buffer, CL_TRUE,
                                                        offset, bytes, data, 0, NULL, NULL));
}

cl_mem nf_gpu_upload(nf_gpu_task *task, const void *data, size_t bytes)
{
    cl_mem buffer = nf_gpu_buffer(task, bytes);
    nf_gpu_write(task, buffer, 0, data, bytes);
    return buffer;
}

void nf_gpu_write_rows(nf_gpu_task *task, cl_mem buffer, nf_gpu_rows from)
{
    nf_gpu *gpu = task->gpu;
    size_t origin[3] = {0}, region[3] = {from.bytes, from.count, 1};
    if (nf_gpu_ok(task))
        finish_write(task, gpu->cl.clEnqueueWriteBufferRect(
                               gpu->transfer_queue, buffer, CL_TRUE, origin, origin, region,
                               from.bytes, 0, from.stride, 0, from.first, 0, NULL, NULL));
}

/// A piece of a result that lies in pinned memory.
typedef struct piece {
    nf_gpu_rows to;
    const unsigned char *staged;
    size_t offset, bytes; ///< Within the buffer.
} piece;

static bool copy_part(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const piece *from = data;
    size_t end = nf_min_size((index + 1) * COPY_BYTES, from->bytes);
    for (size_t at = index * COPY_BYTES, length; at < end; at += length) {
        size_t row = (from->offset + at) / from->to.bytes;
        size_t within = (from->offset + at) % from->to.bytes;
        length = nf_min_size(from->to.bytes - within, end - at);
        memcpy((char *)from->to.first + row * from->to.stride + within, from->staged + at, length);
    }
    return true;
}

/// The first write to a page of new memory takes longer than the copy to it.
static bool touch_part(void *data, size_t index, nf_arena *scratch)
{
    (void)scratch;
    const nf_gpu_rows *to = data;
    size_t end = nf_min_size((index + 1) * COPY_BYTES, to->bytes * to->count);
    for (size_t at = index * COPY_BYTES; at < end; at += PAGE_BYTES)
        ((char *)to->first)[at / to->bytes * to->stride + at % to->bytes] = 0;
    return true;
}

static piece find_piece(const nf_gpu *gpu, nf_gpu_rows to, size_t index)
{
    size_t offset = index * NF_GPU_STAGE_BYTES;
    return (piece){to, gpu->stage + index % 2 * NF_GPU_STAGE_BYTES, offset,
                   nf_min_size(NF_GPU_STAGE_BYTES, to.bytes * to.count - offset)};
}

/// Returns NULL on failure.
static cl_event request(nf_gpu_task *task, cl_mem buffer, cl_event after, piece wanted)
{
    nf_gpu *gpu = task->gpu;
    cl_event arrival = NULL;
    if (nf_gpu_check(task,
                     gpu->cl.clEnqueueReadBuffer(gpu->transfer_queue, buffer, CL_FALSE,
                                                 wanted.offset, wanted.bytes, (void *)wanted.staged,
                                                 1, &after, &arrival),
                     "sending results"))
        nf_gpu_check(task, gpu->cl.clFlush(gpu->transfer_queue), "sending results");
    return arrival;
}

static void await(nf_gpu_task *task, cl_event arrival)
{
    nf_gpu_check(task, task->gpu->cl.clWaitForEvents(1, &arrival), "sending results");
    task->gpu->cl.clReleaseEvent(arrival);
}

const void *nf_gpu_view(nf_gpu_task *task, cl_mem buffer, cl_event after, size_t bytes)
{
    piece whole = find_piece(task->gpu, nf_gpu_span(NULL, bytes), 0);
    cl_event arrival = nf_gpu_ok(task) ? request(task, buffer, after, whole) : NULL;
    if (arrival)
        await(task, arrival);
    return nf_gpu_ok(task) ? whole.staged : NULL;
}

// A driver copies to ordinary memory on one thread, at a fraction of the bus's speed. So pieces
// come to pinned memory, and the host's threads copy each out while the next is on its way.
void nf_gpu_read(nf_gpu_task *task, cl_mem buffer, cl_event after, nf_gpu_rows to)
{
    if (!nf_gpu_ok(task))
        return;
    const nf_gpu *gpu = task->gpu;
    size_t pieces = nf_groups(to.bytes * to.count, NF_GPU_STAGE_BYTES);
    cl_event arrival = request(task, buffer, after, find_piece(gpu, to, 0));
    if (to.bytes * to.count > 2 * (size_t)COPY_BYTES && nf_gpu_ok(task))
        nf_parallel_for(task->host, NF_UNREPORTED, nf_groups(to.bytes * to.count, COPY_BYTES),
                        touch_part, &to, &task->error);
    for (size_t i = 0; arrival; i++) {
        await(task, arrival);
        bool goes_on = i + 1 < pieces && nf_gpu_ok(task);
        arrival = goes_on ? request(task, buffer, after, find_piece(gpu, to, i + 1)) : NULL;
        piece arrived = find_piece(gpu, to, i);
        if (nf_gpu_ok(task))
            nf_parallel_for(task->host, NF_UNREPORTED, nf_groups(arrived.bytes, COPY_BYTES),
                            copy_part, &arrived, &task->error);
    }
}
