// The two Unreal targets: a Custom node's code, and ordinary nodes.
#include "emit/material.h"
#include "emit/names.h"
#include "emit/scene.h"
#include "emit/target.h"
#include "emit/unreal_clipboard.h"
#include "emit/unreal_draw.h"

/// One of the values that a target gives: some components of its root.
typedef struct output {
    const char *name, *description;
    int first, width;
} output;

/// What is to be printed.
typedef struct subject {
    nf_node root;
    output outputs[2]; ///< The second may have width 0.
} subject;

static subject function_subject(nf_draft *draft)
{
    static const output distance = {"Distance", "Distance: negative inside", 0, 1};
    nf_node point = nf_graph_point(draft->graph, draft->shader.dimension);
    subject chosen = {nf_draft_field(draft, draft->field, NF_PART_WHOLE, point), {distance}};
    if (draft->shader.attribute == NF_ATTRIBUTE_COLOR) {
        chosen.outputs[0].first = 3;
        chosen.outputs[1] = (output){"Color", "Color", 0, 3};
        // Code that gave only a colour is inside everywhere: see accepts_color.
        float fixed;
        if (nf_graph_value(draft->graph, nf_graph_component(draft->graph, chosen.root, 3),
                           &fixed) &&
            fixed == -1)
            chosen =
                (subject){nf_graph_swizzle(draft->graph, chosen.root, "rgb"), {chosen.outputs[1]}};
    } else if (draft->shader.attribute == NF_ATTRIBUTE_MATERIAL) {
        chosen.outputs[1] = (output){"Material", "Material number", 1, 1};
    }
    return chosen;
}

static subject material_subject(nf_draft *draft)
{
    nf_graph *graph = draft->graph;
    if (draft->shader.dimension == 3)
        (void)NF_DRAFT_FAIL(draft, NF_ERROR_ARGUMENT,
                            "Unreal's materials are for 2D shapes; leave out the material's "
                            "options to get the distance of this 3D one");
    if (nf_draft_failed(draft))
        return (subject){0};
    // Seen from above, the world's y runs down as v does.
    bool in_world = draft->options.material.space == NF_SHADER_SPACE_WORLD;
    nf_canvas canvas = {nf_graph_swizzle(graph, nf_graph_point(graph, in_world ? 3 : 2), "xy"),
                        .runs_down = true};
    draft->gamma = nf_graph_number(graph, 2.2f);
    return (subject){nf_draft_material(draft, canvas),
                     {{"Color", "To Emissive Color, or a widget's Final Color", 0, 3},
                      {"Opacity", "To Opacity, with Blend Mode Translucent", 3, 1}}};
}

static subject choose_subject(nf_draft *draft)
{
    // UE4 imports a volume only as a sheet of slices.
    nf_target *target = nf_arena_take(&draft->arena, 1, sizeof *target);
    if (target && draft->options.unreal.version == NF_UNREAL_4) {
        *target = *draft->target;
        target->texture_extensions[1] = ".exr";
        draft->target = target;
    }
    if (!nf_ue_check_version(draft->options.unreal.version, draft->arena.error))
        return (subject){0};
    return draft->options.wants_material ? material_subject(draft) : function_subject(draft);
}

static const char *point_name(const nf_draft *draft)
{
    return draft->graph->dimension == 3 ? "Position" : "UV";
}

static ue_value engine_point(ue_drawing *drawing)
{
    int dimension = drawing->draft->graph->dimension == 3 ? 3 : 2;
    return nf_ue_source(&drawing->sheet, dimension == 3 ? UE_WORLD_POSITION : UE_TEXTURE_COORDINATE,
                        dimension);
}

static void draw_outputs(ue_drawing *drawing, const subject *chosen, ue_value all)
{
    for (const output *each = chosen->outputs; each < chosen->outputs + 2 && each->width; each++) {
        ue_value part = {0};
        for (int i = 0; i < each->width; i++)
            part = nf_ue_join(part, nf_ue_component(all, each->first + i));
        nf_ue_output(drawing, part, each->name, each->description);
    }
}

static void write_nodes(nf_draft *draft, nf_chars *text)
{
    subject chosen = choose_subject(draft);
    bool is_function = !draft->options.wants_material && !draft->options.unreal.parameters;
    ue_drawing drawing;
    if (!nf_ue_begin(&drawing, draft, is_function))
        return;
    nf_parameter point = {.name = "p", .width = draft->shader.dimension, .lacks_value = true};
    drawing.point = is_function ? nf_ue_parameter(&drawing, point) : engine_point(&drawing);
    draw_outputs(&drawing, &chosen, nf_ue_draw(&drawing, chosen.root));
    nf_ue_finish(&drawing, text);
}

