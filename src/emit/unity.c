// Unity: ShaderLab for the built-in pipeline and for URP, and an include file for Shader Graph.
#include "emit/engine.h"
#include "emit/names.h"
#include "emit/target.h"

typedef struct pipeline {
    const char *name, *tag;
    const char *program; ///< What goes before PROGRAM, and after END.
    const char *include;
    const char *to_clip; ///< From a place in object space.
    const char *buffer_start, *buffer_end;
} pipeline;

static const pipeline built_in = {"the built-in pipeline", "", "CG", "UnityCG.cginc",
                                  "UnityObjectToClipPos",  "", ""};

static const pipeline universal = {
    "URP",
    " \"RenderPipeline\" = \"UniversalPipeline\"",
    "HLSL",
    "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl",
    "TransformObjectToHClip",
    "CBUFFER_START(UnityPerMaterial)\n",
    "CBUFFER_END\n"};

static const char gamma_macro[] = "#ifdef UNITY_COLORSPACE_GAMMA\n"
                                  "#define NF_GAMMA 1.0\n"
                                  "#else\n"
                                  "#define NF_GAMMA 2.2\n"
                                  "#endif\n\n";

static const char vertex_stage[] = "struct Attributes {\n"
                                   "    float4 position : POSITION;\n"
                                   "    float2 uv : TEXCOORD0;\n"
                                   "    float4 color : COLOR;\n"
                                   "};\n\n"
                                   "struct Varyings {\n"
                                   "    float4 position : SV_POSITION;\n"
                                   "    $a place : TEXCOORD0;\n"
                                   "    float4 color : COLOR;\n"
                                   "};\n\n"
                                   "Varyings vert(Attributes mesh) {\n"
                                   "    Varyings result;\n"
                                   "    result.position = $b(mesh.position.xyz);\n"
                                   "    result.place = $c;\n"
                                   "    result.color = mesh.color;\n"
                                   "    return result;\n"
                                   "}\n\n";

static const char flat_stage[] = "float4 frag(Varyings pixel) : SV_Target {\n"
                                 "    return $a_material(pixel.place) * pixel.color;\n"
                                 "}\n";

/// $b takes a place from the world to the shape's space, and $c back.
static const char solid_stage[] =
    "float4 frag(Varyings pixel, out float depth : SV_Depth) : SV_Target {\n"
    "    // An orthographic camera's rays start a little before the mesh.\n"
    "    bool is_parallel = unity_OrthoParams.w > 0.5;\n"
    "    float3 eye = $bfloat4(_WorldSpaceCameraPos, 1.0)).xyz;\n"
    "    float3 forward = $bfloat4(-UNITY_MATRIX_V[2].xyz, 0.0)).xyz;\n"
    "    float3 direction = normalize(is_parallel ? forward : pixel.place - eye);\n"
    "    eye = is_parallel ? pixel.place - direction * $d : eye;\n"
    "    float4 seen = $a_march(eye, direction);\n"
    "    clip(seen.w);\n"
    "    float4 hit = mul(UNITY_MATRIX_VP, $cfloat4(eye + direction * seen.w, 1.0)));\n"
    "    // OpenGL's clip space runs from -1 to 1.\n"
    "    depth = UNITY_NEAR_CLIP_VALUE < 0.0 ? 0.5 + 0.5 * hit.z / hit.w : hit.z / hit.w;\n"
    "    return float4(NF_GAMMA > 1.0 ? seen.rgb : lanes3_to_srgb(seen.rgb), 1.0);\n"
    "}\n";

/// ShaderLab reads no exponents.
static const char *plain_numbers(nf_draft *draft, const float *values, int count)
{
    nf_chars text = NF_LIST(char, &draft->arena);
    for (int i = 0; i < count; i++)
        NF_PUT_FILLED(&text, i > 0 ? ", $a" : "$a", nf_plain_float_text(values[i]).text);
    return nf_chars_string(&text);
}

static void put_property(nf_draft *draft, const nf_shader_parameter *listed, nf_chars *text)
{
    const nf_parameter *parameter = &listed->parameter;
    bool is_color = parameter->is_color && parameter->width >= 3;
    float values[4] = {0, 0, 0, is_color};
    memcpy(values, parameter->value, (size_t)parameter->width * sizeof *values);
    const char *type = is_color ? "Color" : parameter->width > 1 ? "Vector" : "Float";
    if (parameter->has_range && parameter->width == 1)
        type = nf_draft_format(draft, "Range(%s)",
                               plain_numbers(draft, (float[]){parameter->low, parameter->high}, 2));
    NF_PUT_FILLED(text,
                  parameter->width > 1 ? "        $a (\"$b\", $c) = ($d)\n"
                                       : "        $a (\"$b\", $c) = $d\n",
                  listed->identifier, nf_plain_text(draft, parameter->name), type,
                  plain_numbers(draft, values, parameter->width > 1 ? 4 : 1));
}

static void put_indented(nf_chars *text, const char *indent, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        nf_put(text, length > 0 ? indent : "");
        length += lines[length] == '\n';
        nf_put_bytes(text, lines, length);
        lines += length;
    }
}

