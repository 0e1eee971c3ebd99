// The printer: a draft's nodes as statements in a language.
#ifndef NF_EMIT_PRINT_H
#define NF_EMIT_PRINT_H

#include "emit/language.h"

/// Parameters and textures are declared between the two. Each part ends with an empty line.
typedef struct nf_printed {
    nf_chars helpers, functions;
} nf_printed;

/// Prints the draft's functions with these indices, after the functions that they call.
void nf_print_functions(nf_draft *draft, const int *functions, int count, nf_printed *printed);

/// For a target that inlines: puts the statements that compute `root`, the last a `return`, with
/// no indent and no free functions. `point` is the code for nf_graph_point.
void nf_print_body(nf_draft *draft, nf_node root, const char *point, nf_chars *text);

/// A constant in the draft's language.
const char *nf_print_constant(nf_draft *draft, const float *values, int width);

/// The name of a type in the draft's language. Width 0 is a truth.
const char *nf_print_type(nf_draft *draft, int width);

#endif
