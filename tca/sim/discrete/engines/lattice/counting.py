"""Writes the machine code for a rule whose cells live or die by a weighted count of their neighbours.

The code makes a few passes over the window, which `sums.py` plans. The earlier passes leave partial sums in buffers.
The last pass completes each cell's count, tests it against the spans of counts that give life, and stores the state.

The *window* is a flat array of the cells, and a *place* is an index along it; see `step.py`. Nothing here touches real
cells: each operation on a `Value` emits an instruction, which mostly works on a vector with a cell in each *lane*.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import (
    JOB_CORNER_X,
    JOB_CORNER_Y,
    JOB_ROW_LENGTH,
    JOB_WINDOW_CELLS,
    LEADING_ROWS,
    VECTOR_BYTES,
    CompiledStep,
    Offset,
)
from tca.sim.discrete.engines.lattice.step_writer import StepWriter
from tca.sim.discrete.engines.lattice.sums import ALONG_ROWS, REGISTER_BITS, SumStage, plan_sum
from tca.sim.discrete.lattice_steps import WeightedCountStep, count_extremes
from tca.sim.jit.assembly import Value
from tca.sim.jit.llvm_types import BOOL, INT8, IntegerType, VectorType

NumberSource: TypeAlias = Callable[[Value, int], Value]
"""A function of a place and a number of lanes, which writes the code for a vector of numbers from that place on."""
ONLY_STATE_1 = (0, 1)
"""The weights of the states, for a rule that gives none."""


def compile_counting_step(step: WeightedCountStep) -> CompiledStep:
    lowest, highest = count_extremes(step.weights, step.state_weights)
    # Sums wrap round at this many bits. That does no harm, so long as no two possible counts wrap to the same number.
    bits = next(bits for bits in (8, 16, 32, 64) if highest - lowest < 2**bits)
    writer = StepWriter(step.weights.ndim, reach=len(step.weights) // 2)
    summer = _SumWriter(writer, bits, step.states, step.state_weights or ONLY_STATE_1)
    counts_at = summer.write_passes(step.weights)
    if step.is_triangular:
        upside_down_counts_at = summer.write_passes(step.weights[::-1])
        counts_at = partial(_by_checkerboard, writer, counts_at, upside_down_counts_at)

    for turn, (is_born, survives) in enumerate(step.turns):
        birth_spans = _spans_of_counts(is_born, step.first_count, lowest, highest)
        survival_spans = _spans_of_counts(survives, step.first_count, lowest, highest)
        with writer.on_turn(turn, len(step.turns)):
            for place in writer.places(summer.lanes):
                cells = writer.cells.at(place).load(summer.lanes)
                counts = counts_at(place, summer.lanes)
                born = cells.equals(0) & _is_in_spans(counts, birth_spans)
                surviving = cells.equals(1) & _is_in_spans(counts, survival_spans)
                writer.results[place] = _next_states(cells, born | surviving, step.states)
    return writer.compile()


def _spans_of_counts(gives_life: Array, first_count: int, lowest: int, highest: int) -> list[range]:
    """Turn a table with an entry for each count into the runs of possible counts at which it is true."""
    changes = np.flatnonzero(np.diff(np.pad(gives_life, 1))) + first_count
    starts_and_stops = changes.clip(lowest, highest + 1).reshape(-1, 2).tolist()
    return [range(start, stop) for start, stop in starts_and_stops if start < stop]


def _is_in_spans(counts: Value, spans: list[range]) -> Value:
    is_in_any = counts.code.constant(counts.type_with(BOOL), 0)
    for span in spans:
        # One comparison tests both ends, since a count below the span wraps round to a large number.
        is_in_any |= (counts - span.start).compare_unsigned("<=", len(span) - 1)
    return is_in_any


def _next_states(cells: Value, lives: Value, states: int) -> Value:
    """Return 1 for each cell that lives. Any other fades to its next state, or becomes 0 if it was 0 or the last."""
    ones_where_alive = lives.zero_extend(INT8)
    if states == 2:
        return ones_where_alive
    is_fading = (cells - 1).compare_unsigned("<", states - 2)
    faded = (cells + 1) & is_fading.sign_extend(INT8)
    return lives.choose(ones_where_alive, faded)


def _by_checkerboard(writer: StepWriter, even: NumberSource, odd: NumberSource, place: Value, lanes: int) -> Value:
    """Take each cell's number from one source or the other, by whether its x + y is even."""
    corner_parity = (writer.job[JOB_CORNER_X] + writer.job[JOB_CORNER_Y]).truncate(INT8).broadcast(lanes)
    is_even = ((corner_parity + writer.code.vector(INT8, range(lanes))) & 1).equals(0)
    return is_even.choose(even(place, lanes), odd(place, lanes))


