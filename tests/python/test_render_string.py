"""render --string, from fonts and from atlases."""

import json

import numpy as np
import pytest
from atlas_support import CJK, DEJAVU, Shaper, freetype_inside, make
from cli_support import snapshot
from PIL import Image
from scipy import ndimage

EM = 128
CANVAS = "--bounds", "-0.5,-0.5,1.5,1.5", "--size", 2 * EM


def draw(nearfield, source, text, *options):
    nearfield("render", source, "--string", text, "-o", "out.png", *options)
    return np.asarray(Image.open(nearfield.folder / "out.png"))


def source_for(nearfield, kind):
    if kind == "font":
        return DEJAVU
    make(nearfield, DEJAVU, "--size", 64, "--range", 8, "--page-size", 256, "--type", *kind.split())
    return "a.png" if kind == "sdf" else "a.json"


@pytest.mark.parametrize("kind", ["font", "msdf", "mtsdf --y-down", "sdf", "sdf --for unity"])
@pytest.mark.parametrize("width", [6, 30])
def test_an_outline_is_true_at_any_width(nearfield, kind, width):
    paint = "--fill", "red", "--outline", width, "--outline-color", "lime", "--background", "black"
    picture = draw(nearfield, source_for(nearfield, kind), "k", *CANVAS, *paint)
    wanted = freetype_inside(DEJAVU, "k", EM)
    distance = ndimage.distance_transform_edt(~wanted) - 0.5
    assert ((picture[..., 0] > 188) != wanted).sum() < 0.05 * wanted.sum()
    assert (picture[(distance > 1.5) & (distance < width - 1.5), 1] > 240).all()
    assert not picture[distance > width + 1.5].any()


@pytest.mark.parametrize("kind", ["font", "msdf"])
def test_letters_are_kerned_and_lines_follow(nearfield, kind):
    view = "--bounds", "-1,-2,3,1", "--size", 4 * EM, "--style", "mask"
    picture = draw(nearfield, source_for(nearfield, kind), "AVA\nT", *view) > 0
    wanted = np.zeros_like(picture)
    line_height = (1901 + 483) / 2048
    for character, x, y in [
        *zip("AVA", Shaper(DEJAVU).pens("AVA"), [0] * 3, strict=False),
        ("T", 0, line_height),
    ]:
        rows, columns = np.nonzero(freetype_inside(DEJAVU, character, EM))
        wanted[rows + round((y - 0.5) * EM), columns + round((x + 0.5) * EM)] = True
    assert (picture != wanted).sum() < 0.08 * wanted.sum()


def test_effects_suit_the_letters_and_stay_in_the_picture(nearfield):
    picture = draw(
        nearfield,
        DEJAVU,
        "A long line of text",
        "--outline",
        "--glow",
        "--shadow",
        "--background",
        "none",
    )
    assert 1.3 * EM < len(picture) < 2 * EM
    assert picture[..., 3].mean() > 40
    assert not picture[[0, -1], :, 3].any()


def test_fallbacks_and_missing_characters(nearfield):
    picture = draw(
        nearfield, DEJAVU, "骨", "--fallback", f"{CJK}?face=2", *CANVAS, "--style", "mask"
    )
    wanted = freetype_inside(CJK, "骨", EM, face=2)
    assert ((picture > 0) != wanted).sum() < 0.03 * wanted.sum()
    for source in (DEJAVU, source_for(nearfield, "msdf")):
        assert (
            "missing from INPUT: U+9AA8"
            in nearfield("render", source, "--string", "a骨", "-o", "out.png").stderr
        )


def test_any_page_stands_for_its_atlas(nearfield):
    source_for(nearfield, "msdf")
    text = "Quick @ zebras, 123"
    assert (draw(nearfield, "a.page1.png", text) == draw(nearfield, "a.json", text)).all()


def test_an_atlas_without_page_names(nearfield, tmp_path):
    layout = make(nearfield, DEJAVU).document
    ours = draw(nearfield, "a.json", "Text")
    del layout["atlas"]["pages"]
    (tmp_path / "a.json").write_text(json.dumps(layout, indent=2), encoding="utf-8-sig")
    assert (draw(nearfield, "a.json", "Text") == ours).all()
    layout["atlas"]["type"] = "other"
    (tmp_path / "a.json").write_text(json.dumps(layout))
    assert '"type"' in nearfield.fails("render", "a.json", "--string", "Text", "-o", "b.png")


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        (["font.ttf", "-o", "b.png"], 2, "--string TEXT"),
        (["font.ttf", "--string", " ", "-o", "b.png"], 1, "nothing to draw"),
        (["a.json", "--string", "A", "-o", "a.png"], 2, "would replace part of the input"),
        (["a.json", "--string", "A", "--axis", "wght=700", "-o", "b.png"], 2, "give the font"),
        (["other.json", "--string", "A", "-o", "b.png"], 1, "not the layout of an atlas"),
        (["lone.png", "--string", "A", "-o", "b.png"], 1, "lone.json: no such file"),
        (["resized.png", "--string", "A", "-o", "b.png"], 1, "not the 8-bit page of"),
    ],
)
def test_refusals(nearfield, tmp_path, line, status, cause):
    (tmp_path / "font.ttf").symlink_to(DEJAVU)
    make(nearfield, DEJAVU, "--chars", "A")
    (tmp_path / "other.json").write_text("[1]")
    (tmp_path / "resized.json").symlink_to("a.json")
    for name in ("lone.png", "resized.png"):
        Image.new("RGB", (8, 8)).save(tmp_path / name)
    before = snapshot(tmp_path)
    assert cause in nearfield.fails("render", *line, status=status)
    assert snapshot(tmp_path) == before
