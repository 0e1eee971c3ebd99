"""Every Python block in the README and the docs runs. Those of one page run in turn."""

import re
import shutil
import textwrap

import pytest
from package_support import DEJAVU, EXAMPLES, KNOT, ROOT, run_python

import nearfield as nf

BLOCK = re.compile(r"^ *```(?:python|py)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
PAGES = [
    page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if BLOCK.search(page.read_text())
]

# What a page takes for granted, and what must hold after it.
AROUND = {
    "formats.md": (
        "import json, numpy, nearfield",
        "assert numpy.allclose(distances, nearfield.load('a.npy').distances(), atol=1e-6)",
    ),
    "python.md": ("", "assert len(report.baked) == 2 and again.shape == volume.shape"),
}


def test_the_blocks_are_found():
    assert {page.name for page in PAGES} >= AROUND.keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_blocks_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    shutil.copy(DEJAVU, tmp_path)
    shutil.copy(KNOT, tmp_path)
    nf.load(KNOT).bake_to("a.npy", res=8, format="u8")
    before, after = AROUND.get(page.name, ("", ""))
    run_python("\n".join([before, *map(textwrap.dedent, BLOCK.findall(page.read_text())), after]))
