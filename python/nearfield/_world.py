"""Worlds: sparse volumes, placed by instances, with ray casts, shadows and a global field."""

import copy
from dataclasses import dataclass
from typing import Any, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _convert
from nearfield._arrays import Array, Bytes, Floats
from nearfield._call import Call
from nearfield._convert import record
from nearfield._errors import ArgumentError
from nearfield._field import Field
from nearfield._grid import Bricks, Packed
from nearfield._mesh import Asset
from nearfield._native import NULL, ffi, lib
from nearfield._sharing import Handle, disown, holding, reads, writes
from nearfield._sources import load

_RAY, _HIT = _arrays.dtype_of("nf_ray"), _arrays.dtype_of("nf_ray_hit")


def _transform(matrix: ArrayLike | None) -> Any:
    rows = _arrays.packed(np.eye(4) if matrix is None else matrix, float, "transform")
    if rows.shape == (3,):
        rows = np.column_stack([np.eye(3), rows])
    if rows.shape != (3, 4) and not (rows.shape == (4, 4) and np.allclose(rows[3], (0, 0, 0, 1))):
        raise ArgumentError(
            "a transform is an offset, or a 3 x 4 or 4 x 4 matrix that ends in that column"
        )
    return ffi.new("nf_transform *", [rows[:3].tolist()])


def _point(point: ArrayLike) -> list[float]:
    coordinates = _arrays.packed(point, float, "the point", 3)
    if not np.isfinite(coordinates).all():
        raise ArgumentError("the point must be finite")
    return list(coordinates.tolist())


@dataclass(frozen=True, eq=False)
class Shadows:
    """For each pixel, the shares of the light and of the sky that reach it."""

    light: Floats
    openness: Floats
    tile_counts: Array  # The instances that were kept for each tile.


class ShadowOptions(api.ShadowOptions, total=False):
    eye: ArrayLike
    unproject: ArrayLike
    reversed_depth: bool
    signed_depth: bool
    y_rises: bool


