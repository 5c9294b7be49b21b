"""Turns one step of a rule into a few logic gates, so that many cells can be stepped at once.

A *case* is one thing that a cell can see: its own state, and which of its eight neighbours count. A *signal* is the
output of a gate, and is known by its number. Its truth table is held as one large integer, with a bit for each case.
So Python's own `&`, `|` and `^` give the truth table of a new gate, and `==` tells whether two signals agree.

A circuit begins with adders, which count the neighbours. Each bit of the next state is then built from the signals
that exist, by splitting its cases on one signal after another (Shannon's expansion), until what is left equals an
existing signal, or one gate of two. The order of the splits decides how small the circuit is, so a few are tried.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.transitions import CENTRE, NE, NW, OFFSETS, SE, SW, CountedStep, E, N, S, W

OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "and not": lambda a, b: a & ~b,
    "or not": lambda a, b: a | ~b,
    "not": lambda a: ~a,
    "choose": lambda condition, if_true, if_false: (condition & if_true) | (~condition & if_false),
}
"""The logic gates, as functions that work both on truth tables and on the values of machine code."""
ARRANGEMENTS = 2 ** len(OFFSETS)
"""The ways in which some of the eight neighbours can count."""
MAX_GATES_TO_IMPROVE = 48
"""A first attempt with this many gates is of a rule that depends on more than the count, so other orders of the
count's bits are not worth the time to try."""


class Gate(NamedTuple):
    """One gate of a circuit."""

    operation: str
    """One of `OPERATIONS`, or "zero" for a constant, "state" for a bit of the cell's state, or "shift"."""
    inputs: tuple[int, ...] = ()
    """The signals that it reads."""
    plane: int = 0
    """The bit of the state that a "state" gate gives."""
    offset: tuple[int, int] = (0, 0)
    """The neighbour, as steps right and down, at which a "shift" gate reads its input."""


class SplitOrder(NamedTuple):
    """The signals that an attempt splits on first. After them, it splits on the neighbours one by one.

    "state" stands for the bits of the cell's own state. "1", "2", "4" and "8" are the bits of the count.
    "carry of 1s" and "carry of 2s" are the carries from adding up the ones and the twos of the three rows' sums, and
    so are worth two and four.
    """

    names: tuple[str, ...]
    counts_centre: bool = True
    """Whether the count is of the whole 3x3 block, and not of the eight neighbours."""


USUAL_ORDER = SplitOrder(("state", "1", "2", "4", "8"))
OTHER_ORDERS = (
    SplitOrder(("carry of 2s", "2", "1", "state", "carry of 1s"), counts_centre=False),
    SplitOrder(("2", "1", "4", "state", "8"), counts_centre=False),
    SplitOrder(("1", "2", "4", "state", "8"), counts_centre=False),
    SplitOrder(("carry of 2s", "1", "state", "carry of 1s", "2"), counts_centre=False),
    SplitOrder(("2", "1", "4", "state", "8")),
    SplitOrder(("1", "carry of 2s", "state", "2", "carry of 1s")),
    SplitOrder(("1", "4", "2", "state", "8")),
)
ORDER_WITHOUT_COUNT = SplitOrder(("state",))


