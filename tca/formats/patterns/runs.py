"""Reads run-length encoded cells, as RLE and MCell write them. This is a glider:

    bo$2bo$3o

A run is an optional count and then a symbol. White space means nothing, even inside a run.

    b  .        dead cells                  $           ends a row
    o  p to z   cells of state 1            /           ends a plane
    A to X      states 1 to 24              %W %U %V    advance the fourth, fifth and sixth axes
    pA to yO    states 25 to 255, where each prefix adds 24 more than the last (MCell's prefixes begin at a)

A file may hold millions of runs, so no Python runs for each. The text is cut into pieces, which bounds the memory,
and numpy does three things with each piece: it parses the runs, finds where each live run starts by summing the
counts before it, and lists the live cells for a `TreeBuilder`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt
from tca.formats.patterns.common import check_states, line_at
from tca.sim.arrays import Array
from tca.sim.discrete.pattern.tree import MAX_LISTED_CELLS, Tree
from tca.sim.discrete.pattern.tree_stream import TreeBuilder
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.region import AXES

SEPARATORS = ("", "$", "/", "%W", "%U", "%V")
"""The symbol that advances each axis. The cells themselves advance x."""
MAX_STATE = 255
LETTER_COUNT = 24
"""The states that the letters A to X stand for, which is also what each further prefix adds."""
PREFIX_COUNT = 10
MAX_COUNT_DIGITS = 18
"""The most digits in a count, so that it fits in 64 bits."""
MAX_RUN_LENGTH = 10**MAX_COUNT_DIGITS
MAX_COORDINATE = 2**61
RUN_TOO_LONG = "a run past the limit of 10^18"
PIECE_CHARACTERS = 2**17
"""About how much of the text is parsed at once."""
CELLS_AT_A_TIME = 2**17
"""How many live cells are listed at once. One short run may stand for very many."""
END_OF_RUN = re.compile(
    r"""
    [^\d\s%a-y]             # a symbol that cannot be a prefix
    | [a-y] (?!\s*[A-X])    # or one that could be, but has no letter after it
    """,
    re.VERBOSE,
)

# A symbol's "meaning" is its state if it is a cell, or minus the axis that it advances if it is a separator.
NO_MEANING = -99
MEANING_OF_BYTE = np.full(256, NO_MEANING, np.int16)
MEANING_OF_BYTE[list(b"b.")] = 0
MEANING_OF_BYTE[list(b"opqrstuvwxyz")] = 1
MEANING_OF_BYTE[ord("A") : ord("X") + 1] = range(1, LETTER_COUNT + 1)
MEANING_OF_BYTE[ord("$")] = -1
MEANING_OF_BYTE[ord("/")] = -2
MEANING_AFTER_PERCENT = {ord("W"): -3, ord("U"): -4, ord("V"): -5}


class ParsedRuns(NamedTuple):
    """The runs in one piece of the text. Each array has an entry for each run."""

    offsets: Array
    """The offset in the whole text of the run's symbol, for error messages."""
    counts: Array
    states: Array
    """The state of the run's cells, or 0 for a separator."""
    axes: Array
    """The axis that the run advances, which is 0 for cells."""


