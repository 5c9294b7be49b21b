"""The base class for rules that are only a few numbers, tables and sets.

Such a rule lists its fields as `RulePart`s. The rule `R2,C0,M1,S0,S1,B3` has these:

    reach           a number        2
    counts_itself   a number        1
    births          a set           {3}
    survivals       a set           {0, 1}

Mutation, crossing, the description of a mutant and the rule editor's form all follow from that list.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.discrete.spelled_rule import SpelledRule, changes_for
from tca.sim.rule import Rule


class RulePart(NamedTuple):
    """One field of a rule, and how it is shown and changed."""

    field: str
    """The name of the rule's field, which holds a number, a tuple of numbers or a frozenset of them."""
    heading: str
    """The part's heading in the rule editor."""
    letter: str
    """The letter that stands for the part in a mutant's title."""
    values: Sequence[int]
    """The values that a number or an entry of a tuple may take, or that a set may hold."""
    explain: Callable[[int], str]
    """A function that explains the entry at an index of a tuple, or a member of a set."""
    columns: int = 9
    """How many entries the rule editor shows in a row."""
    first_mutable: int | None = 0
    """The index of the first entry that mutation may change, or None if it may change none.

    For a set, the index is the member. A 1 here usually protects the entry that would bring empty space to life.
    """


@dataclass(frozen=True, kw_only=True)
class PartedRule(SpelledRule):
    """A rule that is edited, mutated and crossed by way of its list of `parts`."""

    @property
    @abstractmethod
    def parts(self) -> Sequence[RulePart]: ...

    def entries(self, part: RulePart) -> dict[int, int]:
        """Return a part's entries by index, whichever kind of field it is.

        A number is one entry, at index 0. A set has an entry of 1 or 0 for each member that it could have.
        """
        value = getattr(self, part.field)
        if isinstance(value, frozenset):
            return {member: int(member in value) for member in sorted({*part.values, *value})}
        if isinstance(value, tuple):
            return dict(enumerate(value))
        return {0: value}

    def nudged(self, part: RulePart, index: int, by: int) -> Self:
        """Return a copy with one entry moved `by` places round its possible values. A member of a set is toggled."""
        value = getattr(self, part.field)
        if isinstance(value, frozenset):
            return self._with_part(part, value ^ {index})
        old_entry = self.entries(part)[index]
        choices = sorted({*part.values, old_entry})  # A rule string may give a value that the editor does not offer.
        new_entry = choices[(choices.index(old_entry) + by) % len(choices)]
        if isinstance(value, tuple):
            return self._with_part(part, (*value[:index], new_entry, *value[index + 1 :]))
        return self._with_part(part, new_entry)

    def _with_part(self, part: RulePart, value: Any) -> Self:
        return replace(self, **{part.field: value})

    def mutated(self, rng: Random, strength: float) -> Self:
        """Nudge some entries at random, one after another."""
        mutant = self
        for _ in range(changes_for(strength)):
            part, index = one_of(mutant._mutable_entries(), rng)
            mutant = mutant.nudged(part, index, mutant._choose_nudge(part, rng))
        return mutant

    def _mutable_entries(self) -> list[tuple[RulePart, int]]:
        return [
            (part, index)
            for part in self.parts
            if part.first_mutable is not None
            for index in self.entries(part)
            if index >= part.first_mutable
        ]

    def _choose_nudge(self, part: RulePart, rng: Random) -> int:
        """Choose how far to move an entry: a table's to any other value, and a lone number by one, within its range."""
        value = getattr(self, part.field)
        if isinstance(value, tuple):
            return int(rng.integers(1, max(2, len(part.values))))
        if not isinstance(value, int) or value <= part.values[0]:
            return 1
        if value >= part.values[-1]:
            return -1
        return one_of((1, -1), rng)

    def crossed(self, other: Rule, rng: Random) -> Self:
        """Take one part, chosen at random, from another rule, if that is of the same family and size."""
        part = one_of([part for part in self.parts if part.first_mutable is not None], rng)
        if type(other) is type(self) and _shape_of(other) == _shape_of(self):
            return self._with_part(part, getattr(other, part.field))
        return self

    def difference(self, other: Rule) -> str:
        """Describe how this rule differs from another of its family, as in `R3 +B2 #5→1`."""
        if type(other) is not type(self):
            return ""
        words = []
        for part in self.parts:
            new = getattr(self, part.field)
            old = getattr(other, part.field)
            if isinstance(new, frozenset):
                words += [f"{'+' if member in new else '−'}{part.letter}{member}" for member in sorted(new ^ old)]
            elif isinstance(new, tuple):
                for index, (new_entry, old_entry) in enumerate(zip(new, old, strict=False)):
                    if new_entry != old_entry:
                        words.append(f"{part.letter}{index}→{new_entry}")
            elif new != old:
                words.append(f"{part.letter}{new}")
        return " ".join(words)


def _shape_of(rule: PartedRule) -> list[tuple[Sequence[int], int]]:
    """List each part's possible values and its number of entries. Rules that agree on these can swap parts."""
    return [(part.values, len(rule.entries(part))) for part in rule.parts]


def life_cycle_parts(totals: Sequence[int], what: str, first_birth: int = 1) -> list[RulePart]:
    """Make the parts for a rule's `births` and `survivals`.

    `what` goes into the explanations. With "the count is", one reads "Whether a cell is born when the count is 3."
    """
    birth_totals = [total for total in totals if total >= first_birth]
    explain_birth = f"Whether a cell is born when {what} {{}}.".format
    explain_survival = f"Whether a live cell survives when {what} {{}}.".format
    return [
        RulePart("births", "born", "B", birth_totals, explain_birth, first_mutable=1),
        RulePart("survivals", "survive", "S", totals, explain_survival),
    ]


STATES_PART = RulePart(
    "states", "states", "C", range(2, 257), lambda _: "With more than 2, a dying cell fades.", 1, first_mutable=None
)
"""The part for the number of states, in a rule whose dying cells fade."""


def parse_in_range(number: str, low: int, high: int, what: str, place: int) -> int:
    """Convert the digits of a field, and check their range. `place` is their offset in the rule, for the error."""
    if not low <= int(number) <= high:
        raise RuleError(place, f"{what} must be from {low} to {high}")
    return int(number)
