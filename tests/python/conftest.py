"""Fixtures for the tests that use the program as a user would."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A shell has its background jobs ignore Ctrl-C, and the programs that tests start would inherit it.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Program:
    """Runs the nearfield program in one folder. Arguments may be strings, paths or numbers."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def start(self, *arguments, env=None, **options):
        """Returns the running process. `env` adds to the environment; the rest goes to Popen."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | (env or {}),
            encoding="utf-8",
            **(pipes | options),
        )

    def __call__(self, *arguments, status=0, **options):
        """Returns the CompletedProcess, after checking its exit status unless that is None."""
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"exit {process.returncode}: {stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def report(self, *arguments, **options):
        """Runs a command with --json, and returns what it reports."""
        return json.loads(self(*arguments, "--json", **options).stdout)

    def fails(self, *arguments, status=1, **options):
        """Runs a command that must fail with one line on standard error, and returns that line."""
        result = self(*arguments, status=status, **options)
        assert not result.stdout
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr


@pytest.fixture
def nearfield(tmp_path):
    """The program that NEARFIELD_PROGRAM names, else build/nearfield, run in `tmp_path`."""
    path = Path(os.environ.get("NEARFIELD_PROGRAM", ROOT / "build" / "nearfield")).resolve()
    assert path.is_file(), f"{path} is missing: build it, or set NEARFIELD_PROGRAM"
    return Program(path, tmp_path)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside meshes, which is not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"the shared data is absent: {folder}")
    return folder
