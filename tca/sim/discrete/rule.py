"""What all rules that run patterns share. Each notation has its own kind."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

from tca.errors import RuleError
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import named_grid
from tca.sim.discrete.engines.engine_choice import EndlessPlane
from tca.sim.discrete.engines.space import Space, TiledGrid
from tca.sim.discrete.engines.tree_step import follow_tree
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.starts import START
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.grid import Grid
from tca.sim.parameters import Choice, Integer, Parameters, Settings
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.world import Size

MEMORY = Integer(
    512, 4, 65_536, log=True, when=lambda values: values["edge"] == "endless", help="The most that the cells may take"
)


@dataclass(frozen=True, kw_only=True)
class CellRule(SpelledRule):
    grid: Grid | None = None

    ndim = 2
    holds_pattern = True
    look = {"pace": 20, "palette": "aurora"}
    reach = 1
    """How far a cell sees."""
    has_transition = True
    """Whether it is a rule of the 3x3 neighbourhood, and so has a `transition`."""
    is_uniform = True
    """Whether a pattern runs the same wherever it is put."""
    weights: ClassVar[Array | None] = None
    """If it only adds up its neighbours, a square with the weight of each."""
    starts_mixed = False
    """Whether a random start has all its states, and not just 0 and 1."""
    blinks = False
    """Whether empty space is full at every odd generation. Those are drawn inverted, so that nothing flashes."""
    usual_edge = "wrap"
    is_generations = False
    """Whether it is of Golly's Generations or Larger than Life, and its states past 1 are those of a fading cell."""

    @property
    def is_multistate(self) -> bool:
        """Whether Golly runs it with an algorithm for many states, even if it has only two."""
        return self.states > 2

    @property
    def needs_edges(self) -> bool:
        """Whether it would fill endless space at once."""
        return False

    @property
    def can_hash(self) -> bool:
        return self.has_transition and not self.needs_edges

    @property
    def stride(self) -> int:
        """A pattern runs the same when it is moved by a multiple of this."""
        return 1 if self.is_uniform else 2

    @property
    def slide(self) -> int:
        """1 if each step is the same as the last, but one cell further along both axes."""
        return 0

    def near_origin(self, cells: Pattern) -> Pattern:
        """Moved as near to it as they can be, and still run the same."""
        return cells.moved_to(tuple(place % self.stride for place in cells.origin))

    @property
    def has_objects(self) -> bool:
        """Whether its patterns can be taken apart, and each part run by itself in empty space."""
        return self.is_uniform and not self.needs_edges and not self.fault

    @property
    def unmarked(self) -> "CellRule | None":
        """If its states only mark the cells of a rule of two, that rule. Odd states are then alive."""
        return None

    def settle(self, values: Settings, changes: Settings, seed: int) -> Settings:
        """A new start, or a soup's density or size, takes the place of a formation."""
        wants_start = changes.keys() & {"start", "density", "bounds", "bounds_height"}
        return {**values, **({"formation": ""} if wants_start else {}), **changes}

    def on(self, grid: Grid | None) -> Self:
        if grid and len(grid.size) != self.ndim:
            raise RuleError(len(self.spelling), f"this rule's grid has {self.ndim} sides, as in :T30,20")
        if grid and not self.has_transition and not self.fault and (grid.kind not in "TP" or any(grid.shifts)):
            raise RuleError(len(self.spelling), "this rule runs on a plane (:P) or an unshifted torus (:T)")
        return replace(self, grid=grid)

    @cached_property
    def world_parameters(self) -> Parameters:  # type: ignore[override]
        edges = ("wrap", "fixed", "endless")
        about = "Wrap joins opposite sides, fixed is a border that never counts, endless has no edge"
        edge = Choice(self.usual_edge, edges, when=lambda values: not self.grid, help=about)
        return {**START, "edge": edge, "memory_mb": MEMORY}

    @property
    def transition(self) -> Tables | Branches:
        raise NotImplementedError

    @property
    def cycle(self) -> int:
        """How many steps take turns in it."""
        return self.transition.period if self.has_transition else 1

    @property
    def background_period(self) -> int:
        """2 if empty space strobes, and each cell is kept as its difference from that."""
        return 1

    def follow(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        """The next generation of some cells, given with `reach` more all round. `corner` is the place of the first."""
        return follow_tree(self.transition.branches, padded, generation)

    def following(self, cells: Pattern, generation: int) -> Pattern:
        """The next generation of a small pattern, in endless space."""
        around = cells.bounds.grown(self.reach)
        return Pattern.of(self.follow(cells.within(around.grown(self.reach)), generation, around.origin), around.origin)

    def endless_world(self, cells: Pattern, generation: int = 0) -> PatternWorld:
        return PatternWorld(replace(Recipe.of(self.on(None), edge="endless"), origin=SavedPattern(cells, generation)))

    def space(self, grid: Grid, cells: Pattern, megabytes: int) -> Space[Any]:
        kind = EndlessPlane if self.can_hash and not any(grid.size) else TiledGrid
        return kind(self, grid, cells, megabytes)

    def centred(self, cells: Pattern, corner: tuple[int, ...]) -> Pattern:
        """Where the cells of a file that gives no position go. They come with the file's corner at `corner`."""
        return cells

    def sides(self, size: Size) -> tuple[int, ...]:
        """The sides of a world of `size`, along each axis."""
        return size

    @property
    def world_type(self) -> type[PatternWorld]:
        return PatternWorld

    def carries_on(self, other: Rule) -> bool:
        return isinstance(other, CellRule) and other.ndim == self.ndim

    def on_grid_of(self, recipe: Recipe, other: Recipe) -> Recipe:
        try:
            rule = self if named_grid(other.rule) == self.grid else self.on(named_grid(other.rule))
        except RuleError:
            return recipe
        return replace(recipe, rule=rule, values={**recipe.values, "edge": other.values["edge"]})
