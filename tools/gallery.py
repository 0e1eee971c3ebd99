"""docs/gallery.md and its contact sheets: every example, and every shape of the library."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tools.studio import BACKGROUND, INK, ROOT, Studio

EXAMPLES = ROOT / "examples"
SOURCE_TYPES = {".glsl", ".hlsl", ".json", ".obj", ".svg"}
CAPTION_HEIGHT = 24
SOLID_COLORS = ["e8553d", "f2a730", "3fb28c", "3584e4", "9a62e0"]

Sheet = tuple[str, Image.Image]

INTRODUCTION = """# Gallery

`./dev pictures` makes this page. Each picture is from `nearfield render`, with the camera and the
light that it chooses itself.
"""


def contact_sheet(panels: list[Sheet], columns: int) -> Image.Image:
    width, height = panels[0][1].width, panels[0][1].height + CAPTION_HEIGHT
    sheet = Image.new("RGB", (width * columns, height * -(-len(panels) // columns)), BACKGROUND)
    font = ImageFont.load_default(13)
    for index, (caption, panel) in enumerate(panels):
        left, top = index % columns * width, index // columns * height
        sheet.paste(panel, (left, top))
        place = left + width / 2, top + height - CAPTION_HEIGHT / 2
        ImageDraw.Draw(sheet).text(place, caption, INK, font, anchor="mm")
    return sheet


def example_files() -> list[Path]:
    return sorted(path for path in EXAMPLES.iterdir() if path.suffix in SOURCE_TYPES)


def examples_sheet(studio: Studio) -> Image.Image:
    def dimension(path: Path) -> int:
        report = subprocess.check_output([studio.program, "info", path, "--json"])
        return len(json.loads(report)["bounds"]["min"])

    panels = []
    for path in sorted(example_files(), key=dimension, reverse=True):
        look = "--size 400x300" + (" --shadow" if dimension(path) == 2 else "")
        panels.append((path.name, studio.still(path, 400, look)))
    return contact_sheet(panels, 3)


def library_calls(studio: Studio) -> dict[str, list[tuple[str, str]]]:
    """The name and the example of each entry, by the title of its section."""
    entries = json.loads(subprocess.check_output([studio.program, "shapes", "--all", "--json"]))
    sections: dict[str, list[tuple[str, str]]] = {"3D shapes": [], "2D shapes": [], "Operators": []}
    for entry in entries:
        call = entry["name"], entry.get("example")
        if entry["kind"] == "shape":
            sections[f"{entry['dimension']}D shapes"].append(call)
        elif entry["name"].startswith("op_") and call[1]:
            sections["Operators"].append(call)
    return sections


def library_sheet(studio: Studio, calls: list[tuple[str, str]], columns: int) -> Image.Image:
    side = 1200 // columns
    panels = []
    for index, (name, call) in enumerate(calls):
        look = f"--size {side}x{side} --fill {SOLID_COLORS[index % len(SOLID_COLORS)]}"
        look += " --bounds -1,-1,-1,1,0,1" if name == "sd_plane" else ""
        panels.append((name, studio.still(f"-e={call}", side, look)))
    return contact_sheet(panels, columns)


def make_gallery(studio: Studio) -> Iterator[Sheet]:
    """Yields each sheet with its file's name, then writes the page."""
    yield "gallery-examples.jpg", examples_sheet(studio)
    links = ", ".join(f"[{path.name}](../examples/{path.name})" for path in example_files())
    parts = [INTRODUCTION, "## Examples\n", "![Each example](images/gallery-examples.jpg)\n"]
    parts.append(links.replace(", ", ",\n") + "\n")
    for title, calls in library_calls(studio).items():
        name = f"gallery-{title.lower().replace(' ', '-')}.jpg"
        yield name, library_sheet(studio, calls, 6 if title == "3D shapes" else 8)
        parts += [f"## {title}\n", f"![{title}](images/{name})\n"]
        parts.append("| In the order shown, for `nearfield render -e` |\n|---|")
        parts.append("".join(f"| `{call}` |\n" for _, call in calls))
    (ROOT / "docs" / "gallery.md").write_text("\n".join(parts))
