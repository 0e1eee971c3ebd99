"""Field's methods that draw it, and writing pictures."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _convert
from nearfield._arrays import Array, Bytes, Floats
from nearfield._call import HOST_KEYWORDS, Call
from nearfield._device import Device, device_pointer
from nearfield._errors import ArgumentError
from nearfield._native import NULL, ffi, lib
from nearfield._sharing import disown, holding, reads

if TYPE_CHECKING:
    from nearfield._field import Field


def painted(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """A fill that is given is wanted, even if the field has colours of its own."""
    return {"overrides_color": options.get("fill") is not None, **options}


def _options(field: Field, call: Call) -> Any:
    options = call.options(lib.nf_render_defaults())
    if field._is_string:
        lib.nf_string_render_options(field._c, options)
    return options


def _plan(field: Field, given: api.View | None, options: Mapping[str, Any]) -> tuple[Call, Any]:
    if given is not None:
        call = Call(options)
        return call, call.new("nf_view", given, "view")
    call, planned = Call(painted(options)), ffi.new("nf_view *")
    call.prepare(lib.nf_render_plan, field._c, _options(field, call), planned)
    return call, planned


def _draw(field: Field, call: Call, planned: Any) -> Bytes:
    picture = planned.picture
    pixels = np.empty((picture.height, picture.width, picture.channels), np.uint8)
    call(lib.nf_render, field._c, planned, _arrays.pointer(pixels, "uint8_t"), call.host)
    return pixels[..., 0] if picture.channels == 1 else pixels


@reads
def plan_view(field: Field, **options: Unpack[api.RenderOptions]) -> api.View:
    """The options with every choice made. Give it to `render`, to draw several fields alike."""
    planned: api.View = _convert.record(_plan(field, None, options)[1])
    return planned


@reads
def render(
    field: Field, view: api.View | None = None, **options: Unpack[api.RenderOptions]
) -> Bytes:
    """A picture: (height, width) or (height, width, channels), in sRGB, the top row first."""
    return _draw(field, *_plan(field, view, options))


@reads
def render_depth(
    field: Field, view: api.View | None = None, **options: Unpack[api.RenderOptions]
) -> Floats:
    """For each pixel, the distance from the eye to the shape, or infinity."""
    call, planned = _plan(field, view, options)
    depths = np.empty((planned.picture.height, planned.picture.width), np.float32)
    call(lib.nf_render_depth, field._c, planned, _arrays.pointer(depths, "float"), call.host)
    return depths


def frames(
    field: Field,
    count: int,
    *,
    fps: float = api.NF_DEFAULT_FRAME_RATE,
    turntable: bool | None = None,
    **options: Unpack[api.RenderOptions],
) -> Iterator[Bytes]:
    """The pictures of an animation, from the field's present time on. The field stays as it is.

    By default the camera circles a 3D shape that does not move by itself.
    """
    if not 1 <= count <= api.NF_MAX_FRAMES or not fps > 0:
        raise ArgumentError(
            f"there must be 1 to {api.NF_MAX_FRAMES} frames, and fps must be above 0"
        )
    moves = count > 1 and holding(field._guards, (), lib.nf_formula_is_animated, field._c)
    turns = field.dimension == 3 and count > 1 and (not moves if turntable is None else turntable)
    start, progress = getattr(field, "time", 0), options.get("progress")
    keywords = {**options, "will_turn": turns, "progress": None}
    if moves:
        field, call, planned = copy.copy(field), Call(painted(keywords)), ffi.new("nf_view *")
        end = start + (count - 1) / fps
        call(lib.nf_render_plan_motion, field._c, _options(field, call), start, end, count, planned)
    else:
        planned = holding(field._guards, (), _plan, field, None, keywords)[1]
    host = {name: keywords.get(name) for name in HOST_KEYWORDS}
    # The frames repay a GPU's start together. A device that is told so must be no other thread's.
    own_device = Device("auto") if count > 1 and host["device"] in (None, "auto") else None
    host["device"] = own_device or host["device"]
    for frame in range(count):
        if own_device:
            lib.nf_device_expect(device_pointer(own_device), count - frame)
        if moves:
            lib.nf_formula_set_time(field._c, start + frame / fps)
        turned = ffi.new("nf_view *", planned[0])
        if turns:
            lib.nf_view_turn(turned, 360 * frame / count, 360 * frame / count)
        if progress:
            host["progress"] = lambda share, done=frame: progress((done + share) / count)
        yield holding(field._guards, (), _draw, field, Call(host), turned)


def render_to(
    field: Field,
    path: api.Text,
    *,
    frames: int | None = None,
    fps: float = api.NF_DEFAULT_FRAME_RATE,
    turntable: bool | None = None,
    **options: Unpack[api.RenderOptions],
) -> None:
    """Writes a .png, numbered frames, or a .gif or .apng, which has 50 frames by default."""
    if frames is None:
        moves = field.dimension == 3 or lib.nf_field_is_formula(field._c)
        frames = (
            api.NF_DEFAULT_FRAMES if moves and lib.nf_is_animation_path(_convert.path(path)) else 1
        )
    call, name = Call(), ffi.new("char[]", len(_convert.path(path)) + 64)
    call(lib.nf_check_picture_output, _convert.path(path), (frames, fps))
    for frame in range(frames if field._files else 0):
        call(lib.nf_frame_path, _convert.path(path), frame, frames, name, len(name))
        field._output(ffi.string(name))
    pictures = field.frames(frames, fps=fps, turntable=turntable, **options)
    save_frames(path, pictures, count=frames, fps=fps, threads=options.get("threads", 0))


def save_frames(
    path: api.Text,
    pictures: Iterable[ArrayLike],
    *,
    count: int | None = None,
    fps: float = api.NF_DEFAULT_FRAME_RATE,
    **host: Unpack[api.Host],
) -> None:
    """Writes uint8 pictures as a .gif, a .apng or .png files. With `count`, one at a time."""
    if count is None:
        pictures = list(pictures)
        count = len(pictures)
    arrays = map(np.asarray, pictures)
    first = next(arrays, None)
    if first is None or first.ndim not in (2, 3):
        raise ArgumentError("there must be a picture: (height, width) or (height, width, channels)")
    height, width, channels = (*first.shape, 1)[:3]
    call, info = Call(host), ffi.new("nf_picture_info *", (width, height, channels))
    close = lib.nf_picture_file_close
    arguments = _convert.path(path), info, (count, fps), call.host
    file = call.prepare(lib.nf_picture_file_open, *arguments, free=lambda file: close(file, NULL))
    try:
        array: Array | None = first
        for left in reversed(range(count)):
            if (
                array is None
                or array.dtype != np.uint8
                or (not left and next(arrays, None) is not None)
            ):
                raise ArgumentError(f"there must be {count} pictures, all of uint8")
            pixels = _arrays.packed(array, np.uint8, "every picture", *first.shape)
            call.prepare(lib.nf_picture_file_add, file, _arrays.pointer(pixels, "uint8_t"))
            array = next(arrays, None)
    except BaseException:
        ffi.release(file)
        raise
    disown(file)
    call(close, file)
