"""Describes a world in a few words, for a status bar or a caption, or as plain data."""

import re
from typing import Any

from tca.sim.discrete.world import PatternWorld
from tca.sim.world import World

MAX_DIGITS_IN_FULL = 15
GRID_SUFFIX = re.compile(r":[PTKCS][\d,*+-]{1,20}$")
"""Matches the bounded grid at the end of a rule's name, as in `B3/S23:T100,50`."""


def format_count(number: int) -> str:
    """Write a count with commas or, if it is vast, in the form 1.234e56. It may be too large for a float."""
    if abs(number) < 10**MAX_DIGITS_IN_FULL:
        return f"{number:,}"
    digits = str(number)
    return f"{digits[0]}.{digits[1:4]}e{len(digits) - 1}"


def rule_title(world: World) -> str:
    """Name a world's rule as a pattern file would, which is with the grid that the cells are on."""
    rule = world.rule_on_grid if isinstance(world, PatternWorld) else world.recipe.rule
    return rule.title


def shorten_title(title: str, width: int) -> str:
    """Cut a rule's title to a width, keeping any grid at its end."""
    if len(title) <= width:
        return title
    match = GRID_SUFFIX.search(title)
    grid = match[0] if match else ""
    return f"{title[: max(1, width - len(grid) - 1)]}…{grid}"


def facts_of(world: World, with_size: bool = True) -> list[str]:
    """List a world's size if asked, its population if it has one, and its generation, each as a short phrase."""
    facts = []
    if isinstance(world, PatternWorld):
        if with_size:
            facts.append("×".join(map(format_count, world.bounds.size)))
        facts.append("1 cell" if world.population == 1 else f"{format_count(world.population)} cells")
        facts.append(f"gen {format_count(world.generation)}")
    else:
        if with_size:
            facts.append("×".join(map(str, world.recipe.size[: world.recipe.rule.ndim])))
        facts.append(f"step {format_count(world.generation)}")
    return facts


def description_of(world: World) -> dict[str, Any]:
    """Describe a world as plain data, for JSON."""
    rule = world.recipe.rule
    return {
        "rule": rule.name_with(world.recipe.values),
        "ndim": rule.ndim,
        "generation": world.generation,
        **world.statistics(),
    }
