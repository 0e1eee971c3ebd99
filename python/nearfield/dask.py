"""Baking beyond one machine, on Dask: pip install 'nearfield[dask]'"""

import functools
import itertools
import math
import os
import pickle
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, Unpack

import _nearfield as api
import dask
import dask.array
import numpy as np
import zarr
from dask.base import tokenize
from distributed import Client, get_client

from nearfield import _batch
from nearfield._arrays import TEXEL_TYPES, Array
from nearfield._bake import array_shape
from nearfield._errors import ArgumentError, FileError
from nearfield._field import Field

CHUNK_TEXELS = 1 << 24


def _chunk_shape(
    field: Field, chunks: int | Sequence[int] | None, options: api.BakeOptions
) -> tuple[int, ...]:
    """Whole blocks, no larger than the grid, and then all of the channels."""
    shape, block = array_shape(field.plan(**options)), field.block_shape(**options)
    if chunks is None:
        chunks = round(CHUNK_TEXELS ** (1 / len(block)))
    wanted = np.broadcast_to(chunks, len(block)).tolist()
    if min(wanted) < 1:
        raise ArgumentError(f"chunks must be 1 or more along each axis, not {chunks}")
    sides = [
        min(math.ceil(n / step) * step, side)
        for n, step, side in zip(wanted, block, shape, strict=False)
    ]
    return (*sides, *shape[len(block) :])


def _bake_chunk(field: Field, window: tuple[slice, ...], options: api.BakeOptions) -> Array:
    return field.bake_window(window, **options)


def bake(
    field: Field, *, chunks: int | Sequence[int] | None = None, **options: Unpack[api.BakeOptions]
) -> Any:
    """np.asarray(field.bake(**options)) as a lazy Dask array, with the very same bytes.

    `chunks` is in the array's order of axes, and is rounded up to whole blocks of the bake. A field
    from a file is read again by the workers, which must see it under the same path.
    """
    info = field.plan(**options)
    shape, chunk = array_shape(info), _chunk_shape(field, chunks, options)
    pickled = pickle.dumps(field)
    name = "nearfield-" + tokenize(pickled, sorted(field._files.items()), options, chunk)
    source = f"{name}-field"
    tasks: dict[Any, Any] = {source: (pickle.loads, pickled)}
    starts = [range(0, side, step) for side, step in zip(shape, chunk, strict=True)]
    for index in itertools.product(*(range(len(axis)) for axis in starts)):
        window = tuple(
            slice(i * step, (i + 1) * step) for i, step in zip(index, chunk, strict=True)
        )
        tasks[name, *index] = (
            functools.partial(_bake_chunk, window=window[: field.dimension], options=options),
            source,
        )
    meta = np.empty((0,) * len(shape), TEXEL_TYPES[info.encoding.format])
    return dask.array.Array(tasks, name, chunk, meta=meta, shape=shape)


def bake_zarr(
    field: Field,
    store: Any,
    *,
    chunks: int | Sequence[int] | None = None,
    overwrite: bool = False,
    **options: Unpack[api.BakeOptions],
) -> Any:
    """Bakes one grid into a Zarr array, each chunk on whichever worker is free, and returns that.

    Its attribute "nearfield" holds the layout and the encoding, and is written last: an array
    without it is unfinished. `overwrite` replaces a Zarr array, and nothing else.
    """
    texels = bake(field, chunks=chunks, **options)
    if isinstance(store, str | os.PathLike) and "://" not in os.fspath(store):
        store = os.path.abspath(store)  # The workers have folders of their own.
    exists = _holds_array(store)
    if exists and not overwrite:
        raise FileError(f"{store} exists; give overwrite=True to replace it")
    if not exists and isinstance(store, str) and _is_taken(store):
        raise FileError(f"{store} holds something other than a Zarr array; choose another path")
    array = zarr.create_array(
        store,
        shape=texels.shape,
        chunks=texels.chunksize,
        dtype=texels.dtype,
        fill_value=np.nan if texels.dtype.kind == "f" else 0,
        overwrite=exists,
    )
    dask.array.store(texels, array, lock=False)
    array.attrs["nearfield"] = asdict(field.plan(**options))
    return array


def _is_taken(path: str) -> bool:
    return bool(os.listdir(path)) if os.path.isdir(path) else os.path.lexists(path)


def _holds_array(store: Any) -> bool:
    try:
        zarr.open_array(store, mode="r")
    except (FileNotFoundError, FileExistsError, NotADirectoryError, zarr.errors.BaseZarrError):
        return False
    return True


def bake_batch(
    inputs: api.Text | Iterable[api.Text],
    folder: api.Text,
    *,
    client: Client | None = None,
    **options: Unpack[_batch.BatchOptions],
) -> _batch.BatchReport:
    """nearfield.bake_batch on a cluster, whose workers see the same files under the same paths.

    Each input gets one thread unless `threads` says otherwise, since the workers run many at once.
    """
    options.setdefault("threads", 1)
    with (client or get_client()).get_executor(pure=False) as executor:
        return _batch.bake_batch(inputs, folder, executor=executor, **options)
