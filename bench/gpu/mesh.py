"""Signed bakes and point queries of a mesh."""

from functools import partial

from bench import figures, meshes
from bench.figures import Case, Figure
from bench.gpu.card import time_job, within
from bench.machine import scratch

METHOD = (
    "mesh: the grids and points of the CPU's cases, with a warm context. Kernels: the sum of all "
    "launches by the card's clock. Host to host: from vertices in memory to a new f32 grid in "
    "memory, with the mesh's build and repair. The CPU uses every core."
)

# The most milliseconds in kernels, and from host to host.
TARGETS: dict[tuple[str, int], tuple[float | None, float | None]] = {
    ("goathead", 256): (1.5, None),
    ("koala", 256): (5, 20),
    ("koala", 1024): (80, None),
    ("tray_bottom", 256): (None, None),
    (meshes.MILLION, 128): (None, None),
    (meshes.MILLION, 512): (None, None),
}


def bake(name: str, resolution: int) -> list[Figure]:
    mesh = meshes.load(name)
    timing = time_job(*mesh.raw_files, "-", "bake", resolution, *mesh.corner, mesh.side)
    kernels, host_to_host = TARGETS[name, resolution]
    voxels = timing.difference / (mesh.side / resolution)
    return [
        within("kernels", timing.kernels, kernels, timing.cpu),
        within("host to host", timing.host_to_host, host_to_host, timing.cpu),
        figures.at_most("difference from the CPU, voxels", voxels, 0.001, "{:.1e}"),
    ]


def sample(name: str) -> list[Figure]:
    mesh = meshes.load(name)
    mesh.points.tofile(points := scratch("points"))
    timing = time_job(*mesh.raw_files, "-", "sample", points)
    voxels = timing.difference / (mesh.side / 256)
    return [
        within("a million points, kernels", timing.kernels, None, timing.cpu),
        within("host to host", timing.host_to_host, None, timing.cpu),
        figures.at_most("difference from the CPU, voxels at 256³", voxels, 0.001, "{:.1e}"),
    ]


CASES = [
    *(Case(f"mesh/{name}/{n}", partial(bake, name, n)) for name, n in TARGETS),
    Case("mesh/koala/points", partial(sample, "koala")),
]
