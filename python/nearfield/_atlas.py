"""Glyph atlases, and the sets of characters that go into them."""

import functools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import _nearfield as api
import numpy as np

from nearfield import _arrays, _convert
from nearfield._arrays import Bytes
from nearfield._call import Call
from nearfield._field import Field
from nearfield._native import ffi, lib
from nearfield._sharing import Handle, guards_of, holding
from nearfield._text import Font


class Charset(Handle):
    """A set of code points, or of glyph numbers: all that the arguments name.

    `unicodes` is like "20-7E,U+4E00..U+9FFF", and `items` is in msdf-atlas-gen's charset syntax.
    `files` are charset files, and `text_files` a game's texts.
    """

    def __init__(
        self,
        text: str = "",
        *,
        codes: Iterable[int] = (),
        unicodes: str = "",
        items: str = "",
        files: Iterable[api.Text] = (),
        text_files: Iterable[api.Text] = (),
    ) -> None:
        call, encoded = Call({"device": "cpu"}), text.encode()
        members = call(lib.nf_charset_create, call.host, free=lib.nf_charset_free)
        call(lib.nf_charset_add_text, members, encoded, len(encoded))
        for code in codes:
            call(lib.nf_charset_add_range, members, code, code)
        if unicodes:
            call(lib.nf_charset_add_unicodes, members, _convert.text(unicodes))
        if items:
            call(lib.nf_charset_add_items, members, _convert.text(items))
        for add, paths in (
            (lib.nf_charset_add_file, files),
            (lib.nf_charset_add_text_file, text_files),
        ):
            for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
                call(add, members, _convert.path(path))
        self._own(members)

    def __len__(self) -> int:
        return int(lib.nf_charset_count(self._c))

    def __iter__(self) -> Iterator[int]:
        code = -1
        while (code := lib.nf_charset_next(self._c, code + 1)) >= 0:
            yield code


@dataclass(frozen=True)
class Icon:
    """A 2D field, or an SVG or image file, as a glyph. 0: the next free code from U+E000 on."""

    source: Field | api.Text
    name: str | None = None
    code_point: int = 0


Source = Font | Icon | Field | api.Text


@dataclass(frozen=True)
class Variant:
    """One table of characters, each from the first source that has it. By default, ASCII."""

    sources: Sequence[Source]
    chars: str | Charset | None = None
    axes: Mapping[str, float] | None = None
    face: int = 0
    by_glyph: bool = False
    name: str | None = None
    scale: float = 1


class _Plan:
    """Variants as C has them, and what they refer to."""

    def __init__(self, call: Call, variants: Sequence[Variant]) -> None:
        self.call = call
        self.handles: list[Handle] = []
        self.files: list[Any] = []
        self.variants = [self.variant(variant) for variant in variants]

    def variant(self, variant: Variant) -> Any:
        members = {
            key: value for key, value in vars(variant).items() if key not in ("sources", "chars")
        }
        struct = self.call.new("nf_atlas_variant", members)
        sources = [self.source(source) for source in variant.sources]
        struct.sources = self.call.keep(ffi.new("nf_atlas_source[]", sources))
        struct.source_count = len(sources)
        if variant.chars is not None:
            chars = variant.chars if isinstance(variant.chars, Charset) else Charset(variant.chars)
            struct.characters = self.call.keep(chars._c)
        return struct[0]

    def source(self, given: Source) -> Any:
        source = given.source if isinstance(given, Icon) else given
        members = (
            {"name": given.name, "code_point": given.code_point} if isinstance(given, Icon) else {}
        )
        if not isinstance(source, Font | Field):
            self.files += {os.path.abspath(source), os.path.abspath(source).partition("?")[0]}
            return self.call.new("nf_atlas_source", {**members, "path": source})[0]
        struct = self.call.new("nf_atlas_source", members)
        setattr(struct, "font" if isinstance(source, Font) else "icon", source._c)
        self.handles.append(source)
        self.files += source._files
        return struct[0]


class Atlas(Handle):
    """The glyphs of fonts, and icons, packed onto pages. Give sources, or Variants of them."""

    def __init__(
        self,
        *sources: Source | Variant,
        chars: str | Charset | None = None,
        axes: Mapping[str, float] | None = None,
        face: int = 0,
        **options: Unpack[api.AtlasOptions],
    ) -> None:
        call = Call({**options, "device": "cpu"})
        plain = [source for source in sources if not isinstance(source, Variant)]
        variants = [source for source in sources if isinstance(source, Variant)]
        if not plain and (chars is not None or axes or face):
            raise TypeError("chars, axes and face are for plain sources; a Variant has its own")
        plan = _Plan(call, [Variant(plain, chars, axes, face), *variants] if plain else variants)
        layout = _convert.choose("nf_atlas_format", options.get("format") or "plain", "format")
        arguments = plan.variants, len(plan.variants), call.options(lib.nf_atlas_defaults(layout))
        borrowed = [handle._c for handle in plan.handles]
        pointer = holding(
            guards_of(plan.handles),
            (),
            call,
            lib.nf_atlas_create,
            *arguments,
            free=lib.nf_atlas_free,
            borrows=borrowed,
        )
        self._own(pointer, *plan.handles)
        self._files = plan.files

    @functools.cached_property
    def info(self) -> api.AtlasInfo:
        """Its pages, and each variant's glyphs, kerning and missing characters."""
        info: api.AtlasInfo = _convert.record(lib.nf_atlas_describe(self._c))
        return info

    def page(self, number: int = 0, **host: Unpack[api.Host]) -> Bytes:
        """A page's texels: (height, width, channels), the top row first."""
        call, page = Call(host), lib.nf_atlas_describe(self._c).page
        texels = np.empty((page.height, page.width, page.channels), np.uint8)
        holding(
            self._guards,
            (),
            call,
            lib.nf_atlas_page,
            self._c,
            number,
            _arrays.pointer(texels, "uint8_t"),
            call.host,
        )
        return texels

    def save(
        self,
        image: api.Text | None,
        *,
        json: api.Text | None = None,
        csv: api.Text | None = None,
        y_down: bool = False,
        **host: Unpack[api.Host],
    ) -> list[str]:
        """Writes the pages and the layout, by default beside them. Returns the files' paths."""
        call = Call(host)
        members = {"image": image, "json": json, "csv": csv, "y_down": y_down, "kept": self._files}
        files = call.new(
            "nf_atlas_files", {**members, "json_beside": image is not None and json is None}
        )
        written: list[bytes] = []
        holding(
            self._guards,
            (),
            call,
            lib.nf_atlas_save,
            self._c,
            files,
            call.on_file(written),
            call.host,
        )
        return [os.fsdecode(path) for path in written]
