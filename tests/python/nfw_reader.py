"""A .nfw file read and written as docs/formats.md says, and looked up as docs/levels.md says."""

import struct

import numpy as np
import zstandard
from scipy.ndimage import map_coordinates
from xxhash import xxh64_intdigest

MAGIC = b"\x89NFW\r\n\x1a\n"
INSTANCE = np.dtype([("volume", "<i4"), ("zero", "<u4"), ("rows", "<f8", (3, 4))])


def read_chunks(data):
    """A list of [tag, bytes]."""
    magic, version, _, size, checksum = struct.unpack_from("<8sIIQQ", data)
    assert (magic, version, size, checksum) == (MAGIC, 1, len(data), xxh64_intdigest(data[:24]))
    chunks, at = [], 32
    while at < size:
        before = checksum
        checksum, tag, codec, stored_size, whole_size = struct.unpack_from("<Q4sIQQ", data, at)
        end = at + 32 + stored_size
        assert checksum == xxh64_intdigest(data[at + 8 : end], before)
        stored = data[at + 32 : end]
        chunks.append([tag, zstandard.decompress(stored) if codec == 1 else stored])
        assert len(chunks[-1][1]) == whole_size
        at = end
    return chunks


def write_chunks(chunks, version=1, codec=0):
    """The bytes go in as they are, whatever `codec` says."""
    size = 32 + sum(32 + len(body) for _, body in chunks)
    data = struct.pack("<8sIIQ", MAGIC, version, 0, size)
    data += struct.pack("<Q", checksum := xxh64_intdigest(data))
    for tag, body in chunks:
        rest = struct.pack("<4sIQQ", tag, codec, len(body), len(body)) + body
        data += struct.pack("<Q", checksum := xxh64_intdigest(rest, checksum)) + rest
    return data


class Volume:
    """Takes its chunks from an iterator. Arrays are indexed z, y, x."""

    def __init__(self, chunks):
        record = struct.unpack_from("<4i7d2f", next(chunks))
        self.size, count = np.array(record[:3]), record[3]
        self.low, self.voxel, self.band, self.margin = np.array(record[4:7]), *record[10:]
        cells = (self.size[::-1] + 5) // 7
        codes = np.frombuffer(next(chunks), "<i4")
        choices = [codes == 0, codes == 1, codes == 2]
        self.table = np.select(choices, [-1, -2, np.cumsum(codes == 2) - 1], codes - 3)
        self.table = self.table.reshape(cells)
        steps = np.frombuffer(next(chunks), "<i2")
        self.clearances = np.cumsum(steps, dtype=np.int16).reshape(cells + 1)
        texels = b""
        while len(texels) < 512 * count:
            texels += next(chunks)
        self.bricks = np.frombuffer(texels, np.uint8).reshape(count, 8, 8, 8)
        for axis in (1, 2, 3):
            self.bricks = np.cumsum(self.bricks, axis, dtype=np.uint8)

    def distances(self, points):
        at = (points - self.low) / self.voxel - 0.5
        nearest = np.clip(at, 0, self.size - 1)
        lattice = nearest[:, ::-1].T
        cell = np.minimum(lattice // 7, np.array(self.table.shape)[:, None] - 1).astype(int)
        entry = self.table[*cell]
        texel = map_coordinates(self.bricks, [entry, *(lattice - 7 * cell)], float, order=1)
        value = 2 * (self.band + 1) * (0.5 - texel / 255)
        value = np.select([entry == -1, entry == -2], [self.band, -self.band], value)
        clearance = map_coordinates(self.clearances, lattice / 7, float, order=1) / 16
        far = np.sign(value) * np.maximum(clearance, self.band)
        value = np.where(np.abs(value) < self.band, value, far)
        beyond = np.abs(at - nearest)
        squared = np.maximum(value, 0) ** 2 + (beyond * (beyond + 2 * self.margin)).sum(axis=1)
        return self.voxel * (np.sqrt(squared) + np.minimum(value, 0))


class WorldFile:
    def __init__(self, path):
        chunks = (body for _, body in read_chunks(path.read_bytes()))
        self.kind, volumes, instances, _, *self.axes, _, self.unit = struct.unpack(
            "<4I3iId", next(chunks)
        )
        self.volumes = [Volume(chunks) for _ in range(volumes)]
        self.instances = np.frombuffer(next(chunks), INSTANCE)
        assert len(self.instances) == instances


def sample(nearfield, source, points, *options):
    np.save(nearfield.folder / "p.npy", points)
    nearfield("sample", source, "--points", "p.npy", "-o", "d.npy", *options)
    return np.load(nearfield.folder / "d.npy")
