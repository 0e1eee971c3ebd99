#define _GNU_SOURCE // NOLINT: sched_getaffinity and MADV_HUGEPAGE
#include "base/platform.h"

#include <stdlib.h>

/// As on Linux. A new thread would get 512 kB on macOS, and 1 MB on Windows.
enum { STACK_BYTES = 8 << 20 };

/// The jobs from `first` up to, but not including, `end`.
typedef struct job_range {
    nf_job_fn *job;
    void *data;
    int first, end;
} job_range;

static void run_range(job_range range);

#ifdef _WIN32

#include <process.h>
#include <windows.h>

typedef HANDLE thread;

static unsigned __stdcall thread_main(void *range)
{
    run_range(*(job_range *)range);
    return 0;
}

static bool thread_start(thread *started, job_range *range)
{
    *started = (HANDLE)_beginthreadex(NULL, STACK_BYTES, thread_main, range,
                                      STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return *started != NULL;
}

static void thread_join(thread *started)
{
    WaitForSingleObject(*started, INFINITE);
    CloseHandle(*started);
}

void *nf_system_allocate(size_t size, size_t alignment)
{
    return _aligned_malloc(size, alignment);
}

void nf_system_release(void *memory)
{
    _aligned_free(memory);
}

int nf_system_cores(void)
{
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double nf_system_seconds(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

#else

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

typedef struct thread {
    pthread_t handle;
    job_range *range;
#ifdef __GLIBC__
    bool is_barred;  ///< From its creator's core, until it runs.
    cpu_set_t cores; ///< Those that it may use from then on.
#endif
} thread;

#ifdef __GLIBC__

// Linux often queues a new thread behind its busy creator for milliseconds, beside an idle core.
// So it starts on any core but that one, and is then free to move.
static void start_elsewhere(pthread_attr_t *attributes, thread *started)
{
    int core = sched_getcpu();
    started->is_barred = core >= 0 &&
                         sched_getaffinity(0, sizeof started->cores, &started->cores) == 0 &&
                         CPU_COUNT(&started->cores) > 1;
    if (started->is_barred) {
        cpu_set_t others = started->cores;
        CPU_CLR(core, &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    }
}

#endif

static void *thread_main(void *data)
{
    thread *self = data;
#ifdef __GLIBC__
    if (self->is_barred)
        sched_setaffinity(0, sizeof self->cores, &self->cores);
#endif
    run_range(*self->range);
    return NULL;
}

static bool thread_start(thread *started, job_range *range)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    started->range = range;
#ifdef __GLIBC__
    start_elsewhere(&attributes, started);
#endif
    bool runs = pthread_create(&started->handle, &attributes, thread_main, started) == 0;
    pthread_attr_destroy(&attributes);
    return runs;
}

static void thread_join(thread *started)
{
    pthread_join(started->handle, NULL);
}

void *nf_system_allocate(size_t size, size_t alignment)
{
    void *memory = NULL;
#ifdef MADV_HUGEPAGE
    // Faulting a grid in 4 kB at a time takes longer than baking it.
    const size_t huge_page = (size_t)2 << 20;
    if (size >= huge_page) {
        if (posix_memalign(&memory, huge_page, size) != 0)
            return NULL;
        madvise(memory, size / huge_page * huge_page, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

void nf_system_release(void *memory)
{
    free(memory);
}

int nf_system_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

double nf_system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif

// Each thread hands half of its range to a new one, so n threads are up after log n starts.
static void run_range(job_range range)
{
    if (range.end - range.first == 1) {
        range.job(range.data, range.first);
        return;
    }
    job_range lower = range;
    job_range upper = range;
    lower.end = upper.first = (range.first + range.end) / 2;
    thread other;
    bool started = thread_start(&other, &upper);
    run_range(lower);
    if (started)
        thread_join(&other);
    else
        run_range(upper);
}

void nf_system_run_jobs(nf_job_fn *job, void *data, int count)
{
    run_range((job_range){job, data, 0, count});
}
