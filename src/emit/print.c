// A value that is used once is written where it is used, unless that makes the line too long. Any
// other gets a name.
#include "emit/print.h"

#include "base/ascii.h"
#include "base/geometry.h"
#include "emit/expression.h"
#include "emit/names.h"
#include "emit/portable.h"
#include "emit/target.h"

/// In characters: the most that the operands of one expression add up to.
enum { LONGEST_OPERANDS = 64 };

typedef struct printed_function {
    nf_list order; ///< Empty if nothing calls it.
    bool reads_data;
    int parameter_end; ///< Past the last parameter that it reads.
    const char *context_inputs, *context_arguments;
} printed_function;

typedef struct printer {
    nf_draft *draft;
    const nf_language *language;
    nf_speller speller;
    nf_chars *text;
    const char *indent, *point;
    nf_expression *values; ///< For each node.
    int *uses;             ///< For each node.
    int *slots;            ///< For each parameter: where it is in the language's data.
    printed_function *functions;
    int scope, locals;
} printer;

static int width_of(const printer *self, nf_node node)
{
    return nf_graph_width(self->draft->graph, node);
}

/// Words in capitals may be an engine's macros.
static const char *label_of(const printer *self, nf_node node)
{
    const char *label = self->draft->graph->nodes.items[node].label;
    return label && strpbrk(label, "abcdefghijklmnopqrstuvwxyz") ? label : NULL;
}

/// A local is named as its author named it, or after the function that gave it, or after its type.
static const char *local_name(printer *self, nf_node node)
{
    nf_draft *draft = self->draft;
    nf_spelling spelling = nf_draft_spelling(draft, node);
    const char *word = label_of(self, node);
    if (!word && spelling.kind == NF_NODE_CALL) {
        word =
            draft->graph->functions.items[spelling.detail].name + strlen(draft->options.prefix) + 1;
        word += nf_starts_with(word, "sd_") || nf_starts_with(word, "op_") ? 3 : 0;
    }
    if (word && *word && !nf_name_is_taken(draft, word, self->scope) &&
        !nf_name_is_reserved(draft, word))
        return nf_name_claim(draft, word, self->scope);
    const char *kind = self->values[node].is_truth ? "is" : width_of(self, node) > 1 ? "v" : "s";
    const char *name =
        nf_draft_format(draft, word ? "%.40s_%d" : "%s%d", word ? word : kind, ++self->locals);
    return nf_name_claim(draft, name, self->scope);
}

static void give_name(printer *self, nf_node node)
{
    nf_expression *value = &self->values[node];
    const char *type = nf_spell_type(&self->speller, value->is_truth ? 0 : width_of(self, node));
    const char *name = local_name(self, node);
    nf_put(self->text, self->indent);
    NF_PUT_FILLED(self->text, self->language->local, type, name, value->text);
    *value = (nf_expression){name, NF_BINDS_ATOM, value->is_truth, true};
}

static void shorten_operands(printer *self, nf_spelling spelling)
{
    for (bool is_long = true; is_long;) {
        size_t total = 0, most = 12; // A shorter operand is as plain as a name.
        nf_node longest = 0;
        for (int i = 0; i < spelling.operand_count; i++) {
            const nf_expression *operand = &self->values[spelling.operands[i]];
            size_t length = strlen(operand->text);
            total += length;
            if (!operand->is_free && length > most) {
                most = length;
                longest = spelling.operands[i];
            }
        }
        is_long = longest && total > LONGEST_OPERANDS;
        if (is_long)
            give_name(self, longest);
    }
}

static int operation_width(const printer *self, nf_spelling spelling)
{
    int width = 1;
    for (int i = 0; i < spelling.operand_count; i++)
        width =
            width_of(self, spelling.operands[i]) > 1 ? width_of(self, spelling.operands[i]) : width;
    return width;
}

static bool is_struct_call(const printer *self, nf_spelling spelling)
{
    return self->language->lacks_vectors && spelling.detail != NF_OP_SELECT &&
           operation_width(self, spelling) > 1;
}

