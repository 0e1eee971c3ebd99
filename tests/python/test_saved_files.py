"""Each kind of input gives the same result, however it was saved and whatever it is called."""

import json
from urllib.parse import quote

import numpy as np
import pytest
from asset_writers import CARD_OBJ, Gltf, disc_alpha, encode, in_alpha, put
from atlas_support import DEJAVU
from cli_support import ROOT
from mesh_writers import assert_boxes, describe, gltf, gltf_parts, obj
from PIL import Image
from test_custom_node import RING

SAVINGS = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}
AWKWARD = "Ünï 模型 (1)"
LEAF = encode(Image.fromarray(disc_alpha()))
BAKE = ["bake", "--res", 12]
SVG = """<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">
  <title>é</title>
  <circle cx="4" cy="5" r="3"/>
</svg>
"""


def gltf_card(name):
    made = Gltf()
    made.card(made.masked(quote(f"{name}.png")))
    document = made.document | {"scenes": [{"nodes": [0]}]}
    text = json.dumps(json.loads(gltf(document, made.data, f"{name}.bin")), indent=1)
    return {"gltf": text, "bin": made.data, "png": encode(in_alpha(disc_alpha()))}


def texts(name):
    """For each kind, a command and its files by extension. The first file goes last in the command.
    All have this name, by which they refer to each other."""
    card = CARD_OBJ.replace("card.mtl", f"{name}.mtl")
    mtl = f"newmtl Leaf\nmap_d {name}.png\n"
    glsl = (
        f'#include "{name}.hlsli"\nfloat scene(vec2 p) {{ return HALF(field("{name}.svg", p)); }}\n'
    )
    header = "// é\n#define HALF(x) \\\n (0.5 * x)\n"
    atlas = ["atlas", "--size", 12, DEJAVU]
    return {
        "obj": (BAKE, {"obj": card, "mtl": mtl, "png": LEAF}),
        "gltf": (BAKE, gltf_card(name)),
        "svg": (BAKE, {"SVG": SVG}),
        "svg from .NET": (BAKE, {"svg": SVG.replace("UTF-8", "utf-16")}),
        "glsl": (BAKE, {"GLSL": glsl, "hlsli": header, "svg": SVG}),
        "hlsl": (BAKE, {"HLSL": (ROOT / "tests/python/formulas/gear.hlsl").read_text()}),
        "nodes": (BAKE, {"JSON": (ROOT / "examples/nodes.json").read_text()}),
        "listing": ([*BAKE, "--bounds=0,0,1,1"], {"VM": "# é\nx var-x\nk const 0.5\nd sub x k\n"}),
        "custom node": (BAKE, {"T3D": RING}),
        "charset": ([*atlas, "--charset"], {"txt": f'@include "{name}.set"\n', "set": '"aж"\n'}),
        "game text": ([*atlas, "--text"], {"JSON": '{\n"ok": "\\u0436 é"\n}\n'}),
    }


def result(nearfield, *arguments, output="out.png", **options):
    """Warnings tell of files that were not found."""
    assert "warning" not in nearfield(*arguments, "-o", output, **options).stderr
    return (nearfield.folder / output).read_bytes()


def result_of_saved(nearfield, kind, name, save):
    command, files = texts(name)[kind]
    paths = [
        put(nearfield, f"{name}/{name}.{extension}", save(data) if isinstance(data, str) else data)
        for extension, data in files.items()
    ]
    return result(nearfield, *command, paths[0])


@pytest.mark.parametrize("kind", texts(""))
def test_text_inputs(nearfield, kind):
    clean = result_of_saved(nearfield, kind, "a", str.encode)
    for saving, save in SAVINGS.items():
        assert result_of_saved(nearfield, kind, AWKWARD, save) == clean, saving


def test_a_formula_that_is_piped_in(nearfield):
    clean = result(nearfield, *BAKE, "-e", "sd_heart(p)")
    for save in SAVINGS.values():
        with (nearfield.folder / put(nearfield, "text", save("sd_heart(p)\n"))).open() as piped:
            assert result(nearfield, *BAKE, "-", stdin=piped) == clean


@pytest.mark.parametrize(
    ("making", "description", "using"),
    [
        ([*BAKE, ROOT / "examples/paw.svg"], ".PNG.json", BAKE),
        (["atlas", DEJAVU, "--chars", "ab"], ".json", ["render", "--string", "ba", "--size", 32]),
    ],
    ids=["sidecar", "atlas"],
)
def test_descriptions_that_were_saved_again(nearfield, making, description, using):
    nearfield(*making, "-o", f"{AWKWARD}.PNG")
    clean = result(nearfield, *using, f"{AWKWARD}.PNG")
    path = nearfield.folder / f"{AWKWARD}{description}"
    text = path.read_text("utf-8")
    for save in SAVINGS.values():
        path.write_bytes(save(text))
        assert result(nearfield, *using, f"{AWKWARD}.PNG") == clean


