// Nodes are added to the draft one by one as their plan needs them, so constants fold anew where a
// call is written out, and a component that nothing needs is never computed.
#include "emit/copy.h"

#include "base/ascii.h"
#include "emit/color.h"
#include "emit/plan.h"
#include "emit/portable.h"
#include "emit/texture.h"
#include "formula/formula.h"

/// A call is written out if its constants fold away, and leave at most this many operations.
enum { SHORT_BODY = 5 };

/// Where each component of a copied node is in the draft. Swizzles and joins only move these.
typedef struct image {
    nf_node nodes[4];
    uint8_t components[4];
} image;

typedef struct source {
    nf_planner planner;
    const nf_node *parameters;
    int *functions;          ///< For each function, 1 + its index in the draft, or 0.
    const nf_plan *plans[3]; ///< Of a formula's result, by nf_part.
} source;

typedef struct source_link {
    source *source;
} source_link;

/// What stands for the point and for the inputs, in one copy of a plan.
typedef struct binding {
    nf_node point;
    const image *inputs;
} binding;

static image copy_plan(source *from, const nf_plan *plan, binding bound);

/// `node` holds the components that are in `present`, in their order, or one for them all.
static image spread(const nf_graph *graph, nf_node node, unsigned present)
{
    image result = {{0}, {0}};
    int width = nf_graph_width(graph, node);
    for (int i = 0, next = 0; i < 4; i++) {
        if (present >> i & 1) {
            result.nodes[i] = node;
            result.components[i] = (uint8_t)(width > 1 ? next++ : 0);
        }
    }
    return result;
}

static image whole(const nf_graph *graph, nf_node node, int width)
{
    return spread(graph, node, nf_all_components(width));
}

/// One node of these components of an image.
static nf_node gather(nf_graph *graph, const image *from, unsigned wanted)
{
    nf_node parts[4], run = 0;
    char letters[5] = "";
    int count = 0, length = 0;
    for (int i = 0; i <= 4; i++) {
        if (i < 4 && !(wanted >> i & 1))
            continue;
        if (length > 0 && (i == 4 || from->nodes[i] != run)) {
            letters[length] = '\0';
            bool is_whole =
                length == nf_graph_width(graph, run) && strncmp(letters, "xyzw", length) == 0;
            parts[count++] = is_whole ? run : nf_graph_swizzle(graph, run, letters);
            length = 0;
        }
        if (i < 4) {
            run = from->nodes[i];
            letters[length++] = "xyzw"[from->components[i]];
        }
    }
    return count == 1 ? parts[0] : nf_graph_join(graph, parts, count);
}

static void move_component(image *to, int index, const image *from, int from_index)
{
    to->nodes[index] = from->nodes[from_index];
    to->components[index] = from->components[from_index];
}

static image rearrange(const nf_graph *graph, const nf_plan_step *step, const image *images)
{
    const nf_node_data *node = &graph->nodes.items[step->node];
    nf_spelling spelling = node->spelling;
    image result = {{0}, {0}};
    for (int i = 0; spelling.kind == NF_NODE_SWIZZLE && i < node->value.width; i++)
        move_component(&result, i, &images[step->operands[0]], spelling.detail >> 2 * i & 3);
    for (int i = 0, next = 0; spelling.kind == NF_NODE_JOIN && i < spelling.operand_count; i++) {
        for (int j = 0; j < nf_graph_width(graph, spelling.operands[i]); j++)
            move_component(&result, next++, &images[step->operands[i]], j);
    }
    return result;
}

static image copy_operation(const source *from, const nf_plan_step *step, const image *images)
{
    nf_graph *graph = from->planner.draft->graph;
    nf_spelling spelling = from->planner.graph->nodes.items[step->node].spelling;
    nf_op op = (nf_op)spelling.detail;
    nf_node operands[3] = {0};
    for (int i = 0; i < spelling.operand_count; i++) {
        int width = nf_graph_width(from->planner.graph, spelling.operands[i]);
        bool is_whole = width == 1 || nf_op_mixes_components(op);
        operands[i] = gather(graph, &images[step->operands[i]],
                             is_whole ? nf_all_components(width) : step->needed);
    }
    return spread(graph, nf_portable_apply(graph, op, operands, spelling.operand_count),
                  step->needed);
}

