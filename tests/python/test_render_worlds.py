"""`nearfield render` of a world."""

import numpy as np
from asset_writers import Gltf
from cli_support import BOX_CORNERS, HIGH, KNOT, LOW
from PIL import Image

# Straight down on ground at y = 0, where a pixel is 0.1 across and x = 0 is the middle.
FROM_ABOVE = ["--eye", "0,100,0", "--look", "0,0,0", "--fov", 2 * np.degrees(np.arctan(0.064))]


def pack_post(nearfield):
    """A cube of side 2 whose top is at y = 4, above ground that is the same cube stretched."""
    scene = Gltf()
    cube = (BOX_CORNERS - LOW) / (HIGH - LOW) * 2 - 1
    scene.node(scene.primitive(cube), translation=[0, 3, 0])
    scene.node(mesh=0, scale=[10, 1, 10], translation=[0, -1, 0])
    nearfield("pack", scene.save(nearfield), "-o", "level.nfw")


def draw(nearfield, *options):
    nearfield("render", "level.nfw", "-o", "out.png", "--size", "128x128", *FROM_ABOVE, *options)
    return np.asarray(Image.open(nearfield.folder / "out.png")).astype(int)


def test_a_shadow_falls_where_the_geometry_says(nearfield):
    pack_post(nearfield)
    sun = ["--sun", "-1,1,0", "--occlusion", 0, "--samples", 1]
    lit = draw(nearfield, *sun, "--shadow-reach", 0).sum(axis=2)
    is_dark = draw(nearfield, *sun, "--sun-size", 0).sum(axis=2) < lit
    rows, columns = np.nonzero(is_dark[:, 76:])  # To the right of the cube itself.
    np.testing.assert_allclose([rows.min(), rows.max(), 76 + columns.max()], [54, 73, 113], atol=1)
    assert is_dark[55:73, 76:112].all()
    soft = draw(nearfield, *sun, "--sun-size", 8).sum(axis=2)
    assert len(np.unique(soft[64, 114:126])) > 5


def test_depths_are_those_of_the_instances(nearfield):
    pack_post(nearfield)
    nearfield("render", "level.nfw", "-o", "out.npy", "--size", "128x128", *FROM_ABOVE)
    depths = np.load(nearfield.folder / "out.npy")
    np.testing.assert_allclose([depths[64, 64], depths[64, 44]], [96, 100.02], atol=0.01)


def test_tiles_count_the_instances_towards_the_sun(nearfield):
    pack_post(nearfield)
    tiles = draw(nearfield, "--sun", "-1,1,0", "--style", "tiles")[..., 0].reshape(8, 16, 8, 16)
    assert (tiles == tiles[:, :1, :, :1]).all()
    assert tiles[4, 0, 6, 0] > tiles[4, 0, 0, 0] == tiles[0, 0, 6, 0] > 0


def test_the_global_field_shows_the_same_shapes(nearfield):
    pack_post(nearfield)
    picture = draw(nearfield, "--style", "global", "--samples", 1, "--sun", "1,1,0")
    row = picture[64].sum(axis=1)
    edges = np.flatnonzero(np.abs(row - np.median(row)) > 20)
    np.testing.assert_allclose([edges.min(), edges.max()], [53, 74], atol=2)


def test_threads_change_no_byte(nearfield):
    pack_post(nearfield)
    assert (draw(nearfield, "--threads", 1) == draw(nearfield, "--threads", 3)).all()


def test_other_fields_refuse_what_needs_a_world(nearfield):
    for options in (["--style", "tiles"], ["--style", "global"], ["--sun-size", 3]):
        assert "world" in nearfield.fails("render", KNOT, "-o", "out.png", *options, status=2)
