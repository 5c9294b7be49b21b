"""`SavedPattern`: a pattern, with all else that a file says about it."""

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
    """The discrete cells that a recipe starts from, with their generation and the notes that came with them."""

    cells: Pattern
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    """The file's lines of comment. Any labels of a script in them count from the corner of the cells' bounds."""
    frame: Region | None = None
    """The box that a saved camera counts its zoom and pan from, if that is not the bounds of the cells."""
    canvas: Region | None = None
    """The extent of the array or the picture that the cells came in, with its empty margins."""
    caveat: str = ""
    """A warning for the user about something in the file that is ignored."""

    def suits(self, rule: Rule) -> bool:
        """Tell whether a rule can run these cells. They must be flat along any axes that the rule lacks."""
        return runs_patterns(rule) and all(side <= 1 for side in self.cells.bounds.size[rule.ndim :])

    @cached_property
    def prose(self) -> tuple[str, ...]:
        """The comments without any script."""
        return prose_of(self.comments)

    @cached_property
    def labels(self) -> list[Label]:
        """The labels that a script in the comments puts on the cells."""
        return labels_in(self.comments, self.cells.origin) if self.cells.ndim == 2 else []

    def with_cells(self, cells: Pattern) -> Self:
        """Return a copy with other cells, whose labels stay in the same places."""
        return replace(self, cells=cells, comments=with_corner_moved(self.comments, self.cells.origin, cells.origin))

    def converted(self, old: Rule, new: Rule) -> Self:
        """Return these cells, which were made for the `old` rule, with states that the `new` rule has."""
        cells = adapt_cells_to(new, self.cells, old)
        return self if cells is self.cells else self.with_cells(cells)


def adapt_cells_to(rule: Rule, cells: Pattern, made_for: Rule) -> Pattern:
    """Adapt cells that were made for a History or Super rule to another rule. Other cells come back unchanged.

    Such rules have extra states that only mark cells, and their odd states are alive. A cell loses any mark that `rule`
    lacks, and stays alive or dead as it was.
    """
    if not (isinstance(rule, DiscreteRule) and isinstance(made_for, DiscreteRule) and made_for.has_marks):
        return cells
    keeps_meaning_of_states = rule.states == 2 or rule.has_marks
    if cells.highest_state < rule.states or not keeps_meaning_of_states:
        return cells
    return cells.with_states(lambda states: np.where(states < rule.states, states, states % 2))


def pattern_in(recipe: Recipe) -> Pattern | None:
    """Return the discrete cells that a recipe got from a file, or None if it has none."""
    return recipe.origin.cells if isinstance(recipe.origin, SavedPattern) else None
