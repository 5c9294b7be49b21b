"""Adds up the objects that some soups have left, and gives a verdict on their rule."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple, Self

from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.run import QUICK_LIMITS, USUAL_SOUPS, Behaviour, SoupOutcome, Soups, run_soups
from tca.sim.discrete.rule import CellRule

UNSETTLED_SHARE = 0.25
"""The share of unsettled soups at which a rule counts as chaotic or explosive. Such a rule will fill any screen."""
DYING_SHARE = 0.75
"""The share of soups that must die for a rule to count as one whose soups die."""
SOUPS_FOR_VERDICT = 16
MAX_SLOWEST = 200
"""The number of slow soups that a tally remembers, among which the longest-lived are sought."""
VERDICTS: dict[Behaviour, str] = {
    "dies": "Soups die",
    "settles": "Soups settle",
    "chaotic": "Soups stay chaotic",
    "explodes": "Soups explode",
}


@dataclass
class Tally:
    """The running totals of some soups."""

    fates: Counter[Behaviour] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    """The objects that the settled soups left, counted by apgcode."""
    specimens: dict[str, Specimen] = field(default_factory=dict)
    """Each kind of object that has been seen, by apgcode, including spaceships glimpsed in unsettled soups."""
    first_soups: dict[str, int] = field(default_factory=dict)
    """The number of the first soup that made each kind of object, by apgcode."""
    unsettled_soups: list[int] = field(default_factory=list)
    guns_and_puffers: dict[str, list[int]] = field(default_factory=dict)
    """The numbers of the soups that made each kind of gun or puffer, by its title."""
    slowest: list[tuple[int, int]] = field(default_factory=list)
    """The slowest soups, the slowest first, each as a generation by which it had settled and then its number."""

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
        """The verdict on the rule, going by these soups."""
        if not self.mostly_settles:
            return "explodes" if self.fates["explodes"] >= self.fates["chaotic"] else "chaotic"
        return "dies" if self.fates["dies"] >= DYING_SHARE * self.soups else "settles"

    @property
    def ships_and_oscillators(self) -> list[Specimen]:
        """The spaceships and then the oscillators, with the longest periods first."""
        moving = [
            specimen for specimen in self.specimens.values() if specimen.has_cells and specimen.kind != "still-life"
        ]
        moving.sort(key=lambda specimen: (not specimen.is_ship, -specimen.period, self.first_soups[specimen.apgcode]))
        return moving

    def count(self, outcomes: Iterable[SoupOutcome], out_of: float = math.inf) -> Self:
        """Add some outcomes, and return this tally.

        `out_of` is the number of soups on which the rule is to be judged. This stops as soon as `UNSETTLED_SHARE` of
        that many have not settled, since the rest could not make it a rule that mostly settles.
        """
        for soup, fate, specimens, settled_by in outcomes:
            self.slowest.append((settled_by, soup))
            self.fates[fate] += 1
            apgcodes = [specimen.apgcode for specimen in specimens]
            if fate == "settles":
                self.counts.update(apgcodes)
            elif fate != "dies":
                self.unsettled_soups.append(soup)
            has_new_kind = not self.specimens.keys() >= set(apgcodes)  # Most have none, and this is the quick test.
            if has_new_kind:
                for specimen in specimens:
                    self._note_if_new(specimen, soup)
            if self.unsettled >= UNSETTLED_SHARE * out_of:
                break
        self.slowest = nlargest(MAX_SLOWEST, self.slowest)
        return self

    def _note_if_new(self, specimen: Specimen, soup: int) -> None:
        if specimen.apgcode not in self.specimens:
            self.specimens[specimen.apgcode] = specimen
            self.first_soups[specimen.apgcode] = soup

    def add(self, later: "Tally") -> None:
        """Add the tally of some soups whose numbers come after those of this one."""
        self.fates.update(later.fates)
        self.unsettled_soups += later.unsettled_soups
        self.counts.update(later.counts)
        self.slowest = nlargest(MAX_SLOWEST, self.slowest + later.slowest)
        for title, soups in later.guns_and_puffers.items():
            self.guns_and_puffers.setdefault(title, []).extend(soups)
        for apgcode, specimen in later.specimens.items():
            self._note_if_new(specimen, later.first_soups[apgcode])


def run_first_soups(rule: CellRule, soups: Soups = USUAL_SOUPS, glimpses: bool = False) -> Tally:
    """Run just enough soups for a verdict on a rule. With `glimpses`, unsettled ones are searched for spaceships."""
    return Tally().count(
        run_soups(rule, soups, range(SOUPS_FOR_VERDICT), QUICK_LIMITS, glimpses), out_of=SOUPS_FOR_VERDICT
    )


class Verdict(NamedTuple):
    """A rule's behaviour, as judged from a few soups."""

    behaviour: Behaviour
    is_still: bool
    """True if the soups all settle, and leave nothing but still lifes."""


@lru_cache(maxsize=256)
def verdict_of(rule: CellRule) -> Verdict:
    """Judge a rule by a few soups on the endless plane."""
    tally = run_first_soups(rule.with_grid(None))
    leaves_only_still_lifes = all(specimen.kind == "still-life" for specimen in tally.specimens.values())
    return Verdict(tally.behaviour, is_still=leaves_only_still_lifes and not tally.unsettled)
