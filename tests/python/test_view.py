"""`nearfield view`, in a browser."""

import json
import os
import re
import shutil
import signal
import stat
import time
from pathlib import Path

import numpy as np
import pytest
from asset_writers import Gltf
from cli_support import BOX_CORNERS, KNOT, ROOT
from PIL import Image, ImageDraw
from render_support import render
from view_support import SIZE, assert_alike, assert_unlike, browser, viewer  # noqa: F401

# ruff: noqa: F811 (the fixtures are imported)

SCENE = """
uniform float radius = 0.5; // @range 0.1 1.5
uniform vec3 tint = vec3(0.9, 0.3, 0.2); // @color
uniform vec3 sun = vec3(0.9, 0.0, 0.0); // The marcher has a property of this name.
vec4 scene(vec3 p) {
    vec4 ball = vec4(tint, length(p - vec3(0.0, 0.3 * sin(iTime), 0.0)) - radius);
    return op_union(ball, vec4(0.2, 0.4, 0.9, sd_box(p - sun, vec3(0.3, 0.5, 0.2))));
}
"""
DISC = "uniform float radius = 0.5;\nfloat scene(vec2 p) { return length(p) - radius; }\n"
SIZE_OPTION = ["--size", "x".join(map(str, SIZE))]


def test_a_3d_formula_is_what_render_draws_however_it_is_changed(viewer, nearfield, tmp_path):
    (tmp_path / "scene.glsl").write_text(SCENE)
    before = viewer.show("scene.glsl")
    assert_alike(before, render(nearfield, "scene.glsl", *SIZE_OPTION))
    radius = viewer.control("radius")
    assert viewer.browser.run(f"[{radius}.min, {radius}.max]") == ["0.1", "1.5"]

    for change in (
        lambda: viewer.browser.drag((60, 60), (85, 70)),
        lambda: viewer.browser.mouse("Wheel", 60, 60, deltaX=0, deltaY=300),
        lambda: viewer.browser.drag((60, 60), (50, 70), modifiers=8),
        lambda: viewer.set("radius", 0.8),  # Past the box that was found for it.
        lambda: viewer.set("tint", "#20c040", "color"),
        lambda: viewer.set("time", 1.5),
    ):
        change()
        viewer.browser.wait_for("document.getElementById('command').hidden")
        after = viewer.assert_reproduced()
        assert_unlike(before, after)
        before = after


def test_a_slice_shows_the_distances(viewer):
    whole = viewer.show("-e", "sd_sphere(p - vec3(1, 2, 3), 1.0)", "--samples", 1, "--sun", "0,1,0")
    depth, place = viewer.reading(64, 48)
    assert np.linalg.norm(np.subtract(place, [1, 2, 3])) == pytest.approx(1, abs=0.005)
    eye = re.search(r"--eye=(\S+)", viewer.command())[1].split(",")
    assert np.linalg.norm(np.array(eye, float) - place) == pytest.approx(depth, abs=0.005)

    viewer.browser.press("x")
    viewer.set("position", 1.5)
    assert_unlike(whole, viewer.picture())
    for _ in ("in the scene", "face on"):
        distance, place = viewer.reading(70, 40)
        assert place[0] == 1.5
        assert distance == pytest.approx(
            np.linalg.norm(np.subtract(place, [1, 2, 3])) - 1, abs=2e-3
        )
        viewer.click("face-on")
    viewer.click("face-on")
    viewer.assert_reproduced(mean=3, outliers=0.02)


def test_a_2d_formula_is_what_render_draws(viewer, nearfield):
    badge = ROOT / "examples" / "badge.glsl"
    first = viewer.show(badge, size=(200, 150))
    assert_alike(first, render(nearfield, badge, "--size", "200x150"))
    viewer.set("teeth", 7)
    viewer.set("outline", 0.05)
    viewer.set("shadow", 0.1)
    viewer.browser.drag((100, 75), (120, 65))
    assert_unlike(first, viewer.assert_reproduced(mean=1.5))
    viewer.click("distances")
    viewer.assert_reproduced(mean=3, outliers=0.02)


def test_touches_and_keys_move_the_camera(viewer):
    viewer.show("-e", "sd_circle(p, 1.0)", "--bounds", "-4,-3,4,3")
    assert viewer.reading(96, 24) == (1.5, [2, 1.5])
    viewer.browser.touch("Start", (48, 48), (80, 48))
    viewer.browser.touch("Move", (32, 48), (96, 48))
    viewer.browser.touch("End")
    assert viewer.reading(96, 24)[1] == pytest.approx([1, 0.75], abs=0.01)
    viewer.browser.press("r")
    viewer.browser.press("+")
    assert viewer.reading(96, 24)[1] == pytest.approx([2 / 1.2, 1.5 / 1.2], abs=0.01)
    viewer.browser.press("ArrowRight")
    assert viewer.reading(96, 24)[1][0] < 1.5


def make_image(nearfield):
    image = Image.new("L", (97, 71))
    ImageDraw.Draw(image).polygon([(10, 8), (85, 30), (30, 62)], 255)
    image.save(nearfield.folder / "in.png")
    return ["in.png", "--invert"]


