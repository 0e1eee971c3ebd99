"""The C library, as the headers declare it."""

import os
from typing import Any

from _nearfield.ffi import ffi as declarations

from _nearfield_command import built_file

ffi: Any = declarations

# It is never unloaded, since objects are still being freed while the interpreter shuts down.
lib: Any = ffi.dlopen(
    built_file("library.dll" if os.name == "nt" else "library.so"),
    getattr(ffi, "RTLD_NODELETE", 0),
)
NULL = ffi.NULL
