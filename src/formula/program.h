// The scalar program: each component of each node of a graph, as steps on single floats.
//
// Steps are folded, brought to one spelling and shared as they are added, so equal values have
// equal numbers. A step comes after its operands.
#ifndef NF_FORMULA_PROGRAM_H
#define NF_FORMULA_PROGRAM_H

#include "base/array.h"
#include "base/table.h"
#include "formula/step.h"

#include <nearfield/graph.h>
#include <string.h>

/// The number of a step. 0 is the constant zero, and stands in for unused operands and failures.
typedef int32_t nf_scalar;

enum {
    NF_VARIES = 1,   ///< It depends on the point.
    NF_IS_OPEN = 2,  ///< It depends on a placeholder.
    NF_IS_TRUTH = 4, ///< It is 0 or 1.
    NF_READS_FIELD = 8,
};

typedef struct nf_scalar_step {
    uint8_t code, traits;
    uint32_t source; ///< See nf_code. For NF_FIELD, the graph's field.
    nf_scalar in[3];
    /// What the substitution numbered `round` turned this step into.
    nf_scalar image;
    uint32_t round;
} nf_scalar_step;

typedef struct nf_program {
    nf_allocator allocator;
    nf_error error; ///< The first failure, of the graph too.
    NF_ARRAY(nf_scalar_step) steps;
    nf_table table;
    NF_ARRAY(nf_scalar) pending; ///< The stack of a substitution.
    uint32_t round;
    int64_t substituted; ///< Steps visited by all substitutions.
} nf_program;

bool nf_program_start(nf_program *program, const nf_allocator *allocator);
void nf_program_clear(nf_program *program);

static inline bool nf_program_failed(const nf_program *program)
{
    return program->error.status != NF_OK;
}

/// A copy, since adding steps moves them.
static inline nf_scalar_step nf_scalar_get(const nf_program *program, nf_scalar scalar)
{
    return program->steps.items[scalar];
}

/// NaN unless it is a constant.
float nf_scalar_value(const nf_program *program, nf_scalar scalar);

nf_scalar nf_scalar_constant(nf_program *program, float value);

/// Adds a step as it is, or finds its equal. Only `code`, `source` and `in` are read.
nf_scalar nf_scalar_intern(nf_program *program, nf_scalar_step step);

/// Adds an arithmetic step, in its simplest form.
nf_scalar nf_scalar_ternary(nf_program *program, nf_code code, nf_scalar a, nf_scalar b,
                            nf_scalar c);

static inline nf_scalar nf_scalar_binary(nf_program *program, nf_code code, nf_scalar a,
                                         nf_scalar b)
{
    return nf_scalar_ternary(program, code, a, b, 0);
}

static inline nf_scalar nf_scalar_unary(nf_program *program, nf_code code, nf_scalar a)
{
    return nf_scalar_ternary(program, code, a, 0, 0);
}

/// Starts a substitution. Bind placeholders, then ask for what other steps become.
void nf_substitution_start(nf_program *program);
void nf_substitution_bind(nf_program *program, nf_scalar placeholder, nf_scalar value);
nf_scalar nf_substitute(nf_program *program, nf_scalar scalar);

/// If a - b, or a + b, spells out a quadratic smooth minimum or maximum, the same with
/// NF_SMOOTH_MIN, which has tight ranges. Else 0.
nf_scalar nf_recognise_smooth(nf_program *program, nf_code code, nf_scalar a, nf_scalar b);

/// The components of a node.
typedef struct nf_vector {
    int width;
    nf_scalar at[4]; ///< 0 past the width.
} nf_vector;

/// One of the graph's operations, on operands of equal width.
nf_vector nf_expand(nf_program *program, nf_op op, const nf_vector operands[3]);

#endif
