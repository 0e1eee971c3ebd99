// From the words of a command line to a request.
#ifndef NF_CLI_ARGUMENTS_H
#define NF_CLI_ARGUMENTS_H

#include "command.h"

/// Reads the words that follow the command's name, up to a NULL or to --help.
/// On failure it has said why on standard error.
/// Free `inputs` afterwards, even on failure.
bool parse_arguments(const command *chosen, char *const *words, request *asked);

/// The option that `word` names, with or without "=VALUE" after it, or NULL.
const option *find_option(const command *chosen, const char *word);

/// Whether `row` is one of a table's own.
bool is_among(const option *row, const option *table);

#endif
