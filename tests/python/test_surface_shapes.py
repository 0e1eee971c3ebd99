"""The triangles that `nearfield mesh` makes, judged by trimesh and Manifold."""

import itertools

import numpy as np
import pytest
import trimesh
from cli_support import BOX_CORNERS, BOX_FACES, KNOT, write_obj
from scipy.spatial.transform import Rotation
from surface_support import CUBE, count_fans, gaps, read_solid, solid_of

HALF = np.array([0.5, 0.3, 0.4])
CORNERS = np.array(list(itertools.product([-1, 1], repeat=3))) * HALF
BOXES = [
    "length(max(abs({p}) - vec3(0.5, 0.3, 0.4), 0.0))",  # Zero all through its inside.
    "sd_box({p}, vec3(0.5, 0.3, 0.4))",
    "40.0 * max(abs({p}).x - 0.5, max(abs({p}).y - 0.3, abs({p}).z - 0.4))",
]


def vector(values):
    return f"vec3({', '.join(f'{value:.9f}' for value in values)})"


def turned(matrix):
    return f"vec3({', '.join(f'dot(p, {vector(column)})' for column in matrix.T)})"


def facing_inwards(solid, centre=0):
    return ((solid.triangles_center - centre) * solid.face_normals).sum(axis=1) <= 0


def test_the_check_sees_two_fans_at_one_vertex():
    tetrahedron = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
    assert count_fans(np.vstack([tetrahedron, tetrahedron + 3])) == 8


@pytest.mark.parametrize("seed", range(12))
def test_a_box_keeps_its_corners_and_little_else(nearfield, seed):
    matrix = np.eye(3) if seed < 3 else Rotation.random(rng=seed).as_matrix()
    solid, cell = solid_of(nearfield, BOXES[seed % 3].format(p=turned(matrix)), "--res", 30 + seed)
    assert gaps(CORNERS @ matrix.T, solid.vertices).max() < 0.01 * cell
    assert np.abs((np.abs(solid.vertices @ matrix) - HALF).max(axis=1)).max() < 0.01 * cell
    assert solid.volume == pytest.approx(0.48, rel=1e-4)
    assert len(solid.faces) <= 24


@pytest.mark.parametrize("seed", [11, 15])  # These put a lone sample in a tip.
def test_a_pyramid_is_six_triangles_with_no_crumbs(nearfield, seed):
    pyramid = f"sd_pyramid({turned(Rotation.random(rng=seed).as_matrix())})"
    assert len(solid_of(nearfield, pyramid, "--res", 48)[0].faces) == 6


def test_the_tolerance_sets_how_many_triangles_stay(nearfield):
    all_of_them, cell = solid_of(nearfield, BOXES[1].format(p="p"), "--res", 32, "--tolerance", 0)
    assert len(all_of_them.faces) > all_of_them.area / cell**2
    fine, cell = solid_of(nearfield, "length(p) - 1.0", "--res", 64)
    coarse, _ = solid_of(nearfield, "length(p) - 1.0", "--res", 64, "--tolerance", 0.25)
    assert len(coarse.faces) < len(fine.faces) / 5
    assert fine.volume == pytest.approx(4 / 3 * np.pi, rel=3e-4)
    assert np.abs(np.linalg.norm(fine.vertices, axis=1) - 1).max() < 0.02 * cell
    assert np.abs(np.linalg.norm(coarse.triangles_center, axis=1) - 1).max() < 0.5 * cell


@pytest.mark.parametrize("resolution", [32, 33])  # The second has cell centres on the axis.
@pytest.mark.parametrize(
    ("profile", "volume", "pole_gap"),
    [
        ("length(vec2(length(p.xz), p.y)) - 0.75", 4 / 3 * np.pi * 0.75**3, 0.75),
        ("length(p.xz) + abs(p.y) - 0.75", 2 / 3 * np.pi * 0.75**3, 0.01),
        ("sd_box(vec2(length(p.xz), p.y), vec2(0.5, 0.75))", np.pi * 0.25 * 1.5, np.inf),
    ],
)
def test_a_revolved_shape_has_clean_poles(nearfield, resolution, profile, volume, pole_gap):
    solid, cell = solid_of(nearfield, profile, "--res", resolution, "--bounds", CUBE)
    assert (solid.body_count, solid.euler_number) == (1, 2)
    assert solid.volume == pytest.approx(volume, rel=0.004)
    assert not facing_inwards(solid).any()
    assert solid.bounds[:, 1] == pytest.approx([-0.75, 0.75], abs=0.05 * cell)
    assert gaps([[0, 0.75, 0], [0, -0.75, 0]], solid.vertices).max() < pole_gap * cell


@pytest.mark.parametrize("scale", [1, 1e4, 1e-4])
def test_a_twisted_bar_has_no_holes(nearfield, scale):
    bar = f"{scale:f} * sd_box(rotate_y(p, 6.0 * p.y), vec3(0.5, 0.9, 0.15))"
    solid, _ = solid_of(nearfield, bar, "--res", 96, "--bounds", CUBE)
    assert (solid.body_count, solid.euler_number) == (1, 2)
    assert solid.volume == pytest.approx(8 * 0.5 * 0.9 * 0.15, rel=0.003)


