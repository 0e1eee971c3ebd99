"""Formulas as fields."""

import os
from typing import Any, Unpack

import _nearfield as api
from numpy.typing import ArrayLike

from nearfield import _convert
from nearfield._call import Call
from nearfield._convert import record
from nearfield._expression import Expr, Graph
from nearfield._field import Field
from nearfield._native import ffi, lib
from nearfield._sharing import disown, reads, writes
from nearfield._sources import load_options


class Formula(Field, test=lib.nf_field_is_formula):
    """Compiles GLSL, HLSL, a node file's or .vm listing's text, or an Expr of nearfield.graph.

    `path` names the text in messages, and the files that it reads are looked for beside that.
    """

    def __init__(
        self, source: str | Expr, *, path: api.Text = "formula", **options: Unpack[api.LoadOptions]
    ) -> None:
        call = Call(options)
        if isinstance(source, Expr):
            self._own(_compile(source, call))
        elif isinstance(source, str):
            files: list[bytes] = []
            code = source.encode(errors="surrogateescape")
            name, text = ffi.new("char[]", _convert.path(path)), ffi.from_buffer(code)
            chosen = load_options(call, files)
            self._own(
                call(lib.nf_load_text, (name, text, len(code)), chosen, free=lib.nf_field_free)
            )
            self._note_files(files)
        else:
            raise TypeError("a Formula is made of text or an Expr; for a file, use nearfield.load")
        self._remember(Formula, source, keywords={**options, "path": os.path.abspath(path)})

    @property
    @reads
    def parameters(self) -> dict[str, api.Parameter]:
        """By name, with their present values."""
        count = ffi.new("int *")
        first = lib.nf_formula_parameters(self._c, count)
        return {each.name: each for each in (record(first[index]) for index in range(count[0]))}

    @writes
    def set(self, /, **values: ArrayLike) -> None:
        """Changes parameters without compiling again. The box stays: see `find_bounds`."""
        for name, value in values.items():
            self._set(name, _convert.setting(name, value)["value"].tolist())

    def _set(self, name: str, value: list[float]) -> None:
        call = Call()
        call(lib.nf_formula_set, self._c, call.new("nf_setting", _convert.setting(name, value)))
        self._note_change(("set", name), "_set", name, value)

    @property
    def time(self) -> float:
        """In seconds. It can be set."""
        if "time" in self._changes:
            return float(self._changes["time"][1][0])
        return float(self._recipe[2].get("time") or 0) if self._recipe else 0

    @time.setter
    def time(self, seconds: float) -> None:
        self._set_time(float(seconds))

    @writes
    def _set_time(self, seconds: float) -> None:
        lib.nf_formula_set_time(self._c, seconds)
        self._note_change("time", "_set_time", seconds)

    @writes
    def find_bounds(self, **host: Unpack[api.Host]) -> None:
        """Sets the box to the one around all that is now inside."""
        call = Call(host)
        call(lib.nf_formula_find_bounds, self._c, call.host)
        others = {key: change for key, change in self._changes.items() if key != "bounds"}
        # It goes first, so that the parameters end up with their latest values.
        self._changes = {"bounds": ("_find_bounds_after", ([*others.values()],)), **others}

    def _find_bounds_after(self, changes: list[Any]) -> None:
        for method, values in changes:
            getattr(self, method)(*values)
        self.find_bounds()

    @property
    @reads
    def is_animated(self) -> bool:
        return bool(lib.nf_formula_is_animated(self._c))

    @property
    @reads
    def is_endless(self) -> bool:
        """Whether the shape goes on past its box."""
        return bool(lib.nf_formula_is_endless(self._c))


def _compile(source: Expr, call: Call) -> Any:
    chosen = call.options("nf_formula_options")
    graph = Graph(call)
    result = graph.add(source)
    disown(graph.c)
    return call(
        lib.nf_graph_compile,
        graph.c,
        result,
        chosen,
        free=lib.nf_field_free,
        borrows=graph.borrowed,
    )


def shapes() -> list[api.LibraryFunction]:
    """Every function of the library that formulas can call, one for each overload."""
    call = Call()
    functions: list[api.LibraryFunction] = []
    visit = call.callback("nf_library_visit_fn", lambda _, each: functions.append(record(each)))
    call(lib.nf_library_list, visit, ffi.NULL, call.host)
    return functions
