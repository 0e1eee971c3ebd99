"""Stand-ins for the engines: what each declares and feeds to a material, by its documentation.

Each function draws a material on a quad that fills the picture or, in 3D, on a cube of side 1 that
is seen from +z with parallel rays. It gives RGBA floats, with the top row first. `textures` maps an
identifier to texels as its file holds them, with the top row first.
"""

import re

import numpy as np
from shader_runners import draw, tool

SHADERTOY = """#version 300 es
precision highp float;
const vec3 iResolution = vec3({width}.0, {height}.0, 1.0);
const vec4 iMouse = vec4(0.0);
const float iTime = 0.0;
uniform highp sampler2D iChannel0, iChannel1;
out vec4 outColor;
{text}
void main() {{ mainImage(outColor, gl_FragCoord.xy); }}
"""

GODOT = """#version 330
const float TIME = 0.0;
const bool OUTPUT_IS_SRGB = false;
const mat4 MODEL_MATRIX = mat4(1.0);
const mat4 INV_VIEW_MATRIX = mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1);
const mat4 PROJECTION_MATRIX = mat4(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -0.1, 0, 0, 0, 0, 1);
vec2 UV;
{vertex} VERTEX;
vec4 COLOR = vec4(1.0);
vec3 ALBEDO;
float DEPTH;
in vec2 across;
out vec4 test_color;
{text}
void main() {{ {main} }}
"""
GODOT_FLAT = (
    "UV = vec2(across.x, 1.0 - across.y); VERTEX = 2.0 * UV - 1.0; vertex(); fragment();"
    "test_color = COLOR;"
)
GODOT_SOLID = (
    "VERTEX = vec3(across - 0.5, -5.5); fragment(); test_color = vec4(ALBEDO, 10.0 * DEPTH);"
)

# Seen from +z, a left-handed world has +x on the left.
UNITY_COMMON = """
static const float4 _Time = 0;
static const float4 unity_OrthoParams = float4(1, 1, 0, 1);
static const float3 _WorldSpaceCameraPos = float3(0, 0, 5);
static const float4x4 unity_ObjectToWorld = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
static const float4x4 unity_WorldToObject = unity_ObjectToWorld;
static const float4x4 UNITY_MATRIX_V = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -5, 0, 0, 0, 1};
static const float4x4 UNITY_MATRIX_VP = {-2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -0.1, 0.5, 0, 0, 0, 1};
#define UNITY_NEAR_CLIP_VALUE 1.0
"""
UNITY_INCLUDES = {
    "UnityCG.cginc": UNITY_COMMON
    + "float4 UnityObjectToClipPos(float3 p) { return mul(UNITY_MATRIX_VP, float4(p, 1)); }\n",
    "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl": UNITY_COMMON
    + "float4 TransformObjectToHClip(float3 p) { return mul(UNITY_MATRIX_VP, float4(p, 1)); }\n"
    + "#define CBUFFER_START(name) cbuffer name {\n#define CBUFFER_END };\n",
}
UNITY_MAIN = """
float4 main(float2 across : TEXCOORD0) : SV_Target {{
    Attributes mesh;
    mesh.position = float4({position}, 1);
    mesh.uv = across;
    mesh.color = 1;
    {body}
}}
"""
UNITY_FLAT = UNITY_MAIN.format(position="2 * across - 1, 0", body="return frag(vert(mesh));")
UNITY_SOLID = UNITY_MAIN.format(
    position="0.5 - across.x, across.y - 0.5, -0.5",
    body="float z; float4 color = frag(vert(mesh), z); return float4(color.rgb, 10 * z);",
)
GRAPH_TYPES = """
struct UnityTexture2D { Texture2D<float4> tex; SamplerState samplerstate; };
Texture2D<float4> given_texture;
SamplerState given_sampler;
"""
GRAPH_MAIN = """
float4 main(float2 across : TEXCOORD0) : SV_Target {{
    UnityTexture2D given;
    given.tex = given_texture;
    given.samplerstate = given_sampler;
    float4 color;
    {name}_float({arguments}, color);
    return color;
}}
"""


def channels(texels):
    return texels.reshape(*texels.shape[:2], -1) if texels.ndim == 2 else texels


def from_bottom(textures):
    return {name: channels(texels[::-1]) for name, texels in textures.items()}


