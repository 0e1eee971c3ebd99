#include "io/formula_file.h"
#include "io/find_file.h"

#include "base/error.h"
#include "io/font/atlas_page.h"
#include "io/graph_file.h"
#include "io/text.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 16, MAX_FIELDS = 1000, MAX_FILE_BYTES = 256 << 20 };

static const char *const text_extensions[] = {".glsl",  ".hlsl",     ".frag", ".fs",
                                              ".fsh",   ".ush",      ".usf",  ".cginc",
                                              ".hlsli", ".gdshader", ".t3d"};

/// A formula that is being compiled, within those that name it.
typedef struct reader {
    const char *path; ///< NULL for text from no file.
    const nf_load_options *options;
    const struct reader *outer;
    int *fields; ///< How many the outermost formula has loaded, through all others.
} reader;

static nf_field *read_formula(reader *self, nf_error *error);

typedef enum notation { NOTATION_CODE, NOTATION_NODES, NOTATION_LISTING } notation;

static notation notation_of_path(const char *path)
{
    if (nf_path_has_extension(path, ".vm"))
        return NOTATION_LISTING;
    return nf_path_has_extension(path, ".json") ? NOTATION_NODES : NOTATION_CODE;
}

/// Past white space, a byte order mark and, with `comments`, lines that start with #.
static const char *skip_blanks(const char *text, const char *end, bool comments)
{
    for (bool in_comment = false; text < end; text++) {
        in_comment = *text != '\n' && *text != '\r' && (in_comment || (comments && *text == '#'));
        if (!in_comment && !strchr(" \t\r\n\xEF\xBB\xBF", *text))
            break;
    }
    return text;
}

/// For text from no file. A node file starts with a quoted key.
static notation notation_of_text(nf_source source)
{
    const char *end = source.text + source.length, *at = skip_blanks(source.text, end, false);
    if (at < end && *at == '{') {
        at = skip_blanks(at + 1, end, false);
        return at < end && *at == '"' ? NOTATION_NODES : NOTATION_CODE;
    }
    // A listing can only start with `NAME var-x` or its kin, or with `NAME const NUMBER`.
    char line[256], opcode[8], next = ' ';
    at = skip_blanks(at, end, true);
    snprintf(line, sizeof line, "%.*s", end - at < 255 ? (int)(end - at) : 255, at);
    if (sscanf(line, "%*s %7s %c", opcode, &next) < 1 || strncmp(line, "return", 6) == 0 ||
        *line == '/')
        return NOTATION_CODE;
    bool is_constant = strcmp(opcode, "const") == 0 && strchr("+-.0123456789", next);
    return is_constant || strncmp(opcode, "var-", 4) == 0 ? NOTATION_LISTING : NOTATION_CODE;
}

bool nf_is_formula_path(const char *path)
{
    for (size_t i = 0; i < sizeof text_extensions / sizeof *text_extensions; i++)
        if (nf_path_has_extension(path, text_extensions[i]))
            return true;
    return notation_of_path(path) != NOTATION_CODE;
}

static void announce(const nf_load_options *options, const char *path)
{
    if (options->on_file)
        options->on_file(options->host.user, path);
}

static bool load_source(nf_buffer *text, const char *path, nf_error *error)
{
    return nf_buffer_load_within(text, path, MAX_FILE_BYTES, error) && nf_text_decode(text, error);
}

/// The file that a formula means by `typed`. The result may point into `room`.
static const char *find_named(const char *typed, nf_path *room)
{
    if (!nf_path_append(typed, "", room, NULL))
        return typed;
    nf_path_mend(room);
    return room->text;
}

static char *read_included(void *user, const char *typed, size_t *length, nf_error *error)
{
    const reader *self = user;
    nf_path room;
    const char *path = find_named(typed, &room);
    announce(self->options, path);
    nf_buffer text = {.allocator = &self->options->host.allocator};
    bool is_empty = nf_file_exists(path) && !nf_file_has_bytes(path);
    if (is_empty)
        nf_buffer_add_text(&text, "\n");
    if (is_empty ? !nf_buffer_check(&text, error) : !load_source(&text, path, error)) {
        nf_buffer_free(&text);
        nf_error_locate(error, path);
    }
    *length = text.size;
    return text.data;
}

