// Godot 4: a canvas_item shader for a 2D field, and a spatial one for a 3D field.
#include "emit/engine.h"
#include "emit/target.h"

static const char flat_main[] = "void fragment() {\n"
                                "    COLOR = $a_material($b) * $a_vertex_color;\n"
                                "}\n";

/// In fragment(), COLOR has been multiplied by the node's own texture already.
static const char flat_vertex[] = "varying vec4 $a_vertex_color;\n$b\n"
                                  "void vertex() {\n"
                                  "    $a_vertex_color = COLOR;\n$c"
                                  "}\n\n";

static const char solid_main[] =
    "void fragment() {\n"
    "    // An orthographic camera's rays start a little before the mesh.\n"
    "    mat4 to_shape = $b;\n"
    "    bool is_parallel = PROJECTION_MATRIX[3][3] > 0.5;\n"
    "    vec3 surface = (to_shape * vec4(VERTEX, 1.0)).xyz;\n"
    "    vec3 eye = to_shape[3].xyz;\n"
    "    vec3 direction = normalize(is_parallel ? -to_shape[2].xyz : surface - eye);\n"
    "    eye = is_parallel ? surface - direction * $c : eye;\n"
    "    vec4 seen = $a_march(eye, direction);\n"
    "    if (seen.w < 0.0) {\n"
    "        discard;\n"
    "    }\n"
    "    vec4 clip = PROJECTION_MATRIX * inverse(to_shape) * vec4(eye + direction * seen.w, 1.0);\n"
    "    // The Compatibility renderer takes sRGB, and its clip space runs from -1 to 1.\n"
    "    ALBEDO = OUTPUT_IS_SRGB ? lanes3_to_srgb(seen.rgb) : seen.rgb;\n"
    "    DEPTH = OUTPUT_IS_SRGB ? 0.5 + 0.5 * clip.z / clip.w : clip.z / clip.w;\n"
    "}\n";

static void put_uniforms(nf_draft *draft, nf_chars *text)
{
    for (int i = 0; i < draft->shader.parameter_count; i++) {
        const nf_shader_parameter *listed = &draft->shader.parameters[i];
        const nf_parameter *parameter = &listed->parameter;
        const char *hint = parameter->is_color && parameter->width >= 3 ? " : source_color" : "";
        if (parameter->has_range && parameter->width == 1)
            hint =
                nf_draft_format(draft, " : hint_range(%s, %s)", nf_float_text(parameter->low).text,
                                nf_float_text(parameter->high).text);
        NF_PUT_FILLED(text, "uniform $a $b$c = $d;\n", nf_print_type(draft, parameter->width),
                      listed->identifier, hint,
                      nf_print_constant(draft, parameter->value, parameter->width));
    }
    nf_put_textures(draft, "uniform sampler$aD $b : filter_linear, repeat_disable;$d\n", text);
    nf_put_gap(text);
}

static void put_flat_main(nf_draft *draft, nf_chars *text)
{
    const char *prefix = draft->options.prefix;
    if (draft->options.material.space != NF_SHADER_SPACE_WORLD) {
        NF_PUT_FILLED(text, flat_vertex, prefix, "", "");
        NF_PUT_FILLED(text, flat_main, prefix, "UV");
        return;
    }
    const char *world = nf_draft_format(draft, "%s_world", prefix);
    NF_PUT_FILLED(
        text, flat_vertex, prefix, nf_draft_format(draft, "varying vec2 %s;\n", world),
        nf_draft_format(draft, "    %s = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;\n", world));
    NF_PUT_FILLED(text, flat_main, prefix, world);
}

static void write_flat(nf_draft *draft, nf_chars *text)
{
    nf_engine_code code = nf_print_flat_material(draft, (nf_canvas){.runs_down = true});
    nf_put_heading(
        draft,
        "// For a ShaderMaterial in Godot 4, on a ColorRect, a Sprite2D or any other CanvasItem.\n",
        text);
    nf_put(text, "shader_type canvas_item;\n\n");
    put_uniforms(draft, text);
    nf_put_chars(text, &code.before);
    nf_put_chars(text, &code.after);
    put_flat_main(draft, text);
}

static void write_solid(nf_draft *draft, nf_chars *text)
{
    // No local may have the name of a uniform that comes before it.
    nf_reserve_marcher_words(draft);
    nf_reserve_words(draft, solid_main);
    draft->gamma = nf_draft_given(draft, "NF_GAMMA", 1);
    nf_engine_code code = nf_print_marcher(draft, false);
    nf_put_heading(
        draft,
        "// For a ShaderMaterial in Godot 4, on a BoxMesh. The shape is drawn inside the box.\n",
        text);
    nf_put(text, "shader_type spatial;\nrender_mode unshaded, cull_front;\n\n"
                 "// Colours arrive in linear light, except in the Compatibility renderer.\n"
                 "#ifdef CURRENT_RENDERER\n"
                 "#define NF_GAMMA (CURRENT_RENDERER == RENDERER_COMPATIBILITY ? 1.0 : 2.2)\n"
                 "#else\n#define NF_GAMMA 2.2\n#endif\n\n");
    nf_put_chars(text, &code.before);
    put_uniforms(draft, text);
    nf_put_chars(text, &code.after);
    nf_put_mesh_marcher(draft, false, text);
    bool is_world = draft->options.material.space == NF_SHADER_SPACE_WORLD;
    NF_PUT_FILLED(text, solid_main, draft->options.prefix,
                  is_world ? "INV_VIEW_MATRIX" : "inverse(MODEL_MATRIX) * INV_VIEW_MATRIX",
                  nf_mesh_depth(draft));
}

static void write_godot(nf_draft *draft, nf_chars *text)
{
    (draft->shader.dimension == 2 ? write_flat : write_solid)(draft, text);
}

const nf_target nf_godot_target = {
    .shown = {"godot", "A material for Godot 4", ".gdshader", false, true},
    .language = &nf_glsl,
    .reserved = " bitCount bitfieldExtract bitfieldInsert bitfieldReverse color_conversion_disabled"
                " filter_linear filter_nearest findLSB findMSB fragment global group_uniforms"
                " hint_normal hint_range instance instance_index light render_mode repeat_disable"
                " repeat_enable samplerExternalOES shader_type source_color stencil_mode"
                " textureGather vertex ",
    .reserves_capitals = true,
    .time = "TIME",
    .texture_extensions = {".exr", ".exr"},
    .write = write_godot,
};
