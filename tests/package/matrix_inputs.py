"""One box as every kind of input. It is off centre on its page, and no two sides are alike."""

import json
import os
from dataclasses import dataclass

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from package_support import CUBE_FACES, CUBE_VERTICES
from PIL import Image

import nearfield as nf

LOW, HIGH, PAGE = np.array([3, 2, 4]), np.array([19, 10, 9]), np.array([24, 16, 12])
CENTRE, HALF = (LOW + HIGH) / 2, (HIGH - LOW) / 2


def beyond(points):
    """How far each point is past the nearer face along each axis."""
    axes = points.shape[-1]
    return np.abs(points - CENTRE[:axes]) - HALF[:axes]


def distance(points):
    past = beyond(points)
    return np.linalg.norm(np.maximum(past, 0), axis=-1) + np.minimum(past.max(axis=-1), 0)


def centres(low, high, size):
    """Of a grid's cells, in the order of its array."""
    cells = np.moveaxis(np.indices(size[::-1])[::-1], 0, -1)
    points = low + (cells + 0.5) * (np.subtract(high, low) / size)
    return points[::-1] if len(size) == 2 else points


def code(axes, vector="vec", point="p"):
    centre, half = (f"{vector}{axes}{tuple(part[:axes].tolist())}" for part in (CENTRE, HALF))
    return f"sd_box({point} - {centre}, {half})"


@dataclass(frozen=True)
class Input:
    words: tuple[str, ...]  # A file, or else -e TEXT, or FONT --string TEXT.
    dimension: int
    kind: str  # As `info` says.
    is_exact: bool = False  # Else it is sampled, and true only where the distance is linear.
    is_piped: bool = False  # The command gets the TEXT of -e on standard input.

    @property
    def path(self):
        return self.words[0] if len(self.words) == 1 else None

    @property
    def is_packed(self):
        return self.kind in ("sparse", "world")


def file(name, *facts):
    return Input((f"../{name}",), *facts)


MOST_TYPES = 1 if os.environ.get("NEARFIELD_QUICK") else None  # Of each family of files.
BAKED = {2: ["npy", "png", "dds", "ktx2", "exr"]}
BAKED[3] = [*BAKED[2], "nrrd", "vf", "vdb"]
INPUTS = {
    "mesh": file("box.obj", 3, "mesh", True),
    "dirty mesh": file("dirty.obj", 3, "mesh", True),
    "image": file("image.png", 2, "image"),
    "svg": file("box.svg", 2, "svg", True),
    "font": file("box.ttf", 2, "font"),
    "font?text": file("box.ttf?text=A", 2, "text", True),
    "font --string": Input(("../box.ttf", "--string", "A"), 2, "font", True),
    "atlas page": file("page.png", 2, "texture"),
    "atlas layout": file("page.json", 2, "texture"),
    "atlas?text": file("page.json?text=A", 2, "image"),
    "msdf": file("msdf.png", 2, "texture"),
    "mtsdf": file("mtsdf.dds", 2, "texture"),
    "sparse": file("sparse.nfw", 3, "sparse"),
    "world": file("world.nfw", 3, "world"),
}
for axes, baked in ((2, "texture"), (3, "volume")):
    INPUTS[f"{axes}D mask"] = file(f"mask{axes}.npy", axes, "image")
    for ending in ("glsl", "hlsl", "json", "vm", "t3d")[:MOST_TYPES]:
        INPUTS[f"{axes}D {ending}"] = file(f"formula{axes}.{ending}", axes, "formula", True)
    INPUTS[f"{axes}D -e"] = Input(("-e", code(axes)), axes, "formula", True)
    body = f"return {code(axes, 'float', 'UV' if axes == 2 else 'Position')};"
    INPUTS[f"{axes}D piped"] = Input(("-e", body), axes, "formula", True, True)
    for ending in BAKED[axes][:MOST_TYPES]:
        INPUTS[f"{axes}D {ending}"] = file(f"baked{axes}.{ending}", axes, baked)


def obj(corners, faces):
    lines = [f"v {x} {y} {z}\n" for x, y, z in corners]
    return "".join(lines + [f"f {a} {b} {c}\n" for a, b, c in faces + 1])


