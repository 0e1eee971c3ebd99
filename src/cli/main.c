// The nearfield program: picks a command and runs it.
#include "arguments.h"
#include "atlas.h"
#include "batch_worker.h"
#include "completions.h"
#include "help.h"
#include "manual.h"
#include "report.h"
#include "spelling.h"
#include "system.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const command *const all_commands[] = {&bake_command,
                                       &atlas_command,
                                       &render_command,
                                       &view_command,
                                       &mesh_command,
                                       &shader_command,
                                       &sample_command,
                                       &pack_command,
                                       &info_command,
                                       &shapes_command,
                                       NULL};

/// Returns NULL after saying what was wrong.
static const command *find_command(const char *name)
{
    guess meant = {.typed = name};
    bool is_option = false;
    for (const command *const *each = all_commands; *each; each++) {
        if (strcmp(name, (*each)->name) == 0)
            return *each;
        guess_offer(&meant, (*each)->name);
        is_option = is_option || find_option(*each, name);
    }
    guess_offer(&meant, "--help");
    for (const option *row = program_options; row->name; row++)
        guess_offer(&meant, row->name);
    if (is_option)
        COMPLAIN("'%s' goes after the command; see 'nearfield --help'", name);
    else if (meant.best)
        COMPLAIN("'%s' is not a command; did you mean %s?", name, meant.best);
    else
        COMPLAIN("'%s' is not a command; see 'nearfield --help'", name);
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static exit_status help_with(const char *name)
{
    if (!name || asks_for_help(name)) {
        print_overview(stdout);
        return STATUS_DONE;
    }
    const command *chosen = find_command(name);
    if (!chosen)
        return STATUS_USAGE;
    print_help(chosen);
    return STATUS_DONE;
}

static exit_status run_on_device(const command *chosen, request *asked)
{
    nf_error error;
    if (!asked->only_cpu && !(asked->device = nf_device_create(&asked->device_options, &error)))
        return complain_of(&error);
    exit_status status = chosen->run(asked);
    nf_device_free(asked->device);
    return status;
}

/// `words` has at least one, and ends with NULL.
static exit_status run(char *const *words)
{
    if (asks_for_help(words[0]))
        return help_with(words[1]);
    if (strcmp(words[0], "--version") == 0) {
        puts("nearfield " NF_VERSION);
        return STATUS_DONE;
    }
    if (strcmp(words[0], "--manual") == 0) {
        print_manual();
        return STATUS_DONE;
    }
    if (strcmp(words[0], "--completions") == 0)
        return print_completions(words[1]) ? STATUS_DONE : STATUS_USAGE;
    if (has_generator_flags(words))
        return run_as_generator(words);
    bool is_worker = strcmp(words[0], WORKER_WORD) == 0 && words[1];
    words += is_worker;
    const command *chosen = find_command(words[0]);
    if (!chosen)
        return STATUS_USAGE;
    request asked;
    exit_status status = STATUS_USAGE;
    if (parse_arguments(chosen, words + 1, &asked)) {
        asked.batch.is_worker = is_worker;
        status = asked.help ? help_with(chosen->name) : run_on_device(chosen, &asked);
    }
    free(asked.inputs);
    return status;
}

int main(int argc, char **argv)
{
    // Each message is then one write, so those of processes that share a log do not mix.
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    report_watch_memory();
    char **words = system_start(argv);
    if (!words) {
        COMPLAIN("out of memory");
        return STATUS_FAILED;
    }
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    exit_status status = run(words + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        COMPLAIN("cannot write to standard output: %s", strerror(errno));
        return STATUS_FAILED;
    }
    return (int)status;
}
