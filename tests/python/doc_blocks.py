"""The code blocks of the README and the docs, and the files that they take for granted.

Every block is checked according to its language, and one in an unknown language fails. The only
way out is to say why, on the line above it: <!-- Not run here: it needs a Mac. -->
"""

import re
import shutil
from dataclasses import dataclass

import numpy as np
from asset_writers import Gltf
from atlas_support import CJK, DEJAVU
from cli_support import KNOT, ROOT
from PIL import Image
from test_custom_node import RING

FENCE = re.compile(
    r"^(?P<excuse><!-- Not run here: .+? -->\n)?(?P<indent> *)```(?P<language>.*)\n"
    r"(?P<text>(?:.*\n)*?) *```$",
    re.MULTILINE,
)
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("*/README.md"), *ROOT.glob("docs/**/*.md")]
VARIABLE_FONT = ROOT.parent / "shared" / "data" / "flat" / "fonts" / "Outfit-VF.ttf"


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def blocks(*languages):
    """Those to check, in these languages or else in any."""
    found = []
    for page in sorted(page for page in PAGES if not page.parent.name.startswith(".")):
        text = page.read_text(encoding="utf-8")
        for match in FENCE.finditer(text):
            if not match["excuse"] and (not languages or match["language"] in languages):
                line = text.count("\n", 0, match.start()) + 1
                body = re.sub(f"(?m)^{match['indent']}", "", match["text"])
                found.append(
                    Block(page.relative_to(ROOT).as_posix(), line, match["language"], body)
                )
    return found


def add_scenes(nearfield):
    house = Gltf()
    house.node(house.primitive(), name="Wall")
    house.node(house.primitive(), name="Glass", translation=[5, 0, 0])
    for name in ("house.glb", "level.glb"):
        house.save(nearfield, name)
    nearfield("pack", "level.glb", "-o", "level.nfw")
    hero = Gltf()
    hero.animate("Walk", hero.node(hero.primitive()), "translation", [0, 1], [[0, 0, 0], [1, 0, 0]])
    hero.save(nearfield, "hero.glb")


def add_props(nearfield):
    """Fills the program's folder with small stand-ins for the reader's own files."""
    folder = nearfield.folder
    shutil.copytree(KNOT.parent, folder / "examples")
    (folder / "strings").mkdir()
    links = {
        "knot.obj": KNOT,
        "DejaVuSans.ttf": DEJAVU,
        "Inter.ttf": DEJAVU,
        "Outfit.ttf": VARIABLE_FONT,
        "NotoSansCJK.ttc": CJK,
    }
    for name, target in links.items():
        (folder / name).symlink_to(target)
    for name in ("coin.svg", "icon.svg"):
        shutil.copy(KNOT.parent / "paw.svg", folder / name)
    texts = {
        "strings.csv": "start,Start,Démarrer\n",
        "strings/zh.json": '{"start": "开始"}',
        "black-on-white.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">'
        '<rect width="8" height="8" fill="white"/><circle cx="4" cy="4" r="2"/></svg>',
        "blob.glsl": "float scene(vec2 p) { return length(p) - 1.0 - 0.1 * iTime; }",
        "scene.glsl": next(b.text for b in blocks("glsl") if b.page == "docs/formulas.md"),
        "prospero.vm": "x var-x\ny var-y\nd max x y\n",
        "ring.t3d": RING,
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    for name in ("logo.png", "scan.jpg", "logo-sdf-old.png"):
        Image.radial_gradient("L").save(folder / name)
    np.save(folder / "p.npy", np.zeros((2, 3)))
    add_scenes(nearfield)
