"""The viewer's page, as a user sees and works it."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from browser import Browser, decode_png
from PIL import Image

SIZE = (128, 96)


class Viewer:
    def __init__(self, browser, nearfield):
        self.browser = browser
        self.nearfield = nearfield

    def show(self, *arguments, size=SIZE):
        """Writes a page, opens it with its panel out of the way, and returns its picture."""
        self.nearfield("view", *arguments, "-o", "page.html")
        self.open(self.nearfield.folder / "page.html", size)
        return self.picture()

    def open(self, path, size=SIZE):
        self.browser.open(path, size)
        self.browser.run("document.getElementById('panel').style.visibility = 'hidden'")

    def settle(self):
        self.browser.wait_for("document.querySelector('canvas').ariaBusy === 'false'")

    def picture(self):
        self.settle()
        url = self.browser.run("document.querySelector('canvas').toDataURL()")
        return decode_png(url.split(",")[1])

    def text(self, name):
        return self.browser.run(f"document.getElementById('{name}').textContent")

    def click(self, name):
        self.browser.run(f"document.getElementById('{name}').click()")

    def control(self, label, kind="range"):
        """JavaScript for the input that has this label."""
        inputs = f"[...document.querySelectorAll('input[type={kind}]')]"
        return f"{inputs}.find((input) => input.ariaLabel === {label!r})"

    def set(self, label, value, kind="range"):
        control = f"Object.assign({self.control(label, kind)}, {{value: {value!r}}})"
        self.browser.run(f"{control}.dispatchEvent(new Event('input'))")

    def reading(self, x, y):
        """The distance and the place that are shown for the cursor."""
        self.browser.mouse("Moved", x, y)
        self.settle()
        return float(self.text("distance")), [float(part) for part in self.text("place").split(",")]

    def command(self):
        self.click("copy")
        self.browser.wait_for("document.getElementById('copied').textContent")
        return self.browser.run("document.getElementById('command').value")

    def rendered(self):
        """What the copied command draws, when a shell runs it."""
        program, folder = self.nearfield.path, self.nearfield.folder
        path = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run(
            ["bash", "-c", self.command()], cwd=folder, env=os.environ | path, check=True
        )
        return np.array(Image.open(folder / "nearfield-view.png").convert("RGB")).astype(int)

    def assert_reproduced(self, **limits):
        picture = self.picture()
        assert_alike(picture, self.rendered(), **limits)
        return picture


def assert_alike(first, second, mean=1.0, outliers=0.01):
    """Within `mean` of 255 on average, and within 24 at all but a share of the pixels."""
    difference = np.abs(first - second)
    assert first.std(axis=(0, 1)).max() > 10, "the picture is blank"
    assert difference.mean() <= mean
    assert (difference.max(axis=2) > 24).mean() <= outliers


def assert_unlike(first, second):
    assert (np.abs(first - second).max(axis=2) > 24).mean() > 0.03


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium")
    if not program:
        pytest.skip("Chromium is not installed")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    # Animations then start paused.
    still = {"name": "prefers-reduced-motion", "value": "reduce"}
    browser.call("Emulation.setEmulatedMedia", features=[still])
    yield browser
    browser.close()


@pytest.fixture
def viewer(browser, nearfield):
    """Each test also shows that the console stayed empty, and that only its own files were read."""
    browser.leave()
    yield Viewer(browser, nearfield)
    assert browser.complaints() == []
    own = Path(nearfield.folder).as_uri()
    assert [url for url in browser.requests() if not url.startswith((own, "data:"))] == []
