// Worker processes and helper threads. platform/ has them for each system.
#ifndef NF_CLI_PROCESS_H
#define NF_CLI_PROCESS_H

#include "text.h"

/// Another run of this program. Its standard output and error reach us as one stream.
typedef struct process process;

/// `words` follow the program's name, and end with NULL. Returns NULL, with errno set, on failure.
process *process_start(char *const *words);

/// Writes to its standard input. Does nothing if it has ended.
void process_send(process *child, const void *data, size_t size);

/// Ends its standard input.
void process_hang_up(process *child);

/// Waits until one may have something to read, for no longer than this. Any may be NULL.
void process_await(process *const *children, int count, int milliseconds);

enum { PROCESS_ENDED = -1 };

/// Never waits. Returns how many bytes there were, or PROCESS_ENDED.
int process_read(process *child, char *data, int capacity);

void process_kill(process *child);

/// Waits for it to end, frees it, and says how it ended: "Segmentation fault".
phrase process_finish(process *child);

/// In a worker: end if the parent does, where the system can see to that.
void parent_follow(void);

/// Whether parent_receive would not wait.
bool parent_has_sent(void);

/// Reads all `size` bytes from standard input, or fails at its end.
bool parent_receive(void *data, size_t size);

typedef struct helper helper;

/// Runs `task` on a new thread. Returns NULL on failure.
helper *helper_start(void (*task)(void));

/// Waits for it to end, and frees it.
void helper_join(helper *thread);

#endif
