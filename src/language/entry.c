// From a whole text to its result: the dialect, the entry function or bare body, and the point.
#include "language/custom_node.h"

#include <stdio.h>
#include <string.h>

/// A bare body does not say how wide its point is, so one width after another is tried.
typedef struct trial {
    int dimension; ///< 0: the likelier.
    bool truncates;
} trial;

typedef struct job {
    nf_source source;
    const nf_clipboard *clipboard; ///< If the source is one. It lasts for one trial.
    trial trying;
    int likelier; ///< The dimension to try first, once the text has been read.
    bool tries_strictly;
    bool is_setting_up;
    nf_node result;
} job;

static bool has_hlsl_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (const char *wanted = ".hlsl"; dot && *wanted; wanted++)
        if ((*dot++ | 32) != *wanted)
            return false;
    return dot;
}

/// The names of types say which language it is. If both are there, HLSL's truncation is allowed.
static void choose_dialect(nf_compiler *c, const nf_token *tokens, const char *path)
{
    int glsl = 0, hlsl = 0;
    for (const nf_token *token = tokens; token->symbol->word != WORD_END; token++) {
        const nf_symbol *symbol = token->symbol;
        if (!symbol->type || symbol->type->width < 2)
            continue;
        bool is_glsl = strstr(symbol->text, "vec") || strstr(symbol->text, "mat");
        glsl += is_glsl;
        hlsl += !is_glsl;
    }
    c->hlsl = glsl || hlsl ? hlsl > glsl : has_hlsl_extension(path);
    c->truncates = c->hlsl || hlsl;
    c->has_glsl = glsl;
}

static nf_value point_value(nf_compiler *c, int dimension)
{
    return nf_value_of_cell(c,
                            nf_cell_of_node(c, SCALAR_FLOAT, nf_graph_point(c->graph, dimension)));
}

static nf_node check_result(nf_compiler *c, nf_value result)
{
    if (result.type->kind == TYPE_VECTOR && result.type->width == 3 && c->options.accepts_color) {
        nf_node parts[] = {nf_cell_node(c, result.cells[0]), nf_graph_number(c->graph, -1)};
        return nf_built(c, nf_graph_join(c->graph, parts, 2));
    }
    if (result.type->kind != TYPE_VECTOR || result.type->width == 3)
        nf_refuse(c,
                  "this gives a %s, but a formula gives a float distance, a 2-vector (distance, "
                  "material) or a 4-vector (red, green, blue, distance)",
                  nf_type_text(c, result.type));
    return nf_cell_node(c, result.cells[0]);
}

static int point_width(const nf_routine *routine)
{
    const nf_type *first = routine->formals.count ? routine->formals.items[0].type : NULL;
    bool is_point = first && first->kind == TYPE_VECTOR && first->scalar == SCALAR_FLOAT &&
                    (first->width == 2 || first->width == 3) && !routine->owner;
    return is_point ? first->width : 0;
}

/// Of overloads that take a point: that of the dimension asked for, then the one with the fewest
/// parameters, then the 3D one.
static nf_routine *choose_overload(nf_compiler *c, nf_routine *list)
{
    nf_routine *best = NULL;
    int best_score = 0;
    for (nf_routine *routine = list; routine; routine = routine->next) {
        nf_prepare_routine(c, routine);
        int width = point_width(routine);
        int score = 1000 * (width == c->options.dimension) - 4 * routine->formals.count + width;
        if (width && best && score == best_score && routine->result == best->result &&
            routine->formals.count == 1) {
            c->at = nf_token_place(best->tokens + 1);
            nf_refuse(c, "'%s' is defined already, on line %d", best->name->text,
                      nf_place_line(c, nf_token_place(routine->tokens)));
        }
        if (width && (!best || score >= best_score)) {
            best = routine;
            best_score = score;
        }
    }
    return best;
}

static bool is_main(const nf_routine *routine)
{
    return nf_symbol_is(routine->name, "main") || nf_symbol_is(routine->name, "mainImage");
}

/// Whether a function's first parameter looks like a point. Parsing its header might fail.
static bool seems_to_take_point(nf_compiler *c, const nf_routine *routine)
{
    if (routine->tokens[2].symbol->word != '(' || is_main(routine))
        return false;
    nf_parser parser = {.c = c, .next = routine->tokens + 3};
    nf_parse_qualifiers(&parser);
    const nf_type *first = parser.next->symbol->type, *result = routine->tokens->symbol->type;
    return first && first->kind == TYPE_VECTOR && (first->width == 2 || first->width == 3) &&
           result && result->kind == TYPE_VECTOR && result->width != 3;
}

