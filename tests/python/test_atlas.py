"""nearfield atlas: its glyphs, pages, kerning and files."""

import itertools
import json
import resource

import numpy as np
import pytest
from atlas_support import ASCII, CJK, DEJAVU, Shaper, box_font, make
from cli_support import ROOT, snapshot
from fontTools.ttLib import newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from PIL import Image

SENTENCE = 'AVATAR Today: "To Wave, Y. Fly" (P.J.\'s 7.4% offer)'


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("msdf", "RGB"), ("mtsdf", "RGBA"), ("sdf", "L"), ("psdf", "L"), ("softmask", "L")],
)
def test_glyphs_stand_where_freetype_draws_them(nearfield, kind, mode):
    atlas = make(nearfield, DEJAVU, "--type", kind, "--size", 48)
    assert (atlas.text, atlas.header["type"], atlas.header["size"]) == (ASCII, kind, 48)
    assert "planeBounds" not in atlas.glyphs[0x20]
    with Image.open(atlas.paths[0]) as page:
        assert (page.mode, page.size) == (mode, (atlas.header["width"], atlas.header["height"]))
        assert not page.info, "a colour space would let readers change the texels"
    for character in "Ag":
        atlas.assert_draws(character, DEJAVU)


def test_the_range_is_in_texels(nearfield, tmp_path):
    box_font().save(tmp_path / "box.ttf")
    atlas = make(nearfield, "box.ttf", "--chars", "A", "--type", "sdf", "--size", 50, "--range", 10)
    tile, left = atlas.tile(65)[..., 0], atlas.glyphs[65]["planeBounds"]["left"] * 50
    inside = left + np.arange(11) - 5
    assert tile[len(tile) // 2, :11] == pytest.approx(
        255 * np.clip(0.5 + inside / 10, 0, 1), abs=0.6
    )


@pytest.mark.parametrize(
    ("font", "codes", "side"), [(CJK, "4E00-52FF", 512), (DEJAVU, "20-7FF,2190-22FF", 400)]
)
def test_full_pages_are_nine_tenths_full_and_no_tiles_overlap(nearfield, font, codes, side):
    atlas = make(
        nearfield, font, "--unicodes", codes, "--page-size", side, "--type", "sdf", "--no-kerning"
    )
    assert len(atlas.paths) > 2
    cover = np.zeros((len(atlas.paths), side, side), int)
    for glyph in atlas.glyphs.values():
        if "atlasBounds" in glyph:
            box = atlas.bounds(glyph, "atlasBounds")
            assert 0 < box.min() < box.max() < side
            left, bottom, right, top = box.astype(int)
            cover[glyph["page"], bottom : top + 1, left : right + 1] += 1
    assert cover.max() == 1
    assert cover.mean(axis=(1, 2))[:-1].min() >= 0.9
    last = next(code for code, glyph in atlas.glyphs.items() if glyph["page"] == 2 and code > 0x40)
    atlas.assert_draws(chr(last), font, most_wrong=0.15)


def test_threads_change_no_byte(nearfield, tmp_path):
    line = "atlas", DEJAVU, "-o", "a.png", "--unicodes", "20-17F", "--page-size", 256
    nearfield(*line, "--threads", 1)
    first = snapshot(tmp_path)
    nearfield(*line, "--threads", 5)
    assert snapshot(tmp_path) == first


@pytest.mark.parametrize("name", ["DejaVu", "CJK", "Outfit-VF.ttf", "Nunito-VF.ttf"])
def test_kerning_is_harfbuzzs(nearfield, request, name):
    path, weight = {"DejaVu": DEJAVU, "CJK": CJK}.get(name), None
    if not path:
        path, weight = request.getfixturevalue("shared_data") / "flat" / "fonts" / name, 700
    atlas = make(nearfield, path, *(["--axis", f"wght={weight}"] if weight else []))
    shaper = Shaper(path, weight)
    assert atlas.kerning[ord("T"), ord("o")] < -0.03
    assert atlas.pens(SENTENCE) == pytest.approx(shaper.pens(SENTENCE), abs=1e-9)
    pairs = ["".join(pair) for pair in itertools.product(ASCII, repeat=2)]
    assert [
        pair for pair in pairs if abs(atlas.pens(pair)[-1] - shaper.pens(pair)[-1]) > 1e-9
    ] == []


