// A formula as a field.
#include "formula/formula.h"

#include "base/parallel.h"

#include <stdio.h>
#include <stdlib.h>

/// In steps. From here on, surveying the whole tape for each small block of a bake would show.
enum { SHORTEST_LONG_TAPE = 1000 };

static const nf_formula_view *view_of(const nf_field *field)
{
    return (const nf_formula_view *)field;
}

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    const nf_formula_view *view = view_of(field);
    return NF_PICK(view->whole->isa, nf_tape_sample)(&view->distance, batch, scratch);
}

static bool sample_columns(const nf_field *field, const nf_columns *points, nf_arena *scratch)
{
    const nf_formula_view *view = view_of(field);
    return NF_PICK(view->whole->isa, nf_tape_columns)(&view->distance, points, scratch);
}

static nf_banded_tape attribute_of(const nf_formula_view *view)
{
    return view->attribute ? *view->attribute
                           : (nf_banded_tape){view->whole->attribute.tape, NF_LARGEST_DISTANCE};
}

static bool sample_attribute(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    nf_banded_tape source = attribute_of(view_of(field));
    return NF_PICK(view_of(field)->whole->isa, nf_tape_sample)(&source, batch, scratch);
}

static const nf_field *restrict_attribute(const nf_field *field, const nf_box *box,
                                          nf_arena *scratch)
{
    nf_formula_view *part = nf_arena_take(scratch, 1, sizeof *part);
    nf_banded_tape *source = nf_arena_take(scratch, 1, sizeof *source);
    if (!part || !source)
        return NULL;
    *part = *view_of(field);
    *source = attribute_of(part);
    part->attribute = source;
    bool done = !source->tape.has_choices ||
                NF_PICK(part->whole->isa, nf_tape_restrict)(source, box, scratch);
    return done ? &part->field : NULL;
}

static int count_own_steps(const nf_field *field, bool of_attribute)
{
    nf_tape tape = of_attribute ? attribute_of(view_of(field)).tape : view_of(field)->distance.tape;
    int steps = tape.count;
    for (int i = 0; i < tape.field_count; i++) {
        int more = nf_field_steps(tape.fields[i].field, false);
        if (more == 0)
            return 0;
        steps = nf_min_int(steps + more, NF_MAX_TAPE_STEPS);
    }
    return steps;
}

static bool fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    const nf_formula_view *view = view_of(field);
    return NF_PICK(view->whole->isa, nf_tape_fill)(&view->distance, block, scratch);
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    const nf_formula_view *view = view_of(field);
    return NF_PICK(view->whole->isa, nf_tape_bound)(&view->distance, box, values, scratch);
}

static nf_formula_view with_need(const nf_field *field, nf_need need)
{
    nf_formula_view view = *view_of(field);
    // A band of nothing would lose the sign.
    view.distance.band = (float)nf_clamp(need.band, 1e-30, view.distance.band);
    return view;
}

static const nf_field *restrict_to(const nf_field *field, const nf_box *box, nf_need need,
                                   nf_arena *scratch)
{
    nf_formula_view *part = nf_arena_take(scratch, 1, sizeof *part);
    if (!part)
        return NULL;
    *part = with_need(field, need);
    if (part->distance.tape.has_choices &&
        !NF_PICK(part->whole->isa, nf_tape_restrict)(&part->distance, box, scratch))
        return NULL;
    return &part->field;
}

static bool restrict_to_each(const nf_field *field, const nf_box *boxes, int count, nf_need need,
                             const nf_field **parts, nf_arena *scratch)
{
    nf_formula_view all = with_need(field, need);
    nf_formula_view *views = nf_arena_take(scratch, (size_t)count, sizeof *views);
    nf_tape tapes[NF_MOST_PARTS];
    if (!views || !NF_PICK(all.whole->isa, nf_tape_restrict_each)(&all.distance, boxes, count,
                                                                  tapes, scratch))
        return false;
    for (int i = 0; i < count; i++) {
        views[i] = all;
        views[i].distance.tape = tapes[i];
        parts[i] = &views[i].field;
    }
    return true;
}

static bool steep_members(const nf_field *field, const nf_box *box, nf_member *members, int *count,
                          nf_arena *scratch)
{
    const nf_formula_view *all = view_of(field);
    nf_steep_step found[NF_MOST_PARTS];
    nf_arena_mark mark = scratch->top;
    if (!NF_PICK(all->whole->isa, nf_tape_find_steep)(&all->distance.tape, box, found, count,
                                                      scratch))
        return false;
    scratch->top = mark;
    // Restricting a member drops the steps of all the others.
    nf_box around = nf_box_grown(*box, 3, 16 * nf_box_radius(box));
    for (int i = 0; i < *count; i++) {
        nf_formula_view view = *all;
        view.distance.tape.results[0] = found[i].step;
        view.distance.tape.has_choices = true;
        members[i] =
            (nf_member){restrict_to(&view.field, &around, NF_NEED_VALUES, scratch), found[i].scale};
        if (!members[i].field)
            return false;
    }
    return true;
}