static noreturn void refuse_entry(nf_compiler *c, const char *wanted)
{
    const char *names = "";
    nf_suggestion meant = {.typed = wanted ? wanted : ""};
    for (int i = 0; i < c->routines.count; i++) {
        const nf_routine *routine = c->routines.items[i].routine;
        nf_suggest(&meant, routine->name->text);
        if (!routine->name->is_listed && strlen(names) < 500 && seems_to_take_point(c, routine)) {
            names = nf_keep_text(c, "%s%s%s", names, *names ? ", " : "", routine->name->text);
            routine->name->is_listed = true;
        }
    }
    const char *advice = *names ? nf_keep_text(c, "; choose one with --entry: %s", names)
                                : "; add float scene(vec3 p) { ... }";
    if (wanted)
        nf_refuse_formula(c, "there is no function '%s'%s", wanted,
                          nf_suggestion_text(c, &meant, advice));
    nf_refuse_formula(c, "no function is named scene, sceneSDF, map or sdf%s", advice);
}

/// The index of a function that shares its name with all but the shader's main one, or -1.
static int only_function(const nf_compiler *c)
{
    const nf_routine_link *all = c->routines.items;
    int only = -1;
    for (int i = 0; i < c->routines.count; i++) {
        if (is_main(all[i].routine))
            continue;
        if (only >= 0 && all[only].routine->name != all[i].routine->name)
            return -1;
        only = i;
    }
    return only;
}

static const nf_symbol *default_entry_name(nf_compiler *c)
{
    const nf_symbol *unfit = NULL;
    for (const char *names = "scene sceneSDF map sdf"; *names;) {
        // A `map` may well be the one that maps a number from one range to another.
        const nf_symbol *usual = nf_next_name(c, &names);
        if (choose_overload(c, usual->routines))
            return usual;
        if (usual->routines && !unfit)
            unfit = usual;
    }
    int only = only_function(c);
    if (!unfit && only < 0)
        refuse_entry(c, NULL);
    return unfit ? unfit : c->routines.items[only].routine->name;
}

static nf_routine *choose_entry(nf_compiler *c)
{
    const char *wanted = c->options.entry;
    const nf_symbol *name = wanted ? nf_name(c, wanted) : default_entry_name(c);
    if (!name->routines)
        refuse_entry(c, wanted);
    nf_routine *entry = choose_overload(c, name->routines);
    c->at = nf_token_place((entry ? entry : name->routines)->tokens + 1);
    if (!entry)
        nf_refuse(c, "the entry '%s' must take the point first, as a 2- or 3-vector", name->text);
    return entry;
}

static nf_node run_entry(nf_compiler *c, job *work)
{
    nf_routine *entry = choose_entry(c);
    nf_place name = c->at;
    work->is_setting_up = true;
    nf_run_setup(c, entry);
    work->is_setting_up = false;
    nf_value *values = nf_borrow(c, (size_t)entry->formals.count, sizeof *values);
    values[0] = point_value(c, point_width(entry));
    for (int i = 1; i < entry->formals.count; i++) {
        const nf_formal *formal = &entry->formals.items[i];
        values[i] = formal->declared.qualifiers & QUALIFIER_OUT
                        ? nf_first_value(c, &formal->declared, formal->type)
                        : nf_declare_parameter(c, &formal->declared, formal->type);
    }
    c->at = name;
    return check_result(c, nf_inline_routine(c, entry, values, NULL));
}

/// The name that a bare body uses for the point, or NULL.
static nf_symbol *find_point_name(nf_compiler *c, const nf_parser *parsed)
{
    for (const char *names = NF_POINT_NAMES; *names;) {
        nf_symbol *name = nf_next_name(c, &names);
        for (int i = 0; i < parsed->free_names.count && !nf_is_global(c, name); i++)
            if (parsed->free_names.items[i].symbol == name)
                return name;
    }
    return NULL;
}

/// Returns whether the body uses one of the names for the whole point.
static bool bind_point(nf_compiler *c, job *work, const nf_parser *parsed)
{
    nf_symbol *name = find_point_name(c, parsed);
    bool is_uv = name && (nf_symbol_is(name, "UV") || nf_symbol_is(name, "uv"));
    // A Custom node is HLSL, and its UV is 2D even where a wider input is truncated to meet it.
    if (is_uv && !c->has_glsl)
        c->hlsl = c->truncates = true;
    work->likelier = c->options.dimension ? c->options.dimension : is_uv ? 2 : 3;
    work->tries_strictly = c->truncates && !is_uv;
    c->truncates = c->truncates && (work->trying.truncates || is_uv);

    nf_value point =
        point_value(c, work->trying.dimension ? work->trying.dimension : work->likelier);
    if (name)
        nf_bind_global(c, name, point);
    for (int i = 0; !name && i < point.type->width; i++) {
        nf_symbol *axis = nf_intern(c, &"xyz"[i], 1, WORD_NAME);
        if (!nf_is_global(c, axis))
            nf_bind_global(c, axis, nf_value_of_cell(c, nf_cell_component(c, point.cells[0], i)));
    }
    return name;
}

