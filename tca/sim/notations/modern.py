"""The rules of George Maydwell's Modern Cellular Automata: what they do, and how they are spelled.

A rule is a list of steps that take turns, one each generation. In a step, a cell counts its four side neighbours and
its four corner neighbours separately, so there are 5 × 5 cases. For each state, a step has a code that says whether
that state is counted, and 25 digits that give the next state in each case. The canonical format spells out just that,
with a dot after each five digits, and without the repeats of the last digit:

    mca:n.00010.00100.01000.10.c.00110.01100.11000.10

A step that is only births and survivals has a basic format too. The step above is Life, or `mca:3/23`. A letter after
a total says how many of those neighbours are sides: `3b` is one side and two corners. `modern_parser.py` reads both.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from tca.sim.arrays import Array, Random
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import changes_for
from tca.sim.discrete.transitions import (
    BLOCKS,
    CENTRE,
    CORNERS,
    SIDES,
    Branches,
    CountedStep,
    Tables,
    build_counting_trees,
)
from tca.sim.names import counted
from tca.sim.notations import MODERN_PREFIX
from tca.sim.rule import Rule

COUNTING_CODES = "ncad"
"""The codes for a state that is not counted, counted, counted only by adjacent cells, or only by distant ones.

Adjacent cells share a side, and distant ones only a corner.
"""
COUNTED_AS_SIDE = "ca"
COUNTED_AS_CORNER = "cd"
COUNT_CHOICES = 5
"""The number of values that a count of sides, or of corners, can take: 0 to 4."""
ENTRY_COUNT = COUNT_CHOICES * COUNT_CHOICES
SIDE_LETTERS = "abcde"
"""The letter for each number of sides, in the basic format."""
POSSIBLE_SIDES = {total: [sides for sides in range(COUNT_CHOICES) if 0 <= total - sides <= 4] for total in range(9)}
"""For each total of neighbours, how many of them can be sides."""
DIGITS_PER_GROUP = 5


def entry_index(sides: int, corners: int) -> int:
    """Return the index, among a state's 25 results, of the one for these counts."""
    return COUNT_CHOICES * sides + corners


class ModernStep(NamedTuple):
    """What a rule does in one generation of its cycle."""

    codes: str
    """A letter for each state, which says where that state is counted: n, c, a or d."""
    results: tuple[str, ...]
    """A string of 25 digits for each state, indexed by `entry_index`."""

    @classmethod
    def basic(cls, births: set[int], survivals: set[int], states: int) -> "ModernStep":
        """Make a step from the entries at which a cell is born and survives. One that dies fades through the states."""

        def next_faded(state: int) -> str:
            return str((state + 1) % states)

        from_dead = "".join("1" if entry in births else "0" for entry in range(ENTRY_COUNT))
        from_alive = "".join("1" if entry in survivals else next_faded(1) for entry in range(ENTRY_COUNT))
        from_fading = [next_faded(state) * ENTRY_COUNT for state in range(2, states)]
        return cls("nc".ljust(states, "n"), (from_dead, from_alive, *from_fading))

    def live_entries(self, state: int) -> set[int]:
        """Return the entries at which a cell of this state has state 1 next."""
        return {entry for entry, digit in enumerate(self.results[state]) if digit == "1"}

    @property
    def is_basic(self) -> bool:
        """Whether the basic format can spell this step."""
        return self == ModernStep.basic(self.live_entries(0), self.live_entries(1), len(self.codes))

    def basic_text(self) -> str:
        return f"{_spell_totals(self.live_entries(0))}/{_spell_totals(self.live_entries(1))}"

    def canonical_text(self) -> str:
        groups = []
        for code, digits in zip(self.codes, self.results, strict=True):
            shortened = digits.rstrip(digits[-1]) + digits[-1]
            groups.append(code)
            for start in range(0, len(shortened), DIGITS_PER_GROUP):
                groups.append(shortened[start : start + DIGITS_PER_GROUP])
        return ".".join(groups)


def _spell_totals(entries: set[int]) -> str:
    """Spell births or survivals in the basic format. A total has letters only if some of its cases are left out."""
    text = ""
    for total, possible_sides in POSSIBLE_SIDES.items():
        chosen_sides = [sides for sides in possible_sides if entry_index(sides, total - sides) in entries]
        if chosen_sides == possible_sides:
            text += str(total)
        elif chosen_sides:
            text += str(total) + "".join(SIDE_LETTERS[sides] for sides in chosen_sides)
    return text


