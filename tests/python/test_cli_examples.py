"""The examples in the help and in examples/ all work. test_docs.py runs those in the docs."""

import re
import shlex
import subprocess

import pytest
import trimesh
from cli_support import KNOT, ROOT, mesh_distance
from doc_blocks import add_props

MANUAL = ROOT / "docs" / "commands.md"


def all_help(nearfield):
    commands = re.findall(r"^  (\w+)  +[A-Z]", nearfield("--help").stdout, re.MULTILINE)
    assert "bake" in commands
    return "".join(nearfield(command, "--help").stdout for command in commands)


def test_the_examples_in_the_help_run(nearfield):
    add_props(nearfield)
    lines = re.findall(r"^  nearfield (.*)", all_help(nearfield), re.MULTILINE)
    assert lines
    for line in lines:
        stays_open = line.startswith("view ") and " -o " not in line
        nearfield(*shlex.split(line), *(["-o", "page.html"] if stays_open else []))


def test_the_manual_names_the_options_that_exist(nearfield):
    def options_in(text):
        return set(re.findall(r"--[a-z]+", text))

    assert options_in(MANUAL.read_text()) == options_in(all_help(nearfield)) | {"--version"}


def test_bake_mesh(nearfield, tmp_path):
    program = nearfield.path.parent / "examples" / "bake_mesh"
    printed = subprocess.check_output([program, KNOT, tmp_path / "example.dds"], text=True)
    exact, baked = (float(line.split()[-1]) for line in printed.splitlines())
    assert exact == pytest.approx(mesh_distance(trimesh.load(KNOT).triangles, 0), abs=1e-4)
    assert baked == pytest.approx(exact, abs=0.03)
    nearfield("bake", KNOT, "-o", "program.dds", "--res", 64, "--format", "f16")
    assert (tmp_path / "example.dds").read_bytes() == (tmp_path / "program.dds").read_bytes()
