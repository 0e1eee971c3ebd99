// Putting kernels' text together from the embedded files, and building it once.
#include "base/ascii.h"
#include "base/embedded.h"
#include "base/error.h"
#include "gpu/task.h"

#include <stdio.h>

extern const nf_embedded nf_kernel_files[];

enum { MOST_FILES = 128 };

#define OPTIONS "-cl-std=CL1.2 -w"

typedef struct assembly {
    nf_list text;
    bool is_included[MOST_FILES];
} assembly;

/// The embedded file that a line includes, or NULL.
static const nf_embedded *included_by(const char *line)
{
    char path[128];
    if (line[0] != '#' || sscanf(line, "#include \"%127[^\"]", path) != 1)
        return NULL;
    const char *slash = strrchr(path, '/');
    return nf_embedded_find(nf_kernel_files, slash ? slash + 1 : path);
}

/// A file that is not embedded is one for the CPU, in a branch that the device does not take.
static void append_file(assembly *work, const char *text)
{
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        const nf_embedded *file = included_by(text);
        if (file && !work->is_included[file - nf_kernel_files]) {
            work->is_included[file - nf_kernel_files] = true;
            append_file(work, file->text);
        } else if (!file && nf_list_reserve(&work->text, length)) {
            memcpy((char *)work->text.items + work->text.count, text, length);
            work->text.count += length;
        }
    }
}

static void explain_failure(nf_gpu_task *task, cl_program program, cl_int status)
{
    const nf_gpu *gpu = task->gpu;
    size_t length = 0;
    gpu->cl.clGetProgramBuildInfo(program, gpu->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    char *log = nf_arena_zeros(&task->scratch, length + 1, 1);
    if (!log)
        return;
    gpu->cl.clGetProgramBuildInfo(program, gpu->id, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    for (char *at = log; (at = strchr(at, '\n'));)
        *at = ' ';
    nf_error_set(&task->error, NF_ERROR_DEVICE,
                 "%s cannot build the kernels (OpenCL error %d: %.600s); use the CPU",
                 gpu->report.info.name, status, log);
}

static const char *options_for(const char *text)
{
    if (nf_starts_with(text, NF_GPU_EXACT))
        return OPTIONS " -cl-fp32-correctly-rounded-divide-sqrt";
    if (nf_starts_with(text, NF_GPU_FLUSHING))
        return OPTIONS " -cl-denorms-are-zero";
    return OPTIONS;
}

static cl_program compile(nf_gpu_task *task, const char *text)
{
    const nf_gpu *gpu = task->gpu;
    assembly work = {.text = NF_LIST(char, &task->scratch)};
    append_file(&work, text);
    if (!nf_gpu_ok(task))
        return NULL;
    const char *whole = work.text.items;
    cl_int status;
    cl_program program =
        gpu->cl.clCreateProgramWithSource(gpu->context, 1, &whole, &work.text.count, &status);
    if (!nf_gpu_check(task, status, "building kernels"))
        return NULL;
    status = gpu->cl.clBuildProgram(program, 1, &gpu->id, options_for(text), NULL, NULL);
    if (status == CL_SUCCESS)
        return program;
    explain_failure(task, program, status);
    gpu->cl.clReleaseProgram(program);
    return NULL;
}

/// Returns false, leaving the entry as it was, on failure.
static bool replace(nf_gpu_task *task, nf_gpu_program *entry, const char *text)
{
    const nf_allocator *allocator = &task->gpu->options.allocator;
    size_t bytes = strlen(text) + 1;
    char *copy = nf_allocate(allocator, bytes, 1, &task->error);
    cl_program program = copy ? compile(task, text) : NULL;
    if (!program) {
        nf_release(allocator, copy);
        return false;
    }
    if (entry->program)
        task->gpu->cl.clReleaseProgram(entry->program);
    nf_release(allocator, entry->source);
    *entry = (nf_gpu_program){program, memcpy(copy, text, bytes)};
    return true;
}

/// Where the text is among the programs, or else the place to put it.
static size_t find_program(const nf_gpu_program *programs, const char *text)
{
    size_t i = 0;
    while (i < NF_GPU_PROGRAMS - 1 && programs[i].program && strcmp(programs[i].source, text) != 0)
        i++;
    return i;
}

bool nf_gpu_has_built(nf_gpu *gpu, const char *text)
{
    if (atomic_exchange(&gpu->is_busy, true))
        return false;
    const nf_gpu_program *found = gpu->programs + find_program(gpu->programs, text);
    bool is_built = found->program && strcmp(found->source, text) == 0;
    atomic_store(&gpu->is_busy, false);
    return is_built;
}

cl_program nf_gpu_build(nf_gpu_task *task, const char *text)
{
    if (!nf_gpu_ok(task))
        return NULL;
    nf_gpu_program *programs = task->gpu->programs;
    size_t place = find_program(programs, text);
    bool is_built = programs[place].program && strcmp(programs[place].source, text) == 0;
    if (!is_built && !replace(task, &programs[place], text))
        return NULL;
    nf_gpu_program used = programs[place];
    memmove(programs + 1, programs, place * sizeof *programs);
    programs[0] = used;
    return used.program;
}
