"""Node files and .vm listings, through the command."""

import json

import numpy as np
import pytest
from cli_support import ROOT, box_distance, write_obj
from formula_support import (
    FLAT,
    POINTS,
    RADIUS,
    X,
    Y,
    assert_close,
    refusal,
    sample,
    sample_text,
    write,
)

# Users keep these files: this one must read the same in every later release.
VERSION_1 = """{"format_version": 1, "dimension": 3, "result": ["cut", 7], "nodes": {
  "cut": {"type": "max", "inputs": {"a": "ball", "b": "turned.x"}, "editor": {"at": [0, 0]}},
  "turned": "p.yzx",
  "ball": {"type": "sd_sphere", "inputs": {"p": "p", "radius": "grown"}, "comment": "it swells"},
  "grown": {"type": "add", "inputs": {"a": "size", "b": "time"}},
  "size": {"type": "parameter", "value": 0.75, "range": [0, 2], "color": false}}}"""


def node_file(nodes, result="a", **more):
    return json.dumps({"format_version": 1, "nodes": nodes, "result": result, **more})


def test_a_version_1_file_reads_with_its_parameters(nearfield):
    assert_close(sample_text(nearfield, VERSION_1, name="a.json"), np.maximum(RADIUS - 0.75, Y))
    text = "\ufeff" + VERSION_1.replace("\n", "\r\n")
    values = sample_text(nearfield, text, "--set", "size=1", "--time", "0.5", name="b.JSON")
    assert_close(values, np.maximum(RADIUS - 1.5, Y))


def test_the_example_matches_the_same_scene_as_text(nearfield):
    text = "op_smooth_union(sd_sphere(p - vec3(0, sin(1.), 0)), sd_box(p, vec3(1, .1, 1)), .3)"
    values = sample(nearfield, ROOT / "examples" / "nodes.json", "--time", "1")
    assert_close(values, sample(nearfield, "-e", text))


def test_a_polygon_takes_a_list(nearfield):
    square = [[-1, -1], [1, -1], "corner", [-1, 1]]
    nodes = {
        "a": {"type": "sd_polygon", "inputs": {"p": "p", "vertices": square}},
        "corner": [1, 1],
    }
    values = sample_text(nearfield, node_file(nodes, dimension=2), name="a.json", points=FLAT)
    beyond = np.abs(FLAT) - 1
    outside = np.linalg.norm(np.maximum(beyond, 0), axis=1)
    assert_close(values, outside + np.minimum(beyond.max(axis=1), 0))


def test_a_field_is_read_from_beside_the_file(nearfield):
    (nearfield.folder / "scene").mkdir()
    write_obj(nearfield.folder / "scene" / "box.obj")
    text = node_file({"a": {"type": "field", "file": "box.obj", "inputs": {"p": "p"}}})
    assert_close(sample_text(nearfield, text, name="scene/a.json"), box_distance(POINTS))


def test_a_long_chain_needs_no_deep_stack(nearfield):
    nodes = {f"n{i}": {"type": "add", "inputs": {"a": f"n{i + 1}", "b": 1}} for i in range(50000)}
    text = node_file({**nodes, "n50000": "p.x"}, "n0")
    assert sample_text(nearfield, text, name="a.json", points=np.zeros((1, 3))) == 50000


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            node_file({"a": {"type": "sd_sphere"}}),
            "node \"a\": sd_sphere: input 'p' has no default",
        ),
        (node_file({"a": {"type": "add", "inputs": {"a": 1}}}), "add: input 'b' has no default"),
        (node_file({"a": {"type": "sd_sphere", "inputs": {"r": 1}}}), "inputs are: p, radius"),
        (node_file({"a": {"type": "sd_sphere", "radius": 1}}), 'unknown key "radius"'),
        (node_file({"a": {"type": "sd_spere"}}), "no function 'sd_spere'"),
        (node_file({"a": "b", "b": ["a"]}), "cycle"),
        (node_file({"a": "0.5"}), "without quotes"),
        (node_file({"a": "p"}), "3 components"),
        (node_file({"a": {"type": "parameter", "value": "p"}}), "1 to 4 numbers"),
        (node_file({"a": {"type": "field", "file": "a.json", "inputs": {"p": "p"}}}), "cycle"),
        (node_file({}, format_version=2), "update Nearfield"),
        ('{"format_version": 1, "encoding": {}}', "sidecar"),
        ('{"nodes": {},\n}', "line 2"),
    ],
)
def test_a_bad_node_file_is_explained(nearfield, text, words):
    message = refusal(nearfield, text, name="a.json")
    assert "a.json" in message
    assert words in message


