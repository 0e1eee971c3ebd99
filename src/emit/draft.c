// A draft's strings, walks, parameters, probes and functions.
#include "emit/draft.h"

#include "emit/names.h"
#include "emit/target.h"

#include <stdarg.h>
#include <stdio.h>

const char *nf_draft_format(nf_draft *draft, const char *format, ...)
{
    char small[256];
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(small, sizeof small, format, values) + 1;
    char *kept = size <= sizeof small ? nf_graph_keep(draft->graph, small, size)
                                      : nf_arena_take(&draft->arena, size, 1);
    if (kept && size > sizeof small)
        vsnprintf(kept, size, format, again);
    va_end(again);
    va_end(values);
    return kept ? kept : "";
}

typedef struct walk_step {
    nf_node node;
    int next_operand;
} walk_step;

nf_list nf_nodes_in_order(const nf_graph *graph, nf_node root, nf_list *visits, int walk)
{
    nf_list order = NF_LIST(nf_node, visits->arena), path = NF_LIST(walk_step, visits->arena);
    while (visits->count < (size_t)graph->nodes.count && !visits->failed)
        NF_PUSH(visits, &(int32_t){0});
    int32_t *last_walk = visits->items;
    if (root && !visits->failed)
        NF_PUSH(&path, &(walk_step){root, 0});
    while (path.count > 0 && !path.failed) {
        walk_step *step = (walk_step *)path.items + path.count - 1;
        nf_spelling spelling = graph->nodes.items[step->node].spelling;
        if (step->next_operand == spelling.operand_count) {
            NF_PUSH(&order, &step->node);
            path.count--;
            continue;
        }
        nf_node operand = spelling.operands[step->next_operand++];
        if (operand && last_walk[operand] != walk) {
            last_walk[operand] = walk;
            NF_PUSH(&path, &(walk_step){operand, 0});
        }
    }
    if (path.failed || order.failed)
        order.count = 0;
    return order;
}

nf_list nf_draft_order(nf_draft *draft, nf_node root)
{
    nf_list order = nf_nodes_in_order(draft->graph, nf_draft_failed(draft) ? 0 : root,
                                      &draft->visits, ++draft->walk);
    nf_draft_parameter *parameters = draft->parameters.items;
    for (size_t i = 0; i < order.count; i++) {
        nf_spelling spelling = nf_draft_spelling(draft, ((const nf_node *)order.items)[i]);
        if (spelling.kind == NF_NODE_PARAMETER && parameters[spelling.detail].label)
            parameters[spelling.detail].is_used = true;
        if (spelling.kind == NF_NODE_FIELD && spelling.detail >= NF_PROBE_TEXTURE)
            draft->textures[spelling.detail - NF_PROBE_TEXTURE].is_used = true;
        draft->uses_time = draft->uses_time || spelling.kind == NF_NODE_TIME;
    }
    return order;
}

nf_node nf_draft_add_parameter(nf_draft *draft, nf_parameter parameter)
{
    if (draft->options.constants)
        return nf_graph_constant(draft->graph, parameter.value, parameter.width);
    nf_draft_parameter added = {nf_graph_keep_text(draft->graph, parameter.name), false};
    NF_PUSH(&draft->parameters, &added);
    parameter.name = nf_name_claim_input(draft, parameter.name);
    return nf_graph_parameter(draft->graph, &parameter);
}

nf_node nf_draft_given(nf_draft *draft, const char *code, int width)
{
    if (nf_graph_find_parameter(draft->graph, code) < 0)
        NF_PUSH(&draft->parameters, &(nf_draft_parameter){NULL, false});
    return nf_graph_parameter(draft->graph, &(nf_parameter){.name = code, .width = width});
}

const char *nf_draft_time(nf_draft *draft)
{
    if (draft->target->time)
        return draft->target->time;
    // A struct of parameters needs no prefix.
    return draft->target->language->lacks_vectors
               ? "time"
               : nf_draft_format(draft, "%s_time", draft->options.prefix);
}

/// A node whose value is not worked out. The graph is never evaluated, so its steps need only
/// differ from those of any other value, and depend on its operands.
static nf_node add_opaque(nf_graph *graph, nf_spelling spelling, int width)
{
    nf_scalar_step step = {.code = NF_FIELD};
    for (int i = 0; i < spelling.operand_count; i++) {
        if (!nf_graph_has(graph, spelling.operands[i]))
            return 0;
        nf_vector operand = nf_node_value(graph, spelling.operands[i]);
        for (int j = 0; j < operand.width; j += 2) {
            memcpy(step.in + 1, operand.at + j, 2 * sizeof *step.in);
            step.in[0] = nf_scalar_intern(&graph->program, step);
        }
    }
    nf_vector value = {.width = width};
    for (int i = 0; i < width; i++) {
        step.source =
            1 + 8 * (uint32_t)spelling.detail + 2 * (uint32_t)i + (spelling.kind == NF_NODE_CALL);
        value.at[i] = nf_scalar_intern(&graph->program, step);
    }
    return nf_graph_add(graph, value, spelling);
}

nf_node nf_draft_probe(nf_draft *draft, nf_probe probe, nf_node operand)
{
    int channels = draft->target->language->reads_floats ? 1 : 4;
    int width = probe < NF_PROBE_TEXTURE ? nf_graph_width(draft->graph, operand) : channels;
    return add_opaque(draft->graph, (nf_spelling){NF_NODE_FIELD, (int)probe, &operand, 1}, width);
}

int nf_draft_define(nf_draft *draft, nf_function function)
{
    function.name = nf_name_claim_function(draft, function.name);
    function.lipschitz = 0;
    return nf_graph_define(draft->graph, &function) ? draft->graph->functions.count - 1 : -1;
}

nf_node nf_draft_call(nf_draft *draft, int function, const nf_node *operands)
{
    if (nf_draft_failed(draft))
        return 0;
    const nf_function *called = &draft->graph->functions.items[function];
    nf_spelling call = {NF_NODE_CALL, function, operands, called->input_count};
    return add_opaque(draft->graph, call, nf_graph_width(draft->graph, called->body));
}
