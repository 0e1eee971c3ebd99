"""`bake -o x.nfw`, and .nfw files that are whole, old, newer or made wrongly."""

import json
import struct

import numpy as np
import pytest
from cli_support import HIGH, KNOT, LOW, ROOT, box_distance, write_obj
from nfw_reader import WorldFile, read_chunks, sample, write_chunks

STORED = ROOT / "tests" / "io" / "version1"


def around(low, high, reach, count=20_000):
    return np.random.default_rng(1).uniform(low - reach, high + reach, (count, 3))


def test_a_reader_written_from_the_docs_gets_the_same_distances(nearfield):
    report = nearfield.report("bake", KNOT, "-o", "knot.NFW", "--res", 180, "--range", 6)
    [volume] = WorldFile(nearfield.folder / "knot.NFW").volumes
    assert (volume.band, len(volume.bricks)) == (3, report["bricks"])
    assert report["bricks"] > 1024, "several chunks"
    sidecar = json.loads((nearfield.folder / "knot.NFW.json").read_text())
    assert list(volume.size) == sidecar["size"] == report["size"]
    (nearfield.folder / "knot.NFW.json").unlink()

    points = around(*np.array([report["bounds"]["min"], report["bounds"]["max"]]), 0.3)
    found = sample(nearfield, "knot.NFW", points)
    np.testing.assert_allclose(found, volume.distances(points), atol=volume.voxel / 200)
    exact = sample(nearfield, KNOT, points)
    near = np.abs(exact) < 3 * volume.voxel
    assert np.quantile(np.abs(found - exact)[near], 0.95) < 0.06 * volume.voxel
    assert (found / exact)[~near].min() > 0.3
    assert (np.abs(found) - np.abs(exact))[~near].max() < 0.05 * volume.voxel

    info = nearfield.report("info", "knot.NFW")
    assert (info["kind"], info["memory_bytes"]) == ("sparse", report["memory_bytes"])
    assert "a sparse volume of 180" in nearfield("info", "knot.NFW").stdout


def test_neighbouring_bricks_agree_on_their_face(nearfield):
    nearfield("bake", KNOT, "-o", "knot.nfw", "--res", 100)
    [volume] = WorldFile(nearfield.folder / "knot.nfw").volumes
    for axis in range(3):
        table, bricks = np.moveaxis(volume.table, axis, 0), np.moveaxis(volume.bricks, axis + 1, 1)
        both = (table[:-1] >= 0) & (table[1:] >= 0)
        assert both.any()
        np.testing.assert_array_equal(bricks[table[:-1][both], 7], bricks[table[1:][both], 0])


@pytest.mark.parametrize("source", ["formula", "grid", "stretched grid", "sparse"])
def test_any_field_bakes_to_bricks(nearfield, source):
    box = write_obj(nearfield.folder / "box.obj")
    bounds = "--bounds=-1.5,0,1.5,3.5,3,3.5"
    given = {
        "formula": ["-e", "sd_box(p - vec3(1, 1.5, 2.5), vec3(2, 1, 0.5))", "--voxel", 0.05],
        "grid": ["box.npy"],
        "stretched grid": ["box.npy"],
        "sparse": ["box.nfw"],
    }[source]
    if source != "formula":
        cells = ["--res", "100,50,50"] if source == "stretched grid" else ["--voxel", 0.05]
        nearfield("bake", box, "-o", given[0], bounds, *cells)
    nearfield("bake", *given, "-o", "out.nfw")
    points = around(LOW, HIGH, 0.1)
    exact = box_distance(points)
    found = sample(nearfield, "out.nfw", points)
    np.testing.assert_allclose(found[exact > -0.1], exact[exact > -0.1], atol=0.035)
    assert (found[exact < -0.1] < 0).all()


def test_a_box_without_surface_is_a_problem(nearfield):
    nearfield("bake", KNOT, "-o", "none.nfw", "--bounds", "8,8,8,9,9,9", "--res", 20)
    assert "no surface" in nearfield.report("info", "none.nfw")["problems"][0]
    assert 10 < sample(nearfield, "none.nfw", [[8.5, 8.5, 8.5]])[0] < 15


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-e", "sd_circle(p, 1.0)"], "2D"),
        ([KNOT, "--format", "f16"], "use u8"),
        ([KNOT, "--range", "full"], "twice its band"),
        ([KNOT, "--inside", "positive"], "one encoding"),
        ([KNOT, "--for", "unreal"], "axes"),
        ([KNOT, "--res", 4000, "--cube"], "larger voxels"),
    ],
)
def test_options_that_bricks_cannot_follow_are_refused(nearfield, options, cause):
    assert cause in nearfield.fails("bake", *options, "-o", "x.nfw", status=2)
    assert not list(nearfield.folder.iterdir())


