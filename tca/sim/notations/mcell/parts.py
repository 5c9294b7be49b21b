"""Rules that are a few numbers, tables and sets. Mutation, crossing and the editor's form all follow from those."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.discrete.spelled_rule import SpelledRule, changes_for
from tca.sim.rule import Rule


class RulePart(NamedTuple):
    field: str
    """Of the rule. It holds a number, a tuple of numbers or a frozenset of them."""
    heading: str
    letter: str
    """Stands for it in a mutant's title."""
    values: Sequence[int]
    """Those that a number may take, or that a set may hold."""
    about: Callable[[int], str]
    """Explains the entry at an index of a tuple, or a member of a set."""
    columns: int = 9
    first_mutable: int | None = 0
    """Mutation leaves the entries before this alone, or all of them if it is None."""


@dataclass(frozen=True, kw_only=True)
class PartedRule(SpelledRule):
    @property
    @abstractmethod
    def parts(self) -> Sequence[RulePart]: ...

    def entries(self, part: RulePart) -> dict[int, int]:
        """A number is the entry at 0, and a set has 1 or 0 for each member that it could have."""
        value = getattr(self, part.field)
        if isinstance(value, frozenset):
            return {member: int(member in value) for member in sorted({*part.values, *value})}
        return dict(enumerate(value if isinstance(value, tuple) else (value,)))

    def nudged(self, part: RulePart, index: int, by: int) -> Self:
        """With one entry moved on through the values that it may take, or toggled."""
        value: Any = getattr(self, part.field)
        if isinstance(value, frozenset):
            return replace(self, **{part.field: value ^ {index}})  # type: ignore[arg-type]
        old = self.entries(part)[index]
        values = sorted({*part.values, self.entries(part)[index]})
        new = values[(values.index(old) + by) % len(values)]
        changed: Any = (*value[:index], new, *value[index + 1 :]) if isinstance(value, tuple) else new
        return replace(self, **{part.field: changed})

    def variant(self, rng: Random, strength: float) -> Self:
        rule = self
        for _ in range(changes_for(strength)):
            mutable = [(part, rule.entries(part)) for part in rule.parts if part.first_mutable is not None]
            part, index = one_of(
                [(p, i) for p, entries in mutable for i in entries if i >= (p.first_mutable or 0)], rng
            )
            value = getattr(rule, part.field)
            by = 1
            if isinstance(value, tuple):
                by = int(rng.integers(1, max(2, len(part.values))))
            elif isinstance(value, int):
                by = 1 if value <= part.values[0] else -1 if value >= part.values[-1] else one_of((1, -1), rng)
            rule = rule.nudged(part, index, by)
        return rule

    def hybrid(self, other: Rule, rng: Random) -> Self:
        """One part comes from the other rule, if it fits."""
        part = one_of([part for part in self.parts if part.first_mutable is not None], rng)
        fits = type(other) is type(self) and self._is_shaped_like(other)
        return replace(self, **{part.field: getattr(other, part.field)}) if fits else self

    def _is_shaped_like(self, other: Any) -> bool:
        def shape(rule: PartedRule) -> object:
            return [(part.values, len(rule.entries(part))) for part in rule.parts]

        return shape(self) == shape(other)

    def difference(self, other: Rule) -> str:
        words = []
        for part in self.parts if type(other) is type(self) else ():
            new, old = getattr(self, part.field), getattr(other, part.field)
            if isinstance(new, frozenset):
                words += [f"{'+' if member in new else '−'}{part.letter}{member}" for member in sorted(new ^ old)]
            elif isinstance(new, tuple):
                pairs = enumerate(zip(new, old, strict=False))
                words += [f"{part.letter}{index}→{value}" for index, (value, was) in pairs if value != was]
            elif new != old:
                words.append(f"{part.letter}{new}")
        return " ".join(words)


def life_cycle_parts(totals: Sequence[int], what: str, first_birth: int = 1) -> list[RulePart]:
    births = [total for total in totals if total >= first_birth]
    return [
        RulePart("births", "born", "B", births, f"Whether a cell is born when {what} {{}}.".format, 9, 1),
        RulePart("survivals", "survive", "S", totals, f"Whether a live cell survives when {what} {{}}.".format),
    ]


STATES = RulePart("states", "states", "C", range(2, 257), lambda _: "With more than 2, a dying cell fades.", 1, None)


def within(number: str, low: int, high: int, what: str, place: int) -> int:
    if not low <= int(number) <= high:
        raise RuleError(place, f"{what} must be from {low} to {high}")
    return int(number)
