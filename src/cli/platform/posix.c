#include "../system.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char **system_start(char **words)
{
    // A write past the file size limit then fails like any other, where it would end the process.
    signal(SIGXFSZ, SIG_IGN);
    return words;
}

bool system_has_terminal(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

static atomic_int noted_signal;

static void note_signal(int number)
{
    atomic_store(&noted_signal, number);
}

static void handle_interrupts(void (*handler)(int))
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        struct sigaction present;
        if (sigaction(interrupts[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaction(interrupts[i], &action, NULL);
    }
}

void system_hold_interrupts(void)
{
    handle_interrupts(note_signal);
}

bool system_interrupted(void)
{
    return atomic_load(&noted_signal) != 0;
}

void system_release_interrupts(void)
{
    handle_interrupts(SIG_DFL);
    // An exit status would not do: a shell stops its loop only if the signal itself ended us.
    if (system_interrupted())
        raise(atomic_load(&noted_signal));
}
