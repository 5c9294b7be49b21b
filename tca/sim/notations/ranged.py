"""Larger than Life, and its HROT spelling: cells that count every neighbour within a range."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tca.errors import RuleError
from tca.sim.arrays import Array, Random
from tca.sim.discrete.grid import Grid
from tca.sim.discrete.rule import CellRule
from tca.sim.jit import kernel
from tca.sim.notations.counts import difference_of, parse_counts, spell_counts
from tca.sim.rule import Rule

SHAPES = {"M": "square", "N": "diamond", "C": "circle"}
FARTHEST = 500


def half_widths(reach: int, shape: str) -> Array:
    """How far the neighbourhood reaches to each side, in each of its rows."""
    widths = {"M": lambda y: reach, "N": lambda y: reach - abs(y), "C": lambda y: math.isqrt(reach**2 + reach - y**2)}
    return np.array([widths[shape](y) for y in range(-reach, reach + 1)])  # type: ignore[no-untyped-call]


def cells_within(reach: int, shape: str) -> int:
    return int((2 * half_widths(reach, shape) + 1).sum())


@dataclass(frozen=True, kw_only=True)
class RangedRule(CellRule):
    reach: int = 1
    survivals: frozenset[int]
    births: frozenset[int]
    shape: str = "M"
    counts_itself: bool = False
    is_hrot: bool = False
    has_transition = False
    look = {"pace": 15, "palette": "lagoon"}

    @property
    def description(self) -> str:  # type: ignore[override]
        return f"Larger than Life: cells count a {SHAPES[self.shape]} of {cells_within(self.reach, self.shape)}."

    @property
    def spelling(self) -> str:
        start = f"R{self.reach},C{self.states if self.states > 2 else 0}"
        if self.is_hrot:
            survivals, births = (spell_counts(counts, "-", 2) for counts in (self.survivals, self.births))
            return f"{start},S{survivals},B{births}{f',N{self.shape}' if self.shape != 'M' else ''}"
        survivals, births = (f"{min(counts)}..{max(counts)}" for counts in (self.survivals, self.births))
        return f"{start},M{self.counts_itself:d},S{survivals},B{births},N{self.shape}"

    @property
    def needs_edges(self) -> bool:
        return 0 in self.births and self.states > 2

    def on(self, grid: Grid | None) -> Self:
        if grid and (grid.kind not in "TP" or any(grid.shifts)):
            raise RuleError(len(self.spelling), "Larger than Life runs on a plane (:P) or an unshifted torus (:T)")
        return super().on(grid and replace(grid, size=tuple(max(side, 2 * self.reach) for side in grid.size)))

    @cached_property
    def _half_widths(self) -> Array:
        return half_widths(self.reach, self.shape)

    @cached_property
    def _spans(self) -> list[Array]:
        """For each step of the rule's cycle."""
        most = cells_within(self.reach, self.shape)
        # Whether a dead cell, and a live one, is alive next at each count. The count includes the cell.
        alive = np.zeros((2, most + 1), bool)
        alive[0, list(self.births)] = alive[1, [count + (not self.counts_itself) for count in self.survivals]] = True
        if not alive[0, 0] or self.states > 2:
            return [_spans_of(alive)]
        # With birth on 0, each cell is kept as its difference from the background, so empty space stays empty.
        inverted = alive[::-1, ::-1]
        return [_spans_of(~inverted)] if alive[1, most] else [_spans_of(~alive), _spans_of(inverted)]

    @property
    def cycle(self) -> int:
        return len(self._spans)

    def follow(self, padded: Array, generation: int) -> Array:
        height, width = (side - 2 * self.reach for side in padded.shape)
        sums, new = np.empty((2 * self.reach + 2, padded.shape[1] + 1), np.int32), np.empty((height, width), np.uint8)
        _advance(
            np.ascontiguousarray(padded),
            self._half_widths,
            self._spans[generation % len(self._spans)],
            self.states,
            self.shape == "M",
            sums,
            np.empty(width, np.int32),
            new,
        )
        return new

    def difference(self, other: Rule) -> str:
        if not isinstance(other, RangedRule):
            return ""
        return difference_of((self.births, other.births), (self.survivals, other.survivals))

    def variant(self, rng: Random, strength: float) -> Self:
        """Moves the ends of both spans of counts."""
        most = cells_within(self.reach, self.shape) - 1

        def moved(counts: frozenset[int]) -> frozenset[int]:
            spread = max(1, round(strength * max(counts, default=1) / 2))
            low, high = sorted(
                min(max(end(counts or [1]) + int(rng.integers(-spread, spread + 1)), 1), most) for end in (min, max)
            )
            return frozenset(range(low, high + 1))

        return replace(self, survivals=moved(self.survivals), births=moved(self.births))


