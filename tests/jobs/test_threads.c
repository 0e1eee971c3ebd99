// Each job runs on several threads at once, on one field, font or mesh file that has not been used
// before, and each run has threads of its own. `bash .ci/run threads` does so under
// ThreadSanitizer.
#include "../core/support.h"
#include "base/platform.h"
#include "folder.h"
#include "jobs.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

/// The side is large enough for the loops within a job to have several items.
enum { SIDE = 40, CALLERS = 2 };

static char folder[] = "files-XXXXXX";
static int cases_run;

typedef struct caller {
    const job *chosen;
    trial run;
    char folder[64];
    bool done;
} caller;

/// These are not atomic, since the host's callbacks are promised never to run two at once.
static bool count_poll(void *calls)
{
    ++*(int *)calls;
    return false;
}

static void count_report(void *calls, double fraction)
{
    (void)fraction;
    ++*(int *)calls;
}

/// A loop's first thread could do all of a tiny job before the others start. This lets them in.
static void *allocate_and_yield(void *user, size_t size, size_t alignment)
{
    (void)user;
    sched_yield();
    return nf_system_allocate(size, alignment);
}

static void release(void *user, void *memory)
{
    (void)user;
    nf_system_release(memory);
}

static void *run_job(void *data)
{
    caller *self = data;
    self->done = self->chosen->run(&self->run);
    return NULL;
}

/// The first has callbacks. They put a loop's items in an order, which could hide a race, so the
/// others have none. The last runs afterwards, on one thread.
static nf_host host_of(int number, int *calls)
{
    if (number == CALLERS)
        return (nf_host){.threads = 1};
    return (nf_host){.threads = 3,
                     .allocator = {allocate_and_yield, release, NULL},
                     .progress = number == 0 ? count_report : NULL,
                     .cancelled = number == 0 ? count_poll : NULL,
                     .user = calls};
}

static void run_case(const job *chosen, const char *name, const char *variant, const char *title)
{
    subject input = open_subject(name);
    int calls = 0;
    caller callers[CALLERS + 1], *alone = &callers[CALLERS];
    pthread_t threads[CALLERS];
    for (int i = 0; i <= CALLERS; i++) {
        callers[i] =
            (caller){chosen, .run = {&input, variant, callers[i].folder, SIDE, host_of(i, &calls)}};
        snprintf(callers[i].folder, sizeof callers[i].folder, "%s/%d", folder, i);
        empty_folder(callers[i].folder);
    }
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_job, &callers[i]), 0);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(threads[i], NULL);
    run_job(alone);
    close_subject(&input);

    for (const caller *each = callers; each <= alone; each++) {
        if (!each->done)
            fail_msg("%s: %s", title, each->run.error.message);
        if (each->run.hash != alone->run.hash)
            fail_msg("%s: the result differs", title);
        if (!chosen->keeps_progress &&
            take_snapshot(each->folder).contents != take_snapshot(alone->folder).contents)
            fail_msg("%s: the files differ", title);
    }
    cases_run++;
}

static void jobs_may_share_their_input(void **state)
{
    (void)state;
    for_each_case(run_case);
    assert_true(cases_run > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(jobs_may_share_their_input)};
    if (!mkdtemp(folder))
        return 1;
    int failures = RUN_TESTS(tests);
    delete_folder(folder);
    return failures;
}
