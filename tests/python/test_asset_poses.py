"""Skins, morph targets and animation, by glTF's rules, and sequences of frames."""

import functools
import json
import resource

import numpy as np
import pytest
from asset_writers import (
    CENTRE,
    RADIUS,
    Fbx,
    Gltf,
    box_of,
    disc_alpha,
    encode,
    fields,
    in_alpha,
    put,
)
from cli_support import BOX_CORNERS, HIGH, LOW, Volume, box_distance, snapshot, write_obj
from mesh_writers import binary_fbx

IS_HIGH = BOX_CORNERS[:, 0] == HIGH[0]


def assert_box(nearfield, source, corners, *options, atol=1e-5):
    wanted = [np.min(corners, 0), np.max(corners, 0)]
    np.testing.assert_allclose(box_of(nearfield, source, *options), wanted, rtol=0, atol=atol)


def turned(points, degrees):
    """About z."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])


def turn(degrees):
    return [0, 0, np.sin(np.radians(degrees / 2)), np.cos(np.radians(degrees / 2))]


def along_x(*distances):
    return np.outer(distances, [1, 0, 0])


def slider(nearfield, values, interpolation="LINEAR", times=(1, 3)):
    made = Gltf()
    node = made.node(made.primitive(), translation=[0, 7, 0])
    made.animate("Slide", node, "translation", times, along_x(*values), interpolation)
    return made.save(nearfield)


@pytest.mark.parametrize(
    ("interpolation", "values", "moments"),
    [
        ("LINEAR", [2, 6], {-1: 2, 1.5: 3, 3: 6, 99: 6}),
        ("STEP", [2, 6], {2.99: 2, 3: 6}),
        # The cubic t^3, whose slopes at 1 and 3 are 3 and 27.
        ("CUBICSPLINE", [50, 1, 3, 27, 27, 50], {0: 1, 1.5: 3.375, 2: 8, 4: 27}),
    ],
)
def test_interpolation(nearfield, interpolation, values, moments):
    source = slider(nearfield, values, interpolation)
    assert_box(nearfield, source, BOX_CORNERS + np.array([0, 7, 0]))
    for time, shift in moments.items():
        assert_box(nearfield, source, BOX_CORNERS + along_x(shift), "--time", time)


def test_rotation_takes_the_short_arc_at_a_steady_rate(nearfield):
    made = Gltf()
    node = made.node(made.primitive(), scale=[2, 1, 1], translation=[0, 0, 5])
    keys = made.accessor([turn(0), -np.array(turn(160))], "<i2", normalized=True)
    made.animate("Spin", node, "rotation", [0, 1], keys)
    wanted = turned(BOX_CORNERS * [2, 1, 1], 40) + np.array([0, 0, 5])
    assert_box(nearfield, made.save(nearfield), wanted, "--time", 0.25, atol=1e-3)


def skinned(made, binds=True):
    """The box's high end follows the second joint by three quarters, in two sets of weights."""
    joints = made.accessor(np.tile([1, 0, 0, 0], (8, 1)), "u1")
    second = np.outer(IS_HIGH, [0.75, 0, 0, 0])
    first = np.outer(1 - second[:, 0], [0, 1, 0, 0])
    weights = [made.accessor(each, "<u2", normalized=True) for each in (first, second)]
    primitive = made.primitive(
        JOINTS_0=joints, WEIGHTS_0=weights[0], JOINTS_1=joints, WEIGHTS_1=weights[1]
    )
    tip = made.node(translation=[2, 0, 0], rotation=turn(90))
    root = made.node(children=[tip], translation=[0, 0, 4])
    inverse = np.tile(np.eye(4), (2, 1, 1))
    inverse[1, 3, 0] = -2
    skin = {"joints": [root, tip]} | (
        {"inverseBindMatrices": made.accessor(inverse)} if binds else {}
    )
    made.node(primitive, skin=made.add("skins", skin), translation=[100, 0, 0], scale=[-3, 3, 3])
    return primitive, tip


