"""A world in a few words, for a status bar or a caption, or as plain data."""

import re
from typing import Any

from tca.sim.discrete.world import PatternWorld
from tca.sim.world import World


def figure(number: int) -> str:
    return f"{number:,}" if abs(number) < 10**15 else f"{str(number)[0]}.{str(number)[1:4]}e{len(str(number)) - 1}"


def rule_title(world: World) -> str:
    """As a pattern file would name it, so with the grid that the cells are on."""
    return (world.rule_on_grid if isinstance(world, PatternWorld) else world.recipe.rule).title


def shortened(title: str, width: int) -> str:
    """A rule's title, cut so that its grid stays."""
    grid = found[0] if (found := re.search(r":[PTKCS][\d,*+-]{1,20}$", title)) else ""
    return title if len(title) <= width else f"{title[: max(1, width - len(grid) - 1)]}…{grid}"


def facts_of(world: World, with_size: bool = True) -> list[str]:
    if not isinstance(world, PatternWorld):
        size = world.recipe.size[: world.recipe.rule.ndim]
        return ["×".join(map(str, size)), f"step {figure(world.generation)}"][0 if with_size else 1 :]
    box = ["×".join(map(figure, world.bounds.size))] if with_size else []
    return [
        *box,
        "1 cell" if world.population == 1 else f"{figure(world.population)} cells",
        f"gen {figure(world.generation)}",
    ]


def description_of(world: World) -> dict[str, Any]:
    rule = world.recipe.rule
    return {
        "rule": rule.name_with(world.recipe.values),
        "ndim": rule.ndim,
        "generation": world.generation,
        **world.statistics(),
    }
