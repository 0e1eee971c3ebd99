"""Run by wheel.sh with an installed package: use_package.py wheel|git"""

import os
import re
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

SYSTEM = re.compile(r"ld-linux.*|lib(c|m|dl|pthread|rt|resolv|gcc_s|stdc\+\+)\.so.*")
OPENED = ("libassimp", "librsvg-2", "libfreetype", "libharfbuzz", "libfribidi")

FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
Objects: {
Geometry: 1, "Geometry::", "Mesh" {
Vertices: *9 {
a: 0,0,0,1,0,0,0,1,0
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
}
Model: 2, "Model::Sheet", "Mesh" {
}
}
Connections: {
C: "OO",1,2
C: "OO",2,0
}
"""

JOBS = """
import nearfield as nf
nf.load("knot.obj").bake_to("knot.dds", res=32, device="cpu")
assert nf.load("sheet.fbx").info.triangles == 1
assert nf.load("paw.svg").bake(res=32, device="cpu").extremes.low < 0
assert nf.load_string("font.woff", "Hi", device="cpu").info.contours == 3
"""


def libraries_of(*command: object) -> set[Path]:
    """Runs a command, and returns every library that the loader started in it."""
    words, env = [str(word) for word in command], {**os.environ, "LD_DEBUG": "files"}
    result = subprocess.run(words, env=env, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode == 0, result.stderr[-2000:]
    return {Path(path).resolve() for path in re.findall(r"calling init: (/.*)", result.stderr)}


def check_bundled(loaded: set[Path]) -> None:
    prefix = Path(sys.prefix).resolve()
    outside = [p for p in loaded if not p.is_relative_to(prefix) and not SYSTEM.fullmatch(p.name)]
    assert not outside, f"these came from the system: {outside}"
    for name in OPENED:
        assert any(name in path.name for path in loaded), f"{name} was not loaded"


def check_notices() -> None:
    listed = {path.name: Path(str(path.locate())) for path in files("nearfield") or ()}
    index = listed["README.txt"].read_text()
    libraries = [
        name.removeprefix("nearfield-") for name in listed if name.startswith("nearfield-lib")
    ]
    assert libraries
    for name in libraries:
        notice = re.search(rf"^{re.escape(name)}: .* under (.*)", index, re.MULTILINE)
        assert notice, f"{name} has no licence notice"
        assert listed[notice[1]].stat().st_size


def main() -> None:
    os.remove("knot.dds")
    Path("sheet.fbx").write_text(FBX)
    in_python = libraries_of(sys.executable, "-c", JOBS)
    assert Path("knot.dds").read_bytes() == Path("expected.dds").read_bytes()
    if sys.argv[1] != "wheel":
        return
    modules = "import concurrent.futures.thread, json, numpy, pickle, subprocess, tempfile"
    check_bundled(in_python - libraries_of(sys.executable, "-c", modules))
    (program,) = Path(sys.prefix).glob("lib/*/site-packages/_nearfield/nearfield")
    options = "-o", "out.png", "--quiet", "--device", "cpu"
    in_program = libraries_of(program, "bake", "paw.svg", *options)
    in_program |= libraries_of(program, "bake", "sheet.fbx", *options)
    check_bundled(
        in_program | libraries_of(program, "render", "font.woff", "--string", "Hi", *options)
    )
    check_notices()


main()