static void check_free_names(nf_compiler *c, const nf_parser *parsed, bool names_point)
{
    const nf_token *first = NULL;
    const char *names = "";
    int count = 0;
    for (int i = 0; i < parsed->free_names.count; i++) {
        const nf_token *token = &parsed->free_names.items[i];
        if (token->symbol->is_listed || nf_is_global(c, token->symbol))
            continue;
        token->symbol->is_listed = true;
        names = nf_keep_text(c, "%.700s%s%s", names, count++ ? ", " : "", token->symbol->text);
        first = first ? first : token;
    }
    if (!first)
        return;
    nf_suggestion meant = {.typed = first->symbol->text};
    nf_suggest_variables(c, &meant);
    c->at = nf_token_place(first);
    nf_refuse(c, "%s %s no value; give %s one, as in --set %s=0.5 or --set %s=0.1,0.2%s", names,
              count == 1 ? "has" : "have", count == 1 ? "it" : "each", meant.typed, meant.typed,
              nf_suggestion_text(c, &meant, names_point ? "" : "; for the point, write UV or p"));
}

static nf_node run_bare_body(nf_compiler *c, job *work, const nf_token *start)
{
    c->is_bare = true;
    nf_parser parser = {.c = c, .next = start};
    const nf_statement *body = nf_parse_bare_body(&parser);
    if (work->clipboard)
        nf_bind_custom_inputs(c, work->clipboard);
    check_free_names(c, &parser, bind_point(c, work, &parser));
    nf_call_frame frame = {.locals = nf_borrow(c, (size_t)parser.local_count, sizeof(nf_variable))};
    nf_value result = nf_run_body(c, &frame, body, nf_type_spelled(c, "genType"));
    return check_result(c, work->clipboard ? nf_fit_custom_output(c, work->clipboard, result)
                                           : result);
}

/// A parameter that is declared may be set, even if the entry never reads it.
static void declare_settings(nf_compiler *c)
{
    for (int i = 0; i < c->options.formula.setting_count; i++) {
        const char *text = c->options.formula.settings[i].name;
        nf_symbol *name = nf_intern(c, text, strcspn(text, "[."), WORD_NAME);
        if (name->global || (!c->is_bare && nf_is_global(c, name)))
            nf_find_global(c, name);
    }
}

static void compile(nf_compiler *c, void *data)
{
    job *work = data;
    nf_source source = work->source;
    work->clipboard = nf_open_custom_node(c, &source);
    const nf_token *tokens = nf_preprocess(c, source);
    if (tokens->symbol->word == WORD_END)
        nf_refuse_formula(c, "there is no code here; write a function such as "
                             "float scene(vec3 p) { return length(p) - 1.0; }");
    choose_dialect(c, tokens, work->clipboard ? ".hlsl" : source.path);
    const nf_token *body = nf_skim(c, tokens);
    work->result = body && !c->options.entry ? run_bare_body(c, work, body) : run_entry(c, work);
    declare_settings(c);
}

/// Returns NULL on failure. `steps` then says how far it got, or is negative if no other trial
/// could do better.
static nf_graph *try_text(job *work, const nf_text_options *options, int *steps, nf_error *error)
{
    nf_compiler c = {.options = *options, .graph = nf_graph_create(&options->formula.host, error)};
    if (c.graph && nf_compiler_run(&c, compile, work, error))
        return c.graph;
    nf_graph_free(c.graph);
    if (work->is_setting_up &&
        (error->status == NF_ERROR_INPUT || error->status == NF_ERROR_LIMIT)) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used,
                 " (this runs before the entry, whose globals it may set; to skip it, give them "
                 "values with --set)");
    }
    *steps = work->likelier && !c.is_final && error->status == NF_ERROR_INPUT ? c.steps : -1;
    return NULL;
}

nf_graph *nf_graph_from_text(nf_source source, const nf_text_options *options, nf_node *result,
                             nf_error *error)
{
    const nf_text_options defaults = {0};
    job work = {.source = source};
    work.source.path = source.path ? source.path : "formula";
    int furthest = -1;
    for (int i = 0; i < (work.tries_strictly ? 4 : 2); i++) {
        work.trying = (trial){i % 2 ? 5 - work.likelier : work.likelier, i >= 2};
        nf_error failure;
        int steps = 0;
        nf_graph *graph = try_text(&work, options ? options : &defaults, &steps, &failure);
        *result = work.result;
        if (graph)
            return graph;
        if (error && (steps > furthest || steps < 0))
            *error = failure;
        if (steps < 0)
            break;
        furthest = steps > furthest ? steps : furthest;
    }
    return NULL;
}

nf_field *nf_compile_text(nf_source source, const nf_text_options *options, nf_error *error)
{
    nf_node result;
    nf_graph *graph = nf_graph_from_text(source, options, &result, error);
    if (!graph)
        return NULL;
    nf_field *field = nf_graph_compile(graph, result, options ? &options->formula : NULL, error);
    if (!field)
        nf_error_locate(error, source.path ? source.path : "formula");
    return field;
}
