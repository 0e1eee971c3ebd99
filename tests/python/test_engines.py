"""bake --for: looked up as an engine would, the texture lines up with the engine's model."""

import configparser
import re

import numpy as np
import pytest
from cli_support import BOX_CORNERS, HIGH, LOW, box_distance, snapshot, write_obj
from mesh_writers import binary_fbx, fbx_tree, glb, gltf_parts
from test_volume_types import write_flat_grid
from volume_readers import (
    LevelSet,
    as_a_gpu_reads,
    cell_centres,
    cut_tiles,
    decode,
    read_dds_levels,
    read_ktx2_levels,
    read_picture,
    read_vf,
    sidecar_of,
)

# A row vector in glTF's space, times one of these, is in the engine's.
FROM_GLTF = {
    "unreal": 100 * np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]]),
    "unity": np.diag([-1, 1, 1]),
    "godot": np.eye(3),
    "three": np.eye(3),
    "blender": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "houdini": np.eye(3),
}

# Off centre, so that a mirrored axis changes the texels and not only the box.
GRID = ["--voxel", 0.125, "--bounds", "-1.25,0.125,1.75,3.75,2.75,3.625"]


@pytest.fixture(autouse=True)
def model(tmp_path):
    (tmp_path / "box.glb").write_bytes(glb(*gltf_parts(BOX_CORNERS)))


def engine_distance(engine, points):
    matrix = FROM_GLTF[engine]
    return box_distance(points @ np.linalg.inv(matrix)) * np.abs(matrix).max()


def assert_lines_up(engine, distances, bounds, tolerance=0.002):
    expected = engine_distance(engine, cell_centres(bounds, distances.shape))
    assert expected.min() < 0 < expected.max()
    np.testing.assert_allclose(
        distances, expected, atol=tolerance * np.abs(FROM_GLTF[engine]).max()
    )


class Baked:
    """A bake, and the numbers that its printed steps say to type in."""

    def __init__(self, nearfield, engine, output, *options):
        result = nearfield("bake", "box.glb", "--for", engine, "-o", output, *options)
        self.text = result.stderr
        self.path = nearfield.folder / self.text.split()[1]

    def numbers(self, pattern):
        found = re.search(pattern, self.text)
        assert found, self.text
        return [np.array(group.split(","), float).squeeze() for group in found.groups()]

    def box(self, pattern):
        centre, size = self.numbers(pattern)
        return {"min": centre - size / 2, "max": centre + size / 2}

    def shader_box(self):
        low, size = self.numbers(r"local position - \((.*?)\)\) / \((.*?)\)")
        return {"min": low, "max": low + size}


def test_unreal(nearfield):
    baked = Baked(nearfield, "unreal", "a", *GRID)
    assert baked.path.name == "a.dds"
    (texels,) = read_dds_levels(baked.path)
    assert texels.dtype == np.float16
    assert_lines_up("unreal", texels, baked.shader_box())


def test_unity(nearfield):
    baked = Baked(nearfield, "unity", "a", *GRID)
    assert baked.path.name == "a.vf"
    box = baked.box(r"centre to \((.*?)\) and its size to \((.*?)\)")
    assert_lines_up("unity", read_vf(baked.path) * (box["max"] - box["min"]).max(), box)


def godot_settings(path):
    settings = configparser.ConfigParser()
    settings.read(f"{path}.import")
    return {name: dict(settings[name]) for name in settings.sections()}


def test_godot(nearfield):
    baked = Baked(nearfield, "godot", "a", *GRID)
    assert baked.path.name == "a.exr"
    assert godot_settings(baked.path) == {
        "remap": {"importer": '"3d_texture"', "type": '"CompressedTexture3D"'},
        "params": {
            "compress/mode": "3",
            "compress/channel_pack": "1",
            "mipmaps/generate": "false",
            "slices/horizontal": "1",
            "slices/vertical": "15",
        },
    }
    texels = cut_tiles(read_picture(baked.path), 1, 15)
    assert texels.dtype == np.float16
    assert_lines_up("godot", texels, baked.box(r"Position \((.*?)\), Size \((.*?)\)"))


