"""Where the benchmark's programs and files are, and what it runs on."""

import os
import platform
import re
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

THREADS = 2

ROOT = Path(__file__).resolve().parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
BUILD = ROOT / "build" / "bench"
PROGRAM = BUILD / "nearfield"
DRIVERS = BUILD / "bench"

# For a process that imports the package. OpenBLAS's threads spin for a while after NumPy's import.
PACKAGE_ENVIRONMENT = [
    f"PYTHONPATH={ROOT}:{ROOT / 'python'}:{BUILD / 'python'}",
    "OPENBLAS_NUM_THREADS=1",
]

# fcpw and libigl take no thread count, so every side is held to the same cores.
CORES = sorted(os.sched_getaffinity(0))[:THREADS]


@cache
def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    # Not in /tmp, which may be memory: one output is 2 GB.
    return tempfile.TemporaryDirectory(prefix="scratch-", dir=BUILD)


def scratch(name: str) -> Path:
    """A path in a folder that is removed at exit."""
    return Path(_scratch_folder().name) / name


def describe() -> str:
    model = re.search(r"model name\s*: (.*)", info := Path("/proc/cpuinfo").read_text())
    name = model[1] if model else platform.machine()
    # Virtual machines often give only the brand.
    if numbers := re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)", info):
        name += f" (family {numbers[1]}, model {numbers[2]})"
    forced = os.environ.get("NEARFIELD_ISA")
    kernels = f", NEARFIELD_ISA={forced}" if forced else ""
    embree = next((ROOT / "build/peers/embree/conda-meta").glob("embree-*")).name.split("-")[1]
    return (
        f"{name}, {THREADS} threads on {len(CORES)} cores{kernels}. "
        f"Embree {embree}, fcpw {version('fcpw')}, libigl {version('libigl')}."
    )
