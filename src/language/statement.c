// Running statements: branches become selects, and loops unroll.
#include "formula/graph.h"
#include "language/run.h"

static void run_declaration(nf_compiler *c, const nf_statement *statement)
{
    const nf_declaration *declared = statement->declaration;
    nf_value value = nf_first_value(c, declared, nf_resolve_type(c, declared->type));
    if (value.type->kind == TYPE_VECTOR)
        nf_graph_label(c->graph, value.cells[0].node, declared->name->symbol->text);
    c->frame->locals[statement->local] =
        (nf_variable){value.type, nf_slots_new(c, value), declared->qualifiers & QUALIFIER_CONST};
}

static void run_branch(nf_compiler *c, nf_cell condition, const nf_statement *body,
                       const nf_statement *otherwise)
{
    if (!condition.node) {
        nf_run_statements(c, condition.whole[0] ? body : otherwise);
        return;
    }
    nf_branch_open(c, condition);
    nf_run_statements(c, body);
    nf_branch_otherwise(c);
    nf_run_statements(c, otherwise);
    nf_region_close(c);
}

/// Leaves the loop where its condition is false. Returns whether only the data can end it here.
static bool test_loop(nf_compiler *c, const nf_expression *test)
{
    if (!test || (test->kind == EXPRESSION_LITERAL && test->literal->whole[0]))
        return !nf_is_certain(c);
    nf_region *loop = c->region;
    nf_cell goes_on = nf_evaluate_condition(c, test);
    if (!goes_on.node) {
        if (!goes_on.whole[0])
            nf_region_leave(c, loop);
        return false;
    }
    nf_branch_open(c, nf_cell_unary(c, '!', goes_on));
    nf_region_leave(c, loop);
    nf_branch_otherwise(c);
    nf_region_close(c);
    return true;
}

static noreturn void refuse_loop(nf_compiler *c, const nf_statement *loop, bool depends_on_data)
{
    c->at = nf_token_place(loop->token);
    if (depends_on_data)
        nf_refuse_as(c, NF_ERROR_LIMIT,
                     "this loop is unbounded: after %d iterations, its end still depends on the "
                     "point or on a parameter; give it a constant bound, as in "
                     "for (int i = 0; i < 64 && i < n; i++)",
                     NF_MAX_OPEN_ITERATIONS);
    nf_refuse_as(c, NF_ERROR_LIMIT,
                 "this loop is unbounded, or runs past the limit of %d iterations; give it a lower "
                 "constant bound",
                 NF_MAX_ITERATIONS);
}

static void run_loop(nf_compiler *c, const nf_statement *loop)
{
    nf_region_open(c, REGION_LOOP);
    nf_pool_mark mark = nf_mark_scratch(c);
    int open_iterations = 0;
    for (int iteration = 0; !c->leaving; iteration++) {
        if (iteration || loop->token->symbol->word != WORD_DO)
            open_iterations += test_loop(c, loop->value);
        if (c->leaving)
            break;
        if (iteration == NF_MAX_ITERATIONS || open_iterations > NF_MAX_OPEN_ITERATIONS)
            refuse_loop(c, loop, iteration < NF_MAX_ITERATIONS);
        nf_region_open(c, REGION_ITERATION);
        nf_run_statements(c, loop->body);
        nf_region_close(c);
        if (loop->step && !c->leaving)
            nf_evaluate(c, loop->step);
        nf_spend(c, 1);
        nf_rewind_scratch(c, mark);
    }
    nf_region_close(c);
}

static nf_cell matches_case(nf_compiler *c, nf_cell selector, const nf_statement *label)
{
    const nf_type *type = nf_vector_type(c, selector.scalar, 1);
    return nf_cell_binary(c, WORD_EQUAL, selector, nf_evaluate_as(c, label->value, type).cells[0]);
}

