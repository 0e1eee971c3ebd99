// The process that makes a batch's outputs, one after another, so that start-up is paid once and a
// crash costs one input.
//
// It reads orders. To each that names an input it answers with four texts, each ending in a NUL:
// what it said while loading, what it said after that, the receipt, and a report in JSON. After a
// failure the last two are empty.
#ifndef NF_CLI_BATCH_WORKER_H
#define NF_CLI_BATCH_WORKER_H

#include "batch.h"

/// Goes before the command's name.
#define WORKER_WORD "--worker"

enum { ANSWER_TEXTS = 4 };

typedef struct order {
    int threads; ///< How many the worker may use from now on.
    /// The bytes that follow: an input and its two outputs, each ending in a NUL. Or 0.
    unsigned size;
} order;

exit_status serve_batch(const request *asked, const batch_task *task);

/// Makes a host use as many threads as the orders allow, even if they change while a loop runs.
void worker_adapt_host(nf_host *host);

/// The same for a load, whose search for files is noted too.
void worker_adapt_load(nf_load_options *options);

#endif
