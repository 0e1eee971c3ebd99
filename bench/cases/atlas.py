"""The whole atlas command for every common ideograph, against msdfgen's tiles alone."""

import json
from dataclasses import replace

from bench import figures
from bench.cases.glyphs import IDEOGRAPHS, drive
from bench.figures import Case, Figure
from bench.machine import PROGRAM, THREADS, scratch
from bench.measure import median_seconds, peak_bytes, run, wall_seconds

STEP = 10

METHOD = (
    "atlas: `nearfield atlas` for U+4E00 to U+9FFF of Noto Sans CJK, from start to exit: an MSDF "
    "of 32 px and range 4, with packing, kerning, PNG pages and JSON. msdfgen's time is that of "
    f"its generation alone, measured on every {STEP}th of those glyphs and scaled to all. Every "
    "page but the last counts as full."
)


def measure() -> list[Figure]:
    sampled, sample_seconds = drive("msdfgen", "time", "plain", replace(IDEOGRAPHS, step=STEP))[:2]
    codes = f"{IDEOGRAPHS.first:X}-{IDEOGRAPHS.last:X}"
    command = [PROGRAM, "atlas", IDEOGRAPHS.font, "--unicodes", codes, "--threads", THREADS]
    command += ["-o", scratch("atlas.png"), "--quiet"]
    ours = median_seconds(lambda: wall_seconds(lambda: run(command)))
    peak = peak_bytes(command)
    reports = {
        side: json.loads(run([*command, "--json", "--page-size", side])) for side in (4096, 1024)
    }
    peer = sample_seconds * reports[4096]["glyphs"] / sampled
    fills = {side: min(report["fill"][:-1]) for side, report in reports.items()}
    return [
        figures.speed("file to files", ours, "msdfgen", peer, 20),
        figures.at_most("peak memory", peak / 1e6, 300, "{:,.0f} MB"),
        *(
            Figure(f"least fill of a full page of {side}²", "≥ 90%", fill >= 0.9, f"{fill:.1%}")
            for side, fill in fills.items()
        ),
    ]


CASES = [Case("atlas/cjk", measure)]
