#include "manual.h"

#include "help.h"

#include <ctype.h>
#include <string.h>

/// Escapes what roff would take as markup, or typeset so that it could not be pasted into a shell.
static void print_roff(const char *text)
{
    static const char special[] = "\\-'`^~\"";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq"};
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*at);
    }
}

/// Prints `text` in a font: 'B' for bold or 'I' for italic.
static void print_styled(const char *before, char font, const char *text)
{
    printf("%s\\f%c", before, font);
    print_roff(text);
    fputs("\\fR", stdout);
}

static void print_options(const option *rows)
{
    for (const option *row = rows; row->name; row++) {
        puts(".TP");
        if (row->alias)
            print_styled("", 'B', row->alias);
        print_styled(row->alias ? ", " : "", 'B', row->name);
        if (row->value)
            print_styled(" ", 'I', row->value);
        putchar('\n');
        print_roff(row->help);
        putchar('\n');
    }
}

static void print_command(const command *chosen)
{
    fputs(".SH NEARFIELD ", stdout);
    for (const char *letter = chosen->name; *letter; letter++)
        putchar(toupper(*letter));
    putchar('\n');
    print_roff(chosen->description);
    for (const option_group *group = chosen->groups; group->title; group++) {
        printf(".SS %s\n", group->title);
        print_options(group->options);
    }
    puts(".SS Examples\n.nf");
    print_roff(chosen->examples);
    puts(".fi");
}

void print_manual(void)
{
    puts(".TH NEARFIELD 1 \"\" \"Nearfield " NF_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\nnearfield \\- " PROGRAM_PURPOSE "\n.SH SYNOPSIS");
    for (const command *const *each = all_commands; *each; each++) {
        print_styled(".TP\n\\fBnearfield\\fR ", 'B', (*each)->name);
        putchar(' ');
        print_roff((*each)->usage);
        puts(" [OPTIONS]");
        print_roff((*each)->summary);
        putchar('\n');
    }
    puts(".SH OPTIONS");
    print_options(program_options);
    for (const command *const *each = all_commands; *each; each++)
        print_command(*each);
    puts(".SH EXIT STATUS\n" EXIT_STATUSES);
}
