"""Printing Unreal's nodes through the command, and comparing them with our evaluator."""

import numpy as np
from formula_support import POINTS, sample
from unreal_oracle import Evaluator, input_width, of_kind, parse


def nodes_of(nearfield, *arguments):
    return parse(nearfield("shader", *arguments, "--target", "unreal-nodes").stdout)


def evaluate(nodes, points, shape=None, /, **given):
    """A function's outputs by name, or a material's last nodes by their comments."""
    given = {"p": points, "TextureCoordinate": points, "WorldPosition": points} | given
    result = Evaluator(nodes, given, len(points), shape)
    return result.outputs or {
        node.text("Desc"): result.values[node.name]
        for node in nodes.values()
        if "Desc" in node.properties
    }


def reference(nearfield, points, *arguments):
    return sample(nearfield, *arguments, points=points)


def nudged(points):
    """The points, then the same a little to either side."""
    nudge = np.float32([1e-5, 1.3e-5, -0.8e-5][: points.shape[1]])
    return np.concatenate([points, points + nudge, points - nudge])


def assert_same(found, around, what):
    """`around` is our value at the nudged points. Where those differ, there is a jump."""
    expected, *beside = around.reshape(3, -1)
    scale = np.maximum(1, np.abs(expected))
    is_steady = (np.abs(beside - expected) < 0.01 * scale).all(axis=0)
    assert is_steady.mean() > 0.9, what
    error = (np.abs(found - expected) / scale)[is_steady]
    assert error.max() <= 1e-4, f"{what}: off by {error.max()}"


def assert_agrees(nearfield, nodes, *source, **given):
    inputs = {node.text("InputName"): node for node in of_kind(nodes, "FunctionInput")}
    points = POINTS[:, : input_width(inputs["p"])] * np.float32(0.6)
    found = evaluate(nodes, points, **given)["Distance"][:, 0]
    assert_same(found, reference(nearfield, nudged(points), *source), source)
