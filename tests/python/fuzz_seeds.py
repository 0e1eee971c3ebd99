"""Seeds for each target in tests/fuzz/, whose fuzz.h gives the form of an input.

Each function takes the program, with an empty folder, and yields inputs.
"""

import ast
import io
import json
import struct
import zlib

import mesh_writers
import numpy as np
from asset_writers import CARD_OBJ, Fbx, Gltf, disc_alpha, encode, fbx_card, fields, in_alpha, put
from atlas_support import box_font
from cli_support import ROOT
from doc_blocks import blocks
from fontTools.ttLib import TTCollection, newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from image_support import chunk, png_bytes
from nfw_reader import read_chunks, write_chunks
from PIL import Image
from test_asset_poses import fbx_curve
from test_custom_node import RING
from test_cutouts import DRACO_CARD

TESTS = ROOT / "tests" / "python"
STORED = ROOT / "tests" / "io" / "version1"
ALPHA = disc_alpha(6)
BALL = "length(p) - 1."


def bundle(*files):
    """`files` are names and contents, in turn."""
    parts = [each.encode() if isinstance(each, str) else each for each in files]
    return b"\n==> ".join(map(b"\n".join, zip(parts[::2], parts[1::2], strict=True)))


def strings_in(pattern):
    """The text in the tests of these files."""
    trees = (ast.parse(path.read_bytes()) for path in sorted(TESTS.glob(pattern)))
    nodes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    texts = (node.value for node in nodes if isinstance(node.value, str))
    return dict.fromkeys(text.encode(errors="replace").decode() for text in texts)


def formula(_):
    for path in sorted([*ROOT.glob("examples/*.glsl"), *TESTS.glob("formulas/*")]):
        yield bundle(f"a{path.suffix}", path.read_bytes())
    for block in blocks("glsl", "hlsl"):
        yield bundle(f"a.{block.language}", block.text)
    for text in strings_in("test_language_*.py"):
        if "return" in text or "(p" in text or "#" in text:
            yield bundle("a.glsl", text)
    for line in (ROOT / "library" / "shapes_3d.glsl").read_text().split("\n\n"):
        yield bundle("a.glsl", line)
    yield bundle("a.t3d", RING)
    yield bundle("a.glsl", '#include "b"\nreturn F(p.x);', "b", "#pragma once\n#define F(x) x##y")
    yield bundle("a.glsl", 'field("b.glsl", p) + field_fit("b.glsl", p.zxy)', "b.glsl", BALL)


def graph(_):
    yield bundle("a.json", (ROOT / "examples" / "nodes.json").read_bytes())
    for block in blocks("json"):
        if '"nodes"' in block.text:
            yield bundle("a.json", block.text)
    corners = [[0, 0], [1, 0], "tip"]
    for dimension, node in [
        (3, {"type": "field_fit", "file": "b.glsl", "inputs": {"p": "p.zxy"}}),
        (2, {"type": "sd_polygon", "inputs": {"p": "p", "vertices": corners}, "editor": {}}),
        (2, {"type": "select", "inputs": {"condition": True, "if_true": "p.x", "if_false": 1}}),
        (3, {"type": "smooth_min", "inputs": {"a": "p.x", "b": "tip.y", "k": "time"}}),
    ]:
        tip = {"type": "parameter", "value": [0, 1], "color": False, "range": [0, 1]}
        document = {"format_version": 1, "dimension": dimension, "result": "a"}
        text = json.dumps(document | {"nodes": {"a": node, "tip": tip}}, separators=",:")
        yield bundle("a.json", text, "b.glsl", BALL)


def vm(_):
    start = "# A listing\nx var-x\ny var-y\nc const 0.5\n"
    unary = "neg square sqrt abs floor ceil round sin cos tan asin acos atan exp ln not rand"
    for name in unary.split():
        yield bundle("a.vm", f"{start}a {name} x\nb sub a c\n")
    for name in ["max", "add", "min", "mul", "div", "atan2", "mod", "compare", "and", "or", "mix"]:
        yield bundle("a.vm", f"{start}z var-z\r\na {name} x y\r\nb {name} a z\n_1 {name} b c")


