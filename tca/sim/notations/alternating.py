"""Two rules of one family that take turns, from the first, as LifeViewer writes them: B3/S23|B36/S23."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Self, TypeVar

from tca.errors import RuleError
from tca.sim.arrays import Array, Random
from tca.sim.discrete.engines.lattice.step import Step
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.transitions import Branches, Tables, life_cycle
from tca.sim.geometry.grid import Grid
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.mcell.margolus import MargolusRule
from tca.sim.notations.ranged import RangedRule
from tca.sim.rule import Rule
from tca.sim.world import Size

Turn = TypeVar("Turn", bound=CellRule)


@dataclass(frozen=True, kw_only=True)
class Alternating(CellRule, Generic[Turn]):
    even: Turn
    odd: Turn
    description = "Two rules that take turns, a generation each."
    cycle = 2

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

    def on(self, grid: Grid | None) -> Self:
        self.even.on(grid)
        return super().on(grid)

    def sides(self, size: Size) -> tuple[int, ...]:
        return self.even.sides(size)

    def variant(self, rng: Random, strength: float) -> Self:
        if rng.random() < 0.5:
            return replace(self, even=self.even.variant(rng, strength))
        return replace(self, odd=self.odd.variant(rng, strength))

    def difference(self, other: Rule) -> str:
        if not isinstance(other, Alternating):
            return ""
        changes = self.even.difference(other.even), self.odd.difference(other.odd)
        return " ".join(f"#{turn} {change}" for turn, change in enumerate(changes, 1) if change)


@dataclass(frozen=True, kw_only=True)
class AlternatingLife(Alternating[LifeRule]):
    @cached_property
    def transition(self) -> Tables | Branches:
        return life_cycle([self.even.table, self.odd.table], self.states)


@dataclass(frozen=True, kw_only=True)
class AlternatingLattice(Alternating[RangedRule | MargolusRule], LatticeRule):
    @property
    def weights(self) -> Array | None:  # type: ignore[override]
        return self.even.weights

    def new_step(self) -> Step:
        return self.even.new_step(self.odd)  # type: ignore[arg-type]


def parse(text: str, parse_turn: Callable[[str], SpelledRule]) -> CellRule:
    first, _, second = text.partition("|")
    bar = len(first)
    if "|" in second:
        raise RuleError(text.rindex("|"), "only two rules can take turns; for more, use Modern CA's +")
    even = parse_turn(first.rstrip())
    try:
        odd = parse_turn(second.lstrip())
    except RuleError as error:
        raise RuleError(error.place + len(text) - len(second.lstrip()), error.cause) from None
    match even, odd:
        case LifeRule(), LifeRule() if type(even) is type(odd) is LifeRule and even.shape == odd.shape:
            rule: CellRule = AlternatingLife(even=even, odd=odd, states=even.states)
        case RangedRule(), RangedRule() if (even.radius, even.shape) == (odd.radius, odd.shape):
            rule = AlternatingLattice(even=even, odd=odd, states=even.states)
        case MargolusRule(), MargolusRule() if even.phase == odd.phase:
            rule = AlternatingLattice(even=even, odd=odd, states=even.states)
        case _:
            raise RuleError(bar, "both must be Life-like, Larger than Life or Margolus rules, on one neighbourhood")
    if even.states != odd.states:
        raise RuleError(bar, "rules that take turns must have the same number of states")
    if any(turn.fills_empty_space for turn in (even, odd)):
        raise RuleError(bar, "rules that take turns cannot have birth on 0 neighbours")
    return rule
