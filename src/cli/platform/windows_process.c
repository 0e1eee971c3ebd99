// process.h on Windows.
#include "../process.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { PIPE_BYTES = 1 << 16, LINE_UNITS = 1 << 15 };

/// Windows cannot wait on several anonymous pipes, so each has a thread that reads a block, raises
/// `news`, and waits until the block is taken.
struct process {
    HANDLE handle, input, output, reader, taken;
    atomic_int size; ///< Of the block: 0 while there is none, or PROCESS_ENDED.
    int used;
    char block[4096];
};

static HANDLE news;
static HANDLE family; ///< Closes as we end, and so ends every worker.

static DWORD WINAPI read_blocks(void *data)
{
    process *child = data;
    for (DWORD count; ReadFile(child->output, child->block, sizeof child->block, &count, NULL);) {
        if (count == 0)
            continue;
        atomic_store(&child->size, (int)count);
        SetEvent(news);
        WaitForSingleObject(child->taken, INFINITE);
    }
    atomic_store(&child->size, PROCESS_ENDED);
    SetEvent(news);
    return 0;
}

/// As CommandLineToArgvW reads it: backslashes count double before a quote.
static char *add_quoted(char *end, const char *word)
{
    *end++ = ' ';
    *end++ = '"';
    for (size_t slashes = 0;; word++) {
        if (*word == '"' || !*word) {
            slashes += *word == '"';
            memset(end, '\\', slashes);
            end += slashes;
        }
        if (!*word)
            break;
        slashes = *word == '\\' ? slashes + 1 : 0;
        *end++ = *word;
    }
    *end++ = '"';
    *end = '\0';
    return end;
}

static bool join_words(char *const *words, wchar_t wide[LINE_UNITS])
{
    size_t size = sizeof "nearfield";
    for (char *const *word = words; *word; word++)
        size += 2 * strlen(*word) + 3;
    char *line = malloc(size);
    if (!line)
        return false;
    char *end = strchr(strcpy(line, "nearfield"), '\0');
    for (; *words; words++)
        end = add_quoted(end, *words);
    bool fits = MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, LINE_UNITS);
    free(line);
    return fits;
}

static bool spawn(char *const *words, HANDLE input, HANDLE output, process *child)
{
    static wchar_t program[LINE_UNITS], line[LINE_UNITS];
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = output,
                          .hStdError = output};
    PROCESS_INFORMATION started;
    if (!GetModuleFileNameW(NULL, program, LINE_UNITS) || !join_words(words, line) ||
        !SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) ||
        !CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &started))
        return false;
    CloseHandle(started.hThread);
    child->handle = started.hProcess;
    AssignProcessToJobObject(family, child->handle);
    return true;
}

static void close_all(const HANDLE *handles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (handles[i])
            CloseHandle(handles[i]);
}

static void discard(process *child)
{
    close_all((HANDLE[]){child->handle, child->input, child->output, child->reader, child->taken},
              5);
    free(child);
}

process *process_start(char *const *words)
{
    if (!news) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                           JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
        news = CreateEventW(NULL, FALSE, FALSE, NULL);
        family = CreateJobObjectW(NULL, NULL);
        SetInformationJobObject(family, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    }
    process *child = calloc(1, sizeof *child);
    if (!child)
        return NULL;
    HANDLE ends[2] = {NULL, NULL};
    child->taken = CreateEventW(NULL, FALSE, FALSE, NULL);
    bool runs = news && child->taken && CreatePipe(&ends[0], &child->input, NULL, PIPE_BYTES) &&
                CreatePipe(&child->output, &ends[1], NULL, PIPE_BYTES) &&
                spawn(words, ends[0], ends[1], child);
    close_all(ends, 2);
    if (runs && (child->reader = CreateThread(NULL, 0, read_blocks, child, 0, NULL)))
        return child;
    discard(child); // With its input closed, a worker ends.
    errno = EAGAIN;
    return NULL;
}

void process_send(process *child, const void *data, size_t size)
{
    if (child->input)
        WriteFile(child->input, data, (DWORD)size, &(DWORD){0}, NULL);
}

void process_hang_up(process *child)
{
    close_all(&child->input, 1);
    child->input = NULL;
}

void process_await(process *const *children, int count, int milliseconds)
{
    for (int i = 0; i < count; i++)
        if (children[i] && atomic_load(&children[i]->size) != 0)
            return;
    WaitForSingleObject(news, (DWORD)milliseconds);
}

int process_read(process *child, char *data, int capacity)
{
    int size = atomic_load(&child->size);
    if (size <= 0)
        return size;
    int count = size - child->used < capacity ? size - child->used : capacity;
    memcpy(data, child->block + child->used, (size_t)count);
    child->used += count;
    if (child->used == size) {
        child->used = 0;
        atomic_store(&child->size, 0);
        SetEvent(child->taken);
    }
    return count;
}

void process_kill(process *child)
{
    TerminateProcess(child->handle, 1);
}

phrase process_finish(process *child)
{
    process_hang_up(child);
    char unread[sizeof child->block];
    while (process_read(child, unread, sizeof unread) != PROCESS_ENDED)
        process_await(&child, 1, 100);
    WaitForSingleObject(child->reader, INFINITE);
    WaitForSingleObject(child->handle, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(child->handle, &status);
    discard(child);
    phrase ending;
    snprintf(ending.text, sizeof ending.text, "exit status 0x%lX", status);
    return ending;
}

void parent_follow(void)
{
    // The parent's job object sees to that. But a crash must not wait for a click on a message.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

bool parent_has_sent(void)
{
    DWORD waiting;
    return !PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), NULL, 0, NULL, &waiting, NULL) ||
           waiting > 0;
}

bool parent_receive(void *data, size_t size)
{
    DWORD count;
    for (size_t done = 0; done < size; done += count)
        if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), (char *)data + done, (DWORD)(size - done),
                      &count, NULL) ||
            count == 0)
            return false;
    return true;
}

struct helper {
    HANDLE handle;
    void (*task)(void);
};

static DWORD WINAPI run_task(void *thread)
{
    ((helper *)thread)->task();
    return 0;
}

helper *helper_start(void (*task)(void))
{
    helper *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    thread->task = task;
    thread->handle = CreateThread(NULL, 0, run_task, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void helper_join(helper *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}
