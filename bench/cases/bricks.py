"""Sparse volumes: their size, accuracy and speed against OpenVDB, and packing the test level."""

import json
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench import figures, level, meshes
from bench.cases.accuracy import libigl_distances
from bench.contenders import driver_command, driver_seconds
from bench.figures import Case, Figure
from bench.machine import PROGRAM, ROOT, THREADS, scratch
from bench.measure import median_seconds, run, wall_seconds

RESOLUTION = 512
BAND = 4
JUDGED = 100_000
OPENVDB = [ROOT / "build/peers/openvdb/bin/python", ROOT / "bench/openvdb_peer.py"]

METHOD = (
    f"bricks: {RESOLUTION} voxels on the longest side, the default margins included, and a "
    f"{BAND}-voxel band. Both sides start from the mesh in memory; OpenVDB 13 makes a 3-voxel band "
    f"with the same voxel. libigl judges {JUDGED:,} points scattered evenly through the band, and "
    "a fifth as many beyond it, up to half the box outside. Packing is the whole command."
)


def report(*arguments: object) -> Any:
    return json.loads(run([PROGRAM, *arguments, "--json", "--threads", THREADS]))


@cache
def bake(name: str) -> Any:
    output = scratch(f"{name}.nfw")
    return report("bake", meshes.source_file(name), "-o", output, "--res", RESOLUTION)


def sample(source: Path, points: NDArray[np.float64]) -> NDArray[np.float32]:
    np.save(given := scratch("points.npy"), points)
    report("sample", source, "--points", given, "-o", found := scratch("distances.npy"))
    return np.asarray(np.load(found))


def measure_size() -> list[Figure]:
    baked = bake("koala")
    return [
        figures.at_most("in memory", baked["memory_bytes"] / 1e6, 8, "{:.2f} MB"),
        figures.at_most("on disk", baked["bytes"] / 1e6, 4, "{:.2f} MB"),
    ]


def measure_accuracy() -> list[Figure]:
    baked, mesh = bake("koala"), meshes.load("koala")
    volume, voxel = Path(baked["files"][0]), baked["voxel"][0]
    low, high = np.array(baked["bounds"]["min"]), np.array(baked["bounds"]["max"])
    random = np.random.default_rng(3)
    scattered = random.uniform(low, high, (20 * JUDGED, 3))
    # The mesh's own field only picks the points.
    is_near = np.abs(sample(meshes.source_file("koala"), scattered)) < BAND * voxel
    near = scattered[is_near][:JUDGED]
    errors = np.abs(sample(volume, near) - libigl_distances(mesh, near)) / voxel

    outside = random.uniform(1.5 * low - high / 2, 1.5 * high - low / 2, (JUDGED // 10, 3))
    far = np.r_[scattered[~is_near][: JUDGED // 10], outside]
    exact = libigl_distances(mesh, far) / voxel
    excess = (sample(volume, far) / voxel - exact) * np.sign(exact)
    style = "{:.3f} voxel"
    return [
        figures.at_most(
            "error in the band, 99th percentile", np.quantile(errors, 0.99), 0.06, style
        ),
        figures.at_most("largest error in the band", errors.max(), 0.35, style),
        figures.at_most("most overstated beyond it", excess[abs(exact) > BAND].max(), 0.06, style),
    ]


def measure_speed(name: str) -> list[Figure]:
    mesh = meshes.load(name)
    command = driver_command("nearfield", mesh, ["bricks", RESOLUTION])
    ours = median_seconds(lambda: driver_seconds(command))
    peer = median_seconds(lambda: float(run([*OPENVDB, *mesh.raw_files, bake(name)["voxel"][0]])))
    return [figures.speed("sparse bake", ours, "OpenVDB", peer, 5)]


def measure_repacking() -> list[Figure]:
    village = level.generate()
    command = [
        "pack",
        village.write(scratch("village.glb")),
        "-o",
        output := scratch("village.nfw"),
    ]
    fresh = median_seconds(lambda: wall_seconds(lambda: report(*command, "--fresh")))
    before = output.read_bytes()
    next(prop for prop in village.props if prop.name == "barrel").parts[0].vertices[:, 1] *= 1.1
    village.write(scratch("village.glb"))

    def pack_again() -> float:
        output.write_bytes(before)
        return wall_seconds(lambda: report(*command))

    again = median_seconds(pack_again)
    output.write_bytes(before)
    return [
        figures.at_most("meshes baked after editing one", report(*command)["baked"], 1, "{}"),
        figures.speed("packing after that edit", again, "afresh", fresh, 1),
    ]


CASES = [
    Case("bricks/koala/size", measure_size),
    Case("bricks/koala/accuracy", measure_accuracy),
    *(Case(f"bricks/{name}/speed", partial(measure_speed, name)) for name in meshes.FILES),
    Case("bricks/level", measure_repacking),
]
