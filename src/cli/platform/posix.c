// system.h on Linux and macOS.
#include "../system.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

extern char **environ;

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

void system_wait(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

/// In a process group of its own, which our Ctrl-C spares, and with none of our streams.
static bool start_apart(const char *program, const char *word)
{
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t streams;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_init(&streams);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    pid_t child;
    char *words[] = {(char *)program, (char *)word, NULL};
    bool started = posix_spawnp(&child, program, &streams, &attributes, words, environ) == 0;
    posix_spawn_file_actions_destroy(&streams);
    posix_spawnattr_destroy(&attributes);
    return started;
}

bool system_open(const char *path)
{
    const char *browser = getenv("BROWSER");
    return (browser && *browser && start_apart(browser, path)) || start_apart(OPENER, path);
}
