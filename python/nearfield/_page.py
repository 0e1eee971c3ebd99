"""The interactive viewer."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING, Unpack

import _nearfield as api

from nearfield import _convert
from nearfield._call import Call
from nearfield._native import lib
from nearfield._render import painted
from nearfield._sharing import Handle, reads

if TYPE_CHECKING:
    from nearfield._field import Field


class Page(Handle):
    """One HTML file that needs no other, from Field.view. A notebook shows it in place."""

    @property
    def html(self) -> str:
        return _convert.string(self._c.text)

    def save(self, path: api.Text) -> None:
        Call()(lib.nf_save_page, self._c, _convert.path(path))

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 520px; border: 0"
        return f'<iframe srcdoc="{html.escape(self.html)}" style="{style}"></iframe>'


@reads
def view(field: Field, **options: Unpack[api.PageOptions]) -> Page:
    """A page to turn the field in, with a slider for each parameter."""
    call = Call({"time": getattr(field, "time", 0), **painted(options)})
    chosen = call.options(lib.nf_page_defaults())
    return Page()._own(call(lib.nf_page_create, field._c, chosen, free=lib.nf_page_free))
