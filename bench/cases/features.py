"""Every feature through the command, C and Python, on a tiny, a usual and a large job."""

import shutil
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import features_inputs as inputs
from bench.figures import Case, Row
from bench.machine import DRIVERS, PACKAGE_ENVIRONMENT, PROGRAM, THREADS, scratch
from bench.measure import Command, peak_bytes, run

TINY_MS = 30
GROWTH = 12
PYTHON_RATIO, PYTHON_MS = 1.2, 3
LEAST_RUNS, MOST_RUNS, BUDGET_SECONDS = 2, 9, 0.25

CJK = Path("/usr/share/fonts/opentype/noto/NotoSerifCJK-Bold.ttc")
SERIF = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif-Italic.ttf")

HEAD = (
    "| Case | The usual job | Command, ms | C, ms | Python, ms | Peak, MB | Result |\n"
    "|---|---|--:|--:|--:|--:|---|"
)

METHOD = (
    "features: each cell gives a tiny job, the usual one, and one with ten times its input and "
    "output, from file to file. The command is timed from start to exit, and C and Python within a "
    f"new process, imports left out; each time is the least of {LEAST_RUNS} to {MOST_RUNS} runs. "
    f"The targets: a tiny command takes under {TINY_MS} ms; ten times the job takes at most "
    f"{GROWTH} times the time and the command's peak memory; Python takes at most {PYTHON_RATIO} "
    f"times as long as C, plus {PYTHON_MS} ms."
)

# For each of the drivers' jobs: the command, and its options up to the one that takes the value.
COMMANDS = {
    "bake": "bake --res",
    "sample": "sample --points",
    "atlas": "atlas --unicodes",
    "render": "render --size",
    "animate": "render --size 160 --frames",
    "letter": "render --string",
    "view": "view --res",
    "mesh": "mesh --res",
    "shader": "shader --target",
    "pack": "pack",
    "info": "info",
    "shapes": "shapes",
}


@dataclass(frozen=True)
class Feature:
    name: str
    usual: str
    job: str
    source: Callable[[int], Path] | None
    sizes: Sequence[int]  # Of the input, for each of the jobs.
    extension: str = ""  # The output's.
    values: Sequence[object] = ("", "", "")  # A function stands for what it makes of the size.


def ideographs(count: int) -> str:
    return f"6000-{0x6000 + count - 1:X}"


VASES, STAMPS = (200, 20_000, 200_000), (64, 1024, 3238)
DOODLES, RUBBLE, POTS = (2, 100, 1000), (3, 30, 300), (1, 20, 200)
CUBES, SQUARES, PICTURES = (16, 128, 276), (64, 512, 1619), (64, 800, 2530)

