// Help, printed from the tables of commands and options.
#ifndef NF_CLI_HELP_H
#define NF_CLI_HELP_H

#include "command.h"

#include <stdio.h>

#define PROGRAM_PURPOSE "makes and reads signed distance fields"
#define EXIT_STATUSES "0 done, 1 bad input or a failed write, 2 bad usage."

/// Those that stand in place of a command.
extern const option program_options[];

void print_overview(FILE *stream);

/// On standard output.
void print_help(const command *chosen);

#endif
