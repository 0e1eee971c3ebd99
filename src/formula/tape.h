// The tape: the steps that a formula's result needs and that depend on the point, in order.
#ifndef NF_FORMULA_TAPE_H
#define NF_FORMULA_TAPE_H

#include "base/isa.h"
#include "field/field.h"
#include "formula/step.h"

#include <nearfield/graph.h>

/// Bounds the memory of pruning, at about 400 bytes a step on each thread.
#define NF_MAX_TAPE_STEPS (1 << 20)

/// Results are held within this, so that they are finite.
#define NF_LARGEST_DISTANCE 1e30f

/// An earlier step's index or, if negative, an index into the tape's constants.
typedef int32_t nf_operand;

/// The steps before this one stand for x, y and z.
enum { NF_FIRST_STEP = 3 };

/// Every tape has these constants: 0, and NF_LARGEST_DISTANCE.
enum { NF_ZERO_CONSTANT = -1, NF_FAR_CONSTANT = -2 };

/// How pruning may shorten a step. See prune_simd.c.
typedef enum nf_rule {
    NF_RULE_NONE,
    NF_RULE_MIN,
    NF_RULE_MAX,
    NF_RULE_SMOOTH_MIN,
    NF_RULE_SELECT,
    NF_RULE_MIX,
    NF_RULE_RAMP,
    NF_RULE_LIMIT,
    NF_RULE_NEUTRAL, ///< An operand can be 0 or 1 all over a box, as a clamped weight is.
    NF_RULE_LINEAR,  ///< A constant is added to, or multiplies, something with a choice in it.
} nf_rule;

typedef struct nf_step {
    uint8_t code, rule;
    uint16_t field;   ///< For NF_FIELD, indexes the tape's fields. Each such step has its own.
    nf_operand in[3]; ///< Unused ones are NF_ZERO_CONSTANT.
} nf_step;

typedef struct nf_tape_field {
    const nf_field *field;
    /// Whether each coordinate that it is read at is linear in that same coordinate of the point.
    /// Never set for a formula, which may be NaN at samples that its reader does not use.
    bool is_aligned;
} nf_tape_field;

typedef struct nf_tape {
    const nf_step *steps;
    int count;
    nf_operand results[3];
    int result_count;
    bool has_choices; ///< Whether pruning could shorten it.
    bool has_limits;  ///< Whether any step is an NF_LIMIT.

    const float *constants; ///< Points just past them.
    const nf_tape_field *fields;
    int field_count;

    /// From nf_tape_allocate: where each step's value is kept. x, y and z have the first three.
    int register_count;
    const int32_t *registers;
} nf_tape;

/// Unless the tape has registers, gives each step one. It may be that of an operand which the step
/// is the last to use.
bool nf_tape_allocate(nf_tape *tape, nf_arena *arena);

/// A step that is the same at every point, and so is computed when parameters change.
typedef struct nf_setup_step {
    nf_code code;
    uint32_t source;
    nf_operand out, in[3];
} nf_setup_step;

/// A whole tape, and what fills in those of its constants that depend on parameters or time.
typedef struct nf_lowered {
    nf_tape tape;
    float *constants;
    nf_setup_step *setup;
    int setup_count;
} nf_lowered;

/// Lowers `count` components of a node, from `first` on. The result lives in `store`.
bool nf_lower(nf_lowered *lowered, const nf_graph *graph, nf_node node, int first, int count,
              nf_arena *store);

void nf_lowered_update(nf_lowered *lowered, const nf_parameter *parameters, float time);

/// A tape, and the band that its result is clamped to. Outside the band, a pruned tape is right
/// only about the side.
typedef struct nf_banded_tape {
    nf_tape tape;
    float band;
} nf_banded_tape;

/// `batch.distances` gets all of the tape's results for each point, side by side.
NF_DECLARE_KERNEL(bool, nf_tape_sample, const nf_banded_tape *source, nf_batch batch,
                  nf_arena *scratch);
NF_DECLARE_KERNEL(bool, nf_tape_columns, const nf_banded_tape *source, const nf_columns *points,
                  nf_arena *scratch);
NF_DECLARE_KERNEL(bool, nf_tape_fill, const nf_banded_tape *source, const nf_block *block,
                  nf_arena *scratch);
NF_DECLARE_KERNEL(bool, nf_tape_bound, const nf_banded_tape *source, const nf_box *box,
                  nf_interval *values, nf_arena *scratch);

/// Replaces the tape by one that is valid in `box`.
NF_DECLARE_KERNEL(bool, nf_tape_restrict, nf_banded_tape *source, const nf_box *box,
                  nf_arena *scratch);

/// Writes a tape for each of `count` boxes.
NF_DECLARE_KERNEL(bool, nf_tape_restrict_each, const nf_banded_tape *source, const nf_box *boxes,
                  int count, nf_tape *parts, nf_arena *scratch);

/// A step that is a member of the union that a tape gives, which has `scale` times its value.
typedef struct nf_steep_step {
    nf_operand step;
    float scale, slope;
} nf_steep_step;

/// Finds up to NF_MOST_PARTS members whose scaled slope is above 1 at some probe in `box`.
NF_DECLARE_KERNEL(bool, nf_tape_find_steep, const nf_tape *tape, const nf_box *box,
                  nf_steep_step *found, int *count, nf_arena *scratch);

/// Shrinks `box` around the points in it where the tape may be 0 or less, or to NF_EMPTY_BOX.
NF_DECLARE_KERNEL(bool, nf_tape_enclose, const nf_tape *tape, int dimension, nf_box *box,
                  nf_arena *scratch);

/// Leaves out the parts of a union that are inside at some point `far` from the origin, such as a
/// ground plane. The new tape has no registers.
NF_DECLARE_KERNEL(bool, nf_tape_drop_endless, nf_tape *tape, float far, bool *dropped,
                  nf_arena *scratch);

#endif
