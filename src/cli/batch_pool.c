// There is a worker for each core, and each has one thread while items wait. The largest inputs go
// first. Once none wait, the cores that fall idle are handed to the items that still run.
#include "batch_pool.h"

#include "batch_worker.h"
#include "process.h"
#include "system.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TICK_MILLISECONDS = 100, READ_BYTES = 1 << 14, MOST_ANSWER_BYTES = 1 << 26 };

/// How long cancelled workers get to remove what they have begun.
#define GRACE_SECONDS 2.0

typedef struct worker {
    const nf_batch_item *item; ///< NULL while it is idle.
    char *answer;
    size_t size;
    double load_seconds;
    int texts; ///< Of the answer, so far.
    int threads;
    bool has_served; ///< It has finished an item before this one.
} worker;

typedef struct pool {
    const pool_plan *plan;
    const nf_batch_item **queue;
    size_t queued, started, finished;
    int cores, count;
    worker workers[NF_MAX_THREADS];
    process *processes[NF_MAX_THREADS]; ///< NULL until it is needed.
} pool;

static int compare_sizes(const void *first, const void *second)
{
    const nf_batch_item *one = *(const nf_batch_item *const *)first;
    const nf_batch_item *other = *(const nf_batch_item *const *)second;
    if (one->bytes != other->bytes)
        return one->bytes > other->bytes ? -1 : 1;
    return (one > other) - (one < other);
}

static bool is_cancelled(const pool *self)
{
    return self->plan->host->cancelled(self->plan->host->user);
}

/// Fails if no process can be started for it.
static bool assign(pool *self, int slot, const nf_batch_item *item)
{
    worker *each = &self->workers[slot];
    if (!self->processes[slot]) {
        each->has_served = false;
        self->processes[slot] = process_start(self->plan->words);
        if (!self->processes[slot])
            return false;
    }
    *each = (worker){
        .item = item, .answer = each->answer, .threads = 1, .has_served = each->has_served};
    struct {
        order head;
        char paths[3 * PATH_BYTES];
    } message;
    int length = snprintf(message.paths, sizeof message.paths, "%.4096s%c%.4096s%c%.4096s",
                          item->input, 0, item->outputs[0], 0, item->outputs[1]);
    message.head = (order){each->threads, (unsigned)length + 1};
    process_send(self->processes[slot], &message, sizeof message.head + message.head.size);
    return true;
}

static void finish(pool *self, worker *each, outcome result)
{
    self->plan->finished(self->plan->user, (size_t)(each->item - self->plan->info->items), result);
    self->finished++;
    each->item = NULL;
    each->has_served = true;
}

/// Joins the answer's first two texts, and returns where the third starts.
static char *join_messages(worker *each)
{
    char *end = strchr(each->answer, '\0');
    if (each->texts == 0)
        return end;
    size_t more = strlen(end + 1);
    memmove(end, end + 1, more + 1);
    return end + more + 2;
}

static void take_answer(pool *self, worker *each)
{
    const char *receipt = join_messages(each), *report = strchr(receipt, '\0') + 1;
    json_t *details = *report ? json_loads(report, 0, NULL) : NULL;
    if (*receipt || !is_cancelled(self))
        finish(self, each, (outcome){each->answer, *receipt ? receipt : NULL, details, NULL});
    each->item = NULL;
    json_decref(details);
}

static void abandon(pool *self, worker *each, const char *mishap)
{
    if (each->size > 0)
        join_messages(each);
    finish(self, each, (outcome){each->size ? each->answer : (char[]){""}, .mishap = mishap});
}

static phrase dismiss(pool *self, int slot)
{
    process_kill(self->processes[slot]);
    phrase ending = process_finish(self->processes[slot]);
    self->processes[slot] = NULL;
    return ending;
}

/// An earlier input may have done the harm, so only a crash in a new process counts.
static void take_crash(pool *self, int slot)
{
    worker *each = &self->workers[slot];
    phrase ending = dismiss(self, slot);
    if (!each->item || is_cancelled(self) || (each->has_served && assign(self, slot, each->item)))
        return;
    char mishap[256];
    snprintf(mishap, sizeof mishap, "the process that was %s it stopped (%s); %s",
             each->texts == 0 ? "loading" : "working on", ending.text,
             "check the file, and that there is memory enough");
    abandon(self, each, mishap);
}

