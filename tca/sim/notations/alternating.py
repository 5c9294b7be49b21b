"""Two rules of one family that take turns, from the first, as LifeViewer writes them: B3/S23|B36/S23."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from tca.errors import RuleError
from tca.sim.arrays import Array, Random
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.lattice_steps import StepDescription
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.transitions import Branches, Tables, compile_life_tables
from tca.sim.geometry.grid import Grid
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.mcell.margolus import MargolusRule
from tca.sim.notations.ranged import RangedRule
from tca.sim.rule import Rule
from tca.sim.world import Size

Turn = TypeVar("Turn", bound=CellRule)


@dataclass(frozen=True, kw_only=True)
class Alternating(CellRule, Generic[Turn]):
    """A pair of rules that take turns. They have the same neighbourhood and the same number of states."""

    even: Turn
    """The rule that steps from each even generation, and so takes the first step."""
    odd: Turn

    description = "Two rules that take turns, a generation each."
    steps_in_cycle = 2

    @property
    def spelling(self) -> str:
        return f"{self.even.spelling}|{self.odd.spelling}"

    @property
    def reach(self) -> int:  # type: ignore[override]
        return self.even.reach

    @property
    def is_uniform(self) -> bool:  # type: ignore[override]
        return self.even.is_uniform

    @property
    def is_hexagonal(self) -> bool:  # type: ignore[override]
        return self.even.is_hexagonal

    @property
    def is_generations(self) -> bool:  # type: ignore[override]
        return self.even.is_generations

    def with_grid(self, grid: Grid | None) -> Self:
        self.even.with_grid(grid)  # This raises an error if the family cannot run on the grid.
        return super().with_grid(grid)

    def sides(self, size: Size) -> tuple[int, ...]:
        return self.even.sides(size)

    def mutated(self, rng: Random, strength: float) -> Self:
        """Vary one of the two rules, chosen at random."""
        if rng.random() < 0.5:
            return replace(self, even=self.even.mutated(rng, strength))
        return replace(self, odd=self.odd.mutated(rng, strength))

    def difference(self, other: Rule) -> str:
        if not isinstance(other, Alternating):
            return ""
        changes = self.even.difference(other.even), self.odd.difference(other.odd)
        return " ".join(f"#{turn} {change}" for turn, change in enumerate(changes, 1) if change)


@dataclass(frozen=True, kw_only=True)
class AlternatingLife(Alternating[LifeRule]):
    """Two Life-like rules that take turns."""

    @cached_property
    def transition(self) -> Tables | Branches:
        return compile_life_tables([self.even.table, self.odd.table], self.states)


@dataclass(frozen=True, kw_only=True)
class AlternatingLattice(Alternating[RangedRule | MargolusRule], LatticeRule):
    """Two Larger than Life rules, or two Margolus rules, that take turns."""

    @property
    def weights(self) -> Array | None:  # type: ignore[override]
        return self.even.weights

    def describe_step(self) -> StepDescription:
        # The two descriptions are of one kind, and differ only in their tables.
        even_step: Any = self.even.describe_step()
        odd_step = self.odd.describe_step()
        both: StepDescription = replace(even_step, turns=even_step.turns + odd_step.turns)
        return both


def parse(text: str, parse_turn: Callable[[str], SpelledRule]) -> CellRule:
    """Read two rules with a bar between them. `parse_turn` reads one rule, of any notation."""
    even_text, _, odd_text = text.partition("|")
    bar_place = len(even_text)
    if "|" in odd_text:
        raise RuleError(text.rindex("|"), "only two rules can take turns; for more, use Modern CA's +")
    even = parse_turn(even_text.rstrip())
    odd_text = odd_text.lstrip()
    try:
        odd = parse_turn(odd_text)
    except RuleError as error:
        odd_place = len(text) - len(odd_text)
        raise RuleError(odd_place + error.place, error.cause) from None

    rule: Alternating[Any]
    match even, odd:
        # Subclasses of LifeRule have further states with meanings of their own, so they cannot take turns.
        case LifeRule(), LifeRule() if type(even) is type(odd) is LifeRule and even.shape == odd.shape:
            rule = AlternatingLife(even=even, odd=odd, states=even.states)
        case RangedRule(), RangedRule() if (even.radius, even.shape) == (odd.radius, odd.shape):
            rule = AlternatingLattice(even=even, odd=odd, states=even.states)
        case MargolusRule(), MargolusRule() if even.phase == odd.phase:
            rule = AlternatingLattice(even=even, odd=odd, states=even.states)
        case _:
            problem = "both must be Life-like, Larger than Life or Margolus rules, on one neighbourhood"
            raise RuleError(bar_place, problem)
    if even.states != odd.states:
        raise RuleError(bar_place, "rules that take turns must have the same number of states")
    if even.fills_empty_space or odd.fills_empty_space:
        raise RuleError(bar_place, "rules that take turns cannot have birth on 0 neighbours")
    return rule
