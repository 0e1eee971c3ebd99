"""Signed distance transforms, against CuPy."""

from functools import partial
from typing import Any

import cupy
from cupyx.scipy.ndimage import distance_transform_edt

from bench import figures, images
from bench.figures import Case, Figure
from bench.gpu.card import time_job
from bench.machine import scratch
from bench.measure import median_seconds, wall_seconds

METHOD = (
    f"transform: CuPy {cupy.__version__} (`distance_transform_edt` to float32, twice, and a "
    "subtraction), warm. On the card: its wall time with the mask and the result there, against "
    "the sum of our kernels. Host to host: both with the transfers and a new array."
)


def signed(mask: Any) -> Any:
    edt = partial(distance_transform_edt, float64_distances=False)
    result = edt(~mask) - edt(mask)
    cupy.cuda.Device().synchronize()
    return result


def measure(name: str, dimension: int, side: int) -> list[Figure]:
    mask = images.mask(name, dimension, side)
    mask.tofile(path := scratch("mask"))
    ours = time_job(path, "-", "-", "transform", *[*mask.shape[::-1], 0][:3])
    on_host = mask > 0
    on_card = cupy.asarray(on_host)
    signed(on_card)
    card = median_seconds(partial(wall_seconds, lambda: signed(on_card)))
    host = median_seconds(partial(wall_seconds, lambda: signed(cupy.asarray(on_host)).get()))
    cupy.get_default_memory_pool().free_all_blocks()
    return [
        figures.speed("on the card", ours.kernels, "CuPy", card, 2),
        figures.speed("host to host", ours.host_to_host, "CuPy", host, 2),
        figures.at_most("difference from the CPU, pixels", ours.difference, 0.001, "{:.1e}"),
    ]


CASES = [
    Case(f"transform/{name}/{side}", partial(measure, name, dimension, side))
    for dimension, side, names in [
        (2, 4096, ["disc", "blobs", "specks"]),
        (3, 256, ["ball", "blobs", "specks"]),
        (3, 512, ["ball", "blobs"]),
    ]
    for name in names
]