/// The comment that says how to set the node up.
static void put_instructions(nf_draft *draft, const subject *chosen, nf_chars *text)
{
    nf_chars lines = NF_LIST(char, &draft->arena);
    nf_put_format(&lines, "// The code of a Custom node. Output Type: CMOT Float %d\n",
                  nf_graph_width(draft->graph, chosen->root));
    for (const output *each = chosen->outputs; each < chosen->outputs + 2 && each->width; each++)
        nf_put_format(&lines, "//   %-4.*s %s\n", each->width, &"RGBA"[each->first],
                      each -> description);
    nf_put_format(&lines, "// Inputs:\n//   float%d %s\n", draft->graph->dimension,
                  point_name(draft));
    nf_put_parameters(draft, "//   $a $b = $c$d\n", &lines);
    nf_put_textures(draft, "//   Texture$aD $b$d\n", &lines);
    nf_put_heading(draft, nf_chars_string(&lines), text);
}

/// Wires a node to each of a Custom node's inputs.
static void wire_inputs(ue_drawing *drawing, ue_label *custom)
{
    nf_draft *draft = drawing->draft;
    const nf_shader *shader = &draft->shader;
    size_t most = 1 + (size_t)shader->parameter_count + (size_t)shader->texture_count;
    ue_id *inputs = nf_arena_take(&draft->arena, most, sizeof *inputs);
    const char **names = nf_arena_take(&draft->arena, most, sizeof *names);
    if (!inputs || !names)
        return;
    int count = 0;
    names[count] = point_name(draft);
    inputs[count++] = nf_ue_gather(&drawing->sheet, engine_point(drawing));
    for (int i = 0; i < shader->parameter_count; i++) {
        names[count] = shader->parameters[i].identifier;
        inputs[count++] = nf_ue_gather(&drawing->sheet,
                                       nf_ue_parameter(drawing, shader->parameters[i].parameter));
    }
    for (int i = 0; i < draft->texture_count; i++) {
        if (!draft->textures[i].is_used)
            continue;
        ue_node object = {nf_ue_texture_label(drawing, i), UE_TEXTURE_OBJECT, 1, 0, {0}, {0}};
        names[count] = draft->textures[i].shown.identifier;
        inputs[count++] = nf_ue_add(&drawing->sheet, object);
    }
    custom->inputs = inputs;
    custom->input_names = names;
    custom->input_count = count;
}

static void draw_custom(nf_draft *draft, const subject *chosen, const char *code, nf_chars *text)
{
    ue_drawing drawing;
    ue_label custom = {.name = nf_plain_text(draft, draft->options.name), .code = code};
    if (!nf_ue_begin(&drawing, draft, false))
        return;
    wire_inputs(&drawing, &custom);
    int width = nf_graph_width(draft->graph, chosen->root);
    ue_id node = nf_ue_add(&drawing.sheet, (ue_node){&custom, UE_CUSTOM, width, 0, {0}, {0}});
    draw_outputs(&drawing, chosen, nf_ue_components(node, width));
    nf_ue_finish(&drawing, text);
}

static void write_custom(nf_draft *draft, nf_chars *text)
{
    subject chosen = choose_subject(draft);
    nf_chars body = NF_LIST(char, &draft->arena), code = NF_LIST(char, &draft->arena);
    nf_ue_separate_pins(draft, point_name(draft));
    nf_print_body(draft, chosen.root, point_name(draft), &body);
    nf_list_inputs(draft);
    put_instructions(draft, &chosen, &code);
    nf_put_chars(&code, &body);
    if (draft->options.unreal.clipboard)
        draw_custom(draft, &chosen, nf_chars_string(&code), text);
    else
        nf_put_chars(text, &code);
}

const nf_target nf_unreal_custom_target = {
    .shown = {"unreal-custom", "The code of a Custom node in Unreal", ".usf", true, true},
    .language = &nf_hlsl,
    .reserved = " UV Position Parameters View ResolvedView Material Primitive PI ",
    .time = "View.GameTime",
    .inlines = true,
    .texture_extensions = {".exr", ".dds"},
    .write = write_custom,
};

const nf_target nf_unreal_nodes_target = {
    .shown = {"unreal-nodes", "Nodes to paste into Unreal's material editor", ".t3d", true, true},
    .language = &nf_hlsl,
    .inlines = true,
    .texture_extensions = {".exr", ".dds"},
    .write = write_nodes,
};
