"""The files that `nearfield mesh` writes, and how it fails."""

import numpy as np
import pytest
import shapely
import trimesh
from cli_support import KNOT, ROOT, snapshot, write_obj
from PIL import Image
from surface_support import CUBE, gaps, read_contour, read_solid, read_vox, solid_of

# An orange ball beside a box that is blue above y = 0.1 and green below it.
SCENE = """vec4 scene(vec3 p) {
    vec3 paint = p.y > 0.1 ? vec3(0.2, 0.4, 1) : vec3(0, 0.6, 0);
    return op_union(vec4(1, 0.4, 0, length(p + vec3(0.5, 0, 0)) - 0.4),
                    vec4(paint, sd_box(p - vec3(0.5, 0, 0), vec3(0.3, 0.8, 0.5))));
}"""
ORANGE, BLUE, GREEN = (255, 102, 0), (51, 102, 255), (0, 153, 0)


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.glsl").write_text(SCENE)
    return "scene.glsl"


def paint_at(points):
    return np.where(points[:, :1] < 0, ORANGE, np.where(points[:, 1:2] > 0.1, BLUE, GREEN))


def load_whole(path):
    return next(iter(trimesh.load_scene(path, process=False).geometry.values()))


def colors_of(mesh, kind):
    if kind != "glb":
        return mesh.visual.vertex_colors[:, :3].astype(float)
    linear = mesh.visual.vertex_attributes["color"][:, :3] / 65535
    return 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize("kind", ["glb", "obj", "ply"])
def test_normals_and_colours(nearfield, scene, kind):
    path = nearfield.folder / f"Out é.{kind.upper()}"
    nearfield("mesh", scene, "-o", path, "--res", 40, "--bounds", CUBE, "--normals", "sharp")
    assert read_solid(path).volume == pytest.approx(4 / 3 * np.pi * 0.4**3 + 0.96, rel=2e-3)
    mesh = load_whole(path)
    normals, on_box = mesh.vertex_normals, mesh.triangles_center[:, 0] > 0
    assert np.abs(normals[mesh.faces[on_box]] - mesh.face_normals[on_box, None]).max() < 1e-3
    ball = mesh.vertices[:, 0] < 0
    assert np.abs(normals[ball] - (mesh.vertices[ball] + [0.5, 0, 0]) / 0.4).max() < 0.05

    # Large triangles must not smear the edge between two colours.
    clear = np.abs(mesh.triangles_center[:, 1] - 0.1) > 0.08
    shown = colors_of(mesh, kind)[mesh.faces].mean(axis=1)
    assert np.abs(shown - paint_at(mesh.triangles_center))[clear].max() <= 1


def test_a_material_gets_a_colour_and_a_plain_field_none(nearfield):
    nearfield(
        "mesh", "-e", "vec2(length(p) - 1.0, p.x > 0.0 ? 1.0 : 2.0)", "-o", "a.ply", "--res", 16
    )
    mesh = load_whole(nearfield.folder / "a.ply")
    left, right = (mesh.visual.vertex_colors[side * mesh.vertices[:, 0] > 0.3] for side in (-1, 1))
    assert (left == left[0]).all()
    assert (right == right[0]).all()
    assert (left[0] != right[0]).any()
    nearfield("mesh", "-e", "sd_sphere(p, 1.0)", "-o", "b.ply", "--res", 16)
    assert b"red" not in (nearfield.folder / "b.ply").read_bytes()[:400]


@pytest.mark.parametrize("kind", ["glb", "obj", "ply", "stl"])
def test_a_plain_reader_finds_it_watertight(nearfield, scene, kind):
    ragged = "sd_box(p, vec3(0.7)) + 0.2 * sin(40.0 * p.x * p.y) * sin(31.0 * p.z)"
    for source in ([scene], ["-e", ragged]):
        report = nearfield.report("mesh", *source, "-o", f"a.{kind}", "--res", 24)
        assert trimesh.load(nearfield.folder / f"a.{kind}", force="mesh").is_volume
        solid = read_solid(nearfield.folder / f"a.{kind}")
        assert (len(solid.faces), len(solid.vertices)) == (report["triangles"], report["vertices"])


def test_bevels_keep_a_boxs_corners_and_flat_faces(nearfield):
    nearfield("mesh", "-e", "sd_box(p, vec3(0.5))", "-o", "a.glb", "--res", 20, "--bounds", CUBE)
    mesh = load_whole(nearfield.folder / "a.glb")
    assert (len(mesh.vertices), len(mesh.faces)) == (24, 44)
    assert np.linalg.norm(np.abs(mesh.vertices) - 0.5, axis=1).max() < 0.01 * 0.1
    assert ((mesh.triangles_center * mesh.face_normals).sum(axis=1) > 0.25).all()
    large = mesh.area_faces > 0.1
    turns = mesh.vertex_normals[mesh.faces[large]] - mesh.face_normals[large, None]
    assert np.abs(turns).max() < 1e-3


