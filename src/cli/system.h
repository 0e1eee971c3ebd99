// All that the program asks of the operating system. platform/ has it for each.
#ifndef NF_CLI_SYSTEM_H
#define NF_CLI_SYSTEM_H

#include <nearfield/system.h>

/// Call it first, with main's arguments. Returns them in UTF-8, or NULL without the memory for
/// that. The standard streams then pass bytes unchanged.
char **system_start(char **words);

/// Whether standard error is a terminal that can redraw a line.
bool system_has_terminal(void);

/// From here on Ctrl-C and requests to end are only noted, so that work can clean up after itself.
/// A signal that the parent had us ignore, as nohup does, stays ignored.
void system_hold_interrupts(void);

/// Whether a signal was noted. Safe on any thread.
bool system_interrupted(void);

/// Lets those signals act at once again, and ends the process by the one that was noted, if any.
void system_release_interrupts(void);

void system_wait(int milliseconds);

/// Starts the user's browser on a file, whose path is absolute. No shell reads the path.
bool system_open(const char *path);

#endif
