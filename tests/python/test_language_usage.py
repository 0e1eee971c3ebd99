"""Formulas as people hand them over: entries, parameters, snippets, includes and field()."""

import numpy as np
import pytest
from cli_support import BOX_CORNERS, HIGH, LOW, Volume, box_distance, write_obj
from formula_support import (
    FLAT,
    FLAT_RADIUS,
    POINTS,
    RADIUS,
    X,
    Y,
    Z,
    assert_close,
    refusal,
    sample,
    sample_text,
    write,
)

BALL = "float scene(vec3 p) {\n    return length(p) - 1.0; // the radius\n}\n"


def parameters(nearfield, *arguments):
    return {
        each["name"]: each["value"] for each in nearfield.report("info", *arguments)["parameters"]
    }


def test_the_entry_is_chosen_in_order(nearfield):
    text = ""
    for value, name in enumerate(["anything", "sdf", "map", "sceneSDF", "scene"]):
        text += f"float {name}(vec3 p) {{ return p.x + {value}.; }}\n"
        assert_close(sample_text(nearfield, text), X + value)
    assert_close(sample_text(nearfield, text, "--entry", "sdf"), X + 1)


@pytest.mark.parametrize("result", ["float(d)", "vec2(d, 7)", "vec4(1, 2, 3, d)"])
def test_the_distance_is_found_in_each_kind_of_result(nearfield, result):
    text = f"{result.split('(')[0]} map(in vec2 p) {{ float d = length(p); return {result}; }}"
    assert_close(sample_text(nearfield, text, points=FLAT), FLAT_RADIUS)


def test_uniforms_and_further_arguments_are_parameters(nearfield):
    text = """uniform float radius = 0.5, unused;
        uniform vec3 centre = vec3(1, 0, 0); uniform int copies = 2; uniform bool hollow = false;
        float scene(vec3 p, out vec4 trap, float grow = 0.25) {
            trap = vec4(1); float d = distance(p, centre) - radius * float(copies) - grow;
            return hollow ? abs(d) : d; }"""
    assert_close(sample_text(nearfield, text), np.linalg.norm(POINTS - [1, 0, 0], axis=1) - 1.25)
    settings = ["centre=0", "radius=9", "radius=0.25", "copies=3", "hollow=true", "grow=-1e-1"]
    values = sample_text(nearfield, text, "--set=unused=1", *[f"--set={each}" for each in settings])
    assert_close(values, np.abs(RADIUS - 0.65))
    assert parameters(nearfield, "formula.glsl")["centre"] == [1, 0, 0]
    assert "radius" in refusal(nearfield, text, "--set", "radios=1", status=2)
    assert "3 numbers" in refusal(nearfield, text, "--set", "centre=1,2", status=2)


@pytest.mark.parametrize(
    "declaration",
    [
        "uniform highp float size;",
        "layout(std140, binding = 1) uniform Block { vec2 other; float size; };",
        "shader_type spatial; render_mode unshaded, cull_back;\n"
        "uniform vec4 tint : source_color, filter_linear; "
        "uniform float size : hint_range(0, 1) = 1.;",
        "cbuffer Material : register(b0) { float size : packoffset(c0); }",
        '#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"\n'
        "TEXTURE2D(_Map); "
        "SAMPLER(sampler_Map);\nCBUFFER_START(Material)\nhalf size;\nCBUFFER_END\n",
        "fixed4 _Color; float size = 2; template <typename T> T twice(T x) { return x + x; }",
    ],
)
def test_each_engine_declares_parameters_its_own_way(nearfield, declaration):
    text = f"{declaration} float scene(float3 p) {{ return length(p) - size; }}"
    assert_close(sample_text(nearfield, text, "--set", "size=0.3"), RADIUS - 0.3)


def test_a_parameter_that_matters_and_has_no_value_is_named(nearfield):
    text = """uniform float size, tint; float scratch;
        vec4 map(vec3 p) { scratch = length(p); return vec4(tint, 0, 0, scratch - size); }"""
    warnings = nearfield("info", write(nearfield, "a.glsl", text)).stderr.splitlines()
    assert len(warnings) == 1
    assert "--set size=" in warnings[0]
    assert not nearfield("info", "a.glsl", "--set", "size=1").stderr


