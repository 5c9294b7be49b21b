"""The step of a rule whose cells live or die by a weighted count of their neighbours."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import (
    GENERATION,
    LEADING_ROWS,
    ROW,
    VECTOR,
    VOLUME,
    Offset,
    Step,
    StepWriter,
    X,
    Y,
)
from tca.sim.discrete.engines.lattice.sums import ALONG_ROWS, REGISTER, Terms, plan_for
from tca.sim.jit.assembly import Value, vector_of

Numbers: TypeAlias = Callable[[Value, int], Value]
"""Gives so many numbers from a place on."""


def extremes_of(weights: Array, state_weights: Sequence[int]) -> tuple[int, int]:
    """The lowest count there can be, and the highest."""
    least, most = min(state_weights, default=0), max(state_weights, default=1)
    above, below = int(weights.clip(0).sum()), int(weights.clip(None, 0).sum())
    return above * least + below * most, above * most + below * least


def counting_step(
    weights: Array,
    alive: Sequence[Array],
    states: int,
    state_weights: Sequence[int] = (),
    first_count: int = 0,
    is_triangular: bool = False,
) -> Step:
    """For one step, or two that take turns, `alive` says whether a dead cell, and a live one, is alive next at each
    count from the first. Without `state_weights`, just state 1 counts. On triangles, every other cell has the weights
    upside down."""
    lowest, highest = extremes_of(weights, state_weights)
    # Sums may overflow on the way. They come out right so long as every count has bits of its own.
    bits = next(bits for bits in (8, 16, 32, 64) if highest - lowest < 2**bits)
    writer = StepWriter(weights.ndim, len(weights) // 2)
    counter = _Counter(writer, bits, states, state_weights or (0, 1))
    counts = counter.summed(weights)
    if is_triangular:
        counts = partial(_alternating, writer, counts, counter.summed(weights[::-1]))
    for turn, table in enumerate(alive):
        births, survivals = (_spans(row, first_count, lowest, highest) for row in table)
        with writer.code.when((writer.job[GENERATION] % len(alive)).equals(turn)):
            for place in writer.places(counter.lanes):
                cells, count = writer.cells.at(place).load(counter.lanes), counts(place, counter.lanes)
                lives = cells.equals(0) & _is_in(count, births) | cells.equals(1) & _is_in(count, survivals)
                writer.results.at(place).store(_next_states(cells, lives, states))
    return writer.finish()


def _spans(is_alive: Array, first_count: int, lowest: int, highest: int) -> list[range]:
    ends = (np.flatnonzero(np.diff(np.pad(is_alive, 1))) + first_count).clip(lowest, highest + 1)
    return [range(start, stop) for start, stop in ends.reshape(-1, 2).tolist() if start < stop]


def _is_in(counts: Value, spans: list[range]) -> Value:
    found = counts.code.constant(counts.like("i1"), 0)
    for span in spans:
        found |= (counts - span[0]).compare("icmp ule", span[-1] - span[0])
    return found


def _next_states(cells: Value, lives: Value, states: int) -> Value:
    """A cell that does not live fades through the further states."""
    alive = lives.cast("zext", cells.type)
    if states == 2:
        return alive
    fades = (cells - 1).compare("icmp ult", states - 2)
    return lives.choose(alive, cells + 1 & fades.cast("sext", cells.type))


def _alternating(writer: StepWriter, even: Numbers, odd: Numbers, place: Value, lanes: int) -> Value:
    """Each cell's number is from one or the other, by its square of a checkerboard."""
    first = (writer.job[X] + writer.job[Y]).cast("trunc", "i8").spread(lanes)
    is_even = (first + writer.code.lane_numbers("i8", lanes) & 1).equals(0)
    return is_even.choose(even(place, lanes), odd(place, lanes))


class _Counter:
    def __init__(self, writer: StepWriter, bits: int, states: int, state_weights: Sequence[int]) -> None:
        self._state_weights = state_weights
        self._counts_states = (states, *state_weights) == (2, 0, 1)
        self._writer = writer
        self._code = writer.code
        self._bits = bits
        self._element = f"i{bits}"
        self.lanes = 8 * VECTOR // bits

    def _all(self, number: int, lanes: int) -> Value:
        return self._code.constant(vector_of(self._element, lanes), number)

    def _weighed(self, place: Value, lanes: int) -> Value:
        cells = self._writer.cells.at(place).load(lanes)
        numbers = self._all(0, lanes)
        if self._counts_states:
            return cells.cast("zext", numbers.type) if self._bits > 8 else cells
        for state, weight in enumerate(self._state_weights):
            numbers = cells.equals(state).choose(self._all(weight, lanes), numbers) if weight else numbers
        return numbers

    def summed(self, weights: Array) -> Numbers:
        """The weighted sum round each place."""
        directions, (*earlier, last) = plan_for(weights, self._bits)
        if directions:
            buffer = self._running(directions)
        elif self._counts_states and self._bits == 8:
            buffer = self._writer.cells
        else:
            buffer = self._stored(self._weighed, (0,) * weights.ndim)
        for terms in earlier:
            buffer = self._stored(partial(self._terms, terms, buffer), terms.margin)
        return partial(self._terms, last, buffer)

    def _stored(self, numbers: Numbers, margin: Offset) -> Value:
        buffer = self._writer.buffer(self._element)
        for place in self._writer.places(self.lanes, margin):
            buffer.at(place).store(numbers(place, self.lanes))
        return buffer

    def _terms(self, terms: Terms, numbers: Value, place: Value, lanes: int) -> Value:
        total = zero = self._all(0, lanes)
        here = numbers.at(place)
        for weight, offsets in terms.by_weight.items():
            total += self._writer.total(offsets, zero, lambda distance: here.at(distance).load(lanes)) * weight
        return total

    def _after_zeros(self) -> Value:
        buffer = self._writer.buffer(self._element)
        for place in self._code.range(self._writer.job[ROW] * -LEADING_ROWS, self._code.constant("i64", 0), self.lanes):
            buffer.at(place).store(self._all(0, self.lanes))
        return buffer

    def _running(self, directions: tuple[Offset, ...]) -> Value:
        """The running sums of each direction are those of the one before."""
        lanes = 8 * REGISTER // self._bits
        zero = self._all(0, lanes)
        earlier_rows = [(self._after_zeros(), self._writer.distance(way)) for way in directions if way != ALONG_ROWS]
        result = earlier_rows[-1][0] if earlier_rows else self._after_zeros()

        def add(before: Value, place: Value) -> Value:
            sums = self._weighed(place, lanes)
            if ALONG_ROWS in directions:
                for by in (1 << power for power in range(lanes.bit_length() - 1)):
                    sums += zero.shuffled(sums, range(lanes - by, 2 * lanes - by))
                sums, before = before + sums, before + sums.shuffled(zero, [lanes - 1] * lanes)
            for buffer, back in earlier_rows:
                sums += buffer.at(place - back).load(lanes)
                buffer.at(place).store(sums)
            if not earlier_rows:
                result.at(place).store(sums)
            return before

        self._code.reduce(add, 0, self._writer.job[VOLUME], lanes, zero)
        return result
