"""Where an atlas's characters come from."""

import json

import pytest
from atlas_support import DEJAVU, box_font, make
from fontTools.ttLib.tables._g_l_y_f import Glyph
from fontTools.ttLib.tables.DefaultTable import DefaultTable


def characters(nearfield, *options):
    return make(nearfield, DEJAVU, "--size", 8, "--no-kerning", *options).text


@pytest.mark.parametrize(
    "codes", ["41-43,e9", "U+0041-U+0043, U+00E9", "0x41..0x43 0xE9", "41 - 43;E9,"]
)
def test_unicodes(nearfield, codes):
    assert characters(nearfield, "--unicodes", codes) == "ABCé"


def test_sources_are_joined(nearfield):
    options = "--chars", "zé\n", "--unicodes", "U+3?", "--chars=-"
    assert characters(nearfield, *options) == "-0123456789:;<=>?zé"


@pytest.mark.parametrize(
    ("contents", "wanted"),
    [
        ("65, 0x42; 'C' \"é\\\"\\s\"\n['x', 0x7A]", ' "ABCxyzé'),
        ("[0x41,0x43]", "ABC"),
        ("65", "A"),
        ("'\\''", "'"),
        ('@include "sub\\more.txt" 0x41', "AB"),
        ("U+0041-U+0042\nU+00E9\n", "ABé"),
        ("cab é\n", " abcé"),
        ("0123456789", "0123456789"),
        ("1\n2\n3\n", "123"),
        ("1\n2\nA\n", "12A"),
        ("\"#$'[]", "\"#$'[]"),
        ("[]{}", "[]{}"),
    ],
)
def test_charsets(nearfield, tmp_path, contents, wanted):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "more.txt").write_text("'B' @include \"../set.txt\"")
    (tmp_path / "set.txt").write_text(contents)
    assert characters(nearfield, "--charset", "set.txt") == wanted


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"[0x20, 0x7E", "line 1, column 12: expected a ]"),
        (b"[32 126]", "expected a comma"),
        (b"65, 66,\n'ab'", "line 2, column 3: expected a ' after one character"),
        (b"# Latin\n[0x20, 0x7E]", "line 1, column 1: expected a number"),
        (b"['z', 'a']", "end at or after its start"),
        (b"0x110000", "up to 0x10FFFF"),
        (b'@include "absent.txt"', "absent.txt: no such file"),
        ("a\ncafé".encode("cp1252"), "line 2: the byte 0xE9 is not UTF-8"),
        (b"U+0041-", "not a hexadecimal code"),
    ],
)
def test_a_faulty_charset_is_not_taken_for_a_list(nearfield, tmp_path, contents, cause):
    (tmp_path / "set.txt").write_bytes(contents)
    message = nearfield.fails("atlas", DEJAVU, "-o", "a.png", "--charset", "set.txt")
    assert "set.txt: " in message
    assert cause in message


@pytest.mark.parametrize("codes", ["7E-20", "20-", "hello", "110000"])
def test_faulty_unicodes(nearfield, codes):
    assert "--unicodes: " in nearfield.fails(
        "atlas", DEJAVU, "-o", "a.png", "--unicodes", codes, status=2
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_text_as_people_save_it(nearfield, tmp_path, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    (tmp_path / "a.txt").write_bytes(f"{mark}ba\tж\r\n😀 a\r\n".encode(encoding))
    for option in ("--text", "--charset"):
        assert characters(nearfield, option, "a.txt") == " abж😀"


def test_escapes_in_a_games_files(nearfield, tmp_path):
    (tmp_path / "ru.json").write_text(json.dumps({"k": ['ж"\n😀', 12]}, indent=2))
    (tmp_path / "empty.txt").touch()
    assert characters(nearfield, "--text", "ru.json", "empty.txt") == '"kж😀'
    (tmp_path / "b.xml").write_text("&#233;&#x3B1;&nbsp;")
    (tmp_path / "c.yaml").write_text(r"\u00fc \U0001F600 \xF1 \u{3b2} \U03B3abcd")
    atlas = make(nearfield, "--text", "b.xml", "c.yaml", DEJAVU)
    assert {each for each in atlas.text if not each.isascii()} == set("éα\xa0ü😀ñβγ")


def test_a_glyph_that_is_only_in_colour_is_missing(nearfield, tmp_path):
    builder = box_font("AB ")
    builder.font["glyf"]["A"] = builder.font["glyf"][" "] = Glyph()
    builder.setupCOLR({"A": [("B", 0)]})
    builder.setupCPAL([[(1, 0, 0, 1)]])
    builder.save(tmp_path / "colour.ttf")
    report = nearfield.report("atlas", "colour.ttf", "--chars", "A B", "-o", "a.png")
    assert (report["glyphs"], report["missing"]) == (2, [ord("A")])
    make(nearfield, "colour.ttf", DEJAVU, "--chars", "A B").assert_draws("A", DEJAVU)


def test_a_bitmap_font_with_one_outline_is_refused(nearfield, tmp_path):
    builder = box_font("A")
    builder.font["glyf"]["A"] = Glyph()
    builder.font["EBDT"] = DefaultTable("EBDT")
    builder.font["EBDT"].data = bytes([0, 2, 0, 0])
    builder.save(tmp_path / "pixels.ttf")
    assert "only bitmaps" in nearfield.fails("atlas", "pixels.ttf", "-o", "a.png", status=1)
