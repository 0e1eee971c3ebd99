"""Reads Unreal's clipboard text, and evaluates it by the engine's rules.

It is as strict as the engine, or stricter: a wire must be listed at both ends, and an unknown
property, a number with an exponent or a mismatch of widths is an error.
"""

import re
from dataclasses import dataclass, field

import numpy as np

F = np.float32
STRING = r'"(?:[^"\\]|\\.)*"'
PIN_FIELD = re.compile(rf"([\w.]+)=((?:{STRING}|\((?:{STRING}|[^()\"])*\)|[^,()\"])*),")
PIN_KEYS = re.compile(
    r"PinId|PinName|PinFriendlyName|Direction|PinType\.\w+|DefaultValue|LinkedTo|PersistentGuid"
    r"|b(Hidden|NotConnectable|DefaultValueIs(ReadOnly|Ignored)|AdvancedView|OrphanedPin)"
)
REFERENCES = {
    "4": r"""MaterialExpression(\w+)'"([\w.]+)"'""",
    "5-early": r"""/Script/\w+\.MaterialExpression(\w+)'"([\w.]+)"'""",
    "5": r'''"/Script/\w+\.MaterialExpression(\w+)'([\w.]+)'"''',
}


@dataclass
class Pin:
    identity: str
    name: str
    links: list


@dataclass
class Node:
    name: str
    kind: str = ""
    expression: str = ""
    dialect: str = ""
    properties: dict = field(default_factory=dict)
    outer: dict = field(default_factory=dict)
    inputs: list = field(default_factory=list)
    outputs: list = field(default_factory=list)
    sources: dict = field(default_factory=dict)  # A pin's name: (node, output index).

    def text(self, key):
        return unquote(self.properties[key])

    def number(self, key, default):
        return number(self.properties[key]) if key in self.properties else F(default)

    def tuple(self, key, letters):
        given = dict(re.findall(r"(\w)=([^,)]+)", self.properties.get(key, "")))
        return np.array([number(given.get(letter, "0")) for letter in letters], F)


def number(text):
    assert re.fullmatch(r"-?\d+(\.\d+)?", text), f"Unreal would misread the number {text}"
    return F(text)


def unquote(text):
    assert re.fullmatch(STRING, text), f"not one string: {text}"
    escapes = {"n": "\n", "r": "\r", "t": "\t"}
    return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), text[1:-1])


def read_pin(node, line):
    body = line.removeprefix("CustomProperties Pin (").removesuffix(")")
    fields = PIN_FIELD.findall(body)
    assert "".join(f"{key}={value}," for key, value in fields) == body, line
    assert all(PIN_KEYS.fullmatch(key) for key, _ in fields), line
    fields = dict(fields)
    assert re.fullmatch("[0-9A-F]{32}", fields["PinId"])
    linked = fields.get("LinkedTo", "()")
    assert re.fullmatch(r"\((\w+ [0-9A-F]{32},)*\)", linked)
    pin = Pin(fields["PinId"], unquote(fields["PinName"]), re.findall(r"(\w+) (\w+),", linked))
    if fields.get("Direction") == '"EGPD_Output"':
        node.outputs.append(pin)
    else:
        assert not node.outputs, "inputs come first"
        node.inputs.append(pin)


def read_node(lines, header):
    begin = r'Begin Object (?:Class=/Script/\w+\.(\w+) )?Name="(\w+)"( ExportPath=\S+)?'
    outer_class, name, _ = re.fullmatch(begin, header).groups()
    assert outer_class in ("MaterialGraphNode", "MaterialGraphNode_Custom")
    inner_class, expression, _ = re.fullmatch(begin, next(lines)).groups()
    node = Node(name, inner_class.removeprefix("MaterialExpression"), expression)
    assert next(lines) == "End Object"
    assert re.fullmatch(begin, next(lines)).groups()[:2] == (None, expression)
    for table in node.properties, node.outer:
        while (line := next(lines)) != "End Object":
            if table is node.outer and line.startswith("CustomProperties Pin ("):
                read_pin(node, line)
                continue
            key, value = re.fullmatch(r"(\w+(?:\(\d+\))?)=(.*)", line).groups()
            assert key not in table
            table[key] = value
    for dialect, pattern in REFERENCES.items():
        if found := re.fullmatch(pattern, node.outer["MaterialExpression"]):
            assert found.groups() == (node.kind, expression)
            node.dialect = dialect
    assert node.dialect
    return node


