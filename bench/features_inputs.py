"""Inputs of any size for cases/features.py. Each has more of the same detail as it grows."""

import textwrap
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bench.machine import PROGRAM, scratch
from bench.measure import run

Maker = Callable[[int], Path]


def file_of(extension: str) -> Callable[[Callable[[int, Path], object]], Maker]:
    """Turns a function that writes a file of some size into one that gives it, written once."""

    def decorate(write: Callable[[int, Path], object]) -> Maker:
        @cache
        @wraps(write, assigned=["__name__", "__doc__"])
        def make(size: int) -> Path:
            write(size, path := scratch(f"{write.__name__}-{size}{extension}"))
            return path

        return make

    return decorate


def places(count: int, dimension: int) -> NDArray[np.float64]:
    """Scattered over a square or a cube, one to each unit of it."""
    return np.random.default_rng(count).random((count, dimension)) * float(count ** (1 / dimension))


def fluted(triangles: int, flutes: int = 9) -> trimesh.Trimesh:
    """A hollow, twisted vase, turned off the axes."""
    steps = max(4, round((triangles / 2) ** 0.5))
    ring, segment = np.indices((steps, steps)).reshape(2, -1)
    around, along = 2 * np.pi * ring / steps, 2 * np.pi * segment / steps
    y = np.sin(along)
    radius = 0.5 + 0.2 * np.sin(3 * y) + 0.1 * np.cos(along)
    radius *= 1 + 0.08 * np.sin(flutes * around + 5 * y)
    vertices = np.column_stack([radius * np.cos(around), y, radius * np.sin(around)])
    corners = [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)]
    quads = [(ring + i) % steps * steps + (segment + j) % steps for i, j in corners]
    turn = trimesh.transformations.euler_matrix(0.3, 0.1, 0.2)[:3, :3]
    return trimesh.Trimesh(vertices @ turn.T, np.column_stack(quads).reshape(-1, 3), process=False)


@file_of(".obj")
def vase(triangles: int, path: Path) -> None:
    fluted(triangles).export(path)


@file_of(".dds")
def volume(resolution: int, path: Path) -> None:
    run([PROGRAM, "bake", vase(20_000), "-o", path, "--res", resolution, "--quiet"])


@file_of(".glb")
def pottery(meshes: int, path: Path) -> None:
    """Different vases, with ten instances of each."""
    scene = trimesh.Scene()
    for number in range(meshes):
        shape = fluted(1000, 3 + number % 5).apply_scale([0.3, 0.3 + 1e-4 * number, 0.3])
        scene.geometry[f"vase{number}"] = shape
    for number, (x, z) in enumerate(places(10 * meshes, 2)):
        matrix = np.eye(4)
        matrix[[0, 2], 3] = 2 * x, 2 * z
        scene.graph.update(f"node{number}", matrix=matrix, geometry=f"vase{number % meshes}")
    scene.export(path)


@file_of(".nfw")
def world(meshes: int, path: Path) -> None:
    run([PROGRAM, "pack", pottery(meshes), "-o", path, "--quiet"])


@file_of(".npy")
def points(count: int, path: Path) -> None:
    """They crowd around the vase, and some are far from it."""
    np.save(path, np.random.default_rng(count).normal(0, 0.6, (count, 3)).astype(np.float32))


@file_of(".png")
def stamps(side: int, path: Path) -> None:
    """Anti-aliased polygons in the alpha, one to each 64 pixels squared."""
    alpha = Image.new("L", (2 * side, 2 * side))
    for number, (x, y) in enumerate(128 * places((side // 64) ** 2, 2)):
        circle = x, y, 20 + number % 37
        ImageDraw.Draw(alpha).regular_polygon(circle, 3 + number % 5, 17 * number, 255)
    picture = Image.new("RGBA", (side, side), "orange")
    picture.putalpha(alpha.reduce(2))
    picture.save(path, compress_level=1)


@file_of(".svg")
def doodles(count: int, path: Path) -> None:
    """Filled and stroked curves, which often overlap."""
    random, side = np.random.default_rng(count), 100 * count**0.5 + 100
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 {side} {side}">']
    for number, centre in enumerate(100 * places(count, 2)):
        pairs = [f"{x:.2f},{y:.2f}" for x, y in centre + random.uniform(-45, 45, (7, 2))]
        stroke = 'fill="none" stroke="black" stroke-width="6" stroke-linecap="round"'
        lines.append(f'<path d="M{pairs[0]} C{" ".join(pairs[1:])}" {stroke * (number % 2)}/>')
    path.write_text("\n".join([*lines, "</svg>"]))


@file_of(".glsl")
def rubble(count: int, path: Path) -> None:
    """Turned shapes in a cube, blended and cut."""
    shapes = [
        "sd_rounded_box(q, vec3(0.4, 0.2, 0.3), 0.05)",
        "sd_torus(q, 0.35, 0.1)",
        "op_subtract(sd_octahedron(q, 0.5), sd_sphere(q - 0.15, 0.25))",
    ]
    lines = ["float scene(vec3 p) {", "float d = 1e9;", "vec3 q;"]
    for number, (x, y, z) in enumerate(places(count, 3)):
        moved = f"p - vec3({x:.3f}, {y:.3f}, {z:.3f})"
        lines.append(f"q = rotate_x(rotate_y({moved}, {number}.3), {number}.7);")
        lines.append(f"d = op_smooth_union(d, {shapes[number % 3]}, 0.1);")
    path.write_text("\n".join([*lines, "return d;", "}"]))


def prose(letters: int) -> str:
    """In lines that make a block about as wide as it is high."""
    words = "Jived fox nymph grabs quick waltz; glib jocks quiz nymph to vex dwarf. " * letters
    return textwrap.fill(words[:letters], round((4 * letters) ** 0.5) + 1)
