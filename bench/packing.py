"""The test level as a world, and the places that it is seen from."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench import level
from bench.level import Level
from bench.machine import PROGRAM, scratch
from bench.measure import run

Vector = tuple[float, float, float]

CLIPMAP_CENTRE = (0, 2, 0)


@dataclass(frozen=True)
class View:
    eye: Vector
    look: Vector
    sun: Vector


VIEWS = {
    "above": View((22, 26, 30), (0, 0, 0), (-1, 1.2, 0.5)),
    "walking": View((31, 1.8, -12), (0, 1.5, 0), (0.4, 0.8, 1)),
    "evening": View((-40, 12, 35), (-20, 0, 10), (1, 0.3, 0.2)),
}


@cache
def packed(count: int = level.COUNT) -> tuple[Level, Path]:
    made = level.generate(count, level.SIDE * (count / level.COUNT) ** 0.5)
    return made, pack(made, f"shadows-{count}")


def pack(made: Level, name: str) -> Path:
    world = scratch(f"{name}.nfw")
    run([PROGRAM, "pack", made.write(scratch(f"{name}.glb")), "-o", world, "--quiet"])
    return world
