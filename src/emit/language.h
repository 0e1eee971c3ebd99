// What differs between languages, as tables of patterns.
//
// In a pattern, $a, $b and $c are operands. $x, $y and $z are the same where they may stay scalars
// beside vectors, and $A, $B and $C as truths. # is the type of the result, and @ the prefix of our
// names. A binary operator has a space on each side, from which the printer knows where brackets
// are needed. Numbers get the language's suffix.
#ifndef NF_EMIT_LANGUAGE_H
#define NF_EMIT_LANGUAGE_H

#include "emit/draft.h"

/// Code that patterns rely on. It is printed once, before the functions, if it is used.
typedef enum nf_helper {
    NF_HELPER_HASH,
    NF_HELPER_READ,
    NF_HELPER_EASE,
    NF_HELPER_COUNT
} nf_helper;

typedef struct nf_language {
    const char *types[5]; ///< A truth, then each width.
    const char *number_suffix;
    const char *vector;          ///< $a is its parts.
    const char *splat;           ///< A vector of the scalar $a.
    const char *number_of_truth; ///< 1 or 0.
    bool splats_constants;       ///< `splat` is the plainer way to write equal constants too.
    bool widens_scalars;         ///< Any operand may stay a scalar beside vectors.
    /// Vectors are structs, with a function for each operation, and the entry takes x, y and z.
    bool lacks_vectors;
    bool reads_floats; ///< A texture is an array of floats, with one channel.

    /// Filled in with plain strings: $a is a type, $b a name, and $c the value or the inputs.
    const char *local, *input, *function;
    const char *private_function; ///< Optional: goes before a function that users do not call.
    const char *globals[4];       ///< By width: how to reach the parameter or the time $a.
    /// Parameters, textures and the time are known by where they start in one array: see shader.h.
    bool packs_data;

    /// For 2D and 3D. $a is the place, $b the texture, and $c its sampler or, if it is an array,
    /// its size as three ints.
    const char *samples[2];
    const char *derivatives[2];
    const char
        *operations[NF_OP_COUNT]; ///< Where they differ from those that most languages share.
    const char *helpers[NF_HELPER_COUNT]; ///< Plain text, with $a for the prefix.

    const char *reserved; ///< Each word between spaces.
} nf_language;

extern const nf_language nf_glsl, nf_hlsl, nf_wgsl, nf_c, nf_opencl;

/// A language's pattern for an operation that a draft can hold.
const char *nf_language_pattern(const nf_language *language, nf_op op);

#endif
