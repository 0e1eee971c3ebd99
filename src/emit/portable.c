#include "emit/portable.h"

#include "base/geometry.h"

#include <math.h>

bool nf_op_gives_truth(nf_op op)
{
    return op == NF_OP_NOT || (op >= NF_OP_LESS && op <= NF_OP_OR);
}

bool nf_op_mixes_components(nf_op op)
{
    return (op >= NF_OP_NORMALIZE && op <= NF_OP_ALL) || (op >= NF_OP_DOT && op <= NF_OP_CROSS);
}

/// A node of width 1 repeated to `width`. Any other is returned as it is.
static nf_node widen(nf_graph *graph, nf_node node, int width)
{
    return nf_graph_width(graph, node) == 1 ? nf_graph_swizzle(graph, node, &"xxxx"[4 - width])
                                            : node;
}

static nf_node with_number(nf_graph *graph, nf_op op, nf_node a, float number)
{
    return nf_graph_binary(graph, op, a, nf_graph_number(graph, number));
}

static nf_node one_minus(nf_graph *graph, nf_node a)
{
    return nf_graph_binary(graph, NF_OP_SUBTRACT, nf_graph_number(graph, 1), a);
}

static nf_node component(nf_graph *graph, nf_node node, int index)
{
    return nf_graph_width(graph, node) > 1 ? nf_graph_component(graph, node, index) : node;
}

/// The number that every component is, or NaN.
static float uniform_value(const nf_graph *graph, nf_node node)
{
    float values[4];
    if (!nf_graph_value(graph, node, values))
        return NAN;
    for (int i = 1; i < nf_graph_width(graph, node); i++) {
        if (values[i] != values[0])
            return NAN;
    }
    return values[0];
}

/// Languages disagree on vectors of truths, and HLSL has changed its mind about choosing by one.
static nf_node by_components(nf_graph *graph, nf_op op, const nf_node *operands, int count,
                             int width)
{
    nf_node parts[4] = {0};
    for (int i = 0; i < width; i++) {
        nf_node own[3] = {0};
        for (int j = 0; j < count; j++)
            own[j] = component(graph, operands[j], i);
        parts[i] = nf_portable_apply(graph, op, own, count);
    }
    return nf_graph_join(graph, parts, width);
}

static nf_node reduce(nf_graph *graph, nf_op op, nf_node a)
{
    if (nf_graph_width(graph, a) == 1)
        return with_number(graph, NF_OP_NOT_EQUAL, a, 0);
    nf_node result = component(graph, a, 0);
    for (int i = 1; i < nf_graph_width(graph, a); i++)
        result = nf_graph_binary(graph, op, result, component(graph, a, i));
    return result;
}

static bool is_never_negative(const nf_graph *graph, nf_node node)
{
    nf_spelling spelling = graph->nodes.items[node].spelling;
    if (spelling.kind != NF_NODE_OPERATION)
        return uniform_value(graph, node) >= 0;
    switch (spelling.detail) {
    case NF_OP_MAX:
    case NF_OP_CLAMP:
        return uniform_value(graph, spelling.operands[1]) >= 0;
    case NF_OP_ABS:
    case NF_OP_FRACT:
    case NF_OP_SATURATE:
    case NF_OP_SQRT:
    case NF_OP_EXP:
    case NF_OP_LENGTH:
    case NF_OP_DISTANCE:
    case NF_OP_SMOOTHSTEP:
        return true;
    default:
        return false;
    }
}

/// A GPU's pow has no result for a negative base, even with a whole exponent.
static nf_node power(nf_graph *graph, nf_node base, nf_node exponent)
{
    float known = uniform_value(graph, exponent);
    if (known == 2 || known == 3) {
        nf_node square = nf_graph_binary(graph, NF_OP_MULTIPLY, base, base);
        return known == 2 ? square : nf_graph_binary(graph, NF_OP_MULTIPLY, square, base);
    }
    if (known == 1)
        return base;
    if (is_never_negative(graph, base) || known - floorf(known) > 0)
        return nf_graph_binary(graph, NF_OP_POW, base, exponent);
    nf_node size =
        nf_graph_binary(graph, NF_OP_POW, nf_graph_unary(graph, NF_OP_ABS, base), exponent);
    nf_node odd = with_number(graph, NF_OP_MOD, exponent, 2), sign;
    if (isnan(known)) {
        nf_node negative = with_number(graph, NF_OP_STEP, base, 0);
        nf_node drop = nf_graph_binary(graph, NF_OP_MULTIPLY, negative,
                                       with_number(graph, NF_OP_MULTIPLY, odd, 2));
        sign = one_minus(graph, drop);
    } else {
        sign = uniform_value(graph, odd) == 0 ? nf_graph_number(graph, 1)
                                              : nf_graph_unary(graph, NF_OP_SIGN, base);
    }
    return nf_graph_binary(graph, NF_OP_MULTIPLY, size, sign);
}

