"""Past each limit of docs/limits.md, the program gives that page's message and status, without the
time or the memory that the job would take."""

import functools
import itertools
import os
import re
import resource
import struct

import numpy as np
import pytest
from asset_writers import CARD_UVS, Fbx, Gltf, disc_alpha, encode, in_alpha, put
from atlas_support import DEJAVU
from cli_support import BOX_CORNERS, BOX_FACES, ROOT
from image_support import png_bytes
from mesh_writers import binary_fbx, fbx_tree, glb, gltf_parts, obj, ply, text_fbx

ADDRESS_SPACE = 1 << 30
PAGE = (ROOT / "docs" / "limits.md").read_text("utf-8")
# The status of each message, which stands in backquotes in a table's last column but one.
DOCUMENTED = {
    words: int(status) for words, status in re.findall(r"(?m)\| `([^`|]+)` \| ([12]) \|$", PAGE)
}
BALL = ["-e", "sd_sphere(p, 0.7)"]


def hollow(size):
    """A file that takes no room on the disk."""
    return lambda path: os.truncate(path, size)


def info(name, contents, *options):
    return {name: contents}, ["info", name, *options]


def near_copies(count=2500):
    corners = np.concatenate([BOX_CORNERS + 1e-6 * i / count for i in range(count)])
    faces = np.concatenate([np.add(BOX_FACES, len(BOX_CORNERS) * i) for i in range(count)])
    return info("a.obj", obj(corners, faces))


def bake(output, *options):
    return {}, ["bake", *BALL, "-o", output, *options]


def render(*options):
    return {}, ["render", *BALL, "-o", "a.gif", *options]


def atlas(*options):
    return ["atlas", DEJAVU, "-o", "a.png", *options]


def chain(extension, text, count, last):
    """Files that each name the next in place of {}."""
    names = [f"{i}.{extension}" for i in range(count + 1)]
    files = {name: text.replace("{}", after) for name, after in itertools.pairwise(names)}
    return files | {names[-1]: last}


def code(body, before=""):
    return info("a.glsl", f"{before}\nfloat scene(vec3 p) {{ {body} }}")


def loop(count, step):
    return f"float d = p.x; for (int i = 0; i < {count}; i++) {{ {step}; }} return d;"


def reading(count, target):
    """A shader of so many meshes."""
    text = " + ".join(f'field("{i}.obj", p)' for i in range(count))
    files = {f"{i}.obj": obj() for i in range(count)}
    return files, ["shader", "-e", text, "--res", 4, "--target", target, "-o", "a.txt"]


def svg(body, **others):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude"'
    return {"a.svg": f'<svg {namespaces} viewBox="0 0 9 9">{body}</svg>'} | others, [
        "info",
        "a.svg",
    ]


def svg_levels(template):
    return svg("".join(template.format(i + 1, i) for i in range(6)))


def png(width, height):
    return info("a.png", png_bytes(np.zeros((1, 1, 1), int), 0, 8, size=(width, height)))


def gltf_with(nodes=({"mesh": 0},), accessors=(), faces=((0, 1, 2),), **members):
    document, data = gltf_parts(faces=faces, nodes=nodes)
    document["accessors"] += accessors
    return info("a.glb", glb(document | members, data))


def nested_nodes(depth, copies):
    return gltf_with([*({"children": [i + 1] * copies} for i in range(depth)), {"mesh": 0}])


def instanced(count, faces=((0, 1, 2),)):
    node = {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 2}}}}
    return gltf_with([node], [{"componentType": 5126, "count": count, "type": "VEC3"}], faces)


def fbx_nodes(depth, copies, write):
    made, parent = Fbx(), 0
    for _ in range(depth):
        node = made.add("Model", "a", "Null")
        for _ in range(copies):
            made.connect(node, parent)
        parent = node
    return info("a.fbx", write(made.records))


def fbx_records(write):
    records = [("A", [1], [])]
    for _ in range(65):
        records = [("A", [], records)]
    return info("a.fbx", write(fbx_tree() + records))


def fbx_array():
    honest, claim = struct.pack("<cII", b"d", 24, 0), struct.pack("<cII", b"d", 200_000_000, 1)
    return info("a.fbx", binary_fbx(fbx_tree()).replace(honest, claim))


def tiled_card():
    made = Gltf()
    made.card(made.masked(encode(in_alpha(disc_alpha()))), CARD_UVS * 1000)
    return {"a.glb": made}, ["info", "a.glb", "--cutouts", "exact"]


def level(**placement):
    return gltf_with([{"mesh": 0} | placement])[0], ["pack", "a.glb", "-o", "a.nfw"]


def far_point():
    files = {"a.obj": obj(), "p.npy": lambda path: np.save(path, [[1e20, 0, 0]])}
    return files, ["sample", "a.obj", "--points", "p.npy", "-o", "d.npy"]