static void destroy(nf_field *field)
{
    nf_formula *formula = (nf_formula *)field;
    nf_graph_free(formula->graph);
    nf_arena store = formula->store;
    nf_arena_clear(&store);
}

#define METHODS                                                                                    \
    .sample = sample, .sample_attribute = sample_attribute, .fill = fill, .bound = bound,          \
    .restrict_to = restrict_to, .restrict_attribute = restrict_attribute,                          \
    .steps = count_own_steps, .sample_columns = sample_columns, .steep_members = steep_members,    \
    .destroy = destroy

static const nf_field_methods short_methods = {METHODS};
static const nf_field_methods long_methods = {METHODS, .restrict_to_each = restrict_to_each};

bool nf_field_is_formula(const nf_field *field)
{
    return field && field->methods->destroy == destroy;
}

static void update(nf_formula *formula)
{
    nf_lowered_update(&formula->distance, formula->parameters, formula->time);
    nf_lowered_update(&formula->attribute, formula->parameters, formula->time);
}

const nf_parameter *nf_formula_parameters(const nf_field *field, int *count)
{
    const nf_formula *formula = nf_field_is_formula(field) ? view_of(field)->whole : NULL;
    *count = formula ? formula->graph->parameters.count : 0;
    return formula ? formula->parameters : NULL;
}

static bool fail_unknown_parameter(const nf_formula *formula, const char *name, nf_error *error)
{
    char names[512] = "it has none";
    size_t used = 0;
    for (int i = 0; i < formula->graph->parameters.count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s",
                                 i > 0 ? ", " : "it has: ", formula->parameters[i].name);
    return NF_FAIL(error, NF_ERROR_ARGUMENT, "the formula has no parameter '%s'; %s", name, names);
}

static bool assign(nf_formula *formula, const nf_setting *setting, nf_error *error)
{
    int index = setting->name ? nf_graph_find_parameter(formula->graph, setting->name) : -1;
    if (index < 0)
        return fail_unknown_parameter(formula, setting->name ? setting->name : "", error);
    nf_parameter *parameter = &formula->parameters[formula->places[index]];
    if (setting->width != 1 && setting->width != parameter->width)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "parameter '%s' takes %d number%s, not %d",
                       parameter->name, parameter->width, parameter->width > 1 ? "s" : "",
                       setting->width);
    for (int i = 0; i < parameter->width; i++)
        parameter->value[i] = setting->value[setting->width > 1 ? i : 0];
    parameter->lacks_value = false;
    return true;
}

bool nf_formula_set(nf_field *field, const nf_setting *setting, nf_error *error)
{
    if (!nf_field_is_formula(field))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "only a formula has parameters");
    if (!assign((nf_formula *)field, setting, error))
        return false;
    update((nf_formula *)field);
    return true;
}

void nf_formula_set_time(nf_field *field, double seconds)
{
    if (!nf_field_is_formula(field))
        return;
    nf_formula *formula = (nf_formula *)field;
    formula->time = (float)seconds;
    update(formula);
    for (int i = 0; i < formula->graph->fields.count; i++)
        nf_formula_set_time(formula->graph->fields.items[i].field, seconds);
}

static bool reads_time(const nf_lowered *lowered)
{
    for (int i = 0; i < lowered->setup_count; i++) {
        if (lowered->setup[i].code == NF_TIME)
            return true;
    }
    return false;
}

bool nf_formula_is_animated(const nf_field *field)
{
    if (!nf_field_is_formula(field))
        return false;
    const nf_formula *formula = view_of(field)->whole;
    bool is_animated = reads_time(&formula->distance) || reads_time(&formula->attribute);
    for (int i = 0; i < formula->graph->fields.count && !is_animated; i++)
        is_animated = nf_formula_is_animated(formula->graph->fields.items[i].field);
    return is_animated;
}

static bool check_result(nf_graph *graph, nf_node result, nf_error *error)
{
    if (!nf_graph_has(graph, result))
        return nf_graph_check(graph, error);
    nf_vector value = nf_node_value(graph, result);
    if (value.width == 3)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the result has 3 components; a formula gives a distance, (distance, "
                       "material) or (red, green, blue, distance)");
    for (int i = 0; i < value.width; i++) {
        if (nf_scalar_get(&graph->program, value.at[i]).traits & NF_IS_OPEN)
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "the result uses a placeholder outside its function");
    }
    return true;
}

typedef struct ranked {
    uintptr_t rank;
    int index;
} ranked;

static int compare_ranks(const void *first, const void *second)
{
    const ranked *one = first, *other = second;
    return one->rank != other->rank ? (one->rank > other->rank ? 1 : -1)
                                    : one->index - other->index;
}

