"""Compiles a circuit to a function that takes some tiles through one generation.

A plane of a tile is eight vectors of 128 bits. Where the processor's are wider, several tiles share each of them.
"""

from collections.abc import Iterator
from functools import cache

from tca.sim.discrete.engines.tiles.layout import SIDE
from tca.sim.discrete.engines.tiles.logic import OPERATIONS, Circuit
from tca.sim.jit.assembly import Function, Value, vector_of

LANES = 4
VECTORS = SIDE // LANES
MOST_TOGETHER = 4
"""The function rounds its count up to the tiles that it takes together."""


def source_of(circuit: Circuit, together: int) -> str:
    """LLVM's assembly language for `step(cells, next_cells, count)`. The outermost cells of a result are not valid."""
    code = Function("step", "i32*", "i32*", "i64")
    cells, next_cells, count = code.arguments
    size = SIDE * len(circuit.outputs)
    for first in code.range(0, count * size, together * size):
        with code.without_repeats():  # So that the sum of a row is worked out once, for all three rows that use it.
            for word, vector in _results(circuit, cells.at(first), together):
                for tile in range(together):
                    own = vector.shuffled(vector, range(LANES * tile, LANES * tile + LANES))
                    next_cells.at(first).at(tile * size + word).store(own)
    return str(code.finish(count))


def _results(circuit: Circuit, cells: Value, together: int) -> Iterator[tuple[int, Value]]:
    """The next generation's vectors, each with its first word's place in a tile."""
    size = SIDE * len(circuit.outputs)

    @cache
    def value(signal: int, index: int) -> Value:
        operation, *inputs = circuit.gates[signal]
        if operation == "zero":
            return cells.code.constant(vector_of("i32", LANES * together), 0)
        if operation == "state":
            word = inputs[0] * SIDE + index * LANES
            return _joined([cells.at(tile * size + word).load(LANES) for tile in range(together)])
        if operation == "shift":
            source, x, y = inputs
            rows = value(source, (index + y) % VECTORS)
            if not 0 <= index + y < VECTORS:  # These rows are in the vector at the other end, one lane along.
                rows = rows.shuffled(rows, [lane - lane % LANES + (lane + y) % LANES for lane in range(rows.lanes)])
            return rows << 1 if x < 0 else rows >> 1 if x else rows
        result: Value = OPERATIONS[operation](*(value(each, index) for each in inputs))
        return result

    for index in range(VECTORS):
        for plane, output in enumerate(circuit.outputs):
            yield plane * SIDE + index * LANES, value(output, index)


def _joined(vectors: list[Value]) -> Value:
    if len(vectors) == 1:
        return vectors[0]
    first, second = _joined(vectors[: len(vectors) // 2]), _joined(vectors[len(vectors) // 2 :])
    return first.shuffled(second, range(2 * first.lanes))
