"""Reads Modern CA's basic and canonical formats, and their steps."""

import re
from collections.abc import Callable
from typing import TypeAlias

from tca.errors import RuleError, excerpt
from tca.sim.notations.modern import SPLITS, ModernRule, Step

LOOKS_LIKE = re.compile(r"[+*(),]|^\s*[ncad]\.", re.IGNORECASE)
MOST_STEPS, DEEPEST, MOST_STATES = 256, 32, 9

Draft: TypeAlias = Callable[[int], Step]
"""A step, once the number of states is known."""


class ModernParser:
    def __init__(self, text: str, at: int) -> None:
        self._text = text
        self._at = at
        self._least_states = 2

    def _take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*(?:{pattern})", re.IGNORECASE | re.ASCII).match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found

    def _fail(self, cause: str) -> RuleError:
        self._take("")
        return RuleError(self._at, cause)

    def rule(self) -> ModernRule:
        drafts = self._sum(0)
        states = self._least_states
        if self._take(","):
            found = self._take(r"(\d+)")
            if not found or len(found[1]) > 1 or int(found[1]) < states:
                cause = f"the number of states must be from {states} to {MOST_STATES}"
                raise RuleError(found.start(1), cause) if found else self._fail(cause)
            states = int(found[1])
        if self._take(r"(?=\))"):
            raise self._fail("this ) closes nothing")
        if not self._take(r"\Z"):
            raise self._fail(f"{excerpt(self._text[self._at :].strip()[:1])} has no meaning here; join steps with +")
        return ModernRule(steps=tuple(draft(states) for draft in drafts), states=states)

    def _sum(self, depth: int) -> list[Draft]:
        drafts = self._product(depth)
        while plus := self._take(r"(\+)"):
            drafts += self._product(depth)
            if len(drafts) > MOST_STEPS:
                raise RuleError(plus.start(1), f"a rule has at most {MOST_STEPS} steps")
        return drafts

    def _product(self, depth: int) -> list[Draft]:
        if depth > DEEPEST:
            raise self._fail(f"parentheses and repeats nest at most {DEEPEST} deep")
        if count := self._take(r"(\d+)\s*\*"):
            repeats = int(count[1].lstrip("0")[:9] or 0)
            if not repeats:
                raise RuleError(count.start(1), "a step is repeated 1 or more times, not 0")
            drafts = self._product(depth + 1)
            if repeats * len(drafts) > MOST_STEPS:
                raise RuleError(count.start(1), f"a rule has at most {MOST_STEPS} steps, repeats included")
            return drafts * repeats
        if opening := self._take(r"(\()"):
            drafts = self._sum(depth + 1)
            if not self._take(r"\)"):
                raise RuleError(opening.start(1), "this ( is never closed")
            return drafts
        return [self._canonical() if self._take(r"(?=[ncad][.\d])") else self._basic()]

    def _basic(self) -> Draft:
        births = self._totals()
        if not self._take("/"):
            raise self._fail("a step is births, a slash, then survivals, as in 3/23")
        survivals = self._totals()
        return lambda states: Step.basic(births, survivals, states)

    def _totals(self) -> set[int]:
        entries = set()
        while found := self._take(r"(\d)([a-z]*)"):
            if (total := int(found[1])) > 8:
                raise RuleError(found.start(1), "a cell has only 8 neighbours, so totals go from 0 to 8")
            allowed = ["abcde"[sides] for sides in SPLITS[total]]
            for place, letter in enumerate(found[2].lower() or allowed, found.start(2)):
                if letter not in allowed:
                    raise RuleError(place, f"{total} has no letter {excerpt(letter)}; it has {' '.join(allowed)}")
                entries.add(4 * "abcde".index(letter) + total)
        return entries

    def _canonical(self) -> Draft:
        codes = ""
        results = list[str]()
        while found := self._take(r"([ncad])([.\d\s]*)"):
            digits = re.sub(r"\D", "", found[2])
            if not 1 <= len(digits) <= 25:
                raise RuleError(found.start(2), f"a state has 1 to 25 result digits, and this has {len(digits)}")
            if "9" in digits or len(codes) == MOST_STATES:
                place = found.start(2) + found[2].index("9") if "9" in digits else found.start(1)
                raise RuleError(place, f"a rule has at most {MOST_STATES} states, 0 to {MOST_STATES - 1}")
            codes = codes + found[1].lower()
            results = [*results, digits.ljust(25, digits[-1])]
            self._least_states = max(self._least_states, len(codes), int(max(digits)) + 1)
        return lambda states: Step(codes.ljust(states, "n"), (*results, *["0" * 25] * (states - len(codes))))


def parse(text: str, start: int = 0) -> ModernRule:
    return ModernParser(text, start).rule()
