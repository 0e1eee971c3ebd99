"""Makes a material function of each MF_*.t3d file in this script's folder.

In the Unreal editor, enable the Python Editor Script Plugin (and in UE4, Editor Scripting
Utilities), then choose Execute Python Script and this file. The assets go into FOLDER. One that is
there already is left as it is: delete it to have it made again.
"""

from __future__ import annotations

import os
import re
from typing import Any

import unreal  # type: ignore[import-not-found]

FOLDER = "/Game/Nearfield"
CATEGORY = "Nearfield"

EDITOR = unreal.MaterialEditingLibrary
ASSETS = unreal.EditorAssetLibrary

# Wires, places and identities, which are not set as properties.
SKIPPED = re.compile(r"(MaterialExpressionEditor.|Id|ExpressionGUID|bCollapsed|bComment\w+)$")
# If's pins have gone by both names.
OTHER_NAMES = {"A > B": "AGreaterThanB", "A == B": "AEqualsB", "A < B": "ALessThanB"}


class Node:
    def __init__(self, text: str) -> None:
        self.name = re.findall(r'Name="(\w+)"', text)[0]
        self.kind = re.findall(r"Class=/Script/Engine\.(\w+)", text)[0]
        self.place = [int(value) for value in re.findall(r"^   NodePos[XY]=(.*)", text, re.M)]
        self.properties = dict(re.findall(r"^      (\w+)=(?!\(Expression)(.*)", text, re.M))
        self.inputs: list[
            tuple[str, str, str]
        ] = []  # A pin's name, and the node and pin that feed it.
        self.outputs: dict[str, str] = {}  # A pin's name for each identity.
        for pin in re.findall(r"CustomProperties Pin (.*)", text):
            identity, name = re.findall(r'\(PinId=(\w+),PinName="([^"]*)"', pin)[0]
            link = re.search(r"LinkedTo=\((\w+) (\w+),", pin)
            if "EGPD_Output" in pin:
                self.outputs[identity] = name if self.outputs else ""
            elif link:
                self.inputs.append((name, link.group(1), link.group(2)))


def python_name(key: str) -> str:
    """bUsePreviewValueAsDefault is use_preview_value_as_default."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", re.sub(r"^b(?=[A-Z])", "", key)).lower()


def python_value(key: str, text: str) -> Any:
    if text.startswith('"'):
        return re.sub(r"\\(.)", r"\1", text[1:-1])
    if text in ("True", "False"):
        return text == "True"
    if key == "InputType":
        return getattr(unreal.FunctionInputType, python_name(text).upper())
    if key == "SamplerSource":
        return getattr(unreal.SamplerSourceMode, python_name(text).upper())
    if not text.startswith("("):
        return float(text) if "." in text else int(text)
    parts = {name.lower(): float(value) for name, value in re.findall(r"(\w)=([^,)]+)", text)}
    if "r" in parts:
        return unreal.LinearColor(**parts)
    # In UE5 this is a Vector4f, which takes no arguments.
    vector = getattr(unreal, "Vector4f", unreal.Vector4)()
    for name, value in parts.items():
        vector.set_editor_property(name, value)
    return vector


def connect(source: Any, output: str, target: Any, pin: str) -> None:
    names = ["" if pin == "Input" else pin] + ([OTHER_NAMES[pin]] if pin in OTHER_NAMES else [])
    if not any(EDITOR.connect_material_expressions(source, output, target, name) for name in names):
        raise RuntimeError("cannot connect the pin " + pin + " of " + target.get_name())


def fill(function: Any, nodes: dict[str, Node]) -> None:
    made = {}
    for node in nodes.values():
        kind = getattr(unreal, node.kind)
        expression = EDITOR.create_material_expression_in_function(function, kind, *node.place)
        made[node.name] = expression
        for key, text in node.properties.items():
            if not SKIPPED.match(key):
                expression.set_editor_property(python_name(key), python_value(key, text))
    for node in nodes.values():
        for pin, source, identity in node.inputs:
            connect(made[source], nodes[source].outputs[identity], made[node.name], pin)
        if node.kind.endswith("FunctionOutput") and node.properties["SortPriority"] == "0":
            description = python_value("Description", node.properties["Description"])
            function.set_editor_property("description", description)
    function.set_editor_property("expose_to_library", True)
    function.set_editor_property("library_categories_text", [unreal.Text(CATEGORY)])
    EDITOR.update_material_function(function)


def create(name: str, path: str) -> None:
    with open(path, encoding="utf-8-sig") as file:
        blocks = re.findall(r"^Begin Object.*?^End Object", file.read(), re.M | re.S)
    nodes = {node.name: node for node in map(Node, blocks)}
    function = unreal.AssetToolsHelpers.get_asset_tools().create_asset(
        name, FOLDER, unreal.MaterialFunction, unreal.MaterialFunctionFactoryNew()
    )
    try:
        fill(function, nodes)
    except Exception:
        # Left half made, it would be taken for whole the next time.
        ASSETS.delete_loaded_asset(function)
        raise
    ASSETS.save_loaded_asset(function)


def main() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    names = [name[:-4] for name in sorted(os.listdir(folder)) if re.match(r"MF_\w+\.t3d$", name)]
    missing = [name for name in names if not ASSETS.does_asset_exist(FOLDER + "/" + name)]
    for name in missing:
        create(name, os.path.join(folder, name + ".t3d"))
    unreal.log("Nearfield: made " + str(len(missing)) + " material functions in " + FOLDER)


main()
