"""Fonts, shaping, the glyph cache, and strings as fields."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Unpack

import _nearfield as api
import numpy as np

from nearfield import _arrays, _convert
from nearfield._arrays import Array, Bytes
from nearfield._call import Call
from nearfield._convert import record
from nearfield._errors import ArgumentError
from nearfield._field import Field
from nearfield._native import ffi, lib
from nearfield._recipe import Remakable
from nearfield._sharing import Handle, reads, writes

_PLACED, _QUAD = _arrays.dtype_of("nf_placed_glyph"), _arrays.dtype_of("nf_glyph_quad")


class Font(Remakable):
    """A TrueType, OpenType or WOFF font, from its path or its bytes. Lengths are in ems.

    Wherever a glyph is asked for, give its number or a character.
    """

    def __init__(self, source: api.Text | bytes, **options: Unpack[api.FontOptions]) -> None:
        call = Call(options)
        chosen = call.options("nf_font_options")
        if isinstance(source, bytes):
            arguments = ffi.from_buffer(source), len(source), chosen
            self._own(
                call(lib.nf_font_open_memory, *arguments, free=lib.nf_font_free, borrows=source)
            )
            self._remember(Font, source, keywords=options)
        else:
            self._own(call(lib.nf_font_open, _convert.path(source), chosen, free=lib.nf_font_free))
            self._remember(Font, os.path.abspath(source), keywords=options)
            self._note_files([_convert.path(source)])

    @property
    def info(self) -> api.FontInfo:
        info: api.FontInfo = record(lib.nf_font_describe(self._c))
        return info

    def glyph(self, glyph: str | int) -> int:
        """Its number, which is 0 for a character that the font lacks."""
        if isinstance(glyph, str):
            return int(lib.nf_font_glyph(self._c, ord(glyph)))
        if not 0 <= glyph < lib.nf_font_describe(self._c).glyph_count:
            raise ArgumentError(f"the font has no glyph {glyph}")
        return glyph

    def advance(self, glyph: str | int) -> float:
        return float(lib.nf_font_advance(self._c, self.glyph(glyph)))

    def field(self, glyph: str | int) -> Field:
        call = Call()
        field: Field = Field._adopt(
            call(lib.nf_font_field, self._c, self.glyph(glyph), call.host, free=lib.nf_field_free)
        )
        field._remember(Font.field, self, glyph)
        return field


def _open_all(fonts: Iterable[Font | api.Text]) -> tuple[Font, ...]:
    return tuple(font if isinstance(font, Font) else Font(font) for font in fonts)


@dataclass(frozen=True, eq=False)
class ShapedText:
    """Each of `glyphs` has a `font` (an index into `fonts`), `glyph`, `offset`, `x` and `y`."""

    fonts: tuple[Font, ...]
    glyphs: Array
    missing: int
    lines: int
    width: float
    line_height: float

    def _placed(self) -> Array:
        """The glyphs as C has them, with pointers to their fonts."""
        placed = np.array(self.glyphs, _PLACED).ravel()
        placed["font"] = _addresses(self.fonts)[placed["font"]]
        return placed

    def field(self) -> Field:
        """The text as one 2D field, whose unit is the em."""
        call, placed = Call(), self._placed()
        glyphs = _arrays.pointer(placed, "nf_placed_glyph")
        shaped = ffi.new(
            "nf_shaped_text *",
            (glyphs, len(placed), self.missing, self.lines, self.width, self.line_height),
        )
        field: Field = Field._adopt(
            call(lib.nf_shaped_field, shaped, call.host, free=lib.nf_field_free)
        )
        field._is_string = True
        return field


def _addresses(fonts: Sequence[Font]) -> Array:
    return np.array([int(ffi.cast("uintptr_t", font._c)) for font in fonts], np.uintp)


class Shaper(Handle):
    """Turns text into placed glyphs. Each character comes from the first font that has it."""

    def __init__(self, *fonts: Font | api.Text) -> None:
        self._fonts, call = _open_all(fonts), Call({"device": "cpu"})
        pointers = [font._c for font in self._fonts]
        self._own(
            call(
                lib.nf_shaper_create,
                pointers,
                len(pointers),
                call.host,
                free=lib.nf_shaper_free,
                borrows=pointers,
            )
        )

    @writes
    def shape(self, text: str, **options: Unpack[api.ShapingOptions]) -> ShapedText:
        call, shaped, encoded = (
            Call(options),
            ffi.new("nf_shaped_text *"),
            text.encode(errors="replace"),
        )
        call(
            lib.nf_shaper_run,
            self._c,
            encoded,
            len(encoded),
            call.options("nf_shaping_options"),
            shaped,
        )
        glyphs = _arrays.view(self._c, shaped.glyphs, _PLACED, (shaped.count,)).copy()
        glyphs["font"] = (glyphs["font"][:, None] == _addresses(self._fonts)).argmax(axis=1)
        return ShapedText(
            self._fonts, glyphs, shaped.missing, shaped.lines, shaped.width, shaped.line_height
        )


class GlyphCache(Handle):
    """One texture, into which each glyph of these fonts is baked when it is first asked for."""

    def __init__(self, *fonts: Font, **options: Unpack[api.GlyphCacheOptions]) -> None:
        call, pointers = Call({**options, "device": "cpu"}), [font._c for font in fonts]
        chosen = call.options(lib.nf_glyph_cache_defaults())
        free = lib.nf_glyph_cache_free
        self._own(
            call(
                lib.nf_glyph_cache_create,
                pointers,
                len(pointers),
                chosen,
                free=free,
                borrows=pointers,
            )
        )

    @writes
    def get(self, font: Font, glyph: str | int) -> api.GlyphQuad:
        """What to draw from the pen's place. It holds until the next frame."""
        found = ffi.new("nf_glyph_quad *")
        Call()(lib.nf_glyph_cache_get, self._c, font._c, font.glyph(glyph), found)
        quad: api.GlyphQuad = record(found)
        return quad

    @writes
    def quads(self, text: ShapedText) -> Array:
        """The same for each of a text's glyphs, in its place."""
        placed = text._placed()
        quads = np.empty(len(placed), _QUAD)
        glyphs, into = (
            _arrays.pointer(placed, "nf_placed_glyph"),
            _arrays.pointer(quads, "nf_glyph_quad"),
        )
        Call()(lib.nf_glyph_cache_quads, self._c, glyphs, len(placed), into)
        return quads

    @writes
    def next_frame(self) -> None:
        """Frees the glyphs that were asked for so far to be evicted."""
        lib.nf_glyph_cache_next_frame(self._c)

    @writes
    def changes(self) -> list[api.TextureArea]:
        """The areas to upload: all that was baked since the last call."""
        count = ffi.new("size_t *")
        areas = lib.nf_glyph_cache_changes(self._c, count)
        return [record(areas[index]) for index in range(count[0])]

    @property
    @reads
    def info(self) -> api.GlyphCacheInfo:
        info: api.GlyphCacheInfo = record(lib.nf_glyph_cache_describe(self._c))
        return info

    @property
    def texels(self) -> Bytes:
        """A read-only view of the texture, which changes as glyphs are baked."""
        info = lib.nf_glyph_cache_describe(self._c)
        return _arrays.view(
            self._c, info.texels, np.uint8, (info.size[1], info.size[0], info.channels)
        )


def load_string(path: api.Text, text: str, **options: Unpack[api.StringOptions]) -> Field:
    """Text as a 2D field whose unit is the em, set in a font or an atlas."""
    call = Call(options)
    files: list[bytes] = []
    chosen = call.options("nf_string_options")
    chosen.font.host, chosen.on_file = call.host[0], call.on_file(files)
    arguments = _convert.path(path), _convert.text(text), chosen
    field: Field = Field._adopt(call(lib.nf_load_string, *arguments, free=lib.nf_field_free))
    field._is_string = True
    field._remember(load_string, os.path.abspath(path), text, keywords=options)
    field._note_files(files)
    return field