def test_three(nearfield):
    baked = Baked(nearfield, "three", "a", *GRID)
    assert baked.path.name == "a.ktx2"
    (texels,) = read_ktx2_levels(baked.path)
    assert texels.dtype == np.float16
    assert_lines_up("three", texels, baked.shader_box())


@pytest.mark.parametrize("engine", ["blender", "houdini"])
def test_level_sets(nearfield, engine):
    grid = LevelSet(Baked(nearfield, engine, "a", *GRID).path)
    expected = engine_distance(engine, grid.centres).clip(-0.375, 0.375)
    assert expected.min() < 0
    np.testing.assert_allclose(grid.values, expected, atol=1e-5)


@pytest.mark.parametrize("columns", [[], ["--columns", 4]])
@pytest.mark.parametrize("output", [["a.png", "--format", "u16", "--range", "full"], ["a.exr"]])
@pytest.mark.parametrize("engine", ["unreal", "unity", "godot"])
def test_sheets(nearfield, engine, output, columns):
    baked = Baked(nearfield, engine, *output, *GRID, *columns)
    picture = read_picture(baked.path)
    if engine == "unreal":
        width, height = baked.numbers(r"Tile Size X to (\d+) and Y to (\d+)")
        tiles = cut_tiles(picture, picture.shape[1] // int(width), picture.shape[0] // int(height))
    elif engine == "unity":
        across, down = baked.numbers(r"Columns to (\d+) and Rows to (\d+)")
        tiles = cut_tiles(picture, int(across), int(down))[:, ::-1]
    else:
        params = godot_settings(baked.path)["params"]
        tiles = cut_tiles(picture, int(params["slices/horizontal"]), int(params["slices/vertical"]))
    values = as_a_gpu_reads(tiles)
    if output[0] == "a.png":
        values = (0.5 - values) * baked.numbers(r"\(0.5 - red\) \* (.*)\.")[0]
    elif engine == "unity":
        values *= baked.numbers(r"red \* (.*)\.")[0]

    # Spare tiles are part of the engine's box.
    depth = sidecar_of(baked.path)["size"][2]
    assert not columns or len(tiles) > depth
    assert (tiles[depth:] == tiles[depth - 1]).all()
    expected = engine_distance(engine, cell_centres(baked.shader_box(), tiles.shape))
    np.testing.assert_allclose(values[:depth], expected[:depth], atol=expected.max() / 500)
    nearfield("bake", baked.path, "-o", "again.npy")
    again = np.load(nearfield.folder / "again.npy")
    np.testing.assert_allclose(again, expected[:depth], atol=expected.max() / 500)


def test_unity_normalizes_by_the_box_with_its_spare_tiles(nearfield):
    grid = "--res", "8,8,9", "--bounds", "0,0,0,8,8,9", "--columns", 4
    report = nearfield.report("bake", "box.glb", "--for", "unity", "-o", "a.exr", *grid)
    assert report["engine"]["texture_bounds"] == {"min": [-8, 0, 0], "max": [0, 8, 12]}
    assert report["encoding"]["scale"] == 12


def bake_npy(nearfield, source, engine, *options):
    """Returns the distances and their box."""
    nearfield("bake", source, "--for", engine, "-o", f"{engine}.npy", *options)
    path = nearfield.folder / f"{engine}.npy"
    return decode(path, np.load(path)), sidecar_of(path)["bounds"]


def fbx_settings(right, up, front, unit):
    """Axes count from 1, and are negative if reversed."""
    settings = [("UnitScaleFactor", "double", unit)]
    for name, axis in [("Coord", right), ("Up", up), ("Front", front)]:
        settings += [(f"{name}Axis", "int", abs(axis) - 1)]
        settings += [(f"{name}AxisSign", "int", 1 if axis > 0 else -1)]
    return settings


@pytest.mark.parametrize("engine", ["unreal", "unity", "godot"])
@pytest.mark.parametrize(
    ("axes", "centimetres"),
    [((1, 2, 3), 1.0), ((1, 3, -2), 2.54), ((2, 3, 1), 100.0), ((-3, 1, -2), 0.1)],
)
def test_an_fbx_states_its_own_axes_and_unit(nearfield, engine, axes, centimetres):
    to_file = np.eye(3)[np.abs(axes) - 1] * np.sign(axes)[:, None] * 100 / centimetres
    tree = fbx_tree(BOX_CORNERS @ to_file, settings=fbx_settings(*axes, centimetres))
    (nearfield.folder / "box.fbx").write_bytes(binary_fbx(tree))
    corners = np.array([LOW - [0.3, 0.2, 0.1], np.add(HIGH, [0.1, 0.4, 0.7])]) @ to_file
    bounds = ",".join(map(str, [*corners.min(axis=0), *corners.max(axis=0)]))
    options = "--bounds", bounds, "--res", 50
    assert_lines_up(engine, *bake_npy(nearfield, "box.fbx", engine, *options))
    # A plain bake converts nothing, but remembers.
    nearfield("bake", "box.fbx", "-o", "plain.npy", *options)
    assert_lines_up(engine, *bake_npy(nearfield, "plain.npy", engine))


def test_a_file_that_states_nothing_is_taken_as_gltf_and_the_steps_say_so(nearfield):
    write_obj(nearfield.folder / "box.obj")
    assert_lines_up("unreal", *bake_npy(nearfield, "box.obj", "unreal", *GRID))
    for source, warns in [("box.obj", True), ("box.glb", False)]:
        report = nearfield.report("bake", source, "--for", "unreal", "-o", "a", "--res", 8)
        assert ("--source-unit" in report["engine"]["steps"][-1]) == warns


@pytest.mark.parametrize("unit", ["mm", "0.001"])
def test_source_options_override_the_file(nearfield, unit):
    z_up = BOX_CORNERS @ FROM_GLTF["blender"] * 1000
    (nearfield.folder / "cad.glb").write_bytes(glb(*gltf_parts(z_up)))
    options = "--source-up", "z", "--source-unit", unit, "--res", 40
    assert_lines_up("unity", *bake_npy(nearfield, "cad.glb", "unity", *options))


def test_a_baked_file_converts_on(nearfield):
    source = Baked(nearfield, "unity", "a", *GRID).path
    for engine in ["unreal", "blender", "unity", "three"]:
        assert_lines_up(engine, *bake_npy(nearfield, source, engine))
        source = f"{engine}.npy"


def test_a_baked_file_is_sampled_in_the_engines_space(nearfield):
    path = Baked(nearfield, "unreal", "a", *GRID).path
    points = cell_centres(sidecar_of(path)["bounds"], (21, 15, 40)).reshape(-1, 3)
    np.save(nearfield.folder / "points.npy", points)
    nearfield("sample", path, "--points", "points.npy", "-o", "d.npy")
    distances = np.load(nearfield.folder / "d.npy")
    np.testing.assert_allclose(distances, engine_distance("unreal", points), atol=0.2)


def test_options_win_over_the_preset(nearfield):
    options = "--no-normalize", "--format", "f32", "--inside", "positive", "--columns", 2
    report = nearfield.report("bake", "box.glb", "--for", "unity", "-o", "a.exr", *GRID, *options)
    assert report["encoding"] == {"format": "f32", "scale": -1, "offset": 0}
    assert report["sheet"]["columns"] == 2
    assert not any("VFX" in step for step in report["engine"]["steps"])


@pytest.mark.parametrize("engine", ["unreal", "unity"])
def test_presets_keep_thin_walls(nearfield, engine):
    plate = np.where(BOX_CORNERS[:, 2:] > 2.5, BOX_CORNERS - [0, 0, 0.99], BOX_CORNERS)
    write_obj(nearfield.folder / "plate.obj", plate)
    kept, _ = bake_npy(nearfield, "plate.obj", engine, *GRID)
    lost, _ = bake_npy(nearfield, "plate.obj", engine, *GRID, "--no-keep-thin")
    assert kept.min() < 0 < lost.min()
    # The same thickening as without a preset, and the same account of it.
    plain = nearfield.report("bake", "plate.obj", "-o", "a.npy", *GRID, "--keep-thin")
    scale = np.abs(FROM_GLTF[engine]).max()
    assert kept.min() == pytest.approx(scale * np.load(nearfield.folder / "a.npy").min(), rel=1e-4)
    report = nearfield.report("bake", "box.glb", "-o", "a", "--for", engine, *GRID)
    assert report["mesh"]["thin_share"] == 0 < plain["mesh"]["thin_share"]


def test_a_type_that_the_engine_does_not_import_is_pointed_out(nearfield):
    assert "bake a .vf file" in Baked(nearfield, "unity", "a.npy", *GRID).text


def test_distances_past_f16_get_f32(nearfield):
    options = "--for", "unreal", "-o", "a", "--res", 16, "--source-unit", 1000
    assert nearfield.report("bake", "box.glb", *options)["encoding"]["format"] == "f32"


OLD_SETTINGS = """[remap]

importer="texture"
type="CompressedTexture2D"
uid="uid://b3x"

[deps]

dest_files=["res://.godot/imported/a.ctex"]

[params]

compress/mode = 1
compress/mode_of_another_kind=7
slices/vertical=99
"""


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_godots_own_settings_are_kept(nearfield, start, newline):
    settings = nearfield.folder / "a.exr.import"
    settings.write_text(start + OLD_SETTINGS, newline=newline)
    report = nearfield.report("bake", "box.glb", "--for", "godot", "-o", "a", *GRID)
    assert report["files"] == ["a.exr", "a.exr.json", "a.exr.import"]
    merged = godot_settings(nearfield.folder / "a.exr")
    assert merged["remap"]["uid"] == '"uid://b3x"'
    assert merged["remap"]["importer"] == '"3d_texture"'
    assert merged["deps"] == {"dest_files": '["res://.godot/imported/a.ctex"]'}
    assert merged["params"]["compress/mode"] == "3"
    assert merged["params"]["compress/mode_of_another_kind"] == "7"
    assert merged["params"]["slices/vertical"] == "15"
    before = snapshot(nearfield.folder)
    Baked(nearfield, "godot", "a", *GRID)
    assert snapshot(nearfield.folder) == before


def test_settings_that_cannot_be_written_leave_the_old_files(nearfield):
    Baked(nearfield, "godot", "a", *GRID)
    (nearfield.folder / "a.exr.import").write_bytes(OLD_SETTINGS.encode("utf-16")[:-1])
    before = snapshot(nearfield.folder)
    assert "a.exr.import" in nearfield.fails("bake", "box.glb", "--for", "godot", "-o", "a")
    assert snapshot(nearfield.folder) == before


@pytest.mark.parametrize("engine", ["unreal", "unity", "godot", "three"])
def test_2d_stays_an_upright_picture(nearfield, engine):
    write_flat_grid(nearfield.folder)
    nearfield("bake", "flat.npy", "-o", "plain.png")
    assert "To use it in" in nearfield("bake", "flat.npy", "-o", "a", "--for", engine).stderr
    ours, plain = nearfield.folder / "a.png", nearfield.folder / "plain.png"
    np.testing.assert_array_equal(read_picture(ours), read_picture(plain))
    assert sidecar_of(ours) == sidecar_of(plain)
    if engine == "godot":
        settings = godot_settings(nearfield.folder / "a.png")
        assert settings["remap"]["importer"] == '"texture"'
        assert settings["params"]["compress/mode"] == "0"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("box.glb -o a --for source", "unreal|unity|godot|three"),
        ("box.glb -o a --for unity --source-unit yards", "number of metres"),
        ("box.glb -o a --for unity --source-unit 1e20", "--source-unit"),
        ("box.glb -o a.png --for unreal --res 8,513,8", "reads only 512"),
        ("flat.npy -o a --for unity --source-up z", "this is 2D"),
        ("a.vf -o a --for unity", "would replace the input"),
    ],
)
def test_refusals(nearfield, arguments, cause):
    write_flat_grid(nearfield.folder)
    Baked(nearfield, "unity", "a", "--res", 8)
    before = snapshot(nearfield.folder)
    assert cause in nearfield.fails("bake", *arguments.split(), status=2)
    assert snapshot(nearfield.folder) == before
