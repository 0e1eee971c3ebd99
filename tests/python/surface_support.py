"""Independent readers and checks for what `nearfield mesh` writes."""

import re
import struct
from xml.etree import ElementTree

import manifold3d
import numpy as np
import shapely
import trimesh
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

CUBE = "-1,-1,-1,1,1,1"


def count_fans(faces):
    """The groups of triangles that are joined edge to edge around a vertex."""
    tips, starts, ends = (np.roll(faces, -turn, axis=1).ravel() for turn in range(3))
    leaving, arriving = (np.argsort(tips * len(tips) + other) for other in (starts, ends))
    links = coo_array((np.ones(len(tips)), (leaving, arriving)), shape=(len(tips),) * 2)
    return connected_components(links, directed=False)[0]


def read_solid(path):
    """Merges vertices by position alone, and checks that the result is a closed manifold."""
    loaded = trimesh.load_mesh(path, process=False)
    assert np.isfinite(loaded.vertices).all()
    positions, merged = np.unique(loaded.vertices, axis=0, return_inverse=True)
    solid = trimesh.Trimesh(positions, merged.ravel()[loaded.faces], process=False)
    assert solid.is_watertight
    assert solid.is_winding_consistent
    assert solid.volume > 0
    assert count_fans(np.array(solid.faces)) == len(positions)
    mesh = manifold3d.Mesh64(positions, np.array(solid.faces, dtype=np.uint64))
    assert manifold3d.Manifold(mesh).status() == manifold3d.Error.NoError
    return solid


def solid_of(nearfield, formula, *options, output="out.stl"):
    """Returns the checked mesh of an expression, and the side of a cell."""
    report = nearfield.report("mesh", "-e", formula, "-o", output, *options)
    solid = read_solid(nearfield.folder / output)
    assert (len(solid.faces), len(solid.vertices)) == (report["triangles"], report["vertices"])
    return solid, (report["bounds"]["max"][0] - report["bounds"]["min"][0]) / report["size"][0]


def gaps(points, vertices):
    """From each point to the nearest vertex."""
    return np.linalg.norm(np.asarray(points)[:, None] - vertices, axis=-1).min(axis=1)


def read_contour(path):
    """The view box, the loops and what they enclose, in the SVG's own coordinates."""
    root = ElementTree.parse(path).getroot()
    loops = [
        np.array(re.split("[L ]", loop), dtype=float).reshape(-1, 2)
        for loop in re.findall("M([^Z]+)Z", root[0].get("d"))
    ]
    region = shapely.Polygon()
    for loop in loops:
        region ^= shapely.Polygon(loop)
    return [float(number) for number in root.get("viewBox").split()], loops, region


def vox_chunks(data):
    assert data[:12] == b"VOX " + struct.pack("<i", 150) + b"MAIN"
    assert struct.unpack_from("<2i", data, 12) == (0, len(data) - 20)
    at = 20
    while at < len(data):
        name, size, children = struct.unpack_from("<4s2i", data, at)
        assert children == 0
        yield name.decode(), data[at + 12 : at + 12 + size]
        at += 12 + size
    assert at == len(data)


def read_vox(path):
    """Walks the scene graph. Returns each voxel's place in the world, its colour, and the sizes."""
    sizes, models, nodes = [], [], {}
    for name, body in vox_chunks(path.read_bytes()):
        if name == "SIZE":
            sizes.append(np.frombuffer(body, "<i4"))
        elif name == "XYZI":
            models.append(np.frombuffer(body, "u1", offset=4).reshape(-1, 4))
            assert struct.unpack_from("<i", body) == (len(models[-1]),)
            assert (models[-1][:, :3] < sizes[-1]).all()
            assert models[-1][:, 3].all()
        elif name == "RGBA":
            palette = np.frombuffer(body, "u1").reshape(256, 4)
        elif name.startswith("n"):
            nodes[struct.unpack_from("<i", body)[0]] = name, body

    def walk(number, shift):
        name, body = nodes[number]
        words = np.frombuffer(body, "<i4", count=len(body) // 4)
        if name == "nTRN":
            assert (words[1], words[3], words[5]) == (0, -1, 1)
            if words[6]:
                assert body[28:38] == struct.pack("<i2si", 2, b"_t", len(body) - 38)
                shift = shift + np.array(body[38:].split(), dtype=int)
            return walk(words[2], shift)
        if name == "nGRP":
            assert words[2] == len(words) - 3
            return np.vstack([walk(child, shift) for child in words[3:]])
        return models[words[3]] + np.append(shift - sizes[words[3]] // 2, 0)

    voxels = walk(0, np.zeros(3, dtype=int))
    return voxels[:, :3], palette[voxels[:, 3] - 1, :3], sizes
