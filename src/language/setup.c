// Shaders often work out globals, such as a time, a rotation or an array of centres, before they
// call the distance function. This runs those statements and no others: of all that lie on the way
// from the main function to the first call of the entry, the ones that the entry depends on and
// that do not depend on the pixel.
#include "language/run.h"

#include <limits.h>

typedef struct earlier_statement {
    const nf_statement *statement;
} earlier_statement;

/// A function on the way to the entry.
typedef struct stage {
    nf_routine *routine;
    bool *is_known; ///< For each local: it has a value that does not depend on the pixel.
    NF_ARRAY(earlier_statement) earlier; ///< What can be run before the way leads on.
    nf_statement *needed;                ///< A list of copies.
    struct stage *inner;
} stage;

/// A walk over some code and all that it calls.
typedef struct walk {
    nf_compiler *c;
    const nf_routine *entry; ///< Ends the walk. May be NULL.
    const stage *within;
    bool marks; ///< It notes the variables that the code uses as needed.

    uint32_t serial;
    int calls;          ///< How many deep it is.
    int first_local;    ///< The first that the code itself declares.
    nf_routine *callee; ///< The code's own call that the walk was last in.
    bool reaches_entry, cannot_run, writes_needed, uses_variable_global;
} walk;

static void walk_statements(walk *w, const nf_statement *list);
static void walk_expression(walk *w, const nf_expression *expression, bool is_written);

static walk start_walk(nf_compiler *c, const nf_routine *entry, const stage *within)
{
    return (walk){c, entry, within, .serial = ++c->serial, .first_local = INT_MAX};
}

static void note_use(walk *w, nf_symbol *name, bool is_written)
{
    w->writes_needed |= is_written && name->is_needed;
    name->is_needed |= w->marks;
}

static void walk_global(walk *w, nf_symbol *name, bool is_written)
{
    int qualifiers = name->global ? name->global->qualifiers : QUALIFIER_CONST;
    w->cannot_run |= !nf_is_global(w->c, name) || qualifiers & (QUALIFIER_IN | QUALIFIER_OUT);
    if (qualifiers & (QUALIFIER_CONST | QUALIFIER_UNIFORM) || nf_find_setting(w->c, name->text))
        return;
    w->uses_variable_global = true;
    name->is_set_up |= w->marks && is_written && w->within;
    note_use(w, name, is_written);
}

static void walk_routine(walk *w, nf_routine *routine)
{
    w->callee = w->calls ? w->callee : routine;
    w->reaches_entry = routine == w->entry;
    if (w->reaches_entry || routine->walked == w->serial)
        return;
    routine->walked = w->serial;
    if (!routine->body)
        nf_parse_body(w->c, routine);
    w->calls++;
    walk_statements(w, routine->body);
    w->calls--;
}

/// Types are not known here, so this is all that tells overloads apart.
static bool takes_count(nf_compiler *c, nf_routine *routine, int count)
{
    nf_prepare_routine(c, routine);
    return count == routine->formals.count ||
           (count < routine->formals.count && routine->formals.items[count].declared.value);
}

static void walk_call(walk *w, const nf_expression *call)
{
    const nf_symbol *name = call->token->symbol;
    nf_routine *overloads = name->routines ? name->routines : name->library_routines;
    int index = 0;
    for (const nf_expression *argument = call->operands; argument; argument = argument->next) {
        bool is_output = false;
        for (nf_routine *routine = overloads; routine; routine = routine->next)
            is_output |= takes_count(w->c, routine, call->count) &&
                         routine->formals.items[index].declared.qualifiers & QUALIFIER_OUT;
        walk_expression(w, argument, is_output);
        index++;
    }
    for (nf_routine *routine = name->routines; routine && !w->reaches_entry;
         routine = routine->next)
        if (takes_count(w->c, routine, call->count))
            walk_routine(w, routine);
}

static void walk_type(walk *w, const nf_type_name *type)
{
    for (const nf_expression *length = type->lengths; length; length = length->next)
        walk_expression(w, length, false);
}

static bool writes_first_operand(const nf_expression *expression, bool is_written)
{
    int word = expression->token->symbol->word;
    if (expression->kind == EXPRESSION_MEMBER || expression->kind == EXPRESSION_INDEX)
        return is_written;
    return expression->kind == EXPRESSION_ASSIGN || word == WORD_INCREMENT ||
           word == WORD_DECREMENT;
}

static void walk_expression(walk *w, const nf_expression *expression, bool is_written)
{
    if (!expression || w->reaches_entry)
        return;
    nf_spend(w->c, 1);
    nf_nest(w->c);
    if (expression->kind == EXPRESSION_GLOBAL) {
        walk_global(w, expression->token->symbol, is_written);
    } else if (expression->kind == EXPRESSION_CALL) {
        walk_call(w, expression);
    } else if (expression->kind == EXPRESSION_LOCAL && !w->calls) {
        w->cannot_run |=
            expression->local < w->first_local && !w->within->is_known[expression->local];
        note_use(w, expression->token->symbol, is_written);
    } else {
        if (expression->kind == EXPRESSION_CONSTRUCT || expression->kind == EXPRESSION_CAST)
            walk_type(w, expression->type);
        for (const nf_expression *part = expression->operands; part; part = part->next)
            walk_expression(w, part,
                            part == expression->operands &&
                                writes_first_operand(expression, is_written));
    }
    nf_unnest(w->c);
}

