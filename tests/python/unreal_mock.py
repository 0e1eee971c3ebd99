"""A stand-in for the editor's `unreal` module, which accepts only the names that the engine has."""

from types import SimpleNamespace

from unreal_oracle import OPERATIONS, PERIODIC, Node, Pin

PROPERTIES = {
    "const_a": "ConstA",
    "const_b": "ConstB",
    "const_alpha": "ConstAlpha",
    "const_exponent": "ConstExponent",
    "const_x": "ConstX",
    "const_y": "ConstY",
    "const_min": "ConstMin",
    "const_max": "ConstMax",
    "const_value": "ConstValue",
    "min_default": "MinDefault",
    "max_default": "MaxDefault",
    "equals_threshold": "EqualsThreshold",
    "period": "Period",
    "constant": "Constant",
    "input_name": "InputName",
    "input_type": "InputType",
    "preview_value": "PreviewValue",
    "use_preview_value_as_default": "bUsePreviewValueAsDefault",
    "output_name": "OutputName",
    "description": "Description",
    "sort_priority": "SortPriority",
} | {letter: letter.upper() for letter in "rgba"}
PINS = (
    {kind: [p if isinstance(p, str) else p[0] for p in row[0]] for kind, row in OPERATIONS.items()}
    | {kind: ["Input"] for kind in [*PERIODIC, "ComponentMask"]}
    | {kind: [] for kind in ["Constant", "Constant2Vector", "Constant3Vector", "Constant4Vector"]}
    | {"FunctionInput": ["Preview"], "If": ["A", "B", "A > B", "A == B", "A < B"]}
)


class Struct:
    def __init__(self, **fields):
        self.fields = fields

    def set_editor_property(self, name, value):
        assert name in self.fields
        self.fields[name] = value


class Expression(Node):
    """Keeps what it is told as the oracle would have parsed it."""

    def get_name(self):
        return self.name

    def set_editor_property(self, name, value):
        if isinstance(value, Struct):
            value = ",".join(f"{key.upper()}={part:.12f}" for key, part in value.fields.items())
        elif isinstance(value, float):
            value = f"{value:.12f}"
        elif isinstance(value, str) and name != "input_type":
            value = f'"{value}"'
        self.properties[PROPERTIES[name]] = str(value)


class Editor:
    """`assets` holds what has been created, by its path."""

    def __init__(self, refused_pin=None):
        self.assets = {}
        self.refused_pin = refused_pin

    def create_asset(self, name, folder, kind, factory):
        assert (kind, factory) == ("function", "factory")
        assert not self.does_asset_exist(f"{folder}/{name}")
        asset = Struct(description="", expose_to_library=False, library_categories_text=[])
        asset.nodes, asset.is_updated, asset.is_saved = {}, False, False
        self.assets[f"{folder}/{name}"] = asset
        return asset

    def does_asset_exist(self, path):
        return path in self.assets

    def delete_loaded_asset(self, asset):
        self.assets = {path: kept for path, kept in self.assets.items() if kept is not asset}

    def save_loaded_asset(self, asset):
        asset.is_saved = asset.is_updated

    def update_material_function(self, asset):
        asset.is_updated = True

    def create_material_expression_in_function(self, asset, kind, x, y):
        node = Expression(str(len(asset.nodes)), kind, outer={"NodePosX": x, "NodePosY": y})
        node.inputs = [Pin("", name, []) for name in PINS[kind]]
        asset.nodes[node.name] = node
        return node

    def connect_material_expressions(self, source, output, target, pin):
        """A pin that is called Input answers only to the empty name, which means the first."""
        names = PINS[target.kind]
        if output or pin in ("Input", self.refused_pin) or (pin and pin not in names):
            return False
        target.sources[pin or names[0]] = source, 0
        return True

    def module(self):
        widths = "Scalar", "Vector2", "Vector3", "Vector4"
        return SimpleNamespace(
            MaterialEditingLibrary=self,
            EditorAssetLibrary=self,
            AssetToolsHelpers=SimpleNamespace(get_asset_tools=lambda: self),
            MaterialFunction="function",
            MaterialFunctionFactoryNew=lambda: "factory",
            FunctionInputType=SimpleNamespace(
                **{f"FUNCTION_INPUT_{name.upper()}": f"FunctionInput_{name}" for name in widths}
            ),
            LinearColor=lambda r, g, b, a: Struct(r=r, g=g, b=b, a=a),
            Vector4=lambda: Struct(x=0, y=0, z=0, w=0),
            Text=str,
            log=print,
            **{f"MaterialExpression{kind}": kind for kind in PINS},
        )
