"""What rules of discrete cells have that continuous rules lack, and how to ask those things of any rule.

Rule
├─ FieldRule            continuous cells
└─ DiscreteRule         cells with states. `rule.makes(Discrete)` is true of these
   ├─ Capow's digital rules, which run one row and have their tables as parameters
   └─ SpelledRule       wholly given by a rule string
      ├─ the notations for one row
      └─ CellRule       runs a `Pattern`. `runs_patterns(rule)` is true of these

Capow is Rudy Rucker's program for cellular automata, whose rules tca also runs.
"""

from collections.abc import Mapping
from typing import Self, TypeGuard

from tca.sim.geometry.grid import Grid
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule


class DiscreteRule(Rule):
    """A rule whose cells each have one of a few states."""

    states: int = 2
    state_names: Mapping[int, str] = {}
    colours: Mapping[int, int] = {}
    """The colours that the rule's author chose, by state."""
    has_marks = False
    """Whether the states only mark cells, as in LifeHistory: odd states are all alive, and even ones all dead."""
    is_hexagonal = False
    """Whether the neighbourhood is a hexagon, which on the square grid lacks the north-east and the south-west."""
    holds_pattern = False
    """Whether the cells are a `Pattern`, such as a pattern file holds. Otherwise they are one row."""
    grid: Grid | None = None
    """The bounded grid that the rule's name ends with, as in B3/S23:T30,20."""
    inverse: "DiscreteRule | None" = None
    """The rule that undoes this one's steps, if there is one."""

    def with_grid(self, grid: Grid | None) -> Self:
        """Return the same rule on another grid, or with no grid in its name."""
        return self

    def difference(self, other: Rule) -> str:
        """Say what this rule has that the other lacks and the reverse, as in +B4c −S3q, or return ""."""
        return ""

    def on_grid_of(self, recipe: Recipe, other: Recipe) -> Recipe:
        """Put a recipe of this rule on another recipe's grid. Only patterns move when their grid changes."""
        return recipe


def runs_patterns(rule: Rule) -> TypeGuard[DiscreteRule]:
    """Tell whether a rule's cells are a `Pattern`."""
    return isinstance(rule, DiscreteRule) and rule.holds_pattern


def is_plane(rule: Rule) -> TypeGuard[DiscreteRule]:
    """Tell whether a rule's cells are a `Pattern` of two dimensions."""
    return runs_patterns(rule) and rule.ndim == 2


def is_hexagonal(rule: Rule) -> bool:
    return isinstance(rule, DiscreteRule) and rule.is_hexagonal


def authors_colours(rule: Rule) -> Mapping[int, int]:
    """Return the colour that the rule's author chose for each state. Most rules have none."""
    return rule.colours if isinstance(rule, DiscreteRule) else {}


def state_title(rule: Rule, state: int) -> str:
    """Return a state's number, with its name if the rule gives it one."""
    name = rule.state_names.get(state, "") if isinstance(rule, DiscreteRule) else ""
    return f"{state} {name}".strip()


def inverse_of(rule: Rule) -> Rule | None:
    return rule.inverse if isinstance(rule, DiscreteRule) else None


def named_grid(rule: Rule) -> Grid | None:
    """Return the bounded grid that a rule's name ends with, if it has one."""
    return rule.grid if isinstance(rule, DiscreteRule) else None


def on_grid(rule: Rule, grid: Grid | None) -> Rule:
    """Put a rule on a grid. A rule that has no grid in its name is returned as it is."""
    return rule.with_grid(grid) if isinstance(rule, DiscreteRule) else rule


def on_grid_of(recipe: Recipe, other: Recipe) -> Recipe:
    """Put a recipe on another's grid, if its cells are of a kind that moves when the grid changes."""
    return recipe.rule.on_grid_of(recipe, other) if isinstance(recipe.rule, DiscreteRule) else recipe
