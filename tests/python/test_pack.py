"""`nearfield pack`."""

import numpy as np
import pytest
import trimesh
from asset_writers import (
    CARD,
    CARD_FACES,
    CARD_UVS,
    Gltf,
    card_points,
    disc_alpha,
    disc_distance,
    encode,
    in_alpha,
    put,
)
from cli_support import BOX_CORNERS, BOX_FACES, HIGH, KNOT, LOW, box_distance, snapshot
from mesh_writers import binary_fbx, fbx_tree
from nfw_reader import WorldFile, sample

BALL = trimesh.creation.icosphere(2, 0.5)


def pack(nearfield, scene, *options, output="level.nfw"):
    name = scene if isinstance(scene, str) else scene.save(nearfield)
    return nearfield.report("pack", name, "-o", output, *options)


def matrix_of(linear, shift):
    return np.r_[np.c_[linear, shift], [[0, 0, 0, 1]]]


def village(ball=BALL.vertices, alpha=None, shift=0, cutoff=0.5, more=0):
    """Two boxes, a ball and a cut-out card."""
    scene = Gltf()
    scene.node(scene.primitive(), name="crate")
    for i in range(1 + more):
        scene.node(mesh=0, name="turned", rotation=[0.6, 0, 0, 0.8], translation=[9 + shift, i, 0])
    scene.node(scene.primitive(ball, BALL.faces), name="ball", translation=[0, -5, 0])
    picture = encode(in_alpha(disc_alpha() if alpha is None else alpha))
    return scene.card(scene.masked(picture, alphaCutoff=cutoff))


def test_instances_keep_any_transform_and_stay_safe(nearfield):
    random = np.random.default_rng(1)
    turn = np.linalg.qr(random.normal(size=(3, 3))).Q
    shear = np.array([[1, 0.8, 0], [0, 1, 0], [0.3, 0, 1]])
    linears = [turn, -turn, turn * [2, 0.5, 1], shear, np.diag([-1, 1, 3]) @ turn]
    matrices = [matrix_of(linear, [20 * i, 0, 0]) for i, linear in enumerate(linears)]
    scene = Gltf()
    scene.add("meshes", {"primitives": [scene.primitive()]})
    for i, matrix in enumerate(matrices):
        child = scene.node(mesh=0, name=f"box{i}", matrix=matrix.T.ravel().tolist())
        scene.node(children=[child], translation=[0, 0, 0.5])
        matrix[2, 3] += 0.5
    report = pack(nearfield, scene, "--voxel", 0.1)
    assert (report["baked"], report["instance_names"]) == (1, [f"box{i}" for i in range(5)])
    world = WorldFile(nearfield.folder / "level.nfw")
    np.testing.assert_allclose(world.instances["rows"], np.array(matrices)[:, :3], atol=1e-12)
    longest = np.linalg.norm(linears, axis=1).max() * world.volumes[0].voxel
    assert 0.084 < longest <= 0.1001

    local = random.uniform(LOW - 2, HIGH + 2, (3000, 3))
    points = np.concatenate([local @ matrix[:3, :3].T + matrix[:3, 3] for matrix in matrices])
    found, exact = sample(nearfield, "level.nfw", points), sample(nearfield, "asset.glb", points)
    clear = np.abs(exact) > 0.05
    assert ((found / exact)[clear] > 0.05).all()
    assert (np.abs(found) < np.abs(exact) + 0.04).all()


def test_fbx_in_centimetres(nearfield):
    places = [[("Lcl Translation", "Lcl Translation", 900.0 * i, 0.0, 0.0)] for i in range(3)]
    settings = [("UnitScaleFactor", "double", 1.0)]
    records = fbx_tree(100 * BOX_CORNERS, placements=places, settings=settings)
    report = pack(nearfield, put(nearfield, "level.fbx", binary_fbx(records)))
    assert (report["instances"], len(report["volumes"])) == (3, 1)
    assert report["volumes"][0]["voxel"] == pytest.approx(4, rel=0.1)
    assert WorldFile(nearfield.folder / "level.nfw").unit == 0.01
    assert sample(nearfield, "level.nfw", [[1900, 150, 305]]) == pytest.approx(5, abs=0.1)


def test_default_resolutions_survive_a_wrong_unit(nearfield):
    def volumes(scale, count=4):
        scene = Gltf()
        for i in range(count):
            corners = scale * (1 + i / 10) * BALL.vertices
            scene.node(scene.primitive(corners, BALL.faces), translation=[2 * scale * i, 0, 0])
        sides = [volume["size"][0] - 6 for volume in pack(nearfield, scene)["volumes"]]
        return np.array(sides)

    assert volumes(1) == pytest.approx(53, rel=0.1)
    assert volumes(0.001) == pytest.approx(45, rel=0.25)
    assert volumes(1000) == pytest.approx(245, rel=0.25)
    assert volumes(40, count=1) == pytest.approx(50 * 40**0.5, rel=0.1)


