"""Parses the rules of Modern CA. `modern.py` says what they mean.

    mca:3/23                        a step in the basic format: births, then survivals
    mca:2 * (3/23 + 2a/), 4         steps that take turns, repeated, in a rule of four states
    mca:n.00010.0.c.00110.0         a step in the canonical format: for each state, a code and up to 25 results

The grammar, in which case and white space do not matter:

    rule    = sum [ "," states ]
    sum     = product { "+" product }
    product = repeats "*" product | "(" sum ")" | basic step | canonical step
"""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from tca.errors import RuleError, excerpt
from tca.sim.notations.modern import (
    ENTRY_COUNT,
    POSSIBLE_SIDES,
    SIDE_LETTERS,
    ModernRule,
    ModernStep,
    entry_index,
)

MAX_STEPS = 256
MAX_NESTING = 32
MAX_STATES = 9
MAX_REPEAT_DIGITS = 9
"""Only this many digits of a count of repeats are converted, which is enough to show that it is too large."""

StepMaker: TypeAlias = Callable[[int], ModernStep]
"""A function that makes a step from the number of states, which is not known until the end of the text."""


def parse(text: str, start: int = 0) -> ModernRule:
    """Parse the rule that begins at offset `start`, which is after any prefix."""
    return ModernParser(text, start).parse_rule()


class ModernParser:
    """A recursive descent parser for one rule string."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._offset = start
        self._min_states = 2
        """The fewest states that the steps so far need."""

    def parse_rule(self) -> ModernRule:
        step_makers = self._parse_sum(nesting=0)
        states = self._parse_state_count() if self._accept(",") else self._min_states
        if self._accept(r"(?=\))"):
            raise self._error_here("this ) closes nothing")
        if not self._accept(r"\Z"):
            stray = excerpt(self._text[self._offset :].strip()[:1])
            raise self._error_here(f"{stray} has no meaning here; join steps with +")
        return ModernRule(steps=tuple(make_step(states) for make_step in step_makers), states=states)

    def _accept(self, pattern: str) -> re.Match[str] | None:
        """Move past any white space and a match of this regular expression, if that is what comes next."""
        match = re.compile(rf"\s*(?:{pattern})", re.IGNORECASE | re.ASCII).match(self._text, self._offset)
        if match:
            self._offset = match.end()
        return match

    def _error_here(self, cause: str) -> RuleError:
        self._accept("")  # The error should point past any white space.
        return RuleError(self._offset, cause)

    def _parse_state_count(self) -> int:
        cause = f"the number of states must be from {self._min_states} to {MAX_STATES}"
        number = self._accept(r"(\d+)")
        if not number:
            raise self._error_here(cause)
        if len(number[1]) > 1 or int(number[1]) < self._min_states:
            raise RuleError(number.start(1), cause)
        return int(number[1])

    def _parse_sum(self, nesting: int) -> list[StepMaker]:
        steps = self._parse_product(nesting)
        while plus := self._accept(r"(\+)"):
            steps += self._parse_product(nesting)
            if len(steps) > MAX_STEPS:
                raise RuleError(plus.start(1), f"a rule has at most {MAX_STEPS} steps")
        return steps

    def _parse_product(self, nesting: int) -> list[StepMaker]:
        if nesting > MAX_NESTING:
            raise self._error_here(f"parentheses and repeats nest at most {MAX_NESTING} deep")
        if count := self._accept(r"(\d+)\s*\*"):
            repeats = int(count[1].lstrip("0")[:MAX_REPEAT_DIGITS] or 0)
            if not repeats:
                raise RuleError(count.start(1), "a step is repeated 1 or more times, not 0")
            steps = self._parse_product(nesting + 1)
            if repeats * len(steps) > MAX_STEPS:
                raise RuleError(count.start(1), f"a rule has at most {MAX_STEPS} steps, repeats included")
            return steps * repeats
        if opening := self._accept(r"(\()"):
            steps = self._parse_sum(nesting + 1)
            if not self._accept(r"\)"):
                raise RuleError(opening.start(1), "this ( is never closed")
            return steps
        if self._accept(r"(?=[ncad][.\d])"):
            return [self._parse_canonical_step()]
        return [self._parse_basic_step()]

    def _parse_basic_step(self) -> StepMaker:
        births = self._parse_totals()
        if not self._accept("/"):
            raise self._error_here("a step is births, a slash, then survivals, as in 3/23")
        survivals = self._parse_totals()
        return partial(ModernStep.basic, births, survivals)

    def _parse_totals(self) -> set[int]:
        """Parse a list of totals, such as 2ac3, into the entries of a step's results that they stand for."""
        entries = set()
        while group := self._accept(r"(?P<total>\d)(?P<letters>[a-z]*)"):
            total = int(group["total"])
            if total not in POSSIBLE_SIDES:
                raise RuleError(group.start("total"), "a cell has only 8 neighbours, so totals go from 0 to 8")
            allowed = [SIDE_LETTERS[sides] for sides in POSSIBLE_SIDES[total]]
            for offset, letter in enumerate(group["letters"].lower() or allowed, group.start("letters")):
                if letter not in allowed:
                    raise RuleError(offset, f"{total} has no letter {excerpt(letter)}; it has {' '.join(allowed)}")
                sides = SIDE_LETTERS.index(letter)
                entries.add(entry_index(sides, total - sides))
        return entries

    def _parse_canonical_step(self) -> StepMaker:
        codes = ""
        results: list[str] = []
        too_many_states = f"a rule has at most {MAX_STATES} states, 0 to {MAX_STATES - 1}"
        while state := self._accept(r"(?P<code>[ncad])(?P<results>[.\d\s]*)"):
            digits = re.sub(r"\D", "", state["results"])
            results_start = state.start("results")
            if not 1 <= len(digits) <= ENTRY_COUNT:
                raise RuleError(results_start, f"a state has 1 to 25 result digits, and this has {len(digits)}")
            if "9" in digits:
                raise RuleError(results_start + state["results"].index("9"), too_many_states)
            if len(codes) == MAX_STATES:
                raise RuleError(state.start("code"), too_many_states)
            codes += state["code"].lower()
            results.append(digits.ljust(ENTRY_COUNT, digits[-1]))  # The last digit stands for all the rest.
            self._min_states = max(self._min_states, len(codes), int(max(digits)) + 1)

        def make_step(states: int) -> ModernStep:
            """Fill in the states that the text leaves out, which are not counted and die at once."""
            missing_results = ["0" * ENTRY_COUNT] * (states - len(codes))
            return ModernStep(codes.ljust(states, "n"), (*results, *missing_results))

        return make_step
