// A draft's operations in Unreal's nodes.
//
// The engine's rules that shape this: Min, Max, Fmod, Clamp and Power are as wide as their first
// input; If compares single numbers; Power takes one exponent; and
// a constant reaches the shader with eight decimals.
#include "base/error.h"
#include "base/geometry.h"
#include "emit/unreal_sheet.h"

#include <math.h>

#define TURN 6.28318531f
#define BASE_OF_LOGS 2.71828183f

/// Eight decimals keep too few digits of a constant below this.
#define SMALL_FACTOR 1e-3f

/// How far back a value is followed to find the point.
enum { SLOPE_DEPTH = 6 };

static ue_node node_at(const ue_sheet *sheet, ue_id id)
{
    return sheet->nodes.items[id];
}

static ue_value number(ue_sheet *sheet, float value)
{
    return nf_ue_constant(sheet, &value, 1);
}

/// NaN unless all components are the same constant.
static float number_of(const ue_sheet *sheet, ue_value value)
{
    for (int i = 1; i < value.width; i++) {
        if (value.at[i].node != value.at[0].node)
            return NAN;
    }
    return nf_ue_number_of(sheet, value.at[0].node);
}

/// Adds a node that is as wide as its widest input, and repeats its value to `width`.
static ue_value add_wide(ue_sheet *sheet, ue_node node, int width)
{
    node.width = 1;
    for (int i = 0; i < UE_MAX_PINS; i++)
        node.width = nf_max_int(node.width, node_at(sheet, node.inputs[i]).width);
    return nf_ue_widen(nf_ue_whole(sheet, nf_ue_add(sheet, node)), width);
}

static ue_value unary(ue_sheet *sheet, ue_kind kind, ue_value a)
{
    ue_node node = {.kind = kind, .inputs = {nf_ue_gather_narrow(sheet, a)}};
    return add_wide(sheet, node, a.width);
}

static ue_value periodic(ue_sheet *sheet, ue_kind kind, ue_value a, float period)
{
    ue_node node = {.kind = kind, .inputs = {nf_ue_gather_narrow(sheet, a)}, .value = {period}};
    return add_wide(sheet, node, a.width);
}

static bool is_negation(const ue_sheet *sheet, ue_id id)
{
    ue_node node = node_at(sheet, id);
    return node.kind == UE_MULTIPLY && nf_ue_number_of(sheet, node.inputs[1]) == -1;
}

/// Whether a pair whose order is free should be swapped: the wider comes first, a constant last.
static bool belongs_second(const ue_sheet *sheet, ue_id a, ue_id b)
{
    ue_node first = node_at(sheet, a), second = node_at(sheet, b);
    if (first.width != second.width)
        return first.width < second.width;
    bool is_constant = first.kind <= UE_CONSTANT_4;
    return is_constant != (second.kind <= UE_CONSTANT_4) ? is_constant : a > b;
}

/// The node that a person would draw for a `kind` of `a` and `b`.
static ue_node spell_pair(ue_sheet *sheet, ue_kind kind, ue_id a, ue_id b)
{
    bool commutes = kind == UE_ADD || kind == UE_MULTIPLY || kind == UE_MIN || kind == UE_MAX;
    if (commutes && belongs_second(sheet, a, b))
        return spell_pair(sheet, kind, b, a);
    ue_node left = node_at(sheet, a), right = node_at(sheet, b);
    float known = nf_ue_number_of(sheet, b);
    if ((kind == UE_ADD || kind == UE_SUBTRACT) && is_negation(sheet, b))
        return spell_pair(sheet, kind == UE_ADD ? UE_SUBTRACT : UE_ADD, a, right.inputs[0]);
    if (kind == UE_ADD && is_negation(sheet, a))
        return spell_pair(sheet, UE_SUBTRACT, b, left.inputs[0]);
    if (kind == UE_SUBTRACT && nf_ue_number_of(sheet, a) == 1)
        return (ue_node){.kind = UE_ONE_MINUS, .inputs = {b}};
    if (kind == UE_MULTIPLY && is_negation(sheet, a) && !isnan(known))
        return spell_pair(sheet, kind, left.inputs[0], nf_ue_number(sheet, -known));
    if ((kind == UE_MULTIPLY || kind == UE_DIVIDE) && isnormal(known) &&
        fabsf(known) < SMALL_FACTOR)
        return (ue_node){.kind = kind == UE_DIVIDE ? UE_MULTIPLY : UE_DIVIDE,
                         .inputs = {a, nf_ue_number(sheet, 1 / known)}};
    if (kind == UE_MIN && left.kind == UE_MAX && known == 1 &&
        nf_ue_number_of(sheet, left.inputs[1]) == 0)
        return (ue_node){.kind = UE_SATURATE, .inputs = {left.inputs[0]}};
    if (kind == UE_MIN && left.kind == UE_MAX && !isnan(known))
        return (ue_node){.kind = UE_CLAMP, .inputs = {left.inputs[0], left.inputs[1], b}};
    return (ue_node){.kind = kind, .inputs = {a, b}};
}

