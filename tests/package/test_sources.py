"""Each source gives the distances that a formula on paper or SciPy does, from any kind of array."""

import pickle

import numpy as np
import pytest
from package_support import CUBE_FACES, CUBE_VERTICES, DEJAVU, EXAMPLES, KNOT, POINTS, box_distance
from scipy import ndimage

import nearfield as nf
from nearfield import graph as g

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


def misaligned(array):
    result = np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)
    result[...] = array
    return result


FORMS = [
    np.ndarray.tolist,
    np.asfortranarray,
    misaligned,
    lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    lambda array: array[::-1].copy()[::-1],
    *(lambda array, t=t: array.astype(t) for t in ("i1", ">i4", "f2", "f4", ">f8", np.longdouble)),
]


@pytest.mark.parametrize("form", FORMS)
def test_any_type_and_stride(form):
    points = np.rint(POINTS * 3)
    distances = nf.Mesh(form(CUBE_VERTICES), form(CUBE_FACES)).sample(form(points))
    np.testing.assert_allclose(distances, box_distance(points), atol=1e-5)


def test_shapes_of_points(ball):
    assert ball.sample((0, 0, 3)).shape == ()
    assert ball.sample([]).shape == (0,)
    distances, gradients = ball.sample_gradient(POINTS.reshape(10, 20, 3))
    assert distances.shape == (10, 20)
    np.testing.assert_allclose(
        gradients * (distances[..., None] + 1), POINTS.reshape(10, 20, 3), atol=1e-5
    )
    for bad, error in [
        (POINTS[:, :2], nf.ArgumentError),
        (POINTS * 1j, TypeError),
        ([[0, 0, np.nan]], nf.Error),
    ]:
        with pytest.raises(error):
            ball.sample(bad)


@pytest.mark.parametrize(
    "faces",
    [CUBE_FACES - 1, CUBE_FACES + 1, CUBE_FACES + 0.5, CUBE_FACES + (1 << 32), [[0, 1, 2, 3]]],
)
def test_bad_faces_are_refused(faces):
    with pytest.raises(nf.Error):
        nf.Mesh(CUBE_VERTICES, faces)


def test_a_mesh_is_mended_and_measured():
    mesh = nf.Mesh(CUBE_VERTICES[CUBE_FACES[2:]])
    assert (mesh.repairs.openings, mesh.info.area, mesh.thin_share(res=32)) == (1, 20, 0)
    np.testing.assert_allclose(mesh.sample(POINTS), box_distance(POINTS), atol=1e-5)
    assert nf.Mesh(CUBE_VERTICES, CUBE_FACES, sign="none").sample((0, 0, 0)) == 1


def test_an_asset_is_what_load_gives(knot):
    asset = nf.Asset(KNOT)
    assert np.array_equal(asset.field().sample(POINTS), knot.sample(POINTS))
    np.testing.assert_allclose(asset.bounds(), knot.bounds, atol=1e-6)
    assert nf.Asset(KNOT, exclude="no such*").info.unmatched == ("no such*",)


def test_a_cutout_keeps_what_alpha_shows():
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    material = {"alpha": np.tile(np.arange(16) < 4, (8, 1)), "wrap": ("clamp", "clamp")}
    left = nf.cut_out(corners, [(0, 1, 2), (0, 2, 3)], [material], uvs=corners[:, :2])
    mesh = nf.Mesh(left.vertices, left.faces, left.sheets)
    assert mesh.info.area == pytest.approx(0.25, abs=0.01)
    assert mesh.bounds[1, 0] == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize("shape", [(30, 41), (9, 14, 11)])
def test_distance_transform_is_scipys(shape):
    mask, spacing = np.random.default_rng(2).random(shape) < 0.2, (1, 2, 3)[: len(shape)]
    exact = [ndimage.distance_transform_edt(side, spacing[::-1]) for side in (~mask, mask)]
    for form in (mask, np.asfortranarray(mask * 256), mask * 0.25):
        np.testing.assert_allclose(
            nf.distance_transform(form, spacing=spacing), exact[0] - exact[1], atol=1e-5
        )


def test_masks_of_any_scale_are_one_shape():
    mask = np.hypot(*np.mgrid[-8:16, -12:20]) < 6
    expected = nf.distance_transform(mask) + np.where(mask, 0.5, -0.5)
    colour = np.dstack([mask] * 3)
    for pixels in (
        mask,
        mask.astype("u1"),
        mask * 7,
        mask * 255,
        mask * 1.0,
        colour * 1.0,
        colour * 255,
    ):
        np.testing.assert_allclose(nf.Image(pixels).bake(), expected, atol=1e-4)
    assert nf.Image(mask, invert=True).info.inside == (~mask).sum()
    assert nf.Image(np.dstack([mask] * 3), volume=True).dimension == 3
    with pytest.raises(nf.InputError, match="give a threshold"):
        nf.Image(expected)


