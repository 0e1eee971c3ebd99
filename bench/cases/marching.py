"""Ray-marched pictures, against a plain sphere tracer on llvmpipe."""

import json
import math
import random
import statistics
import sys
from functools import partial
from pathlib import Path

import numpy as np

from bench import figures, meshes
from bench.figures import Case, Figure
from bench.machine import PROGRAM, SHARED_DATA, THREADS, scratch
from bench.measure import Command, median_seconds, run, wall_seconds

SIZE = "1280x720"
FAR = 20

# The baseline's camera and sun, and how far its rays, shadows and occlusion reach.
CAMERA = ["--size", SIZE, "--eye", "2.2,2,4", "--look", "0,0.2,0", "--sun", "-0.5,0.7,0.4"]
CAMERA += ["--fov", str(2 * math.degrees(math.atan(1 / 2.5))), "--samples", "1"]
REACHES = ["--far", str(FAR), "--shadow-reach", "3", "--occlusion", "0.13"]

METHOD = (
    f"marching: {SIZE}, one sample a pixel, with the camera, sun and reaches of "
    "baseline-tracer.glsl. Nearfield's frame is the compute time of a new process, so it includes "
    "planning and all pruning. llvmpipe's first frame runs from making the context, with its "
    "shader cache off, and leaves out Python's start, reading the pixels and writing a file."
)


def shared_text(name: str) -> str:
    path = SHARED_DATA / "formulas" / name
    if not path.is_file():
        raise meshes.MissingDataError(f"{path} is absent")
    return path.read_text()


def scatter(count: int) -> str:
    """scene20's kinds of shape, standing in rows on its ground."""
    chance = random.Random(count)
    lines = [shared_text("scene20.glsl").split("float map")[0], "float map(vec3 p) {"]
    lines.append("float d = p.y;")
    for index in range(count):
        x, z = (0.26 * (at - 12) + chance.uniform(-0.04, 0.04) for at in divmod(index, 25)[::-1])
        size = chance.uniform(0.06, 0.11)
        shape = chance.choice(
            [
                "sphere({q}, {s:.3f})",
                "box({q}, vec3(0.8 * {s:.3f}))",
                "torus(({q}).xzy, 0.75 * {s:.3f}, 0.25 * {s:.3f})",
                "cylinder({q}, 0.6 * {s:.3f}, {s:.3f})",
                "octahedron({q}, {s:.3f})",
            ]
        ).format(q=f"p - vec3({x:.3f}, {size:.3f}, {z:.3f})", s=size)
        lines.append(f"d = min(d, {shape});")
    return "\n".join([*lines, "return d;", "}\n"])


def run_peer(shader: str, frames: int, *output: Path) -> list[float]:
    (path := scratch("peer.glsl")).write_text(shader)
    settings = [
        f"LP_NUM_THREADS={THREADS}",
        "MESA_SHADER_CACHE_DISABLE=true",
        "LIBGL_ALWAYS_SOFTWARE=1",
    ]
    peer = [sys.executable, "-m", "bench.llvmpipe_peer", path, SIZE, frames, *output]
    return [float(word) for word in run(["env", *settings, *peer]).split()]


def render_command(source: object, output: str, *options: str) -> Command:
    return [PROGRAM, "render", source, "-o", scratch(output), "--threads", THREADS, *options]


def frame_seconds(source: Path, *options: str) -> float:
    command = render_command(source, "ours.png", "--json", *options)
    return median_seconds(lambda: float(json.loads(run(command))["seconds"]["compute"]))


def whole_seconds(source: object, *options: str) -> float:
    command = render_command(source, "ours.png", "--quiet", *options)
    return median_seconds(lambda: wall_seconds(partial(run, command)))


def compare_depths(source: Path, tracer: str) -> Figure:
    shader = source.read_text() + tracer[: tracer.rindex("color =")] + "color = vec4(t);\n}\n"
    run_peer(shader, 1, scratch("peer.npy"))
    run(render_command(source, "ours.npy", "--quiet", *CAMERA, *REACHES))
    ours, theirs = (np.minimum(np.load(scratch(f"{side}.npy")), FAR) for side in ("ours", "peer"))
    share = float(np.mean(np.abs(ours - theirs) <= 0.01 * theirs))
    return Figure("pixels with depth within 1%", "≥ 99%", share >= 0.99, f"{share:.2%}")


def compare(shapes: int, frames: int, least: float) -> list[Figure]:
    tracer = shared_text("baseline-tracer.glsl")
    source = scratch("scene.glsl")
    source.write_text(shared_text("scene20.glsl") if shapes == 20 else scatter(shapes))
    first, *later = run_peer(source.read_text() + tracer, frames)
    steady = statistics.median(later)
    frame, longer = frame_seconds(source, *CAMERA, *REACHES), frame_seconds(source, *CAMERA)
    whole = whole_seconds(source, *CAMERA, *REACHES)
    return [
        figures.speed("a frame", frame, "llvmpipe", steady, least),
        figures.speed("a frame, with our own longer reaches", longer, "llvmpipe", steady, least),
        figures.speed("the whole command", whole, "llvmpipe's first frame", first, max(least, 3)),
        compare_depths(source, tracer),
    ]


def measure_waits() -> list[Figure]:
    jobs = [
        ("a sphere", "-e=sd_sphere(p)", 30),
        ("goathead", meshes.source_file("goathead"), 1000),
        ("koala", meshes.source_file("koala"), 1000),
    ]
    return [
        figures.at_most(f"{name}, by default", 1000 * whole_seconds(source), most, "{:.0f} ms")
        for name, source, most in jobs
    ]


CASES = [
    Case("marching/scene20", partial(compare, 20, 8, 2)),
    Case("marching/scene500", partial(compare, 500, 2, 10)),
    Case("marching/waits", measure_waits),
]