def test_globals_take_the_values_that_the_main_function_gives_them(nearfield):
    text = """float t, lift = 0., pass = 1., far; mat2 flip;
        float map(vec3 p) { return (flip * p.xy).x + t + lift + pass + far; }
        void mainImage(out vec4 color, vec2 at) {
            if (at.x > 0.) { t = 9.; }
            t = iTime * 2.; lift = t + 1.; far = at.x; flip = mat2(0, 1, 1, 0);
            float first = map(vec3(at, 0)); pass = 2.;
            color = vec4(first, map(vec3(at, 0)), 0, 1); }"""
    assert_close(sample_text(nearfield, text, "--time", 3), Y + 6 + 7 + 1)


SHADER_WITH_SETUP = """vec3 balls[3], shift; float T = 0., size; struct Look { float lift; } look;
    void spin(inout vec2 v) { v = v.yx; }
    void setup(float t) { for (int i = 0; i < 3; i++) balls[i] = vec3(float(i) * t, 0, 0); }
    float map(vec3 p) {
        float d = 9.;
        for (int i = 0; i < 3; i++) d = min(d, distance(p, balls[i] + shift) - size);
        return d + T + look.lift; }
    vec3 render(vec3 ray) { size = 0.25; float d = map(ray); size = 7.; return vec3(d); }
    void mainImage(out vec4 color, vec2 at) {
        vec2 uv = at / iResolution.xy, mouse = iMouse.xy;
        float t = iTime * 0.25, grain = texture(iChannel0, uv).x;
        if (uv.x > 1.) return;
        t += grain * 0.01;
        T = t; T *= 2.; shift.x = 1.; spin(shift.xy);
        const int N = 2; float whole; modf(3.5, whole); look.lift = float[N](0., whole)[1];
        for (int m = 0; m < 2; m++) { setup(t); color.rgb += render(vec3(uv + mouse, m)); } }"""


@pytest.mark.parametrize(("options", "offset"), [((), 1), (("--set", "T=5"), 5)])
def test_globals_are_set_up_through_locals_loops_and_calls(nearfield, options, offset):
    balls = np.min([np.linalg.norm(POINTS - [i / 2, 1, 0], axis=1) for i in range(3)], axis=0)
    values = sample_text(nearfield, SHADER_WITH_SETUP, "--time", 2, *options)
    assert_close(values, balls - 0.25 + offset + 3)


def test_globals_that_are_set_up_are_not_parameters(nearfield):
    report = nearfield("info", write(nearfield, "a.glsl", SHADER_WITH_SETUP)).stdout
    assert "with 0 parameters" in report


@pytest.mark.parametrize("statement", ["lift = dFdx(iTime);", "lift = = 1.;", "for (;;) lift++;"])
def test_a_setup_that_cannot_be_compiled_is_refused_until_its_globals_are_set(nearfield, statement):
    text = "float lift = 1.; float map(vec3 p) { return p.x + lift; }"
    text += f"void mainImage(out vec4 c, vec2 at) {{ {statement} c = vec4(map(at.xyx)); }}"
    message = nearfield("info", write(nearfield, "a.glsl", text), status=1).stderr
    assert "a.glsl:1:" in message
    assert "give them values with --set" in message
    assert_close(sample_text(nearfield, text, "--set", "lift=2"), X + 2)


def test_a_main_function_is_not_read_for_an_entry_with_no_globals(nearfield):
    text = "float map(vec3 p) { return p.x; } void mainImage(out vec4 c, vec2 at) { c = = 1.; }"
    assert_close(sample_text(nearfield, text), X)


def test_floats_reach_the_library_past_a_users_overload_for_vectors(nearfield):
    text = """vec2 opUnion(vec2 a, vec2 b) { return a; }
        float map(vec3 p) { return opUnion(p.x, p.y) + opUnion(p.xx, p.yy).x; }"""
    assert_close(sample_text(nearfield, text), np.minimum(X, Y) + X)


def test_a_snippet_with_no_point_is_told_its_name(nearfield):
    hint = "for the point, write UV or p"
    assert hint in nearfield("info", "-e", "length(WorldPos) - 1", status=1).stderr
    assert hint not in nearfield("info", "-e", "length(UV) - Radius", status=1).stderr