def test_kana_are_kerned_among_ideographs(nearfield):
    atlas = make(nearfield, CJK, "--unicodes", "30A1-30F6,4E00-4EFF", "--type", "sdf", "--size", 8)
    shaper, kana = Shaper(CJK), atlas.text[:40]
    pairs = ["".join(pair) for pair in itertools.product(kana, repeat=2)]
    wanted = [shaper.pens(pair, "Kana")[-1] for pair in pairs]
    assert min(wanted) < 2
    assert [atlas.pens(pair)[-1] for pair in pairs] == pytest.approx(wanted)


@pytest.mark.parametrize(
    "rules",
    [
        "pos A B -50; pos C A 20;",
        "pos [A] [B] -50; subtable; pos [C] [A] 20;",
        "lookup far useExtension { pos A B -50; } far; pos C A 20;",
        "pos A' -50 B; pos C A' <20 0 20 0>;",
        None,
    ],
)
def test_every_way_to_store_kerning(nearfield, tmp_path, rules):
    builder = box_font()
    if rules:
        builder.addOpenTypeFeatures(f"feature kern {{ {rules} }} kern;")
    else:
        pairs, table = KernTable_format_0(), newTable("kern")
        pairs.coverage, pairs.kernTable = 1, {("A", "B"): -50, ("C", "A"): 20}
        table.version, table.kernTables = 0, [pairs]
        builder.font["kern"] = table
    builder.save(tmp_path / "box.ttf")
    assert make(nearfield, "box.ttf", "--chars", "ABCD").kerning == {
        (65, 66): -0.05,
        (67, 65): 0.02,
    }


def test_fallbacks_faces_and_missing_characters(nearfield):
    line = (
        DEJAVU,
        CJK,
        "--face",
        2,
        "--chars",
        "A骨",
        "--unicodes",
        "10FF00-10FF05,378",
        "--size",
        64,
    )
    atlas = make(nearfield, *line)
    atlas.assert_draws("A", DEJAVU)
    atlas.assert_draws("骨", CJK, face=2)
    assert (
        make(nearfield, DEJAVU, f"{CJK}?face=2", *line[4:], name="b").page(0) == atlas.page(0)
    ).all()
    result = nearfield("atlas", *line, "-o", "a.png", "--json")
    assert "7 characters missing from the fonts: U+0378, U+10FF00-U+10FF05" in result.stderr
    assert json.loads(result.stdout)["missing"] == [0x378, *range(0x10FF00, 0x10FF06)]
    assert make(nearfield, CJK, DEJAVU, "--chars", "A").glyphs[65]["advance"] == 0.608


def test_axes(nearfield, shared_data):
    font = shared_data / "flat" / "fonts" / "Outfit-VF.ttf"
    for line in [
        (font, "--axis", "Weight=700"),
        (f"{font}?wght=700",),
        (font.with_suffix(".woff2"), DEJAVU, "--axis", "wght=700"),
    ]:
        make(nearfield, *line, "--chars", "k").assert_draws("k", font, weight=700)
    assert "wdth" in nearfield.fails("atlas", font, "-o", "a.png", "--axis", "wdth=80", status=None)


def test_icons(nearfield, tmp_path):
    page = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20">'
    (tmp_path / "bar.svg").write_text(page + '<rect width="10" height="5"/></svg>')
    paw = ROOT / "examples" / "paw.svg"
    atlas = make(nearfield, DEJAVU, "bar.svg", f"{paw}?code=E000", "--chars", "A\ue001")
    assert [glyph.get("name") for glyph in atlas.glyphs.values()] == [None, "paw", "bar"]
    assert atlas.glyphs[0xE001]["advance"] == 1.5
    wanted = np.zeros((128, 128), bool)
    wanted[40:56, 32:64] = True
    assert (atlas.inside(0xE001, 64) == wanted).all()
    assert make(nearfield, "bar.svg").text == "\ue000"


