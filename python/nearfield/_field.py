"""Field: what every source is, and what every job takes."""

from __future__ import annotations

import os
import tempfile
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _bake, _page, _render, _shader, _surface
from nearfield._arrays import Array, Floats
from nearfield._call import Call
from nearfield._convert import name_of, record
from nearfield._errors import ArgumentError
from nearfield._native import NULL, ffi, lib
from nearfield._recipe import Remakable
from nearfield._sharing import Handle, owned, reads, writes

if TYPE_CHECKING:
    from collections.abc import Callable

_FLOATS = ffi.typeof("float[]")


class Field(Remakable):
    """A distance at every point of 2D or 3D space: negative inside, in its source's own units."""

    _kinds: ClassVar[dict[type[Field], Callable[[Any], Any]]] = {}
    _is_string = False  # Pictures of text size their effects by its letters.

    def __init_subclass__(cls, test: Callable[[Any], Any] | None = None) -> None:
        """`test` is the C function that tells fields of this kind from others."""
        if test:
            Field._kinds[cls] = test

    def __init__(self) -> None:
        raise TypeError(
            "a Field comes from nearfield.load, or is a Mesh, Formula, Image or Outline"
        )

    @staticmethod
    def _adopt(pointer: Any, *borrowed: Handle) -> Any:
        """A C field as an object of its own class."""
        kind = next((kind for kind, test in Field._kinds.items() if test(pointer)), Field)
        return kind.__new__(kind)._own(pointer, *borrowed)

    @staticmethod
    def _part_of(owner: Handle, pointer: Any) -> Any:
        """A field that belongs to another object, and so changes when that does."""
        part = Field._adopt(owned(pointer, None, owner._c))
        part._guards = owner._guards
        return part

    @property
    def dimension(self) -> int:
        return int(lib.nf_field_dimension(self._c))

    @property
    @reads
    def bounds(self) -> Array:
        """The low corner and the high one."""
        box = lib.nf_field_bounds(self._c)
        return np.array([list(box.min), list(box.max)])[:, : self.dimension]

    @property
    def attribute(self) -> api.Attribute:
        """What it holds besides distance: "none", "material" or "color"."""
        attribute: api.Attribute = name_of("nf_attribute", lib.nf_field_attribute(self._c))
        return attribute

    @property
    @reads
    def space(self) -> api.Space:
        """Its axes and unit, which tell a bake how to convert to an engine's."""
        space: api.Space = record(lib.nf_field_space(self._c))
        return space

    @writes
    def set_space(self, space: api.Space | api.SpaceDict) -> None:
        call = Call()
        call(lib.nf_field_set_space, self._c, call.new("nf_space", space, "space")[0])
        self._note_change("space", "set_space", self.space)

    @reads
    def sample(self, points: ArrayLike, **host: Unpack[api.Host]) -> Floats:
        """The distance at each point. Points lie along the last axis: N x 3 in, N out."""
        return self._sample(points, False, Call(host))[0]

    @reads
    def sample_gradient(self, points: ArrayLike, **host: Unpack[api.Host]) -> tuple[Floats, Floats]:
        """The distances, and the direction and rate at which each grows."""
        return self._sample(points, True, Call(host))

    def _sample(self, points: ArrayLike, wants_gradients: bool, call: Call) -> tuple[Floats, Any]:
        array = _arrays.coordinates(points, lib.nf_field_dimension(self._c))
        distances = np.empty(array.shape[:-1], np.float32)
        gradients = np.empty(array.shape, np.float32) if wants_gradients else None
        call(
            lib.nf_sample,
            self._c,
            _arrays.points(array),
            ffi.from_buffer(_FLOATS, distances),
            ffi.from_buffer(_FLOATS, gradients) if wants_gradients else NULL,
            call.host,
        )
        return distances, gradients

    @reads
    def sample_attribute(self, points: ArrayLike, **host: Unpack[api.Host]) -> Floats:
        """The material number at each point, or its red, green and blue."""
        array, call = _arrays.coordinates(points, self.dimension), Call(host)
        width = (3,) if self.attribute == "color" else ()
        values = np.empty((*array.shape[:-1], *width), np.float32)
        into = _arrays.pointer(values, "float")
        call(lib.nf_sample_attribute, self._c, _arrays.points(array), into, call.host)
        return values

    @reads
    def slice(self, axis: str = "z", at: float | None = None) -> Field:
        """A plane of a 3D field, by default through its middle, as a 2D field."""
        if axis not in ("x", "y", "z") or self.dimension != 3:
            raise ArgumentError("a slice is of a 3D field, along 'x', 'y' or 'z'")
        index, call = "xyz".index(axis), Call()
        at = float(self.bounds[:, index].mean() if at is None else at)
        plane: Field = self._adopt(
            call(
                lib.nf_field_slice,
                self._c,
                index,
                at,
                call.host,
                free=lib.nf_field_free,
                borrows=self._c,
            ),
            self,
        )
        plane._remember(_slice, self, axis, at)
        plane._files = self._files
        return plane

    bake = _bake.bake
    bake_to = _bake.bake_to
    bake_bricks = _bake.bake_bricks
    bake_window = _bake.bake_window
    plan = _bake.plan
    block_shape = _bake.block_shape

    render = _render.render
    render_to = _render.render_to
    render_depth = _render.render_depth
    plan_view = _render.plan_view
    frames = _render.frames

    surface = _surface.surface
    contour = _surface.contour
    voxels = _surface.voxels
    mesh_to = _surface.mesh_to

    shader = _shader.shader
    view = _page.view

    def __repr__(self) -> str:
        low, high = (", ".join(f"{x:.4g}" for x in corner) for corner in self.bounds)
        return f"<nearfield.{type(self).__name__}, {self.dimension}D, from ({low}) to ({high})>"

    def _repr_png_(self) -> bytes:
        """The picture that a notebook shows."""
        width, height = np.ptp(self.bounds, axis=0)[:2]
        size = (400, 0) if self.dimension == 3 or width >= height else (0, 300)
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "field.png")
            self.render_to(path, size=size)
            with open(path, "rb") as file:
                return file.read()


def _slice(field: Field, axis: str, at: float) -> Field:
    return field.slice(axis, at)