/// How many times a node's expression repeats that of one of its operands.
static int repeats(const printer *self, nf_node node, int operand)
{
    nf_spelling spelling = nf_draft_spelling(self->draft, node);
    if (spelling.kind == NF_NODE_OPERATION && !is_struct_call(self, spelling))
        return nf_pattern_uses(nf_language_pattern(self->language, (nf_op)spelling.detail),
                               operand);
    int width = width_of(self, spelling.operands[operand]);
    if (!self->language->lacks_vectors || width == 1)
        return 1;
    return spelling.kind == NF_NODE_SWIZZLE ? width_of(self, node)
           : spelling.kind == NF_NODE_JOIN  ? width
                                            : 1;
}

/// The one number that a constant or a swizzle repeats, if it is such a node.
static bool as_scalar(printer *self, nf_node node, nf_expression *scalar)
{
    nf_vector value = nf_node_value(self->draft->graph, node);
    for (int i = 1; i < value.width; i++) {
        if (value.at[i] != value.at[0])
            return false;
    }
    float values[4];
    if (value.width == 1 || !nf_graph_value(self->draft->graph, node, values))
        return value.width == 1;
    *scalar = nf_spell_constant(&self->speller, values, 1);
    return true;
}

/// Makes vectors of the scalars that the pattern cannot take, and scalars of the constants that it
/// can.
static void match_widths(printer *self, nf_spelling spelling, unsigned scalars, int width,
                         nf_expression *operands)
{
    nf_expression narrowed[3];
    unsigned narrow = 0, all = (1u << spelling.operand_count) - 1;
    for (int i = 0; i < spelling.operand_count; i++) {
        narrowed[i] = operands[i];
        if (scalars >> i & 1 && as_scalar(self, spelling.operands[i], &narrowed[i]))
            narrow |= 1u << i;
    }
    // Both limits of these are scalars, or neither is.
    bool has_limits = spelling.detail == NF_OP_CLAMP || spelling.detail == NF_OP_SMOOTHSTEP;
    if (narrow == all || (has_limits && !self->language->widens_scalars && narrow != scalars))
        narrow = 0;
    for (int i = 0; i < spelling.operand_count; i++) {
        float values[4];
        if (narrow >> i & 1) {
            operands[i] = narrowed[i];
        } else if (width_of(self, spelling.operands[i]) > 1 ||
                   (i == 0 && spelling.detail == NF_OP_SELECT)) {
            continue;
        } else if (nf_graph_value(self->draft->graph, spelling.operands[i], values)) {
            values[1] = values[2] = values[3] = values[0];
            operands[i] = nf_spell_constant(&self->speller, values, width);
        } else {
            operands[i] = nf_spell_splat(&self->speller, operands[i], width);
        }
    }
}

static nf_expression spell_operation(printer *self, nf_node node, nf_expression *operands)
{
    nf_spelling spelling = nf_draft_spelling(self->draft, node);
    nf_op op = (nf_op)spelling.detail;
    const char *pattern = nf_language_pattern(self->language, op);
    int width = operation_width(self, spelling);
    bool is_call = is_struct_call(self, spelling);
    unsigned scalars = self->language->widens_scalars ? 7 : nf_pattern_scalars(pattern);
    if (is_call || op == NF_OP_SELECT || nf_op_mixes_components(op))
        scalars = 0;
    if (width > 1)
        match_widths(self, spelling, scalars, width, operands);
    if (is_call)
        return nf_spell_struct_call(&self->speller, op, width, operands, spelling.operand_count);
    nf_expression result = nf_spell(&self->speller, pattern, width_of(self, node), operands);
    result.is_truth = nf_op_gives_truth(op);
    return result;
}

static nf_expression spell_components(printer *self, nf_expression vector, int components,
                                      int count)
{
    char pattern[8] = "$a.";
    for (int i = 0; i < count; i++)
        pattern[3 + i] = "xyzw"[components >> 2 * i & 3];
    nf_expression result = nf_spell(&self->speller, pattern, count, &vector);
    result.is_free = vector.is_free;
    return result;
}

