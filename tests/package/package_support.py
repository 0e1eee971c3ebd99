"""What the tests of the Python package share."""

import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
KNOT = EXAMPLES / "knot.obj"
DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")

CUBE_VERTICES = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUBE_FACES = np.array([face for a, b, c, d in _QUADS for face in ((a, b, c), (a, c, d))])

POINTS = np.random.default_rng(1).uniform(-2, 2, (200, 3))


def box_distance(points):
    """To the cube, or to the square in 2D."""
    beyond = np.abs(points) - 1
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(axis=-1), 0)


def same_bytes(first, second):
    return Path(first).read_bytes() == Path(second).read_bytes()


def run_python(code):
    """Returns what a new interpreter prints."""
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 0, result.stderr
    return result.stdout