def bent(degrees, corners=BOX_CORNERS, pivot=2):
    moved = turned(corners - along_x(pivot), degrees) + along_x(2)
    return corners + 0.75 * IS_HIGH[:, None] * (moved - corners) + np.array([0, 0, 4])


@pytest.mark.parametrize("binds", [True, False])
def test_a_skin_follows_its_joints_and_not_its_node(nearfield, binds):
    made = Gltf()
    _, tip = skinned(made, binds)
    made.animate("Bend", tip, "rotation", [0, 2], [turn(0), turn(60)])
    source = made.save(nearfield)
    assert_box(nearfield, source, bent(90, pivot=2 * binds), atol=1e-3)
    assert_box(
        nearfield, source, bent(30, pivot=2 * binds), "--animation", "Bend", "--time", 1, atol=1e-3
    )
    assert nearfield.report("info", source, "--time", 0)["volume"] > 0


def test_a_skeleton_outside_the_scene(nearfield):
    made = Gltf()
    skinned(made)
    made.document["scenes"] = [{"nodes": [2]}]
    assert_box(nearfield, made.save(nearfield), bent(90), atol=1e-3)


def test_morph_targets_come_before_the_skin(nearfield):
    made = Gltf()
    primitive, _ = skinned(made)
    longer, higher = along_x(*IS_HIGH), np.tile([0.0, 0, 1], (8, 1))
    primitive["targets"] = [
        {"POSITION": made.accessor(longer)},
        {},
        {"POSITION": made.accessor(higher)},
    ]
    made.document["meshes"][0]["weights"] = [1, 0, 2]
    assert_box(
        nearfield, made.save(nearfield), bent(90, BOX_CORNERS + longer + 2 * higher), atol=1e-3
    )
    made.document["nodes"][2]["weights"] = [0.5, 0, 0]
    made.animate("Grow", 2, "weights", [0, 1], [0, 0, 0, 4, 9, -2])
    source = made.save(nearfield)
    assert_box(nearfield, source, bent(90, BOX_CORNERS + longer / 2), atol=1e-3)
    assert_box(
        nearfield, source, bent(90, BOX_CORNERS + 2 * longer - higher), "--time", 0.5, atol=1e-3
    )


def test_a_cutout_moves_with_its_card(nearfield):
    made = Gltf()
    made.card(made.masked(encode(in_alpha(disc_alpha()))))
    made.animate("Grow", 0, "scale", [0, 1], [[0, 0, 0], [4, 4, 4]])
    corners = 2 * np.array([[*CENTRE - RADIUS, 0], [*CENTRE + RADIUS, 0]])
    assert_box(nearfield, made.save(nearfield), corners, "--time", 0.5, atol=0.03)


def test_choosing_an_animation(nearfield):
    made = Gltf()
    box = made.node(made.primitive())
    parent = made.node(children=[box])
    for name, node, shift in [("Rig|Walk", box, 1), ("walk fast", box, 2), ("", parent, 4)]:
        made.animate(name, node, "translation", [0, shift], along_x(shift, shift))
    source = made.save(nearfield)
    for name, shift in {"Rig|Walk": 1, "walk": 1, "WALK FAST": 2, "2": 4, "1": 2, "*": 6}.items():
        assert_box(nearfield, source, BOX_CORNERS + along_x(shift), "--animation", name)
    assert "3 animations; name one of them (2, Rig|Walk, walk fast)" in nearfield.fails(
        "info", source, "--time", 1
    )
    assert "no animation is called Run; choose among" in nearfield.fails(
        "info", source, "--animation", "Run"
    )
    listed = nearfield.report("info", source)["animations"]
    assert listed[1] == {"name": "walk fast", "duration": 2, "plays": False}
    said = nearfield(
        "bake", source, "-o", "a.npy", "--res", 8, "--animation", "walk", "--time", 0.5
    )
    assert "Posed at 0.5 s of Rig|Walk, which lasts 1 s" in said.stderr
    still = write_obj(nearfield.folder / "box.obj")
    assert "has no animation" in nearfield.fails("info", still, "--animation", "Walk")


