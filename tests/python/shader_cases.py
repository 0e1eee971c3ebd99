"""Many expressions in one formula, so that each compiler runs once for them all."""

import json
import random
import re

import numpy as np

SPACING = 8  # Case i is evaluated around x = 8 i.
TOLERANCE = 1e-4
WIDTHS = {"float": 1, "vec2": 2, "vec3": 3, "vec4": 4}
PARAMETERS = "uniform float gain = 0.75;\nuniform vec3 shift = vec3(0.25, -0.5, 0.125);\n"


def total(expression, width):
    """One number that depends on every component."""
    weights = ", ".join(["1.0", "0.75", "-0.5", "0.375"][:width])
    return f"dot({expression}, vec{width}({weights}))" if width > 1 else expression


def library_cases(nearfield):
    """Each function's example, or else a call with arguments that vary."""
    sources = ["p.xyzx", "(0.5 * p.zxyy + 0.25)", "(0.3 + 0.1 * p.yzxz)", "(0.5 + 0.1 * p.zyxx)"]
    cases = []
    for function in json.loads(nearfield("shapes", "--all", "--json").stdout):
        result, name, inputs = re.fullmatch(r"(\w+) (\w+)\((.*)\)", function["signature"]).groups()
        types = re.findall(r"(?:^|, )(float|vec\d) \w", inputs)
        if function["kind"] == "alias":
            continue
        if example := function.get("example"):
            point = "p" if types[0] == "vec3" else "p.xy"
            is_colored = example.startswith("vec4")
            cases.append(total(re.sub(r"\bp\b", point, example), 4 if is_colored else 1))
        if "[]" not in inputs and (not example or function["kind"] != "shape"):
            arguments = [f"{sources[i]}.{'xyzw'[: WIDTHS[kind]]}" for i, kind in enumerate(types)]
            cases.append(total(f"{name}({', '.join(arguments)})", WIDTHS[result]))
    return cases


SAME_WIDTH = """
    -{a}; abs({a}); sign({a}); floor({a}); ceil({a}); trunc({a}); round({a}); roundEven({a});
    fract({a}); saturate({a}); sqrt(abs({a})); inversesqrt(abs({a}) + 0.5); exp(sin({a}));
    exp2(cos({a})); log(abs({a}) + 0.5); log2(abs({a}) + 0.5); sin({a}); cos({a}); tan(sin({a}));
    sinh(sin({a})); cosh(sin({a})); tanh({a}); atan({a}); atan({a}, {b}); normalize({a});
    {a} + {b}; {a} - {b}; {s} - {a}; {a} * {b}; {a} * {s}; {a} / (abs({b}) + 0.5); min({a}, {b});
    max({a}, {s}); max({s}, {a}); pow({a}, T(2.0)); pow({a}, T(3.0)); pow(sin({a}), T(4.0));
    pow(sin({a}), T(5.0)); pow(abs({a}), T(0.7)); pow(sin({a}), T(floor(4.0 * gain)));
    mod({a}, 0.7); mod({a}, -1.0 - abs({b})); fmod({a}, 0.7); step({a}, {b}); step({s}, {a});
    mix({a}, {b}, {s}); mix({a}, {b}, {c}); clamp({a}, -0.25, 0.5); clamp({a}, 0.5, -0.25);
    clamp({a}, -abs({b}), 0.5); smoothstep(-0.5, 0.75, {a}); smoothstep(0.75, -0.5, {a});
    smoothstep(-1.0 - abs({s}), T(1.0) + abs({b}), {a}); {s} < {t} ? {a} : {b};
    {s} >= 0.1 && {t} <= 0.3 ? {a} : {b}; !({s} > 0.2 || {t} != gain) ? {a} : {b};
    {a} * float({s} > {t}); T({s}); asin(0.7 * sin({a})); acos(0.7 * sin({a}))
"""
VECTORS_ONLY = """
    T(lessThan({a}, {b})); mix({a}, {b}, greaterThan({c}, T(0.1))); reflect({a}, {b});
    {a} * length({b}); {a} * distance({b}, {c}); {a} + dot({b}, {c});
    any(lessThan({a}, {b})) ? {a} : {c}; all(lessThanEqual({a}, {b})) ? {b} : {c}
"""


