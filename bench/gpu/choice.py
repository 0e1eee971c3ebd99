"""Whether --device auto picks the better device."""

from functools import partial

import numpy as np

from bench import images, meshes
from bench.cases import marching
from bench.figures import Case, Figure
from bench.gpu import formula
from bench.machine import PROGRAM, scratch
from bench.measure import Command, run, wall_seconds

METHOD = (
    "auto: the whole command, from start to exit, the least of 3 runs on each device, with the "
    "driver's cache of built kernels warm. A formula is new to that cache, as one that is "
    "being edited is, and so runs once on each. The last number is `--threads`."
)


def compare(command: Command, is_new: bool = False) -> list[Figure]:
    def seconds(device: str) -> float:
        whole = [PROGRAM, *command, "--quiet", "--device", device]
        if is_new:
            formula.scene(500)  # Writes the command's input again.
        return min(wall_seconds(partial(run, whole)) for _ in range(1 if is_new else 3))

    gpu, cpu, auto = seconds("gpu"), seconds("cpu"), seconds("auto")
    best = min(cpu, gpu)
    most = best + max(0.2 * best, 0.3)
    peers = f"CPU {cpu:.2f} s, GPU {gpu:.2f} s"
    return [Figure("whole command", f"≤ {most:.2f} s", auto <= most, f"{auto:.2f} s", peers)]


def bake(name: str, resolution: int, threads: int) -> list[Figure]:
    options = ["--res", resolution, "--format", "f16", "--threads", threads]
    return compare(["bake", meshes.source_file(name), "-o", scratch("auto.npy"), *options])


def sample(millions: int, threads: int) -> list[Figure]:
    np.save(points := scratch("points.npy"), np.tile(meshes.load("koala").points, (millions, 1)))
    options = ["--points", points, "-o", scratch("auto.npy"), "--threads", threads]
    return compare(["sample", meshes.source_file("koala"), *options])


def mask(threads: int) -> list[Figure]:
    np.save(path := scratch("mask.npy"), images.mask("ball", 3, 512) > 0)
    options = ["--res", 64, "--threads", threads]
    return compare(["bake", path, "-o", scratch("auto.npy"), *options])


def bake_formula(resolution: int, threads: int) -> list[Figure]:
    options = ["--res", resolution, "--format", "f16", "--threads", threads]
    return compare(["bake", formula.scene(500), "-o", scratch("auto.npy"), *options], True)


def render(samples: int, frames: int, threads: int) -> list[Figure]:
    """The 500 shapes, on a turntable if there are several frames."""
    options = [*marching.CAMERA[:-2], "--samples", samples, "--frames", frames]
    options += ["--threads", threads, "-o", scratch("auto.png" if frames == 1 else "auto.apng")]
    return compare(["render", formula.scene(500), *options], True)


RENDERS = [(1, 1, 0), (32, 1, 2), (1, 30, 2)]

BAKES = [("goathead", 128, 0), ("koala", 1024, 0), ("koala", 512, 2), ("koala", 1024, 2)]
BAKES += [("goathead", 1024, 1)]

CASES = [
    *(Case("auto/{}/{}/{}".format(*job), partial(bake, *job)) for job in BAKES),
    *(Case(f"auto/points/{n}/2", partial(sample, n, 2)) for n in (1, 10)),
    Case("auto/mask/512/2", partial(mask, 2)),
    Case("auto/formula/bake/1024/2", partial(bake_formula, 1024, 2)),
    *(Case("auto/formula/render/{}/{}/{}".format(*job), partial(render, *job)) for job in RENDERS),
]