static void run_switch(nf_compiler *c, const nf_statement *statement)
{
    nf_cell selector =
        nf_evaluate_as(c, statement->value, nf_vector_type(c, SCALAR_INT, 1)).cells[0];
    nf_cell entered = nf_cell_whole(SCALAR_BOOL, false), matched = entered;
    for (const nf_statement *label = statement->body; label; label = label->next)
        if (label->value)
            matched = nf_cell_binary(c, WORD_OR, matched, matches_case(c, selector, label));
    nf_region_open(c, REGION_SWITCH);
    for (const nf_statement *label = statement->body; label && !c->leaving; label = label->next) {
        nf_cell starts_here =
            label->value ? matches_case(c, selector, label) : nf_cell_unary(c, '!', matched);
        entered = nf_cell_binary(c, WORD_OR, entered, starts_here);
        run_branch(c, entered, label->body, NULL);
    }
    nf_region_close(c);
}

static void store_result(nf_compiler *c, const nf_expression *expression)
{
    nf_variable result = c->frame->result;
    if (!expression) {
        if (result.type->kind != TYPE_VOID)
            nf_refuse(c, "this return needs a value");
        return;
    }
    nf_value value = nf_evaluate_as(c, expression, result.type);
    for (int i = 0; i < result.type->cells; i++)
        nf_slot_write(c, &result.slots[i], value.cells[i]);
}

static void run_jump(nf_compiler *c, const nf_statement *statement)
{
    int word = statement->token->symbol->word;
    if (word == WORD_DISCARD)
        nf_refuse(c, "discard has no meaning in a distance; return a large one in its place");
    bool returns = word != WORD_BREAK && word != WORD_CONTINUE;
    if (returns)
        store_result(c, statement->value);
    nf_region *target = c->region;
    for (; target->kind != REGION_FUNCTION; target = target->outer) {
        bool breaks_here = target->kind == REGION_LOOP || target->kind == REGION_SWITCH;
        if (word == WORD_BREAK ? breaks_here : !returns && target->kind == REGION_ITERATION)
            break;
    }
    if (!returns && target->kind == REGION_FUNCTION)
        nf_refuse(c, "this %s is not in a loop", statement->token->symbol->text);
    nf_region_leave(c, target);
}

static void run_statement(nf_compiler *c, const nf_statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        run_declaration(c, statement);
        break;
    case STATEMENT_EXPRESSION:
        nf_evaluate(c, statement->value);
        break;
    case STATEMENT_IF:
        run_branch(c, nf_evaluate_condition(c, statement->value), statement->body,
                   statement->otherwise);
        break;
    case STATEMENT_LOOP:
        run_loop(c, statement);
        break;
    case STATEMENT_SWITCH:
        run_switch(c, statement);
        break;
    case STATEMENT_JUMP:
        run_jump(c, statement);
        break;
    default:
        nf_run_statements(c, statement->body);
    }
}

void nf_run_statements(nf_compiler *c, const nf_statement *list)
{
    nf_nest(c);
    nf_pool_mark block = nf_mark_scratch(c), declared = block;
    for (; list && !c->leaving; list = list->next) {
        c->at = nf_token_place(list->token);
        nf_spend(c, 1);
        run_statement(c, list);
        if (list->kind == STATEMENT_DECLARE)
            declared = nf_mark_scratch(c);
        else
            nf_rewind_scratch(c, declared);
    }
    nf_rewind_scratch(c, block);
    nf_unnest(c);
}

nf_value nf_run_body(nf_compiler *c, nf_call_frame *frame, const nf_statement *body,
                     const nf_type *result)
{
    nf_value value = nf_value_new(c, result);
    for (int i = 0; i < result->cells; i++)
        value.cells[i] = (nf_cell){.node = NF_UNSET};
    frame->result = (nf_variable){result, nf_slots_new(c, value), false};

    nf_call_frame *caller = c->frame;
    c->frame = frame;
    nf_region_open(c, REGION_FUNCTION);
    nf_run_statements(c, body->body);
    c->at = nf_token_place(body->token);
    nf_region_close(c);
    c->frame = caller;

    for (int i = 0; i < result->cells; i++)
        value.cells[i] = frame->result.slots[i].cell;
    if (result->cells && value.cells[0].node == NF_UNSET)
        nf_refuse(c, "this code ends without returning a value; add a return");
    return result->kind == TYPE_ANY ? nf_value_of_cell(c, value.cells[0]) : value;
}
