"""Arrays as images, and the distance transform."""

from typing import Any, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _convert
from nearfield._arrays import Array, Floats
from nearfield._call import Call
from nearfield._errors import ArgumentError
from nearfield._native import NULL, ffi, lib
from nearfield._sharing import owned

_FORMATS = {"B": lib.NF_FORMAT_U8, "H": lib.NF_FORMAT_U16, "f": lib.NF_FORMAT_F32}


def _size(shape: tuple[int, ...]) -> tuple[int, ...]:
    if len(shape) not in (2, 3) or 0 in shape:
        raise ArgumentError(f"the array must have 2 or 3 dimensions, and no empty one, not {shape}")
    return (*shape[::-1], 0)[:3]


def describe(call: Call, array: Array, channels: int) -> Any:
    """An nf_image of packed uint8, uint16 or float32. With 0 channels there is no such axis."""
    size = _size(array.shape[:-1] if channels else array.shape)
    pixels = call.keep(_arrays.pointer(array))
    return call.keep(
        ffi.new("nf_image *", (pixels, size, channels or 1, _FORMATS[array.dtype.char]))
    )


def picture(call: Call, pixels: ArrayLike) -> Any:
    """An nf_image of (height, width, channels). Floats run to 1, and integers to 255 or 65535."""
    array = np.asarray(pixels)
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise ArgumentError(f"a picture must have the shape H x W x 1 to 4, not {array.shape}")
    if array.dtype.kind == "u" and array.itemsize <= 2:
        array = _arrays.packed(array, f"u{array.itemsize}", "pixels")
    else:
        values = _arrays.packed(array, np.float32, "pixels")
        top = 1 if array.dtype.kind in "bf" else 255 if values.max(initial=0) <= 255 else 65535
        if not (values.min(initial=0) >= -1e-5 and values.max(initial=0) <= top * 1.00001):
            raise ArgumentError(f"these pixels must run from 0 to {top}")
        array = np.rint(np.clip(values / top, 0, 1) * 65535).astype(np.uint16)
    return describe(call, array, array.shape[2])


def load_image(path: api.Text) -> Array:
    """The pixels of a PNG, JPEG or TGA file, upright: (height, width, channels)."""
    call, image = Call(), ffi.new("nf_image *")
    call(lib.nf_load_image, _convert.path(path), image, call.host)
    owner = owned(image, lambda image: lib.nf_image_free(image, NULL))
    dtype = _arrays.TEXEL_TYPES[_convert.name_of("nf_format", image.format)]
    shape = image.size[1], image.size[0], image.channels
    return _arrays.view(owner, image.pixels, dtype, shape, writable=True)


def distance_transform(mask: ArrayLike, **options: Unpack[api.TransformOptions]) -> Floats:
    """SciPy's edt(~mask) - edt(mask), in 2D or 3D. Whatever is not zero is inside.

    `spacing` is along x, y and z, which is the reverse of the array's order of axes.
    """
    call, inside = Call(options), _arrays.packed(mask, bool, "the mask")
    distances = np.empty(inside.shape, np.float32)
    call(
        lib.nf_distance_transform,
        _arrays.pointer(inside, "uint8_t"),
        _size(inside.shape),
        _arrays.pointer(distances, "float"),
        call.options("nf_transform_options"),
    )
    return distances
