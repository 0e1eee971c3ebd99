#include "emit/engine.h"

#include "base/ascii.h"
#include "emit/color.h"
#include "emit/files.h"
#include "emit/names.h"
#include "emit/target.h"
#include "field/field.h"

/// Stands for no end, and leaves room for the products in nf_clip_to_slab.
#define ENDLESS 1e24

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const char hooks[] = "float nf_value_at($c$b place) {\n"
                            "    return $a_scene($dplace);\n"
                            "}\n\n"
                            "$b nf_color_at($c$b place) {\n"
                            "    return $e;\n"
                            "}\n\n";

static const char mesh_marcher[] =
    "// The colour in linear light, and how far along the ray it is, or -1.\n"
    "$c $a_march($d$b eye, $b direction) {\n"
    "    $b ray = direction$f * $g;\n"
    "    $b origin = eye$f * $g * $h + $i;\n"
    "    nf_marching marching = $a_scene_marching($j);\n"
    "    nf_seen hit = nf_trace_ray($emarching, origin, ray);\n"
    "    $b color = nf_lit_color(hit, ray, marching.sun, marching.up);\n"
    "    return $c(color, hit.depth < NF_MISSED ? hit.depth / $h : -1.0);\n"
    "}\n\n";

static const char *file_text(const char *name)
{
    return nf_embedded_find(nf_emit_files, name)->text;
}

void nf_reserve_words(nf_draft *draft, const char *code)
{
    while (*code) {
        size_t length = strspn(code, WORD_LETTERS);
        if (length > 0)
            nf_name_reserve(draft, nf_draft_format(draft, "%.*s", (int)length, code));
        else if (nf_starts_with(code, "//"))
            length = strcspn(code, "\n");
        else // A member's name is no matter, and nor is a pattern's mark.
            length = 1 + (strchr(".$", *code) ? strspn(code + 1, WORD_LETTERS) : 0);
        code += length;
    }
}

void nf_reserve_marcher_words(nf_draft *draft)
{
    nf_reserve_words(draft, file_text("trace.h"));
    nf_reserve_words(draft, hooks);
    nf_reserve_words(draft, mesh_marcher);
}

static nf_engine_code start_code(nf_draft *draft)
{
    return (nf_engine_code){NF_LIST(char, &draft->arena), NF_LIST(char, &draft->arena)};
}

static void print_into(nf_draft *draft, const int *functions, int count, nf_engine_code *code)
{
    nf_printed printed;
    nf_print_functions(draft, functions, count, &printed);
    nf_list_inputs(draft);
    nf_put_chars(&code->before, &printed.helpers);
    nf_put_chars(&code->after, &printed.functions);
}

nf_engine_code nf_print_flat_material(nf_draft *draft, nf_canvas canvas)
{
    bool is_world = draft->options.material.space == NF_SHADER_SPACE_WORLD;
    nf_graph_input input = {is_world ? "world" : "uv", nf_graph_placeholder(draft->graph, 2), 0};
    canvas.place = input.placeholder;
    nf_node color = nf_draft_material(draft, canvas);
    int function = nf_draft_define(draft, (nf_function){"material", &input, 1, color, 0});
    nf_engine_code code = start_code(draft);
    print_into(draft, &function, 1, &code);
    return code;
}

const char *nf_print_vector(nf_draft *draft, const double vector[3])
{
    float values[] = {nf_tidy(vector[0], 5), nf_tidy(vector[1], 5), nf_tidy(vector[2], 5)};
    return nf_print_constant(draft, values, 3);
}

/// The context with no comma at its end, for a function that has no other inputs.
static const char *alone(nf_draft *draft, const char *context)
{
    return nf_draft_format(draft, "%.*s", nf_max_int((int)strlen(context) - 2, 0), context);
}

/// Defines the functions that give the properties of a marcher: the sun and the colour.
static void define_properties(nf_draft *draft, int functions[2])
{
    const nf_view *view = draft->view;
    nf_color fill = view->paint.overrides_color ? view->paint.fill : (nf_color){1, 1, 1, 1};
    nf_parameter sun = {.name = "sun", .width = 3};
    nf_parameter color = {.name = view->paint.overrides_color ? "fill_color" : "tint",
                          .width = 3,
                          .value = {fill.red, fill.green, fill.blue},
                          .is_color = true};
    for (int i = 0; i < 3; i++) {
        sun.value[i] = nf_tidy(view->shot.sun[i], 3);
        color.value[i] = nf_tidy(color.value[i], 3);
    }
    nf_node toward = nf_draft_add_parameter(draft, sun);
    nf_node tint = nf_draft_to_srgb(draft, nf_draft_add_color(draft, color));
    functions[0] = nf_draft_define(draft, (nf_function){.name = "to_sun", .body = toward});
    functions[1] = nf_draft_define(draft, (nf_function){.name = "tint", .body = tint});
}

static const char *surface_color(nf_draft *draft, nf_attribute attribute)
{
    static const char *const patterns[] = {
        [NF_ATTRIBUTE_NONE] = "nf_plain_color() * $a_tint($c)",
        [NF_ATTRIBUTE_MATERIAL] = "nf_material_color($a_scene_material($bplace)) * $a_tint($c)",
        [NF_ATTRIBUTE_COLOR] = "$a_scene_color($bplace) * $a_tint($c)",
    };
    nf_chars text = NF_LIST(char, &draft->arena);
    NF_PUT_FILLED(&text, draft->view->paint.overrides_color ? "$a_tint($c)" : patterns[attribute],
                  draft->options.prefix, draft->context_arguments,
                  alone(draft, draft->context_arguments));
    return nf_chars_string(&text);
}

