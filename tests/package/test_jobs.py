"""Each job gives what the command does."""

import json
import subprocess
import sys
from concurrent.futures import Executor, Future
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest
import trimesh
from package_support import (
    CUBE_FACES,
    CUBE_VERTICES,
    DEJAVU,
    EXAMPLES,
    KNOT,
    POINTS,
    box_distance,
    same_bytes,
)

import nearfield as nf

PAW, DROPS = EXAMPLES / "paw.svg", EXAMPLES / "drops.glsl"


@pytest.mark.parametrize(
    ("source", "method", "extension", "options", "command"),
    [
        (
            KNOT,
            "bake_to",
            "dds",
            {"res": 24, "format": "f16", "mips": True},
            "bake --res 24 --format f16 --mips",
        ),
        (KNOT, "bake_to", "exr", {"res": 16, "engine": "unreal"}, "bake --res 16 --for unreal"),
        (KNOT, "bake_to", "nfw", {"voxel": 0.2}, "bake --voxel 0.2"),
        (
            PAW,
            "bake_to",
            "png",
            {"res": (40, 30), "type": "msdf", "range": "full"},
            "bake --res 40,30 --type msdf --range full",
        ),
        (
            PAW,
            "render_to",
            "png",
            {"size": (60, 40), "outline": True, "fill": "#f80"},
            "render --size 60x40 --outline --fill #ff8800",
        ),
        (
            KNOT,
            "render_to",
            "png",
            {"size": (40, 30), "eye": (0, 1, 9)},
            "render --size 40x30 --eye 0,1,9",
        ),
        (
            KNOT,
            "render_to",
            "gif",
            {"size": (24, 18), "frames": 3},
            "render --size 24x18 --frames 3",
        ),
        (
            DROPS,
            "render_to",
            "apng",
            {"size": (24, 18), "frames": 3},
            "render --size 24x18 --frames 3",
        ),
        (KNOT, "mesh_to", "glb", {"res": 24, "offset": 0.1}, "mesh --res 24 --offset 0.1"),
        (PAW, "mesh_to", "svg", {"res": 64}, "mesh --res 64"),
    ],
)
def test_files_are_the_commands(source, method, extension, options, command):
    getattr(nf.load(source), method)(f"python.{extension}", **options)
    name, *words = command.split()
    nf.run(name, source, "-o", f"command.{extension}", *words)
    assert same_bytes(f"python.{extension}", f"command.{extension}")


def test_the_command_starts_from_python():
    result = subprocess.run(
        [sys.executable, "-m", "nearfield", "--version"], capture_output=True, text=True
    )
    assert result.stdout == f"nearfield {nf.__version__}\n"
    with pytest.raises(nf.ArgumentError, match="--res"):
        nf.run("bake", KNOT, "--res", "many")


def test_a_grid_is_an_array_without_a_copy():
    cube = nf.Mesh(CUBE_VERTICES, CUBE_FACES)
    grid = cube.bake(voxel=0.5, bounds=((-2, -1, 0), (2, 2, 1)))
    z, y, x = np.mgrid[0.25:1:0.5, -0.75:2:0.5, -1.75:2:0.5]
    np.testing.assert_allclose(grid, box_distance(np.stack([x, y, z], axis=-1)), atol=1e-5)
    assert np.shares_memory(np.asarray(grid), grid.texels)
    assert not np.shares_memory(np.array(grid), grid.texels)
    assert not grid.texels.flags.writeable
    assert grid.extremes.low == grid.texels.min()
    assert (
        nf.Grid(grid.texels[:, ::-1][:, ::-1].astype(float), grid.bounds).info.layout
        == grid.info.layout
    )
    with pytest.raises(nf.ArgumentError, match="shape"):
        nf.Grid(grid.texels[1:], grid.info)


def test_grids_save_load_and_decode(ball):
    grid = ball.bake(res=16, format="u16", range="full")
    np.testing.assert_allclose(grid.distances(), ball.bake(res=16), atol=1e-4)
    grid.save("ball.ktx2", compression="zstd")
    assert np.array_equal(nf.load("ball.ktx2"), grid)
    assert ball.bake_to("ball", res=8, engine="unity").file_bytes > 0
    with pytest.raises(nf.ArgumentError, match="is an input"):
        nf.load("ball.ktx2").bake_to("./ball.ktx2", res=4)
    paw = nf.load(PAW).bake(res=32, type="mtsdf")
    assert paw.true_distance.sample(paw.bounds.mean(axis=0)) == pytest.approx(
        paw.texels[15:17, 15:17, 3].mean(), abs=1e-3
    )