def parse(text, excerpt=False):
    """The nodes by name. In an excerpt, wires may lead to nodes that are not there."""
    lines = (line.strip() for line in re.split("[\r\n]+", text) if line.strip())
    listed = [read_node(lines, header) for header in lines]
    nodes = {node.name: node for node in listed}
    pins = {(n.name, pin.identity): pin for n in listed for pin in n.inputs + n.outputs}
    assert len(nodes) == len(listed)
    assert len(pins) == sum(len(node.inputs + node.outputs) for node in listed)
    ends = {(own, other) for own, pin in pins.items() for other in pin.links}
    for own, other in ends:
        assert (other, own) in ends or (excerpt and other[0] not in nodes), "a wire has one end"
    for node in listed:
        for pin in node.inputs:
            assert len(pin.links) <= 1
            for name, identity in pin.links:
                if name in nodes:
                    index = [output.identity for output in nodes[name].outputs].index(identity)
                    node.sources[pin.name] = nodes[name], index
    return nodes


def arithmetic(*values):
    """Widths must be equal, but for single numbers."""
    assert len({value.shape[1] for value in values} - {1}) <= 1, "widths differ"
    return values


def coerced(first, *others):
    """The result has the first's width, to which only a single number can be widened."""
    assert all(other.shape[1] in (1, first.shape[1]) for other in others), "cannot coerce"
    return first, *others


def equally_wide(a, b):
    assert a.shape[1] == b.shape[1], "widths differ"
    return a, b


def total(value):
    return value.sum(axis=1, keepdims=True)


def power(base, exponent):
    assert exponent.shape[1] == 1
    return np.where(base <= 2.980233e-8, F(0), base**exponent)


def append(a, b):
    assert a.shape[1] + b.shape[1] <= 4
    return np.concatenate([a, b], axis=1)


def lerp(a, b, alpha):
    coerced(np.add(*arithmetic(a, b)), alpha)
    return a + alpha * (b - a)