static nf_expression spell_swizzle(printer *self, nf_node node, nf_expression from)
{
    nf_spelling spelling = nf_draft_spelling(self->draft, node);
    int width = width_of(self, node);
    if (width_of(self, spelling.operands[0]) == 1)
        return nf_spell_splat(&self->speller, from, width);
    if (width == 1 || !self->language->lacks_vectors)
        return spell_components(self, from, spelling.detail, width);
    nf_expression parts[4];
    for (int i = 0; i < width; i++)
        parts[i] = spell_components(self, from, spelling.detail >> 2 * i, 1);
    return nf_spell_join(&self->speller, parts, width, width);
}

static nf_expression spell_join(printer *self, nf_node node, const nf_expression *operands)
{
    nf_spelling spelling = nf_draft_spelling(self->draft, node);
    nf_expression parts[4];
    int count = 0;
    for (int i = 0; i < spelling.operand_count; i++) {
        int width = width_of(self, spelling.operands[i]);
        bool splits = self->language->lacks_vectors && width > 1;
        for (int j = 0; j < (splits ? width : 1); j++)
            parts[count++] = splits ? spell_components(self, operands[i], j, 1) : operands[i];
    }
    return nf_spell_join(&self->speller, parts, count, width_of(self, node));
}

static nf_expression spell_call(printer *self, nf_spelling spelling, const nf_expression *operands)
{
    nf_draft *draft = self->draft;
    const char *context = self->functions[spelling.detail].context_arguments;
    const char *call = nf_draft_format(
        draft, "%s(%s%s)", draft->graph->functions.items[spelling.detail].name, context,
        nf_spell_list(&self->speller, operands, spelling.operand_count).text);
    return (nf_expression){call, NF_BINDS_ATOM, false, false};
}

/// `slot` counts in fours of floats.
static nf_expression spell_global(printer *self, const char *name, int slot, int width)
{
    nf_expression place = nf_spell_name(name);
    if (self->language->packs_data)
        place = nf_spell_name(nf_draft_format(self->draft, "%d", 4 * slot));
    nf_expression value =
        nf_spell(&self->speller, self->language->globals[width - 1], width, &place);
    value.is_free = true;
    return value;
}

static const char *texture_place(const printer *self, int index)
{
    const nf_draft *draft = self->draft;
    int64_t start = 4 * (int64_t)self->slots[draft->parameters.count];
    for (int i = 0; i < index; i++) {
        if (draft->textures[i].is_used)
            start += (int64_t)(nf_grid_bytes(nf_grid_describe(draft->textures[i].shown.grid)) / 4);
    }
    if (self->language->packs_data)
        return nf_draft_format(self->draft, "%lld", (long long)start);
    nf_chars name = NF_LIST(char, &self->draft->arena);
    NF_PUT_FILLED(&name, draft->target->texture ? draft->target->texture : "$a",
                  draft->textures[index].shown.identifier);
    return nf_chars_string(&name);
}

static nf_expression spell_probe(printer *self, nf_spelling spelling, nf_expression operand)
{
    int width = width_of(self, spelling.operands[0]), index = spelling.detail - NF_PROBE_TEXTURE;
    if (index < 0)
        return nf_spell(&self->speller, self->language->derivatives[spelling.detail], width,
                        &operand);
    const nf_draft_texture *texture = &self->draft->textures[index];
    const int *size = nf_grid_describe(texture->shown.grid)->layout.size;
    const char *third = self->language->reads_floats
                            ? nf_draft_format(self->draft, "%d, %d, %d", size[0], size[1], size[2])
                            : texture->sampler;
    nf_expression operands[] = {operand, nf_spell_name(texture_place(self, index)),
                                nf_spell_name(third)};
    const char *pattern = self->language->samples[width - 2];
    return nf_spell(&self->speller, pattern, 1, operands);
}

