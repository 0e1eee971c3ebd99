"""Printed functions, run through real compilers, give what our evaluator gives."""

import json
import os
import re

import numpy as np
import pytest
import shader_cases
import shader_runners as runners
import volume_readers
from cli_support import write_obj
from formula_support import FLAT, POINTS, assert_close, sample, write
from shader_cases import TOLERANCE

TARGETS = ["glsl", "hlsl", "wgsl", "c", "opencl"]
SEEDS = int(os.environ.get("NEARFIELD_SHADER_SEEDS", "0"))  # Each adds 100 random formulas.
FEW = POINTS[:64]


def printed(nearfield, text, target="glsl", *options):
    return nearfield("shader", write(nearfield, "f.glsl", text), "-t", target, *options).stdout


def body_of(text, name="nf_scene"):
    return re.search(rf" {name}\(.*?{{\n(.*?)\n}}", text, re.DOTALL)[1]


def assert_agrees(values, expected):
    assert (np.abs(values - expected) <= TOLERANCE * np.maximum(1, np.abs(expected))).all()


def assert_cases_agree(nearfield, target, cases, points_each):
    batch = shader_cases.Batch(nearfield, cases, points_each)
    assert batch.is_smooth.reshape(len(cases), -1).sum(axis=1).min() >= points_each // 4
    errors = batch.errors(runners.run_printed(nearfield, target, batch.points, "batch.glsl"))
    print(f"{target}: {len(cases)} cases, worst error {errors.max():.2g}")
    assert not {case: error for case, error in zip(cases, errors, strict=True) if error > TOLERANCE}


@pytest.mark.parametrize("target", TARGETS)
def test_the_library_every_operation_and_random_formulas_agree(nearfield, target):
    cases = shader_cases.operation_cases()
    if target != "opencl" or SEEDS:  # Its compiler is the slowest.
        cases += shader_cases.random_cases(0, 12) + shader_cases.library_cases(nearfield)
    assert_cases_agree(nearfield, target, cases, 128 if SEEDS else 16)
    for seed in range(1, SEEDS + 1):
        assert_cases_agree(nearfield, target, shader_cases.random_cases(seed, 100), 64)


def test_glsl_es_and_cpp_take_the_code_too_and_hlsl_fills_its_constructors(nearfield):
    cases = shader_cases.operation_cases() + shader_cases.library_cases(nearfield)
    formula = shader_cases.formula_of(cases)
    main = runners.GLSL_MAIN.replace("CALL", "vec4(nf_scene(at.xyz))")
    write(nearfield, "es.frag", f"#version 300 es\n{printed(nearfield, formula)}{main}")
    runners.tool("glslangValidator", nearfield.folder / "es.frag")
    write(nearfield, "scene.cpp", printed(nearfield, formula, "c"))
    runners.tool("c++", "-fsyntax-only", "-Wall", "-Werror", nearfield.folder / "scene.cpp")

    # Microsoft's compilers refuse float3(1.0). sign's ints are the only whole vector converted.
    hlsl, count = printed(nearfield, formula, "hlsl"), 1
    while count:
        assert not re.findall(r"float[234]\((?!sign)[^(),]*\)", hlsl)
        hlsl, count = re.subn(r"\([^()]*\)", "_", hlsl)


@pytest.mark.parametrize("target", TARGETS if SEEDS else TARGETS[:4])
def test_operations_that_only_graphs_have(nearfield, target):
    nodes = {
        "hashed": {"type": "hash", "inputs": {"a": "p.x", "b": "p.y"}},
        "random": {"type": "random", "inputs": {"x": "hashed"}},
        "smooth": {"type": "smooth_min", "inputs": {"a": "p.x", "b": "random", "k": 0.5}},
    }
    graph = {"format_version": 1, "nodes": nodes, "result": "smooth"}
    write(nearfield, "graph.json", json.dumps(graph))
    expected = sample(nearfield, "graph.json", points=FEW)
    assert_agrees(runners.run_printed(nearfield, target, FEW, "graph.json"), expected)


def test_sphere_mask_takes_four_operations(nearfield):
    text = nearfield("shader", "-e", "sphere_mask(uv, vec2(0.5), 0.25, 0.0)", "-t", "hlsl").stdout
    assert text.count("(float2 p)") == text.count("{") == 1
    assert body_of(text) == "    return saturate(1.0 - distance(p, float2(0.5, 0.5)) / 0.25);"


def test_calls_and_vectors_stay_and_nothing_is_dead_or_computed_twice(nearfield):
    text = printed(
        nearfield,
        """uniform float unused = 1.0, blend = 0.2;
        uniform vec3 tone = vec3(0.1, 0.2, 0.3);
        vec4 scene(vec3 p) {
            float dead = tan(p.x) * unused;
            vec4 a = vec4(tone, sd_box(p - vec3(1, 2, 3)) + cos(p.y));
            vec4 b = vec4(exp(p), sd_box(p.zyx) * cos(p.y));
            return op_smooth_union(a, b, blend);
        }""",
    )
    distance = body_of(text)
    assert "tan(" not in text
    assert "unused" not in text
    assert "nf_sd_box(p - vec3(1.0, 2.0, 3.0)" in distance
    assert text.count("float nf_sd_box(") == distance.count("cos(") == 1
    assert not re.search("tone|exp|mix", distance)
    colors = runners.draw_glsl(text, FEW, "vec4(nf_scene_color(at.xyz), 0.0)")
    red = write(
        nearfield, "red.glsl", '#include "f.glsl"\nfloat red(vec3 p) { return scene(p).r; }'
    )
    assert_agrees(colors[:, 0], sample(nearfield, red, "--entry", "red", points=FEW))