@pytest.mark.parametrize("kind", ["glb", "obj", "ply"])
def test_a_mesh_far_from_the_origin_keeps_its_precision(nearfield, kind):
    box = trimesh.creation.box([1, 2, 3]).apply_translation([1e6 + 0.123, 0, -2e6])
    write_obj(nearfield.folder / "far.obj", box.vertices, box.faces)
    nearfield("mesh", "far.obj", "-o", f"out.{kind}", "--res", 32)
    assert (
        gaps(box.vertices, trimesh.load_mesh(nearfield.folder / f"out.{kind}").vertices).max()
        < 1e-3
    )
    assert "floats cannot" in nearfield.fails("mesh", "far.obj", "-o", "out.stl", status=2)


@pytest.mark.parametrize("size", [1e-14, 1e12])
def test_text_holds_any_scale(nearfield, size):
    box = f"{-size},{-size},{-size},{size},{size},{size}"
    formula = f"sd_box(p * {1 / size:e}, vec3(0.5))"
    options = "--res", 12, "--bounds", box, "--normals", "sharp"
    solid, _ = solid_of(nearfield, formula, *options, output="a.obj")
    assert np.abs(solid.vertices) / size == pytest.approx(0.5, rel=1e-4)


def test_glb_undoes_an_engines_axes_and_units(nearfield):
    box = write_obj(nearfield.folder / "box.obj")
    nearfield("bake", box, "-o", "box.dds", "--for", "unreal", "--res", 32)
    nearfield("mesh", "box.dds", "-o", "out.glb")
    solid = read_solid(nearfield.folder / "out.glb")
    assert solid.bounds == pytest.approx(trimesh.load(box).bounds, abs=0.03)


@pytest.mark.parametrize("output", ["a.glb", "a.vox"])
def test_the_same_bytes_for_any_threads(nearfield, output):
    files = set()
    for threads in (1, 2, 7):
        melt = ROOT / "examples" / "melt.glsl"
        nearfield("mesh", melt, "-o", output, "--res", 70, "--threads", threads)
        files.add((nearfield.folder / output).read_bytes())
    assert len(files) == 1


def cell_centres(size):
    """Of a grid over the cube, indexed as a .npy file is."""
    return np.moveaxis(np.indices(size[::-1])[::-1], 0, -1) * 2 / size + 1 / np.array(size) - 1


