#include "emit/scene.h"

#include "emit/names.h"
#include "emit/target.h"

int nf_define_scene(nf_draft *draft, nf_part part)
{
    nf_graph *graph = draft->graph;
    int dimension = nf_field_dimension(draft->field);
    bool splits = draft->target->language->lacks_vectors;
    int count = splits ? dimension : 1;
    nf_graph_input inputs[3] = {{.name = splits ? "x" : "p"}, {.name = "y"}, {.name = "z"}};
    nf_node parts[3] = {0};
    for (int i = 0; i < count; i++)
        parts[i] = inputs[i].placeholder = nf_graph_placeholder(graph, splits ? 1 : dimension);
    nf_node body = nf_draft_field(draft, draft->field, part, nf_graph_join(graph, parts, count));
    const char *name = part == NF_PART_DISTANCE                                 ? "scene"
                       : nf_field_attribute(draft->field) == NF_ATTRIBUTE_COLOR ? "scene_color"
                                                                                : "scene_material";
    return nf_draft_define(draft, (nf_function){name, inputs, count, body, 0});
}

void nf_print_scene(nf_draft *draft, nf_printed *printed)
{
    int functions[2] = {nf_define_scene(draft, NF_PART_DISTANCE)}, count = 1;
    if (nf_field_attribute(draft->field) != NF_ATTRIBUTE_NONE)
        functions[count++] = nf_define_scene(draft, NF_PART_ATTRIBUTE);
    nf_print_functions(draft, functions, count, printed);
    nf_list_inputs(draft);
}

void nf_list_inputs(nf_draft *draft)
{
    if (nf_draft_failed(draft))
        return;
    nf_list parameters = NF_LIST(nf_shader_parameter, &draft->arena);
    nf_list textures = NF_LIST(nf_shader_texture, &draft->arena);
    const nf_draft_parameter *known = draft->parameters.items;
    for (size_t i = 0; i < draft->parameters.count; i++) {
        nf_parameter parameter = draft->graph->parameters.items[i].parameter;
        nf_shader_parameter listed = {parameter, parameter.name};
        listed.parameter.name = known[i].label;
        if (known[i].is_used)
            NF_PUSH(&parameters, &listed);
    }
    for (int i = 0; i < draft->texture_count; i++) {
        if (draft->textures[i].is_used)
            NF_PUSH(&textures, &draft->textures[i].shown);
    }
    nf_shader *shader = &draft->shader;
    shader->parameters = parameters.items;
    shader->parameter_count = (int)parameters.count;
    shader->textures = textures.items;
    shader->texture_count = (int)textures.count;
    shader->time = draft->uses_time ? nf_draft_time(draft) : NULL;
}

void nf_put_heading(nf_draft *draft, const char *what, nf_chars *text)
{
    NF_PUT_FILLED(text, "// $a: printed by Nearfield " NF_VERSION ".\n$b\n",
                  nf_plain_text(draft, draft->options.name), what);
}

/// For the end of a declaration: a comment with the parameter's hints, or nothing.
static const char *parameter_note(nf_draft *draft, const nf_shader_parameter *listed)
{
    const nf_parameter *parameter = &listed->parameter;
    if (parameter->has_range)
        return nf_draft_format(draft, " // @range %s %s", nf_float_text(parameter->low).text,
                               nf_float_text(parameter->high).text);
    return parameter->is_color ? " // @color" : "";
}

static int texture_dimension(const nf_shader_texture *texture)
{
    return nf_layout_dimension(&nf_grid_describe(texture->grid)->layout);
}

const char *nf_texture_note(nf_draft *draft, const nf_shader_texture *texture)
{
    const nf_grid_info *info = nf_grid_describe(texture->grid);
    const int *size = info->layout.size;
    const char *depth =
        texture_dimension(texture) == 3 ? nf_draft_format(draft, " x %d", size[2]) : "";
    return nf_draft_format(draft, " // %s: %d x %d%s %s", nf_plain_text(draft, texture->file),
                           size[0], size[1], depth, nf_format_name(info->encoding.format));
}

void nf_put_parameters(nf_draft *draft, const char *pattern, nf_chars *text)
{
    for (int i = 0; i < draft->shader.parameter_count; i++) {
        const nf_shader_parameter *listed = &draft->shader.parameters[i];
        int width = listed->parameter.width;
        NF_PUT_FILLED(text, pattern, nf_print_type(draft, width), listed->identifier,
                      nf_print_constant(draft, listed->parameter.value, width),
                      parameter_note(draft, listed));
    }
}

void nf_put_textures(nf_draft *draft, const char *pattern, nf_chars *text)
{
    for (int i = 0, listed = 0; i < draft->texture_count; i++) {
        const nf_shader_texture *texture = &draft->textures[i].shown;
        if (!draft->textures[i].is_used)
            continue;
        NF_PUT_FILLED(text, pattern, texture_dimension(texture) == 3 ? "3" : "2",
                      texture->identifier, draft->textures[i].sampler,
                      nf_texture_note(draft, texture), nf_draft_format(draft, "%d", 2 * listed),
                      nf_draft_format(draft, "%d", 2 * listed + 1));
        listed++;
    }
}

void nf_put_gap(nf_chars *text)
{
    if (text->count > 1 && ((const char *)text->items)[text->count - 2] != '\n')
        nf_put(text, "\n");
}

void nf_put_chars(nf_chars *text, const nf_chars *more)
{
    nf_put_bytes(text, more->items, more->count);
}