def test_outlines():
    flat = POINTS[:, :2]
    np.testing.assert_allclose(nf.Outline(SQUARE).sample(flat), box_distance(flat), atol=1e-5)
    hole = nf.Part.polygon(SQUARE, transform=(0.5, 0, 0, 0.5, 0, 0), combine="subtract")
    assert nf.Outline(SQUARE, hole).info.area == pytest.approx(3)
    dashed = nf.Part("ML", [(0, 0), (4, 0)], stroke={"width": 1, "dashes": [1, 1]})
    assert nf.Outline(dashed).info.area == pytest.approx(2)
    small = nf.Outline(np.array(SQUARE) / 2)
    assert nf.Morph(nf.Outline(SQUARE), small, in_place=True, res=64).at(1).sample(
        (0, 0)
    ) == pytest.approx(-0.5, abs=0.05)


def test_operators_mean_what_numpys_do():
    def formula(p, x, y, z, m):
        return m.sin(x) * 2 - abs(y) ** 1.5 / (3 + z * z) + 1 % (2.5 + x) + (p @ np.ones(3)) - (-z)

    p = g.point()
    field = nf.Formula(formula(p, p.x, p[1], p[-1], g), bounds=[[-2] * 3, [2] * 3])
    np.testing.assert_allclose(field.sample(POINTS), formula(POINTS, *POINTS.T, np), atol=1e-4)


def test_shapes_and_conditions_combine():
    p, (x, y, _) = g.point(), POINTS.T
    cube, ball = g.sd_box(p, (1, 1, 1)), g.length(p - np.ones(3)) - g.parameter("r", 1)
    field = nf.Formula(g.select((p.x > 0) | ~(p.y > 0), cube & ~ball, cube | ball))
    field.set(r=0.5)
    a, b = box_distance(POINTS), np.linalg.norm(POINTS - 1, axis=1) - 0.5
    expected = np.where((x > 0) | (y <= 0), np.maximum(a, -b), np.minimum(a, b))
    np.testing.assert_allclose(field.sample(POINTS), expected, atol=1e-5)
    polygon = nf.Formula(g.sd_polygon(g.point(2), SQUARE))
    np.testing.assert_allclose(
        polygon.sample(POINTS[:, :2]), box_distance(POINTS[:, :2]), atol=1e-5
    )
    painted = nf.Formula(g.vec((1, 0.5), 0, cube))
    assert painted.sample_attribute((0, 0, 0)).tolist() == [1, 0.5, 0]
    for mistake in (lambda: max(cube, ball), lambda: cube | (p.x > 0), lambda: g.sin(1, 2)):
        with pytest.raises(TypeError):
            mistake()
    with pytest.raises(nf.Error, match=r"width|wide"):
        nf.Formula(g.length(p + p.xy))


def test_a_long_loop_of_operators_compiles_and_pickles():
    p = g.point(2)
    shape = g.length(p)
    for step in range(1, 1500):
        shape |= g.length(p - (step, 0))
    field = pickle.loads(pickle.dumps(nf.Formula(shape, bounds=(0, 0, 1, 1))))
    assert field.sample((1400, 3)) == 3


def test_a_formula_takes_a_copy_of_a_field(ball):
    cube, p = nf.Mesh(CUBE_VERTICES, CUBE_FACES), g.point()
    both = nf.Formula(g.field(cube, p) | g.field(ball, p - 9) | g.field(cube.slice("z"), p.xy + 20))
    ball.set(r=2)
    del cube
    assert both.sample([(0, 0, 0), (9, 9, 9), (-20, -20, 0)]).tolist() == [-1, -1, -1]


def test_every_field_pickles_and_shows_itself(knot, ball):
    ball.set(r=2)
    ball.find_bounds()
    ball.set(r=1.5)
    ball.set_space({"unit": 0.01})
    moving = nf.Formula("length(p) - 1.0 - iTime", time=2)
    moving.time = 0.5
    world = nf.World()
    world.add(world.add_volume(ball, res=16), (1, 0, 0))
    fields = [
        *(
            knot,
            ball,
            moving,
            world,
            knot.slice("y"),
            ball.bake(res=8, format="u8"),
            ball.bake_bricks(res=16),
        ),
        *(
            nf.load(EXAMPLES / "paw.svg"),
            nf.Outline(SQUARE),
            nf.Image(np.eye(9)),
            nf.Asset(KNOT).field(),
        ),
        *(nf.Font(DEJAVU.read_bytes()).field("g"), nf.load_string(DEJAVU, "Hi")),
    ]
    for field in fields:
        twin, points = pickle.loads(pickle.dumps(field)), POINTS[:, : field.dimension]
        assert (type(twin), twin.space, repr(twin)) == (type(field), field.space, repr(field))
        assert np.array_equal(twin.sample(points), field.sample(points))
    for field in (ball, fields[-1], g.sd_heart(g.point(2))):
        assert field._repr_png_().startswith(b"\x89PNG")


def test_a_field_whose_file_changed_is_not_pickled(tmp_path):
    (tmp_path / "size.glsl").write_text("#define SIZE 1.0")
    field = nf.Formula('#include "size.glsl"\nfloat scene(vec3 p) { return length(p) - SIZE; }')
    (tmp_path / "size.glsl").write_text("#define SIZE 20.0")
    with pytest.raises(nf.FileError, match="has changed"):
        pickle.dumps(field)
