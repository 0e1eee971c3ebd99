"""Fields as source code and materials."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, Unpack

import _nearfield as api

from nearfield import _convert
from nearfield._call import Call
from nearfield._convert import record
from nearfield._errors import ArgumentError
from nearfield._native import ffi, lib
from nearfield._render import painted
from nearfield._sharing import Handle, guards_of, holding, reads

if TYPE_CHECKING:
    from nearfield._field import Field
    from nearfield._grid import Grid

Layer = Literal["outline", "glow", "shadow"]
_LAYERS = {
    "outline": lib.NF_LAYER_OUTLINE,
    "glow": lib.NF_LAYER_GLOW,
    "shadow": lib.NF_LAYER_SHADOW,
}


class Shader(Handle):
    """Code, from Field.shader. `info` lists the parameters and textures that it uses."""

    _field: Field

    @property
    def text(self) -> str:
        return _convert.string(self._c.text)

    @property
    def info(self) -> api.Shader:
        info: api.Shader = record(self._c)
        return info

    @property
    @reads
    def textures(self) -> dict[str, Grid]:
        """The grids that the code reads, by their names in it."""
        textures = (self._c.textures[index] for index in range(self._c.texture_count))
        grids = {
            _convert.string(texture.identifier): self._field._part_of(
                self, lib.nf_grid_field(texture.grid)
            )
            for texture in textures
        }
        # One may be the field's own grid, so callers get copies.
        return {name: type(grid)(grid.texels, grid.info) for name, grid in grids.items()}

    @reads
    def save(self, path: api.Text, **host: Unpack[api.Host]) -> None:
        """Writes the text, and its textures beside it."""
        call = Call(host)
        call(lib.nf_save_shader, self._c, self._field._output(path), call.host)

    def __str__(self) -> str:
        return self.text


def shader(
    field: Field,
    target: str = "glsl",
    /,
    *,
    effects: Iterable[Layer] | None = None,
    morph: Field | None = None,
    **options: Unpack[api.ShaderOptions],
) -> Shader:
    """Prints the field for one of `shader_targets()`. Whatever is no formula becomes a texture.

    `effects` are the layers to build into a 2D material, and `morph` a field that it can blend in.
    """
    call = Call({"target": target, **painted(options)})
    chosen = call.options(lib.nf_shader_defaults())
    if effects is not None:
        effects = set(effects)
        if not effects <= _LAYERS.keys():
            raise ArgumentError(f"effects must be among {', '.join(_LAYERS)}")
        chosen.material.layers = sum(_LAYERS[effect] for effect in effects)
    fields = [field] if morph is None else [field, morph]
    if morph is not None:
        chosen.material.morph = morph._c
    printed = holding(
        guards_of(fields),
        (),
        call,
        lib.nf_shader_print,
        field._c,
        chosen,
        free=lib.nf_shader_free,
        borrows=[each._c for each in fields],
    )
    result = Shader()._own(printed, *fields)
    result._field = field
    return result


def shader_targets() -> list[api.ShaderTarget]:
    return [
        record(target)
        for target in itertools.takewhile(bool, map(lib.nf_shader_target_at, itertools.count()))
    ]


def save_unreal_library(folder: api.Text, word: str = "", version: api.UnrealVersion = "5") -> int:
    """Writes the library's functions whose names hold `word` for Unreal, and returns how many."""
    call, count = Call(), ffi.new("int *")
    number = _convert.choose("nf_unreal_version", version, "version")
    call(
        lib.nf_save_unreal_library,
        _convert.path(folder),
        _convert.text(word),
        number,
        count,
        call.host,
    )
    return int(count[0])