def make_baked(source, output, *options):
    def make(nearfield):
        nearfield("bake", ROOT / "examples" / source, "-o", output, "--res", 45, *options)
        return [output]

    return make


def make_level(nearfield):
    scene = Gltf()
    scene.node(scene.primitive(BOX_CORNERS))
    scene.node(mesh=0, translation=[1, 0, -3])
    nearfield("pack", scene.save(nearfield), "-o", "level.nfw")
    return ["level.nfw", "--res", 96, "--samples", 1, "--shadow-reach", 0]


KINDS = {
    "mesh": lambda _: [KNOT, "--res", 96, "--source-up", "z", "--samples", 1],
    "fields": lambda _: [ROOT / "examples" / "melt.glsl", "--samples", 1, "--fill", "red"],
    "endless": lambda _: ["-e", "min(p.y + 1.0, sd_sphere(p, 1.0))", "--samples", 1],
    "cut": lambda _: ["-e", "sd_gyroid(p, 1.0, 0.1)", "--samples", 1, "--background", "navy"],
    "svg": lambda _: [ROOT / "examples" / "fox.svg", "--outline"],
    "image": make_image,
    "msdf": make_baked("paw.svg", "paw.png", "--type", "msdf", "--format", "u8"),
    "u16": make_baked("badge.glsl", "badge.png", "--format", "u16"),
    "volume": make_baked("knot.obj", "knot.npy"),
    "level": make_level,
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_input_is_what_render_draws(viewer, nearfield, kind):
    viewer.show(*KINDS[kind](nearfield))
    viewer.assert_reproduced(mean=2, outliers=0.02)


def test_it_draws_only_while_something_changes(viewer):
    first = viewer.show("-e", "sd_circle(p - vec2(sin(9.0 * iTime), 0.0), 1.0)")
    viewer.browser.run("""
        window.frames = 0;
        const request = requestAnimationFrame;
        requestAnimationFrame = (callback) => { frames++; return request(callback); };""")
    rest = "new Promise((done) => { frames = 0; setTimeout(() => done(frames), 200); })"
    assert viewer.browser.run(rest) == 0
    viewer.browser.press(" ")
    viewer.browser.wait_for(f"{viewer.control('time')}.value > 0.1")
    assert viewer.browser.run("frames") > 0
    viewer.click("play")
    assert (first != viewer.assert_reproduced()).any()
    assert viewer.browser.run(rest) == 0


def test_it_survives_a_lost_context(viewer):
    first = viewer.show(ROOT / "examples" / "paw.svg", "--res", 128)
    viewer.browser.run("""
        window.gl = document.querySelector("canvas").getContext("webgl2");
        window.switcher = gl.getExtension("WEBGL_lose_context");
        switcher.loseContext();""")
    viewer.browser.wait_for("!document.getElementById('fault').hidden")
    viewer.browser.press("r")
    viewer.browser.run("switcher.restoreContext()")
    viewer.browser.wait_for("document.getElementById('fault').hidden")
    assert_alike(first, viewer.picture(), mean=0)
    viewer.browser.events = [e for e in viewer.browser.events if "CONTEXT_LOST" not in str(e)]


@pytest.mark.parametrize("ending", ["", "\n\x1b\udcff"])
def test_markup_in_names_stays_text(viewer, tmp_path, ending):
    name = f"-<img src=x onerror=alert(1)> $(touch a) `touch b` 'é\" 🦊\\{ending}.json"
    label = "</script><script>alert(2)</script><!-- ';touch c; a=b &amp;"
    nodes = {
        label: {"type": "parameter", "value": 0.5},
        "disc": {"type": "sd_circle", "inputs": {"p": "p", "radius": label}},
    }
    (tmp_path / name).write_text(
        json.dumps({"format_version": 1, "dimension": 2, "nodes": nodes, "result": "disc"})
    )
    viewer.nearfield("view", "-o", "page.html", "--quiet", "--", name)
    assert (tmp_path / "page.html").read_bytes().isascii()
    viewer.open(tmp_path / "page.html")
    first = viewer.picture()
    title = viewer.browser.run("JSON.stringify(document.getElementById('title').textContent)")
    assert json.loads(title) == name
    assert viewer.browser.run("document.querySelector('.row span').textContent") == label
    assert viewer.browser.run("[document.images.length, document.scripts.length]") == [0, 2]
    viewer.set(label, 0.3)
    assert_unlike(first, viewer.assert_reproduced())
    assert {path.name for path in tmp_path.iterdir()} == {name, "page.html", "nearfield-view.png"}


def test_the_page_runs_no_script_but_its_own(viewer, tmp_path):
    viewer.nearfield("view", "-e", "sd_circle(p, 1.0)", "-o", "page.html")
    page = tmp_path / "page.html"
    (tmp_path / "other.js").write_text("window.ran = true")
    added = "<script>window.ran = true</script><script src='other.js'></script></body>"
    page.write_text(page.read_text().replace("</body>", added))
    viewer.open(page)
    viewer.settle()
    assert viewer.browser.run("window.ran") is None
    assert len(viewer.browser.complaints()) == 2
    viewer.browser.leave()


@pytest.fixture
def live(nearfield, tmp_path):
    """Starts the command, and returns it with the page that it hands to a stand-in browser."""
    opener, opened = tmp_path / "opener", tmp_path / "opened"
    opener.write_text(f'#!/bin/sh\nprintf %s "$1" > {opened}.part && mv {opened}.part {opened}\n')
    opener.chmod(0o755)
    (tmp_path / "temporary $(x) #1").mkdir()
    settings = {"BROWSER": str(opener), "TMPDIR": str(tmp_path / "temporary $(x) #1")}
    started = []

    def start(*arguments):
        started.append(nearfield.start("view", *arguments, env=settings))
        deadline = time.monotonic() + 60
        while not opened.exists():
            assert started[0].poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return started[0], Path(opened.read_text())

    yield start
    for process in started:
        with process:
            process.kill()


def test_saving_updates_the_page(viewer, live, tmp_path):
    source, part = tmp_path / "scene.glsl", tmp_path / "part.glsl"
    source.write_text('#include "part.glsl"\n' + DISC.replace("length(p)", "shape(p)"))
    process, page = live("scene.glsl")
    assert stat.S_IMODE(page.parent.stat().st_mode) == 0o700
    viewer.open(page)

    def wait_for_fault(text):
        viewer.browser.wait_for(
            f"document.getElementById('message').textContent.includes({text!r})"
        )

    def wait_for_distance(expected):
        viewer.browser.wait_for("document.getElementById('fault').hidden")
        viewer.browser.mouse("Moved", 100, 70)
        place = "...document.getElementById('place').textContent.split(',')"
        shown = "document.getElementById('distance').textContent"
        viewer.browser.wait_for(f"((x, y) => Math.abs({expected} - {shown}) < 2e-3)({place})")

    wait_for_fault("part.glsl")
    part.write_text("float shape(vec2 p) { return length(p); }")
    wait_for_distance("Math.hypot(x, y) - 0.5")
    viewer.set("radius", 0.25)
    viewer.browser.drag((60, 60), (70, 70))
    good, place = viewer.picture(), viewer.reading(100, 70)[1]

    part.write_text("float shape(vec2 p) { return lenght(p) <b; }")
    wait_for_fault("part.glsl:1:")
    assert "return lenght(p) <b; }\n" in viewer.text("excerpt")
    assert (viewer.picture() == good).all()

    (tmp_path / "saved").write_text("float shape(vec2 p) { return abs(p.x) + abs(p.y); }")
    os.replace(tmp_path / "saved", part)
    wait_for_distance("Math.abs(x) + Math.abs(y) - 0.25")
    assert viewer.reading(100, 70)[1] == place

    source.write_text(DISC.replace("0.5", "0.125"))
    wait_for_distance("Math.hypot(x, y) - 0.125")
    assert viewer.browser.complaints() == []

    process.send_signal(signal.SIGINT)
    assert process.wait(60) == -signal.SIGINT
    assert list(page.parent.parent.iterdir()) == []
    viewer.browser.wait_for("document.getElementById('live').textContent === 'stopped'")
    viewer.browser.leave()  # It learns that from scripts that fail to load.


def test_a_file_that_a_formula_samples_is_followed(live, tmp_path):
    shutil.copy(ROOT / "examples" / "paw.svg", tmp_path / "shape.svg")
    _, page = live("-e", 'field("shape.svg", p.xy)', "--res", 32)
    scene = page.with_name("scene.js")
    first, deadline = scene.read_text(), time.monotonic() + 60
    shutil.copy(ROOT / "examples" / "fox.svg", tmp_path / "shape.svg")
    while scene.read_text() == first:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_standard_input_is_kept_in_the_command(viewer, tmp_path):
    (tmp_path / "piped").write_text(DISC)
    with (tmp_path / "piped").open() as text:
        viewer.nearfield("view", "-", "--set", "radius=2", "-o", "page.html", stdin=text)
    viewer.open(tmp_path / "page.html")
    viewer.set("radius", 1)
    viewer.assert_reproduced()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.glsl"], 1, "missing.glsl"),
        ([KNOT, "-o", "page.png"], 2, "must end in .html"),
        ([KNOT, "--json"], 2, "add -o"),
        ([KNOT, "--outline"], 2, "are for 2D"),
        ([KNOT, "--style", "debug"], 2, "has a slice"),
        ([KNOT, "--res", 2000], 1, "256 MB"),
        (["-e", "sd_circle(p, 1.0)", "--eye", "1,2,3", "-o", "no/page.html"], 1, "no/page.html"),
    ],
)
def test_a_refusal_opens_and_leaves_nothing(nearfield, tmp_path, arguments, status, message):
    settings = {"BROWSER": "true", "TMPDIR": str(tmp_path)}
    assert message in nearfield.fails("view", *arguments, status=status, env=settings)
    assert list(tmp_path.iterdir()) == []
