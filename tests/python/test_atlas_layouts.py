"""BMFont, Unity, and msdf-atlas-gen's command line."""

import json
import re
import shlex
from xml.etree import ElementTree

import numpy as np
import pytest
from atlas_support import ASCII, DEJAVU, Atlas, Shaper, box_font, make
from cli_support import snapshot

CHAR_FIELDS = ["id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"]


def read_text(folder):
    lines = [shlex.split(line) for line in (folder / "a.fnt").read_text().splitlines()]
    return [(name, dict(field.split("=") for field in fields)) for name, *fields in lines]


def read_xml(folder):
    return [(each.tag, each.attrib) for each in ElementTree.parse(folder / "a.xml").iter()]


def read_json(folder):
    font = json.loads((folder / "a.fnt.json").read_text())
    return [
        *((name, font[name]) for name in ("info", "common", "distanceField")),
        *(("page", {"file": name}) for name in font["pages"]),
        *((name, each) for name in ("char", "kerning") for each in font[f"{name}s"]),
    ]


READERS = {"text": read_text, "xml": read_xml, "json": read_json}


@pytest.mark.parametrize("form", READERS)
def test_bmfont_agrees_with_the_json(nearfield, tmp_path, form):
    atlas = make(
        nearfield, DEJAVU, "--chars", "AVg 😀", "--size", 64, "--page-size", 90, "--bmfont", form
    )
    records = READERS[form](tmp_path)
    single, number = dict(records), float if form == "json" else int
    stored = (lambda value: value) if form == "json" else round
    assert [each["file"] for name, each in records if name == "page"] == atlas.header["pages"]
    assert int(single["common"]["pages"]) == len(atlas.paths) > 1
    assert (
        single["distanceField"]["fieldType"],
        int(single["distanceField"]["distanceRange"]),
    ) == ("msdf", 4)
    chars = [each for name, each in records if name == "char"]
    assert [int(char["id"]) for char in chars] == list(atlas.glyphs)
    assert form == "text" or chars[-1]["char"] == "😀"
    for char in chars[1:]:
        code, x, y, width, height, left, down, advance, page, _ = (
            number(char[key]) for key in CHAR_FIELDS
        )
        glyph, top = atlas.glyphs[code], int(single["common"]["base"]) - down
        assert (advance, page) == (stored(glyph["advance"] * 64), glyph["page"])
        inset = np.array([0.5, 0.5, -0.5, -0.5])
        assert atlas.bounds(glyph, "planeBounds") * 64 - inset == pytest.approx(
            [left, top - height, left + width, top]
        )
        assert list(atlas.bounds(glyph, "atlasBounds") - inset) == [
            x,
            90 - y - height,
            x + width,
            90 - y,
        ]
    pairs = {
        (int(each["first"]), int(each["second"])): number(each["amount"])
        for name, each in records
        if name == "kerning"
    }
    assert pairs[65, 86] == pytest.approx(stored(atlas.kerning[65, 86] * 64))
    atlas.assert_draws("g", DEJAVU)


def test_bmfont_text_has_the_order_that_libgdx_needs(nearfield, tmp_path):
    atlas = make(nearfield, DEJAVU, "--chars", "AV", "--for", "libgdx")
    records = read_text(tmp_path)
    assert re.fullmatch(
        "info common page distanceField chars (char )+kernings( kerning)+",
        " ".join(name for name, _ in records),
    )
    fields = dict(records)
    assert list(fields["char"]) == CHAR_FIELDS
    assert list(fields["common"])[:5] == ["lineHeight", "base", "scaleW", "scaleH", "pages"]
    assert (fields["info"]["padding"], fields["info"]["unicode"]) == ("2,2,2,2", "1")
    assert (atlas.page(0)[..., 3] == 255).all()


@pytest.mark.parametrize(
    ("consumer", "channels"), [("godot", 4), ("three", 4), ("unity", 4), ("pixi", 1)]
)
def test_an_sdf_is_in_the_channel_that_is_read(nearfield, consumer, channels):
    atlas = make(nearfield, DEJAVU, "--chars", "g", "--type", "sdf", "--for", consumer)
    page = atlas.page(0)
    assert page.shape[2] == channels
    assert (page == page[..., -1:]).all()
    atlas.assert_draws("g", DEJAVU)


