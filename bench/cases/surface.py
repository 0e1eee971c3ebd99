"""Meshing a formula, against gcc's samples and scikit-image's marching cubes."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from skimage.measure import marching_cubes

from bench import figures, listings
from bench.cases import formula
from bench.figures import Case, Figure
from bench.listings import Formula, Writer
from bench.machine import PROGRAM, THREADS, scratch
from bench.measure import Command, median_seconds, peak_bytes, run, wall_seconds

RESOLUTION = 256
BLOBS, BLEND = 6, 0.2
MB = 10**6

METHOD = (
    "surface: the cube from -1 to 1, to vertices, normals and triangles in memory. Nearfield's "
    "time is the compute time that a new `nearfield mesh` reports. The peer is the formula "
    "cases' gcc sampler, then `marching_cubes`, which has one thread. Memory is the command's peak "
    "resident set, writing .glb; four times the resolution has 16 times the surface and 64 times "
    "the volume, so memory that follows the surface grows 16 times at most."
)


def blobs() -> Formula:
    """Balls and rings, melted together. Nothing is flat, and little can be pruned."""
    step, random = Writer(), np.random.default_rng(2)

    def size(low: float, high: float) -> str:
        return step.varied(random.uniform(low, high, BLOBS))

    def point() -> list[str]:
        return [step("sub", axis, size(-0.5, 0.5)) for axis in "xyz"]

    ball = step("sub", step.length(point()), size(0.2, 0.35))
    x, y, z = point()
    ring = step(
        "sub", step.length([step("sub", step.length([x, z]), size(0.2, 0.3)), y]), size(0.05, 0.1)
    )
    for shape in (ball, ring):
        step.blend(shape, BLEND)
    return step.formula()


FORMULAS: dict[str, Callable[[], Formula]] = {
    "colonnade": partial(listings.shared, "colonnade"),
    "blobs": blobs,
    "smooth_union": partial(listings.union, smooth=True),
}


def mesh_command(listing: Path, resolution: int, output: Path) -> Command:
    grid = "--res", resolution, "--bounds", "-1,-1,-1,1,1,1"
    return [PROGRAM, "mesh", listing, "-o", output, *grid, "--threads", THREADS, "--json"]


def report_of(command: Command) -> Any:
    return json.loads(run(command))


def compare(name: str) -> list[Figure]:
    folder = formula.compile_peer(FORMULAS[name](), f"surface-{name}", RESOLUTION)
    command = mesh_command(folder / "formula.vm", RESOLUTION, folder / "ours.ply")
    seconds = median_seconds(lambda: report_of(command)["seconds"]["compute"])
    sampling = float(run([folder / "peer", THREADS, "distance", folder / "samples"]))
    samples = np.fromfile(folder / "samples", "f4").reshape((RESOLUTION,) * 3)
    marching = median_seconds(lambda: wall_seconds(partial(marching_cubes, samples, 0)))

    ours = trimesh.load_mesh(folder / "ours.ply")
    gap = abs(ours.volume / (8 * float(np.mean(samples < 0))) - 1)
    theirs = len(marching_cubes(samples, 0)[1])
    return [
        figures.speed("mesh", seconds, "gcc + scikit-image", sampling + marching, 4),
        Figure("triangles", "watertight", ours.is_volume, f"{len(ours.faces):,}", f"{theirs:,}"),
        figures.at_most("volume, against gcc's samples", gap, 0.02, "{:.2%}"),
    ]


def measure_memory(name: str) -> list[Figure]:
    listing, output = scratch(f"{name}.vm"), scratch("large.glb")
    listing.write_text(FORMULAS[name]().listing())
    small, large = (peak_bytes(mesh_command(listing, side, output)) for side in (256, 1024))
    output.unlink()
    growth = f"{large / small:.1f}x: {small / MB:,.0f} to {large / MB:,.0f} MB"
    return [Figure("peak at 1024³ over 256³", "≤ 16x", large <= 16 * small, growth)]


CASES = [
    *(Case(f"surface/{name}", partial(compare, name)) for name in FORMULAS),
    *(Case(f"surface/memory/{name}", partial(measure_memory, name)) for name in FORMULAS),
]