def test_small_props_do_not_inflate_the_buildings(nearfield):
    scene = Gltf()
    for i, size in enumerate([0.01] * 5 + [30] * 2):
        corners = size * (1 + i / 100) * BALL.vertices
        scene.node(scene.primitive(corners, BALL.faces), translation=[60 * i, 0, 0])
    sides = [volume["size"][0] - 6 for volume in pack(nearfield, scene)["volumes"]]
    assert max(sides) < 420  # Where 512 is the most.


def test_equal_meshes_are_baked_once_and_resolution_follows_size(nearfield):
    scene = Gltf()
    scene.node(scene.primitive())
    scene.node(scene.primitive(), translation=[9, 0, 0])
    scene.node(scene.primitive(2 * BOX_CORNERS), scale=[8, 8, 8])
    report = pack(nearfield, scene)
    assert report["instances"] == 3
    assert [volume["size"][0] - 6 for volume in report["volumes"]] == [100, 400]


def test_cutouts_and_thin_walls(nearfield):
    scene = Gltf()
    scene.card(scene.masked(encode(in_alpha(disc_alpha()))))
    pack(nearfield, scene, "--voxel", 0.01, "--thickness", 0.02)
    points = card_points()
    exact = disc_distance(points) - 0.01
    found = sample(nearfield, "level.nfw", points)
    np.testing.assert_allclose(found[exact < 0.03], exact[exact < 0.03], atol=0.01)
    assert (found[exact > 0.03] > 0.02).all()

    wall = Gltf()
    wall.node(wall.primitive((BOX_CORNERS - LOW) * [1, 1, 0.004]))
    line = np.c_[np.full((200, 2), 1.03), np.linspace(-0.2, 0.2, 200)]
    for options, is_solid in [([], True), (["--keep-thin"], True), (["--no-keep-thin"], False)]:
        pack(nearfield, wall, "--voxel", 0.1, *options)
        if is_solid:
            assert sample(nearfield, "level.nfw", line).min() < -0.02
        else:
            assert sample(nearfield, "level.nfw", line).min() > -0.003


def test_what_cannot_be_seen_is_left_out(nearfield):
    scene = Gltf()
    scene.node(scene.primitive())
    scene.node(mesh=0, scale=[0, 0, 0])
    scene.node(mesh=0, scale=[1, 0, 0])
    scene.node(scene.primitive(2 * BOX_CORNERS), name="UCX_crate")
    glass = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}}
    scene.node(scene.primitive(CARD, CARD_FACES, glass, TEXCOORD_0=CARD_UVS), name="window")
    report = pack(nearfield, scene)
    assert (report["instances"], report["empty_nodes"]) == (1, 3)
    assert report["mesh"]["left_out"]["hulls"] == ["UCX_crate"]
    arguments = "pack", "asset.glb", "-o", "x.nfw", "--include", "window"
    assert "every face is transparent" in nearfield.fails(*arguments)


def test_flattened_morphed_and_skinned_nodes(nearfield):
    scene = Gltf()
    scene.node(scene.primitive(), scale=[1, 0, 1], translation=[0, -9, 0])
    lifted = [{"POSITION": scene.accessor(np.tile([0, 10, 0], (8, 1)))}]
    scene.node(scene.primitive() | {"targets": lifted}, weights=[1])
    scene.node(mesh=1, weights=[1], translation=[0, 10, 0])
    scene.node(mesh=1)
    bone = scene.node(translation=[0, 30, 0])
    joints = scene.accessor(np.zeros((8, 4)), "u1")
    weights = np.tile([1, 0, 0, 0], (8, 1))
    skin = scene.add("skins", {"joints": [bone]})
    scene.node(scene.primitive(JOINTS_0=joints, WEIGHTS_0=weights), skin=skin)
    report = pack(nearfield, scene, "--voxel", 0.1)
    assert (report["instances"], report["baked"]) == (5, 4)
    points = [[1, y, 2.5] for y in (-9.2, 0.3, 10.3, 20.3, 30.3)]
    np.testing.assert_allclose(
        sample(nearfield, "level.nfw", points), [0.144, 0.2, 0.2, 0.2, 0.2], atol=0.01
    )


