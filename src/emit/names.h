// Identifiers: users' names made safe, and kept apart from each other and from a language's words.
#ifndef NF_EMIT_NAMES_H
#define NF_EMIT_NAMES_H

#include "emit/draft.h"

/// The scope of names that every function sees. Each function's own has a number above it.
enum { NF_GLOBAL_SCOPE = 0 };

/// The identifier nearest to `wanted`, which may be any text, that is free in this scope. It is
/// made of ASCII letters, digits and underscores, and is taken from now on.
const char *nf_name_claim(nf_draft *draft, const char *wanted, int scope);

/// The same for a parameter or a texture: global, and with the target's prefix for those.
const char *nf_name_claim_input(nf_draft *draft, const char *wanted);

/// The same for a function: global, and with the prefix of our names.
const char *nf_name_claim_function(nf_draft *draft, const char *wanted);

/// Takes a global name just as it is. The text must last as long as the draft.
void nf_name_reserve(nf_draft *draft, const char *name);

/// Whether the target's language or engine has a use for this word, which must not be empty.
bool nf_name_is_reserved(const nf_draft *draft, const char *name);

bool nf_name_is_taken(const nf_draft *draft, const char *name, int scope);

/// A user's text as it may stand in any comment or quoted string: at most 80 ASCII letters, digits,
/// spaces and _ - + . , ( ) [ ], with _ in place of any other.
const char *nf_plain_text(nf_draft *draft, const char *text);

#endif
