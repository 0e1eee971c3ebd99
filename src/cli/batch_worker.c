#include "batch_worker.h"

#include "process.h"
#include "report.h"
#include "system.h"

#include <stdatomic.h>
#include <string.h>

#define LISTEN_SECONDS 0.005

/// The outermost parallel loop, which threads can join at any time.
static struct {
    nf_job_fn *task;
    void *data;
    int count;
    atomic_int next;
    atomic_bool is_running;
    helper *helpers[NF_MAX_THREADS];
    atomic_int helper_count;
} loop;

static atomic_flag is_listening = ATOMIC_FLAG_INIT; ///< Guards the next two.
static int allowed_threads;
static double next_listen;
static atomic_bool is_dismissed;

static void run_jobs(void)
{
    for (int index; (index = atomic_fetch_add(&loop.next, 1)) < loop.count;)
        loop.task(loop.data, index);
}

static void start_helpers(void)
{
    int count = atomic_load(&loop.helper_count);
    while (count + 1 < allowed_threads && count + 1 < loop.count &&
           atomic_load(&loop.next) < loop.count && (loop.helpers[count] = helper_start(run_jobs)))
        atomic_store(&loop.helper_count, ++count);
}

/// While there is an input in hand, an order can only change the threads.
static bool heed_orders(void *user)
{
    (void)user;
    if (!atomic_flag_test_and_set(&is_listening)) {
        double now = nf_system_seconds();
        for (order next; now >= next_listen && !atomic_load(&is_dismissed) && parent_has_sent();) {
            if (parent_receive(&next, sizeof next))
                allowed_threads = next.threads;
            else
                atomic_store(&is_dismissed, true);
        }
        if (now >= next_listen)
            next_listen = now + LISTEN_SECONDS;
        if (atomic_load(&loop.is_running))
            start_helpers();
        atomic_flag_clear(&is_listening);
    }
    return atomic_load(&is_dismissed) || system_interrupted();
}

static void run_loop(void *user, nf_job_fn *task, void *data, int count)
{
    if (atomic_load(&loop.is_running)) { // The outer loop has the threads.
        for (int i = 0; i < count; i++)
            task(data, i);
        return;
    }
    loop.task = task;
    loop.data = data;
    loop.count = count;
    atomic_store(&loop.next, 0);
    atomic_store(&loop.helper_count, 0);
    atomic_store(&loop.is_running, true);
    heed_orders(user);
    run_jobs();
    // A helper that starts more does so before it ends, so none is missed.
    for (int i = 0; i < atomic_load(&loop.helper_count); i++)
        helper_join(loop.helpers[i]);
    atomic_store(&loop.is_running, false);
}

void worker_adapt_host(nf_host *host)
{
    host->scheduler.parallel_for = run_loop;
    host->cancelled = heed_orders;
}

static nf_folder_cache *folders;
static nf_receipt *receipt; ///< For the input in hand.

static void note_file(void *user, const char *path)
{
    (void)user;
    nf_receipt_note(receipt, path);
}

void worker_adapt_load(nf_load_options *options)
{
    worker_adapt_host(&options->host);
    options->on_search = note_file;
    options->folders = folders;
}

/// Standard error holds no part of a line, so the two streams keep their order.
static void end_text(const char *text)
{
    fputs(text ? text : "", stdout);
    putchar('\0');
}

static uint64_t count_card_jobs(const request *asked)
{
    return asked->device ? nf_device_describe(asked->device).jobs : 0;
}

static void send_report(const job *work, json_t *details, bool used_card)
{
    json_t *device =
        used_card ? json_sprintf("opencl:%d", nf_device_describe(work->asked->device).info.index)
                  : NULL;
    json_t *report =
        report_merge(details, json_pack("{s:o*, s:{s:f, s:f, s:f}}", "device", device, "seconds",
                                        "load", work->seconds.load, "compute",
                                        work->seconds.compute, "write", work->seconds.write));
    json_dumpf(report, stdout, JSON_COMPACT);
    json_decref(report);
}

/// Returns the receipt's text, or NULL after saying why not.
static const char *make(const batch_task *task, job *work, request *settled, json_t **details)
{
    nf_error error;
    const char *text = NULL;
    if (nf_receipt_check(receipt, settled->output, &error)) {
        if (task->make(work, settled, details) != STATUS_DONE)
            return NULL;
        text = nf_receipt_finish(receipt, settled->output, &error);
    }
    if (!text)
        complain_of(&error);
    return text;
}

static void answer(const request *asked, const batch_task *task, const char *input)
{
    const char *flat = strchr(input, '\0') + 1, *solid = strchr(flat, '\0') + 1;
    request settled = *asked;
    settled.input = input;
    settled.output = solid;
    uint64_t card_jobs = count_card_jobs(asked);
    nf_error error;
    receipt = nf_receipt_create(input, NULL, &error);
    job work = {.asked = &settled, .dimension = task->dimension, .on_file = note_file};
    exit_status status = receipt ? job_load(&work) : complain_of(&error);
    end_text(NULL);
    fflush(stdout);

    json_t *details = NULL;
    const char *text = NULL;
    if (status == STATUS_DONE) {
        settled.output = nf_field_dimension(work.field) == 2 ? flat : solid;
        text = make(task, &work, &settled, &details);
    }
    end_text(NULL);
    end_text(text);
    if (text && asked->json)
        send_report(&work, details, count_card_jobs(asked) > card_jobs);
    else
        json_decref(details);
    end_text(NULL);
    fflush(stdout);
    job_free(&work);
    nf_receipt_free(receipt);
}

exit_status serve_batch(const request *asked, const batch_task *task)
{
    parent_follow();
    folders = nf_folder_cache_create(NULL, NULL); // Without one, loads are only slower.
    char paths[3 * PATH_BYTES];
    for (order next; !atomic_load(&is_dismissed) && parent_receive(&next, sizeof next);) {
        if (next.size > sizeof paths - 3 || !parent_receive(paths, next.size))
            break;
        memset(paths + next.size, 0, 3);
        allowed_threads = next.threads;
        if (next.size > 0)
            answer(asked, task, paths);
    }
    nf_folder_cache_free(folders);
    return STATUS_DONE;
}
