"""Many inputs to one folder. The library names the outputs and knows what is up to date."""

import functools
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any, Unpack

import _nearfield as api
import numpy as np

from nearfield import _convert
from nearfield._bake import BakeToOptions
from nearfield._call import HOST_KEYWORDS, Call
from nearfield._errors import Error
from nearfield._field import Field
from nearfield._native import NULL, ffi, lib
from nearfield._sources import load_options


class BatchOptions(BakeToOptions, total=False):
    load: api.LoadOptions
    extension: str | None
    match: str | Sequence[str] | None
    keep_extension: bool
    force: bool


@dataclass(frozen=True)
class BatchReport:
    """Each dict is by the input's path."""

    baked: dict[str, str] = field(default_factory=dict)  # The outputs.
    skipped: dict[str, str] = field(default_factory=dict)  # Those that were up to date.
    failed: dict[str, str] = field(default_factory=dict)  # The causes.

    def __bool__(self) -> bool:
        return not self.failed


@functools.lru_cache(maxsize=4)
def _folders(batch: bytes) -> Any:
    """The listings of folders that one batch's loads share within a process."""
    return Call()(lib.nf_folder_cache_create, NULL, free=lib.nf_folder_cache_free)


def _bake_item(
    item: api.BatchItem, batch: bytes, loading: dict[str, Any], baking: BakeToOptions
) -> tuple[str, bytes]:
    """Runs wherever the executor puts it. Returns the output and its receipt."""
    host = {name: value for name, value in baking.items() if name in HOST_KEYWORDS}
    call, source = Call(host | loading), _convert.path(item.input)
    chosen = load_options(call, [])
    chosen.folders = call.keep(_folders(batch))
    receipt = call(lib.nf_receipt_create, source, call.host, free=lib.nf_receipt_free)
    note = call.callback("void(void *, char *)", lambda _, path: lib.nf_receipt_note(receipt, path))
    chosen.on_file = chosen.on_search = note
    shape: Field = Field._adopt(call(lib.nf_load, source, chosen, free=lib.nf_field_free))
    output = item.outputs[shape.dimension == 3]
    call(lib.nf_receipt_check, receipt, _convert.path(output))
    shape.bake_to(output, **baking)
    return output, ffi.string(call(lib.nf_receipt_finish, receipt, _convert.path(output)))


def _spell(value: Any) -> str:
    """The same text for equal options, in any process."""
    if isinstance(value, dict):
        kept = (
            name for name in sorted(value) if name not in HOST_KEYWORDS and value[name] is not None
        )
        return "{" + ", ".join(f"{name}: {_spell(value[name])}" for name in kept) + "}"
    if isinstance(value, list | tuple | np.ndarray):
        return "[" + ", ".join(map(_spell, value)) + "]"
    return str(value)


def _open(inputs: list[str], folder: str, options: dict[str, Any], loading: dict[str, Any]) -> Any:
    """Checks the options, and takes the batch's own out of them."""
    own = {
        name: options.pop(name, None) for name in ("match", "keep_extension", "force", "extension")
    }
    extension, check, load_check = own.pop("extension"), Call(options), Call(loading)
    baking, saving = check.options(lib.nf_bake_defaults()), check.options("nf_save_options")
    check(lib.nf_bake_check, baking)
    load_options(load_check, [])
    load_check.refuse_unknown()

    call = Call({**own, "recipe": _spell({"load": loading, "bake": options})})
    chosen = call.options("nf_batch_options")
    for dimension in (2, 3):
        usual = lib.nf_batch_extension(baking.format, saving, dimension)
        chosen.extensions[dimension - 2] = (
            call.keep(ffi.new("char[]", _convert.text("." + extension.lstrip("."))))
            if extension
            else usual
        )
    names = call.new("nf_names", inputs)[0]
    return call(
        lib.nf_batch_open,
        names,
        _convert.path(folder),
        chosen,
        free=lib.nf_batch_close,
        borrows=call.kept,
    )


def _attempt(
    executor: Executor, items: dict[int, api.BatchItem], *options: Any
) -> Iterator[tuple[int, Any]]:
    """Yields each item's number, with its result or exception, as it is done."""
    futures = {
        executor.submit(_bake_item, item, *options): number for number, item in items.items()
    }
    try:
        for future in as_completed(futures):
            yield futures[future], future.exception() or future.result()
    finally:
        for future in futures:
            future.cancel()


def _outcomes(
    executor: Executor, items: dict[int, api.BatchItem], *options: Any
) -> Generator[tuple[int, Any], None, None]:
    """A worker that dies takes its other items with it, so each that is lost is tried alone."""
    lost = []
    for number, outcome in _attempt(executor, items, *options):
        if isinstance(outcome, BaseException) and not isinstance(outcome, Error):
            lost.append(number)
        else:
            yield number, outcome
    for number in lost:
        yield from _attempt(executor, {number: items[number]}, *options)


def bake_batch(
    inputs: api.Text | Iterable[api.Text],
    folder: api.Text,
    *,
    executor: Executor | None = None,
    **options: Unpack[BatchOptions],
) -> BatchReport:
    """Bakes files and folders into a folder, as the command does, and skips what is up to date.

    An input that fails is reported, and the rest go on. `load` holds the keywords for loading them.
    Without an executor, they are baked on threads.
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    baking: dict[str, Any] = dict(options)
    progress = baking.pop("progress", None)
    cells = {
        name: baking.get(name)
        for name in ("res", "resolution", "size", "voxel", "bounds", "padding", "cube")
    }
    loading = {"grid": cells, **baking.pop("load", {})}
    with ExitStack() as stack:
        batch = stack.enter_context(
            _open([os.path.abspath(p) for p in paths], os.path.abspath(folder), baking, loading)
        )
        info, report = lib.nf_batch_describe(batch), BatchReport()
        items: list[api.BatchItem] = [_convert.record(info.items[n]) for n in range(info.count)]
        report.skipped.update(
            (item.input, item.outputs[0]) for item in items if item.state == "current"
        )
        report.failed.update(
            (item.input, item.problem) for item in items if item.state == "refused"
        )
        # The largest go first, so that none of them is left to run alone at the end.
        ordered = sorted(enumerate(items), key=lambda pair: -pair[1].bytes)
        stale = {number: item for number, item in ordered if item.state == "stale"}
        if executor is None:
            threads = lib.nf_host_threads(Call({"threads": baking.get("threads")}).host)
            baking["threads"] = max(1, threads // max(1, len(stale)))
            executor = stack.enter_context(ThreadPoolExecutor(threads))
        outcomes = stack.enter_context(
            closing(_outcomes(executor, stale, os.urandom(16), loading, baking))
        )
        for done, (number, outcome) in enumerate(outcomes, 1):
            if isinstance(outcome, BaseException):
                report.failed[items[number].input] = str(outcome) or repr(outcome)
            else:
                Call()(lib.nf_batch_record, batch, number, outcome[1])
                report.baked[items[number].input] = outcome[0]
            if progress:
                progress(done / len(stale))
    return report
