"""Nodes, instances, buffers and extensions in glTF and FBX."""

import base64

import numpy as np
import pytest
from cli_support import BOX_CORNERS, BOX_FACES, HIGH, LOW, bake, box_distance
from mesh_writers import (
    assert_boxes,
    binary_fbx,
    describe,
    fbx_tree,
    glb,
    gltf,
    gltf_parts,
    refusal,
    text_fbx,
)

# The test box, encoded by Draco with steps of 0.5, which its corners lie on.
DRACO_BOX = base64.b64decode(
    "RFJBQ08CAgEBAAAACAwACwAAA19LFQEBEAH/AAABAAkDAAACAAEBAAUDARABEAEQARAEAIRsQwEkHAIgwNEBAAAAAAgA"
    "AAAAAIC/AAAAPwAAAEAAAPBABA=="
)


def test_nested_transforms(nearfield):
    quarter_turn = [0, 0, 0.5**0.5, 0.5**0.5]
    nodes = [
        {"translation": [10, 0, 0], "rotation": quarter_turn, "children": [1]},
        {"scale": [2, 1, 1], "mesh": 0},
    ]
    report = describe(nearfield, "box.glb", glb(*gltf_parts(nodes=nodes)))
    assert_boxes(report, [7.5, -2, 2], [9.5, 6, 3], volume=16)


def test_transforms_are_applied_in_double(nearfield):
    nodes = [
        {"translation": [2**26, 0, 0], "children": [1]},
        {"translation": [0.25, 0, 0], "mesh": 0},
    ]
    shift = np.array([2**26 + 0.25, 0, 0])
    report = describe(nearfield, "box.glb", glb(*gltf_parts(nodes=nodes)))
    assert_boxes(report, LOW + shift, HIGH + shift)


def test_a_mirrored_instance_does_not_cancel_the_one_it_overlaps(nearfield):
    nodes = [{"mesh": 0, "children": [1]}, {"scale": [-1, 1, 1], "mesh": 0}]
    report = describe(nearfield, "two.glb", glb(*gltf_parts(nodes=nodes)))
    assert_boxes(report, [-3, 0.5, 2], HIGH, count=2)
    volume = bake(nearfield, "--res", 23, source="two.glb")
    nearest = np.minimum(box_distance(volume.centres), box_distance(volume.centres * [-1, 1, 1]))
    assert (volume.texels[nearest < -1e-3] < 0).all()


@pytest.mark.parametrize("write", [text_fbx, binary_fbx])
def test_fbx_instances_and_mirrors(nearfield, write):
    placements = [
        [("Lcl Translation", "Lcl Translation", 0.0, 0.0, 5.0)],
        [("Lcl Scaling", "Lcl Scaling", 1.0, -1.0, 1.0)],
    ]
    report = describe(nearfield, "two.fbx", write(fbx_tree(placements=placements)))
    assert_boxes(report, [-1, -2.5, 2], [3, 2.5, 8], count=2)


def test_fbx_keeps_its_own_units_and_axes(nearfield):
    inches_z_up = [
        ("UnitScaleFactor", "double", 2.54),
        ("UpAxis", "int", 2),
        ("FrontAxis", "int", 1),
        ("FrontAxisSign", "int", -1),
    ]
    assert_boxes(describe(nearfield, "box.fbx", binary_fbx(fbx_tree(settings=inches_z_up))))


