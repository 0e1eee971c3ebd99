"""Batches: what is an input, where it goes, and when it is made again."""

import json
import os
import shutil

import pytest
from asset_writers import CARD_OBJ, Gltf, disc_alpha, encode, in_alpha
from batch_support import BALL, RECORD, batch, having, made, put, tree
from cli_support import KNOT
from PIL import Image

DISC = encode(in_alpha(disc_alpha(32)))
OTHER_DISC = encode(in_alpha(disc_alpha(24)))
PAW = (KNOT.parent / "paw.svg").read_bytes()
GRAPH = {
    "format_version": 1,
    "dimension": 3,
    "nodes": {"ball": {"type": "sd_sphere", "inputs": {"p": "p", "radius": 1}}},
    "result": "ball",
}


def put_card(nearfield, texture="leaf.png"):
    put(nearfield, "in/card.mtl", f"newmtl Leaf\nmap_d {texture}\n")
    put(nearfield, "in/card.obj", CARD_OBJ)


def put_gltf(nearfield):
    asset = Gltf()
    asset.node(asset.primitive())
    buffers = [{"byteLength": len(asset.data), "uri": "box%20data.bin"}]
    document = {"scenes": [{"nodes": [0]}], "buffers": buffers} | asset.document
    put(nearfield, "in/box.gltf", json.dumps(document))
    return put(nearfield, "in/box data.bin", bytes(asset.data))


@pytest.mark.parametrize(
    ("command", "options", "flat", "solid"),
    [
        ("bake", [], ".png", ".dds"),
        ("bake", ["--format", "f16"], ".exr", ".dds"),
        ("bake", ["--for", "unity"], ".png", ".vf"),
        ("bake", ["--for", "godot"], ".png", ".exr"),
        ("bake", ["--compress", "zstd"], ".ktx2", ".ktx2"),
        ("bake", ["--to", ".NPY"], ".npy", ".npy"),
        ("mesh", [], ".svg", ".glb"),
    ],
)
def test_each_output_is_that_of_its_input_alone(nearfield, tmp_path, command, options, flat, solid):
    sources = {
        "big crates/ящик 100%.v2.OBJ": (None, solid),
        "big crates/deep/ball.glsl": (BALL, solid),
        "ring.glsl": (BALL.replace("vec3", "vec2"), flat),
        "paw.svg": (PAW, flat),
        "disc.png": (DISC, flat),
    }
    (tmp_path / "alone/big crates/deep").mkdir(parents=True)
    for name, (contents, extension) in sources.items():
        path = put(nearfield, f"in/{name}", contents)
        output = f"alone/{name.removesuffix(path.suffix)}{extension}"
        nearfield(command, path, "-o", output, "--res", 12, *([] if "--to" in options else options))
    assert len(made(nearfield, *options, command=command)) == len(sources)
    assert tree(tmp_path / "out") == tree(tmp_path / "alone")
    assert made(nearfield, *options, command=command) == []


def test_what_assets_come_with_is_no_input(nearfield):
    put_card(nearfield)
    put_gltf(nearfield)
    others = {
        "leaf.png": DISC,
        "textures/unused.png": DISC,
        "shape.glsl": '#include "lib\\common.glsl"\nfloat scene(vec3 p) { return ball(p); }',
        "lib/common.glsl": BALL.replace("scene", "ball"),
        "graph.json": json.dumps(GRAPH),
        "package.json": '{"nodes": []}',
        "._card.obj": "junk",
        ".git/old.obj": None,
        "water.gdshader": "shader_type spatial;",
    }
    for name, contents in others.items():
        put(nearfield, f"in/{name}", contents)
    nearfield("bake", "in/card.obj", "-o", "in/earlier.png", "--res", 8)
    assert made(nearfield) == ["in/box.gltf", "in/card.obj", "in/graph.json", "in/shape.glsl"]
    assert "2 images" in nearfield("bake", "in", "-o", "out", "--res", 12).stderr
    assert made(nearfield, "--match", "TEXTURES/*") == ["in/textures/unused.png"]
    assert made(nearfield, "out", "-o", "meshes", command="mesh")


@pytest.mark.parametrize("output", ["in", "in/sub/baked"])
@pytest.mark.parametrize("command", ["bake", "mesh"])
def test_outputs_among_the_inputs_are_none(nearfield, command, output):
    put(nearfield, "in/a.obj")
    put(nearfield, "in/disc.jpg", encode(Image.fromarray(disc_alpha(32)), "JPEG"))
    inputs = made(nearfield, "in", "-o", output, command=command)
    assert inputs == ["in/a.obj", "in/disc.jpg"]
    assert having("skipped", again := batch(nearfield, "in", "-o", output, command=command))
    assert list(again) == made(nearfield) == inputs


def test_links_are_followed_once(nearfield, tmp_path):
    for name in ("in/real/a.obj", "shared/b.obj", "beside.obj"):
        put(nearfield, name)
    links = {"alias": "real", "real/up": "..", "top": "..", "self": "self", "lib": "../shared"}
    for name, target in links.items():
        (tmp_path / "in" / name).symlink_to(target)
    assert made(nearfield) == ["in/lib/b.obj", "in/real/a.obj"]