def charset(_):
    texts = [
        "65, 0x42 'C' \"DE\\n\" ['a', 'z'] [0x100, 0x17F]; '\\'' @include \"b\"",
        "U+20-7E, U+4E00..U+4E10\nu+4??, A0",
        "Grüße, 世界 😀\r\n",
        r'{"key": "\u4E00 \uD83D\uDE00 \u{4E01} \U00004E02 \xE9 &#x4E03; &#19968; \\ \""}',
    ]
    for text in texts:
        for name, coding in [("a.txt", "utf-8"), ("a.json", "utf-8-sig"), ("a.txt", "utf-16")]:
            yield bundle(name, text.encode(coding), "b", f'"é" @include "{name}"')


def editable_png(data):
    """With its pixels in one "idat" chunk, which the harness deflates."""
    at, chunks = 8, []
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        chunks.append((name, data[at + 8 : at + 8 + size]))
        at += 12 + size
    pixels = zlib.decompress(b"".join(body for name, body in chunks if name == b"IDAT"))
    others = [chunk(name, body) for name, body in chunks if name != b"IDAT"]
    return b"".join([data[:8], *others[:-1], chunk(b"idat", pixels), others[-1]])


def baked(path):
    """A file with the "grid" that stands for its sidecar: see tests/fuzz/mend.c."""
    sidecar = json.loads(path.with_name(f"{path.name}.json").read_text())
    encoding = sidecar["encoding"]
    grid = struct.pack(
        "<3I4B",
        *[*sidecar["size"], 0][:3],
        ["f32", "f16", "u16", "u8"].index(encoding["format"]),
        ["sdf", "msdf", "mtsdf"].index(encoding.get("type", "sdf")),
        sidecar.get("sheet", {}).get("columns", 0),
        "channel" in encoding,
    )
    data = path.read_bytes()
    return bundle(
        f"a{path.suffix}", editable_png(data) if path.suffix == ".png" else data, "grid", grid
    )


def volumes(nearfield, extension, *options):
    """The stored files of a type, and a bake of a 2D shape with each of `options`."""
    yield from map(baked, sorted(STORED.glob(f"*.{extension}")))
    for each in options:
        nearfield("bake", "-e", "sd_heart(p)", "-o", f"a.{extension}", "--res", 5, *each.split())
        yield baked(nearfield.folder / f"a.{extension}")


FLAT = ["", "--type mtsdf --format u16", "--into alpha --format u8"]


def dds(nearfield):
    yield from volumes(nearfield, "dds", *FLAT, "--mips --format f16")


def ktx2(nearfield):
    yield from volumes(nearfield, "ktx2", *FLAT, "--mips --compress zstd")


def npy(nearfield):
    yield from volumes(nearfield, "npy", *FLAT, "--type msdf")
    values = np.arange(24) % 5 // 3
    for kind, shape in [("?", (4, 6)), ("u1", (2, 3, 4)), (">i2", (6, 4)), ("<f8", (8, 3)),
                        ("<f2", (12, 2)), ("<i8", (4, 6)), (">f4", (2, 4, 3))]:  # fmt: skip
        for order, version in [("C", (1, 0)), ("F", (2, 0))]:
            data = io.BytesIO()
            np.lib.format.write_array(data, values.reshape(shape).astype(kind, order), version)
            yield bundle("a.npy", data.getvalue())


def nfw(nearfield):
    nearfield("bake", "-e", BALL, "-o", "ball.nfw", "--res", 8)
    level = Gltf()
    level.node(level.primitive())
    level.node(mesh=0, scale=[1, 2, -1], translation=[5, 0, 0])
    nearfield("pack", level.save(nearfield), "-o", "level.nfw", "--voxel", 2)
    for path in sorted([*STORED.glob("*.nfw"), *nearfield.folder.glob("*.nfw")]):
        yield bundle("a.nfw", path.read_bytes())
        yield bundle("a.nfw", write_chunks(read_chunks(path.read_bytes())))


def sidecar(nearfield):
    nearfield("bake", "-e", BALL, "-o", "a.png", "--res", 4, "--for", "unreal")
    nearfield("bake", "-e", "sd_heart(p)", "-o", "b.png", "--res", 4, "--into", "alpha")
    nearfield("bake", "-e", "sd_heart(p)", "-o", "c.npy", "--res", 4, "--type", "msdf")
    for path in sorted([*STORED.iterdir(), *nearfield.folder.iterdir()]):
        if path.suffix in (".dds", ".png", ".npy"):
            text = "".join(path.with_name(f"{path.name}.json").read_text().split())
            yield bundle(f"a{path.suffix}", path.read_bytes(), f"a{path.suffix}.json", text)


