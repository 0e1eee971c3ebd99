"""Every code block in the README and the docs is run. See doc_blocks.py."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cli_support import ROOT
from doc_blocks import PAGES, VARIABLE_FONT, add_props, blocks
from PIL import Image

SHELL = ("sh", "console")

# Stand-ins for the clipboard, and for the reader who ends a view with Ctrl-C.
PRELUDE = """
clip() { cat; }
nearfield() {
    if [[ $1 == view && " $* " != *" -o "* ]]; then
        BROWSER=true timeout --signal INT --kill-after 20 1 nearfield "$@" || (($? == 124))
    else
        command nearfield "$@"
    fi
}
"""

# A GLSL block is a whole formula, unless it has one of these texts. Then it goes in at the @.
FORMULA_PARTS = {
    "i < count; i++": "uniform int count = 3; float scene(vec3 p) { float d = 1.0;\n@"
    "d = min(d, length(p) - 0.5); } return d; }",
    "hint_range(3, 40)": "@vec4 scene(vec3 p) { return vec4(skin, length(p) - blend); }",
    "/// @exact": "@float scene(vec2 p) { return sd_circle(p); }",
}
SHADER_PARTS = {
    "texture(level,": "uniform sampler3D level; uniform vec3 point;"
    "uniform float offset, scale, cell, resolution; void main() {\n@}",
    "texture(glyphs,": "uniform sampler2D glyphs; uniform vec2 uv;"
    "uniform float range, pixels_per_em, size; void main() {\n@}",
    "nearfield_world.glsl": "#extension GL_GOOGLE_include_directive : require\n"
    "uniform vec3 sun_color, sky_color;\n@void main() {}",
}


def run(*command, cwd, **options):
    result = subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, timeout=600, check=False, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_no_block_is_in_an_unchecked_language():
    # The package's tests run those in Python.
    checked = {*SHELL, "c", "cmake", "glsl", "json", "python", "text"}
    assert [str(block) for block in blocks() if block.language not in checked] == []


@pytest.mark.parametrize("page", sorted({block.page for block in blocks(*SHELL)}))
def test_commands(nearfield, tmp_path, page):
    """A page's commands run in order, in one folder."""
    script = "".join(block.text for block in blocks(*SHELL) if block.page == page)
    if "Outfit.ttf" in script and not VARIABLE_FONT.exists():
        pytest.skip(f"the shared data is absent: {VARIABLE_FONT}")
    add_props(nearfield)
    script = PRELUDE + re.sub(r"(?m)^\$ ", "", script)
    env = os.environ | {"PATH": f"{nearfield.path.parent}:{os.environ['PATH']}"}
    run("bash", "-exo", "pipefail", "-c", script, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL)


def as_program(fragment):
    """The fragment's own nf_error gives way to the context's, which is then checked."""
    function = re.compile(r"^static .*?^}\n", re.MULTILINE | re.DOTALL)
    body = function.sub("", fragment).replace("nf_error error;\n", "")
    functions = "".join(function.findall(fragment))
    return f'#include "doc_context.h"\n{functions}static void example(void) {{\n{body}}}\n'


@pytest.mark.parametrize("block", blocks("c"), ids=str)
def test_c(nearfield, tmp_path, block):
    add_props(nearfield)
    build = nearfield.path.parent
    sanitizers = re.search("NEARFIELD_SANITIZE:STRING=(.*)", (build / "CMakeCache.txt").read_text())
    options = [f"-fsanitize={sanitizers[1]}"] if sanitizers[1] else []
    options += ["-Werror", f"-I{ROOT / 'include'}", f"-I{Path(__file__).parent}"]
    options += [f"-L{build}", f"-Wl,-rpath,{build}", "-lnearfield", "-lzstd", "-lm"]
    source = block.text if "int main(" in block.text else as_program(block.text)
    (tmp_path / "example.c").write_text(source, encoding="utf-8")
    run("cc", "example.c", "-o", "example", *options, cwd=tmp_path)
    # Fragments leave the freeing to the reader.
    run("./example", cwd=tmp_path, env=os.environ | {"LSAN_OPTIONS": "detect_leaks=0"})


@pytest.mark.parametrize("block", blocks("cmake"), ids=str)
def test_cmake(block):
    """It is part of the project that .ci/installed.sh builds."""
    assert block.text in (ROOT / ".ci" / "installed" / "CMakeLists.txt").read_text()


def completed(block, parts):
    return next((t.replace("@", block.text) for key, t in parts.items() if key in block.text), None)


@pytest.mark.parametrize("block", blocks("glsl"), ids=str)
def test_glsl(nearfield, tmp_path, block):
    add_props(nearfield)
    if shader := completed(block, SHADER_PARTS):
        nearfield("pack", "level.glb", "-o", "level.nfw", "--export", "gpu")
        (tmp_path / "gpu" / "a.frag").write_text(f"#version 450\n{shader}")
        run("glslangValidator", "-G", "--amb", "--aml", "gpu/a.frag", cwd=tmp_path)
    else:
        (tmp_path / "a.glsl").write_text(completed(block, FORMULA_PARTS) or block.text)
        nearfield("bake", "a.glsl", "-o", "a.npy", "--res", 16)


@pytest.mark.parametrize("block", blocks("json"), ids=str)
def test_json(nearfield, tmp_path, block):
    """A node file, or else the sidecar of a sheet."""
    is_graph = '"nodes"' in block.text
    (tmp_path / ("a.json" if is_graph else "a.png.json")).write_text(block.text)
    if not is_graph:
        Image.fromarray(np.zeros((4 * 32, 4 * 64), np.uint8)).save(tmp_path / "a.png")
    nearfield("bake", "a.json" if is_graph else "a.png", "-o", "a.npy", "--res", 16)


@pytest.mark.parametrize("block", blocks("text"), ids=str)
def test_text(nearfield, tmp_path, block):
    """A formula's error, which quotes its line."""
    line = block.text.splitlines()[1].removeprefix("    ")
    (tmp_path / "scene.glsl").write_text(f"\n\nfloat scene(vec3 p) {{\n{line}\n}}\n")
    assert nearfield("info", "scene.glsl", status=1).stderr == block.text


def anchors(page):
    """Those that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(
        r"\]\(([^):# ]*)#?([^): ]*)\)", page.read_text(encoding="utf-8")
    ):
        yield (page.parent / path).resolve() if path else page, anchor


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_readme_lists_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links(ROOT / "README.md")}
