"""librsvg blurs and lights on a pool of threads, which a forked child would wait on for ever."""

import gzip
import os
import re
from collections.abc import Iterable

from nearfield._errors import Error
from nearfield._native import lib

_POOLED_FILTERS = re.compile(rb"(?i)feGaussianBlur|blur\(|drop-?shadow|(diffuse|specular)Lighting")

_loaded: set[bytes] = set()
_loaded_before_fork: set[bytes] = set()


def _uses_pool(path: bytes) -> bool:
    try:
        with open(path, "rb") as file:
            text = file.read()
        return bool(
            _POOLED_FILTERS.search(gzip.decompress(text) if text[:2] == b"\x1f\x8b" else text)
        )
    except (OSError, EOFError):
        return False


def note_loaded(paths: Iterable[bytes]) -> None:
    _loaded.update(os.path.abspath(path) for path in paths if lib.nf_is_svg_path(path))


def check_loadable(path: bytes) -> None:
    if (
        _loaded_before_fork
        and lib.nf_is_svg_path(path)
        and _uses_pool(path)
        and any(map(_uses_pool, _loaded_before_fork))
    ):
        raise Error(
            f"{os.fsdecode(path)}: librsvg cannot blur after a fork if it did so before; load such "
            "files only in the workers, or use multiprocessing's 'spawn' method"
        )


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _loaded_before_fork.update(_loaded))