static bool is_constant(const nf_draft *draft, const image *value)
{
    for (int i = 0; i < 4; i++) {
        if (nf_draft_spelling(draft, value->nodes[i]).kind != NF_NODE_CONSTANT)
            return false;
    }
    return true;
}

/// Whether a body is plainer written out, with these inputs, than called.
static bool is_short(const source *from, const nf_plan *body, const image *inputs)
{
    enum { MOST_STEPS = 64 };
    if (body->count > MOST_STEPS)
        return false;
    bool varies[MOST_STEPS], is_arithmetic = true;
    int left = 0, folded = 0;
    for (int i = 0; i < body->count; i++) {
        const nf_plan_step *step = &body->steps[i];
        nf_spelling spelling = from->planner.graph->nodes.items[step->node].spelling;
        varies[i] = step->input >= 0 && !is_constant(from->planner.draft, &inputs[step->input]);
        for (int j = 0; j < spelling.operand_count; j++)
            varies[i] = varies[i] || (step->operands[j] >= 0 && varies[step->operands[j]]);
        bool is_structure = spelling.kind == NF_NODE_CALL || spelling.kind == NF_NODE_JOIN ||
                            (spelling.kind == NF_NODE_SWIZZLE &&
                             nf_graph_width(from->planner.graph, step->node) > 1);
        bool is_work = is_structure || spelling.kind == NF_NODE_OPERATION;
        is_arithmetic = is_arithmetic && !(is_structure && varies[i]);
        left += is_work && varies[i];
        folded += is_work && !varies[i];
    }
    return left <= (folded > 0 && is_arithmetic ? SHORT_BODY : 1);
}

/// Overloads get names of their own, as C, WGSL and Godot have none.
static const char *function_name(const source *from, const nf_function *function)
{
    const nf_graph *graph = from->planner.graph;
    // Targets call their own functions by these names.
    static const char *const ours[] = {"scene",  "material", "march", "tint",
                                       "to_sun", "time",     "read",  "ease"};
    for (size_t i = 0; i < sizeof ours / sizeof *ours; i++) {
        if (nf_starts_with(function->name, ours[i]))
            return nf_draft_format(from->planner.draft, "own_%.50s", function->name);
    }
    int width = function->input_count ? nf_graph_width(graph, function->inputs[0].placeholder) : 1;
    for (int i = 0; i < graph->functions.count && width > 1; i++) {
        if (from->functions[i] && strcmp(graph->functions.items[i].name, function->name) == 0)
            return nf_draft_format(from->planner.draft, "%.50s_%dd", function->name, width);
    }
    return function->name;
}

/// The index in the draft of a pure function, or -1.
static int keep_function(source *from, int index, const nf_plan *body)
{
    if (from->functions[index])
        return from->functions[index] - 1;
    nf_draft *draft = from->planner.draft;
    nf_function function = from->planner.graph->functions.items[index];
    size_t count = (size_t)function.input_count;
    nf_graph_input *inputs = nf_arena_take(&draft->arena, count, sizeof *inputs);
    image *images = nf_arena_take(&draft->arena, count, sizeof *images);
    if (!inputs || !images)
        return -1;
    for (size_t i = 0; i < count; i++) {
        int width = nf_graph_width(from->planner.graph, function.inputs[i].placeholder);
        inputs[i] =
            (nf_graph_input){function.inputs[i].name, nf_graph_placeholder(draft->graph, width), 0};
        images[i] = whole(draft->graph, inputs[i].placeholder, width);
    }
    image result = copy_plan(from, body, (binding){0, images});
    function.name = function_name(from, &function);
    function.inputs = inputs;
    function.body = gather(draft->graph, &result, body->steps[body->count - 1].needed);
    from->functions[index] = 1 + nf_draft_define(draft, function);
    return from->functions[index] - 1;
}

/// The image of each input of a call, or NULL on failure.
static image *bind_inputs(source *from, const nf_plan_step *step, const image *images,
                          nf_node point)
{
    const nf_graph *graph = from->planner.graph;
    nf_spelling call = graph->nodes.items[step->node].spelling;
    const nf_function *function = &graph->functions.items[call.detail];
    image *inputs =
        nf_arena_zeros(&from->planner.draft->scratch, (size_t)call.operand_count, sizeof *inputs);
    for (int i = 0; inputs && i < call.operand_count; i++) {
        nf_node given = call.operands[i] ? call.operands[i] : function->inputs[i].fallback;
        int width = nf_graph_width(graph, given);
        if (call.operands[i]) {
            inputs[i] = images[step->operands[i]];
        } else {
            const nf_plan *fallback =
                nf_plan_node(&from->planner, given, nf_all_components(width), function);
            inputs[i] = copy_plan(from, fallback, (binding){point, inputs});
        }
        for (int j = 1; width == 1 && j < 4; j++)
            move_component(&inputs[i], j, &inputs[i], 0);
    }
    return inputs;
}