class RunText(NamedTuple):
    """The run-length encoded part of a file."""

    text: str
    """The file's text with everything but the cells removed. Its newlines stay, so that lines keep their numbers."""
    first_prefix: str = "p"
    """The letter that adds 24 to a state."""

    @property
    def ndim(self) -> int:
        """The number of dimensions that the separators in the text call for."""
        for axis in reversed(range(1, len(SEPARATORS))):
            separator_with_any_spaces = r"\s*".join(re.escape(char) for char in SEPARATORS[axis])
            if re.search(separator_with_any_spaces, self.text):
                return axis + 1
        return 1

    @property
    def has_states_above_one(self) -> bool:
        last_prefix = chr(ord(self.first_prefix) + PREFIX_COUNT - 1)
        return bool(re.search(rf"(?<!%)[B-X]|[{self.first_prefix}-{last_prefix}]A", self.text))

    def build_tree(self, rule: CellRule, max_state: int = MAX_STATE) -> Tree:
        """Decode the cells, with the text's first cell at the origin. States past `max_state` are lowered to it."""
        builder = TreeBuilder(rule.ndim, rule.states)
        cursor = [0] * len(AXES)
        population = 0
        for runs in self._parse_pieces():
            live_runs = np.flatnonzero(runs.states)
            states = np.minimum(runs.states[live_runs], max_state).astype(np.uint8)
            lengths = runs.counts[live_runs]
            runs_beyond_rule = live_runs[states >= rule.states]
            if len(runs_beyond_rule):
                with errors_located_at(line_at(self.text, runs.offsets[runs_beyond_rule[0]])):
                    check_states(runs.states[runs_beyond_rule[0]], rule)
            # The sum is in floats, since a few huge runs would overflow 64-bit integers.
            is_past_limit = population + np.cumsum(lengths, dtype=float) > MAX_LISTED_CELLS
            self._refuse_any(
                runs.offsets[live_runs[is_past_limit]], f"more than {MAX_LISTED_CELLS:,} live cells, the limit"
            )
            starts = self._locate_runs(runs, live_runs, cursor, rule.ndim)
            _add_cells(builder, starts, lengths, states)
            population += int(lengths.sum())
        return builder.finish((0,) * rule.ndim)

    def _locate_runs(self, runs: ParsedRuns, live_runs: Array, cursor: list[int], ndim: int) -> Array:
        """Return the coordinates of each live run's first cell, indexed [run, axis].

        `cursor` is the cell that the text has reached. It is moved, in place, to the end of these runs.
        """
        starts = np.zeros((len(live_runs), ndim), np.int64)
        for axis in range(len(AXES)):
            if cursor[axis] == 0 and axis > runs.axes.max():
                continue
            # A coordinate is the sum of the moves along its axis since the last separator of a higher axis.
            # For x in `2o$3bo`, with the cursor at 0:
            #     moves                 2 0 3 1
            #     totals                2 2 5 6
            #     total_at_last_reset   0 2 2 2     before any reset this is minus the cursor, which adds the cursor on
            #     run_ends              2 0 3 4
            moves = np.where(runs.axes == axis, runs.counts, 0)
            totals = np.cumsum(moves)
            resets = np.where(runs.axes > axis, np.arange(1, len(moves) + 1), 0)  # Counted from 1, with 0 for none.
            total_at_last_reset = np.append(-cursor[axis], totals)[np.maximum.accumulate(resets)]
            # The totals may overflow, but their differences come out right until one passes the limit.
            run_ends = totals - total_at_last_reset
            self._refuse_any(runs.offsets[run_ends > MAX_COORDINATE], RUN_TOO_LONG)
            cursor[axis] = int(run_ends[-1])
            live_starts = (run_ends - moves)[live_runs]
            if axis < ndim:
                starts[:, axis] = live_starts
            else:
                fault = f"cells along the {AXES[axis]} axis, and its rule has {ndim} dimensions"
                self._refuse_any(runs.offsets[live_runs[live_starts > 0]], fault)
        return starts

    def _refuse_any(self, faulty_offsets: Array, fault: str) -> None:
        """Raise an error at the first of these offsets in the text, if there are any."""
        if len(faulty_offsets):
            raise TcaError(f"{line_at(self.text, faulty_offsets[0])}: the pattern has {fault}")

    def _parse_pieces(self) -> Iterator[ParsedRuns]:
        """Cut the text between runs, and parse each piece."""
        start = 0
        while start < len(self.text):
            last_symbol = END_OF_RUN.search(self.text, start + PIECE_CHARACTERS)
            end = last_symbol.end() if last_symbol else len(self.text)
            runs = self._parse_piece(start, end)
            if len(runs.counts):
                yield runs
            start = end

    def _parse_piece(self, start: int, end: int) -> ParsedRuns:
        # Drop the white space, and remember where in the piece each character was.
        piece = np.frombuffer(self.text[start:end].encode("ascii", "replace"), np.uint8)
        char_offsets = np.flatnonzero(piece > ord(" ")).astype(np.int32)
        chars = piece[char_offsets]

        # Every character that is neither a digit nor a prefix is the symbol that ends a run.
        first_prefix = ord(self.first_prefix)
        next_chars = np.append(chars[1:], 0)
        is_digit = (chars >= ord("0")) & (chars <= ord("9"))
        is_before_capital = (next_chars >= ord("A")) & (next_chars <= ord("X"))
        is_prefix_letter = (chars >= first_prefix) & (chars < first_prefix + PREFIX_COUNT)
        is_prefix = (is_prefix_letter | (chars == ord("%"))) & is_before_capital
        symbol_indices = np.flatnonzero(~is_digit & ~is_prefix).astype(np.int32)
        offsets = start + char_offsets[symbol_indices]

        has_prefix = is_prefix[symbol_indices - 1]
        prefixes = np.where(has_prefix, chars[symbol_indices - 1], 0)
        meanings = _look_up_meanings(chars[symbol_indices], prefixes, first_prefix)
        bad_runs = np.flatnonzero((meanings == NO_MEANING) | (meanings > MAX_STATE))
        if len(bad_runs):
            offset = offsets[bad_runs[0]]
            symbol = excerpt(self.text[offset - has_prefix[bad_runs[0]] : offset + 1])
            raise TcaError(f"{line_at(self.text, offset)}: {symbol} is not a cell or a count")

        # A run's count is whatever lies between the symbol before and its own prefix or symbol.
        count_starts = np.concatenate(([0], symbol_indices[:-1] + 1))[: len(symbol_indices)]
        count_ends = symbol_indices - has_prefix
        digit_counts = count_ends - count_starts
        self._refuse_any(offsets[digit_counts > MAX_COUNT_DIGITS], RUN_TOO_LONG)
        counts = _parse_counts(chars, count_ends, digit_counts)
        return ParsedRuns(offsets, counts, states=np.maximum(meanings, 0), axes=np.maximum(-meanings, 0))