@pytest.mark.parametrize(
    ("times", "values", "cause"),
    [((3, 1), [0, 1], "out of order"), ((1, 2, 3), [0, 1], "fewer values than keys")],
)
def test_damaged_animations(nearfield, times, values, cause):
    source = slider(nearfield, values, times=times)
    assert cause in nearfield.fails("info", source, "--time", 1)
    nearfield("info", source)


def fbx_curve(made, owner, slot, channel, values):
    """Two keys, at 0 and 2 s."""
    stack = made.add("AnimationStack", "Take")
    layer = made.add("AnimationLayer", "Base", parent=stack)
    node = made.add("AnimationCurveNode", "curves", parent=layer)
    made.connect(node, owner, slot)
    keys = fields(
        KeyTime=np.array([0, 2 * 46186158000], "<i8"), KeyValueFloat=np.array(values, "<f4")
    )
    made.add("AnimationCurve", "", "", keys, node, channel)
    return binary_fbx(made.records)


@pytest.mark.parametrize("pivot", [0.0, 1.0])
def test_fbx_keys_on_a_node_with_pre_and_post_rotation(nearfield, pivot):
    placement = [
        ("Lcl Translation", "Lcl Translation", 5.0, 0.0, 0.0),
        ("PreRotation", "Vector3D", 0.0, 0.0, 20.0),
        ("PostRotation", "Vector3D", 0.0, 0.0, 5.0),
        ("RotationPivot", "Vector3D", pivot, 0.0, 0.0),
    ]
    source = put(
        nearfield,
        "a.fbx",
        fbx_curve(Fbx(placements=[placement]), 2, "Lcl Rotation", "d|Z", [0, 60]),
    )
    for options, degrees in [((), 15), (("--time", 1), 45)]:
        wanted = turned(BOX_CORNERS - along_x(pivot), degrees) + along_x(5 + pivot)
        assert_box(nearfield, source, wanted, *options)


def test_fbx_skin(nearfield):
    made = Fbx()
    skin = made.add("Deformer", "skin", "Skin", parent=1)
    bone = made.add("Model", "Bone", "LimbNode", parent=0)
    cluster = fields(
        Indexes=np.flatnonzero(IS_HIGH).astype("<i4"),
        Weights=np.ones(4),
        Transform=np.eye(4).ravel(),
        TransformLink=np.eye(4).ravel(),
    )
    made.connect(bone, made.add("Deformer", "cluster", "Cluster", cluster, skin))
    source = put(nearfield, "a.fbx", fbx_curve(made, bone, "Lcl Translation", "d|X", [0, 6]))
    assert_box(
        nearfield, source, BOX_CORNERS + along_x(*3 * IS_HIGH), "--animation", "Take", "--time", 1
    )


def test_fbx_blend_shape(nearfield, monkeypatch):
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")  # Assimp leaks its blend shapes' keys.
    made = Fbx()
    shapes = made.add("Deformer", "shapes", "BlendShape", parent=1)
    channel = made.add("Deformer", "Long", "BlendShapeChannel", parent=shapes)
    offsets = fields(
        Indexes=np.flatnonzero(IS_HIGH).astype("<i4"),
        Vertices=np.tile([8.0, 0, 0], 4),
        Normals=np.zeros(12),
    )
    made.add("Geometry", "Long", "Shape", offsets, channel)
    source = put(
        nearfield, "a.fbx", fbx_curve(made, channel, "DeformPercent", "d|DeformPercent", [0, 100])
    )
    assert_box(nearfield, source, BOX_CORNERS)
    assert_box(nearfield, source, BOX_CORNERS + along_x(*2 * IS_HIGH), "--time", 0.5)


def bake_frames(nearfield, *options):
    """The frames' times and volumes, which must share one sidecar."""
    report = nearfield.report("bake", *options, "--res", 24)
    paths = [nearfield.folder / name for name in report["files"]]
    assert len({path.read_bytes() for path in paths[1::2]}) == 1
    assert report["frames"] == len(report["times"]) == len(paths) / 2
    return report["times"], [Volume(path) for path in paths[::2]]