static nf_engine_code print_material(nf_draft *draft)
{
    draft->gamma = nf_draft_given(draft, "NF_GAMMA", 1);
    if (draft->shader.dimension == 2)
        return nf_print_flat_material(draft, (nf_canvas){0});
    nf_engine_code code = nf_print_marcher(draft, false);
    nf_put_mesh_marcher(draft, true, &code.after);
    return code;
}

static bool is_in_world(const nf_draft *draft)
{
    return draft->options.material.space == NF_SHADER_SPACE_WORLD;
}

static void put_stages(nf_draft *draft, const pipeline *chosen, nf_chars *text)
{
    bool is_world = is_in_world(draft);
    if (draft->shader.dimension == 2) {
        NF_PUT_FILLED(text, vertex_stage, "float2", chosen->to_clip,
                      is_world ? "mul(unity_ObjectToWorld, mesh.position).xy" : "mesh.uv");
        NF_PUT_FILLED(text, flat_stage, draft->options.prefix);
        return;
    }
    NF_PUT_FILLED(text, vertex_stage, "float3", chosen->to_clip,
                  is_world ? "mul(unity_ObjectToWorld, mesh.position).xyz" : "mesh.position.xyz");
    NF_PUT_FILLED(text, solid_stage, draft->options.prefix,
                  is_world ? "(" : "mul(unity_WorldToObject, ",
                  is_world ? "(" : "mul(unity_ObjectToWorld, ", nf_mesh_depth(draft));
}

static nf_chars make_program(nf_draft *draft, const pipeline *chosen)
{
    nf_engine_code code = print_material(draft);
    nf_chars text = NF_LIST(char, &draft->arena);
    NF_PUT_FILLED(&text,
                  "$aPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#pragma target 3.5\n"
                  "#include \"$b\"\n\n$c",
                  chosen->program, chosen->include, gamma_macro);
    nf_put_chars(&text, &code.before);
    nf_put(&text, draft->shader.parameter_count > 0 ? chosen->buffer_start : "");
    nf_put_parameters(draft, "$a $b;\n", &text);
    nf_put(&text, draft->shader.parameter_count > 0 ? chosen->buffer_end : "");
    nf_put_textures(draft, "Texture$aD<float4> $b;\nSamplerState $c;\n", &text);
    nf_put_gap(&text);
    nf_put_chars(&text, &code.after);
    put_stages(draft, chosen, &text);
    NF_PUT_FILLED(&text, "END$a\n", chosen->program);
    return text;
}

static const char *texture_advice(const nf_draft *draft)
{
    return draft->shader.texture_count > 0
               ? "// Import each texture with sRGB, compression and mipmaps off, and no resizing.\n"
                 "// For a 3D one, set Texture Shape to 3D, with the columns and rows in its .json "
                 "file.\n"
               : "";
}

static void write_shader(nf_draft *draft, const pipeline *chosen, nf_chars *text)
{
    bool is_flat = draft->shader.dimension == 2;
    nf_chars program = make_program(draft, chosen);
    nf_put_heading(draft,
                   nf_draft_format(draft, "// For Unity with %s, on a %s.\n%s", chosen->name,
                                   is_flat ? "quad, a sprite or a UI image"
                                           : "cube. The shape is drawn inside it",
                                   texture_advice(draft)),
                   text);
    NF_PUT_FILLED(text, "Shader \"Nearfield/$a\" {\n    Properties {\n",
                  nf_plain_text(draft, draft->options.name));
    for (int i = 0; i < draft->shader.parameter_count; i++)
        put_property(draft, &draft->shader.parameters[i], text);
    nf_put_textures(draft, "        [NoScaleOffset] $b (\"$b\", $aD) = \"\" {}$d\n", text);
    // Sprites and UI images warn of a material that lacks it.
    nf_put(text,
           is_flat ? "        [HideInInspector] _MainTex (\"Unused\", 2D) = \"white\" {}\n" : "");
    NF_PUT_FILLED(text, "    }\n    SubShader {\n        Tags { $a$b }\n        Pass {\n",
                  is_flat ? "\"Queue\" = \"Transparent\" \"RenderType\" = \"Transparent\" "
                            "\"PreviewType\" = \"Plane\""
                          : "\"Queue\" = \"AlphaTest\" \"DisableBatching\" = \"True\"",
                  chosen->tag);
    const char *indent = "            ";
    put_indented(text, indent,
                 is_flat ? "Blend SrcAlpha OneMinusSrcAlpha\nZWrite Off\nCull Off\n\n"
                         : "Cull Front\n\n");
    put_indented(text, indent, nf_chars_string(&program));
    nf_put(text, "        }\n    }\n}\n");
}

static void write_built_in(nf_draft *draft, nf_chars *text)
{
    write_shader(draft, &built_in, text);
}

static void write_universal(nf_draft *draft, nf_chars *text)
{
    write_shader(draft, &universal, text);
}

