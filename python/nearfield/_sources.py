"""Fields from files, pixels and curves."""

import copy
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _convert, _pixels
from nearfield._call import Call
from nearfield._convert import choose, record
from nearfield._errors import ArgumentError
from nearfield._field import Field
from nearfield._native import ffi, lib
from nearfield._sharing import Handle, guards_of, holding


def load_options(call: Call, files: list[bytes]) -> Any:
    """From the call's keywords. Each further file that is read is appended to `files`."""
    options = call.options(lib.nf_load_defaults())
    options.on_file = call.on_file(files)
    return options


def load(path: api.Text, **options: Unpack[api.LoadOptions]) -> Field:
    """Opens a mesh, image, SVG, formula, baked grid, atlas page or world as a Field."""
    call, files = Call(options), [_convert.path(path)]
    chosen = load_options(call, files)
    field: Field = Field._adopt(call(lib.nf_load, files[0], chosen, free=lib.nf_field_free))
    field._remember(load, os.path.abspath(path), keywords=options)
    field._note_files(files)
    return field


class ImageOptions(api.ImageOptions, total=False):
    volume: bool | None


class Image(Field, test=lib.nf_field_image):
    """The shape in pixels or voxels, which are read as those of a .npy file would be.

    Three axes are a picture's if the last is up to 4 long, unless `volume` says otherwise.
    """

    def __init__(self, pixels: ArrayLike, **options: Unpack[ImageOptions]) -> None:
        call, array = Call(options), np.array(pixels)
        volume = call.given.pop("volume", None)
        chosen = call.options("nf_image_options")
        if array.ndim == 3 and not (array.shape[2] > 4 if volume is None else volume):
            make: tuple[Any, ...] = lib.nf_image_create, _pixels.picture(call, array)
        else:
            is_bytes = array.dtype.char in "?B"
            values = _arrays.packed(array, np.uint8 if is_bytes else np.float32, "pixels")
            integer_bytes = array.itemsize if array.dtype.kind in "biu" else 0
            make = lib.nf_array_create, _pixels.describe(call, values, 0), integer_bytes
        self._own(call(*make, chosen, call.host, free=lib.nf_field_free))
        self._remember(Image, array, keywords=options)

    @property
    def info(self) -> api.ImageInfo:
        info: api.ImageInfo = record(lib.nf_field_image(self._c))
        return info


_VERBS = {
    "M": lib.NF_VERB_MOVE,
    "L": lib.NF_VERB_LINE,
    "Q": lib.NF_VERB_QUADRATIC,
    "C": lib.NF_VERB_CUBIC,
    "Z": lib.NF_VERB_CLOSE,
}


@dataclass(frozen=True, eq=False)
class Part:
    """One painted area of an Outline. `verbs` are SVG's M, L, Q, C and Z, which take the points.

    With a stroke, the area is what that pen covers. `transform` is SVG's a, b, c, d, e, f.
    """

    verbs: str
    points: ArrayLike
    rule: api.FillRule = "nonzero"
    stroke: api.StrokeDict | None = None
    transform: Sequence[float] | None = None
    combine: api.Combine = "union"

    @classmethod
    def polygon(cls, points: ArrayLike, **members: Any) -> Self:
        return cls("M" + "L" * (len(np.asarray(points)) - 1) + "Z", points, **members)

    def _fill(self, call: Call, part: Any) -> None:
        if not set(self.verbs) <= _VERBS.keys():
            raise ArgumentError(f"verbs must be among {''.join(_VERBS)}")
        verbs = call.keep(ffi.new("uint8_t[]", [_VERBS[verb] for verb in self.verbs]))
        points = call.keep(
            _arrays.pointer(_arrays.packed(self.points, float, "points", -1, 2), "double")
        )
        part.path = verbs, len(verbs), points, len(points) // 2
        part.rule = choose("nf_fill_rule", self.rule, "rule")
        part.combine = choose("nf_combine", self.combine, "combine")
        if self.stroke is not None:
            part.stroke = call.new("nf_stroke", self.stroke, "stroke")
        if self.transform is not None:
            transform = _arrays.packed(self.transform, float, "transform", 6)
            part.transform = call.keep(_arrays.pointer(transform, "double"))


class Outline(Field, test=lib.nf_field_is_outline):
    """The area that parts leave, taken in order. An N x 2 array stands for a polygon."""

    def __init__(self, *parts: Part | ArrayLike, **options: Unpack[api.OutlineOptions]) -> None:
        call, structs = Call(options), ffi.new("nf_outline_part[]", len(parts))
        given = [part if isinstance(part, Part) else Part.polygon(part) for part in parts]
        for part, struct in zip(given, structs, strict=True):
            part._fill(call, struct)
        chosen = call.options(lib.nf_outline_defaults())
        self._own(call(lib.nf_outline_create, structs, len(parts), chosen, free=lib.nf_field_free))
        self._remember(Outline, *copy.deepcopy(given), keywords=options)

    @property
    def info(self) -> api.OutlineInfo:
        described = ffi.new("nf_outline_info *")
        Call()(lib.nf_outline_describe, self._c, described)
        info: api.OutlineInfo = record(described)
        return info


class Morph(Handle):
    """One 2D shape turning into another, a part at a time and without fading."""

    def __init__(self, start: Field, end: Field, **options: Unpack[api.MorphOptions]) -> None:
        call = Call(options)
        arguments = start._c, end._c, call.options(lib.nf_morph_defaults())
        self._own(
            holding(
                guards_of([start, end]),
                (),
                call,
                lib.nf_morph_create,
                *arguments,
                free=lib.nf_morph_free,
            )
        )

    def at(self, share: float, **host: Unpack[api.Host]) -> Field:
        """The shape this far along, from 0 to 1."""
        call = Call(host)
        field: Field = Field._adopt(
            call(lib.nf_morph_at, self._c, share, call.host, free=lib.nf_field_free)
        )
        return field