def test_version_1_files_still_open(nearfield):
    """Each is the box at 0.1 a voxel. The world has it in place, and mirrored in y = 0."""
    points = around(LOW, HIGH, 0.2)
    exact = box_distance(points)
    close = np.abs(exact) < 0.3
    for name, mirror in [("volume.nfw", 1), ("world.nfw", 1), ("world.nfw", -1)]:
        found = sample(nearfield, STORED / name, points * [1, mirror, 1])
        np.testing.assert_allclose(found[close], exact[close], atol=0.06)
        assert np.median(np.abs(found - exact)) < 0.002
    assert nearfield.report("info", STORED / "world.nfw")["instances"] == 2


def stored_chunks():
    return read_chunks((STORED / "world.nfw").read_bytes())


def test_later_optional_chunks_are_skipped(nearfield):
    chunks = stored_chunks()
    chunks.insert(2, [b"name", b"a later idea"])
    (nearfield.folder / "later.nfw").write_bytes(write_chunks(chunks))
    points = around(LOW, HIGH, 1, 100)
    np.testing.assert_array_equal(
        sample(nearfield, "later.nfw", points), sample(nearfield, STORED / "world.nfw", points)
    )


def patched(tag, offset, layout, value):
    """With checksums that match, as a faulty writer would leave them."""
    chunks = stored_chunks()
    chunk = next(chunk for chunk in chunks if chunk[0] == tag)
    chunk[1] = bytearray(chunk[1])
    struct.pack_into(layout, chunk[1], offset, value)
    return write_chunks(chunks)


REFUSED = {
    "newer": (lambda: write_chunks(stored_chunks(), version=2), "of version 2, and"),
    "newer chunk": (lambda: write_chunks([*stored_chunks(), [b"MORE", b""]]), "newer Nearfield"),
    "newer codec": (lambda: write_chunks(stored_chunks(), codec=2), "newer Nearfield"),
    "not zstd": (lambda: write_chunks(stored_chunks(), codec=1), "does not decompress"),
    "text mode": (lambda: write_chunks(stored_chunks()).replace(b"\r\n", b"\n"), "text mode"),
    "longer": (lambda: write_chunks(stored_chunks()) + b"\0", "bytes were added"),
    "no chunks": (lambda: write_chunks([]), "WRLD chunk is missing"),
    "twice": (lambda: write_chunks(2 * stored_chunks()), "more chunks"),
    "kind": (lambda: patched(b"WRLD", 0, "<I", 0), "counts"),
    "volumes": (lambda: patched(b"WRLD", 4, "<I", 2), "VOLM chunk is missing"),
    "instances": (lambda: patched(b"WRLD", 8, "<I", 2**24), "INST chunk"),
    "axes": (lambda: patched(b"WRLD", 16, "<i", -(2**31)), "axes"),
    "size": (lambda: patched(b"VOLM", 0, "<i", 2**31 - 1), "damaged"),
    "bricks": (lambda: patched(b"VOLM", 12, "<i", 3_000_000), "BRIK chunk"),
    "voxel": (lambda: patched(b"VOLM", 64, "<d", np.nan), "cubic"),
    "band": (lambda: patched(b"VOLM", 72, "<f", 0), "band"),
    "margin": (lambda: patched(b"VOLM", 76, "<f", -1), "margin"),
    "entry": (lambda: patched(b"TABL", 0, "<i", 2**31 - 1), "brick that is not there"),
    "negative entry": (lambda: patched(b"TABL", 0, "<i", -5), "brick that is not there"),
    "volume": (lambda: patched(b"INST", 0, "<i", 1), "no volume 1"),
    "transform": (lambda: patched(b"INST", 8, "<d", np.inf), "transform"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_cannot_be_read_rightly_is_refused(nearfield, case):
    make, cause = REFUSED[case]
    (nearfield.folder / "bad.nfw").write_bytes(make())
    message = nearfield.fails("info", "bad.nfw")
    assert "bad.nfw: " in message
    assert cause in message