/// For the kinds that repeat an operand of width 1 themselves.
static ue_value pair(ue_sheet *sheet, ue_kind kind, ue_value a, ue_value b)
{
    ue_id first = nf_ue_gather_narrow(sheet, a), second = nf_ue_gather_narrow(sheet, b);
    return add_wide(sheet, spell_pair(sheet, kind, first, second), nf_max_int(a.width, b.width));
}

static ue_value with_number(ue_sheet *sheet, ue_kind kind, ue_value a, float b)
{
    return pair(sheet, kind, a, number(sheet, b));
}

/// For the kinds whose two inputs must be equally wide.
static ue_value matched(ue_sheet *sheet, ue_kind kind, ue_value a, ue_value b, int result_width)
{
    int width = nf_max_int(a.width, b.width);
    ue_node node = {.kind = kind, .width = result_width};
    node.inputs[0] = nf_ue_gather(sheet, nf_ue_widen(a, width));
    node.inputs[1] = nf_ue_gather(sheet, nf_ue_widen(b, width));
    return nf_ue_widen(nf_ue_whole(sheet, nf_ue_add(sheet, node)), result_width);
}

static ue_value length(ue_sheet *sheet, ue_value a)
{
    ue_node node = node_at(sheet, nf_ue_gather(sheet, a));
    if (node.kind == UE_SUBTRACT) {
        ue_node from = node_at(sheet, node.inputs[0]), to = node_at(sheet, node.inputs[1]);
        if (from.width == to.width || from.kind == UE_CONSTANT || to.kind == UE_CONSTANT)
            return matched(sheet, UE_DISTANCE, nf_ue_whole(sheet, node.inputs[0]),
                           nf_ue_whole(sheet, node.inputs[1]), 1);
    }
    return matched(sheet, UE_DISTANCE, a, number(sheet, 0), 1);
}

/// An If on single numbers `a` and `b`.
static ue_value branch(ue_sheet *sheet, ue_id a, ue_id b, const ue_id outcomes[3], int width)
{
    ue_id greater = outcomes[0], equal = outcomes[1], less = outcomes[2];
    // Only B holds a number without a node.
    if (node_at(sheet, a).kind == UE_CONSTANT && node_at(sheet, b).kind != UE_CONSTANT)
        return branch(sheet, b, a, (ue_id[]){less, equal, greater}, width);
    if (equal == less && equal != greater && node_at(sheet, b).kind != UE_CONSTANT)
        return branch(sheet, b, a, (ue_id[]){less, equal, greater}, width);
    ue_node node = {.kind = UE_IF, .inputs = {a, b, greater, equal == greater ? 0 : equal, less}};
    return add_wide(sheet, node, width);
}

/// Whether the node is 0 or 1 because it is an If between those.
static bool is_comparison(const ue_sheet *sheet, ue_id id)
{
    ue_node node = node_at(sheet, id);
    bool is_truth = node.kind == UE_IF;
    for (int pin = UE_IF_GREATER; is_truth && pin <= UE_IF_LESS; pin++) {
        float outcome = nf_ue_number_of(sheet, node.inputs[pin]);
        is_truth = !node.inputs[pin] || outcome == 0 || outcome == 1;
    }
    return is_truth;
}

/// `condition` has width 1. A comparison and the choice that it makes become one If.
static ue_value choose(ue_sheet *sheet, ue_value condition, ue_value yes, ue_value no)
{
    int width = nf_max_int(yes.width, no.width);
    ue_id test = nf_ue_gather(sheet, condition);
    ue_id if_true = nf_ue_gather_narrow(sheet, yes), if_false = nf_ue_gather_narrow(sheet, no);
    ue_id outcomes[3] = {if_true, if_false, if_true};
    ue_node node = node_at(sheet, test);
    if (node.kind == UE_STEP)
        return branch(sheet, node.inputs[1], node.inputs[0], (ue_id[]){if_true, if_true, if_false},
                      width);
    if (!is_comparison(sheet, test))
        return branch(sheet, test, nf_ue_number(sheet, 0), outcomes, width);
    for (int i = 0; i < 3; i++) {
        ue_id outcome = node.inputs[UE_IF_GREATER + i];
        outcome = outcome ? outcome : node.inputs[UE_IF_GREATER];
        outcomes[i] = nf_ue_number_of(sheet, outcome) == 0 ? if_false : if_true;
    }
    return branch(sheet, node.inputs[UE_IF_A], node.inputs[UE_IF_B], outcomes, width);
}

