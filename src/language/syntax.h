// What the text declares, and the trees that the parser makes of it.
#ifndef NF_LANGUAGE_SYNTAX_H
#define NF_LANGUAGE_SYNTAX_H

#include "language/token.h"
#include "language/value.h"

typedef struct nf_expression nf_expression;
typedef struct nf_statement nf_statement;

/// A type as it is written. Only running it tells the lengths of its arrays.
typedef struct nf_type_name {
    const nf_token *base;
    nf_expression *lengths; ///< A list, outermost first. EXPRESSION_EMPTY stands for [].
} nf_type_name;

/// The comments give the operands.
typedef enum nf_expression_kind {
    EXPRESSION_EMPTY,
    EXPRESSION_LITERAL,
    EXPRESSION_STRING,
    EXPRESSION_LOCAL,
    EXPRESSION_GLOBAL,
    EXPRESSION_MEMBER,    ///< The struct or vector.
    EXPRESSION_INDEX,     ///< The array, the index.
    EXPRESSION_CALL,      ///< The arguments.
    EXPRESSION_METHOD,    ///< The object, the arguments.
    EXPRESSION_CONSTRUCT, ///< The arguments.
    EXPRESSION_CAST,      ///< The value.
    EXPRESSION_BRACES,    ///< The items.
    EXPRESSION_PREFIX,    ///< The value.
    EXPRESSION_POSTFIX,   ///< The variable.
    /// Operands that are combined from left to right. A list keeps a long sum from being deep.
    EXPRESSION_CHAIN,
    EXPRESSION_ASSIGN, ///< The variable, the value.
    EXPRESSION_CHOICE, ///< The condition, if true, if false.
} nf_expression_kind;

struct nf_expression {
    nf_expression_kind kind;
    int count;             ///< Of operands.
    const nf_token *token; ///< Its name, literal or operator.
    const nf_token *joint; ///< In a chain: the operator before it.
    nf_expression *operands, *next;
    union {
        int local;
        nf_type_name *type;
        nf_cell *literal;
    };
};

typedef enum nf_statement_kind {
    STATEMENT_BLOCK,
    STATEMENT_EXPRESSION,
    STATEMENT_DECLARE,
    STATEMENT_IF,
    STATEMENT_LOOP,
    STATEMENT_SWITCH, ///< Its body is a list of cases.
    STATEMENT_CASE,   ///< With no value, the default.
    STATEMENT_JUMP,   ///< break, continue, return or discard.
} nf_statement_kind;

/// A variable, a function's parameter or a struct's member.
typedef struct nf_declaration {
    const nf_token *name;
    int qualifiers;
    nf_type_name type;
    nf_expression *value; ///< The first value or the default, or NULL.
} nf_declaration;

struct nf_statement {
    nf_statement_kind kind;
    int local;             ///< What it declares.
    const nf_token *token; ///< Its first.
    nf_expression *value;  ///< Or the condition. May be NULL.
    nf_expression *step;   ///< A for loop's last part.
    nf_declaration *declaration;
    nf_statement *body, *otherwise, *next; ///< Lists.
};

typedef struct nf_formal {
    nf_declaration declared;
    const nf_token *default_start, *default_end;
    const nf_type *type;
} nf_formal;

typedef enum nf_origin {
    ORIGIN_USER,
    ORIGIN_BUILTIN, ///< From builtins.glsl.
    ORIGIN_LIBRARY,
} nf_origin;

/// A function. Its header is parsed when its name is first called, and its body when it is chosen.
struct nf_routine {
    nf_symbol *name;
    nf_origin origin;
    nf_routine *next;          ///< The next overload.
    const nf_token *tokens;    ///< From the result's type on. For the library, NULL until needed.
    const nf_structure *owner; ///< For a method.

    const nf_type *result; ///< NULL until the header is parsed.
    NF_ARRAY(nf_formal) formals;
    const nf_token *body_start;

    nf_statement *body;
    int local_count; ///< The owner's members, then the parameters, then the variables.
    bool is_running;
    uint32_t walked; ///< The serial of the last walk that entered it: see setup.c.

    nf_place start;    ///< In the library.
    const char *notes; ///< The library's /// lines, or NULL for a private function.
    /// 0: the graph does not know this function. Else 1 + how many inputs it was last given.
    int defined_inputs;
};

/// A declaration outside any function, found by the skim and not yet parsed.
struct nf_global {
    const nf_token *type, *name;
    int qualifiers;
    bool is_initialising;
    nf_value first_value; ///< Has no type until it is used.
    struct nf_slot *slots;
};

typedef struct nf_member {
    nf_global found;
    const nf_type *type;
    int first_cell;
} nf_member;

struct nf_structure {
    const nf_token *name;
    NF_ARRAY(nf_member) members;
    bool is_resolving;
    const nf_type *type; ///< NULL until it is used.
};

typedef struct nf_shadow {
    nf_symbol *symbol;
    int outer_local;
} nf_shadow;

/// Start with `c` and `next`.
typedef struct nf_parser {
    nf_compiler *c;
    const nf_token *next;
    int local_count;
    NF_ARRAY(nf_shadow) scope;
    bool is_bare; ///< Reading a bare body, which fills in `free_names`.
    nf_tokens free_names;
} nf_parser;

static inline int nf_peek(const nf_parser *p)
{
    return p->next->symbol->word;
}

static inline bool nf_accept(nf_parser *p, int word)
{
    if (nf_peek(p) != word)
        return false;
    p->next++;
    return true;
}

/// Fails, saying that `expected` should be where the next token is.
noreturn void nf_refuse_token(nf_parser *p, const char *expected);

/// Takes the next token, which must be a name or this one character.
const nf_token *nf_expect(nf_parser *p, int word);

/// From an opening bracket of any kind to just after its partner.
void nf_skip_brackets(nf_parser *p);

/// Skips any of HLSL's `: SEMANTIC`, or Godot's `: hint(...)`.
void nf_skip_semantics(nf_parser *p, bool in_list);

bool nf_is_type_name(const nf_symbol *symbol);

/// Fails, with a suggestion, unless the token names a type.
void nf_check_type_name(nf_compiler *c, const nf_token *token);

int nf_parse_qualifiers(nf_parser *p);
nf_type_name nf_parse_type(nf_parser *p);

/// A name with any array lengths, without its value. The rest of `declared` is filled in already.
void nf_parse_declarator(nf_parser *p, nf_declaration *declared);

/// With commas.
nf_expression *nf_parse_expression(nf_parser *p);

/// Without commas, or a list in braces.
nf_expression *nf_parse_initialiser(nf_parser *p);

/// The value of a number's token.
nf_cell nf_parse_number(nf_compiler *c, const nf_token *token);

nf_declaration nf_parse_global(nf_compiler *c, const nf_global *global);

/// Fills in the formals, but not their types. Returns the type of the result.
nf_type_name nf_parse_header(nf_compiler *c, nf_routine *routine);

void nf_parse_body(nf_compiler *c, nf_routine *routine);

/// Statements up to the end of the text. If the last is an expression, that is returned.
nf_statement *nf_parse_bare_body(nf_parser *p);

/// Notes one declaration of functions, globals or types, and moves past it.
void nf_skim_declaration(nf_parser *p);

/// Notes the struct that is next, and moves past its closing brace. Returns its name.
const nf_token *nf_skim_struct(nf_parser *p);

/// Notes all that the text declares. Returns the start of its bare body, or NULL if it has none.
const nf_token *nf_skim(nf_compiler *c, const nf_token *tokens);

#endif
