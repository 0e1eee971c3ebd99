"""The makings of formulas: `Formula(graph.sd_sphere(p, 1) | graph.sd_box(p - (1, 0, 0), 0.5))`.

Besides what is defined here, every operation of the graph (sin, length, mix, select...) and every
function of the library (sd_box, op_smooth_union, rotate_y...) is an attribute of this module.
"""

import functools
import pickle
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from nearfield import _convert
from nearfield._expression import OPS, Expr, Value, operand_count
from nearfield._field import Field
from nearfield._formula import shapes

__all__ = ["Expr", "call", "field", "parameter", "point", "time", "vec"]


def point(dimension: int = 3) -> Expr:
    """Where the field is asked for its value."""
    return Expr("point", dimension)


def time() -> Expr:
    """In seconds: see Formula.time."""
    return Expr("time", None)


def parameter(
    name: str, value: ArrayLike, range: tuple[float, float] | None = None, is_color: bool = False
) -> Expr:
    """A value that Formula.set changes. The last two are hints for sliders."""
    hints = {"has_range": True, "low": range[0], "high": range[1]} if range else {}
    return Expr(
        "parameter", {**_convert.setting(name, np.array(value)), **hints, "is_color": is_color}
    )


def vec(*parts: Value) -> Expr:
    """Puts values end to end, up to 4 wide."""
    return Expr("join", None, *parts)


def field(source: Field, at: Value, *, fit: bool = False) -> Expr:
    """The distance of any field, as it is now. `fit` centres it and scales it into -1 to 1."""
    return Expr("field", (pickle.dumps(source), fit), at)


def call(name: str, /, *arguments: Value, **named: Value) -> Expr:
    """Calls a function of the library. A list of points fills an array input."""
    inputs: list[tuple[str | None, Value]] = []
    for label, value in [*((None, argument) for argument in arguments), *named.items()]:
        if _is_list_of_points(value):
            inputs += [(label and f"{label}_{i}", item) for i, item in enumerate(value)]  # type: ignore[arg-type]
        else:
            inputs.append((label, value))
    return Expr("call", (name, [label for label, _ in inputs]), *(value for _, value in inputs))


def _is_list_of_points(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 2
    return isinstance(value, list | tuple) and any(
        isinstance(v, list | tuple | np.ndarray) for v in value
    )


@functools.cache
def _library_names() -> frozenset[str]:
    return frozenset(function.name for function in shapes())


def _operation(op: str, *operands: Value) -> Expr:
    if op in ("min", "max") and len(operands) > 2:
        return functools.reduce(
            functools.partial(_operation, op), operands[2:], _operation(op, *operands[:2])
        )
    if len(operands) != operand_count(op):
        raise TypeError(f"{op} takes {operand_count(op)} operands, not {len(operands)}")
    return Expr("op", op, *operands)


def __getattr__(name: str) -> Callable[..., Expr]:
    if name in OPS:
        return functools.partial(_operation, name)
    if not name.startswith("_") and name in _library_names():
        return functools.partial(call, name)
    hint = "" if name.startswith("_") else _convert.suggest(name, __dir__())
    raise AttributeError(f"nearfield.graph has no function {name!r}{hint}")


def __dir__() -> list[str]:
    return sorted({*__all__, *OPS, *_library_names()})
