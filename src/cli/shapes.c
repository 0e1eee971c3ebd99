// nearfield shapes: the library that is in scope in every formula.
#include "options.h"
#include "report.h"
#include "unreal.h"

#include <string.h>

typedef enum kind { SHAPE_2D, SHAPE_3D, OPERATOR, TRANSFORM, NOISE, EFFECT, ALIAS, KINDS } kind;

static const struct {
    const char *name, *title, *file;
} kinds[KINDS] = {
    [SHAPE_2D] = {"shape", "2D shapes", ""},
    [SHAPE_3D] = {"shape", "3D shapes", ""},
    [OPERATOR] = {"operator", "Operators", "operators.glsl"},
    [TRANSFORM] = {"transform", "Transforms", "transforms.glsl"},
    [NOISE] = {"noise", "Noise", "noise.glsl"},
    [EFFECT] = {"effect", "Effects", "effects.glsl"},
    [ALIAS] = {"alias", "Other spellings", ""},
};

typedef struct listing {
    const request *asked;
    json_t *entries[KINDS];
    bool out_of_memory;
} listing;

static kind kind_of(const nf_library_function *function)
{
    if (function->alias)
        return ALIAS;
    if (function->dimension)
        return function->dimension == 2 ? SHAPE_2D : SHAPE_3D;
    for (kind each = OPERATOR; each < ALIAS; each++)
        if (strcmp(function->file, kinds[each].file) == 0)
            return each;
    return OPERATOR;
}

static bool is_wanted(const request *asked, const nf_library_function *function, kind found)
{
    if (asked->input)
        return strstr(function->name, asked->input) != NULL;
    return asked->shapes.all || found < (asked->json ? OPERATOR : ALIAS);
}

/// A number, a list of numbers, or null if the input is required.
static json_t *describe_default(const nf_library_input *input)
{
    const float *value = input->value;
    if (!input->fallback)
        return json_null();
    static const char *const formats[] = {"f", "[ff]", "[fff]", "[ffff]"};
    return json_pack(formats[input->width - 1], value[0], value[1], value[2], value[3]);
}

/// A shape's parameters are what follows the point.
static json_t *describe_parameters(const nf_library_function *function)
{
    json_t *list = json_array();
    for (int i = function->dimension && !function->alias; i < function->input_count; i++) {
        const nf_library_input *input = &function->inputs[i];
        json_t *entry = json_pack("{s:s, s:s, s:o}", "name", input->name, "type", input->type,
                                  "default", describe_default(input));
        if (json_array_append_new(list, entry) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *describe_signature(const nf_library_function *function)
{
    json_t *text = json_sprintf("%s %s(", function->result, function->name);
    for (int i = 0; text && i < function->input_count; i++) {
        const nf_library_input *input = &function->inputs[i];
        json_t *longer =
            json_sprintf("%s%s %s%s%s%s", json_string_value(text), input->type, input->name,
                         input->fallback ? " = " : "", input->fallback ? input->fallback : "",
                         i + 1 < function->input_count ? ", " : ")");
        json_decref(text);
        text = longer;
    }
    return text;
}

static void collect(void *user, const nf_library_function *function)
{
    listing *list = user;
    kind found = kind_of(function);
    if (!is_wanted(list->asked, function, found))
        return;
    json_t *entry = json_pack(
        "{s:s, s:s, s:o*, s:b, s:o*, s:s*, s:s*, s:s*, s:o, s:o}", "name", function->name, "kind",
        kinds[found].name, "dimension",
        function->dimension ? json_integer(function->dimension) : NULL, "exact", function->exact,
        "lipschitz", function->lipschitz > 0 ? json_real(function->lipschitz) : NULL, "doc",
        function->doc, "alias", function->alias, "example", function->example, "signature",
        describe_signature(function), "parameters", describe_parameters(function));
    if (json_array_append_new(list->entries[found], entry) != 0)
        list->out_of_memory = true;
}

static const char *member(const json_t *entry, const char *key)
{
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

/// Overloads that follow each other and say the same share one line of doc.
static void print_section(const char *title, const json_t *entries, bool with_examples)
{
    printf("%s\n", title);
    const char *example = "";
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        printf("  %s\n", member(entry, "signature"));
        example = *example ? example : member(entry, "example");
        if (*member(entry, "alias"))
            printf("      See %s.\n", member(entry, "alias"));
        else if (strcmp(member(entry, "doc"), member(json_array_get(entries, i + 1), "doc")) != 0)
            printf("      %s\n", member(entry, "doc"));
        else
            continue;
        if (with_examples && *example)
            printf("      Example: %s\n", example);
        example = "";
    }
}

static void print_text(const listing *list)
{
    const char *gap = "";
    for (kind each = 0; each < KINDS; each++) {
        if (json_array_size(list->entries[each]) == 0)
            continue;
        fputs(gap, stdout);
        print_section(kinds[each].title, list->entries[each], list->asked->input != NULL);
        gap = "\n";
    }
}

static exit_status print_listing(const listing *list)
{
    json_t *all = json_array();
    bool complete = !list->out_of_memory;
    for (kind each = 0; each < KINDS; each++)
        complete = json_array_extend(all, list->entries[each]) == 0 && complete;
    exit_status status = complete && json_array_size(all) ? STATUS_DONE : STATUS_FAILED;
    if (!complete)
        COMPLAIN("out of memory while listing the library");
    else if (status != STATUS_DONE)
        COMPLAIN("no function has '%s' in its name; 'nearfield shapes' lists them",
                 list->asked->input);
    else if (!list->asked->json)
        print_text(list);
    else if (json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(7)) == 0)
        putchar('\n');
    json_decref(all);
    return status;
}

static exit_status run(const request *asked)
{
    if (asked->output)
        return export_to_unreal(asked);
    listing list = {.asked = asked};
    for (kind each = 0; each < KINDS; each++)
        list.entries[each] = json_array();
    nf_error error;
    exit_status status =
        nf_library_list(collect, &list, NULL, &error) ? print_listing(&list) : complain_of(&error);
    for (kind each = 0; each < KINDS; each++)
        json_decref(list.entries[each]);
    return status;
}

static const option listing_options[] = {
    {"--all", NULL, NULL,
     "Also list the names that tutorials use and, with\n"
     "--json, the functions that are not shapes",
     NULL, offsetof(request, shapes.all)},
    {0},
};

static const option_group groups[] = {
    {"Listing", listing_options},
    {"Unreal", unreal_export_options},
    {"General", general_options},
    {0},
};

const command shapes_command = {
    .name = "shapes",
    .summary = "List the shapes, operators and effects that formulas can call",
    .usage = "[WORD]",
    .description = "Lists the library's functions with their parameters and defaults. Given a\n"
                   "WORD, lists those that have it in their name, with examples.\n",
    .examples = "  nearfield shapes\n"
                "  nearfield shapes star\n"
                "  nearfield shapes --json\n"
                "  nearfield shapes --export unreal_functions\n",
    .groups = groups,
    .run = run,
};
