"""A batch of small meshes against a shell loop over them, and the same batch again."""

import shutil
from pathlib import Path

import numpy as np
import trimesh

from bench import figures
from bench.figures import Case, Figure
from bench.machine import PROGRAM, THREADS, scratch
from bench.measure import median_seconds, run, wall_seconds

COUNT, RESOLUTION = 500, 32

METHOD = (
    f"batch: {COUNT} different rocks, cylinders, rings and boxes of 12 to 1,280 triangles, in turn "
    f"as .obj, .stl, .ply and .glb, to new .dds files at --res {RESOLUTION}. The loop is bash's, "
    "with one `nearfield bake --quiet` for each, and must write the same bytes."
)

LOOP = 'for f in "$1"/*; do n=${f##*/}; "$0" bake "$f" -o "$2/${n%.*}.dds" "${@:3}" || exit; done'


def small_mesh(index: int) -> trimesh.Trimesh:
    random = np.random.default_rng(index)
    mesh: trimesh.Trimesh
    match index % 5:
        case 0 | 1:
            mesh = trimesh.creation.icosphere(2 + index % 5)
            mesh.vertices = mesh.vertices * random.uniform(0.95, 1.05, (len(mesh.vertices), 1))
        case 2:
            mesh = trimesh.creation.cylinder(1, 2, sections=32)
        case 3:
            mesh = trimesh.creation.annulus(0.6, 1, 1, sections=32)
        case _:
            mesh = trimesh.creation.box()
    mesh.apply_scale(random.uniform(0.6, 1.4, 3))
    return mesh


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def measure() -> list[Figure]:
    inputs, looped, batched = (scratch(f"batch-{name}") for name in ("in", "looped", "batched"))
    inputs.mkdir()
    for index in range(COUNT):
        small_mesh(index).export(inputs / f"{index}.{('obj', 'stl', 'ply', 'glb')[index % 4]}")
    options = ["--res", RESOLUTION, "--threads", THREADS, "--quiet"]
    batch = [PROGRAM, "bake", inputs, "-o", batched, *options]

    def from_nothing(command: list[object], folder: Path) -> float:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return wall_seconds(lambda: run(command))

    shell = ["bash", "-c", LOOP, PROGRAM, inputs, looped, *options]
    loop = median_seconds(lambda: from_nothing(shell, looped))
    ours = median_seconds(lambda: from_nothing(batch, batched))
    again = median_seconds(lambda: wall_seconds(lambda: run(batch)))
    if contents(batched) != contents(looped):
        raise AssertionError("the batch and the loop wrote different files")
    return [
        figures.speed(f"{COUNT} meshes, {RESOLUTION}³", ours, "shell loop", loop, 3),
        figures.at_most("the same batch again", 1000 * again, 200, "{:.0f} ms"),
    ]


CASES = [Case("batch/small", measure)]
