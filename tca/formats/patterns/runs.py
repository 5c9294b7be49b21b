"""Run-length encoded cells, as RLE and MCell write them. Reading is a few passes of numpy over the text."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.formats.patterns.common import check_states, line_at
from tca.sim.arrays import Array
from tca.sim.discrete.region import AXES
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.tree import MOST_LISTED, Tree

SEPARATORS = ("", "$", "/", "%W", "%U", "%V")
"""What advances along each axis."""
LONGEST_RUN = 10**18
FARTHEST = 2**61
LINE = 70


class Runs(NamedTuple):
    text: str
    places: Array
    """Where each run's symbol is in the text."""
    counts: Array
    states: Array
    axes: Array
    """0 for a run of cells, or the axis that a separator advances."""

    @property
    def ndim(self) -> int:
        return int(self.axes.max(initial=0)) + 1

    def cells(self, rule: CellRule) -> tuple[Array, Array]:
        """The coordinates of the live cells, from the first cell of the text, and their states."""
        live = np.flatnonzero(self.states)
        states, lengths = self.states[live], self.counts[live]
        for run in live[states >= rule.states][:1]:
            with located(line_at(self.text, self.places[run])):
                check_states(self.states[run], rule)
        self._refuse(
            live[np.cumsum(lengths, dtype=float) > MOST_LISTED], f"more than {MOST_LISTED:,} live cells, the limit"
        )
        starts = np.zeros((len(live), rule.ndim), np.int64)
        for axis in range(self.ndim):
            moves = np.where(self.axes == axis, self.counts, 0)
            total, restarts = np.cumsum(moves), np.where(self.axes > axis, np.arange(1, len(moves) + 1), 0)
            # The total may overflow, but its differences come out right until one passes the limit.
            along = total - np.append(0, total)[np.maximum.accumulate(restarts)]
            self._refuse(np.flatnonzero(along > FARTHEST), "a run past the limit of 10^18")
            along = (along - moves)[live]
            if axis < rule.ndim:
                starts[:, axis] = along
            else:
                self._refuse(
                    live[along > 0], f"cells along the {AXES[axis]} axis, and its rule has {rule.ndim} dimensions"
                )
        firsts = np.cumsum(lengths) - lengths
        starts[:, 0] -= firsts
        # `repeat` would be plainer, but it holds the GIL, and so stalls the lab while a large file loads.
        runs = np.zeros(int(lengths.sum()), np.int32)
        runs[firsts[1:]] = 1
        np.cumsum(runs, out=runs)
        places = starts[runs]
        places[:, 0] += np.arange(len(places))
        return places, states.astype(np.uint8)[runs]

    def _refuse(self, runs: Array, what: str) -> None:
        if len(runs):
            raise TcaError(f"{line_at(self.text, self.places[runs[0]])}: the pattern has {what}")


def read_runs(text: str, first_prefix: str = "p") -> Runs:
    """`text` has everything but the cells blanked out, so that lines keep their numbers."""
    raw = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    places = np.flatnonzero(raw > 32).astype(np.int32)
    chars = raw[places]
    after = np.append(chars[1:], 0)
    is_digit = (chars >= ord("0")) & (chars <= ord("9"))
    is_capital = (after >= ord("A")) & (after <= ord("X"))
    is_prefix = ((chars >= ord(first_prefix)) & (chars < ord(first_prefix) + 10) | (chars == ord("%"))) & is_capital
    symbols = np.flatnonzero(~is_digit & ~is_prefix).astype(np.int32)
    has_prefix = is_prefix[symbols - 1]
    prefixes, letters = np.where(has_prefix, chars[symbols - 1], 0), chars[symbols]

    meanings = np.full(256, -99, np.int16)
    meanings[list(b"opqrstuvwxyz")], meanings[list(b"b.$/")] = 1, (0, 0, -1, -2)
    meanings[ord("A") : ord("X") + 1] = range(1, 25)
    values = meanings[letters] + np.where(has_prefix, 24 * (prefixes.astype(np.int16) - ord(first_prefix) + 1), 0)
    is_percent = prefixes == ord("%")
    values[is_percent] = [-"WUV".index(chr(c)) - 3 if chr(c) in "WUV" else -99 for c in letters[is_percent]]
    for run in np.flatnonzero((values == -99) | (values > 255))[:1]:
        place = places[symbols[run]]
        raise TcaError(
            f"{line_at(text, place)}: {excerpt(text[place - has_prefix[run] : place + 1])} is not a cell or a count"
        )

    ends = symbols - has_prefix
    digits = ends - np.concatenate(([0], symbols[:-1] + 1))[: len(symbols)]
    counts = np.zeros(len(symbols), np.int64)
    for power in range(min(int(digits.max(initial=0)), 18)):
        longer = np.flatnonzero(digits > power)
        counts[longer] += (chars[ends[longer] - 1 - power] - ord("0")).astype(np.int64) * 10**power
    runs = Runs(text, places[symbols], np.maximum(counts, 1), np.maximum(values, 0), np.maximum(-values, 0))
    runs._refuse(np.flatnonzero(digits > 18), "a run past the limit of 10^18")
    return runs


def blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _symbol(state: int, many: bool) -> str:
    if not many:
        return "bo"[state]
    prefix, letter = divmod(state - 1, 24)
    return "." if not state else ("", *"pqrstuvwxy")[prefix] + chr(ord("A") + letter)


def _tokens(places: Array, states: Array, at: list[int], symbols: list[str]) -> Iterator[str]:
    """`at` is where the text has got to. It is moved on."""
    steps = np.diff(places, axis=0)
    continues = (steps[:, 0] == 1) & ~steps[:, 1:].any(axis=1) & (states[1:] == states[:-1])
    firsts = np.flatnonzero(np.concatenate(([True], ~continues))[: len(places)])
    lengths, moves = np.diff(firsts, append=len(places)).tolist(), (symbols[0], *SEPARATORS[1:])
    for place, state, length in zip(places[firsts].tolist(), states[firsts].tolist(), lengths, strict=True):
        for axis in reversed(range(len(at))):
            if gap := place[axis] - at[axis]:
                yield f"{gap}{moves[axis]}" if gap > 1 else moves[axis]
                at[:axis] = [0] * axis
        yield f"{length}{symbols[state]}" if length > 1 else symbols[state]
        at[:] = place
        at[0] += length


def write_runs(tree: Tree, many_states: bool) -> Iterator[str]:
    """Lines that never split a run."""
    if sum(tree.bounds.size) >= LONGEST_RUN:
        raise TcaError("the cells are too far apart for RLE, whose runs have at most 18 digits; use .mc")
    symbols, at, line = [_symbol(state, many_states) for state in range(256 if many_states else 2)], [0] * tree.ndim, ""
    bands = (_tokens(places, states, at, symbols) for places, states in tree.listed_in_bands())
    for token in chain(chain.from_iterable(bands), "!"):
        if len(line) + len(token) > LINE:
            yield line
            line = ""
        line += token
    yield line
