// Inside a formula.
#ifndef NF_FORMULA_FORMULA_H
#define NF_FORMULA_FORMULA_H

#include "formula/graph.h"
#include "formula/tape.h"

#include <nearfield/formula.h>

typedef struct nf_formula nf_formula;

/// A whole formula, or a restriction of one.
typedef struct nf_formula_view {
    nf_field field;
    const nf_formula *whole;
    nf_banded_tape distance;
    const nf_banded_tape *attribute; ///< NULL: the whole formula's.
} nf_formula_view;

struct nf_formula {
    nf_formula_view view;
    nf_arena store; ///< Holds this struct too.
    nf_isa isa;
    nf_graph *graph;
    nf_node result;
    nf_lowered distance;
    nf_lowered attribute;     ///< The colour, the material or, with no results, nothing.
    nf_parameter *parameters; ///< In the order of their declarations.
    int *places;              ///< Where each of the graph's parameters is among those.
    int64_t total_steps;      ///< At each point, with those of the formulas that it reads.
    float time;
    bool is_endless;
};

#endif
