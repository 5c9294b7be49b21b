"""WireWorld, from its definition."""

import numpy as np

from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.transitions import BLOCKS, Branches, CountedStep, branches_by_count

HEAD, TAIL, WIRE = 1, 2, 3


def _wireworld() -> Branches:
    heads = np.bitwise_count(BLOCKS)
    is_head = np.arange(4) == HEAD
    results = np.broadcast_arrays(0, TAIL, WIRE, np.where((heads == 1) | (heads == 2), HEAD, WIRE))
    return branches_by_count([CountedStep(is_head, is_head, np.array(results))])


WIREWORLD = TreeRule(
    label="WireWorld",
    states=4,
    build=_wireworld,
    description="Silverman's electrons, which run along wires.",
    colours={HEAD: 0xBFEFFF, TAIL: 0x3D8FD1, WIRE: 0xB8681C},
)


def parse(text: str) -> TreeRule:
    return WIREWORLD
