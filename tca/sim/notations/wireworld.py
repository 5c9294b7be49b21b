"""Brian Silverman's WireWorld, which is built from its definition. Its rule string is only its name, `WireWorld`.

An electron's head becomes its tail, and a tail becomes wire. Wire becomes a head if one or two of its eight
neighbours are heads. Empty cells stay empty.
"""

import numpy as np

from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.transitions import BLOCKS, Branches, CountedStep, build_counting_trees

EMPTY = 0
HEAD = 1
TAIL = 2
WIRE = 3
STATE_COUNT = 4


def _build_branches() -> Branches:
    is_counted = np.arange(STATE_COUNT) == HEAD
    # A block is a 3x3 neighbourhood as a number, with a bit for each cell. Here a bit is set for each head.
    head_counts = np.bitwise_count(BLOCKS)
    results = np.empty((STATE_COUNT, len(BLOCKS)), int)  # Indexed [state, block of neighbours that are heads].
    results[EMPTY] = EMPTY
    results[HEAD] = TAIL
    results[TAIL] = WIRE
    results[WIRE] = np.where((head_counts == 1) | (head_counts == 2), HEAD, WIRE)
    return build_counting_trees([CountedStep(is_counted, is_counted, results)])


WIREWORLD = TreeRule(
    label="WireWorld",
    states=STATE_COUNT,
    build=_build_branches,
    description="Silverman's electrons, which run along wires.",
    colours={HEAD: 0xBFEFFF, TAIL: 0x3D8FD1, WIRE: 0xB8681C},
)


def parse(text: str) -> TreeRule:
    return WIREWORLD