def test_fields_share_a_grid(ball, knot):
    options = nf.shared_options([ball, knot], res=20, format="u8", range="full")
    assert ball.plan(**options) == knot.plan(**options)
    low, high = ball.bake(**nf.covering_options(ball, [[-5] * 3, [5] * 3], res=20)).bounds
    assert (low < -5).all()
    assert (high > 5).all()


def test_windows_are_parts_of_the_grid(knot):
    for field, options in (
        (knot, {"res": 40}),
        (nf.load(PAW), {"res": 70, "type": "msdf", "format": "u8"}),
    ):
        whole = field.bake(**options).texels
        for window in (np.s_[3:9, 17:], np.s_[-2:], np.s_[5:5, :]):
            assert np.array_equal(field.bake_window(window, **options), whole[window])


def test_pictures(ball):
    view = ball.plan_view(size=(41, 31), eye=(0, 0, 5), look=(0, 0, 0))
    assert ball.render_depth(view)[15, 20] == pytest.approx(4, abs=0.01)
    pixels = ball.render(view)
    assert np.array_equal(pixels, ball.render(size=(41, 31), eye=(0, 0, 5), look=(0, 0, 0)))
    nf.save_frames("ball.png", [pixels[::-1]])
    assert np.array_equal(PIL.Image.open("ball.png"), pixels[::-1])
    assert np.array_equal(nf.load_image("ball.png"), pixels[::-1])
    for pictures in ([pixels, pixels[1:]], [pixels, pixels / 255], [pixels], [pixels] * 3):
        with pytest.raises(nf.ArgumentError):
            nf.save_frames("bad.gif", pictures, count=2)
    assert [path.name for path in Path().iterdir()] == ["ball.png"]


def test_geometry(ball):
    surface = ball.surface(res=32, normals="smooth")
    mesh = trimesh.Trimesh(surface.vertices, surface.faces, process=False)
    assert mesh.is_watertight
    assert mesh.volume == pytest.approx(4 * np.pi / 3, rel=0.02)
    (loop,) = ball.slice("z").contour(res=64).loops
    np.testing.assert_allclose(np.hypot(*loop.T), 1, atol=0.01)
    for field in (ball, nf.load(PAW)):
        voxels = field.voxels(res=21)
        assert np.array_equal(voxels.mask, field.bake(res=21).texels <= 0)
        assert voxels.count == voxels.mask.sum()


def test_shaders(ball, knot):
    nf.run("shader", DROPS, "--target", "hlsl", "-o", "drops.hlsl")
    assert nf.load(DROPS).shader("hlsl", name="drops").text == Path("drops.hlsl").read_text()
    assert [each.parameter.name for each in ball.shader().info.parameters] == ["r"]
    shader = knot.shader("godot", textures={"res": 12})
    assert [max(grid.shape) for grid in shader.textures.values()] == [12]
    shader.save("knot.gdshader")
    assert Path(shader.info.textures[0].file).exists()
    paw = nf.load(PAW)
    assert "glow" in paw.shader("godot", effects=["glow"], morph=nf.Formula("sd_heart(p)")).text
    assert "wgsl" in [target.name for target in nf.shader_targets()]
    assert nf.save_unreal_library("unreal", "sd_heart") == 1
    listed = {shape["name"] for shape in nf.run("shapes")}
    assert listed <= {function.name for function in nf.shapes()}


def test_atlases():
    nf.run("atlas", DEJAVU, PAW, "--chars", "AV好", "-o", "command.png")
    atlas = nf.Atlas(DEJAVU, PAW, chars=nf.Charset("A", unicodes="56", codes=[ord("好")]))
    assert sorted(atlas.save("python.png")) == ["python.json", "python.png"]
    assert same_bytes("python.png", "command.png")
    assert np.array_equal(atlas.page(), PIL.Image.open("command.png"))
    (table,) = atlas.info.tables
    assert table.missing == (ord("好"),)
    assert len(table.kerning) == len(json.loads(Path("command.json").read_text())["kerning"]) > 0
    icon = nf.Icon(nf.Formula("sd_heart(p)"), "heart", 0xE123)
    atlas = nf.Atlas(
        nf.Variant([nf.Font(DEJAVU), icon], "a"), nf.Variant([DEJAVU], "b", scale=2), type="sdf"
    )
    assert [[glyph.code for glyph in table.glyphs] for table in atlas.info.tables] == [
        [97, 0xE123],
        [98],
    ]
    assert atlas.page().any()