# fmt: off
FEATURES = [
    Feature("bake/mesh", "20,000 triangles, 128³", "bake", inputs.vase, VASES, ".dds", CUBES),
    Feature("bake/sparse", "the same, 256", "bake", inputs.vase, VASES, ".nfw", (16, 256, 810)),
    Feature("bake/image", "1024²", "bake", inputs.stamps, STAMPS, ".png", STAMPS),
    Feature("bake/svg", "100 paths, 512²", "bake", inputs.doodles, DOODLES, ".png", SQUARES),
    Feature("bake/formula", "30 shapes, 128³", "bake", inputs.rubble, RUBBLE, ".ktx2", CUBES),
    Feature("sample", "that mesh, 100,000 points", "sample", inputs.vase, VASES, ".npy",
            [partial(inputs.points, count) for count in (100, 10**5, 10**6)]),
    Feature("atlas", "500 ideographs", "atlas", lambda _: CJK, (0, 0, 0), ".png",
            [ideographs(count) for count in (5, 500, 5000)]),
    Feature("render/svg", "100 paths, 512²", "render", inputs.doodles, DOODLES, ".png", SQUARES),
    Feature("render/string", "200 letters", "letter", lambda _: SERIF, (0, 0, 0), ".png",
            [inputs.prose(letters) for letters in (5, 200, 2000)]),
    Feature("render/formula", "30 shapes, 800x600", "render", inputs.rubble, RUBBLE, ".png",
            PICTURES),
    Feature("render/mesh", "that mesh, 800x600", "render", inputs.vase, VASES, ".png", PICTURES),
    Feature("render/volume", "128³, 800x600", "render", inputs.volume, CUBES, ".png", PICTURES),
    Feature("render/level", "200 instances, 800x600", "render", inputs.world, POTS, ".png",
            PICTURES),
    Feature("render/animation", "3 shapes, 25 frames", "animate", inputs.rubble, (3, 3, 3), ".gif",
            (2, 25, 250)),
    Feature("view", "that mesh, 128³", "view", inputs.vase, VASES, ".html", CUBES),
    Feature("mesh", "30 shapes, 128³", "mesh", inputs.rubble, RUBBLE, ".glb", CUBES),
    Feature("shader", "100 shapes, Godot", "shader", inputs.rubble, (3, 100, 1000), ".gdshader",
            ["godot"] * 3),
    Feature("pack", "20 meshes, 200 instances", "pack", inputs.pottery, POTS, ".nfw"),
    Feature("info", "that mesh", "info", inputs.vase, VASES),
    Feature("shapes", "it has one size", "shapes", None, [0], values=[""]),
]
# fmt: on


def clear_outputs() -> None:
    """Else a pack would use its old file, and the others would be timed deleting theirs."""
    shutil.rmtree(scratch("outputs"), ignore_errors=True)
    scratch("outputs").mkdir()


def least_ms(command: Command, times_itself: bool) -> float:
    times: list[float] = []
    end = time.perf_counter() + BUDGET_SECONDS
    while len(times) < LEAST_RUNS or (len(times) < MOST_RUNS and time.perf_counter() < end):
        clear_outputs()
        start = time.perf_counter()
        printed = run(command)
        times.append(float(printed) if times_itself else time.perf_counter() - start)
    return 1000 * min(times)


def measure_job(feature: Feature, size: int, value: object) -> tuple[float, float, float, float]:
    """The milliseconds of the command, C and Python, and the command's megabytes."""
    source = feature.source(size) if feature.source else ""
    output = scratch("outputs") / f"result{feature.extension}"
    value = value() if callable(value) else value
    verb, *options = COMMANDS[feature.job].split()
    command = [PROGRAM, verb, *[source] * bool(source), *options, *[value] * bool(options)]
    command += [*["-o", output] * bool(feature.extension), "--threads", THREADS, "--quiet"]
    arguments = THREADS, feature.job, source, output, value
    python = ["env", *PACKAGE_ENVIRONMENT, sys.executable, "-m", "bench.features_driver"]
    clear_outputs()
    megabytes = peak_bytes(command) / 1e6
    return (
        least_ms(command, False),
        least_ms([DRIVERS / "features_driver", *arguments], True),
        least_ms([*python, *arguments], True),
        megabytes,
    )


def measure(feature: Feature) -> list[Row]:
    jobs = [measure_job(feature, *job) for job in zip(feature.sizes, feature.values, strict=True)]
    columns = command, in_c, in_python, memory = list(zip(*jobs, strict=True))
    misses = []
    if command[0] >= TINY_MS:
        misses.append("tiny")
    for name, column in (("time", command), ("time in C", in_c), ("memory", memory)):
        if len(column) > 1 and column[2] > GROWTH * column[1]:
            misses.append(f"{name} {column[2] / column[1]:.0f}x")
    if any(p > PYTHON_RATIO * c + PYTHON_MS for c, p in zip(in_c, in_python, strict=True)):
        misses.append("Python")
    cells = [" / ".join(f"{x:,.{int(x < 9.95)}f}" for x in column) for column in columns]
    return [Row([feature.usual, *cells], misses)]


CASES = [Case(f"features/{each.name}", partial(measure, each), HEAD) for each in FEATURES]