class Circuit:
    """Gates that work out a cell's next state. A signal's number is its index in `gates` and in `tables`."""

    def __init__(self) -> None:
        self.gates = [Gate("zero")]
        self.tables = [0]
        """The truth table of each signal."""
        self.outputs: list[int] = []
        """The signal for each bit of the next state."""

    def add(self, gate: Gate, table: int) -> int:
        """Add a gate whose truth table is given, and return its signal."""
        self.gates.append(gate)
        self.tables.append(table)
        return len(self.gates) - 1

    def add_logic(self, operation: str, *inputs: int) -> int:
        """Add a gate that does one of the `OPERATIONS`, and return its signal."""
        table = OPERATIONS[operation](*(self.tables[signal] for signal in inputs))
        return self.add(Gate(operation, inputs), table)

    def add_full_adder(self, first: int, second: int, third: int) -> tuple[int, int]:
        """Add up three signals, and return the ones and the twos of their sum."""
        differ = self.add_logic("xor", first, second)
        return self.add_logic("xor", differ, third), self.add_logic("choose", differ, third, first)

    def build(self, on: int, off: int, splits: Sequence[int]) -> int:
        """Find or build a signal that is 1 in the `on` cases and 0 in the `off` cases. The other cases do not matter.

        If no single gate will do, the cases are split on the first of `splits` that tells some of them apart.
        """
        cases = on | off
        # Where several signals agree in these cases, the earliest is kept.
        known = {table & cases: signal for signal, table in reversed(list(enumerate(self.tables)))}
        if on in known:
            return known[on]
        if gate := _find_single_gate(on, off, known):
            return self.add_logic(gate.operation, *gate.inputs)

        split = next(signal for signal in splits if self.tables[signal] & cases not in (0, cases))
        where_set = self.tables[split]
        on_if_set, off_if_set = on & where_set, off & where_set
        on_if_clear, off_if_clear = on & ~where_set, off & ~where_set
        # If the result is constant on one side of the split, a plain gate does for a choice.
        if not on_if_set:
            return self.add_logic("and not", self.build(on_if_clear, off_if_clear, splits), split)
        if not off_if_clear:
            return self.add_logic("or not", self.build(on_if_set, off_if_set, splits), split)
        if not on_if_clear:
            return self.add_logic("and", self.build(on_if_set, off_if_set, splits), split)
        if not off_if_set:
            return self.add_logic("or", self.build(on_if_clear, off_if_clear, splits), split)
        if_set = self.build(on_if_set, off_if_set, splits)
        if_clear = self.build(on_if_clear, off_if_clear, splits)
        return self.add_logic("choose", split, if_set, if_clear)

    @property
    def size(self) -> int:
        """The number of gates that the outputs depend on, leaving out those that cost nothing."""
        used = set(self.outputs)
        for signal in reversed(range(len(self.gates))):
            if signal in used:
                used.update(self.gates[signal].inputs)
        return sum(not _is_free(self.gates[signal]) for signal in used)


def _is_free(gate: Gate) -> bool:
    """Say whether a gate is a shift straight up or down, for which the machine code only chooses another vector."""
    return gate.operation == "shift" and gate.offset[0] == 0


def _find_single_gate(on: int, off: int, known: dict[int, int]) -> Gate | None:
    """Look for one gate that is 1 in the `on` cases and 0 in the `off` cases. `known` gives signals by their tables."""
    if off in known:
        return Gate("not", (known[off],))
    for table, signal in known.items():
        if table ^ on in known:
            return Gate("xor", (signal, known[table ^ on]))

    covering_on = [table for table in known if table & on == on]
    covering_off = [table for table in known if table & off == off]
    within_on = [table for table in known if not table & off]
    within_off = [table for table in known if not table & on]
    for first, second in combinations(covering_on, 2):
        if first & second == on:
            return Gate("and", (known[first], known[second]))
    for first, second in combinations(within_on, 2):
        if first | second == on:
            return Gate("or", (known[first], known[second]))
    for first in covering_on:
        for second in within_off:
            if first & ~second == on:
                return Gate("and not", (known[first], known[second]))
    for first in within_on:
        for second in covering_off:
            if ~first & second == off:
                return Gate("or not", (known[first], known[second]))
    return None


def circuit_for(step: CountedStep) -> Circuit:
    """Build a step's circuit in a few ways, and return the smallest."""
    usual = _build_circuit(step, USUAL_ORDER)
    orders = OTHER_ORDERS if usual.size < MAX_GATES_TO_IMPROVE else ()
    others = [_build_circuit(step, order) for order in (*orders, ORDER_WITHOUT_COUNT)]
    return min([*others, usual], key=lambda circuit: circuit.size)