static image copy_call(source *from, const nf_plan_step *step, const image *images, nf_node point)
{
    nf_draft *draft = from->planner.draft;
    const nf_graph *graph = from->planner.graph;
    int index = graph->nodes.items[step->node].spelling.detail;
    const nf_function *function = &graph->functions.items[index];
    const nf_plan *body = nf_plan_function(&from->planner, index, step->needed);
    const image *inputs = bind_inputs(from, step, images, point);
    if (!body || !inputs)
        return (image){{0}, {0}};
    int width = nf_graph_width(graph, step->node);
    if (draft->inlines || step->needed != nf_all_components(width) || !body->is_pure ||
        is_short(from, body, inputs))
        return copy_plan(from, body, (binding){point, inputs});

    int kept = keep_function(from, index, body);
    nf_node *operands =
        nf_arena_take(&draft->scratch, (size_t)function->input_count, sizeof *operands);
    for (int i = 0; operands && i < function->input_count; i++) {
        int input_width = nf_graph_width(graph, function->inputs[i].placeholder);
        operands[i] = gather(draft->graph, &inputs[i], nf_all_components(input_width));
    }
    return whole(draft->graph, nf_draft_call(draft, kept, operands), width);
}

/// A node that is made whole, whatever is needed of it.
static nf_node copy_leaf(const source *from, const nf_plan_step *step, const image *images,
                         nf_node point)
{
    nf_draft *draft = from->planner.draft;
    const nf_graph *graph = from->planner.graph;
    nf_spelling spelling = graph->nodes.items[step->node].spelling;
    float values[4] = {0};
    if (spelling.kind == NF_NODE_POINT)
        return point;
    if (spelling.kind == NF_NODE_TIME)
        return nf_graph_time(draft->graph);
    if (spelling.kind == NF_NODE_PARAMETER)
        return from->parameters[spelling.detail];
    if (spelling.kind == NF_NODE_FIELD) {
        const nf_named_field *read = &graph->fields.items[spelling.detail];
        nf_node place = gather(draft->graph, &images[step->operands[0]],
                               nf_all_components(nf_field_dimension(read->field)));
        if (nf_field_is_formula(read->field))
            return nf_draft_field(draft, read->field, NF_PART_DISTANCE, place);
        return nf_draft_read(draft, read->field, read->name, place);
    }
    // A placeholder of another function stays 0, as no value depends on it.
    nf_graph_value(graph, step->node, values);
    return nf_graph_constant(draft->graph, values, nf_graph_width(graph, step->node));
}

static image copy_step(source *from, const nf_plan_step *step, const image *images, binding bound)
{
    const nf_node_data *node = &from->planner.graph->nodes.items[step->node];
    if (bound.inputs && step->input >= 0)
        return bound.inputs[step->input];
    switch (node->spelling.kind) {
    case NF_NODE_SWIZZLE:
    case NF_NODE_JOIN:
        return rearrange(from->planner.graph, step, images);
    case NF_NODE_OPERATION:
        return copy_operation(from, step, images);
    case NF_NODE_CALL:
        return copy_call(from, step, images, bound.point);
    default:
        return whole(from->planner.draft->graph, copy_leaf(from, step, images, bound.point),
                     node->value.width);
    }
}

/// Passes a node's label on, if its copy is all of one node.
static void copy_label(const source *from, const nf_plan_step *step, const image *copy)
{
    nf_graph *graph = from->planner.draft->graph;
    const nf_node_data *node = &from->planner.graph->nodes.items[step->node];
    if (!node->label || !step->needed || step->input >= 0)
        return;
    bool is_whole = step->needed == nf_all_components(node->value.width);
    nf_node first = copy->nodes[__builtin_ctz(step->needed)];
    // Components that were gathered get a node now, in case they are used together.
    if (is_whole || nf_graph_width(graph, first) == __builtin_popcount(step->needed))
        nf_graph_label(graph, gather(graph, copy, step->needed), node->label);
}

