// The library: finding its functions, and handing them to graphs. See library/README.md.
#include "language/library.h"

#include "base/ascii.h"
#include "base/parallel.h"
#include "language/run.h"

#include <string.h>

static void index_function(nf_compiler *c, nf_place start, const char *notes)
{
    const char *line = c->files.items[start.file].text + start.offset;
    const char *name = line + strcspn(line, " ") + 1;
    nf_routine *routine = nf_keep(c, 1, sizeof *routine);
    nf_symbol *symbol = nf_intern(c, name, strcspn(name, " ("), WORD_NAME);
    *routine = (nf_routine){.name = symbol,
                            .origin = start.file ? ORIGIN_LIBRARY : ORIGIN_BUILTIN,
                            .next = symbol->library_routines,
                            .start = start,
                            .notes = notes};
    symbol->library_routines = routine;
    nf_routine_link link = {routine};
    NF_APPEND(c, c->library, link);
}

void nf_library_start(nf_compiler *c)
{
    for (const nf_embedded *file = nf_library_files; file->name; file++) {
        uint16_t index = (uint16_t)c->files.count;
        nf_text_file text = {file->name, file->text, file->length, .is_library = true};
        NF_APPEND(c, c->files, text);
        const char *notes = NULL;
        for (const char *line = file->text; *line; line += *line == '\n') {
            if (*line >= 'a' && *line <= 'z')
                index_function(c, (nf_place){(uint32_t)(line - file->text), index}, notes);
            bool is_note = line[0] == '/' && line[1] == '/' && line[2] == '/';
            notes = !is_note ? NULL : notes ? notes : line;
            const char *end = strchr(line, '\n');
            line = end ? end : file->text + file->length;
        }
    }
}

const nf_token *nf_library_tokens(nf_compiler *c, const nf_routine *routine)
{
    nf_lexer lexer = nf_lexer_at(c, routine->start);
    nf_tokens tokens = {0};
    nf_token token;
    int depth = 0, word;
    do {
        token = nf_lex(c, &lexer);
        NF_APPEND(c, tokens, token);
        word = token.symbol->word;
        depth += (word == '{') - (word == '}');
    } while (word != WORD_END && (word != '}' || depth));
    token.symbol = nf_name(c, "");
    NF_APPEND(c, tokens, token);
    return tokens.items;
}

/// What follows `tag` on its line of a function's notes, or NULL if there is no such line.
static const char *find_note(const nf_routine *routine, const char *tag)
{
    size_t length = strlen(tag);
    for (const char *line = routine->notes; line && line[0] == '/'; line = strchr(line, '\n') + 1)
        if (strncmp(line + strlen("/// "), tag, length) == 0)
            return line + strlen("/// ") + length;
    return NULL;
}

static const char *note_text(nf_compiler *c, const char *note)
{
    return note ? nf_keep_text(c, "%.*s", (int)strcspn(note, "\r\n"), note) : NULL;
}

static float lipschitz_of(nf_compiler *c, const nf_routine *routine)
{
    const char *note = find_note(routine, "@lipschitz ");
    if (!note)
        return find_note(routine, "@exact") ? 1 : 0;
    nf_token number = {.symbol = nf_intern(c, note, strcspn(note, " \r\n"), WORD_NUMBER)};
    float value[4];
    nf_graph_value(c->graph, nf_cell_node(c, nf_parse_number(c, &number)), value);
    return value[0];
}

const char *nf_default_text(nf_compiler *c, const nf_formal *formal)
{
    const char *text = "";
    for (const nf_token *token = formal->default_start; token != formal->default_end; token++)
        text = nf_keep_text(c, "%.200s%s%s", text, *text && token->follows_space ? " " : "",
                            token->symbol->text);
    return text;
}

/// Whether a public function takes and gives only what a node can.
static bool fits_node(const nf_routine *routine)
{
    bool fits =
        routine->origin == ORIGIN_LIBRARY && routine->notes && routine->result->kind == TYPE_VECTOR;
    for (int i = 0; fits && i < routine->formals.count - nf_is_variadic(routine); i++)
        fits = routine->formals.items[i].type->kind == TYPE_VECTOR;
    return fits;
}

bool nf_library_is_node(const nf_routine *routine)
{
    return fits_node(routine) && !find_note(routine, "@alias");
}

/// Makes the graph's inputs for one parameter, and returns what stands for it in the body.
static nf_value make_inputs(nf_compiler *c, const nf_formal *formal, int count,
                            nf_graph_input *inputs)
{
    const char *name = formal->declared.name->symbol->text;
    bool is_array = formal->type->kind == TYPE_ARRAY;
    const nf_type *type = is_array ? formal->type->element : formal->type;
    nf_value value = nf_value_new(c, is_array ? nf_array_type(c, type, count) : type);
    for (int i = 0; i < value.type->cells; i++) {
        nf_node placeholder = nf_graph_placeholder(c->graph, type->width);
        value.cells[i] =
            nf_cell_convert(c, nf_cell_of_node(c, SCALAR_FLOAT, placeholder), type->scalar);
        inputs[i] =
            (nf_graph_input){is_array ? nf_keep_text(c, "%s_%d", name, i) : name, placeholder,
                             formal->declared.value && !is_array
                                 ? nf_cell_node(c, nf_default_value(c, formal).cells[0])
                                 : 0};
    }
    return value;
}

