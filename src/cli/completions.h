// nearfield --completions: scripts for bash, zsh and fish.
#ifndef NF_CLI_COMPLETIONS_H
#define NF_CLI_COMPLETIONS_H

#include <stdbool.h>

/// Prints the script that completes commands, options and their choices in `shell`, which may be
/// NULL. Returns false after saying what was wrong.
bool print_completions(const char *shell);

#endif