static void listen_to(pool *self, int slot)
{
    worker *each = &self->workers[slot];
    char block[READ_BYTES];
    int count = process_read(self->processes[slot], block, sizeof block);
    if (count == 0 || (count > 0 && !each->item))
        return;
    char *larger = count > 0 && each->size < MOST_ANSWER_BYTES
                       ? realloc(each->answer, each->size + (size_t)count + 1)
                       : NULL;
    if (!larger) {
        take_crash(self, slot);
        return;
    }
    each->answer = larger;
    memcpy(larger + each->size, block, (size_t)count);
    each->size += (size_t)count;
    larger[each->size] = '\0';
    for (int i = 0; i < count; i++)
        each->texts += block[i] == '\0';
    if (each->texts >= ANSWER_TEXTS)
        take_answer(self, each);
}

static void check_time(pool *self, int slot, double elapsed)
{
    worker *each = &self->workers[slot];
    if (!each->item || !self->processes[slot] || each->texts > 0)
        return;
    each->load_seconds += elapsed;
    if (each->load_seconds <= self->plan->load_seconds)
        return;
    dismiss(self, slot);
    char mishap[128];
    snprintf(mishap, sizeof mishap,
             "it had not loaded after %g s; check the file, or raise --load-timeout",
             self->plan->load_seconds);
    abandon(self, each, mishap);
}

/// Returns how many are busy.
static int fill_workers(pool *self)
{
    int busy = 0;
    for (int slot = 0; slot < self->count; slot++) {
        if (!self->workers[slot].item && self->started < self->queued)
            self->started += assign(self, slot, self->queue[self->started]);
        busy += self->workers[slot].item != NULL;
    }
    return busy;
}

static void share_idle_cores(pool *self, int busy)
{
    for (int slot = 0, rank = 0; slot < self->count; slot++) {
        worker *each = &self->workers[slot];
        if (!each->item)
            continue;
        int share = self->cores / busy + (rank++ < self->cores % busy);
        // Few enough orders that they fit in the stream of a worker that has hung.
        if (share > each->threads + each->threads / 8) {
            each->threads = share;
            process_send(self->processes[slot], &(order){.threads = share}, sizeof(order));
        }
    }
}

static bool work_through(pool *self)
{
    const nf_host *host = self->plan->host;
    for (double last = nf_system_seconds(); self->finished < self->queued;) {
        if (is_cancelled(self))
            return false;
        int busy = fill_workers(self);
        if (busy == 0)
            return REFUSE("cannot start a worker process: %s", strerror(errno));
        share_idle_cores(self, busy);
        process_await(self->processes, self->count, TICK_MILLISECONDS);
        // Time for which the whole batch was suspended is not held against an input.
        double now = nf_system_seconds(),
               elapsed = fmin(now - last, 5 * TICK_MILLISECONDS / 1000.0);
        last = now;
        for (int slot = 0; slot < self->count; slot++) {
            if (self->processes[slot])
                listen_to(self, slot);
            check_time(self, slot, elapsed);
        }
        if (host->progress)
            host->progress(host->user, (double)self->finished / (double)self->queued);
    }
    return true;
}

/// One that is loading has written nothing, and may not be listening.
static void stop_workers(pool *self)
{
    for (int slot = 0; slot < self->count; slot++) {
        const worker *each = &self->workers[slot];
        if (self->processes[slot] && each->item && each->texts == 0)
            dismiss(self, slot);
        if (self->processes[slot])
            process_hang_up(self->processes[slot]);
    }
    double deadline = nf_system_seconds() + GRACE_SECONDS;
    for (int slot = 0; slot < self->count; slot++) {
        while (self->processes[slot] && nf_system_seconds() < deadline) {
            process_await(&self->processes[slot], 1, TICK_MILLISECONDS);
            listen_to(self, slot);
        }
        if (self->processes[slot])
            dismiss(self, slot);
        free(self->workers[slot].answer);
    }
}

bool pool_run(const pool_plan *plan)
{
    pool self = {.plan = plan,
                 .queue = calloc(plan->info->count, sizeof(const nf_batch_item *)),
                 .cores = nf_host_threads(plan->host)};
    if (!self.queue)
        return REFUSE("out of memory for %zu inputs", plan->info->count);
    for (size_t i = 0; i < plan->info->count; i++)
        if (plan->info->items[i].state == NF_BATCH_STALE)
            self.queue[self.queued++] = &plan->info->items[i];
    qsort(self.queue, self.queued, sizeof(const nf_batch_item *), compare_sizes);
    self.count = self.queued < (size_t)self.cores ? (int)self.queued : self.cores;
    bool done = work_through(&self);
    stop_workers(&self);
    free(self.queue);
    return done;
}