static nf_expression spell_node(printer *self, nf_node node, nf_expression *operands)
{
    nf_draft *draft = self->draft;
    nf_spelling spelling = nf_draft_spelling(draft, node);
    float values[4] = {0};
    switch (spelling.kind) {
    case NF_NODE_POINT:
        return nf_spell_name(self->point);
    case NF_NODE_TIME:
        return spell_global(self, nf_draft_time(draft), 0, 1);
    case NF_NODE_PARAMETER:
        return spell_global(self, draft->graph->parameters.items[spelling.detail].parameter.name,
                            self->slots[spelling.detail], width_of(self, node));
    case NF_NODE_PLACEHOLDER:
        return self->values[node];
    case NF_NODE_SWIZZLE:
        return spell_swizzle(self, node, operands[0]);
    case NF_NODE_JOIN:
        return spell_join(self, node, operands);
    case NF_NODE_OPERATION:
        return spell_operation(self, node, operands);
    case NF_NODE_CALL:
        return spell_call(self, spelling, operands);
    case NF_NODE_FIELD:
        return spell_probe(self, spelling, operands[0]);
    default:
        nf_graph_value(draft->graph, node, values);
        return nf_spell_constant(&self->speller, values, width_of(self, node));
    }
}

static void count_uses(printer *self, const nf_list *order)
{
    const nf_node *nodes = order->items;
    for (size_t i = 0; i < order->count; i++) {
        nf_spelling spelling = nf_draft_spelling(self->draft, nodes[i]);
        self->uses[nodes[i]] = 0;
        for (int j = 0; j < spelling.operand_count; j++) {
            bool is_split_place = spelling.kind == NF_NODE_FIELD && self->language->reads_floats;
            self->uses[spelling.operands[j]] += is_split_place ? 2 : repeats(self, nodes[i], j);
        }
    }
}

static void print_statements(printer *self, const nf_list *order)
{
    nf_arena *scratch = &self->draft->scratch;
    const nf_node *nodes = order->items;
    count_uses(self, order);
    self->locals = 0;
    for (size_t i = 0; i < order->count && !nf_draft_failed(self->draft); i++) {
        nf_spelling spelling = nf_draft_spelling(self->draft, nodes[i]);
        shorten_operands(self, spelling);
        nf_arena_mark mark = scratch->top;
        nf_expression *operands =
            nf_arena_take(scratch, (size_t)spelling.operand_count, sizeof *operands);
        if (!operands)
            return;
        for (int j = 0; j < spelling.operand_count; j++)
            operands[j] = self->values[spelling.operands[j]];
        nf_expression *value = &self->values[nodes[i]];
        *value = spell_node(self, nodes[i], operands);
        scratch->top = mark;
        bool wants_name =
            self->uses[nodes[i]] > 1 || (self->uses[nodes[i]] && label_of(self, nodes[i]));
        if (wants_name && !value->is_free)
            give_name(self, nodes[i]);
        if (i + 1 == order->count)
            NF_PUT_FILLED(self->text, "$areturn $b;\n", self->indent,
                          nf_spell_list(&self->speller, value, 1).text);
    }
}

static void print_function(printer *self, int index, bool is_public)
{
    const nf_function *function = &self->draft->graph->functions.items[index];
    const nf_language *language = self->language;
    nf_chars inputs = NF_LIST(char, &self->draft->arena);
    nf_put(&inputs, self->functions[index].context_inputs);
    self->scope = ++self->draft->walk;
    for (int i = 0; i < function->input_count; i++) {
        nf_node input = function->inputs[i].placeholder;
        self->values[input] =
            nf_spell_name(nf_name_claim(self->draft, function->inputs[i].name, self->scope));
        NF_PUT_FILLED(&inputs, language->input,
                      nf_spell_type(&self->speller, width_of(self, input)),
                      self->values[input].text);
        nf_put(&inputs, ", ");
    }
    inputs.count -= inputs.count > 0 ? strlen(", ") : 0;
    nf_put(self->text, is_public || !language->private_function ? "" : language->private_function);
    NF_PUT_FILLED(self->text, language->function,
                  nf_spell_type(&self->speller, width_of(self, function->body)), function->name,
                  nf_chars_string(&inputs));
    print_statements(self, &self->functions[index].order);
    nf_put(self->text, "}\n\n");
}