def smoothstep(low, high, value):
    coerced(value, low, high)
    t = np.clip((value - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def clamp(value, low, high):
    coerced(value, low, high)
    return np.fmin(np.fmax(value, low), high)


# Each pin: its name, and if it may be left open, the property that then counts and its default.
ONE = ["Input"]
BOTH = ["A", "B"]
ZERO_ONE = [("A", "ConstA", 0), ("B", "ConstB", 1)]
OPERATIONS = {
    "Add": (ZERO_ONE, lambda *v: np.add(*arithmetic(*v))),
    "Multiply": (ZERO_ONE, lambda *v: np.multiply(*arithmetic(*v))),
    "Subtract": ([("A", "ConstA", 1), ZERO_ONE[1]], lambda *v: np.subtract(*arithmetic(*v))),
    "Divide": ([("A", "ConstA", 1), ("B", "ConstB", 2)], lambda *v: np.divide(*arithmetic(*v))),
    "Min": (ZERO_ONE, lambda *v: np.fmin(*coerced(*v))),
    "Max": (ZERO_ONE, lambda *v: np.fmax(*coerced(*v))),
    "Fmod": (BOTH, lambda *v: np.fmod(*coerced(*v))),
    "Power": (["Base", ("Exp", "ConstExponent", 2)], power),
    "DotProduct": (BOTH, lambda *v: total(np.multiply(*equally_wide(*v)))),
    "CrossProduct": (BOTH, lambda *v: np.cross(*equally_wide(*v))),
    "Distance": (BOTH, lambda *v: np.sqrt(total(np.subtract(*arithmetic(*v)) ** 2))),
    "AppendVector": (BOTH, append),
    "Arctangent2": (["Y", "X"], lambda *v: np.arctan2(*equally_wide(*v))),
    "Step": (
        [("Y", "ConstY", 0), ("X", "ConstX", 1)],
        lambda *v: np.less_equal(*arithmetic(*v)).astype(F),
    ),
    "SmoothStep": (
        [("Min", "ConstMin", 0), ("Max", "ConstMax", 1), ("Value", "ConstValue", 0)],
        smoothstep,
    ),
    "Clamp": (["Input", ("Min", "MinDefault", 0), ("Max", "MaxDefault", 1)], clamp),
    "LinearInterpolate": ([*ZERO_ONE, ("Alpha", "ConstAlpha", 0.5)], lerp),
    "Abs": (ONE, np.abs),
    "Sign": (ONE, np.sign),
    "Floor": (ONE, np.floor),
    "Ceil": (ONE, np.ceil),
    "Truncate": (ONE, np.trunc),
    "Round": (ONE, np.rint),
    "Frac": (ONE, lambda x: x - np.floor(x)),
    "Saturate": (ONE, lambda x: np.fmin(np.fmax(x, 0), 1)),
    "OneMinus": (ONE, lambda x: 1 - x),
    "SquareRoot": (ONE, np.sqrt),
    "Logarithm2": (["X"], np.log2),
    "Arcsine": (ONE, np.arcsin),
    "Arccosine": (ONE, np.arccos),
    "Arctangent": (ONE, np.arctan),
    "Normalize": (["VectorInput"], lambda x: x / np.sqrt(total(x * x))),
    "FunctionOutput": (ONE, lambda x: x),
}
PERIODIC = {"Sine": np.sin, "Cosine": np.cos, "Tangent": np.tan}
CHANNELS = [slice(0, 3), slice(0, 1), slice(1, 2), slice(2, 3), slice(3, 4), slice(0, 4)]
INPUT_WIDTHS = {"Scalar": 1, "Vector2": 2, "Vector3": 3, "Vector4": 4}
NOT_OPERATIONS = re.compile(r"Constant.*|Function(In|Out)put|\w+Parameter|TextureCoordinate|Time")


def count_operations(nodes):
    return sum(not NOT_OPERATIONS.fullmatch(node.kind) for node in nodes.values())


def of_kind(nodes, kind):
    return [node for node in nodes.values() if node.kind == kind]


def input_width(node):
    kind = node.properties.get("InputType", "FunctionInput_Vector3")
    return INPUT_WIDTHS[kind.removeprefix("FunctionInput_")]


class Evaluator:
    """Values are arrays of `count` rows. `given` holds those of function inputs and parameters by
    name, and of TextureCoordinate, WorldPosition and Time by kind. A texture is a function from
    coordinates to RGBA. For DDX and DDY, the rows are the pixels of a picture of `shape`."""

    def __init__(self, nodes, given, count, shape=None):
        self.given, self.count, self.shape = given, count, shape
        self.values = {}
        # Wires run from left to right, and a long chain is too deep to recurse along.
        with np.errstate(all="ignore"):
            for node in sorted(nodes.values(), key=lambda node: int(node.outer["NodePosX"])):
                self.values[node.name] = self.compute(node)
                assert self.values[node.name].dtype == F, node.kind
        self.outputs = {
            node.text("OutputName"): self.values[node.name]
            for node in of_kind(nodes, "FunctionOutput")
        }

    def rows(self, value):
        value = np.asarray(value, F)
        return value if value.ndim == 2 else np.tile(value, (self.count, 1))

    def constant(self, value):
        """The engine prints constants into its shader with eight decimals."""
        return self.rows([float(f"{part:.8f}") for part in np.atleast_1d(value)])

    def pin(self, node, name, constant=None, default=None):
        assert name in [pin.name for pin in node.inputs], f"{node.kind} lacks the pin {name}"
        if name not in node.sources:
            assert constant, f"{node.kind} needs a wire on {name}"
            return self.constant(node.number(constant, default))
        source, output = node.sources[name]
        value = self.values[source.name]
        if source.kind == "VectorParameter" or source.kind.startswith("TextureSample"):
            return value[:, CHANNELS[output]]
        assert output == 0
        return value

    def compute(self, node):
        if node.kind in OPERATIONS:
            pins, function = OPERATIONS[node.kind]
            pins = [(pin,) if isinstance(pin, str) else pin for pin in pins]
            assert [pin.name for pin in node.inputs] == [pin[0] for pin in pins]
            assert node.dialect != "4" or "Step" not in node.kind, "not in every UE4"
            return function(*(self.pin(node, *pin) for pin in pins))
        if node.kind in PERIODIC:
            scale = self.constant(F(2 * np.pi) / node.number("Period", 1))
            return PERIODIC[node.kind](self.pin(node, "Input") * scale)
        if node.kind in ("TextureCoordinate", "WorldPosition", "Time"):
            return self.rows(self.given[node.kind])
        return getattr(self, re.sub(r"(?<=[a-z])(?=[A-Z])", "_", node.kind).lower() + "_node")(node)

    def constant_node(self, node):
        return self.constant(node.number("R", 0))

    def constant2vector_node(self, node):
        return self.constant([node.number("R", 0), node.number("G", 0)])

    def constant3vector_node(self, node):
        return self.constant(node.tuple("Constant", "RGB"))

    def constant4vector_node(self, node):
        return self.constant(node.tuple("Constant", "RGBA"))

    def scalar_parameter_node(self, node):
        return self.rows(self.given.get(node.text("ParameterName"), node.number("DefaultValue", 0)))

    def vector_parameter_node(self, node):
        default = node.tuple("DefaultValue", "RGBA")
        return self.rows(self.given.get(node.text("ParameterName"), default))

    def function_input_node(self, node):
        name, width = node.text("InputName"), input_width(node)
        assert name in self.given or node.properties.get("bUsePreviewValueAsDefault") == "True"
        value = self.rows(self.given.get(name, node.tuple("PreviewValue", "XYZW")[:width]))
        assert value.shape[1] == width
        return value

    def component_mask_node(self, node):
        picked = [i for i, letter in enumerate("RGBA") if node.properties.get(letter) == "True"]
        assert picked
        return self.pin(node, "Input")[:, picked]

    def if_node(self, node):
        a, b = self.pin(node, "A"), self.pin(node, "B", "ConstB", 0)
        assert a.shape[1] == b.shape[1] == 1, "If compares single numbers"
        result = np.where(a >= b, *arithmetic(self.pin(node, "A > B"), self.pin(node, "A < B")))
        if "A == B" not in node.sources:
            return result
        differ = np.abs(a - b) > node.number("EqualsThreshold", 0.00001)
        return np.where(differ, *arithmetic(result, self.pin(node, "A == B")))

    def sample(self, node, width):
        place = self.pin(node, "UVs")
        assert place.shape[1] == width
        return self.given[node.text("ParameterName")](place).astype(F)

    def texture_sample_parameter2d_node(self, node):
        return self.sample(node, 2)

    def texture_sample_parameter_volume_node(self, node):
        return self.sample(node, 3)

    def derivative(self, node, axis):
        """Each pair of pixels shares its difference."""
        value = self.pin(node, "Value").reshape(*self.shape, -1).swapaxes(0, axis)
        change = np.repeat(value[1::2] - value[0::2], 2, axis=0)
        return change.swapaxes(0, axis).reshape(self.count, -1)

    def ddx_node(self, node):
        return self.derivative(node, 1)

    def ddy_node(self, node):
        return self.derivative(node, 0)
