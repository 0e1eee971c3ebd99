// Plans: which nodes of a graph, and which of their components, a result needs.
#ifndef NF_EMIT_PLAN_H
#define NF_EMIT_PLAN_H

#include "emit/draft.h"

typedef struct nf_plan nf_plan;

typedef struct nf_plan_step {
    nf_node node;
    unsigned needed; ///< A bit for each component. With none, the step is to be skipped.
    /// The positions of its operands among the steps. -1: an input of a call takes its fallback.
    const int *operands;
    int input; ///< For a placeholder: which of the function's inputs it is, or -1.
} nf_plan_step;

struct nf_plan {
    nf_plan_step *steps; ///< Each after its operands, and the result last.
    int count;
    unsigned *input_needs; ///< For a function: the components that it needs of each input.
    bool is_pure;          ///< It reads no point, time, parameter or field.
};

/// The plans of one graph.
typedef struct nf_planner {
    nf_draft *draft;
    const nf_graph *graph;
    const nf_plan *(*of_functions)[16]; ///< By the function, then the components needed.
    int *positions;                     ///< Scratch, for each node.
    nf_list visits;
    int walk, depth;
} nf_planner;

bool nf_planner_start(nf_planner *planner, nf_draft *draft, const nf_graph *graph);

/// NULL on failure. `function`, which may be NULL, owns the placeholders that `root` uses.
const nf_plan *nf_plan_node(nf_planner *planner, nf_node root, unsigned needed,
                            const nf_function *function);

/// The same for a function's body, made only once.
const nf_plan *nf_plan_function(nf_planner *planner, int function, unsigned needed);

static inline unsigned nf_all_components(int width)
{
    return (1u << width) - 1;
}

#endif
