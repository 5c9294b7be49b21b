"""What all rules of discrete cells share. Each notation has its own kind."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

from tca.errors import RuleError
from tca.sim.arrays import Array, Random
from tca.sim.discrete.engines.lattice import Lattice
from tca.sim.discrete.engines.tiles.engine import Tiles
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.engines.tree_step import follow_tree
from tca.sim.discrete.starts import START
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.discrete.world import PatternWorld
from tca.sim.grid import Grid
from tca.sim.parameters import Choice, Integer, Parameters, Settings
from tca.sim.recipe import Recipe
from tca.sim.region import Region
from tca.sim.rule import Rule
from tca.sim.world import Size

MOST_CHANGES = 12
MEMORY = Integer(
    512, 4, 65_536, log=True, when=lambda values: values["edge"] == "endless", help="The most that the cells may take"
)


def changes_for(strength: float) -> int:
    """How many entries of a rule a mutation changes."""
    return max(1, round(strength * MOST_CHANGES))


@dataclass(frozen=True, kw_only=True)
class CellRule(Rule):
    states: int = 2
    grid: Grid | None = None

    ndim = 2
    own_parameters = {}
    look = {"pace": 20, "palette": "aurora"}
    reach = 1
    """How far a cell sees."""
    has_transition = True
    """Whether it is a rule of the 3x3 neighbourhood, and so has a `transition`."""
    is_hexagonal = False
    """Whether its neighbourhood is a hexagon, which on the square grid lacks the north-east and the south-west."""
    is_uniform = True
    """Whether a pattern runs the same wherever it is put."""
    weights: ClassVar[Array | None] = None
    """If it only adds up its neighbours, a square with the weight of each."""
    outside = 0
    """Without a `transition`, the state that it sees past an edge."""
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

    @property
    @abstractmethod
    def spelling(self) -> str:
        """The canonical form, without the grid."""

    @cached_property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.spelling}{self.grid or ''}"

    @property
    def title(self) -> str:
        return self.name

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

    def engine(self, grid: Grid, region: Region, cells: Array) -> Tiles | Lattice:
        if not self.has_transition:
            return Lattice(self.follow, self.reach, self.outside, grid, region, cells)
        return Tiles.bounded(stepper_for(self.transition.branches), grid, region, cells)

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
            rule = self if other.rule.grid == self.grid else self.on(other.rule.grid)
        except RuleError:
            return recipe
        return replace(recipe, rule=rule, values={**recipe.values, "edge": other.values["edge"]})

    def variant(self, rng: Random, strength: float) -> Self:
        """A rule like this one. `strength` runs from 0, for one small change, to 1."""
        return self

    def difference(self, other: Rule) -> str:
        """What this has that `other` lacks and the reverse, as in +B4c −S3q. Nothing, if it cannot say."""
        return ""

    def random_rule(self, rng: Random) -> Self:
        """A random rule of the same family."""
        return self.variant(rng, 0.5)

    def hybrid(self, other: Rule, rng: Random) -> Self:
        """A rule with some entries from `other`, if that is of the same family."""
        return self

    def crossed(self, mother: Recipe, father: Recipe, rng: Random) -> Recipe:
        return replace(mother, rule=self.hybrid(father.rule, rng))

    def mutated(self, recipe: Recipe, rng: Random, strength: float) -> Recipe:
        return replace(recipe, rule=self.variant(rng, strength), name="") if strength else recipe

    def randomized(self, recipe: Recipe, rng: Random) -> Recipe:
        return replace(recipe, rule=self.random_rule(rng), name="")


@dataclass(frozen=True, kw_only=True)
class Unrunnable(CellRule):
    """Stands in for a rule that a file names and tca cannot run, so that the pattern can still be seen."""

    text: str
    fault: str = ""
    ndim: int = 2
    states: int = 256
    is_malformed: bool = False
    description = "A rule that tca cannot run."
    has_transition = False

    @property
    def spelling(self) -> str:
        return self.text

    def sides(self, size: Size) -> tuple[int, ...]:
        return (*size, 1, 1, 1, 1)[: self.ndim]
