"""Batches, and grids in chunks, on a cluster of two worker processes."""

import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
import zarr
from distributed import Client, WorkerPlugin
from package_support import CUBE_FACES, CUBE_VERTICES, EXAMPLES, KNOT, ROOT, same_bytes

import nearfield as nf
import nearfield.dask as nfd


@pytest.fixture(scope="module")
def client():
    with Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as client:
        yield client


def dirty_mesh():
    """A box without a lid, an inverted one through it, a doubled face and a loose sheet."""
    cube = CUBE_VERTICES[CUBE_FACES]
    sheet = [[(-1, -1, 2), (2, -1, 2.2), (0, 2, 1.9)]]
    return nf.Mesh(np.concatenate([cube[2:], cube[:, ::-1] * 0.6 + 0.8, cube[3:4], sheet]))


def assert_chunks_match(field, chunks, **options):
    array = nfd.bake_zarr(field, "grid.zarr", chunks=chunks, overwrite=True, **options)
    assert array.nchunks > 2
    stored, whole = zarr.open_array("grid.zarr", mode="r"), field.bake(device="cpu", **options)
    assert stored[...].tobytes() == whole.texels.tobytes()
    assert nf.Grid(stored[...], stored.attrs["nearfield"]).info == whole.info


def test_chunks_make_the_one_grid(client):
    assert_chunks_match(dirty_mesh(), 24, res=50, keep_thin=True)
    assert_chunks_match(nf.load(EXAMPLES / "paw.svg"), (64, 128), res=150, type="msdf", format="u8")
    assert_chunks_match(nf.load(EXAMPLES / "drops.glsl", time=1), 24, res=40, format="f16")


def test_chunks_of_the_shared_dirty_meshes():
    paths = sorted((ROOT.parent / "shared/data/dirty-meshes").glob("*.obj"))
    if not paths:
        pytest.skip("the shared data is absent")
    for field in map(nf.load, paths):
        chunked = nfd.bake(field, chunks=16, res=24).compute(scheduler="synchronous")
        assert chunked.tobytes() == field.bake(res=24).texels.tobytes()


class KillOnce(WorkerPlugin):
    """The first worker to have finished five tasks dies as it starts the next."""

    def __init__(self, mark):
        self.mark, self.finished = mark, 0

    def transition(self, key, start, finish, **_):
        self.finished += start == "executing"
        if finish == "executing" and self.finished >= 5:
            try:
                os.mkdir(self.mark)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


def test_a_worker_may_die_midway(client, tmp_path):
    before = set(client.run(os.getpid).values())
    client.register_plugin(KillOnce(tmp_path / "killed"), name="kill")
    assert_chunks_match(dirty_mesh(), 16, res=64)
    assert (tmp_path / "killed").exists()
    client.wait_for_workers(2)
    client.unregister_worker_plugin("kill")
    assert set(client.run(os.getpid).values()) != before


def test_only_a_zarr_array_is_replaced(client, ball):
    Path("work").mkdir()
    Path("work/notes.txt").write_text("mine")
    for store in ("work", "work/notes.txt"):
        with pytest.raises(nf.FileError):
            nfd.bake_zarr(ball, store, res=8, overwrite=True)
    assert Path("work/notes.txt").read_text() == "mine"
    nfd.bake_zarr(ball, "ball.zarr", res=8)
    with pytest.raises(nf.FileError, match="overwrite"):
        nfd.bake_zarr(ball, "ball.zarr", res=8)


def names(paths):
    return sorted(str(Path(path).relative_to(Path.cwd())) for path in paths)


@pytest.mark.parametrize("bake_batch", [nf.bake_batch, nfd.bake_batch])
def test_a_batch(client, bake_batch):
    Path("in/deep").mkdir(parents=True)
    for name in ("in/knot.obj", "in/deep/knot.obj"):
        shutil.copy(KNOT, name)
    shutil.copy(EXAMPLES / "paw.svg", "in")
    Path("in/bad.stl").write_text("no triangles")
    report = bake_batch("in", "out", res=16)
    assert not report
    assert names(report.failed) == ["in/bad.stl"]
    assert names(report.baked.values()) == ["out/deep/knot.dds", "out/knot.dds", "out/paw.png"]
    nf.run("bake", KNOT, "--res", 16, "-o", "knot.dds")
    assert same_bytes("knot.dds", "out/deep/knot.dds")

    Path("in/bad.stl").unlink()
    with open("in/knot.obj", "a") as file:
        file.write("# changed\n")
    report = bake_batch("in", "out", res=16)
    assert report
    assert (names(report.baked), len(report.skipped)) == (["in/knot.obj"], 2)
    assert len(bake_batch("in", "out", res=12).baked) == 3
    with pytest.raises(TypeError, match="did you mean 'sign'"):
        bake_batch("in", "out", load={"sing": "none"})


class CrashOnBad(WorkerPlugin):
    """Stands for an importer that crashes on one file."""

    def setup(self, worker):
        self.path = path = nf._convert.path
        nf._convert.path = lambda name: os._exit(1) if "crash.obj" in str(name) else path(name)

    def teardown(self, worker):
        nf._convert.path = self.path


def test_an_input_that_kills_its_worker_fails_alone(client):
    Path("in").mkdir()
    for name in ("a", "b", "crash", "d"):
        shutil.copy(KNOT, f"in/{name}.obj")
    client.register_plugin(CrashOnBad(), name="crash")
    client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
    report = nfd.bake_batch("in", "out", res=8)
    client.wait_for_workers(2)
    client.unregister_worker_plugin("crash")
    assert (names(report.failed), len(report.baked)) == (["in/crash.obj"], 3)


def test_two_inputs_never_share_an_output(client):
    for name, source in (("a/shape.obj", KNOT), ("b/shape.glsl", EXAMPLES / "drops.glsl")):
        Path(name).parent.mkdir()
        shutil.copy(source, name)
    inputs = ["a/shape.obj", "b/shape.glsl"]
    report = nfd.bake_batch(inputs, "out", res=8, extension="npy")
    assert (names(report.failed), list(Path("out").glob("*.npy"))) == (inputs, [])
    report = nfd.bake_batch(inputs, "out", res=8, extension="npy", keep_extension=True)
    assert names(report.baked.values()) == ["out/shape.glsl.npy", "out/shape.obj.npy"]
