// The man page, printed from the tables of commands and options.
#ifndef NF_CLI_MANUAL_H
#define NF_CLI_MANUAL_H

/// Prints the help of every command as a man page.
void print_manual(void);

#endif
