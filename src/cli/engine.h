// bake --for: an engine's preset, and the steps that import the result.
#ifndef NF_CLI_ENGINE_H
#define NF_CLI_ENGINE_H

#include "job.h"

#include <jansson.h>

extern const option engine_options[];

/// The reader for --source-up.
bool read_up(request *asked, argument given);

/// Whether OUT waits for the engine's extension, which depends on the field.
bool engine_names_output(const request *asked);

/// Fills in what the command line left to the preset. `output` holds OUT if that gains an
/// extension. Says what is wrong, if anything.
bool engine_apply(request *asked, nf_field *field, char output[PATH_BYTES]);

/// Both do nothing without --for. The report's members are a new object.
void engine_print_steps(const job *work, const nf_bake_report *baked);
json_t *engine_report(const job *work, const nf_bake_report *baked);

#endif