static bool may_load(const reader *self, const char *path, nf_error *error)
{
    if (++*self->fields > MAX_FIELDS)
        return NF_FAIL(error, NF_ERROR_LIMIT, "a formula may read at most %d files with field()",
                       MAX_FIELDS);
    int depth = 0;
    for (const reader *open = self; open; open = open->outer, depth++)
        if (open->path && nf_file_same(open->path, path))
            return NF_FAIL(error, NF_ERROR_INPUT,
                           "%s reads itself through field(), in a cycle; bake it first, and read "
                           "the baked file",
                           path);
    if (depth > MAX_DEPTH)
        return NF_FAIL(error, NF_ERROR_LIMIT, "formulas read formulas more than %d deep",
                       MAX_DEPTH);
    return true;
}

static nf_field *load_field(void *user, const char *typed, nf_error *error)
{
    const reader *self = user;
    nf_path room;
    const char *path = find_named(typed, &room);
    if (!may_load(self, path, error))
        return NULL;
    announce(self->options, path);
    // The entry, settings, box and names are for the outermost input. Only field_fit needs the box
    // of an inner formula, and finds it.
    nf_load_options options = *self->options;
    options.entry = NULL;
    options.dimension = 0;
    options.accepts_color = false;
    options.asset = (nf_asset_options){.cutouts = options.asset.cutouts};
    options.formula = (nf_formula_options){.time = options.formula.time, .has_bounds = true};
    if (!nf_is_formula_path(path))
        return nf_load(path, &options, error);
    nf_field *field;
    if (!nf_try_atlas_page(path, &options, &field, error))
        field = read_formula(&(reader){path, &options, self, self->fields}, error);
    if (!field)
        nf_error_locate(error, path);
    return field;
}

static nf_field *compile_graph(nf_source source, bool is_listing, const nf_text_options *options,
                               nf_error *error)
{
    if (options->entry) {
        nf_error_set(error, NF_ERROR_ARGUMENT, "a graph has one result, and no entry to choose");
        return NULL;
    }
    const nf_host *host = &options->formula.host;
    nf_graph *graph = nf_graph_create(host, error);
    if (!graph || (!is_listing && !nf_graph_use_library(graph, host, error))) {
        nf_graph_free(graph);
        return NULL;
    }
    if (is_listing && options->dimension == 3)
        nf_graph_point(graph, 3);
    nf_node result = is_listing ? nf_graph_read_vm(graph, source.text, source.length)
                                : nf_graph_read_json(graph, source, options->files);
    return nf_graph_compile(graph, result, &options->formula, error);
}

static nf_field *compile(reader *self, nf_source source, nf_error *error)
{
    const nf_load_options *options = self->options;
    nf_text_options text = {.entry = options->entry,
                            .dimension = options->dimension,
                            .accepts_color = options->accepts_color,
                            .files = {read_included, load_field, self},
                            .formula = options->formula};
    text.formula.host = options->host;
    notation written = self->path ? notation_of_path(self->path) : notation_of_text(source);
    if (written == NOTATION_CODE)
        return nf_compile_text(source, &text, error);
    source.path = source.path ? source.path : "formula";
    nf_field *field = compile_graph(source, written == NOTATION_LISTING, &text, error);
    if (!field && !self->path)
        nf_error_locate(error, source.path);
    return field;
}

static nf_field *read_formula(reader *self, nf_error *error)
{
    nf_buffer text = {.allocator = &self->options->host.allocator};
    nf_field *field = NULL;
    if (load_source(&text, self->path, error))
        field = compile(self, (nf_source){self->path, text.data, text.size}, error);
    nf_buffer_free(&text);
    return field;
}

nf_field *nf_load_formula(const char *path, const nf_load_options *options, nf_error *error)
{
    return read_formula(&(reader){path, options, NULL, &(int){0}}, error);
}

nf_field *nf_load_text(nf_source source, const nf_load_options *options, nf_error *error)
{
    nf_load_options defaults = nf_load_defaults();
    reader self = {NULL, options ? options : &defaults, NULL, &(int){0}};
    if (source.length == 0 ||
        !nf_span_is_utf16((nf_span){source.text, source.text + source.length}))
        return compile(&self, source, error);
    nf_buffer text = {.allocator = &self.options->host.allocator};
    nf_buffer_add(&text, source.text, source.length);
    nf_field *field = NULL;
    if (nf_buffer_check(&text, error) && nf_text_decode(&text, error))
        field = compile(&self, (nf_source){source.path, text.data, text.size}, error);
    nf_buffer_free(&text);
    return field;
}