def test_parts_of_structs_and_arrays_are_parameters(nearfield):
    text = """struct Ball { vec3 centre; float radius; }; uniform Ball balls[2];
        float scene(vec3 p) { return distance(p, balls[1].centre) - balls[0].radius; }"""
    assert_close(sample_text(nearfield, text, "--set", "balls[0].radius=2"), RADIUS - 2)


@pytest.mark.parametrize(
    "text",
    [
        "p.x + iTime",
        "uniform float iTime; float map(vec3 p) { return p.x + iTime; }",
        "float T = iTime; float map(vec3 p) { return p.x + T; }",
        "return p.x + View.GameTime;",
        "p.x + _Time.y",
        "p.x + float(iFrame) / 60.",
    ],
)
def test_time(nearfield, text):
    assert_close(sample(nearfield, "-e", text, "--time", 1.5), X + 1.5)


def test_a_custom_node_takes_widths_from_its_settings(nearfield):
    body = "return length(UV) - Radius;"
    assert_close(
        sample_text(nearfield, body, "--set", "Radius=0.5", points=FLAT), FLAT_RADIUS - 0.5
    )
    assert nearfield.report("info", "formula.glsl", "--set", "Radius=1")["dimension"] == 2
    # A vector parameter has three components, and HLSL drops the one that UV lacks.
    moved = ["-e", "return length(UV - Centre);", "--set", "Centre=1,2,3"]
    assert nearfield.report("info", *moved)["dimension"] == 2
    assert_close(sample(nearfield, *moved, points=FLAT), np.hypot(X - 1, Y - 2))


def test_one_error_lists_every_unset_name(nearfield):
    body = (
        "float a = Size.x;\nif (false) a = Width;\nreturn length(UV) - Radius * a - Size.y + Gap;"
    )
    message = refusal(nearfield, body, "--set", "Gap=1")
    assert "1:11: Size, Width, Radius have no value" in message


@pytest.mark.parametrize(
    ("text", "dimension"),
    [
        ("sd_heart(p)", 2),
        ("sd_sphere(p, 0.5)", 3),
        ("length(p) - 1", 3),
        ("sd_box(p, vec2(1, 2))", 2),
        ("sd_box(p, float2(1, 2))", 2),
        ("return length(UV.xz) - 1;", 3),
        ("x * x + y * y + z * z - 1", 3),
        ("float f(vec2 q) { return length(q) - 1.; } f(p)", 2),
    ],
)
def test_a_snippet_tells_its_dimension(nearfield, text, dimension):
    assert nearfield.report("info", "-e", text)["dimension"] == dimension


@pytest.mark.parametrize("hint", [["--res", "8,8"], ["--bounds", "-2,-2,2,2", "--res", 8]])
def test_the_grid_settles_an_open_dimension(nearfield, hint):
    nearfield("bake", "-e", "length(p) - 1.", "-o", "out.npy", *hint)
    assert np.load(nearfield.folder / "out.npy").shape == (8, 8)


def test_baking_from_standard_input(nearfield):
    with (nearfield.folder / write(nearfield, "ball.txt", BALL)).open() as text:
        nearfield("bake", "-", "-o", "out.npy", "--res", 16, stdin=text)
    volume = Volume(nearfield.folder / "out.npy")
    volume.assert_holds(np.linalg.norm(volume.centres, axis=-1) - 1)
    assert (volume.low < -1).all()
    assert (volume.high < 1.5).all()


def test_a_users_function_wins_but_not_inside_the_library(nearfield):
    text = """float sd_sphere(vec3 p, float r) { return p.x; }
        float length(vec3 v) { return 100.; }
        vec2 min(vec2 a, vec2 b) { return a.x < b.x ? a : b; }
        float scene(vec3 p) {
            return sd_sphere(p, 1.) + sdSphere(p, 1.) + length(p) + min(p.y, p.z)
            + length(p.xy); }"""
    assert_close(sample_text(nearfield, text), X + RADIUS + 99 + np.minimum(Y, Z) + FLAT_RADIUS)


def test_variables_may_be_named_like_built_ins(nearfield):
    text = """float scene(vec3 p) { float length = length(p), sample = 1., step = 2., fixed = 3.;
        vec3 distance = p, normal = p; float min = min(sample, step); sample += 1.;
        return length + sample + step(step, fixed) + distance(distance, normal) + min
            + (fixed); }"""
    assert_close(sample_text(nearfield, text), RADIUS + 7)


