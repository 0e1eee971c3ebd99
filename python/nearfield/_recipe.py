"""Pickling: an object travels as the call that made it, and the changes made to it since."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from nearfield import _convert
from nearfield._call import HOST_KEYWORDS
from nearfield._errors import ArgumentError, FileError
from nearfield._native import lib
from nearfield._sharing import Handle


def _stamp(path: bytes) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _follow(make: Callable[..., Any], arguments: Any, keywords: Any, changes: Any) -> Any:
    made = make(*arguments, **keywords)
    for method, values in changes:
        getattr(made, method)(*values)
    return made


class Remakable(Handle):
    _recipe: tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]] | None = None
    _files: Mapping[bytes, tuple[int, int] | None] = {}  # Those that it was read from.
    _changes: Mapping[object, tuple[str, tuple[Any, ...]]] = {}  # Methods, and their arguments.

    def _remember(
        self, make: Callable[..., Any], *arguments: Any, keywords: Mapping[str, Any] = {}
    ) -> None:
        """The arguments must never change. The keywords are copied."""
        kept = {name: value for name, value in keywords.items() if name not in HOST_KEYWORDS}
        self._recipe = make, arguments, copy.deepcopy(kept)

    def _note_change(self, key: object, method: str, *arguments: Any) -> None:
        """It takes the place of an earlier change with that key."""
        self._changes = {**self._changes, key: (method, arguments)}

    def _note_files(self, paths: Iterable[bytes]) -> None:
        self._files = {os.path.abspath(path): _stamp(path) for path in paths}

    def _output(self, path: Any) -> bytes:
        """A path to write to, which must not be one of the object's own files."""
        encoded = _convert.path(path)
        for written in (encoded, encoded + b".json"):
            if any(lib.nf_file_same(written, source) for source in self._files):
                raise ArgumentError(f"{os.fsdecode(written)} is an input; write to another file")
        return encoded

    def __reduce__(self) -> Any:
        if not self._recipe:
            raise TypeError(
                f"this {type(self).__name__} cannot be pickled or copied; bake it first"
            )
        for path, stamp in self._files.items():
            if _stamp(path) != stamp:
                raise FileError(f"{os.fsdecode(path)} has changed since it was read; load it again")
        return _follow, (*self._recipe, [*self._changes.values()])