def test_gpu_instancing(nearfield):
    scene = Gltf()
    attributes = {
        "TRANSLATION": scene.accessor([[0, 0, 0], [10, 0, 0]]),
        "ROTATION": scene.accessor([[0, 0, 0, 1], [0, 0, 1, 0]], "<i2", normalized=True),
    }
    copies = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    scene.node(scene.primitive(), scale=[2, 2, 2], extensions=copies)
    assert pack(nearfield, scene, "--voxel", 0.2)["instances"] == 2
    local = np.array([[3.1, 1, 2.5], [0, 1, 2.1]])
    points = 2 * np.r_[local, local * [-1, -1, 1] + [10, 0, 0]]
    for source in ("level.nfw", "asset.glb"):
        found = sample(nearfield, source, points)
        np.testing.assert_allclose(found, np.tile(2 * box_distance(local), 2), atol=0.01)
    attributes["SCALE"] = scene.accessor([[1, 1, 1]])
    assert "differ in length" in nearfield.fails("info", scene.save(nearfield))


EDITS = {
    "nothing": ({}, [], 0),
    "a move": ({"shift": 3.7}, [], 0),
    "more instances": ({"more": 2}, [], 0),
    "a mesh": ({"ball": BALL.vertices * [1, 1, 0.9]}, [], 1),
    "a texture": ({"alpha": disc_alpha()[::-1]}, [], 1),
    "a cutoff": ({"cutoff": 0.2}, [], 1),
    "no cut-outs": ({}, ["--cutouts", "off"], 1),
    "fewer meshes": ({}, ["--exclude", "ball"], 0),
    "the voxel": ({}, ["--voxel", 0.07], 3),
    "the sign": ({}, ["--sign", "shell"], 3),
    "the thickness": ({}, ["--thickness", 0.1], 3),
    "thin walls": ({}, ["--no-keep-thin"], 3),
}


@pytest.mark.parametrize("edit", EDITS)
def test_packing_again_bakes_only_what_changed(nearfield, edit):
    changes, options, changed = EDITS[edit]
    assert pack(nearfield, village())["baked"] == 3
    again = pack(nearfield, village(**changes), *options)
    assert (again["baked"], again["reused"]) == (changed, len(again["volumes"]) - changed)
    first = (nearfield.folder / "level.nfw").read_bytes()
    assert pack(nearfield, "asset.glb", *options, "--fresh", "--threads", 5)["reused"] == 0
    assert (nearfield.folder / "level.nfw").read_bytes() == first


def test_a_damaged_old_file_is_baked_afresh(nearfield):
    pack(nearfield, village())
    path = nearfield.folder / "level.nfw"
    whole = path.read_bytes()
    path.write_bytes(whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:])
    assert pack(nearfield, "asset.glb")["reused"] == 0
    assert path.read_bytes() == whole


@pytest.mark.parametrize("budget", [0.03, 0.2, 1.5])
def test_a_budget_is_nearly_filled(nearfield, budget):
    report = pack(nearfield, village(), "--budget", budget)
    used = report["memory_bytes"] + 104 * report["instances"]
    assert 0.6e6 * budget < used <= 1e6 * budget
    assert report["bytes"] < used
    edited = village(ball=BALL.vertices * [1, 1, 0.999])
    assert pack(nearfield, edited, "--budget", budget)["baked"] == 1
    pack(nearfield, edited, "--budget", budget, output="fresh.nfw")
    files = snapshot(nearfield.folder)
    assert files["level.nfw"] == files["fresh.nfw"]


def test_a_budget_keeps_to_the_voxel(nearfield):
    report = pack(nearfield, village(), "--budget", 100, "--voxel", 0.1)
    assert [volume["voxel"] for volume in report["volumes"]] == pytest.approx([0.1] * 3)
    assert pack(nearfield, village(), "--budget", 0.1, "--voxel", 1e-6)["memory_bytes"] < 1e5


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([KNOT, "-o", "x.dds"], 2, ".nfw"),
        ([KNOT], 2, "needs an output"),
        ([KNOT, "-o", "level.nfw", "--budget", 0], 2, "megabytes"),
        ([KNOT, "-o", "level.nfw", "--budget", 0.001], 1, "even at the lowest resolution"),
        ([KNOT, "-o", "level.nfw", "--voxel", 1e-7], 1, "the mesh"),
        (["-e", "sd_heart(p)", "-o", "level.nfw"], 2, "op_extrude"),
        (["broken.glb", "-o", "level.nfw"], 1, "finite"),
    ],
)
def test_refusals_leave_the_old_file(nearfield, arguments, status, cause):
    put(nearfield, "level.nfw", "old")
    scene = Gltf()
    scene.node(scene.primitive(np.where(BOX_CORNERS == 3, np.nan, BOX_CORNERS), BOX_FACES))
    scene.save(nearfield, "broken.glb")
    before = snapshot(nearfield.folder)
    assert cause in nearfield.fails("pack", *arguments, status=status)
    assert snapshot(nearfield.folder) == before
