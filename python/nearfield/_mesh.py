"""Triangles as fields, cut-outs, and mesh files with their names and animations."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _convert
from nearfield._arrays import Array
from nearfield._call import Call
from nearfield._convert import record
from nearfield._errors import ArgumentError
from nearfield._field import Field
from nearfield._native import ffi, lib
from nearfield._recipe import Remakable
from nearfield._sources import load_options


class _Triangles:
    def __init__(
        self, vertices: ArrayLike, faces: ArrayLike | None, sheets: ArrayLike | None
    ) -> None:
        self.vertices = _arrays.coordinates(vertices, 3, "vertices").reshape(-1, 3)
        self.faces = None if faces is None else _arrays.indices(faces, "faces", -1, 3)
        if faces is None and len(self.vertices) % 3:
            raise ArgumentError("without faces, the vertices must come in threes")
        self.count = len(self.vertices) // 3 if self.faces is None else len(self.faces)
        self.sheets = None if sheets is None else _arrays.packed(sheets, bool, "sheets", self.count)

    def struct(self) -> tuple[Any, ...]:
        faces, sheets = (
            _arrays.pointer(self.faces, "uint32_t"),
            _arrays.pointer(self.sheets, "bool"),
        )
        return _arrays.points(self.vertices), faces, self.count, sheets


class Mesh(Field, test=lib.nf_field_is_mesh):
    """The exact distance to the solids and sheets that triangles stand for, mended as need be.

    Without `faces`, the vertices come in threes. `sheets` marks faces that are never a solid's.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | None = None,
        sheets: ArrayLike | None = None,
        **options: Unpack[api.MeshOptions],
    ) -> None:
        call, given = Call(options), _Triangles(vertices, faces, sheets)
        chosen = call.options(lib.nf_mesh_defaults())
        self._own(call(lib.nf_mesh_create, given.struct(), chosen, free=lib.nf_field_free))
        arrays = given.vertices, given.faces, given.sheets
        self._remember(
            Mesh, *(None if array is None else array.copy() for array in arrays), keywords=options
        )

    @property
    def info(self) -> api.MeshInfo:
        described = ffi.new("nf_mesh_info *")
        Call()(lib.nf_mesh_describe, self._c, described)
        info: api.MeshInfo = record(described)
        return info

    @property
    def repairs(self) -> api.Repairs:
        """What was found wrong with it, and mended."""
        repairs: api.Repairs = record(lib.nf_mesh_repairs(self._c))
        return repairs

    def thin_share(self, **options: Unpack[api.BakeOptions]) -> float:
        """The share of its surface whose walls are too thin for that bake, without `keep_thin`."""
        options["space"] = None  # The walls are measured in the mesh's own.
        planned = self.plan(**options)
        return float(lib.nf_mesh_thin_share(self._c, Call().new("nf_layout", planned.layout)))


class CutoutMaterial(api.CutoutMaterialDict, total=False):
    alpha: ArrayLike


@dataclass(frozen=True, eq=False)
class Cutout:
    """What `cut_out` leaves. The first three are Mesh's arguments."""

    vertices: Array
    faces: Array | None
    sheets: Array | None
    info: api.CutoutInfo


def _material(call: Call, material: CutoutMaterial) -> Any:
    members = {"cutoff": 0.5, **material}
    alpha: Any = members.pop("alpha", None)
    struct = call.new("nf_cutout_material", members, "a material")
    if alpha is not None:
        if np.asarray(alpha).dtype.kind in "bf":
            alpha = np.rint(np.clip(alpha, 0, 1) * 255.0)
        alpha = _arrays.packed(np.clip(alpha, 0, 255), np.uint8, "alpha", -1, -1)
        struct.alpha, struct.size = call.keep(_arrays.pointer(alpha, "uint8_t")), alpha.shape[::-1]
    return struct[0]


def cut_out(
    vertices: ArrayLike,
    faces: ArrayLike | None,
    materials: Sequence[CutoutMaterial],
    *,
    uvs: ArrayLike | None = None,
    alphas: ArrayLike | None = None,
    face_materials: ArrayLike | None = None,
    **options: Unpack[api.CutoutOptions],
) -> Cutout:
    """Cuts triangles to the shape that their materials' alpha draws, such as a leaf on its card.

    A material's `alpha` is a 2D array whose first row is at v = 0. Its `cutoff` is 0.5 by default.
    """
    call, given, paint = (
        Call(options),
        _Triangles(vertices, faces, None),
        ffi.new("nf_cutout_paint *"),
    )
    paint.materials = call.keep(
        ffi.new("nf_cutout_material[]", [_material(call, m) for m in materials])
    )
    paint.material_count = len(materials)
    if face_materials is not None:
        numbers = _arrays.indices(face_materials, "face_materials", given.count)
        paint.triangle_materials = call.keep(_arrays.pointer(numbers, "uint32_t"))
    for name, values, width in (("uvs", uvs, (2,)), ("alphas", alphas, ())):
        if values is not None:
            array = _arrays.packed(values, np.float32, name, len(given.vertices), *width)
            setattr(paint, name, call.keep(_arrays.pointer(array, "float")))
    chosen = call.options("nf_cutout_options")
    cutout = call(lib.nf_cutout_create, given.struct(), paint, chosen, free=lib.nf_cutout_free)
    left = lib.nf_cutout_triangles(cutout)
    dtype = np.float32 if left.vertices.precision == lib.NF_FLOAT else np.float64
    return Cutout(
        _arrays.view(cutout, left.vertices.coordinates, dtype, (left.vertices.count, 3)),
        _arrays.view(cutout, left.indices, np.uint32, (left.count, 3)) if left.indices else None,
        _arrays.view(cutout, left.sheets, bool, (left.count,)) if left.sheets else None,
        record(lib.nf_cutout_describe(cutout)),
    )


class Asset(Remakable):
    """A mesh file, opened once: see what it holds, and make a field of it at any time."""

    def __init__(self, path: api.Text, **options: Unpack[api.LoadOptions]) -> None:
        # It keeps its host for good, and so must not be given a device.
        call, files = Call({**options, "device": "cpu"}), [_convert.path(path)]
        self._own(
            call(
                lib.nf_asset_open,
                files[0],
                load_options(call, files),
                free=lib.nf_asset_free,
                borrows=call.kept,
            )
        )
        self._remember(Asset, os.path.abspath(path), keywords=options)
        self._note_files(files)

    @property
    def info(self) -> api.AssetInfo:
        """Its nodes, materials and animations, and what was left out or is missing."""
        info: api.AssetInfo = record(lib.nf_asset_describe(self._c))
        return info

    def field(self, time: float = 0) -> Mesh:
        """Posed this many seconds into the animation that it was opened with."""
        mesh: Mesh = Field._adopt(
            Call()(lib.nf_asset_field, self._c, time, ffi.NULL, free=lib.nf_field_free)
        )
        mesh._remember(Asset.field, self, float(time))
        mesh._files = self._files
        return mesh

    def bounds(self, time: float = 0) -> Array:
        """The low and high corners around that pose: much quicker than making its field."""
        box = ffi.new("nf_box *")
        Call()(lib.nf_asset_bounds, self._c, time, box)
        return np.array([list(box.min), list(box.max)])
