"""The fuzzer's targets, once over their seeds and over all that has ever broken them."""

import subprocess

import pytest
from fuzz import FINDINGS
from fuzz_seeds import TARGETS, write_seeds


def replay(nearfield, target, paths):
    """Returns those that were refused. The harness aborts on a fault."""
    folder = nearfield.folder / "replay"
    folder.mkdir()
    program = nearfield.path.parent / "tests" / "fuzz" / "fuzz_replay"
    result = subprocess.run([program, target, *paths], cwd=folder, capture_output=True, text=True)
    lines = result.stdout.splitlines()
    assert (result.returncode, len(lines)) == (0, len(paths)), (paths[len(lines) :], result.stderr)
    return [path for path, line in zip(paths, lines, strict=True) if line.startswith("refused")]


@pytest.mark.parametrize("target", TARGETS)
def test_seeds_get_through_their_reader(nearfield, target):
    seeds = write_seeds(target, nearfield, nearfield.folder / "seeds")
    refused = replay(nearfield, target, seeds)
    # These take their seeds from tests, among them the tests of faults.
    assert len(refused) <= len(seeds) * {"formula": 0.9, "svg": 0.5}.get(target, 0), refused


@pytest.mark.parametrize("target", sorted(folder.name for folder in FINDINGS.iterdir()))
def test_findings_stay_fixed(nearfield, target):
    replay(nearfield, target, sorted((FINDINGS / target).iterdir()))
