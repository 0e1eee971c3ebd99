// Expressions: a language's patterns filled in, with no more brackets than they need.
#ifndef NF_EMIT_EXPRESSION_H
#define NF_EMIT_EXPRESSION_H

#include "emit/language.h"

/// How tightly an expression holds together, from the least.
typedef enum nf_binding {
    NF_BINDS_CHOICE,
    NF_BINDS_LOGIC,
    NF_BINDS_COMPARISON,
    NF_BINDS_SUM,
    NF_BINDS_PRODUCT,
    NF_BINDS_PREFIX,
    NF_BINDS_ATOM,
} nf_binding;

typedef struct nf_expression {
    const char *text;
    nf_binding binding;
    bool is_truth;
    bool is_free; ///< It costs nothing to repeat: a name, part of one, or a constant.
} nf_expression;

/// The helpers that a language which lacks vectors has beside those for its operations.
enum { NF_STRUCT_TYPE = NF_OP_COUNT, NF_STRUCT_JOIN, NF_STRUCT_SPLAT, NF_STRUCT_HELPERS };

/// Starts as zeros but for the first three members.
typedef struct nf_speller {
    nf_draft *draft;
    const nf_language *language;
    nf_chars line; ///< Scratch.
    bool helpers[NF_HELPER_COUNT];
    bool struct_helpers[NF_STRUCT_HELPERS][5]; ///< By width.
} nf_speller;

nf_speller nf_speller_start(nf_draft *draft);

/// Fills in a pattern for a result of this width. Operands become truths or numbers as it asks.
nf_expression nf_spell(nf_speller *speller, const char *pattern, int width,
                       const nf_expression *operands);

/// How many times a pattern repeats one of its operands.
int nf_pattern_uses(const char *pattern, int operand);

/// A bit for each operand that may stay a scalar beside vectors. The first is the lowest.
unsigned nf_pattern_scalars(const char *pattern);

nf_expression nf_spell_name(const char *name);
const char *nf_spell_type(nf_speller *speller, int width);
nf_expression nf_spell_constant(nf_speller *speller, const float *values, int width);
nf_expression nf_spell_splat(nf_speller *speller, nf_expression scalar, int width);

/// The parts as numbers, with commas between.
nf_expression nf_spell_list(nf_speller *speller, const nf_expression *parts, int count);

/// A vector of these parts.
nf_expression nf_spell_join(nf_speller *speller, const nf_expression *parts, int count, int width);

/// For a language that lacks vectors: a call of the helper for an operation on vectors.
nf_expression nf_spell_struct_call(nf_speller *speller, nf_op op, int width,
                                   const nf_expression *operands, int count);

/// Puts every helper that has been used.
void nf_put_helpers(nf_speller *speller, nf_chars *text);

#endif