/// `plan` may be NULL after a failure.
static image copy_plan(source *from, const nf_plan *plan, binding bound)
{
    nf_draft *draft = from->planner.draft;
    image result = {{0}, {0}};
    nf_arena_mark mark = draft->scratch.top;
    image *images =
        plan ? nf_arena_take(&draft->scratch, (size_t)plan->count, sizeof *images) : NULL;
    for (int i = 0; images && i < plan->count && !nf_draft_failed(draft); i++) {
        const nf_plan_step *step = &plan->steps[i];
        result = images[i] =
            step->needed ? copy_step(from, step, images, bound) : (image){{0}, {0}};
        copy_label(from, step, &result);
    }
    draft->scratch.top = mark;
    return result;
}

static source *start_source(nf_draft *draft, const nf_graph *graph, const nf_node *parameters)
{
    size_t count = (size_t)graph->functions.count;
    source *from = nf_arena_take(&draft->arena, 1, sizeof *from);
    int *functions = nf_arena_zeros(&draft->arena, count, sizeof *functions);
    if (!from || !functions)
        return NULL;
    *from = (source){.parameters = parameters, .functions = functions};
    return nf_planner_start(&from->planner, draft, graph) ? from : NULL;
}

nf_node nf_draft_copy(nf_draft *draft, const nf_graph *graph, nf_node root, nf_node point,
                      const nf_node *parameters)
{
    source *from = start_source(draft, graph, parameters);
    if (!from)
        return 0;
    unsigned all = nf_all_components(nf_graph_width(graph, root));
    image result =
        copy_plan(from, nf_plan_node(&from->planner, root, all, NULL), (binding){point, NULL});
    return gather(draft->graph, &result, all);
}

/// The parameters of a formula within a formula cannot be set, so they are constants.
static nf_node copy_parameter(nf_draft *draft, const nf_parameter *parameter, bool is_outermost)
{
    if (!is_outermost || draft->options.constants)
        return nf_graph_constant(draft->graph, parameter->value, parameter->width);
    if (parameter->is_color && parameter->width >= 3)
        return nf_draft_to_srgb(draft, nf_draft_add_color(draft, *parameter));
    return nf_draft_add_parameter(draft, *parameter);
}

static source *source_of_formula(nf_draft *draft, const nf_formula *formula)
{
    const source_link *known = draft->sources.items;
    for (size_t i = 0; i < draft->sources.count; i++) {
        if (known[i].source->planner.graph == formula->graph)
            return known[i].source;
    }
    const nf_field *field = &formula->view.field;
    bool is_outermost = field == draft->field || field == draft->options.material.morph;
    int count = formula->graph->parameters.count;
    // They are added in the formula's order, and looked up in the graph's.
    nf_node *parameters = nf_arena_take(&draft->arena, 2 * (size_t)count, sizeof *parameters);
    for (int i = 0; parameters && i < count; i++)
        parameters[count + i] = copy_parameter(draft, &formula->parameters[i], is_outermost);
    for (int i = 0; parameters && i < count; i++)
        parameters[i] = parameters[count + formula->places[i]];
    source *from = parameters ? start_source(draft, formula->graph, parameters) : NULL;
    if (from)
        NF_PUSH(&draft->sources, &(source_link){from});
    return from;
}

void nf_draft_declare(nf_draft *draft, const nf_field *field)
{
    if (nf_field_is_formula(field) && !nf_draft_failed(draft))
        source_of_formula(draft, ((const nf_formula_view *)field)->whole);
}

nf_node nf_draft_field(nf_draft *draft, const nf_field *field, nf_part part, nf_node point)
{
    if (!nf_field_is_formula(field))
        return nf_draft_read(draft, field, NULL, point);
    const nf_formula *formula = ((const nf_formula_view *)field)->whole;
    source *from = nf_draft_failed(draft) ? NULL : source_of_formula(draft, formula);
    if (!from)
        return 0;
    int width = nf_graph_width(formula->graph, formula->result);
    unsigned all = nf_all_components(width), distance = width == 4 ? 8 : 1;
    unsigned needed = part == NF_PART_WHOLE      ? all
                      : part == NF_PART_DISTANCE ? distance
                                                 : all ^ distance;
    if (!from->plans[part])
        from->plans[part] = nf_plan_node(&from->planner, formula->result, needed, NULL);
    image result = copy_plan(from, from->plans[part], (binding){point, NULL});
    return gather(draft->graph, &result, needed);
}
