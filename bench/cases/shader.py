"""nearfield shader on a scene of many shapes."""

import json
import random
import statistics
from functools import partial
from pathlib import Path

from bench import figures
from bench.figures import Case, Figure
from bench.machine import PROGRAM, THREADS, scratch
from bench.measure import median_seconds, run, wall_seconds

SHAPES = 1000
RUNS = 7

METHOD = (
    f"shader: {SHAPES:,} coloured shapes of six kinds, each moved and turned, in smooth unions. "
    "Printing is the time that the command reports for it, which for a material includes planning "
    "its view. The whole command is from start to exit, with reading and compiling the formula."
)

KINDS = [
    "sd_sphere({p}, {size})",
    "sd_box({p}, vec3({size}, 0.03, 0.02))",
    "sd_torus({p}, {size}, 0.01)",
    "sd_capsule({p}, vec3(0.0), vec3({size}), 0.02)",
    "sd_rounded_cylinder({p}, {size}, 0.04, 0.01)",
    "sd_octahedron({p}, {size})",
]


def write_scene() -> Path:
    generator = random.Random(1)

    def numbers(count: int, low: float, high: float) -> str:
        return ", ".join(f"{generator.uniform(low, high):.3f}" for _ in range(count))

    lines = ["uniform float blend = 0.02;", "vec4 scene(vec3 p) {", "    vec4 d = vec4(1e3);"]
    for index in range(SHAPES):
        point = f"rotate_y(p - vec3({numbers(3, -1, 1)}), {numbers(1, 0, 6)})"
        shape = KINDS[index % len(KINDS)].format(p=point, size=numbers(1, 0.02, 0.08))
        lines.append(f"    d = op_smooth_union(d, vec4({numbers(3, 0, 1)}, {shape}), blend);")
    path = scratch("shapes.glsl")
    path.write_text("\n".join([*lines, "    return d;", "}"]))
    return path


def measure_target(target: str) -> list[Figure]:
    command = [PROGRAM, "shader", write_scene(), "--target", target, "-o", scratch("printed")]
    command += ["--json", "--threads", THREADS]
    printing = statistics.median(
        json.loads(run(command))["seconds"]["compute"] for _ in range(RUNS)
    )
    whole = median_seconds(lambda: wall_seconds(partial(run, command)))
    return [
        figures.at_most(f"printing {SHAPES:,} shapes", 1000 * printing, 50, "{:.1f} ms"),
        figures.remark("the whole command", f"{1000 * whole:.1f} ms"),
    ]


CASES = [
    Case(f"shader/{target}", partial(measure_target, target))
    for target in ["glsl", "hlsl", "wgsl", "c", "godot", "unreal-custom", "unreal-nodes"]
]
