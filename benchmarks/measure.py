"""How figures are taken, and how they are shown."""

import operator
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from cProfile import Profile
from pathlib import Path
from pstats import Stats
from statistics import median
from time import perf_counter

from attrs import frozen

COMPARISONS = {"at most": operator.le, "under": operator.lt, "at least": operator.ge}

Side = Callable[[], Awaitable[int]]
"""Does a block of work, and returns how many moves or commits that was."""


@frozen
class Figure:
    what: str
    value: float
    unit: str
    target: tuple[str, float] | None = None
    detail: str = ""

    def __str__(self) -> str:
        figure = f"{self.value:,.{2 if self.value < 10 else 0}f}{self.unit}"
        figure += f" ({self.detail})" if self.detail else ""
        if self.target is None:
            return f"| {self.what} | {figure} | | |"
        words, bound = self.target
        result = "met" if COMPARISONS[words](self.value, bound) else "**missed**"
        return f"| {self.what} | {figure} | {words} {bound:g}{self.unit} | {result} |"


@frozen
class Trial:
    folder: Path
    scale: float
    profile: Profile | None

    def size(self, full: int, least: int = 3) -> int:
        return max(least, round(full * self.scale))

    def profiled(self) -> AbstractContextManager[object]:
        return self.profile or nullcontext()

    def print_profile(self) -> None:
        if self.profile and self.profile.getstats():
            stats = Stats(self.profile, stream=sys.stderr).strip_dirs()
            stats.sort_stats("cumulative").print_stats(60).sort_stats("tottime").print_stats(20)

    async def in_turn(self, blocks: int, *sides: Side) -> list[float]:
        """Each side's median seconds for a move. They take turns, so that noise falls on all."""
        costs: list[list[float]] = [[] for _ in sides]
        for _ in range(blocks):
            for side, cost in zip(sides, costs, strict=True):
                with self.profiled() if side is sides[0] else nullcontext():
                    began = perf_counter()
                    count = await side()
                    cost.append((perf_counter() - began) / count)
        return [median(cost) for cost in costs]


def cost_ratio(what: str, ours: float, theirs: float, most: float) -> Figure:
    detail = f"{ours * 1000:.2f} ms against {theirs * 1000:.2f} ms"
    return Figure(what, ours / theirs, "×", ("at most", most), detail)


def rate_ratio(what: str, ours: float, theirs: float, least: float) -> Figure:
    detail = f"{1 / ours:,.0f} against {1 / theirs:,.1f} a second"
    return Figure(what, theirs / ours, "×", ("at least", least), detail)
