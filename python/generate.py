"""Writes the Python modules of _nearfield from the C headers: python generate.py FOLDER

ffi.py declares the whole API to cffi. __init__.py has the constants, a Literal for each enum, for
each struct a TypedDict to give it as and a dataclass to get it as, and the tables by which
nearfield/_convert.py converts them.
"""

import ast
import contextlib
import io
import keyword
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import cffi

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent / "include"

# Options within options are flattened into keywords, and so are these.
GROUPS = {"nf_paint", "nf_camera"}
KEPT_NESTED = {"textures"}  # Its size, bounds and space are not the material's.
PLUMBING = {"nf_host", "nf_allocator", "nf_scheduler", "nf_files", "nf_error"}
POINTED_TO = {"nf_bake_options", "nf_stroke", "nf_shader_target"}  # Always one, never an array.

# What else a member may be given as, by its type or its name: see _convert.py.
SHORTHANDS = {
    "nf_box": "ArrayLike | Sequence[ArrayLike]",
    "nf_color": "str | Sequence[float]",
    "nf_setting": "Mapping[str, ArrayLike]",
    "nf_axis_setting": "Mapping[str, float]",
    "padding": "Literal['auto']",
    "range": "Literal['full']",
}

PREAMBLE = '''"""The C API's constants and types. python/generate.py wrote this from the headers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

Text: TypeAlias = str | PathLike[str]


class Host(TypedDict, total=False):
    threads: int
    device: Any
    progress: Callable[[float], object] | None
'''


class Keyword(NamedTuple):
    """One place in a struct that a keyword sets."""

    path: tuple[str, ...]
    flag: tuple[str, ...]  # The path to its has_ member, if there is one.
    length: str  # For a list, the member beside it that holds the length.
    ctype: Any


def read_header(path: Path, seen: set[Path]) -> str:
    """A header's text without comments, after that of the headers which it is first to include."""
    if path in seen:
        return ""
    seen.add(path)
    text = re.sub(r"//.*", "", path.read_text(encoding="utf-8"))
    included = re.findall(r"#include <(nearfield/.*)>", text)
    return "".join(read_header(INCLUDE / name, seen) for name in included) + text


def read_constants(text: str) -> dict[str, Any]:
    """The macros that are plain literals."""
    constants = {}
    for name, value in re.findall(r"^#define (NF_\w+) +(.+)", text, re.MULTILINE):
        with contextlib.suppress(ValueError, SyntaxError):
            constants[name] = ast.literal_eval(value)
    return constants


def declare(text: str, constants: dict[str, Any]) -> cffi.FFI:
    code = re.sub(r"^#(.*\\\n)*.*|\bNF_API\b", "", text, flags=re.MULTILINE)
    ffi = cffi.FFI()
    ffi.cdef(re.sub(r"\bNF_\w+", lambda name: str(constants.get(name[0], name[0])), code))
    return ffi


def c_name(ctype: Any) -> str:
    return str(ctype.cname).split()[-1]


def class_name(ctype: Any) -> str:
    return c_name(ctype).removeprefix("nf_").title().replace("_", "")


def input_name(ctype: Any) -> str:
    return class_name(ctype) + ("" if c_name(ctype).endswith("_options") else "Dict")


def enum_names(ctype: Any) -> dict[str, int]:
    """In lower case, and without the words that all of them start with."""
    words = {name: name.lower().split("_") for name in ctype.relements}
    shared = 0
    while len({parts[shared] for parts in words.values()}) == 1:
        shared += 1
    members = sorted(ctype.relements.items(), key=lambda member: member[1])
    return {"_".join(words[name][shared:]): value for name, value in members}


def is_text(ctype: Any) -> bool:
    return ctype.kind in ("pointer", "array") and ctype.item.cname == "char"


def is_options(ctype: Any) -> bool:
    return c_name(ctype).endswith("_options")


def plain_members(struct: Any) -> dict[str, tuple[Any, str]]:
    """The type of each member that is data, and the name of its count if it is a list.

    That leaves out callbacks, handles, counts, and arrays whose length is not stated beside them.
    """
    members, count = {}, ""
    following = [name for name, _ in struct.fields[1:]] + [""]
    for (name, field), after in zip(struct.fields, following, strict=True):
        ctype, is_count = field.type, name == count
        is_pointer = ctype.kind == "pointer" and not is_text(ctype)
        count = after if is_pointer and re.fullmatch(f"{name[:2]}.*_count", after) else ""
        is_loose = is_pointer and not count and c_name(ctype.item) not in POINTED_TO
        is_plumbing = ctype.kind == "function" or c_name(ctype) in PLUMBING
        if not (is_count or is_loose or is_plumbing or keyword.iskeyword(name)):
            members[name] = (ctype, count)
    return members