def test_only_the_default_scene_counts(nearfield):
    document, data = gltf_parts(nodes=[{"mesh": 0, "translation": [9, 0, 0]}, {"mesh": 0}])
    document |= {"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}]}
    assert_boxes(describe(nearfield, "box.glb", glb(document, data)))


def test_points_and_lines_are_ignored(nearfield):
    document, data = gltf_parts(nodes=[{"mesh": 0, "children": [1]}, {"mesh": 1, "scale": [9] * 3}])
    loose = [{"attributes": {"POSITION": 0}, "mode": mode} for mode in (0, 1, 3)]
    document["meshes"].append({"primitives": loose})
    assert_boxes(describe(nearfield, "box.glb", glb(document, data)))


def test_quantised_interleaved_and_sparse_positions(nearfield):
    steps = np.zeros((8, 4), "<i2")
    steps[1:, :3] = BOX_CORNERS[1:] * 2
    document, _ = gltf_parts(nodes=[{"mesh": 0, "scale": [0.5] * 3}])
    first = (BOX_CORNERS[0] * 2).astype("<i2").tobytes()
    chunks = [steps.tobytes(), BOX_FACES.astype("<u2").tobytes(), bytes(4), first]
    starts = np.cumsum([0, *map(len, chunks)]).tolist()
    document["bufferViews"] = [
        {"buffer": 0, "byteOffset": start, "byteLength": len(chunk)}
        for start, chunk in zip(starts, chunks, strict=False)
    ]
    document["bufferViews"][0]["byteStride"] = 8
    changed = {"indices": {"bufferView": 2, "componentType": 5125}, "values": {"bufferView": 3}}
    document["accessors"][0] |= {"componentType": 5122, "sparse": {"count": 1} | changed}
    assert_boxes(describe(nearfield, "box.gltf", gltf(document, b"".join(chunks))))


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 2, 3, 0, 1]), (6, [0, 1, 2, 3, 1])])
def test_strips_and_fans(nearfield, mode, order):
    """A tetrahedron. The fan lacks its base."""
    corners = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0], [0, 0, 0]])
    document, data = gltf_parts(corners, order)
    document["meshes"][0]["primitives"][0]["mode"] = mode
    report = describe(nearfield, "solid.glb", glb(document, data))
    assert (report["triangles"], report["open_edges"]) == ((4, 0) if mode == 5 else (3, 3))
    assert report["flipped_triangles"] == 0


def test_draco(nearfield):
    document, _ = gltf_parts()
    name = "KHR_draco_mesh_compression"
    document |= {"extensionsUsed": [name], "extensionsRequired": [name]}
    document["bufferViews"] = [{"buffer": 0, "byteLength": len(DRACO_BOX)}]
    for accessor in document["accessors"]:
        del accessor["bufferView"]
    extension = {name: {"bufferView": 0, "attributes": {"POSITION": 0}}}
    document["meshes"][0]["primitives"][0]["extensions"] = extension
    assert_boxes(describe(nearfield, "box.gltf", gltf(document, DRACO_BOX)))
    document["accessors"][0]["count"] = 70000
    assert "without Draco" in refusal(nearfield, "box.gltf", gltf(document, DRACO_BOX))


@pytest.mark.parametrize("uri", ["thé box.bin", "th%C3%A9%20box.bin"])
def test_a_buffer_is_found_beside_its_gltf(nearfield, uri):
    document, data = gltf_parts()
    (nearfield.folder / "sub").mkdir()
    (nearfield.folder / "sub/thé box.bin").write_bytes(data)
    (nearfield.folder / uri).write_bytes(bytes(len(data)))
    assert_boxes(describe(nearfield, "sub/box.gltf", gltf(document, data, uri)))


def test_missing_and_cut_off_buffers(nearfield):
    document, data = gltf_parts()
    contents = gltf(document, data, "box.bin")
    assert "box.bin: no such file" in refusal(nearfield, "box.gltf", contents)
    (nearfield.folder / "box.bin").write_bytes(data[:-2])
    assert "box.bin: the file is cut off" in refusal(nearfield, "box.gltf", contents)


def accessors_with(index, **changes):
    accessors = gltf_parts()[0]["accessors"]
    accessors[index] |= changes
    return {"accessors": accessors}


REFUSED = {
    "loop": ({"nodes": [{"mesh": 0, "children": [0]}]}, "loop"),
    "deep": ({"nodes": [*({"children": [i + 1]} for i in range(50000)), {"mesh": 0}]}, "256"),
    "absurd positions": (accessors_with(0, count=2**31), "claims more"),
    "absurd indices": (accessors_with(1, count=3 * 2**40), "claims more"),
    "past the buffer": (accessors_with(1, byteOffset=6), "damaged"),
    "absent node": ({"nodes": [{"mesh": 0, "children": [7]}]}, "node that is not there"),
    "flat positions": (accessors_with(0, type="VEC2"), "wrong type"),
    "meshopt": ({"extensionsRequired": ["EXT_meshopt_compression"]}, "meshopt"),
    "no mesh": ({"nodes": [{}]}, "no triangles"),
    "version 1": ({"asset": {"version": "1.0"}}, "not glTF 2"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_gltf_that_cannot_be_read_rightly(nearfield, case):
    changes, cause = REFUSED[case]
    document, data = gltf_parts()
    assert cause in refusal(nearfield, "box.glb", glb(document | changes, data))
