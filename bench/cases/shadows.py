"""A level's shadows and global field, against Embree on its triangles."""

from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import figures, level, props
from bench.contenders import driver_command
from bench.figures import Case, Figure
from bench.level import Level
from bench.machine import DRIVERS, THREADS, scratch
from bench.measure import median_seconds, run
from bench.meshes import Floats, Mesh
from bench.packing import CLIPMAP_CENTRE, VIEWS, View, pack, packed

WIDTH, HEIGHT, FOV = 1280, 720, 50
SUN_SIZE = 2
FINEST_SIDE, COARSEST_SIDE = 32, 256

METHOD = (
    f"shadows: bench/level.py's {level.COUNT:,} instances on {level.SIDE:g} m, packed with the "
    f"defaults, at {WIDTH} x {HEIGHT}. Positions and normals come from Embree's rays at the "
    "triangles, leaves cut to their outlines, and the sky's pixels are not counted. Timed frames "
    f"have a sun of {SUN_SIZE}°. The growing level has 1,000, 10,000 and 100,000 instances, alike "
    "in density, seen from three places. Clipmaps have cells of 0.25 m and up. Embree's grid "
    "covers the finest or the coarsest clipmap, whichever it does sooner, with its build off the "
    "clock. A rebuild reuses its memory. Each instance in the finest level is moved in turn, and "
    "the centre takes eight steps along each axis."
)


@dataclass(frozen=True, eq=False)
class Sights:
    """What Embree found at each pixel."""

    view: View
    files: tuple[Path, Path]  # The positions and the normals.
    sees: NDArray[np.bool_]
    faces_sun: NDArray[np.bool_]
    light: Floats


def written(name: str, array: NDArray[np.generic]) -> Path:
    array.tofile(path := scratch(name))
    return path


def as_mesh(name: str, part: props.Part) -> Mesh:
    return Mesh(name, part.vertices.astype(np.float32), part.faces.astype(np.uint32))


def camera_rays(view: View) -> Floats:
    forward = np.subtract(view.look, view.eye) / np.linalg.norm(np.subtract(view.look, view.eye))
    right = np.cross(forward, [0, 1, 0]) / np.hypot(forward[0], forward[2])
    pixel = 2 * np.tan(np.radians(FOV / 2)) / HEIGHT
    y, x = np.indices((HEIGHT, WIDTH)).reshape(2, -1, 1) + 0.5
    ways = forward + pixel * ((x - WIDTH / 2) * right + (y - HEIGHT / 2) * np.cross(forward, right))
    return np.hstack([np.broadcast_to(view.eye, ways.shape), ways]).astype(np.float32)


def trace(made: Level, view: View) -> Sights:
    parts = [prop.visible() for prop in made.props]
    counts = np.array([len(part.faces) for part in parts])
    ranges = np.c_[np.cumsum(counts) - counts, counts, 0 * counts].astype(np.uint32)
    rows = np.c_[made.transforms[:, :3].reshape(-1, 12), made.kinds, np.zeros((len(made.kinds), 2))]
    task = [written("rays", camera_rays(view)), *view.sun, written("ranges", ranges)]
    task.append(written("instances", rows.astype(np.float32)))
    output = scratch("sights")
    run(driver_command("level_embree", as_mesh("props", props.join(parts)), task, output))
    found = np.fromfile(output, np.float32).reshape(-1, 8)
    files = written("positions", found[:, :3]), written("normals", found[:, 3:6])
    return Sights(view, files, found[:, 7] >= 0, found[:, 3:6] @ view.sun > 0, found[:, 6])


def shade(world: Path, sights: Sights, size: float, kind: str = "culled") -> tuple[float, Floats]:
    task = ["shadows", WIDTH, *sights.files, *sights.view.sun, size, kind, scratch("light")]
    seconds = float(run([DRIVERS / "level_driver", THREADS, world, *task]))
    return seconds, np.fromfile(scratch("light"), np.float32)


def measure_agreement() -> list[Figure]:
    made, world = packed()
    found = []
    for name, view in VIEWS.items():
        sights = trace(made, view)
        agrees = shade(world, sights, 0)[1] == sights.light
        share, facing = agrees[sights.sees].mean(), agrees[sights.faces_sun].mean()
        soft, sky = (1000 * shade(world, sights, SUN_SIZE, k)[0] for k in ("culled", "occlusion"))
        found += [
            Figure(f"{name}: hard shadows as Embree's", "≥ 98%", share >= 0.98, f"{share:.2%}"),
            figures.remark("of the pixels that face the sun", f"{facing:.2%}"),
            figures.remark("soft shadows, occlusion", f"{soft:.0f} ms, {sky:.0f} ms"),
        ]
    return found


