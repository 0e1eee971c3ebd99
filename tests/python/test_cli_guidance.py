"""A newcomer's slips are answered with the file, the cause and the next step."""

import json
import shlex
import shutil

import numpy as np
import pytest
from atlas_support import CJK, DEJAVU, make
from cli_support import ROOT, snapshot, write_obj
from PIL import Image


@pytest.fixture(autouse=True)
def props(tmp_path):
    write_obj(tmp_path / "box.obj")
    shutil.copy(ROOT / "examples" / "paw.svg", tmp_path)
    (tmp_path / "font.ttf").symlink_to(DEJAVU)
    (tmp_path / "strings.json").write_text('{"start": "Start"}')


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("bake typo -o out", 1, "typo: no such file or folder"),
        ("mesh typo -o out", 1, "typo: no such file or folder"),
        ("bake 'sd_heart(p)' -o a.png", 1, "if this is a formula, put -e before it"),
        ("info strings.json", 1, "strings.json: this JSON is no shape"),
        ("render box.obj --res 64 -o a.png", 2, "did you mean --size?"),
        ("bake box.obj --size 64 -o a.png", 2, "did you mean --res?"),
        ("shader paw.svg --for unity", 2, "did you mean --target?"),
        ("shader paw.svg", 2, "choose from glsl, hlsl"),
        ("mesh paw.svg -o a.glb", 2, "paw.svg: a 2D field has no triangles"),
        ("bake box.obj -o a.png --res 8,8", 2, "box.obj: a 3D grid needs"),
        ("render paw.svg --slice z -o a.png", 2, "paw.svg: only a 3D shape"),
        ("bake box.obj -o a.glb", 2, "use 'nearfield mesh'"),
        ("bake typo.ttf -o a.png", 1, "typo.ttf: no such file"),
        ("bake font.ttf --string A --invert -o a.png", 2, "--invert is for bitmaps"),
        ("bake paw.svg --thickness 2 -o a.png", 2, "--thickness is for meshes"),
        ("bake paw.svg --keep-thin -o a.png", 2, "--keep-thin is for meshes"),
        ("render paw.svg --time 2 -o a.png", 2, "--time is for meshes"),
        ("bake box.obj --face 1 -o a.png", 2, "add --string TEXT"),
        ("bake font.ttf?face=0 -o a.png", 1, "adding &text=Hello"),
        ("bake font.ttf?text=a骨 -o a.png", 1, "font.ttf: it has no U+9AA8"),
        ("pack box.obj --set a=1 -o a.nfw", 2, "--set is for formulas"),
        ("pack -e 'sd_sphere(p)' --budget 1 -o a.nfw", 2, "give a voxel size"),
        ("render box.obj --include none -o a.png", 1, "box.obj: "),
    ],
)
def test_a_slip(nearfield, line, status, message):
    assert message in nearfield.fails(*shlex.split(line), status=status)


@pytest.mark.parametrize(
    ("line", "note"),
    [
        (f"atlas {CJK} --chars 骨 -o a.png", "Noto Sans CJK JP Regular, the first of"),
        ("bake box.obj --res 8 -o a.vf", "add --for unity"),
        ("bake paw.svg --res 8 -o a --for Unreal", "--target unreal-nodes --material"),
        ("shader paw.svg --res 8 --material -o a.t3d", "texture a.distance_map.exr"),
    ],
)
def test_the_summary_gives_the_next_step(nearfield, line, note):
    assert note in nearfield(*shlex.split(line)).stderr


def test_no_file_of_an_atlas_is_replaced_by_what_is_made_from_it(nearfield, tmp_path):
    assert len(make(nearfield, "font.ttf", "--chars", "ABCDEF", "--page-size", 40).paths) > 1
    before = snapshot(tmp_path)
    for source in ("a.json", "a.png", "a.json?text=A"):
        for output in ("a.png", "a.page1.png"):
            assert "would replace" in nearfield.fails("bake", source, "-o", output, status=2)
    assert snapshot(tmp_path) == before


def test_a_path_sets_text_as_the_option_does(nearfield, tmp_path):
    nearfield("bake", "font.ttf", "--string", "a&b=c?", "-o", "a.npy")
    nearfield("bake", "font.ttf?face=0&text=a&b=c?", "-o", "b.npy")
    assert (tmp_path / "a.npy").read_bytes() == (tmp_path / "b.npy").read_bytes()
    for name, other in [("a.png", "font.ttf"), ("b.png", "font.ttf?text=ab")]:
        nearfield(
            "render", "font.ttf", "--string", "ab", "--morph", other, "--size", 32, "-o", name
        )
    assert np.array_equal(*(Image.open(tmp_path / name) for name in ("a.png", "b.png")))


def test_a_node_file_lists_its_parameters_in_its_own_order(nearfield, tmp_path):
    nodes = {name: {"type": "parameter", "value": 1} for name in "zam"}
    nodes["ball"] = {"type": "sd_sphere", "inputs": {"p": ["m", "z", "p.x"], "radius": "a"}}
    document = {"format_version": 1, "nodes": nodes, "result": "ball"}
    (tmp_path / "a.json").write_text(json.dumps(document))
    assert [each["name"] for each in nearfield.report("info", "a.json")["parameters"]] == [*"zam"]


def test_the_debug_style_of_a_solid_is_its_middle_slice(nearfield, tmp_path):
    nearfield("render", "box.obj", "--style", "debug", "--size", 32, "-o", "a.png")
    nearfield("render", "box.obj", "--slice", "z=2.5", "--size", 32, "-o", "b.png")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("box.obj", "--format u16 --range full --source-unit mm --device cpu"),
        ("paw.svg", "--type mtsdf --channel alpha"),
    ],
)
def test_a_choice_may_be_in_capitals(nearfield, tmp_path, source, options):
    capitals = [word if word[0] == "-" else word.upper() for word in options.split()]
    nearfield("bake", source, "--res", 16, "-o", "a.npy", *options.split())
    nearfield("bake", source, "--res", 16, "-o", "b.npy", *capitals)
    assert (tmp_path / "a.npy").read_bytes() == (tmp_path / "b.npy").read_bytes()


def test_a_meshs_options_pass_over_the_other_inputs_of_a_batch(nearfield, tmp_path):
    nearfield("bake", "box.obj", "paw.svg", "-o", "out/", "--res", 16, "--keep-thin")
    assert {path.name.split(".")[0] for path in (tmp_path / "out").iterdir()} >= {"box", "paw"}