def test_names_stay_text(nearfield, tmp_path):
    family = 'A "B" <C> & \\D\nchar id=1'
    box_font(family=family).save(tmp_path / "box.ttf")
    for form, wanted in [("json", family), ("xml", family.replace("\n", "?"))]:
        make(nearfield, "box.ttf", "--chars", "A", "--bmfont", form)
        assert dict(READERS[form](tmp_path))["info"]["face"] == wanted
    make(nearfield, "box.ttf", "--chars", "A", "--bmfont", "text")
    assert (tmp_path / "a.fnt").read_text().splitlines()[1].startswith("common ")


def test_unity_scripts_can_share_a_project(nearfield, tmp_path):
    classes = set()
    for characters in ("AV", "AW"):
        atlas = make(nearfield, DEJAVU, "--chars", characters, "--for", "unity", name='my "font"')
        script = (tmp_path / 'my "font".editor.cs').read_text()
        classes |= set(re.findall(r"static class (NearfieldFont_my__font__\w+)\n", script))
    assert len(classes) == 2
    assert "not been run in the engine" in script
    assert (atlas.header["type"], atlas.header["distanceRange"]) == ("sdf", 8)
    # Each member that the script reads from the layout is there.
    glyph = atlas.glyphs[65]
    written = {
        "Layout": atlas.document,
        "Sheet": atlas.header,
        "Metrics": atlas.metrics,
        "Tile": glyph,
        "Box": glyph["planeBounds"],
        "Pair": atlas.document["kerning"][0],
    }
    for name, members in re.findall(r"\[Serializable\] class (\w+) \{(.*)\}", script):
        assert set(re.findall(r"(\w+)[,;]", members)) <= set(written.pop(name))
    assert not written


def generate(nearfield, line):
    nearfield("-font", DEJAVU, *shlex.split(line), "-imageout", "x.png", "-json", "y.json")
    return Atlas(nearfield.folder / "y.json", nearfield.folder / "x.png")


def test_the_generators_defaults(nearfield):
    atlas = generate(nearfield, "")
    header = atlas.header
    assert (header["type"], header["distanceRange"], atlas.text) == ("msdf", 2, ASCII)
    assert header["width"] == header["height"]
    assert header["width"] % 4 == 0
    assert 32 <= header["size"] < 34
    assert atlas.pens("AVA") == pytest.approx(Shaper(DEJAVU).pens("AVA"))
    atlas.assert_draws("g", DEJAVU)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (
            "-size 40 -pxrange 6 -potr -type mtsdf",
            {"size": 40, "distanceRange": 6, "width": 512, "height": 256},
        ),
        (
            "-size 40 -emrange 0.125 -pots -yorigin top",
            {"distanceRange": 5, "height": 512, "yOrigin": "top"},
        ),
        (
            "--size 40 -dimensions 300 400 -seed 1 -overlap -angle 3 -pxalign on",
            {"width": 300, "height": 400},
        ),
        ("-size 40 -square -pxpadding 2 -outerempadding 0.1 -type hardmask", {"type": "hardmask"}),
    ],
)
def test_the_generators_flags(nearfield, line, wanted):
    atlas = generate(nearfield, line)
    assert {key: atlas.header[key] for key in wanted} == wanted
    atlas.assert_draws("g", DEJAVU, most_wrong=0.25 if "hardmask" in line else 0.06)


def test_the_size_grows_to_fill_fixed_dimensions(nearfield):
    atlas = generate(nearfield, "-dimensions 512 256 -emrange 0.1")
    assert atlas.header["distanceRange"] == pytest.approx(0.1 * atlas.header["size"])
    assert sum(atlas.tile(code)[..., 0].size for code in range(33, 127)) > 0.85 * 512 * 256
    atlas.assert_draws("A", DEJAVU)


