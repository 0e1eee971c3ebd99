"""The formulas, each as a .vm listing and as the same steps in C."""

from dataclasses import dataclass, field

import numpy as np

from bench.machine import SHARED_DATA
from bench.meshes import MissingDataError

SHAPES = 1000
BLEND = 0.05

C_FORMS = {
    **{f"var-{axis}": axis for axis in "xyz"},
    **{name: f"{name}f({{0}})" for name in ("sqrt", "sin")},
    # GCC would merge cosf with sinf into a call that it cannot vectorise.
    "cos": "sinf({0} + 1.57079633f)",
    **{name: f"f{name}f({{0}}, {{1}})" for name in ("min", "max")},
    "const": "(float){0}",
    "abs": "fabsf({0})",
    "neg": "-{0}",
    "square": "{0} * {0}",
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "div": "{0} / {1}",
}


@dataclass(frozen=True)
class Formula:
    """Steps that run once for each row of constants. They may read the last result as `d`."""

    steps: str
    constants: list[list[float]] = field(default_factory=lambda: [[0.0]])

    @property
    def dimension(self) -> int:
        return 3 if "var-z" in self.steps else 2

    def listing(self) -> str:
        return "d const 1e9\n" + "\n".join(self.steps.format(*row) for row in self.constants)

    def c_source(self, resolution: int) -> str:
        """See drivers/formula_gcc.c."""
        names, body = {"d": "d"}, []
        steps = self.steps.format(*(f"k[{i}]" for i in range(len(self.constants[0]))))
        for number, line in enumerate(steps.splitlines()):
            if line and not line.startswith("#"):
                name, opcode, *operands = line.split()
                value = C_FORMS[opcode].format(*(names.get(word, word) for word in operands))
                names[name] = result = f"v{number}"
                body.append(f"float {result} = {value};")
        rows = ",\n".join("{" + ", ".join(map(str, row)) + "}" for row in self.constants)
        return "\n".join(
            [
                f"enum {{ DIMENSION = {self.dimension}, RESOLUTION = {resolution} }};",
                f"enum {{ ROUNDS = {len(self.constants)} }};",
                f"static const float constants[][{len(self.constants[0])}] = {{{rows}}};",
                "static inline __attribute__((always_inline))",
                "float formula(float d, float x, float y, float z, const float *k) {",
                *body,
                f"return {result}; }}",
            ]
        )


def shared(name: str) -> Formula:
    path = SHARED_DATA / "formulas" / f"{name}.vm"
    if not path.exists():
        raise MissingDataError(f"{path} is missing")
    return Formula(path.read_text())


class Writer:
    """Writes steps from nested calls."""

    def __init__(self) -> None:
        self.lines = [f"{axis} var-{axis}" for axis in "xyz"]
        self.columns: list[list[float]] = []

    def __call__(self, opcode: str, *operands: object) -> str:
        self.lines.append(" ".join([name := f"_{len(self.lines)}", opcode, *map(str, operands)]))
        return name

    def varied(self, values: np.typing.NDArray[np.float64]) -> str:
        """A constant with one value for each round."""
        self.columns.append(values.round(5).tolist())
        return self("const", f"{{{len(self.columns) - 1}}}")

    def total(self, terms: list[str]) -> str:
        return terms[0] if len(terms) == 1 else self("add", self.total(terms[:-1]), terms[-1])

    def length(self, vector: list[str]) -> str:
        return self("sqrt", self.total([self("square", part) for part in vector]))

    def blend(self, shape: str, width: float) -> None:
        """Makes `d` its smooth union with the shape."""
        room = self("sub", self("const", width), self("abs", self("sub", "d", shape)))
        overlap = self("max", room, self("const", 0))
        dip = self("mul", self("square", overlap), self("const", 0.25 / width))
        self.lines.append(f"d sub {self('min', 'd', shape)} {dip}")

    def formula(self) -> Formula:
        """With a round for each of the varied constants."""
        rows = zip(*self.columns, strict=True)
        return Formula("\n".join(self.lines), [list(row) for row in rows])


def union(smooth: bool) -> Formula:
    """Spheres, boxes, tori and slanted capsules in turn, scattered through the cube."""
    step, random, rounds = Writer(), np.random.default_rng(1), SHAPES // 4
    zero, one = step("const", 0), step("const", 1)

    def size(low: float, high: float) -> str:
        return step.varied(random.uniform(low, high, rounds))

    def point() -> list[str]:
        return [step("sub", axis, size(-0.95, 0.95)) for axis in "xyz"]

    def sphere() -> str:
        return step("sub", step.length(point()), size(0.02, 0.06))

    def box() -> str:
        q = [step("sub", step("abs", part), size(0.02, 0.05)) for part in point()]
        inside = step("min", step("max", step("max", q[0], q[1]), q[2]), zero)
        return step("add", step.length([step("max", part, zero) for part in q]), inside)

    def torus() -> str:
        x, y, z = point()
        ring = step("sub", step.length([x, z]), size(0.03, 0.05))
        return step("sub", step.length([ring, y]), size(0.01, 0.02))

    def capsule() -> str:
        p, axes = point(), random.uniform(-0.07, 0.07, (3, rounds))
        axis = [step.varied(values) for values in axes]
        along = step.total([step("mul", *pair) for pair in zip(p, axis, strict=True)])
        share = step("mul", along, step.varied(1 / (axes**2).sum(axis=0)))
        share = step("min", step("max", share, zero), one)
        gap = [step("sub", a, step("mul", b, share)) for a, b in zip(p, axis, strict=True)]
        return step("sub", step.length(gap), size(0.01, 0.03))

    for shape in (sphere, box, torus, capsule):
        own = shape()
        if smooth:
            step.blend(own, BLEND)
        else:
            step.lines.append(f"d min d {own}")
    return step.formula()


def gyroid() -> Formula:
    """Warped by the distance from the origin, so that no sine can be hoisted out of a row."""
    step = Writer()
    scale = step("add", step.length(list("xyz")), step("const", 6))
    p = [step("mul", axis, scale) for axis in "xyz"]
    step.total([step("mul", step("sin", p[i]), step("cos", p[(i + 1) % 3])) for i in range(3)])
    return Formula("\n".join(step.lines))


def torus() -> Formula:
    step = Writer()
    ring = step("sub", step.length(["x", "z"]), step("const", 0.6))
    step("sub", step.length([ring, "y"]), step("const", 0.25))
    return Formula("\n".join(step.lines))
