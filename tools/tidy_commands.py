"""Picks what clang-tidy checks: python -m tools.tidy_commands BUILD_FOLDER OUTPUT_FOLDER

clang-tidy checks a file once for each way that it is compiled. A kernel's text is the same for
every instruction set, so once is enough, except where the headers differ.
"""

import json
import re
import sys
from pathlib import Path

Command = dict[str, str]

INCLUDE = re.compile(r'^\s*#\s*include "([^"]+)"', re.MULTILINE)
PER_ISA = re.compile(r"^\s*#\s*(el)?if.*(__AVX|LANES_HAVE|LANE_COUNT|LANES\b)", re.MULTILINE)


def per_isa_files(source: Path, root: Path, seen: set[Path]) -> set[Path]:
    """Those among `source` and all that it includes whose text depends on the instruction set."""
    if source in seen or not source.is_file():
        return set()
    seen.add(source)
    text = source.read_text(encoding="utf-8")
    found = {source} if PER_ISA.search(text) else set()
    for name in INCLUDE.findall(text):
        found |= per_isa_files(root / name, root, seen)
    return found


def choose(commands: list[Command], root: Path) -> list[Command]:
    """One command for each file, and all of them for the first kernel to reach a per-ISA file."""
    ways: dict[Path, list[Command]] = {}
    for command in commands:
        ways.setdefault(Path(command["file"]), []).append(command)
    chosen: list[Command] = []
    covered: set[Path] = set()
    for source, its_commands in ways.items():
        if source.name.startswith("embedded_"):  # Made by the build.
            continue
        varying = per_isa_files(source, root, set()) if source.stem.endswith("_simd") else set()
        chosen += its_commands if varying - covered else its_commands[:1]
        covered |= varying
    return chosen


if __name__ == "__main__":
    build, output = map(Path, sys.argv[1:])
    everything = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    output.mkdir(exist_ok=True)
    (output / "compile_commands.json").write_text(json.dumps(choose(everything, Path("src"))))