static ue_value compare(ue_sheet *sheet, nf_op op, ue_value a, ue_value b)
{
    bool if_greater = op == NF_OP_GREATER || op == NF_OP_GREATER_EQUAL || op == NF_OP_NOT_EQUAL;
    bool if_equal = op == NF_OP_GREATER_EQUAL || op == NF_OP_LESS_EQUAL || op == NF_OP_EQUAL;
    bool if_less = op == NF_OP_LESS || op == NF_OP_LESS_EQUAL || op == NF_OP_NOT_EQUAL;
    ue_id no = nf_ue_number(sheet, 0), yes = nf_ue_number(sheet, 1);
    ue_id outcomes[3] = {if_greater ? yes : no, if_equal ? yes : no, if_less ? yes : no};
    ue_id first = nf_ue_gather(sheet, a);
    return branch(sheet, first, nf_ue_gather(sheet, b), outcomes, 1);
}

static ue_value truth(ue_sheet *sheet, ue_value a)
{
    ue_value yes = number(sheet, 1);
    return choose(sheet, a, yes, number(sheet, 0));
}

static ue_value power_node(ue_sheet *sheet, ue_value base, ue_value exponent)
{
    ue_node node = {.kind = UE_POWER, .inputs = {nf_ue_gather_narrow(sheet, base)}};
    node.inputs[1] = nf_ue_gather(sheet, exponent);
    return add_wide(sheet, node, base.width);
}

static ue_value hyperbolic(ue_sheet *sheet, nf_op op, ue_value a)
{
    if (op == NF_OP_TANH) {
        ue_value grown = power_node(sheet, number(sheet, BASE_OF_LOGS * BASE_OF_LOGS),
                                    with_number(sheet, UE_MIN, a, 10));
        ue_value sum = with_number(sheet, UE_ADD, grown, 1);
        return unary(sheet, UE_ONE_MINUS, pair(sheet, UE_DIVIDE, number(sheet, 2), sum));
    }
    ue_value up = power_node(sheet, number(sheet, BASE_OF_LOGS), a);
    ue_value down = power_node(sheet, number(sheet, 1 / BASE_OF_LOGS), a);
    ue_value both = pair(sheet, op == NF_OP_SINH ? UE_SUBTRACT : UE_ADD, up, down);
    return with_number(sheet, UE_MULTIPLY, both, 0.5f);
}

/// The operations that Unreal has only for single numbers.
static ue_value apply_to_numbers(ue_sheet *sheet, nf_op op, ue_value a, ue_value b)
{
    switch (op) {
    case NF_OP_EXP:
    case NF_OP_EXP2:
        return power_node(sheet, number(sheet, op == NF_OP_EXP ? BASE_OF_LOGS : 2), a);
    case NF_OP_SINH:
    case NF_OP_COSH:
    case NF_OP_TANH:
        return hyperbolic(sheet, op, a);
    case NF_OP_POW:
        return power_node(sheet, a, b);
    case NF_OP_NOT:
        b = number(sheet, 0);
        return choose(sheet, a, b, number(sheet, 1));
    case NF_OP_AND:
        b = truth(sheet, b);
        return choose(sheet, a, b, number(sheet, 0));
    case NF_OP_OR:
        b = truth(sheet, b);
        return choose(sheet, a, number(sheet, 1), b);
    case NF_OP_STEP:
        return compare(sheet, NF_OP_LESS_EQUAL, a, b);
    default:
        return compare(sheet, op, a, b);
    }
}

static ue_value apply_to_each(ue_sheet *sheet, nf_op op, const ue_value *in, int width)
{
    ue_value result = {0};
    for (int i = 0; i < width; i++)
        result = nf_ue_join(result, apply_to_numbers(sheet, op, nf_ue_component(in[0], i),
                                                     nf_ue_component(in[1], i)));
    return result;
}

/// Whether the value takes any one number only along a line, since it follows the point.
static bool is_sloped(const ue_sheet *sheet, ue_id id, int depth)
{
    ue_node node = node_at(sheet, id);
    if (node.kind == UE_FUNCTION_INPUT)
        return node.detail == 0;
    bool keeps_slope = node.kind >= UE_MASK && node.kind <= UE_DIVIDE && node.kind != UE_APPEND;
    if (keeps_slope && depth > 0)
        return is_sloped(sheet, node.inputs[0], depth - 1) ||
               is_sloped(sheet, node.inputs[1], depth - 1);
    return node.kind == UE_TEXTURE_COORDINATE || node.kind == UE_WORLD_POSITION;
}

