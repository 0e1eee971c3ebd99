// The library of shapes as material functions.
#include "base/embedded.h"
#include "emit/copy.h"
#include "emit/unreal_clipboard.h"
#include "emit/unreal_draw.h"

#include <nearfield/language.h>

enum { MOST_INPUTS = 16 };

/// A function that takes any number of points is exported once for each of these.
enum { FEWEST_POINTS = 3, MOST_POINTS = 8 };

extern const nf_embedded nf_unreal_files[];

/// Enough to tell a function's overloads apart.
typedef struct signature {
    uint32_t name;
    uint8_t widths[MOST_INPUTS];
} signature;

typedef struct export
{
    const char *word;
    nf_shader_options options;
    nf_unreal_file_fn *take;
    void *user;
    nf_list signatures;
    int count;
    nf_error error;
}
export;

static signature signature_of(const nf_library_function *function)
{
    signature result = {nf_hash_text(function->name, strlen(function->name)), {0}};
    for (int i = 0; i < function->input_count && i < MOST_INPUTS; i++)
        result.widths[i] = (uint8_t)function->inputs[i].width;
    return result;
}

static void note_signature(void *user, const nf_library_function *function)
{
    signature found = signature_of(function);
    if (!function->alias)
        NF_PUSH(&((export *)user)->signatures, &found);
}

/// An asset's name: the function's, then as many of its inputs' types as no overload shares.
static const char *file_name(const export *work, nf_draft *draft,
                             const nf_library_function *function, int points)
{
    signature own = signature_of(function);
    const signature *all = work->signatures.items;
    int needed = 0;
    for (size_t i = 0; i < work->signatures.count; i++) {
        int same = 0;
        while (same < MOST_INPUTS && all[i].widths[same] == own.widths[same])
            same++;
        if (all[i].name == own.name && same < MOST_INPUTS && same >= needed)
            needed = same + 1;
    }
    const char *name = nf_draft_format(draft, "MF_%s", function->name);
    for (int i = 0; i < needed && i < function->input_count; i++)
        name = nf_draft_format(draft, "%s_%s", name, function->inputs[i].type);
    return points ? nf_draft_format(draft, "%s_%d.t3d", name, points)
                  : nf_draft_format(draft, "%s.t3d", name);
}

/// A call of the function on parameters of the draft, written out in full.
static nf_node draft_call(nf_draft *draft, const nf_library_function *function, int points)
{
    nf_graph *graph = nf_graph_create(&draft->options.host, draft->arena.error);
    nf_argument arguments[MOST_INPUTS];
    nf_node parameters[MOST_INPUTS], root = 0;
    int last = function->input_count - 1, count = last + (points ? points : 1);
    if (!graph)
        return 0;
    for (int i = 0; i < count && i < MOST_INPUTS; i++) {
        const nf_library_input *input = &function->inputs[i < last ? i : last];
        nf_parameter parameter = {input->name, input->width, .lacks_value = !input->fallback};
        if (points && i >= last)
            parameter.name = nf_draft_format(draft, "%s_%d", input->name, i - last);
        memcpy(parameter.value, input->value, sizeof parameter.value);
        arguments[i] = (nf_argument){NULL, nf_graph_parameter(graph, &parameter)};
        parameters[i] = nf_draft_add_parameter(draft, parameter);
    }
    if (count <= MOST_INPUTS &&
        nf_graph_use_library(graph, &draft->options.host, draft->arena.error))
        root = nf_graph_call(graph, function->name, arguments, count);
    nf_error error;
    root = nf_graph_check(graph, &error) ? nf_draft_copy(draft, graph, root, 0, parameters)
                                         : nf_graph_fail(draft->graph, &error);
    nf_graph_free(graph);
    return root;
}

static void export_overload(export *work, const nf_library_function *function, int points)
{
    const nf_host *host = &work->options.host;
    if (host->cancelled && host->cancelled(host->user)) {
        nf_error_set(&work->error, NF_ERROR_CANCELLED, "cancelled");
        return;
    }
    nf_draft *draft = nf_draft_start(NULL, &work->options, &work->error);
    if (!draft)
        return;
    nf_node root = draft_call(draft, function, points);
    nf_chars text = NF_LIST(char, &draft->arena);
    ue_drawing drawing;
    if (nf_ue_begin(&drawing, draft, true)) {
        nf_ue_output(&drawing, nf_ue_draw(&drawing, root),
                     function->dimension ? "Distance" : "Result", function->doc);
        nf_ue_finish(&drawing, &text);
    }
    const char *name = file_name(work, draft, function, points), *letters = nf_chars_string(&text);
    if (nf_graph_check(draft->graph, &work->error) &&
        !work->take(work->user, name, letters, text.count, &work->error) &&
        work->error.status == NF_OK)
        nf_error_set(&work->error, NF_ERROR_CANCELLED, "the export was stopped at %s", name);
    work->count++;
    nf_shader_free(&draft->shader);
}

static void export_function(void *user, const nf_library_function *function)
{
    export *work = user;
    if (function->alias || (work->word && !strstr(function->name, work->word)))
        return;
    bool takes_points = strchr(function->inputs[function->input_count - 1].type, '[');
    for (int points = takes_points ? FEWEST_POINTS : 0;
         points <= (takes_points ? MOST_POINTS : 0) && work->error.status == NF_OK; points++)
        export_overload(work, function, points);
}

bool nf_unreal_library(const char *word, nf_unreal_version version, nf_unreal_file_fn *take,
                       void *user, const nf_host *host, nf_error *error)
{
    export work = {.word = word, .take = take, .user = user};
    work.options = (nf_shader_options){.target = "unreal-nodes", .prefix = "nf"};
    work.options.unreal.version = version;
    work.options.host = host ? *host : (nf_host){0};
    nf_arena arena = {.allocator = work.options.host.allocator, .error = &work.error};
    work.signatures = NF_LIST(signature, &arena);
    if (nf_ue_check_version(version, &work.error) &&
        nf_library_list(note_signature, &work, host, &work.error))
        nf_library_list(export_function, &work, host, &work.error);
    nf_arena_clear(&arena);
    if (work.error.status == NF_OK && work.count == 0)
        nf_error_set(&work.error, NF_ERROR_INPUT, "no function has '%s' in its name", word);
    if (work.error.status == NF_OK)
        return take(user, nf_unreal_files->name, nf_unreal_files->text, nf_unreal_files->length,
                    error);
    if (error)
        *error = work.error;
    return false;
}
