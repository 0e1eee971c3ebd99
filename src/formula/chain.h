// A tape as a chain of links, which is the form that a GPU can prune.
//
// Each link computes a term and joins it to the value so far: a union of 500 shapes is 500 links.
// A region needs only some of the links. Links that differ only in their constants are of one kind,
// and share its code.
#ifndef NF_FORMULA_CHAIN_H
#define NF_FORMULA_CHAIN_H

#include "formula/tape.h"

enum {
    NF_SO_FAR = NF_FIRST_STEP, ///< Among a link's steps, after x, y and z: the value so far.
    NF_FIRST_OF_LINK,
};

/// In place of a join: the term is computed from the value so far, and replaces it.
#define NF_REPLACE NF_PLACEHOLDER

typedef struct nf_link {
    /// The last is its join, whose operands are the term and the smoothing: NF_MIN, NF_MAX,
    /// NF_SMOOTH_MIN or NF_REPLACE. The value so far starts as NaN, which the first three pass
    /// over.
    const nf_step *steps;
    int kind;
} nf_link;

typedef struct nf_link_kind {
    const nf_step *steps; ///< Of its first link.
    int count;
    uint32_t hash;
    /// For each step, a bit for each operand that is a constant which differs between links or
    /// depends on parameters or time.
    uint8_t *loose;
} nf_link_kind;

typedef struct nf_chain {
    nf_link *links;
    int count;
    nf_link_kind *kinds;
    int kind_count;
    int kind_steps; ///< Of all kinds together.
    const float *constants;
} nf_chain;

typedef enum nf_chaining {
    NF_CHAIN_WHOLE, ///< One link, whose join is NF_REPLACE and has the results as its operands.
    NF_CHAIN_EXACT,
    /// Fewer kinds: like shapes are spelled alike, so the last bit and a tie's gradient may change.
    NF_CHAIN_ALIKE,
} nf_chaining;

/// For a tape that reads no field, and is `whole` or pruned from it. It stops early, with more than
/// `most_steps` in `kind_steps`, if it would pass that. The chain lives in `store`.
bool nf_chain_make(nf_chain *chain, nf_tape source, const nf_lowered *whole, nf_chaining how,
                   int most_steps, nf_arena *store);

/// Takes fused steps apart. Which steps are fused depends on what else shares them.
bool nf_tape_unfuse(nf_tape *tape, nf_arena *store);

#endif
