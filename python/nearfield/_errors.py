"""An exception for each nf_status."""

from typing import Any

from nearfield._native import ffi, lib


class Error(Exception):
    """A failure in the library. For a fault in a formula, `excerpt` is its line and a caret."""

    def __init__(self, message: str, excerpt: str = "") -> None:
        super().__init__(f"{message}\n{excerpt}" if excerpt else message)
        self.message = message
        self.excerpt = excerpt


class ArgumentError(Error, ValueError):
    """Options that make no sense, alone or together."""


class InputError(Error, ValueError):
    """Data that is damaged, empty or of an unknown kind."""


class FileError(Error, OSError):
    """The system would not open, read or write a file."""


class LimitError(Error, ValueError):
    """A size past a documented limit."""


class OutOfMemoryError(Error, MemoryError):
    """The library could not allocate memory."""


class DeviceError(Error, RuntimeError):
    """A GPU that was asked for is missing, or failed."""


_KINDS = {
    lib.NF_ERROR_ARGUMENT: ArgumentError,
    lib.NF_ERROR_INPUT: InputError,
    lib.NF_ERROR_FILE: FileError,
    lib.NF_ERROR_LIMIT: LimitError,
    lib.NF_ERROR_MEMORY: OutOfMemoryError,
    lib.NF_ERROR_DEVICE: DeviceError,
}


def exception_for(error: Any) -> Error:
    texts = (ffi.string(text).decode(errors="replace") for text in (error.message, error.excerpt))
    return _KINDS.get(error.status, Error)(*texts)
