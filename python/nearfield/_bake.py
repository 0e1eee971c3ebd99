"""Field's methods that bake it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _pixels
from nearfield._arrays import Array
from nearfield._call import Call
from nearfield._convert import choose, record, string
from nearfield._errors import ArgumentError
from nearfield._native import ffi, lib
from nearfield._sharing import guards_of, holding, reads

if TYPE_CHECKING:
    from nearfield._field import Field
    from nearfield._grid import Bricks, Grid


class BakeToOptions(api.BakeOptions, api.SaveOptions, total=False):
    pass


def array_shape(info: api.GridInfo) -> tuple[int, ...]:
    """(depth, height, width), (height, width) or (height, width, channels)."""
    width, height, depth = info.layout.size
    if info.layout.bounds.max[2] > info.layout.bounds.min[2]:
        return depth, height, width
    channels = lib.nf_distance_type_channels(choose("nf_distance_type", info.encoding.type, "type"))
    return (height, width, channels) if channels > 1 else (height, width)


@reads
def bake(field: Field, **options: Unpack[api.BakeOptions]) -> Grid:
    """A grid of texels. np.asarray gives them without a copy."""
    call = Call(options)

    def bake_field(*arguments: Any) -> Any:
        grid = lib.nf_bake(*arguments)
        return grid and lib.nf_grid_field(grid)

    chosen = call.options(lib.nf_bake_defaults())
    grid: Grid = field._adopt(call(bake_field, field._c, chosen, free=lib.nf_field_free))
    return grid


@reads
def bake_bricks(field: Field, **options: Unpack[api.BakeOptions]) -> Bricks:
    """A sparse volume, which holds bricks only near the surface."""
    call = Call(options)
    chosen = call.options(lib.nf_bake_defaults())
    bricks: Bricks = field._adopt(
        call(lib.nf_bake_bricks, field._c, chosen, free=lib.nf_field_free)
    )
    return bricks


def save_options(call: Call, defaults: Any, colours: ArrayLike | None) -> Any:
    options = call.options(defaults)
    if colours is not None:
        options.colours = _pixels.picture(call, colours)
    return options


@reads
def bake_to(
    field: Field,
    path: api.Text,
    *,
    colours: ArrayLike | None = None,
    **options: Unpack[BakeToOptions],
) -> api.BakeReport:
    """Bakes into a file and its sidecar, slab by slab, so the volume need not fit in memory.

    `engine` applies that engine's preset, and gives a path without an extension the usual one.
    """
    call = Call(options)
    engine = choose("nf_engine", options.get("engine") or "none", "engine")
    preset, saving = (
        ffi.new("nf_bake_options *", lib.nf_bake_defaults()),
        ffi.new("nf_save_options *"),
    )
    lib.nf_engine_preset(engine, field._c, preset, saving)
    if not os.path.splitext(path)[1]:
        path = os.fspath(path) + string(lib.nf_engine_extension(engine, field.dimension))
    chosen, save = call.options(preset[0]), save_options(call, saving[0], colours)
    report = ffi.new("nf_bake_report *")
    call(lib.nf_bake_to_file, field._c, chosen, field._output(path), save, report)
    baked: api.BakeReport = record(report)
    return baked


def _plan(field: Field, call: Call) -> tuple[Any, Any]:
    chosen, info = call.options(lib.nf_bake_defaults()), ffi.new("nf_grid_info *")
    call.prepare(lib.nf_bake_plan, field._c, chosen, info)
    return chosen, info


@reads
def plan(field: Field, **options: Unpack[api.BakeOptions]) -> api.GridInfo:
    """The grid that these options give, without baking it."""
    info: api.GridInfo = record(_plan(field, Call(options))[1])
    return info


@reads
def block_shape(field: Field, **options: Unpack[api.BakeOptions]) -> tuple[int, ...]:
    """The blocks that the grid is baked in, in its array's order of axes."""
    call, size = Call(options), ffi.new("int[3]")
    call(lib.nf_bake_block_size, field._c, *_plan(field, call), size)
    return tuple(size)[: field.dimension][::-1]


@reads
def bake_window(
    field: Field, window: tuple[slice, ...], **options: Unpack[api.BakeOptions]
) -> Array:
    """np.asarray(field.bake(**options))[window], for the cost of that part. It runs on the CPU."""
    call = Call(options)
    chosen, info = _plan(field, call)
    described = record(info)
    shape, dimension = array_shape(described), field.dimension
    parts = window if isinstance(window, tuple) else (window,)
    if len(parts) > dimension or not all(
        isinstance(p, slice) and p.step in (None, 1) for p in parts
    ):
        raise ArgumentError(
            f"a window is up to {dimension} slices without steps: np.s_[:16, 32:64]"
        )
    parts += (slice(None),) * (dimension - len(parts))
    spans = [range(side)[part] for side, part in zip(shape, parts, strict=False)]
    dtype = _arrays.TEXEL_TYPES[described.encoding.format]
    texels = np.empty((*map(len, spans), *shape[dimension:]), dtype)
    if texels.size:
        spans = [*spans[::-1], range(1)][:3]
        cells = {"first": [span.start for span in spans], "size": [len(span) for span in spans]}
        call(lib.nf_bake_window, field._c, chosen, info, cells, _arrays.pointer(texels))
    return texels


def shared_options(fields: Iterable[Field], **options: Unpack[api.BakeOptions]) -> api.BakeOptions:
    """Options that give all the fields one grid and range, so that their bakes can be blended."""
    fields, call = list(fields), Call(options)
    chosen = call.options(lib.nf_bake_defaults())
    pointers = [field._c for field in fields]
    holding(guards_of(fields), (), call, lib.nf_bake_share, pointers, len(pointers), chosen)
    return _pinned(options, chosen)


def covering_options(
    field: Field, box: ArrayLike, **options: Unpack[api.BakeOptions]
) -> api.BakeOptions:
    """Options for the field's grid if its box were `box`, such as the one around all its poses."""
    call = Call(options)
    chosen = call.options(lib.nf_bake_defaults())
    holding(
        field._guards,
        (),
        call,
        lib.nf_bake_cover,
        field._c,
        call.new("nf_box", box, "box")[0],
        chosen,
    )
    return _pinned(options, chosen)


def _pinned(options: api.BakeOptions, chosen: Any) -> api.BakeOptions:
    return {
        **options,
        "res": None,
        "resolution": chosen.resolution,
        "size": tuple(chosen.size),
        "voxel": chosen.voxel,
        "bounds": record(chosen.bounds) if chosen.has_bounds else None,
        "padding": chosen.padding,
        "cube": chosen.cube,
        "range": chosen.range,
    }
