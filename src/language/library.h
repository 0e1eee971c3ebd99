// The embedded text of library/ and builtins.glsl.
#ifndef NF_LANGUAGE_LIBRARY_H
#define NF_LANGUAGE_LIBRARY_H

#include "base/embedded.h"
#include "language/syntax.h"

/// The first is builtins.glsl.
extern const nf_embedded nf_library_files[];

/// Finds where each function starts. Nothing is lexed until it is called.
void nf_library_start(nf_compiler *c);

/// One function's tokens, then WORD_END.
const nf_token *nf_library_tokens(nf_compiler *c, const nf_routine *routine);

/// Whether a call of this prepared function is one node of the graph. Else it is inlined.
bool nf_library_is_node(const nf_routine *routine);

/// Makes that node, from a value of the right type for each parameter.
nf_value nf_library_call(nf_compiler *c, nf_routine *routine, const nf_value *values);

/// A parameter's default as it is written, or "".
const char *nf_default_text(nf_compiler *c, const nf_formal *formal);

#endif