def _spans_of(alive: Array) -> Array:
    """A row for each run of counts at which a state is alive next: the state, the lowest count and the highest."""
    states, edges = np.nonzero(np.diff(np.pad(alive, ((0, 0), (1, 1))), axis=1))
    return np.stack([states[::2], edges[::2], edges[1::2] - 1], axis=1).astype(np.int32)


def _add_span(counts: Array, sums: Array, reach: int, half: int, sign: int) -> None:
    ahead, behind = sums[reach + half + 1 :], sums[reach - half :]
    for x in range(len(counts)):
        counts[x] += np.int32(sign) * (ahead[x] - behind[x])


def _decide(cells: Array, counts: Array, spans: Array, states: int, out: Array) -> None:
    """Comparisons vectorise, where looking each count up in a table would not."""
    last = np.uint8(states - 1)
    for x in range(len(out)):
        out[x] = (cells[x] + 1) * ((cells[x] != 0) & (cells[x] < last))
    for i in range(len(spans)):
        state, low, high = np.uint8(spans[i, 0]), spans[i, 1], spans[i, 2]
        for x in range(len(out)):
            lives = np.uint8((cells[x] == state) & (counts[x] >= low) & (counts[x] <= high))
            out[x] = out[x] & np.uint8(lives - 1) | lives


@kernel
def _advance(
    padded: Array, halves: Array, spans: Array, states: int, is_square: bool, sums: Array, counts: Array, new: Array
) -> None:
    """Each row of a neighbourhood is the difference of two running sums, and a square just slides down."""
    reach, ring = len(halves) // 2, len(sums)
    for row in range(len(padded)):
        running, source, total = sums[row % ring], padded[row], 0
        running[0] = 0
        for x in range(len(source)):
            total += source[x] == 1
            running[x + 1] = total
        y = row - 2 * reach
        if y > 0 and is_square:
            _add_span(counts, running, reach, reach, 1)
            _add_span(counts, sums[(y - 1) % ring], reach, reach, -1)
        elif y >= 0:
            counts[:] = 0
            for offset in range(len(halves)):
                _add_span(counts, sums[(y + offset) % ring], reach, halves[offset], 1)
        else:
            continue
        _decide(padded[y + reach, reach:], counts, spans, states, new[y])


def parse(text: str) -> RangedRule:
    upper = text.upper() if text.isascii() else ""
    if short := re.fullmatch(r"(\d+),(\d+),(\d+),(\d+),(\d+)", upper):
        try:
            return parse("R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*short.groups()))
        except RuleError as error:
            raise RuleError(0, error.cause) from None
    found, at = {}, 0
    for name, pattern, example in (
        ("R", r"R(\d{1,9})", "the range, as in R5"),
        ("C", r",C(\d{1,9})", "the states, as in ,C0"),
        ("M", r"(?:,M([01]))?", ""),
        ("S", r",S([\d.,-]*?)(?=,[A-Z]|$)", "the survivals, as in ,S34..58"),
        ("B", r",B([\d.,-]*?)(?=,[A-Z]|$)", "the births, as in ,B34..45"),
        ("N", r"(?:,N([MNC]))?\Z", "the shape: ,NM for a square, ,NN for a diamond or ,NC for a circle"),
    ):
        if not (part := re.compile(pattern).match(upper, at)):
            raise RuleError(at, f"here comes {example}")
        found[name], at = part, part.end()
    reach, states, shape, middle = int(found["R"][1]), int(found["C"][1]), found["N"][1] or "M", found["M"][1]
    if not 1 <= reach <= FARTHEST:
        raise RuleError(1, f"the range must be from 1 to {FARTHEST}")
    if states > 256:
        raise RuleError(found["C"].start(1), "there are at most 256 states")
    most = cells_within(reach, shape) - (middle != "1")
    for name in "SB" if middle else "":
        if not re.fullmatch(r"\d+\.\.\d+", found[name][1]):
            raise RuleError(found[name].start(1), "with M0 or M1, counts are one span, as in 34..58")
    survivals, births = (parse_counts(upper, *found[name].span(1), most, ".." if middle else "-") for name in "SB")
    return RangedRule(
        reach=reach,
        states=max(states, 2),
        survivals=survivals,
        births=births,
        shape=shape,
        counts_itself=middle == "1",
        is_hrot=middle is None,
    )
