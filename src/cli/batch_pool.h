// Sharing a batch's stale items among worker processes.
#ifndef NF_CLI_BATCH_POOL_H
#define NF_CLI_BATCH_POOL_H

#include "command.h"

#include <jansson.h>

/// What became of an item. It lasts only for the call that is given it.
typedef struct outcome {
    char *said;          ///< The worker's messages.
    const char *receipt; ///< NULL if it failed.
    json_t *details;     ///< For --json.
    const char *mishap;  ///< Why it failed, if the worker could not say. Else NULL.
} outcome;

typedef struct pool_plan {
    const nf_batch_info *info;
    char *const *words; ///< The workers' command line.
    double load_seconds;
    const nf_host *host; ///< Gives the threads to share, shows progress, and cancels.
    void (*finished)(void *user, size_t index, outcome result);
    void *user;
} pool_plan;

/// Returns false if it was cancelled or, after saying why, if it could not go on.
bool pool_run(const pool_plan *plan);

#endif