@pytest.mark.parametrize("size", [(20, 24, 28), (301, 9, 12), (10, 514, 7), (9, 12, 260)])
def test_voxels(nearfield, scene, size):
    centres = cell_centres(size)
    solid = np.linalg.norm(centres + np.array([0.5, 0, 0]), axis=-1) < 0.4
    solid |= (np.abs(centres - [0.5, 0, 0]) < [0.3, 0.8, 0.5]).all(axis=-1)
    grid = "--res", ",".join(map(str, size)), "--bounds", "-1,-1,-1,1,1,1"
    assert nearfield.report("mesh", scene, "-o", "a.npy", *grid)["voxels"] == solid.sum()
    mask = np.load(nearfield.folder / "a.npy")
    assert mask.dtype == bool
    assert np.array_equal(mask, solid)

    nearfield("mesh", scene, "-o", "a.vox", *grid)
    places, colors, sizes = read_vox(nearfield.folder / "a.vox")
    assert np.max(sizes) <= 256
    assert len(np.unique(places, axis=0)) == len(places) == solid.sum()
    # The file's z is up and its y points away. The grid stands on the ground, about the origin.
    cells = size[2] - 1 - (places[:, 1] + size[2] // 2), places[:, 2], places[:, 0] + size[0] // 2
    assert np.min(cells) >= 0
    assert solid[cells].all()
    assert np.array_equal(colors, paint_at(centres[cells]))


def test_many_colours_share_the_palette(nearfield):
    rainbow = "vec4(p * 0.5 + 0.5, -1.0)"
    nearfield("mesh", "-e", rainbow, "-o", "a.vox", "--res", 24, "--bounds", CUBE)
    places, colors, _ = read_vox(nearfield.folder / "a.vox")
    cells = np.stack([places[:, 0] + 12, places[:, 2], 11 - places[:, 1]], axis=1)
    assert np.abs(colors - (cells + 0.5) / 24 * 255).max() < 32


def test_a_mask_has_its_top_row_first_and_no_stale_sidecar(nearfield):
    grid = "-e", "sd_circle(p - vec2(0, 0.5), 0.31)", "--res", 50, "--bounds", "-1,-1,1,1"
    nearfield("bake", *grid, "-o", "a.npy")
    inside = np.load(nearfield.folder / "a.npy") < 0
    nearfield("mesh", *grid, "-o", "a.npy")
    assert np.array_equal(np.load(nearfield.folder / "a.npy"), inside)
    assert inside[:25].any()
    assert not (nearfield.folder / "a.npy.json").exists()


@pytest.mark.parametrize("resolution", [48, 64, 1024])
def test_a_contour_keeps_corners_and_holes(nearfield, resolution):
    shape = shapely.Polygon(
        [(0, 0), (10, 1), (5, 4), (9, 9), (1, 8)], [[(2, 2), (2.5, 6), (4, 6.2), (3.5, 2.1)]]
    )
    rings = "".join(
        f"M{' '.join(f'{x},{y}' for x, y in ring.coords)}Z" for ring in shapely.get_rings(shape)
    )
    (nearfield.folder / "in.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -1 14 12"><path d="{rings}"/></svg>'
    )
    nearfield("mesh", "in.svg", "-o", "out.svg", "--res", resolution)
    box, loops, region = read_contour(nearfield.folder / "out.svg")
    assert box == pytest.approx([-2, -1, 14, 12], abs=14 / resolution)
    assert sorted(map(len, loops)) == [4, 5]
    assert gaps(shapely.get_coordinates(shape), np.vstack(loops)).max() < 0.01 * 14 / resolution
    assert (region ^ shape).area < 1e-3 * shape.area
    assert len({shapely.LinearRing(loop).is_ccw for loop in loops}) == 2  # For either fill rule.


def test_a_formulas_contour_is_upright_offset_and_capped(nearfield):
    disc = "-e", "sd_circle(p - vec2(0, 2), 1.0)", "-o", "out.svg"
    nearfield("mesh", *disc, "--offset", 0.5)
    _, (loop,), _ = read_contour(nearfield.folder / "out.svg")
    assert np.linalg.norm(loop - [0, -2], axis=1) == pytest.approx(1.5, abs=1e-4)
    assert len(loop) < 600
    assert nearfield.report("mesh", *disc, "--bounds", "0,2,2,4")["capped"]
    assert read_contour(nearfield.folder / "out.svg")[2].area == pytest.approx(np.pi / 4, rel=1e-3)


def test_an_images_contour_is_in_its_pixels(nearfield):
    y, x = np.mgrid[:60, :80] + 0.5
    cover = np.clip(15.5 - np.hypot(x - 30, y - 20), 0, 1)
    Image.fromarray(np.uint8(255 * cover + 0.5)).save(nearfield.folder / "disc.png")
    nearfield("mesh", "disc.png", "-o", "out.svg")
    box, (loop,), _ = read_contour(nearfield.folder / "out.svg")
    assert box == [0, 0, 80, 60]
    assert np.linalg.norm(loop - [30, 20], axis=1) == pytest.approx(15, abs=0.1)


def test_an_offset_past_a_textures_range_is_refused(nearfield):
    nearfield("bake", "-e", "sd_circle(p, 1.0)", "-o", "a.png", "--voxel", 0.05, "--padding", 8)
    nearfield("mesh", "a.png", "-o", "a.svg", "--offset", 0.1)
    assert read_contour(nearfield.folder / "a.svg")[2].area == pytest.approx(np.pi * 1.21, rel=2e-3)
    assert "only up to 0.2" in nearfield.fails("mesh", "a.png", "-o", "a.svg", "--offset", 0.25)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([KNOT, "-o", "old.fbx"], 2, ".glb, .obj, .stl or .ply"),
        ([KNOT, "-o", "old.svg"], 2, "no contour"),
        ([ROOT / "examples" / "paw.svg", "-o", "old.glb"], 2, "op_extrude"),
        ([KNOT, "-o", "old.glb", "--offset", "1,5"], 2, "--offset"),
        ([KNOT, "-o", "old.glb", "--tolerance", 2], 2, "--tolerance"),
        ([KNOT, "-o", "old.glb", "--offset", -9, "--res", 8], 1, "nothing to write"),
        (["-e", "length(p) - 9.0", "-o", "old.vox", "--res", 700, "--bounds", CUBE], 2, "limit"),
        (["-e", "sqrt(p.x) + p.z", "-o", "old.glb", "--bounds", CUBE], 1, "not a number"),
        (["old.glb", "-o", "old.glb"], 2, "would replace the input"),
        ([KNOT, "-o", "missing/old.glb"], 1, "missing"),
    ],
)
def test_a_failure_says_why_and_leaves_old_files(nearfield, arguments, status, said):
    for kind in ("glb", "svg", "vox"):
        (nearfield.folder / f"old.{kind}").write_text("old")
    before = snapshot(nearfield.folder)
    assert said in nearfield.fails("mesh", *arguments, status=status)
    assert snapshot(nearfield.folder) == before
