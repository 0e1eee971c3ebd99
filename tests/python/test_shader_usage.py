"""The shader command: users' names, files and mistakes."""

import json

import numpy as np
import pytest
import shader_runners as runners
from cli_support import write_obj
from formula_support import FLAT, assert_close, write
from shader_engines import ENGINES

WORDS = """
    radius float vec2 float3 f32 half sample filter target length lerp frac fminf
    uv s1 v2 half_size nf_scene nf_time gl_Position a__b _ __ 3d UV TIME PI E NAN
    time Time iTime main vertex frag depth place lanes color fill_color a[0].b a_0_b größe
"""
NAMES = [
    *WORDS.split(),
    "size\n#error broke out\n",
    '"); } #error */ broke out /* \\',
    "$a $z %s%n @ # ??/",
    "x" * 300,
    "x" * 301,
]


def write_graph(nearfield, dimension):
    """A box whose size is the sum of a parameter for each name."""
    nodes = {"sum0": 0}
    for i, name in enumerate(NAMES):
        nodes[name] = {"type": "parameter", "value": 0.5 / len(NAMES)}
        nodes[f"sum{i + 1}"] = {"type": "add", "inputs": {"a": f"sum{i}", "b": name}}
    nodes["box"] = {"type": "sd_box", "inputs": {"p": "p", "half_size": f"sum{len(NAMES)}"}}
    graph = {"format_version": 1, "dimension": dimension, "nodes": nodes, "result": "box"}
    return write(nearfield, "names.json", json.dumps(graph))


@pytest.mark.parametrize("target", ["glsl", "hlsl", "wgsl", "c"])
def test_any_name_is_made_safe_in_a_function(nearfield, target):
    arguments = (write_graph(nearfield, 2), "--name", "a\n#error b")
    beyond = np.abs(FLAT) - 0.5
    box = np.linalg.norm(np.maximum(beyond, 0), axis=1) + np.minimum(beyond.max(axis=1), 0)
    assert_close(runners.run_printed(nearfield, target, FLAT, *arguments), box)
    parameters = nearfield.report("shader", *arguments, "-t", target)["parameters"]
    assert sorted(parameter["name"] for parameter in parameters) == sorted(NAMES)
    assert len({parameter["identifier"] for parameter in parameters}) == len(NAMES)
    assert {"radius", "float_", "a_0_b"} <= {parameter["identifier"] for parameter in parameters}


@pytest.mark.parametrize(
    ("target", "dimension"),
    [*((target, 2) for target in ENGINES), ("godot", 3), ("unity-graph", 3)],
)
def test_any_name_is_made_safe_in_a_material(nearfield, target, dimension):
    options = ("-t", target, "--space", "centered", "--name", '" }\n#error é')
    text = nearfield("shader", write_graph(nearfield, dimension), *options).stdout
    assert text.isascii()
    assert "#error" not in text
    picture = ENGINES[target](text, (16, 16), {}, nearfield.folder)
    is_box = picture[..., 0] > 0.5 if target == "shadertoy" else picture[..., 3] > 0.5
    assert (is_box == np.pad(np.ones((8, 8), bool), 4)).all()


def test_comments_and_file_names_do_not_reach_the_code(nearfield):
    write_obj(nearfield.folder / "a ??* #error $a.obj")
    text = '// secret\nfloat scene(vec3 p) { /* secret */ return field("a ??* #error $a.obj", p); }'
    nearfield("shader", write(nearfield, "f.glsl", text), "-o", "b\n#error.c", "--res", 8)
    code = (nearfield.folder / "b\n#error.c").read_text()
    assert "secret" not in code
    assert "#error" not in code
    runners.tool("cc", "-fsyntax-only", nearfield.folder / "b\n#error.c")


def test_a_texture_never_replaces_a_file_that_is_read(nearfield):
    (nearfield.folder / "art").mkdir()
    np.save(nearfield.folder / "art/a.a.npy", np.eye(8, dtype=bool))
    write(nearfield, "art/f.glsl", 'float scene(vec2 p) { return field("a.a.npy", p); }')
    assert "would replace" in nearfield.fails("shader", "art/f.glsl", "-o", "art/a.c", status=2)
    assert np.load(nearfield.folder / "art/a.a.npy").dtype == bool


def test_the_output_names_the_target_and_standard_output_is_the_default(nearfield):
    shape = ("shader", "-e", "sd_heart(p)")
    assert "Wrote heart.WGSL (wgsl" in nearfield(*shape, "-o", "heart.WGSL").stderr
    text = nearfield(*shape, "--target", "wgsl", "--name", "heart").stdout
    assert text == (nearfield.folder / "heart.WGSL").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-e", "sd_heart(p)"], 2, "needs --target"),
        (["-e", "sd_heart(p)", "-t", "godo"], 2, "did you mean godot?"),
        (["-e", "sd_heart(p)", "-t", "c", "--prefix", "a b"], 2, "a prefix is"),
        (["-e", "sd_heart(p)", "-t", "c", "--glow"], 2, "bare distance"),
        (["-e", "sd_heart(p)", "-t", "c", "--material"], 2, "no material"),
        (["-e", "sd_heart(p)", "-t", "godot", "--layers", "halo"], 2, "outline, glow and shadow"),
        (["-e", "sd_torus(p)", "-t", "godot", "--morph", "sd_heart(p)"], 2, "2D"),
        (["-e", "sd_torus(p)", "-t", "godot", "--glow"], 2, "are for 2D"),
        (["-e", "sd_heart(p)", "-t", "godot", "--eye", "1,2,3"], 2, "--eye is for 3D"),
        (["-e", "sd_heart(p) + sqrt(-1.0)", "-t", "c"], 1, "no number"),
        (["box.obj", "-t", "glsl", "--res", 8], 2, "add -o OUT.glsl"),
        (["f.glsl", "-o", "f.glsl"], 2, "would replace the input"),
        (["f.glsl", "-o", "missing/f.c"], 1, "missing/f.c"),
    ],
)
def test_mistakes_get_one_message_and_write_nothing(nearfield, arguments, status, message):
    write_obj(nearfield.folder / "box.obj")
    write(nearfield, "f.glsl", "sd_heart(p)")
    assert message in nearfield.fails("shader", *arguments, status=status)
    assert sorted(path.name for path in nearfield.folder.iterdir()) == ["box.obj", "f.glsl"]


def test_parameters_are_listed_as_they_are_declared(nearfield):
    write(nearfield, "first.glsl", "uniform float z = 1.0;")
    text = """#include "first.glsl"
        uniform vec2 m[2] = vec2[](vec2(2, 3), vec2(4, 5));
        uniform float a = 6.0;
        float scene(vec2 p, float k = 7.0) { return iMouse.x + k*a - length(p*m[1] - m[0]) / z; }
    """
    formula = (write(nearfield, "a.glsl", text), "--set", "z=8")
    listed = {"z": [8], "m[0]": [2, 3], "m[1]": [4, 5], "a": [6], "k": [7], "iMouse": [0] * 4}
    for command in [("info",), ("shader", "--target", "glsl")]:
        parameters = nearfield.report(*command, *formula)["parameters"]
        assert [(each["name"], each["value"]) for each in parameters] == list(listed.items())
    np.save(nearfield.folder / "p.npy", [[2.0, 2.2]])
    nearfield("sample", *formula, "--points", "p.npy", "-o", "d.npy")
    assert_close(np.load(nearfield.folder / "d.npy"), [42 - 10 / 8])
