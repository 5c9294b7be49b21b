"""Writes the machine code for a cyclic automaton, in which each state is eaten by the next."""

import numpy as np

from tca.sim.discrete.engines.lattice.step import NO_STATE, VECTOR_BYTES, CompiledStep, Offset
from tca.sim.discrete.engines.lattice.step_writer import StepWriter
from tca.sim.discrete.lattice_steps import CyclicStep
from tca.sim.jit.assembly import Value
from tca.sim.jit.llvm_types import INT8, INT16, VectorType


def compile_cyclic_step(step: CyclicStep) -> CompiledStep:
    reach = len(step.neighbours) // 2
    offsets: list[Offset] = [(x, y) for y, x in (np.argwhere(step.neighbours) - reach).tolist()]
    count_type = INT8 if max(len(offsets), step.threshold) < 2**8 else INT16
    lanes = 8 * VECTOR_BYTES // count_type.bits
    writer = StepWriter(ndim=2, reach=reach)
    zeros = writer.code.constant(VectorType(count_type, lanes), 0)

    def next_states(here: Value) -> Value:
        cells = here.load(lanes)
        unless_last_state = cells.differs_from(step.states - 1).sign_extend(INT8)
        successors = (cells + 1) & unless_last_state

        def one_if_successor(distance: Value) -> Value:
            return here.at(distance).load(lanes).equals(successors).zero_extend(count_type)

        moves_on = writer.sum_over(offsets, zeros, one_if_successor).compare_unsigned(">=", step.threshold)
        if step.is_excitable:
            moves_on |= cells.differs_from(0)
        return moves_on.choose(successors, cells)

    for place in writer.places(lanes):
        writer.results[place] = next_states(writer.cells.at(place))
    return writer.compile(outside=NO_STATE)
