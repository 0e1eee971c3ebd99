"""Makes the pictures in docs/images/ with the built program: python -m tools.pictures PROGRAM"""

import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tools.gallery import EXAMPLES, make_gallery
from tools.studio import BACKGROUND, INK, ROOT, Studio

FOX, PAW = ROOT / "examples" / "fox.svg", ROOT / "examples" / "paw.svg"
CAPTION_HEIGHT = 44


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


def playground(studio: Studio) -> Image.Image:
    camera = "--eye 0.9,2.9,9.4 --look 0.12,0.72,0 --fov 17.5 --sun -0.55,0.7,0.55"
    return studio.still(EXAMPLES / "playground.glsl", 1600, f"--size 1600x660 {camera}")


def views(studio: Studio) -> Image.Image:
    looks = ["--style shaded", "--style normal", "--style depth", "--style steps", "--slice y=0.2"]
    source = EXAMPLES / "still_life.glsl"
    panels = [studio.still(source, 240, f"--size 240x240 {look}") for look in looks]
    return side_by_side(panels, looks)


def save(picture: Image.Image, path: Path) -> None:
    picture.save(path, optimize=True, quality=86, subsampling=0)
    print(f"Wrote {path.relative_to(ROOT)}")


def main() -> None:
    images = ROOT / "docs" / "images"
    images.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        studio = Studio(Path(sys.argv[1]).resolve(), Path(folder))
        for make in (bitmap_and_field, styles, morph, strings):
            save(make(studio), images / f"{make.__name__.replace('_', '-')}.png")
        for make in (playground, views):
            save(make(studio), images / f"{make.__name__}.jpg")
        for name, sheet in make_gallery(studio):
            save(sheet, images / name)


if __name__ == "__main__":
    main()