def volume(nearfield):
    yield from volumes(nearfield, "png", *FLAT, "--type msdf")
    yield from volumes(nearfield, "exr", "", "--type mtsdf --format f16")
    for extension in ("nrrd", "vf", "vdb"):
        yield from volumes(nearfield, extension)


def image(_):
    samples = np.arange(120).reshape(5, 6, 4)
    palette = chunk(b"PLTE", bytes(range(0, 240, 20))) + chunk(b"tRNS", b"\0\x80")
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = chunk(b"eXIf", exif.tobytes()[6:])
    for kind, channels, depth, chunks in [
        (0, 1, 1, turned), (0, 1, 16, chunk(b"tRNS", b"\0\4")), (2, 3, 8, chunk(b"tRNS", bytes(6))),
        (3, 1, 2, palette), (3, 1, 8, palette), (4, 2, 8, b""), (6, 4, 8, turned), (6, 4, 16, b""),
    ]:  # fmt: skip
        pixels = samples[..., :channels] % 3 if depth < 8 or kind == 3 else samples[..., :channels]
        for interlaced in (False, True):
            data = png_bytes(pixels * 2 ** max(depth - 7, 0) // (1 + (kind == 3 and depth == 8)),
                             kind, depth, chunks, interlaced)  # fmt: skip
            yield bundle("a.png", editable_png(data))
    yield bundle("a.png", data)
    for mode in ("L", "LA", "P", "RGB", "RGBA"):
        for rle in (False, True):
            yield bundle("a.tga", encode(in_alpha(ALPHA).convert(mode), "TGA", rle=rle))
    for mode in ("L", "RGB", "CMYK"):
        picture = in_alpha(ALPHA).convert(mode)
        yield bundle("a.jpg", encode(picture, "JPEG", exif=exif, optimize=True))


def mesh(_):
    for name, data in mesh_writers.every_format().items():
        if name[-3:] in ("obj", "stl", "ply", "off"):
            yield bundle(name, data)
    yield bundle("a.off", mesh_writers.off(faces=mesh_writers.BOX_QUADS))
    yield bundle("a.ply", mesh_writers.ply(faces=mesh_writers.BOX_QUADS, order=">"))
    star = "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 3 2 0\nv 2 4 0 1 1 1\nvn 0 0 1\no a\ng UCX_a b\ns 1\n"
    yield bundle("a.obj", f"\ufeff{star}f -5//1 -4//1 \\\r\n-3//1 -2//1 -1//1 # end\nl 1 2")
    texture = encode(in_alpha(ALPHA), "TGA")
    for line in [
        "map_d -clamp on -s 2 2 1 -o 0.5 0 -imfchan m a.tga",
        "d 0.9\nmap_Kd C:\\b\\A.TGA",
    ]:
        yield bundle("a.obj", CARD_OBJ, "card.mtl", f"newmtl Leaf\n{line}\n", "a.tga", texture)


def rigs():
    """Between them, most of what is read from glTF."""
    cut = Gltf()
    moved = {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1, "scale": [2, 1]}}
    material = cut.masked("a.tga", {"wrapS": 33648}, {"extensions": moved}, alphaCutoff=0.4)
    yield cut.card(material, COLOR_0=cut.accessor(np.ones((4, 4)), "u1", True))

    for path, values, interpolation in [
        ("rotation", [[0, 0, 0, 1], [0, 1, 0, 0]], "LINEAR"),
        ("translation", np.ones((6, 3)), "CUBICSPLINE"),
        ("weights", [0, 1], "STEP"),
    ]:
        rig = Gltf()
        joints, weights = rig.accessor(np.eye(3, 4), "u1"), np.eye(3, 4)
        primitive = rig.primitive(np.eye(3), [0, 1, 2], JOINTS_0=joints, WEIGHTS_0=weights)
        primitive |= {"targets": [{"POSITION": 2}], "mode": 4}
        rig.node(primitive, name="a_LOD0", skin=0, weights=[0.5])
        rig.node(scale=[1, 2, 1], children=[rig.node(matrix=np.eye(4, dtype=int).ravel().tolist())])
        rig.add("skins", {"joints": [1, 2], "inverseBindMatrices": rig.accessor([np.eye(4)] * 2)})
        rig.animate("a", 0 if path == "weights" else 2, path, [0, 1], values, interpolation)
        yield rig

    sparse = Gltf()
    sparse.node(sparse.primitive() | {"mode": 5})
    instances = {"attributes": {"TRANSLATION": 0}}
    sparse.document["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": instances}
    sparse.document["bufferViews"][0]["byteStride"] = 12
    indices = {"bufferView": 1, "componentType": 5125}
    sparse.document["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": indices,
        "values": {"bufferView": 0},
    }
    yield sparse

    draco = Gltf()
    draco.card(draco.masked("a.tga"))
    for accessor in draco.document["accessors"]:
        del accessor["bufferView"]
    streams = {"bufferView": draco.view(DRACO_CARD), "attributes": {"POSITION": 8, "TEXCOORD_0": 7}}
    draco.document["meshes"][0]["primitives"][0]["extensions"] = {
        "KHR_draco_mesh_compression": streams
    }
    yield draco


