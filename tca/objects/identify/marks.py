"""Identifies a world of a History or Super rule by its live cells. Its trails would make every spaceship a puffer.

Such a rule, like Golly's LifeHistory, runs a two-state rule. Its extra states, the *marks*, only label cells, for
example as having once been alive.
"""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tca.objects.identify.identity import Identity
from tca.sim.discrete.pattern import apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld
from tca.sim.notations.marked import MarkedRule
from tca.sim.notations.marked_trees import WALL


def identify_marked(world: PatternWorld, rule: MarkedRule, identify: Callable[[PatternWorld], Identity]) -> Identity:
    """Take the marks off a world, and pass it to `identify`. In these rules, the odd states are the live ones.

    Walls are more than marks, since they kill the cells that touch them. They count only if they ever do.
    """
    plain = _without_marks(world, rule.unmarked or rule, wall_state=0)
    walled = _without_marks(world, rule.with_walls_only, wall_state=WALL)
    has_walls = plain.population != walled.population
    if not has_walls:
        return identify(plain)
    identity = identify(walled.copy())
    if identity.kind in ("gun", "puffer", "unknown"):
        return identity

    # Run it with and without its walls, until it has done all that it will ever do.
    steps_to_settle = (identity.settled_at or world.generation) - world.generation
    steps = steps_to_settle + _longest_period(identity)
    without_walls = plain.copy()
    walled.step(steps)
    without_walls.step(steps)
    living = walled.pattern.with_states(lambda states: states % 2)
    if living == without_walls.pattern:
        return identify(plain)
    if not living.population:
        return Identity("dies", settled_at=identity.settled_at)
    census = {apgcode: count for apgcode, count in (identity.census or {}).items() if not _is_only_walls(apgcode)}
    needs_census = identity.kind == "settles" or sum(census.values()) > 1
    return replace(identity, census=census if needs_census else None)


def _without_marks(world: PatternWorld, rule: CellRule, wall_state: int) -> PatternWorld:
    """Copy a world under another rule, with its live cells in state 1 and its walls in `wall_state`."""
    saved = world.saved()
    cells = saved.cells.with_states(lambda states: np.where(states == WALL, wall_state, states % 2).astype(np.uint8))
    return PatternWorld(replace(world.recipe, rule=rule, origin=replace(saved, cells=cells)))


def _longest_period(identity: Identity) -> int:
    """Return the longest period of a pattern, or of any object in its census."""
    longest = identity.period or 1
    for apgcode in identity.census or ():
        is_still_life = apgcode.startswith(("xs", "ov_s"))  # The number in its apgcode is a population.
        if not is_still_life:
            longest = max(longest, int(re.findall(r"\d+", apgcode)[0]))
    return longest


def _is_only_walls(apgcode: str) -> bool:
    return apgcode.startswith("xs") and 1 not in apgcodes.decode(apgcode)
