"""Keywords to C structs, and C structs to records, by the tables that generate.py wrote."""

import dataclasses
import functools
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import _nearfield as api
import numpy as np

from nearfield._arrays import packed
from nearfield._errors import ArgumentError
from nearfield._native import NULL, ffi, lib

# The structs whose zeros are not their defaults, and which may lie within others.
_DEFAULTS: dict[Any, Any] = {ffi.typeof("nf_bake_options"): lib.nf_bake_defaults}
_WORDS = {("padding", "auto"): api.NF_PADDING_AUTO, ("range", "full"): api.NF_RANGE_FULL}
_EFFECTS = {"outline", "glow", "shadow"}
_SHORT_ARRAYS = {"size", "spacing", "value"}  # These may leave out their last members.
_ENUM_NAMES = {kind: {n: name for name, n in names.items()} for kind, names in api.ENUMS.items()}


def _c_name(ctype: Any) -> str:
    """Without "struct" or "enum"."""
    return str(ctype.cname).rpartition(" ")[2]


def text(value: api.Text | bytes) -> bytes:
    """A string as UTF-8, or a path object as the system spells it."""
    encoded = (
        value.encode(errors="surrogateescape") if isinstance(value, str) else os.fsencode(value)
    )
    if b"\0" in encoded:
        raise ArgumentError(f"{value!r} holds a NUL character")
    return encoded


def path(value: api.Text) -> bytes:
    return text(os.fsencode(value))


def string(characters: Any) -> str:
    return ffi.string(characters).decode(errors="surrogateescape") if characters else ""


def suggest(typed: str, names: Iterable[str]) -> str:
    """The end of a message, if one of the names is near to what was typed."""
    edits = {name: lib.nf_spelling_distance(text(typed), text(name)) for name in names}
    near = [name for name in edits if edits[name] >= 0]
    return f"; did you mean {min(near, key=edits.__getitem__)!r}?" if near else ""


def choose(kind: str, value: object, name: str) -> int:
    """The member of a C enum that a string names."""
    choices = api.ENUMS[kind]
    spelled = value.lower().replace("-", "_") if isinstance(value, str) else None
    if spelled not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[spelled]


def name_of(kind: str, value: int) -> Any:
    return _ENUM_NAMES[kind][value]


def _box(value: Any, name: str) -> dict[str, Any]:
    corners = packed(value, float, name)
    if corners.shape not in ((2, 2), (2, 3), (4,), (6,)):
        raise ArgumentError(f"{name} must be (low, high), each of 2 or 3 numbers")
    low, high = corners.reshape(2, -1).tolist()
    return {"min": [*low, 0][:3], "max": [*high, 0][:3]}


def _color(value: Any, name: str) -> dict[str, float]:
    if isinstance(value, str):
        color = ffi.new("nf_color *")
        is_known = lib.nf_color_from_text(text(value.strip()), color)
        value = [color.red, color.green, color.blue, color.alpha] if is_known else []
    if len(value) not in (3, 4):
        raise ArgumentError(f"{name} must be '#rrggbb', a name, or 3 or 4 numbers from 0 to 1")
    return dict(zip(("red", "green", "blue", "alpha"), [*value, 1], strict=False))


def setting(name: str, value: Any) -> dict[str, Any]:
    """The members of an nf_setting."""
    numbers = packed(value, float, name).ravel()
    return {"name": name, "width": len(numbers), "value": numbers}


_STRUCT_SHORTHANDS = {"nf_box": _box, "nf_color": _color}
_LIST_SHORTHANDS: dict[str, Any] = {
    "nf_setting": setting,
    "nf_axis_setting": lambda axis, value: {"axis": axis, "value": value},
}


