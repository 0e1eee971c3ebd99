#include "emit/unreal_draw.h"

#include "base/ascii.h"
#include "emit/names.h"
#include "emit/scene.h"
#include "emit/unreal_clipboard.h"

/// Apart from those of functions, which count up from 1.
enum { LABEL_SCOPE = -1, PIN_SCOPE = -2 };

/// Unreal's names ignore case. Returns what must follow this one to keep it apart from the others.
static const char *claim_suffix(nf_draft *draft, const char *name, int scope)
{
    uint32_t hash = 0;
    for (; *name; name++)
        hash = nf_hash_add(hash, (uint32_t)nf_lower_case(*name));
    const char *key = nf_draft_format(draft, "label_%08x", (unsigned)hash);
    const char *claimed = nf_name_claim(draft, key, scope);
    return nf_starts_with(claimed, key) ? claimed + strlen(key) : "";
}

void nf_ue_separate_pins(nf_draft *draft, const char *point)
{
    claim_suffix(draft, "None", PIN_SCOPE);
    claim_suffix(draft, point, PIN_SCOPE);
    for (int i = 0; i < draft->texture_count; i++)
        claim_suffix(draft, draft->textures[i].shown.identifier, PIN_SCOPE);
    for (int i = 0; i < draft->graph->parameters.count; i++) {
        const char **name = &draft->graph->parameters.items[i].parameter.name;
        while (*claim_suffix(draft, *name, PIN_SCOPE) && !nf_draft_failed(draft))
            *name = nf_name_claim_input(draft, *name);
    }
}

/// A label that lasts as long as the draft, with a name like `wanted` that no other has. NULL on
/// failure.
static ue_label *new_label(ue_drawing *drawing, const char *wanted)
{
    nf_draft *draft = drawing->draft;
    const char *name = nf_plain_text(draft, wanted),
               *suffix = claim_suffix(draft, name, LABEL_SCOPE);
    for (; *suffix && !nf_draft_failed(draft); suffix = claim_suffix(draft, name, LABEL_SCOPE))
        name = nf_draft_format(draft, "%s%s", name, suffix);
    ue_label *label = nf_arena_take(&draft->arena, 1, sizeof *label);
    if (label)
        *label = (ue_label){.name = name};
    return label;
}

bool nf_ue_begin(ue_drawing *drawing, nf_draft *draft, bool is_function)
{
    *drawing = (ue_drawing){.draft = draft, .is_function = is_function};
    drawing->sheet.allocator = draft->arena.allocator;
    drawing->sheet.has_steps = draft->options.unreal.version != NF_UNREAL_4;
    claim_suffix(draft, "None", LABEL_SCOPE); // It is the engine's word for no name.
    claim_suffix(draft, "", LABEL_SCOPE);
    return !nf_draft_failed(draft) &&
           (nf_ue_start(&drawing->sheet) || nf_graph_fail(draft->graph, &drawing->sheet.error));
}

void nf_ue_finish(ue_drawing *drawing, nf_chars *text)
{
    nf_draft *draft = drawing->draft;
    ue_layout layout;
    if (drawing->sheet.error.status != NF_OK)
        nf_graph_fail(draft->graph, &drawing->sheet.error);
    if (!nf_draft_failed(draft) && nf_ue_wire(&drawing->sheet, &draft->scratch, &layout) &&
        nf_ue_place(&layout, &draft->scratch))
        nf_ue_write_clipboard(&layout, draft->options.unreal.version, text);
    nf_ue_clear(&drawing->sheet);
}

ue_value nf_ue_parameter(ue_drawing *drawing, nf_parameter parameter)
{
    ue_label *label = new_label(drawing, parameter.name);
    ue_node node = {.label = label, .kind = UE_FUNCTION_INPUT, .width = parameter.width};
    if (drawing->is_function) {
        node.detail = drawing->input_count++;
    } else {
        node.kind = parameter.width == 1 ? UE_SCALAR_PARAMETER : UE_VECTOR_PARAMETER;
        node.width = parameter.width == 1 ? 1 : 4;
    }
    ue_value value = {.width = parameter.width};
    if (!label)
        return value;
    label->parameter = parameter;
    if (parameter.is_color && parameter.width == 3)
        label->parameter.value[3] = 1;
    ue_id id = nf_ue_add(&drawing->sheet, node);
    return nf_ue_components(id, parameter.width);
}

const ue_label *nf_ue_texture_label(ue_drawing *drawing, int texture)
{
    nf_draft *draft = drawing->draft;
    const nf_shader_texture *shown = &draft->textures[texture].shown;
    ue_label *label = drawing->textures[texture] ? NULL : new_label(drawing, shown->identifier);
    if (label) {
        label->note =
            nf_draft_format(draft, "Choose %s, with sRGB off", nf_plain_text(draft, shown->file));
        drawing->textures[texture] = label;
    }
    return drawing->textures[texture];
}

