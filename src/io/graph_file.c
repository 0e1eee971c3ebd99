#include "io/graph_file.h"

#include "formula/graph.h"
#include "io/path.h"
#include "io/text.h"

#include <float.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>

enum { FORMAT_VERSION = 1, NAME_BYTES = 128 };

#define REFUSE(self, ...) NF_GRAPH_FAIL((self)->graph, NF_ERROR_INPUT, __VA_ARGS__)

typedef struct reader {
    nf_graph *graph;
    const char *path;
    nf_files files;
    int dimension;
    json_t *nodes;
    /// By name: the node once it is built, or null while it waits for those that it uses.
    json_t *built;
    json_t *pending; ///< A stack of names.
} reader;

/// Fails unless each key is among `known`, which are between spaces, or is for people and editors.
static bool check_keys(reader *self, json_t *object, const char *known)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        char spaced[NAME_BYTES];
        snprintf(spaced, sizeof spaced, " %s ", key);
        const char *type = json_string_value(json_object_get(object, "type"));
        if (!strstr(known, spaced) && !strstr(" comment editor ", spaced))
            return REFUSE(self, "unknown key \"%s\"%s%s; the keys here are:%s(and comment, editor)",
                          key, type ? " for the type " : "", type ? type : "", known);
    }
    return true;
}

/// The length of the node's name in a reference such as "ball" or "ball.xy".
static size_t name_length(const reader *self, const char *reference)
{
    const char *dot = strrchr(reference, '.');
    return dot && !json_object_get(self->nodes, reference) ? (size_t)(dot - reference)
                                                           : strlen(reference);
}

static nf_node read_reference(reader *self, const char *reference)
{
    size_t length = name_length(self, reference);
    nf_node node = (nf_node)json_integer_value(json_object_getn(self->built, reference, length));
    if (!node && length == 1 && *reference == 'p')
        node = nf_graph_point(self->graph, self->dimension);
    else if (!node && length == 4 && memcmp(reference, "time", 4) == 0)
        node = nf_graph_time(self->graph);
    else if (!node)
        return REFUSE(self, "no node is named \"%s\"; a number is written without quotes",
                      reference);
    return reference[length] ? nf_graph_swizzle(self->graph, node, reference + length + 1) : node;
}

static nf_node read_value(reader *self, json_t *value)
{
    if (json_is_string(value))
        return read_reference(self, json_string_value(value));
    if (json_is_boolean(value))
        return nf_graph_number(self->graph, json_is_true(value));
    if (json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX)
        return nf_graph_number(self->graph, (float)json_number_value(value));
    size_t count = json_array_size(value);
    if (count < 1 || count > 4)
        return REFUSE(self, "a value is a number that fits a float, a node's name, or a list of 1 "
                            "to 4 of those");
    nf_node parts[4];
    for (size_t i = 0; i < count; i++)
        parts[i] = read_value(self, json_array_get(value, i));
    return nf_graph_join(self->graph, parts, (int)count);
}

/// Reads numbers with no node among them, and returns how many, or 0.
static int read_numbers(reader *self, json_t *value, float numbers[4])
{
    nf_node node = value ? read_value(self, value) : 0;
    return nf_graph_value(self->graph, node, numbers) ? nf_graph_width(self->graph, node) : 0;
}

static nf_node read_parameter(reader *self, const char *name, json_t *node)
{
    if (!check_keys(self, node, " type value range color "))
        return 0;
    json_t *range = json_object_get(node, "range");
    nf_parameter parameter = {.name = name,
                              .has_range = range != NULL,
                              .is_color = json_is_true(json_object_get(node, "color"))};
    parameter.width = read_numbers(self, json_object_get(node, "value"), parameter.value);
    float ends[4] = {0};
    if (parameter.width == 0 || (range && read_numbers(self, range, ends) != 2))
        return REFUSE(self,
                      "a parameter needs a \"value\" of 1 to 4 numbers, and its \"range\", if "
                      "any, is two");
    parameter.low = ends[0];
    parameter.high = ends[1];
    return nf_graph_parameter(self->graph, &parameter);
}

