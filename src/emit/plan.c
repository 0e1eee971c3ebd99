#include "emit/plan.h"

#include "emit/portable.h"

enum { DEEPEST_CALLS = 200 };

bool nf_planner_start(nf_planner *planner, nf_draft *draft, const nf_graph *graph)
{
    nf_arena *arena = &draft->arena;
    *planner = (nf_planner){.draft = draft, .graph = graph, .visits = NF_LIST(int32_t, arena)};
    planner->of_functions =
        nf_arena_zeros(arena, (size_t)graph->functions.count, sizeof *planner->of_functions);
    planner->positions = nf_arena_take(arena, (size_t)graph->nodes.count, sizeof(int));
    return planner->of_functions && planner->positions;
}

/// Lists the steps, with nothing needed yet.
static bool list_steps(nf_planner *planner, nf_plan *plan, nf_node root)
{
    nf_arena *arena = &planner->draft->arena;
    nf_list order = nf_nodes_in_order(planner->graph, root, &planner->visits, ++planner->walk);
    const nf_node *nodes = order.items;
    size_t operand_count = 0;
    for (size_t i = 0; i < order.count; i++)
        operand_count += (size_t)planner->graph->nodes.items[nodes[i]].spelling.operand_count;
    int *operands = nf_arena_take(arena, operand_count, sizeof *operands);
    plan->steps = nf_arena_take(arena, order.count, sizeof *plan->steps);
    if (!operands || !plan->steps || order.count == 0)
        return false;
    for (plan->count = 0; plan->count < (int)order.count; plan->count++) {
        nf_node node = nodes[plan->count];
        nf_spelling spelling = planner->graph->nodes.items[node].spelling;
        planner->positions[node] = plan->count;
        plan->steps[plan->count] = (nf_plan_step){node, 0, operands, -1};
        for (int i = 0; i < spelling.operand_count; i++)
            *operands++ = spelling.operands[i] ? planner->positions[spelling.operands[i]] : -1;
    }
    return true;
}

static void find_inputs(const nf_planner *planner, nf_plan *plan, const nf_function *function)
{
    for (int i = 0; i < function->input_count; i++) {
        nf_node placeholder = function->inputs[i].placeholder;
        bool is_met = ((const int32_t *)planner->visits.items)[placeholder] == planner->walk ||
                      plan->steps[plan->count - 1].node == placeholder;
        if (is_met)
            plan->steps[planner->positions[placeholder]].input = i;
    }
}

static void need(const nf_planner *planner, nf_plan *plan, int position, unsigned components)
{
    if (position < 0 || components == 0)
        return;
    nf_plan_step *step = &plan->steps[position];
    int width = nf_graph_width(planner->graph, step->node);
    step->needed |= width == 1 ? 1 : components & nf_all_components(width);
}

static void need_for_call(nf_planner *planner, nf_plan *plan, const nf_plan_step *step)
{
    const nf_node_data *call = &planner->graph->nodes.items[step->node];
    const nf_plan *body = nf_plan_function(planner, call->spelling.detail, step->needed);
    if (!body)
        return;
    plan->is_pure = plan->is_pure && body->is_pure;
    // A call may stay one if all of it is needed, and a fallback may use any earlier input.
    bool needs_all = step->needed == nf_all_components(call->value.width);
    for (int i = 0; i < call->spelling.operand_count; i++)
        needs_all = needs_all || step->operands[i] < 0;
    for (int i = 0; i < call->spelling.operand_count; i++)
        need(planner, plan, step->operands[i], needs_all ? 15 : body->input_needs[i]);
}

/// Passes what is needed of a step on to its operands.
static void pass_need(nf_planner *planner, nf_plan *plan, nf_plan_step *step)
{
    const nf_node_data *node = &planner->graph->nodes.items[step->node];
    nf_spelling spelling = node->spelling;
    unsigned needed = step->needed;
    if (spelling.kind == NF_NODE_CALL) {
        need_for_call(planner, plan, step);
    } else if (spelling.kind == NF_NODE_SWIZZLE) {
        for (int i = 0; i < node->value.width; i++)
            need(planner, plan, step->operands[0],
                 (needed >> i & 1) << (spelling.detail >> 2 * i & 3));
    } else if (spelling.kind == NF_NODE_JOIN) {
        for (int i = 0; i < spelling.operand_count; i++) {
            int width = nf_graph_width(planner->graph, spelling.operands[i]);
            need(planner, plan, step->operands[i], needed & nf_all_components(width));
            needed >>= width;
        }
    } else if (spelling.kind == NF_NODE_PLACEHOLDER) {
        if (step->input >= 0)
            plan->input_needs[step->input] |= needed;
    } else if (spelling.kind != NF_NODE_CONSTANT) {
        bool is_operation = spelling.kind == NF_NODE_OPERATION;
        plan->is_pure = plan->is_pure && is_operation;
        if (!is_operation || nf_op_mixes_components((nf_op)spelling.detail)) {
            step->needed = nf_all_components(node->value.width);
            needed = 15;
        }
        for (int i = 0; i < spelling.operand_count; i++)
            need(planner, plan, step->operands[i], needed);
    }
}

const nf_plan *nf_plan_node(nf_planner *planner, nf_node root, unsigned needed,
                            const nf_function *function)
{
    nf_draft *draft = planner->draft;
    if (planner->depth == DEEPEST_CALLS)
        (void)NF_DRAFT_FAIL(draft, NF_ERROR_LIMIT, "functions call functions more than %d deep",
                            DEEPEST_CALLS);
    nf_plan *plan = nf_draft_failed(draft) ? NULL : nf_arena_zeros(&draft->arena, 1, sizeof *plan);
    if (!plan || !list_steps(planner, plan, root))
        return NULL;
    if (function) {
        find_inputs(planner, plan, function);
        plan->input_needs =
            nf_arena_zeros(&draft->arena, (size_t)function->input_count, sizeof *plan->input_needs);
    }
    plan->is_pure = true;
    plan->steps[plan->count - 1].needed = needed;
    planner->depth++;
    for (int i = plan->count - 1; i >= 0 && !nf_draft_failed(draft); i--) {
        if (plan->steps[i].needed)
            pass_need(planner, plan, &plan->steps[i]);
    }
    planner->depth--;
    return nf_draft_failed(draft) ? NULL : plan;
}

const nf_plan *nf_plan_function(nf_planner *planner, int function, unsigned needed)
{
    const nf_function *planned = &planner->graph->functions.items[function];
    const nf_plan **known = &planner->of_functions[function][needed];
    if (!*known)
        *known = nf_plan_node(planner, planned->body, needed, planned);
    return *known;
}
