"""A level's shadows, occlusion, global field, pictures and bakes."""

from functools import partial

import numpy as np
from PIL import Image

from bench import figures
from bench.figures import Case, Figure
from bench.gpu import choice
from bench.gpu.card import within
from bench.machine import DRIVERS, PROGRAM, scratch
from bench.measure import run
from bench.packing import CLIPMAP_CENTRE, VIEWS, packed

PIXELS = 1920 * 1080

METHOD = (
    "level: bench/level.py's 10,000 instances at 1920 x 1080, with a sun of 2°. Positions and "
    "normals come from rays cast at the volumes. Kernels: all of a frame's, culling included. Host "
    "to host: with 50 MB of positions and normals going in and the result coming back; the level "
    "is on the card, but for its instances when one has moved. Clipmaps: a new build of four "
    "levels of 128³. The CPU has all cores. Pictures and bakes are whole commands, as for auto."
)


def drive(*task: object) -> list[list[float]]:
    lines = run([DRIVERS / "gpu_level_driver", packed()[1], *task]).splitlines()
    return [[*map(float, line.split())] for line in lines]


def measure_shadows(name: str) -> list[Figure]:
    view = VIEWS[name]
    *stills, moved = drive("shadows", *view.eye, *view.look, *view.sun)
    found = []
    for what, most, line in zip(("shadows", "occlusion"), (1, None), stills, strict=True):
        kernels, wall, cpu, unlike, changed = line
        found += [
            within(f"{what}, kernels", kernels, most, cpu),
            within("host to host", wall, None, cpu),
            figures.at_most("pixels over a step from the CPU's", unlike / PIXELS, 0.001, "{:.3%}"),
            figures.at_most("pixels that culling changes", changed, 0, "{:,.0f}"),
        ]
    return [*found, within("shadows after a move, host to host", moved[1], None, moved[2])]


def measure_clipmaps() -> list[Figure]:
    kernels, wall, cpu, from_cpu, from_new = drive("clipmaps", *CLIPMAP_CENTRE)[0]
    return [
        within("kernels", kernels, None, cpu),
        within("host to host", wall, None, cpu),
        figures.at_most("steps from the CPU's texels", from_cpu, 1, "{:.0f}"),
        figures.at_most("steps between updates and a new build", from_new, 0, "{:.0f}"),
    ]


def measure_picture(threads: int) -> list[Figure]:
    view, output = VIEWS["above"], scratch("level.png")
    command = ["render", packed()[1], "-o", output, "--size", "1920x1080", "--threads", threads]
    command += [f"--{name}={','.join(map(str, at))}" for name, at in vars(view).items()]
    pictures = []
    for device in ("cpu", "gpu"):
        run([PROGRAM, *command, "--quiet", "--device", device])
        pictures.append(np.asarray(Image.open(output), int))
    unlike = (np.abs(pictures[0] - pictures[1]).max(axis=2) > 1).mean()
    alike = figures.at_most("pixels over a step from the CPU's", unlike, 0.001, "{:.3%}")
    return [alike, *choice.compare(command)]


def measure_bake() -> list[Figure]:
    options = ["-o", scratch("level.npy"), "--res", 512, "--threads", 2]
    return choice.compare(["bake", packed()[1], *options])


CASES = [
    *(Case(f"level/{name}", partial(measure_shadows, name)) for name in VIEWS),
    Case("level/clipmaps", measure_clipmaps),
    *(Case(f"level/picture/{n}", partial(measure_picture, n)) for n in (0, 2)),
    Case("level/bake/2", measure_bake),
]
