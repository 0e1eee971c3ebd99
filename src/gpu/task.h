// One job on the card: its programs, buffers, launches and transfers.
//
// The first failure is kept, and every later call does nothing. So queue the whole job, and let
// nf_gpu_end tell how it went.
#ifndef NF_GPU_TASK_H
#define NF_GPU_TASK_H

#include "base/list.h"
#include "gpu/gpu.h"
#include "gpu/group.h"

typedef struct nf_gpu_task {
    nf_gpu *gpu;
    const nf_host *host;
    nf_error error;   ///< Its status is NF_OK until something fails.
    nf_arena scratch; ///< Host memory until the end. It reports to `error`.
    nf_list launches; ///< The cl_event of each.
    int buffers;      ///< Taken so far.
    bool is_given_up; ///< Set it to leave the job to the CPU after all.
} nf_gpu_task;

/// Returns false to leave the job to the CPU. Else call nf_gpu_end.
bool nf_gpu_begin(nf_gpu_task *task, const nf_host *host, nf_gpu_cost cost);

/// Waits for the card. If the card failed a job that it chose itself, the job is left to the CPU.
nf_outcome nf_gpu_end(nf_gpu_task *task, nf_error *error);

static inline bool nf_gpu_ok(const nf_gpu_task *task)
{
    return task->error.status == NF_OK;
}

/// Records a failure of an OpenCL call. `doing` reads "failed while <doing>". Returns nf_gpu_ok.
bool nf_gpu_check(nf_gpu_task *task, cl_int status, const char *doing);

/// Reports the share of the job that is done, and polls for cancelling. Returns nf_gpu_ok.
bool nf_gpu_progress(nf_gpu_task *task, double share);

/// Text that starts with this is built to round each operation as the CPU does. The device must
/// have `rounds_exactly`.
#define NF_GPU_EXACT "#pragma OPENCL FP_CONTRACT OFF\n"

/// Text that starts with this may take subnormal numbers as zero, which makes division quicker.
#define NF_GPU_FLUSHING "// Subnormal numbers may be flushed.\n"

/// Builds `text`, or finds it built. Each #include "..." in it names a file that src/gpu's
/// CMakeLists.txt embeds, and each such file is included once.
cl_program nf_gpu_build(nf_gpu_task *task, const char *text);

/// How many items of a job to have on the card at once, where each takes `bytes` in all and at most
/// `largest` in any one buffer. At least 1.
size_t nf_gpu_capacity(const nf_gpu_task *task, size_t bytes, size_t largest);

/// Uninitialised, and valid until the end.
cl_mem nf_gpu_buffer(nf_gpu_task *task, size_t bytes);

/// One of the NF_GPU_KEPT. It holds what the last job left in it, unless it had to grow.
cl_mem nf_gpu_kept_buffer(nf_gpu_task *task, int index, size_t bytes);

/// Copies to a buffer that no queued kernel uses, and waits for that. Kernels run meanwhile.
void nf_gpu_write(nf_gpu_task *task, cl_mem buffer, size_t offset, const void *data, size_t bytes);

/// A new buffer with a copy of `data`.
cl_mem nf_gpu_upload(nf_gpu_task *task, const void *data, size_t bytes);

typedef struct nf_gpu_argument {
    const void *value;
    size_t size;
} nf_gpu_argument;

// NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is a pointer, and is passed as one.
#define NF_ARG(variable) ((nf_gpu_argument){&(variable), sizeof(variable)})

/// Queues a kernel over `items` work-items, rounded up to whole groups, with each NF_ARG in turn.
/// It is cut into launches that are short enough for a desktop's watchdog, so a kernel must find
/// its place by get_global_id(0) alone.
#define NF_GPU_RUN(task, program, name, items, ...)                                                \
    nf_gpu_run(task, program, name, items, (nf_gpu_argument[]){__VA_ARGS__, {0}})

void nf_gpu_run(nf_gpu_task *task, cl_program program, const char *name, size_t items,
                const nf_gpu_argument *arguments);

/// The work-items for a kernel that uses NF_EACH_OF_STINT on so many things.
static inline size_t nf_gpu_stints(size_t count)
{
    return nf_groups(count, (size_t)NF_GPU_GROUP * NF_GPU_STINT) * NF_GPU_GROUP;
}

/// Starts what is queued, and returns an event for its last launch, which the task owns.
cl_event nf_gpu_submit(nf_gpu_task *task);

/// Rows in host memory, which lie end to end on the card.
typedef struct nf_gpu_rows {
    void *first;
    size_t bytes, count;
    size_t stride; ///< Bytes.
} nf_gpu_rows;

static inline nf_gpu_rows nf_gpu_span(void *first, size_t bytes)
{
    return (nf_gpu_rows){first, bytes, 1, bytes};
}

/// Copies from the start of a buffer once `after` has happened, and waits for that. Kernels that
/// were queued later run meanwhile.
void nf_gpu_read(nf_gpu_task *task, cl_mem buffer, cl_event after, nf_gpu_rows to);

/// As nf_gpu_read of up to NF_GPU_STAGE_BYTES, but they stay in the device's own memory, until the
/// next read. Returns NULL on failure.
const void *nf_gpu_view(nf_gpu_task *task, cl_mem buffer, cl_event after, size_t bytes);

/// As nf_gpu_write, to the start of a buffer.
void nf_gpu_write_rows(nf_gpu_task *task, cl_mem buffer, nf_gpu_rows from);

#endif
