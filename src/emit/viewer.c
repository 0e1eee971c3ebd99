#include "emit/viewer.h"

#include "emit/color.h"
#include "emit/engine.h"
#include "emit/target.h"

/// Layers are mixed in linear light, as they are in a picture.
#define GAMMA 2.2f

static nf_engine_code print_flat(nf_draft *draft)
{
    draft->gamma = nf_graph_number(draft->graph, GAMMA);
    nf_graph_input input = {"place", nf_graph_placeholder(draft->graph, 2), 0};
    nf_node color = nf_draft_material(draft, (nf_canvas){.place = input.placeholder});
    int functions[] = {nf_draft_define(draft, (nf_function){"material", &input, 1,
                                                            nf_draft_to_srgb(draft, color), 0}),
                       0};
    nf_graph_input point = {"p", nf_graph_placeholder(draft->graph, 2), 0};
    nf_node value = nf_draft_field(draft, draft->field, NF_PART_DISTANCE, point.placeholder);
    functions[1] = nf_draft_define(draft, (nf_function){"value_at", &point, 1, value, 0});
    nf_printed printed;
    nf_print_functions(draft, functions, 2, &printed);
    nf_list_inputs(draft);
    return (nf_engine_code){printed.helpers, printed.functions};
}

static void write_scene(nf_draft *draft, nf_chars *text)
{
    nf_engine_code code =
        draft->shader.dimension == 2 ? print_flat(draft) : nf_print_marcher(draft, true);
    nf_put_chars(text, &code.before);
    nf_put_parameters(draft, "uniform $a $b;\n", text);
    nf_put_textures(draft, "uniform highp sampler$aD $b;\n", text);
    nf_put(text, draft->shader.time ? "uniform float nf_time;\n\n" : "\n");
    nf_put_chars(text, &code.after);
}

nf_shader *nf_emit_viewer(const nf_field *field, const nf_shader_options *options,
                          const nf_view *view, int *own_count, nf_error *error)
{
    static const nf_target target = {.language = &nf_glsl,
                                     .time = "nf_time",
                                     .texture_extensions = {"", ""},
                                     .write = write_scene};
    nf_draft *draft = nf_draft_start(field, options, error);
    if (!draft)
        return NULL;
    draft->target = &target;
    draft->view = view;
    // Before there is a gamma, so that the formula's colours stay as their author wrote them.
    nf_draft_declare(draft, field);
    size_t declared = draft->parameters.count;
    nf_shader *shader = nf_draft_finish(draft, error);
    *own_count = 0;
    for (size_t i = 0; shader && i < declared; i++)
        *own_count += ((const nf_draft_parameter *)draft->parameters.items)[i].is_used;
    return shader;
}

static void write_debug_style(nf_draft *draft, nf_chars *text)
{
    enum { COUNT = 3 };
    nf_graph_input inputs[COUNT] = {{.name = "d"}, {.name = "edge"}, {.name = "band_spacing"}};
    nf_argument arguments[COUNT];
    for (int i = 0; i < COUNT; i++) {
        inputs[i].placeholder = nf_graph_placeholder(draft->graph, 1);
        arguments[i] = (nf_argument){inputs[i].name, inputs[i].placeholder};
    }
    nf_node origin = nf_graph_constant(draft->graph, (float[]){0, 0}, 2);
    nf_node color = nf_draft_paint(draft, "debug", origin, arguments, COUNT);
    int function = nf_draft_define(draft, (nf_function){"style", inputs, COUNT, color, 0});
    nf_printed printed;
    nf_print_functions(draft, &function, 1, &printed);
    nf_put_chars(text, &printed.functions);
}

nf_shader *nf_emit_debug_style(const nf_shader_options *options, nf_error *error)
{
    static const nf_target target = {.language = &nf_glsl, .write = write_debug_style};
    nf_draft *draft = nf_draft_start(NULL, options, error);
    if (!draft)
        return NULL;
    draft->target = &target;
    draft->options.prefix = "nf_debug";
    return nf_draft_finish(draft, error);
}
