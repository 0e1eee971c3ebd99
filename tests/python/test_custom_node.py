"""The clipboard text of an Unreal Custom node as a formula."""

import numpy as np
import pytest
from formula_support import FLAT, POINTS, assert_close, refusal, sample_text

OUTPUT = ',PinFriendlyName=NSLOCTEXT("MaterialGraphNode", "Space", " "),Direction="EGPD_Output",'


def block(number, kind, *properties, inputs=(), outputs=1):
    """`inputs` pairs a pin's name with the number and output of the node that feeds it, or None."""
    expression = f"MaterialExpression{kind}"
    pins = [
        f'PinId={900 + i:032},PinName="{name}",'
        + (f"LinkedTo=(MaterialGraphNode_{to[0]} {to[0]:030}{to[1]:02},)," if to else "")
        for i, (name, to) in enumerate(inputs)
    ] + [f'PinId={number:030}{i:02},PinName="Output"{OUTPUT}' for i in range(outputs)]
    return "\n".join(
        [
            "Begin Object Class=/Script/UnrealEd.MaterialGraphNode"
            f' Name="MaterialGraphNode_{number}"',
            f'   Begin Object Class=/Script/Engine.{expression} Name="{expression}_0"',
            "   End Object",
            f'   Begin Object Name="{expression}_0"',
            *(f"      {line}" for line in properties),
            "   End Object",
            f"   MaterialExpression={expression}'\"{expression}_0\"'",
            *(f"   CustomProperties Pin ({pin})" for pin in pins),
            "End Object\n",
        ]
    )


def custom(code, *properties, **inputs):
    return block(0, "Custom", f'Code="{code}"', *properties, inputs=inputs.items())


RING = (
    block(1, "TextureCoordinate", "UTiling=2.000000")
    + custom(
        r"// The \"ring\", isn\'t it\r\nfloat d = length(Coord - Centre.xy) - r;\r\n"
        r"\treturn abs(d) - Thin * Bias.y + T;",
        "OutputType=CMOT_Float1",
        Coord=(1, 0),
        Centre=(2, 0),
        r=(3, 0),
        Thin=(2, 4),
        Bias=(4, 0),
        T=(5, 0),
    )
    + block(
        2,
        "VectorParameter",
        "DefaultValue=(R=0.500000,G=0.250000,B=0.000000,A=0.100000)",
        'ParameterName="Ring Centre"',
        outputs=5,
    )
    + block(3, "ScalarParameter", "DefaultValue=0.750000", 'ParameterName="Radius"')
    + block(4, "Constant2Vector", "G=2.000000")
    + block(5, "Time")
)


def ring(radius=0.75):
    return abs(np.linalg.norm(FLAT * [2, 1] - [0.5, 0.25], axis=1) - radius) - 0.2


@pytest.mark.parametrize(
    "saved", [RING, "\ufeff\r\n" + RING.replace("\n", "\r\n")], ids=["lf", "crlf"]
)
def test_inputs_take_what_is_wired_to_them(nearfield, saved):
    assert_close(sample_text(nearfield, saved, name="ring.t3d", points=FLAT), ring())


def test_an_input_or_its_parameter_can_be_set(nearfield):
    for name in "r", "Radius":
        options = "--set", f"{name}=0.3", "--time", 2
        values = sample_text(nearfield, RING, *options, name="ring.t3d", points=FLAT)
        assert_close(values, ring(0.3) + 2)


def test_arithmetic_on_the_way_in(nearfield):
    text = (
        custom("length(q)", q=(1, 0))
        + block(1, "AppendVector", inputs=[("A", (2, 0)), ("B", (4, 0))])
        + block(2, "Subtract", "ConstB=0.500000", inputs=[("A", (3, 0)), ("B", None)])
        + block(3, "TextureCoordinate")
        + block(4, "ComponentMask", "G=True", inputs=[("Input", (3, 0))])
    )
    expected = np.linalg.norm(np.c_[FLAT - 0.5, FLAT[:, 1]], axis=1)
    assert_close(sample_text(nearfield, text, name="node.t3d", points=FLAT), expected)


def test_a_lone_node_is_a_bare_body(nearfield):
    text = custom("length(p) - R", p=(7, 0), R=None)
    assert "R has no value" in refusal(nearfield, text, name="node.t3d")
    values = sample_text(nearfield, text, "--set", "R=1", name="node.t3d")
    assert_close(values, np.linalg.norm(POINTS, axis=1) - 1)


def test_defines_and_the_output_type_count(nearfield):
    defines = 'AdditionalDefines(0)=(DefineName="GAIN",DefineValue="3.0")'
    text = custom("return GAIN * W.zyx;", "OutputType=CMOT_Float1", defines, W=(1, 0))
    values = sample_text(nearfield, text + block(1, "WorldPosition"), name="node.t3d")
    assert_close(values, 3 * POINTS[:, 2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (block(1, "Time"), "has 0 Custom nodes"),
        (custom("1") + custom("2"), "has 2 Custom nodes"),
        (block(0, "Custom"), "has no code"),
        (custom("a", a=(1, 0)) + block(1, "Add", inputs=[("A", (1, 0))]), "nest"),
        (
            custom("a.x + b.x", a=(1, 0), b=(2, 0))
            + block(1, "TextureCoordinate")
            + block(2, "WorldPosition"),
            "both 2D and 3D",
        ),
        (block(0, "Custom", 'Code="return 1\\'), "no closing quote"),
        (custom("1", 'AdditionalOutputs(0)=(OutputName="b")'), "additional outputs"),
        (custom("UV.x + a", a=(1, 0)) + block(1, "Constant", "R=one"), "'one' in place of"),
        (custom(r"float a;\r\nreturn b +;"), "node.t3d (Code):2:"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_named(nearfield, text, message):
    said = refusal(nearfield, text, name="node.t3d")
    assert message in said
    assert "node.t3d" in said
