"""The GPU, and the driver that times jobs on it."""

from dataclasses import dataclass

from bench.figures import Figure
from bench.machine import DRIVERS, PROGRAM
from bench.measure import run


@dataclass(frozen=True)
class Timing:
    """In seconds. See drivers/gpu.c."""

    kernels: float
    host_to_host: float
    cpu: float
    difference: float


def describe() -> str:
    return "; ".join(run([PROGRAM, "info", "--devices"]).splitlines())


def time_job(*arguments: object) -> Timing:
    """On every core."""
    return Timing(*map(float, run([DRIVERS / "gpu_driver", 0, *arguments]).split()))


def within(what: str, seconds: float, most_ms: float | None, cpu_seconds: float) -> Figure:
    """Beside the CPU's time for the whole job."""
    return Figure(
        what,
        f"≤ {most_ms:g} ms" if most_ms else "",
        not most_ms or 1000 * seconds <= most_ms,
        f"{1000 * seconds:,.2f} ms",
        f"CPU {1000 * cpu_seconds:,.1f} ms",
    )
