#include "completions.h"

#include "help.h"
#include "text.h"

#include <ctype.h>
#include <string.h>

/// The fixed words among an option's values, with spaces between: "full" of "R|full". An option
/// without any completes the names of files.
typedef struct choices {
    char words[256];
} choices;

static choices choices_of(const option *row)
{
    choices found = {""};
    size_t used = 0;
    for (const char *word = row->value; word && *word;) {
        size_t length = strcspn(word, "|");
        bool is_fixed = strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-") == length;
        if (is_fixed && used + length + 1 < sizeof found.words)
            used += (size_t)snprintf(found.words + used, sizeof found.words - used, "%s%.*s",
                                     used ? " " : "", (int)length, word);
        word += length + (word[length] == '|');
    }
    return found;
}

typedef void option_fn(const command *owner, const option *row);

/// With no `owner`, those of the program itself.
static void each_option(const command *owner, option_fn *visit)
{
    const option_group own[] = {{"", program_options}, {0}};
    for (const option_group *group = owner ? owner->groups : own; group->title; group++)
        for (const option *row = group->options; row->name; row++)
            visit(owner, row);
}

/// Prints the first sentence of `help`, for use between single quotes. A backslash goes before
/// each of the `special` characters.
static void print_brief(const char *help, const char *special)
{
    for (const char *at = help; *at && !(at[0] == '.' && isspace((unsigned char)at[1])); at++) {
        if (*at == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *at) ? "\\" : "", *at == '\n' ? ' ' : *at);
    }
}

static void print_bash_name(const command *owner, const option *row)
{
    (void)owner;
    printf(" %s", row->name);
    if (row->alias)
        printf(" %s", row->alias);
}

static void print_bash_choices(const command *owner, const option *row)
{
    choices offered = choices_of(row);
    if (offered.words[0])
        printf("    '%s %s') words='%s' ;;\n", owner ? owner->name : row->name, row->name,
               offered.words);
}

static void print_bash(void)
{
    // Bash makes three words of --name=value.
    puts("_nearfield() {\n"
         "    local word=$2 before=$3 words=\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case \"${COMP_WORDS[1]} $before\" in");
    each_option(NULL, print_bash_choices);
    for (const command *const *each = all_commands; *each; each++)
        each_option(*each, print_bash_choices);
    puts("    esac\n    [[ $word == -* ]] && case ${COMP_WORDS[1]} in");
    for (const command *const *each = all_commands; *each; each++) {
        printf("    %s) words='", (*each)->name);
        each_option(*each, print_bash_name);
        puts("' ;;");
    }
    fputs("    esac\n    ((COMP_CWORD == 1)) && words='--help", stdout);
    each_option(NULL, print_bash_name);
    for (const command *const *each = all_commands; *each; each++)
        printf(" %s", (*each)->name);
    puts("'\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\n"
         "complete -o default -F _nearfield nearfield");
}

static void print_zsh_option(const command *owner, const option *row)
{
    (void)owner;
    choices offered = choices_of(row);
    const char *names[] = {row->name, row->alias};
    for (int i = 0; i < 2 && names[i]; i++) {
        printf(" \\\n    '*%s%s[", names[i], row->value && names[i][1] == '-' ? "=" : "");
        print_brief(row->help, "[]\\");
        putchar(']');
        if (row->value) {
            fputs(row->value[0] == '[' ? "::" : ":", stdout);
            print_brief(row->value, ":");
            printf(offered.words[0] ? ":(%s)" : ":_files%s", offered.words);
        }
        putchar('\'');
    }
}

static void print_zsh(void)
{
    puts("#compdef nearfield\nlocal -a commands=(");
    for (const command *const *each = all_commands; *each; each++) {
        printf("  '%s:", (*each)->name);
        print_brief((*each)->summary, "");
        puts("'");
    }
    puts(")\n(( CURRENT > 2 )) && case $words[2] in");
    for (const command *const *each = all_commands; *each; each++) {
        printf("%s)\n  shift words\n  (( CURRENT-- ))\n  _arguments -S '*:input:_files'",
               (*each)->name);
        each_option(*each, print_zsh_option);
        puts("\n  return ;;");
    }
    fputs("esac\n_arguments '1:command:{_describe command commands}'", stdout);
    each_option(NULL, print_zsh_option);
    putchar('\n');
}

static void print_fish_option(const command *owner, const option *row)
{
    if (owner)
        printf("complete -c nearfield -n '__fish_seen_subcommand_from %s'", owner->name);
    else
        fputs("complete -c nearfield -n 'not __fish_seen_subcommand_from $__nearfield_commands'",
              stdout);
    const char *names[] = {row->name, row->alias};
    for (int i = 0; i < 2 && names[i]; i++)
        printf(" -%c %s", names[i][1] == '-' ? 'l' : 's', names[i] + strspn(names[i], "-"));
    choices offered = choices_of(row);
    if (offered.words[0])
        printf(" -x -a '%s'", offered.words);
    else if (row->value && row->value[0] != '[')
        fputs(" -r", stdout);
    fputs(" -d '", stdout);
    print_brief(row->help, "\\");
    puts("'");
}

static void print_fish(void)
{
    fputs("set -g __nearfield_commands", stdout);
    for (const command *const *each = all_commands; *each; each++)
        printf(" %s", (*each)->name);
    putchar('\n');
    each_option(NULL, print_fish_option);
    for (const command *const *each = all_commands; *each; each++) {
        printf("complete -c nearfield -n __fish_use_subcommand -f -a %s -d '", (*each)->name);
        print_brief((*each)->summary, "\\");
        puts("'");
        each_option(*each, print_fish_option);
    }
}

bool print_completions(const char *shell)
{
    if (shell && strcmp(shell, "bash") == 0)
        print_bash();
    else if (shell && strcmp(shell, "zsh") == 0)
        print_zsh();
    else if (shell && strcmp(shell, "fish") == 0)
        print_fish();
    else
        return REFUSE("--completions needs the name of a shell: bash, zsh or fish");
    return true;
}
