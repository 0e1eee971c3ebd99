"""What bakes make: dense grids and sparse volumes. Both are fields again."""

import os
import tempfile
from typing import Any, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from nearfield import _arrays, _convert
from nearfield._arrays import Array, Floats
from nearfield._bake import array_shape, save_options
from nearfield._call import Call
from nearfield._convert import record
from nearfield._errors import ArgumentError
from nearfield._field import Field
from nearfield._native import NULL, lib
from nearfield._sharing import reads


class Grid(Field, test=lib.nf_field_grid):
    """Texels at the centres of cells: (depth, height, width) or, with the top row first, 2D.

    `info` is another grid's, or else `texels` are distances and it is the box that they cover.
    """

    def __init__(
        self, texels: ArrayLike, info: api.GridInfo | api.GridInfoDict | ArrayLike
    ) -> None:
        call, array = Call(), np.asarray(texels)
        if isinstance(info, api.GridInfo | dict):
            described = call.new("nf_grid_info", info)
        else:
            layout = {"size": (*array.shape[::-1], 1)[:3], "bounds": info}
            encoding = {"format": "f16" if array.dtype == np.float16 else "f32", "scale": 1}
            described = call.new("nf_grid_info", {"layout": layout, "encoding": encoding})
        chosen = record(described)
        dtype = _arrays.TEXEL_TYPES.get(chosen.encoding.format, np.float32)
        if np.dtype(dtype).kind == "u" and array.dtype.kind == "f":
            raise ArgumentError(f"this grid's texels are {chosen.encoding.format}, not floats")
        array = _arrays.packed(array, dtype, "texels", *array_shape(chosen))

        def create(*arguments: Any) -> Any:
            grid = lib.nf_grid_create(*arguments)
            return grid and lib.nf_grid_field(grid)

        self._own(
            call(create, described, _arrays.pointer(array), call.host, free=lib.nf_field_free)
        )

    @property
    @reads
    def info(self) -> api.GridInfo:
        """Its layout, and the encoding that turns a texel into a distance."""
        info: api.GridInfo = record(lib.nf_grid_describe(lib.nf_field_grid(self._c)))
        return info

    @property
    def shape(self) -> tuple[int, ...]:
        return array_shape(self.info)

    @property
    def texels(self) -> Array:
        """The grid's own memory, read-only."""
        info, texels = self.info, lib.nf_grid_texels(lib.nf_field_grid(self._c))
        return _arrays.view(
            self._c, texels, _arrays.TEXEL_TYPES[info.encoding.format], array_shape(info)
        )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.texels, dtype, copy=copy)

    def distances(self) -> Floats:
        """A new array of the texels, decoded."""
        texels, encoding = self.texels, self.info.encoding
        top = np.iinfo(texels.dtype).max if texels.dtype.kind == "u" else 1
        return texels.astype(np.float32) * np.float32(encoding.scale / top) + np.float32(
            encoding.offset
        )

    @property
    def extremes(self) -> api.Interval:
        """The least and the greatest distance."""
        extremes: api.Interval = record(lib.nf_grid_extremes(lib.nf_field_grid(self._c)))
        return extremes

    @property
    def true_distance(self) -> Field:
        """An MTSDF's fourth channel as a field. Any other grid is its own."""
        inner = lib.nf_field_true_distance(self._c)
        if inner == self._c:
            return self
        field: Field = self._part_of(self, inner)
        return field

    @reads
    def save(
        self,
        path: api.Text,
        *,
        colours: ArrayLike | None = None,
        **options: Unpack[api.SaveOptions],
    ) -> None:
        """Writes the file type that the extension names, and its sidecar."""
        call = Call(options)
        save = save_options(call, "nf_save_options", colours)
        call(lib.nf_save_grid, lib.nf_field_grid(self._c), self._output(path), save, call.host)

    def __reduce__(self) -> Any:
        return Grid, (self.texels, self.info)


class Packed(Field):
    """A field that a .nfw file holds."""

    @reads
    def save(self, path: api.Text, **host: Unpack[api.Host]) -> None:
        """Writes a .nfw file."""
        call = Call(host)
        call(lib.nf_save_world, self._c, _convert.path(path), call.host)

    def __reduce__(self) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "field.nfw")
            self.save(path)
            with open(path, "rb") as file:
                return _unpack, (file.read(),)


def _unpack(contents: bytes) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "field.nfw")
        with open(path, "wb") as file:
            file.write(contents)
        return Field._adopt(Call()(lib.nf_load, _convert.path(path), NULL, free=lib.nf_field_free))


class Bricks(Packed, test=lib.nf_bricks_describe):
    """A sparse volume, from Field.bake_bricks. Its arrays are read-only: see docs/levels.md."""

    @property
    @reads
    def info(self) -> api.BricksInfo:
        info: api.BricksInfo = record(lib.nf_bricks_describe(self._c))
        return info

    @property
    def table(self) -> Array:
        table = lib.nf_bricks_contents(self._c).table
        return _arrays.view(self._c, table, np.int32, self.info.cells[::-1])

    @property
    def clearances(self) -> Array:
        corners = [cells + 1 for cells in self.info.cells[::-1]]
        return _arrays.view(self._c, lib.nf_bricks_contents(self._c).clearances, np.int16, corners)

    @property
    def texels(self) -> Array:
        shape = (self.info.brick_count, *[api.NF_BRICK_SIDE] * 3)
        return _arrays.view(self._c, lib.nf_bricks_contents(self._c).texels, np.uint8, shape)

    @property
    def nbytes(self) -> int:
        return int(lib.nf_bricks_bytes(lib.nf_bricks_describe(self._c)))
