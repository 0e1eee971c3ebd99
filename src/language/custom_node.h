// Unreal's clipboard text, when it holds a Custom node: that node's code is a bare body.
#ifndef NF_LANGUAGE_CUSTOM_NODE_H
#define NF_LANGUAGE_CUSTOM_NODE_H

#include "language/run.h"

/// What a bare body may call the point, the likeliest first.
#define NF_POINT_NAMES "UV p uv P pos Position"

typedef struct nf_clipboard nf_clipboard;

/// If `source` is clipboard text, replaces it with the code of its Custom node. Else returns NULL.
const nf_clipboard *nf_open_custom_node(nf_compiler *c, nf_source *source);

/// Gives each of the node's inputs what is wired to it, if that is a constant, a parameter, a
/// function's input, the time, a position or plain arithmetic on those. The others stay free names.
void nf_bind_custom_inputs(nf_compiler *c, const nf_clipboard *clipboard);

/// Drops the components that the node's Output Type has no room for.
nf_value nf_fit_custom_output(nf_compiler *c, const nf_clipboard *clipboard, nf_value result);

#endif
