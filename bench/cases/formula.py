"""Formulas on a grid, against the same steps compiled by gcc and run on every sample."""

import statistics
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from bench import figures, listings
from bench.figures import Case, Figure
from bench.listings import Formula
from bench.machine import DRIVERS, ROOT, THREADS, scratch
from bench.measure import run

GCC_FLAGS = ["-O3", "-march=native", "-mprefer-vector-width=512", "-ffast-math", "-fopenmp"]
PROSPERO_INSIDE = 132_816
LOADS = 5

METHOD = (
    "formula: the square or cube from -1 to 1, as f32 or a u8 mask. Both sides bake repeatedly in "
    "one process, with the output's allocation included and compiling left out. Load and compile "
    f"is the first in a new process, with the bounds given. gcc gets `{' '.join(GCC_FLAGS)}`, and "
    "the unions as a loop over a table of shapes, outside the loop along a row."
)

FORMULAS: dict[str, Callable[[], Formula]] = {
    "prospero": partial(listings.shared, "prospero"),
    "colonnade": partial(listings.shared, "colonnade"),
    "union": partial(listings.union, smooth=False),
    "smooth_union": partial(listings.union, smooth=True),
    "tanglecube": partial(listings.shared, "tanglecube"),
    "torus": listings.torus,
    "gyroid": listings.gyroid,
}


def compile_peer(formula: Formula, name: str, resolution: int) -> Path:
    """A folder with the listing and the compiled peer."""
    (folder := scratch(name)).mkdir()
    (folder / "formula.vm").write_text(formula.listing())
    (folder / "formula.inc").write_text(formula.c_source(resolution))
    sources = [ROOT / "bench" / "drivers" / source for source in ("formula_gcc.c", "driver.c")]
    run(["gcc", *GCC_FLAGS, "-I", folder, *sources, "-lm", "-o", folder / "peer"])
    return folder


@cache
def prepare(name: str, resolution: int) -> Path:
    return compile_peer(FORMULAS[name](), name, resolution)


def run_nearfield(folder: Path, resolution: int, kind: str, output: object) -> list[float]:
    """The seconds to load and to bake."""
    command = [DRIVERS / "formula_driver", THREADS, folder / "formula.vm", resolution, kind, output]
    return [float(word) for word in run(command).split()]


def compare(name: str, resolution: int, kind: str, least: float) -> list[Figure]:
    folder = prepare(name, resolution)
    outputs = folder / "ours", folder / "theirs"
    seconds = run_nearfield(folder, resolution, kind, outputs[0])[1]
    peer_seconds = float(run([folder / "peer", THREADS, kind, outputs[1]]))
    ours, theirs = (np.fromfile(path, "u1" if kind == "mask" else "f4") for path in outputs)
    for path in outputs:
        path.unlink()

    found = [figures.speed(f"{kind} bake", seconds, "gcc", peer_seconds, least)]
    if kind != "mask":
        gap = (np.abs(ours - theirs) / np.maximum(1, np.abs(theirs))).max()
        return [*found, figures.at_most("largest gap to gcc's values", float(gap), 1e-4, "{:.1e}")]
    inside = int(np.count_nonzero(ours))
    met = inside == PROSPERO_INSIDE and np.array_equal(ours, theirs)
    return [*found, Figure("pixels inside, as gcc's", f"{PROSPERO_INSIDE:,}", met, f"{inside:,}")]


def measure_load() -> list[Figure]:
    folder = prepare("prospero", 1024)
    seconds = statistics.median(run_nearfield(folder, 8, "mask", "-")[0] for _ in range(LOADS))
    return [figures.at_most("load and compile", 1000 * seconds, 5, "{:.1f} ms")]


def volume(name: str, least: float) -> Case:
    return Case(f"formula/{name}", partial(compare, name, 256, "distance", least))


CASES = [
    Case("formula/prospero/mask", partial(compare, "prospero", 1024, "mask", 50)),
    Case("formula/prospero/load", measure_load),
    Case("formula/prospero/distance", partial(compare, "prospero", 1024, "distance", 5)),
    volume("colonnade", 3),
    volume("union", 80),
    volume("smooth_union", 30),
    *(volume(name, 0.5) for name in ("tanglecube", "torus", "gyroid")),
]
