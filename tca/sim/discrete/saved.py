"""A pattern with all else that a file says about it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tca.sim.discrete.discrete_rule import DiscreteRule, runs_patterns
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.script import Label, labels_in, prose_of, with_corner_moved
from tca.sim.geometry.region import Region
from tca.sim.recipe import Origin, Recipe
from tca.sim.rule import Rule


@dataclass(frozen=True, eq=False)
class SavedPattern(Origin):
    cells: Pattern
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    """The labels of a script in them count from the corner of the box round the cells."""
    frame: Region | None = None
    """What a saved camera counts its zoom and pan from, if that is not the box round the cells."""
    canvas: Region | None = None
    """The array or the picture that the cells came in, with its empty margins."""
    caveat: str = ""

    def suits(self, rule: Rule) -> bool:
        return runs_patterns(rule) and max(self.cells.bounds.size[rule.ndim :], default=0) <= 1

    @cached_property
    def prose(self) -> tuple[str, ...]:
        return prose_of(self.comments)

    @cached_property
    def labels(self) -> list[Label]:
        return labels_in(self.comments, self.cells.origin) if self.cells.ndim == 2 else []

    def holding(self, cells: Pattern) -> Self:
        """With other cells, and with its labels in the same places."""
        return replace(self, cells=cells, comments=with_corner_moved(self.comments, self.cells.origin, cells.origin))

    def converted(self, old: Rule, new: Rule) -> Self:
        cells = cells_for(new, self.cells, old)
        return self if cells is self.cells else self.holding(cells)


def cells_for(rule: Rule, cells: Pattern, made_for: Rule) -> Pattern:
    """Cells of a History or Super rule lose the marks that another rule lacks, and live ones stay alive."""
    if not (isinstance(rule, DiscreteRule) and isinstance(made_for, DiscreteRule) and made_for.has_marks):
        return cells
    if cells.highest_state < rule.states or not (rule.states == 2 or rule.has_marks):
        return cells
    return cells.with_states(lambda states: np.where(states < rule.states, states, states % 2))


def pattern_in(recipe: Recipe) -> Pattern | None:
    """The discrete cells that it got from a file, if any."""
    return recipe.origin.cells if isinstance(recipe.origin, SavedPattern) else None
