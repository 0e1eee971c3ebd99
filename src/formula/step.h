// Steps: the operations on single floats that every formula comes down to.
#ifndef NF_FORMULA_STEP_H
#define NF_FORMULA_STEP_H

#ifndef __OPENCL_VERSION__
#include <stdint.h>
#endif

/// X(name, operands) for each code that is a function of its operands a, b and c alone.
#define NF_ARITHMETIC_CODES(X)                                                                     \
    X(NEGATE, 1)                                                                                   \
    X(ABS, 1)                                                                                      \
    X(SQUARE, 1)                                                                                   \
    X(SQRT, 1)                                                                                     \
    X(FLOOR, 1)                                                                                    \
    X(ROUND_EVEN, 1)                                                                               \
    X(FRACT, 1)                                                                                    \
    X(EXP2, 1)                                                                                     \
    X(LOG2, 1)                                                                                     \
    X(SIN, 1)                                                                                      \
    X(COS, 1)                                                                                      \
    X(ASIN, 1)                                                                                     \
    X(ACOS, 1)                                                                                     \
    X(RANDOM, 1)                                                                                   \
    X(ADD, 2)                                                                                      \
    X(SUBTRACT, 2)                                                                                 \
    X(MULTIPLY, 2)                                                                                 \
    X(DIVIDE, 2)                                                                                   \
    X(MIN, 2)                                                                                      \
    X(MAX, 2)                                                                                      \
    X(MOD, 2)                                                                                      \
    X(POW, 2)                                                                                      \
    X(ATAN2, 2)                                                                                    \
    X(LESS, 2)                                                                                     \
    X(LESS_EQUAL, 2)                                                                               \
    X(EQUAL, 2)                                                                                    \
    X(HASH, 2)                                                                                     \
    X(SELECT, 3)                                                                                   \
    X(MIX, 3)                                                                                      \
    X(SMOOTH_MIN, 3)                                                                               \
    /* These two only tighten ranges. REACH is how far the point (a, b, c) strays from where it */ \
    /* is at a box's centre. LIMIT is a, which changes by at most c for each unit of reach b. */   \
    X(REACH, 3)                                                                                    \
    X(LIMIT, 3)                                                                                    \
    /* Lowering fuses these, which are on tapes only. */                                           \
    X(MULTIPLY_ADD, 3)    /* a * b + c */                                                          \
    X(SUM_SQUARE_ADD, 3)  /* (a + b)^2 + c */                                                      \
    X(SUM_ABS_ADD, 3)     /* |a + b| + c */                                                        \
    X(RAMP_SQUARE_ADD, 2) /* max(a, 0)^2 + b */                                                    \
    X(SQRT_ADD, 2)        /* sqrt(a) + b */

#define NF_CODE_NAME(name, operands) NF_##name,

typedef enum nf_code {
    NF_ARITHMETIC_CODES(NF_CODE_NAME) // The codes below take their values from elsewhere.
    NF_FIELD,                         ///< Another field's distance at (a, b, c).
    NF_CONSTANT,                      ///< `source` holds its bits.
    NF_PARAMETER,                     ///< `source` is 4 x the parameter + the component.
    NF_TIME,
    NF_COORDINATE, ///< `source` is the axis.
    NF_PLACEHOLDER,
} nf_code;

/// The PCG hash of Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020).
static inline uint32_t nf_pcg_hash(uint32_t bits)
{
    uint32_t state = bits * 747796405u + 2891336453u;
    uint32_t word = (state >> ((state >> 28) + 4) ^ state) * 277803737u;
    return word >> 22 ^ word;
}

/// One arithmetic step that is not fused, as folding and parameters compute it.
float nf_step_compute(nf_code code, float a, float b, float c);

#endif
