"""Runs a world until it shows what it is.

`identify` sets a time limit, and picks the method for the kind of world:

- `endless.py` runs a pattern on the endless plane, and tests now and then whether it has settled or is a gun.
- `bounded.py` waits for a world with edges to come back exactly.
- `marks.py` takes the marks off a world of a History or Super rule, and passes what is left to one of those two.
"""

from collections.abc import Callable
from functools import partial

from tca.errors import TcaError, excerpt
from tca.objects.identify.bounded import identify_bounded
from tca.objects.identify.endless import identify_endless
from tca.objects.identify.identity import Identity
from tca.objects.identify.marks import identify_marked
from tca.objects.identify.time_limit import TimeLimit
from tca.objects.pause import GivenUpError
from tca.sim.discrete.world import PatternWorld
from tca.sim.notations.marked import MarkedRule
from tca.sim.protocols import Discrete, Driven
from tca.sim.world import World


def identify(world: World, seconds: float, progress: Callable[[int, float], object] = lambda *_: None) -> Identity:
    """Find what a world is, or what it settles into. This advances the world.

    If `seconds` are not enough, the kind is `unknown`. `progress` is called often, with the generation and the share
    of the time that has gone. It may raise, to stop the work.
    """
    rule = world.recipe.rule
    if rule.fault:
        raise TcaError(rule.fault)
    if not isinstance(world, Discrete):
        raise TcaError(f"{excerpt(rule.name)} is continuous, and only patterns of discrete cells can be identified")
    if isinstance(world, Driven) and len(world.clocks):
        raise TcaError("a world with generators cannot be identified, since they keep changing it")
    time_limit = TimeLimit(world, seconds, progress)
    if isinstance(rule, MarkedRule) and rule.unmarked and isinstance(world, PatternWorld):
        return identify_marked(world, rule, partial(_identify_in_time, time_limit=time_limit))
    return _identify_in_time(world, time_limit)


def _identify_in_time(world: Discrete, time_limit: TimeLimit) -> Identity:
    time_limit.world = world
    try:
        if isinstance(world, PatternWorld) and not any(world.grid.size):
            return identify_endless(world, time_limit)
        return identify_bounded(world, time_limit.check)
    except (GivenUpError, TcaError):  # A `TcaError` means that the pattern has outgrown the engine that steps it.
        return Identity("unknown", looked_to=world.generation)