@dataclass(frozen=True, kw_only=True)
class ModernRule(CellRule):
    """A rule of Modern CA, which is a cycle of steps."""

    steps: tuple[ModernStep, ...]
    usual_edge = "fixed"
    look = {"pace": 20, "palette": "neon", "colouring": "automatic"}

    @property
    def description(self) -> str:  # type: ignore[override]
        return f"A Modern CA rule of {self.states} states and {counted(len(self.steps), 'step')}."

    @property
    def spelling(self) -> str:
        is_basic = all(step.is_basic for step in self.steps)
        terms = []
        for step, repeats in groupby(self.steps):
            step_text = step.basic_text() if is_basic else step.canonical_text()
            count = len(list(repeats))
            terms.append(f"{count} * {step_text}" if count > 1 else step_text)
        state_count = f", {self.states}" if is_basic and self.states > 2 else ""
        return f"{MODERN_PREFIX}{' + '.join(terms)}{state_count}"

    @property
    def expanded(self) -> str:
        """The rule in Modern CA's canonical format, with every step written out."""
        return " + ".join(step.canonical_text() for step in self.steps)

    @property
    def needs_edges(self) -> bool:
        """Whether the rule needs a bounded world. It does unless empty space stays empty, and is never counted."""
        return not all(step.codes[0] == "n" and step.results[0][0] == "0" for step in self.steps)

    @cached_property
    def transition(self) -> Tables | Branches:
        counted_steps = [_as_counted_step(step) for step in self.steps]
        counts_empty_cells = any(step.codes[0] != "n" for step in self.steps)
        if self.states > 2 or counts_empty_cells:
            return build_counting_trees(counted_steps, outside=self.states)
        return Tables([_as_two_state_table(step) for step in counted_steps])

    def with_step(self, number: int, step: ModernStep) -> Self:
        """Return a copy with the step at this index replaced."""
        return replace(self, steps=(*self.steps[:number], step, *self.steps[number + 1 :]))

    def with_result(self, number: int, state: int, entry: int, result: int) -> Self:
        """Return a copy with one result digit replaced, in the step at this index."""
        step = self.steps[number]
        results = list(step.results)
        results[state] = f"{results[state][:entry]}{result}{results[state][entry + 1 :]}"
        return self.with_step(number, step._replace(results=tuple(results)))

    def crossed(self, other: Rule, rng: Random) -> Self:
        """Take each result digit that both rules have from one or the other, at random."""
        if not isinstance(other, ModernRule):
            return self
        child = self
        for number, other_step in enumerate(other.steps[: len(self.steps)]):
            shared_states = min(self.states, len(other_step.codes))
            is_from_other = rng.random((shared_states, ENTRY_COUNT)) < 0.5
            for state, entry in np.argwhere(is_from_other):
                child = child.with_result(number, state, entry, int(other_step.results[state][entry]) % self.states)
        return child

    def mutated(self, rng: Random, strength: float) -> Self:
        """Change some result digits at random. Each step's first digit is left alone, or empty space would flash."""
        mutant = self
        mutable_per_step = ENTRY_COUNT * self.states - 1
        for choice in rng.choice(mutable_per_step * len(self.steps), changes_for(strength), replace=False):
            number, index_in_step = divmod(choice, mutable_per_step)
            state, entry = divmod(index_in_step + 1, ENTRY_COUNT)
            old_result = int(self.steps[number].results[state][entry])
            new_result = (old_result + int(rng.integers(1, self.states))) % self.states
            mutant = mutant.with_result(number, state, entry, new_result)
        return mutant

    def difference(self, other: Rule) -> str:
        """Describe how this rule differs from another, as in `+B3b −S2a`.

        A change that is not a birth or a survival reads as 2:3b→1. If there are several steps, each is numbered, as #2.
        """
        if not isinstance(other, ModernRule) or (other.states, len(other.steps)) != (self.states, len(self.steps)):
            return ""
        words = []
        for number, (new_step, old_step) in enumerate(zip(self.steps, other.steps, strict=True), 1):
            changes = [
                _describe_change(state, entry, old, new)
                for state in range(self.states)
                for entry, (new, old) in enumerate(zip(new_step.results[state], old_step.results[state], strict=True))
                if new != old
            ]
            if changes and len(self.steps) > 1:
                words.append(f"#{number}")
            words += changes
        return " ".join(words)


def _as_counted_step(step: ModernStep) -> CountedStep:
    """Compile a step. It gets one more state, which stands for the border and is never counted.

    Its results are then indexed by block: a 3x3 neighbourhood as a number, with a bit set for each cell that counts.
    """
    codes = f"{step.codes}n"
    digits = np.array([[int(digit) for digit in row] for row in (*step.results, "0" * ENTRY_COUNT)])
    is_counted_as_side = np.array([code in COUNTED_AS_SIDE for code in codes])
    is_counted_as_corner = np.array([code in COUNTED_AS_CORNER for code in codes])
    entry_of_block = COUNT_CHOICES * np.bitwise_count(BLOCKS & SIDES) + np.bitwise_count(BLOCKS & CORNERS)
    return CountedStep(is_counted_as_side, is_counted_as_corner, digits[:, entry_of_block])


def _as_two_state_table(step: CountedStep) -> Array:
    """Return whether the centre of each 3x3 block is alive next, under a step that counts only live cells."""
    counted_places = (SIDES if step.as_side[1] else 0) | (CORNERS if step.as_corner[1] else 0)
    centre_states = ((BLOCKS & CENTRE) > 0).astype(int)
    return np.asarray(step.results[centre_states, BLOCKS & counted_places] > 0)


def _describe_change(state: int, entry: int, old: str, new: str) -> str:
    sides, corners = divmod(entry, COUNT_CHOICES)
    total = sides + corners
    case = f"{total}{SIDE_LETTERS[sides]}" if len(POSSIBLE_SIDES[total]) > 1 else str(total)
    toggles_birth = state == 0 and {old, new} == {"0", "1"}
    toggles_survival = state == 1 and {old, new} in ({"0", "1"}, {"1", "2"})  # State 2 is the first of fading.
    if toggles_birth or toggles_survival:
        sign = "+" if new == "1" else "−"
        return f"{sign}{'B' if toggles_birth else 'S'}{case}"
    return f"{state}:{case}→{new}"