def gltf(nearfield):
    for name in ("box.gltf", "box.glb"):
        yield bundle(name, mesh_writers.every_format()[name])
    texture = encode(in_alpha(ALPHA), "TGA")
    for rig in rigs():
        buffers = [{"byteLength": len(rig.data), "uri": "b"}]
        roots = [0, 2] if "skins" in rig.document else [0]
        document = rig.document | {"buffers": buffers, "scenes": [{"nodes": roots}]}
        text = json.dumps(document, separators=",:")
        yield bundle("a.gltf", text, "b", rig.data, "a.tga", texture)
    embedded = Gltf()
    embedded.card(embedded.masked(encode(in_alpha(ALPHA))))
    yield bundle("a.glb", (nearfield.folder / embedded.save(nearfield)).read_bytes())


def fbx(_):
    skinned = Fbx()
    skin = skinned.add("Deformer", "skin", "Skin", parent=1)
    bone = skinned.add("Model", "Bone", "LimbNode", parent=0)
    corners, still = np.arange(4, dtype="<i4"), np.eye(4).ravel()
    cluster = fields(Indexes=corners, Weights=np.ones(4), Transform=still, TransformLink=still)
    skinned.connect(bone, skinned.add("Deformer", "cluster", "Cluster", cluster, skin))
    fbx_curve(skinned, bone, "Lcl Rotation", "d|X", [0, 6])

    morphing = Fbx(placements=[[("RotationPivot", "Vector3D", 1.0, 0.0, 0.0)]])
    shapes = morphing.add("Deformer", "shapes", "BlendShape", parent=1)
    channel = morphing.add("Deformer", "Long", "BlendShapeChannel", parent=shapes)
    offsets = fields(Indexes=corners, Vertices=np.ones(12), Normals=np.zeros(12))
    morphing.add("Geometry", "Long", "Shape", offsets, channel)
    fbx_curve(morphing, channel, "DeformPercent", "d|DeformPercent", [0, 100])
    for records in (skinned.records, morphing.records, fbx_card("a.tga")):
        for write in (mesh_writers.text_fbx, mesh_writers.binary_fbx):
            yield bundle("a.fbx", write(records), "a.tga", encode(in_alpha(ALPHA), "TGA"))


def font_bytes(font):
    data = io.BytesIO()
    font.save(data)
    return data.getvalue()


def font(_):
    for rules in [
        "pos A B -50; pos [A C] [C D] 20;",
        "lookup a useExtension { pos A B <1 2 3 4>; pos [A B C D] [A B] -5; } a;",
        "pos A' -20 B; pos D 5;",
    ]:
        builder = box_font()
        builder.addOpenTypeFeatures(f"feature kern {{ {rules} }} kern;")
        yield bundle("a.ttf", font_bytes(builder.font))
    builder = box_font()
    pairs, table = KernTable_format_0(), newTable("kern")
    pairs.coverage, pairs.kernTable = 1, {("A", "B"): -50, ("C", "A"): 20}
    table.version, table.kernTables = 0, [pairs]
    builder.font["kern"] = table
    builder.setupFvar([("wght", 100, 400, 900, "Weight")], [])
    collection = TTCollection()
    collection.fonts = [builder.font] * 2
    yield bundle("a.ttf", font_bytes(collection))
    for builder.font.flavor in (None, "woff"):
        yield bundle("a.ttf", font_bytes(builder.font))


