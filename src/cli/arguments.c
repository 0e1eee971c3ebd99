#include "arguments.h"

#include "spelling.h"
#include "text.h"
#include "values.h"

#include <stdlib.h>
#include <string.h>

static bool names(const char *word, const char *name)
{
    size_t length = strcspn(word, "=");
    return name && strlen(name) == length && strncmp(word, name, length) == 0;
}

bool is_among(const option *row, const option *table)
{
    while (table->name && table != row)
        table++;
    return table == row;
}

const option *find_option(const command *chosen, const char *word)
{
    for (const option_group *group = chosen->groups; group->title; group++)
        for (const option *row = group->options; row->name; row++)
            if (names(word, row->name) || names(word, row->alias))
                return row;
    return NULL;
}

/// Options that do the same job under another name in another command.
static const char *const counterparts[][2] = {
    {"--res", "--size"}, {"--size", "--res"}, {"--for", "--target"}, {"--target", "--for"}};

static bool refuse_option(const command *chosen, const char *word)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    for (size_t i = 0; i < sizeof counterparts / sizeof *counterparts; i++)
        if (strcmp(name, counterparts[i][0]) == 0 && find_option(chosen, counterparts[i][1]))
            return REFUSE("%s has no option '%s'; did you mean %s?", chosen->name, name,
                          counterparts[i][1]);
    for (const command *const *other = all_commands; *other; other++)
        if (find_option(*other, name))
            return REFUSE("%s is an option of %s, not of %s; see 'nearfield %s --help'", name,
                          (*other)->name, chosen->name, chosen->name);

    guess meant = {.typed = name};
    for (const option_group *group = chosen->groups; group->title; group++)
        for (const option *row = group->options; row->name; row++)
            guess_offer(&meant, row->name);
    if (meant.best)
        return REFUSE("%s has no option '%s'; did you mean %s?", chosen->name, name, meant.best);
    return REFUSE("%s has no option '%s'; see 'nearfield %s --help'", chosen->name, name,
                  chosen->name);
}

/// Whether `word`, which may be NULL, is a number or can be neither INPUT nor an option.
static bool is_optional_value(const char *word, const request *asked)
{
    double number;
    return word && (scan_numbers(word, &number, 1) || (asked->input && word[0] != '-'));
}

static bool apply_option(request *asked, argument given)
{
    if (asked->given_count == MAX_OPTIONS)
        return REFUSE("a command takes at most %d options", MAX_OPTIONS);
    asked->given[asked->given_count++] = given;
    if (given.option->value)
        return given.option->read(asked, given);
    *(bool *)((char *)asked + given.option->flag) = true;
    return true;
}

/// Returns how many words the option took, or 0 on failure.
static int take_option(const command *chosen, char *const *words, request *asked)
{
    const option *row = find_option(chosen, words[0]);
    if (!row)
        return refuse_option(chosen, words[0]);
    const char *equals = strchr(words[0], '=');
    if (!row->value) {
        if (equals)
            return REFUSE("%s takes no value; leave out '%s'", row->name, equals);
        return apply_option(asked, (argument){row, NULL});
    }
    if (row->value[0] == '[' && !equals && !is_optional_value(words[1], asked))
        return apply_option(asked, (argument){row, NULL});
    // A value may start with a minus sign, but the name of an option is never one.
    if (!equals && (!words[1] || find_option(chosen, words[1])))
        return REFUSE("%s needs a value: %s %s", words[0], words[0], row->value);
    if (!apply_option(asked, (argument){row, equals ? equals + 1 : words[1]}))
        return 0;
    return equals ? 1 : 2;
}

static bool take_input(const command *chosen, const char *word, request *asked)
{
    if (!*word)
        return REFUSE("INPUT is an empty string; give the name of a file");
    bool runs_batches = chosen == &bake_command || chosen == &mesh_command;
    if (asked->input_count == MAX_INPUTS && !runs_batches)
        return REFUSE("%s takes at most %d inputs at a time", chosen->name, MAX_INPUTS);
    if (asked->input && ((!runs_batches && chosen != &atlas_command) || asked->expression))
        return REFUSE("%s takes one INPUT, but got '%s' and '%s'; usage: nearfield %s %s",
                      chosen->name, asked->input, word, chosen->name, chosen->usage);
    asked->inputs[asked->input_count++] = word;
    asked->input = asked->inputs[0];
    return true;
}

bool parse_arguments(const command *chosen, char *const *words, request *asked)
{
    static argument given[MAX_OPTIONS];
    size_t count = 0;
    while (words[count])
        count++;
    *asked = (request){.inputs = calloc(count + 1, sizeof(const char *)),
                       .given = given,
                       .load = nf_load_defaults(),
                       .bake = nf_bake_defaults(),
                       .render = nf_render_defaults(),
                       .shader = nf_shader_defaults()};
    if (!asked->inputs)
        return REFUSE("out of memory");
    asked->shader.target = asked->shader.name = NULL;
    if (chosen == &shader_command)
        asked->render = asked->shader.material.look;
    bool options_ended = false;
    while (*words && !asked->help) {
        int taken = 1;
        if (options_ended || (*words)[0] != '-' || (*words)[1] == '\0')
            taken = take_input(chosen, *words, asked);
        else if (strcmp(*words, "--") == 0)
            options_ended = true;
        else
            taken = take_option(chosen, words, asked);
        if (!taken)
            return false;
        words += taken;
    }
    return true;
}
