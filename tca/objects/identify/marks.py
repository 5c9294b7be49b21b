"""Identifies a world of a History or Super rule by its live cells. Its trails would make every spaceship a puffer."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tca.objects.identify.identity import Identity
from tca.sim.discrete.pattern import apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld
from tca.sim.notations.marked import WALL, MarkedRule


def identify_marked(world: PatternWorld, rule: MarkedRule, identify: Callable[[PatternWorld], Identity]) -> Identity:
    """Walls are more than marks, since they kill. They count only if they ever do."""
    pattern = world.saved()

    def under(other: CellRule, wall: int) -> PatternWorld:
        cells = pattern.cells.with_states(lambda old: np.where(old == WALL, wall, old % 2).astype(np.uint8))
        return PatternWorld(replace(world.recipe, rule=other, origin=replace(pattern, cells=cells)))

    plain = under(rule.unmarked or rule, 0)
    walled = under(rule.walled, WALL)
    if plain.population == walled.population:
        return identify(plain)
    found = identify(walled.copy())
    if found.kind in ("gun", "puffer", "unknown"):
        return found
    # By then the pattern has done all that it will ever do.
    periods = [int(re.findall(r"\d+", code)[0]) for code in found.census or () if not re.match("(x|ov_)s", code)]
    steps = (found.settled_at or world.generation) - world.generation + max([found.period or 1, *periods])
    without_walls = plain.copy()
    for each in (walled, without_walls):
        each.step(steps)
    living = walled.pattern.with_states(lambda cells: cells % 2)
    if living == without_walls.pattern:
        return identify(plain)
    if not living.population:
        return Identity("dies", settled_at=found.settled_at)
    census = {code: count for code, count in (found.census or {}).items() if not _is_only_walls(code)}
    return replace(found, census=census if found.kind == "settles" or sum(census.values()) > 1 else None)


def _is_only_walls(code: str) -> bool:
    return code.startswith("xs") and 1 not in apgcodes.decode(code)
