"""A pattern with all else that a file says about it."""

from dataclasses import dataclass

from tca.sim.discrete.pattern import Pattern
from tca.sim.recipe import Origin, Recipe
from tca.sim.region import Region
from tca.sim.rule import Rule


@dataclass(frozen=True, eq=False)
class SavedPattern(Origin):
    cells: Pattern
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    frame: Region | None = None
    """What a saved camera counts its zoom and pan from, if that is not the box round the cells."""
    canvas: Region | None = None
    """The array or the picture that the cells came in, with its empty margins."""
    caveat: str = ""

    def suits(self, rule: Rule) -> bool:
        return rule.runs_patterns and max(self.cells.bounds.size[rule.ndim :], default=0) <= 1


def pattern_in(recipe: Recipe) -> Pattern | None:
    """The discrete cells that it got from a file, if any."""
    return recipe.origin.cells if isinstance(recipe.origin, SavedPattern) else None
