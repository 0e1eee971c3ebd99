// Inside a graph.
//
// A node is known by its components, which are steps of the graph's scalar program. Two spellings
// of one value are therefore one node, and a node is constant when its components are. Each node
// also keeps the first spelling that made it, with vectors and calls intact, for printing.
#ifndef NF_FORMULA_GRAPH_H
#define NF_FORMULA_GRAPH_H

#include "base/arena.h"
#include "base/error.h"
#include "formula/program.h"

typedef enum nf_node_kind {
    NF_NODE_CONSTANT,
    NF_NODE_POINT,
    NF_NODE_TIME,
    NF_NODE_PARAMETER, ///< `detail` indexes the parameters.
    NF_NODE_PLACEHOLDER,
    NF_NODE_SWIZZLE, ///< `detail` has two bits for each component, the first lowest.
    NF_NODE_JOIN,
    NF_NODE_OPERATION, ///< `detail` is the nf_op.
    NF_NODE_CALL,      ///< `detail` indexes the functions. An operand of 0 takes its fallback.
    NF_NODE_FIELD,     ///< `detail` indexes the fields.
} nf_node_kind;

typedef struct nf_spelling {
    nf_node_kind kind;
    int detail;
    const nf_node *operands;
    int operand_count;
} nf_spelling;

typedef struct nf_node_data {
    nf_vector value;
    nf_spelling spelling;
    nf_node scope;     ///< The last placeholder that the spelling uses, or 0.
    const char *label; ///< The first name that its author gave it, for printing, or NULL.
} nf_node_data;

typedef struct nf_named_parameter {
    nf_parameter parameter;
    nf_node node;
    /// Rises with the place of its declaration, for readers that add parameters as they are used.
    /// UINTPTR_MAX if it has none.
    uintptr_t rank;
} nf_named_parameter;

typedef struct nf_named_field {
    const char *name;
    nf_field *field;
} nf_named_field;

struct nf_graph {
    nf_program program; ///< Holds the allocator and the failure too.
    nf_arena store;     ///< For names, operands and inputs.
    nf_library library;
    int dimension; ///< 0 until the point is asked for.
    NF_ARRAY(nf_node_data) nodes;
    NF_ARRAY(nf_named_parameter) parameters;
    NF_ARRAY(nf_function) functions;
    NF_ARRAY(nf_named_field) fields;
    nf_table node_table;
    nf_table parameter_table, function_table; ///< By name, of 1 + the index.
    char *spare;                              ///< What is left of the last piece of `store`.
    size_t spare_bytes;
};

/// Records a failure, unless there is one already. An expression that is 0.
#define NF_GRAPH_FAIL(graph, ...)                                                                  \
    (nf_program_failed(&(graph)->program) ? (void)0                                                \
                                          : nf_error_set(&(graph)->program.error, __VA_ARGS__),    \
     0)

/// Makes room for one more item in one of the graph's lists.
#define NF_GRAPH_RESERVE(graph, list)                                                              \
    NF_ARRAY_RESERVE((graph)->list, &(graph)->program.allocator, &(graph)->program.error)

/// Whether the graph is sound and has this node. Fails the graph if not.
bool nf_graph_has(nf_graph *graph, nf_node node);

static inline nf_vector nf_node_value(const nf_graph *graph, nf_node node)
{
    return graph->nodes.items[node].value;
}

/// `value`, repeated to `width` if its own is 1.
nf_vector nf_vector_widen(nf_vector value, int width);

/// The node with these components. If it is new, the spelling is copied.
nf_node nf_graph_add(nf_graph *graph, nf_vector value, nf_spelling spelling);

/// Copies that last as long as the graph, or NULL with the graph failed.
void *nf_graph_keep(nf_graph *graph, const void *bytes, size_t size);
const char *nf_graph_keep_text(nf_graph *graph, const char *text);

/// Copies `label`, unless the node has one. `node` may be 0.
void nf_graph_label(nf_graph *graph, nf_node node, const char *label);

/// The index of the parameter with this name, or -1.
int nf_graph_find_parameter(const nf_graph *graph, const char *name);

typedef struct nf_op_info {
    const char *name;      ///< As in node files.
    const char *inputs[3]; ///< NULL past the last.
} nf_op_info;

const nf_op_info *nf_op_describe(nf_op op);

/// An operation on `count` operands.
nf_node nf_graph_apply(nf_graph *graph, nf_op op, const nf_node *operands, int count);

#endif
