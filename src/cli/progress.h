// A progress bar on standard error.
#ifndef NF_CLI_PROGRESS_H
#define NF_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct progress_bar {
    const char *label;
    double started, next_draw; ///< By nf_system_seconds.
    bool drawn;
} progress_bar;

/// Draws nothing yet: a job that is over in an instant never shows a bar.
progress_bar progress_start(const char *label);

/// An nf_host's `progress`, whose `user` is the bar.
void progress_update(void *user, double fraction);

void progress_erase(progress_bar *bar);

#endif
