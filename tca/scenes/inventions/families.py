"""The families that inventions come from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tca.scenes.inventions import digital, equations, variations
from tca.scenes.inventions.draft import Draft
from tca.sim.arrays import Random


class Family(NamedTuple):
    name: str
    turns: int
    """How many scenes of each round are of this family."""
    ndim: int
    is_digital: bool
    inventors: Sequence[Callable[[Random], Draft]]


def _in_a_line(*inventors: Callable[..., Draft]) -> list[Callable[[Random], Draft]]:
    return [partial(inventor, ndim=1) for inventor in inventors]


FAMILIES = (
    Family("equations", 4, 2, False, (equations.reaction, equations.reaction, equations.swarm)),
    Family("equations in a line", 2, 1, False, _in_a_line(equations.reaction, equations.swarm, variations.mutant)),
    Family("capow", 3, 2, False, (variations.capow,)),
    Family("capow in a line", 3, 1, False, _in_a_line(variations.capow)),
    Family("mutants", 4, 2, False, (variations.mutant,)),
    Family("lenia", 1, 2, False, (variations.lenia,)),
    Family("wide neighbourhoods", 3, 2, False, (equations.nerves, equations.rings)),
    Family("larger than life", 1, 2, True, (digital.larger_than_life,)),
    Family("generations", 2, 2, True, (digital.generations,)),
    Family("cyclic", 2, 2, True, (digital.cyclic,)),
    Family("margolus", 1, 2, True, (digital.margolus,)),
    Family("modern ca", 1, 2, True, (digital.modern,)),
    Family("turmites", 1, 2, True, (digital.turmite,)),
    Family("digital rows", 1, 1, True, (digital.row,)),
)