def test_several_folders_and_files(nearfield, tmp_path):
    for name in ("a/x.obj", "b/x.obj", "y.obj", os.fsdecode(b"\xff\n.obj")):
        last = put(nearfield, name)
    arguments = "a", "b/", "y.obj", "./y.obj", last, "-o", "new/out"
    assert len(made(nearfield, *arguments)) == 4
    assert {"a/x.dds", "b/x.dds", "y.dds"} < set(tree(tmp_path / "new/out"))
    assert made(nearfield, *arguments) == []


def test_more_inputs_than_a_set_takes(nearfield):
    put(nearfield, "a.obj")
    assert made(nearfield, *["a.obj"] * 5000, "-o", "out") == ["a.obj"]
    assert "4096" in nearfield.fails("bake", *["a.obj"] * 5000, "-o", "x.dds", status=2)


@pytest.mark.parametrize(
    "names", [("a.obj", "a.glsl"), ("Ärm.obj", "äRM.obj"), ("one/a.obj", "two/a.obj")]
)
def test_two_inputs_never_share_an_output(nearfield, tmp_path, names):
    for size, name in enumerate([*names, "other.obj"]):
        put(nearfield, name, BALL if name.endswith(".glsl") else None, size)
    items = batch(nearfield, *names, "other.obj", "-o", "out", "--force", status=1)
    assert having("made", items) == ["other.obj"]
    assert names[1] in items[names[0]]["error"]

    made(nearfield, names[0], "-o", "out")
    before = tree(tmp_path / "out")
    assert names[0] in batch(nearfield, names[1], "-o", "out", status=1)[names[1]]["error"]
    assert having("skipped", batch(nearfield, *names, "-o", "out", status=1)) == [names[0]]
    assert tree(tmp_path / "out") == before
    assert made(nearfield, names[1], "-o", "out", "--force") == [names[1]]
    (tmp_path / names[1]).unlink()
    assert made(nearfield, names[0], "-o", "out") == [names[0]]


def test_keeping_extensions(nearfield):
    put(nearfield, "in/a.obj")
    put(nearfield, "in/a.glsl", BALL)
    outputs = [item["output"] for item in batch(nearfield, "--keep-extension").values()]
    assert outputs == ["out/a.glsl.dds", "out/a.obj.dds"]


def test_no_source_is_replaced(nearfield, tmp_path):
    put_card(nearfield, "card.png")
    put(nearfield, "in/card.png", DISC)
    put(nearfield, "in/flat.glsl", 'float scene(vec2 p) { return field("flat.png", p); }')
    put(nearfield, "in/flat.png", DISC)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/card.png").symlink_to("../in/flat.png")
    before = tree(tmp_path / "in")
    for inputs, output in [
        (["in"], "in"),
        (["in/card.png"], "in"),
        (["in/card.obj", "in/flat.glsl"], "in"),
        (["in/card.obj", "in/flat.png", "--match=*"], "in/../in"),
        (["in", "--match=*.obj"], "out"),
    ]:
        assert made(nearfield, *inputs, "-o", output, "--to=png", "--force", status=1) == []
        assert tree(tmp_path / "in") == before


def test_a_file_from_elsewhere_is_replaced_only_by_force(nearfield):
    put(nearfield, "in/a.obj")
    painted = put(nearfield, "out/a.dds", "painted")
    assert "--force" in batch(nearfield, status=1)["in/a.obj"]["error"]
    assert painted.read_text() == "painted"
    assert made(nearfield, "--force") == ["in/a.obj"]


def flip_last_byte(path):
    """Keeps the size and the time of writing."""
    status, data = path.stat(), path.read_bytes()
    path.write_bytes(data[:-1] + (b" " if data.endswith(b"\n") else bytes([data[-1] ^ 1])))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_each_change_makes_only_what_it_touches(nearfield, tmp_path):
    put_card(nearfield)
    buffer = put_gltf(nearfield)
    put(nearfield, "in/textures/leaf.png", DISC)
    put(nearfield, "parts/outer.glsl", '#include "inner.glsl"\n')
    inner = put(nearfield, "parts/inner.glsl", "const float grow = 0.1;\n")
    nearfield("bake", put(nearfield, "parts/rock.obj"), "-o", "parts/rock.npy", "--res", 8)
    text = 'float scene(vec3 p) { return field("../parts/rock.npy", p) - grow; }'
    put(nearfield, "in/shape.glsl", f'#include "../parts/outer.glsl"\n{text}')
    link = '<image href="a%20b.png" width="8" height="8"/>'
    put(
        nearfield,
        "in/sign.svg",
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">{link}</svg>',
    )
    put(nearfield, "in/a b.png", DISC)
    assert len(made(nearfield)) == 4
    changes = [
        (lambda: flip_last_byte(tmp_path / "in/card.obj"), "card.obj"),
        (lambda: flip_last_byte(tmp_path / "in/card.mtl"), "card.obj"),
        (lambda: put(nearfield, "in/textures/leaf.png", OTHER_DISC), "card.obj"),
        (lambda: put(nearfield, "in/leaf.png", DISC), "card.obj"),
        (lambda: buffer.write_bytes(buffer.read_bytes() + b"more"), "box.gltf"),
        (lambda: flip_last_byte(inner), "shape.glsl"),
        (lambda: flip_last_byte(tmp_path / "parts/rock.npy"), "shape.glsl"),
        (lambda: flip_last_byte(tmp_path / "parts/rock.npy.json"), "shape.glsl"),
        (lambda: put(nearfield, "in/a b.png", OTHER_DISC), "sign.svg"),
        (lambda: flip_last_byte(tmp_path / "out/box.dds"), "box.gltf"),
        ((tmp_path / "out/card.dds").unlink, "card.obj"),
        ((tmp_path / "out/sign.png.json").unlink, "sign.svg"),
    ]
    for change, name in changes:
        change()
        assert made(nearfield) == [f"in/{name}"]
    assert made(nearfield, "--threads=3", "--device=cpu", "-q") == []
    for options in (["--force"], ["--padding=1"], []):
        assert len(made(nearfield, *options)) == 4
    made(nearfield, "in", "-o", "fresh")
    assert tree(tmp_path / "out") == tree(tmp_path / "fresh")


