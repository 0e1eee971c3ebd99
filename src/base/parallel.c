#include "base/parallel.h"

#include "base/error.h"
#include "base/geometry.h"
#include "base/platform.h"

#include <stdatomic.h>

// The counters order nothing: joining the jobs does that. Were they to, ThreadSanitizer would miss
// a race between two items unless they ran at the same moment.
static size_t count_up(atomic_size_t *counter)
{
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

typedef struct loop {
    const nf_host *host;
    nf_stage stage;
    size_t count;
    size_t jobs;
    nf_item_fn *item;
    void *data;
    nf_error *error; ///< Written by the thread that sets `failed`.
    atomic_size_t jobs_started;
    atomic_size_t taken[NF_MAX_THREADS]; ///< From each stretch of the items. There is one a job.
    atomic_size_t finished;
    atomic_bool failed;
    atomic_bool in_callback;
} loop;

const nf_host *nf_host_or_default(const nf_host *host)
{
    static const nf_host default_host = {0};
    return host ? host : &default_host;
}

int nf_host_threads(const nf_host *host)
{
    int threads = host && host->threads > 0 ? host->threads : nf_system_cores();
    return threads < NF_MAX_THREADS ? threads : NF_MAX_THREADS;
}

bool nf_host_continues(const nf_host *host, nf_error *error)
{
    if (host->cancelled && host->cancelled(host->user))
        return NF_FAIL(error, NF_ERROR_CANCELLED, "cancelled");
    return true;
}

static void report_progress(const nf_host *host, nf_stage stage, double share)
{
    if (host->progress && stage.to > stage.from)
        host->progress(host->user,
                       share < 1 ? stage.from + (stage.to - stage.from) * share : stage.to);
}

/// Calls the host's callbacks, unless another thread is in them.
static bool consult_host(loop *work, nf_error *error)
{
    if ((!work->host->progress && !work->host->cancelled) ||
        atomic_exchange(&work->in_callback, true))
        return true;
    report_progress(work->host, work->stage,
                    (double)atomic_load(&work->finished) / (double)work->count);
    bool continues = nf_host_continues(work->host, error);
    atomic_store(&work->in_callback, false);
    return continues;
}

static size_t stretch_start(const loop *work, size_t stretch)
{
    return stretch * (work->count / work->jobs) + nf_min_size(stretch, work->count % work->jobs);
}

/// Does what is left of one stretch of the items.
static void run_stretch(loop *work, size_t stretch, nf_arena *scratch)
{
    size_t first = stretch_start(work, stretch), end = stretch_start(work, stretch + 1);
    while (!atomic_load(&work->failed)) {
        size_t index = first + count_up(&work->taken[stretch]);
        if (index >= end)
            break;
        scratch->top = (nf_arena_mark){0};
        if (consult_host(work, scratch->error) && work->item(work->data, index, scratch))
            count_up(&work->finished);
        else if (!atomic_exchange(&work->failed, true) && work->error)
            *work->error = *scratch->error;
    }
}

/// Each job starts on a stretch of its own, so that threads write far apart and do not each fault
/// in and clear the same fresh huge page. It then helps with the others, so any one job could do
/// the whole loop.
static void run_job(void *data, int job)
{
    (void)job;
    loop *work = data;
    nf_error error;
    nf_arena scratch = {.allocator = work->host->allocator, .error = &error};
    size_t own = count_up(&work->jobs_started);
    for (size_t i = 0; i < work->jobs; i++)
        run_stretch(work, (own + i) % work->jobs, &scratch);
    nf_arena_clear(&scratch);
}

bool nf_parallel_for(const nf_host *host, nf_stage stage, size_t count, nf_item_fn *item,
                     void *data, nf_error *error)
{
    loop work = {
        .host = host, .stage = stage, .count = count, .item = item, .data = data, .error = error};
    work.jobs = count > 1 ? nf_min_size((size_t)nf_host_threads(host), count) : 1;
    int jobs = (int)work.jobs;
    if (jobs > 1 && host->scheduler.parallel_for)
        host->scheduler.parallel_for(host->scheduler.user, run_job, &work, jobs);
    else
        nf_system_run_jobs(run_job, &work, jobs);

    if (atomic_load(&work.failed))
        return false;
    report_progress(host, stage, 1);
    return true;
}

enum { TRIALS = 8 };

typedef struct trials {
    size_t count;
    nf_item_fn *item;
    void *data;
    double seconds[TRIALS];
} trials;

static bool run_trial(void *data, size_t index, nf_arena *scratch)
{
    trials *work = data;
    // Steps of the golden ratio never fall in with the rows of a grid.
    double place = fmod(0.1 + (double)index * 0.6180339887, 1), start = nf_system_seconds();
    bool done = work->item(work->data, (size_t)(place * (double)work->count), scratch);
    work->seconds[index] = nf_system_seconds() - start;
    return done;
}

double nf_parallel_estimate(const nf_host *host, size_t count, nf_item_fn *item, void *data)
{
    trials work = {.count = count, .item = item, .data = data};
    size_t tried = nf_min_size(TRIALS, nf_groups(count, 16));
    if (!nf_parallel_for(host, NF_UNREPORTED, tried, run_trial, &work, NULL))
        return 0;
    double sum = 0;
    for (size_t i = 0; i < tried; i++)
        sum += work.seconds[i];
    return sum / (double)tried * (double)nf_groups(count, (size_t)nf_host_threads(host));
}
