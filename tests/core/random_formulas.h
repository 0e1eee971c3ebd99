// Seeded random formulas.
#ifndef NF_TESTS_RANDOM_FORMULAS_H
#define NF_TESTS_RANDOM_FORMULAS_H

#include "graph_support.h"

#include "formula/graph.h"

enum { POOL = 60 };

/// Any operation on any earlier nodes, with NaN and infinity left to arise.
static inline nf_node random_tangle(nf_graph *graph, nf_node p, uint64_t *seed)
{
    static const nf_op common[] = {NF_OP_MIN, NF_OP_MAX, NF_OP_ADD, NF_OP_SUBTRACT,  NF_OP_MULTIPLY,
                                   NF_OP_MIN, NF_OP_MAX, NF_OP_ABS, NF_OP_SMOOTH_MIN};
    nf_node pool[POOL] = {PART(p, "x"), PART(p, "y"), OP1(LENGTH, p)};
    int count = random_int(seed, 8, POOL);
    for (int i = 3; i < count; i++) {
        nf_op op = random_int(seed, 0, 2) ? common[random_int(seed, 0, 8)]
                                          : (nf_op)random_int(seed, 0, NF_OP_COUNT - 1);
        const nf_op_info *info = nf_op_describe(op = op == NF_OP_CROSS ? NF_OP_MIX : op);
        nf_node operands[3];
        for (int k = 0; k < 3; k++) {
            int kind = random_int(seed, 0, 5);
            operands[k] = kind == 0  ? NUMBER(random_int(seed, -4, 4) / 4.0)
                          : kind < 3 ? pool[i - random_int(seed, 1, 2)]
                                     : pool[random_int(seed, 0, i - 1)];
        }
        pool[i] = nf_graph_apply(graph, op, operands,
                                 info->inputs[2]   ? 3
                                 : info->inputs[1] ? 2
                                                   : 1);
    }
    return OP2(MIN, pool[count - 1], OP2(MAX, pool[count - 2], pool[count - 3]));
}

/// A long function with a Lipschitz constant of 1: the distance to a zigzag.
static inline void define_zigzag(nf_graph *graph, int dimension)
{
    nf_graph_input input = {"p", nf_graph_placeholder(graph, dimension), 0};
    nf_node body = NUMBER(100);
    for (int i = 0; i < 4; i++) {
        nf_node along =
            nf_graph_constant(graph, (float[]){0.1f, i % 2 ? -0.2f : 0.2f, 0}, dimension);
        nf_node start =
            nf_graph_constant(graph, (float[]){0.1f * (float)i, i % 2 ? 0.2f : 0, 0}, dimension);
        nf_node q = OP2(SUBTRACT, input.placeholder, start);
        nf_node share = OP1(SATURATE, OP2(MULTIPLY, OP2(DOT, q, along), NUMBER(20)));
        body = OP2(MIN, body, OP2(DISTANCE, q, OP2(MULTIPLY, along, share)));
    }
    assert_true(nf_graph_define(graph, &(nf_function){"zigzag", &input, 1, body, 1}));
}

static inline nf_node random_shape(nf_graph *graph, nf_node p, uint64_t *seed)
{
    float centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = (float)random_between(seed, -1, 1);
    nf_node q = OP2(SUBTRACT, p, nf_graph_constant(graph, centre, nf_graph_width(graph, p)));
    nf_node size = NUMBER(random_between(seed, 0.05, 0.4));
    int kind = random_int(seed, 0, 2);
    nf_node core = kind == 0   ? OP1(LENGTH, q)
                   : kind == 1 ? nf_graph_call(graph, "zigzag", &(nf_argument){NULL, q}, 1)
                               : OP1(LENGTH, OP2(MAX, OP2(SUBTRACT, OP1(ABS, q), size), NUMBER(0)));
    return OP2(SUBTRACT, core, size);
}

/// The cubic smooth minimum, which has no step of its own.
static inline nf_node cubic_min(nf_graph *graph, nf_node a, nf_node b, nf_node k)
{
    nf_node h = OP2(DIVIDE, OP2(MAX, OP2(SUBTRACT, k, OP2(DISTANCE, a, b)), NUMBER(0)), k);
    return OP2(SUBTRACT, OP2(MIN, a, b),
               OP2(MULTIPLY, OP2(POW, h, NUMBER(3)), OP2(DIVIDE, k, NUMBER(6))));
}

static inline nf_node random_scene(nf_graph *graph, nf_node p, int shapes, uint64_t *seed)
{
    if (shapes == 1)
        return random_shape(graph, p, seed);
    int split = random_int(seed, 0, 1) ? 1 : random_int(seed, 1, shapes - 1);
    nf_node a = random_scene(graph, p, shapes - split, seed),
            b = random_scene(graph, p, split, seed);
    nf_node k = NUMBER(random_between(seed, 0.02, 0.3));
    switch (random_int(seed, 0, 11)) {
    case 0:
        return OP2(MAX, a, OP1(NEGATE, b));
    case 1:
        return OP1(NEGATE, OP3(SMOOTH_MIN, OP1(NEGATE, a), b, k));
    case 2:
        return OP2(SUBTRACT, OP2(MULTIPLY, OP2(MIN, a, b), NUMBER(1.5)), k);
    case 3:
        return OP3(SELECT, OP2(LESS, PART(p, "x"), k), a, b);
    case 4:
        return cubic_min(graph, a, b, k);
    case 5:
        return OP3(MIX, a, b, OP3(SMOOTHSTEP, NUMBER(0), k, PART(p, "y")));
    case 6:
    case 7:
    case 8:
        return OP3(SMOOTH_MIN, a, b, k);
    default:
        return OP2(MIN, a, b);
    }
}

#endif