/// Unreal's Round takes halves to the even side, which matters only where halves fill an area.
static ue_value round_outwards(ue_sheet *sheet, ue_value a)
{
    if (is_sloped(sheet, nf_ue_gather_narrow(sheet, a), SLOPE_DEPTH))
        return unary(sheet, UE_ROUND, a);
    ue_value push = with_number(sheet, UE_MULTIPLY, unary(sheet, UE_SIGN, a), 0.49999997f);
    return unary(sheet, UE_TRUNCATE, pair(sheet, UE_ADD, a, push));
}

/// A draft divides by a guarded length where Normalize would do: if the vector is zero only at
/// single points.
static ue_value divide(ue_sheet *sheet, ue_value a, ue_value b)
{
    ue_node guard = node_at(sheet, b.at[0].node);
    float least = nf_ue_number_of(sheet, guard.inputs[1]);
    if (a.width > 1 && b.width == 1 && guard.kind == UE_MAX && least > 0 && least < 1e-20f &&
        is_sloped(sheet, nf_ue_gather(sheet, a), SLOPE_DEPTH) &&
        length(sheet, a).at[0].node == guard.inputs[0])
        return unary(sheet, UE_NORMALIZE, a);
    return pair(sheet, UE_DIVIDE, a, b);
}

static ue_value floored_remainder(ue_sheet *sheet, ue_value a, ue_value b)
{
    if (number_of(sheet, b) == 1)
        return unary(sheet, UE_FRAC, a);
    ue_value count = unary(sheet, UE_FLOOR, pair(sheet, UE_DIVIDE, a, b));
    return pair(sheet, UE_SUBTRACT, a, pair(sheet, UE_MULTIPLY, count, b));
}

/// A node of three inputs, of which the one at `leader` must be as wide as any.
static ue_value triple(ue_sheet *sheet, ue_kind kind, const ue_value *in, int leader, int width)
{
    ue_node node = {.kind = kind};
    bool is_wide = false;
    for (int i = 0; i < 3; i++) {
        node.inputs[i] = nf_ue_gather_narrow(sheet, in[i]);
        is_wide = is_wide || node_at(sheet, node.inputs[i]).width > 1;
    }
    bool is_led = kind == UE_LERP && node_at(sheet, node.inputs[1]).width > 1;
    if (is_wide && !is_led)
        node.inputs[leader] = nf_ue_gather(sheet, nf_ue_widen(in[leader], width));
    return add_wide(sheet, node, width);
}

static ue_value clamp(ue_sheet *sheet, const ue_value *in, int width)
{
    if (number_of(sheet, in[1]) == 0 && number_of(sheet, in[2]) == 1)
        return nf_ue_widen(unary(sheet, UE_SATURATE, in[0]), width);
    return triple(sheet, UE_CLAMP, in, 0, width);
}

static ue_value mix(ue_sheet *sheet, const ue_value *in, int width)
{
    // Lerp would lose the smaller side beside a huge one.
    if (in[2].width == 1 && is_comparison(sheet, in[2].at[0].node))
        return choose(sheet, in[2], in[1], in[0]);
    return triple(sheet, UE_LERP, in, 0, width);
}

static ue_value smoothstep(ue_sheet *sheet, const ue_value *in, int width)
{
    if (sheet->has_steps)
        return triple(sheet, UE_SMOOTHSTEP, in, 2, width);
    float from = number_of(sheet, in[0]), known_span = number_of(sheet, in[1]) - from;
    ue_value t = from == 0 ? in[2] : pair(sheet, UE_SUBTRACT, in[2], in[0]);
    if (isnan(known_span))
        t = pair(sheet, UE_DIVIDE, t, from == 0 ? in[1] : pair(sheet, UE_SUBTRACT, in[1], in[0]));
    else if (known_span != 1)
        t = with_number(sheet, UE_DIVIDE, t, known_span);
    t = unary(sheet, UE_SATURATE, t);
    ue_value ends[3] = {number(sheet, 3), number(sheet, 1), t};
    ue_value rest = triple(sheet, UE_LERP, ends, 0, t.width);
    return nf_ue_widen(pair(sheet, UE_MULTIPLY, pair(sheet, UE_MULTIPLY, t, t), rest), width);
}

