"""The base of all rules that run patterns. Each notation in `tca.sim.notations` has a subclass of its own.

A rule's `fault` is the reason that it cannot run, and is "" if it can. A rule with a fault can still show its cells.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from tca.errors import RuleError
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import named_grid
from tca.sim.discrete.engines.engine_choice import EndlessPlane
from tca.sim.discrete.engines.space import CellSpace, TiledGrid
from tca.sim.discrete.engines.tree_step import step_by_tree
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.starts import START_PARAMETERS
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.grid import PLANE, TORUS, Grid
from tca.sim.parameters import Choice, Integer, Parameters, Settings
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.world import Size

MEMORY = Integer(
    512,
    4,
    65_536,
    log=True,
    when=lambda values: values["edge"] == "endless",
    label="memory, MB",
    help="The most that the cells may take",
)


@dataclass(frozen=True, kw_only=True)
class CellRule(SpelledRule):
    """A discrete rule whose cells are a `Pattern`, on a bounded grid or in endless space.

    A rule of the 3x3 neighbourhood gives its `transition`, and the tile and HashLife engines run that. Any other rule
    overrides `create_space` to choose an engine, and `step_array` to step a small array.
    """

    grid: Grid | None = None

    ndim = 2
    holds_pattern = True
    look = {"pace": 20, "palette": "aurora"}
    reach = 1
    """The distance, in cells, of the furthest neighbour that a cell sees."""
    has_transition = True
    """Whether the neighbourhood fits in 3x3 cells, so that the rule has a `transition`."""
    is_uniform = True
    """Whether a pattern runs the same wherever it is put. Under rules of blocks or triangles, it does not."""
    weights: ClassVar[Array | None] = None
    """A square with the weight of each neighbour, if the rule only adds its neighbours up."""
    starts_mixed = False
    """Whether a random start has all the rule's states, and not just 0 and 1."""
    blinks = False
    """Whether empty space is stored as full at every odd generation. Those are drawn inverted, so nothing flashes.

    Compare `background_period`, which is for rules whose flashing is taken out before the cells are stored.
    """
    usual_edge = "wrap"
    is_generations = False
    """Whether the states past 1 are those of a fading cell, as in Golly's Generations and Larger than Life."""

    @property
    def is_multistate(self) -> bool:
        """Whether Golly runs the rule with an algorithm for many states, even if it has only two."""
        return self.states > 2

    @property
    def needs_edges(self) -> bool:
        """Whether the rule would fill endless space at once, and so needs a bounded grid."""
        return False

    @property
    def can_hash(self) -> bool:
        """Whether HashLife can run the rule."""
        return self.has_transition and not self.needs_edges

    @property
    def stride(self) -> int:
        """The shortest distance along an axis that a pattern can be moved and still run the same."""
        return 1 if self.is_uniform else 2

    @property
    def slide(self) -> int:
        """The distance along both axes by which each step is offset from the last. It is 1 for Margolus blocks."""
        return 0

    def near_origin(self, cells: Pattern) -> Pattern:
        """Move cells as near to the origin as they can be and still run the same."""
        return cells.moved_to(tuple(place % self.stride for place in cells.origin))

    @property
    def has_objects(self) -> bool:
        """Whether a pattern can be taken apart, and each part run by itself in empty space."""
        return self.is_uniform and not self.needs_edges and not self.fault

    @property
    def unmarked(self) -> "CellRule | None":
        """The two-state rule beneath this one, if this one's states only mark its cells. Odd states are then alive."""
        return None

    def apply_changes(self, values: Settings, changes: Settings, seed: int) -> Settings:
        """Apply the changes. A new start, density or size of soup clears any formation, which would override it.

        A *formation* is a parameter that spells out the first cells, as in 010.001.111.
        """
        if changes.keys() & {"start", "density", "bounds", "bounds_height"}:
            return {**values, "formation": "", **changes}
        return {**values, **changes}

    def with_grid(self, grid: Grid | None) -> Self:
        if grid and len(grid.size) != self.ndim:
            raise RuleError(len(self.spelling), f"this rule's grid has {self.ndim} sides, as in :T30,20")
        is_twisted_or_shifted = grid and (grid.kind not in (PLANE, TORUS) or any(grid.shifts))
        if is_twisted_or_shifted and not self.has_transition and not self.fault:
            raise RuleError(len(self.spelling), "this rule runs on a plane (:P) or an unshifted torus (:T)")
        return replace(self, grid=grid)

    @cached_property
    def world_parameters(self) -> Parameters:  # type: ignore[override]
        edges = ("wrap", "fixed", "endless")
        about = "Wrap joins opposite sides, fixed is a border that never counts, endless has no edge"
        edge = Choice(self.usual_edge, edges, when=lambda values: not self.grid, help=about)
        return {**START_PARAMETERS, "edge": edge, "memory_mb": MEMORY}

    @property
    def transition(self) -> Tables | Branches:
        """The rule in the form that the engines run. Only a rule that `has_transition` has this."""
        raise NotImplementedError

    @property
    def steps_in_cycle(self) -> int:
        """The number of different steps that the rule takes in turn. For most rules it is 1."""
        return self.transition.period if self.has_transition else 1

    @property
    def background_period(self) -> int:
        """The period of empty space, which is 2 if it flashes on and off, as under a rule with B0 and without S8.

        Each cell is then stored as its difference from that background, so that empty space is always stored as 0.
        """
        return 1

    def step_array(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        """Step a small array once, without an engine.

        Args:
            padded: The cells, with a margin of `reach` cells all round. The result lacks that margin.
            generation: The generation that the cells are at, which picks the step of a rule that has several.
            corner: The place of the result's first cell, for rules that are not uniform.
        """
        return step_by_tree(self.transition.branches, padded, generation)

    def step_pattern(self, cells: Pattern, generation: int) -> Pattern:
        """Step a small pattern once, in endless space."""
        next_bounds = cells.bounds.grown(self.reach)
        padded = cells.within(next_bounds.grown(self.reach))
        return Pattern.of(self.step_array(padded, generation, next_bounds.origin), next_bounds.origin)

    def endless_world(self, cells: Pattern, generation: int = 0) -> PatternWorld:
        """Make a world that has only these cells, in endless space."""
        recipe = Recipe.of(self.with_grid(None), edge="endless")
        return PatternWorld(replace(recipe, origin=SavedPattern(cells, generation)))

    def create_space(self, grid: Grid, cells: Pattern, megabytes: int) -> CellSpace[Any]:
        """Make the engine that runs these cells on this grid, within a limit of memory."""
        is_endless = not any(grid.size)
        if is_endless and self.can_hash:
            return EndlessPlane(self, grid, cells, megabytes)
        return TiledGrid(self, grid, cells, megabytes)

    def centred(self, cells: Pattern, corner: tuple[int, ...]) -> Pattern:
        """Adjust the place of a file's cells, where the file gives none. They come with its corner at `corner`.

        Most rules leave them there. A Margolus rule may move them by a cell, to line them up with its blocks.
        """
        return cells

    def sides(self, size: Size) -> tuple[int, ...]:
        """Return the length along each axis of a world of this size."""
        return size

    @property
    def world_type(self) -> type[PatternWorld]:
        return PatternWorld

    def can_change_to(self, other: Rule) -> bool:
        return isinstance(other, CellRule) and other.ndim == self.ndim

    def on_grid_of(self, recipe: Recipe, other: Recipe) -> Recipe:
        grid = named_grid(other.rule)
        try:
            rule = self if grid == self.grid else self.with_grid(grid)
        except RuleError:  # This rule cannot run on that kind of grid.
            return recipe
        return replace(recipe, rule=rule, values={**recipe.values, "edge": other.values["edge"]})
