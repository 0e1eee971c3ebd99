"""Formulas from Python's operators. An Expr is plain data: each Formula builds its own graph."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import _nearfield as api
import numpy as np
from numpy.typing import ArrayLike

from nearfield import _arrays, _convert
from nearfield._call import Call
from nearfield._errors import ArgumentError
from nearfield._native import ffi, lib
from nearfield._sharing import disown

OPS = {name: op for name, op in api.ENUMS["nf_op"].items() if op != lib.NF_OP_COUNT}
_TESTS = {"not", "any", "all", "and", "or", "equal", "not_equal"} | {
    name for name in OPS if name.startswith(("less", "greater"))
}


def operand_count(op: str) -> int:
    return 1 if OPS[op] < lib.NF_OP_ADD else 2 if OPS[op] < lib.NF_OP_SELECT else 3


def _operator(op: str, reflected: bool = False) -> Any:
    def method(self: Expr, other: Value) -> Expr:
        return Expr("op", op, *((other, self) if reflected else (self, other)))

    return method


class Expr:
    """A value of 1 to 4 floats at each point. Numbers and sequences of them mix with it freely.

    Arithmetic and comparisons are GLSL's. For shapes, `|`, `&` and `~` are union, intersection and
    complement; for comparisons they are or, and and not. `.xz` and `[0]` pick components.
    """

    __slots__ = ("_detail", "_kind", "_operands")
    __array_ufunc__ = None  # So that `array * expr` is one Expr, not an array of them.
    __iter__ = None

    def __init__(self, kind: str, detail: Any, *operands: Value) -> None:
        self._kind, self._detail, self._operands = kind, detail, tuple(map(expression, operands))

    def _combine(self, other: Value, of_shapes: str, of_tests: str) -> Expr:
        other = expression(other)
        if self._is_test() != other._is_test():
            raise TypeError("| and & join two shapes or two comparisons, not one of each")
        return Expr("op", of_tests if self._is_test() else of_shapes, self, other)

    def _is_test(self) -> bool:
        return self._kind == "op" and self._detail in _TESTS

    def __or__(self, other: Value) -> Expr:
        return self._combine(other, "min", "or")

    def __and__(self, other: Value) -> Expr:
        return self._combine(other, "max", "and")

    def __invert__(self) -> Expr:
        return Expr("op", "not" if self._is_test() else "negate", self)

    def __neg__(self) -> Expr:
        return Expr("op", "negate", self)

    def __abs__(self) -> Expr:
        return Expr("op", "abs", self)

    def __getattr__(self, letters: str) -> Expr:
        if len(letters) > 4 or not (set(letters) <= set("xyzw") or set(letters) <= set("rgba")):
            raise AttributeError(f"an Expr has no attribute {letters!r}")
        return Expr("swizzle", letters, self)

    def __getitem__(self, index: int) -> Expr:
        return Expr("component", index, self)

    def __bool__(self) -> bool:
        raise TypeError(
            "an Expr has a value only at a point; use graph.select, graph.min or graph.max"
        )

    def __eq__(self, other: Value) -> Expr:  # type: ignore[override]
        return Expr("op", "equal", self, other)

    def __ne__(self, other: Value) -> Expr:  # type: ignore[override]
        return Expr("op", "not_equal", self, other)

    def __hash__(self) -> int:
        return id(self)

    def __reduce__(self) -> Any:
        return _unflatten, (flatten(self),)

    def _repr_png_(self) -> bytes:
        from nearfield._formula import Formula

        return Formula(self)._repr_png_()

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", True)
    __mod__, __rmod__ = _operator("mod"), _operator("mod", True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", True)
    __matmul__, __rmatmul__ = _operator("dot"), _operator("dot", True)
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")


Value: TypeAlias = "Expr | ArrayLike | Sequence[Expr | float]"


def expression(value: Value) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, list | tuple) and any(isinstance(part, Expr) for part in value):
        return Expr("join", None, *value)
    numbers = _arrays.packed(value, np.float32, "an operand")  # type: ignore[arg-type]
    if numbers.ndim > 1 or not 1 <= numbers.size <= 4:
        raise ArgumentError(f"an operand is 1 to 4 numbers, not an array of shape {numbers.shape}")
    return Expr("constant", numbers.ravel().tolist())


class Step(NamedTuple):
    kind: str
    detail: Any
    operands: list[int]  # Earlier steps.


def flatten(result: Expr) -> list[Step]:
    """Without recursion, since a loop in Python easily nests thousands deep."""
    steps: list[Step] = []
    places: dict[int, int] = {}
    pending = [result]
    while pending:
        top = pending[-1]
        if missing := [operand for operand in top._operands if id(operand) not in places]:
            pending += reversed(missing)
        elif id(pending.pop()) not in places:
            places[id(top)] = len(steps)
            steps.append(Step(top._kind, top._detail, [places[id(o)] for o in top._operands]))
    return steps


def _unflatten(steps: list[Step]) -> Expr:
    made: list[Expr] = []
    for kind, detail, operands in steps:
        made.append(Expr(kind, detail, *(made[place] for place in operands)))
    return made[-1]


class Graph:
    """Adds steps to a C graph. Each method is a kind of step."""

    def __init__(self, call: Call) -> None:
        self.job = call
        self.c = call.prepare(lib.nf_graph_create, call.host, free=lib.nf_graph_free)
        self.borrowed: list[Any] = []  # By the fields that the graph has taken over.
        self.names: dict[bytes, bytes] = {}
        call.prepare(lib.nf_graph_use_library, self.c, call.host)

    def add(self, result: Expr) -> int:
        nodes: list[int] = []
        for kind, detail, operands in flatten(result):
            nodes.append(getattr(self, kind)(detail, *(nodes[place] for place in operands)))
        self.job.prepare(lib.nf_graph_check, self.c)
        return nodes[-1]

    def constant(self, values: list[float]) -> Any:
        return lib.nf_graph_constant(self.c, values, len(values))

    def point(self, dimension: int) -> Any:
        return lib.nf_graph_point(self.c, dimension)

    def time(self, _: None) -> Any:
        return lib.nf_graph_time(self.c)

    def parameter(self, members: dict[str, Any]) -> Any:
        return lib.nf_graph_parameter(self.c, self.job.new("nf_parameter", members))

    def swizzle(self, letters: str, node: int) -> Any:
        return lib.nf_graph_swizzle(self.c, node, letters.encode())

    def component(self, index: int, node: int) -> Any:
        if index < 0:
            index += lib.nf_graph_width(self.c, node)
        return lib.nf_graph_component(self.c, node, index)

    def join(self, _: None, *nodes: int) -> Any:
        return lib.nf_graph_join(self.c, nodes, len(nodes))

    def op(self, name: str, *nodes: int) -> Any:
        build = (lib.nf_graph_unary, lib.nf_graph_binary, lib.nf_graph_ternary)[len(nodes) - 1]
        return build(self.c, OPS[name], *nodes)

    def call(self, detail: tuple[str, list[str | None]], *nodes: int) -> Any:
        function, inputs = detail
        names = [ffi.new("char[]", _convert.text(name)) if name else ffi.NULL for name in inputs]
        arguments = list(zip(names, nodes, strict=True))
        return lib.nf_graph_call(self.c, _convert.text(function), arguments, len(arguments))

    def field(self, detail: tuple[bytes, bool], point: int) -> Any:
        pickled, fits = detail
        if pickled not in self.names:
            self.names[pickled] = f"field{len(self.names) + 1}".encode()
            pointer = pickle.loads(pickled)._c
            self.borrowed.append(disown(pointer))
            lib.nf_graph_add_field(self.c, self.names[pickled], pointer)
        read = lib.nf_graph_field_fit if fits else lib.nf_graph_field
        return read(self.c, self.names[pickled], point)
