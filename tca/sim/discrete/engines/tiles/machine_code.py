"""Compiles a circuit to a function that takes some tiles through one generation.

A plane of a tile has one bit for each cell, in 32 words of 32 bits, which are worked on as eight vectors of four
words. The rows are interleaved, so that the rows above and below those of one vector are in the same lanes of the
vectors before and after it:

                lane 0   lane 1   lane 2   lane 3
    vector 0    row 0    row 8    row 16   row 24
    vector 1    row 1    row 9    row 17   row 25
    ...
    vector 7    row 7    row 15   row 23   row 31

Each gate of the circuit is then one instruction on 128 cells. Where the processor's vectors are wider than 128 bits,
several tiles lie side by side in each of them.
"""

from collections.abc import Iterator
from functools import cache

from tca.sim.discrete.engines.tiles.layout import SIDE
from tca.sim.discrete.engines.tiles.logic import OPERATIONS, Circuit
from tca.sim.jit.assembly import FunctionWriter, Value
from tca.sim.jit.llvm_types import INT32, INT64, VectorType

LANES = 4
"""The words of one tile in a vector."""
VECTORS_PER_PLANE = SIDE // LANES
MAX_TILES_TOGETHER = 4
"""The most tiles that share a vector. The function rounds its count of tiles up, so callers must leave room."""


def write_tile_step(circuit: Circuit, together: int) -> str:
    """Write `step(cells, next_cells, count)` in LLVM's assembly language, taking so many tiles `together`.

    The outermost cells of each tile's result are not valid, since their neighbours are not in the tile.
    """
    code = FunctionWriter("step", INT32.as_pointer(), INT32.as_pointer(), INT64)
    cells, next_cells, count = code.arguments
    words_per_tile = SIDE * len(circuit.outputs)
    for first_word in code.range(0, count * words_per_tile, together * words_per_tile):
        sources, targets = cells.at(first_word), next_cells.at(first_word)
        with code.reusing_results():  # So that the sum of a row is worked out once, for all three rows that use it.
            for word, vector in _next_vectors(circuit, sources, together):
                for tile in range(together):
                    lanes_of_tile = range(LANES * tile, LANES * (tile + 1))
                    targets[tile * words_per_tile + word] = vector.shuffle(vector, lanes_of_tile)
    return code.finish(count)


def _next_vectors(circuit: Circuit, cells: Value, together: int) -> Iterator[tuple[int, Value]]:
    """Write the gates, and yield each vector of the next generation with the place of its first word in a tile."""
    words_per_tile = SIDE * len(circuit.outputs)

    @cache
    def vector_for(signal: int, index: int) -> Value:
        gate = circuit.gates[signal]
        if gate.operation == "zero":
            return cells.code.constant(VectorType(INT32, LANES * together), 0)
        if gate.operation == "state":
            word = gate.plane * SIDE + index * LANES
            return _concatenate([cells.at(tile * words_per_tile + word).load(LANES) for tile in range(together)])
        if gate.operation == "shift":
            right, down = gate.offset
            rows = vector_for(gate.inputs[0], (index + down) % VECTORS_PER_PLANE)
            if not 0 <= index + down < VECTORS_PER_PLANE:  # These rows are at the other end, and one lane along.
                rows = _rotate_lanes(rows, down)
            return _shift_columns(rows, right)
        result: Value = OPERATIONS[gate.operation](*(vector_for(source, index) for source in gate.inputs))
        return result

    for index in range(VECTORS_PER_PLANE):
        for plane, output in enumerate(circuit.outputs):
            yield plane * SIDE + index * LANES, vector_for(output, index)


def _rotate_lanes(vector: Value, by: int) -> Value:
    """Give each lane the word from so many lanes further on, going round within its own tile."""
    sources = [first + (lane + by) % LANES for first in range(0, vector.lanes, LANES) for lane in range(LANES)]
    return vector.shuffle(vector, sources)


def _shift_columns(rows: Value, right: int) -> Value:
    """Give each cell the bit of the cell that is -1, 0 or 1 columns to its right. Column 0 is the lowest bit."""
    if right < 0:
        return rows << 1
    if right > 0:
        return rows >> 1
    return rows


def _concatenate(vectors: list[Value]) -> Value:
    """Join some vectors end to end. Their number must be a power of two."""
    if len(vectors) == 1:
        return vectors[0]
    middle = len(vectors) // 2
    first, second = _concatenate(vectors[:middle]), _concatenate(vectors[middle:])
    return first.shuffle(second, range(2 * first.lanes))
