"""Images and masks to measure on, made from fixed seeds."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Bytes = NDArray[np.uint8]
Doubles = NDArray[np.float64]
Distance = Callable[[Doubles, Doubles], Doubles]

SIDE = 4096
VOLUME_SIDE = 256


def disc(x: float, y: float, radius: float) -> Distance:
    return lambda xs, ys: np.hypot(xs - x, ys - y) - radius


def box(x: float, y: float, halves: tuple[float, float], angle: float) -> Distance:
    def distance(xs: Doubles, ys: Doubles) -> Doubles:
        turned = (xs - x + 1j * (ys - y)) * np.exp(-1j * angle)
        u, v = np.abs(turned.real) - halves[0], np.abs(turned.imag) - halves[1]
        outside: Doubles = np.hypot(np.maximum(u, 0), np.maximum(v, 0))
        inside: Doubles = np.minimum(np.maximum(u, v), 0)
        return outside + inside

    return distance


def at_centres(shape: Distance, side: int) -> Doubles:
    centres = np.arange(side, dtype=np.float64) + 0.5
    return shape(centres, centres[:, None])


def draw(shape: Distance, side: int, samples: int = 32) -> Bytes:
    """Coverage, by counting `samples` squared points in each pixel that the edge may cross."""
    exact = at_centres(shape, side)
    share = (exact < 0).astype(np.float64)
    rows, columns = np.nonzero(np.abs(exact) < 1)
    steps = (np.arange(samples, dtype=np.float64) + 0.5) / samples
    inside = shape(columns[:, None, None] + steps, rows[:, None, None] + steps[:, None]) < 0
    share[rows, columns] = inside.mean(axis=(1, 2))
    return np.round(255 * share).astype(np.uint8)


def _blobs() -> Bytes:
    noise = np.random.default_rng(1).normal(size=(40, 40)).astype(np.float32)
    smooth = cv2.resize(noise, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) - 0.3
    slope = np.hypot(*np.gradient(smooth)) + 1e-9
    pixels: Bytes = np.round(255 * np.clip(0.5 + smooth / slope, 0, 1)).astype(np.uint8)
    return pixels


def _text() -> Bytes:
    page = np.zeros((SIDE, SIDE), np.uint8)
    for line in range(16):
        words = "Sphinx of black quartz, judge my vow. " * 2
        cv2.putText(page, words[line:], (30, 200 + 250 * line), 0, 7, (255,), 16, cv2.LINE_AA)
    return page


PICTURES: dict[str, Callable[[], Bytes]] = {
    "disc": lambda: draw(disc(2000.3, 2100.7, 1500.2), SIDE, 16),
    "blobs": _blobs,
    "text": _text,
}


@cache
def picture(name: str) -> Bytes:
    """Anti-aliased."""
    return PICTURES[name]()


def mask(name: str, dimension: int, side: int = VOLUME_SIDE) -> Bytes:
    """0 or 1. `side` is a volume's."""
    shape = (SIDE, SIDE) if dimension == 2 else (side,) * 3
    random = np.random.default_rng(2)
    if name in ("noise", "specks"):
        inside = random.random(shape, np.float32) < (0.5 if name == "noise" else 1e-4)
    elif dimension == 2:
        inside = picture(name) > 127
    elif name == "ball":
        z, y, x = (at * VOLUME_SIDE / side for at in np.ogrid[:side, :side, :side])
        inside = (x - 120) ** 2 + (y - 130) ** 2 + (z - 125) ** 2 < 100**2
    else:
        inside = ndimage.zoom(random.normal(size=(16,) * 3), side / 16, order=1) > 0.2
    return inside.astype(np.uint8)
