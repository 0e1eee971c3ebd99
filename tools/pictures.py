"""Makes the pictures in docs/images/ with the built program: python -m tools.pictures PROGRAM"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageSequence

ROOT = Path(__file__).resolve().parents[1]
FOX, PAW = ROOT / "examples" / "fox.svg", ROOT / "examples" / "paw.svg"
BACKGROUND, INK = "#262d40", "#c9d1e4"
CAPTION_HEIGHT = 44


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
        return self.frames(source, side, options)[0]


def side_by_side(panels: list[Image.Image], captions: list[str]) -> Image.Image:
    side = panels[0].width
    height = side + (CAPTION_HEIGHT if captions else 0)
    sheet = Image.new("RGB", (side * len(panels), height), BACKGROUND)
    for index, panel in enumerate(panels):
        sheet.paste(panel, (index * side, 0))
    font = ImageFont.load_default(18)
    for index, caption in enumerate(captions):
        place = (index + 0.5) * side, side + CAPTION_HEIGHT / 2
        ImageDraw.Draw(sheet).text(place, caption, INK, font, anchor="mm")
    return sheet


def bitmap_and_field(studio: Studio) -> Image.Image:
    """Both have 32 x 32 texels, and are magnified with bilinear filtering, as a GPU would."""
    side = 320
    bitmap = studio.still(FOX, 32).resize((side, side), Image.Resampling.BILINEAR)
    studio.run("bake", FOX, "-o", "fox.png", "--res", 32, "--padding", 0, "--type", "mtsdf")
    field, effects = (studio.still("fox.png", side, look) for look in ("", "--outline --shadow"))
    captions = ["32 px bitmap", "32 px distance field", "the same field, with effects"]
    return side_by_side([bitmap, field, effects], captions)


def styles(studio: Studio) -> Image.Image:
    neon = "--fill none --outline 1 --outline-color white --glow-color ff3d9a"
    looks = ["--outline --shadow", "--glow", neon, "--style debug"]
    return side_by_side([studio.still(FOX, 220, look) for look in looks], [])


def morph(studio: Studio) -> Image.Image:
    (studio.folder / PAW.name).write_bytes(PAW.read_bytes())
    frames = studio.frames(FOX, 126, f"--morph {PAW.name} --frames 13 --outline")
    return side_by_side([frames[i] for i in (0, 4, 5, 6, 7, 8, 12)], [])


def strings(studio: Studio) -> Image.Image:
    font = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
    studio.run("atlas", font, PAW, FOX, "-o", "ui.png")
    view = "--size 440x150"
    shaped = studio.still(font, 440, f"{view} --string office --outline --glow")
    baked = studio.still("ui.json", 440, f"{view} --string \ue000AVA\ue001 --outline 10 --shadow")
    sheet = Image.new("RGB", (2 * shaped.width, shaped.height))
    sheet.paste(shaped)
    sheet.paste(baked, (shaped.width, 0))
    return sheet


def main() -> None:
    images = ROOT / "docs" / "images"
    images.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        studio = Studio(Path(sys.argv[1]).resolve(), Path(folder))
        for make in (bitmap_and_field, styles, morph, strings):
            path = images / f"{make.__name__.replace('_', '-')}.png"
            make(studio).save(path, optimize=True)
            print(f"Wrote {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