def test_parameters_and_time_can_be_set_or_made_constant(nearfield):
    formula = "uniform float r = 0.5;\nvec2 scene(vec2 p) { return vec2(length(p) - r, iTime); }"
    radius = np.linalg.norm(FLAT, axis=1)
    text = printed(nearfield, formula, "glsl", "--set", "r=0.25")
    assert_close(runners.run_glsl(text, FLAT), radius - 0.25)
    call = "vec4(nf_scene(at.xy), nf_scene_material(at.xy), 0, 0)"
    values = runners.draw_glsl(text, FLAT, call, "300 es", {"r": 2.0, "nf_time": 3.0})
    assert_close(values[:, :2], np.stack([radius - 2, np.full(len(FLAT), 3)], axis=1))
    text = printed(nearfield, formula, "c", "--constants", "--prefix", "disc")
    assert "- 0.5f" in body_of(text, "disc_scene")
    assert "nf_" not in text


def test_numbers_are_printed_exactly_and_briefly(nearfield):
    bits = np.random.default_rng(2).integers(0x00800000, 0x7F000000, 300, np.uint32)
    numbers = np.concatenate([bits.view(np.float32), np.float32([0.1, 100, 1e-5, 16777216, 1e9])])
    terms = " + ".join(f"sin(p.x - {float(number):.9e})" for number in numbers)
    text = printed(nearfield, f"float scene(vec2 p) {{ return {terms}; }}")
    found = re.findall(r"p\.x - ([^)]+)\)", text)
    assert sorted(np.float32(found)) == sorted(numbers)
    assert sorted(map(float, found)) == sorted(float(str(number)) for number in numbers)
    assert {"0.1", "100.0", "0.00001", "16777216.0", "1.0e9"} <= set(found)


@pytest.fixture
def reader(nearfield):
    """A formula that reads a baked box, with points within the grid and far beyond it."""
    write_obj(nearfield.folder / "box.obj")
    nearfield("bake", "box.obj", "-o", "box.npy", "--res", "20,16,12")
    write(nearfield, "inner.glsl", "uniform float r = 2.0; float scene(vec3 p) { return p.x - r; }")
    text = 'float scene(vec3 p) { return field("box.npy", p) + 0.1 * field("inner.glsl", p); }'
    points = FEW * [1.5, 0.8, 0.5] + [1, 1.5, 2.5]
    return points, sample(nearfield, write(nearfield, "reader.glsl", text), points=points)


@pytest.mark.parametrize("target", ["glsl", "wgsl", "c", "opencl"])
def test_a_field_becomes_a_texture_beside_the_code(nearfield, reader, target):
    points, expected = reader
    (nearfield.folder / "out").mkdir()
    report = nearfield.report("shader", "reader.glsl", "-t", target, "-o", "out/a.txt")
    text = (nearfield.folder / "out/a.txt").read_text()
    (texture,) = report["textures"]
    path = nearfield.folder / "out" / texture["file"]
    texels = np.load(path) if path.suffix == ".npy" else volume_readers.read_ktx2_levels(path)[0]
    if target == "glsl":
        values = runners.run_glsl(text, points, uniforms={"box": texels[..., None]})
    elif target == "wgsl":
        values = runners.run_wgsl(text, points, texels=texels)
    elif target == "c":
        setup = "nf_parameters.box = texels;"
        values = runners.run_c(text, points, nearfield.folder, setup, texels)
    else:
        values = runners.run_opencl(text, points, [*runners.opencl_data(report), *texels.flat])
    assert_agrees(values, expected)


def test_a_mesh_and_a_drawing_are_baked(nearfield):
    write_obj(nearfield.folder / "box.obj")
    path = '<path d="M4 4H28V10H10V20H4Z"/>'
    write(
        nearfield,
        "l.svg",
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 24">{path}</svg>',
    )
    inputs = [
        ("box.obj", FEW * [1, 0.5, 0.25] + [1, 1.5, 2.5], 0.06),
        ("l.svg", FLAT * 5 + 12, 0.3),
    ]
    for name, points, half_cell in inputs:
        nearfield("shader", name, "-o", "a.glsl", "--res", 48)
        texels = volume_readers.read_ktx2_levels(nearfield.folder / "a.distance_map.ktx2")[0]
        texels = texels.reshape(*texels.shape[-points.shape[1] :], 1)
        text = (nearfield.folder / "a.glsl").read_text()
        values = runners.run_glsl(text, points, uniforms={"distance_map": texels})
        assert np.abs(values - sample(nearfield, name, points=points)).max() < half_cell