@pytest.mark.parametrize("resolution", [16, 17, 20])
@pytest.mark.parametrize("box", ["sd_box({}, vec3(0.25))", "length(max(abs({}) - 0.25, 0.0))"])
def test_touching_cubes_leave_no_seam(nearfield, box, resolution):
    left, right = (box.format(f"p - vec3({x}, 0, 0)") for x in (-0.25, 0.25))
    solid, _ = solid_of(nearfield, f"min({left}, {right})", "--res", resolution, "--bounds", CUBE)
    assert len(solid.faces) == 12
    assert (solid.area, solid.volume) == pytest.approx((2.5, 0.25), rel=1e-4)


def test_a_cut_that_ends_on_a_face_leaves_no_film(nearfield):
    tube = "max(sd_box(p, vec3(0.625)), -sd_box(p, vec3(0.375, 0.625, 0.375)))"
    solid, _ = solid_of(nearfield, tube, "--res", 8, "--bounds", CUBE)  # On the cells' centres.
    assert solid.euler_number == 0
    assert solid.volume == pytest.approx(1.25**3 - 1.25 * 0.75**2, rel=1e-4)


@pytest.mark.parametrize("shift", [(0, 0, 0), (0.5, 0.5, 0.5), (0.51372, 0.50853, 0.51931)])
@pytest.mark.parametrize("norm", ["max(q.x, max(q.y, q.z))", "q.x + q.y + q.z"])
def test_faces_on_the_planes_of_cells_and_of_samples(nearfield, shift, norm):
    formula = norm.replace("q", f"abs(p - {vector(shift)})") + " - 6.0"
    solid, _ = solid_of(nearfield, formula, "--voxel", 1, "--bounds", "-8,-8,-8,8,8,8")
    assert (solid.body_count, solid.euler_number) == (1, 2)
    assert solid.volume == pytest.approx(12**3 / (1 if "max" in norm else 6), rel=1e-3)


@pytest.mark.parametrize("resolution", [1, 31, 32, "64,20,33"])
@pytest.mark.parametrize(("formula", "volume"), [("p.y + 0.2 * p.x - 0.3", 5.2), ("p.z - 9.0", 8)])
def test_a_surface_that_leaves_the_bounds_is_capped(nearfield, formula, volume, resolution):
    options = "-e", formula, "--res", resolution, "--bounds", CUBE
    assert nearfield.report("mesh", "-o", "out.stl", *options)["capped"]
    solid = read_solid(nearfield.folder / "out.stl")
    assert solid.volume == pytest.approx(volume, rel=1e-4)
    assert np.abs(solid.vertices).max() == 1
    assert len(solid.faces) <= 16


SHAPES = ["sd_box({0}, {1})", "sd_torus({0}, {1}.x, {1}.y)", "(length({0} / {1}) - 1.0)"]
JOINS = ["min({}, {})", "max({}, -{})", "op_smooth_union({}, {}, 0.2)"]
# These make walls, ripples and pinches that are far finer than a cell.
WILD_SHAPES = [*SHAPES, "(dot(sin({0} / {1} / {1}), cos(9.0 * p)) + 0.5)"]
WILD_JOINS = [*JOINS, "(abs(min({}, {})) - 0.02)", "({} * {})"]


def random_formula(random, shapes, joins, depth=2):
    if depth > 0:
        parts = (random_formula(random, shapes, joins, depth - 1) for _ in range(2))
        return random.choice(joins).format(*parts)
    p = f"({turned(Rotation.random(rng=random).as_matrix())} - {vector(random.normal(0, 0.3, 3))})"
    return random.choice(shapes).format(p, vector(random.uniform(0.1, 0.7, 3)))


@pytest.mark.parametrize("seed", range(6))
def test_random_solids_enclose_their_voxels(nearfield, seed):
    formula = f"min(length(p) - 0.4, {random_formula(np.random.default_rng(seed), SHAPES, JOINS)})"
    solid, _ = solid_of(nearfield, formula, "--res", 40 + seed, "--bounds", CUBE)
    report = nearfield.report("mesh", "-e", formula, "-o", "a.npy", "--res", 128, "--bounds", CUBE)
    assert solid.volume == pytest.approx(report["voxels"] / 64**3, rel=0.015)


@pytest.mark.parametrize("seed", range(10))
def test_wild_random_formulas_are_manifold(nearfield, seed):
    wild = random_formula(np.random.default_rng(seed), WILD_SHAPES, WILD_JOINS)
    options = "--res", 28 + seed, "--bounds", CUBE, "--tolerance", [0.002, 1][seed % 2]
    solid_of(nearfield, f"min(length(p) - 0.4, {wild})", *options)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_noise_is_manifold(nearfield, share):
    """Every pattern of signs meets every other, across blocks too."""
    np.save(nearfield.folder / "noise.npy", np.random.default_rng(1).random((34, 12, 35)) < share)
    nearfield("mesh", "noise.npy", "-o", "out.stl")
    read_solid(nearfield.folder / "out.stl")


