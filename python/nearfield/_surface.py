"""Field's methods that get geometry back out of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import _nearfield as api
import numpy as np

from nearfield import _arrays
from nearfield._arrays import Array, Bytes, Floats
from nearfield._call import Call
from nearfield._convert import record
from nearfield._native import ffi, lib
from nearfield._sharing import reads

if TYPE_CHECKING:
    from nearfield._field import Field


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles, anticlockwise from outside. Add `origin`, which is mostly zero, to `vertices`."""

    vertices: Floats
    faces: Array
    normals: Floats
    colors: Bytes | None
    origin: Array
    originals: Array  # For each of the last vertices, the earlier one that it repeats.
    layout: api.Layout
    is_capped: bool


@dataclass(frozen=True, eq=False)
class Contour:
    """Closed polygons, each N x 2, with the inside on their left."""

    loops: list[Array]
    layout: api.Layout
    is_capped: bool


@dataclass(frozen=True, eq=False)
class Voxels:
    """The cells whose centres are inside, laid out as a grid's texels are."""

    mask: Array
    colors: Bytes | None
    count: int
    layout: api.Layout


def _options(call: Call) -> Any:
    options = call.options(lib.nf_extract_defaults())
    options.grid.host = call.host[0]
    return options


@reads
def surface(field: Field, **options: Unpack[api.ExtractOptions]) -> Surface:
    """A 3D field's closed surface. With normals="smooth", no vertex is repeated at sharp edges."""
    call = Call(options)
    mesh = call(lib.nf_extract_surface, field._c, _options(call), free=lib.nf_isosurface_free)
    count = mesh.vertex_count

    def array(address: Any, dtype: Any, *shape: int) -> Array:
        return _arrays.view(mesh, address, dtype, shape, writable=True)

    return Surface(
        vertices=array(mesh.positions, np.float32, count, 3),
        faces=array(mesh.indices, np.uint32, mesh.triangle_count, 3),
        normals=array(mesh.normals, np.float32, count, 3),
        colors=array(mesh.colors, np.uint8, count, 4) if mesh.colors else None,
        origin=np.array(list(mesh.origin)),
        originals=array(mesh.originals, np.uint32, count - mesh.original_count),
        layout=record(mesh.layout),
        is_capped=mesh.is_capped,
    )


@reads
def contour(field: Field, **options: Unpack[api.ExtractOptions]) -> Contour:
    """A 2D field's edge."""
    call = Call(options)
    lines = call(lib.nf_extract_contour, field._c, _options(call), free=lib.nf_isolines_free)
    points = _arrays.view(lines, lines.points, np.float64, (lines.point_count, 2), writable=True)
    ends = [lines.ends[loop] for loop in range(lines.loop_count)]
    return Contour(np.split(points, ends)[:-1], record(lines.layout), lines.is_capped)


@reads
def voxels(field: Field, **options: Unpack[api.ExtractOptions]) -> Voxels:
    """A mask of the inside, with sRGB colours if the field has an attribute."""
    call = Call(options)
    found = call.prepare(
        lib.nf_extract_voxels, field._c, _options(call), free=lib.nf_voxels_free, borrows=field._c
    )
    layout = record(lib.nf_voxels_layout(found))
    mask = np.empty(layout.size[::-1], bool)
    colors = None if field.attribute == "none" else np.empty((*mask.shape, 4), np.uint8)
    into = _arrays.pointer(mask, "uint8_t"), _arrays.pointer(colors, "uint8_t")
    call(lib.nf_voxels_read, found, (0, 0, 0), layout.size, *into, call.host)
    order = np.s_[0, ::-1] if field.dimension == 2 else np.s_[:, :]
    return Voxels(
        mask[order], None if colors is None else colors[order], lib.nf_voxels_count(found), layout
    )


@reads
def mesh_to(
    field: Field, path: api.Text, **options: Unpack[api.ExtractOptions]
) -> api.ExtractReport:
    """Writes triangles (.glb, .obj, .stl, .ply), a contour (.svg) or voxels (.vox, .npy)."""
    call, report = Call(options), ffi.new("nf_extract_report *")
    call(lib.nf_extract_to_file, field._c, _options(call), field._output(path), report)
    written: api.ExtractReport = record(report)
    return written
