"""examples/web_font.js draws an atlas in Chromium as FreeType draws the font."""

import base64
import json

import numpy as np
from atlas_support import CJK, freetype_inside, make
from browser import decode_png
from cli_support import ROOT
from view_support import browser  # noqa: F401 (it is a fixture)

EM = 128


def data_url(kind, path):
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def test_chinese_text_from_two_pages(nearfield, browser):  # noqa: F811
    text = "骨头游戏"
    atlas = make(nearfield, CJK, "--face", 2, "--chars", text, "--page-size", 72, "--size", 34)
    assert len(atlas.paths) > 1
    script = data_url("text/javascript", ROOT / "examples" / "web_font.js")
    pages = [data_url("image/png", path) for path in atlas.paths]
    url = browser.run(f"""(async () => {{
        const size = {{width: {5 * EM}, height: {2 * EM}}};
        const gl = Object.assign(document.createElement("canvas"), size)
            .getContext("webgl2", {{alpha: false}});
        const {{loadFont}} = await import("{script}");
        const draw = await loadFont(gl, {json.dumps(atlas.document)}, {json.dumps(pages)});
        draw("{text}", {EM / 2}, {EM / 2}, {EM});
        return gl.canvas.toDataURL();
    }})()""")
    drawn = decode_png(url.split(",")[1])[..., 0] > 127
    wanted = np.zeros_like(drawn)
    for place, character in enumerate(text):
        wanted[:, place * EM : (place + 2) * EM] |= freetype_inside(CJK, character, EM, face=2)
    assert (drawn != wanted).sum() < 0.05 * wanted.sum()
    assert browser.complaints() == []