def test_a_batch_reads_and_follows_such_files(nearfield):
    save = SAVINGS["powershell"]
    for kind in ("glsl", "nodes"):
        for extension, text in texts(AWKWARD)[kind][1].items():
            name = "nodes" if kind == "nodes" else AWKWARD
            put(nearfield, f"{AWKWARD}/{name}.{extension}", save(text))
    nearfield(*BAKE, AWKWARD, "-o", f"to {AWKWARD}", "--keep-extension")
    made = {path.name for path in nearfield.folder.glob("to */*") if path.suffix != ".json"}
    made = {name.rsplit(".", 1)[0] for name in made if name[0] != "."}
    assert made == {f"{AWKWARD}.GLSL", f"{AWKWARD}.svg", "nodes.JSON"}


def test_names_that_only_windows_would_find(nearfield):
    document, data = gltf_parts()
    put(nearfield, "Parts/Box.bin", data)
    assert_boxes(describe(nearfield, "Box.gltf", gltf(document, data, "parts\\box.BIN")))
    put(nearfield, "Parts/Common.glsl", "#define GAP 0.25\n")
    text = '#include "parts\\common.glsl"\nfloat f(vec3 p) { return field("box.gltf", p) - GAP; }'
    assert result(nearfield, *BAKE, put(nearfield, "a.glsl", text)) == result(
        nearfield, *BAKE, "-e", 'field("Box.gltf", p) - 0.25'
    )


def test_gltf_integers_with_a_point(nearfield):
    document, data = gltf_parts()
    document = json.loads(json.dumps(document), parse_int=float)
    assert_boxes(describe(nearfield, "box.gltf", gltf(document, data)))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_other_wide_text_is_named(nearfield, encoding):
    name = put(nearfield, "a.obj", obj().decode().encode(encoding))
    assert "as UTF-8" in nearfield.fails("info", name)


@pytest.mark.parametrize("extension", ["fbx", "obj", "png", "svg", "ttf"])
def test_a_file_that_git_lfs_has_not_fetched(nearfield, extension):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"
    assert "git lfs pull" in nearfield.fails("info", put(nearfield, f"a.{extension}", pointer))


BALL, DISC = ["-e", "sd_sphere(p, 0.7)"], ["-e", "sd_circle(p, 0.7)"]
OUTPUTS = [
    *(
        (kind, [*BAKE, *BALL])
        for kind in ["npy", "dds", "ktx2", "png", "exr", "nrrd", "vf", "vdb", "nfw"]
    ),
    *((kind, ["mesh", "--res", 12, *BALL]) for kind in ["glb", "obj", "stl", "ply", "vox"]),
    ("svg", ["mesh", "--res", 12, *DISC]),
    *((kind, ["render", "--size", 16, "--frames", 2, *DISC]) for kind in ("gif", "apng")),
    *((kind, ["shader", *BALL]) for kind in ("glsl", "hlsl", "wgsl")),
    ("t3d", ["shader", "--target", "unreal-custom", *BALL]),
    ("html", ["view", *BALL]),
]


@pytest.mark.parametrize(("extension", "command"), OUTPUTS, ids=[kind for kind, _ in OUTPUTS])
def test_outputs_in_capitals(nearfield, extension, command):
    lower, upper = f"{AWKWARD}.{extension}", f"{AWKWARD}.{extension.upper()}"
    clean = result(nearfield, *command, output=lower)
    for path in nearfield.folder.iterdir():
        path.unlink()
    assert result(nearfield, *command, output=upper) == clean
    if command[0] == "bake":
        assert nearfield.report("info", upper)["dimension"] == 3


def test_arrays_and_fonts_in_capitals(nearfield):
    (nearfield.folder / "FONT.TTF").symlink_to(DEJAVU)
    assert result(nearfield, "atlas", "FONT.TTF", "--chars", "a") == result(
        nearfield, "atlas", DEJAVU, "--chars", "a"
    )
    with (nearfield.folder / "P.NPY").open("wb") as file:
        np.save(file, [[0.0, 2.0]])
    nearfield("sample", *DISC, "--points", "P.NPY", "-o", "D.NPY")
    assert np.load(nearfield.folder / "D.NPY") == pytest.approx(1.3)


@pytest.mark.parametrize("extension", ["dds", "webp", "ktx2"])
def test_a_cut_out_in_another_format_is_not_lost_silently(nearfield, extension):
    starts = {"dds": b"DDS |", "webp": b"RIFF\0\1\0\0WEBP", "ktx2": b"\xabKTX 20\xbb"}
    image = starts[extension].ljust(200, b"\0")
    put(nearfield, f"leaf.{extension}", image)
    put(nearfield, "card.mtl", f"newmtl Leaf\nmap_d leaf.{extension}\n")
    made = Gltf()
    made.card(made.masked(image))
    # As EXT_texture_webp, MSFT_texture_dds and KHR_texture_basisu name their images.
    made.document["textures"] = [{"extensions": {"EXT_texture": {"source": 0}}}]
    for source in (put(nearfield, "card.obj", CARD_OBJ), made.save(nearfield)):
        message = nearfield(*BAKE, source, "-o", "a.npy").stderr
        assert "not a PNG, JPEG or TGA" in message
        assert "opaque" in message
