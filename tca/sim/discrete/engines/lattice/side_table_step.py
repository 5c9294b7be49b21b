"""Writes the machine code for a rule that looks up each cell and its four side neighbours in a table."""

from tca.sim.discrete.engines.lattice.step import NO_STATE, VECTOR_BYTES, CompiledStep
from tca.sim.discrete.engines.lattice.step_writer import StepWriter
from tca.sim.discrete.lattice_steps import SideTableStep
from tca.sim.jit.llvm_types import INT64

SIDE_OFFSETS = ((0, -1), (1, 0), (0, 1), (-1, 0))
"""North, east, south and west, in the order of their digits in an index."""
TABLE_LENGTH = 256
"""The table has an entry for every byte, since the window's margins give indices that mean nothing."""
LOOKUPS_PER_TURN = 8
"""How many lookups each turn of the unrolled loop makes."""


def compile_side_table_step(step: SideTableStep) -> CompiledStep:
    """Compile two passes: one works out the indices in vectors, and the other looks them up, a cell at a time."""
    writer = StepWriter(ndim=2, reach=1)

    distances = [writer.distance(offset) for offset in SIDE_OFFSETS]
    for place in writer.places(VECTOR_BYTES):
        cells = writer.cells.at(place).load(VECTOR_BYTES)
        indices = cells
        for distance in distances:
            neighbours = writer.cells.at(place + distance).load(VECTOR_BYTES)
            indices = indices * step.states + neighbours.equals(NO_STATE).choose(cells, neighbours)
        writer.results[place] = indices

    table = writer.code.table(bytes(step.results).ljust(TABLE_LENGTH))
    for place in writer.places(LOOKUPS_PER_TURN):
        results = writer.results.at(place)
        for cell in range(LOOKUPS_PER_TURN):
            results[cell] = table[results[cell].zero_extend(INT64)]
    return writer.compile(outside=NO_STATE)
