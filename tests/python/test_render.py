"""nearfield render: styles and effects, against areas and colours that are worked out here."""

import json
import re
import shlex

import numpy as np
import pytest
from cli_support import KNOT, ROOT, snapshot
from PIL import Image
from render_support import disc, linear, pixels_of, render, write_field

WHITE_ON_BLACK = ["--fill", "white", "--background", "black"]


def shape(x, y):
    """Off centre, so that a mirrored picture shows."""
    return disc(x, y, 26, 36, 12)


@pytest.fixture
def field(tmp_path):
    return write_field(tmp_path / "disc.npy", shape)


def true_coverage(distance, box, size):
    """The share of each pixel where `distance` is negative, from 8 x 8 points in it."""
    inside = distance(*pixels_of(box, (8 * size[0], 8 * size[1]))) < 0
    return inside.reshape(size[1], 8, size[0], 8).mean(axis=(1, 3))


@pytest.mark.parametrize("isa", ["", "baseline"])
@pytest.mark.parametrize("size", [(64, 64), (257, 257)])
def test_edges_hold_their_coverage_in_linear_light(nearfield, field, size, isa):
    options = ["--size", "{}x{}".format(*size), *WHITE_ON_BLACK]
    picture = render(nearfield, field, *options, env={"NEARFIELD_ISA": isa} if isa else {})
    wanted = true_coverage(shape, (0, 0, 64, 64), size)
    errors = np.abs(linear(picture[..., 0]) - wanted)
    assert errors.max() < 0.12
    assert errors[(wanted > 0) & (wanted < 1)].mean() < 0.05


@pytest.mark.parametrize("slope", [0.001, 1, 1000])
@pytest.mark.parametrize("side", [64, 0.01])
def test_an_edge_is_one_pixel_wide_at_any_zoom_and_slope(nearfield, tmp_path, slope, side):
    def half_plane(x, y):
        return slope * (0.8 * (x - 32) - 0.6 * (y - 32))

    box = (32 - side / 2.1, 32 - side / 2.1, 32 + side / 2.1, 32 + side / 2.1)
    field = write_field(tmp_path / "half.npy", half_plane)
    options = ["--size", 150, "--bounds", ",".join(map(str, box)), *WHITE_ON_BLACK]
    picture = linear(render(nearfield, field, *options)[..., 0])
    np.testing.assert_allclose(picture, true_coverage(half_plane, box, (150, 150)), atol=0.08)


def test_the_mask_is_the_sign_at_each_pixel(nearfield, field):
    report = nearfield.report(
        "render", field, "-o", "m.png", "--style", "mask", "--size", "510x255"
    )
    assert report["bounds"] == {"min": [-32, 0], "max": [96, 64]}
    picture = Image.open(nearfield.folder / "m.png")
    assert picture.mode == "L"
    distances = shape(*pixels_of((-32, 0, 96, 64), (510, 255)))
    clear = np.abs(distances) > 0.03
    assert set(np.unique(picture)) == {0, 255}
    np.testing.assert_array_equal(np.array(picture)[clear] == 255, distances[clear] < 0)


def test_debug_colours(nearfield, field):
    picture = render(nearfield, field, "--style", "debug", "--size", 256)
    pixels = 4 * shape(*pixels_of((0, 0, 64, 64), (256, 256)))
    strongest = picture.argmax(axis=-1)
    assert (strongest[np.abs(pixels) < 0.5] == 0).all()
    assert (strongest[pixels < -2.5] == 1).all()
    assert (strongest[pixels > 2.5] == 2).all()
    # Bands are 2 units apart: 8 pixels.
    blue = picture[..., 2]
    assert blue[np.abs(pixels - 24) < 1].min() > blue[np.abs(pixels - 28) < 1].max() + 40


def test_every_byte_of_a_colour_survives(nearfield, field):
    for first in range(0, 256, 6):
        bytes_ = [(first + i) % 256 for i in range(6)]
        fill, ground = bytes(bytes_[:3]).hex(), "#" + bytes(bytes_[3:]).hex()
        picture = render(nearfield, field, "--size", 16, "--fill", fill, "--background", ground)
        assert [*picture[7, 6], *picture[0, 0]] == bytes_


def test_an_outline_has_its_width_and_no_seam(nearfield, field):
    options = ["--fill", "f00", "--outline", 10, "--outline-color", "lime", "--background", "blue"]
    light = linear(render(nearfield, field, "--size", 256, *options))
    assert light[..., 0].sum() == pytest.approx(np.pi * 48**2, rel=0.005)
    assert light[..., 1].sum() == pytest.approx(np.pi * (58**2 - 48**2), rel=0.005)
    assert (light[..., 2][shape(*pixels_of((0, 0, 64, 64), (256, 256))) < 2] == 0).all()


def test_a_glow_fades_over_its_reach(nearfield, field):
    options = ["--glow=40", "--glow-color", "ff8000", "--fill", "none", "--background", "none"]
    picture = render(nearfield, field, "--size", 256, *options)
    pixels = 4 * shape(*pixels_of((0, 0, 64, 64), (256, 256)))
    wanted = 255 * np.clip(1 - np.abs(pixels) / 40, 0, 1) ** 4
    np.testing.assert_allclose(picture[..., 3], wanted, atol=2.5)
    assert (picture[picture[..., 3] > 0][:, :3] == [255, 128, 0]).all()