/// Reads the inputs of a node that has no defaults. `names` ends at NULL or after three.
static int read_required(reader *self, const char *type, json_t *inputs, const char *const *names,
                         nf_node *operands)
{
    char known[NAME_BYTES] = " ";
    int count = 0;
    for (; count < 3 && names[count]; count++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s ", names[count]);
    if (!check_keys(self, inputs, known))
        return 0;
    for (int i = 0; i < count; i++) {
        json_t *value = json_object_get(inputs, names[i]);
        if (!value || json_is_null(value))
            return REFUSE(self, "%s: input '%s' has no default, so it must be connected", type,
                          names[i]);
        operands[i] = read_value(self, value);
    }
    return count;
}

static nf_node read_field(reader *self, const char *type, json_t *node)
{
    const char *file = json_string_value(json_object_get(node, "file"));
    nf_node point = 0;
    if (!check_keys(self, node, " type file inputs ") ||
        !read_required(self, type, json_object_get(node, "inputs"), (const char *[]){"p", NULL},
                       &point))
        return 0;
    if (!file)
        return REFUSE(self, "%s needs the name of a \"file\"", type);
    nf_path path;
    nf_error error;
    if (!nf_path_beside(self->path, file, &path, &error))
        return nf_graph_fail(self->graph, &error);
    if (point && !nf_graph_find_field(self->graph, path.text)) {
        nf_field *field = self->files.load(self->files.user, path.text, &error);
        if (!field)
            return nf_graph_fail(self->graph, &error);
        nf_graph_add_field(self->graph, path.text, field);
    }
    return strcmp(type, "field") == 0 ? nf_graph_field(self->graph, path.text, point)
                                      : nf_graph_field_fit(self->graph, path.text, point);
}

/// Whether a value is a list of vectors, such as a polygon's vertices, and not one vector.
static bool is_list(reader *self, json_t *value)
{
    int width = 0;
    for (size_t i = 0; i < json_array_size(value) && width <= 4; i++)
        width += nf_graph_width(self->graph, read_value(self, json_array_get(value, i)));
    return width > 4;
}

static nf_node read_call(reader *self, const char *type, json_t *inputs)
{
    nf_graph *graph = self->graph;
    NF_ARRAY(nf_argument) arguments = {0};
    const char *key;
    json_t *value;
    json_object_foreach(inputs, key, value)
    {
        bool has_items = is_list(self, value);
        for (size_t i = 0; i < (has_items ? json_array_size(value) : 1); i++) {
            char name[NAME_BYTES];
            snprintf(name, sizeof name, "%s_%zu", key, i);
            json_t *item = has_items ? json_array_get(value, i) : value;
            nf_argument argument = {has_items ? nf_graph_keep_text(graph, name) : key,
                                    json_is_null(item) ? 0 : read_value(self, item)};
            if (NF_ARRAY_RESERVE(arguments, &graph->program.allocator, &graph->program.error))
                arguments.items[arguments.count++] = argument;
        }
    }
    nf_node node = nf_graph_call(graph, type, arguments.items, arguments.count);
    nf_release(&graph->program.allocator, arguments.items);
    return node;
}

/// The nodes that it uses are built already.
static nf_node read_node(reader *self, const char *name, json_t *node)
{
    if (!json_is_object(node))
        return read_value(self, node);
    const char *type = json_string_value(json_object_get(node, "type"));
    json_t *inputs = json_object_get(node, "inputs");
    if (!type || (inputs && !json_is_object(inputs)))
        return REFUSE(self, "it needs a \"type\", and its \"inputs\" are an object");
    if (strcmp(type, "parameter") == 0)
        return read_parameter(self, name, node);
    if (strcmp(type, "field") == 0 || strcmp(type, "field_fit") == 0)
        return read_field(self, type, node);
    if (!check_keys(self, node, " type inputs "))
        return 0;
    for (nf_op op = 0; op < NF_OP_COUNT; op++) {
        if (strcmp(type, nf_op_describe(op)->name) != 0)
            continue;
        nf_node operands[3] = {0};
        int count = read_required(self, type, inputs, nf_op_describe(op)->inputs, operands);
        return nf_graph_apply(self->graph, op, operands, count);
    }
    return read_call(self, type, inputs);
}

static void check_memory(reader *self, int status)
{
    if (status != 0)
        (void)NF_GRAPH_FAIL(self->graph, NF_ERROR_MEMORY, "out of memory");
}

/// Pushes the nodes that a value, or an object of them, uses and that are still to be built.
static void push_uses(reader *self, json_t *value)
{
    const char *text = json_string_value(value), *key;
    json_t *item;
    json_object_foreach(value, key, item) push_uses(self, item);
    for (size_t i = 0; i < json_array_size(value); i++)
        push_uses(self, json_array_get(value, i));
    size_t length = text ? name_length(self, text) : 0;
    if (!text || !json_object_getn(self->nodes, text, length))
        return;
    json_t *state = json_object_getn(self->built, text, length);
    if (json_is_null(state))
        (void)REFUSE(self, "it uses \"%s\", which depends on it in turn; break the cycle", text);
    else if (!state)
        check_memory(self, json_array_append_new(self->pending, json_stringn(text, length)));
}

/// Builds what a value uses. Chains of nodes can be far deeper than the C stack.
static void build_uses(reader *self, json_t *value)
{
    push_uses(self, value);
    for (size_t count;
         nf_graph_check(self->graph, NULL) && (count = json_array_size(self->pending));) {
        const char *name = json_string_value(json_array_get(self->pending, count - 1));
        json_t *node = json_object_get(self->nodes, name),
               *state = json_object_get(self->built, name);
        if (!state) {
            check_memory(self, json_object_set(self->built, name, json_null()));
            push_uses(self, json_is_object(node) ? json_object_get(node, "inputs") : node);
        } else if (json_is_null(state)) {
            json_t *made = json_integer(read_node(self, name, node));
            check_memory(self, json_object_set_new(self->built, name, made));
        }
        if (!nf_graph_check(self->graph, NULL)) {
            char place[NAME_BYTES];
            snprintf(place, sizeof place, "node \"%.100s\"", name);
            nf_error_locate(&self->graph->program.error, place);
        } else if (state) {
            json_array_remove(self->pending, count - 1);
        }
    }
}

/// Nodes are built as they are used, but parameters are listed in the file's order.
static void rank_parameters(reader *self)
{
    uintptr_t rank = 0;
    const char *name;
    json_t *node;
    json_object_foreach(self->nodes, name, node)
    {
        int index = nf_graph_find_parameter(self->graph, name);
        if (index >= 0)
            self->graph->parameters.items[index].rank = rank++;
    }
}

static nf_node read_document(reader *self, json_t *document)
{
    json_t *result = json_object_get(document, "result");
    json_t *dimension = json_object_get(document, "dimension");
    double version = json_number_value(json_object_get(document, "format_version"));
    self->nodes = json_object_get(document, "nodes");
    if (json_object_get(document, "encoding"))
        return REFUSE(self, "this is the sidecar of a baked file; give that file instead");
    if (!self->nodes && !result)
        return REFUSE(self,
                      "this JSON is no shape: it has neither the \"nodes\" and \"result\" of a "
                      "node file nor the \"atlas\" of a font's layout");
    if (version > FORMAT_VERSION)
        return REFUSE(self,
                      "its format_version is %g, and this release reads up to %d; update "
                      "Nearfield",
                      version, FORMAT_VERSION);
    if (version != FORMAT_VERSION || !json_is_object(self->nodes) || !result)
        return REFUSE(self, "a node file needs \"format_version\": 1, an object of \"nodes\" and "
                            "a \"result\"");
    if (dimension && json_number_value(dimension) != 2 && json_number_value(dimension) != 3)
        return REFUSE(self, "\"dimension\" is 2 or 3");
    self->dimension = dimension ? (int)json_number_value(dimension) : 3;
    if (!check_keys(self, document, " format_version dimension nodes result "))
        return 0;
    nf_graph_point(self->graph, self->dimension);
    build_uses(self, result);
    rank_parameters(self);
    return read_value(self, result);
}

nf_node nf_graph_read_json(nf_graph *graph, nf_source source, nf_files files)
{
    nf_span text = {source.text, source.text + source.length};
    nf_span_skip(&text, "\xEF\xBB\xBF");
    if (source.length > 0 && memchr(source.text, 0, source.length))
        return NF_GRAPH_FAIL(graph, NF_ERROR_INPUT,
                             "it has zero bytes, as UTF-16 does; save it as UTF-8");
    json_error_t cause;
    json_t *document = json_loadb(text.start, nf_span_length(text),
                                  JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &cause);
    if (!document)
        return NF_GRAPH_FAIL(graph, NF_ERROR_INPUT, "line %d, column %d: this is not JSON: %s",
                             cause.line, cause.column, cause.text);
    reader self = {graph, source.path, files, .built = json_object(), .pending = json_array()};
    check_memory(&self, !self.built || !self.pending);
    nf_node result = read_document(&self, document);
    json_decref(self.pending);
    json_decref(self.built);
    json_decref(document);
    return nf_graph_check(graph, NULL) ? result : 0;
}