static bool list_parameters(nf_formula *formula)
{
    const nf_named_parameter *named = formula->graph->parameters.items;
    size_t count = (size_t)formula->graph->parameters.count;
    formula->parameters = nf_arena_take(&formula->store, count, sizeof(nf_parameter));
    formula->places = nf_arena_take(&formula->store, count, sizeof(int));
    ranked *order = nf_arena_take(&formula->store, count, sizeof *order);
    if (!formula->parameters || !formula->places || !order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = (ranked){named[i].rank, (int)i};
    qsort(order, count, sizeof *order, compare_ranks);
    for (size_t place = 0; place < count; place++) {
        formula->places[order[place].index] = (int)place;
        formula->parameters[place] = named[order[place].index].parameter;
        formula->parameters[place].lacks_value = false;
    }
    return true;
}

/// Has the steps that read the graph's parameters read the formula's.
static void connect_parameters(nf_formula *formula, nf_lowered *lowered)
{
    for (int i = 0; i < lowered->setup_count; i++) {
        nf_setup_step *step = &lowered->setup[i];
        if (step->code != NF_PARAMETER)
            continue;
        uint32_t index = step->source / 4, place = (uint32_t)formula->places[index];
        step->source = 4 * place + step->source % 4;
        if (lowered == &formula->distance)
            formula->parameters[place].lacks_value =
                formula->graph->parameters.items[index].parameter.lacks_value;
    }
}

/// Formulas that each read the next many times would otherwise multiply the work without end.
static bool count_steps(nf_formula *formula, nf_error *error)
{
    const nf_tape *tape = &formula->distance.tape;
    int64_t steps = tape->count;
    for (int i = 0; i < tape->field_count; i++) {
        if (nf_field_is_formula(tape->fields[i].field))
            steps += view_of(tape->fields[i].field)->whole->total_steps;
    }
    formula->total_steps = steps;
    return steps <= NF_MAX_TAPE_STEPS ||
           NF_FAIL(error, NF_ERROR_LIMIT,
                   "with the formulas that it reads, this one takes more than the limit of %d "
                   "operations at each point; bake them, and read the baked files",
                   NF_MAX_TAPE_STEPS);
}

static bool build(nf_formula *formula, const nf_formula_options *options, nf_error *error)
{
    const nf_graph *graph = formula->graph;
    int width = nf_graph_width(graph, formula->result);
    if (!list_parameters(formula) || !nf_isa_choose(&formula->isa, error) ||
        !nf_lower(&formula->distance, graph, formula->result, width == 4 ? 3 : 0, 1,
                  &formula->store) ||
        (width > 1 && !nf_lower(&formula->attribute, graph, formula->result, width == 4 ? 0 : 1,
                                width - 1, &formula->store)))
        return false;
    if (!count_steps(formula, error))
        return false;
    formula->view.distance = (nf_banded_tape){formula->distance.tape, NF_LARGEST_DISTANCE};

    connect_parameters(formula, &formula->distance);
    connect_parameters(formula, &formula->attribute);
    for (int i = 0; i < options->setting_count; i++) {
        if (!assign(formula, &options->settings[i], error))
            return false;
    }
    nf_field *field = &formula->view.field;
    field->fills_rows = !formula->distance.tape.has_choices;
    if (!field->fills_rows && formula->distance.tape.count >= SHORTEST_LONG_TAPE)
        field->methods = &long_methods;
    field->attribute = width == 4   ? NF_ATTRIBUTE_COLOR
                       : width == 2 ? NF_ATTRIBUTE_MATERIAL
                                    : NF_ATTRIBUTE_NONE;
    nf_formula_set_time(field, options->time);
    if (!options->has_bounds)
        return nf_formula_find_bounds(field, &options->host, error);
    field->bounds = options->bounds;
    if (field->dimension == 2)
        field->bounds.min[2] = field->bounds.max[2] = 0;
    return true;
}

nf_field *nf_graph_compile(nf_graph *graph, nf_node result, const nf_formula_options *options,
                           nf_error *error)
{
    nf_formula_options chosen = options ? *options : (nf_formula_options){0};
    nf_arena store = {.allocator = graph->program.allocator, .error = error};
    nf_formula *formula =
        check_result(graph, result, error) ? nf_arena_take(&store, 1, sizeof *formula) : NULL;
    if (!formula) {
        nf_graph_free(graph);
        return NULL;
    }
    *formula = (nf_formula){.store = store, .graph = graph, .result = result};
    formula->view.whole = formula;
    formula->view.field =
        (nf_field){.methods = &short_methods, .dimension = graph->dimension == 2 ? 2 : 3};
    if (!build(formula, &chosen, error)) {
        destroy(&formula->view.field);
        return NULL;
    }
    formula->store.error = NULL;
    return &formula->view.field;
}
