// The arithmetics that a chain's links are printed in (emit/links.h), on the CPU's own steps. Each
// has a type, FLAVOUR_of for a constant, a function for each code, and FLAVOUR_join.
#include "formula/step_range.h"
#include "formula/step_slope.h"

// A function for each code is simplified once, and not at each of its uses.
#define DEFINE_STEP(linkage, flavour, name)                                                        \
    linkage flavour flavour##_##name(flavour a, flavour b, flavour c)                              \
    {                                                                                              \
        return flavour##_step(NF_##name, a, b, c);                                                 \
    }

#define DEFINE_JOIN(flavour)                                                                       \
    NF_INLINE flavour flavour##_join(nf_code code, flavour so_far, flavour term, flavour k,        \
                                     flavour unused)                                               \
    {                                                                                              \
        return code == NF_MIN          ? flavour##_MIN(so_far, term, unused)                       \
               : code == NF_MAX        ? flavour##_MAX(so_far, term, unused)                       \
               : code == NF_SMOOTH_MIN ? flavour##_SMOOTH_MIN(so_far, term, k)                     \
                                       : term;                                                     \
    }

// The value at a point.
typedef float plain, plain_joined;
#define plain_of(value) ((float)(value))
#define plain_step step_value
#define DEFINE_PLAIN(name, operands) DEFINE_STEP(static inline, plain, name)
NF_ARITHMETIC_CODES(DEFINE_PLAIN)
DEFINE_JOIN(plain)

// The same, with up to three results.
typedef float several;
typedef float3 several_joined;
#define several_of plain_of
#define several_step step_value
#define DEFINE_SEVERAL(name, operands) DEFINE_STEP(static inline, several, name)
NF_ARITHMETIC_CODES(DEFINE_SEVERAL)
#define several_join(code, so_far, a, b, c) ((float3)(a, b, c))

// The gradient, with the value in w.
typedef float4 dual, dual_joined;
#define dual_of(value) ((dual)(0.0f, 0.0f, 0.0f, (float)(value)))

NF_INLINE float3 chain_terms(float partial, dual of)
{
    return (float3)(chain_term(partial, of.x), chain_term(partial, of.y),
                    chain_term(partial, of.z));
}

NF_INLINE dual dual_step(nf_code code, dual a, dual b, dual c)
{
    float value = step_value(code, a.w, b.w, c.w);
    partials slopes = step_partials(code, a.w, b.w, c.w, value);
    return (dual)(chain_terms(slopes.by[0], a) + chain_terms(slopes.by[1], b) +
                      chain_terms(slopes.by[2], c),
                  value);
}

#define DEFINE_DUAL(name, operands) DEFINE_STEP(static inline, dual, name)
NF_ARITHMETIC_CODES(DEFINE_DUAL)
DEFINE_JOIN(dual)

// The range over a box: a `centred` as a vector, which builds much faster than a struct. The join
// is left to the pruner.
typedef float4 bounded;

typedef struct bounded_joined {
    estimate term;
    float smoothing;
    nf_code code;
} bounded_joined;

NF_INLINE bounded pack(estimate range, float centre)
{
    return (bounded)(range.low, range.high, as_float(range.doubts), centre);
}

NF_INLINE centred unpack(bounded a)
{
    return (centred){{a.x, a.y, as_uint(a.z)}, a.w};
}

static inline bounded bounded_of(float value)
{
    return pack(range_of_constant(value), value);
}

NF_INLINE bounded bounded_step(nf_code code, bounded a, bounded b, bounded c)
{
    float centre = step_value(code, a.w, b.w, c.w);
    if (code == NF_REACH || code == NF_LIMIT)
        return pack(range_from_centres(code, unpack(a), unpack(b), unpack(c)), centre);
    return pack(step_range(code, unpack(a).range, unpack(b).range, unpack(c).range), centre);
}

#define DEFINE_BOUNDED(name, operands) DEFINE_STEP(NF_BOUND_LINKAGE, bounded, name)
NF_ARITHMETIC_CODES(DEFINE_BOUNDED)
#define bounded_join(code, so_far, term, k, unused)                                                \
    ((bounded_joined){unpack(term).range, (k).w, code})
