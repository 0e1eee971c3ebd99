// Symbols, tokens and the preprocessor.
#ifndef NF_LANGUAGE_TOKEN_H
#define NF_LANGUAGE_TOKEN_H

#include "language/compiler.h"

/// What kind of token a symbol is. Punctuation of one character is that character.
enum nf_word {
    WORD_END,
    WORD_NUMBER = 128,
    WORD_STRING,
    WORD_STRAY,    ///< A character that the language has no use for.
    WORD_COMPOUND, ///< += and its kin.
    WORD_INCREMENT,
    WORD_DECREMENT,
    WORD_SHIFT_LEFT,
    WORD_SHIFT_RIGHT,
    WORD_LESS_EQUAL,
    WORD_GREATER_EQUAL,
    WORD_EQUAL,
    WORD_NOT_EQUAL,
    WORD_AND,
    WORD_OR,
    WORD_XOR,
    WORD_PASTE,
    WORD_ELLIPSIS,

    WORD_NAME, ///< The keywords follow it.
    WORD_IF,
    WORD_ELSE,
    WORD_FOR,
    WORD_WHILE,
    WORD_DO,
    WORD_SWITCH,
    WORD_CASE,
    WORD_DEFAULT,
    WORD_BREAK,
    WORD_CONTINUE,
    WORD_RETURN,
    WORD_DISCARD,
    WORD_STRUCT,
    WORD_TYPEDEF,
    WORD_TRUE,
    WORD_FALSE,
};

enum nf_qualifier {
    QUALIFIER_IGNORED = 1,
    QUALIFIER_CONST = 2,
    QUALIFIER_STATIC = 4,
    QUALIFIER_UNIFORM = 8,
    QUALIFIER_IN = 16,
    QUALIFIER_OUT = 32,
};

typedef struct nf_macro nf_macro;
typedef struct nf_global nf_global;
typedef struct nf_structure nf_structure;
typedef struct nf_builtin nf_builtin;

/// One for each spelling, with all that the spelling means.
struct nf_symbol {
    const char *text;
    uint32_t length;
    uint8_t word;
    uint8_t applies;   ///< For WORD_COMPOUND: the operator's word.
    uint8_t qualifier; ///< These are not keywords, as people name variables `sample` and `flat`.
    bool is_listed;    ///< Among the names that a message lists.
    bool is_needed;    ///< The entry depends on a variable of this name: see setup.c.
    bool is_set_up;    ///< The global of this name is assigned to before the entry runs.
    int local;         ///< While a body or macro is read: 1 + its variable's index, or 0.
    nf_macro *macro;
    const nf_type *type; ///< A built-in type, or a typedef of one.
    nf_structure *structure;
    nf_global *global;
    nf_routine *routines, *library_routines; ///< Lists of overloads.
    const nf_builtin *builtin;
};

typedef struct nf_token {
    nf_symbol *symbol;
    uint32_t offset;
    uint16_t file;
    bool starts_line : 1, follows_space : 1;
    bool is_final : 1;   ///< A macro's name met within that macro, and so never expanded.
    bool ends_macro : 1; ///< No token: it marks the end of the expansion of `symbol`.
} nf_token;

typedef NF_ARRAY(nf_token) nf_tokens;

static inline nf_place nf_token_place(const nf_token *token)
{
    return (nf_place){token->offset, token->file};
}

void nf_symbols_start(nf_compiler *c);

/// The symbol for a spelling. A new one is of the kind `word`.
nf_symbol *nf_intern(nf_compiler *c, const char *text, size_t length, int word);

/// The symbol for a name.
nf_symbol *nf_name(nf_compiler *c, const char *name);

/// Takes the first of several names that are parted by spaces.
nf_symbol *nf_next_name(nf_compiler *c, const char **names);

bool nf_symbol_is(const nf_symbol *symbol, const char *text);

/// Keeps the closest of the names that it is offered. Start with only `typed` set.
typedef struct nf_suggestion {
    const char *typed, *best;
    int distance;
} nf_suggestion;

void nf_suggest(nf_suggestion *suggestion, const char *name);

/// Offers every symbol that `fits`.
void nf_suggest_symbols(const nf_compiler *c, nf_suggestion *suggestion,
                        bool (*fits)(const nf_symbol *symbol));

/// "; did you mean 'x'?", or `otherwise` if nothing was close.
const char *nf_suggestion_text(nf_compiler *c, const nf_suggestion *suggestion,
                               const char *otherwise);

typedef struct nf_lexer {
    const char *text, *next;
    uint16_t file;
} nf_lexer;

nf_lexer nf_lexer_at(const nf_compiler *c, nf_place place);

/// Gives WORD_END, which starts a line, at the end of the file.
nf_token nf_lex(nf_compiler *c, nf_lexer *lexer);

/// The text between a string's quotes.
const char *nf_string_text(nf_compiler *c, const nf_symbol *string);

/// All the tokens of `source` and what it includes, with macros expanded, then WORD_END.
const nf_token *nf_preprocess(nf_compiler *c, nf_source source);

#endif
