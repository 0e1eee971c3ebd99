"""A case, and the figures that it puts in the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

TABLE_HEAD = (
    "| Case | Figure | Nearfield | Peer | Ratio | Target | Result |\n|---|---|--:|--:|--:|--:|---|"
)


@dataclass(frozen=True)
class Figure:
    what: str
    target: str
    met: bool
    ours: str = ""
    peer: str = ""
    ratio: str = ""

    def row(self, case: str) -> str:
        result = "" if not self.target else "met" if self.met else "**missed**"
        cells = (case, self.what, self.ours, self.peer, self.ratio, self.target, result)
        return f"| {' | '.join(cells)} |"


@dataclass(frozen=True)
class Row:
    """Several figures, under a head of their case's own. It counts as one target."""

    cells: Sequence[str]
    misses: Sequence[str]
    target = "all of them"

    @property
    def met(self) -> bool:
        return not self.misses

    def row(self, case: str) -> str:
        result = "met" if self.met else f"**missed**: {', '.join(self.misses)}"
        return f"| {' | '.join([case, *self.cells, result])} |"


@dataclass(frozen=True)
class Case:
    name: str
    measure: Callable[[], Sequence[Figure | Row]]
    head: str = TABLE_HEAD


def remark(what: str, ours: str) -> Figure:
    """A figure without a target, which counts as neither met nor missed."""
    return Figure(what, "", True, ours)


def ratio(what: str, value: float, least: float, ours: str = "", peer: str = "") -> Figure:
    return Figure(what, f"≥ {least:g}x", value >= least, ours, peer, f"{value:.1f}x")


def speed(what: str, seconds: float, peer: str, peer_seconds: float, least: float) -> Figure:
    times = f"{1000 * seconds:,.1f} ms", f"{peer} {1000 * peer_seconds:,.1f} ms"
    return ratio(what, peer_seconds / seconds, least, *times)


def at_most(what: str, value: float, most: float, style: str) -> Figure:
    """`style` formats both numbers. A NaN misses the target."""
    return Figure(what, f"≤ {style.format(most)}", value <= most, style.format(value))