/// The node that an operation is, or UE_CONSTANT if it takes more.
static ue_kind direct_kind(nf_op op)
{
    static const ue_kind kinds[NF_OP_COUNT] = {
        [NF_OP_ABS] = UE_ABS,           [NF_OP_SIGN] = UE_SIGN,
        [NF_OP_FLOOR] = UE_FLOOR,       [NF_OP_CEIL] = UE_CEIL,
        [NF_OP_TRUNC] = UE_TRUNCATE,    [NF_OP_ROUND_EVEN] = UE_ROUND,
        [NF_OP_FRACT] = UE_FRAC,        [NF_OP_SATURATE] = UE_SATURATE,
        [NF_OP_SQRT] = UE_SQUARE_ROOT,  [NF_OP_LOG2] = UE_LOGARITHM_2,
        [NF_OP_SIN] = UE_SINE,          [NF_OP_COS] = UE_COSINE,
        [NF_OP_TAN] = UE_TANGENT,       [NF_OP_ASIN] = UE_ARCSINE,
        [NF_OP_ACOS] = UE_ARCCOSINE,    [NF_OP_ATAN] = UE_ARCTANGENT,
        [NF_OP_ADD] = UE_ADD,           [NF_OP_SUBTRACT] = UE_SUBTRACT,
        [NF_OP_MULTIPLY] = UE_MULTIPLY, [NF_OP_MIN] = UE_MIN,
        [NF_OP_MAX] = UE_MAX,
    };
    return kinds[op];
}

static ue_value apply_composed(ue_sheet *sheet, nf_op op, const ue_value *in, int width)
{
    ue_value a = in[0], b = in[1];
    switch (op) {
    case NF_OP_NEGATE:
        return with_number(sheet, UE_MULTIPLY, a, -1);
    case NF_OP_ROUND:
        return round_outwards(sheet, a);
    case NF_OP_INVERSE_SQRT:
        a = unary(sheet, UE_SQUARE_ROOT, a);
        return pair(sheet, UE_DIVIDE, number(sheet, 1), a);
    case NF_OP_LOG:
        return with_number(sheet, UE_MULTIPLY, unary(sheet, UE_LOGARITHM_2, a), 0.693147181f);
    case NF_OP_LENGTH:
        return length(sheet, a);
    case NF_OP_DIVIDE:
        return divide(sheet, a, b);
    case NF_OP_ATAN2:
        return matched(sheet, UE_ARCTANGENT_2, a, b, width);
    case NF_OP_FMOD:
        return matched(sheet, UE_FMOD, a, b, width);
    case NF_OP_CROSS:
        return matched(sheet, UE_CROSS, a, b, width);
    case NF_OP_MOD:
        return floored_remainder(sheet, a, b);
    case NF_OP_DOT:
        return matched(sheet, UE_DOT, a, b, 1);
    case NF_OP_DISTANCE:
        return matched(sheet, UE_DISTANCE, a, b, 1);
    case NF_OP_SELECT:
        return choose(sheet, a, b, in[2]);
    case NF_OP_MIX:
        return mix(sheet, in, width);
    case NF_OP_CLAMP:
        return clamp(sheet, in, width);
    case NF_OP_SMOOTHSTEP:
        return smoothstep(sheet, in, width);
    default:
        return apply_to_each(sheet, op, in, width);
    }
}

ue_value nf_ue_apply(ue_sheet *sheet, nf_op op, const ue_value *operands, int count)
{
    ue_value in[3];
    int width = 1;
    for (int i = 0; i < 3; i++) {
        in[i] = operands[i < count ? i : 0];
        width = nf_max_int(width, in[i].width);
    }
    ue_kind kind = direct_kind(op);
    if (kind == UE_SINE || kind == UE_COSINE || kind == UE_TANGENT)
        return periodic(sheet, kind, in[0], TURN);
    if (kind != UE_CONSTANT)
        return count == 1 ? unary(sheet, kind, in[0]) : pair(sheet, kind, in[0], in[1]);
    if (op == NF_OP_STEP && sheet->has_steps)
        return pair(sheet, UE_STEP, in[0], in[1]);
    if (op == NF_OP_POW && number_of(sheet, in[1]) == 0.5f)
        return unary(sheet, UE_SQUARE_ROOT, in[0]);
    if (op == NF_OP_POW && in[1].width == 1)
        return power_node(sheet, in[0], in[1]);
    if ((op == NF_OP_RANDOM || op == NF_OP_HASH) && sheet->error.status == NF_OK)
        nf_error_set(&sheet->error, NF_ERROR_INPUT,
                     "Unreal's nodes cannot read the bits of a float, as random and hash nodes do; "
                     "use the target unreal-custom");
    return apply_composed(sheet, op, in, width);
}
