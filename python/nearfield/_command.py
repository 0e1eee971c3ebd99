"""The nearfield program, for Python."""

import json
import os
import subprocess
from typing import Any

from _nearfield_command import program
from nearfield._errors import ArgumentError, Error


def run(*arguments: object) -> Any:
    """Runs a command, such as run("info", "head.glb"), and returns what its --json reports."""
    words = [os.fspath(word) if isinstance(word, os.PathLike) else str(word) for word in arguments]
    command = [program(), *words[:1], "--json", *words[1:]]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode:
        message = result.stderr.decode(errors="replace").strip()
        raise (ArgumentError if result.returncode == 2 else Error)(
            message or f"nearfield ended with {result.returncode}"
        )
    return json.loads(result.stdout)