def test_a_field_with_jumps_and_no_slope_is_manifold(nearfield):
    steps = "step(0.5, fract(sin(dot(floor(p * 7.0), vec3(12.9, 78.2, 37.7))) * 437.5)) - 0.5"
    solid_of(nearfield, steps, "--res", 20, "--bounds", CUBE)


@pytest.mark.parametrize("offset", [0.5, -0.25])
def test_an_offset_grows_and_shrinks_a_mesh(nearfield, offset):
    box = write_obj(nearfield.folder / "box.obj")
    assert not nearfield.report("mesh", box, "-o", "o.ply", "--offset", offset, "--res", 64)[
        "capped"
    ]
    rounded = 8 + 28 * offset + 7 * np.pi * offset**2 + 4 / 3 * np.pi * offset**3  # Steiner's.
    volume = rounded if offset > 0 else 3.5 * 1.5 * 0.5
    assert read_solid(nearfield.folder / "o.ply").volume == pytest.approx(volume, rel=2e-3)


def test_the_box_makes_room_for_a_formula_that_understates(nearfield):
    solid, _ = solid_of(nearfield, "0.25 * (length(p) - 1.0)", "--offset", 0.25, "--res", 48)
    assert solid.volume == pytest.approx(4 / 3 * np.pi * 8, rel=0.002)


def test_a_dirty_mesh_comes_out_watertight(nearfield):
    """Two boxes that overlap, one without a side and with a face the wrong way round."""
    damaged = np.vstack([BOX_FACES[2:3, ::-1], BOX_FACES[3:]])
    vertices = np.vstack([BOX_CORNERS, BOX_CORNERS + np.array([1, 1, 0.5])])
    write_obj(nearfield.folder / "dirty.obj", vertices, np.vstack([damaged, BOX_FACES + 8]))
    nearfield("mesh", "dirty.obj", "-o", "out.stl", "--res", 48)
    solid = read_solid(nearfield.folder / "out.stl")
    assert (solid.body_count, solid.euler_number) == (1, 2)
    assert solid.volume == pytest.approx(16 - 1.5, rel=1e-3)


def test_a_wall_thinner_than_a_cell_is_kept_whole(nearfield):
    plate = trimesh.creation.box([2, 2, 0.01], trimesh.transformations.euler_matrix(0.5, 0.3, 0))
    plate.export(nearfield.folder / "plate.stl")
    nearfield("mesh", "plate.stl", "-o", "out.stl", "--res", 32)
    solid = read_solid(nearfield.folder / "out.stl")
    assert (solid.body_count, solid.euler_number) == (1, 2)
    assert (solid.area, solid.volume) == pytest.approx((plate.area, plate.volume), rel=0.01)


def test_an_offset_is_measured_from_a_thin_walls_own_faces(nearfield):
    trimesh.creation.box([2, 2, 0.01]).export(nearfield.folder / "plate.stl")
    for offset in (0.01, 0.1):
        nearfield("mesh", "plate.stl", "-o", "out.stl", "--res", 32, "--offset", offset)
        height = read_solid(nearfield.folder / "out.stl").extents[2]
        assert height == pytest.approx(0.01 + 2 * offset, rel=0.03)


def test_the_default_cells_resolve_a_formulas_thin_walls(nearfield):
    box = f"sd_box({turned(Rotation.random(rng=1).as_matrix())}, vec3(0.5))"
    solid, _ = solid_of(nearfield, f"abs({box}) - 0.004")
    assert solid.volume == pytest.approx(1.008**3 - 0.992**3, rel=0.01)
    assert max(nearfield.report("mesh", "-e", box, "-o", "out.stl")["size"]) == 128


def test_thin_walls_that_fill_the_box_leave_the_default_cells_alone(nearfield):
    layers = "-e", "abs(mod(p.y, 0.04) - 0.02) - 0.005", "--bounds", CUBE
    assert nearfield.report("mesh", *layers, "-o", "out.stl")["size"] == [128] * 3


def test_the_shared_dirty_meshes_come_out_watertight(nearfield, shared_data):
    for path in sorted((shared_data / "dirty-meshes").glob("*.obj")):
        nearfield("mesh", path, "-o", "out.ply", "--res", 24)
        read_solid(nearfield.folder / "out.ply")


@pytest.mark.parametrize("texels", ["f32", "u8"])
def test_a_baked_volume_gives_its_shape_back(nearfield, texels):
    nearfield("bake", KNOT, "-o", "knot.ktx2", "--res", 64, "--format", texels)
    nearfield("mesh", "knot.ktx2", "-o", "out.stl")
    solid, knot = read_solid(nearfield.folder / "out.stl"), trimesh.load(KNOT)
    assert solid.euler_number == knot.euler_number
    assert solid.volume == pytest.approx(knot.volume, rel=0.02)
