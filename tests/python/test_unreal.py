"""The two Unreal targets. Nodes are read back, and evaluated by Unreal's rules."""

import json

import gl_oracle
import numpy as np
import pytest
import shader_cases
from formula_support import FLAT, POINTS, write
from unreal_oracle import Evaluator, count_operations, of_kind, parse
from unreal_support import assert_agrees, evaluate, nodes_of, reference

VERSIONS = "5", "5-early", "4"


def test_the_parser_reads_the_editors_own_text(shared_data):
    read = {
        path.stem: parse(path.read_text(), excerpt=True)
        for path in (shared_data / "unreal").glob("*.t3d")
    }
    dialects = {name: {node.dialect for node in nodes.values()} for name, nodes in read.items()}
    assert dialects["ue4_linked_chain"] == {"4"}
    assert dialects["ue5_logarithm"] == dialects["ue5_constant3vector"] == {"5-early"}
    assert dialects["ue5_functioninput"] == dialects["ue5_linked_node"] == {"5"}

    chain = read["ue4_linked_chain"]
    (normal,) = of_kind(chain, "Normalize")
    part = {name: node for name, node in chain.items() if int(node.outer["NodePosX"]) <= 768}
    values = Evaluator(part, {"TextureCoordinate": [1, 2]}, 1).values
    np.testing.assert_allclose(values[normal.name], [[1 / 3, 2 / 3, 2 / 3]], rtol=1e-6)


def test_the_evaluator_notices_a_wrong_period_and_a_loose_wire(nearfield):
    text = nearfield("shader", "-e", "sin(p.x)", "--target", "unreal-nodes").stdout
    wrong = evaluate(parse(text.replace("Period=6.2831855", "Period=1.0")), POINTS)["Distance"]
    np.testing.assert_allclose(wrong[:, 0], np.sin(2 * np.pi * POINTS[:, 0]), atol=1e-5)
    with pytest.raises(AssertionError, match="one end"):
        parse(text.replace("LinkedTo=", "DefaultValue=", 1))


# Where Unreal's rules differ from those of code, or its nodes are chosen by what surrounds them.
PITFALLS = """normalize(p) normalize(max(p,0.)) pow(abs(p),.5) pow(2.+sin(p),-2.) 1.-p -p+B
    round(p*3.) round(floor(4.*p)*.5) p*1.234e-6*4e5 p/1.234e-6*1e-6 mod(p,1.) min(max(p,-.5),.7)
    min(max(p,0.),1.) fmod(p.x,2.+sin(B)) mix(p.x,B.y,sin(p)) mix(p,B,step(p.x,0.)) exp(p)
    clamp(p.x,-abs(B),abs(p)) smoothstep(0.,1.5+sin(B),p) pow(1.5+sin(p),sin(B)) vec3(p.x,.5,B.z)
    p.x>=0.?B:vec3(1.) .3<p.y?B:p floor(p.x)==floor(B.y)?B:p floor(p.x)!=0.?B:p
    floor(p.x)<=floor(B.y)?B:p floor(p.x)>0.?B:p p.x*1e-6==0.?B:p bool(floor(p.x))?B:p
    vec3(length(p-B),length(p-.5),length(p-B.x))"""


@pytest.fixture
def batch(nearfield):
    pitfalls = PITFALLS.replace("B", "(p.zxy+.3)").split()
    cases = [shader_cases.total(f"({case})", 3) for case in pitfalls]
    cases += shader_cases.operation_cases() + shader_cases.random_cases(2, 30)
    return shader_cases.Batch(nearfield, cases + shader_cases.library_cases(nearfield), 16)


def assert_batch_agrees(batch, values):
    errors = zip(batch.cases, batch.errors(values), strict=True)
    assert not {case: error for case, error in errors if error > shader_cases.TOLERANCE}


@pytest.mark.parametrize("version", ["5", "4"])
def test_the_library_every_operation_and_random_formulas_agree(nearfield, batch, version):
    nodes = nodes_of(nearfield, "batch.glsl", "--unreal", version)
    assert_batch_agrees(batch, evaluate(nodes, batch.points, Time=0)["Distance"][:, 0])


