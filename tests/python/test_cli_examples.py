"""The examples in the help, in docs/commands.md and in examples/ all work."""

import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest
import trimesh
from atlas_support import DEJAVU
from cli_support import KNOT, ROOT, mesh_distance
from PIL import Image

MANUAL = ROOT / "docs" / "commands.md"


def all_help(nearfield):
    commands = re.findall(r"^  (\w+)  +[A-Z]", nearfield("--help").stdout, re.MULTILINE)
    assert "bake" in commands
    return "".join(nearfield(command, "--help").stdout for command in commands)


@pytest.mark.parametrize("source", ["help", "commands.md", "images.md", "../README.md"])
def test_example_commands_run(nearfield, tmp_path, source):
    shutil.copy(KNOT, tmp_path)
    shutil.copy(DEJAVU, tmp_path)
    (tmp_path / "strings.csv").write_text("start,Start,Démarrer\n")
    (tmp_path / "examples").symlink_to(KNOT.parent)
    for name in ("logo.png", "scan.jpg", "logo-sdf-old.png"):
        Image.radial_gradient("L").save(tmp_path / name)
    np.save(tmp_path / "p.npy", np.zeros((2, 3)))
    text = all_help(nearfield) if source == "help" else (MANUAL.parent / source).read_text()
    lines = re.findall(r"^(?:  |\$ )nearfield (.*)", text, re.MULTILINE)
    assert lines
    for line in lines:
        nearfield(*shlex.split(line))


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