def listing(axes):
    lines = ["zero const 0", "sum_ const 0", "most_ const -99"]
    for before, axis, centre, half in zip("_xy", "xyz"[:axes], CENTRE, HALF, strict=False):
        steps = f"""@ var-@; c@ const {centre}; h@ const {half}; m@ sub @ c@; a@ abs m@
            q@ sub a@ h@; o@ max q@ zero; s@ square o@
            sum@ add sum{before} s@; most@ max most{before} q@"""
        lines += [step.strip() for step in steps.replace("@", axis).replace("\n", ";").split(";")]
    return "\n".join([*lines, f"out sqrt sum{axis}", f"in min most{axis} zero", "d add out in\n"])


def write_formulas(folder, axes):
    glsl = f"float scene(vec{axes} p) {{ return {code(axes)}; }}"
    (folder / f"formula{axes}.glsl").write_text(glsl)
    (folder / f"formula{axes}.hlsl").write_text(glsl.replace("vec", "float"))
    (folder / f"formula{axes}.vm").write_text(listing(axes))
    nodes = {
        "moved": {"type": "subtract", "inputs": {"a": "p", "b": CENTRE[:axes].tolist()}},
        "box": {"type": "sd_box", "inputs": {"p": "moved", "half_size": HALF[:axes].tolist()}},
    }
    document = {"format_version": 1, "dimension": axes, "nodes": nodes, "result": "box"}
    (folder / f"formula{axes}.json").write_text(json.dumps(document))
    nf.Formula(glsl).shader("unreal-custom", clipboard=True).save(folder / f"formula{axes}.t3d")


def write_font(path):
    """Its A is the box, in ems."""
    pen, units = TTGlyphPen(None), 64
    (left, bottom), (right, top) = (units * corner[:2] for corner in (LOW, HIGH))
    pen.moveTo((left, bottom))
    for corner in [(left, top), (right, top), (right, bottom)]:
        pen.lineTo(corner)
    pen.closePath()
    builder, names = FontBuilder(units), [".notdef", "A"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord("A"): "A"})
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (24 * units, left)))
    builder.setupHorizontalHeader(ascent=16 * units, descent=0)
    builder.setupNameTable({"familyName": "Box", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


def write_atlas(folder):
    """As msdf-atlas-gen lays one out. Its A is the whole page, at a texel to the em."""
    texels = np.clip(0.5 - distance(centres(0, PAGE[:2], PAGE[:2])) / 8, 0, 1)
    Image.fromarray(np.uint8(np.round(255 * texels))).save(folder / "page.png")
    quad = {"left": 0.5, "bottom": 0.5, "right": 23.5, "top": 15.5}
    layout = {
        "atlas": {"type": "sdf", "distanceRange": 8, "size": 1, "width": 24, "height": 16},
        "metrics": {"lineHeight": 16},
        "glyphs": [{"unicode": 65, "advance": 24, "planeBounds": quad, "atlasBounds": quad}],
    }
    (folder / "page.json").write_text(json.dumps(layout))


def write_inputs(folder):
    corners = CENTRE + HALF * CUBE_VERTICES
    (folder / "box.obj").write_text(obj(corners, CUBE_FACES))
    # Unwelded, with a hole, a flipped face and a double one.
    soup = corners[np.vstack([CUBE_FACES[2:], CUBE_FACES[1, ::-1], CUBE_FACES[5]])].reshape(-1, 3)
    (folder / "dirty.obj").write_text(obj(soup, np.arange(len(soup)).reshape(-1, 3)))
    (folder / "box.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 16">'
        '<path d="M3 6H19V14H3Z"/></svg>'
    )
    write_font(folder / "box.ttf")
    write_atlas(folder)
    for axes in (2, 3):
        write_formulas(folder, axes)
        np.save(folder / f"mask{axes}.npy", distance(centres(0, PAGE[:axes], PAGE[:axes])) < 0)
        grid = {"bounds": ([0] * axes, PAGE[:axes]), "voxel": 1}
        for ending in BAKED[axes]:
            nf.Formula(code(axes)).bake_to(folder / f"baked{axes}.{ending}", **grid)
    Image.fromarray(np.uint8(255 * np.load(folder / "mask2.npy"))).save(folder / "image.png")
    nf.load(folder / "box.svg").bake_to(folder / "msdf.png", voxel=1, type="msdf")
    nf.load(folder / "box.svg").bake_to(folder / "mtsdf.dds", voxel=1, type="mtsdf")
    nf.Formula(code(3)).bake_to(folder / "sparse.nfw", **grid)
    nf.pack(folder / "box.obj", folder / "world.nfw", voxel=0.5)
