"""Folders of assets, for the tests of batches."""

import json

import numpy as np
from cli_support import BOX_CORNERS, write_obj

RECORD = ".nearfield-batch"
BALL = "float scene(vec3 p) { return length(p) - 1.0; }\n"


def put(nearfield, name, contents=None, size=1):
    """Writes text, bytes, or else a box whose height goes with `size`."""
    path = nearfield.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if contents is None:
        return write_obj(path, BOX_CORNERS * np.array([1, 1 + size / 100, 1]))
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def tree(folder):
    """The bytes of each file at any depth, hidden ones included, but for the record."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def batch(nearfield, *arguments, command="bake", status=0):
    """Runs a coarse batch, by default from in/ to out/, and returns each input's report."""
    if "-o" not in arguments:
        arguments = ("in", "-o", "out", *arguments)
    result = nearfield(command, "--res", 12, "--json", *arguments, status=status)
    report = json.loads(result.stdout)
    for each in ("made", "skipped", "failed"):
        assert report[each] == sum(item["status"] == each for item in report["inputs"])
    return {item["input"]: item for item in report["inputs"]}


def having(status, items):
    return [name for name, item in items.items() if item["status"] == status]


def made(nearfield, *arguments, **options):
    return having("made", batch(nearfield, *arguments, **options))
