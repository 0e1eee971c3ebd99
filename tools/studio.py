"""Running the built program to make pictures."""

import subprocess
from pathlib import Path

from PIL import Image, ImageSequence

ROOT = Path(__file__).resolve().parents[1]
BACKGROUND, INK = "#262d40", "#c9d1e4"


class Studio:
    """Runs the program in a scratch folder."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder

    def run(self, *arguments: object) -> None:
        words = [str(self.program), *map(str, arguments), "--quiet"]
        subprocess.run(words, cwd=self.folder, check=True)

    def frames(self, source: object, side: int, options: str = "") -> list[Image.Image]:
        self.run("render", source, "-o", "out.apng", "--size", side, *options.split())
        with Image.open(self.folder / "out.apng") as animation:
            return [frame.convert("RGB") for frame in ImageSequence.Iterator(animation)]

    def still(self, source: object, side: int, options: str = "") -> Image.Image:
        return self.frames(source, side, f"--frames 1 {options}")[0]
