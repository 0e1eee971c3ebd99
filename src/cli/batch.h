// Many inputs to a folder, for any command that makes a file of each.
#ifndef NF_CLI_BATCH_H
#define NF_CLI_BATCH_H

#include "job.h"

#include <jansson.h>

/// What a command brings to a batch.
typedef struct batch_task {
    const command *command;
    const char *extensions[2]; ///< For 2D and 3D fields.
    int dimension;             ///< As in a job.
    /// Writes the output of a job that has loaded. `settled` is its request, and may be changed.
    /// For --json, sets `details` to a new reference.
    exit_status (*make)(job *work, request *settled, json_t **details);
} batch_task;

extern const option batch_options[];

/// Whether OUT is a folder. There must be an input and an output.
bool is_batch(const request *asked);

/// For a command that is no batch: whether OUT may have been meant as a folder, and INPUT, which
/// would have told, is not there. If so, says that.
bool is_missing_input(const request *asked);

/// For a command that is no batch: fails, saying so, if it was given a batch's options.
bool require_no_batch_options(const request *asked);

exit_status run_batch(const request *asked, const batch_task *task);

#endif
