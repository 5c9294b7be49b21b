"""Compiles the description of a lattice rule's step, by handing it to the writer for its kind."""

from tca.sim.discrete.engines.lattice.block_step import compile_block_step
from tca.sim.discrete.engines.lattice.counting import compile_counting_step
from tca.sim.discrete.engines.lattice.cyclic_step import compile_cyclic_step
from tca.sim.discrete.engines.lattice.side_table_step import compile_side_table_step
from tca.sim.discrete.engines.lattice.step import CompiledStep
from tca.sim.discrete.lattice_steps import BlockStep, CyclicStep, SideTableStep, StepDescription, WeightedCountStep


def compile_step(description: StepDescription) -> CompiledStep:
    match description:
        case WeightedCountStep():
            return compile_counting_step(description)
        case CyclicStep():
            return compile_cyclic_step(description)
        case BlockStep():
            return compile_block_step(description)
        case SideTableStep():
            return compile_side_table_step(description)
