// Operations, spelled so that they mean the same on every GPU as in our evaluator.
#ifndef NF_EMIT_PORTABLE_H
#define NF_EMIT_PORTABLE_H

#include "formula/graph.h"

/// As nf_graph_apply, but in the operations that a draft may hold: see draft.h.
nf_node nf_portable_apply(nf_graph *graph, nf_op op, const nf_node *operands, int count);

/// Whether the result is 1 or 0, which languages hold as a truth.
bool nf_op_gives_truth(nf_op op);

/// Whether a component of the result depends on other components of the operands.
bool nf_op_mixes_components(nf_op op);

#endif