def npy_header():
    header = b"{'descr': '|b1', 'fortran_order': False, 'shape': (1, 1), }".ljust(10_001)
    return info("a.npy", b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + b"\1")


def draco():
    document, data = gltf_parts()
    document["accessors"][0]["count"] = 65537
    packed = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
    document["meshes"][0]["primitives"][0]["extensions"] = packed
    return info("a.glb", glb(document, data))


TANGLED = "its nodes form a loop"
EXPANDS = "references expand"
IMPORTS = "is imported in a loop"

# By name: the documented words, and a function that gives the files and the command.
CASES = {
    "resolution": ("from 1 to 65536", lambda: bake("a.dds", "--res", 65537)),
    "cells": ("4096^3 in all", lambda: bake("a.dds", "--res", "4097,4096,4096")),
    "voxel": ("4096^3 in all", lambda: bake("a.dds", "--voxel", 1e-9)),
    "sparse": ("for a sparse volume", lambda: bake("a.nfw", "--res", 3000)),
    "sheet": ("slices has a side of", lambda: bake("a.png", "--res", 1001, "--columns", 1001)),
    "tiles": ("this engine reads only", lambda: bake("a.png", "--res", 600, "--for", "unreal")),
    "vf": ("a .vf file holds", lambda: bake("a.vf", "--res", "65536,4,4")),
    "vox": ("solid voxels", lambda: ({}, ["mesh", *BALL, "--res", 1000, "-o", "a.vox"])),
    "image side": ("32768^2 in all", lambda: png(65537, 1)),
    "image": ("32768^2 in all", lambda: png(32769, 32768)),
    "npy header": ("not a NumPy array", npy_header),
    "picture": ("from 1 to 16384", lambda: render("--size", "16385x2")),
    "samples": ("from 1 to 256", lambda: render("--samples", 257)),
    "frames": ("from 1 to 100000", lambda: render("--frames", 100001)),
    "page": (
        "that a page holds",
        lambda: ({"a.obj": obj()}, ["view", "a.obj", "--res=4000", "-o", "a.html"]),
    ),
    "triangles": ("200000000 triangles", lambda: instanced(20001, [(0, 1, 2)] * 10000)),
    "corners": ("a face has over", lambda: info("a.obj", obj(faces=[[0, 1, 2, 3] * 65536 + [4]]))),
    "near copies": ("copies that nearly coincide", near_copies),
    "coordinate": ("within 1e+30", lambda: info("a.obj", obj(BOX_CORNERS * 1e30))),
    "far point": ("times its size", far_point),
    "gltf depth": (TANGLED, lambda: nested_nodes(256, 1)),
    "gltf repeats": (TANGLED, lambda: nested_nodes(40, 2)),
    "fbx depth": (TANGLED, lambda: fbx_nodes(257, 1, text_fbx)),
    "fbx repeats": (TANGLED, lambda: fbx_nodes(40, 2, binary_fbx)),
    "fbx text records": ("records nest", lambda: fbx_records(text_fbx)),
    "fbx records": ("records nest", lambda: fbx_records(binary_fbx)),
    "fbx array": ("damaged or not FBX", fbx_array),
    "instances": ("4000000 instances", lambda: instanced(4_000_001)),
    "accessors": (
        "list of accessors",
        lambda: gltf_with(
            accessors=[{"componentType": 5126, "count": 1 << 20, "type": "VEC4"}] * 65
        ),
    ),
    "ply": (
        "the header has over",
        lambda: info("a.ply", ply().replace(b"end_", b"element a 0\n" * 31 + b"end_")),
    ),
    "draco": ("without Draco", draco),
    "cut-outs": ("too many to trace", tiled_card),
    "json": ("maximum parsing depth", lambda: info("a.json", "[" * 2049 + "]" * 2049)),
    "svg size": ("over 256 MiB", lambda: info("a.svg", hollow(1 << 32))),
    "svg depth": ("over 300 deep", lambda: svg("<g>" * 301 + "</g>" * 301)),
    "svg uses": (
        EXPANDS,
        lambda: svg_levels('<g id="a{0}">' + '<use href="#a{1}"/>' * 30 + "</g>"),
    ),
    "svg markers": (
        EXPANDS,
        lambda: svg_levels(
            '<marker id="a{0}"><path d="M0 0'
            + " l 1 1.5" * 30
            + '" marker-mid="url(#a{1})"/></marker>'
        ),
    ),
    "svg inherited paints": (
        EXPANDS,
        lambda: svg_levels(
            '<pattern id="a{0}"><g fill="url(#a{1})">' + '<circle r="4"/>' * 30 + "</g></pattern>"
        ),
    ),
    "svg noise": ("octaves", lambda: svg('<filter><feTurbulence numOctaves="33"/></filter>')),
    "svg includes": (IMPORTS, lambda: svg('<xi:include href="a.svg"/>')),
    "svg style sheets": (
        IMPORTS,
        lambda: svg("<style>@import url(a.css);</style>", **{"a.css": '@import "a.css";'}),
    ),
    "formula file": ("over 256 MiB", lambda: info("a.vm", hollow(1 << 32))),
    "code": ("at most 16 MiB", lambda: info("a.glsl", " " * (16 << 20) + "p.x")),
    "include depth": (
        "includes are nested",
        lambda: (chain("glsl", '#include "{}"', 33, "\n"), ["info", "0.glsl"]),
    ),
    "includes": (
        "included more than",
        lambda: (chain("glsl", '#include "{}"\n' * 1001, 1, "\n"), ["info", "0.glsl"]),
    ),
    "macros": (
        "macros expand",
        lambda: code("M22", "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(22))),
    ),
    "nesting": ("nested more than 2500", lambda: code("{" * 2501 + "}" * 2501)),
    "array": ("may hold at most", lambda: code("float a[65537]; return 1.;")),
    "iterations": ("100000 iterations", lambda: code(loop(100001, ""))),
    "open loop": ("after 4096 iterations", lambda: code("while (p.x < 9.) p.x++; return p.x;")),
    "steps": ("unrolling the loops", lambda: code(loop(9999, "for (int k = 0; k < 9999; k++)"))),
    "operations": (
        "operations and reads",
        lambda: code(loop(100000, "p = sin(p.yzx * p) + cos(p); d = p.x")),
    ),
    "fields": (
        "files with field()",
        lambda: (chain("glsl", 'field("{}", p) + field("./{}", p)', 10, "p.x"), ["info", "0.glsl"]),
    ),
    "field depth": (
        "read formulas more than",
        lambda: (chain("glsl", 'field("{}", p)', 17, "p.x"), ["info", "0.glsl"]),
    ),
    "textures": ("at most 16 textures", lambda: reading(17, "glsl")),
    "channels": ("Shadertoy has 4", lambda: reading(5, "shadertoy")),
    "unreal nodes": (
        "of Unreal's nodes",
        lambda: (
            code(loop(70000, "d = abs(d * p.y - p.z)"))[0],
            ["shader", "a.glsl", "-t", "unreal-nodes"],
        ),
    ),
    "font": ("at most 2 GiB", lambda: info("a.ttf", hollow(1 << 32))),
    "atlas page": ("from 1 to 16384", lambda: ({}, atlas("--page-size", 16385))),
    "atlas pages": (
        "do not fit on 512",
        lambda: ({}, atlas("--page-size=99", "--spacing=99", "--unicodes=100-2E0,400-4FF")),
    ),
    "glyph": ("to 16384 texels", lambda: ({}, atlas("--size", 16385))),
    "charset": (
        "a charset may include",
        lambda: (chain("txt", '@include "{}"', 17, "'a'"), atlas("--charset", "0.txt")),
    ),
    "extent": ("from the origin", lambda: level(translation=[2e9, 0, 0])),
    "threads": ("from 0 to 1024", lambda: bake("a.dds", "--threads", 1025)),
    "options": ("at most 4096 options", lambda: bake("a.dds", *["--cube"] * 4096)),
    "patterns": ("at most 1024 names", lambda: bake("a.dds", *["--include=a"] * 1025)),
    "axes": ("at most 32 axes", lambda: ({}, atlas(*["--axis=wght=1"] * 33))),
    "characters": ("from 512 options", lambda: ({}, atlas(*["--chars=a"] * 513))),
    "path": ("too long", lambda: bake("./" * 2048 + "a.dds")),
    "settings": (
        "at most 256 names",
        lambda: bake("a.dds", *(f"--set=a{i}=1" for i in range(257))),
    ),
    "inputs": (
        "at most 4096 inputs",
        lambda: ({}, ["bake", *(f"{i}.png" for i in range(4097)), "-o", "a.png"]),
    ),
}


def make(nearfield, files):
    for name, contents in files.items():
        if isinstance(contents, Gltf):
            contents.save(nearfield, name)
        elif callable(contents):
            contents(nearfield.folder / put(nearfield, name, b""))
        else:
            put(nearfield, name, contents)


@functools.cache
def has_sanitizer(program):
    return re.search(rb"__[at]san_init", program.read_bytes())


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


@pytest.mark.parametrize("name", CASES)
def test_past_the_limit(nearfield, name):
    words, case = CASES[name]
    files, (command, *arguments) = case()
    make(nearfield, files)
    # ASan reserves terabytes of address space, and each thread some megabytes.
    cap = None if has_sanitizer(nearfield.path) else cap_memory
    arguments = command, "--threads=2", "--device=cpu", *arguments
    result = nearfield(*arguments, status=DOCUMENTED[words], preexec_fn=cap)
    assert words in result.stderr
    assert {path.name for path in nearfield.folder.iterdir()} == files.keys()


def test_the_page_and_the_cases_agree():
    assert {words for words, _ in CASES.values()} == DOCUMENTED.keys()
