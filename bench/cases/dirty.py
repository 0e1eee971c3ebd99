"""Meshes that need repair: real assets against Warp, and loose triangles against a closed mesh."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np
import trimesh
from PIL import Image

from bench import figures, meshes
from bench.contenders import bake_command, nearfield_bake
from bench.figures import Case, Figure
from bench.machine import PROGRAM, THREADS, scratch
from bench.measure import Command, median_seconds, run
from bench.meshes import Mesh

METHOD = (
    "dirty: at 128³ in the same cube. For the real assets Nearfield's time is that of the command "
    "from opening the file to the last slab written, repairs and cut-outs included; Warp's is its "
    "winding-number query on triangles in memory, build included and compiling not. The soup and "
    "the cards are scattered at random through a cube, each as long as the gaps between them, "
    "and are timed in memory against a bumpy torus of as many triangles. The leaves and twigs are "
    "those cards with a cut-out texture, and they and their torus are timed from a .glb file. "
    "Growth is that of the same time when ten times as many parts lie in the same space: cubes as "
    "large as the space that their centres fill (heap), cubes twice as long as the gaps between "
    "their centres (rubble), or triangles with their corners anywhere (tangle)."
)

RESOLUTION = 128
SQUARE = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
SQUARE_FACES = [[0, 1, 2], [0, 2, 3]]


def load_asset(name: str) -> Mesh:
    """Through Assimp's own program, as trimesh reads no FBX."""
    flat = scratch(f"{name}.stl")
    run(["assimp", "export", meshes.source_file(name), flat, "-fstlb", "-ptv", "-tri"])
    mesh = trimesh.load_mesh(flat)
    return Mesh(name, np.array(mesh.vertices, np.float32), np.array(mesh.faces, np.uint32))


def measure_asset(name: str) -> list[Figure]:
    from bench import warp_peer  # Here, as it takes a second to start.

    mesh = load_asset(name)
    command = [*bake_command(mesh, RESOLUTION, "f32", scratch("dirty.npy")), "--json"]
    ours = median_seconds(lambda: sum(json.loads(run(command))["seconds"].values()))
    return [
        figures.speed("signed bake", ours, "Warp", warp_peer.bake_seconds(mesh, RESOLUTION), 15)
    ]


def scatter(name: str, count: int, outline: list[list[float]], faces: list[list[int]]) -> Mesh:
    """Copies of a flat shape of size 1, each at a random place and angle."""
    random = np.random.default_rng(1)
    frames = np.linalg.qr(random.normal(size=(count, 3, 3))).Q[:, :2]
    vertices = random.random((count, 1, 3)) + np.array(outline) @ frames * count ** (-1 / 3)
    indices = np.array(faces) + len(outline) * np.arange(count)[:, None, None]
    return Mesh(
        name, vertices.reshape(-1, 3).astype(np.float32), indices.reshape(-1, 3).astype(np.uint32)
    )


def over_closed(ours: float, reference: float) -> Figure:
    what = f"{1000 * ours:.1f} ms over a closed mesh's {1000 * reference:.1f} ms"
    return figures.at_most(what, ours / reference, 5, "{:.1f}x")


def against_closed(loose: Mesh, rings: int) -> list[Figure]:
    closed = meshes.bumpy_torus(rings, len(loose.indices) // (2 * rings), f"{loose.name}_torus")
    ours, reference = (nearfield_bake(mesh, RESOLUTION).seconds for mesh in (loose, closed))
    return [over_closed(ours, reference)]


def measure_soup() -> list[Figure]:
    return against_closed(scatter("soup", 100_000, [[0, 0], [1, 0], [0.5, 0.9]], [[0, 1, 2]]), 250)


def measure_cards() -> list[Figure]:
    return against_closed(scatter("cards", 10_000, SQUARE, SQUARE_FACES), 125)


def command_seconds(mesh: trimesh.Trimesh, name: str) -> float:
    """From opening a .glb file to the last slab written."""
    mesh.export(source := scratch(f"{name}.glb"))
    grid = ["--res", RESOLUTION, "--cube", "--threads", THREADS]
    command: Command = [PROGRAM, "bake", source, "-o", scratch("dirty.npy"), "--json", *grid]
    return median_seconds(lambda: sum(json.loads(run(command))["seconds"].values()))


def measure_leaves(texture: Callable[[], Image.Image]) -> list[Figure]:
    cards = scatter("cards", 10_000, SQUARE, SQUARE_FACES)
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=texture(), alphaMode="MASK")
    paint = trimesh.visual.TextureVisuals(np.tile(SQUARE, (10_000, 1)), material)
    torus = meshes.bumpy_torus(125, 80, "torus")
    ours = command_seconds(
        trimesh.Trimesh(cards.vertices, cards.indices, visual=paint, process=False), "leaves"
    )
    reference = command_seconds(
        trimesh.Trimesh(torus.vertices, torus.indices, process=False), "torus"
    )
    return [over_closed(ours, reference)]


def cubes(count: int, side: float) -> trimesh.Trimesh:
    """Each at a random angle, and with its centre in the unit cube."""
    random = np.random.default_rng(1)
    cube = trimesh.creation.box()
    turns = np.linalg.qr(random.normal(size=(count, 3, 3))).Q
    turns *= np.linalg.det(turns)[:, None, None]
    vertices = random.random((count, 1, 3)) + side * cube.vertices @ turns
    faces = cube.faces + len(cube.vertices) * np.arange(count)[:, None, None]
    return trimesh.Trimesh(vertices.reshape(-1, 3), faces.reshape(-1, 3), process=False)


def heap(count: int) -> trimesh.Trimesh:
    return cubes(count, 1)


def rubble(count: int) -> trimesh.Trimesh:
    return cubes(count, 2 * count ** (-1 / 3))


def tangle(count: int) -> trimesh.Trimesh:
    corners = np.random.default_rng(1).random((3 * count, 3))
    return trimesh.Trimesh(corners, np.arange(3 * count).reshape(-1, 3), process=False)


def measure_growth(make: Callable[[int], trimesh.Trimesh], count: int) -> list[Figure]:
    few, many = (command_seconds(make(each), "growth") for each in (count, 10 * count))
    what = f"{10 * count:,} in {1000 * many:.0f} ms over {count:,} in {1000 * few:.0f} ms"
    return [figures.at_most(what, many / few, 15, "{:.1f}x")]


def leaf() -> Image.Image:
    """Pointed, with a toothed edge."""
    along, across = np.indices((256, 256)) / 255
    width = 0.4 * np.sin(np.pi * along) * (1 - 0.15 * (12 * along % 1))
    alpha = np.clip(255 * (128 * (width - np.abs(across - 0.5)) + 0.5), 0, 255).astype(np.uint8)
    return Image.fromarray(np.dstack([alpha] * 4))


def twig() -> Image.Image:
    """Hundreds of leaves on each card."""
    return Image.open(meshes.source_file("tree").parent / "textures/Leav_material_baseColor.png")


CASES = [
    *(Case(f"dirty/{name}", partial(measure_asset, name)) for name in meshes.DIRTY_FILES),
    Case("dirty/soup", measure_soup),
    Case("dirty/cards", measure_cards),
    Case("dirty/leaves", partial(measure_leaves, leaf)),
    Case("dirty/twigs", partial(measure_leaves, twig)),
    Case("dirty/heap", partial(measure_growth, heap, 300)),
    Case("dirty/rubble", partial(measure_growth, rubble, 500)),
    Case("dirty/tangle", partial(measure_growth, tangle, 10_000)),
]