def _look_up_meanings(symbols: Array, prefixes: Array, first_prefix: int) -> Array:
    """Return the meaning of each symbol. `prefixes` has the byte before each one, or 0 where it has no prefix."""
    prefix_values = LETTER_COUNT * (prefixes.astype(np.int16) - first_prefix + 1)
    meanings: Array = MEANING_OF_BYTE[symbols] + np.where(prefixes > 0, prefix_values, 0)
    is_after_percent = prefixes == ord("%")
    meanings[is_after_percent] = [MEANING_AFTER_PERCENT.get(symbol, NO_MEANING) for symbol in symbols[is_after_percent]]
    return meanings


def _parse_counts(chars: Array, count_ends: Array, digit_counts: Array) -> Array:
    """Add up all the counts together, one decimal place at a time. A count that is missing, or 0, means 1."""
    counts = np.zeros(len(count_ends), np.int64)
    for power in range(int(digit_counts.max(initial=0))):
        runs_with_digit = np.flatnonzero(digit_counts > power)
        digits = chars[count_ends[runs_with_digit] - 1 - power] - ord("0")
        counts[runs_with_digit] += digits.astype(np.int64) * 10**power
    return np.maximum(counts, 1)


def _add_cells(builder: TreeBuilder, starts: Array, lengths: Array, states: Array) -> None:
    """Expand live runs into single cells, a batch at a time. `starts` is overwritten."""
    # Number the live cells from 0, through all the runs. Take from each run's x the number of its first cell, so that
    # a cell's x is then its run's x plus its own number.
    cells_through_run = np.cumsum(lengths)
    starts[:, 0] -= cells_through_run - lengths
    cell_count = int(lengths.sum())
    for first_cell in range(0, cell_count, CELLS_AT_A_TIME):
        cell_numbers = np.arange(first_cell, min(cell_count, first_cell + CELLS_AT_A_TIME))
        run_of_cell = cells_through_run.searchsorted(cell_numbers, "right")
        coordinates = starts[run_of_cell]
        coordinates[:, 0] += cell_numbers
        builder.add(coordinates, states[run_of_cell])