def test_a_file_that_turns_up_counts(nearfield):
    put(nearfield, "in/card.obj", CARD_OBJ)
    assert "card.mtl" in batch(nearfield)["in/card.obj"]["warnings"][0]
    for name, contents in [
        ("Card.MTL", "newmtl Leaf\nmap_d leaf.psd\n"),
        ("Textures/LEAF.png", DISC),
    ]:
        assert made(nearfield) == []
        put(nearfield, f"in/{name}", contents)
        item = batch(nearfield)["in/card.obj"]
        assert item["status"] == "made"
    assert item["warnings"] == []


def test_a_copied_project_is_up_to_date(nearfield, tmp_path):
    put(nearfield, "old/in/sub/a.obj")
    made(nearfield, "old/in", "-o", "old/out")
    shutil.copytree(tmp_path / "old", tmp_path / "new", copy_function=shutil.copy)
    assert made(nearfield, tmp_path / "new/in/", "-o", "new/./out/") == []
    (tmp_path / "new/in").rename(tmp_path / "moved")
    assert made(nearfield, "moved", "-o", "new/out") == []


def test_a_damaged_record_costs_only_its_damaged_lines(nearfield, tmp_path):
    for size, name in enumerate("abc"):
        put(nearfield, f"in/{name}.obj", size=size)
    made(nearfield)
    first, second, third = (tmp_path / "out" / RECORD).read_bytes().splitlines(keepends=True)
    put(nearfield, f"out/{RECORD}", b"\0\n\n" + first + second.replace(b">0", b">1") + third[:90])
    assert len(made(nearfield)) == 2
    assert made(nearfield) == []
    assert len((tmp_path / "out" / RECORD).read_bytes().splitlines()) == 3


def test_bad_inputs_do_not_stop_the_rest(nearfield, tmp_path):
    bad = {"cut.glb": b"glTF", "empty.stl": b"", "typo.glsl": BALL.replace("length", "lenght")}
    for name, contents in {**bad, "good.obj": None}.items():
        put(nearfield, f"in/{name}", contents)
    (tmp_path / "in/gone.obj").symlink_to("nowhere")
    os.mkfifo(tmp_path / "in/pipe.obj")
    failed = sorted(f"in/{name}" for name in [*bad, "gone.obj", "pipe.obj"])
    said = nearfield("bake", "in", "-o", "out", "--res", 12, status=1).stderr
    assert "1 made, 0 up to date, 5 failed" in said
    items = batch(nearfield, status=1)
    assert having("failed", items) == failed
    for name in failed:
        assert items[name]["error"].startswith(name)
        assert items[name]["error"] in said
    assert set(tree(tmp_path / "out")) == {"good.dds", "good.dds.json"}


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("bake in -o out --to tiff", 2, "unknown type"),
        ("bake in -o out --to png --mips", 2, "mips"),
        ("mesh in -o out --to dds", 2, ".glb"),
        ("bake in -o out --frames 2", 2, "--frames"),
        ("bake in/a.obj -o a.dds --force", 2, "is for a batch"),
        ("mesh in/a.obj in/a.obj -o a.glb", 2, "folder"),
        ("bake -e sd_heart(p) -o out/", 2, "name the output"),
        ("bake empty -o out", 1, "holds no mesh"),
        ("bake in -o out --match *.fbx", 1, "matches"),
        ("bake absent -o out/", 1, "absent: no such file"),
        ("bake in -o in/a.obj/", 1, "is a file"),
    ],
)
def test_what_cannot_be_a_batch(nearfield, tmp_path, line, status, cause):
    put(nearfield, "in/a.obj")
    (tmp_path / "empty").mkdir()
    assert cause in nearfield.fails(*line.split(), status=status)
    assert not (tmp_path / "out").exists()