def test_variants_glyph_numbers_and_csv(nearfield, tmp_path):
    generate(
        nearfield,
        "-chars \"'A'\" -fontname big -fontscale 2 -and -fontscale 1 -glyphs '36 57' "
        "-size 32 -csv z.csv",
    )
    big, small = (Atlas(tmp_path / "y.json", variant=i) for i in range(2))
    assert [each.get("name") for each in big.document["variants"]] == ["big", None]
    assert (big.metrics["emSize"], big.glyphs[65]["advance"]) == (
        2,
        2 * small.glyphs[36]["advance"],
    )
    assert small.kerning[36, 57] < 0
    rows, glyph = np.loadtxt(tmp_path / "z.csv", delimiter=","), small.glyphs[57]
    assert list(rows[2]) == [
        1,
        57,
        glyph["advance"],
        *small.bounds(glyph, "planeBounds"),
        *small.bounds(glyph, "atlasBounds"),
    ]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("-size 32 -uniformgrid", {}),
        ("-uniformgrid -pots -uniformorigin off", {}),
        ("-uniformcols 16 -uniformcell 40 48", {"columns": 16, "cellWidth": 40, "cellHeight": 48}),
        ("-uniformcols 10 -dimensions 400 500 -uniformorigin on", {"cellWidth": 40, "rows": 10}),
        ("-size 32 -uniformcellconstraint pots -yorigin top", {"cellWidth": 64, "cellHeight": 64}),
        ("-size 32 -uniformorigin on -outerpxpadding 1", {}),
    ],
)
def test_a_uniform_grid(nearfield, line, wanted):
    atlas = generate(nearfield, line)
    grid, height = atlas.header["grid"], atlas.header["height"]
    cell = np.array([grid["cellWidth"], grid["cellHeight"]])
    assert wanted.items() <= grid.items()
    assert ("originX" in grid, "originY" in grid) == ("origin on" in line, "off" not in line)
    assert grid["rows"] == -(-94 // grid["columns"])
    if "-pots" not in line and "-dimensions" not in line:
        assert [atlas.header["width"], height] == list(cell * [grid["columns"], grid["rows"]])
    for place, code in enumerate(range(0x21, 0x7F)):
        glyph = atlas.glyphs[code]
        left, bottom, right, top = atlas.bounds(glyph, "atlasBounds")
        assert [left - 0.5, height - top - 0.5] == list(cell * divmod(place, grid["columns"])[::-1])
        assert [right - left, top - bottom] == list(cell - 1 - 2 * ("padding" in line))
        plane = glyph["planeBounds"]
        assert grid.get("originX", -plane["left"]) == -plane["left"]
        if "originY" in grid:
            assert grid["originY"] == -min(plane["top"], plane["bottom"])
    for character in "W@g":
        atlas.assert_draws(character, DEJAVU)


def test_only_what_is_asked_for_is_written(nearfield, tmp_path):
    page = generate(nearfield, "-size 20").page(0)
    nearfield("atlas", "-font", DEJAVU, "-size", 20, "-format", "bin", "-imageout", "x.bin")
    nearfield("-varfont", DEJAVU, "-size", 20, "-nokerning", "-json", "z.json")
    files = snapshot(tmp_path)
    assert sorted(files) == ["x.bin", "x.png", "y.json", "z.json"]
    assert files["x.bin"] == page[::-1].tobytes()
    assert list(json.loads(files["z.json"])) == ["atlas", "metrics", "glyphs"]


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("-arfont x.arfont", 2, "'-arfont' is not among"),
        ("-size 32 -uniformcell 16 16", 1, "need cells of"),
        ("-size 32 -uniformcols 600", 1, "do not fit on 1 page"),
        ("-format tiff", 2, "png"),
        ("-chars abc", 1, "-chars: line 1, column 1"),
        ("-size 32 -dimensions 64 64", 1, "do not fit on 1 page of 64 x 64"),
        ("-size", 2, "-size needs a value"),
    ],
)
def test_the_generators_refusals(nearfield, tmp_path, line, status, cause):
    assert cause in nearfield.fails(
        "-font", DEJAVU, "-imageout", "x.png", *line.split(), status=status
    )
    assert not snapshot(tmp_path)
