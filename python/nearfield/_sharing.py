"""Who owns a C object, and which threads may use it when.

Any number of calls may read an object at once, and one that changes it has it alone. A call takes
all its objects in one step, and calls that clash go in the order that they came.
"""

import contextlib
import functools
import os
import queue
import threading
from collections.abc import Callable, Iterable
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from nearfield._native import ffi

P = ParamSpec("P")
R = TypeVar("R")
H = TypeVar("H", bound="Handle")


class Guard:
    """Stands for one C object's state."""


Guards = tuple[Guard, ...]


class Handle:
    """A C object, which is freed when nothing refers to it any more."""

    _c: Any
    _guards: Guards  # Its own, then those of the objects that it borrows.

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        self._guards = (Guard(),)
        return self

    def _own(self, pointer: Any, *borrowed: "Handle") -> Self:
        if hasattr(self, "_c"):
            raise TypeError(f"this {type(self).__name__} has been made already")
        self._guards += guards_of(borrowed)
        self._c = pointer
        return self

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be pickled; make it in each process")


def guards_of(handles: Iterable[Handle]) -> Guards:
    return tuple(guard for handle in handles for guard in handle._guards)


# What objects borrow, by their pointers' ids. Held here, it outlives them even if the collector
# takes both at once.
_lent: dict[int, Any] = {}


def owned(address: Any, free: Callable[[Any], None] | None, borrowed: Any = None) -> Any:
    """A pointer that frees its object when it is dropped, and only then lets go of `borrowed`."""
    if free and borrowed is None:
        return ffi.gc(address, free)  # Ctrl-C is lost if it strikes a destructor that is in Python.
    lent = _lent

    def release(address: Any) -> None:
        if free:
            free(address)
        lent.pop(key, None)

    pointer = ffi.gc(address, release)
    key = id(pointer)
    lent[key] = borrowed
    return pointer


def disown(pointer: Any) -> Any:
    """For an object that a C function is to take over. Returns what it borrows."""
    ffi.gc(pointer, None)
    return _lent.pop(id(pointer), None)


class _Thread(threading.local):
    call: Any = None  # The Call that is in C, if we have been called back from it.


thread = _Thread()


class _Claim:
    __slots__ = ("is_running", "reads", "thread", "wakes", "within", "writes")

    def __init__(self, reads: Guards, writes: Guards) -> None:
        self.reads, self.writes = reads, writes
        self.thread, self.within = threading.get_ident(), thread.call
        self.is_running = False
        # Ctrl-C can leave a Condition's lock in the wrong state.
        self.wakes: queue.SimpleQueue[None] = queue.SimpleQueue()

    def start(self) -> bool:
        """Joins the line, and returns whether it may go ahead."""
        with _mutex:
            _claims[self] = None
            self.is_running = len(_claims) == 1 or not self.must_wait()
        return self.is_running

    def clashes(self, other: "_Claim") -> bool:
        return any(guard in other.reads or guard in other.writes for guard in self.writes) or any(
            guard in self.reads for guard in other.writes
        )

    def must_wait(self) -> bool:
        claims = list(_claims)
        is_nested = sum(other.thread == self.thread for other in claims) > 1
        for place, other in enumerate(claims):
            if other is self or not self.clashes(other):
                continue
            if other.thread != self.thread:
                if other.is_running or (not is_nested and place < claims.index(self)):
                    return True
            elif other.within is not self.within:
                raise RuntimeError(
                    "a callback cannot change what its call uses, or use what it changes"
                )
        return False


_claims: dict[_Claim, None] = {}
_mutex = threading.RLock()
_torn: set[Guard] = set()  # Another thread was changing these when this process was forked.


def holding(
    reads: Guards, writes: Guards, work: Callable[P, R], /, *arguments: P.args, **keywords: P.kwargs
) -> R:
    """Does the work as soon as no other thread is in its way."""
    if _torn and not _torn.isdisjoint(reads + writes):
        raise RuntimeError("another thread was changing this object when the process forked")
    claim = _Claim(reads, writes)
    try:
        while not claim.start():
            # Ctrl-C may strike a thread before it wakes the others.
            with contextlib.suppress(queue.Empty):
                claim.wakes.get(timeout=0.1)
        return work(*arguments, **keywords)
    finally:
        _claims.pop(claim, None)
        for other in list(_claims):
            if not other.is_running:
                other.wakes.put(None)


def reads(method: Callable[Concatenate[H, P], R]) -> Callable[Concatenate[H, P], R]:
    @functools.wraps(method)
    def guarded(self: H, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        return holding(self._guards, (), method, self, *arguments, **keywords)

    return guarded


def writes(method: Callable[Concatenate[H, P], R]) -> Callable[Concatenate[H, P], R]:
    @functools.wraps(method)
    def guarded(self: H, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        return holding(self._guards, self._guards[:1], method, self, *arguments, **keywords)

    return guarded


def _forget_other_threads() -> None:
    global _mutex
    _mutex = threading.RLock()
    for claim in [claim for claim in _claims if claim.thread != threading.get_ident()]:
        del _claims[claim]
        if claim.is_running:
            _torn.update(claim.writes)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
