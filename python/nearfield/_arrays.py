"""NumPy arrays to and from C. Nothing is copied that has the type and order that C needs."""

import functools
import math
import operator
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from nearfield._errors import ArgumentError
from nearfield._native import NULL, ffi, lib

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float32]
Bytes: TypeAlias = NDArray[np.uint8]

TEXEL_TYPES = {"f32": np.float32, "f16": np.float16, "u16": np.uint16, "u8": np.uint8}


def packed(values: ArrayLike, dtype: DTypeLike, name: str, *shape: int) -> Array:
    """As a C array of real numbers. In `shape`, if there is one, -1 is any length."""
    array = np.asarray(values)
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    if shape and (
        array.ndim != len(shape)
        or any(n not in (-1, m) for n, m in zip(shape, array.shape, strict=True))
    ):
        wanted = " x ".join("N" if n < 0 else str(n) for n in shape)
        raise ArgumentError(f"{name} must have the shape {wanted}, not {array.shape}")
    array = array.astype(dtype, order="C", copy=False)
    return array if array.flags.aligned else array.copy()


def indices(values: ArrayLike, name: str, *shape: int) -> Array:
    """As uint32, which every value must fit exactly."""
    array = np.asarray(values)
    with np.errstate(invalid="ignore"):
        result = packed(array, np.uint32, name, *shape)
    if array.dtype != np.uint32 and not np.array_equal(result, array):
        raise ArgumentError(f"{name} must be whole numbers from 0 to 4294967295")
    return result


def coordinates(values: ArrayLike, dimension: int, name: str = "points") -> Array:
    """Points, along the last axis. Only floats of up to 32 bits stay in single precision."""
    array = np.asarray(values)
    if array.shape == (0,):
        array = array.reshape(0, dimension)
    if array.shape[-1:] != (dimension,):
        raise ArgumentError(f"{name} must have the shape N x {dimension}, not {array.shape}")
    return packed(array, np.float32 if array.dtype.char in "ef" else np.float64, name)


def points(array: Array) -> tuple[Any, int, int]:
    """The nf_points that borrows what `coordinates` gave."""
    precision = lib.NF_FLOAT if array.itemsize == 4 else lib.NF_DOUBLE
    return ffi.from_buffer(array), array.size // array.shape[-1], precision


def pointer(array: Array | None, item: str = "char") -> Any:
    """It keeps the array alive, but a struct that it is stored in does not."""
    return NULL if array is None else ffi.from_buffer(f"{item}[]", array)


def view(
    owner: Any, address: Any, dtype: DTypeLike, shape: Sequence[int], writable: bool = False
) -> Array:
    """The library's own memory. The array keeps `owner` alive."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size == 0:
        return np.empty(shape, dtype)
    holder = functools.partial(operator.is_, owner)  # A destructor that does nothing, in C.
    memory = memoryview(ffi.buffer(ffi.gc(address, holder), size))
    return np.frombuffer(memory if writable else memory.toreadonly(), dtype).reshape(shape)


def dtype_of(ctype: Any) -> np.dtype[Any]:
    """The NumPy type that is laid out as a C type is."""
    if isinstance(ctype, str):
        ctype = ffi.typeof(ctype)
    if ctype.kind == "array":
        return np.dtype((dtype_of(ctype.item), (ctype.length,)))
    if ctype.kind == "struct":
        members = ctype.fields
        return np.dtype(
            {
                "names": [name for name, _ in members],
                "formats": [dtype_of(member.type) for _, member in members],
                "offsets": [member.offset for _, member in members],
                "itemsize": ffi.sizeof(ctype),
            }
        )
    kind = "f" if ctype.cname in ("float", "double") else "i" if ctype.cname[0] == "i" else "u"
    return np.dtype(f"{kind}{ffi.sizeof(ctype)}")
