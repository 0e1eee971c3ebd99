"""The library as material functions: the files, and the assets that the script makes of them."""

import json
import re
import runpy
import sys

import numpy as np
import pytest
from formula_support import POINTS, write
from unreal_mock import Editor
from unreal_oracle import count_operations, input_width, of_kind, parse
from unreal_support import assert_same, evaluate, nudged, reference


def run_script(nearfield, monkeypatch, editor):
    monkeypatch.setitem(sys.modules, "unreal", editor.module())
    runpy.run_path(nearfield.folder / "out" / "create_material_functions.py", run_name="__main__")
    return {path.removeprefix("/Game/Nearfield/"): asset for path, asset in editor.assets.items()}


def check_function(nearfield, name, nodes, random):
    """The first input follows the point. The others are near their defaults, or else anywhere."""
    inputs = sorted(
        of_kind(nodes, "FunctionInput"), key=lambda node: node.number("SortPriority", 0)
    )
    points = POINTS[:200] * np.float32(0.6)
    letters = "xyzx"[: input_width(inputs[0])]
    given = {inputs[0].text("InputName"): points[:, ["xyz".index(letter) for letter in letters]]}
    arguments = [f"p.{letters}"]
    for node in inputs[1:]:
        width = input_width(node)
        value = random.uniform(-1, 1, width)
        if "bUsePreviewValueAsDefault" in node.properties:
            value = node.tuple("PreviewValue", "XYZW")[:width] * (1 + 0.1 * value) + 0.01
        given[node.text("InputName")] = value = value.round(3)
        arguments.append(f"{f'vec{width}' if width > 1 else ''}({', '.join(map(str, value))})")
    (found,) = evaluate(nodes, points, **given).values()
    weights = [1, 0.6, -0.8, 0.3][: found.shape[1]]
    function = re.fullmatch(r"MF_(\w+?)(_(float|vec\d|\d))*", name)[1]
    call = f"{function}({', '.join(arguments)})"
    total = f"dot({call}, vec{len(weights)}{tuple(weights)})" if len(weights) > 1 else call
    source = write(nearfield, "f.glsl", f"float scene(vec3 p) {{ return {total}; }}")
    assert_same(found @ weights, reference(nearfield, nudged(points), source), call)


def test_every_function_becomes_an_asset_that_agrees(nearfield, monkeypatch):
    count = nearfield.report("shapes", "--export", "out")["functions"]
    listed = json.loads(nearfield("shapes", "--json", "--all").stdout)
    assets = run_script(nearfield, monkeypatch, Editor())
    # A polygon comes in six sizes.
    assert len(assets) == count == sum("alias" not in function for function in listed) + 5
    assert assets["MF_sd_circle"].fields["description"] == "A disc around the origin."
    random = np.random.default_rng(0)
    for name, asset in assets.items():
        assert asset.is_saved
        assert asset.fields["expose_to_library"]
        check_function(nearfield, name, asset.nodes, random)


def test_the_files_can_be_pasted(nearfield):
    nearfield("shapes", "sd_box", "--export", "out", "--unreal", 4)
    nearfield("shapes", "sd_box", "--export", "out", "--unreal", 4)
    files = {path.stem: parse(path.read_text()) for path in nearfield.folder.glob("out/*.t3d")}
    assert set(files) == {"MF_sd_box_vec2", "MF_sd_box_vec3", "MF_sd_box_frame"}
    assert count_operations(files["MF_sd_box_vec2"]) <= 12
    for name, nodes in files.items():
        assert {node.dialect for node in nodes.values()} == {"4"}
        check_function(nearfield, name, nodes, np.random.default_rng(0))


def test_the_script_keeps_assets_and_leaves_none_half_made(nearfield, monkeypatch):
    nearfield("shapes", "sd_circle_wave", "--export", "out")
    editor = Editor(refused_pin="B")
    with pytest.raises(RuntimeError, match="cannot connect the pin B"):
        run_script(nearfield, monkeypatch, editor)
    assert not editor.assets
    editor.refused_pin = None
    assert run_script(nearfield, monkeypatch, editor) == run_script(nearfield, monkeypatch, editor)


def test_a_failed_export_leaves_nothing(nearfield):
    assert "no function has 'zzz'" in nearfield.fails("shapes", "zzz", "--export", "out")
    assert "missing" in nearfield.fails("shapes", "--export", "missing/out")
    assert not list(nearfield.folder.iterdir())