/// Whether both are constant, and some component of `low` is not below that of `high`.
static bool is_out_of_order(const nf_graph *graph, nf_node low, nf_node high)
{
    float lows[4], highs[4];
    if (!nf_graph_value(graph, low, lows) || !nf_graph_value(graph, high, highs))
        return false;
    for (int i = 0; i < 4; i++) {
        if (lows[i % nf_graph_width(graph, low)] >= highs[i % nf_graph_width(graph, high)])
            return true;
    }
    return false;
}

static nf_node smoothstep(nf_graph *graph, nf_node from, nf_node to, nf_node x, int width)
{
    if (!is_out_of_order(graph, from, to))
        return nf_graph_ternary(graph, NF_OP_SMOOTHSTEP, from, to, x);
    if (!is_out_of_order(graph, to, from))
        return one_minus(graph, nf_graph_ternary(graph, NF_OP_SMOOTHSTEP, to, from, x));
    return width > 1 ? by_components(graph, NF_OP_SMOOTHSTEP, (nf_node[]){from, to, x}, 3, width)
                     : nf_graph_binary(graph, NF_OP_LESS, from, x);
}

static nf_node smooth_min(nf_graph *graph, nf_node a, nf_node b, nf_node blend)
{
    nf_node reach = with_number(graph, NF_OP_MAX, blend, 1e-20f);
    nf_node gap = nf_graph_unary(graph, NF_OP_ABS, nf_graph_binary(graph, NF_OP_SUBTRACT, a, b));
    nf_node overlap =
        with_number(graph, NF_OP_MAX, nf_graph_binary(graph, NF_OP_SUBTRACT, reach, gap), 0);
    nf_node scale = nf_graph_binary(graph, NF_OP_DIVIDE, nf_graph_number(graph, 0.25f), reach);
    nf_node dip = nf_graph_binary(graph, NF_OP_MULTIPLY,
                                  nf_graph_binary(graph, NF_OP_MULTIPLY, overlap, overlap), scale);
    return nf_graph_binary(graph, NF_OP_SUBTRACT, nf_graph_binary(graph, NF_OP_MIN, a, b), dip);
}

/// The operations that mix components.
static nf_node geometric(nf_graph *graph, nf_op op, nf_node a, nf_node b, int width)
{
    if (op == NF_OP_ANY || op == NF_OP_ALL)
        return reduce(graph, op == NF_OP_ANY ? NF_OP_OR : NF_OP_AND, a);
    if (op == NF_OP_LENGTH)
        return nf_graph_unary(graph, width > 1 ? op : NF_OP_ABS, a);
    if (op == NF_OP_NORMALIZE) {
        // A GPU's normalize makes no number of the zero vector.
        nf_node size = geometric(graph, NF_OP_LENGTH, a, 0, width);
        return nf_graph_binary(graph, NF_OP_DIVIDE, a, with_number(graph, NF_OP_MAX, size, 1e-23f));
    }
    if (width > 1) {
        a = widen(graph, a, width);
        return nf_graph_binary(graph, op, a, widen(graph, b, width));
    }
    if (op == NF_OP_DOT)
        return nf_graph_binary(graph, NF_OP_MULTIPLY, a, b);
    return nf_graph_unary(graph, NF_OP_ABS, nf_graph_binary(graph, NF_OP_SUBTRACT, a, b));
}

static bool is_not_a_number(const nf_graph *graph, nf_node node)
{
    float values[4];
    return nf_graph_width(graph, node) == 1 && nf_graph_value(graph, node, values) &&
           isnan(values[0]);
}

static nf_node respell(nf_graph *graph, nf_op op, const nf_node *operands, int count, int width)
{
    nf_node a = operands[0], b = count > 1 ? operands[1] : 0, c = count > 2 ? operands[2] : 0;
    if (nf_op_mixes_components(op))
        return geometric(graph, op, a, b, width);
    if (op == NF_OP_POW)
        return widen(graph, power(graph, a, b), width);
    if (op == NF_OP_SMOOTHSTEP)
        return smoothstep(graph, a, b, c, width);
    if (op == NF_OP_SMOOTH_MIN)
        return smooth_min(graph, a, b, c);
    if (op == NF_OP_CLAMP && is_out_of_order(graph, b, c))
        return nf_graph_binary(graph, NF_OP_MIN, nf_graph_binary(graph, NF_OP_MAX, a, b), c);
    // These pass over a constant that no language can write.
    if ((op == NF_OP_MIN || op == NF_OP_MAX) &&
        (is_not_a_number(graph, a) || is_not_a_number(graph, b)))
        return is_not_a_number(graph, a) ? b : a;
    return nf_graph_apply(graph, op, operands, count);
}

nf_node nf_portable_apply(nf_graph *graph, nf_op op, const nf_node *operands, int count)
{
    int width = 1;
    for (int i = 0; i < count; i++) {
        if (!nf_graph_has(graph, operands[i]))
            return 0;
        width = nf_max_int(width, nf_graph_width(graph, operands[i]));
    }
    bool is_scalar_only = nf_op_gives_truth(op) || op == NF_OP_RANDOM || op == NF_OP_HASH ||
                          (op == NF_OP_SELECT && nf_graph_width(graph, operands[0]) > 1);
    return width > 1 && is_scalar_only ? by_components(graph, op, operands, count, width)
                                       : respell(graph, op, operands, count, width);
}
