"""Run-length encoded cells, as RLE and MCell write them. They are read by numpy, a piece of the text at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.formats.patterns.common import check_states, line_at
from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import MOST_LISTED, Tree
from tca.sim.discrete.pattern.tree_stream import TreeBuilder
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.region import AXES

SEPARATORS = ("", "$", "/", "%W", "%U", "%V")
"""What advances along each axis."""
LONGEST_RUN = 10**18
FARTHEST = 2**61
PIECE, CELLS_AT_A_TIME = 2**17, 2**17
"""Characters, and live cells, that are worked on together."""
END_OF_RUN = re.compile(r"[^\d\s%a-y]|[a-y](?!\s*[A-X])")
NO_MEANING = -99
MEANINGS = np.full(256, NO_MEANING, np.int16)
"""Of each letter: its state, or minus the axis that it advances."""
MEANINGS[list(b"opqrstuvwxyz")] = 1
MEANINGS[list(b"b.$/")] = (0, 0, -1, -2)
MEANINGS[ord("A") : ord("X") + 1] = range(1, 25)


class Piece(NamedTuple):
    """The runs of one part of a text."""

    places: Array
    """Where each run's symbol is in the text."""
    counts: Array
    states: Array
    axes: Array
    """0 for a run of cells, or the axis that a separator advances."""


class Runs(NamedTuple):
    text: str
    """With everything but the cells blanked out, so that lines keep their numbers."""
    first_prefix: str = "p"
    """The letter that adds 24 to a state."""

    @property
    def ndim(self) -> int:
        return 1 + max(
            axis for axis, each in enumerate(SEPARATORS) if re.search(r"\s*".join(map(re.escape, each)), self.text)
        )

    @property
    def has_states(self) -> bool:
        """Whether any is past 1."""
        return bool(re.search(rf"(?<!%)[B-X]|[{self.first_prefix}-{chr(ord(self.first_prefix) + 9)}]A", self.text))

    def tree(self, rule: CellRule, highest: int = 255) -> Tree:
        """With the first cell of the text at the origin. States past `highest` are lowered to it."""
        builder = TreeBuilder(rule.ndim, rule.states)
        at = [0] * len(AXES)
        population = 0
        for piece in self._pieces():
            live = np.flatnonzero(piece.states)
            states = np.minimum(piece.states[live], highest).astype(np.uint8)
            lengths = piece.counts[live]
            for run in live[states >= rule.states][:1]:
                with located(line_at(self.text, piece.places[run])):
                    check_states(piece.states[run], rule)
            is_too_many = population + np.cumsum(lengths, dtype=float) > MOST_LISTED
            self._refuse(piece.places[live[is_too_many]], f"more than {MOST_LISTED:,} live cells, the limit")
            starts = self._starts(piece, live, at, rule.ndim)
            ends = np.cumsum(lengths)
            starts[:, 0] -= ends - lengths
            for first in range(0, count := int(lengths.sum()), CELLS_AT_A_TIME):
                cells = np.arange(first, min(count, first + CELLS_AT_A_TIME))
                runs = ends.searchsorted(cells, "right")
                places = starts[runs]
                places[:, 0] += cells
                builder.add(places, states[runs])
            population += count
        return builder.tree((0,) * rule.ndim)

    def _starts(self, piece: Piece, live: Array, at: list[int], ndim: int) -> Array:
        """The coordinates of the `live` runs. `at` is where the text has got to, and is moved on."""
        starts = np.zeros((len(live), ndim), np.int64)
        for axis in range(len(AXES)):
            if not (at[axis] or axis <= piece.axes.max()):
                continue
            moves = np.where(piece.axes == axis, piece.counts, 0)
            total = np.cumsum(moves)
            restarts = np.where(piece.axes > axis, np.arange(1, len(moves) + 1), 0)
            # The total may overflow, but its differences come out right until one passes the limit.
            along = total - np.append(-at[axis], total)[np.maximum.accumulate(restarts)]
            self._refuse(piece.places[along > FARTHEST], "a run past the limit of 10^18")
            at[axis] = int(along[-1])
            along = (along - moves)[live]
            if axis < ndim:
                starts[:, axis] = along
            else:
                what = f"cells along the {AXES[axis]} axis, and its rule has {ndim} dimensions"
                self._refuse(piece.places[live[along > 0]], what)
        return starts

    def _refuse(self, places: Array, what: str) -> None:
        if len(places):
            raise TcaError(f"{line_at(self.text, places[0])}: the pattern has {what}")

    def _pieces(self) -> Iterator[Piece]:
        start = 0
        while start < len(self.text):
            found = END_OF_RUN.search(self.text, start + PIECE)
            end = found.end() if found else len(self.text)
            if len((piece := self._piece(start, end)).counts):
                yield piece
            start = end

    def _piece(self, start: int, end: int) -> Piece:
        raw = np.frombuffer(self.text[start:end].encode("ascii", "replace"), np.uint8)
        first_prefix = ord(self.first_prefix)
        places = np.flatnonzero(raw > 32).astype(np.int32)
        chars = raw[places]
        after = np.append(chars[1:], 0)
        is_digit = (chars >= ord("0")) & (chars <= ord("9"))
        is_capital = (after >= ord("A")) & (after <= ord("X"))
        is_prefix = ((chars >= first_prefix) & (chars < first_prefix + 10) | (chars == ord("%"))) & is_capital
        symbols = np.flatnonzero(~is_digit & ~is_prefix).astype(np.int32)
        has_prefix = is_prefix[symbols - 1]
        prefixes = np.where(has_prefix, chars[symbols - 1], 0)
        letters = chars[symbols]

        values = MEANINGS[letters] + np.where(has_prefix, 24 * (prefixes.astype(np.int16) - first_prefix + 1), 0)
        is_percent = prefixes == ord("%")
        values[is_percent] = [-"WUV".index(chr(c)) - 3 if chr(c) in "WUV" else NO_MEANING for c in letters[is_percent]]
        for run in np.flatnonzero((values == NO_MEANING) | (values > 255))[:1]:
            place = start + places[symbols[run]]
            symbol = excerpt(self.text[place - has_prefix[run] : place + 1])
            raise TcaError(f"{line_at(self.text, place)}: {symbol} is not a cell or a count")

        ends = symbols - has_prefix
        digits = ends - np.concatenate(([0], symbols[:-1] + 1))[: len(symbols)]
        self._refuse(start + places[symbols[digits > 18]], "a run past the limit of 10^18")
        counts = np.zeros(len(symbols), np.int64)
        for power in range(int(digits.max(initial=0))):
            longer = np.flatnonzero(digits > power)
            counts[longer] += (chars[ends[longer] - 1 - power] - ord("0")).astype(np.int64) * 10**power
        return Piece(start + places[symbols], np.maximum(counts, 1), np.maximum(values, 0), np.maximum(-values, 0))


def blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