/// The side of a cell, if the field itself has become a texture. Else 0.
static double own_cell(const nf_draft *draft)
{
    if (draft->texture_count == 0 || draft->textures[0].field != draft->field)
        return 0;
    return nf_layout_cell(&nf_grid_describe(draft->textures[0].shown.grid)->layout);
}

static void put_settings(nf_draft *draft, bool sees_far, nf_chars *text)
{
    const nf_shot *shot = &draft->view->shot;
    nf_box box = draft->view->bounds;
    if (sees_far && shot->is_endless)
        box = (nf_box){{-ENDLESS, -ENDLESS, -ENDLESS}, {ENDLESS, ENDLESS, ENDLESS}};
    NF_PUT_FILLED(text,
                  "nf_marching $a_scene_marching($b) {\n"
                  "    nf_marching marching = nf_default_marching(\n        $d, $e, 0.0);\n"
                  "    marching.up = $f;\n"
                  "    marching.sun = lanes3_normalize($a_to_sun($c));\n",
                  draft->options.prefix, alone(draft, draft->context_inputs),
                  alone(draft, draft->context_arguments), nf_print_vector(draft, box.min),
                  nf_print_vector(draft, box.max), nf_print_vector(draft, shot->up));
    const struct {
        const char *name;
        double value;
    } settings[] = {{"depth_limit", sees_far && shot->is_endless ? shot->depth_limit : 1e30},
                    {"tolerance", shot->tolerance},
                    {"stride", shot->stride},
                    {"gain", shot->gain},
                    {"band", nf_min(shot->band, 1e30)},
                    {"normal_reach", nf_max(shot->normal_reach, own_cell(draft) / 2)},
                    {"shadow_reach", shot->shadow_reach},
                    {"occlusion_reach", shot->occlusion_reach}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        NF_PUT_FILLED(text, "    marching.$a = $b;\n", settings[i].name,
                      nf_float_text(nf_tidy(settings[i].value, 3)).text);
    nf_put_format(text, "    marching.most_steps = %d;\n    return marching;\n}\n\n",
                  shot->most_steps);
}

nf_engine_code nf_print_marcher(nf_draft *draft, bool sees_far)
{
    nf_engine_code code = start_code(draft);
    const char *const files[] = {"prelude.shader", "common.h", "march.h", "shade.h"};
    // Several of these may be included in one shader.
    NF_PUT_FILLED(&code.before, "#ifndef NF_MISSED\n#define lanes3 $a\n",
                  draft->target->language == &nf_glsl ? "vec3" : "float3");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        NF_PUT_FILLED(&code.before, "$a\n", file_text(files[i]));
    nf_put(&code.before, "#endif\n\n");

    nf_attribute attribute =
        draft->view->paint.overrides_color ? NF_ATTRIBUTE_NONE : draft->shader.attribute;
    int functions[4] = {nf_define_scene(draft, NF_PART_DISTANCE)}, count = 1;
    if (attribute != NF_ATTRIBUTE_NONE)
        functions[count++] = nf_define_scene(draft, NF_PART_ATTRIBUTE);
    define_properties(draft, functions + count);
    print_into(draft, functions, count + 2, &code);

    if (*draft->context_inputs)
        NF_PUT_FILLED(&code.after,
                      "#define NF_SCENE_PARAMETER $a\n#define NF_SCENE_ARGUMENT $b\n\n",
                      draft->context_inputs, draft->context_arguments);
    NF_PUT_FILLED(&code.after, hooks, draft->options.prefix, nf_print_type(draft, 3),
                  draft->context_inputs, draft->context_arguments, surface_color(draft, attribute));
    NF_PUT_FILLED(&code.after, "$a\n", file_text("trace.h"));
    put_settings(draft, sees_far, &code.after);
    return code;
}

void nf_put_mesh_marcher(nf_draft *draft, bool is_left_handed, nf_chars *text)
{
    const nf_box *box = &draft->view->bounds;
    nf_shader_space space = draft->options.material.space;
    bool fits = space == NF_SHADER_SPACE_UV, has_z_up = fabs(draft->view->shot.up[2]) > 0.5;
    double scale = fits ? nf_box_longest_side(box) : space == NF_SHADER_SPACE_CENTERED ? 2 : 1;
    double signs[] = {is_left_handed ? -1 : 1, has_z_up ? -1 : 1, 1};
    nf_point centre = fits ? nf_box_centre(box) : (nf_point){{0}};
    NF_PUT_FILLED(text, mesh_marcher, draft->options.prefix, nf_print_type(draft, 3),
                  nf_print_type(draft, 4), draft->context_inputs, draft->context_arguments,
                  has_z_up ? ".xzy" : "", nf_print_vector(draft, signs),
                  nf_float_text(nf_tidy(scale, 5)).text, nf_print_vector(draft, centre.at),
                  alone(draft, draft->context_arguments));
}

const char *nf_mesh_depth(nf_draft *draft)
{
    bool is_world = draft->options.material.space == NF_SHADER_SPACE_WORLD;
    float depth = nf_tidy(is_world ? 4 * nf_box_longest_side(&draft->view->bounds) : 4, 2);
    return nf_print_constant(draft, &depth, 1);
}