def test_a_custom_nodes_code_agrees(nearfield, batch):
    body = nearfield("shader", "batch.glsl", "--target", "unreal-custom", "--constants").stdout
    text = (
        "struct FView { float GameTime; };\nstatic FView View = {0.0};\n"
        f"float scene(float3 Position) {{\n{body}}}\n"
    )
    assert_batch_agrees(batch, gl_oracle.run_hlsl(text, batch.points, nearfield.folder))


@pytest.mark.parametrize("version", VERSIONS)
def test_each_version_has_its_spelling(nearfield, version):
    nodes = nodes_of(nearfield, "-e", "sd_heart(p)", "--unreal", version)
    assert {node.dialect for node in nodes.values()} == {version}
    assert_agrees(nearfield, nodes, "-e", "sd_heart(p)")


@pytest.mark.parametrize(
    ("formula", "most"),
    [
        ("sphere_mask(uv, vec2(0.5), 0.25, 0.0)", 5),
        ("sd_box(uv, vec2(0.4, 0.2))", 12),
        ("sd_circle(uv - 0.5, 0.25)", 2),
        ("normalize(p).x", 2),
        ("mix(0.2, 0.9, clamp(p.x, 0.1, 0.7))", 3),
    ],
)
def test_graphs_are_small(nearfield, formula, most):
    assert count_operations(nodes_of(nearfield, "-e", formula)) <= most


def test_numbers_go_into_pins(nearfield):
    nodes = nodes_of(nearfield, "-e", "max(mix(2.0, 3.0, uv.x * 4.0), 5.0) - 6.0")
    assert not of_kind(nodes, "Constant")


SCENE = """
uniform float radius = 0.4;
uniform vec2 shift = vec2(0.1, -0.2);
uniform vec4 tint = vec4(0.9, 0.5, 0.1, 0.3);
uniform float unused = 1.0;
vec4 scene(vec2 p) {
    return vec4(tint.rgb * p.x, sd_circle(p - shift, radius + sin(iTime)) + length(tint));
}
"""


def test_parameters_are_a_functions_inputs(nearfield):
    nodes = nodes_of(nearfield, write(nearfield, "scene.glsl", SCENE))
    inputs = sorted(
        of_kind(nodes, "FunctionInput"), key=lambda node: node.number("SortPriority", 0)
    )
    assert inputs[0].text("InputName") == "p"
    assert {node.text("InputName") for node in inputs[1:]} == {"radius", "shift", "tint"}
    outputs = evaluate(nodes, FLAT, radius=0.7, Time=2)
    expected = reference(nearfield, FLAT, "scene.glsl", "--set", "radius=0.7", "--time", 2)
    np.testing.assert_allclose(outputs["Distance"][:, 0], expected, atol=1e-5)
    np.testing.assert_allclose(outputs["Color"], FLAT[:, :1] * [0.9, 0.5, 0.1], atol=1e-6)


def test_parameters_are_a_materials(nearfield):
    nodes = nodes_of(nearfield, write(nearfield, "scene.glsl", SCENE), "--parameters")
    assert not of_kind(nodes, "FunctionInput") + of_kind(nodes, "FunctionOutput")
    outputs = evaluate(nodes, FLAT, shift=[0.5, 0.3, 9, 9], Time=0)
    expected = reference(nearfield, FLAT, "scene.glsl", "--set", "shift=0.5,0.3")
    np.testing.assert_allclose(outputs["Distance: negative inside"][:, 0], expected, atol=1e-5)


def test_a_zero_softness_survives_eight_decimals(nearfield):
    nodes = nodes_of(nearfield, "-e", "op_smooth_union(p.x, p.y, k)", "--set", "k=0")
    np.testing.assert_allclose(evaluate(nodes, POINTS)["Distance"][:, 0], FLAT.min(1), atol=1e-6)