static bool start(printer *self, nf_draft *draft, nf_chars *text)
{
    *self = (printer){draft, draft->target->language, nf_speller_start(draft), text, .indent = ""};
    size_t nodes = (size_t)draft->graph->nodes.count, count = (size_t)draft->graph->functions.count;
    self->values = nf_arena_take(&draft->arena, nodes, sizeof *self->values);
    self->uses = nf_arena_take(&draft->arena, nodes, sizeof *self->uses);
    self->slots = nf_arena_take(&draft->arena, draft->parameters.count + 1, sizeof *self->slots);
    self->functions = nf_arena_zeros(&draft->arena, count, sizeof *self->functions);
    if (nf_draft_failed(draft))
        return false;
    return true;
}

static void assign_slots(printer *self)
{
    const nf_draft_parameter *parameters = self->draft->parameters.items;
    self->slots[0] = 1;
    for (size_t i = 0; i < self->draft->parameters.count; i++)
        self->slots[i + 1] = self->slots[i] + parameters[i].is_used;
}

/// Orders a function's nodes, and those of all that it calls.
static void reach(printer *self, int index)
{
    printed_function *function = &self->functions[index];
    if (function->order.count > 0)
        return;
    function->order = nf_draft_order(self->draft, self->draft->graph->functions.items[index].body);
    for (size_t i = 0; i < function->order.count; i++) {
        nf_spelling spelling =
            nf_draft_spelling(self->draft, ((const nf_node *)function->order.items)[i]);
        bool reads = spelling.kind == NF_NODE_FIELD || spelling.kind == NF_NODE_TIME ||
                     spelling.kind == NF_NODE_PARAMETER;
        int end = spelling.kind == NF_NODE_PARAMETER ? spelling.detail + 1 : 0;
        if (spelling.kind == NF_NODE_CALL) {
            reach(self, spelling.detail);
            reads = self->functions[spelling.detail].reads_data;
            end = self->functions[spelling.detail].parameter_end;
        }
        function->reads_data = function->reads_data || reads;
        function->parameter_end = nf_max_int(function->parameter_end, end);
    }
}

static void plan_contexts(printer *self)
{
    nf_draft *draft = self->draft;
    for (int i = 0; i < draft->graph->functions.count; i++) {
        printed_function *function = &self->functions[i];
        function->context_inputs = function->context_arguments = "";
        if (!function->reads_data || !draft->target->plan_context)
            continue;
        draft->target->plan_context(draft, self->slots[function->parameter_end] - 1);
        function->context_inputs = draft->context_inputs;
        function->context_arguments = draft->context_arguments;
    }
}

void nf_print_functions(nf_draft *draft, const int *functions, int count, nf_printed *printed)
{
    *printed = (nf_printed){NF_LIST(char, &draft->arena), NF_LIST(char, &draft->arena)};
    printer self;
    if (!start(&self, draft, &printed->functions))
        return;
    self.indent = "    ";
    for (int i = 0; i < count; i++) {
        self.functions[functions[i]].reads_data = true;
        self.functions[functions[i]].parameter_end = (int)draft->parameters.count;
        reach(&self, functions[i]);
    }
    assign_slots(&self);
    plan_contexts(&self);
    for (int index = 0; index < draft->graph->functions.count; index++) {
        bool is_public = false;
        for (int i = 0; i < count; i++)
            is_public = is_public || functions[i] == index;
        if (self.functions[index].order.count > 0)
            print_function(&self, index, is_public);
    }
    nf_put_helpers(&self.speller, &printed->helpers);
}

void nf_print_body(nf_draft *draft, nf_node root, const char *point, nf_chars *text)
{
    nf_chars statements = NF_LIST(char, &draft->arena);
    printer self;
    if (!start(&self, draft, &statements))
        return;
    self.point = point;
    nf_name_reserve(draft, point);
    self.scope = ++draft->walk;
    nf_list order = nf_draft_order(draft, root);
    assign_slots(&self);
    print_statements(&self, &order);
    nf_put_helpers(&self.speller, text);
    nf_put_bytes(text, statements.items, statements.count);
}

const char *nf_print_constant(nf_draft *draft, const float *values, int width)
{
    nf_speller speller = nf_speller_start(draft);
    return nf_spell_constant(&speller, values, width).text;
}

const char *nf_print_type(nf_draft *draft, int width)
{
    nf_speller speller = nf_speller_start(draft);
    return nf_spell_type(&speller, width);
}
