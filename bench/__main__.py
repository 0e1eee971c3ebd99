"""The cases that run on the CPU."""

import os
import sys

from bench import machine, runner
from bench.cases import (
    accuracy,
    atlas,
    bake,
    batch,
    bricks,
    command,
    dirty,
    features,
    formula,
    glyphs,
    marching,
    memory,
    points,
    python,
    raster,
    render,
    shader,
    shadows,
    surface,
    svg,
)

MODULES = [
    bake,
    batch,
    points,
    command,
    dirty,
    memory,
    accuracy,
    formula,
    raster,
    render,
    marching,
    surface,
    svg,
    glyphs,
    atlas,
    bricks,
    shader,
    shadows,
    python,
    features,
]

if __name__ == "__main__":
    os.sched_setaffinity(0, machine.CORES)
    sys.exit(runner.main(MODULES, "./dev bench", machine.describe))