@pytest.mark.parametrize(
    ("values", "options", "times"),
    [
        ([0, 4, 8], [], [0, 2 / 3, 4 / 3, 2]),
        ([0, 4, 0], [], [0, 0.5, 1, 1.5]),
        ([0, 4, 8], ["--time", 0.5], [0.5, 1, 1.5, 2]),
        ([0, 4, 8], ["--fps", 10, "--time", 1], [1, 1.1, 1.2, 1.3]),
    ],
)
def test_frames_of_a_mesh(nearfield, values, options, times):
    source = slider(nearfield, values, times=(0, 1, 2))
    found, volumes = bake_frames(nearfield, source, "-o", "slide.npy", "--frames", 4, *options)
    assert found == pytest.approx(times)
    assert (nearfield.folder / "slide-003.npy").exists()
    for shift, volume in zip(along_x(*np.interp(times, [0, 1, 2], values)), volumes, strict=True):
        volume.assert_holds(box_distance(volume.centres - shift))
        assert (volume.low < LOW + shift).all()
        assert (volume.high > HIGH + shift).all()


def test_frames_of_a_formula_share_the_full_range(nearfield):
    ball = "length(p - vec3(4.0 * iTime, 0, 0)) - 1.0"
    options = [
        "-o",
        "ball%02d.npy",
        "--frames",
        3,
        "--fps",
        2,
        "--format",
        "u16",
        "--range",
        "full",
    ]
    times, volumes = bake_frames(nearfield, "-e", ball, *options)
    assert times == [0, 0.5, 1]
    encoding = json.loads((nearfield.folder / "ball02.npy.json").read_text())["encoding"]
    for time, volume in zip(times, volumes, strict=True):
        wanted = np.linalg.norm(volume.centres - along_x(4 * time), axis=-1) - 1
        found = encoding["offset"] + encoding["scale"] * volume.texels / 65535
        np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-3)
    assert volumes[0].low[0] < -1 < 5 < volumes[0].high[0] < 6.5


def test_a_frame_that_fails_leaves_all_the_old_ones(nearfield):
    command = ["bake", "-o", "a.png", "--frames", 3, "--res", 32, "--bounds", "-1,-1,-1,1,1,1"]
    nearfield(*command, "-e", "sd_sphere(p, 0.5)")
    before = snapshot(nearfield.folder)
    # Only the first frame is plain enough to fit.
    noisy = "p.x + sin(iTime * 9000.0 * p.x * p.y * p.z)"
    limit = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (4096, 4096))
    assert "a-001.png" in nearfield.fails(*command, "-e", noisy, preexec_fn=limit)
    assert snapshot(nearfield.folder) == before


def test_frames_for_an_engine(nearfield):
    source = slider(nearfield, [0, 4])
    report = nearfield.report(
        "bake", source, "-o", "a", "--for", "godot", "--frames", 2, "--res", 16
    )
    assert report["files"][3:] == ["a-001.exr", "a-001.exr.json", "a-001.exr.import"]
    assert all((nearfield.folder / name).exists() for name in report["files"])


def test_frames_that_make_no_sense(nearfield):
    still, moving = write_obj(nearfield.folder / "box.obj"), slider(nearfield, [0, 4])
    (nearfield.folder / "b-001.npy").mkdir()
    before = snapshot(nearfield.folder)
    for arguments, cause in [
        ([still, "--frames", 2], "a mesh with an animation"),
        ([moving, "--frames", 2, "--time", 3], "ends at 3 s"),
        ([moving, still, "--frames", 2], "each INPUT on its own"),
        ([moving, "--fps", 2], "add --frames"),
    ]:
        assert cause in nearfield.fails("bake", *arguments, "-o", "a.npy", status=2)
    assert "b-001.npy" in nearfield.fails("bake", moving, "-o", "b.npy", "--frames", 2)
    assert snapshot(nearfield.folder) == before
