"""Glyph tiles: their speed and their likeness to the glyph, beside msdfgen's and FreeType's."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bench import figures
from bench.figures import Case, Figure
from bench.machine import DRIVERS, SHARED_DATA, THREADS
from bench.measure import median_seconds, run
from bench.meshes import MissingDataError

METHOD = (
    "glyphs: tiles of range 4. Our time includes reading the outline. msdfgen's does not, and it "
    "runs without overlap support, which is its fastest for these fonts. FreeType's is that of its "
    "faster renderer. Wrong pixels are those of a 32 px MSDF rebuilt at 16x (bilinear, median) "
    "against FreeType's unhinted raster; msdfgen's figure is the better of its two ways, on the "
    "same glyphs. A speck is a patch of them that stays over an eighth, or a quarter, of a texel "
    "off the outline, taken as the pixels that the raster covers in part or the border of its ink."
)


@dataclass(frozen=True)
class Glyphs:
    """Every `step`-th code point from `first` to `last` or, if `last` is 0, glyph of the font."""

    font: Path
    weight: int = 0
    first: int = 0
    last: int = 0
    step: int = 1


DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
SANS_CJK = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
SERIF_CJK = SANS_CJK.with_name("NotoSerifCJK-Regular.ttc")
VARIABLE = SHARED_DATA / "flat" / "fonts"

IDEOGRAPHS = Glyphs(SANS_CJK, first=0x4E00, last=0x9FFF)
TIMED = {"latin": Glyphs(DEJAVU, first=0x21, last=0x24F), "cjk": replace(IDEOGRAPHS, step=50)}
WHOLE_FONTS = {
    "dejavu": Glyphs(DEJAVU),
    "noto-sans-cjk": Glyphs(SANS_CJK),
    "noto-serif-cjk": Glyphs(SERIF_CJK),
    **{
        f"{name.lower()}-{weight}": Glyphs(VARIABLE / f"{name}-VF.ttf", weight)
        for name in ("Outfit", "Nunito", "JetBrainsMono")
        for weight in (200, 400, 700)
    },
}
# What msdfgen reaches at best on ASCII, or on simple ideographs.
MOST_WRONG = {"dejavu": 0.0055, "noto-sans-cjk": 0.0046, "outfit-700": 0.0063, "nunito-700": 0.0109}


def drive(
    side: str, task: str, method: str, glyphs: Glyphs, size: int = 32, threads: int = THREADS
) -> list[float]:
    """What a driver prints: see drivers/glyphs.h."""
    if not glyphs.font.is_file():
        raise MissingDataError(f"there is no {glyphs.font}")
    driver = DRIVERS / f"glyphs_{side}_driver"
    chosen = glyphs.font, glyphs.weight, size, glyphs.first, glyphs.last, glyphs.step
    return [float(word) for word in run([driver, threads, task, method, *chosen]).split()]


def seconds(
    side: str, method: str, glyphs: Glyphs, size: int = 32, threads: int = THREADS
) -> float:
    return median_seconds(lambda: drive(side, "time", method, glyphs, size, threads)[1])


def speed(glyphs: Glyphs, size: int) -> list[Figure]:
    time = partial(seconds, glyphs=glyphs, size=size)
    freetype, renderer = min((time("freetype", name), name) for name in ("sdf", "bsdf"))
    return [
        figures.speed("MSDF", time("nearfield", "msdf"), "msdfgen", time("msdfgen", "plain"), 20),
        figures.speed("SDF", time("nearfield", "sdf"), f"FreeType {renderer}", freetype, 5),
    ]


class Verdict(NamedTuple):
    """What the task `picture` prints."""

    glyphs: float
    ink: float
    wrong: float
    specks: float
    near_specks: float
    deepest: float

    @property
    def wrong_share(self) -> float:
        return self.wrong / self.ink


def judge(side: str, method: str, glyphs: Glyphs) -> Verdict:
    return Verdict(*drive(side, "picture", method, glyphs)[:-1])


def specks(distance: str, ours: float, peer: float, sampled: float) -> Figure:
    theirs = f"msdfgen {peer:,.0f} in {sampled:,.0f} glyphs"
    return Figure(
        f"specks and holes over {distance} texel off", "0", not ours, f"{ours:.0f}", theirs
    )


def likeness(name: str) -> list[Figure]:
    glyphs, most = WHOLE_FONTS[name], MOST_WRONG.get(name)
    whole = judge("nearfield", "msdf", glyphs)
    # msdfgen would take minutes over a whole CJK font, so both sides get a sample of that too.
    sample = replace(glyphs, step=1 + int(whole.glyphs) // 7000 * 5)
    ours = (judge("nearfield", "msdf", sample) if sample.step > 1 else whole).wrong_share
    peers = [judge("msdfgen", method, sample) for method in ("plain", "scanline")]
    peer, sampled = min(each.wrong_share for each in peers), peers[0].glyphs
    what = f"wrong pixels, of ink ({whole.wrong_share:.2%} over all {whole.glyphs:,.0f} glyphs)"
    distance = drive("nearfield", "distance", "mtsdf", glyphs)[-1]
    published = (
        [figures.at_most("the same, all glyphs", whole.wrong_share, most, "{:.3%}")] if most else []
    )
    return [
        Figure(what, "≤ peer", ours <= peer, f"{ours:.2%}", f"msdfgen {peer:.2%}"),
        *published,
        specks("1/4", whole.specks, min(each.specks for each in peers), sampled),
        specks("1/8", whole.near_specks, min(each.near_specks for each in peers), sampled),
        figures.at_most("deepest wrong pixel", whole.deepest, 1, "{:.2f} px"),
        figures.at_most("true distance, worst error", distance, 0.05, "{:.3f} px"),
    ]


def cache() -> list[Figure]:
    sampled, sample_seconds = drive("msdfgen", "time", "plain", TIMED["cjk"], threads=1)[:2]
    command = [DRIVERS / "glyph_cache_driver", SANS_CJK, IDEOGRAPHS.first, IDEOGRAPHS.last]
    miss, hit, allocations, peak, unlike = (float(word) for word in run(command).split())
    peer = sample_seconds / sampled
    times = f"{1e6 * miss:,.0f} µs", f"msdfgen {1e6 * peer:,.0f} µs"
    return [
        figures.ratio("a miss, on one thread", peer / miss, 20, *times),
        figures.at_most(f"allocations by hits ({1e9 * hit:.0f} ns each)", allocations, 0, "{:.0f}"),
        figures.at_most("peak memory, streaming all ideographs", peak / 2**20, 4, "{:.2f} MiB"),
        figures.at_most("tiles unlike the atlas's", unlike, 0, "{:.0f}"),
    ]


CASES = [
    Case("glyphs/cache", cache),
    *(
        Case(f"glyphs/speed/{name}/{size}", partial(speed, glyphs, size))
        for name, glyphs in TIMED.items()
        for size in (32, 64)
    ),
    *(Case(f"glyphs/likeness/{name}", partial(likeness, name)) for name in WHOLE_FONTS),
]