/// A Custom Function node has no globals: its ports are passed down to every function.
static void pass_ports(nf_draft *draft, int parameter_count)
{
    nf_chars inputs = NF_LIST(char, &draft->arena), arguments = NF_LIST(char, &draft->arena);
    nf_list_inputs(draft);
    draft->shader.parameter_count = nf_draft_failed(draft) ? 0 : parameter_count;
    nf_put_parameters(draft, "$a $b, ", &inputs);
    nf_put_textures(draft, "UnityTexture$aD $b, ", &inputs);
    nf_put_parameters(draft, "$b, ", &arguments);
    nf_put_textures(draft, "$b, ", &arguments);
    draft->context_inputs = nf_chars_string(&inputs);
    draft->context_arguments = nf_chars_string(&arguments);
}

static const char flat_node[] = "void $b_float(float2 Place, $cout float4 Color) {\n"
                                "    Color = $a_material($dPlace);\n"
                                "}\n\n";

static const char solid_node[] =
    "void $b_float(float3 Place, float3 Camera, $cout float4 Color) {\n"
    "    float4 seen = $a_march($dCamera, normalize(Place - Camera));\n"
    "    Color = float4(NF_GAMMA > 1.0 ? seen.rgb : lanes3_to_srgb(seen.rgb), step(0.0, seen.w));\n"
    "}\n\n";

static void put_ports(nf_draft *draft, const char *name, nf_chars *text)
{
    static const char *const places[2][2] = {
        {"Vector2 Place: a UV node\n", "Vector2 Place: a Position node in world space\n"},
        {"Vector3 Place: a Position node in object space\n"
         "//   Vector3 Camera: the Camera node's position, transformed to object space\n",
         "Vector3 Place: a Position node in world space\n"
         "//   Vector3 Camera: the Camera node's position\n"}};
    nf_chars ports = NF_LIST(char, &draft->arena);
    NF_PUT_FILLED(
        &ports,
        "// For a Custom Function node in Shader Graph, of type File, named $a, with Single\n"
        "// precision. Its output is Vector4 Color, and its inputs are, in this order:\n//   $b",
        name, places[draft->shader.dimension == 3][is_in_world(draft)]);
    nf_put_parameters(draft, "//   $a $b = $c$d\n", &ports);
    nf_put_textures(draft, "//   Texture$aD $b$d\n", &ports);
    nf_put(&ports, texture_advice(draft));
    nf_put_heading(draft, nf_chars_string(&ports), text);
}

static void write_graph(nf_draft *draft, nf_chars *text)
{
    bool is_flat = draft->shader.dimension == 2;
    nf_reserve_words(draft, is_flat ? flat_node : solid_node);
    if (!is_flat)
        nf_reserve_marcher_words(draft);
    nf_engine_code code = print_material(draft);
    const char *name = nf_name_claim(draft, draft->options.name, ++draft->walk);
    name = nf_draft_format(draft, "%.*s",
                           (int)strlen(name) - (*name && strchr(name, '\0')[-1] == '_'), name);
    put_ports(draft, name, text);
    NF_PUT_FILLED(text, "#ifndef NEARFIELD_$a_INCLUDED\n#define NEARFIELD_$a_INCLUDED\n\n$b", name,
                  gamma_macro);
    nf_put_chars(text, &code.before);
    nf_put_chars(text, &code.after);
    NF_PUT_FILLED(text, is_flat ? flat_node : solid_node, draft->options.prefix, name,
                  draft->context_inputs, draft->context_arguments);
    nf_put(text, "#endif\n");
}

/// What the engine declares, among names that start as properties do.
static const char engine_names[] =
    " _CosTime _GlobalMipBias _LightColor0 _MainLightColor _MainLightPosition _MainTex"
    " _ProjectionParams _RTHandleScale _ScaledScreenParams _ScreenParams _ScreenSize _SinTime _Time"
    " _TimeParameters _WorldSpaceCameraPos _WorldSpaceLightPos0 _ZBufferParams ";

#define UNITY_TARGET                                                                               \
    .language = &nf_hlsl, .time = "_Time.y", .textures_run_up = true,                              \
    .texture_extensions = {".exr", ".exr"}

const nf_target nf_unity_target = {
    .shown = {"unity", "A material for Unity's built-in pipeline", ".shader", false, true},
    UNITY_TARGET,
    .reserved = engine_names,
    .parameter_prefix = "_",
    .sampler = "sampler$a",
    .write = write_built_in,
};

const nf_target nf_unity_urp_target = {
    .shown = {"unity-urp", "A material for Unity's universal pipeline", ".shader", false, true},
    UNITY_TARGET,
    .reserved = engine_names,
    .parameter_prefix = "_",
    .sampler = "sampler$a",
    .write = write_universal,
};

const nf_target nf_unity_graph_target = {
    .shown = {"unity-graph", "A Custom Function for Unity's Shader Graph", ".hlsl", false, true},
    UNITY_TARGET,
    .reserved = engine_names,
    .reserves_capitals = true,
    .texture = "$a.tex",
    .sampler = "$a.samplerstate",
    .plan_context = pass_ports,
    .write = write_graph,
};
