// A graph's life, its nodes, and the nodes that have no operands.
#include "formula/graph.h"

#include "base/parallel.h"

#include <stdalign.h>

enum { STORE_PIECE = 16 << 10 };

nf_graph *nf_graph_create(const nf_host *host, nf_error *error)
{
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    nf_graph *graph = nf_allocate(allocator, 1, sizeof *graph, error);
    if (!graph)
        return NULL;
    *graph = (nf_graph){.store = {.allocator = *allocator, .error = &graph->program.error}};
    if (nf_program_start(&graph->program, allocator) && NF_GRAPH_RESERVE(graph, nodes))
        graph->nodes.items[graph->nodes.count++] = (nf_node_data){0};
    if (nf_graph_check(graph, error))
        return graph;
    nf_graph_free(graph);
    return NULL;
}

void nf_graph_free(nf_graph *graph)
{
    if (!graph)
        return;
    nf_graph_set_library(graph, (nf_library){0});
    for (int i = 0; i < graph->fields.count; i++)
        nf_field_free(graph->fields.items[i].field);
    nf_allocator allocator = graph->program.allocator;
    nf_program_clear(&graph->program);
    nf_arena_clear(&graph->store);
    nf_release(&allocator, graph->nodes.items);
    nf_release(&allocator, graph->parameters.items);
    nf_release(&allocator, graph->functions.items);
    nf_release(&allocator, graph->fields.items);
    nf_release(&allocator, graph->node_table.entries);
    nf_release(&allocator, graph->parameter_table.entries);
    nf_release(&allocator, graph->function_table.entries);
    nf_release(&allocator, graph);
}

void nf_graph_set_library(nf_graph *graph, nf_library library)
{
    if (graph->library.release)
        graph->library.release(graph->library.user);
    graph->library = library;
}

bool nf_graph_check(const nf_graph *graph, nf_error *error)
{
    bool failed = nf_program_failed(&graph->program);
    if (failed && error)
        *error = graph->program.error;
    return !failed;
}

nf_node nf_graph_fail(nf_graph *graph, const nf_error *error)
{
    return NF_GRAPH_FAIL(graph, error->status != NF_OK ? error->status : NF_ERROR_INPUT, "%s",
                         error->message);
}

bool nf_graph_has(nf_graph *graph, nf_node node)
{
    if (node <= 0 || node >= graph->nodes.count)
        return NF_GRAPH_FAIL(graph, NF_ERROR_ARGUMENT, "%d is not a node of this graph", (int)node);
    return !nf_program_failed(&graph->program);
}

