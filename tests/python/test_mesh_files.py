"""Mesh files as people save them give the clean file's result, and damaged ones are refused."""

import re
import struct

import numpy as np
import pytest
import trimesh
from cli_support import BOX_CORNERS, BOX_FACES, BOX_QUADS, HIGH, LOW, bake, box_distance
from mesh_writers import (
    assert_boxes,
    binary_fbx,
    binary_stl,
    describe,
    every_format,
    fbx_tree,
    glb,
    gltf_parts,
    obj,
    off,
    ply,
    refusal,
    text_fbx,
    text_stl,
)

FILES = every_format()
TEXT = ["box.obj", "text.stl", "text.ply", "box.off", "box.gltf", "text.fbx"]
PLAIN_TEXT = TEXT[:4]


@pytest.mark.parametrize("name", FILES)
def test_each_format_bakes_under_an_awkward_name(nearfield, name):
    path = nearfield.folder / "módèles 模型" / f"100% a\\b {name.upper()}"
    path.parent.mkdir()
    path.write_bytes(FILES[name])
    volume = bake(nearfield, "--res", 16, source=path)
    volume.assert_holds(box_distance(volume.centres))


@pytest.mark.parametrize("extension", ["obj", "stl", "ply", "off", "glb"])
def test_files_from_another_writer(nearfield, extension):
    name = f"box.{extension}"
    trimesh.Trimesh(BOX_CORNERS, BOX_FACES).export(nearfield.folder / name)
    assert_boxes(nearfield.report("info", name))


TEXT_HABITS = {
    "bom": lambda text: b"\xef\xbb\xbf" + text,
    "utf-16": lambda text: text.decode().replace("\n", "\r\n").encode("utf-16"),
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "cr": lambda text: text.replace(b"\n", b"\r"),
    "blank lines": lambda text: b"\n" + text.replace(b"\n", b"\n \n"),
    "indents": lambda text: text.replace(b"\n", b"  \n\t "),
    "tabs": lambda text: text.replace(b" ", b"\t"),
    "no last line break": bytes.rstrip,
}


@pytest.mark.parametrize("habit", TEXT_HABITS)
@pytest.mark.parametrize("name", TEXT)
def test_text_habits(nearfield, name, habit):
    assert_boxes(describe(nearfield, name, TEXT_HABITS[habit](FILES[name])))


@pytest.mark.parametrize("spelling", [".5", "+.5", "+0.5", "5e-1", "5.E-001", "0.05e+1", "0,5"])
@pytest.mark.parametrize("name", PLAIN_TEXT)
def test_number_spellings(nearfield, name, spelling):
    assert_boxes(describe(nearfield, name, FILES[name].replace(b"0.5", spelling.encode())))


def on_lines(keyword, replacement):
    return re.sub(rb"(?m)^%s (\S+) (\S+) (\S+)$" % keyword, replacement, obj())