def find_keywords(struct: Any) -> dict[str, list[Keyword]]:
    """In options, a keyword sets all the outermost members of that name."""
    keywords: dict[str, list[Keyword]] = {}
    flags: dict[tuple[str, ...], tuple[str, ...]] = {}
    level: list[tuple[tuple[str, ...], Any]] = [((), struct)]
    while level:
        outer, deeper = set(keywords), []
        for path, group in level:
            members = plain_members(group)
            if is_options(struct):
                for name in [name for name in members if name.startswith("has_")]:
                    flags[*path, name.removeprefix("has_")] = (*path, name)
                    del members[name]
            for name, (ctype, count) in members.items():
                is_group = c_name(ctype) in GROUPS or is_options(ctype)
                if is_options(struct) and is_group and name not in KEPT_NESTED:
                    deeper.append(((*path, name), ctype))
                elif name not in outer:
                    flag = flags.get((*path, name)) or flags.get((*path[:-1], name), ())
                    keywords.setdefault(name, []).append(Keyword((*path, name), flag, count, ctype))
        level = deeper
    return keywords


def annotate(ctype: Any, given: bool, is_list: bool = False) -> str:
    """The Python type that a member is given as, or else got as."""
    if is_text(ctype):
        return "Text" if given else "str"
    if ctype.kind == "array" or is_list:
        item = annotate(ctype.item, given)
        if not given:
            return f"tuple[{item}, ...]"
        is_numeric = item in ("int", "float", "ArrayLike")
        return (
            "ArrayLike" if is_numeric else SHORTHANDS.get(c_name(ctype.item), f"Sequence[{item}]")
        )
    if ctype.kind == "pointer":
        return annotate(ctype.item, given)
    if ctype.kind == "primitive":
        return {"_Bool": "bool", "float": "float", "double": "float"}.get(ctype.cname, "int")
    if c_name(ctype) == "nf_names":
        return "Text | Sequence[Text]" if given else "tuple[str, ...]"
    if ctype.kind == "enum" or not given or is_options(ctype):
        return class_name(ctype)
    forms = [input_name(ctype), class_name(ctype), SHORTHANDS.get(c_name(ctype))]
    return " | ".join(filter(None, forms))


def write_classes(struct: Any) -> str:
    keywords = {name: places[0] for name, places in find_keywords(struct).items()}
    lines = [
        f"class {input_name(struct)}({'Host' if is_options(struct) else 'TypedDict'}, total=False):"
    ]
    for name, place in keywords.items():
        forms = [annotate(place.ctype, True, bool(place.length)), SHORTHANDS.get(name), "None"]
        lines.append(f"    {name}: {' | '.join(filter(None, forms))}")
    if "resolution" in keywords:
        lines.append("    res: int | Sequence[int] | None")
    if not is_options(struct):
        lines.append(f"@dataclass(frozen=True)\nclass {class_name(struct)}:")
        for name, place in keywords.items():
            lines.append(f"    {name}: {annotate(place.ctype, False, bool(place.length))}")
    return "\n".join(lines)


def write_types(ffi: cffi.FFI, constants: dict[str, Any]) -> str:
    types = [ffi.typeof(name) for name in ffi.list_types()[0] if not name.endswith("_fn")]
    enums = [ctype for ctype in types if ctype.kind == "enum"]
    structs = [ctype for ctype in types if ctype.kind == "struct" and ctype.fields]
    structs = [s for s in structs if plain_members(s) and c_name(s) not in PLUMBING]
    names = {ctype.cname: enum_names(ctype) for ctype in enums}
    keywords = {
        struct.cname: {
            name: [p[:3] for p in places] for name, places in find_keywords(struct).items()
        }
        for struct in structs
    }
    records = ", ".join(f"{s.cname!r}: {class_name(s)}" for s in structs if not is_options(s))
    parts = [
        PREAMBLE,
        *(f"{name} = {value!r}" for name, value in constants.items()),
        *(f"{class_name(e)}: TypeAlias = Literal{list(names[e.cname])}" for e in enums),
        *map(write_classes, structs),
        f"ENUMS: dict[str, dict[str, int]] = {names}",
        f"KEYWORDS: dict[str, dict[str, list[Any]]] = {keywords}",
        f"RECORDS: dict[str, Any] = {{{records}}}",
    ]
    return "\n\n".join(parts) + "\n"


def main(folder: Path) -> None:
    seen: set[Path] = set()
    headers = [*sorted(INCLUDE.glob("nearfield/*.h")), HERE / "watch.h"]
    text = "".join(read_header(header, seen) for header in headers)
    constants = read_constants(text)
    ffi = declare(text, constants)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "__init__.py").write_text(write_types(ffi, constants), encoding="utf-8")
    (folder / "py.typed").touch()
    ffi.set_source("_nearfield.ffi", None)
    with contextlib.redirect_stdout(io.StringIO()):
        ffi.emit_python_code(str(folder / "ffi.py"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
