"""Writes run-length encoded cells, by numpy, a band of the pattern at a time."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from tca.errors import TcaError
from tca.formats.patterns.runs import LONGEST_RUN, SEPARATORS
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern

LINE = re.compile(r".{0,69}[^\dp-y%]")
"""As many whole runs as fit in 70 characters."""
LONG = 100
"""The text of a shorter run is looked up."""


def _symbol(state: int, many: bool) -> str:
    if not many:
        return "bo"[state]
    prefix, letter = divmod(state - 1, 24)
    return "." if not state else ("", *"pqrstuvwxy")[prefix] + chr(ord("A") + letter)


@cache
def _texts(many_states: bool, ndim: int) -> Array:
    """For each move along an axis and then each state, and each count up to `LONG`, a format string."""
    states = [_symbol(state, many_states) for state in range(256 if many_states else 2)]
    symbols = [symbol.replace("%", "%%") for symbol in (states[0], *SEPARATORS[1:ndim], *states)]
    texts = [["", symbol, *(f"{count}{symbol}" for count in range(2, LONG)), f"%d{symbol}"] for symbol in symbols]
    return np.array(texts, "S4" if ndim < 4 else "S8").ravel()


def _runs(rows: Array, firsts: Array) -> tuple[Array, Array, Array]:
    """The coordinates of each run of live cells, with a row for each axis; its length; and its state."""
    width, cells = rows.shape[1], rows.ravel()
    steps = np.diff(firsts, axis=0)
    is_break = np.concatenate(([True], cells[1:] != cells[:-1], [True]))
    is_break[width:-1:width] |= (steps[:, 0] != width) | steps[:, 1:].any(axis=1)
    starts, ends = (np.flatnonzero(breaks & (cells > 0)) for breaks in (is_break[:-1], is_break[1:]))
    places = firsts.T.take(owners := starts // width, axis=1)
    places[0] += starts - owners * width
    return places, ends - starts + 1, cells[starts]


def _text(places: Array, lengths: Array, states: Array, at: Array, texts: Array) -> str:
    """`at` is where the text has got to. It is moved on."""
    ndim = len(places)
    before = np.concatenate((at[:, None], places[:, :-1]), axis=1)
    before[0, 1:] += lengths[:-1]
    at[:] = places[:, -1]
    at[0] += lengths[-1]
    # Each run has a move along every axis before it, from the last. A move starts the lower axes again.
    counts = np.empty((len(lengths), ndim + 1), np.int64)
    counts[:, ndim] = lengths
    for axis in reversed(range(ndim)):
        counts[:, ndim - 1 - axis] = move = places[axis] - before[axis]
        before[:axis] *= move == 0
    entries = np.minimum(counts, LONG)
    for axis in range(ndim):
        entries[:, ndim - 1 - axis] += (LONG + 1) * axis
    entries[:, ndim] += (LONG + 1) * (ndim + states.astype(np.int64))
    return texts.take(entries).tobytes().translate(None, b"\0").decode() % tuple(counts[counts >= LONG].tolist())


def write_runs(cells: Pattern, many_states: bool) -> Iterator[str]:
    """Lines that never split a run."""
    if sum(cells.bounds.size) >= LONGEST_RUN:
        raise TcaError("the cells are too far apart for RLE, whose runs have at most 18 digits; use .mc")
    at = np.zeros(cells.ndim, np.int64)
    last = ""
    for rows, firsts in cells.in_rows():
        *lines, last = LINE.findall(last + _text(*_runs(rows, firsts), at, _texts(many_states, cells.ndim)))
        yield from lines
    yield from LINE.findall(f"{last}!")