def test_isnan_and_isinf(nearfield):
    text = "float(isnan(sqrt(p.x))) + 2. * float(isinf(exp(1e4 * step(0., p.y)))) + p.z"
    assert_close(sample_text(nearfield, text), (X < 0) + 2 * (Y >= 0) + Z)


def test_matrices_mean_the_same_in_both_spellings(nearfield):
    text = """float scene(float3 p) { mat2 g = mat2(1, 2, 3, 4); float2x2 h = g;
        return h[0].y + mul(g, p.xy).x - (h * p.xy).y; }"""
    assert_close(sample_text(nearfield, text), 3 + (X + 3 * Y) - (2 * X + 4 * Y))


@pytest.mark.parametrize(
    "text",
    [
        b"\xef\xbb\xbf#version 300 es\r\n" + BALL.replace("\n", "\r\n").encode(),
        BALL.replace("\n", "\r").encode(),
        b"/* caf\xe9 */ // it's \"odd\n" + BALL.encode(),
        BALL.replace(" ", "\u00a0").encode(),
        f"#if 0\nnot code: ' \" @ #\n#bogus\n#endif\n{BALL}".encode(),
        f"#extension A : enable\nin vec2 uv; out vec4 c;\n{BALL}void main() {{ $ }}".encode(),
    ],
)
def test_text_as_it_is_really_saved(nearfield, text):
    assert_close(sample_text(nearfield, text, name="BALL.FRAG"), RADIUS - 1)


def test_includes_are_found_beside_the_file_that_names_them(nearfield):
    write(nearfield, "art/lib/a.glsl", '#pragma once\n#include "b.glsl"\nfloat a() { return 1.; }')
    write(
        nearfield,
        "art/lib/b.glsl",
        '#ifndef B\n#define B(...) max(__VA_ARGS__)\n#include "../lib/a.glsl"\n#endif',
    )
    write(nearfield, "art/empty.glsl", "")
    text = """#include "lib\\a.glsl"
        #include <lib/b.glsl>
        #include "empty.glsl"
        float scene(vec3 p) { return B(p.x, a()); }"""
    assert_close(sample_text(nearfield, text, name="art/scene.glsl"), np.maximum(X, 1))


def test_field_reads_meshes_and_formulas_beside_the_formula(nearfield):
    write(nearfield, "art/parts/ball.glsl", "float scene(vec3 p) { return length(p) - iTime; }")
    write_obj(nearfield.folder / "art" / "box.obj")
    text = """#define PART(name) field(#name, p)
        float scene(vec3 p) { return min(field("box.obj", p), PART(parts/ball.glsl)); }"""
    values = sample_text(nearfield, text, "--time", 0.5, name="art/scene.glsl")
    assert_close(values, np.minimum(box_distance(POINTS), RADIUS - 0.5))


def test_field_fit_centres_and_scales(nearfield):
    write_obj(nearfield.folder / "box.obj", BOX_CORNERS)
    values = sample(nearfield, "-e", 'field_fit("box.obj", p)')
    assert_close(values, box_distance(2 * POINTS + (LOW + HIGH) / 2) / 2)
    write(nearfield, "far.glsl", "length(p - 30.) - 5.")
    assert_close(sample(nearfield, "-e", 'field_fit("far.glsl", p)'), RADIUS - 1, 0.03)


def test_an_output_may_not_replace_what_the_formula_reads(nearfield):
    nearfield("bake", "-e", "length(p) - 1.", "-o", "ball.npy", "--res", 8)
    before = (nearfield.folder / "ball.npy").read_bytes()
    message = nearfield.fails("bake", "-e", 'field("ball.npy", p) - .1', "-o", "ball.npy", status=2)
    assert "part of the input" in message
    assert (nearfield.folder / "ball.npy").read_bytes() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.glsl", "-e", "p.x"],
        ["-e", "p.x", "a.glsl"],
        ["a.glsl", "--set", "radius"],
        ["a.glsl", "--set", "radius=1,2,3,4,5"],
        ["a.glsl", "--set", "radius=1e99"],
        ["a.glsl", "--time", "soon"],
        ["box.obj", "--set", "radius=1"],
    ],
)
def test_bad_usage(nearfield, arguments):
    write_obj(nearfield.folder / "box.obj")
    nearfield.fails("info", *arguments, status=2)