/// `input_count` is more than the function's parameters if the last is an array.
static void define(nf_compiler *c, nf_routine *routine, int input_count)
{
    if (routine->defined_inputs == 1 + input_count)
        return;
    int count = routine->formals.count;
    nf_graph_input *inputs = nf_borrow(c, (size_t)input_count, sizeof *inputs);
    nf_value *values = nf_borrow(c, (size_t)count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = make_inputs(c, &routine->formals.items[i], input_count - i, inputs + i);
    nf_cell body = nf_inline_routine(c, routine, values, NULL).cells[0];
    nf_function function = {routine->name->text, inputs, input_count, nf_cell_node(c, body),
                            lipschitz_of(c, routine)};
    nf_built(c, nf_graph_define(c->graph, &function));
    routine->defined_inputs = 1 + input_count;
}

nf_value nf_library_call(nf_compiler *c, nf_routine *routine, const nf_value *values)
{
    int count = 0;
    for (int i = 0; i < routine->formals.count; i++)
        count += values[i].type->cells;
    define(c, routine, count);
    nf_argument *arguments = nf_borrow(c, (size_t)count, sizeof *arguments), *next = arguments;
    for (int i = 0; i < routine->formals.count; i++)
        for (int j = 0; j < values[i].type->cells; j++)
            *next++ = (nf_argument){NULL, nf_cell_node(c, values[i].cells[j])};
    nf_node node = nf_graph_call(c->graph, routine->name->text, arguments, count);
    return nf_value_of_cell(c, nf_cell_of_node(c, routine->result->scalar, node));
}

typedef struct request {
    const char *name;
    int argument_count;
} request;

static void define_overloads(nf_compiler *c, void *data)
{
    const request *asked = data;
    for (int i = 0; i < c->library.count; i++) {
        nf_routine *routine = c->library.items[i].routine;
        if (!nf_symbol_is(routine->name, asked->name))
            continue;
        nf_prepare_routine(c, routine);
        int count = routine->formals.count;
        if (nf_is_variadic(routine) && asked->argument_count > count)
            count = asked->argument_count;
        if (fits_node(routine))
            define(c, routine, count);
    }
}

static void define_on_demand(void *user, nf_graph *graph, const char *name,
                             const nf_argument *arguments, int count)
{
    (void)arguments;
    nf_compiler c = {.options.formula.host.allocator = *(const nf_allocator *)user, .graph = graph};
    nf_error error;
    if (!nf_compiler_run(&c, define_overloads, &(request){name, count}, &error))
        nf_graph_fail(graph, &error);
}

static void release_allocator(void *user)
{
    nf_allocator allocator = *(const nf_allocator *)user;
    nf_release(&allocator, user);
}

bool nf_graph_use_library(nf_graph *graph, const nf_host *host, nf_error *error)
{
    nf_allocator allocator = host ? host->allocator : (nf_allocator){0};
    nf_allocator *kept = nf_allocate(&allocator, 1, sizeof *kept, error);
    if (!kept)
        return false;
    *kept = allocator;
    nf_graph_set_library(graph, (nf_library){define_on_demand, release_allocator, kept});
    return true;
}

typedef struct visitor {
    nf_library_visit_fn *visit;
    void *user;
} visitor;

static nf_library_input describe_input(nf_compiler *c, const nf_formal *formal)
{
    const nf_type *type = formal->type;
    nf_library_input input = {.name = formal->declared.name->symbol->text,
                              .type = nf_type_text(c, type),
                              .width = (type->kind == TYPE_ARRAY ? type->element : type)->width};
    if (formal->declared.value) {
        input.fallback = nf_default_text(c, formal);
        nf_graph_value(c->graph, nf_cell_node(c, nf_default_value(c, formal).cells[0]),
                       input.value);
    }
    return input;
}

static void visit_functions(nf_compiler *c, void *data)
{
    const visitor *to = data;
    for (int i = 0; i < c->library.count; i++) {
        nf_routine *routine = c->library.items[i].routine;
        if (!routine->notes)
            continue;
        nf_prepare_routine(c, routine);
        int count = routine->formals.count;
        nf_library_input *inputs = nf_keep(c, (size_t)count, sizeof *inputs);
        for (int j = 0; j < count; j++)
            inputs[j] = describe_input(c, &routine->formals.items[j]);
        const char *alias = note_text(c, find_note(routine, "@alias "));
        bool is_shape = count && nf_starts_with(alias ? alias : routine->name->text, "sd_");
        nf_library_function function = {
            .name = routine->name->text,
            .file = c->files.items[routine->start.file].path,
            .doc = alias ? NULL : note_text(c, find_note(routine, "")),
            .example = note_text(c, find_note(routine, "@example ")),
            .alias = alias,
            .result = nf_type_text(c, routine->result),
            .dimension = is_shape ? inputs[0].width : 0,
            .exact = find_note(routine, "@exact"),
            .lipschitz = lipschitz_of(c, routine),
            .inputs = inputs,
            .input_count = count,
        };
        to->visit(to->user, &function);
    }
}

bool nf_library_list(nf_library_visit_fn *visit, void *user, const nf_host *host, nf_error *error)
{
    nf_compiler c = {.options.formula.host = host ? *host : (nf_host){0},
                     .graph = nf_graph_create(host, error)};
    bool done = c.graph && nf_compiler_run(&c, visit_functions, &(visitor){visit, user}, error);
    nf_graph_free(c.graph);
    return done;
}