def test_a_shadow_falls_where_it_is_sent(nearfield, field):
    options = [
        "--shadow",
        8,
        "--shadow-offset",
        "110,70",
        "--shadow-color",
        "blue",
        "--fill",
        "red",
    ]
    picture = render(nearfield, field, "--size", 320, "--background", "black", *options)
    shadow = linear(picture[..., 2])
    rows, columns = np.indices(shadow.shape) + 0.5
    assert shadow.sum() == pytest.approx(np.pi * 60**2, rel=0.01)
    assert np.average(columns, weights=shadow) == pytest.approx(26 * 5 + 110, abs=0.1)
    assert np.average(rows, weights=shadow) == pytest.approx((64 - 36) * 5 + 70, abs=0.1)


@pytest.mark.parametrize("effects", [["--glow"], ["--outline", 90, "--glow", 200, "--shadow", 99]])
def test_effects_stay_within_what_a_texture_holds(nearfield, field, effects):
    nearfield("bake", field, "-o", "texture.png", "--range", 4)
    run = nearfield("render", "texture.png", "-o", "out.png", "--background", "none", *effects)
    alpha = np.array(Image.open(nearfield.folder / "out.png"))[..., 3]
    distances = shape(*pixels_of((0, 0, 64, 64), (512, 512)))
    assert (alpha[(distances > 0.2) & (distances < 0.5)] > 0).all()
    assert (alpha[distances > 12] == 0).all()
    assert ("--range" in run.stderr) == (len(effects) > 1)


def test_another_tools_texture_gets_no_haze(nearfield, field, tmp_path):
    nearfield("bake", field, "-o", "texture.png")
    (tmp_path / "texture.png.json").unlink()
    options = ["--as-distance", "--glow", "--background", "none"]
    alpha = render(nearfield, "texture.png", *options)[..., 3]
    distances = shape(*pixels_of((0, 0, 64, 64), (512, 512)))
    assert alpha[distances < 2].all()
    assert not alpha[distances > 4].any()


def test_a_texture_ends_at_its_box(nearfield, tmp_path):
    field = write_field(tmp_path / "wide.npy", lambda x, y: disc(x, y, 32, 32, 40))
    options = ["--bounds", "-32,-32,96,96", "--size", 128, "--style", "mask"]
    inside = render(nearfield, field, *options) > 0
    assert inside[64].sum() == inside[:, 64].sum() == 64


@pytest.mark.parametrize("kind", ["msdf", "mtsdf"])
def test_a_small_texture_keeps_its_corners_and_so_does_its_outline(nearfield, tmp_path, kind):
    (tmp_path / "box.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path d="M4 3h8v7H4z"/></svg>'
    )
    nearfield("bake", "box.svg", "-o", "box.png", "--res", 16, "--padding", 0, "--type", kind)
    options = ["--size", 160, "--fill", "red", "--outline", 10, "--outline-color", "lime"]
    light = linear(render(nearfield, "box.png", *options, "--background", "black"))
    wanted = np.zeros((160, 160, 3))
    wanted[20:110, 30:130] = [0, 1, 0]
    wanted[30:100, 40:120] = [1, 0, 0]
    np.testing.assert_allclose(light, wanted, atol=0.35)


def test_the_manuals_commands_run(nearfield, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    manual = (ROOT / "docs" / "render.md").read_text()
    lines = re.findall(r"^\$ nearfield (.*)", manual, re.MULTILINE)
    assert lines
    for line in lines:
        nearfield(*shlex.split(line), "--size", 48)


def test_bytes_do_not_depend_on_threads(nearfield, field, tmp_path):
    for threads in (1, 5):
        options = ["--size", 700, "--outline", "--glow", "--shadow", "--threads", threads]
        nearfield("render", field, "-o", f"{threads}.png", *options)
    assert (tmp_path / "1.png").read_bytes() == (tmp_path / "5.png").read_bytes()


def test_a_picture_over_a_bake_takes_only_our_sidecar_with_it(nearfield, field, tmp_path):
    nearfield("bake", field, "-o", "baked.png")
    (tmp_path / "other.png.json").write_text(json.dumps({"notes": "mine"}))
    for name in ("baked.png", "other.png"):
        nearfield("render", field, "-o", name)
    assert not (tmp_path / "baked.png.json").exists()
    assert (tmp_path / "other.png.json").exists()


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["-o", "a.bmp"], 2, ".png, .apng or .gif"),
        (["-o", "none/a.png"], 1, "folder"),
        (["-o", "a.png", "--size", "20000x10"], 2, "16384"),
        (["-o", "a.png", "--fill", "reddish"], 2, "RRGGBB"),
        (["-o", "a.png", "--outline", "-1"], 2, "pixels"),
        (["-o", "a.png", "--outline", "red"], 2, "pixels"),
        (["-o", "a.png", "--bounds", "0,0,0,1,1,1"], 2, "MINX,MINY,MAXX,MAXY"),
        (["-o", "a.png", "--style", "mask", "--glow"], 2, "shaded"),
        (["-o", "a.gif", "--fps", 60], 2, ".apng"),
        (["-o", "a.gif", "--bounce"], 2, "--morph"),
        (["-o", "a.gif", "--morph", "missing.png"], 1, "missing.png"),
        (["-o", "a.gif", "--morph", KNOT], 1, "knot.obj: this is a 3D shape"),
        (["-o", "f%d.png", "--morph", "f2.png", "--frames", 3], 2, "would replace"),
    ],
)
def test_refusals_change_nothing(nearfield, field, tmp_path, options, status, words):
    (tmp_path / "f2.png").write_bytes(b"old")
    (tmp_path / "a.gif").write_bytes(b"old")
    before = snapshot(tmp_path)
    assert words in nearfield.fails("render", field, *options, status=status)
    assert snapshot(tmp_path) == before


def test_an_empty_image_is_named_as_such(nearfield, tmp_path):
    Image.new("L", (9, 7)).save(tmp_path / "empty.png")
    assert "is empty" in nearfield("render", "empty.png", "-o", "out.png").stderr
