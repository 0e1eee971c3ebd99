#include "watch.h"

#include <nearfield/system.h>

#define POLL_SECONDS 0.05

typedef struct watch {
    nf_poll_fn *poll; ///< NULL on the library's own threads.
    double due, fraction;
    bool stopped;
} watch;

static _Thread_local watch current;

void nf_python_watch(nf_poll_fn *poll)
{
    current = (watch){.poll = poll, .due = nf_system_seconds() + POLL_SECONDS};
}

static void note_progress(void *user, double fraction)
{
    (void)user;
    current.fraction = fraction;
}

static bool is_cancelled(void *user)
{
    (void)user;
    if (current.poll && !current.stopped && nf_system_seconds() >= current.due) {
        watch before = current; // Python may make calls of its own.
        before.stopped = before.poll(before.fraction);
        before.due = nf_system_seconds() + POLL_SECONDS;
        current = before;
    }
    return current.stopped;
}

nf_host nf_python_host(void)
{
    return (nf_host){.progress = note_progress, .cancelled = is_cancelled};
}