#: In the manner of cairo's own output.
DRAWING = """<svg><defs><g><symbol id="g"><path d="M 0 0 L 900 0 L 0 900 Z"/></symbol></g>
<clipPath id="c"><path clip-rule="evenodd" d="M 0 0 L 30000 0 L 9000 30000 Z"/></clipPath>
<linearGradient id="l"><stop stop-color="rgb(0%, 50%, 0%)" stop-opacity="1"/></linearGradient>
<mask id="m"><g>
<rect width="32768" height="32768" fill="rgb(0%,0%,0%)" fill-opacity="0.9"/></g></mask>
<g id="s"><rect x="9" y="9" width="9000" height="9000" fill="url(#l)"/></g></defs><g>
<rect width="32768" height="32768" fill="rgb(0%,0%,0%)" fill-opacity="0.005"/>{}</g></svg>"""


def svg(_):
    for path in sorted(ROOT.glob("examples/*.svg")):
        yield bundle("a.svg", path.read_bytes())
    for body in [
        '<g clip-path="url(#c)"><path fill-rule="nonzero" fill="rgb(0%,0%,0%)" fill-opacity="1" '
        'd="M 10 10 C 20000 0 30000 9000 500 20000 Z"/></g>',
        '<path style="fill:none;stroke:rgb(0%,0%,0%);stroke-width:9;stroke-linecap:round;'
        'stroke-linejoin:miter;stroke-dasharray:30,20;stroke-dashoffset:2;stroke-miterlimit:4;" '
        'd="M 9 9 L 200 9 L 9 200" transform="matrix(128,0,0,128,0,0)"/>',
        '<g fill="rgb(0%,0%,0%)"><use xlink:href="#g" x="50" y="50"/></g>',
        '<use href="#s" mask="url(#m)"/><!-- a --><![CDATA[<b>]]><?c?>',
    ]:
        yield bundle("a.svg", DRAWING.format(body))
    for text in strings_in("test_svg.py"):
        if text.startswith("<"):
            yield bundle("a.svg", text)


def atlas(nearfield):
    builder = box_font("AB")
    builder.addOpenTypeFeatures("feature kern { pos A B -50; } kern;")
    put(nearfield, "a.ttf", font_bytes(builder.font))
    for options in (["--type", "sdf", "--y-down"], []):
        nearfield("atlas", "a.ttf", "-o", "a.png", "--chars", "AB", "--size", 4, *options)
        layout = json.loads((nearfield.folder / "a.json").read_text())
        page = (nearfield.folder / "a.png").read_bytes()
        for document in (layout, {"atlas": layout["atlas"], "variants": [layout]}):
            yield bundle("a.json", json.dumps(document, separators=",:"), "a.png", page)


def record(nearfield):
    put(nearfield, "in/a b.glsl", '#include "../b"')
    put(nearfield, "in/É.glsl", BALL)
    put(nearfield, "b", BALL)
    nearfield("bake", "in", "-o", "out/", "--res", 4)
    lines = (nearfield.folder / "out" / ".nearfield-batch").read_bytes()
    yield bundle("a.record", lines)
    words = [f"{role}{1:016x}{2:016x}{0:016x}{name}" for role, name in [">b", "<b", "?b"]]
    yield bundle("a.record", f"{0:016} {0:016} b b {' '.join(words)}\n", "b", "x")


#: For each target, its seeds and the sources below src/ whose strings make its dictionary.
TARGETS = {
    "formula": (formula, "language/*.c"),
    "graph": (graph, "graph_file.c op*.c"),
    "vm": (vm, "vm.c"),
    "charset": (charset, "charset*.c"),
    "dds": (dds, "dds.c"),
    "ktx2": (ktx2, "ktx2.c"),
    "npy": (npy, "npy*.c"),
    "nfw": (nfw, "nfw*.c"),
    "sidecar": (sidecar, "sidecar.c grid.c"),
    "volume": (volume, "nrrd.c vf.c vdb*.c exr.c png.c"),
    "image": (image, "*_image.c png_rows.c image_file.c"),
    "mesh": (mesh, "obj*.c mtl.c stl.c ply*.c off.c names.c"),
    "gltf": (gltf, "gltf*.c"),
    "fbx": (fbx, "fbx*.c scene*.c"),
    "font": (font, "sfnt.c kerning*.c font_file.c"),
    "svg": (svg, "svg_drawing.c svg_expansion.c xml.c"),
    "atlas": (atlas, "string_atlas.c"),
    "record": (record, "batch_record.c receipt.c"),
}


def write_seeds(target, nearfield, folder):
    """Returns their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    seeds = list(TARGETS[target][0](nearfield))
    paths = [folder / f"seed{number}" for number in range(len(seeds))]
    for path, seed in zip(paths, seeds, strict=True):
        path.write_bytes(seed)
    return paths