class World(Packed, test=lib.nf_field_world):
    """A level. It starts empty, or comes from `pack` or a .nfw file."""

    def __init__(self) -> None:
        def create(*arguments: Any) -> Any:
            world = lib.nf_world_create(*arguments)
            return world and lib.nf_world_field(world)

        call = Call({"device": "cpu"})
        self._own(call(create, call.host, free=lib.nf_field_free))

    @property
    def _world(self) -> Any:
        return lib.nf_field_world(self._c)

    def add_volume(self, source: Field, **options: Unpack[api.BakeOptions]) -> int:
        """Bakes a field into a new volume, and returns its number. Bricks are taken as they are."""
        is_ready = isinstance(source, Bricks) and not options
        volume = copy.copy(source) if is_ready else source.bake_bricks(**options)
        return self._take(volume._c)

    @writes
    def _take(self, volume: Any) -> int:
        disown(volume)
        return int(Call()(lib.nf_world_add_volume, self._world, volume))

    @property
    @reads
    def volumes(self) -> list[Bricks]:
        count = lib.nf_world_volume_count(self._world)
        return [self._part_of(self, lib.nf_world_volume(self._world, n)) for n in range(count)]

    @writes
    def add(self, volume: int, transform: ArrayLike | None = None) -> int:
        """Places a volume by an offset or a matrix, and returns the instance's number."""
        return int(Call()(lib.nf_world_add, self._world, volume, _transform(transform)))

    @writes
    def move(self, instance: int, transform: ArrayLike) -> None:
        Call()(lib.nf_world_move, self._world, instance, _transform(transform))

    @writes
    def remove(self, instance: int) -> None:
        Call()(lib.nf_world_remove, self._world, instance)

    @property
    @reads
    def instances(self) -> dict[int, api.PlacedVolume]:
        """By their numbers."""
        numbers = range(lib.nf_world_instance_end(self._world))
        found = {number: lib.nf_world_instance(self._world, number) for number in numbers}
        return {number: record(placed) for number, placed in found.items() if placed}

    @reads
    def nearest(self, point: ArrayLike) -> tuple[float, Floats, int]:
        """The distance at one point, its gradient, and the nearest instance or -1."""
        gradient, instance = np.zeros(3, np.float32), ffi.new("int *")
        into = _arrays.pointer(gradient, "float")
        return (
            lib.nf_world_distance(self._world, _point(point), into, instance),
            gradient,
            instance[0],
        )

    @reads
    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: ArrayLike = np.inf,
        radius: ArrayLike = 0,
        **host: Unpack[api.Host],
    ) -> Array:
        """What each ray or swept sphere meets first: its `instance` (-1 for none), `distance`,
        `point` and `normal`. The arguments broadcast."""
        starts, ways = (
            _arrays.coordinates(origins, 3, "origins"),
            _arrays.coordinates(directions, 3, "directions"),
        )
        shape = np.broadcast_shapes(
            starts.shape[:-1], ways.shape[:-1], np.shape(reach), np.shape(radius)
        )
        call, rays, hits = Call(host), np.empty(shape, _RAY), np.empty(shape, _HIT)
        rays["origin"], rays["direction"], rays["reach"], rays["radius"] = (
            starts,
            ways,
            reach,
            radius,
        )
        into = _arrays.pointer(hits, "nf_ray_hit")
        call(
            lib.nf_world_cast,
            self._world,
            _arrays.pointer(rays, "nf_ray"),
            rays.size,
            into,
            call.host,
        )
        return hits

    @reads
    def shadows(
        self,
        *,
        positions: ArrayLike | None = None,
        depths: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        **options: Unpack[ShadowOptions],
    ) -> Shadows:
        """Soft shadows and occlusion for H x W x 3 positions, or for depths and `unproject`."""
        if (positions is None) == (depths is None):
            raise ArgumentError("give either positions or depths")
        call = Call(options)
        receivers, chosen = call.options("nf_receivers"), call.options(lib.nf_shadow_defaults())
        shape = (*np.shape(depths if positions is None else positions), 0, 0)[:2]  # type: ignore[arg-type]
        receivers.height, receivers.width = shape
        for name, values in (("positions", positions), ("depths", depths), ("normals", normals)):
            if values is not None:
                array = _arrays.packed(
                    values, np.float32, name, *shape, *([] if name == "depths" else [3])
                )
                setattr(receivers, name, call.keep(_arrays.pointer(array, "float")))
        light, openness = np.empty((2, *shape), np.float32)
        counts = np.empty([-(-side // api.NF_SHADOW_TILE) for side in shape], np.uint32)
        into = [
            _arrays.pointer(light, "float"),
            _arrays.pointer(openness, "float"),
            _arrays.pointer(counts, "uint32_t"),
        ]
        call(
            lib.nf_world_shadows,
            self._world,
            receivers,
            chosen,
            ffi.new("nf_shadow_results *", into),
        )
        return Shadows(light, openness, counts)

    @reads
    def export(self, folder: api.Text, **host: Unpack[api.Host]) -> None:
        """Writes the textures, the buffer and the includes that a GPU reads it by."""
        call = Call(host)
        call(lib.nf_world_export, self._world, _convert.path(folder), call.host)

    @reads
    def buffers(self) -> tuple[Bytes, Floats, Floats]:
        """What `export` writes, as arrays: the atlas, the indirection and the instances."""
        sizes = ffi.new("nf_world_sizes *")
        Call()(lib.nf_world_measure, self._world, sizes)
        atlas = np.empty(list(sizes.atlas)[::-1], np.uint8)
        indirection = np.empty(list(sizes.indirection)[::-1], np.float32)
        instances = np.empty((sizes.instance_rows, 4), np.float32)
        lib.nf_world_write_atlas(self._world, _arrays.pointer(atlas, "uint8_t"))
        lib.nf_world_write_indirection(self._world, _arrays.pointer(indirection, "float"))
        lib.nf_world_write_instances(self._world, _arrays.pointer(instances, "float"))
        return atlas, indirection, instances

    @staticmethod
    def include(language: api.WorldLanguage = "glsl") -> str:
        """The shader code that reads those."""
        number = _convert.choose("nf_world_language", language, "language")
        text = ffi.new("char[]", lib.nf_world_include(number, NULL, 0) + 1)
        lib.nf_world_include(number, text, len(text))
        return _convert.string(text)


@dataclass(frozen=True)
class Pack:
    world: World
    names: list[tuple[str, str]]  # Each instance's node and mesh.
    report: api.PackReport


def pack(
    level: Asset | Field | api.Text,
    path: api.Text | None = None,
    **options: Unpack[api.PackOptions],
) -> Pack:
    """Bakes each of a level's meshes once, and places it at its nodes.

    With `path`, also writes a .nfw file, and reuses what an earlier pack left in it. A 3D field, or
    a file that is no mesh, becomes one instance.
    """
    call, report = Call(options), ffi.new("nf_pack_report *")
    chosen = call.options(lib.nf_pack_defaults())
    call.prepare(lib.nf_pack_check, NULL if path is None else _convert.path(path), chosen)
    source: Asset | Field
    if isinstance(level, Asset):
        source = level
    elif isinstance(level, Field):
        source = copy.copy(level)  # The library takes it over.
    else:
        opener = Asset if lib.nf_is_asset_path(_convert.path(level)) else load
        source = opener(level, threads=options.get("threads", 0))
    names: list[tuple[str, str]] = []
    chosen.on_instance = call.callback(
        "void(void *, int, char *, char *)",
        lambda _, number, node, mesh: names.append((_convert.string(node), _convert.string(mesh))),
    )

    def pack_field(*arguments: Any) -> Any:
        if isinstance(source, Field):
            call.keep(disown(source._c))
        world = (lib.nf_pack_field if isinstance(source, Field) else lib.nf_pack)(*arguments)
        return world and lib.nf_world_field(world)

    output = NULL if path is None else source._output(path)
    pointer = call(pack_field, source._c, output, chosen, report, free=lib.nf_field_free)
    return Pack(Field._adopt(pointer), names, record(report))


class Clipmaps(Handle):
    """A world's global field: nested cubes of cells around a point. See docs/shadows.md."""

    def __init__(
        self, world: World, centre: ArrayLike = (0, 0, 0), **options: Unpack[api.ClipmapOptions]
    ) -> None:
        call = Call(options)
        arguments = world._world, _point(centre), call.options(lib.nf_clipmap_defaults())
        pointer = holding(
            world._guards,
            (),
            call,
            lib.nf_clipmaps_create,
            *arguments,
            free=lib.nf_clipmaps_free,
            borrows=world._c,
        )
        self._own(pointer, world)

    @writes
    def update(self, centre: ArrayLike, **host: Unpack[api.Host]) -> list[api.ClipmapRegion]:
        """Follows the point and the world's instances, and returns the regions that it wrote."""
        call, count = Call(host), ffi.new("size_t *")
        call(lib.nf_clipmaps_update, self._c, _point(centre), call.host)
        regions = lib.nf_clipmaps_regions(self._c, count)
        return [record(regions[index]) for index in range(count[0])]

    @property
    @reads
    def levels(self) -> list[api.Clipmap]:
        """From the finest up."""
        count = lib.nf_clipmaps_level_count(self._c)
        return [record(lib.nf_clipmaps_level(self._c, level)) for level in range(count)]

    def texels(self, level: int) -> Bytes:
        """A read-only view of one level, which updates change."""
        size = self.levels[level].layout.size
        number = level % lib.nf_clipmaps_level_count(self._c)
        return _arrays.view(
            self._c, lib.nf_clipmaps_level(self._c, number).texels, np.uint8, size[::-1]
        )

    @reads
    def sample(self, points: ArrayLike) -> Floats:
        array = _arrays.coordinates(points, 3)
        distances = np.empty(array.shape[:-1], np.float32)
        lib.nf_clipmaps_sample(self._c, _arrays.points(array), _arrays.pointer(distances, "float"))
        return distances
