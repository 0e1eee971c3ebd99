// A draft is what every target prints from: a graph of its own, into which the field is copied
// with nothing dead, and only in operations that mean the same on every GPU.
//
// In a draft's graph:
// - Comparisons, NOT, AND, OR, RANDOM, HASH and the condition of a SELECT have width 1.
// - There is no ANY, ALL, SMOOTH_MIN or NORMALIZE. LENGTH, DISTANCE, DOT and CROSS take vectors
//   of one width. Any other operation may have operands of width 1 beside wider ones.
// - The base of a POW is never negative where the result is a number.
// - A swizzle may repeat a node of width 1.
// - A CALL has all its operands, at their inputs' widths. If the target inlines, there are none.
// - A PARAMETER's name in the graph is its identifier.
// - A FIELD is a probe: see nf_probe.
//
// Failures, of memory too, are kept in the graph, and later calls do nothing.
#ifndef NF_EMIT_DRAFT_H
#define NF_EMIT_DRAFT_H

#include "emit/code.h"
#include "formula/graph.h"

#include <nearfield/shader.h>

typedef struct nf_target nf_target;

/// What only a GPU can compute: the `detail` of an NF_NODE_FIELD.
typedef enum nf_probe {
    NF_PROBE_DDX, ///< How its operand changes from one pixel to the next across the screen.
    NF_PROBE_DDY, ///< The same up or down it.
    /// Plus a texture's index: its 4 channels, filtered, at a 2- or 3-vector from 0 to 1.
    NF_PROBE_TEXTURE,
} nf_probe;

typedef struct nf_draft_texture {
    nf_shader_texture shown;
    const char *sampler; ///< The identifier with "Sampler" after it, as in an Unreal Custom node.
    const nf_field *field;
    nf_grid *baked; ///< The grid, if it is the draft's own.
    int readers[2]; ///< For its distance and its true distance: 1 + a function's index, or 0.
    bool is_used;
} nf_draft_texture;

typedef struct nf_draft_parameter {
    const char *label; ///< The name that its author gave it. NULL: the engine gives it.
    bool is_used;
} nf_draft_parameter;

typedef struct nf_taken_name {
    const char *text;
    int scope;
} nf_taken_name;

typedef struct nf_draft {
    nf_shader shader; ///< Filled in last.
    nf_arena arena;   ///< Holds this struct too.
    nf_arena scratch; ///< Rewound by whoever takes from it.
    const nf_target *target;
    bool inlines; ///< Starts as the target's.
    const nf_field *field;
    nf_shader_options options;
    const nf_view *view; ///< The picture that a material is to match, or NULL for a function.
    nf_graph *graph;
    /// The power that takes an sRGB colour to the engine's own, or 0 if that is sRGB. If it is a
    /// constant, the defaults of colours are converted. Else the engine converts them.
    nf_node gamma;

    nf_list parameters; ///< Of nf_draft_parameter, one for each of the graph's.
    nf_draft_texture textures[NF_MAX_SHADER_TEXTURES];
    int texture_count;
    bool uses_time;
    /// What goes first among the inputs of each function that reads parameters, textures or the
    /// time, and among its arguments. Each is empty, or ends with ", ".
    const char *context_inputs, *context_arguments;

    nf_list names; ///< Of nf_taken_name.
    nf_table name_table;
    int renamed;     ///< How many names have needed a number.
    nf_list sources; ///< See copy.c.
    nf_list visits;  ///< For each node, the last of nf_draft_order's walks that met it.
    int walk;
} nf_draft;

/// An empty draft for a target that exists. `field` may be NULL. Free it with nf_shader_free.
nf_draft *nf_draft_start(const nf_field *field, const nf_shader_options *options, nf_error *error);

/// Has the draft's target write the text. On failure, frees the draft and returns NULL.
nf_shader *nf_draft_finish(nf_draft *draft, nf_error *error);

#define NF_DRAFT_FAIL(draft, ...) NF_GRAPH_FAIL((draft)->graph, __VA_ARGS__)

static inline bool nf_draft_failed(const nf_draft *draft)
{
    return nf_program_failed(&draft->graph->program);
}

static inline nf_spelling nf_draft_spelling(const nf_draft *draft, nf_node node)
{
    return draft->graph->nodes.items[node].spelling;
}

/// As printf, into a string that lasts as long as the draft. Empty on failure.
const char *nf_draft_format(nf_draft *draft, const char *format, ...) NF_PRINTF(2, 3);

/// The nodes of a graph that `root` is spelled with, each after its operands, and `root` last.
/// `visits` is a list of int32_t that the walks of one graph share, each with its own `walk` above
/// 0. Empty on failure.
nf_list nf_nodes_in_order(const nf_graph *graph, nf_node root, nf_list *visits, int walk);

/// nf_nodes_in_order in the draft's graph. Marks the parameters, textures and time that it meets
/// as used: only those are declared and listed in the nf_shader.
nf_list nf_draft_order(nf_draft *draft, nf_node root);

/// Adds a parameter, under an identifier that is made from its name. With the option `constants`,
/// gives its value.
nf_node nf_draft_add_parameter(nf_draft *draft, nf_parameter parameter);

/// A value that the engine has, which `code` reads. It is a parameter that is never listed.
nf_node nf_draft_given(nf_draft *draft, const char *code, int width);

/// The name in the code of the time.
const char *nf_draft_time(nf_draft *draft);

nf_node nf_draft_probe(nf_draft *draft, nf_probe probe, nf_node operand);

/// Which components of a formula's result to take.
typedef enum nf_part {
    NF_PART_DISTANCE,
    NF_PART_ATTRIBUTE, ///< The colour or the material, which the field must have.
    NF_PART_WHOLE,     ///< The result as its author returned it.
} nf_part;

/// Adds a formula's parameters, so that they keep their names whatever is added later.
void nf_draft_declare(nf_draft *draft, const nf_field *field);

/// A field's value at a node of the draft, written out in full. A field that is no formula is
/// read from a texture.
nf_node nf_draft_field(nf_draft *draft, const nf_field *field, nf_part part, nf_node point);

/// Defines a function in the draft's graph, under the prefix and a name that no other has, and
/// returns its index, or -1.
int nf_draft_define(nf_draft *draft, nf_function function);

/// A call of such a function.
nf_node nf_draft_call(nf_draft *draft, int function, const nf_node *operands);

#endif
