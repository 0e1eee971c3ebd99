"""GPUs. A driver does not survive a fork, so a child never touches its parent's."""

import os
import re
from typing import Any

import _nearfield as api

from nearfield._convert import record
from nearfield._errors import ArgumentError, DeviceError, exception_for
from nearfield._native import NULL, ffi, lib
from nearfield._sharing import Handle, owned


class _Process:
    is_forked = False
    has_driver = False  # Certainly; an automatic device may have started one too.
    inherited_driver = False


_automatic: dict[object, Any] = {}  # The devices that may start a driver at any time.
_shared: dict[str, "Device"] = {}


def _start_driver() -> None:
    if _Process.inherited_driver:
        raise DeviceError(
            "OpenCL was started before this process forked, and does not survive that; use "
            "device='cpu', or multiprocessing's 'spawn' method"
        )
    _Process.has_driver = True


class Device(Handle):
    """ "auto", "gpu" or "opencl:N". It keeps its kernels and buffers from job to job.

    `memory` is the bytes of the card that a job may use: by default a quarter.
    """

    def __init__(self, name: str = "gpu", *, memory: int = 0) -> None:
        match = re.fullmatch(r"(auto|gpu)|opencl:([0-9]{1,4})", name)
        if not match:
            raise ArgumentError(f"device must be auto, cpu, gpu or opencl:N, not {name!r}")
        if name != "auto":
            _start_driver()
        choice = api.ENUMS["nf_device_choice"][match[1] or "opencl"]
        options = {"choice": choice, "index": int(match[2] or 0), "memory": memory}
        error = ffi.new("nf_error *")
        device = lib.nf_device_create(ffi.new("nf_device_options *", options), error)
        if not device:
            raise exception_for(error)
        self.name, self._memory, self._process = name, memory, os.getpid()
        process, key, automatic, free = self._process, object(), _automatic, lib.nf_device_free

        def release(pointer: Any, current: Any = os.getpid) -> None:
            if current() == process:
                _note_driver(automatic.pop(key, None))
                free(pointer)

        if name == "auto":
            automatic[key] = device
        self._own(owned(device, release))

    @property
    def report(self) -> api.DeviceReport:
        """The card, once it is open, and the jobs that it has done."""
        return record(lib.nf_device_describe(self._c))  # type: ignore[no-any-return]

    def __reduce__(self) -> Any:
        return _remake, (self.name, self._memory)

    def __repr__(self) -> str:
        return f"nearfield.Device({self.name!r})"


def _remake(name: str, memory: int) -> Device:
    return Device(name, memory=memory)


def devices() -> list[api.DeviceInfo]:
    """The machine's OpenCL devices."""
    _start_driver()
    found = ffi.new("nf_device_info[]", api.NF_MAX_DEVICES)
    return [record(found[index]) for index in range(lib.nf_device_list(found))]


def instruction_set() -> str:
    """The CPU kernels in use: "avx512", "avx2" or "baseline"."""
    error = ffi.new("nf_error *")
    name = lib.nf_instruction_set(error)
    if not name:
        raise exception_for(error)
    return str(ffi.string(name).decode())


def device_pointer(device: Device | str | None) -> Any:
    """What a `device=` argument puts in a host. Those that are named are shared by all calls."""
    if device is None:
        device = "auto"
    name = device.name if isinstance(device, Device) else device
    if name == "cpu" or (name == "auto" and _Process.is_forked):
        return NULL
    if not isinstance(device, Device):
        device = _shared.get(name) or _shared.setdefault(name, Device(name))
    if _Process.is_forked and device._process != os.getpid():
        _start_driver()
    return device._c


def _note_driver(device: Any) -> None:
    if device and lib.nf_device_describe(device).info.compute_units:
        _Process.has_driver = True


def _after_fork() -> None:
    for device in _automatic.values():
        _note_driver(device)
    _Process.is_forked, _Process.inherited_driver = True, _Process.has_driver


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
