"""Starts the nearfield program. It is outside the package so as not to wait for NumPy."""

import os
import signal
import sys
from importlib.machinery import PathFinder


def built_file(name: str) -> str:
    """The path of a file in _nearfield, the package's built half."""
    spec = PathFinder.find_spec("_nearfield")
    if not spec or not spec.origin:
        raise ImportError("nearfield has not been built; install it with pip")
    return os.path.join(os.path.dirname(spec.origin), name)


def program() -> str:
    return built_file("nearfield.exe" if os.name == "nt" else "nearfield")


def main() -> None:
    if sys.platform == "win32":
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([program(), *sys.argv[1:]]))
    else:
        # Python ignores these two, and the program would inherit that.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        os.execv(program(), [program(), *sys.argv[1:]])