void *nf_graph_keep(nf_graph *graph, const void *bytes, size_t size)
{
    size_t padded = (size / alignof(void *) + 1) * alignof(void *);
    if (padded > graph->spare_bytes) {
        size_t piece = padded > STORE_PIECE ? padded : STORE_PIECE;
        graph->spare = nf_arena_take(&graph->store, piece, 1);
        graph->spare_bytes = graph->spare ? piece : 0;
    }
    char *copy = graph->spare;
    if (!copy)
        return NULL;
    graph->spare += padded;
    graph->spare_bytes -= padded;
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

const char *nf_graph_keep_text(nf_graph *graph, const char *text)
{
    return nf_graph_keep(graph, text, strlen(text) + 1);
}

void nf_graph_label(nf_graph *graph, nf_node node, const char *label)
{
    if (nf_graph_width(graph, node) > 0 && !graph->nodes.items[node].label)
        graph->nodes.items[node].label = nf_graph_keep_text(graph, label);
}

static bool is_constant(const nf_graph *graph, const nf_vector *value)
{
    for (int i = 0; i < value->width; i++) {
        if (nf_scalar_get(&graph->program, value->at[i]).code != NF_CONSTANT)
            return false;
    }
    return true;
}

nf_node nf_graph_add(nf_graph *graph, nf_vector value, nf_spelling spelling)
{
    nf_program *program = &graph->program;
    if (nf_program_failed(program))
        return 0;
    if (is_constant(graph, &value))
        spelling = (nf_spelling){.kind = NF_NODE_CONSTANT};
    nf_node added = graph->nodes.count, scope = spelling.kind == NF_NODE_PLACEHOLDER ? added : 0;
    for (int i = 0; i < spelling.operand_count; i++) {
        if (graph->nodes.items[spelling.operands[i]].scope > scope)
            scope = graph->nodes.items[spelling.operands[i]].scope;
    }

    uint32_t hash = (uint32_t)value.width, tried = 0;
    for (int i = 0; i < value.width; i++)
        hash = nf_hash_add(hash, (uint32_t)value.at[i]);
    for (nf_node found; (found = nf_table_next(&graph->node_table, hash, &tried));) {
        // A spelling from inside a function's body cannot be printed outside it.
        const nf_node_data *other = &graph->nodes.items[found];
        bool in_reach = other->scope == 0 || other->scope == scope ||
                        nf_scalar_get(program, value.at[0]).traits & NF_IS_OPEN;
        if (in_reach && memcmp(&other->value, &value, sizeof value) == 0)
            return found;
    }

    if (added >= NF_MAX_NODES)
        return NF_GRAPH_FAIL(graph, NF_ERROR_LIMIT, "the graph passes the limit of %d nodes",
                             NF_MAX_NODES);
    spelling.operands =
        nf_graph_keep(graph, spelling.operands, (size_t)spelling.operand_count * sizeof(nf_node));
    if (!spelling.operands || !NF_GRAPH_RESERVE(graph, nodes) ||
        !nf_table_add(&graph->node_table, hash, added, &program->allocator, &program->error))
        return 0;
    graph->nodes.items[graph->nodes.count++] = (nf_node_data){value, spelling, scope, NULL};
    return added;
}

static bool check_width(nf_graph *graph, int width)
{
    return (width >= 1 && width <= 4) ||
           NF_GRAPH_FAIL(graph, NF_ERROR_ARGUMENT, "a node's width is 1 to 4, not %d", width);
}

nf_node nf_graph_number(nf_graph *graph, float value)
{
    return nf_graph_constant(graph, &value, 1);
}

nf_node nf_graph_constant(nf_graph *graph, const float *values, int width)
{
    if (!check_width(graph, width))
        return 0;
    nf_vector value = {.width = width};
    for (int i = 0; i < width; i++)
        value.at[i] = nf_scalar_constant(&graph->program, values[i]);
    return nf_graph_add(graph, value, (nf_spelling){.kind = NF_NODE_CONSTANT});
}

/// A node whose components have this code, and sources that count up from 4 x `detail`.
static nf_node add_source(nf_graph *graph, nf_node_kind kind, nf_code code, int detail, int width)
{
    nf_vector value = {.width = width};
    for (int i = 0; i < width; i++) {
        nf_scalar_step step = {.code = (uint8_t)code, .source = (uint32_t)(4 * detail + i)};
        value.at[i] = nf_scalar_intern(&graph->program, step);
    }
    return nf_graph_add(graph, value, (nf_spelling){.kind = kind, .detail = detail});
}

nf_node nf_graph_point(nf_graph *graph, int dimension)
{
    if (dimension != 2 && dimension != 3)
        return NF_GRAPH_FAIL(graph, NF_ERROR_ARGUMENT, "a point has 2 or 3 coordinates, not %d",
                             dimension);
    if (graph->dimension != 0 && graph->dimension != dimension)
        return NF_GRAPH_FAIL(graph, NF_ERROR_ARGUMENT,
                             "this graph's point has %d coordinates, not %d", graph->dimension,
                             dimension);
    graph->dimension = dimension;
    return add_source(graph, NF_NODE_POINT, NF_COORDINATE, 0, dimension);
}

nf_node nf_graph_time(nf_graph *graph)
{
    return add_source(graph, NF_NODE_TIME, NF_TIME, 0, 1);
}

nf_node nf_graph_placeholder(nf_graph *graph, int width)
{
    if (!check_width(graph, width))
        return 0;
    return add_source(graph, NF_NODE_PLACEHOLDER, NF_PLACEHOLDER, graph->nodes.count, width);
}

int nf_graph_find_parameter(const nf_graph *graph, const char *name)
{
    uint32_t hash = nf_hash_text(name, strlen(name)), tried = 0;
    for (int32_t found; (found = nf_table_next(&graph->parameter_table, hash, &tried));) {
        if (strcmp(graph->parameters.items[found - 1].parameter.name, name) == 0)
            return found - 1;
    }
    return -1;
}

nf_node nf_graph_parameter(nf_graph *graph, const nf_parameter *parameter)
{
    if (!parameter->name || !*parameter->name)
        return NF_GRAPH_FAIL(graph, NF_ERROR_ARGUMENT, "a parameter needs a name");
    if (!check_width(graph, parameter->width) || !nf_graph_check(graph, NULL))
        return 0;
    int index = nf_graph_find_parameter(graph, parameter->name);
    if (index >= 0) {
        const nf_named_parameter *known = &graph->parameters.items[index];
        if (known->parameter.width == parameter->width)
            return known->node;
        return NF_GRAPH_FAIL(graph, NF_ERROR_INPUT, "parameter '%s' has both width %d and width %d",
                             parameter->name, known->parameter.width, parameter->width);
    }

    index = graph->parameters.count;
    nf_named_parameter added = {
        *parameter, add_source(graph, NF_NODE_PARAMETER, NF_PARAMETER, index, parameter->width),
        UINTPTR_MAX};
    added.parameter.name = nf_graph_keep_text(graph, parameter->name);
    uint32_t hash = nf_hash_text(parameter->name, strlen(parameter->name));
    if (!nf_graph_check(graph, NULL) || !NF_GRAPH_RESERVE(graph, parameters) ||
        !nf_table_add(&graph->parameter_table, hash, index + 1, &graph->program.allocator,
                      &graph->program.error))
        return 0;
    graph->parameters.items[graph->parameters.count++] = added;
    return added.node;
}

int nf_graph_width(const nf_graph *graph, nf_node node)
{
    return node > 0 && node < graph->nodes.count ? nf_node_value(graph, node).width : 0;
}

bool nf_graph_value(const nf_graph *graph, nf_node node, float *values)
{
    int width = nf_graph_width(graph, node);
    if (width == 0 || graph->nodes.items[node].spelling.kind != NF_NODE_CONSTANT)
        return false;
    for (int i = 0; i < width; i++)
        values[i] = nf_scalar_value(&graph->program, nf_node_value(graph, node).at[i]);
    return true;
}