def test_a_custom_node_that_gives_a_colour(nearfield):
    code = "float m = saturate(1 - length(UV - 0.5) / R); return lerp(A, float3(1, 0, 0), m);"
    nodes = nodes_of(nearfield, "-e", code, "--set", "R=0.9", "--set", "A=0,0.5,1")
    share = np.clip(1 - np.linalg.norm(FLAT - 0.5, axis=1, keepdims=True) / 0.9, 0, 1)
    outputs = evaluate(nodes, FLAT)
    assert list(outputs) == ["Color"]
    np.testing.assert_allclose(outputs["Color"], [0, 0.5, 1] + share * [1, -0.5, -1], atol=1e-6)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_custom_node_comes_back_as_nodes(nearfield, version):
    write(nearfield, "scene.glsl", SCENE)
    nearfield("shader", "scene.glsl", "-t", "unreal-custom", "--unreal", version, "-o", "node.t3d")
    (custom,) = of_kind(parse((nearfield.folder / "node.t3d").read_text()), "Custom")
    assert set(custom.sources) == {"UV", "radius", "shift", "tint"}
    assert custom.properties["OutputType"] == "CMOT_Float4"

    nearfield("shader", "scene.glsl", "-t", "unreal-custom", "-o", "node.usf")
    body = (nearfield.folder / "node.usf").read_text()
    assert custom.text("Code").replace("\r\n", "\n") == body
    assert "//   float2 shift = float2(0.1, -0.2)\n" in body
    expected = reference(nearfield, FLAT, "scene.glsl", "--time", 1)
    settings = "--set", "radius=0.4", "--set", "shift=0.1,-0.2", "--set", "tint=0.9,0.5,0.1,0.3"
    for source in ["node.t3d"], ["node.usf", *settings]:
        outputs = evaluate(nodes_of(nearfield, *source), FLAT, Time=1)
        np.testing.assert_allclose(outputs["Distance"][:, 0], expected, atol=1e-5)


@pytest.mark.parametrize(
    "options",
    [["unreal-nodes"], ["unreal-nodes", "--parameters"], ["unreal-custom", "--clipboard"]],
)
def test_names_stay_text_and_apart(nearfield, options):
    names = ['a"\nEnd Object\nBegin Object \\', "size", "Size", "None", "P", "*/ return 0; //", "é"]
    graph = {"sum0": {"type": "length", "inputs": {"x": "p"}}}
    for i, name in enumerate(names):
        graph[name] = {"type": "parameter", "value": 2**i}
        graph[f"sum{i + 1}"] = {"type": "add", "inputs": {"a": f"sum{i}", "b": name}}
    write(
        nearfield,
        "g.json",
        json.dumps(
            {"format_version": 1, "dimension": 2, "nodes": graph, "result": f"sum{len(names)}"}
        ),
    )
    text = nearfield("shader", "g.json", "--name", 'x"\nEnd Object', "-t", *options).stdout
    nodes = parse(text)
    given = [
        node.text(key).lower()
        for node in nodes.values()
        for key in ("InputName", "ParameterName")
        if key in node.properties
    ]
    assert len(set(given) - {"none"}) == len(names) + (options == ["unreal-nodes"])
    for node in nodes.values():
        assert len({pin.name.lower() for pin in node.inputs} - {"none"}) == len(node.inputs)
    again = (
        nodes_of(nearfield, write(nearfield, "c.t3d", text)) if "--clipboard" in options else nodes
    )
    (distance,) = evaluate(again, FLAT).values()
    np.testing.assert_allclose(distance[:, 0], np.linalg.norm(FLAT, axis=1) + 127, rtol=1e-6)


def test_no_nodes_overlap(nearfield):
    shapes = [f"sd_hexagon(p - vec2({i}, 1), 0.3)" for i in range(40)]
    for formula in "sd_heart(p)", " * ".join(shapes):
        nodes = nodes_of(nearfield, "-e", formula).values()
        left, top = np.array([[int(node.outer[f"NodePos{a}"]) for node in nodes] for a in "XY"])
        bottom = top + [32 + 28 * max(len(node.inputs), len(node.outputs)) for node in nodes]
        before = (left[:, None] + 160 <= left) | (bottom[:, None] <= top)
        assert (before | before.T | np.eye(len(left), dtype=bool)).all()
        for node in nodes:
            for source, _ in node.sources.values():
                assert int(source.outer["NodePosX"]) + 160 < int(node.outer["NodePosX"])


def test_what_nodes_cannot_do_is_refused(nearfield):
    listing = write(nearfield, "r.vm", "x var-x\nr rand x\n")
    assert "unreal-custom" in nearfield.fails("shader", listing, "-t", "unreal-nodes")
    said = nearfield.fails("shader", "-e", "p.x", "-t", "glsl", "--unreal", 4, status=2)
    assert "for the Unreal targets" in said