def test_y_down_describes_the_same_page(nearfield):
    up, down = make(nearfield, DEJAVU), make(nearfield, DEJAVU, "--y-down", name="b")
    assert down.metrics["ascender"] == -up.metrics["ascender"] < 0
    assert down.glyphs[65]["planeBounds"]["top"] < down.glyphs[65]["planeBounds"]["bottom"]
    assert (up.inside(0x67, 64) == down.inside(0x67, 64)).all()


def test_a_lone_page_shrinks(nearfield):
    report = nearfield.report("atlas", DEJAVU, "-o", "a.png")
    assert report["fill"][0] > 0.85
    assert (report["files"], report["glyphs"]) == (["a.png", "a.json"], 95)
    assert nearfield.report("atlas", DEJAVU, "-o", "a.png", "--power-of-two")["size"] == [256, 256]


def test_nothing_stale_is_left(nearfield, tmp_path):
    nearfield("bake", "-e", "sd_circle(p, 1.0)", "-o", "a.png")
    assert len(make(nearfield, DEJAVU, "--page-size", 128, "--bmfont", "xml").paths) > 2
    for name in ("a.fnt", "a.page99.png"):
        (tmp_path / name).write_text("the user's")
    make(nearfield, DEJAVU)
    assert sorted(snapshot(tmp_path)) == ["a.fnt", "a.json", "a.page99.png", "a.png"]


def test_a_full_disk_leaves_the_old_atlas(nearfield, tmp_path):
    make(nearfield, DEJAVU, "--chars", "A")
    before = snapshot(tmp_path)

    def fill_after_the_pages():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    line = "atlas", DEJAVU, "-o", "a.png", "--page-size", 64
    assert "a.json: cannot be written" in nearfield.fails(*line, preexec_fn=fill_after_the_pages)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        (
            "font.ttf -o a.png --size 200 --page-size 64",
            1,
            "U+0021 is 25 x 152 texels, larger than a page of 64 x 64",
        ),
        (
            "font.ttf -o a.png --unicodes 20-FFF --page-size 12 --size 4",
            1,
            "do not fit on 512 pages",
        ),
        ("font.ttf -o a.png --chars 骨", 1, "every character is missing"),
        ("font.ttf -o a.png --chars=", 1, "no characters"),
        ("font.ttf -o a.jpg", 2, "end the name in .png"),
        ("font.ttf -o absent/a.png", 1, "folder does not exist"),
        ("font.ttf -o en.png", 2, "en.json: the layout would replace this file"),
        ("font.ttf -o en.png --text en.json", 2, "would replace an input"),
        ("font.ttf icon.png -o icon.png", 2, "would replace an input"),
        ("font.ttf?wght=bold -o a.png", 2, "cannot read the setting 'wght'"),
        ("font.ttf -o a.png --for unity --type msdf", 2, "use the type sdf"),
        ("font.ttf -o a.png --for pixi --type mtsdf", 2, "use the type msdf"),
        ("font.ttf -o a.png --bmfont text --range 2.5", 2, "whole numbers"),
        ("en.json -o a.png", 1, "en.json: this JSON is no shape"),
        ("cut.ttf -o a.png", 1, "cut off"),
        ("--text en.json -o a.png", 2, "needs a FONT"),
    ],
)
def test_refusals(nearfield, tmp_path, line, status, cause):
    (tmp_path / "font.ttf").symlink_to(DEJAVU)
    (tmp_path / "cut.ttf").write_bytes(DEJAVU.read_bytes()[:50_000])
    (tmp_path / "en.json").write_text('{"start": "Start the game"}')
    Image.radial_gradient("L").save(tmp_path / "icon.png")
    before = snapshot(tmp_path)
    assert cause in nearfield.fails("atlas", *line.split(), status=status)
    assert snapshot(tmp_path) == before