VERTEX_EXTRAS = b"property float z\ncomment among properties\nproperty float quality\n"
UNUSUAL = {
    "negative.obj": obj(faces=BOX_FACES - 9),
    "quads.obj": obj(faces=BOX_QUADS),
    "materials.obj": b"mtllib absent.mtl\nusemtl red\no box\n" + obj(),
    "corners.obj": b"vt 0 0\nvn 0 0 1\n" + on_lines(b"f", rb"f \1/1/1 +\2//1 0\3/1"),
    "rgba.obj": on_lines(b"v", rb"v \1 \2 \3 1 0 0 1"),
    "comments.obj": obj().replace(b"\n", b" # 2 notes\n"),
    "continued.obj": on_lines(b"f", b"f \\1 \\\\\n \\2\\\\\n\\3"),
    "lines.obj": obj() + b"v 90 0 0\nv 0 90 0\nl 9 10\np 9\n",
    "capitals.stl": text_stl().upper(),
    "normals.stl": text_stl().replace(b"normal 0 0 0", b"normal -nan(ind) 1.#QNAN 0"),
    "solids.stl": text_stl().replace(b"endfacet\n", b"endfacet\nendsolid a\nsolid b c\n", 1),
    "padded.stl": binary_stl() + b"\0\0",
    "marked.stl": binary_stl(comment=b"\xff\xfe"),
    "quads.ply": ply(faces=BOX_QUADS, order=">"),
    "crlf.ply": ply(order="<").replace(b"\n", b"\r\n", 9),
    "extras.ply": re.sub(rb"(\.\d \d\.0)\n", rb"\1 nan\n", ply()).replace(
        b"property float z\n", VERTEX_EXTRAS
    ),
    "element.ply": ply()
    .replace(b"element vertex", b"element camera 1\nproperty list uchar float a\nelement vertex")
    .replace(b"end_header\n", b"end_header\n2 0.1 0.2\n"),
    "stray.ply": ply([*BOX_CORNERS, [90, 90, 90]], [*BOX_FACES, [0, 8]]),
    "modelnet.off": off().replace(b"OFF\n", b"OFF"),
    "colours.off": b"# a box\nC" + re.sub(rb"(?m)^(.* .*)$", rb"\1 255 0 0", off()),
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_unusual_files(nearfield, name):
    assert_boxes(describe(nearfield, name, UNUSUAL[name]))


def test_binary_ply_whose_data_starts_with_a_line_break(nearfield):
    vertices = BOX_CORNERS.copy()
    (vertices[0, 0],) = struct.unpack("<f", b"\n\x00\x80\xbf")
    assert_boxes(describe(nearfield, "box.ply", ply(vertices, order="<")))


@pytest.mark.parametrize("order", [None, "<"])
def test_ply_of_several_megabytes(nearfield, order):
    ball = trimesh.creation.icosphere(7)
    report = describe(nearfield, "ball.ply", ply(ball.vertices, ball.faces, order))
    assert (report["triangles"], report["open_edges"]) == (len(ball.faces), 0)
    assert report["volume"] == pytest.approx(ball.volume, rel=1e-6)


POLYGON_WRITERS = {
    "prism.obj": obj,
    "prism.off": off,
    "prism.ply": ply,
    "prism.fbx": lambda vertices, faces: binary_fbx(fbx_tree(vertices, faces)),
}
COMB = [(0, 0), (2, 0), (5, 0), (5, 2), (4, 2), (4, 1), (3, 1), (3, 2), (2, 2), (2, 1), (1, 1)]
OUTLINES = {"dart": [(0, 0), (2, 1), (4, 0), (2, 3)], "comb": [*COMB, (1, 2), (0, 2), (0, 1)]}


@pytest.mark.parametrize("outline", OUTLINES)
@pytest.mark.parametrize("name", POLYGON_WRITERS)
def test_concave_faces(nearfield, name, outline):
    ring = np.array(OUTLINES[outline], float)
    count = len(ring)
    vertices = np.array([[x, y, z] for z in (0, 1) for x, y in ring]) + 1e5
    faces = [range(count)[::-1], range(count, 2 * count)]
    faces += [(i, (i + 1) % count, (i + 1) % count + count, i + count) for i in range(count)]
    report = describe(nearfield, name, POLYGON_WRITERS[name](vertices, faces))
    steps = np.roll(ring, -1, axis=0) - ring
    area = (ring[:, 0] * steps[:, 1] - ring[:, 1] * steps[:, 0]).sum() / 2
    assert report["open_edges"] == 0
    # A triangle outside its face would add to the area.
    assert report["area"] == pytest.approx(2 * area + np.linalg.norm(steps, axis=1).sum())


@pytest.mark.parametrize("name", FILES)
def test_far_vertices_that_floats_hold_stay_exact(nearfield, name):
    shift = 100000 + 1 / 128
    report = describe(nearfield, name, every_format(BOX_CORNERS + shift)[name])
    assert report["bounds"] == {"min": list(LOW + shift), "max": list(HIGH + shift)}


@pytest.mark.parametrize("name", FILES)
def test_cut_off_files(nearfield, name):
    whole = FILES[name]
    # Only these cuts lose nothing: within the closing name or padding, or the last line break.
    end = len(whole) - {"text.stl": 5, "binary.fbx": 9}.get(name, 1 if name in TEXT[2:] else 0)
    end -= name == "box.obj"
    for length in [*range(1, end, len(whole) // 60), end - 1]:
        cut = whole[:length]
        if name == "box.obj" and re.search(rb"\nf( \d){3}\n?$", cut):
            continue  # A whole OBJ file of fewer faces.
        assert re.search("cut off|whole", refusal(nearfield, name, cut)), length


def test_obj_cut_within_an_index(nearfield):
    ball = trimesh.creation.icosphere(2)
    whole = obj(ball.vertices, ball.faces)
    cut = whole[: whole.index(b"\n", whole.index(b"f ") + 500) - 1]
    assert "seems cut off" in refusal(nearfield, "ball.obj", cut)


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("name", FILES)
def test_coordinates_that_are_not_finite(nearfield, name, value):
    vertices = BOX_CORNERS.copy()
    vertices[5, 1] = value
    assert re.search("finite|NaN", refusal(nearfield, name, every_format(vertices)[name]))


def with_stl_count(count, comment=b"box"):
    return comment.ljust(80) + struct.pack("<I", count) + binary_stl()[84:]


PAST_THE_END = [*BOX_FACES, [0, 1, 8]]
DAMAGED = {
    "index.obj": (obj(faces=PAST_THE_END), "line 21: uses vertex 9"),
    "zero.obj": (obj(faces=BOX_FACES - 1), "line 9: expected the index"),
    "before.obj": (obj(faces=BOX_FACES - 10), "line 9: expected the index"),
    "short.obj": (b"v 1 2\n" + obj(), "line 1: expected a finite coordinate"),
    "windows.obj": (b"v 1 2 1.#QNAN\n" + obj(), '"1.#QNAN"'),
    "wide.obj": (obj().decode().encode("utf-16")[:-1], "UTF-16 text is cut off"),
    "points.obj": (obj(faces=[]) + b"l 1 2\n", "no triangles"),
    "index.off": (off(faces=PAST_THE_END), "vertex index 8"),
    "absurd.off": (off().replace(b"8 12", b"8 4000000000"), "of the 4000000000"),
    "points.off": (off(faces=[]), "no triangles"),
    "index.ply": (ply(faces=PAST_THE_END, order="<"), "vertex index 8"),
    "absurd.ply": (ply(order="<").replace(b"vertex 8", b"vertex 99999999999"), "99999999999"),
    "longer.ply": (ply().replace(b"face 12", b"face 11"), "more than its header"),
    "points.ply": (ply(faces=[]), "no triangles"),
    "strips.ply": (ply().replace(b"element face", b"element tristrips"), "strips"),
    "absurd.stl": (with_stl_count(2**32 - 1, b"solid"), "says 4294967295 triangles"),
    "wrapped.stl": (with_stl_count(2**31 + 12), "says 2147483660 triangles"),
    "longer.stl": (with_stl_count(11), "holds 12"),
    "quad.stl": (text_stl().replace(b"  endloop", b"vertex 0 0 0\nendloop"), "line 7"),
    "none.stl": (b"solid a\nendsolid a\n", "no triangles"),
    "index.glb": (glb(*gltf_parts(faces=PAST_THE_END)), "out of range"),
    "index.fbx": (binary_fbx(fbx_tree(faces=PAST_THE_END)), "no triangles"),
    "none.fbx": (binary_fbx(fbx_tree(faces=[[0, 1]])), "no triangles"),
    "count.fbx": (text_fbx(fbx_tree()).replace(b"*24", b"*4294967296", 1), "damaged or not FBX"),
    "box.blend": (b"BLENDER", "unknown file type"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_files(nearfield, name):
    contents, cause = DAMAGED[name]
    assert cause in refusal(nearfield, name, contents)


def test_missing_file_empty_file_and_folder(nearfield):
    assert "absent.obj: no such file" in nearfield.fails("info", "absent.obj")
    assert "is empty" in refusal(nearfield, "empty.glb", b"")
    (nearfield.folder / "meshes").mkdir()
    assert "meshes: is a folder" in nearfield.fails("info", "meshes")


@pytest.mark.parametrize(
    "name",
    [
        "meshes/goathead.obj",
        "meshes/tray_bottom.stl",
        "meshes/suzanne.ply",
        "meshes/table_decorated.glb",
        "meshes/AlphaBlendModeTest.glb",
        "meshes/tree/scene.gltf",
        "dirty-meshes/far1e5.obj",
    ],
)
def test_real_meshes_agree_with_trimesh(nearfield, shared_data, name):
    mesh = trimesh.load_scene(shared_data / name, process=False, skip_materials=True).to_mesh()
    report = nearfield.report("info", shared_data / name, "--cutouts", "off")
    assert report["triangles"] == len(mesh.faces)
    assert report["area"] == pytest.approx(mesh.area, rel=1e-3)  # It splits dented quads blindly.
    bounds = [report["bounds"]["min"], report["bounds"]["max"]]
    np.testing.assert_allclose(bounds, mesh.bounds, rtol=0, atol=1e-6 * mesh.scale)


def test_real_fbx(nearfield, shared_data):
    assert nearfield.report("info", shared_data / "meshes/castle.fbx")["triangles"] == 5659