def pcg(bits):
    state = bits * np.uint32(747796405) + np.uint32(2891336453)
    word = (state >> (state >> 28) + 4 ^ state) * np.uint32(277803737)
    return word >> 22 ^ word


X_BITS, Y_BITS = np.ascontiguousarray(FLAT.T).view(np.uint32)
ROOT_OF_X = np.sqrt(np.where(X < 0, np.nan, X))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("r mod x y", np.mod(X, np.abs(Y))),
        ("r compare x y", np.sign(X - Y)),
        ("f floor x\nr and f y", np.where(np.floor(X) == 0, 0, Y)),
        ("f floor x\nr or f y", np.where(np.floor(X) == 0, Y, np.floor(X))),
        ("f ceil x\nr not f", np.ceil(X) == 0),
        ("r atan2 y x", np.arctan2(Y, X)),
        ("x square x\nx ln x\nk const -2.5E-1 ignored\nx mul x k", np.log(X * X) / -4),
        ("s sqrt x\nr min y s", np.minimum(Y, ROOT_OF_X)),
        ("s sqrt x\nr max s y", np.maximum(Y, ROOT_OF_X)),
        ("r rand x", (pcg(X_BITS) >> 9) / 2**23),
        ("m mix x y\nr rand m", (pcg(pcg(X_BITS + pcg(Y_BITS))) >> 9) / 2**23),
    ],
)
def test_opcodes_mean_what_they_do_in_fidget(nearfield, lines, expected):
    text = f"\ufeff# a comment\r\nx var-x\r\n  \r\n\ty\u00a0var-y\r\n{lines}\n# the end"
    values = sample_text(nearfield, text, name="a.vm", points=FLAT)
    np.testing.assert_allclose(values, expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x var-x\r\n\r\ny cube x", "line 3: 'cube' is not an opcode"),
        ("x var-x\ny add x 1", "line 2: no earlier line is named '1'"),
        ("x var-x\ny add x", "line 2: add needs two operands"),
        ("k const 1,5", "not '1,5'"),
        ("# nothing\n", "no instructions"),
        ("x var-x".encode("utf-16-le"), "UTF-8"),
    ],
)
def test_a_bad_listing_is_explained(nearfield, text, words):
    assert words in refusal(nearfield, text, name="a.vm")


def test_a_bake_says_where_the_formula_is_not_a_number(nearfield):
    arguments = "-e", "sqrt(p.x) - 0.5", "--bounds=-1,-1,1,1", "-o", "a.npy"
    assert "not a number at (-" in nearfield.fails("bake", *arguments)


def test_a_mask_of_any_input_is_the_sign_of_its_bake(nearfield):
    for source in (write_obj(nearfield.folder / "box.obj"), ROOT / "examples" / "nodes.json"):
        nearfield("bake", source, "--res", "40", "-o", "distances.npy")
        nearfield("bake", source, "--res", "40", "-o", "mask.npy", "--mask")
        inside = np.load(nearfield.folder / "distances.npy") < 0
        np.testing.assert_array_equal(np.load(nearfield.folder / "mask.npy"), inside * 255)
    assert "mask" in nearfield.fails("bake", source, "-o", "a.npy", "--mask", "--range=4", status=2)


def test_prospero_has_its_known_pixels(nearfield, shared_data):
    source = shared_data / "formulas" / "prospero.vm"
    nearfield("bake", source, "--res", "1024", "--bounds=-1,-1,1,1", "--mask", "-o", "mask.npy")
    assert np.count_nonzero(np.load(nearfield.folder / "mask.npy")) == 132_816


def test_coinciding_faces_do_not_make_a_model_endless(nearfield, shared_data):
    report = nearfield.report("info", shared_data / "formulas" / "colonnade.vm")
    low, high = np.array(report["bounds"]["min"]), np.array(report["bounds"]["max"])
    assert not report["problems"]
    assert (low < [-0.89, -0.83, -0.39]).all()
    assert (high > [0.87, 0.87, 0.72]).all()
    assert (high - low).max() < 3.5


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff {\n "format_version": 1, "nodes": {}, "result": "p.x"}',
        "# The x axis\r\n\r\nx var-x\r\none const 1\r\nd mul x one\r\n",
        "one const 1\nx var-x\nd mul x one\n",
        "#define ONE 1.\nstatic const float k = ONE; return p.x * k;",
        "// var-x\n{ return p.x; }",
    ],
)
def test_standard_input_takes_every_notation(nearfield, text):
    with (nearfield.folder / write(nearfield, "piped", text)).open() as piped:
        assert_close(sample(nearfield, "-", stdin=piped), X)
