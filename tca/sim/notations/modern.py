"""The rules of George Maydwell's Modern Cellular Automata: what they do, and how they are spelled."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from tca.sim.arrays import Random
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
    branches_by_count,
)
from tca.sim.names import counted
from tca.sim.rule import Rule

PREFIX = "mca:"
CODES = "ncad"
"""A state is not counted, counted, counted only by adjacent cells, or only by distant ones."""
SPLITS = {total: [sides for sides in range(5) if 0 <= total - sides <= 4] for total in range(9)}
"""How many of each total of neighbours can be sides."""


class Step(NamedTuple):
    codes: str
    results: tuple[str, ...]
    """For each state, 25 digits, indexed by 5 × sides + corners."""

    @classmethod
    def basic(cls, births: set[int], survivals: set[int], states: int) -> "Step":
        dying = [str((state + 1) % states) for state in range(1, states)]
        born = "".join("1" if entry in births else "0" for entry in range(25))
        living = "".join("1" if entry in survivals else dying[0] for entry in range(25))
        return cls("nc" + "n" * (states - 2), (born, living, *(25 * state for state in dying[1:])))

    def ones(self, state: int) -> set[int]:
        return {entry for entry, digit in enumerate(self.results[state]) if digit == "1"}

    @property
    def is_basic(self) -> bool:
        return self == Step.basic(self.ones(0), self.ones(1), len(self.codes))

    def basic_text(self) -> str:
        def half(entries: set[int]) -> str:
            text = ""
            for total, splits in SPLITS.items():
                on = [sides for sides in splits if 4 * sides + total in entries]
                text += f"{total}{''.join('abcde'[sides] for sides in on if on != splits)}" if on else ""
            return text

        return f"{half(self.ones(0))}/{half(self.ones(1))}"

    def canonical_text(self) -> str:
        parts = []
        for code, digits in zip(self.codes, self.results, strict=True):
            short = digits.rstrip(digits[-1]) + digits[-1]
            parts += [code, *(short[start : start + 5] for start in range(0, len(short), 5))]
        return ".".join(parts)


@dataclass(frozen=True, kw_only=True)
class ModernRule(CellRule):
    steps: tuple[Step, ...]
    usual_edge = "fixed"
    look = {"pace": 20, "palette": "neon", "colouring": "automatic"}

    @property
    def description(self) -> str:  # type: ignore[override]
        return f"A Modern CA rule of {self.states} states and {counted(len(self.steps), 'step')}."

    @property
    def spelling(self) -> str:
        is_basic = all(step.is_basic for step in self.steps)
        runs = [
            (len(list(run)), step.basic_text() if is_basic else step.canonical_text())
            for step, run in groupby(self.steps)
        ]
        text = " + ".join(f"{count} * {step}" if count > 1 else step for count, step in runs)
        return f"{PREFIX}{text}{f', {self.states}' if is_basic and self.states > 2 else ''}"

    @property
    def expanded(self) -> str:
        """In Modern CA's canonical format, with every step written out."""
        return " + ".join(step.canonical_text() for step in self.steps)

    @property
    def needs_edges(self) -> bool:
        """Unless empty space stays empty, and looks like the border."""
        return not all(step.codes[0] == "n" and step.results[0][0] == "0" for step in self.steps)

    @cached_property
    def transition(self) -> Tables | Branches:
        compiled = []
        entries = 5 * np.bitwise_count(BLOCKS & SIDES) + np.bitwise_count(BLOCKS & CORNERS)
        for codes, results in self.steps:  # One more state stands for the border, which is never counted.
            digits = np.array([list(map(int, row)) for row in (*results, "0" * 25)])
            as_side, as_corner = (np.array([code in counted for code in f"{codes}n"]) for counted in ("ca", "cd"))
            compiled.append(CountedStep(as_side, as_corner, digits[:, entries]))
        if self.states > 2 or any(step.codes[0] != "n" for step in self.steps):
            return branches_by_count(compiled, outside=self.states)
        alive = (BLOCKS & CENTRE > 0).astype(int)
        return Tables(
            [results[alive, BLOCKS & (SIDES * side[1] | CORNERS * corner[1])] > 0 for side, corner, results in compiled]
        )

    def with_step(self, number: int, step: Step) -> Self:
        return replace(self, steps=(*self.steps[:number], step, *self.steps[number + 1 :]))

    def with_result(self, number: int, state: int, entry: int, result: int) -> Self:
        results = list(self.steps[number].results)
        results[state] = f"{results[state][:entry]}{result}{results[state][entry + 1 :]}"
        return self.with_step(number, self.steps[number]._replace(results=tuple(results)))

    def hybrid(self, other: Rule, rng: Random) -> Self:
        rule = self
        for number, step in enumerate(other.steps[: len(self.steps)] if isinstance(other, ModernRule) else ()):
            for state, entry in np.argwhere(rng.random((min(self.states, len(step.codes)), 25)) < 0.5):
                rule = rule.with_result(number, state, entry, int(step.results[state][entry]) % self.states)
        return rule

    def variant(self, rng: Random, strength: float) -> Self:
        """Overwrites result digits. The first is spared, or empty space would flash."""
        rule = self
        per_step = 25 * self.states - 1
        total = per_step * len(self.steps)
        for place in rng.choice(total, changes_for(strength), replace=False):
            number = place // per_step
            state, entry = divmod(place % per_step + 1, 25)
            result = (int(self.steps[number].results[state][entry]) + int(rng.integers(1, self.states))) % self.states
            rule = rule.with_result(number, state, entry, result)
        return rule

    def difference(self, other: Rule) -> str:
        """In the letters of the basic notation. Other results read as 2:3b→1, and steps are numbered as #2."""
        if not isinstance(other, ModernRule) or (other.states, len(other.steps)) != (self.states, len(self.steps)):
            return ""
        words = []
        for number, (new, old) in enumerate(zip(self.steps, other.steps, strict=True), 1):
            changes = [
                _change(state, entry, was, digit)
                for state in range(self.states)
                for entry, (digit, was) in enumerate(zip(new.results[state], old.results[state], strict=True))
                if digit != was
            ]
            words += [f"#{number}", *changes] if changes and self.steps[1:] else changes
        return " ".join(words)


def _change(state: int, entry: int, was: str, becomes: str) -> str:
    sides, corners = divmod(entry, 5)
    total = f"{sides + corners}{'abcde'[sides] if SPLITS[sides + corners][1:] else ''}"
    if state < 2 and {was, becomes} <= {"1", "0", str(2 * state)} and "1" in (was, becomes):
        return f"{'+' if becomes == '1' else '−'}{'BS'[state]}{total}"
    return f"{state}:{total}→{becomes}"
