"""One job for the library: its keywords, its host, and what it raises.

cffi releases the GIL for each C call. watch.c takes it back briefly about 20 times a second, on the
calling thread only, which lets Python run its signal handlers and the `progress` function.
"""

from collections.abc import Callable, Mapping
from typing import Any

import _nearfield as api

from nearfield._convert import Builder, suggest
from nearfield._device import device_pointer
from nearfield._errors import ArgumentError, exception_for
from nearfield._native import ffi, lib
from nearfield._sharing import owned, thread

HOST_KEYWORDS = ("threads", "device", "progress")

_HOST, _ERROR = ffi.typeof("nf_host *"), ffi.typeof("nf_error *")
_WATCHED_HOST = lib.nf_python_host()


def _note_exception(kind: object, exception: BaseException, traceback: object) -> None:
    thread.call.note_exception(kind, exception, traceback)


@ffi.callback("nf_poll_fn", error=True, onerror=_note_exception)  # type: ignore[untyped-decorator]
def _poll(fraction: float) -> bool:
    call = thread.call
    if call.progress:
        call.progress(fraction)
    return call.raised is not None


class Call(Builder):
    """Takes a function's keywords. Any that no struct has taken by the first C call is an error."""

    def __init__(self, keywords: Mapping[str, Any] = {}) -> None:
        self.given = given = dict(keywords)
        self.known = [*HOST_KEYWORDS]
        self.raised: BaseException | None = None
        self.progress = given.pop("progress", None)
        device = device_pointer(given.pop("device", None))
        self.kept = [device]
        self.host = ffi.new(_HOST, _WATCHED_HOST)
        self.host.device = device
        threads = given.pop("threads", None)
        if threads:
            if not 0 < threads <= api.NF_MAX_THREADS:
                raise ArgumentError(
                    f"threads must be from 1 to {api.NF_MAX_THREADS}, not {threads}"
                )
            self.host.threads = threads

    def options(self, defaults: Any) -> Any:
        """A pointer to options, from their defaults or their type's name, with the keywords set."""
        if isinstance(defaults, str):
            options = ffi.new(f"{defaults} *")
        else:
            options = ffi.new(ffi.getctype(ffi.typeof(defaults), "*"), defaults)
        self.known += self.take(options[0], self.given)
        if hasattr(options, "host"):
            options.host = self.host[0]
        return self.keep(options)

    def refuse_unknown(self) -> None:
        for unknown in self.given:
            raise TypeError(f"unexpected keyword {unknown!r}{suggest(unknown, self.known)}")

    def note_exception(self, kind: object, exception: BaseException, traceback: object) -> None:
        self.raised = self.raised or exception

    def callback(self, kind: str, function: Callable[..., Any]) -> Any:
        """If the function raises an exception, it returns zero, and the call raises that."""
        return self.keep(ffi.callback(kind, function, onerror=self.note_exception))

    def on_file(self, paths: list[bytes]) -> Any:
        """An `on_file` that appends to the list."""
        return self.callback("void(void *, char *)", lambda _, path: paths.append(ffi.string(path)))

    def __call__(
        self, function: Any, *arguments: Any, free: Any = None, borrows: Any = None
    ) -> Any:
        """As `prepare`, for the step that ends the job."""
        result = self.prepare(function, *arguments, free=free, borrows=borrows)
        if self.progress:
            self.progress(1.0)
        return result

    def prepare(self, function: Any, *arguments: Any, free: Any = None, borrows: Any = None) -> Any:
        """Calls a function that ends with an nf_error, and returns its result or raises.

        With `free`, the result is an object that is now ours, and which keeps `borrows` alive.
        """
        self.refuse_unknown()
        error, outer = ffi.new(_ERROR), thread.call
        try:
            thread.call = self
            lib.nf_python_watch(_poll)
            result = function(*arguments, error)
        finally:
            thread.call = outer
            lib.nf_python_watch(_poll if outer else ffi.NULL)
        failed = result < 0 if type(result) is int else not result
        if free and not failed:
            result = owned(result, free, borrows)
        if self.raised:
            raise self.raised
        if failed:
            raise exception_for(error)
        return result