def _truth_table(values: Array) -> int:
    """Pack an array with an entry for each case into an integer. Any entry but 0 is true."""
    return int.from_bytes(np.packbits(values, bitorder="little").tobytes(), "little")


def _build_circuit(step: CountedStep, order: SplitOrder) -> Circuit:
    circuit = Circuit()

    def build(is_on: Array, splits: Sequence[int]) -> int:
        return circuit.build(_truth_table(is_on), _truth_table(~is_on), splits)

    # For each case: the cell's state, and its counted neighbours as an index into the rule's table of 3x3 blocks.
    state_count = len(step.results)
    states, arrangements = np.divmod(np.arange(state_count * ARRANGEMENTS), ARRANGEMENTS)
    blocks = np.zeros_like(arrangements)
    for bit, neighbour in enumerate(OFFSETS):
        blocks += ((arrangements >> bit) & 1) * neighbour

    planes = range((state_count - 1).bit_length())
    state_bits = [circuit.add(Gate("state", plane=plane), _truth_table((states >> plane) & 1)) for plane in planes]

    # Whether a cell counts is worked out for the centre, and then shifted to give the same for each neighbour.
    counts_as_side = build(step.as_side[states], state_bits)
    counts_as_corner = build(step.as_corner[states], state_bits)
    counted = {CENTRE: counts_as_side}
    for neighbour, (right, down) in OFFSETS.items():
        source = counts_as_corner if right and down else counts_as_side
        shift = Gate("shift", (source,), offset=(right, down))
        counted[neighbour] = circuit.add(shift, _truth_table(blocks & neighbour))

    count_bits = _add_counter(circuit, counted, counts_as_side == counts_as_corner, order.counts_centre)
    splits: list[int] = []
    for name in order.names:
        splits += state_bits if name == "state" else [count_bits[name]]
    splits += [counted[neighbour] for neighbour in (N, S, W, E, NW, SE, NE, SW)]

    next_states = step.results[states, blocks]
    circuit.outputs = [build((next_states >> plane) & 1 == 1, splits) for plane in planes]
    return circuit


def _add_counter(
    circuit: Circuit, counted: dict[int, int], rows_are_alike: bool, counts_centre: bool
) -> dict[str, int]:
    """Add up the signals of a 3x3 block, and return the signals of the sum by the names that `SplitOrder` uses.

    `rows_are_alike` says whether a cell counts in the same states at a side as at a corner.
    """
    top = circuit.add_full_adder(counted[NW], counted[NE], counted[N])
    middle = circuit.add_full_adder(counted[W], counted[E], counted[CENTRE])
    bottom = circuit.add_full_adder(counted[SW], counted[SE], counted[S])

    def as_shift_of_middle(row: tuple[int, int], down: int) -> tuple[int, int]:
        ones, twos = (
            circuit.add(Gate("shift", (source,), offset=(0, down)), circuit.tables[signal])
            for source, signal in zip(middle, row, strict=True)
        )
        return ones, twos

    if rows_are_alike:  # Each row's sum is then worked out just once, and read by the cells above and below too.
        top = as_shift_of_middle(top, -1)
        bottom = as_shift_of_middle(bottom, 1)
    if not counts_centre:
        west_xor_east = circuit.gates[middle[0]].inputs[0]  # The middle row's adder has this gate already.
        middle = west_xor_east, circuit.add_logic("and", counted[W], counted[E])

    ones_of_rows, twos_of_rows = zip(top, middle, bottom, strict=True)
    ones, carry_of_ones = circuit.add_full_adder(*ones_of_rows)
    twos, carry_of_twos = circuit.add_full_adder(*twos_of_rows)
    further_four = circuit.add_logic("and", carry_of_ones, twos)
    return {
        "1": ones,
        "carry of 1s": carry_of_ones,
        "carry of 2s": carry_of_twos,
        "2": circuit.add_logic("xor", carry_of_ones, twos),
        "4": circuit.add_logic("xor", carry_of_twos, further_four),
        "8": circuit.add_logic("and", carry_of_twos, further_four),
    }