def draw_shadertoy(text, size, textures, _folder):
    fragment = SHADERTOY.format(width=size[0], height=size[1], text=text)
    given = {f"iChannel{i}": texels for i, texels in enumerate(from_bottom(textures).values())}
    return draw(fragment, size, given)[::-1]


def draw_godot(text, size, textures, _folder):
    is_flat = "shader_type canvas_item;" in text
    assert is_flat or "shader_type spatial;" in text
    text = re.sub(r"^(shader_type|render_mode) .*|^varying ", "", text, flags=re.MULTILINE)
    hints = r" : (source_color|hint_range\([-.\de]+, [-.\de]+\)|filter_linear, repeat_disable)"
    fragment = GODOT.format(
        vertex="vec2" if is_flat else "vec3",
        text=re.sub(hints, "", text),
        main=GODOT_FLAT if is_flat else GODOT_SOLID,
    )
    return draw(fragment, size, {name: channels(each) for name, each in textures.items()})[::-1]


def compile_hlsl(text, folder, stage, entry):
    (folder / "stage.hlsl").write_text(text)
    options = ["-D", "-V", "--auto-map-bindings", "-S", stage, "-e", entry]
    tool("glslangValidator", *options, folder / "stage.hlsl", "-o", folder / "stage.spv")
    return folder / "stage.spv"


def draw_hlsl(text, size, textures, folder):
    binary = compile_hlsl(text, folder, "frag", "main")
    glsl = tool("spirv-cross", "--version", "330", "--no-420pack-extension", binary)
    names = re.findall(r"uniform sampler2D (\w+);", glsl)
    given = {
        name: next(each for key, each in from_bottom(textures).items() if key in name)
        for name in names
    }
    return draw(glsl, size, given)[::-1]


def unity_program(text):
    """The program block, with the stand-in for its include."""
    program = re.search(r"\b(CG|HLSL)PROGRAM\n(.*)END\1\n", text, re.DOTALL)[2]
    return re.sub(r'#include "(.*)"', lambda match: UNITY_INCLUDES[match[1]], program)


def unity_properties(text):
    """Each number's or vector's identifier, with its label, type and default."""
    lines = re.findall(r'^ +(\w+) \("([^"\\]*)", (.*)\) = \(?([-.\d, ]+)\)?$', text, re.MULTILINE)
    return {name: (label, kind, value.split(", ")) for name, label, kind, value in lines}


def draw_unity(text, size, textures, folder):
    """In a project with gamma colours, as the other engines' 2D is. In 3D, with linear ones."""
    program, is_flat = unity_program(text), "ZWrite Off" in text
    program = re.sub(r"^ *CBUFFER_(START\(\w+\)|END)$", "", program, flags=re.MULTILINE)
    for name, (_, _, value) in unity_properties(text).items():
        kind = re.search(rf"(float\d?) {name};", program)[1]
        default = ", ".join(value[: int(kind[5:] or 1)])
        program = program.replace(f"{kind} {name};", f"static {kind} {name} = {kind}({default});")
    if is_flat:
        program = f"#define UNITY_COLORSPACE_GAMMA\n{program}"
    return draw_hlsl(program + (UNITY_FLAT if is_flat else UNITY_SOLID), size, textures, folder)


def draw_unity_graph(text, size, textures, folder):
    """Connects the ports as the comment at the top says."""
    is_flat = "Vector2 Place" in text
    arguments = ["2 * across - 1" if "world space" in text else "across"]
    if not is_flat:
        arguments = [f"float3(0.5 - across.x, across.y - 0.5, {z})" for z in (-0.5, 5)]
    arguments += re.findall(r"^//   float\d? \w+ = (.*?)(?: //.*)?$", text, re.MULTILINE)
    arguments += ["given"] * len(textures)
    name = re.search(r"named (\w+),", text)[1]
    start = "#define UNITY_COLORSPACE_GAMMA\n" * is_flat + UNITY_COMMON + GRAPH_TYPES
    main = GRAPH_MAIN.format(name=name, arguments=", ".join(arguments))
    given = dict(zip(["given_texture"], textures.values(), strict=False))
    return draw_hlsl(start + text + text + main, size, given, folder)


ENGINES = {
    "shadertoy": draw_shadertoy,
    "godot": draw_godot,
    "unity": draw_unity,
    "unity-urp": draw_unity,
    "unity-graph": draw_unity_graph,
}


def over(picture, background):
    return picture[..., :3] * picture[..., 3:] + np.array(background) * (1 - picture[..., 3:])