def measure_leaks() -> list[Figure]:
    """From within a closed room of the level's 2 cm walls, stretched, mirrored and turned."""
    wall = next(prop for prop in props.make_all() if prop.name == "thin_wall")
    sides = [level.turns(1, np.array([np.pi / 2 * turn]))[0] for turn in range(4)]
    sides += [level.turns(0, np.array([angle]))[0] for angle in (np.pi / 2, -np.pi / 2)]
    askew = level.turns(1, np.array([0.4]))[0] @ level.turns(2, np.array([0.2]))[0]
    transforms = np.tile(np.eye(4), (6, 1, 1))
    for index, side in enumerate(sides):
        transforms[index, :3, :3] = askew @ side * [(-1) ** index, 1.6, 1]
        transforms[index, :3, 3] = askew @ side @ [0, -2, 2]
    room = Level([wall], np.zeros(6, np.intp), transforms, 4)
    world, leaking = pack(room, "room"), 0
    for sun in np.random.default_rng(1).normal(size=(4, 3)):
        sights = trace(room, View((0.1, 0, 0), (-sun[0], -sun[1], -sun[2]), (*sun,)))
        leaking += sum(int((shade(world, sights, size)[1] > 0).sum()) for size in (0, 20))
    return [figures.at_most("lit pixels in a room of 2 cm walls", leaking, 0, "{:,}")]


def measure_culling() -> list[Figure]:
    made, world = packed()
    sights = trace(made, VIEWS["above"])
    (ours, culled), (slow, plain) = (shade(world, sights, SUN_SIZE, k) for k in ("culled", "all"))
    return [
        figures.speed("soft shadows, culled", ours, "not culled", slow, 20),
        figures.at_most("pixels that differ", int((culled != plain).sum()), 0, "{:,}"),
    ]


@cache
def frame_seconds(count: int) -> float:
    made, world = packed(count)
    places = [(0, 0), (-25, 10), (20, -25)]
    views = [View((x + 12, 26, z + 16), (x, 0, z), VIEWS["above"].sun) for x, z in places]
    return sum(shade(world, trace(made, view), SUN_SIZE)[0] for view in views) / len(views)


def measure_growth(count: int) -> list[Figure]:
    growth = frame_seconds(10 * count) / frame_seconds(count)
    return [figures.at_most(f"a frame, {10 * count:,} against {count:,}", growth, 1.5, "{:.2f}x")]


def embree_grid_seconds(made: Level, side: float) -> float:
    """On the instances that stand within 10 m of the cube, as one mesh."""
    parts = [prop.visible() for prop in made.props]
    is_near = np.abs(made.transforms[:, :3, 3]).max(axis=1) < side / 2 + 10
    placed = [
        props.Part(parts[kind].vertices @ matrix[:3, :3].T + matrix[:3, 3], parts[kind].faces)
        for kind, matrix in zip(made.kinds[is_near], made.transforms[is_near], strict=True)
    ]
    task = ["medium", 64, *(np.array(CLIPMAP_CENTRE) - side / 2), side]
    command = driver_command("embree", as_mesh(f"level-{side}", props.join(placed)), task)
    return median_seconds(lambda: float(run(command).split()[1]))


def measure_clipmaps() -> list[Figure]:
    made, world = packed()
    lines = run([DRIVERS / "level_driver", THREADS, world, "clipmaps", *CLIPMAP_CENTRE])
    (build, rebuild), *updates = ([*map(float, line.split())] for line in lines.splitlines())
    embree = min(embree_grid_seconds(made, side) for side in (FINEST_SIDE, COARSEST_SIDE))
    found = [figures.speed("four 128³ clipmaps", build, "Embree's 64³", embree, 1)]
    for name, (mean, median, worst, wrong) in zip(("instance", "centre"), updates, strict=True):
        times = f"{1000 * mean:.3f} ms", f"rebuild {1000 * rebuild:.1f} ms"
        found += [
            figures.ratio(f"{name} moved, mean", rebuild / mean, 50, *times),
            figures.remark("median, worst", f"{1000 * median:.3f}, {1000 * worst:.3f} ms"),
            figures.at_most("texels unlike a new build's", wrong, 0, "{:,.0f}"),
        ]
    return found


def measure_queries() -> list[Figure]:
    """Single calls, at scattered points up to 5 m above the ground."""
    half = level.SIDE / 2
    points = np.random.default_rng(1).uniform((-half, 0, -half), (half, 5, half), (20_000, 3))
    task = ["queries", written("points", points.astype(np.float32))]
    seconds = map(float, run([DRIVERS / "level_driver", 1, packed()[1], *task]).split())
    names = "distance and gradient", "ray", "sphere cast"
    return [figures.remark(n, f"{1e6 * s:.2f} µs") for n, s in zip(names, seconds, strict=True)]


CASES = [
    Case("shadows/agreement", measure_agreement),
    Case("shadows/leaks", measure_leaks),
    Case("shadows/culling", measure_culling),
    *(Case(f"shadows/growth/{n}", partial(measure_growth, n)) for n in (1_000, 10_000)),
    Case("shadows/clipmaps", measure_clipmaps),
    Case("shadows/queries", measure_queries),
]
