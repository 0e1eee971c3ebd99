#include "help.h"

#include <string.h>

/// Where an option's description starts.
enum { HELP_COLUMN = 26 };

const option program_options[] = {
    {.name = "--version", .help = "Print the version"},
    {.name = "--manual", .help = "Print the man page"},
    {.name = "--completions", .value = "bash|zsh|fish", .help = "Print a shell's completions"},
    {0},
};

void print_overview(FILE *stream)
{
    fputs("Nearfield " PROGRAM_PURPOSE ".\n\nUsage: nearfield COMMAND INPUT [OPTIONS]\n"
          "       nearfield COMMAND --help\n",
          stream);
    for (const option *row = program_options; row->name; row++)
        fprintf(stream, "       nearfield %s%s%s\n", row->name, row->value ? " " : "",
                row->value ? row->value : "");
    fputs("\nCommands:\n", stream);
    for (const command *const *each = all_commands; *each; each++)
        fprintf(stream, "  %-8s %s\n", (*each)->name, (*each)->summary);
    fputs("\nExamples:\n", stream);
    for (const command *const *each = all_commands; *each; each++)
        fprintf(stream, "%.*s\n", (int)strcspn((*each)->examples, "\n"), (*each)->examples);
    fputs("\nExit status: " EXIT_STATUSES "\n", stream);
}

static void print_option(const option *row)
{
    int column = printf("  ");
    if (row->alias)
        column += printf("%s, ", row->alias);
    column += printf("%s", row->name);
    if (row->value)
        column += printf(" %s", row->value);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    for (const char *line = row->help; *line; column = 0) {
        int length = (int)strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] == '\n');
    }
}

void print_help(const command *chosen)
{
    printf("Usage: nearfield %s %s [OPTIONS]\n\n%s", chosen->name, chosen->usage,
           chosen->description);
    for (const option_group *group = chosen->groups; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const option *row = group->options; row->name; row++)
            print_option(row);
    }
    printf("\nExamples:\n%s", chosen->examples);
}
