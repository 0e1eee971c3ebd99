"""nearfield info: what a file holds, and what is wrong with it."""

import os

import numpy as np
import pytest
from cli_support import BOX_CORNERS, BOX_FACES, HIGH, KNOT, LOW, bake, box_distance, write_obj


def test_closed_mesh(nearfield, tmp_path):
    write_obj(tmp_path / "box.obj")
    report = nearfield.report("info", "box.obj")
    assert (report["kind"], report["triangles"], report["closed"]) == ("mesh", 12, True)
    assert report["bounds"] == {"min": list(LOW), "max": list(HIGH)}
    assert (report["area"], report["volume"]) == pytest.approx((28, 8))
    assert report["problems"] == []
    assert nearfield("info", "box.obj").stdout.splitlines() == [
        "box.obj: a closed mesh of 12 triangles in 1 part",
        "  bounds     -1, 0.5, 2 to 3, 2.5, 3",
        "  extent     4 x 2 x 1",
        "  area       28",
        "  volume     8",
        "No problems found.",
    ]


def test_the_example_mesh_is_sound(nearfield):
    assert nearfield.report("info", KNOT)["problems"] == []


@pytest.mark.parametrize(
    ("faces", "problem"),
    [
        (BOX_FACES[2:], "1 opening, closed"),
        (BOX_FACES[:, ::-1], "12 flipped triangles"),
        ([*BOX_FACES, (0, 8, 1), (1, 8, 0)], "2 degenerate triangles"),
    ],
)
def test_mesh_problems(nearfield, tmp_path, faces, problem):
    write_obj(tmp_path / "bad.obj", [*BOX_CORNERS, BOX_CORNERS[:2].mean(axis=0)], faces)
    (reported,) = nearfield.report("info", "bad.obj")["problems"]
    assert problem in reported
    assert f"Problem: {reported}." in nearfield("info", "bad.obj").stdout


def test_an_open_mesh_has_no_volume(nearfield, tmp_path):
    report = nearfield.report("info", write_obj(tmp_path / "open.obj", faces=BOX_FACES[2:]))
    assert (report["closed"], report["open_edges"], report["volume"]) == (False, 4, None)


@pytest.mark.parametrize("name", ["f32", "f16", "u16", "u8"])
def test_volume(nearfield, name):
    volume = bake(nearfield, "--res", 20, "--format", name)
    report = nearfield.report("info", "out.npy")
    assert (report["kind"], report["size"], report["problems"]) == ("volume", [20, 12, 8], [])
    assert report["bounds"] == {"min": list(volume.low), "max": list(volume.high)}
    distances = box_distance(volume.centres)
    expected = {"min": np.min(distances), "max": np.max(distances)}
    assert report["distance"] == pytest.approx(expected, abs=0.01)
    assert f"a volume of 20 x 12 x 8 {name} texels" in nearfield("info", "out.npy").stdout


@pytest.mark.parametrize(
    ("bounds", "problem"),
    [("5,5,5,6,6,6", "no sample is inside"), ("0,1,2.25,0.5,1.5,2.75", "no sample is outside")],
)
def test_a_volume_with_no_surface(nearfield, bounds, problem):
    bake(nearfield, "--res", 4, "--bounds", bounds)
    assert problem in nearfield("info", "out.npy").stdout


def test_devices(nearfield, tmp_path):
    options = {
        "env": {"NEARFIELD_ISA": "baseline", "OCL_ICD_VENDORS": str(tmp_path)},
        "preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
    }
    assert nearfield("info", "--devices", **options).stdout == "cpu: 1 core, baseline kernels\n"
    assert nearfield.report("info", "--devices", **options)["devices"] == [
        {"name": "cpu", "instruction_set": "baseline", "cores": 1}
    ]
