"""Choosing a device. The first OpenCL device is PoCL, in CI."""

import numpy as np
import pytest
from cli_support import KNOT

BAKE = ["bake", "knot.obj", "--res", "24", "-o"]


@pytest.fixture
def no_opencl(tmp_path):
    (tmp_path / "vendors").mkdir()
    return {"OCL_ICD_VENDORS": str(tmp_path / "vendors")}


@pytest.fixture(autouse=True)
def knot(tmp_path):
    (tmp_path / "knot.obj").write_bytes(KNOT.read_bytes())


def test_a_named_device_gives_the_cpus_field(nearfield, tmp_path):
    on_cpu = nearfield.report(*BAKE, "cpu.npy", "--device", "cpu")
    on_card = nearfield.report(*BAKE, "card.npy", "--device", "opencl:0")
    listed = nearfield.report("info", "--devices")["devices"][1]
    assert (on_card["device"], on_card["device_name"]) == (listed["name"], listed["model"])
    assert on_cpu["device"] == "cpu"
    assert on_card["seconds"]["kernels"] > 0
    assert np.allclose(np.load(tmp_path / "card.npy"), np.load(tmp_path / "cpu.npy"), atol=1e-3)


def test_without_opencl_the_cpu_works_silently(nearfield, no_opencl):
    assert nearfield(*BAKE, "a.npy", "--quiet", env=no_opencl).stderr == ""
    devices = nearfield.report("info", "--devices", env=no_opencl)["devices"]
    assert [device["name"] for device in devices] == ["cpu"]


@pytest.mark.parametrize(
    ("device", "words"), [("gpu", "finds no GPU"), ("opencl:3", "no OpenCL device 3")]
)
def test_a_missing_device_is_an_error(nearfield, no_opencl, tmp_path, device, words):
    assert words in nearfield(*BAKE, "a.npy", "--device", device, env=no_opencl, status=1).stderr
    assert not (tmp_path / "a.npy").exists()
