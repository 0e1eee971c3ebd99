"""The command line: help, the ways to write options, and bad usage."""

import re
import shlex

import pytest
from cli_support import snapshot, write_obj

COMMANDS = ["bake", "sample", "info"]


def test_version(nearfield):
    assert re.fullmatch(r"nearfield \d+\.\d+\.\d+\n", nearfield("--version").stdout)


def test_overview(nearfield):
    overview = nearfield("--help").stdout
    assert all(f"\n  {command} " in overview for command in COMMANDS)
    assert nearfield("help").stdout == nearfield("-h").stdout == overview
    assert nearfield(status=2).stderr == overview


@pytest.mark.parametrize("command", COMMANDS)
def test_help(nearfield, command):
    text = nearfield(command, "--help").stdout
    assert text.startswith(f"Usage: nearfield {command} ")
    assert max(map(len, text.splitlines())) <= 80
    assert nearfield("help", command).stdout == nearfield(command, "a.obj", "-h").stdout == text


@pytest.mark.parametrize(
    "line",
    [
        "box.obj -o a.npy --res 8,8,4 --bounds -1,-1,-1,1,1,1",
        "--res=8,8,4 --bounds=-1,-1,-1,1,1,1 --output=a.npy box.obj",
        "box.obj -o=a.npy --res 8x8x4 --bounds '-1, -1, -1, 1, 1, 1'",
        "box.obj -o a.npy --res '8 X 8 X 4' --bounds ' -1 -1 -1  1 1 1 '",
        "box.obj -o a.npy --res '(8, 8, 4)' --bounds '[-1., -1e0, -.1E+1, +1, 1.0, 01]'",
        "box.obj -o a.npy --res 99 --res 8,8,4 --bounds -1,-1,-1,1,1,1",
        "-o -a.npy --res 8,8,4 --bounds -1,-1,-1,1,1,1 -- --box.obj",
    ],
)
def test_ways_to_write_the_same_bake(nearfield, tmp_path, line):
    write_obj(tmp_path / "box.obj")
    write_obj(tmp_path / "--box.obj")
    report = nearfield.report(
        "bake", "box.obj", "-o", "first.npy", "--res", "8,8,4", "--bounds", "-1,-1,-1,1,1,1"
    )
    assert (report["size"], report["bounds"]) == ([8, 8, 4], {"min": [-1] * 3, "max": [1] * 3})
    nearfield("bake", *shlex.split(line))
    (second,) = tmp_path.glob("*a.npy")
    assert second.read_bytes() == (tmp_path / "first.npy").read_bytes()


BAD_VALUES = {
    "--res": "0 -4 1.5 12abc nan inf 0x10 1e99 4294967424 65537 8,0 8,8,8,8 8,,8 8,8,8, 8,0,8 (8",
    "--voxel": "0 -1 nan 1e999 1e-999 0,5 0x1p-3 1mm",
    "--bounds": "-1 0,0,1 0,0,0,1,1,nan 0,0,0,1,1,1,1 0,0,0,1,1-1 (0,0,0,1,1,1]",
    "--padding": "-1 0.5 auto",
    "--format": "f64 F",
    "--range": "0 -1 fully",
    "--inside": "neg negative|positive",
    "--sign": "hollow",
    "--compress": "zip",
    "--columns": "0",
    "--threads": "-1 1025 two",
    "--device": "tpu",
}


@pytest.mark.parametrize("option", BAD_VALUES)
def test_bad_values(nearfield, option):
    for value in [*BAD_VALUES[option].split(), ""]:
        message = nearfield.fails("bake", "absent.obj", "-o", "a.npy", option, value, status=2)
        assert f"{option} needs " in message
        assert f"not '{value}'" in message


# The input is absent, so each of these is found before any loading.
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bkae a.obj", "did you mean bake?"),
        ("Sample", "did you mean sample?"),
        ("--verison", "did you mean --version?"),
        ("frobnicate", "see 'nearfield --help'"),
        ("help inof", "did you mean info?"),
        ("--json info a.obj", "goes after the command"),
        ("bake a.obj -o a.npy --resolution=8", "did you mean --res?"),
        ("bake a.obj -o a.npy -res 8", "did you mean --res?"),
        ("bake a.obj -o a.npy --normalise", "did you mean --normalize?"),
        ("bake a.obj -o a.npy --pad 2", "did you mean --padding?"),
        ("bake a.obj -o a.npy --frobnicate", "see 'nearfield bake --help'"),
        ("sample a.obj --res 8", "--res is an option of bake"),
        ("bake -o a.npy", "needs an INPUT"),
        ("bake '' -o a.npy", "INPUT is an empty string"),
        ("bake a.obj", "needs an output"),
        ("bake a.obj -o", "-o needs a value"),
        ("bake a.obj -o ''", "needs a file name"),
        ("bake a.obj -o --res 8", "-o needs a value"),
        ("info a.obj b.obj", "takes one INPUT, but got 'a.obj' and 'b.obj'"),
        ("bake a.obj -o a.npy --cube=no", "--cube takes no value"),
        ("bake a.obj -o a.npy --res 8 --voxel 1", "give only one"),
        ("bake a.obj -o a.npy --res 8 --padding 4", "less padding"),
        ("bake a.obj -o a.npy --bounds -1,1,-1,1,-1,1", "from 1 to -1 along y"),
        ("bake a.obj -o a.npy --res 9000,9000,9000", "past the limit"),
        ("bake a.obj -o a.npy --bounds 0,0,0,1,1,1 --voxel 1e-9", "past the limit"),
        ("bake a.obj -o a.npy --device opencl:first", "such as opencl:0"),
        ("bake a.obj -o a.tga", ".dds"),
        ("bake a.obj -o a.png --format f32", "u8"),
        ("bake a.obj -o a.dds --compress zstd", ".ktx2"),
        ("bake a.obj -o a.dds --columns 4", ".png"),
        ("sample a.obj -o d.npy", "needs --points"),
        ("sample a.obj --points p.npy", "needs an output"),
        ("sample a.obj --points p.npy -o d.csv", ".npy"),
        ("sample a.obj --points p.npy -o d.npy --gradient g.csv", "g.csv"),
        ("info", "needs an INPUT or --devices"),
        ("info a.obj --devices", "not both"),
    ],
)
def test_bad_usage(nearfield, tmp_path, line, message):
    assert message in nearfield.fails(*shlex.split(line), status=2)
    assert not snapshot(tmp_path)


@pytest.mark.parametrize("options", ["--res 60000", "--voxel 1e-9"])
def test_a_grid_too_large_for_this_mesh(nearfield, tmp_path, options):
    box = write_obj(tmp_path / "box.obj")
    assert "limit" in nearfield.fails("bake", box, "-o", "a.npy", *options.split(), status=2)
    assert set(snapshot(tmp_path)) == {"box.obj"}


def test_sign_is_refused_for_a_volume(nearfield, tmp_path):
    nearfield("bake", write_obj(tmp_path / "box.obj"), "-o", "a.npy", "--res", 8)
    message = nearfield.fails("bake", "a.npy", "-o", "b.npy", "--sign", "none", status=2)
    assert "--sign is for meshes" in message


def test_unknown_instruction_set(nearfield):
    message = nearfield.fails("info", "a.obj", env={"NEARFIELD_ISA": "mmx"}, status=2)
    assert "NEARFIELD_ISA" in message
