"""The meshes of the test level, in metres, standing on y = 0."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

Reals = NDArray[np.float64]
Faces = NDArray[np.intp]

TILE = 20.0
THIN_WALL = 0.02
LEAF_TEXELS = 64

# What the leaf's alpha draws, in texture coordinates. All of it is seen from its middle.
ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
LEAF = 0.5 + (0.38 + 0.09 * np.cos(5 * ANGLES))[:, None] * np.c_[np.cos(ANGLES), np.sin(ANGLES)]
CARD = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


@dataclass(frozen=True, eq=False)
class Part:
    vertices: Reals
    faces: Faces
    uvs: Reals | None = None  # With them it is leaf cards, of four vertices each.

    def visible(self) -> "Part":
        """Without alpha, for a ray tracer: each card is replaced by its leaf."""
        if self.uvs is None:
            return self
        ring = np.arange(len(LEAF))
        fan = np.c_[np.full(len(LEAF), len(LEAF)), ring, (ring + 1) % len(LEAF)]
        outline = np.r_[LEAF, [[0.5, 0.5]]]
        cards = self.vertices.reshape(-1, 4, 3)
        return join([Part(card[0] + outline @ (card[[1, 3]] - card[0]), fan) for card in cards])


@dataclass(frozen=True, eq=False)
class Prop:
    name: str
    parts: list[Part]
    share: float  # Of the instances, against the other props'.
    tilt: float = 0  # The most that an instance leans, in radians.

    def visible(self) -> Part:
        return join([part.visible() for part in self.parts])


def leaf_alpha() -> NDArray[np.uint8]:
    fine = 8 * LEAF_TEXELS
    picture = Image.new("L", (fine, fine))
    ImageDraw.Draw(picture).polygon((LEAF * fine - 0.5).ravel().tolist(), fill=255)
    return np.asarray(picture.reduce(8))


def join(parts: Sequence[Part]) -> Part:
    starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
    faces = [part.faces + start for part, start in zip(parts, starts, strict=False)]
    return Part(np.concatenate([part.vertices for part in parts]), np.concatenate(faces))


def moved(part: Part, shift: ArrayLike, axes: Sequence[int] = (0, 1, 2)) -> Part:
    """`axes` is a rotation of the three."""
    return Part(part.vertices[:, list(axes)] + np.asarray(shift, float), part.faces)


def loft(rings: Reals) -> Part:
    """A closed solid through equally long loops, which run clockwise seen from the last."""
    count, around = rings.shape[:2]
    ring, step = np.indices((count - 1, around)).reshape(2, -1)
    a, b = ring * around + step, ring * around + (step + 1) % around
    loop, ends = np.arange(around), np.full(around, count * around)
    last = (count - 1) * around
    faces = [
        np.c_[a, b + around, b],
        np.c_[a, a + around, b + around],
        np.c_[ends, loop, (loop + 1) % around],
        np.c_[ends + 1, last + (loop + 1) % around, last + loop],
    ]
    return Part(np.r_[rings.reshape(-1, 3), rings[[0, -1]].mean(axis=1)], np.concatenate(faces))


def box(size: Sequence[float], at: ArrayLike = (0, 0, 0), top: float = 1) -> Part:
    """`at` is the middle of its underside. Its upper side is `top` times as deep along z."""
    loop = (CARD - 0.5) * [size[0], size[2]]
    rings = [np.c_[loop[:, 0], np.full(4, y), loop[:, 1] * k] for y, k in [(0, 1), (size[1], top)]]
    return moved(loft(np.array(rings)), at)


def lathe(profile: ArrayLike, around: int = 20) -> Part:
    """About y, from rows of a radius and a height."""
    angles = np.linspace(0, 2 * np.pi, around, endpoint=False)
    rings = [
        np.c_[radius * np.cos(angles), np.full(around, y), radius * np.sin(angles)]
        for radius, y in np.asarray(profile)
    ]
    return loft(np.array(rings))


def rock(size: Sequence[float], seed: int, around: int = 32) -> Part:
    latitudes = np.linspace(0.1, np.pi - 0.1, around // 2)
    ball = lathe(np.c_[np.sin(latitudes), -np.cos(latitudes)], around)
    waves = np.random.default_rng(seed).normal(0, 2.5, (4, 8))
    bumps = 1 + 0.06 * np.sin(ball.vertices @ waves[:3] + waves[3]).sum(axis=1, keepdims=True)
    return Part((ball.vertices * bumps + [0, 0.5, 0]) * size / 2, ball.faces)


def leaves(count: int, side: float, centre: float, radii: Sequence[float], seed: int) -> Part:
    """Cards that face every way, scattered in an ellipsoid at the height `centre`."""
    random = np.random.default_rng(seed)
    ways = random.normal(size=(count, 3))
    ways *= random.random((count, 1)) ** (1 / 3) / np.linalg.norm(ways, axis=1, keepdims=True)
    frames = np.linalg.qr(random.normal(size=(count, 3, 3))).Q[:, :2]
    corners = (ways * radii + [0, centre, 0])[:, None] + side * (CARD - 0.5) @ frames
    faces = np.add.outer(4 * np.arange(count), [0, 1, 2, 0, 2, 3])
    return Part(corners.reshape(-1, 3), faces.reshape(-1, 3), np.tile(CARD, (count, 1)))


def tree(height: float, radii: Sequence[float], cards: int, seed: int) -> list[Part]:
    trunk = lathe([(0.06 * height, -0.2), (0.04 * height, 0.5), (0.02 * height, 0.75 * height)])
    return [trunk, leaves(cards, 1.1, height - radii[1], radii, seed)]


def hut() -> Part:
    """Thin walls and a roof that overlap at their edges, with a doorway."""
    walls = [box((4, 2.5, 0.06), (0, 0, -1.5))]
    walls += [box((0.06, 2.5, 3.06), (x, 0, 0)) for x in (-2, 2)]
    walls += [box((1.5, 2.5, 0.06), (x, 0, 1.5)) for x in (-1.25, 1.25)]
    return join([*walls, box((4.5, 1.2, 3.6), (0, 2.45, 0), top=0.02)])


def fence() -> Part:
    posts = [box((0.14, 1.2, 0.14), (x, 0, 0)) for x in np.linspace(-1.5, 1.5, 4)]
    return join([*posts, *(box((3, 0.16, 0.04), (0, y, 0)) for y in (0.35, 0.85))])


def table() -> Part:
    legs = [box((0.09, 0.75, 0.09), (x, 0, z)) for x in (-0.8, 0.8) for z in (-0.35, 0.35)]
    return join([*legs, box((1.8, 0.05, 0.9), (0, 0.73, 0))])


def gate() -> Part:
    piers = [box((0.7, 3, 0.7), (x, 0, 0)) for x in (-1.5, 1.5)]
    return join([*piers, box((4.2, 0.6, 0.9), (0, 3, 0))])


def stairs() -> Part:
    return join([box((1.6, 0.2 * step, 0.3), (0, 0, 0.3 * step - 1)) for step in range(1, 7)])


def make_all() -> list[Prop]:
    """The ground comes first."""
    barrel = [(0.3 + 0.08 * np.sin(np.pi * y), y) for y in np.linspace(0, 1, 7)]
    column = [(0.45, 0), (0.45, 0.25), (0.3, 0.3), (0.26, 3.2), (0.42, 3.3), (0.42, 3.5)]
    lamp = [(0.14, 0), (0.06, 0.4), (0.05, 3), (0.22, 3.1), (0.25, 3.4), (0.02, 3.6)]
    well = [(0.9, 0), (0.9, 0.9), (0.7, 0.9), (0.7, 0.2)]
    tower = [(2.4, 0), (2.1, 9), (2.7, 9.2), (0.05, 12.5)]
    urn = [(0.2, 0), (0.12, 0.15), (0.4, 0.6), (0.38, 0.85), (0.18, 1.05), (0.27, 1.2)]
    log = moved(lathe([(0.3, -1.5), (0.24, 1.5)]), (0, 0.25, 0), (1, 2, 0))
    panel = Part(np.c_[(CARD - [0.5, 0]) * [2.5, 2], np.zeros(4)], np.array([[0, 1, 2], [0, 2, 3]]))
    house = join(
        [box((7, 4, 5)), box((7.6, 2.2, 5.8), (0, 4, 0), 0.02), box((0.7, 7, 0.7), (2, 0, 1))]
    )
    return [
        Prop("ground", [box((TILE, 1, TILE), (0, -1, 0))], 0),
        Prop("oak", tree(7, (2.4, 2, 2.4), 160, 1), 4, 0.08),
        Prop("poplar", tree(9, (1.1, 3.4, 1.1), 110, 2), 3, 0.08),
        Prop("sapling", tree(3.5, (0.9, 0.9, 0.9), 24, 3), 3, 0.15),
        Prop("bush", [leaves(40, 0.7, 0.6, (0.9, 0.45, 0.9), 4)], 8, 0.1),
        Prop("fern", [leaves(7, 0.6, 0.25, (0.35, 0.1, 0.35), 5)], 8, 0.2),
        Prop("boulder", [rock((3, 2.4, 2.6), 6, 64)], 3, np.pi / 4),
        Prop("rock", [rock((1.2, 0.9, 1), 7)], 9, np.pi),
        Prop("stone", [rock((0.5, 0.3, 0.4), 8, 16)], 10, np.pi),
        Prop("log", [log], 4),
        Prop("crate", [box((1, 1, 1))], 7),
        Prop("barrel", [lathe(barrel)], 7),
        Prop("urn", [lathe(urn, 32)], 4),
        Prop("column", [lathe(column, 24)], 3, 0.05),
        Prop("lamp", [lathe(lamp, 12)], 3),
        Prop("well", [lathe(well, 32)], 1),
        Prop("table", [table()], 3),
        Prop("fence", [fence()], 6),
        Prop("stairs", [stairs()], 2),
        Prop("gate", [gate()], 1),
        Prop("wall", [box((5, 2, 0.4))], 3),
        Prop("thin_wall", [box((4, 2.5, THIN_WALL))], 3),
        Prop("panel", [panel], 2, 0.3),
        Prop("hut", [hut()], 1),
        Prop("house", [house], 0.6),
        Prop("tower", [lathe(tower, 32)], 0.2),
    ]
