// What the preprocessor's two halves share: directives (preprocess.c) and macros (macro.c).
#ifndef NF_LANGUAGE_PREPROCESSOR_H
#define NF_LANGUAGE_PREPROCESSOR_H

#include "language/token.h"

/// An #if that has not yet met its #endif.
typedef struct nf_conditional {
    nf_place at;
    bool is_active;
    bool is_settled; ///< No later branch can be taken.
    bool has_else;
} nf_conditional;

typedef struct nf_open_file {
    nf_lexer lexer;
    nf_token ahead;
    int outer_conditionals;
} nf_open_file;

typedef struct nf_preprocessor {
    nf_compiler *c;
    nf_open_file files[NF_MAX_INCLUDE_DEPTH + 1];
    int depth; ///< The index of the file being read.
    int includes;
    size_t bytes;
    NF_ARRAY(nf_conditional) conditionals;
    nf_tokens line;    ///< The directive being obeyed, then WORD_END.
    nf_tokens pending; ///< To be read before the file's next, last first.
    nf_tokens output;  ///< The result. Unfinished expansions use its end as a stack.
    int macro_tokens;
} nf_preprocessor;

/// The file's next token that is neither in a directive nor ruled out by one.
nf_token nf_next_file_token(nf_preprocessor *p);

/// `line` starts at the macro's name, and ends with WORD_END.
void nf_define_macro(nf_compiler *c, const nf_token *line);

/// Reads up to WORD_END, and adds all before it to the output, with macros expanded. Returns it.
nf_token nf_expand_macros(nf_preprocessor *p);

/// Adds the output's tokens from `first` up to `end` to the output again, with macros expanded.
void nf_expand_range(nf_preprocessor *p, int first, int end);

#endif