class Builder:
    """Fills in structs, and holds all that they point to."""

    def __init__(self) -> None:
        self.kept: list[Any] = []

    def keep(self, value: Any) -> Any:
        self.kept.append(value)
        return value

    def new(self, kind: str, value: Any, name: str = "the argument") -> Any:
        """A pointer to a new struct, from a mapping, a record or a shorthand."""
        struct = self.keep(ffi.new(f"{kind} *"))
        self._set_struct(struct[0], value, name)
        return struct

    def take(self, struct: Any, given: dict[str, Any]) -> list[str]:
        """Moves what `given` has of the struct's keywords into it. Returns all of them."""
        keywords = api.KEYWORDS[_c_name(ffi.typeof(struct))]
        if "resolution" in keywords and given.get("res") is not None:
            name = "size" if np.ndim(given["res"]) and "size" in keywords else "resolution"
            if given.get(name) is not None:
                raise TypeError(f"res is short for {name}; give only one")
            given[name] = given["res"]
        if "resolution" in keywords:
            given.pop("res", None)
        for name in [name for name in given if name in keywords]:
            value = given.pop(name)
            for route, flag, count in keywords[name] if value is not None else ():
                self._set_member(_follow(struct, route), name, value, count)
                if flag:
                    setattr(_follow(struct, flag), flag[-1], True)
        return [*keywords, "res"] if "resolution" in keywords else [*keywords]

    def _set_struct(self, struct: Any, value: Any, name: str) -> None:
        ctype = ffi.typeof(struct)
        if _c_name(ctype) == "nf_names":
            names = [value] if isinstance(value, str | os.PathLike) else list(value)
            struct.items, struct.count = (
                self._new_list(ffi.typeof("char *"), names, name),
                len(names),
            )
            return
        if dataclasses.is_dataclass(value):
            value = vars(value)
        elif not isinstance(value, Mapping):
            if _c_name(ctype) not in _STRUCT_SHORTHANDS:
                raise TypeError(f"{name} must be a dict, not {type(value).__name__}")
            value = _STRUCT_SHORTHANDS[_c_name(ctype)](value, name)
        given = dict(value)
        known = self.take(struct, given)
        for unknown in given:
            raise TypeError(f"{name} has no member {unknown!r}{suggest(unknown, known)}")

    def _set_member(self, struct: Any, name: str, value: Any, count: str) -> None:
        ctype = dict(ffi.typeof(struct).fields)[name].type
        if count:
            items = self._new_list(ctype.item, value, name)
            setattr(struct, name, items)
            setattr(struct, count, len(items))
        elif ctype.kind == "struct":
            self._set_struct(getattr(struct, name), value, name)
        elif ctype.kind == "array":
            setattr(struct, name, _array(ctype, value, name))
        elif ctype.kind in ("enum", "primitive"):
            setattr(struct, name, _number(ctype, value, name))
        elif ctype.item.kind == "struct":
            defaults = _DEFAULTS.get(ctype.item)
            inner = self.keep(ffi.new(ctype, defaults() if defaults else None))
            self._set_struct(inner[0], value, name)
            setattr(struct, name, inner)
        else:
            setattr(struct, name, self.keep(ffi.new("char[]", text(value))))

    def _new_list(self, item: Any, values: Any, name: str) -> Any:
        kind = ffi.getctype(item, "[]")
        if item.kind == "pointer":
            return self.keep(ffi.new(kind, [self.keep(ffi.new("char[]", text(v))) for v in values]))
        if item.kind != "struct":
            return self.keep(ffi.new(kind, [_number(item, value, name) for value in values]))
        if _c_name(item) in _LIST_SHORTHANDS:
            values = [_LIST_SHORTHANDS[_c_name(item)](*pair) for pair in dict(values).items()]
        items = self.keep(ffi.new(kind, len(values)))
        for struct, value in zip(items, values, strict=True):
            self._set_struct(struct, value, name)
        return items


def _follow(struct: Any, route: tuple[str, ...]) -> Any:
    for name in route[:-1]:
        struct = getattr(struct, name)
    return struct


def _number(ctype: Any, value: Any, name: str) -> Any:
    if ctype.kind == "enum":
        return choose(_c_name(ctype), value, name)
    if isinstance(value, str):
        if (name, value) not in _WORDS:
            raise TypeError(f"{name} must be a number, not {value!r}")
        value = _WORDS[name, value]
    if value is True and name in _EFFECTS:
        return api.NF_EFFECT_AUTO
    try:
        if ctype.cname in ("float", "double"):
            return float(value)
        if ctype.cname == "_Bool":
            return bool(value)
        is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
        whole = int(value) if is_whole else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} cannot be {value!r}: it is a C {ctype.cname}") from None
    if int(ffi.cast(ctype, whole)) != whole:
        raise ArgumentError(f"{name} is out of range: {value!r}")
    return whole


def _array(ctype: Any, value: Any, name: str) -> list[Any]:
    """One number stands for a size's every side."""
    is_short = name in _SHORT_ARRAYS
    values = (
        list(value)
        if np.ndim(value)
        else [value] * (ctype.length if "size" in name or is_short else 1)
    )
    if len(values) > ctype.length or (len(values) < ctype.length and not is_short):
        raise ArgumentError(f"{name} takes {ctype.length} values, not {len(values)}")
    convert = _array if ctype.item.kind == "array" else _number
    return [convert(ctype.item, item, name) for item in values]


def record(struct: Any) -> Any:
    """A copy of a struct, or of the one that a pointer points to, as its dataclass."""
    if ffi.typeof(struct).kind == "pointer":
        struct = struct[0]
    kind = _c_name(ffi.typeof(struct))
    if kind == "nf_names":
        return tuple(map(string, struct.items[0 : struct.count] if struct.count else ()))
    members = {}
    for name, count, read in _members(ffi.typeof(struct)):
        value = getattr(struct, name)
        if count:
            members[name] = tuple(read(value[i]) for i in range(getattr(struct, count)))
        else:
            members[name] = read(value)
    return api.RECORDS[kind](**members)


@functools.cache
def _members(ctype: Any) -> list[tuple[str, Any, Any]]:
    """Each one's name, the member that counts its items if any does, and how to read it or them."""
    types = {name: field.type for name, field in ctype.fields}
    return [
        (name, count, _reader(types[name].item if count else types[name]))
        for name, [(_, _, count)] in api.KEYWORDS[_c_name(ctype)].items()
    ]


def _reader(ctype: Any) -> Callable[[Any], Any]:
    if ctype.kind == "primitive":
        return lambda value: value
    if ctype.kind == "enum":
        return functools.partial(name_of, _c_name(ctype))
    if ctype.kind == "struct":
        return record
    if ctype.item.cname == "char":
        return string
    if ctype.kind == "array":
        read = _reader(ctype.item)
        return lambda items: tuple(map(read, items))
    return lambda pointer: record(pointer) if pointer != NULL else None
