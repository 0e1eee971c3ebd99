"""The limits of docs/limits.md that no command can reach."""

import re

import numpy as np
import pytest
from package_support import DEJAVU, ROOT

import nearfield as nf

PAGE = (ROOT / "docs" / "limits.md").read_text("utf-8")
DOCUMENTED = dict(re.findall(r"(?m)\| `([^`|]+)` \| (limit|argument) \|$", PAGE))
ERRORS = {"limit": nf.LimitError, "argument": nf.ArgumentError}


def world(*scales):
    made = nf.World()
    volume = made.add_volume(nf.Formula("sd_sphere(p, 0.7)"), res=8)
    made.add(volume, np.diag([*(scales or (1, 1, 1)), 1.0]))
    return made


def shape(text, **options):
    return nf.Shaper(nf.Font(DEJAVU)).shape(text, **options)


ZIGZAG = [(i % 2 * 1000, i) for i in range(2000)]
DASHED = nf.Part("M".ljust(len(ZIGZAG), "L"), ZIGZAG, stroke={"width": 0.2, "dashes": [0.2, 0.2]})
CASES = {
    "needs more than 4000000": lambda: nf.Outline(DASHED),
    "can be shaped at once": lambda: shape("a" * ((4 << 20) + 1)),
    "at most 64 features": lambda: shape("a", features=",".join(["kern"] * 65)),
    "a cache's sides": lambda: nf.GlyphCache(nf.Font(DEJAVU), size=(16388, 64)),
    "a morph's resolution": lambda: nf.Morph(*[nf.Formula("sd_circle(p)")] * 2, res=4097),
    "from 1 to 16 levels": lambda: nf.Clipmaps(world(), levels=17),
    "a clipmap's resolution": lambda: nf.Clipmaps(world(), res=513),
    "each side must be": lambda: world().shadows(positions=np.zeros((1, 16385, 3)), eye=(0, 5, 5)),
    "must start within": lambda: world().cast(origins=[(2e9, 0, 0)], directions=(1, 0, 0)),
    "flattens it": lambda: world(1, 1, 2e6),
    "scale the level up": lambda: world(1e-8, 1e-8, 1e-8),
}


@pytest.mark.parametrize("words", sorted(CASES.keys() | DOCUMENTED.keys()))
def test_past_the_limit(words):
    with pytest.raises(ERRORS[DOCUMENTED[words]], match=re.escape(words)):
        CASES[words]()
