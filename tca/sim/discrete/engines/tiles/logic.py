"""Turns one step of a rule into a few logic gates, so that many cells can be stepped at once.

A signal is known by its truth table, which is held as the bits of one integer. A function is built by splitting
it on one signal after another, until what is left equals a signal that exists, or one gate of two.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.transitions import CENTRE, NE, NW, OFFSETS, SE, SW, CountedStep, E, N, S, W

Gate: TypeAlias = tuple[Any, ...]
"""("state", plane, x, y), with the offsets of a neighbour; ("zero",); or an operation and the numbers of its inputs."""
OPERATIONS: dict[str, Callable[..., Any]] = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "and not": lambda a, b: a & ~b,
    "or not": lambda a, b: a | ~b,
    "not": lambda a: ~a,
    "choose": lambda condition, yes, no: condition & yes | ~condition & no,
}
"""They work on truth tables, and on the values of machine code."""


def _table(values: Array) -> int:
    return int.from_bytes(np.packbits(values, bitorder="little").tobytes(), "little")


class Circuit:
    def __init__(self) -> None:
        self.gates: list[Gate] = [("zero",)]
        self.tables = [0]
        self.outputs: list[int] = []

    def add(self, gate: Gate, table: int | None = None) -> int:
        self.tables.append(OPERATIONS[gate[0]](*(self.tables[each] for each in gate[1:])) if table is None else table)
        self.gates.append(gate)
        return len(self.gates) - 1

    def sum(self, a: int, b: int, c: int) -> tuple[int, ...]:
        """The ones and the twos."""
        differ = self.add(("xor", a, b))
        return self.add(("xor", differ, c)), self.add(("choose", differ, c, a))

    def build(self, on: int, off: int, splits: Sequence[int]) -> int:
        """A signal that is 1 wherever `on` is, and 0 wherever `off` is."""
        known = {table & (on | off): signal for signal, table in reversed(list(enumerate(self.tables)))}
        if on in known:
            return known[on]
        if gate := _one_gate(on, off, known):
            return self.add(gate)
        split = next(signal for signal in splits if self.tables[signal] & (on | off) not in (0, on | off))
        halves = [(on & where, off & where) for where in (self.tables[split], ~self.tables[split])]
        (on_if, off_if), (on_else, off_else) = halves
        if not on_if or not off_else:
            return self.add(("or not" if on_if else "and not", self.build(*halves[not on_if], splits), split))
        if not on_else or not off_if:
            return self.add(("or" if on_else else "and", self.build(*halves[bool(on_else)], splits), split))
        return self.add(("choose", split, self.build(on_if, off_if, splits), self.build(on_else, off_else, splits)))

    @property
    def size(self) -> int:
        """The gates that the outputs depend on."""
        used = set(self.outputs)
        for signal, (operation, *inputs) in reversed(list(enumerate(self.gates))):
            if signal in used:
                used.update(inputs if operation in OPERATIONS else inputs[: operation == "shift"])
        # A shift up or down is free: it only chooses another vector.
        return sum(self.gates[signal][0] != "shift" or self.gates[signal][2] != 0 for signal in used)


def _one_gate(on: int, off: int, known: dict[int, int]) -> Gate | None:
    if off in known:
        return "not", known[off]
    for table, signal in known.items():
        if table ^ on in known:
            return "xor", signal, known[table ^ on]
    around_on, around_off = ([table for table in known if table & cells == cells] for cells in (on, off))
    within_on, within_off = ([table for table in known if not table & cells] for cells in (off, on))
    pairs = (
        *(("and", a, b) for a, b in combinations(around_on, 2) if a & b == on),
        *(("or", a, b) for a, b in combinations(within_on, 2) if a | b == on),
        *(("and not", a, b) for a in around_on for b in within_off if a & ~b == on),
        *(("or not", a, b) for a in within_on for b in around_off if ~a & b & (on | off) == off),
    )
    return (pairs[0][0], known[pairs[0][1]], known[pairs[0][2]]) if pairs else None


def circuit_for(step: CountedStep) -> Circuit:
    """The smallest of a few attempts, which split on the count of neighbours, or on the neighbours themselves."""
    first = _attempt(step, "c1248")
    orders = ("-q21ck", "-214c8", "-124c8", "-q1ck2", "214c8", "1qc2k", "142c8") if first.size < 48 else ()
    return min((*(_attempt(step, order) for order in (*orders, "c")), first), key=lambda circuit: circuit.size)


def _attempt(step: CountedStep, order: str) -> Circuit:
    """`order` has a letter for each signal to split on first.

    c is the centre's state, and 1, 2, 4 and 8 are the bits of the sum of the 3x3 block. k and q are the carries,
    worth two and four, from adding up the ones and the twos of its three rows. After a minus, the sum has no centre.
    """
    circuit = Circuit()
    states = len(step.results)
    planes = (states - 1).bit_length()
    weights = list(OFFSETS)
    state, around = np.divmod(np.arange(states * 256), 256)
    blocks = sum((around >> bit & 1) * weight for bit, weight in enumerate(weights))
    centre = [circuit.add(("state", plane, 0, 0), _table(state >> plane & 1)) for plane in range(planes)]
    # Whether a cell counts is worked out for the centre, and then shifted to give the same for a neighbour.
    side, corner = (circuit.build(_table(is_on[state]), _table(~is_on[state]), centre) for is_on in step[:2])
    cells = {CENTRE: side}
    for weight, (x, y) in OFFSETS.items():
        cells[weight] = circuit.add(("shift", corner if x and y else side, x, y), _table(np.asarray(blocks & weight)))
    rows = [circuit.sum(*(cells[each] for each in row)) for row in ((NW, NE, N), (W, E, CENTRE), (SW, SE, S))]
    for y in (-1, 1) if side == corner else ():  # Each row's sum is then worked out just once.
        shifts = zip(rows[1], rows[1 + y], strict=True)
        rows[1 + y] = tuple(circuit.add(("shift", middle, 0, y), circuit.tables[own]) for middle, own in shifts)
    if order[0] == "-":
        rows[1] = circuit.gates[rows[1][0]][1], circuit.add(("and", cells[W], cells[E]))
    (ones, carry), (pairs, quad) = (circuit.sum(*column) for column in zip(*rows, strict=True))
    both = circuit.add(("and", carry, pairs))
    parts = {"1": ones, "k": carry, "q": quad, "2": circuit.add(("xor", carry, pairs))}
    parts |= {"4": circuit.add(("xor", quad, both)), "8": circuit.add(("and", quad, both))}
    splits = [signal for name in order.lstrip("-") for signal in (centre if name == "c" else [parts[name]])]
    splits += [cells[weight] for weight in (N, S, W, E, NW, SE, NE, SW)]
    for plane in range(planes):
        is_on = step.results[state, blocks] >> plane & 1 > 0
        circuit.outputs.append(circuit.build(_table(is_on), _table(~is_on), splits))
    return circuit
