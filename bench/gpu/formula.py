"""Bakes of formulas, and ray-marched pictures."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import figures, meshes
from bench.cases import marching
from bench.figures import Case, Figure
from bench.gpu.card import within
from bench.machine import DRIVERS, scratch
from bench.measure import run

METHOD = (
    "formula: pictures are 1920 x 1080, with one sample a pixel. The scenes have the camera, sun "
    "and reaches of the CPU's marching cases. Kernels: the sum of all launches by the card's "
    "clock, with the pruning, which is done again for each frame. Host to host: a whole call with "
    "a warm context, to pixels or an f32 grid in memory. The first job also builds the kernels. "
    "The CPU uses every core."
)


def scene(shapes: int) -> Path:
    """The ground moves by a hair each time, so that the driver has not built it before."""
    text = marching.shared_text("scene20.glsl") if shapes == 20 else marching.scatter(shapes)
    lift = random.uniform(1e-6, 2e-6)
    (path := scratch("scene.glsl")).write_text(text.replace("d = p.y;", f"d = p.y - {lift:.8e};"))
    return path


def measure(source: Callable[[], Path], task: str, number: int, most: float | None) -> list[Figure]:
    command = [DRIVERS / "gpu_field_driver", source(), task, number]
    first, kernels, host_to_host, cpu, difference = map(float, run(command).split())
    apart = "difference from the CPU, voxels" if task == "bake" else "bytes over 1 from the CPU's"
    return [
        within("kernels", kernels, most, cpu),
        within("host to host", host_to_host, None, cpu),
        figures.remark("the first job", f"{first:.1f} s"),
        figures.at_most(apart, difference, 0.001, "{:.1e}"),
    ]


CASES = [
    Case("formula/scene20", partial(measure, partial(scene, 20), "baseline", 1, 1)),
    Case("formula/scene500", partial(measure, partial(scene, 500), "baseline", 1, 5)),
    Case("formula/bake/512", partial(measure, partial(scene, 20), "bake", 512, None)),
    Case(
        "formula/koala", partial(measure, partial(meshes.source_file, "koala"), "render", 1, None)
    ),
]
