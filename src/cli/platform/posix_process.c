// process.h on Linux and macOS.
#define _GNU_SOURCE      // NOLINT: realpath
#define _DARWIN_C_SOURCE // NOLINT: MSG_DONTWAIT
#include "../process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
extern char **environ;
#elif defined(__linux__)
#include <sys/prctl.h>
#endif

enum { STACK_BYTES = 8 << 20 };

struct process {
    pid_t id;
    int socket; ///< Unlike a pipe, it can be written to without the risk of a signal.
};

static bool find_program(char path[PATH_BYTES])
{
#ifdef __APPLE__
    return _NSGetExecutablePath(path, &(uint32_t){PATH_BYTES}) == 0;
#else
    return realpath("/proc/self/exe", path) != NULL;
#endif
}

/// Returns an errno, or 0.
static int spawn(char *const *words, int socket, pid_t *id)
{
    char program[PATH_BYTES];
    size_t count = 0;
    while (words[count])
        count++;
    char **line = find_program(program) ? calloc(count + 2, sizeof *line) : NULL;
    if (!line)
        return errno;
    line[0] = program;
    memcpy(line + 1, words, count * sizeof *words);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_adddup2(&streams, socket, stream);
    int fault = posix_spawn(id, program, &streams, NULL, line, environ);
    posix_spawn_file_actions_destroy(&streams);
    free(line);
    return fault;
}

process *process_start(char *const *words)
{
    process *child = calloc(1, sizeof *child);
    int ends[2];
    if (!child || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        free(child);
        return NULL;
    }
    for (int i = 0; i < 2; i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    child->socket = ends[0];
    int fault = spawn(words, ends[1], &child->id);
    close(ends[1]);
    if (!fault)
        return child;
    close(ends[0]);
    free(child);
    errno = fault;
    return NULL;
}

void process_send(process *child, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(child->socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return;
        done += count > 0 ? (size_t)count : 0;
    }
}

void process_hang_up(process *child)
{
    shutdown(child->socket, SHUT_WR);
}

void process_await(process *const *children, int count, int milliseconds)
{
    struct pollfd watched[NF_MAX_THREADS];
    nfds_t used = 0;
    for (int i = 0; i < count; i++)
        if (children[i])
            watched[used++] = (struct pollfd){.fd = children[i]->socket, .events = POLLIN};
    poll(watched, used, milliseconds);
}

int process_read(process *child, char *data, int capacity)
{
    ssize_t count = recv(child->socket, data, (size_t)capacity, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    return count > 0 ? (int)count : PROCESS_ENDED;
}

void process_kill(process *child)
{
    kill(child->id, SIGKILL);
}

phrase process_finish(process *child)
{
    int status = 0;
    close(child->socket);
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR) {
    }
    free(child);
    phrase ending;
    if (WIFSIGNALED(status))
        snprintf(ending.text, sizeof ending.text, "%s", strsignal(WTERMSIG(status)));
    else
        snprintf(ending.text, sizeof ending.text, "exit status %d", WEXITSTATUS(status));
    return ending;
}

void parent_follow(void)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
}

bool parent_has_sent(void)
{
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

bool parent_receive(void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(STDIN_FILENO, (char *)data + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

struct helper {
    pthread_t handle;
    void (*task)(void);
};

static void *run_task(void *thread)
{
    ((helper *)thread)->task();
    return NULL;
}

helper *helper_start(void (*task)(void))
{
    helper *thread = malloc(sizeof *thread);
    pthread_attr_t attributes;
    if (!thread || pthread_attr_init(&attributes) != 0) {
        free(thread);
        return NULL;
    }
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    thread->task = task;
    bool runs = pthread_create(&thread->handle, &attributes, run_task, thread) == 0;
    pthread_attr_destroy(&attributes);
    if (runs)
        return thread;
    free(thread);
    return NULL;
}

void helper_join(helper *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}
