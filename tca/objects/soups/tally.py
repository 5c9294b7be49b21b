"""What some soups have left, and the verdict on their rule."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple, Self

from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.run import QUICK, USUAL, Behaviour, Outcome, Soups, outcomes
from tca.sim.discrete.rule import CellRule

UNSETTLED_SHARE = 0.25
"""A rule under which so many small soups never settle will fill any screen."""
FIRST_SOUPS = 16
"""Enough for a verdict."""
MOST_SLOW = 200
VERDICTS: dict[Behaviour, str] = {
    "dies": "Soups die",
    "settles": "Soups settle",
    "chaotic": "Soups stay chaotic",
    "explodes": "Soups explode",
}


@dataclass
class Tally:
    fates: Counter[Behaviour] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    """By apgcode, for the soups that settled."""
    specimens: dict[str, Specimen] = field(default_factory=dict)
    first_soups: dict[str, int] = field(default_factory=dict)
    unsettled_soups: list[int] = field(default_factory=list)
    engines: dict[str, list[int]] = field(default_factory=dict)
    """The soups that made each kind of gun or puffer."""
    slowest: list[tuple[int, int]] = field(default_factory=list)
    """The soups that took longest to be seen to have settled, each after that generation."""

    @property
    def soups(self) -> int:
        return self.fates.total()

    @property
    def unsettled(self) -> int:
        return len(self.unsettled_soups)

    @property
    def mostly_settles(self) -> bool:
        return self.unsettled < UNSETTLED_SHARE * self.soups

    @property
    def behaviour(self) -> Behaviour:
        if not self.mostly_settles:
            return "explodes" if self.fates["explodes"] >= self.fates["chaotic"] else "chaotic"
        return "dies" if 4 * self.fates["dies"] >= 3 * self.soups else "settles"

    @property
    def moving(self) -> list[Specimen]:
        """The spaceships and then the oscillators, with the longest periods first."""
        found = (each for each in self.specimens.values() if each.has_cells and each.kind != "still-life")
        return sorted(found, key=lambda each: (not each.is_ship, -each.period, self.first_soups[each.apgcode]))

    def count(self, outcomes: Iterable[Outcome], out_of: float = math.inf) -> Self:
        """If it is to be a verdict on `out_of` soups, this stops as soon as too many have not settled."""
        for soup, fate, specimens, settled_by in outcomes:
            self.slowest.append((settled_by, soup))
            self.fates[fate] += 1
            self.unsettled_soups += [soup] if fate in ("chaotic", "explodes") else []
            codes = [specimen.apgcode for specimen in specimens]
            self.counts.update(codes if fate == "settles" else ())
            for specimen in () if self.specimens.keys() >= set(codes) else specimens:
                self._note(specimen, soup)
            if self.unsettled >= UNSETTLED_SHARE * out_of:
                break
        self.slowest = nlargest(MOST_SLOW, self.slowest)
        return self

    def _note(self, specimen: Specimen, soup: int) -> None:
        if specimen.apgcode not in self.specimens:
            self.specimens[specimen.apgcode] = specimen
            self.first_soups[specimen.apgcode] = soup

    def add(self, later: "Tally") -> None:
        self.fates.update(later.fates)
        self.unsettled_soups += later.unsettled_soups
        self.counts.update(later.counts)
        self.slowest = nlargest(MOST_SLOW, self.slowest + later.slowest)
        for title, soups in later.engines.items():
            self.engines.setdefault(title, []).extend(soups)
        for code, specimen in later.specimens.items():
            self._note(specimen, later.first_soups[code])


def first_soups(rule: CellRule, soups: Soups = USUAL, glimpses: bool = False) -> Tally:
    return Tally().count(outcomes(rule, soups, range(FIRST_SOUPS), QUICK, glimpses), FIRST_SOUPS)


class Verdict(NamedTuple):
    behaviour: Behaviour
    is_still: bool
    """Whether soups leave nothing but still lifes."""


@lru_cache(maxsize=256)
def verdict_of(rule: CellRule) -> Verdict:
    tally = first_soups(rule.on(None))
    return Verdict(
        tally.behaviour, not tally.unsettled and all(s.kind == "still-life" for s in tally.specimens.values())
    )
