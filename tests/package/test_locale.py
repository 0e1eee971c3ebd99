"""A host program that has set a locale with a decimal comma reads and writes the same bytes."""

import locale
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from package_support import DEJAVU, EXAMPLES, POINTS

import nearfield as nf

GERMAN = "de_DE.UTF-8"
CODE = "uniform float r = 0.625;\nfloat scene(vec3 p) { return length(p * 1.25) - r + 1.5e-7; }"
CORNERS = "0.5 0 0", "0 1.25 0", "0 0 2.5e-1", "-0.5 -0.5 -0.5"
FACES = (0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)
BODY = "".join(f"{corner}\n" for corner in CORNERS) + "".join(
    f"3 {a} {b} {c}\n" for a, b, c in FACES
)
FACETS = "".join(
    "facet\n" + "".join(f"vertex {CORNERS[i]}\n" for i in face) + "endfacet\n" for face in FACES
)
FBX = """FBXHeaderExtension: {{\nFBXVersion: 7400\n}}
GlobalSettings: {{\nProperties70: {{\nP: "UnitScaleFactor", "double", "Number", "", 2.54\n}}\n}}
Objects: {{\nGeometry: 1, "Geometry::a", "Mesh" {{\nVertices: *12 {{\na: {}\n}}
PolygonVertexIndex: *12 {{\na: {}\n}}\n}}\nModel: 2, "Model::a", "Mesh" {{\nVersion: 232\n}}\n}}
Connections: {{\nC: "OO", 2, 0\nC: "OO", 1, 2\n}}
""".format(",".join(" ".join(CORNERS).split()), ",".join(f"{a},{b},{~c}" for a, b, c in FACES))
TEXTS = {
    "a.glsl": CODE,
    "a.vm": "x var-x\ny var-y\nz var-z\nk const 0.625\nd sub z k\n",
    "a.off": f"OFF\n4 4 0\n{BODY}",
    "a.stl": f"solid a\n{FACETS}endsolid\n",
    "a.fbx": FBX,
    "a.t3d": 'Begin Object Class=/Script/UnrealEd.MaterialGraphNode Name="a"\n'
    'Begin Object Class=/Script/Engine.MaterialExpressionCustom Name="b"\n'
    'Code="return length(Position) - 0.625;"\nEnd Object\n'
    'CustomProperties Pin (PinId=1,PinName="Position",)\nEnd Object\n',
}
TARGETS = "glsl hlsl wgsl c shadertoy godot unity unity-urp unity-graph unreal-custom unreal-nodes"


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    command = ["localedef", "-i", "de_DE", "-f", "UTF-8", folder / GERMAN]
    subprocess.run(command, check=True, env={"PATH": os.environ["PATH"]})
    return folder


@pytest.fixture
def use_commas(locales, monkeypatch):
    """A function that sets this process's locale, and so the library's, until the test ends."""

    def use():
        monkeypatch.setenv("LOCPATH", str(locales))
        locale.setlocale(locale.LC_ALL, GERMAN)
        assert locale.localeconv()["decimal_point"] == ","

    usual = locale.setlocale(locale.LC_ALL)
    yield use
    monkeypatch.delenv("LOCPATH", raising=False)
    locale.setlocale(locale.LC_ALL, usual)


def write_everything():
    ball, fox = nf.Formula(CODE), nf.load(EXAMPLES / "fox.svg")
    for kind in ["npy", "dds", "ktx2", "png", "exr", "nrrd", "vf", "vdb", "nfw"]:
        ball.bake_to(f"volume.{kind}", res=11)
    for engine in ("unreal", "unity", "godot", "three"):
        ball.bake_to(f"{engine}.{'exr' if engine == 'godot' else 'npy'}", res=11, engine=engine)
    for kind in ["glb", "obj", "ply", "stl"]:
        ball.mesh_to(f"surface.{kind}", res=11)
    fox.mesh_to("contour.svg", res=21)
    fox.render_to("picture.png", size=24)
    reader = nf.Formula('field("volume.npy", p) + 0.125')
    for target in TARGETS.split():
        Path(target).mkdir()
        ball.shader(target).save(f"{target}/ball.txt")
    reader.shader("godot").save("reader.gdshader")
    ball.view().save("ball.html")
    reader.view().save("reader.html")
    for layout in ("plain", "bmfont_text", "bmfont_xml", "bmfont_json", "unity"):
        atlas = nf.Atlas(DEJAVU, chars="AV", size=12, format=layout)
        atlas.save(f"{layout}.png", csv=f"{layout}.csv")
    nf.pack("surface.glb", "level.nfw", voxel=0.25).world.export("level")


def read_everything():
    for name, text in TEXTS.items():
        Path(name).write_text(text)
    written = [path for path in Path().glob("[vs]*.*") if path.suffix != ".json"]
    examples = [EXAMPLES / name for name in ("nodes.json", "paw.svg")]
    for path in map(Path, [*TEXTS, *written, *examples, "contour.svg"]):
        field = nf.load(path)
        np.save(f"{path.name}.values.npy", field.sample(POINTS[:, : field.dimension]))
    nf.load("a.fbx").bake_to("inches.dds", res=11, engine="unreal")
    nf.load_string("plain.png", "AV").bake_to("string.npy", res=21)


def files_of_a_session(folder, monkeypatch):
    folder.mkdir()
    monkeypatch.chdir(folder)
    write_everything()
    read_everything()
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_every_reader_and_writer(use_commas, tmp_path, monkeypatch):
    usual = files_of_a_session(tmp_path / "usual", monkeypatch)
    use_commas()
    german = files_of_a_session(tmp_path / "german", monkeypatch)
    assert german.keys() == usual.keys()
    assert [path for path in usual if german[path] != usual[path]] == []


def test_a_batch_stays_up_to_date(use_commas):
    def bake(thickness):
        load = {"sign": "shell", "thickness": thickness}
        return nf.bake_batch([EXAMPLES / "knot.obj"], "baked", res=8, load=load)

    assert len(bake(0.25).baked) == 1
    use_commas()
    assert len(bake(0.25).baked) == 0
    assert len(bake(0.5).baked) == 1


def test_kernels_are_printed_with_points(use_commas):
    if not nf.devices():
        pytest.skip("there is no OpenCL device")
    usual = nf.Formula(CODE).sample(POINTS, device="cpu")
    use_commas()
    np.testing.assert_allclose(nf.Formula(CODE).sample(POINTS, device="opencl:0"), usual, atol=1e-5)
