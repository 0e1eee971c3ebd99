"""The test level: a wooded village of our own meshes, in metres with y up, written as a .glb file.

python -m bench.level OUT.glb [--count N] [--side METRES] [--seed N]
"""

import argparse
import io
import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench import props
from bench.props import Part, Prop, Reals

COUNT = 10_000
SIDE = 400.0


@dataclass(frozen=True, eq=False)
class Level:
    """It is centred on the origin, and the ground's top is y = 0."""

    props: list[Prop]
    kinds: NDArray[np.intp]  # For each instance, its index among the props.
    transforms: Reals  # For each instance, 4 x 4, for column vectors.
    side: float

    def write(self, path: Path) -> Path:
        path.write_bytes(Document(self).glb())
        return path


def turns(axis: int, angles: Reals) -> Reals:
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrices[:, a, a] = matrices[:, b, b] = np.cos(angles)
    matrices[:, b, a] = np.sin(angles)
    matrices[:, a, b] = -np.sin(angles)
    return matrices


def pave(side: float) -> Reals:
    """Tiles of ground that cover the square."""
    across = max(1, round(side / props.TILE))
    steps = (np.arange(across) + 0.5) * side / across - side / 2
    transforms = np.tile(np.eye(4), (across**2, 1, 1))
    transforms[:, 0, 0] = transforms[:, 2, 2] = side / across / props.TILE
    transforms[:, 0, 3], transforms[:, 2, 3] = np.reshape(np.meshgrid(steps, steps), (2, -1))
    return transforms


def scatter(count: int, side: float, tilts: Reals, random: np.random.Generator) -> Reals:
    """All are turned and scaled. A fifth are mirrored, and a quarter are stretched."""
    scales = np.repeat(random.uniform(0.8, 1.25, (count, 1)), 3, axis=1)
    scales *= np.where(random.random((count, 1)) < 0.25, random.uniform(0.7, 1.5, (count, 3)), 1)
    scales[:, 0] *= np.where(random.random(count) < 0.2, -1, 1)
    turned = turns(1, random.uniform(0, 2 * np.pi, count))
    tilted = turns(0, tilts * random.uniform(-1, 1, count))
    transforms = np.tile(np.eye(4), (count, 1, 1))
    transforms[:, :3, :3] = turned @ tilted * scales[:, None, :]
    transforms[:, [0, 2], 3] = random.uniform(-side / 2, side / 2, (count, 2))
    return transforms


def generate(count: int = COUNT, side: float = SIDE, seed: int = 1) -> Level:
    """`count` instances, the ground's included, on a square of `side` metres."""
    ground, *others = all_props = props.make_all()
    paving = pave(side)
    loose = count - len(paving)
    if loose < len(others):
        raise ValueError(f"a side of {side:g} m needs {len(paving) + len(others)} instances")
    random = np.random.default_rng(seed)
    shares = np.array([prop.share for prop in others], float)
    kinds = random.choice(len(others), loose, p=shares / shares.sum())
    kinds[: len(others)] = np.arange(len(others))
    tilts = np.array([prop.tilt for prop in others])[kinds]
    return Level(
        all_props,
        np.concatenate([np.full(len(paving), all_props.index(ground)), kinds + 1]),
        np.concatenate([paving, scatter(loose, side, tilts, random)]),
        side,
    )


class Document:
    """A level as glTF. Every instance is a node with a matrix."""

    def __init__(self, level: Level) -> None:
        self.data = bytearray()
        self.arrays: dict[str, list[Any]] = {"materials": [{"name": "Solid"}]}
        picture = io.BytesIO()
        alpha = props.leaf_alpha()
        green = np.broadcast_to(np.array([60, 120, 40], np.uint8), (*alpha.shape, 3))
        Image.fromarray(np.dstack([green, alpha])).save(picture, "PNG")
        source = {"bufferView": self.view(picture.getvalue()), "mimeType": "image/png"}
        texture = self.add("textures", {"source": self.add("images", source)})
        colour = {"baseColorTexture": {"index": texture}}
        leaf = {"name": "Leaf", "alphaMode": "MASK", "doubleSided": True}
        self.leaf = self.add("materials", leaf | {"pbrMetallicRoughness": colour})
        for prop in level.props:
            primitives = [self.primitive(part) for part in prop.parts]
            self.add("meshes", {"name": prop.name, "primitives": primitives})
        for number, (kind, matrix) in enumerate(zip(level.kinds, level.transforms, strict=True)):
            name = f"{level.props[kind].name}.{number}"
            self.add(
                "nodes", {"name": name, "mesh": int(kind), "matrix": matrix.T.ravel().tolist()}
            )
        self.add("scenes", {"nodes": list(range(len(level.kinds)))})

    def add(self, array: str, item: Any) -> int:
        self.arrays.setdefault(array, []).append(item)
        return len(self.arrays[array]) - 1

    def view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def vectors(self, values: Reals) -> int:
        floats = values.astype("<f4")
        shape = {"componentType": 5126, "count": len(floats), "type": f"VEC{floats.shape[1]}"}
        limits = {"min": floats.min(axis=0).tolist(), "max": floats.max(axis=0).tolist()}
        return self.add("accessors", {"bufferView": self.view(floats.tobytes())} | shape | limits)

    def primitive(self, part: Part) -> dict[str, Any]:
        attributes = {"POSITION": self.vectors(part.vertices)}
        if part.uvs is not None:
            attributes["TEXCOORD_0"] = self.vectors(part.uvs)
        shape = {"componentType": 5125, "count": part.faces.size, "type": "SCALAR"}
        indices = {"bufferView": self.view(part.faces.astype("<u4").tobytes())} | shape
        return {
            "attributes": attributes,
            "indices": self.add("accessors", indices),
            "material": 0 if part.uvs is None else self.leaf,
        }

    def glb(self) -> bytes:
        heading = {"asset": {"version": "2.0"}, "buffers": [{"byteLength": len(self.data)}]}
        text = json.dumps(heading | self.arrays, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.level", description="The test level.")
    parser.add_argument("output", type=Path, metavar="OUT.glb")
    parser.add_argument("--count", type=int, default=COUNT, help="instances")
    parser.add_argument("--side", type=float, default=SIDE, help="of the square, in metres")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    try:
        generate(arguments.count, arguments.side, arguments.seed).write(arguments.output)
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