static ue_value draw_probe(ue_drawing *drawing, int probe, ue_value operand)
{
    ue_node node = {.width = operand.width, .inputs = {nf_ue_gather(&drawing->sheet, operand)}};
    if (probe < NF_PROBE_TEXTURE) {
        node.kind = probe == NF_PROBE_DDX ? UE_DDX : UE_DDY;
    } else {
        node.kind = operand.width == 3 ? UE_TEXTURE_VOLUME : UE_TEXTURE_2D;
        node.label = nf_ue_texture_label(drawing, probe - NF_PROBE_TEXTURE);
        node.width = 4;
    }
    return nf_ue_components(nf_ue_add(&drawing->sheet, node), node.width);
}

/// `values` holds those of the nodes before it.
static ue_value draw_node(ue_drawing *drawing, nf_node node, const ue_value *values)
{
    const nf_graph *graph = drawing->draft->graph;
    nf_spelling spelling = nf_draft_spelling(drawing->draft, node);
    ue_value in[4] = {{0}}, result = {0};
    for (int i = 0; i < spelling.operand_count; i++)
        in[i] = values[spelling.operands[i]];
    float numbers[4] = {0};
    switch (spelling.kind) {
    case NF_NODE_POINT:
        return drawing->point;
    case NF_NODE_TIME:
        return nf_ue_source(&drawing->sheet, UE_TIME, 1);
    case NF_NODE_PARAMETER:
        return values[node];
    case NF_NODE_SWIZZLE:
        for (int i = 0; i < nf_graph_width(graph, node); i++)
            result = nf_ue_join(result, nf_ue_component(in[0], spelling.detail >> 2 * i & 3));
        return result;
    case NF_NODE_JOIN:
        for (int i = 0; i < spelling.operand_count; i++)
            result = nf_ue_join(result, in[i]);
        return result;
    case NF_NODE_OPERATION:
        return nf_ue_apply(&drawing->sheet, (nf_op)spelling.detail, in, spelling.operand_count);
    case NF_NODE_FIELD:
        return draw_probe(drawing, spelling.detail, in[0]);
    default:
        nf_graph_value(graph, node, numbers);
        return nf_ue_constant(&drawing->sheet, numbers, nf_graph_width(graph, node));
    }
}

ue_value nf_ue_draw(ue_drawing *drawing, nf_node root)
{
    nf_draft *draft = drawing->draft;
    nf_list order = nf_draft_order(draft, root);
    ue_value *values =
        nf_arena_take(&draft->scratch, (size_t)draft->graph->nodes.count, sizeof *values);
    if (!values || order.count == 0)
        return (ue_value){.width = 1};
    // In the order in which they were declared.
    const nf_draft_parameter *known = draft->parameters.items;
    for (size_t i = 0; i < draft->parameters.count; i++) {
        nf_named_parameter named = draft->graph->parameters.items[i];
        named.parameter.name = known[i].label;
        if (known[i].is_used)
            values[named.node] = nf_ue_parameter(drawing, named.parameter);
    }
    const nf_node *nodes = order.items;
    for (size_t i = 0; i < order.count; i++)
        values[nodes[i]] = draw_node(drawing, nodes[i], values);
    return values[root];
}

void nf_ue_output(ue_drawing *drawing, ue_value value, const char *name, const char *description)
{
    ue_sheet *sheet = &drawing->sheet;
    ue_end end = {nf_ue_gather(sheet, value), description};
    ue_node last = sheet->nodes.items[end.node];
    if (drawing->is_function) {
        ue_label *label = new_label(drawing, name);
        if (label)
            label->note = description;
        end = (ue_end){
            nf_ue_add(
                sheet,
                (ue_node){
                    label, UE_FUNCTION_OUTPUT, value.width, sheet->end_count, {end.node}, {0}}),
            NULL};
    } else if (nf_ue_channel_pin(sheet, &last) >= 0 || last.kind <= UE_CONSTANT_4 ||
               (sheet->end_count > 0 && end.node <= sheet->ends[0].node)) {
        // Its node may be buried in the graph, so it gets a last one that changes nothing.
        end.node = nf_ue_add(sheet, (ue_node){NULL,
                                              UE_MULTIPLY,
                                              value.width,
                                              sheet->end_count + 1,
                                              {end.node, nf_ue_number(sheet, 1)},
                                              {0}});
    }
    sheet->ends[sheet->end_count++] = end;
}