class _SumWriter:
    """Writes the passes that add up each cell's neighbourhood, in integers of a given width."""

    def __init__(self, writer: StepWriter, bits: int, states: int, state_weights: tuple[int, ...]) -> None:
        self._writer = writer
        self._bits = bits
        self._element = IntegerType(bits)
        self._state_weights = state_weights
        self._states_are_weights = states == 2 and state_weights == ONLY_STATE_1
        self.lanes = 8 * VECTOR_BYTES // bits

    def write_passes(self, weights: Array) -> NumberSource:
        """Write every pass of a weighted sum but the last, and return a function that writes the last one's body."""
        plan = plan_sum(weights, self._bits)
        if plan.running_directions:
            buffer = self._write_running_sums(plan.running_directions)
        elif self._states_are_weights and self._bits == 8:
            buffer = self._writer.cells
        else:
            buffer = self._write_pass(self._weights_of_cells, margin=(0,) * weights.ndim)
        *earlier_stages, last_stage = plan.stages
        for stage in earlier_stages:
            buffer = self._write_pass(partial(self._add_up_stage, stage, buffer), stage.margin)
        return partial(self._add_up_stage, last_stage, buffer)

    def _constant(self, number: int, lanes: int) -> Value:
        return self._writer.code.constant(VectorType(self._element, lanes), number)

    def _weights_of_cells(self, place: Value, lanes: int) -> Value:
        """Return the weight of the state of each cell from a place on."""
        cells = self._writer.cells.at(place).load(lanes)
        if self._states_are_weights:
            return cells.zero_extend(self._element)
        weights = self._constant(0, lanes)
        for state, weight in enumerate(self._state_weights):
            if weight:
                weights = cells.equals(state).choose(self._constant(weight, lanes), weights)
        return weights

    def _write_pass(self, numbers_at: NumberSource, margin: Offset) -> Value:
        """Write a loop that stores some numbers in a new buffer, and return the buffer."""
        buffer = self._writer.new_buffer(self._element)
        for place in self._writer.places(self.lanes, margin):
            buffer[place] = numbers_at(place, self.lanes)
        return buffer

    def _add_up_stage(self, stage: SumStage, buffer: Value, place: Value, lanes: int) -> Value:
        here = buffer.at(place)
        zeros = self._constant(0, lanes)
        total = zeros
        for weight, offsets in stage.offsets_by_weight.items():
            total += self._writer.sum_over(offsets, zeros, lambda distance: here.at(distance).load(lanes)) * weight
        return total

    def _new_buffer_after_zeros(self) -> Value:
        """Return a new buffer, and write the loop that fills the rows before its first place with zeros."""
        buffer = self._writer.new_buffer(self._element)
        for place in self._writer.code.range(self._writer.job[JOB_ROW_LENGTH] * -LEADING_ROWS, 0, self.lanes):
            buffer[place] = self._constant(0, self.lanes)
        return buffer

    def _write_running_sums(self, directions: tuple[Offset, ...]) -> Value:
        """Write one pass that takes running sums in each direction in turn, and return the buffer of the last.

        The sums along the rows are carried in a register. Each other direction points down, so it has a buffer of its
        own, from which it reads the sums of the row above.
        """
        writer = self._writer
        lanes = REGISTER_BITS // self._bits
        zeros = self._constant(0, lanes)
        downward = [
            (self._new_buffer_after_zeros(), writer.distance(direction))
            for direction in directions
            if direction != ALONG_ROWS
        ]
        result = downward[-1][0] if downward else self._new_buffer_after_zeros()

        def add_vector(carried: Value, place: Value) -> Value:
            sums = self._weights_of_cells(place, lanes)
            if ALONG_ROWS in directions:
                within_vector = _running_sums_of_lanes(sums, zeros)
                sums = carried + within_vector
                carried += within_vector.shuffle(zeros, [lanes - 1] * lanes)
            for buffer, distance in downward:
                sums += buffer.at(place - distance).load(lanes)
                buffer[place] = sums
            if not downward:
                result[place] = sums
            return carried

        writer.code.reduce(add_vector, 0, writer.job[JOB_WINDOW_CELLS], step=lanes, initial=zeros)
        return result


def _running_sums_of_lanes(vector: Value, zeros: Value) -> Value:
    """Add to each lane all the lanes before it, by adding copies that are moved along by 1, 2, 4 and so on."""
    lanes = vector.lanes
    distance = 1
    while distance < lanes:
        vector += zeros.shuffle(vector, range(lanes - distance, 2 * lanes - distance))
        distance *= 2
    return vector
