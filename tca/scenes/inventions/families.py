"""The table of the families that inventions come from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from tca.scenes.inventions import digital, equations, variations
from tca.scenes.inventions.draft import Draft
from tca.sim.arrays import Random

Inventor: TypeAlias = Callable[[Random], Draft]


class Family(NamedTuple):
    """A group of inventors whose scenes look alike."""

    name: str
    inventors: Sequence[Inventor]
    """Each try uses one of these. One that is listed twice is used twice as often."""
    turns: int
    """How often this family comes up: its number of cards in the `Deck` from which sources of scenes are drawn."""
    ndim: int = 2
    is_digital: bool = False
    """Whether its cells have whole-number states. Turmites do, although their world is not `Discrete`."""


def _in_a_line(*inventors: Callable[..., Draft]) -> list[Inventor]:
    return [partial(inventor, ndim=1) for inventor in inventors]


FAMILIES = (
    Family("equations", [equations.invent_reaction, equations.invent_reaction, equations.invent_swarm], turns=4),
    Family(
        "equations in a line",
        _in_a_line(equations.invent_reaction, equations.invent_swarm, variations.mutate_famous_equation),
        turns=2,
        ndim=1,
    ),
    Family("capow", [variations.vary_capow_rule], turns=3),
    Family("capow in a line", _in_a_line(variations.vary_capow_rule), turns=3, ndim=1),
    Family("mutants", [variations.mutate_famous_equation], turns=4),
    Family("lenia", [variations.vary_lenia], turns=1),
    Family("wide neighbourhoods", [equations.invent_nerves, equations.invent_rings], turns=3),
    Family("larger than life", [digital.invent_larger_than_life], turns=1, is_digital=True),
    Family("generations", [digital.invent_generations], turns=2, is_digital=True),
    Family("cyclic", [digital.invent_cyclic], turns=2, is_digital=True),
    Family("margolus", [digital.invent_margolus], turns=1, is_digital=True),
    Family("modern ca", [digital.invent_modern_ca], turns=1, is_digital=True),
    Family("turmites", [digital.invent_turmite], turns=1, is_digital=True),
    Family("digital rows", [digital.invent_row], turns=1, ndim=1, is_digital=True),
)
