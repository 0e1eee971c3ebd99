// Copying from other graphs into a draft's.
#ifndef NF_EMIT_COPY_H
#define NF_EMIT_COPY_H

#include "emit/draft.h"

/// Copies `root` of a graph that reads no fields, at `point`, with a node of the draft for each of
/// that graph's parameters. Such a node may have width 1 in place of the parameter's.
nf_node nf_draft_copy(nf_draft *draft, const nf_graph *graph, nf_node root, nf_node point,
                      const nf_node *parameters);

#endif
