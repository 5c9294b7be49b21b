"""Writes the run-length encoded cells of RLE, such as `bo$2bo$3o!`. `runs.py` describes the encoding.

A large pattern has millions of runs, so no Python runs for each. The pattern comes a band of rows at a time, and
numpy turns each band into text in three steps:

1. Find the runs of live cells.
2. Work out the moves that lead to each run from the one before: so many planes, so many rows, so many dead cells.
3. Look up the text of every move and run in a table, and join them.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.formats.patterns.runs import LETTER_COUNT, MAX_RUN_LENGTH, MAX_STATE, SEPARATORS
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern

OUTPUT_LINE = re.compile(r".{0,69}[^\dp-y%]")
"""A line of as many whole runs as fit in 70 characters. It does not end in a digit or a prefix."""
MIN_LONG_COUNT = 100
"""The table has the text of every smaller count. From here on it has `%d`, which is filled in afterwards."""
TEXTS_PER_SYMBOL = MIN_LONG_COUNT + 1
STATE_PREFIXES = ("", *"pqrstuvwxy")


class LiveRuns(NamedTuple):
    """The runs of live cells in one band of a pattern, in reading order."""

    starts: Array
    """The coordinates of each run's first cell, indexed [axis, run]."""
    lengths: Array
    states: Array


def write_runs(cells: Pattern, many_states: bool) -> Iterator[str]:
    """Yield the lines that encode these cells, ending with `!`. No run is split between lines."""
    if sum(cells.bounds.size) >= MAX_RUN_LENGTH:
        raise TcaError("the cells are too far apart for RLE, whose runs have at most 18 digits; use .mc")
    text_table = _text_table(many_states, cells.ndim)
    cursor = np.zeros(cells.ndim, np.int64)
    unfinished_line = ""
    for rows, row_starts in cells.in_rows():
        runs = _find_live_runs(rows, row_starts)
        counts = _count_moves(runs, cursor)
        text = _join_texts(counts, runs.states, text_table)
        *full_lines, unfinished_line = OUTPUT_LINE.findall(unfinished_line + text)
        yield from full_lines
    yield from OUTPUT_LINE.findall(f"{unfinished_line}!")


def _state_symbol(state: int, many_states: bool) -> str:
    if not many_states:
        return "o" if state else "b"
    if state == 0:
        return "."
    prefix, letter = divmod(state - 1, LETTER_COUNT)
    return STATE_PREFIXES[prefix] + chr(ord("A") + letter)


@cache
def _text_table(many_states: bool, ndim: int) -> Array:
    """Build the text of every count of every symbol, indexed by `symbol * TEXTS_PER_SYMBOL + count`.

    The first `ndim` symbols are the moves along each axis, of which the move along x is a dead cell. The states come
    next. Each text is a format string for `%`, padded with zero bytes.
    """
    state_count = MAX_STATE + 1 if many_states else 2
    state_symbols = [_state_symbol(state, many_states) for state in range(state_count)]
    move_symbols = [state_symbols[0], *SEPARATORS[1:ndim]]
    texts = []
    for symbol in move_symbols + state_symbols:
        escaped = symbol.replace("%", "%%")
        texts += ["", escaped]  # Counts of 0 and 1.
        texts += [f"{count}{escaped}" for count in range(2, MIN_LONG_COUNT)]
        texts.append(f"%d{escaped}")
    return np.array(texts, "S4" if ndim < 4 else "S8")  # From four dimensions there are longer texts, such as 99%%W.


def _find_live_runs(rows: Array, row_starts: Array) -> LiveRuns:
    """Find the runs in short rows of cells. `row_starts` has the coordinates of each row's first cell."""
    width = rows.shape[1]
    cells = rows.ravel()
    # A run breaks where the state changes, and where a row does not carry straight on from the row before.
    is_break = np.concatenate(([True], cells[1:] != cells[:-1], [True]))
    row_steps = np.diff(row_starts, axis=0)
    is_break[width:-1:width] |= (row_steps[:, 0] != width) | row_steps[:, 1:].any(axis=1)
    is_live = cells > 0
    first_cells = np.flatnonzero(is_break[:-1] & is_live)
    last_cells = np.flatnonzero(is_break[1:] & is_live)
    row_of_run = first_cells // width
    starts = row_starts.T.take(row_of_run, axis=1)
    starts[0] += first_cells - row_of_run * width
    return LiveRuns(starts, last_cells - first_cells + 1, cells[first_cells])


def _count_moves(runs: LiveRuns, cursor: Array) -> Array:
    """Return a row for each run: the move before it along each axis, from the last axis to x, and then its length.

    `cursor` is the cell that the text has reached. It is moved, in place, to the end of the last run.
    """
    ndim = len(runs.starts)
    previous_ends = np.concatenate((cursor[:, None], runs.starts[:, :-1]), axis=1)
    previous_ends[0, 1:] += runs.lengths[:-1]
    cursor[:] = runs.starts[:, -1]
    cursor[0] += runs.lengths[-1]
    counts = np.empty((len(runs.lengths), ndim + 1), np.int64)
    for column, axis in enumerate(reversed(range(ndim))):
        moves = runs.starts[axis] - previous_ends[axis]
        counts[:, column] = moves
        previous_ends[:axis] *= moves == 0  # A move along one axis puts all the lower axes back to 0.
    counts[:, ndim] = runs.lengths
    return counts


def _join_texts(counts: Array, states: Array, text_table: Array) -> str:
    """Spell the rows of `_count_moves` as one text, by looking each count up in the table of `_text_table`."""
    ndim = counts.shape[1] - 1
    table_indices = np.minimum(counts, MIN_LONG_COUNT)
    for column, axis in enumerate(reversed(range(ndim))):
        table_indices[:, column] += TEXTS_PER_SYMBOL * axis
    table_indices[:, ndim] += TEXTS_PER_SYMBOL * (ndim + states.astype(np.int64))
    template = text_table.take(table_indices).tobytes().translate(None, delete=b"\0").decode()
    long_counts = counts[counts >= MIN_LONG_COUNT]
    return template % tuple(long_counts.tolist())