def test_text():
    font = nf.Font(DEJAVU)
    text = nf.Shaper(nf.Font(DEJAVU.with_name("DejaVuSansMono.ttf")), font).shape("a\nǄ")
    assert (text.glyphs["font"].tolist(), text.lines) == ([0, 1], 2)
    text = nf.Shaper(font).shape("AV", features="-kern")
    assert text.glyphs["x"][1] == pytest.approx(font.advance("A"))
    assert text.field().sample((0.34, 0.7)) < 0
    cache = nf.GlyphCache(font, size=(128, 64))
    assert cache.quads(text)["left"][0] == cache.get(font, "A").left
    assert (cache.info.misses, cache.texels.shape, cache.texels.any()) == (2, (64, 128, 3), True)
    assert cache.changes()
    with pytest.raises(nf.Error):
        cache.get(nf.Font(DEJAVU), "A")
    nf.load_string(DEJAVU, "Hi", alignment="left").render_to("python.png", glow=True)
    nf.run("render", DEJAVU, "--string", "Hi", "--glow", "-o", "command.png")
    assert same_bytes("python.png", "command.png")


def test_worlds(ball):
    world = nf.World()
    volume = world.add_volume(ball.bake_bricks(res=32))
    first, second = world.add(volume), world.add(volume, np.diag([2, 2, 2, 1]))
    world.move(second, (5, 0, 0))
    hits = world.cast([(5, 0, 9), (0, 9, 9)], (0, 0, -1))
    assert hits["instance"].tolist() == [second, -1]
    np.testing.assert_allclose(hits["point"][0], (5, 0, 1), atol=0.03)
    assert world.nearest((0, 1.1, 0))[::2] == (pytest.approx(0.1, abs=0.02), first)
    floor = [[(0, -2, 0), (2.5, -2, 0)]]
    shadows = world.shadows(positions=floor, normals=[[(0, 1, 0)] * 2], light=(0, 1, 0))
    assert shadows.light.tolist() == [[0, 1]]

    clipmaps = nf.Clipmaps(world, levels=2, res=16)
    before = clipmaps.texels(0).copy()
    assert clipmaps.sample((0, 1.2, 0)) == pytest.approx(0.2, abs=0.05)
    world.remove(first)
    assert clipmaps.update((0, 0, 0))
    assert not np.array_equal(clipmaps.texels(0), before)
    assert list(world.instances) == [second]
    bricks = world.volumes[0]
    assert bricks.table.max() + 1 == len(bricks.texels) == bricks.info.brick_count

    world.export("gpu")
    assert world.buffers()[2].tobytes() == Path("gpu/instances.bin").read_bytes()
    assert nf.World.include("hlsl") == Path("gpu/nearfield_world.hlsl").read_text()


def test_packing():
    packed = nf.pack(KNOT, "python.nfw", voxel=0.2)
    nf.run("pack", KNOT, "--voxel", 0.2, "-o", "command.nfw")
    assert same_bytes("python.nfw", "command.nfw")
    assert (len(packed.names), packed.report.baked) == (1, 1)
    assert np.array_equal(nf.load("command.nfw").sample(POINTS), packed.world.sample(POINTS))


def test_the_viewer(ball):
    page = ball.view(title="<b>&", arguments=["ball.glsl"])
    page.save("ball.html")
    assert Path("ball.html").read_text() == page.html
    assert (
        ElementTree.fromstring(page._repr_html_().replace("\n", "&#10;")).get("srcdoc") == page.html
    )


def test_colours_have_the_names_of_the_command():
    pixels = nf.Formula("sd_circle(p, 1.0)").render(size=16, fill="Orange", background="none")
    assert pixels[8, 8].tolist() == [255, 165, 0, 255]
    assert pixels[0, 0, 3] == 0


def test_a_batch_lists_a_folder_once_and_the_next_lists_it_anew():
    """A library in another letter case hides a mesh's far triangle, if it is found."""
    corners = "".join(f"v {x} {y} 0\n" for x, y in [(0, 0), (1, 0), (0, 1), (9, 0), (9, 1)])
    Path("in").mkdir()
    PIL.Image.new("RGBA", (2, 2)).save("in/clear.png")
    faces = "vt 0 0\nf 1 2 3\nusemtl gone\nf 2/1 4/1 5/1\n"
    for name in "ab":
        Path(f"in/{name}.obj").write_text(f"mtllib m.mtl\n{corners}{faces}")

    class Saver(Executor):
        """Bakes in turn, and saves the library after the first input."""

        def submit(self, function, *arguments):
            future = Future()
            future.set_result(function(*arguments))
            Path("in/M.MTL").write_text("newmtl gone\nmap_d clear.png\n")
            return future

    for is_found in (False, True):
        report = nf.bake_batch("in", "out", executor=Saver(), match="*.obj", res=16, force=True)
        assert [nf.load(path).bounds[1, 0] < 5 for path in report.baked.values()] == [is_found] * 2