def forms(text):
    return [form.strip() for form in text.split(";")]


def expression(generator, width, depth, form=None):
    kind = "float" if width == 1 else f"vec{width}"
    if depth == 0:
        letters = "".join(generator.choices("xyz", k=width))
        numbers = ", ".join(f"{generator.uniform(-1, 1):.3f}" for _ in range(width))
        leaves = [f"p.{letters}", f"(p + shift).{letters}", f"(p.{letters} * {kind}({numbers}))"]
        return generator.choice(leaves if form else [*leaves, f"{kind}({numbers})"])
    if not form and generator.random() < 0.2:
        first = generator.randint(1, 3)
        parts = [expression(generator, part, depth - 1) for part in (first, 4 - first)]
        return f"vec4({', '.join(parts)}).{''.join(generator.choices('xyzw', k=width))}"
    chosen = form or generator.choice(forms(SAME_WIDTH) + forms(VECTORS_ONLY) * (width > 1))

    def operand(match):
        return expression(generator, 1 if match[1] in "st" else width, depth - 1, form)

    return f"({re.sub(r'{(.)}', operand, chosen.replace('T(', kind + '('))})"


def operation_cases():
    """Every operation, on a scalar and on a vector."""
    generator = random.Random(7)
    shapes = [(form, 1) for form in forms(SAME_WIDTH)]
    shapes += [(form, generator.randint(2, 4)) for form in forms(f"{SAME_WIDTH};{VECTORS_ONLY}")]
    cases = [total(expression(generator, width, 1, form), width) for form, width in shapes]
    return [*cases, total("cross(p, shift + p.zxy)", 3), "sin(p.x + iTime)"]


def random_cases(seed, count):
    generator = random.Random(seed)
    widths = [generator.randint(1, 4) for _ in range(count)]
    return [total(expression(generator, width, 3), width) for width in widths]


def formula_of(cases):
    lines = "".join(f"    if (which == {i}.0) d = {case};\n" for i, case in enumerate(cases))
    return (
        f"{PARAMETERS}float scene(vec3 at) {{\n"
        f"    float which = floor(at.x / {SPACING}.0 + 0.5), d = 0.0;\n"
        f"    vec3 p = at - vec3({SPACING}.0 * which, 0.0, 0.0);\n{lines}    return d;\n}}\n"
    )


class Batch:
    """Writes batch.glsl, and holds its points and what our evaluator gives there."""

    STEP = 2.0**-11  # Points lie on a lattice this fine, so that each case's shift is exact.

    def __init__(self, nearfield, cases, points_each):
        self.cases = cases
        (nearfield.folder / "batch.glsl").write_text(formula_of(cases))
        random_points = np.random.default_rng(5).uniform(-1.25, 1.25, (len(cases), points_each, 3))
        points = np.round(random_points / self.STEP) * self.STEP
        points[..., 0] += SPACING * np.arange(len(cases))[:, None]
        self.points = points.reshape(-1, 3).astype(np.float32)
        steps = np.concatenate([np.zeros((1, 3)), np.eye(3), -np.eye(3)]) * self.STEP
        np.save(nearfield.folder / "near.npy", (self.points + steps[:, None]).reshape(-1, 3))
        nearfield("sample", "batch.glsl", "--points", "near.npy", "-o", "values.npy")
        near = np.load(nearfield.folder / "values.npy").reshape(len(steps), -1)
        self.expected = near[0]
        self.scale = np.maximum(1, np.abs(self.expected))
        # A jump, or a slope of over 100, lies within a step of the others.
        self.is_smooth = np.abs(near - near[0]).max(axis=0) < 100 * self.STEP * self.scale

    def errors(self, values):
        """The worst of each case, relative to max(1, |value|), away from discontinuities."""
        errors = np.nan_to_num(np.abs(values - self.expected) / self.scale, nan=np.inf)
        return np.where(self.is_smooth, errors, 0).reshape(len(self.cases), -1).max(axis=1)