static void walk_statement(walk *w, const nf_statement *statement)
{
    nf_spend(w->c, 1);
    nf_nest(w->c);
    if (statement->kind == STATEMENT_DECLARE) {
        if (!w->calls && statement->local < w->first_local)
            w->first_local = statement->local;
        walk_type(w, &statement->declaration->type);
        walk_expression(w, statement->declaration->value, false);
    }
    int word = statement->kind == STATEMENT_JUMP ? statement->token->symbol->word : WORD_END;
    w->cannot_run |= word == WORD_DISCARD || (word == WORD_RETURN && !w->calls);
    walk_expression(w, statement->value, false);
    walk_statements(w, statement->body);
    walk_statements(w, statement->otherwise);
    walk_expression(w, statement->step, false);
    nf_unnest(w->c);
}

static void walk_statements(walk *w, const nf_statement *list)
{
    for (; list && !w->reaches_entry; list = list->next)
        walk_statement(w, list);
}

/// Notes the statements before the first that leads to the entry, and goes on within that one.
/// Returns the function that it leads through, or NULL if none leads there.
static nf_routine *collect(nf_compiler *c, const nf_routine *entry, stage *self,
                           const nf_statement *list)
{
    while (list) {
        walk w = start_walk(c, entry, self);
        walk_statement(&w, list);
        if (!w.reaches_entry) {
            if (!w.cannot_run && list->kind != STATEMENT_CASE)
                NF_APPEND(c, self->earlier, ((earlier_statement){list}));
            if (list->kind == STATEMENT_DECLARE)
                self->is_known[list->local] = !w.cannot_run;
            list = list->next;
            continue;
        }
        walk head = start_walk(c, entry, self);
        walk_expression(&head, list->value, false);
        if (head.reaches_entry || !(list->body || list->otherwise))
            return w.callee;
        walk body = start_walk(c, entry, self);
        walk_statements(&body, list->body);
        list = body.reaches_entry ? list->body : list->otherwise;
    }
    return NULL;
}

/// Goes backwards, as a statement that is needed makes those needed that it reads from.
static void choose_needed(nf_compiler *c, stage *self)
{
    for (int i = self->earlier.count - 1; i >= 0; i--) {
        const nf_statement *statement = self->earlier.items[i].statement;
        walk w = start_walk(c, NULL, self);
        walk_statement(&w, statement);
        if (statement->kind == STATEMENT_DECLARE)
            w.writes_needed |= statement->declaration->name->symbol->is_needed;
        if (!w.writes_needed)
            continue;
        w = start_walk(c, NULL, self);
        w.marks = true;
        walk_statement(&w, statement);
        nf_statement *copy = nf_keep(c, 1, sizeof *copy);
        *copy = *statement;
        copy->next = self->needed;
        self->needed = copy;
    }
}

static stage *plan_stage(nf_compiler *c, const nf_routine *entry, nf_routine *routine)
{
    if (!routine || routine == entry)
        return NULL;
    nf_nest(c);
    nf_prepare_routine(c, routine);
    if (!routine->body)
        nf_parse_body(c, routine);
    stage *self = nf_keep(c, 1, sizeof *self);
    self->routine = routine;
    self->is_known = nf_keep(c, (size_t)routine->local_count, sizeof *self->is_known);
    self->inner = plan_stage(c, entry, collect(c, entry, self, routine->body->body));
    choose_needed(c, self);
    nf_unnest(c);
    return self;
}

/// A value that the user has set wins, also where a needed function assigns to it.
static void restore_settings(nf_compiler *c)
{
    for (int i = 0; i < c->options.formula.setting_count; i++) {
        const nf_global *global = nf_name(c, c->options.formula.settings[i].name)->global;
        for (int j = 0; global && global->slots && j < global->first_value.type->cells; j++)
            nf_slot_write(c, &global->slots[j], global->first_value.cells[j]);
    }
}

void nf_run_setup(nf_compiler *c, nf_routine *entry)
{
    nf_routine *shader = nf_name(c, "mainImage")->routines;
    shader = shader ? shader : nf_name(c, "main")->routines;
    if (!shader)
        return;
    walk uses = start_walk(c, NULL, NULL);
    uses.marks = true;
    walk_routine(&uses, entry);
    if (!uses.uses_variable_global)
        return;
    nf_call_frame *outside = c->frame;
    for (const stage *next = plan_stage(c, entry, shader); next; next = next->inner) {
        c->frame = nf_keep(c, 1, sizeof *c->frame);
        c->frame->routine = next->routine;
        c->frame->locals = nf_keep(c, (size_t)next->routine->local_count, sizeof(nf_variable));
        nf_region_open(c, REGION_FUNCTION);
        nf_run_statements(c, next->needed);
        nf_region_close(c);
        restore_settings(c);
    }
    c->frame = outside;
}
