"""Fonts for the tests, and a reader of atlases that knows only msdf-atlas-gen's format."""

import json
from pathlib import Path

import numpy as np
import uharfbuzz
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
CJK = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
ASCII = "".join(map(chr, range(0x20, 0x7F)))


class Atlas:
    """A layout and its pages. Everything is turned to y up."""

    def __init__(self, path, image=None, variant=0):
        self.document = json.loads(path.read_text())
        self.header = self.document["atlas"]
        table = self.document.get("variants", [self.document])[variant]
        self.metrics = table["metrics"]
        self.glyphs = {glyph.get("unicode", glyph.get("index")): glyph for glyph in table["glyphs"]}
        self.kerning = {
            (pair.get("unicode1", pair.get("index1")), pair.get("unicode2", pair.get("index2"))): (
                pair["advance"]
            )
            for pair in table.get("kerning", [])
        }
        self.paths = [image] if image else [path.parent / name for name in self.header["pages"]]

    @property
    def text(self):
        return "".join(map(chr, self.glyphs))

    def page(self, number):
        return np.atleast_3d(np.asarray(Image.open(self.paths[number])))

    def bounds(self, glyph, kind):
        """Left, bottom, right and top."""
        box = np.array([glyph[kind][side] for side in ("left", "bottom", "right", "top")])
        if self.header["yOrigin"] == "top":
            box[1::2] = (self.header["height"] if kind == "atlasBounds" else 0) - box[1::2]
        return box

    def tile(self, code):
        """Its texels, the top row first."""
        glyph = self.glyphs[code]
        left, bottom, right, top = (
            self.bounds(glyph, "atlasBounds") + np.repeat([-0.5, 0.5], 2)
        ).astype(int)
        return self.page(glyph["page"])[::-1][bottom:top, left:right][::-1]

    def pens(self, text):
        """Where each character stands, and where the next would, in ems."""
        codes = [ord(character) for character in text]
        steps = [
            self.glyphs[code]["advance"] + self.kerning.get((code, following), 0)
            for code, following in zip(codes, [*codes[1:], None], strict=True)
        ]
        return np.cumsum([0, *steps])

    def inside(self, code, em):
        """Which pixels a shader would fill, on the canvas of `freetype_inside`."""
        glyph = self.glyphs[code]
        plane, texels = self.bounds(glyph, "planeBounds"), self.bounds(glyph, "atlasBounds")
        rows, columns = np.indices((2 * em, 2 * em)) + 0.5
        x = (columns / em - 0.5 - plane[0]) / (plane[2] - plane[0])
        y = (1.5 - rows / em - plane[1]) / (plane[3] - plane[1])
        place = [
            texels[1] + y * (texels[3] - texels[1]) - 0.5,
            texels[0] + x * (texels[2] - texels[0]) - 0.5,
        ]
        page = self.page(glyph["page"])[::-1].astype(np.float32)
        values = [
            ndimage.map_coordinates(channel, place, order=1)
            for channel in np.moveaxis(page, -1, 0)[:3]
        ]
        return (np.median(values, axis=0) > 127.5) & (x > 0) & (x < 1) & (y > 0) & (y < 1)

    def assert_draws(self, character, font, most_wrong=0.06, em=128, **choice):
        wanted = freetype_inside(font, character, em, **choice)
        wrong = (self.inside(ord(character), em) != wanted).sum() / wanted.sum()
        assert wrong < most_wrong, f"{wrong:.1%} of {character} is wrong"


def freetype_inside(path, character, em, face=0, weight=None):
    """A canvas of 2 x 2 ems, with the pen half an em from its lower left corner."""
    finer = 8  # Hinting then moves nothing by much.
    font = ImageFont.truetype(path, em * finer, index=face, layout_engine=ImageFont.Layout.BASIC)
    if weight:
        font.set_variation_by_axes([weight])
    image = Image.new("L", (2 * em * finer,) * 2)
    ImageDraw.Draw(image).text((em * finer // 2, 3 * em * finer // 2), character, 255, font, "ls")
    return np.asarray(image.reduce(finer)) > 127


class Shaper:
    """HarfBuzz, with no glyph swapped for another."""

    def __init__(self, path, weight=None):
        face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path))
        self.font, self.em = uharfbuzz.Font(face), face.upem
        if weight:
            self.font.set_variations({"wght": weight})

    def pens(self, text, script="Latn"):
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.direction, buffer.script, buffer.language = "ltr", script, "und"
        uharfbuzz.shape(self.font, buffer, dict.fromkeys(["liga", "calt", "ccmp", "locl"], False))
        positions = buffer.glyph_positions
        starts = np.cumsum([0, *(each.x_advance for each in positions)])
        return np.add(starts, [*(each.x_offset for each in positions), 0]) / self.em


def box_font(letters="ABCD", family="Boxes"):
    """The builder of a font of 1000 units, whose letters are boxes with an advance of 600."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for corner in [(100, 700), (500, 700), (500, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    names, box = [".notdef", *letters], pen.glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(letter): letter for letter in letters})
    builder.setupGlyf(dict.fromkeys(names, box))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (600, 100)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    return builder


def make(nearfield, *arguments, name="a"):
    nearfield("atlas", *arguments, "-o", f"{name}.png")
    return Atlas(nearfield.folder / f"{name}.json")
