"""The Python package, against the C API that it calls."""

import sys

from bench import figures, meshes
from bench.contenders import driver_command, grid_task
from bench.figures import Case, Figure
from bench.machine import PACKAGE_ENVIRONMENT, scratch
from bench.measure import Command, run

MESH = "goathead"
RUNS = 11

# glibc raises these itself as a process frees large blocks, which would favour Python: a fresh C
# program gives its scratch memory back to the system after every call.
SETTLED_MALLOC = ["MALLOC_TRIM_THRESHOLD_=67108864", "MALLOC_MMAP_THRESHOLD_=33554432"]

METHOD = (
    f"python: the same job on {MESH} from C and from Python, in turn, each in a new process; the "
    f"least of {RUNS} runs. Large jobs include making the mesh. "
    "A call on 100 points is the mean of 2,000. Both sides get the same fixed thresholds for "
    "malloc, and NumPy's OpenBLAS one thread, since its idle threads spin just after the import."
)


def time_both(task: Command, counts_build: bool) -> list[float]:
    """The seconds in C and in Python."""
    in_c = driver_command("nearfield", meshes.load(MESH), task)
    in_python = [*PACKAGE_ENVIRONMENT, sys.executable, "-m", "bench.python_driver", *in_c[1:]]

    def seconds(command: Command) -> float:
        build, query = map(float, run(["env", *SETTLED_MALLOC, *command]).split())
        return query + build * counts_build

    runs = [(seconds(in_c), seconds(in_python)) for _ in range(RUNS)]
    return [min(side) for side in zip(*runs, strict=True)]


def large_job(what: str, task: Command) -> list[Figure]:
    in_c, in_python = time_both(task, True)
    times = f"{1000 * in_python:,.1f} ms", f"C {1000 * in_c:,.1f} ms"
    return [Figure(what, "≤ 1.05x", in_python <= 1.05 * in_c, *times, f"{in_python / in_c:.2f}x")]


def points_task(name: str) -> Command:
    meshes.load(MESH).points.tofile(points := scratch("points"))
    return [name, points]


def measure_call() -> list[Figure]:
    in_c, in_python = time_both(points_task("few"), False)
    return [
        figures.remark("a call on 100 points, in C", f"{1e6 * in_c:.1f} µs"),
        figures.at_most("more in Python", 1e6 * (in_python - in_c), 20, "{:.1f} µs"),
    ]


CASES = [
    Case("python/bake", lambda: large_job("512³", grid_task("bake", meshes.load(MESH), 512))),
    Case("python/sample", lambda: large_job("scattered points", points_task("sample"))),
    Case("python/call", measure_call),
]
