"""WireWorld and LifeHistory, from their definitions."""

import numpy as np

from tca.sim.discrete.decisions import TreeRule, decide
from tca.sim.discrete.transitions import BLOCKS, Branches, CountedStep, branches_by_count

HEAD, TAIL, WIRE = 1, 2, 3
BOUNDARY = 6


def _wireworld() -> Branches:
    heads, is_head = np.bitwise_count(BLOCKS), np.arange(4) == HEAD
    results = np.broadcast_arrays(0, TAIL, WIRE, np.where((heads == 1) | (heads == 2), HEAD, WIRE))
    return branches_by_count([CountedStep(is_head, is_head, np.array(results))])


def _life_history() -> Branches:
    """Odd states are alive. A boundary cell never changes, and kills the living that touch it."""

    def learn(depth: int, known: tuple[int, bool]) -> list[tuple[int, bool]]:
        return [(known[0] + state % 2, known[1] or state == BOUNDARY) for state in range(7)]

    def conclude(known: tuple[int, bool]) -> list[int]:
        alive, touches_boundary = known
        born = {0: 1, 2: 1, 4: 3} if alive == 3 else {}
        dying = {1: 2, 3: 4, 5: 4} if touches_boundary or alive not in (2, 3) else {}
        return [(born | dying).get(state, state) for state in range(7)]

    return decide((0, False), learn, conclude)


RULES = {
    "wireworld": TreeRule(
        label="WireWorld",
        states=4,
        build=_wireworld,
        description="Silverman's electrons, which run along wires.",
        colours={HEAD: 0xBFEFFF, TAIL: 0x3D8FD1, WIRE: 0xB8681C},
    ),
    "lifehistory": TreeRule(
        label="LifeHistory",
        states=7,
        build=_life_history,
        description="Life, with a record of where it has been.",
        colours={1: 0x8CF59A, 2: 0x16245E, 3: 0xF2F2FF, 4: 0xD0403A, 5: 0xFFE060, BOUNDARY: 0x70758A},
    ),
}


def parse(text: str) -> TreeRule:
    return RULES["".join(filter(str.isalpha, text.lower()))]
